//! Takes `assume` lines. Leaves tests that end the call, and of an op's lines just those that may be relied on.
//! Each method's comment says what became of its lines.
//!
//! ```text
//! op take(n)  assume n > 0; assume exists [x | x <- xs, x % n == 0]; ...
//! op take(n)  assume n > 0; if not (n > 0) { Fail("take: assumption failed: n > 0") } ...
//! ```

mod costs;

use std::fmt;

use itertools::Itertools;
use passmill_framework::{List, Name, Text, ask, collect, pass, program, with_own_names};
use passmill_ir::kernel::{self, *};
use passmill_ir::{BinOp, viewed};
use rustc_hash::FxHashMap;

use crate::analysis::terms::{all_of, has_extern, operands};
use costs::{CheckCosts, Spec};

/// Which `assume` lines a call tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checking {
    /// None. All are relied on.
    Trusted,
    /// Those that cost O(log n) or less. The others are not relied on.
    Cheap,
    All,
}

pass! {
    /// Makes a call fail when its assumption is false.
    pub fn check_assumptions(checking: Checking): kernel {
        let judged = |method| judge(method, &ask(|()| Spec::of(program()), ()), checking);
        before Query(name, doc, access, params, assumptions, body) if !assumptions.is_empty() => {
            let lines = judged(this);
            let body = tests(&lines).rfold(body, |body, (text, test)| require(test, message(name, text), body));
            query(name, with_notes(doc, &lines), access, params, assumptions, body)
        }
        before Op(name, doc, access, params, assumptions, body) if !assumptions.is_empty() => {
            let lines = judged(this);
            let checks = tests(&lines).map(|(text, test)| if_(not(test), fail(message(name, text)), block([])));
            let relied_on = match checking {
                Checking::Trusted => assumptions,
                _ => tests(&lines).map(|(text, test)| assume(text, test)).collect(),
            };
            op(name, with_notes(doc, &lines), access, params, relied_on, block(checks.chain([body])))
        }
    }
}

/// What becomes of one `assume` line. It displays as a sentence.
pub struct Judgement {
    text: Text,
    /// The part of it that a call tests.
    test: Option<Expr>,
    verdict: &'static str,
}

impl fmt::Display for Judgement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A control character would reach the terminal, or be read as the mark of an origin.
        let text = self.text.as_str().replace(char::is_control, " ");
        write!(out, "Assumes `{text}`, and {}.", self.verdict)
    }
}

/// What this pass would make of each method's lines.
pub fn judgements(program: List<Item>, checking: Checking) -> FxHashMap<Name, Vec<Judgement>> {
    let spec = Spec::of(program);
    let judged = |method| with_own_names(method, || judge(method, &spec, checking));
    collect!(program, kernel { stop Query(name, ..) | Op(name, ..) => (name, judged(this)) })
        .into_iter()
        .collect()
}

fn judge(method: Item, spec: &Spec, checking: Checking) -> Vec<Judgement> {
    let method = viewed::of(method);
    let (costs, mut all_tested) = (CheckCosts::new(method, spec), true);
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
    let line = |(text, condition)| {
        let parts = operands(BinOp::And, condition);
        let tested = parts.iter().filter(&mut is_tested).copied().collect_vec();
        let verdict = match tested.len() {
            _ if checking == Checking::Trusted => "relies on it",
            0 => "does not check it",
            count if count < parts.len() => "checks a part of it",
            _ => "checks it",
        };
        Judgement { text, test: (!tested.is_empty()).then(|| of(all_of(tested))), verdict }
    };
    collect!(method, viewed { stop Assume(text, condition) => (text, condition) })
        .into_iter()
        .map(line)
        .collect()
}

fn tests(lines: &[Judgement]) -> impl DoubleEndedIterator<Item = (Text, Expr)> {
    lines.iter().filter_map(|line| Some((line.text, line.test?)))
}

fn with_notes(doc: Text, lines: &[Judgement]) -> Text {
    Text::new(
        format!("{}\n\n{}", doc.as_str().trim_end(), lines.iter().format("\n")).trim_start_matches('\n'),
    )
}

fn message(method: Name, assumption: Text) -> Text {
    Text::new(&format!("{method}: assumption failed: {assumption}"))
}
