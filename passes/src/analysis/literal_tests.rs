//! Comparisons of a value with a literal, and which of them settle others.

use itertools::Itertools;
use passmill_ir::BinOp;
use passmill_ir::any::*;
use passmill_ir::build::Operand;

/// `value op literal`
#[derive(Clone, Copy)]
pub struct LiteralTest {
    pub value: Expr,
    op: BinOp,
    literal: Expr,
}

impl LiteralTest {
    pub fn of(condition: impl Operand) -> Option<LiteralTest> {
        let Binary(op, left, right) = of(condition).view() else { return None };
        let is_literal = |side: Expr| match side.view() {
            Int(_) | Long(_) => op.is_comparison(),
            Str(_) | EnumCase(..) => matches!(op, BinOp::Eq | BinOp::Ne),
            _ => false,
        };
        match (is_literal(left), is_literal(right)) {
            (false, true) => Some(LiteralTest { value: left, op, literal: right }),
            (true, false) => Some(LiteralTest { value: right, op: op.mirrored(), literal: left }),
            _ => None,
        }
    }

    /// The answer that all the values which pass this test give to another, if they agree.
    pub fn decides(self, other: LiteralTest) -> Option<bool> {
        (self.value == other.value).then_some(())?;
        let [own, others] = match (self.literal.view(), other.literal.view()) {
            (Int(own), Int(others)) => [own.into(), others.into()],
            (Long(own), Long(others)) => [own.into(), others.into()],
            _ => [0, i128::from(self.literal != other.literal)],
        };
        // Neither answer changes between the two literals, or beyond them.
        let samples = [own - 1, own, own + 1, others - 1, others, others + 1].into_iter();
        let passing = samples.filter(|sample| self.op.holds(sample.cmp(&own)) == Some(true));
        passing.map(|sample| other.op.holds(sample.cmp(&others))).all_equal_value().ok()?
    }
}
