//! Times a query's lazy answer: its first item, and a whole walk beside the callback's.

use std::path::Path;

use passmill::Source;

use crate::contestant::{Contestant, benches};
use crate::scripts::program;
use crate::{Result, typescript};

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

/// A back end, and which of its lazy forms the client walks, if it has two.
const ROWS: [(&str, &str); 10] = [
    ("cxx", ""),
    ("rust", ""),
    ("java", ""),
    ("ll", ""),
    ("ocaml", "dispenser"),
    ("ocaml", "seq"),
    ("hs", ""),
    ("typescript", ""),
    ("ruby", ""),
    ("rpython", ""),
];

fn client(backend: &str, form: &str) -> Result<Contestant> {
    let folder = benches().join("generated/walks");
    let code = passmill::compile(&Source::read(&folder.join("walks.ds"))?, backend)?;
    let translate = format!("{} -m rpython --batch --output client", program("PASSMILL_PYTHON2", "python2"));
    let (client, build, start) = match backend {
        "cxx" => return Contestant::from_header(&folder.join("client.cpp"), &code.text, &[]),
        "rust" => ("client.rs", "rustc --edition 2024 -O", "./client"),
        "java" => ("Client.java", "javac Walks.java", "java -Xbatch Client"),
        "ll" => ("client.c", "clang -O2 -Wno-override-module -o client Walks.ll", "./client"),
        "ocaml" => ("client.ml", "ocamlopt -o client walks.mli walks.ml", &*format!("./client {form}")),
        "hs" => ("Client.hs", "ghc -O -Wall -Werror -o client", "./client"),
        "typescript" => ("client.mts", typescript::BUILD, "node --single-threaded client.mjs"),
        "ruby" => ("client.rb", "ruby -c", "ruby client.rb"),
        _ => ("client.py", &*translate, "./client"),
    };
    let text = std::fs::read_to_string(folder.join(client))?;
    let contestant = Contestant::build(&[(client, &text), (&code.file_name, &code.text)], &[], start)?;
    for (extension, text) in &code.companions {
        contestant.write(&Path::new(&code.file_name).with_extension(extension), text)?;
    }
    contestant.link(&benches().join("node_modules"))?;
    contestant.prepare(&format!("{build} {client}"))?;
    Ok(contestant)
}

pub fn run(picked: impl Fn(&str) -> bool) -> Result<()> {
    for (row, (backend, form)) in ROWS.into_iter().filter(|(backend, _)| picked(backend)).enumerate() {
        if row == 0 {
            println!(
                "| back end | first of 10^3 | first of 10^6 | order: callback | loop | group: callback | loop |"
            );
            println!("|---|--:|--:|--:|--:|--:|--:|");
        }
        let client = client(backend, form)?;
        let (few, many) =
            (client.run(1_000, Way::FirstInOrder as u32)?, client.run(MILLION, Way::FirstInOrder as u32)?);
        print!("| {} | {:.0} | {:.0} |", format!("`{backend}` {form}").trim_end(), few.ns, many.ns);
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
