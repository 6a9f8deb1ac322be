//! Times a query's lazy answer: its first item, and a whole walk beside the callback's.

use passmill::Source;

use crate::Result;
use crate::contestant::{Contestant, benches};

const SPEC: &str = include_str!("walks/walks.ds");
const MILLION: u32 = 1_000_000;

/// A client takes one of these in place of a number of rounds.
#[derive(Clone, Copy)]
enum Way {
    FirstInOrder,
    OrderByCallback,
    OrderByLoop,
    GroupByCallback,
    GroupByLoop,
}

fn client(backend: &str) -> Result<Contestant> {
    let code = passmill::compile(&Source::new("walks.ds", SPEC), backend)?.text;
    match backend {
        "cxx" => Contestant::from_header(&benches().join("generated/walks/client.cpp"), &code, &[]),
        "rust" => Contestant::build(
            &[("walks.rs", &code), ("client.rs", include_str!("walks/client.rs"))],
            &["rustc --edition 2024 -O client.rs"],
            "./client",
        ),
        _ => Contestant::build(
            &[("Walks.java", &code), ("Client.java", include_str!("walks/Client.java"))],
            &["javac Walks.java Client.java"],
            "java -Xbatch Client",
        ),
    }
}

pub fn run(picked: impl Fn(&str) -> bool) -> Result<()> {
    for (row, backend) in ["cxx", "rust", "java"].into_iter().filter(|backend| picked(backend)).enumerate() {
        if row == 0 {
            println!(
                "| back end | first of 10^3 | first of 10^6 | order: callback | loop | group: callback | loop |"
            );
            println!("|---|--:|--:|--:|--:|--:|--:|");
        }
        let client = client(backend)?;
        let (few, many) =
            (client.run(1_000, Way::FirstInOrder as u32)?, client.run(MILLION, Way::FirstInOrder as u32)?);
        print!("| `{backend}` | {:.0} | {:.0} |", few.ns, many.ns);
        for [callback, own] in
            [[Way::OrderByCallback, Way::OrderByLoop], [Way::GroupByCallback, Way::GroupByLoop]]
        {
            let (callback, own) = (client.run(MILLION, callback as u32)?, client.run(MILLION, own as u32)?);
            if callback.digest != own.digest {
                return Err(format!("a loop in {backend} gets other items than a callback").into());
            }
            print!(" {:.2} | {:.2} |", callback.ns, own.ns);
        }
        println!();
    }
    Ok(())
}
