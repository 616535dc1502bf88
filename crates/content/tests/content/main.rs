//! Text, Markdown and main content, through the public names.

mod text;
