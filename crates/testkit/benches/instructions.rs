//! Guards speed without a clock: counts the instructions of the main workloads under callgrind and
//! fails if one is over its baseline by more than [`TOLERANCE`].
//!
//! `cargo bench -p tagsift-testkit --bench instructions` checks; with `-- --save` it rewrites the
//! baseline. It is in this crate so that it need not build the peers of the other benchmarks.

use std::process::{Command, ExitCode};

use tagsift::dom::Document;
use tagsift::{EncodingHints, Tokenizer};
use tagsift_testkit::{data, workload};

const TOLERANCE: f64 = 1.05;
const BASELINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../benches/instructions.txt");

type Workload = fn(&str) -> usize;

const WORKLOADS: [(&str, Workload); 5] = [
    ("tokens", |page| workload::tokens(Tokenizer::new(page)).bytes),
    ("links", |page| workload::links(Tokenizer::new(page)).bytes),
    ("stream", |page| {
        workload::streamed_tokens(page.as_bytes(), 16 << 10, EncodingHints::new()).unwrap().bytes
    }),
    ("dom", |page| workload::dom(Document::parse(page).unwrap()).items),
    ("references", |page| tagsift::decode_character_references(page).len()),
];

/// Callgrind counts only inside this function.
#[inline(never)]
fn counted(pages: &[String], run: Workload) -> usize {
    pages.iter().map(|page| run(page)).sum()
}

fn count(name: &str) -> f64 {
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=*::counted*"])
        .arg(concat!("--callgrind-out-file=", env!("CARGO_TARGET_TMPDIR"), "/callgrind.out"))
        .args([std::env::current_exe().unwrap().as_os_str(), name.as_ref()])
        .output()
        .expect("valgrind is installed");
    let log = String::from_utf8_lossy(&output.stderr);
    let count = log.lines().find_map(|line| line.split_once("Collected : ")?.1.parse().ok());
    count.filter(|&count| count > 0.0 && output.status.success()).unwrap_or_else(|| panic!("{log}"))
}

fn main() -> ExitCode {
    let Some(folder) = data::find("pages/web") else { return ExitCode::SUCCESS };
    let given = |wanted: &str| std::env::args().any(|argument| argument == wanted);
    if let Some(&(_, run)) = WORKLOADS.iter().find(|(name, _)| given(name)) {
        let pages =
            data::pages(&folder).step_by(3).map(|(_, bytes)| String::from_utf8(bytes).unwrap());
        println!("{}", counted(&pages.collect::<Vec<_>>(), std::hint::black_box(run)));
        return ExitCode::SUCCESS;
    }
    let counts = WORKLOADS.map(|(name, _)| (name, count(name)));
    if given("--save") {
        std::fs::write(BASELINE, counts.map(|(name, count)| format!("{name} {count}\n")).concat())
            .unwrap();
    }
    let baseline = std::fs::read_to_string(BASELINE).unwrap();
    let mut status = ExitCode::SUCCESS;
    for (name, count) in counts {
        let before: f64 =
            baseline.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok()).unwrap();
        println!("{name:<11} {count:>11} instructions, {:+.1}%", (count / before - 1.0) * 100.0);
        if count > before * TOLERANCE {
            eprintln!("{name} has regressed; if that is intended, run again with `-- --save`");
            status = ExitCode::FAILURE;
        }
    }
    status
}
