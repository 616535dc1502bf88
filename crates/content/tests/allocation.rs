//! Memory grows no faster than the page. This is a program of its own, for its allocator.

#[path = "content/shapes.rs"]
mod shapes;

use tagsift::dom::Document;
use tagsift_content::{MainContent, Options, collapse, markdown, metadata, text};

#[test]
fn awkward_shapes_take_linear_memory() {
    for (start, unit) in shapes::SHAPES {
        for count in [2000, 16_000] {
            let html = start.to_string() + &unit.repeat(count);
            let page = Document::parse(&html).unwrap();
            let peak = allocation_counter::measure(|| {
                drop(text(page.root(), Options::new()));
                drop(markdown(page.root(), Options::new()).unwrap());
            });
            let multiple = peak.bytes_max as f64 / html.len() as f64;
            println!("{multiple:.1} times {count} of {unit}");
            assert!(multiple < 25.0, "{unit}");
        }
    }
}

#[test]
fn short_words_are_collapsed_without_a_list_of_them() {
    let words = "a\n".repeat(100_000);
    let html = format!("<meta name=description content='{words}'>");
    let page = Document::parse(&html).unwrap();
    let peak = allocation_counter::measure(|| {
        assert_eq!(collapse(&words).len(), words.len() - 1);
        assert_eq!(metadata(page.root()).description.unwrap().len(), words.len() - 1);
    });
    assert!(peak.bytes_max < 4 * words.len() as u64, "{peak:?}");
}

#[test]
fn main_content_takes_no_more_memory_than_it_says() {
    for unit in ["a<br>", "<p>a", "<div>a", "<div><p>a<p>a</div>"] {
        let html = unit.repeat(16_400);
        let page = Document::parse(&html).unwrap();
        let find = || drop(MainContent::find(page.root(), Options::new()));
        // The first call reads the model.
        find();
        let peak = allocation_counter::measure(find).bytes_max as usize;
        println!("{} bytes a node for {unit}", peak / page.node_count());
        assert!(peak <= MainContent::max_memory(page.root()), "{unit}");
    }
}
