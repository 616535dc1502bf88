//! Text, Markdown and main content, through the public names.

mod chromium;
mod markdown;
mod rendering;
mod round_trip;
mod shapes;
mod text;
