//! Every SIMD level gives the tokens of the plain state machine.

use tagsift::{Options, SimdLevel, Tokenizer};

#[test]
fn the_default_is_the_best_level_and_the_scalar_one_can_be_forced() {
    let names: Vec<_> = SimdLevel::available().into_iter().map(SimdLevel::name).collect();
    println!("levels: {names:?}");
    assert_eq!((names[0], names[names.len() - 1]), ("scalar", SimdLevel::best().name()));
    if cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
        assert!(names.len() > 1);
    }
}

#[test]
fn every_byte_at_every_position_around_a_blocks_edge() {
    let frames = [
        ("", "<b>"),
        ("<", ">"),
        ("<a ", "=\"v\">"),
        ("<a b=\"", "\">"),
        ("<a b='", "'>"),
        ("<a b=", ">"),
        ("<a b ", " c>"),
        ("<a", " b>"),
        ("<a", " b=\"c\">"),
        ("<a", "\rb=\"&lt;\" c='d'>"),
        ("<a-name-of-thirty-bytes-in-all- ", "=\"v\">"),
        ("</a", ">"),
        ("\r\n", "<b>"),
        ("<!--", "-->"),
        ("<title>", "</title>"),
        ("<style>", "</style>"),
        ("<script>", "</script>"),
    ];
    // All of ASCII, then characters that between them hold every other byte that UTF-8 has.
    let lead_bytes = (0x80..0x800)
        .step_by(0x40)
        .chain((0x800..0x11_0000).step_by(0x1000))
        .filter_map(char::from_u32);
    let mut characters: Vec<char> = ('\0'..='\u{BF}').chain(lead_bytes).collect();
    characters.dedup_by_key(|it| {
        if *it > '\u{BF}' { u32::from(it.to_string().as_bytes()[0]) << 8 } else { *it as u32 }
    });
    let (levels, tail) = (SimdLevel::available(), " ".repeat(70));
    for (open, close) in frames {
        for before in (0..9).chain(29..35).chain(57..68).chain(124..130) {
            for (index, character) in characters.iter().enumerate() {
                // Every other input ends inside the block that holds the character.
                let tail = if (index + before) % 2 == 0 { &tail } else { "" };
                let html = format!("{open}{}{character}y{close}{tail}", "x".repeat(before));
                let plain = Options::new().simd(SimdLevel::scalar()).fast_lanes(false);
                let expected: Vec<_> = Tokenizer::with_options(&html, plain).collect();
                for &level in &levels {
                    let tokens: Vec<_> =
                        Tokenizer::with_options(&html, Options::new().simd(level)).collect();
                    assert_eq!(tokens, expected, "{level} on {html:?}");
                }
            }
        }
    }
}
