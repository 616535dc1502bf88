//! The html5lib tokenizer suite: tokens and errors, whole and streamed.

use serde_json::{Value, json};
use tagsift::{Encoding, EncodingHints, Locator, Namespace, Options, RawTextMode, Token};
use tagsift_testkit::properties::{
    chunks_change_nothing, manual, shortcuts_change_nothing, written_tokens_read_back,
};
use tagsift_testkit::{data, plain};

use crate::own_cases;

/// Undoes the suite's second layer of escapes. `None` if that gives a lone surrogate.
fn unescape(value: &Value) -> Option<Value> {
    serde_json::from_str(&value.to_string().replace(r"\\u", r"\u")).ok()
}

/// The tokens and errors of `input` in one of the suite's initial states.
fn run(input: &str, state: &str, last_start_tag: &str) -> (Value, Vec<Value>) {
    let mode = match state {
        "RCDATA state" => Some(RawTextMode::Rcdata),
        "RAWTEXT state" => Some(RawTextMode::Rawtext),
        "Script data state" => Some(RawTextMode::ScriptData),
        "PLAINTEXT state" => Some(RawTextMode::Plaintext),
        _ => None,
    };
    let start = mode.map(|mode| (mode, last_start_tag));
    // A CDATA section is entered by its opening.
    let opening = if state == "CDATA section state" { "<![CDATA[" } else { "" };
    let html = format!("{opening}{input}");
    let mut tokenizer = manual(&html, start, Options::new());
    tokenizer.set_cdata_allowed(!opening.is_empty());
    let tokens = plain::collect(tokenizer.clone());

    let mut errors = Vec::new();
    while tokenizer.next_token_observed(&mut errors) != Token::Eof {}
    let errors = errors.iter().map(|error| {
        let offset = error.offset - opening.len();
        let location = Locator::new(input).locate(offset);
        // The suite counts columns in UTF-16.
        let line = input[..offset].rsplit(['\n', '\r']).next().unwrap();
        let column = location.column + line.chars().filter(|it| it.len_utf16() == 2).count() as u64;
        json!({"code": error.code.as_str(), "line": location.line, "col": column})
    });

    shortcuts_change_nothing(&html, Options::new(), start);
    let options = match mode {
        Some(RawTextMode::Rcdata) => Options::new().fragment(Namespace::Html, "title"),
        Some(RawTextMode::Rawtext) => Options::new().fragment(Namespace::Html, "xmp"),
        Some(RawTextMode::ScriptData) => Options::new().fragment(Namespace::Html, "script"),
        Some(RawTextMode::Plaintext) => Options::new().fragment(Namespace::Html, "plaintext"),
        None => Options::new().manual(!opening.is_empty()),
    };
    split_everywhere(&html, options);
    // A writer always follows a browser's modes.
    written_tokens_read_back(&html, options.manual(false));
    if !last_start_tag.is_empty() {
        split_everywhere(&format!("<{last_start_tag}>{input}"), Options::new());
    }
    (plain::to_json(&tokens), errors.collect())
}

pub(crate) fn split_everywhere(html: &str, options: Options) {
    let utf8 = EncodingHints::new().force(Encoding::for_label(b"utf-8").unwrap());
    chunks_change_nothing(html.as_bytes(), &[1], options, EncodingHints::new());
    for at in 1..html.len() {
        chunks_change_nothing(html.as_bytes(), &[at, usize::MAX], options, utf8);
    }
}

#[test]
fn own_cases_split_at_every_byte() {
    own_cases().for_each(|case| split_everywhere(case["input"].as_str().unwrap(), Options::new()));
}

#[test]
fn every_case_gives_its_tokens_and_errors() {
    let Some(folder) = data::find("html5lib-tests/tokenizer") else { return };
    let instructions: Vec<Value> = own_cases().collect();
    let (mut cases, mut runs, mut superseded, mut surrogates) = (0, 0, 0, 0);
    for path in data::files(&folder, &["test"]) {
        let file: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        for case in file["tests"].as_array().into_iter().flatten() {
            let Some(case) =
                (if case["doubleEscaped"] == true { unescape(case) } else { Some(case.clone()) })
            else {
                surrogates += 1;
                continue;
            };
            let input = case["input"].as_str().unwrap();
            let mut expected_errors = case["errors"].as_array().cloned().unwrap_or_default();
            let is_superseded = expected_errors
                .iter()
                .any(|it| it["code"] == "unexpected-question-mark-instead-of-tag-name");
            let states =
                case["initialStates"].as_array().cloned().unwrap_or(vec!["Data state".into()]);
            for state in &states {
                let (tokens, mut errors) = run(
                    input,
                    state.as_str().unwrap(),
                    case["lastStartTag"].as_str().unwrap_or(""),
                );
                runs += 1;
                if is_superseded {
                    let successor = instructions.iter().find(|it| it["input"] == input).unwrap();
                    assert_eq!(tokens, successor["tokens"], "{input:?}");
                    continue;
                }
                assert_eq!(tokens, case["output"], "{input:?} in the {state}");
                // The standard does not order two errors at one character.
                for errors in [&mut errors, &mut expected_errors] {
                    errors.sort_by_key(|it| {
                        (it["line"].as_u64(), it["col"].as_u64(), it["code"].to_string())
                    });
                }
                assert_eq!(errors, expected_errors, "{input:?} in the {state}");
            }
            cases += 1;
            superseded += usize::from(is_superseded);
        }
    }
    println!(
        "{cases} cases in {runs} runs, {superseded} superseded; {surrogates} with lone surrogates left out"
    );
    assert!(cases > 6000 && superseded == 38 && surrogates == 4);
}
