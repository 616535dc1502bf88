//! The crate's tests, as one program so that it is linked once.

mod arc;
mod archives;
mod bodies;
mod bundles;
#[cfg(feature = "codecs")]
mod codecs;
mod cost;
mod damage;
mod directory;
mod mirrors;
mod pages;
mod quoted;
mod real_archives;
mod real_pages;
mod responses;
mod run;
mod selections;
mod soups;
mod urls;
mod write;
