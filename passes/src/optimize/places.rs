//! Lists as one relation, in which each element has a number for its place. An index then finds an element by its
//! value, and the order by the numbers.

use passmill_framework::Name;
use passmill_ir::viewed::*;
use passmill_ir::{BinOp, End, Kind, element_type, type_of};

use super::edits::Edited;
use crate::analysis::terms::*;

/// One List of the relation, whose rows are `(key.., place, element)`.
pub struct Places {
    rows: Expr,
    /// How many places have been given out. Those at the front are negative.
    given: Expr,
    key: Vec<Expr>,
}

/// The name of another variable that stands for part of a state. Its serial is odd, since `split-state` takes the even.
pub fn companion(state: Name, suffix: &str) -> Name {
    Name::numbered(&format!("{}_{suffix}", state.as_str()), 2 * state.serial() + 1)
}

impl Places {
    pub fn new(state: Name, key: Vec<Expr>, element: Type) -> Places {
        let row = tuple_type(key.iter().map(|part| type_of(*part)).chain([long_type(), element]));
        let rows = state_var(state, collection_type(Kind::Set, row));
        Places { rows, given: state_var(companion(state, "places"), long_type()), key }
    }

    pub fn variables(&self) -> [Expr; 2] {
        [self.rows, self.given]
    }

    /// What `each` makes of the row, the place and the element, for each element.
    fn each(&self, each: impl FnOnce(Expr, Expr, Expr) -> Rows) -> Rows {
        let (name, row) = variable("placed", element_type(type_of(self.rows)));
        let [place, element] = [0, 1].map(|at| get_part(row, self.key.len() as u32 + at));
        let is_own = all_of((0..).zip(&self.key).map(|(at, part)| equal(get_part(row, at), *part)));
        for_(name, self.rows, when(is_own, each(row, place, element)))
    }

    pub fn list(&self, from: End) -> Expr {
        sorted_rows(from, self.each(|_, place, element| one(make_tuple([place, element]))))
    }

    fn remove_if(&self, test: Expr, found: Expr) -> Stmt {
        let (name, row) = variable("placed", type_of(found));
        if_(test, bind(name, found, delete(self.rows, row)), block([]))
    }

    fn row(&self, place: Expr, element: Expr) -> Expr {
        make_tuple(self.key.iter().copied().chain([place, element]))
    }
}

impl Edited for Places {
    fn add(&self, end: End, element: Expr) -> Stmt {
        let place = if end == End::Least { negate(self.given) } else { self.given };
        let (name, row) = variable("placed", element_type(type_of(self.rows)));
        let count = assign(self.given, binary(BinOp::Add, self.given, long(1)));
        block([count, bind(name, self.row(place, element), insert(self.rows, row))])
    }

    /// Removes the first occurrence of a value, which must be cheap to repeat.
    fn remove(&self, value: Expr) -> Stmt {
        let places =
            || self.each(|_, place, element| when(equal(element, value), one(make_tuple([place, place]))));
        self.remove_if(exists(ones(places())), self.row(best(End::Least, places()), value))
    }

    fn remove_end(&self, end: End) -> Stmt {
        let rows = || self.each(|row, place, _| one(make_tuple([place, row])));
        self.remove_if(exists(ones(rows())), best(end, rows()))
    }
}
