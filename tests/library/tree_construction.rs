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

type Input = (String, Setup<'static>);

/// The inputs whose tree or serialisation differs from Chromium's, each with where it does.
fn differences(chromium: &Chromium, inputs: &[Input]) -> Vec<(Input, String)> {
    let describe = |(html, setup): &Input| {
        let namespace = setup.context.map(|(namespace, _)| match namespace {
            Namespace::Html => "html",
            Namespace::Svg => "svg",
            Namespace::MathMl => "math",
        });
        json!({ "html": html, "namespace": namespace, "context": setup.context.map(|it| it.1) })
    };
    let described = Vec::from_iter(inputs.iter().map(describe));
    let parse = |batch| chromium.map(include_str!("dom.js"), batch);
    let theirs = Vec::from_iter(described.chunks(5000).flat_map(parse));
    assert_eq!(theirs.len(), inputs.len());
    let mut differences = Vec::new();
    for (input @ (html, setup), theirs) in inputs.iter().zip(theirs) {
        let serialised = setup.context.is_none().then(|| {
            let document = Document::parse(html).unwrap();
            document.root().children().find(|node| node.name().is_some()).unwrap().html()
        });
        let ours = json!([dump(html, *setup), serialised]);
        if ours != theirs {
            let part = usize::from(ours[0] == theirs[0]);
            let [ours, theirs] = [&ours, &theirs].map(|it: &Value| it[part].as_str().unwrap());
            let same = ours.chars().zip(theirs.chars()).take_while(|(a, b)| a == b).count();
            let [ours, theirs] = [ours, theirs]
                .map(|it| String::from_iter(it.chars().skip(same.saturating_sub(60)).take(160)));
            differences.push((input.clone(), format!("{ours:?}\n{theirs:?}")));
        }
    }
    differences
}

#[track_caller]
fn assert_none(mut differences: Vec<(Input, String)>) {
    differences.sort_by_key(|((html, _), _)| html.len());
    for ((html, setup), difference) in differences.iter().take(20) {
        println!("{:?} {:?}\n{difference}\n", format!("{html:.400}"), setup.context);
    }
    assert!(differences.is_empty(), "{} differ from Chromium", differences.len());
}

type Edit = fn(&mut Input);

/// The ways in which Chromium 156 departs from the standard, which docs/testing.md shows, each with
/// an edit that takes its cause out of a soup.
const CHROMIUM_DEPARTURES: [(&str, Edit); 8] = [
    ("drops NUL early", |(html, _)| *html = html.replace('\0', "")),
    ("adjusts the case of an end tag", |(html, _)| {
        *html = html.replace("foreignObject", "desc").replace("linearGradient", "g");
    }),
    ("lets a title decide a template's mode", |(html, _)| {
        *html = html.replace("title", "style").replace("noframes", "style").replace("base", "link");
    }),
    ("has no table text in a template", |(html, _)| {
        *html = html.replace("> ", ">x").replace(">\n", ">x").replace(">&#32;", ">x");
    }),
    ("does not close a form across a block in a template", |(html, _)| {
        *html = html.replace("</form>", "");
    }),
    ("keeps an input in a select's fragment", |(html, _)| *html = html.replace("<input", "<br")),
    ("lets a frameset follow a template", |(html, _)| *html = html.replace("<frameset", "<div")),
    ("passes the root of a foreign fragment", |(html, setup)| {
        if let Some((_, name)) = setup.context.take_if(|(it, _)| *it != Namespace::Html) {
            *html = format!("<svg><math><{name}>{html}");
        }
    }),
];

#[test]
fn real_pages_give_the_tree_of_chromium() {
    let (Some(folder), Some(chromium)) = (data::find("pages/web"), Chromium::find()) else {
        return;
    };
    let page = |(_, bytes): (_, Vec<u8>)| {
        (str::from_utf8(&bytes).unwrap().trim_start_matches('\u{FEFF}').into(), Setup::default())
    };
    assert_none(differences(&chromium, &Vec::from_iter(data::pages(&folder).map(page))));
}

#[test]
fn soup_gives_the_tree_of_chromium() {
    let Some(chromium) = Chromium::find() else { return };
    let without_scripting = |(html, setup)| (html, Setup { scripting: false, ..setup });
    let mut left =
        differences(&chromium, &Vec::from_iter(soup::for_a_test().map(without_scripting)));
    assert!(left.len() * 50 < soup::for_a_test().len(), "{} differ", left.len());
    // Where the two differ, html5ever must side with us, and a known departure must be the cause.
    left.iter().for_each(|((html, setup), _)| _ = matches_html5ever(html, *setup));
    for (departure, avoid) in CHROMIUM_DEPARTURES {
        let mut inputs = Vec::from_iter(left.into_iter().map(|(input, _)| input));
        inputs.iter_mut().for_each(avoid);
        left = differences(&chromium, &inputs);
        println!("{} times, Chromium {departure}", inputs.len() - left.len());
    }
    assert_none(left);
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
        "<select size=2x>@<option>a</select>",
        "<option><select>@<option>a</select>",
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
    assert_none(differences(&chromium, &[with(""), with("own")].concat()));
}

#[test]
fn text_after_a_table_is_not_joined_to_text_moved_out_of_it() {
    let setup = Setup { scripting: false, context: Some((Namespace::Html, "div")) };
    assert_eq!(dump("a<table>b</table>c", setup), "| \"ab\"\n| <table>\n| \"c\"\n");
}

#[test]
fn an_input_is_ignored_in_the_fragment_of_a_select() {
    let setup = Setup { scripting: false, context: Some((Namespace::Html, "select")) };
    assert_eq!(dump("<hr><input>", setup), "| <hr>\n");
}

#[test]
fn comments_after_the_body_keep_their_places() {
    for (html, expected) in [
        ("a</html><!--1-->b</body><!--2-->c", "<body>abc</body><!--2--></html><!--1-->"),
        (
            "</body><!--1--></html><!--2--><frameset>",
            "<!--1--><frameset></frameset></html><!--2-->",
        ),
    ] {
        let serialised = Document::parse(html).unwrap().root().html();
        assert_eq!(serialised, format!("<html><head></head>{expected}"));
    }
}
