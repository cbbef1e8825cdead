//! The tags of an atom's place in its word: begin, middle, end and single.

use crate::hmm::{BOUNDARY, State};

/// The tag of a word's first atom.
pub const B: usize = 0;
/// The tag of an atom inside a word.
pub const M: usize = 1;
/// The tag of a word's last atom.
pub const E: usize = 2;
/// The tag of an atom that is a word by itself.
pub const S: usize = 3;

/// The names of the states.
pub const BMES: [&str; 4] = ["B", "M", "E", "S"];

/// The state of the atom `at` a place in a word of `length` atoms.
#[inline]
pub fn place(at: usize, length: usize) -> State {
    [[M, E], [B, S]][usize::from(at == 0)][usize::from(at + 1 == length)] as State
}

/// Whether a word ends with an atom in this state, or the sentence is at its boundary.
#[inline]
pub fn ends_word(state: State) -> bool {
    usize::from(state) >= E
}

/// A word goes on exactly when the next state does not begin one.
pub fn possible(from: State, to: State) -> bool {
    let goes_on = matches!(usize::from(to), M | E);
    goes_on != ends_word(from) && [from, to] != [BOUNDARY; 2]
}
