//! The model-written cases of `cases/files.jsonl`. For each, `tagsift extract ARGS FILE` gives
//! exactly `pages`, by the fields named, apart from any page whose URL is in `may`. It exits with
//! `exit`, and its messages hold `says`.

use std::path::Path;

use serde_json::Value;

/// The groups that are run.
const GROUPS: &[&str] = &["damage", "responses", "inputs"];

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A case gives a link as its URL alone.
fn field(record: &Value, name: &str) -> Value {
    match name {
        "links" => list(&record[name]).iter().map(|link| link["url"].clone()).collect(),
        _ => record[name].clone(),
    }
}

fn fault(case: &Value, jobs: &str) -> Option<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/files");
    let output = tagsift_testkit::command(env!("CARGO_BIN_EXE_tagsift"))
        .args(["extract", "--jobs", jobs])
        .args(list(&case["args"]).iter().map(|argument| argument.as_str().unwrap()))
        .arg(folder.join(case["file"].as_str().unwrap()))
        .output()
        .unwrap();
    let (lines, messages) = (str::from_utf8(&output.stdout), str::from_utf8(&output.stderr));
    let (lines, messages) = (lines.unwrap(), messages.unwrap());
    let records = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let records: Vec<_> =
        records.filter(|page| !list(&case["may"]).contains(&page["url"])).collect();
    let agrees = |(record, page): (&Value, &Value)| {
        page.as_object().unwrap().iter().all(|(name, value)| field(record, name) == *value)
    };
    let (pages, status) = (list(&case["pages"]), output.status.code().map(i64::from));
    let passes = records.len() == pages.len()
        && records.iter().zip(pages).all(agrees)
        && case["exit"].as_i64().map_or(matches!(status, Some(0 | 1)), |exit| status == Some(exit))
        && messages.contains(case["says"].as_str().unwrap_or_default());
    (!passes).then(|| format!("{case}\nexit {status:?}\n{lines}{messages}"))
}

#[test]
fn each_file_gives_its_pages_and_its_status() {
    let lines = include_str!("cases/files.jsonl").lines();
    let cases: Vec<Value> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut faults = Vec::new();
    for group in GROUPS {
        let cases: Vec<_> = cases.iter().filter(|case| case["group"] == *group).collect();
        assert!(!cases.is_empty(), "there is no group {group}");
        faults
            .extend(cases.iter().filter_map(|case| fault(case, "1").or_else(|| fault(case, "2"))));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
