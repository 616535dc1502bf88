//! Text, Markdown and main content, through the public names.

mod chromium;
mod main_content;
mod markdown;
mod metadata;
mod rendering;
mod round_trip;
mod scores;
mod selection;
mod shapes;
mod text;
