//! What tagsift's tests, fuzz targets and benchmarks share: outside data, other parsers as
//! oracles, and the properties that must hold for any input.

pub mod data;
mod departure;
pub mod oracle;
pub mod plain;
pub mod properties;
pub mod soup;
pub mod suite;
pub mod workload;
