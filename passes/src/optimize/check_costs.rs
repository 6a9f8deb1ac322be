//! Takes `cost` lines, and refuses the spec if a method costs more than its line allows. It leaves none.
//!
//! `cost O(1);` is met by a lookup, and not by a search of an ordered index.

use passmill_framework::{Diagnostic, List, Name, Pass, Span, collect, origin};
use passmill_ir::Growth;
use passmill_ir::indexed::{self, *};

use crate::analysis::cost::{Cost, Unit, costs};

/// A refusal shows no more scans than this.
const SCANS_SHOWN: usize = 3;

pub fn check_costs() -> Pass<Item, Item> {
    let description = "Refuses a method that costs more than its `cost` line allows.";
    Pass::whole_program("check-costs", description, |program: List<Item>| {
        let limits = collect!(program, indexed { stop CostLimit(name, line, most) => (name, line, most), stop Item(_) });
        let costs = if limits.is_empty() { Vec::new() } else { costs(program) };
        let unmet = limits.into_iter().filter_map(|(method, line, most)| {
            let (_, cost) = costs.iter().find(|(name, _)| *name == method)?;
            (!cost.steps.is_within(most)).then(|| refusal(method, line, most, cost))
        });
        let errors = Vec::from_iter(unmet);
        let rest = Vec::from_iter(program.iter().filter(|item| !matches!(item.view(), CostLimit(..))));
        if errors.is_empty() { Ok(rest) } else { Err(errors) }
    })
}

fn refusal(method: Name, line: Span, most: Growth, cost: &Cost) -> Diagnostic {
    let mut error =
        Diagnostic::new(format!("`{method}` costs {cost}, which is more than {}", most.spelling()));
    // An error with no place is made again in a trace, where the scans have theirs.
    if origin::is_tracing() || cost.scans.is_empty() {
        error = error.at(line, "the most that it may cost");
    }
    for scan in cost.scans.iter().take(SCANS_SHOWN) {
        error = match scan.span {
            Some(span) => error.at(span, scan.describe(None)),
            None => error.note(format!("it {}", scan.describe(None))),
        };
    }
    let help = match cost.scans.iter().find_map(|scan| scan.help()) {
        Some(help) => return error.help(help),
        None if cost.steps.is_within(Growth::Logarithmic) => {
            error = error.note("it searches or changes an ordered index");
            "write `cost O(log n);`"
        }
        None if cost.steps.has(Unit::Round) || cost.steps.has(Unit::Step) => {
            "a `cost` line does not bound the rounds of a `while` or the steps of a `reach`: remove it"
        }
        None => "remove the line, and see what `passmill explain` says",
    };
    error.help(help)
}
