//! A number of steps or of rows, up to a constant factor: a sum of products of `n`, `log n` and what a call decides.

use std::fmt;
use std::ops::{Add, Mul};

use itertools::Itertools;
use passmill_framework::Name;
use passmill_ir::Growth;

/// Something that a call has a number of, which the size of the state does not fix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// An element of the whole answer.
    Output,
    /// A row that the call removes. The call that added it can pay for that.
    Removed,
    /// A round of a `while`.
    Round,
    /// An element that a `reach` meets, each time that it does.
    Step,
    /// An element of that argument.
    Element(Name),
}

impl Unit {
    /// Whether it counts over the whole call, so that a loop around it makes no more.
    fn is_total(self) -> bool {
        matches!(self, Unit::Output | Unit::Removed)
    }
}

#[derive(Clone, Default, PartialEq)]
struct Term {
    degree: usize,
    log: bool,
    units: Vec<Unit>,
    /// The variable of a loop whose rounds come to this much all together, as the groups of an index do.
    shared_by: Option<Name>,
}

impl Term {
    fn covers(&self, other: &Term) -> bool {
        let count = |term: &Term, unit: &Unit| term.units.iter().filter(|own| *own == unit).count();
        (self.degree, self.log) >= (other.degree, other.log)
            && other.units.iter().all(|unit| count(self, unit) >= count(other, unit))
            && (self.shared_by.is_none() || self.shared_by == other.shared_by)
    }

    fn times(&self, other: &Term) -> Term {
        let more = other.units.iter().filter(|unit| !(unit.is_total() && self.units.contains(unit)));
        Term {
            // A second logarithm would need a loop of logarithmic length, and there is none.
            log: self.log || other.log,
            degree: self.degree + other.degree,
            units: self.units.iter().chain(more).copied().collect(),
            shared_by: self.shared_by.or(other.shared_by),
        }
    }

    fn order(&self) -> String {
        let log = if self.log { " log n" } else { "" };
        match self.degree {
            0 if self.log => "O(log n)".to_owned(),
            0 => "O(1)".to_owned(),
            1 => format!("O(n{log})"),
            degree => format!("O(n^{degree}{log})"),
        }
    }
}

/// The default is a constant, which every amount includes. Each unit is taken to number at least one.
#[derive(Clone, Default, PartialEq)]
pub struct Amount(Vec<Term>);

impl Amount {
    pub(super) const CONSTANT: Amount = Amount(Vec::new());

    fn of(terms: impl IntoIterator<Item = Term>) -> Amount {
        let mut kept: Vec<Term> = Vec::new();
        for term in terms {
            if !Term::default().covers(&term) && !kept.iter().any(|known| known.covers(&term)) {
                kept.retain(|known| !term.covers(known));
                kept.push(term);
            }
        }
        Amount(kept)
    }

    /// A power of `n`.
    pub(super) fn rows(degree: usize) -> Amount {
        Amount::of([Term { degree, ..Term::default() }])
    }

    pub(super) fn log_if(log: bool) -> Amount {
        Amount::of([Term { log, ..Term::default() }])
    }

    pub(super) fn each(unit: Unit) -> Amount {
        Amount::of([Term { units: vec![unit], ..Term::default() }])
    }

    /// As much for all the rounds of a loop together.
    pub(super) fn shared_by(&self, variable: Name) -> Amount {
        Amount::of(self.0.iter().map(|term| Term { shared_by: Some(variable), ..term.clone() }))
    }

    /// The total of this many rounds of a loop, which has that variable.
    pub(super) fn rounds(&self, variable: Option<Name>, body: &Amount) -> Amount {
        let outer = self.0.iter().map(|term| term.shared_by).all_equal_value().ok().flatten();
        let total = |term: &Term| match term.shared_by {
            own if own.is_some() && own == variable => {
                Amount::of([Term { shared_by: outer, ..term.clone() }])
            }
            _ if term.degree == 0 && term.units.iter().any(|unit| unit.is_total()) => {
                Amount::of([term.clone()])
            }
            _ => self.clone() * Amount::of([term.clone()]),
        };
        body.0.iter().map(total).fold(self.clone(), Add::add)
    }

    pub(super) fn covers(&self, other: &Amount) -> bool {
        other.0.iter().all(|term| self.0.iter().any(|own| own.covers(term)))
    }

    /// Whether it grows at least as fast as the state.
    pub fn is_linear(&self) -> bool {
        self.0.iter().any(|term| term.degree > 0)
    }

    /// Whether it counts some of these.
    pub fn has(&self, unit: Unit) -> bool {
        self.0.iter().any(|term| term.units.contains(&unit))
    }

    /// Whether it is at most that, amortized, beside its output. A pass over an argument does not grow with the state.
    pub fn is_within(&self, most: Growth) -> bool {
        self.0.iter().all(|term| {
            term.degree == 0
                && match term.units[..] {
                    [] | [Unit::Removed | Unit::Element(_)] => !term.log || most == Growth::Logarithmic,
                    [Unit::Output] => !term.log,
                    _ => false,
                }
        })
    }

    /// Its value for a state of `n` elements, and a call that has so many of each unit.
    pub fn at(&self, n: f64, count: impl Fn(Unit) -> f64) -> f64 {
        let value = |term: &Term| {
            let units: f64 = term.units.iter().map(|unit| count(*unit).max(1.0)).product();
            units * n.powi(term.degree as i32) * if term.log { n.log2() } else { 1.0 }
        };
        1.0 + self.0.iter().map(value).sum::<f64>()
    }
}

impl Add for Amount {
    type Output = Amount;

    fn add(self, other: Amount) -> Amount {
        Amount::of(self.0.into_iter().chain(other.0))
    }
}

impl Mul for Amount {
    type Output = Amount;

    fn mul(self, other: Amount) -> Amount {
        let products = self.0.iter().cartesian_product(&other.0).map(|(a, b)| a.times(b));
        Amount::of(products.chain(self.0.iter().chain(&other.0).cloned()))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_output = |term: &Term| *term == Term { units: vec![Unit::Output], ..Term::default() };
        let Amount(mut terms) =
            Amount::of(self.0.iter().map(|term| Term { shared_by: None, ..term.clone() }));
        // It cannot remove more rows than there are.
        let all = Amount(terms.clone());
        terms.retain(|term| {
            term.units != [Unit::Removed]
                || !all.covers(&Amount(vec![Term {
                    degree: term.degree + 1,
                    log: term.log,
                    ..Term::default()
                }]))
        });
        if terms.iter().all(is_output) {
            terms.push(Term::default());
        }
        terms.sort_by_key(|term| (std::cmp::Reverse(term.degree), is_output(term), term.units.len()));
        let unit = |unit: &Unit| match unit {
            Unit::Output => " for each element of its output".to_owned(),
            Unit::Removed => " for each row that it removes".to_owned(),
            Unit::Round => " for each round of `while`".to_owned(),
            Unit::Step => " for each value that its search visits".to_owned(),
            Unit::Element(name) => format!(" for each element of `{}`", name.as_str()),
        };
        let phrase = |term: &Term| match is_output(term) {
            true => "its output".to_owned(),
            false => format!("{}{}", term.order(), term.units.iter().map(unit).format("")),
        };
        write!(out, "{}", terms.iter().map(phrase).format(" plus "))?;
        if self.has(Unit::Removed)
            && terms.iter().all(|term| term.degree == 0 && matches!(term.units[..], [] | [Unit::Removed]))
        {
            write!(
                out,
                ", so {} amortized",
                Term { log: terms.iter().any(|term| term.log), ..Term::default() }.order()
            )?;
        }
        Ok(())
    }
}
