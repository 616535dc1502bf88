//! How a tokenizer or stream reads its input.

use crate::element::Element;
use crate::{Namespace, RawTextMode, SimdLevel};

/// Settings for [`Tokenizer::with_options`](crate::Tokenizer::with_options). The default reads a
/// whole document as a browser with scripting off does.
///
/// ```
/// use tagsift::{Namespace, Options, Token, Tokenizer};
///
/// let options = Options::new().fragment(Namespace::Html, "textarea");
/// let tokens: Vec<_> = Tokenizer::with_options("a<b>", options).collect();
/// assert_eq!(tokens, [Token::Character("a<b>".into())]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub(crate) manual: bool,
    pub(crate) scripting: bool,
    pub(crate) context: Option<(Namespace, Element)>,
    pub(crate) level: SimdLevel,
    pub(crate) fast_lanes: bool,
}

impl Options {
    /// The defaults.
    #[inline]
    pub fn new() -> Self {
        let level = SimdLevel::best();
        Self { manual: false, scripting: false, context: None, level, fast_lanes: true }
    }

    /// Switch modes only when told, as [`Tokenizer::manual`](crate::Tokenizer::manual) does.
    #[must_use]
    pub fn manual(self, manual: bool) -> Self {
        Self { manual, ..self }
    }

    /// Read as a browser that runs scripts: the content of `noscript` is then text.
    #[must_use]
    pub fn scripting(self, scripting: bool) -> Self {
        Self { scripting, ..self }
    }

    /// Read the input as the `innerHTML` of an element called `name` that has no attributes.
    #[must_use]
    pub fn fragment(self, namespace: Namespace, name: &str) -> Self {
        Self { context: Some((namespace, Element::named(&name.to_ascii_lowercase()))), ..self }
    }

    /// Find and decode tokens with these vector instructions and not the best ones.
    #[must_use]
    pub fn simd(self, level: SimdLevel) -> Self {
        Self { level, ..self }
    }

    /// With `false`, take no shortcuts: every token goes through the standard's state machine and
    /// through tree construction. That is slower and gives the same tokens, which is what tests
    /// and fuzzers use it to show.
    #[must_use]
    pub fn fast_lanes(self, fast_lanes: bool) -> Self {
        Self { fast_lanes, ..self }
    }

    /// The mode that a fragment starts in, if its context holds raw text.
    #[inline]
    pub(crate) fn first_raw_text_mode(&self) -> Option<RawTextMode> {
        let (Namespace::Html, element) = self.context? else { return None };
        element.raw_text_mode(self.scripting)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
