//! Making a condition true or false.

use itertools::Itertools;
use passmill_ir::any::*;
use passmill_ir::{BinOp, Keyword};

use super::collections::Row;
use super::repairer::{Done, Repairer};
use super::terms::Term;
use passmill_interpreter::Value;
use passmill_ir::is_map;

impl Repairer<'_> {
    pub(super) fn satisfy(&mut self, condition: &Term, wanted: bool) -> Done {
        if self.value(condition) == Some(Value::Bool(wanted)) {
            return Some(());
        }
        let (expr, scope) = match self.resolve(condition, true)? {
            Term::Stored(path, _) => return self.write(&path, Value::Bool(wanted)),
            Term::Code(expr, scope) => (expr, scope),
        };
        match expr.view() {
            Bool(value) => (value == wanted).then_some(()),
            Not(opposite) => self.satisfy(&scope.term(opposite), !wanted),
            Binary(op @ (BinOp::And | BinOp::Or), a, b) => {
                self.connect([(scope.term(a), wanted), (scope.term(b), wanted)], wanted == (op == BinOp::And))
            }
            Implies(a, b) => self.connect([(scope.term(a), !wanted), (scope.term(b), wanted)], !wanted),
            Binary(op, a, b) => {
                self.compare(if wanted { op } else { op.negated()? }, &scope.term(a), &scope.term(b))
            }
            Member(key, map) if is_map(map) && wanted => {
                self.entry(&scope.term(map), &scope.term(key), true).map(drop)
            }
            Member(x, xs) if wanted => self.include(&scope.term(x), &scope.term(xs)),
            Member(x, xs) => self.exclude(&scope.term(x), &scope.term(xs), is_map(xs)),
            Prefix(keyword, xs) => {
                let xs = scope.term(xs);
                match (keyword, wanted) {
                    (Keyword::Exists, true) | (Keyword::Empty, false) => self.witness(&xs, None).map(drop),
                    (Keyword::Exists | Keyword::Empty, _) => self.resize(&xs, 0),
                    (Keyword::Any, true) | (Keyword::All, false) => {
                        let row = self.witness(&xs, None)?;
                        self.satisfy(&row, wanted)
                    }
                    (Keyword::Any | Keyword::All, _) => {
                        let rows = self.rows(&xs)?;
                        self.mend_or_remove(&rows, |this, row| this.satisfy(row, wanted))
                    }
                    (Keyword::Unique, true) => self.separate(&xs),
                    (Keyword::Unique, false) => {
                        let row = self.witness(&xs, None)?;
                        let other = if self.random.one_in(3) {
                            self.grow(&xs, 1)?.pop()
                        } else {
                            self.witness(&xs, None)
                        };
                        self.compare(BinOp::Eq, &row, &other?)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Gives both conditions their wanted values, or else either.
    fn connect(&mut self, sides: [(Term, bool); 2], both: bool) -> Done {
        match both {
            true => sides.iter().try_for_each(|(side, wanted)| self.satisfy(side, *wanted)),
            false => self.one_of(2, |this, at| this.satisfy(&sides[at].0, sides[at].1)),
        }
    }

    pub(super) fn include(&mut self, x: &Term, xs: &Term) -> Done {
        let value = self.value(x)?;
        self.one_of(2, |this, way| {
            let row = if way == 0 { this.witness(xs, Some(&value)) } else { this.grow(xs, 1)?.pop() };
            this.compare(BinOp::Eq, x, &row?)
        })
    }

    fn exclude(&mut self, x: &Term, xs: &Term, is_keyed: bool) -> Done {
        let rows = self.rows(xs)?;
        self.mend_or_remove(&rows, |this, row| {
            let row = if is_keyed { this.part(row, 0, false)? } else { row.clone() };
            // Where a row is the value itself, only its removal helps.
            let differs = |this: &mut Self| Some(this.value(x)? != this.value(&row)?);
            (differs(this)?
                || this.random.one_in(2) && this.compare(BinOp::Ne, x, &row).and(differs(this))?)
            .then_some(())
        })
    }

    fn separate(&mut self, xs: &Term) -> Done {
        let rows = self.rows(xs)?;
        let values = rows.iter().map(|row| self.value(&row.term)).collect::<Option<Vec<_>>>()?;
        let mut groups =
            values.into_iter().zip(rows).enumerate().map(|(at, (value, row))| (value, at, row)).collect_vec();
        let is_backward = self.random.one_in(2);
        groups.sort_by(|a, b| a.0.cmp(&b.0).then(if is_backward { b.1.cmp(&a.1) } else { a.1.cmp(&b.1) }));
        let repeats =
            groups.iter().tuple_windows().filter(|(a, b)| a.0 == b.0).map(|(_, repeat)| repeat.2.clone());
        self.mend_or_remove(&repeats.collect_vec(), Self::change)
    }

    /// Mends each row, and removes those that it cannot. Now and then it only removes.
    fn mend_or_remove(&mut self, rows: &[Row], mut mend: impl FnMut(&mut Self, &Term) -> Done) -> Done {
        let only_removes = self.random.one_in(5);
        rows.iter().try_for_each(|row| {
            let mended = if only_removes {
                self.without_edits(|this| mend(this, &row.term))
            } else {
                mend(self, &row.term)
            };
            mended.or_else(|| self.remove(row))
        })
    }
}
