//! What tokens do not show: the tracker's stack, and the level that attributes are read at.

use std::fmt::Debug;

use tagsift_testkit::soup::Random;

use super::modes::Follower;
use super::{Kind, Lexer};
use crate::{Options, SimdLevel};

/// What the tracker knows, and how many elements of that are deferred.
fn state(lexer: &Lexer, input: &str) -> (impl PartialEq + Debug + use<>, usize) {
    let Follower::Tracker(tracker) = &lexer.modes.follower else { unreachable!() };
    (**tracker).clone().describe(input)
}

/// Mostly well nested.
fn document(random: &mut Random) -> String {
    const TAGS: &str = "div div span p a a b b i b\tid=1 b\tid=2 ul li li h1 h2 button input select option br \
        table table tbody tr td th script svg svg g desc template form nobr custom-element";
    let tags = Vec::from_iter(TAGS.split(' '));
    let (mut html, mut open) =
        (String::from(["x", "<!DOCTYPE html>x"][random.below(2)]), Vec::new());
    for _ in 0..40 {
        let tag = match (open.last(), random.below(3)) {
            (Some(&"table"), 1..) => "tbody",
            (Some(&"tbody"), 1..) => "tr",
            (Some(&"tr"), 1..) => "td",
            _ => tags[random.below(tags.len())],
        };
        html += &match random.below(12) {
            0 => "x".into(),
            1 => format!("</{tag}>"),
            2..=5 => format!("</{}>", open.pop().unwrap_or(tag)),
            _ if tag == "script" => "<script></script>".into(),
            _ => {
                open.push(tag);
                format!("<{tag}>")
            }
        };
    }
    html
}

#[test]
fn the_tracker_ends_up_as_it_would_without_deferring() {
    let (mut random, mut waited) = (Random(0), 0);
    for _ in 0..10_000 {
        let html = document(&mut random);
        let [mut fast, mut plain] =
            [true, false].map(|lanes| Lexer::new(Options::new().fast_lanes(lanes), true));
        fast.stop_skimming(&html);
        while [&mut fast, &mut plain].map(|lexer| lexer.advance(&html)) != [Kind::Eof; 2] {
            let (found, waiting) = state(&fast, &html);
            assert_eq!(found, state(&plain, &html).0, "{}", &html[..fast.machine.start]);
            waited += usize::from(waiting > 0);
        }
    }
    assert!(waited > 50_000, "elements were deferred after only {waited} tokens");
}

#[test]
fn attributes_are_read_at_the_level_that_found_them() {
    for (level, lanes) in
        SimdLevel::available().into_iter().flat_map(|it| [(it, true), (it, false)])
    {
        for html in ["<a b=\"&lt;\">", "<H1 a b c d e f g h i>"] {
            let html = format!("{html}{}", " ".repeat(70));
            let mut lexer = Lexer::new(Options::new().simd(level).fast_lanes(lanes), true);
            assert_eq!(lexer.advance(&html), Kind::StartTag);
            assert_eq!(lexer.machine.lexeme.slots.level().name(), level.name());
        }
    }
}
