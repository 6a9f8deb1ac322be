//! What is known while one method is measured: the declarations, the variables in scope, and the scans so far.

use itertools::Itertools;
use passmill_framework::origin::Origin;
use passmill_framework::{Branch, List, Name, collect, free_names};
use passmill_ir::indexed::{self, *};
use passmill_ir::{Access, Distribution, column_name};
use rustc_hash::FxHashMap;

use super::amount::{Amount, Unit};
use super::scan::{Cause, Scan};

#[derive(Default)]
pub struct Declarations {
    columns: FxHashMap<Name, Column>,
    /// Of each column, the state that it joins, and its partners.
    covered: FxHashMap<Name, (List<Name>, List<Name>)>,
    pub private: FxHashMap<Name, (List<Param>, Expr)>,
}

impl Declarations {
    pub fn of(program: List<Item>) -> Declarations {
        let mut known = Declarations::default();
        for item in program {
            match item.view() {
                Table(.., columns) => known.columns.extend(columns.iter().map(|it| (column_name(it), it))),
                Covers(column, states, partners) => _ = known.covered.insert(column, (states, partners)),
                Query(name, _, Access::Private, params, _, body) => {
                    _ = known.private.insert(name, (params, body))
                }
                _ => {}
            }
        }
        known
    }

    pub fn states(&self, column: Name) -> Vec<Name> {
        self.covered.get(&column).map(|(states, _)| states.to_vec()).unwrap_or_default()
    }

    pub fn is_partner(&self, column: Name, of: Name) -> bool {
        self.covered.get(&of).is_some_and(|(_, partners)| partners.iter().contains(&column))
    }

    pub fn is_ranked(&self, column: Name) -> bool {
        matches!(self.columns.get(&column).map(|it| it.view()), Some(Ranked(..)))
    }

    /// Whether no cell has a member twice.
    pub fn is_distinct(&self, column: Name) -> bool {
        matches!(
            self.columns.get(&column).map(|it| it.view()),
            Some(Group(_, _, Distribution::Distinct) | Total(..))
        )
    }

    /// The most rows that one cell holds or counts.
    pub fn most_rows(&self, column: Name) -> Amount {
        match self.columns.get(&column).map(|it| it.view()) {
            Some(Flag(_) | Group(_, _, Distribution::Unique | Distribution::Sole)) => Amount::CONSTANT,
            _ => Amount::rows(self.states(column).len().max(1)),
        }
    }
}

/// What becomes of a collection's rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    Value,
    /// They are added up, so a loop that only counts is not run.
    Total,
    /// Each is one of these, which so bounds how many there are.
    Each(Unit),
}

impl Want {
    pub const ANSWER: Want = Want::Each(Unit::Output);

    /// What becomes of the parts of a value, or of a row.
    pub fn of_parts(self) -> Want {
        if self == Want::ANSWER { self } else { Want::Value }
    }
}

/// Where the elements of a collection are kept.
#[derive(Clone, Default, PartialEq)]
pub enum Place {
    /// In an argument, or in what the call has already paid to make.
    #[default]
    Call,
    /// In that state, or in an index on it.
    State(Vec<Name>),
    List(Name),
    Inside,
}

/// How large a value's collections are.
#[derive(Clone, Default)]
pub struct Size {
    /// Of the value itself, or of its fields.
    pub length: Amount,
    /// Of those inside their elements.
    pub inner: Amount,
    pub place: Place,
}

impl Size {
    pub fn stored(length: Amount, place: Place) -> Size {
        Size { length, inner: Amount::rows(1), place }
    }

    pub fn element(&self) -> Size {
        let place = if self.inner.is_linear() { Place::Inside } else { Place::Call };
        Size { length: self.inner.clone(), inner: self.inner.clone(), place }
    }

    /// That of a value which is either, or holds both.
    pub fn or(self, other: Size) -> Size {
        let place = if self.place == Place::Call { other.place } else { self.place };
        Size { length: self.length + other.length, inner: self.inner + other.inner, place }
    }
}

/// What a value is computed from.
#[derive(Clone, Default)]
pub struct Reads {
    pub arguments: Vec<Name>,
    pub states: Vec<Name>,
    /// The variables of loops over state.
    pub rows: Vec<Name>,
}

pub struct Variable {
    pub name: Name,
    pub size: Size,
    pub reads: Reads,
    /// If it is a loop's, what that runs over.
    pub source: Option<Expr>,
}

pub struct Meter<'a> {
    pub declarations: &'a Declarations,
    /// The innermost is last. Any other name is an argument's.
    pub variables: Vec<Variable>,
    /// How often the statement at hand may run.
    pub repeats: Amount,
    /// The rows that a disjunction has given before the part at hand.
    pub given: Vec<Rows>,
    pub scans: Vec<Scan>,
}

impl<'a> Meter<'a> {
    pub fn new(declarations: &'a Declarations) -> Meter<'a> {
        let (variables, repeats, given, scans) = Default::default();
        Meter { declarations, variables, repeats, given, scans }
    }

    pub fn variable(&self, name: Name) -> Option<&Variable> {
        self.variables.iter().rfind(|variable| variable.name == name)
    }

    pub fn with<R>(&mut self, variable: Variable, inside: impl FnOnce(&mut Self) -> R) -> R {
        self.variables.push(variable);
        let result = inside(self);
        self.variables.pop();
        result
    }

    /// A variable that stands for a value.
    pub fn named(&self, name: Name, value: Expr, size: Size) -> Variable {
        Variable { name, size, reads: self.reads(value), source: None }
    }

    /// The variable of a loop over a collection of that size.
    pub fn element_of(&self, name: Name, source: Expr, size: &Size) -> Variable {
        let mut element = size.element();
        // The elements of one stored collection do not overlap, as those of a join do.
        let is_stored =
            matches!(source.view(), Var(..) | StateVar(..) | Members(..) | GetField(..) | GetPart(..));
        if is_stored && size.inner.covers(&size.length) {
            element.length = element.length.shared_by(name);
        }
        let reads = match size.place {
            Place::Call if !size.length.is_linear() => self.reads(source),
            _ => Reads { rows: vec![name], ..Reads::default() },
        };
        Variable { name, size: element, reads, source: Some(source) }
    }

    pub fn reads(&self, node: impl Branch<Lang = Lang>) -> Reads {
        let states = collect!(node, indexed { StateVar(name, _) => vec![name] });
        let columns = collect!(node, indexed { Cell(_, column, keys) if self.reads(keys).rows.is_empty() => self.declarations.states(column) });
        let mut reads = Reads { states: as_written([states, columns].concat().concat()), ..Reads::default() };
        for name in free_names(node) {
            let Some(Variable { reads: own, .. }) = self.variable(name) else {
                reads.arguments.push(name);
                continue;
            };
            reads.arguments.extend(&own.arguments);
            reads.states.extend(&own.states);
            reads.rows.extend(&own.rows);
        }
        let [arguments, states, rows] =
            [reads.arguments, reads.states, reads.rows].map(|names| names.into_iter().unique().collect());
        Reads { arguments, states, rows }
    }

    /// Notes a pass over a collection, if that may be as large as the state.
    pub fn note_scan(&mut self, size: &Size, cause: Cause, origin: Origin) {
        let (states, cause) = match &size.place {
            _ if !size.length.is_linear() => return,
            Place::Call => return,
            Place::State(states) => (states.clone(), cause),
            // A Bag would be scanned for these too.
            Place::List(name)
                if matches!(
                    cause,
                    Cause::Mixed(_) | Cause::Extern | Cause::Sum | Cause::PlainList | Cause::Loop
                ) =>
            {
                (vec![*name], cause)
            }
            Place::List(name) => (vec![*name], Cause::ListOrder),
            Place::Inside => (Vec::new(), Cause::Inside),
        };
        self.scans.push(Scan { states: as_written(states), cause, origin, span: None });
    }
}

/// Those of the state's names that no pass has made up.
pub fn as_written(mut states: Vec<Name>) -> Vec<Name> {
    states.retain(|name| name.serial() == 0);
    states
}

/// What it takes to compute a value, and how large that is.
#[derive(Default)]
pub struct Value {
    pub work: Amount,
    pub size: Size,
}

/// Why a loop's body may give no row.
#[derive(Clone)]
pub struct Gap {
    pub cause: Cause,
    pub origin: Origin,
    /// The rows that it depends on.
    pub rows: Vec<Name>,
}

/// Rows that come one by one.
#[derive(Default)]
pub struct Stream {
    /// The work that no row accounts for: finding the first, and all that is spent on those that are left out.
    pub setup: Amount,
    pub per_row: Amount,
    pub size: Size,
    /// If there are none, there is a row.
    pub gaps: Vec<Gap>,
}

impl Stream {
    pub fn after(self, work: Amount) -> Stream {
        Stream { setup: work + self.setup, ..self }
    }

    /// The rows of either, or of both.
    pub fn or(self, other: Stream) -> Stream {
        Stream {
            setup: self.setup + other.setup,
            per_row: self.per_row + other.per_row,
            size: self.size.or(other.size),
            gaps: [self.gaps, other.gaps].concat(),
        }
    }
}
