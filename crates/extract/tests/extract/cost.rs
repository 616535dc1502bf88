//! What a page may cost. `benches/growth.py` measures the memory itself.

use tagsift_extract::{Field, Fields, Format, Page};

use crate::run::put;
use crate::write::*;

fn srcset(size: usize) -> String {
    format!("<img srcset='{}'>", "a, ".repeat(size / 3))
}

#[test]
fn a_page_is_refused_only_for_the_fields_that_cost_too_much() {
    let long_base =
        format!("<base href=http://a/{}/>{}", "x".repeat(9999), "<a href=y>".repeat(999));
    for (html, field) in [(srcset(1 << 20), Field::Resources), (long_base, Field::Links)] {
        let extract = |fields: Fields| Page { fields, ..Page::default() }.extract(&html);
        let refusal = extract(field.into()).unwrap_err().to_string();
        assert!(refusal.contains(&(32 * html.len() + (4 << 20)).to_string()), "{refusal}");
        assert!(extract(Field::Text.into()).is_ok());
    }
}

#[test]
fn a_long_tag_around_links_that_are_left_open_is_not_read_for_each() {
    let style = "display:block;".repeat(100_000);
    let link = "<desc><p><a href=/>a</p></desc>b<desc><p>c</p></desc>";
    let html = format!("<svg style={style}>{}", link.repeat(20_000));
    let page = Page { fields: Field::Links.into(), ..Page::default() };
    assert_eq!(page.extract(&html).unwrap().links.len(), 20_000);
}

#[test]
fn a_page_of_nothing_but_ordinary_links_is_read() {
    let page = Page { url: Some("https://example.com/files/"), ..Page::default() };
    assert_eq!(page.extract(&"<a href=x>x</a>".repeat(200_000)).unwrap().links.len(), 200_000);
}

#[test]
fn pages_that_no_worker_has_room_for_come_out_as_on_one_thread() {
    let packed = |number, page: String| {
        response(number, &http("Content-Encoding: zstd\r\n", &zstd(page.as_bytes())))
    };
    let large = format!("<title>2</title><!--{}-->end", "x".repeat(48 << 20));
    let mut records = pages(5, 100);
    (records[1], records[2]) = (packed(1, srcset(1 << 20)), packed(2, large));
    let padding = record_with("metadata", "", &vec![b' '; 3 << 20], 0);
    let folder = tempfile::tempdir().unwrap();
    let inputs = [
        put(folder.path(), "small", records.concat()),
        put(folder.path(), "large", [records.concat(), padding].concat()),
    ];
    let alone = run(&inputs, Format::Json, 1);
    assert_eq!((alone.2.pages, alone.2.refused), (8, 2));
    assert!(alone == run(&inputs, Format::Json, 2));
}

#[test]
fn a_page_that_is_one_dense_table_is_read() {
    // The stray text is moved before the table, which makes each node cost more.
    let row = format!("<tr>{}</tr>", "<td>12</td>".repeat(10));
    let rows = (48 << 20) / row.len();
    let fields = Fields::DEFAULT.with(Field::MainText);
    let html = format!("<table>x{}", row.repeat(rows));
    let record = Page { fields, ..Page::default() }.extract(&html).unwrap();
    assert_eq!(record.text.as_ref().unwrap().len(), 1 + rows * "\n12".len() * 10);
    assert!(record.main_text == record.text);
}
