//! What rows cost as they come: the work for each, and the work that gives none.

use passmill_framework::origin::Origin;
use passmill_framework::{Name, cases, collect};
use passmill_ir::indexed::{self, *};
use passmill_ir::{BinOp, is_floating, type_of};

use super::amount::Amount;
use super::meter::{Gap, Meter, Place, Size, Stream, Value, Want, as_written};
use super::scan::Cause;
use super::values::shows;

impl Meter<'_> {
    pub(super) fn rows(&mut self, rows: Rows, want: Want) -> Stream {
        match rows.view() {
            NoRows(_) => Stream::default(),
            One(row) => {
                let Value { work, size } = self.value(row, want.of_parts());
                let size = Size { inner: size.length + size.inner, ..Size::default() };
                Stream { per_row: work, size, ..Stream::default() }
            }
            Both(first, second) => {
                let earlier = self.rows(first, want);
                self.given.push(first);
                let later = self.rows(second, want);
                self.given.pop();
                earlier.or(later)
            }
            With(name, bound, rest) => {
                let is_shown = matches!(rest.view(), One(row) if shows(row, var(name, type_of(bound))));
                let Value { work, size } =
                    self.value(bound, if is_shown { want.of_parts() } else { Want::Value });
                self.with(self.named(name, bound, size), |meter| meter.rows(rest, want)).after(work)
            }
            When(test, rest) => {
                let work = self.value(test, Want::Value).work;
                let gap = (!self.wastes_nothing(test)).then(|| self.gap(test));
                let mut rest = self.rows(rest, want).after(work);
                rest.gaps.splice(..0, gap);
                rest
            }
            Repeat(times, rest) if want == Want::Total && only_counts(rows) => {
                let work = self.value(times, Want::Value).work;
                self.rows(rest, want).after(work)
            }
            For(_, source, _) if want == Want::Total && only_counts(rows) => {
                Stream::default().after(self.stream(source, Want::Value).setup)
            }
            Repeat(times, rest) => {
                let (times, rest) = (self.repeats_of(times), self.rows(rest, want));
                self.nested(None, times, rest)
            }
            For(name, source, rest) => {
                let outer = self.stream(source, Want::Value);
                let rest =
                    self.with(self.element_of(name, source, &outer.size), |meter| meter.rows(rest, want));
                self.nested(Some(name), outer, rest)
            }
        }
    }

    /// The rows of `inner`, for each of `outer`. Where the inner may have none, the outer is scanned.
    fn nested(&mut self, variable: Option<Name>, outer: Stream, inner: Stream) -> Stream {
        let rounds = |work: &Amount| outer.size.length.rounds(variable, work);
        let each_round = outer.per_row.clone() + inner.setup;
        let own_gap = inner.gaps.iter().find(|gap| variable.is_some_and(|name| gap.rows.contains(&name)));
        let gap = own_gap.or(inner.gaps.first());
        if let Some(gap) = gap {
            self.note_scan(&outer.size, gap.cause.clone(), gap.origin);
        }
        let is_short = outer.size.length == Amount::CONSTANT;
        let (setup, per_row) = match gap.is_some() || is_short {
            true => (rounds(&each_round), inner.per_row),
            false => (Amount::CONSTANT, each_round + inner.per_row),
        };
        let place = if outer.size.length.is_linear() { outer.size.place.clone() } else { inner.size.place };
        let size = Size { length: rounds(&inner.size.length), inner: inner.size.inner, place };
        Stream { setup: outer.setup + setup, per_row, size, gaps: [inner.gaps, outer.gaps].concat() }
    }

    /// The elements of a collection, for a loop.
    pub(super) fn stream(&mut self, source: Expr, want: Want) -> Stream {
        match source.view() {
            Collect(_, rows) => self.rows(rows, want),
            Members(cell, _) => {
                let work = self.operands(cell) + self.search_for(cell);
                self.rows_in(cell, source).after(work)
            }
            Walk(cell, ..) => {
                let work = self.operands(source) + Amount::log_if(true);
                self.rows_in(cell, source).after(work)
            }
            Let(name, bound, rest) => {
                let Value { work, size } = self.value(bound, Want::Value);
                self.with(self.named(name, bound, size), |meter| meter.stream(rest, want)).after(work)
            }
            Cond(test, yes, no) => {
                let (work, gap) = (self.value(test, Want::Value).work, self.gap(test));
                let mut either = self.stream(yes, want).or(self.stream(no, want)).after(work);
                either.gaps.push(gap);
                either
            }
            Slice(list, from, to) => {
                let work = from
                    .into_iter()
                    .chain(to)
                    .fold(Amount::CONSTANT, |work, at| work + self.value(at, Want::Value).work);
                let mut rows = self.sliced(source, list, from).after(work);
                if to.is_some_and(|to| is_near(from, to)) {
                    rows.size.length = Amount::CONSTANT;
                }
                rows
            }
            Reversed(list) if knows_length(list) => self.stream(list, want),
            _ => {
                // Only what is made for the loop can be bounded by what the loop does with it.
                let is_made = matches!(source.view(), Sorted(..) | SortedRows(..) | Reversed(_));
                let Value { work, size } = self.value(source, if is_made { want } else { Want::Value });
                let gap =
                    Gap { cause: Cause::Inside, origin: Origin::of(source), rows: self.reads(source).rows };
                Stream { setup: work, per_row: Amount::CONSTANT, size, gaps: vec![gap] }
            }
        }
    }

    /// The elements of a List from a position on.
    pub(super) fn sliced(&mut self, operation: Expr, list: Expr, from: Option<Expr>) -> Stream {
        let rows = self.stream(list, Want::Value);
        if knows_length(list) || from.is_none_or(|from| is_near(None, from)) {
            return rows;
        }
        self.note_scan(&rows.size, Cause::Skip, Origin::of(operation));
        let skipped = rows.size.length.rounds(None, &rows.per_row);
        rows.after(skipped)
    }

    /// The rows that a cell holds or counts.
    fn rows_in(&self, cell: Cell, read: Expr) -> Stream {
        let Cell(_, column, keys) = cell.view();
        let (states, most) = (self.declarations.states(column), self.declarations.most_rows(column));
        let gap = (self.entry_of(cell).is_none() && !self.has_partner(cell)).then(|| Gap {
            cause: Cause::Unmatched(as_written(states.clone())),
            origin: Origin::of(read),
            rows: self.reads(keys).rows,
        });
        let length = self.divider_of(cell).map_or(most.clone(), |variable| most.shared_by(variable));
        Stream {
            size: Size::stored(length, Place::State(states)),
            gaps: Vec::from_iter(gap),
            ..Stream::default()
        }
    }

    /// So many rounds, where the number counts rows of state.
    fn repeats_of(&mut self, times: Expr) -> Stream {
        let work = self.value(times, Want::Value).work;
        let walked = |name| Some(self.variable(name)?.source?.view());
        let rounds = cases!(times, indexed {
            Int(_) => Stream::default(),
            Lookup(cell, _) | Sum(For(_, Members(cell, _), One(Int(1)))) => self.rows_in(cell, times),
            GetPart(Var(entry, _), 1) if let Some(Walk(cell, ..)) = walked(entry) => {
                let size = self.rows_in(cell, times).size;
                Stream { size: Size { length: size.length.shared_by(entry), ..size }, ..Stream::default() }
            }
            _ => {
                let columns = collect!(times, indexed { Cell(_, column, _) => column });
                let length = columns.iter().fold(Amount::CONSTANT, |all, it| all * self.declarations.most_rows(*it));
                let states = columns.iter().flat_map(|column| self.declarations.states(*column)).collect();
                let size = Size::stored(length + Amount::rows(1), Place::State(states));
                Stream { size, gaps: vec![self.gap(times)], ..Stream::default() }
            }
        });
        rounds.after(work)
    }
}

/// Whether a position is a constant past another, or past 0.
fn is_near(from: Option<Expr>, to: Expr) -> bool {
    cases!(to, indexed {
        Int(_) => true,
        Binary(BinOp::Add, start, Int(_)) => from == Some(start),
        _ => false,
    })
}

/// Whether a collection is stored, at least by the time it is read, and so has a length and positions.
fn knows_length(collection: Expr) -> bool {
    match collection.view() {
        Collect(..) | Walk(..) => false,
        Slice(inner, ..) | Reversed(inner) | Let(.., inner) => knows_length(inner),
        Cond(_, yes, no) => knows_length(yes) && knows_length(no),
        _ => true,
    }
}

/// Whether the sum of the rows is a product, which needs no loop.
fn only_counts(rows: Rows) -> bool {
    cases!(rows, indexed {
        Repeat(_, One(row)) => !is_floating(type_of(row)),
        Repeat(_, rest) => only_counts(rest),
        For(_, source, One(Int(_) | Long(_))) => knows_length(source),
        _ => false,
    })
}
