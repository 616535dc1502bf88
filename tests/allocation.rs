//! Tokens borrow. This is a test program of its own because it replaces the allocator.

use std::hint::black_box;

use tagsift::{Token, Tokenizer};

fn allocations(html: &str) -> u64 {
    let read_all = || {
        for token in Tokenizer::new(html) {
            if let Token::StartTag(tag) = black_box(token) {
                black_box((tag.attributes.len(), tag.attributes.get("id")));
                tag.attributes.into_iter().for_each(|attribute| drop(black_box(attribute)));
            }
        }
    };
    allocation_counter::measure(read_all).count_total
}

#[test]
fn a_page_with_nothing_to_decode_allocates_nothing() {
    let many: String = (0..31).map(|n| format!(" a{n}=\"{n}\"")).collect();
    let piece = format!(
        "<div id=a class='b c' hidden id=again data_x = \"é\">a < b & c<br/><!--x--><?pi x?>\
         <a href=\"?a=1&b=2\"{many}></a><script><!--<script></script>--></script><title>t</title>\
         <svg><lineargradient/><![CDATA[x]]></svg></div>"
    );
    assert_eq!(allocations(&format!("<!DOCTYPE html>{}", piece.repeat(100))), 0);
}

#[test]
fn misnesting_allocates_once_and_not_for_each_token() {
    let page = |count| "<div><svg></div><p><b class=x>y</b><a href=/>z</a>".repeat(count);
    assert_eq!(allocations(&page(10)), allocations(&page(1000)));
}

#[test]
fn a_string_that_changes_allocates_once() {
    assert_eq!(allocations("<p title='&lt;&gt;'>a&amp;b\r\nc"), 2);
}

#[test]
fn documents_of_real_pages_keep_less_memory_than_their_input() {
    let Some(folder) = tagsift_testkit::data::find("pages/web") else { return };
    let (mut input, mut kept, mut peak) = (0, 0, 0);
    for (_, bytes) in tagsift_testkit::data::pages(&folder) {
        let (html, mut document) = (str::from_utf8(&bytes).unwrap(), None);
        let counts =
            allocation_counter::measure(|| document = tagsift::dom::Document::parse(html).ok());
        (input, kept, peak) =
            (input + html.len(), kept + counts.bytes_current, peak + counts.bytes_max);
    }
    println!("{input} bytes of input, {kept} kept, {peak} at the peaks");
    assert!(0 < kept && kept as usize <= input);
}

#[cfg(feature = "select")]
#[test]
fn searches_of_each_row_read_the_state_of_the_page_once() {
    use tagsift::dom::{Document, Node, Selector};

    let selector = |css| Selector::parse(css).unwrap();
    let html = format!(
        "<meta http-equiv=content-language content=fr><table>{}",
        "<tr><td><select><option>a<option selected>b</select>".repeat(100)
    );
    let page = Document::parse(&html).unwrap();
    let rows = Vec::from_iter(page.select(&selector("tr")));
    let chosen = selector("option:checked:lang(fr)");
    let allocations = |row: Node| {
        allocation_counter::measure(|| assert_eq!(row.select_one(&chosen).unwrap().text(), "b"))
    };
    let (first, second) = (allocations(rows[0]), allocations(rows[1]));
    assert!(second.bytes_total * 10 < first.bytes_total, "{first:?}, then {second:?}");
}

#[test]
fn an_owned_tag_allocates_once_and_an_indent_never() {
    let tokens = tagsift::tokenize("<div id=a class='b c' data-x=1>\n\t\t<br>\n  </div>");
    let own = || tokens.into_iter().for_each(|token| drop(black_box(token.into_owned())));
    assert_eq!(allocation_counter::measure(own).count_total, 1);
}
