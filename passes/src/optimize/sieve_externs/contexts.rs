//! Finds the filters with an extern in a query, and what must hold for the query to get to each.

use passmill_framework::{Name, canonical, collect, exists};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, Kind, element_type, given_parts, type_of};

use crate::analysis::terms::*;

/// One thing on the way from the top of a query to an expression.
#[derive(Clone, Copy)]
enum Step {
    Loop(Name, Expr),
    Test(Expr),
    /// Anything else that may keep what is inside from being computed.
    Other,
}

/// A loop over state, whose first tests read nothing but the row, and end in an extern.
pub struct Filter {
    pub variable: Name,
    pub source: Expr,
    pub tests: Vec<Expr>,
    context: Vec<Step>,
}

impl Filter {
    /// The same for all filters that keep the same rows.
    pub fn identity(&self) -> Rows {
        let row = var(self.variable, element_type(type_of(self.source)));
        canonical(for_(self.variable, self.source, when(all_of(self.tests.iter().copied()), one(row))))
    }

    pub fn depth(&self) -> usize {
        self.context.len()
    }

    /// Whether anything gets through the last so many steps of its context, if an `exists` can say that.
    pub fn guard(&self, steps: usize) -> Option<Expr> {
        let inner = self.context.get(self.context.len().checked_sub(steps)?..)?;
        let around = |rows, step: &Step| match *step {
            Step::Loop(name, source) => Some(for_(name, source, rows)),
            Step::Test(test) => Some(when(test, rows)),
            Step::Other => None,
        };
        inner.iter().rev().try_fold(one(int(1)), around).map(|rows| canonical(viewed::exists(rows)))
    }
}

/// The binders must all differ.
pub fn filters_in(body: Expr) -> Vec<Filter> {
    let mut search = Search { context: Vec::new(), found: Vec::new() };
    search.expr(body);
    search.found
}

struct Search {
    context: Vec<Step>,
    found: Vec<Filter>,
}

impl Search {
    fn expr(&mut self, expr: Expr) {
        match expr.view() {
            _ if !has_extern(expr) => {}
            Sum(rows) | Exists(rows) | Best(_, rows) | Collect(_, rows) | Distinct(_, rows) => {
                self.rows(rows)
            }
            Not(operand) => self.expr(operand),
            _ if let Some(parts) = given_parts(expr) => parts.into_iter().for_each(|part| self.expr(part)),
            Binary(op, left, right) if !matches!(op, BinOp::And | BinOp::Or) => {
                [left, right].into_iter().for_each(|side| self.expr(side))
            }
            _ => collect!(expr, viewed { stop Rows(rows) => rows })
                .into_iter()
                .for_each(|rows| self.under(Step::Other, rows)),
        }
    }

    fn rows(&mut self, rows: Rows) {
        match rows.view() {
            NoRows(_) => {}
            One(row) => self.expr(row),
            Both(first, second) => [first, second].into_iter().for_each(|part| self.under(Step::Other, part)),
            For(variable, source, rest) => {
                self.expr(source);
                let tests = extern_tests(variable, rest);
                if matches!(source.view(), StateVar(..))
                    && kind_of(source) != Some(Kind::List)
                    && !tests.is_empty()
                {
                    self.found.push(Filter { variable, source, tests, context: self.context.clone() });
                }
                self.under(Step::Loop(variable, source), rest);
            }
            When(test, rest) => {
                self.expr(test);
                self.under(Step::Test(test), rest);
            }
            With(_, value, rest) | Repeat(value, rest) => {
                self.expr(value);
                self.under(Step::Other, rest);
            }
        }
    }

    fn under(&mut self, step: Step, rows: Rows) {
        self.context.push(step);
        self.rows(rows);
        self.context.pop();
    }
}

/// The first tests of a loop that read only values of its row, up to the last with an extern.
fn extern_tests(variable: Name, mut rows: Rows) -> Vec<Expr> {
    let mut tests = Vec::new();
    while let When(test, rest) = rows.view()
        && mentions_only(test, &[variable])
        && !exists!(test, viewed { StateVar(..) | Call(..) => true, HandleType(_) | NativeType(_) => true })
    {
        tests.push(test);
        rows = rest;
    }
    tests.truncate(tests.iter().rposition(|test| has_extern(*test)).map_or(0, |at| at + 1));
    tests
}
