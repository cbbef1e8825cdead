//! What the processor offers beyond portable code: vector instructions and prefetching.

/// Runs `work`, compiled for AVX2 if the processor has it. That holds for what is inlined into it.
///
/// `HANCUT_PORTABLE=1` turns this off, so that the portable path can be tested.
#[inline(always)]
pub fn with_vectors<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        static HAS_AVX2: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            let portable = std::env::var_os("HANCUT_PORTABLE").is_some_and(|value| value == "1");
            !portable && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2")
        });
        #[target_feature(enable = "avx2,bmi2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if *HAS_AVX2 {
            // SAFETY: the processor has been found to have these features.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

/// Asks the processor to start loading `item`.
#[inline(always)]
pub fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is only a hint, and faults on no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch(item.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
