//! Races generated code against direct code, on each folder of `benches/workloads`.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use crate::contestant::{Contestant, benches, best_runs};
use crate::{Result, functional, java, python, rust, scripts, typescript};

/// Elements, and rounds.
const SIZES: [(u32, u32); 2] = [(1_000, 200), (300_000, 2)];

/// Builds the generated and the direct code for a workload's folder.
type Field = fn(&Path) -> Result<[Contestant; 2]>;

/// Each back end's race.
#[rustfmt::skip]
pub const RACES: &[(&str, Field)] = &[
    ("cxx", against_boost),
    ("ruby", scripts::ruby),
    ("rpython", scripts::rpython),
    ("monte", scripts::monte),
    ("java", java::against_util),
    ("rust", rust::against_std),
    ("ll", rust::llvm_against_std),
    ("ocaml", functional::against_stdlib),
    ("hs", functional::against_containers),
    ("python", python::against_direct),
    ("nanobind", python::native_against_direct),
    ("sqlite", python::native_against_sqlite),
    ("typescript", typescript::against_btree),
];

fn against_boost(folder: &Path) -> Result<[Contestant; 2]> {
    let driver = folder.join("driver.cpp");
    Ok([
        Contestant::from_spec(&driver, &fs::read_to_string(folder.join("spec.ds"))?, &[])?,
        Contestant::from_header(&driver, &fs::read_to_string(folder.join("direct.h"))?, &[])?,
    ])
}

pub fn run(backend: &str, field: Field, is_small: bool, picked: impl Fn(&str) -> bool) -> Result<()> {
    let entries: Vec<_> = fs::read_dir(benches().join("workloads"))?.try_collect()?;
    let (sizes, repeats) =
        if is_small { (&[(320, 1)][..], 1) } else { (&scripts::sizes(backend).unwrap_or(SIZES)[..], 5) };
    let mut ratios = Vec::new();
    for folder in entries.iter().map(fs::DirEntry::path).filter(|path| path.is_dir()).sorted() {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        // Some workloads have direct code in C++ alone.
        if !picked(&name) || backend != "cxx" && !folder.join("direct.rs").exists() {
            continue;
        }
        if ratios.is_empty() {
            println!(
                "| workload | elements | `{backend}`, ns | direct, ns | speed | memory |\n|---|--:|--:|--:|--:|--:|"
            );
        }
        let contestants = field(&folder)?;
        for &(elements, rounds) in sizes {
            let [ours, direct] = best_runs(&contestants, elements, rounds, repeats)?;
            if ours.digest != direct.digest {
                return Err(format!("the answers of {name} differ at {elements} elements").into());
            }
            let (speed, memory) = (direct.ns / ours.ns, ours.bytes / direct.bytes);
            let memory = if memory.is_nan() { String::new() } else { format!("{memory:.2}x") };
            println!("| {name} | {elements} | {:.1} | {:.1} | {speed:.2}x | {memory} |", ours.ns, direct.ns);
            ratios.push(speed);
        }
    }
    if !ratios.is_empty() {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("\nGeometric mean: {mean:.2}x\n");
    }
    Ok(())
}
