//! What must hold of the tree of any input. Each function panics on a difference.

use std::fmt::Write;

use html5ever::{QualName, ns};
use markup5ever_rcdom::{Handle, NodeData, RcDom};
use tagsift::dom::{Document, DomOptions, Edge, Node, Parser};
use tagsift::{Options, Token, Tokenizer};

use crate::oracle::{self, Departure, Setup};
use crate::properties::{assert_same, tokens_match_a_parser};

/// Our tree, in the format of the html5lib tests.
pub fn dump(input: &str, setup: Setup) -> String {
    Parser::new(setup.options()).parse(input).unwrap().dump().to_string()
}

/// Two dumps are equal. A difference is shown by its first line.
#[track_caller]
pub fn assert_same_dump(ours: &str, theirs: &str, setup: Setup, input: &str) {
    if ours != theirs {
        let [ours, theirs] = [ours, theirs].map(|dump| Vec::from_iter(dump.split('\n')));
        assert_same(&ours, &theirs, setup, input);
    }
}

fn prefix(name: &QualName) -> &'static str {
    match name.ns {
        ns!(svg) => "svg ",
        ns!(mathml) => "math ",
        ns!(xlink) => "xlink ",
        ns!(xml) => "xml ",
        ns!(xmlns) => "xmlns ",
        _ => "",
    }
}

fn dump_children(parent: &Handle, margin: &str, out: &mut String) -> std::fmt::Result {
    let inner = format!("{margin}  ");
    for node in parent.children.borrow().iter() {
        match &node.data {
            NodeData::Text { contents } => writeln!(out, "{margin}\"{}\"", &**contents.borrow())?,
            NodeData::Comment { contents } => writeln!(out, "{margin}<!-- {} -->", &**contents)?,
            NodeData::Doctype { name, public_id, system_id } => {
                let has_ids = !(public_id.is_empty() && system_id.is_empty());
                let ids = has_ids.then(|| format!(" \"{public_id}\" \"{system_id}\""));
                writeln!(out, "{margin}<!DOCTYPE {name}{}>", ids.unwrap_or_default())?;
            }
            NodeData::Element { name, attrs, template_contents, .. } => {
                writeln!(out, "{margin}<{}{}>", prefix(name), name.local)?;
                let mut attributes = Vec::from_iter(attrs.borrow().iter().map(|it| {
                    (format!("{}{}", prefix(&it.name), it.name.local), it.value.to_string())
                }));
                attributes.sort_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16()));
                for (name, value) in attributes {
                    writeln!(out, "{inner}{name}=\"{value}\"")?;
                }
                if let Some(content) = &*template_contents.borrow() {
                    writeln!(out, "{inner}content")?;
                    dump_children(content, &format!("{inner}  "), out)?;
                }
                dump_children(node, &inner, out)?;
            }
            other => writeln!(out, "{margin}{other:?}")?,
        }
    }
    Ok(())
}

/// The quirks mode and the dump of html5ever's kind of tree.
fn describe(dom: &RcDom, setup: Setup) -> (String, String) {
    let root = setup.context.map(|_| dom.document.children.borrow()[0].clone());
    let mut out = String::new();
    dump_children(root.as_ref().unwrap_or(&dom.document), "| ", &mut out).unwrap();
    (format!("{:?}", dom.quirks_mode.get()), out)
}

/// Our tokens and tree are those of html5ever's whole parser, and so is the tree that we build in
/// a `TreeSink`. html5ever has no processing instructions, so those are made comments.
///
/// Where that parser departs from the standard in a known way, only the token at which it does is
/// excused: the input is compared again without it. Returns those departures, if they mattered.
pub fn matches_html5ever(input: &str, setup: Setup) -> Vec<Departure> {
    let mut input = input.trim_start_matches('\u{FEFF}').replace("<?", "<!");
    let mut departures = Vec::new();
    loop {
        let ours = dump(&input, setup);
        let theirs = describe(&oracle::html5ever_tree(&input, setup), setup);
        let differs = ours != theirs.1 || !tokens_match_a_parser(&input, setup);
        if differs && let Some((departure, tags)) = oracle::html5ever_departure(&input, setup) {
            let mut tokenizer = Tokenizer::with_options(&input, setup.options());
            let is_tag = |token: &Token| matches!(token, Token::StartTag(_) | Token::EndTag(_));
            tokenizer.by_ref().filter(is_tag).nth(tags - 1).expect(&input);
            let mut span = tokenizer.span();
            if departure == Departure::TemplateTextNotTableText {
                tokenizer.find(is_tag);
                span = span.end..tokenizer.span().start;
            }
            input.replace_range(span, "<!---->");
            departures.push(departure);
            continue;
        }
        assert_same_dump(&ours, &theirs.1, setup, &input);
        assert!(!differs, "the tokens differ in {setup:?} {input:?}");
        let options = DomOptions { tree_builder: setup.tree_builder(), ..DomOptions::default() };
        let copy = match setup.context_name() {
            Some(context) => options.parse_fragment(RcDom::default(), &input, context),
            None => options.parse_document(RcDom::default(), &input),
        };
        assert!(describe(&copy.unwrap(), setup) == theirs, "the sink differs in {input:?}");
        return departures;
    }
}

/// The tokens that a tree is built from are those of a tokenizer that builds none, and the tree is
/// the same without any shortcut, offsets included.
pub fn sink_and_shortcuts_change_nothing(input: &str, options: Options) {
    let input = input.trim_start_matches('\u{FEFF}');
    let mut with_sink = Vec::new();
    let inspect = |token: Token| with_sink.push(token.into_owned());
    Parser::new(options).inspect_tokens(input, inspect).unwrap();
    let without = Vec::from_iter(Tokenizer::with_options(input, options).chain([Token::Eof]));
    assert_same(&with_sink, &without, "tokens with a sink", input);

    let [fast, plain] = [true, false].map(|lanes| {
        let document = Parser::new(options.fast_lanes(lanes)).parse(input).unwrap();
        steps_agree(&document);
        let offsets = every_node(&document).map(|node| format!("{node:?}\n"));
        document.dump().to_string() + &String::from_iter(offsets)
    });
    let [fast, plain] = [&fast, &plain].map(|lines| Vec::from_iter(lines.split('\n')));
    assert_same(&fast, &plain, "the tree with shortcuts", input);
}

fn every_node<'d>(document: &'d Document) -> impl Iterator<Item = Node<'d>> {
    document.root().traverse().with_templates().filter_map(|edge| match edge {
        Edge::Open(node) => Some(node),
        Edge::Close(_) => None,
    })
}

/// Every way from one node to another tells of the same tree.
pub fn steps_agree(document: &Document) {
    for node in every_node(document) {
        let children = Vec::from_iter(node.children());
        let (first, last) = (node.first_child(), node.last_child());
        assert_eq!((first, last), (children.first().copied(), children.last().copied()));
        let forward = first.into_iter().flat_map(|it| [it].into_iter().chain(it.next_siblings()));
        let back = last.into_iter().flat_map(|it| [it].into_iter().chain(it.previous_siblings()));
        assert!(forward.eq(children.iter().copied()) && back.eq(children.iter().rev().copied()));
        assert!(children.iter().all(|child| child.parent() == Some(node)));
        assert!(node.content().is_none_or(|content| content.parent().is_none() && first.is_none()));
    }
    let opened = document.root().traverse().filter(|edge| matches!(edge, Edge::Open(_)));
    assert!(opened.skip(1).eq(document.root().descendants().map(Edge::Open)));
}
