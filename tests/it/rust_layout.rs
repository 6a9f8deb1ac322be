//! Generated Rust starts with what its client needs, and is already as rustfmt would leave it.

use passmill::interpreter::random;
use passmill::{Compiler, Options, Settings, Source};

use crate::support::{Scratch, examples};

fn assert_formatted(specs: impl Iterator<Item = Source>) {
    let scratch = Scratch::new();
    let options = Options { no_checks: true, ..Options::default() };
    for (at, spec) in specs.enumerate() {
        let module =
            Compiler::new(Settings { options, ..Settings::default() }).compile(&spec, "rust").unwrap();
        assert!(!module.text.contains("rustfmt"));
        scratch.write(&format!("module{at}.rs"), module.text);
    }
    let outcome = scratch.sh("rustfmt --edition 2021 --config-path /dev/null --check module*.rs");
    assert_eq!(outcome.code, Some(0), "{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn rustfmt_leaves_the_examples_alone() {
    assert_formatted(examples());
}

#[test]
fn rustfmt_leaves_random_specs_alone() {
    assert_formatted((0..12).map(|seed| Source::new("random.ds", &random::spec(seed))));
}

#[test]
fn the_class_comes_first_and_each_container_is_a_private_struct() {
    let module = Scratch::new().ok("passmill examples/scheduler.ds --backend rust --output -");
    let starts = ["pub struct ", "struct ", "impl "];
    let items =
        module.lines().map(str::trim).filter(|line| starts.iter().any(|start| line.starts_with(start)));
    let items = Vec::from_iter(items);
    assert_eq!(items[..2], ["pub struct Scheduler {", "impl Scheduler {"]);
    let containers = items.windows(2).filter(|pair| pair[0].replacen("struct", "impl", 1) == pair[1]);
    assert!(containers.count() >= 3, "{items:#?}");
}

#[test]
fn a_long_line_keeps_the_meaning_of_an_externs_text() {
    let scratch = Scratch::new();
    scratch.write(
        "texts.ds",
        r#"Texts:
        extern quoted(n : Int) : Int = "{n} + stringify!(first(a_long_argument, another_long_argument, a_third_long_argument)).len() as i32"
        extern block(n : Int) : Int = "{n} + const {{ i32::pow(2, u32::BITS - u16::BITS - u8::BITS - u8::BITS + 3) }}"
        extern commas(n : Int) : Int = "i32::min({n} + 1000, \"é, (and a string so long that it cannot stay on its line), \\\" é\".len() as i32)"
        query a(n : Int) quoted(n)  query b(n : Int) block(n)  query c(n : Int) commas(n)"#,
    );
    let calls = [("a", 69), ("b", 9), ("c", 64)];
    let calls =
        calls.map(|(name, answer)| format!(r#"{{"call": "{name}", "args": [1], "expect": {answer}}}"#));
    scratch.write("texts.jsonl", calls.join("\n"));
    scratch.ok("passmill run texts.ds texts.jsonl --backend rust");
}
