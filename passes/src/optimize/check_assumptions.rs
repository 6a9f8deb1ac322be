//! Takes `assume` lines. Leaves tests that end the call, and of an op's lines just those that may be relied on.
//! Each method's comment says what became of its lines.
//!
//! ```text
//! op take(n)  assume n > 0; assume exists [x | x <- xs, x % n == 0]; ...
//! op take(n)  assume n > 0; if not (n > 0) { Fail("take: assumption failed: n > 0") } ...
//! ```

use itertools::Itertools;
use passmill_framework::{List, Name, Text, pass};
use passmill_ir::kernel::{self, *};
use passmill_ir::{BinOp, viewed};

use super::check_costs::CheckCosts;
use super::terms::{all_of, has_extern, operands};

/// Which `assume` lines a call tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checking {
    /// None. All are relied on.
    Trusted,
    /// Those that cost O(log n) or less. The others are not relied on.
    Cheap,
    All,
}

/// How the lines that this pass adds to a comment begin.
const ASSUMES: &str = "Assumes `";

pass! {
    /// Makes a call fail when its assumption is false.
    pub fn check_assumptions(checking: Checking): kernel {
        before Query(name, doc, access, params, assumptions, body) if !assumptions.is_empty() => {
            let Checked { doc, tests, .. } = checked(this, doc, assumptions, checking);
            let body = tests.iter().rfold(body, |body, &(text, test)| require(test, message(name, text), body));
            query(name, doc, access, params, assumptions, body)
        }
        before Op(name, doc, access, params, assumptions, body) if !assumptions.is_empty() => {
            let Checked { doc, tests, relied_on } = checked(this, doc, assumptions, checking);
            let tests = tests.iter().map(|&(text, test)| if_(not(test), fail(message(name, text)), block([])));
            op(name, doc, access, params, relied_on, block(tests.chain([body])))
        }
    }
}

/// What a method's comment says of its assumptions.
pub(super) fn assumption_notes(doc: Text) -> impl Iterator<Item = &'static str> {
    let last_paragraph = doc.as_str().rsplit("\n\n").next().unwrap_or_default();
    last_paragraph.lines().filter(|line| line.starts_with(ASSUMES))
}

/// What becomes of a method's `assume` lines.
struct Checked {
    doc: Text,
    tests: Vec<(Text, Expr)>,
    relied_on: List<Assumption>,
}

fn checked(method: Item, doc: Text, assumptions: List<Assumption>, checking: Checking) -> Checked {
    let costs = CheckCosts::new(method);
    let (mut tests, mut notes, mut all_tested) = (Vec::new(), Vec::new(), true);
    for Assume(text, condition) in assumptions.iter().map(Assumption::view) {
        let parts = operands(BinOp::And, viewed::of(condition));
        let mut is_tested = |part: &&viewed::Expr| {
            let is_tested = match checking {
                Checking::Trusted => false,
                // Opaque text may fail where an earlier condition is false.
                Checking::Cheap => (all_tested || !has_extern(**part)) && costs.is_cheap(**part),
                Checking::All => true,
            };
            all_tested &= is_tested;
            is_tested
        };
        let tested = parts.iter().filter(&mut is_tested).copied().collect_vec();
        let verdict = match tested.len() {
            _ if checking == Checking::Trusted => "relies on it",
            0 => "does not check it",
            count if count < parts.len() => "checks a part of it",
            _ => "checks it",
        };
        notes.push(format!("{ASSUMES}{text}`, and {verdict}."));
        tests.extend((!tested.is_empty()).then(|| (text, of(all_of(tested)))));
    }
    let doc =
        Text::new(format!("{}\n\n{}", doc.as_str().trim_end(), notes.join("\n")).trim_start_matches('\n'));
    let relied_on = match checking {
        Checking::Trusted => assumptions,
        _ => tests.iter().map(|&(text, test)| assume(text, test)).collect(),
    };
    Checked { doc, tests, relied_on }
}

fn message(method: Name, assumption: Text) -> Text {
    Text::new(&format!("{method}: assumption failed: {assumption}"))
}
