//! `tiny FAULT ARGUMENTS..` is a compiler with that fault, or with `none`. Its sources are dumps.

mod interpret;
mod languages;
mod passes;

use passmill_framework::text::{parse_program, print_program};
use passmill_framework::{Diagnostic, Diagnostics, List, Span};
use passmill_workbench::{Driver, Hints};

use languages::source;

fn parse(text: &str) -> Result<List<source::Item>, Diagnostics> {
    parse_program(text).map_err(|error| {
        let span = Span { item: "file".into(), first: error.span.start as u32, last: error.span.end as u32 };
        vec![Diagnostic::new(error.message).at(span, "")]
    })
}

/// `let i = 0 in (while i < 3 do (0; i := i + 1)); i`
fn counting_loop() -> source::Expr {
    use source::*;
    let (name, i) = ("i".into(), var("i".into()));
    let round = then(num(0), set(name, prim(Op::Add, i, num(1))));
    let_(name, num(0), then(while_(prim(Op::Less, i, num(3)), round), i))
}

fn main() -> std::process::ExitCode {
    let fault = std::env::args().nth(1).unwrap_or_default();
    let hints = Hints::default().fragment(counting_loop());
    Driver::new("tiny", parse, passes::pipeline(&fault), print_program)
        .interpreter(interpret::interpret)
        .hints(if fault == "refuse" { hints.last_check("check") } else { hints })
        .main_with(std::env::args().skip(1))
}
