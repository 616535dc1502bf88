//! The crate's tests, as one program so that it is linked once.

mod archives;
mod bodies;
mod damage;
mod directory;
mod pages;
mod real_archives;
mod real_pages;
mod run;
mod urls;
mod write;
