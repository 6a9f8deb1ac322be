//! For targets whose numbers do not wrap by themselves: which operations need help, and which do not.

use passmill_framework::emit::{Code, Level, Pattern};
use passmill_ir::low::*;
use passmill_ir::{BinOp, BitOp, type_of};

use super::expressions::operand;
use super::{Emitter, is_integer};

/// How far down an expression a bound is looked for.
const DEPTH: u32 = 3;

/// The least and the greatest value.
type Bounds = (i128, i128);

/// Whether the outermost operation gives an integer that is in range without wrapping, as `len xs - 1` does.
pub fn cannot_wrap(expr: Expr) -> bool {
    !matches!(expr.view(), Binary(op, ..) if op.is_comparison()) && unwrapped_bounds(expr, DEPTH).is_some()
}

/// Whether an integer is known not to be negative.
pub fn is_natural(expr: Expr) -> bool {
    unwrapped_bounds(expr, DEPTH).is_some_and(|(least, _)| least >= 0)
}

/// Whether a Float's literal, read as a double, is another number.
pub fn is_rounded(value: f32) -> bool {
    f64::from(value).to_string() != value.to_string()
}

fn limits(expr: Expr) -> Option<Bounds> {
    match type_of(expr).view() {
        IntType => Some((i32::MIN.into(), i32::MAX.into())),
        LongType => Some((i64::MIN.into(), i64::MAX.into())),
        _ => None,
    }
}

fn unwrapped_bounds(expr: Expr, depth: u32) -> Option<Bounds> {
    let (least, greatest) = limits(expr)?;
    let of =
        |part| depth.checked_sub(1).and_then(|depth| unwrapped_bounds(part, depth)).or_else(|| limits(part));
    let corners = |a, b, apply: fn(i128, i128) -> i128| {
        let (a, b) = (of(a)?, of(b)?);
        let all = [apply(a.0, b.0), apply(a.0, b.1), apply(a.1, b.0), apply(a.1, b.1)];
        Some((*all.iter().min()?, *all.iter().max()?))
    };
    let bounds = match expr.view() {
        Int(value) => (value.into(), value.into()),
        Long(value) => (value.into(), value.into()),
        NamedConstant(_, value) => of(value)?,
        Length(_) => (0, greatest),
        Unwrapped(op, a, b) => {
            let found = match op {
                BinOp::Sub => corners(a, b, |a, b| a - b),
                BinOp::Div if of(b)?.0 > 0 => corners(a, b, |a, b| a / b),
                _ => None,
            };
            found.map_or((least, greatest), |(low, high)| (low.max(least), high.min(greatest)))
        }
        Widen(a) => of(a)?,
        Convert(a, _) if type_of(a) == long_type() => of(a)?,
        Negate(a) => corners(a, a, |a, _| -a)?,
        Cond(_, a, b) => of(a).zip(of(b)).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1)))?,
        Binary(BinOp::Add, a, b) => corners(a, b, |a, b| a + b)?,
        Binary(BinOp::Sub, a, b) => corners(a, b, |a, b| a - b)?,
        Binary(BinOp::Mul, a, b) => corners(a, b, |a, b| a * b)?,
        Bits(BitOp::And, a, b) => {
            (0, [of(a)?, of(b)?].iter().filter(|mask| mask.0 >= 0).map(|mask| mask.1).min()?)
        }
        Bits(BitOp::ShiftRight, _, count) => (0, (greatest - least) >> of(count)?.0.clamp(0, 63)),
        _ => return None,
    };
    (least <= bounds.0 && bounds.1 <= greatest).then_some(bounds)
}

/// Arithmetic on unbounded integers and doubles, whose results are then narrowed.
pub struct Narrowing {
    /// The levels of shifts, sums, products and the minus sign.
    pub levels: [Level; 4],
    /// Whether a Long is unbounded too, so that a mask can make it unsigned for a right shift.
    pub masks_longs: bool,
    /// The functions that narrow to an Int, a Long and a Float.
    pub functions: [&'static str; 3],
}

impl Narrowing {
    /// The spelling of an operation whose result may be out of range.
    fn operation(&self, expr: Expr) -> Option<Pattern<'static>> {
        let [shift, sum, product, prefix] = self.levels;
        Some(match expr.view() {
            Negate(operand) if is_integer(operand) => Pattern::operator(prefix, "-$0"),
            Binary(BinOp::Add, ..) | Unwrapped(BinOp::Add, ..) => Pattern::left(sum, "$0 + $1"),
            Binary(BinOp::Sub, ..) | Unwrapped(BinOp::Sub, ..) => Pattern::left(sum, "$0 - $1"),
            Binary(BinOp::Mul, ..) | Unwrapped(BinOp::Mul, ..) => Pattern::left(product, "$0 * $1"),
            Unwrapped(..) => Pattern::left(product, "$0 / $1"),
            Binary(BinOp::Div, _, right) if !is_integer(right) => Pattern::left(product, "$0 / $1"),
            Bits(BitOp::ShiftLeft, ..) => Pattern::left(shift, "$0 << $1"),
            Bits(BitOp::ShiftRight, value, _) if is_natural(value) => Pattern::left(shift, "$0 >> $1"),
            Bits(BitOp::ShiftRight, ..) if type_of(expr) == int_type() => {
                Pattern::operator(shift, "($0 & 0xffffffff) >> $1")
            }
            Bits(BitOp::ShiftRight, ..) if self.masks_longs => {
                Pattern::operator(shift, "($0 & 0xffffffffffffffff) >> $1")
            }
            Convert(from, to) if (type_of(from), to) == (long_type(), int_type()) => Pattern::atom("$0"),
            _ => return None,
        })
    }
}

impl Emitter<'_> {
    /// An operation, narrowed if it must be. A sum of integers is narrowed once, with its terms.
    pub fn narrowed(&mut self, narrowing: &Narrowing, expr: Expr) -> Option<Code> {
        let operation = narrowing.operation(expr)?;
        let function = match type_of(expr).view() {
            _ if cannot_wrap(expr) => return Some(self.spell(operation, expr)),
            IntType => narrowing.functions[0],
            LongType => narrowing.functions[1],
            FloatType => narrowing.functions[2],
            _ => return Some(self.spell(operation, expr)),
        };
        let function = self.program.reworded(function);
        Some(Code::atom(format!("{function}({})", Code::list([self.unnarrowed(narrowing, operation, expr)]))))
    }

    /// Such an operation, for a target that narrows it in a way of its own.
    pub fn exact(&mut self, narrowing: &Narrowing, expr: Expr) -> Option<Code> {
        Some(self.unnarrowed(narrowing, narrowing.operation(expr)?, expr))
    }

    /// Writes an assignment as `+=` or `-=`, if it is one that needs no narrowing.
    pub fn spell_update(&mut self, stmt: Stmt) -> Option<()> {
        let Assign(place, value) = stmt.view() else { return None };
        let (spelling, amount) = match value.view() {
            Unwrapped(BinOp::Add, old, amount) if old == place => ("$0 += $1", amount),
            Unwrapped(BinOp::Sub, old, amount) if old == place => ("$0 -= $1", amount),
            _ => return None,
        };
        let operands = vec![self.expr(place), self.expr(amount)];
        self.spell_stmt_with(spelling, stmt, operands);
        Some(())
    }

    fn unnarrowed(&mut self, narrowing: &Narrowing, operation: Pattern, expr: Expr) -> Code {
        if !matches!(expr.view(), Binary(BinOp::Add | BinOp::Sub, ..)) || limits(expr).is_none() {
            return self.spell(operation, expr);
        }
        operation.fill(|hole| {
            let term = operand(expr, hole as usize - '0' as usize);
            match narrowing.operation(term) {
                Some(operation) => self.unnarrowed(narrowing, operation, term),
                None => self.expr(term),
            }
        })
    }
}
