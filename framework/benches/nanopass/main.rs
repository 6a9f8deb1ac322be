//! The same passes on the same random trees: in passmill, as plain recursive Rust, and in Chez
//! Scheme's nanopass (Debian's `chezscheme` and `r6rs-nanopass-dev`).
//!
//! `cargo bench -p passmill-framework -- [SIZE]...` prints nanoseconds of CPU time for each node.

mod framework;
mod plain;
mod tree;

use std::hint::black_box;
use std::process::Command;
use std::thread;
use std::time::Duration;

use cpu_time::ThreadTime;

/// The `passmill` command's allocator, for both contestants in Rust.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PASSES: [&str; 4] = ["identity", "remove-neg", "count-free", "increment"];
const SIZES: [u32; 4] = [10_000, 100_000, 1_000_000, 10_000_000];
const ROUNDS: u32 = 5;

/// The best run of a pass.
#[derive(Clone, Copy)]
struct Sample {
    nanoseconds: f64,
    /// What the pass gave, boiled down so that the contestants can be compared.
    digest: u32,
}

/// Runs a pass again and again on the one tree, as `nanopass.ss` does.
fn sample<R>(runs: u32, pass: impl Fn() -> R, digest: impl FnOnce(R) -> u32) -> Sample {
    let (mut best, mut result) = (Duration::MAX, None);
    for _ in 0..runs {
        drop(result.take());
        let start = ThreadTime::now();
        result = Some(black_box(black_box(&pass)()));
        best = best.min(start.elapsed());
    }
    Sample { nanoseconds: best.as_nanos() as f64, digest: digest(result.expect("at least one run")) }
}

/// The best run of each pass. A thread's nodes are freed with it, so each round has one of its own.
fn best(contestant: fn(u32, u32) -> [Sample; 4], size: u32, runs: u32) -> [Sample; 4] {
    let faster = |a: Sample, b: Sample| if a.nanoseconds <= b.nanoseconds { a } else { b };
    (0..ROUNDS)
        .map(|_| thread::spawn(move || contestant(size, runs)).join().expect("a round ends"))
        .reduce(|a, b| std::array::from_fn(|pass| faster(a[pass], b[pass])))
        .expect("at least one round")
}

fn nanopass(size: u32, runs: u32) -> Vec<Sample> {
    let output = Command::new("chezscheme")
        .args(["--optimize-level", "3", "--libdirs", "/usr/share/r6rs", "--program"])
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/nanopass/nanopass.ss"))
        .args([size, runs].map(|number| number.to_string()))
        .output()
        .expect("chezscheme is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let parse = |line: &str| {
        let (nanoseconds, digest) = line.split_once(' ')?;
        Some(Sample { nanoseconds: nanoseconds.parse().ok()?, digest: digest.parse().ok()? })
    };
    String::from_utf8_lossy(&output.stdout).lines().map(|line| parse(line).expect("two numbers")).collect()
}

fn main() {
    let asked: Vec<u32> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let mut races = Vec::new();
    println!("| pass | nodes | passmill | plain Rust | nanopass |\n|---|--:|--:|--:|--:|");
    for &size in if asked.is_empty() { &SIZES[..] } else { &asked } {
        let runs = (1_000_000 / size).clamp(1, 40);
        let results = [
            &best(framework::round, size, runs)[..],
            &best(plain::round, size, runs),
            &nanopass(size, ROUNDS * runs),
        ];
        for (pass, name) in PASSES.into_iter().enumerate() {
            assert!(results.iter().all(|of| of[pass].digest == results[0][pass].digest), "{name} disagrees");
            let [ours, plain, chez] = results.map(|of| of[pass].nanoseconds / f64::from(size));
            println!("| {name} | {size} | {ours:.1} | {plain:.1} | {chez:.1} |");
            races.push((name, chez / ours, ours / plain));
        }
    }
    println!("\nTimes as fast as nanopass, as a geometric mean; the most of plain Rust's time:");
    for passes in PASSES.chunks(1).chain([&PASSES[1..], &PASSES[..3]]) {
        let races: Vec<_> = races.iter().filter(|(name, ..)| passes.contains(name)).collect();
        let speedup = races.iter().map(|race| race.1).product::<f64>().powf(1.0 / races.len() as f64);
        let most = races.iter().map(|race| race.2).fold(0.0, f64::max);
        println!("- {}: {speedup:.2}; {most:.2}", passes.join(", "));
    }
}
