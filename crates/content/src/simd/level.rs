//! Chooses the set of vector instructions.

/// Evaluates `work` with the token of the CPU's widest vectors. Only what is inlined into it is
/// compiled for them.
macro_rules! at_best_level {
    ($simd:ident => $work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $work)
    };
}
pub(crate) use at_best_level;

/// Evaluates `work` with the token of each level that the CPU has, from the scalar one up.
#[cfg(test)]
macro_rules! at_each_level {
    ($simd:ident => $work:expr) => {
        for level in $crate::simd::level::levels() {
            fearless_simd::dispatch!(level, $simd => $work);
        }
    };
}
#[cfg(test)]
pub(crate) use at_each_level;

#[cfg(test)]
pub(crate) fn levels() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let vectors = [
        best.as_sse2().map(Level::Sse2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx2().map(Level::Avx2),
        best.as_avx512().map(Level::Avx512),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let vectors = [Some(best).filter(|level| !level.is_fallback())];
    let levels = Vec::from_iter([Some(Level::fallback())].into_iter().chain(vectors).flatten());
    assert_eq!(levels.len(), tagsift::SimdLevel::available().len());
    levels
}
