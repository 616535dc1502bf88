//! What an element's tag and names say of all that is inside it.

use tagsift::dom::Element;

pub(super) type Marks = u32;

pub(super) const NAV: Marks = 1;
pub(super) const HEADER: Marks = 1 << 1;
pub(super) const FOOTER: Marks = 1 << 2;
pub(super) const ASIDE: Marks = 1 << 3;
pub(super) const COMMENTS: Marks = 1 << 4;
pub(super) const RELATED: Marks = 1 << 5;
pub(super) const CAPTION: Marks = 1 << 6;
pub(super) const FORUM: Marks = 1 << 7;
pub(super) const BYLINE: Marks = 1 << 8;
pub(super) const PROMOTION: Marks = 1 << 9;
pub(super) const ARTICLE: Marks = 1 << 10;
pub(super) const MAIN: Marks = 1 << 11;
pub(super) const FORM: Marks = 1 << 12;
pub(super) const CONTROL: Marks = 1 << 13;
pub(super) const QUOTE: Marks = 1 << 14;
pub(super) const ITEM: Marks = 1 << 15;
pub(super) const CODE: Marks = 1 << 16;
pub(super) const BOLD: Marks = 1 << 17;
pub(super) const ITALIC: Marks = 1 << 18;

#[rustfmt::skip]
pub(super) const FEATURES: [(&str, Marks); 19] = [
    ("in nav", NAV), ("in header", HEADER), ("in footer", FOOTER), ("in aside", ASIDE),
    ("in comments", COMMENTS), ("in related", RELATED), ("in caption", CAPTION), ("in forum", FORUM),
    ("in byline", BYLINE), ("in promotion", PROMOTION), ("in article", ARTICLE), ("in main", MAIN),
    ("in form", FORM), ("in control", CONTROL), ("in quote", QUOTE), ("in item", ITEM),
    ("in code", CODE), ("bold", BOLD), ("italic", ITALIC),
];

/// Words of `class`, `id`, `role` and `itemprop`. They give the model words that are rare in its
/// training pages, and it learns what each mark is worth.
#[rustfmt::skip]
pub(super) const WORDS: [(Marks, &[&str]); 10] = [
    (NAV, &["nav", "navbar", "navi", "navigation", "menu", "breadcrumb", "crumbs", "pagination", "pager", "toc"]),
    (HEADER, &["masthead", "topbar"]),
    (FOOTER, &["footer", "foot", "copyright", "stopka", "colophon", "disclaimer"]),
    (ASIDE, &["sidebar", "aside", "complementary", "rail"]),
    (COMMENTS, &["comment", "kommentar", "komentarz", "comentario", "disqus", "respond", "pinglun", "cmt"]),
    (RELATED, &["related", "similar", "recommended", "popular", "teaser", "trending", "latest", "upsell"]),
    (CAPTION, &["caption", "credit", "podpis"]),
    (FORUM, &["forum", "forums", "thread", "topic", "postbit", "postbody", "answer", "message", "discussion", "bbs"]),
    (BYLINE, &["byline", "author", "autor", "date", "meta", "tags", "signature", "bio"]),
    (PROMOTION, &[
        "share", "sharing", "social", "newsletter", "subscribe", "cookie", "consent", "promo", "advert",
        "ad", "ads", "reklama", "sponsor", "modal", "popup", "cta",
    ]),
];

#[inline]
pub(super) fn of_tag(element: Element) -> Marks {
    use Element as E;
    match element {
        E::Nav | E::Menu => NAV,
        E::Header => HEADER,
        E::Footer => FOOTER,
        E::Aside => ASIDE,
        E::Figcaption => CAPTION,
        E::Time | E::Address => BYLINE,
        E::Dialog => PROMOTION,
        E::Article => ARTICLE,
        E::Main => MAIN,
        E::Form => FORM,
        E::Button | E::Label | E::Select | E::Textarea | E::Legend | E::Noscript | E::Svg => {
            CONTROL
        }
        E::Blockquote => QUOTE,
        E::Li | E::Dl => ITEM,
        E::Pre | E::Code => CODE,
        E::B | E::Strong => BOLD,
        E::I | E::Em | E::Small | E::Cite => ITALIC,
        _ => 0,
    }
}

/// 1 to 6 for a heading, or 0.
#[inline]
pub(super) fn heading_level(element: Element) -> u8 {
    match element {
        Element::H1 => 1,
        Element::H2 => 2,
        Element::H3 => 3,
        Element::H4 => 4,
        Element::H5 => 5,
        Element::H6 => 6,
        _ => 0,
    }
}
