//! What each method costs, and where it scans. It reads the optimized program, so it cannot claim what
//! the code does not do.

use std::fmt;
use std::rc::Rc;

use itertools::Itertools;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Name, cases, collect, exists, uses};
use passmill_ir::indexed::{self, *};
use passmill_ir::{Access, BinOp, Kind, type_of};

use rustc_hash::FxHashMap;

use passmill_ir::spell_expr;

/// The cost of each public method.
pub fn costs(program: List<Item>) -> Vec<(Name, Cost)> {
    let private =
        collect!(program, indexed { stop Query(name, _, Access::Private, .., body) => (name, body) });
    let private: Rc<FxHashMap<Name, Expr>> = Rc::new(private.into_iter().collect());
    let measure = |walk: &dyn Fn(&mut Cost)| {
        let mut cost = Cost { private: Rc::clone(&private), ..Cost::default() };
        walk(&mut cost);
        cost
    };
    collect!(program, indexed {
        stop Query(name, _, Access::Public, _, _, body) => (name, measure(&|cost| cost.expr(body, Use::Output))),
        stop Op(name, _, Access::Public, _, _, body) => (name, measure(&|cost| cost.stmt(body))),
    })
}

/// Whether a value costs O(log n) or less, beside reading the arguments once.
pub fn is_logarithmic(value: Expr) -> bool {
    let mut cost = Cost::default();
    cost.expr(value, Use::Reduced);
    cost.degree == 0 && cost.scans.is_empty() && !cost.exceeds_arguments
}

/// What a call costs, where `n` is the number of elements. Hashing is taken as constant time.
#[derive(Default)]
pub struct Cost {
    logarithmic: bool,
    /// What else it visits, such as its output.
    plus: Vec<String>,
    /// How deeply loops over whole collections nest, at most and here.
    degree: usize,
    depth: usize,
    /// The variables of the enclosing loops over what is not indexed, such as an argument.
    unindexed: Vec<Name>,
    /// Whether such loops visit more than the arguments hold.
    exceeds_arguments: bool,
    /// In the second part of a disjunction, which skips only rows that the first part gave.
    follows_output: bool,
    /// The variable of the innermost walk, and the index that it walks.
    walk: Option<(Name, Expr)>,
    /// The bodies of the queries that it may call.
    private: Rc<FxHashMap<Name, Expr>>,
    /// Where it visits rows that it does not give.
    pub scans: Vec<Scan>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Scan {
    pub why: String,
    pub help: &'static str,
    /// That of the condition, or else of the collection.
    pub origin: Origin,
}

/// What becomes of a loop's rows.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Output,
    /// The first ends the loop.
    First,
    Reduced,
    Updates,
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let log = if self.logarithmic { " log n" } else { "" };
        match self.degree {
            0 if self.logarithmic => write!(out, "O(log n)")?,
            0 => write!(out, "O(1)")?,
            1 => write!(out, "O(n{log})")?,
            degree => write!(out, "O(n^{degree}{log})")?,
        }
        self.plus.iter().unique().try_for_each(|more| write!(out, " plus {more}"))
    }
}

impl Cost {
    fn expr(&mut self, expr: Expr, wanted: Use) {
        let parts = collect!(expr, indexed {
            stop Sum(_) | Exists(_) | First(_) | Best(..) | Collect(..) | Distinct(..) | Sorted(..) | Without(..) => this,
            stop SortedRows(..) | Reach(..) => this,
            stop Members(..) | Walk(..) | Index(..) | Element(..) => this,
            StateVar(_, CollectionType(..)) => this,
            Between(..) | Nth(..) | Call(..) => this,
        });
        for part in parts {
            match part.view() {
                Sum(rows) if wanted == Use::Updates => self.rows(rows, wanted),
                Sum(rows) | Best(_, rows) | Distinct(_, rows) => self.rows(rows, Use::Reduced),
                Exists(rows) | First(rows) => self.rows(rows, Use::First),
                Collect(_, rows) => self.rows(rows, wanted),
                Sorted(_, elements) | Without(elements, _) => {
                    self.logarithmic |= matches!(part.view(), Sorted(..));
                    self.exceeds_arguments |= !self.is_given(part);
                    self.expr(elements, Use::Reduced);
                }
                SortedRows(_, rows) => self.rows(rows, Use::Reduced),
                Reach(_, starts, next) => {
                    self.exceeds_arguments = true;
                    self.plus.push("what it reaches".to_owned());
                    [starts, next].into_iter().for_each(|part| self.expr(part, Use::Output));
                }
                Index(list, at) | Element(list, at) => {
                    let is_stored = matches!(list.view(), StateVar(..));
                    [at].into_iter()
                        .chain((!is_stored).then_some(list))
                        .for_each(|part| self.expr(part, Use::Reduced));
                }
                Between(..) if passmill_ir::is_size(part) => {}
                Between(..) | Nth(..) => self.logarithmic = true,
                Call(name, ..) => self.expr(self.private[&name], Use::Reduced),
                _ => self.repeat(part, None, wanted, |_| ()),
            }
        }
    }

    fn rows(&mut self, rows: Rows, wanted: Use) {
        match rows.view() {
            NoRows(_) => {}
            One(row) => self.expr(row, if wanted == Use::Output { wanted } else { Use::Reduced }),
            Both(first, second) => {
                self.rows(first, wanted);
                let outer = std::mem::replace(&mut self.follows_output, wanted == Use::Output);
                self.rows(second, wanted);
                self.follows_output = outer;
            }
            With(_, value, rest) | When(value, rest) | Repeat(value, rest) => {
                self.expr(value, Use::Reduced);
                self.plus.extend(
                    (matches!(rows.view(), Repeat(..)) && wanted == Use::Output)
                        .then(|| "its output".to_owned()),
                );
                self.rows(rest, wanted);
            }
            // A stored collection knows its length.
            For(_, source, rest)
                if rest == one(int(1))
                    && wanted != Use::Output
                    && !matches!(source.view(), Distinct(..) | Walk(..)) =>
            {
                let is_computed =
                    exists!(source, indexed { Rows(_) => true, Sorted(..) | Without(..) => true });
                self.exceeds_arguments |= is_computed && !self.is_given(source);
            }
            For(name, source, rest) => {
                let test = match rest.view() {
                    When(test, _) => Some(test).filter(|test| uses(*test, name) > 0),
                    // The search goes on past each element that has no partner.
                    For(_, partners, _) if wanted == Use::First && !matches!(source.view(), Walk(..)) => {
                        (uses(partners, name) > 0).then(|| exists(rest))
                    }
                    _ => None,
                };
                let skips_repeats = |test: &Expr| {
                    self.follows_output
                        && !is_whole(source)
                        && matches!(test.view(), Binary(BinOp::Ne, ..) | Not(_))
                };
                let outer = self.walk;
                self.repeat(source, test.filter(|test| !skips_repeats(test)), wanted, |cost| {
                    cost.walk = if matches!(source.view(), Walk(..)) { Some((name, source)) } else { outer };
                    let depth = cost.unindexed.len();
                    cost.unindexed.extend((!is_indexed(source)).then_some(name));
                    cost.rows(rest, wanted);
                    cost.unindexed.truncate(depth);
                });
                self.walk = outer;
            }
        }
    }

    fn stmt(&mut self, stmt: Stmt) {
        let parts = collect!(stmt, indexed {
            stop If(test, body, _) if is_amortized(test, body),
            stop ForEach(..) | Delete(..) | Update(..) => this,
        });
        for part in parts {
            match part.view() {
                ForEach(_, source, body) => self.repeat(source, None, Use::Updates, |cost| cost.stmt(body)),
                Delete(collection, _) => self.plus.push(format!("a search of `{}`", spell_expr(collection))),
                _ => self.logarithmic |= exists!(part, indexed { Shift(..) => true }),
            }
        }
        let values = collect!(stmt, indexed {
            stop If(test, body, _) if is_amortized(test, body),
            stop ForEach(..),
            Bind(_, value, _) | If(value, ..) | Assign(_, value) | Insert(_, value) | InsertFront(_, value) => value,
        });
        values.into_iter().for_each(|value| self.expr(value, Use::Updates));
    }

    /// A loop over `source`, which tests each element if there is a `test`.
    fn repeat(&mut self, source: Expr, test: Option<Expr>, wanted: Use, body: impl FnOnce(&mut Cost)) {
        self.logarithmic |= matches!(source.view(), Walk(..));
        if !is_indexed(source) {
            self.exceeds_arguments |= !self.is_given(source);
            self.expr(source, wanted);
            if !exists!(source, indexed { For(..) => true, Members(..) => true, Collect(..) => true }) {
                self.plus.push(format!("the length of `{}`", spell_expr(source)));
            }
            return body(self);
        }
        let whole = is_whole(source);
        let is_scan = test.is_some() || wanted == Use::Reduced;
        match wanted {
            _ if whole && (is_scan || wanted == Use::Updates) => {}
            Use::Updates => self.plus.push("the rows affected".to_owned()),
            _ if is_scan => self.plus.push("the rows at its keys".to_owned()),
            Use::Output => self.plus.push("its output".to_owned()),
            _ => {}
        }
        // The group of a walk's entry has no name in the spec.
        let scanned = match self
            .walk
            .filter(|(entry, _)| uses(source, *entry) > 0 && matches!(source.view(), Members(..)))
        {
            Some((_, index)) => format!("a range of `{}`", spell_expr(index)),
            None => format!("`{}`", spell_expr(source)),
        };
        let scan = is_scan
            .then(|| reason(source, &scanned, test))
            .filter(|scan| self.scans.iter().all(|known| known.why != scan.why));
        self.scans.extend(scan);
        let deeper = usize::from(whole && (is_scan || wanted == Use::Updates));
        self.depth += deeper;
        self.degree = self.degree.max(self.depth);
        body(self);
        self.depth -= deeper;
    }

    /// Whether a collection comes from the arguments alone, and a loop over it here visits it only once.
    fn is_given(&self, collection: Expr) -> bool {
        !exists!(collection, indexed { StateVar(..) | Deref(..) => true, Cell(..) => true })
            && self.unindexed.last().is_none_or(|outer| uses(collection, *outer) > 0)
    }
}

/// Whether a branch cuts a list down once only a fraction of it is in use. The insertions that made the list
/// long have paid for a pass over it.
fn is_amortized(test: Expr, body: Stmt) -> bool {
    cases!(test, indexed {
        Binary(BinOp::Lt, _, Binary(BinOp::Div, Sum(For(_, list, One(Int(1)))), Int(2..))) => {
            exists!(body, indexed { Assign(cut, Slice(cut, None, Some(_))) => cut == list })
        }
        _ => false,
    })
}

fn is_indexed(source: Expr) -> bool {
    matches!(source.view(), StateVar(..) | Members(..) | Walk(..))
}

/// Whether a loop over the source visits a whole collection of state.
fn is_whole(source: Expr) -> bool {
    cases!(source, indexed {
        StateVar(..) | Members(Cell { key: [], .. }, _) | Walk(Cell { key: [], .. }, Unbounded, Unbounded, ..) => true,
        _ => false,
    })
}

fn reason(source: Expr, scanned: &str, test: Option<Expr>) -> Scan {
    let is_list =
        matches!((source.view(), type_of(source).view()), (StateVar(..), CollectionType(Kind::List, _)));
    let (why, help) = match test.map(|test| (test, test.view())) {
        _ if is_list => ("no index keeps a List's order", "if the order does not matter, declare a Bag"),
        None => (
            "no index covers what it computes from each row",
            "count, sum, sort or take the extreme of a value of the row alone, in a comprehension of its own",
        ),
        Some((test, _)) if exists!(test, indexed { CallExtern(..) => true }) => (
            "an extern's text may read anything that it is given, or fail outside its conditions",
            "write the extern as an expression of this language, or give it fields and test it first",
        ),
        Some((test, _)) if exists!(test, indexed { Cell(..) => true }) => (
            "that looks up both the row and the arguments, which no one view can hold",
            "tie the inner comprehension to the row alone, or to the arguments alone",
        ),
        Some((_, Binary(BinOp::Ne, ..) | Not(_))) => (
            "an index finds the rows that match a value, not those that do not",
            "ask for the rows that do match, or for a count, which needs no scan",
        ),
        Some((_, Binary(BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge, ..))) => (
            "an index has one order, of a value of the row alone",
            "bound one value only, with the row on one side and the arguments on the other",
        ),
        Some(_) => (
            "no index has that condition as its key",
            "compare a value of the row alone with a value of the arguments alone",
        ),
    };
    let testing = test.map(|test| format!(" to test `{}`", spell_expr(test))).unwrap_or_default();
    Scan { why: format!("scans {scanned}{testing}: {why}"), help, origin: Origin::of(test.unwrap_or(source)) }
}
