//! Speed beside the peers. `TAGSIFT_PAGES` names a folder of pages, `TAGSIFT_LEGACY_PAGES` one of
//! pages in other encodings. docs/performance.md has the method.

mod corpus;
mod peers;
mod report;

use std::borrow::Borrow;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};
use report::Row;
use scraper::{Html, HtmlTreeSink};
use tagsift::dom::{Parser, Selector};
use tagsift::{EncodingHints, Options, SimdLevel, Token, Tokenizer};
use tagsift_testkit::workload::{self, Tally};

/// How much of our [`Tally`] a contender's must equal.
#[derive(Clone, Copy)]
enum Finds {
    Same,
    /// It does not decode, or keeps repeated attributes.
    SameItems,
    /// It does not follow the standard, and so finds the same on only most pages.
    OftenSame,
    /// It reports nothing.
    Nothing,
}

type Run<'a, Page> = &'a dyn Fn(&Page) -> Tally;
type Contender<'a, Page = str> = (&'static str, Finds, Run<'a, Page>);

fn pass<Page: ?Sized>(pages: &[impl Borrow<Page>], run: Run<Page>) -> Duration {
    let start = Instant::now();
    pages.iter().for_each(|page| _ = std::hint::black_box(run(page.borrow())));
    start.elapsed()
}

/// Criterion times one contender after another, so a noisy minute skews their ratio. Here they take
/// turns, each over all the pages, and each keeps its best time for every slice of them.
fn side_by_side<Page: ?Sized>(
    pages: &[impl Borrow<Page>],
    contenders: &[&Contender<Page>],
) -> Vec<Duration> {
    const SLICES: usize = 64;
    const ROUNDS: usize = 15;
    let slices = pages.chunks(pages.len().div_ceil(SLICES).max(1));
    let mut best = vec![vec![Duration::MAX; slices.len()]; contenders.len()];
    for _ in 0..ROUNDS {
        for ((_, _, run), best) in contenders.iter().zip(&mut best) {
            for (slice, best) in slices.clone().zip(best) {
                *best = pass(slice, *run).min(*best);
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
    /// Times `contenders` on `pages`. Each must find what the first one finds. Peers that read `noscript` as text are held
    /// against `scripting`, which is ours doing the same.
    fn job<Page: AsRef<[u8]> + ?Sized>(
        &mut self,
        job: &str,
        pages: &[impl Borrow<Page>],
        contenders: &[Contender<Page>],
        scripting: Run<Page>,
    ) {
        let bytes: usize = pages.iter().map(|page| page.borrow().as_ref().len()).sum();
        let mut group = self.criterion.benchmark_group(job);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Bytes(bytes as u64));
        let mut chosen = Vec::new();
        for contender @ (name, _, run) in contenders.iter().filter(|_| bytes > 0) {
            let mut ran = false;
            group.bench_function(*name, |bencher| {
                ran = true;
                bencher.iter(|| pass(pages, *run));
            });
            chosen.extend(ran.then_some(contender));
        }
        let times = side_by_side(pages, &chosen);
        for (&&(name, finds, run), best) in chosen.iter().zip(times) {
            let agrees = |page: &&Page| {
                let (theirs, ours) = (run(page), [contenders[0].2(page), scripting(page)]);
                match finds {
                    Finds::Same | Finds::OftenSame => ours.contains(&theirs),
                    Finds::SameItems => ours.iter().any(|ours| ours.items == theirs.items),
                    Finds::Nothing => true,
                }
            };
            let agreeing = pages.iter().map(Borrow::borrow).filter(agrees).count();
            // Peers without tree construction misread a few pages. More would be a fault here.
            let quarters = if matches!(finds, Finds::OftenSame) { 2 } else { 3 };
            assert!(
                agreeing * 4 >= pages.len() * quarters,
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

    /// The tokens workload in other kinds of loop, and on each SIMD level. Each is held against html5ever.
    fn loops(&mut self, pages: &[String]) {
        let owned = |page: &str| {
            workload::collected_tokens(Tokenizer::new(page).map(Token::into_owned).collect())
        };
        let yardstick: Contender = ("html5ever", Finds::Same, &workload::html5ever::<false>);
        let loops: [Contender; 4] = [
            yardstick,
            ("to a function", Finds::Same, &|page| {
                workload::tokens_to_a_function(Tokenizer::new(page))
            }),
            ("tokenize", Finds::Same, &|page| workload::collected_tokens(tagsift::tokenize(page))),
            ("into_owned", Finds::Same, &owned),
        ];
        self.job("loops", pages, &loops, yardstick.2);

        let at = |level: SimdLevel| {
            let options = Options::new().simd(level);
            (level.name(), move |page: &str| {
                workload::tokens(Tokenizer::with_options(page, options))
            })
        };
        let levels = Vec::from_iter(SimdLevel::available().into_iter().map(at));
        let mut contenders = vec![yardstick];
        contenders.extend(levels.iter().map(|(name, run)| (*name, Finds::Same, run as Run<str>)));
        self.job("levels", pages, &contenders, yardstick.2);
    }

    /// The dom workload.
    fn trees(&mut self, pages: &[String], fragments: &[String], options: Options) {
        let dom =
            |options| move |page: &str| workload::dom(Parser::new(options).parse(page).unwrap());
        let scraper = |page: &str| peers::count_scraper_anchors(Html::parse_document(page));
        let builders: [Contender; 3] = [
            ("tagsift", Finds::Same, &dom(options)),
            ("scraper", Finds::Same, &scraper),
            ("tl", Finds::OftenSame, &peers::tl_dom),
        ];
        let scripting = dom(options.scripting(true));
        self.job("dom", pages, &builders, &scripting);
        self.job("dom, of fragments", fragments, &builders, &scripting);

        let into_sink = |page: &str| {
            let sink = HtmlTreeSink::new(Html::new_document());
            peers::count_scraper_anchors(tagsift::dom::parse_document(sink, page).unwrap())
        };
        let builders: [Contender; 2] =
            [("tagsift", Finds::Same, &into_sink), ("scraper", Finds::Same, &scraper)];
        self.job("scraper DOM", pages, &builders, &into_sink);
    }

    /// The scrape workload. Each side parses its selectors once.
    fn scrapes(&mut self, pages: &[String], fragments: &[String], options: Options) {
        let ours = &workload::SCRAPED.map(|css| Selector::parse(css).unwrap());
        let theirs = workload::SCRAPED.map(|css| scraper::Selector::parse(css).unwrap());
        let scrape = |options| {
            move |page: &str| workload::scrape(Parser::new(options).parse(page).unwrap(), ours)
        };
        let scrapers: [Contender; 2] = [
            ("tagsift", Finds::Same, &scrape(options)),
            ("scraper", Finds::Same, &|page| peers::scraper_scrape(page, &theirs)),
        ];
        let scripting = scrape(options.scripting(true));
        self.job("scrape", pages, &scrapers, &scripting);
        self.job("scrape, of fragments", fragments, &scrapers, &scripting);
    }

    /// Bytes in 16 KiB chunks, beside the same work on a whole document.
    fn streams(&mut self, pages: &[String], fragments: &[String], options: Options) {
        let stream =
            |bytes: &[u8], hints| workload::streamed_tokens(bytes, 16 << 10, hints).unwrap();
        let whole = |page: &str| workload::tokens(Tokenizer::with_options(page, options));
        // The pages are UTF-8, whatever they declare.
        let header = EncodingHints::new().content_type("text/html; charset=utf-8");
        let contenders: [Contender; 3] = [
            ("tagsift", Finds::Same, &|page| stream(page.as_bytes(), header)),
            ("tagsift on &str", Finds::Same, &whole),
            ("html5ever", Finds::Same, &workload::html5ever::<false>),
        ];
        self.job("chunks", pages, &contenders, &whole);
        self.job("chunks, of fragments", fragments, &contenders, &whole);

        let unknown = EncodingHints::new();
        let decoded = |bytes: &[u8]| whole(&tagsift::decode(bytes, unknown).text);
        let contenders: [Contender<[u8]>; 3] = [
            ("tagsift", Finds::Same, &|bytes| stream(bytes, unknown)),
            ("tagsift, decoding first", Finds::Same, &decoded),
            ("html5ever, decoding first", Finds::Same, &|bytes| {
                workload::html5ever::<false>(&tagsift::decode(bytes, unknown).text)
            }),
        ];
        let bytes: Vec<&[u8]> = pages.iter().map(String::as_bytes).collect();
        self.job("chunks, no header", &bytes, &contenders, &decoded);
        self.job("chunks, legacy", &corpus::legacy(), &contenders, &decoded);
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
    let options = Options::new();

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
    bench.loops(&pages);

    let links = |options| move |page: &str| workload::links(Tokenizer::with_options(page, options));
    let link_finders: [Contender; 4] = [
        ("tagsift", Finds::Same, &links(options)),
        ("lol_html", Finds::SameItems, &peers::lol_html_links),
        ("html5gum", Finds::SameItems, &peers::html5gum_links),
        ("html5ever", Finds::Same, &workload::html5ever::<true>),
    ];
    bench.job("links", &pages, &link_finders, &links(options.scripting(true)));

    let fragments = corpus::fragments(&pages);
    bench.job("fragments", &fragments, &tokenizers[..4], &scripting);
    for (kind, pages) in corpus::kinds(&pages) {
        bench.job(kind, &pages, &tokenizers[..4], &scripting);
    }

    bench.streams(&pages, &fragments, options);

    let length = |text: &str| Tally { items: 0, bytes: std::hint::black_box(text).len() };
    let references = |text: &str| length(&tagsift::decode_character_references(text));
    let decoders: [Contender; 3] = [
        ("tagsift", Finds::Same, &references),
        ("htmlize", Finds::Same, &|text| length(&htmlize::unescape(text))),
        ("html-escape", Finds::Same, &|text| length(&html_escape::decode_html_entities(text))),
    ];
    bench.job("references", &corpus::texts_with_references(&pages), &decoders, &references);

    bench.trees(&pages, &fragments, options);
    bench.scrapes(&pages, &fragments, options);

    let megabytes = pages.iter().map(String::len).sum::<usize>() as f64 / 1e6;
    println!("\n{} pages, {megabytes:.1} MB, from {origin}; {}\n", pages.len(), SimdLevel::best());
    print!("{}", report::table(&bench.rows));
}
