//! The one module of this crate that knows vectors. The rest sees positions, masks and scores, and
//! only hands on the [`Simd`] token that says which instructions the CPU has.

mod chunk;
pub(crate) mod forest;
pub(crate) mod level;
mod search;

pub(crate) use chunk::{Chunk, padded};
pub(crate) use fearless_simd::Simd;
pub(crate) use level::at_best_level;
pub(crate) use search::Search;
