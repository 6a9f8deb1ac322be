//! Rows, and the expressions that consume them.

use passmill_ir::any::*;
use passmill_ir::{BinOp, type_of};

use super::collections::BestSoFar;
use super::operators::arithmetic;
use super::scope::{Code, Scope, code};
use super::value::distinct;
use super::{Machine, Outcome, Value};

/// Takes a row, and says whether it wants more.
type Sink<'a> = &'a mut dyn FnMut(Value) -> bool;

/// Gives each row to a sink, and says whether that still wants more.
type Source = Box<dyn Fn(&mut Machine, Sink) -> Outcome<bool>>;

fn source(run: impl Fn(&mut Machine, Sink) -> Outcome<bool> + 'static) -> Source {
    Box::new(run)
}

fn each(rows: &Source, m: &mut Machine, mut take: impl FnMut(Value)) -> Outcome<bool> {
    rows(m, &mut |row| {
        take(row);
        true
    })
}

impl Scope<'_> {
    /// `expr` is a form that consumes `rows`.
    pub(super) fn on_rows(&mut self, expr: Expr, rows: Rows) -> Code {
        let (rows, zero) = (self.rows(rows), Value::zero(type_of(expr)));
        match expr.view() {
            Exists(_) => code(move |m| Ok(Value::Bool(!rows(m, &mut |_| false)?))),
            First(_) => code(move |m| {
                let mut first = zero.clone();
                rows(m, &mut |row| {
                    first = row;
                    false
                })?;
                Ok(first)
            }),
            Sum(_) => code(move |m| {
                let mut total = zero.clone();
                each(&rows, m, |row| total = arithmetic(BinOp::Add, &total, &row))?;
                Ok(total)
            }),
            Best(end, _) => code(move |m| {
                let mut best = BestSoFar::new(end);
                each(&rows, m, |pair| best.meet(pair.parts()[0].clone(), &pair.parts()[1]))?;
                Ok(best.value().unwrap_or_else(|| zero.clone()))
            }),
            SortedRows(from, _) => code(move |m| {
                let mut keyed = Vec::new();
                each(&rows, m, |pair| keyed.push((pair.parts()[0].clone(), pair.parts()[1].clone())))?;
                Ok(super::keyed::in_order(keyed, from))
            }),
            form => {
                let (kind, drops_repeats) = (zero.kind(), matches!(form, Distinct(..)));
                code(move |m| {
                    let mut all = Vec::new();
                    each(&rows, m, |row| all.push(row))?;
                    Ok(Value::collection(kind, if drops_repeats { distinct(&all) } else { all }))
                })
            }
        }
    }

    fn rows(&mut self, rows: Rows) -> Source {
        match rows.view() {
            NoRows(_) => source(|_, _| Ok(true)),
            One(row) => {
                let row = self.expression(row);
                source(move |m, sink| Ok(sink(row(m)?)))
            }
            When(test, rest) => {
                let (test, rest) = (self.expression(test), self.rows(rest));
                source(move |m, sink| Ok(!test(m)?.is_true() || rest(m, sink)?))
            }
            Both(first, second) => {
                let (first, second) = (self.rows(first), self.rows(second));
                source(move |m, sink| Ok(first(m, sink)? && second(m, sink)?))
            }
            With(name, value, rest) => {
                let (value, rest) = (self.expression(value), self.with(name, |scope| scope.rows(rest)));
                source(move |m, sink| value(m).and_then(|value| m.with(value, |m| rest(m, sink))))
            }
            For(name, xs, rest) => {
                let (xs, rest) = (self.expression(xs), self.with(name, |scope| scope.rows(rest)));
                source(move |m, sink| {
                    for x in xs(m)?.elements() {
                        m.tick()?;
                        if !m.with(x.clone(), |m| rest(m, sink))? {
                            return Ok(false);
                        }
                    }
                    Ok(true)
                })
            }
            Repeat(times, rest) => {
                let (times, rest) = (self.expression(times), self.rows(rest));
                source(move |m, sink| {
                    for _ in 0..times(m)?.int() {
                        m.tick()?;
                        if !rest(m, sink)? {
                            return Ok(false);
                        }
                    }
                    Ok(true)
                })
            }
        }
    }
}
