//! Runs a program of any of the languages, so that a wrong answer can be blamed on one pass.

mod machine;
mod runtime;
mod statements;
mod trees;

use passmill_framework::{Branch, Language, List, Raw};
use passmill_workbench::{Fuel, Stop};

use runtime::{Meter, Result};

/// What the program prints.
pub fn interpret(language: &'static Language, program: Raw, fuel: &mut Fuel) -> Result<String> {
    let meter = Meter { fuel, depth: 0 };
    let value = match language.name {
        "Source" | "Checked" | "Kernel" => trees::run(List::from_raw(program), meter),
        "Anf" => trees::run(trees::nested(List::from_raw(program)), meter),
        "Flat" => statements::run(List::from_raw(program), meter),
        "X86Vars" | "X86Homes" | "X86Frames" => machine::run(List::from_raw(program), meter),
        "X86" => machine::check_operands(List::from_raw(program))
            .and_then(|()| machine::run(List::from_raw(program), meter)),
        _ => Err(Stop::OtherLanguage),
    };
    Ok(format!("{}\n", value?))
}
