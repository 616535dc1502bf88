//! The standard's element names, and the sets that tree construction puts them in.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::LazyLock;

use crate::word::{NameTable, pack};

/// The ways of reading an element's content as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RawTextMode {
    /// With character references: `title`, `textarea`.
    Rcdata,
    /// Without them: `style`, `xmp`, `iframe`, `noembed`, `noframes`, and `noscript` with scripting on.
    Rawtext,
    /// As `Rawtext`, with the rules for `<!--` in a `script`.
    ScriptData,
    /// To the end of the input: `plaintext`.
    Plaintext,
}

/// The language of an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// HTML.
    #[default]
    Html,
    /// SVG.
    Svg,
    /// MathML.
    MathMl,
}

/// The standard's [special](https://html.spec.whatwg.org/multipage/parsing.html#special) elements.
pub(crate) const SPECIAL: u8 = 1;
/// Hides what is open around it from "has an element in scope".
pub(crate) const SCOPE: u8 = 2;
pub(crate) const FORMATTING: u8 = 4;
/// Its start tag ends SVG and MathML.
pub(crate) const BREAKOUT: u8 = 8;
/// Its start tag closes a `p`, and its end tag closes it if it is in scope. Nothing more.
pub(crate) const BLOCK: u8 = 16;
/// Closed by "generate implied end tags".
pub(crate) const IMPLIED_END: u8 = 32;

macro_rules! elements {
    ($($variant:ident $name:literal $sets:expr;)*) => {
        /// An element's name as a number, which a `match` tells apart faster than a string: those
        /// of HTML, and the few of SVG and MathML that decide how a page is parsed.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Element {
            /// Any other name.
            #[default]
            Other,
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        const ELEMENTS: &[Element] = &[Element::Other, $(Element::$variant,)*];
        const NAMES: [&str; Element::COUNT] = ["", $($name,)*];
        const SETS: [u8; Element::COUNT] = [0, $($sets,)*];

        #[inline(never)]
        fn long_named(name: &str) -> Element {
            $(if $name.len() > 8 && name == $name {
                return Element::$variant;
            })*
            Element::Other
        }
    };
}

elements! {
    A "a" FORMATTING;
    Abbr "abbr" 0;
    Acronym "acronym" 0;
    Address "address" SPECIAL | BLOCK;
    AnnotationXml "annotation-xml" 0;
    Applet "applet" SPECIAL | SCOPE;
    Area "area" SPECIAL;
    Article "article" SPECIAL | BLOCK;
    Aside "aside" SPECIAL | BLOCK;
    Audio "audio" 0;
    B "b" FORMATTING | BREAKOUT;
    Base "base" SPECIAL;
    Basefont "basefont" SPECIAL;
    Bdi "bdi" 0;
    Bdo "bdo" 0;
    Bgsound "bgsound" SPECIAL;
    Big "big" FORMATTING | BREAKOUT;
    Blockquote "blockquote" SPECIAL | BREAKOUT | BLOCK;
    Body "body" SPECIAL | BREAKOUT;
    Br "br" SPECIAL | BREAKOUT;
    Button "button" SPECIAL;
    Canvas "canvas" 0;
    Caption "caption" SPECIAL | SCOPE;
    Center "center" SPECIAL | BREAKOUT | BLOCK;
    Cite "cite" 0;
    Code "code" FORMATTING | BREAKOUT;
    Col "col" SPECIAL;
    Colgroup "colgroup" SPECIAL;
    Data "data" 0;
    Datalist "datalist" 0;
    Dd "dd" SPECIAL | BREAKOUT | IMPLIED_END;
    Del "del" 0;
    Desc "desc" 0;
    Details "details" SPECIAL | BLOCK;
    Dfn "dfn" 0;
    Dialog "dialog" BLOCK;
    Dir "dir" SPECIAL | BLOCK;
    Div "div" SPECIAL | BREAKOUT | BLOCK;
    Dl "dl" SPECIAL | BREAKOUT | BLOCK;
    Dt "dt" SPECIAL | BREAKOUT | IMPLIED_END;
    Em "em" FORMATTING | BREAKOUT;
    Embed "embed" SPECIAL | BREAKOUT;
    Fieldset "fieldset" SPECIAL | BLOCK;
    Figcaption "figcaption" SPECIAL | BLOCK;
    Figure "figure" SPECIAL | BLOCK;
    Font "font" FORMATTING;
    Footer "footer" SPECIAL | BLOCK;
    ForeignObject "foreignobject" 0;
    Form "form" SPECIAL;
    Frame "frame" SPECIAL;
    Frameset "frameset" SPECIAL;
    H1 "h1" SPECIAL | BREAKOUT;
    H2 "h2" SPECIAL | BREAKOUT;
    H3 "h3" SPECIAL | BREAKOUT;
    H4 "h4" SPECIAL | BREAKOUT;
    H5 "h5" SPECIAL | BREAKOUT;
    H6 "h6" SPECIAL | BREAKOUT;
    Head "head" SPECIAL | BREAKOUT;
    Header "header" SPECIAL | BLOCK;
    Hgroup "hgroup" SPECIAL | BLOCK;
    Hr "hr" SPECIAL | BREAKOUT;
    Html "html" SPECIAL | SCOPE;
    I "i" FORMATTING | BREAKOUT;
    Iframe "iframe" SPECIAL;
    Image "image" 0;
    Img "img" SPECIAL | BREAKOUT;
    Input "input" SPECIAL;
    Ins "ins" 0;
    Kbd "kbd" 0;
    Keygen "keygen" SPECIAL;
    Label "label" 0;
    Legend "legend" 0;
    Li "li" SPECIAL | BREAKOUT | IMPLIED_END;
    Link "link" SPECIAL;
    Listing "listing" SPECIAL | BREAKOUT;
    Main "main" SPECIAL | BLOCK;
    Malignmark "malignmark" 0;
    Map "map" 0;
    Mark "mark" 0;
    Marquee "marquee" SPECIAL | SCOPE;
    Math "math" 0;
    Menu "menu" SPECIAL | BREAKOUT | BLOCK;
    Meta "meta" SPECIAL | BREAKOUT;
    Meter "meter" 0;
    Mglyph "mglyph" 0;
    Mi "mi" 0;
    Mn "mn" 0;
    Mo "mo" 0;
    Ms "ms" 0;
    Mtext "mtext" 0;
    Nav "nav" SPECIAL | BLOCK;
    Nobr "nobr" FORMATTING | BREAKOUT;
    Noembed "noembed" SPECIAL;
    Noframes "noframes" SPECIAL;
    Noscript "noscript" SPECIAL;
    Object "object" SPECIAL | SCOPE;
    Ol "ol" SPECIAL | BREAKOUT | BLOCK;
    Optgroup "optgroup" IMPLIED_END;
    Option "option" IMPLIED_END;
    Output "output" 0;
    P "p" SPECIAL | BREAKOUT | IMPLIED_END;
    Param "param" SPECIAL;
    Picture "picture" 0;
    Plaintext "plaintext" SPECIAL;
    Pre "pre" SPECIAL | BREAKOUT;
    Progress "progress" 0;
    Q "q" 0;
    Rb "rb" IMPLIED_END;
    Rp "rp" IMPLIED_END;
    Rt "rt" IMPLIED_END;
    Rtc "rtc" IMPLIED_END;
    Ruby "ruby" BREAKOUT;
    S "s" FORMATTING | BREAKOUT;
    Samp "samp" 0;
    Script "script" SPECIAL;
    Search "search" SPECIAL | BLOCK;
    Section "section" SPECIAL | BLOCK;
    Select "select" SPECIAL | SCOPE;
    Selectedcontent "selectedcontent" 0;
    Slot "slot" 0;
    Small "small" FORMATTING | BREAKOUT;
    Source "source" SPECIAL;
    Span "span" BREAKOUT;
    Strike "strike" FORMATTING | BREAKOUT;
    Strong "strong" FORMATTING | BREAKOUT;
    Style "style" SPECIAL;
    Sub "sub" BREAKOUT;
    Summary "summary" SPECIAL | BLOCK;
    Sup "sup" BREAKOUT;
    Svg "svg" 0;
    Table "table" SPECIAL | SCOPE | BREAKOUT;
    Tbody "tbody" SPECIAL;
    Td "td" SPECIAL | SCOPE;
    Template "template" SPECIAL | SCOPE;
    Textarea "textarea" SPECIAL;
    Tfoot "tfoot" SPECIAL;
    Th "th" SPECIAL | SCOPE;
    Thead "thead" SPECIAL;
    Time "time" 0;
    Title "title" SPECIAL;
    Tr "tr" SPECIAL;
    Track "track" SPECIAL;
    Tt "tt" FORMATTING | BREAKOUT;
    U "u" FORMATTING | BREAKOUT;
    Ul "ul" SPECIAL | BREAKOUT | BLOCK;
    Var "var" BREAKOUT;
    Video "video" 0;
    Wbr "wbr" SPECIAL;
    Xmp "xmp" SPECIAL;
}

/// A tag name in constant space.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Name {
    pub element: Element,
    /// Up to eight bytes as they are, or the [`fingerprint`] of a longer name.
    pub key: u64,
}

static TABLE: NameTable<{ Element::COUNT }, 1024> = NameTable::new(NAMES, 0xF776_9DDE_4869_DEAF);

/// A 64-bit hash under a key that is random for each process, so no input can aim at a collision.
/// It stands in for a long name or a set of attributes, which a stream could not afford to keep.
pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    HASHER.hash_one(value)
}

impl Name {
    /// `name` is as in a token: in lower case.
    pub(crate) fn new(name: &str) -> Self {
        if name.len() <= 8 {
            return Self::short(pack(name.as_bytes()));
        }
        match long_named(name) {
            Element::Other => Self { element: Element::Other, key: fingerprint(name) },
            element => element.into(),
        }
    }

    /// A name of up to eight bytes, as a little-endian number.
    #[inline]
    pub(crate) fn short(key: u64) -> Self {
        Self { element: ELEMENTS[TABLE.find(key).unwrap_or(0)], key }
    }
}

impl From<Element> for Name {
    #[inline]
    fn from(element: Element) -> Self {
        Self { element, key: TABLE.keys[element as usize] }
    }
}

impl Element {
    pub(crate) const COUNT: usize = ELEMENTS.len();

    pub(crate) fn named(name: &str) -> Self {
        Name::new(name).element
    }

    /// An element and its sets, for building tables.
    pub(crate) const fn nth(index: usize) -> (Self, u8) {
        (ELEMENTS[index], SETS[index])
    }

    pub(crate) const fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    #[inline]
    pub(crate) fn sets(self) -> u8 {
        SETS[self as usize]
    }

    #[inline]
    pub(crate) fn is(self, sets: u8) -> bool {
        self.sets() & sets != 0
    }

    #[inline]
    pub(crate) fn is_heading(self) -> bool {
        matches!(self, Self::H1 | Self::H2 | Self::H3 | Self::H4 | Self::H5 | Self::H6)
    }

    /// Whether this HTML element has no content and no end tag.
    pub(crate) const fn is_void(self) -> bool {
        use Element::*;
        matches!(self, Area | Base | Basefont | Bgsound | Br | Col | Embed | Frame | Hr | Img)
            || matches!(self, Input | Keygen | Link | Meta | Param | Source | Track | Wbr)
    }

    /// The mode that the content of this HTML element is read in.
    #[inline]
    pub(crate) fn raw_text_mode(self, scripting: bool) -> Option<RawTextMode> {
        Some(match self {
            Self::Title | Self::Textarea => RawTextMode::Rcdata,
            Self::Style | Self::Xmp | Self::Iframe | Self::Noembed | Self::Noframes => {
                RawTextMode::Rawtext
            }
            Self::Noscript if scripting => RawTextMode::Rawtext,
            Self::Script => RawTextMode::ScriptData,
            Self::Plaintext => RawTextMode::Plaintext,
            _ => return None,
        })
    }
}
