//! Speed beside the peers. `TAGSIFT_PAGES` names a folder of pages, `TAGSIFT_CHART` a file to draw
//! the chart in, and `TAGSIFT_SIMD` a level to force. docs/performance.md has the method.

mod corpus;
mod peers;
mod report;

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};
use report::Row;
use scraper::{Html, HtmlTreeSink};
use tagsift::{Options, SimdLevel, Tokenizer};
use tagsift_testkit::workload::{self, Tally};

/// How much of our [`Tally`] a contender's must equal.
#[derive(Clone, Copy)]
enum Finds {
    Same,
    /// It does not decode, or keeps repeated attributes.
    SameItems,
    /// It reports nothing.
    Nothing,
}

type Contender<'a> = (&'static str, Finds, &'a dyn Fn(&str) -> Tally);

fn pass(pages: &[String], run: &dyn Fn(&str) -> Tally) -> Duration {
    let start = Instant::now();
    pages.iter().for_each(|page| _ = std::hint::black_box(run(page)));
    start.elapsed()
}

/// Criterion times one contender after another, so a noisy minute skews their ratio. Here they take
/// turns, each over all the pages, and each keeps its best time for every slice of them.
fn side_by_side(pages: &[String], contenders: &[&Contender]) -> Vec<Duration> {
    const SLICES: usize = 64;
    const ROUNDS: usize = 12;
    let slices = pages.chunks(pages.len().div_ceil(SLICES).max(1));
    let mut best = vec![vec![Duration::MAX; slices.len()]; contenders.len()];
    for _ in 0..ROUNDS {
        for ((_, _, run), best) in contenders.iter().zip(&mut best) {
            for (slice, best) in slices.clone().zip(best) {
                *best = pass(slice, run).min(*best);
            }
        }
    }
    best.iter().map(|times| times.iter().sum()).collect()
}

struct Bench {
    criterion: Criterion,
    rows: Vec<Row>,
}

impl Bench {
    /// Times `contenders` on `pages`. Ours is first. Peers that read `noscript` as text are held
    /// against `scripting`, which is ours doing the same.
    fn job(
        &mut self,
        job: &str,
        pages: &[String],
        contenders: &[Contender],
        scripting: &dyn Fn(&str) -> Tally,
    ) {
        let bytes: usize = pages.iter().map(String::len).sum();
        let mut group = self.criterion.benchmark_group(job);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Bytes(bytes as u64));
        let mut chosen = Vec::new();
        for contender @ (name, _, run) in contenders.iter().filter(|_| bytes > 0) {
            let mut ran = false;
            group.bench_function(*name, |bencher| {
                ran = true;
                bencher.iter(|| pass(pages, run));
            });
            chosen.extend(ran.then_some(contender));
        }
        let times = side_by_side(pages, &chosen);
        for (&&(name, finds, run), best) in chosen.iter().zip(times) {
            let agrees = |page: &&String| {
                let (theirs, ours) = (run(page), [contenders[0].2(page), scripting(page)]);
                match finds {
                    Finds::Same => ours.contains(&theirs),
                    Finds::SameItems => ours.iter().any(|ours| ours.items == theirs.items),
                    Finds::Nothing => true,
                }
            };
            let agreeing = pages.iter().filter(agrees).count();
            // Peers without tree construction misread a few pages. More would be a fault here.
            assert!(
                agreeing * 4 >= pages.len() * 3,
                "{job}: {name} finds the same on only {agreeing} of {} pages",
                pages.len()
            );
            let checked = (!matches!(finds, Finds::Nothing)).then_some((agreeing, pages.len()));
            self.rows.push(Row {
                job: job.into(),
                name,
                speed: bytes as f64 / 1e6 / best.as_secs_f64(),
                checked,
            });
        }
    }
}

fn main() {
    let criterion = Criterion::default()
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .configure_from_args();
    let mut bench = Bench { criterion, rows: Vec::new() };
    let (origin, pages) = corpus::load();
    let level = std::env::var("TAGSIFT_SIMD").map_or(SimdLevel::best(), |name| {
        SimdLevel::available()
            .into_iter()
            .find(|level| level.name() == name)
            .expect("a level of this CPU")
    });
    let options = Options::new().simd(level);

    let tokens = |page: &str| workload::tokens(Tokenizer::with_options(page, options));
    let scripting =
        |page: &str| workload::tokens(Tokenizer::with_options(page, options.scripting(true)));
    let tokenizers: [Contender; 5] = [
        ("tagsift", Finds::Same, &tokens),
        ("html5ever", Finds::Same, &workload::html5ever::<false>),
        ("html5gum", Finds::SameItems, &peers::html5gum_tokens),
        ("lol_html, no decoding", Finds::SameItems, &peers::lol_html_tokens),
        ("lol_html, reporting nothing", Finds::Nothing, &peers::lol_html_lexing),
    ];
    bench.job("tokens", &pages, &tokenizers, &scripting);

    let links = |options| move |page: &str| workload::links(Tokenizer::with_options(page, options));
    let link_finders: [Contender; 4] = [
        ("tagsift", Finds::Same, &links(options)),
        ("lol_html", Finds::SameItems, &peers::lol_html_links),
        ("html5gum", Finds::SameItems, &peers::html5gum_links),
        ("html5ever", Finds::Same, &workload::html5ever::<true>),
    ];
    bench.job("links", &pages, &link_finders, &links(options.scripting(true)));

    let stream = |page: &str| workload::streamed_tokens(page.as_bytes(), 16 << 10).unwrap();
    bench.job(
        "16 KiB chunks",
        &pages,
        &[("tagsift", Finds::SameItems, &stream), ("tagsift on &str", Finds::SameItems, &tokens)],
        &tokens,
    );

    bench.job("fragments", &corpus::fragments(&pages), &tokenizers[..4], &scripting);
    for (kind, pages) in corpus::kinds(&pages) {
        bench.job(kind, &pages, &tokenizers[..4], &scripting);
    }

    let length = |text: &str| Tally { items: 0, bytes: std::hint::black_box(text).len() };
    let references = |text: &str| length(&tagsift::decode_character_references(text));
    let decoders: [Contender; 3] = [
        ("tagsift", Finds::Same, &references),
        ("htmlize", Finds::Same, &|text| length(&htmlize::unescape(text))),
        ("html-escape", Finds::Same, &|text| length(&html_escape::decode_html_entities(text))),
    ];
    bench.job("references", &corpus::texts_with_references(&pages), &decoders, &references);

    let nodes = |dom: Html| Tally { items: dom.tree.nodes().len(), bytes: 0 };
    let sink = || HtmlTreeSink::new(Html::new_document());
    let bridge = |page: &str| nodes(tagsift::dom::parse_document(sink(), page).unwrap());
    let builders: [Contender; 2] = [
        ("tagsift", Finds::Same, &bridge),
        ("Html::parse_document", Finds::Same, &|page| nodes(Html::parse_document(page))),
    ];
    bench.job("scraper DOM", &pages, &builders, &bridge);

    let megabytes = pages.iter().map(String::len).sum::<usize>() as f64 / 1e6;
    println!("\n{} pages, {megabytes:.1} MB, from {origin}; {level}\n", pages.len());
    print!("{}", report::table(&bench.rows));
    if let Some(path) = std::env::var_os("TAGSIFT_CHART") {
        std::fs::write(path, report::chart(&bench.rows)).unwrap();
    }
}
