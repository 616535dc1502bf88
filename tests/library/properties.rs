//! Seeded properties over documents made of the pieces that tokenizers stumble on.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tagsift::{EncodingHints, Options};
use tagsift_testkit::oracle::Setup;
use tagsift_testkit::properties::*;
use tagsift_testkit::trees;

const PIECES: &str = "<|>|</|/|/>|=|\"|'|=\"| |\t|\n|\r|\r\n|\0|!|-|--|<!--|-->|--!>|<!|<?|?>|xml|&|&amp|\
    &amp;|&not|&notin;|&#|&#x|;|0|9f|a|b|B|<a |<B|</a|href|é|😀|\u{1}|\u{FFFF}|<![CDATA[|]|]]>|<!DOCTYPE|\
    PUBLIC|system|<script>|<script|</script|</script>|<title>|</title|</xmp|<svg>|</svg>|<style>|\
    <meta charset=koi8-r>|thirty-bytes-of-padding-stand-here";

fn document() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(PIECES.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn manual_matches_html5ever_and_html5gum(html in document(), start in 0..STARTS.len() * 2) {
        manual_matches_peers(&html, STARTS.get(start).copied().flatten());
    }

    #[test]
    fn new_matches_a_full_parser(html in document(), scripting: bool) {
        trees::matches_html5ever(&html, Setup { scripting, context: None });
        trees::sink_and_shortcuts_change_nothing(&html, Options::new().scripting(scripting));
    }

    #[test]
    fn shortcuts_agree_and_positions_only_advance(html in document(), start in 0..STARTS.len() * 2) {
        shortcuts_change_nothing(&html, Options::new(), STARTS.get(start).copied().flatten());
    }

    #[test]
    fn any_split_gives_the_whole(
        html in document(),
        stray in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..3),
        sizes in prop::collection::vec(1..20usize, 1..8),
    ) {
        let mut bytes = html.into_bytes();
        for (at, byte) in stray {
            bytes.insert(at.index(bytes.len() + 1), byte);
        }
        chunks_change_nothing(&bytes, &sizes, Options::new(), EncodingHints::new());
    }

    /// Long enough for text to come in pieces, which may end anywhere in what follows.
    #[test]
    fn pieces_of_long_text_make_the_whole(
        opening in prop::sample::select(&["", "<title>", "<script>", "<script><!--", "<script><!--<script>"][..]),
        padding in 4050..4096usize,
        html in document(),
    ) {
        let html = format!("{opening}{}{html}", "x".repeat(padding));
        let hints = EncodingHints::new().content_type("text/html; charset=utf-8");
        let sizes = [vec![4050], vec![1; 200]].concat();
        chunks_change_nothing(html.as_bytes(), &sizes, Options::new(), hints);
    }

    #[test]
    fn tokens_can_be_written_back(html in document(), scripting: bool) {
        written_tokens_read_back(&html, Options::new().scripting(scripting));
    }

    #[test]
    fn references_are_decoded_as_by_html5ever(text in document()) {
        references_match_html5ever(&text);
    }
}
