//! Times the code that passmill generates. It needs each target's toolchain, and for C++ Abseil and Boost 1.81 or later.
//!
//! `cargo bench --bench generated` runs everything. A word after `--` picks a back end, the workloads and
//! the rows whose titles contain it, or the whole `race`, `lazy` or `growth` table. With `small`, each race is run once
//! on a few elements, which only shows that both sides build and give the same answers.

mod contestant;
mod functional;
mod growth;
mod java;
mod lazy;
mod python;
mod race;
mod rust;
mod scripts;
mod typescript;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let is_small = std::env::args().any(|word| word == "small");
    let words = std::env::args().skip(1).filter(|word| !word.starts_with("--") && word != "small");
    let (backends, words): (Vec<_>, Vec<_>) =
        words.partition(|word| race::RACES.iter().any(|race| race.0 == word));
    let wants = |backend: &str| backends.is_empty() || backends.iter().any(|word| word == backend);
    let picked = |table: &str, title: &str| {
        words.is_empty() || words.iter().any(|word| word == table || title.contains(word.as_str()))
    };
    for &(backend, field) in race::RACES.iter().filter(|(backend, _)| wants(backend)) {
        race::run(backend, field, is_small, |title| picked("race", title))?;
    }
    lazy::run(|backend| !is_small && wants(backend) && picked("lazy", ""))?;
    growth::run(|title| wants("cxx") && picked("growth", title))
}
