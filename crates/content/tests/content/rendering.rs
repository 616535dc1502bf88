//! What must hold of any page's Markdown once pulldown-cmark has rendered it. The fuzz target
//! `markdown` shares this file.

use pulldown_cmark::{Event, Options as Extensions, Parser, Tag, TagEnd};
use tagsift::dom::{Document, Edge, Element, Node, NodeKind};
use tagsift_content::{NodeSet, Options, main_markdown, markdown, text};

pub(crate) fn render(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(
        &mut html,
        Parser::new_ext(markdown, Extensions::ENABLE_TABLES),
    );
    html
}

/// Panics unless the Markdown is harmless, and has the words of the text and each `pre` unchanged.
pub(crate) fn check(page: &Document, options: Options) {
    let Ok(whole) = markdown(page.root(), options) else { return };
    let main = main_markdown(page.root(), options).unwrap_or_default();
    for extensions in
        [Extensions::empty(), Extensions::ENABLE_MATH | Extensions::ENABLE_STRIKETHROUGH]
    {
        assert_harmless(&whole, extensions | Extensions::ENABLE_TABLES);
        assert_harmless(&main, extensions | Extensions::ENABLE_TABLES);
    }

    let rewritten: NodeSet = page
        .root()
        .traverse()
        .with_templates()
        .filter_map(|edge| match edge {
            Edge::Open(node) if is_rewritten(node) => Some(node.id()),
            _ => None,
        })
        .collect();
    let options = options.without(&rewritten);
    let Ok(markdown) = markdown(page.root(), options) else { return };
    let html = render(&markdown);
    let rendered = text(Document::parse(&html).unwrap().root(), Options::new());
    let expected = text(page.root(), options);
    let words = |text| Vec::from_iter(str::split_ascii_whitespace(text));
    let (found, wanted) = (words(&rendered), words(&expected));
    let same = found.iter().zip(&wanted).take_while(|(a, b)| a == b).count().saturating_sub(3);
    assert!(
        found == wanted,
        "{:?}\nare not the words\n{:?}\nin {markdown:.600}",
        &found[same..found.len().min(same + 9)],
        &wanted[same..wanted.len().min(same + 9)],
    );

    let mut blocks = code_blocks(&markdown).into_iter();
    let mut edges = page.root().traverse();
    while let Some(edge) = edges.next() {
        let Edge::Open(node) = edge else { continue };
        if rewritten.contains(node.id()) || may_hide(node) {
            edges.skip_children();
        } else if node.is_html(Element::Pre) {
            edges.skip_children();
            let code = node
                .text()
                .replace("\r\n", "\n")
                .replace('\r', "\n")
                .replace(['\u{AD}', '\u{FEFF}'], "");
            let is_plain = |node: Node| {
                !rewritten.contains(node.id())
                    && !may_hide(node)
                    && node
                        .name()
                        .is_none_or(|name| ["a", "b", "code", "i", "span"].contains(&name))
            };
            if node.descendants().all(is_plain)
                && !code.trim_ascii().is_empty()
                && !node.text().contains('\r')
            {
                let code = if code.ends_with('\n') { code } else { code + "\n" };
                assert!(
                    blocks.any(|block| block == code),
                    "{code:?} is no code block of {markdown:.600}"
                );
            }
        }
    }
}

/// Formulas and the marks of highlighters, where Markdown is meant to differ from the text.
fn is_rewritten(node: Node) -> bool {
    let class = node.attribute("class").unwrap_or_default().to_ascii_lowercase();
    let is_in_code = || {
        node.element() == Element::Td
            || node.ancestors().any(|it| matches!(it.name(), Some("pre" | "listing" | "plaintext")))
            // A shadow root has no parent, and its host may be in code.
            || node.ancestors().any(|it| it.kind() == NodeKind::Fragment)
    };
    let is_unselectable = node.attribute("style").is_some_and(|it| it.contains("user-select"));
    let is_indented_line = || {
        node.ancestors().take(2).any(|it| it.element() == Element::Tr)
            && (node.text().starts_with("  ") || node.text().starts_with('\t'))
            && (matches!(node.element(), Element::Code | Element::Tt)
                || class.contains("code")
                || node.attribute("style").is_some_and(|it| it.contains("white-space")))
    };
    let marks = ["blob-code", "gl", "gutter", "line", "ln", "nums"];
    matches!(node.name(), Some("math" | "mjx-container"))
        && (node.attributes().next().is_some()
            || node.descendants().any(|it| it.attributes().next().is_some()))
        || node.attribute("type").is_some_and(|it| it.starts_with("math/tex"))
        || is_indented_line()
        || ["math", "katex"].iter().any(|it| class.contains(it))
        || (marks.iter().any(|it| class.contains(it)) || is_unselectable) && is_in_code()
}

/// Whether what is inside may be left out, or lose its white space.
fn may_hide(node: Node) -> bool {
    let names = "audio canvas datalist dialog head math meter progress rp rt rtc selectedcontent svg video listing";
    let style = node.attribute("style").unwrap_or_default().to_ascii_lowercase();
    node.name().is_some_and(|name| names.split(' ').any(|it| it == name))
        || node.has_any_attribute(["hidden", "popover"])
        || ["display", "visibility", "white-space"].iter().any(|it| style.contains(it))
        || node.children().any(|child| child.attribute("shadowrootmode").is_some())
}

fn code_blocks(markdown: &str) -> Vec<String> {
    let (mut blocks, mut block) = (Vec::new(), None);
    for event in Parser::new_ext(markdown, Extensions::ENABLE_TABLES) {
        match (event, &mut block) {
            (Event::Start(Tag::CodeBlock(_)), _) => block = Some(String::new()),
            (Event::Text(text), Some(block)) => block.push_str(&text),
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(block.take()),
            _ => {}
        }
    }
    blocks
}

fn assert_harmless(markdown: &str, extensions: Extensions) {
    for event in Parser::new_ext(markdown, extensions) {
        match event {
            Event::Html(html) => panic!("a block of HTML, {html:?}, in {markdown:.600}"),
            Event::InlineHtml(tag) => {
                let allowed = ["<br>", "<sub>", "</sub>", "<sup>", "</sup>"];
                assert!(allowed.contains(&&*tag), "{tag:?} in {markdown:.600}");
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let url = url::Url::parse(&dest_url);
                let runs =
                    url.is_ok_and(|url| ["data", "javascript", "vbscript"].contains(&url.scheme()));
                assert!(!runs, "{dest_url:?} in {markdown:.600}");
            }
            _ => {}
        }
    }
}

/// Makes a page from `choices`, a byte for each tag or text, of all that Markdown must take care over.
pub(crate) fn soup(choices: &[u8]) -> String {
    const TAGS: &str = "b,b,b,i,i,i,strong,em,code,code,sup,sub,a href=/u,a href='/(a b)&amp;amp;|`$',\
        a href=' java&#9;script:x',img src=i alt='*[a]$',img,br,br,hr,p,div,h1,h3,ul,ol,ol start=7,li,li,\
        blockquote,pre,table,tr,td,td,th,td colspan=2,td rowspan=2,caption,span hidden,textarea,\
        span style=white-space:pre,li style=display:inline,td style=display:inline,div style=display:flex,\
        span style=visibility:hidden,b style=visibility:visible,template shadowrootmode=open,slot,\
        math alttext='<x>`](javascript:x)|\\',span class=line,span class=lineno";
    const TEXTS: &str = "a,a,b,word,é,中,1,2,1.,7),-,--,+,=,#,>,*,**,_,a_b,`,```,~~~,[,],](u),]:,!,|,\\,\\|,:-,\
        &lt;x>,&lt;!--,&amp;,amp;,#1;,$,.,:,(,),\",。,€,Ⓐ,&nbsp;,&#x2028;,&shy;,&#13;,&#11;,&#12;,&#1;,\t,    , , , ,\n,\n\n,\
        <table><tr><th>h<th>,<tr><td>c<td>";
    let (tags, texts) = (Vec::from_iter(TAGS.split(',')), Vec::from_iter(TEXTS.split(',')));
    let (mut html, mut open) = (String::new(), Vec::new());
    for choice in choices.iter().map(|&choice| usize::from(choice)) {
        match choice {
            ..128 => html += texts[choice % texts.len()],
            128..208 => {
                let tag = tags[(choice - 128) % tags.len()];
                html += &format!("<{tag}>");
                open.extend(tag.split(' ').next());
            }
            _ => html += &open.pop().map(|name| format!("</{name}>")).unwrap_or_default(),
        }
    }
    html
}
