//! Text, Markdown and main content, through the public names.

mod markdown;
mod rendering;
mod round_trip;
mod shapes;
mod text;
