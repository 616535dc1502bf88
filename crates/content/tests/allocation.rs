//! Memory grows no faster than the page. This is a program of its own, for its allocator.

#[path = "content/shapes.rs"]
mod shapes;

use tagsift::dom::Document;
use tagsift_content::{Options, markdown, text};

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
