//! The lints that a module turns off. Each goes only where the code has something that it could judge.

use itertools::Itertools;
use passmill_framework::emit::Runtime;
use passmill_framework::{collect, exists};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, BinOp};

use crate::emitter::Emitter;

const ALLOWED: Runtime = Runtime { marker: "//:", text: include_str!("allowed.rs.in") };

/// The attributes for a module with that code.
pub fn allowed(e: &Emitter, code: &str) -> String {
    let items = e.program.items;
    let names = e.written.iter().filter_map(|(function, _)| match function.access {
        Access::Constructor | Access::Driver => None,
        access => {
            let first_word = e.program.function_name(function.name).split('_').next()?;
            Some(format!("{}_{first_word}", if access == Access::Public { "public" } else { "private" }))
        }
    });
    let is_doc = |line: &str| line.trim_start().starts_with("///");
    let findings = [
        ("has_extern", exists!(items, low { CallExtern(..) => true })),
        (
            "has_fraction",
            exists!(items, low { Float(value) => value.fract() != 0.0, Double(value) => value.fract() != 0.0 }),
        ),
        ("has_prose", code.lines().tuple_windows().any(|(a, b)| is_doc(a) && is_doc(b))),
        (
            "has_extreme",
            exists!(items, low { Binary(op, a, b) => op.is_comparison() && (is_extreme(a) || is_extreme(b)) }),
        ),
        ("has_range", exists!(items, low { Binary(BinOp::And | BinOp::Or, ..) => compares_twice(this) })),
    ];
    let found = findings.into_iter().filter(|(_, holds)| *holds).map(|(word, _)| word.to_owned());
    let words = found.chain(names).join(" ");
    ALLOWED.needed_by([code, &words]).concat()
}

fn is_extreme(value: Expr) -> bool {
    match value.view() {
        NamedConstant(_, value) => is_extreme(value),
        other => matches!(other, Int(i32::MIN | i32::MAX) | Long(i64::MIN | i64::MAX)),
    }
}

/// Whether two comparisons in a test have an operand in common.
fn compares_twice(test: Expr) -> bool {
    let compared = collect!(test, low { Binary(op, a, b) if op.is_comparison() => [a, b] });
    let is_constant =
        |value: &Expr| matches!(value.view(), Int(_) | Long(_) | Float(_) | Double(_) | Zero(_));
    !compared.into_iter().flatten().filter(|value| !is_constant(value)).all_unique()
}
