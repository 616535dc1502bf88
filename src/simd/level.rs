//! Which vector instructions to use, and how work gets compiled for each set of them.

use std::fmt;

use fearless_simd::{Fallback, Level, Simd};

/// A set of vector instructions that this CPU has. All levels give the same tokens.
///
/// ```
/// use tagsift::{Options, SimdLevel, Tokenizer};
///
/// for level in SimdLevel::available() {
///     let tokens = Tokenizer::with_options("<p>hi", Options::new().simd(level));
///     assert_eq!(tokens.count(), 2, "on {level}");
/// }
/// ```
#[derive(Clone, Copy)]
pub struct SimdLevel(pub(crate) Level);

impl SimdLevel {
    /// The widest level of this CPU, which is the default.
    #[inline]
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// No vector instructions.
    pub fn scalar() -> Self {
        Self(Level::fallback())
    }

    /// Every level of this CPU, from the scalar one to the best.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        let mut levels = vec![Level::fallback()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            levels.extend(best.as_sse2().map(Level::Sse2));
            levels.extend(best.as_sse4_2().map(Level::Sse4_2));
            levels.extend(best.as_avx2().map(Level::Avx2));
            levels.extend(best.as_avx512().map(Level::Avx512));
        }
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        levels.extend(Some(best).filter(|level| !level.is_fallback()));
        levels.into_iter().map(Self).collect()
    }

    /// `scalar`, `sse2`, `sse4.2`, `avx2`, `avx512`, `neon` or `simd128`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Fallback(_) => "scalar",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(_) => "sse2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(_) => "sse4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "neon",
            _ => "simd128",
        }
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Work to be compiled for each level. Up to two words of it are passed in registers.
pub(crate) trait Kernel: Sized {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;

    /// As [`run_at`](Self::run_at), for work on short strings. There AVX-512 gains nothing, and its
    /// masks take longer to reach a general register, so AVX2 stands in for it.
    #[inline(always)]
    fn run_short_at(self, level: SimdLevel) -> Self::Output {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        return match level.0.as_avx2() {
            Some(simd) => self.run_vectorized(simd),
            None => self.run_narrow(level),
        };
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        self.run_at(level)
    }

    /// Costs a compare and a jump at the widest levels, where `dispatch!` sets up a frame.
    #[inline(always)]
    fn run_at(self, level: SimdLevel) -> Self::Output {
        match level.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(simd) => self.run_vectorized(simd),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(simd) => self.run_vectorized(simd),
            #[cfg(target_arch = "aarch64")]
            Level::Neon(simd) => self.run_vectorized(simd),
            _ => self.run_narrow(level),
        }
    }

    #[inline(never)]
    fn run_narrow(self, level: SimdLevel) -> Self::Output {
        match level.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(simd) => self.run_apart(simd),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(simd) => self.run_apart(simd),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::WasmSimd128(simd) => self.run_apart(simd),
            _ => self.run_apart(Fallback::new()),
        }
    }

    /// As a function of its own, so that its registers cost the caller's other paths nothing.
    #[inline(never)]
    fn run_apart<S: Simd>(self, simd: S) -> Self::Output {
        self.run_vectorized(simd)
    }

    #[inline(always)]
    fn run_vectorized<S: Simd>(self, simd: S) -> Self::Output {
        simd.vectorize(
            #[inline(always)]
            move || self.run(simd),
        )
    }
}
