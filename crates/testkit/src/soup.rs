//! Documents of misnested tags, on which tree construction is hard.

use tagsift::Namespace::{self, Html, MathMl, Svg};

use crate::oracle::Setup;

/// Tags, grouped by the part of tree construction that they exercise. A repeated one is picked more
/// often, and a tab stands for a space inside a tag.
const FOREIGN: &str = "svg svg svg svg math math g desc title foreignObject mi mtext mglyph \
    annotation-xml annotation-xml\tencoding=text/html path linearGradient svg\tviewbox=0\txlink:href=a";
const TABLE: &str = "table table tr td th tbody thead caption colgroup col template template";
const FORMATTING: &str = "a a b b i nobr font font\tcolor=red b\tid=1 b\tid=2 em";
const BLOCK: &str = "div div p p li ul dd dt h1 h2 form button select option optgroup object span \
    custom-element pre address";
const RARE: &str = "html head body frameset frame input input\ttype=hidden hr br img meta ruby rt \
    rtc marquee noscript textarea xmp iframe noframes noembed script image param dialog \
    html\tlang=a body\tid=1 body\tid=2\tclass=b link base keygen listing";
/// What shows the mode, and text of each kind that tree construction tells apart.
const PROBES: &[&str] = &[
    "<style><x></style>",
    "<![CDATA[>]]>",
    "<![CDATA[>]]>",
    "<title><x></title>",
    "x",
    " ",
    "\n",
    "\0",
    "&#32;",
    "<!---->",
    "<?a b?>",
    " y&amp;\r\n<\u{A0} ",
    "</body>",
    "</html>",
];

const CONTEXTS: &[(Namespace, &str)] = &[
    (Html, "div"),
    (Html, "html"),
    (Html, "head"),
    (Html, "body"),
    (Html, "table"),
    (Html, "tbody"),
    (Html, "tr"),
    (Html, "td"),
    (Html, "caption"),
    (Html, "colgroup"),
    (Html, "template"),
    (Html, "select"),
    (Html, "form"),
    (Html, "frameset"),
    (Html, "noscript"),
    (Html, "title"),
    (Html, "script"),
    (Svg, "svg"),
    (Svg, "desc"),
    (Svg, "foreignObject"),
    (MathMl, "math"),
    (MathMl, "mi"),
    (MathMl, "annotation-xml"),
];

/// Makes a document from `choices`: two for the setup, then two for each tag or text.
pub fn from_choices(choices: &[u8]) -> (String, Setup<'static>) {
    let [flags, context, steps @ ..] = choices else { return Default::default() };
    let context = (flags & 12 == 0).then(|| CONTEXTS[usize::from(*context) % CONTEXTS.len()]);
    let mut html = String::from(if flags & 2 == 0 { "<!DOCTYPE html>" } else { "" });
    let mut opened = vec!["div"];
    for step in steps.chunks_exact(2) {
        let (shape, which) = (step[0], usize::from(step[1]));
        let pick = |group: &'static str| group.split(' ').cycle().nth(which).unwrap_or_default();
        let tag = match shape % 16 {
            0..=3 => pick(FOREIGN),
            4..=5 => pick(TABLE),
            6..=7 => pick(FORMATTING),
            8..=9 => pick(BLOCK),
            10 => pick(RARE),
            11..=12 => {
                html += &format!("</{}>", opened[opened.len() - 1 - which % opened.len().min(6)]);
                continue;
            }
            _ => {
                html += PROBES[which % PROBES.len()];
                continue;
            }
        };
        let name = tag.split('\t').next().unwrap_or_default();
        html += &match shape / 16 {
            0..=1 => format!("</{name}>"),
            2 => format!("<{tag} />"),
            _ => format!("<{tag}>"),
        };
        opened.push(name);
    }
    (html + "<![CDATA[>]]><style><x>", Setup { scripting: flags & 1 != 0, context })
}

/// The document for `seed`, of up to 48 tags.
pub fn seeded(seed: u64) -> (String, Setup<'static>) {
    let mut random = Random(seed);
    let len = 8 + random.below(90);
    from_choices(&Vec::from_iter((0..len).map(|_| random.below(256) as u8)))
}

/// The seeds of the soups that a test reads: 5,000, or as many as `TAGSIFT_SOUP` says.
pub fn seeds() -> impl ExactSizeIterator<Item = u64> {
    let count: u32 = std::env::var("TAGSIFT_SOUP").map_or(5000, |count| count.parse().unwrap());
    (0..count).map(u64::from)
}

/// The documents that a test reads.
pub fn for_a_test() -> impl ExactSizeIterator<Item = (String, Setup<'static>)> {
    seeds().map(seeded)
}

/// SplitMix64, for inputs that are the same on every machine and in every version.
pub struct Random(pub u64);

impl Random {
    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }
}
