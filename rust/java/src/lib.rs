//! The native methods of `hancut.lucene.Native`. No panic leaves them: each becomes an exception.

mod shared;

use std::cell::RefCell;
use std::path::Path;

use hancut_core::lucene::{Options, Piece, Stream, Workspace};
use jni::objects::{JCharArray, JClass, JIntArray, JObjectArray, JString};
use jni::strings::JNIString;
use jni::sys::{jboolean, jint, jlong};
use jni::{Env, EnvUnowned, Outcome, jni_mangle};

use shared::Handle;

/// Folding can make a piece 18 times as long. A thread does not keep the memory that this takes.
const MAX_KEPT: usize = 1 << 19;

thread_local!(static WORKSPACE: RefCell<(Vec<u16>, Workspace, Vec<u32>)> = RefCell::default());

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error(transparent)]
    Input(#[from] hancut_core::Error),
    #[error(transparent)]
    Jni(#[from] jni::errors::Error),
}

/// Runs the body of a native method. Servers answer `IllegalArgumentException` with status 400.
fn guard<'a, T: Default>(
    mut env: EnvUnowned<'a>,
    body: impl FnOnce(&mut Env<'a>) -> Result<T, Fault>,
) -> T {
    let (class, message) = match env.with_env(body).into_outcome() {
        Outcome::Ok(value) => return value,
        Outcome::Err(Fault::Input(error)) => {
            (c"java/lang/IllegalArgumentException", error.to_string())
        }
        Outcome::Err(error) => (c"java/lang/IllegalStateException", error.to_string()),
        Outcome::Panic(cause) => {
            let cause = cause.downcast_ref::<String>().map_or("", String::as_str);
            (c"java/lang/IllegalStateException", format!("hancut's library panicked: {cause}"))
        }
    };
    // The crate's own `throw_new` asks for the thread's class loader. A security manager refuses
    // that, and the crate then recurses until the stack overflows.
    let (env, message) = (env.as_raw(), JNIString::from(message));
    // SAFETY: the environment is that of the running call, and both classes exist.
    unsafe {
        let calls = &(**env).v1_2;
        if !(calls.ExceptionCheck)(env) {
            (calls.ThrowNew)(env, (calls.FindClass)(env, class.as_ptr()), message.as_ptr());
        }
    }
    T::default()
}

/// What `open` returned. Java keeps it until `free`, and calls that only when no call is running.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Address(jlong);

impl Address {
    fn handle(&self) -> &Handle {
        // SAFETY: only `open` makes an address, and Java does not use one after `free`.
        unsafe { &*(self.0 as *const Handle) }
    }
}

/// Loads what the settings name. `pairs` holds a name and a value in turn. `store` may be empty.
#[jni_mangle("hancut.lucene.Native")]
pub fn open<'a>(
    env: EnvUnowned<'a>,
    _: JClass<'a>,
    folder: JString<'a>,
    store: JString<'a>,
    pairs: JObjectArray<'a, JString<'a>>,
) -> Address {
    guard(env, |env| {
        let mut strings = Vec::new();
        for at in 0..pairs.len(env)? {
            let string = pairs.get_element(env, at)?;
            strings.push(string.try_to_string(env)?);
            env.delete_local_ref(string);
        }
        let pairs = strings.as_chunks().0.iter().cloned();
        let (folder, store) = (folder.try_to_string(env)?, store.try_to_string(env)?);
        let store = (!store.is_empty()).then(|| Path::new(&store));
        let options = Options::new(Path::new(&folder), store, pairs)?;
        Ok(Address(Box::into_raw(Box::new(Handle::new(options)?)) as jlong))
    })
}

/// Writes a piece's header, its tokens and their text to `result`. One array holds all three,
/// because each call back into the JVM takes as long as analyzing a character or two.
///
/// Returns 0, or the length that `result` needs if its `capacity` is too small.
#[jni_mangle("hancut.lucene.Native")]
pub fn analyze<'a>(
    env: EnvUnowned<'a>,
    _: JClass<'a>,
    address: Address,
    stream: jint,
    text: JCharArray<'a>,
    length: jint,
    done: jint,
    is_last: jboolean,
    result: JIntArray<'a>,
    capacity: jint,
) -> jint {
    guard(env, |env| {
        WORKSPACE.with_borrow_mut(|(units, workspace, numbers)| {
            units.resize(length as usize, 0);
            text.get_region(env, 0, units)?;
            let piece = Piece { text: units, done: done as usize, is_last };
            let stream = Stream::ALL[stream as usize];
            let output = address.handle().streams()?.analyze(stream, piece, workspace)?;
            numbers.clear();
            numbers.extend([
                output.tokens.len() as u32,
                output.skipped,
                output.next_start,
                output.next_done,
            ]);
            numbers.extend_from_slice(bytemuck::cast_slice(&output.tokens));
            numbers.extend(output.terms.iter().map(|&unit| u32::from(unit)));
            if numbers.len() > capacity as usize {
                return Ok(numbers.len() as jint);
            }
            result.set_region(env, 0, bytemuck::cast_slice(numbers))?;
            if numbers.len() > MAX_KEPT {
                (*workspace, *numbers) = Default::default();
            }
            Ok(0)
        })
    })
}

/// See [`Handle::refresh`].
#[jni_mangle("hancut.lucene.Native")]
pub fn refresh<'a>(env: EnvUnowned<'a>, _: JClass<'a>, address: Address) -> JString<'a> {
    guard(env, |env| Ok(JString::from_str(env, address.handle().refresh()?)?))
}

/// See [`Handle::release`].
#[jni_mangle("hancut.lucene.Native")]
pub fn release<'a>(env: EnvUnowned<'a>, _: JClass<'a>, address: Address) {
    guard(env, |_| {
        address.handle().release();
        Ok(())
    })
}

/// Frees the handle itself.
#[jni_mangle("hancut.lucene.Native")]
pub fn free<'a>(env: EnvUnowned<'a>, _: JClass<'a>, address: Address) {
    guard(env, |_| {
        // SAFETY: `open` made this of a box, and Java frees it once, after its last use.
        drop(unsafe { Box::from_raw(address.0 as *mut Handle) });
        Ok(())
    })
}
