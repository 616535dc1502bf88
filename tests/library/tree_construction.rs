//! The tree is the standard's: by its suite, by Chromium and by html5ever.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tagsift::Namespace;
use tagsift::dom::Document;
use tagsift_testkit::chromium::Chromium;
use tagsift_testkit::oracle::Setup;
use tagsift_testkit::trees::{
    assert_same_dump, dump, matches_html5ever, sink_and_shortcuts_change_nothing,
};
use tagsift_testkit::{data, soup, suite};

/// The suite's cases that predate processing instructions, and what stands in their trees now.
const SUPERSEDED: [(&str, &str, &str); 4] = [
    ("<?", "| <!-- ? -->\n", ""),
    ("<?COMMENT?>", "<!-- ?COMMENT? -->", "<?COMMENT?>"),
    ("<?COM--MENT?>", "<!-- ?COM--MENT? -->", "<?COM--MENT?>"),
    (
        r##"<?import namespace="foo" implementation="#bar">"##,
        r##"<!-- ?import namespace="foo" implementation="#bar" -->"##,
        r##"<?import namespace="foo" implementation="#bar"?>"##,
    ),
];

#[test]
fn the_trees_of_the_suite() {
    let Some(folder) = data::find("html5lib-tests/tree-construction") else { return };
    let (cases, mut trees) = (suite::cases(&folder), 0);
    for case in &cases {
        let (html, mut expected) = (case.text("data").unwrap(), case.tree());
        if let Some((_, old, new)) = SUPERSEDED.iter().find(|(input, ..)| *input == html) {
            expected = expected.replace(old, new);
        }
        for setup in case.setups() {
            assert_same_dump(&dump(html, setup), &expected, setup, html);
            sink_and_shortcuts_change_nothing(html, setup.options());
            trees += 1;
        }
    }
    println!("{} cases, {trees} trees", cases.len());
}

#[test]
fn a_processing_instruction_is_a_node_wherever_a_comment_can_be() {
    let html = "<?a><html><?b c?><head><?d></head><?e><table><?f ?g></table><template><?h>\
                </template><svg><?i></svg></body><?j></html><?k><?xml><?cut";
    let expected = "<?a ?><html><?b c?><head><?d ?></head><?e ?><body><table><?f ?g?></table>\
                    <template><?h ?></template><svg><?i ?></svg></body><?j ?></html><?k ?><!--?xml-->";
    assert_eq!(Document::parse(html).unwrap().root().html(), expected);
}

#[test]
fn soup_gives_the_tree_and_the_tokens_of_html5ever() {
    let mut departures = BTreeMap::new();
    for (html, setup) in soup::for_a_test() {
        for departure in matches_html5ever(&html, setup) {
            *departures.entry(departure).or_insert(0) += 1;
        }
        sink_and_shortcuts_change_nothing(&html, setup.options());
    }
    println!("{departures:?}");
    assert!(departures.values().sum::<usize>() * 20 < soup::for_a_test().len(), "{departures:?}");
}

#[test]
fn real_pages_give_the_tree_and_the_tokens_of_html5ever() {
    let Some(folder) = data::find("pages/web") else { return };
    for (index, (path, bytes)) in data::pages(&folder).enumerate() {
        let setup = Setup { scripting: index % 2 == 0, context: None };
        let html = str::from_utf8(&bytes).unwrap();
        assert_eq!(matches_html5ever(html, setup), [], "{path:?}");
        sink_and_shortcuts_change_nothing(html, setup.options());
    }
}

/// The inputs whose tree or serialisation differs from Chromium's, with both.
fn differences_from_chromium<'a>(
    chromium: &Chromium,
    inputs: &'a [(String, Setup)],
) -> Vec<(&'a str, String)> {
    let describe = |(html, setup): &(String, Setup)| {
        let namespace = setup.context.map(|(namespace, _)| match namespace {
            Namespace::Html => "html",
            Namespace::Svg => "svg",
            Namespace::MathMl => "math",
        });
        json!({ "html": html, "namespace": namespace, "context": setup.context.map(|it| it.1) })
    };
    let theirs = chromium.map(include_str!("dom.js"), &Vec::from_iter(inputs.iter().map(describe)));
    assert_eq!(theirs.len(), inputs.len());
    let mut differences = Vec::new();
    for ((html, setup), theirs) in inputs.iter().zip(theirs) {
        let serialised = setup.context.is_none().then(|| {
            let document = Document::parse(html).unwrap();
            document.root().children().find(|node| node.name().is_some()).unwrap().html()
        });
        let ours = json!([dump(html, Setup { scripting: false, ..*setup }), serialised]);
        if ours != theirs {
            let part = usize::from(ours[0] == theirs[0]);
            let [ours, theirs] = [&ours, &theirs].map(|it: &Value| it[part].as_str().unwrap());
            let same = ours.chars().zip(theirs.chars()).take_while(|(a, b)| a == b).count();
            let [ours, theirs] = [ours, theirs]
                .map(|it| String::from_iter(it.chars().skip(same.saturating_sub(60)).take(160)));
            differences.push((&**html, format!("{:?}\n{ours:?}\n{theirs:?}", setup.context)));
        }
    }
    differences
}

#[track_caller]
fn assert_as_chromium(chromium: &Chromium, inputs: &[(String, Setup)]) {
    let mut differences = differences_from_chromium(chromium, inputs);
    differences.sort_by_key(|(html, _)| html.len());
    for (html, difference) in differences.iter().take(25) {
        println!("{:?} {difference}\n", format!("{html:.400}"));
    }
    assert!(differences.is_empty(), "{} of {} differ", differences.len(), inputs.len());
}

#[test]
fn real_pages_give_the_tree_of_chromium() {
    let (Some(folder), Some(chromium)) = (data::find("pages/web"), Chromium::find()) else {
        return;
    };
    let page = |(_, bytes): (_, Vec<u8>)| {
        (str::from_utf8(&bytes).unwrap().trim_start_matches('\u{FEFF}').into(), Setup::default())
    };
    assert_as_chromium(&chromium, &Vec::from_iter(data::pages(&folder).map(page)));
}

#[test]
fn soup_gives_the_tree_of_chromium() {
    let Some(chromium) = Chromium::find() else { return };
    assert_as_chromium(&chromium, &Vec::from_iter(soup::for_a_test()));
}

#[test]
fn selectedcontent_is_filled_as_in_chromium() {
    let Some(chromium) = Chromium::find() else { return };
    let inputs = [
        "<select>@<option>a<b>b</b><option>c</select>",
        "<select>@<option selected>a<option selected>b<option>c</select>",
        "<select>@<option disabled>a<optgroup disabled><option>b</optgroup><option>c</select>",
        "<select>@<datalist><option>a</datalist><div><option>b</div></select>",
        "<select><option>a</option>@</select>",
        "<select>@@<option>a</select>",
        "<select multiple>@<option selected>a</select>",
        "<select size=2>@<option>a</select>",
        "<select>@</select>",
        "<select><option>a@</option></select>",
        "<select>@<option>a<object><select>@<option selected>b",
        "<select>@<option>a</x>b<template>c</template><!--d--></select>",
        "<template><select>@<option>a</select></template>",
    ];
    let with = |content| {
        let button = format!("<button><selectedcontent>{content}</selectedcontent></button>");
        inputs.map(|html| (html.replace('@', &button), Setup::default()))
    };
    assert_as_chromium(&chromium, &[with(""), with("own")].concat());
}
