//! CSS selectors.

use serde_json::json;
use tagsift::dom::{Document, Node, Parser, Selector};
use tagsift::{Namespace, Options};
use tagsift_testkit::chromium::Chromium;
use tagsift_testkit::data;
use tagsift_testkit::soup::Random;

fn selector(css: &str) -> Selector {
    Selector::parse(css).unwrap_or_else(|error| panic!("{error}"))
}

/// The ids of the nodes that have one.
fn ids<'d>(nodes: impl IntoIterator<Item = Node<'d>>) -> String {
    nodes.into_iter().filter_map(|node| node.attribute("id")).collect::<Vec<_>>().join(" ")
}

/// A page, and for each selector the ids of its matches.
struct Cases(&'static str, &'static [(&'static str, &'static str)]);

impl Cases {
    #[track_caller]
    fn check(&self) {
        let page = Document::parse(self.0).unwrap();
        let nodes: Vec<_> = page.root().descendants().collect();
        for (css, expected) in self.1 {
            let selector = selector(css);
            assert_eq!(ids(page.select(&selector)), *expected, "for {css}");
            // What a matcher has kept must not depend on the order of the questions.
            let mut matcher = selector.matcher(&page);
            let backward: Vec<_> = nodes.iter().rev().filter(|&&it| matcher.matches(it)).collect();
            assert_eq!(ids(backward.into_iter().rev().copied()), *expected, "backward, for {css}");
        }
    }
}

const STRUCTURE: Cases = Cases(
    "<!DOCTYPE html><html id=html><div id=a><p id=b class=x>1</p> <!----> <p id=c><b id=d></b></p>\
     <ul id=e class=x><li id=f class=x><li id=g><i id=h> </i><li id=i class=x><!----></ul></div>\
     <x-y id=j><div id=k><p id=l></p></div></x-y><template id=m><p id=n></template>",
    &[
        ("p", "b c l"),
        ("li, p, p", "b c f g i l"),
        ("X-Y, x-z", "j"),
        ("div *", "b c d e f g h i l"),
        ("div > *", "b c e l"),
        ("body > div p", "b c"),
        ("x-y div > p", "l"),
        ("div div p", ""),
        ("p + p", "c"),
        (".x + *", "c g"),
        (".x ~ *", "c e g i"),
        ("p ~ ul > .x ~ .x", "i"),
        (":root", "html"),
        (":scope > body > div", "a"),
        (":empty", "d f i l m"),
        ("div :first-child", "b d f h l"),
        ("div :last-child", "d e h i l"),
        ("div :only-child", "d h l"),
        ("div > :first-of-type", "b e l"),
        ("div > :last-of-type", "c e l"),
        ("div > :only-of-type", "e l"),
        ("li:nth-child(2)", "g"),
        ("li:nth-child(odd)", "f i"),
        ("li:nth-child(-n + 2)", "f g"),
        ("li:nth-child(-n + 20)", "f g i"),
        ("li:nth-child(n + 2)", "g i"),
        ("li:nth-child(0), li:nth-child(-1), li:nth-child(-n - 2147483648)", ""),
        ("li:nth-last-child(3)", "f"),
        ("div > :nth-of-type(2)", "c"),
        ("div > :nth-last-of-type(2)", "b"),
        (":nth-child(2 of .x)", "e i"),
        (":nth-last-child(1 of p, li:empty)", "c i l"),
        ("html:nth-child(n):only-of-type", "html"),
        (":is(ul, p).x", "b e"),
        (":where(p, :unknown, ul > *):not(.x, :empty)", "c g"),
        (":is()", ""),
        ("p:not(x-y *)", "b c"),
        ("div:has(i)", "a"),
        ("body :has(p)", "a j k"),
        ("body :has(> p)", "a k"),
        ("body :has(div p)", "j"),
        (":has(+ ul)", "c"),
        (":has(~ .x)", "b c f g"),
        (":has(~ ul > li + li i)", "b c"),
        ("div :not(:has(*))", "b d f h i l"),
        ("*|p", "b c l"),
        ("|p, p::before, p:first-line, ::slotted(p), ::part(a), :host, p:hover, :target", ""),
    ],
);

const ATTRIBUTES: Cases = Cases(
    "<!DOCTYPE html><a id=a href='/Tea?a&amp;b' rel='Me\tnext' lang=en-GB class='One two'></a>\
     <a id=b HREF='' href=x data-É=é class=one-two></a><a id=C class='a:b 1'></a>\
     <svg id=d viewBox='0 0 1 1'><a id=e xlink:href=x /><linearGradient id=f type=A />\
     <foreignObject id=g></foreignObject></svg><body id=h class=late>",
    &[
        ("[href]", "a b"),
        ("[HREF='']", "b"),
        ("[href=x]", ""),
        ("[href='/Tea?a&b']", "a"),
        ("[href^='/tea']", ""),
        ("[href^='/tea' i]", "a"),
        ("[href$=b]", "a"),
        ("[href*='?']", "a"),
        ("[href^=''], [href$=''], [href*=''], [href~=''], [class~='One two']", ""),
        ("[rel~=me]", "a"),
        ("[lang|=EN]", "a"),
        ("[lang|=e]", ""),
        ("[data-É=\\e9]", "b"),
        ("[data-é]", ""),
        (".One.two", "a"),
        (".one, #c", ""),
        ("#C.a\\:b.\\31", "C"),
        (".late", "h"),
        ("[*|href]", "a b e"),
        ("[xlink\\:href]", ""),
        (":any-link", "a b e"),
        ("[viewBox]", "d"),
        ("linearGradient, foreignObject", "f g"),
        ("[type=A]", "f"),
    ],
);

const QUIRKS: Cases = Cases(
    "<p id=Tea class=Green><p id=b class=É>",
    &[(".gREEN", "Tea"), ("#tEA", "Tea"), ("[class=green], [id=tea], .é", "")],
);

const FORMS: Cases = Cases(
    "<!DOCTYPE html><form id=form><input id=a type=CHECKBOX checked><input id=b checked required>\
     <input id=c type=radio name=r checked><input id=d type=radio name=r checked>\
     <input id=e type=radio name=s><button id=f type=reset></button><button id=g></button>\
     <input id=h type=submit></form><input id=i type=radio name=r>\
     <select id=j><option id=k disabled><option id=l><optgroup id=m disabled><option id=n></select>\
     <select id=o multiple><option id=p selected><option id=q selected><option id=r></select>\
     <fieldset id=s disabled><legend><input id=t placeholder=x></legend>\
     <p><textarea id=u placeholder=x>1</textarea></fieldset><progress id=v></progress>\
     <div id=w contenteditable><b id=x></b><b id=y contenteditable=false></b></div>\
     <details id=z open></details><x-y id=custom></x-y>",
    &[
        (":checked", "a d l p q"),
        (":default", "a c d g p q"),
        (":indeterminate", "e i v"),
        (":disabled", "k m n s u"),
        (":enabled", "a b c d e f g h i j l o p q r t"),
        (":required", "b"),
        ("form :optional", "a c d e f g h"),
        (":read-write", "b t w x"),
        ("div :read-only, textarea:read-only", "u y"),
        (":placeholder-shown", "t"),
        (":open", "z"),
        (":not(:defined)", "custom"),
        (":link", ""),
    ],
);

const LANGUAGES: Cases = Cases(
    "<!DOCTYPE html><meta http-equiv=Content-Language content=fr><p id=a></p>\
     <div id=b lang=de-CH dir=RTL><p id=c></p><p id=d lang='' dir=ltr></p><bdi id=e>1 a</bdi></div>\
     <p id=f lang=den dir=auto><b id=g dir=ltr>a</b>1. שלום</p>",
    &[
        (":lang(fr)", "a"),
        (":lang(DE)", "b c e"),
        (":lang(de-ch)", "b c e"),
        (":lang(de-AT)", ""),
        (":dir(rtl)", "b c f"),
        (":dir(ltr)", "a d e g"),
    ],
);

#[test]
fn combinators_and_structural_pseudo_classes() {
    STRUCTURE.check();
}

#[test]
fn attributes_and_the_rules_of_case() {
    ATTRIBUTES.check();
    QUIRKS.check();
}

#[test]
fn the_states_of_a_page_that_has_just_loaded() {
    FORMS.check();
    LANGUAGES.check();
}

#[test]
fn what_the_standards_have_and_chromium_lacks() {
    Cases(
        "<p id=a lang=de-Latn-CH><p id=b lang=de-x-CH>",
        &[(":lang(de-CH)", "a"), (":lang(fr, '*-CH')", "a"), ("[lang^=DE s]", "")],
    )
    .check();
}

#[test]
fn a_search_from_a_node_finds_its_descendants_and_sees_the_whole_page() {
    let page = Document::parse(STRUCTURE.0).unwrap();
    let list = page.select_one(&selector("ul")).unwrap();
    assert_eq!(ids(list.select(&selector("div .x"))), "f i");
    assert_eq!(ids(list.select(&selector(":scope > *"))), "f g i");
    assert_eq!(ids(list.select(&selector(":scope, ul"))), "");
    assert!(list.matches(&selector("p + :scope")) && !list.matches(&selector("p")));
    assert!(!page.root().matches(&selector("*")));

    let text = page.select_one(&selector("i")).unwrap().first_child().unwrap();
    assert_eq!(ids(text.closest(&selector(".x"))), "e");
    assert_eq!(ids(list.closest(&selector(".x"))), "e");
    assert_eq!(ids(list.closest(&selector(":has(> :scope)"))), "a");
    assert_eq!(list.closest(&selector("li")), None);

    let content = page.select_one(&selector("template")).unwrap().content().unwrap();
    assert_eq!(ids(content.select(&selector("p:only-child"))), "n");
    assert_eq!(ids(content.select(&selector("template p, :root"))), "");
}

#[test]
fn a_fragment_has_no_root_element() {
    let parser = Parser::new(Options::new().fragment(Namespace::Html, "tr"));
    let cells = parser.parse("<td id=a><td id=b>").unwrap();
    assert_eq!(ids(cells.select(&selector("td:nth-child(even), :root, * > td"))), "b");
}

#[test]
fn removed_elements_no_longer_count() {
    let mut page = Document::parse(STRUCTURE.0).unwrap();
    let list = page.select_one(&selector("ul")).unwrap().id();
    assert_eq!(page.remove_matches(&selector(".x")), 4);
    assert_eq!(ids(page.select(&selector("#a > :only-child, li, :has(i)"))), "c");
    let list = page.get(list).unwrap();
    assert_eq!(ids(list.select(&selector("ul:only-of-type > :first-child"))), "g");
    assert_eq!(ids(list.select(&selector("div li"))), "");
}

#[test]
fn the_state_of_a_page_follows_removals() {
    let html = "<meta http-equiv=content-language content=fr><p id=a>\
        <input id=b type=radio name=r checked><input id=c type=radio name=r checked>\
        <template><input id=d type=radio name=r checked></template>";
    let mut page = Document::parse(html).unwrap();
    let state = selector(":checked, p:lang(fr)");
    assert_eq!(ids(page.select(&state)), "a c");
    let content = page.select_one(&selector("template")).unwrap().content().unwrap();
    assert_eq!(ids(content.select(&state)), "d");

    let last = page.select_one(&selector("#c")).unwrap().id();
    page.remove_matches(&selector("meta, #c"));
    assert_eq!(ids(page.select(&state)), "b");
    assert!(page.get(last).unwrap().matches(&state));
}

#[test]
fn a_matcher_does_not_carry_answers_to_another_document() {
    let pages = ["<div><b><i>", "<p><b><i>"].map(|html| Document::parse(html).unwrap());
    let selector = selector("div i");
    let mut matcher = selector.matcher(&pages[0]);
    let found = pages.each_ref().map(|it| matcher.matches(it.root().descendants().last().unwrap()));
    assert_eq!(found, [true, false]);
}

#[test]
fn an_error_points_at_the_place() {
    // Each selector is split where its fault lies.
    for (before, rest, cause) in [
        ("", "", "it is empty"),
        ("a >", "", "ends too soon"),
        ("a, ", "", "ends too soon"),
        ("a[href=", "", "ends too soon"),
        ("a,", ",b", "unexpected `,`"),
        ("é >", "> b", "unexpected `>`"),
        ("", "> li", "put `:scope` before it"),
        ("", "//a[@href]", "not XPath"),
        ("p", ".5cm", "starts with a digit"),
        ("p ", "#1a", "starts with a digit"),
        ("a[href=", "/tea] b", "needs quotes"),
        ("a[href=tea", ".html]", "needs quotes"),
        ("a[", "=b]", "unexpected `=`"),
        ("li:nth-child(2n + ", "x) a", "unexpected `x`"),
        ("li:nth-child(2 of a ", "$) a", "unexpected `$`"),
        ("a:not(b, c", ":hovr) d", "unknown pseudo-class `:hovr`"),
        ("a:is(:forgiven) b", ":-radio", "unknown pseudo-class"),
        ("a", "::text", "read its text"),
        ("a", "::attr(href)", "read its text or attribute"),
        ("a", ":contains('x')", "cannot test text"),
        ("input", ":valid", "not supported"),
        ("input:is([a=':valid'], ", ":INVALID)", "`:invalid` is not supported"),
        (":not(:where(", ":in-range))", "not supported"),
        ("a:has(b:", "has(c))", "not allowed here"),
        ("svg", "|a", "prefix"),
        ("a", ") b", "unexpected `)`"),
        ("a ", "{ color: red }", "unexpected `{`"),
    ] {
        let error = Selector::parse(&format!("{before}{rest}")).unwrap_err();
        assert_eq!(error.offset(), before.len(), "{error}");
        assert!(error.cause().contains(cause), "{error}");
    }
}

#[test]
fn an_error_shows_a_short_and_harmless_excerpt() {
    let css = format!("{}\u{1b}[2J{}", "é,\n".repeat(1000), "b".repeat(1000));
    let message = Selector::parse(&css).unwrap_err().to_string();
    let lines: Vec<_> = message.lines().collect();
    assert!(lines[0].starts_with("invalid selector at column 3001:"), "{message}");
    assert!(lines.len() == 3 && message.len() < 400 && !message.contains('\u{1b}'), "{message}");
    assert_eq!(lines[1].chars().position(|it| it == '['), Some(lines[2].len()));
}

#[test]
fn selectors_work_up_to_the_limits_and_are_refused_past_them() {
    let html = "<div>".repeat(257);
    let page = Document::parse(&html).unwrap();
    let nested = |depth| format!("{}div{}", ":is(".repeat(depth), ")".repeat(depth));
    assert_eq!(page.select(&selector(&nested(32))).count(), 257);
    assert_eq!(page.select(&selector(&"div ".repeat(257))).count(), 1);
    assert_eq!(page.select(&selector(&["div"; 10_000].join(","))).count(), 257);
    for css in [nested(33), nested(100_000), "div ".repeat(258), "div ".repeat(100_000)] {
        assert!(Selector::parse(&css).unwrap_err().cause().contains("limit"));
    }
}

#[test]
fn a_selector_is_shared_and_shown_as_written() {
    fn shared(selector: impl Clone + Send + Sync + ToString) -> String {
        selector.to_string()
    }
    assert_eq!(shared("A>b , c".parse::<tagsift::Selector>().unwrap()), "A>b , c");
}

/// Each selector matches the same elements of each page as `querySelectorAll`. Returns the number of
/// matches of each.
fn assert_as_chromium(chromium: &Chromium, pages: &[&str], selectors: &[&str]) -> Vec<usize> {
    // The matches as their number and a hash of their places among the elements.
    let function = format!(
        "html => {{
            const page = new DOMParser().parseFromString(html, 'text/html');
            const places = new Map([...page.querySelectorAll('*')].map((it, place) => [it, place]));
            return {}.map(css => [...page.querySelectorAll(css)]).map(found =>
                [found.length, found.reduce((hash, it) => (hash * 31 + places.get(it)) >>> 0, 0)]);
        }}",
        json!(selectors)
    );
    let theirs = chromium.map(&function, &Vec::from_iter(pages.iter().map(|page| json!(page))));
    let parsed = Vec::from_iter(selectors.iter().map(|css| selector(css)));
    let (mut counts, mut differences) = (vec![0; selectors.len()], Vec::new());
    for (number, (html, theirs)) in pages.iter().zip(theirs).enumerate() {
        let page = Document::parse(html).unwrap();
        let elements = Vec::from_iter(page.root().descendants().filter(|it| it.name().is_some()));
        for (index, selector) in parsed.iter().enumerate() {
            let place = |node: Node| elements.partition_point(|it| it.id() < node.id()) as u32;
            let ours = page.select(selector).fold((0, 0u32), |(count, hash), node| {
                (count + 1, hash.wrapping_mul(31).wrapping_add(place(node)))
            });
            counts[index] += ours.0;
            if json!(ours) != theirs[index] {
                let theirs = &theirs[index];
                differences.push(format!("{selector} on page {number}: {ours:?}, not {theirs}"));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    counts
}

#[test]
fn the_cases_above_match_as_in_chromium() {
    let Some(chromium) = Chromium::find() else { return };
    let all = [STRUCTURE, ATTRIBUTES, QUIRKS, FORMS, LANGUAGES];
    let selectors = Vec::from_iter(all.iter().flat_map(|cases| cases.1).map(|case| case.0));
    assert_as_chromium(&chromium, &all.map(|cases| cases.0), &selectors);
}

#[test]
fn real_pages_match_as_in_chromium() {
    let (Some(folder), Some(chromium)) = (data::find("pages/web"), Chromium::find()) else {
        return;
    };
    let files = Vec::from_iter(data::pages(&folder).map(|(_, it)| String::from_utf8(it).unwrap()));
    let pages = Vec::from_iter(files.iter().map(|page| page.trim_start_matches('\u{FEFF}')));
    let selectors = Vec::from_iter(include_str!("../cases/selectors.txt").lines());
    let counts = assert_as_chromium(&chromium, &pages, &selectors);
    let idle = Vec::from_iter(selectors.iter().zip(&counts).filter(|(_, count)| **count == 0));
    assert!(idle.is_empty(), "these match nothing, and so show nothing: {idle:?}");
    println!("{} selectors, {} matches", selectors.len(), counts.iter().sum::<usize>());
}

fn pick<'a>(random: &mut Random, choices: &[&'a str]) -> &'a str {
    choices[random.below(choices.len())]
}

/// Up to three compounds, with others nested `depth` deep.
fn random_selector(random: &mut Random, depth: usize, in_has: bool) -> String {
    let mut css = String::new();
    for index in 0..=random.below(3) {
        if index > 0 {
            css += pick(random, &[" ", " ", " > ", " + ", " ~ "]);
        }
        css += pick(random, &["*", "*", "div", "span", "x-y"]);
        let place = pick(random, &["1", "2", "odd", "-n+2", "3n+2", "n+3"]);
        let from = pick(random, &["", "last-"]);
        css += &match random.below(if depth == 0 { 7 } else { 12 }) {
            0 => format!(":nth-{from}{}({place})", pick(random, &["child", "of-type"])),
            1 => pick(random, &[":empty", ":only-child", ":only-of-type"]).into(),
            2..=6 => pick(random, &["", "", "", ".a"]).into(),
            7 => format!(
                ":nth-{from}child({place} of {})",
                random_selector(random, depth - 1, in_has)
            ),
            8 | 9 if !in_has => {
                let combinator = pick(random, &["", "> ", "+ ", "~ "]);
                format!(":has({combinator}{})", random_selector(random, depth - 1, true))
            }
            _ => {
                let [first, second] = [(); 2].map(|()| random_selector(random, depth - 1, in_has));
                format!(":{}({first}, {second})", pick(random, &["is", "not"]))
            }
        };
    }
    css
}

#[test]
fn random_selectors_match_random_trees_as_in_chromium() {
    let Some(chromium) = Chromium::find() else { return };
    let random = &mut Random(1);
    let pieces = [
        "<div>",
        "<div class=a>",
        "<span>",
        "<span class='b a'>",
        "<x-y>",
        "</div>",
        "</div>",
        "</span>",
        "</x-y>",
        "<span></span>",
        "<div></div>",
        "text",
        "<!---->",
    ];
    let mut page = |_| String::from_iter((0..150).map(|_| pick(random, &pieces)));
    let pages = Vec::from_iter((0..20).map(&mut page));
    let selectors = Vec::from_iter((0..1500).map(|_| random_selector(random, 2, false)));
    let [pages, selectors] =
        [&pages, &selectors].map(|it| Vec::from_iter(it.iter().map(|it| &**it)));
    let counts = assert_as_chromium(&chromium, &pages, &selectors);
    assert!(counts.iter().filter(|&&count| count > 0).count() > selectors.len() / 2);
}
