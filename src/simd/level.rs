//! Which vector instructions to use, and how work gets compiled for each set of them.

use std::fmt;
use std::sync::LazyLock;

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
pub struct SimdLevel {
    level: Level,
    /// Its place in [`LEVELS`].
    number: u8,
}

/// The levels of this architecture from the scalar one up, with `None` for those that the CPU lacks.
static LEVELS: LazyLock<[Option<Level>; 5]> = LazyLock::new(|| {
    let (scalar, best) = (Some(Level::fallback()), Level::new());
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return [
        scalar,
        best.as_sse2().map(Level::Sse2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx2().map(Level::Avx2),
        best.as_avx512().map(Level::Avx512),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    [scalar, Some(best).filter(|level| !level.is_fallback()), None, None, None]
});

fn levels() -> impl Iterator<Item = SimdLevel> {
    let numbered = LEVELS.iter().enumerate();
    numbered
        .filter_map(|(number, level)| Some(SimdLevel { level: (*level)?, number: number as u8 }))
}

impl SimdLevel {
    /// The widest level of this CPU, which is the default.
    #[inline]
    pub fn best() -> Self {
        static BEST: LazyLock<SimdLevel> =
            LazyLock::new(|| levels().last().unwrap_or_else(SimdLevel::scalar));
        *BEST
    }

    /// No vector instructions.
    #[inline]
    pub fn scalar() -> Self {
        Self { level: Level::fallback(), number: 0 }
    }

    /// Every level of this CPU, from the scalar one to the best.
    pub fn available() -> Vec<Self> {
        levels().collect()
    }

    /// A small number that stands for this level.
    #[inline]
    pub(crate) fn number(self) -> u8 {
        self.number
    }

    #[inline]
    pub(crate) fn from_number(number: u8) -> Self {
        LEVELS[usize::from(number)].map_or_else(Self::scalar, |level| Self { level, number })
    }

    /// `scalar`, `sse2`, `sse4.2`, `avx2`, `avx512`, `neon` or `simd128`.
    pub fn name(self) -> &'static str {
        match self.level {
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

impl Default for SimdLevel {
    fn default() -> Self {
        Self::best()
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
        return match level.level.as_avx2() {
            Some(simd) => self.run_vectorized(simd),
            None => self.run_narrow(level),
        };
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        self.run_at(level)
    }

    /// Costs a compare and a jump at the widest levels, where `dispatch!` sets up a frame.
    #[inline(always)]
    fn run_at(self, level: SimdLevel) -> Self::Output {
        match level.level {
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
        match level.level {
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
