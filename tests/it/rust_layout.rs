//! Generated Rust is already as rustfmt would leave it.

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
