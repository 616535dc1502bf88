//! Features as the trees read them: a column for each, with a byte for each block.

use std::slice::ChunksExact;

use crate::simd::Simd;
use crate::simd::forest::{self, LANES, Tree};

pub(super) struct Features {
    rows: usize,
    stride: usize,
    bytes: Vec<u8>,
    /// Of the columns, for whoever trains a model.
    pub names: Vec<&'static str>,
}

impl Features {
    pub(super) fn new(rows: usize) -> Self {
        let stride = rows.max(1).next_multiple_of(LANES);
        Self {
            rows,
            stride,
            bytes: Vec::with_capacity(stride * 144),
            names: Vec::with_capacity(144),
        }
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    pub(super) fn columns(&self) -> ChunksExact<'_, u8> {
        self.bytes.chunks_exact(self.stride)
    }

    /// The log-odds that each block is main content.
    #[inline(always)]
    pub(super) fn scores<S: Simd>(&self, simd: S, trees: &[Tree]) -> Vec<f32> {
        // The compiler may keep one copy of this for both forests.
        simd.vectorize(
            #[inline(always)]
            || forest::score(simd, trees, self.rows(), &self.columns()),
        )
    }

    /// Adds a column, and returns its number.
    #[inline(always)]
    pub(super) fn add(&mut self, name: &'static str, values: impl Iterator<Item = u8>) -> usize {
        let start = self.bytes.len();
        self.bytes.resize(start + self.stride, 0);
        for (byte, value) in self.bytes[start..].iter_mut().zip(values) {
            *byte = value;
        }
        self.names.push(name);
        self.names.len() - 1
    }

    /// Adds a column with the same value for all blocks.
    pub(super) fn add_constant(&mut self, name: &'static str, value: u8) {
        self.bytes.resize(self.bytes.len() + self.stride, value);
        self.names.push(name);
    }

    /// Adds two columns: the values of `column` for the blocks `distance` before and after.
    pub(super) fn add_neighbours(
        &mut self,
        names: [&'static str; 2],
        column: usize,
        distance: usize,
    ) {
        let (from, length) = (column * self.stride, self.rows.saturating_sub(distance));
        let distance = distance.min(self.rows);
        for (name, (source, target)) in names.into_iter().zip([(0, distance), (distance, 0)]) {
            let to = self.bytes.len();
            self.add_constant(name, 0);
            self.bytes.copy_within(from + source..from + source + length, to + target);
        }
    }
}

/// The nearest byte. Adding 2²³ leaves the integer in the lowest bits, which vectorizes where
/// `as u8` does not. NaN, as from 0/0, gives 0.
#[inline(always)]
pub(super) fn byte(value: f32) -> u8 {
    let value = if value > 0.0 { value } else { 0.0 };
    ((if value < 255.0 { value } else { 255.0 }) + 8_388_608.0).to_bits() as u8
}

/// A logarithm with four steps for each doubling: the exponent, and two bits of the mantissa.
#[inline(always)]
pub(super) fn magnitude(amount: f32) -> u8 {
    (((amount + 1.0).to_bits() >> 21).wrapping_sub(127 << 2)) as u8
}

/// A [`magnitude`] around 128.
#[inline(always)]
pub(super) fn signed_magnitude(amount: f32) -> u8 {
    let magnitude = magnitude(amount.abs()).min(127);
    if amount < 0.0 { 128 - magnitude } else { 128 + magnitude }
}

#[inline(always)]
pub(super) fn share(part: f32, whole: f32) -> u8 {
    byte(part / whole * 100.0)
}

#[inline(always)]
pub(super) fn log_odds(score: f32) -> u8 {
    byte(score * 8.0 + 128.0)
}
