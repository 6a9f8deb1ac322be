//! Steering a value to a target, or into some relation with another.

use passmill_ir::any::*;
use passmill_ir::{BinOp, Keyword, type_of};

use super::repairer::{Done, Repairer};
use super::terms::Term;
use passmill_interpreter::Value;

/// How many random values are tried, where none can be worked out.
const DRAWS: usize = 8;
/// Floats move by multiples of this, whose sums are exact.
const FLOAT_UNIT: f64 = 0.125;

impl Repairer<'_> {
    /// Makes `a op b` true.
    pub(super) fn compare(&mut self, op: BinOp, a: &Term, b: &Term) -> Done {
        let values = [self.value(a)?, self.value(b)?];
        if op.holds(values[0].cmp(&values[1]))? {
            return Some(());
        }
        if let Value::Parts(parts) = &values[0] {
            let in_part = |this: &mut Self, at| {
                let (a, b) = (this.part(a, at, true)?, this.part(b, at, true)?);
                this.compare(op, &a, &b)
            };
            return match op {
                BinOp::Eq => (0..parts.len()).try_for_each(|at| in_part(self, at)),
                _ => self.one_of(parts.len(), in_part),
            };
        }
        self.one_of(2, |this, side| {
            let ((moved, op), fixed) = ([(a, op), (b, op.mirrored())][side], &values[1 - side]);
            match op {
                BinOp::Eq => this.steer(moved, fixed),
                BinOp::Ne => this.change(moved),
                BinOp::Le | BinOp::Ge if !this.random.one_in(4) => this.steer(moved, fixed),
                _ => {
                    let target = this.beside(fixed, matches!(op, BinOp::Gt | BinOp::Ge), moved)?;
                    this.steer(moved, &target)
                }
            }
        })
        .or_else(|| self.equate_arguments(op, a, b))
    }

    /// Nothing is known of an extern, but that equal arguments give equal results.
    fn equate_arguments(&mut self, op: BinOp, a: &Term, b: &Term) -> Done {
        let (Term::Code(a, left), Term::Code(b, right)) = (self.resolve(a, false)?, self.resolve(b, false)?)
        else {
            return None;
        };
        let (BinOp::Eq, CallExtern(f, xs, _), CallExtern(g, ys, _)) = (op, a.view(), b.view()) else {
            return None;
        };
        (f == g).then_some(())?;
        xs.iter().zip(ys).try_for_each(|(x, y)| self.compare(op, &left.term(x), &right.term(y)))
    }

    /// A value a little above or below another, of the type that `like` has.
    fn beside(&mut self, value: &Value, above: bool, like: &Term) -> Option<Value> {
        let unit = if let Value::Float(_) | Value::Double(_) = value { FLOAT_UNIT } else { 1.0 };
        let gap = unit * if self.random.one_in(5) { *self.random.pick(&[2.0, 8.0]) } else { 1.0 };
        match value {
            Value::Str(text) if above => Some(Value::Str(format!("{text}a").into())),
            _ if let Some(number) = number(value) => {
                self.number_like(value, number + if above { gap } else { -gap })
            }
            _ => {
                let shape = self.shape_of(like)?;
                (0..DRAWS)
                    .map(|_| self.random.draw(shape))
                    .find(|it| if above { it > value } else { it < value })
            }
        }
    }

    /// Gives a term any other value.
    pub(super) fn change(&mut self, term: &Term) -> Done {
        let (old, term) = (self.value(term)?, self.resolve(term, false)?);
        match (&old, &term) {
            (Value::Parts(parts), _) => self.one_of(parts.len(), |this, at| {
                let part = this.part(&term, at, false)?;
                this.change(&part)
            }),
            (Value::Collection(_, elements), _) => self.resize(&term, elements.len() + 1),
            (_, Term::Code(call, scope)) if let CallExtern(_, arguments, _) = call.view() => {
                self.one_of(arguments.len(), |this, at| this.change(&scope.term(arguments.get(at)?)))
            }
            (Value::Bool(holds), _) => self.satisfy(&term, !holds),
            (_, Term::Stored(path, shape)) => {
                let new = (0..DRAWS).map(|_| self.unused(*shape)).find(|new| *new != old)?;
                self.write(path, new)
            }
            _ => {
                let above = self.random.one_in(2);
                let target = self.beside(&old, above, &term)?;
                self.steer(&term, &target)
            }
        }
    }

    pub(super) fn steer(&mut self, term: &Term, target: &Value) -> Done {
        let old = self.value(term)?;
        match target {
            _ if old == *target => return Some(()),
            Value::Bool(wanted) => return self.satisfy(term, *wanted),
            _ => {}
        }
        match (self.resolve(term, true)?, target) {
            (whole, Value::Parts(parts)) => parts.iter().enumerate().try_for_each(|(at, target)| {
                let part = self.part(&whole, at, false)?;
                self.steer(&part, target)
            }),
            (Term::Stored(path, _), _) => self.write(&path, target.clone()),
            (xs, Value::Collection(..)) => self.fill(&xs, target),
            (Term::Code(expr, scope), _) => self.solve(expr, &|operand| scope.term(operand), number(target)?),
        }
    }

    fn steer_to(&mut self, term: &Term, target: f64) -> Done {
        let old = self.value(term)?;
        self.steer(term, &self.number_like(&old, target)?)
    }

    /// Brings arithmetic to a target, or just past it, by changing one operand.
    fn solve(&mut self, expr: Expr, term: &dyn Fn(Expr) -> Term, target: f64) -> Done {
        let change = target - self.number(&term(expr))?;
        match expr.view() {
            Widen(a) => self.steer_to(&term(a), target),
            Builtin(primitive, operands) if primitive.is_conversion() => {
                self.steer_to(&term(operands.get(0)?), target)
            }
            Negate(a) => self.steer_to(&term(a), -target),
            Prefix(Keyword::Len, xs) => self.resize(&term(xs), target as usize),
            Prefix(Keyword::Sum, xs) => self.add_to_sum(&term(xs), change),
            Binary(op, a, b) => {
                let (x, y) = (self.number(&term(a))?, self.number(&term(b))?);
                let unit = if passmill_ir::is_floating(type_of(a)) { FLOAT_UNIT } else { 1.0 };
                let outward = |step: f64| (step.abs() / unit).ceil().copysign(step) * unit;
                self.one_of(2, |this, side| {
                    let (own, other) = [(x, y), (y, x)][side];
                    let new = match (op, side) {
                        (BinOp::Sub, 1) => own - change,
                        (BinOp::Add | BinOp::Sub, _) => own + change,
                        (BinOp::Mul, _) if other == 0.0 => {
                            this.steer_to(&term([b, a][side]), 1.0)?;
                            target
                        }
                        (BinOp::Mul, _) => own + outward(change / other),
                        (BinOp::Div, 0) if other != 0.0 => target * other,
                        (BinOp::Rem, 0) if target.abs() < other.abs() => {
                            own + change + other * *this.random.pick(&[-1.0, 0.0, 1.0])
                        }
                        (BinOp::Div, 1) if own == 0.0 => 1.0,
                        (BinOp::Rem, 1) => target.abs() + 1.0,
                        _ => return None,
                    };
                    this.steer_to(&term([a, b][side]), new)
                })
            }
            _ => None,
        }
    }

    /// Changes one row, or adds one, or adds or removes as many as it takes.
    fn add_to_sum(&mut self, xs: &Term, change: f64) -> Done {
        self.one_of(3, |this, way| {
            if way == 0 {
                let before = this.value(xs)?.elements().iter().filter_map(number).sum::<f64>();
                let row = this.witness(xs, None)?;
                let after = this.value(xs)?.elements().iter().filter_map(number).sum::<f64>();
                let target = this.number(&row)? + change - (after - before);
                return this.steer_to(&row, target);
            }
            let rows = this.rows(xs)?;
            if way == 1 {
                let each = this.pick(&rows).map_or(Some(1.0), |row| this.number(&row.term))?;
                let each = if each * change > 0.0 { each } else { change.signum() };
                let added = this.grow(xs, (change / each).ceil() as usize)?;
                return added.iter().try_for_each(|row| this.steer_to(row, each));
            }
            let mut left = change;
            for row in rows.iter().rev() {
                let each = this.number(&row.term)?;
                if each * change < 0.0 && left * change > 0.0 && this.remove(row).is_some() {
                    left += each;
                }
            }
            (left * change <= 0.0).then_some(())
        })
    }

    fn number(&mut self, term: &Term) -> Option<f64> {
        number(&self.value(term)?)
    }

    /// A number of the type that `like` has, unless it is too large to try.
    fn number_like(&self, like: &Value, number: f64) -> Option<Value> {
        (number.abs() <= self.largest).then_some(())?;
        Some(match like {
            Value::Int(_) => Value::Int((number as i64).try_into().ok()?),
            Value::Long(_) => Value::Long(number as i64),
            Value::Double(_) => Value::of_double(number),
            _ => Value::of_float(number as f32),
        })
    }
}

fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Int(n) => Some(n.into()),
        Value::Long(n) => Some(n as f64),
        Value::Float(x) => Some(x.into()),
        Value::Double(x) => Some(x),
        _ => None,
    }
}
