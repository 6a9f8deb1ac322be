//! A scan, told in the words of the spec: what is scanned, why, and what to write instead.

use itertools::Itertools;
use passmill_framework::origin::Origin;
use passmill_framework::{Name, Span};

/// A loop that may visit all of a collection.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Scan {
    /// The state whose rows it visits; none for a collection inside a row.
    pub(super) states: Vec<Name>,
    pub(super) cause: Cause,
    /// That of the condition or the operation that is to blame.
    pub origin: Origin,
    /// The one of its spans that shows it best.
    pub span: Option<Span>,
}

/// The names are those of the arguments and the state that are involved, as far as the spec has them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    /// A condition has the row and those on one side.
    Mixed(Vec<Name>),
    /// A condition looks something up by both the row and those.
    Correlated(Vec<Name>),
    /// A condition on a part of a String.
    Text,
    Unequal,
    SecondRange,
    Extern,
    /// Any other condition.
    Untracked,
    /// A row of a join may have no partner in those.
    Unmatched(Vec<Name>),
    ListOrder,
    /// A slice of a List that has no relation beside it is added up.
    PlainList,
    /// The collection is inside a row, a handle or a Map's value.
    Inside,
    Sum,
    Best,
    Sort,
    Distinct,
    /// A slice or an index counts its way to the first row that it wants.
    Skip,
    /// `-` or `==` of collections.
    Compare,
    /// The rows are stored, to be used as a value.
    Copy,
    /// An op runs statements for each row.
    Loop,
}

fn listed(names: &[Name]) -> String {
    match names {
        [] => "other state".to_owned(),
        _ => names.iter().map(|name| format!("`{}`", name.as_str())).unique().join(" and "),
    }
}

impl Scan {
    /// A query that is written out where it is called has the call's span too, which says less.
    pub(super) fn within(self, method: Origin) -> Scan {
        let (spans, home) = (self.origin.spans(), method.spans());
        let called = spans.iter().find(|span| home.iter().all(|own| own.item != span.item));
        Scan { span: called.or(spans.last()).copied(), ..self }
    }

    /// What it scans and why. `quote` is the spec's text at its origin.
    pub fn describe(&self, quote: Option<&str>) -> String {
        let scanned = if self.states.is_empty() { "a collection".to_owned() } else { listed(&self.states) };
        if self.cause == Cause::Loop {
            return format!("goes over {scanned}: {}", self.why());
        }
        let quote = quote.map(|quote| format!(" for `{quote}`")).unwrap_or_default();
        format!("scans {scanned}{quote}: {}", self.why())
    }

    fn why(&self) -> String {
        let why = match &self.cause {
            Cause::Mixed(names) => return format!("the condition mixes the row with {}", listed(names)),
            Cause::Correlated(names) => {
                return format!(
                    "the condition is a search of its own, by both the row and {}",
                    listed(names)
                );
            }
            Cause::Unmatched(names) => return format!("a row may have no partner in {}", listed(names)),
            Cause::Text => "no index finds that part of a String",
            Cause::Unequal => "an index finds the rows that match a value, not those that do not",
            Cause::SecondRange => "an index has one order, and it is that of another value",
            Cause::Extern => {
                "an extern's text may read anything that it is given, or fail outside its conditions"
            }
            Cause::Untracked => "no index follows that condition as the state changes",
            Cause::ListOrder => "no index keeps a List's order",
            Cause::PlainList => "the List stays a plain array, since an op rearranges it or promises O(1)",
            Cause::Inside => "a collection inside a row, a handle or a Map's value has no index",
            Cause::Sum => "no index keeps that total",
            Cause::Best => "no index has those rows in the order of that value",
            Cause::Sort => "no index has those rows in that order, so they are sorted at each call",
            Cause::Distinct => "no index keeps those values without their repeats",
            Cause::Skip => "it counts its way to the first position that is wanted",
            Cause::Compare => "`-` and `==` read both collections whole",
            Cause::Copy => "it makes a collection of all those rows",
            Cause::Loop => "it may have to change each row, or what an index holds of it",
        };
        why.to_owned()
    }

    /// A rewording that needs no scan, if there is one.
    pub fn help(&self) -> Option<String> {
        let help = match &self.cause {
            Cause::Mixed(names) => {
                let names = listed(names);
                return Some(format!(
                    "compare a value of the row alone with a value of {names} alone, or use a constant"
                ));
            }
            Cause::Correlated(names) => {
                return Some(format!(
                    "have the inner search depend on the row alone, or on {} alone",
                    listed(names)
                ));
            }
            Cause::Unmatched(_) => "keep the joined rows in a collection of their own, and query that",
            Cause::Text => {
                "keep the part that is searched for in a field of the row, and compare that with `==`"
            }
            Cause::Unequal => "ask for the rows that do match, or for a count, which needs no scan",
            Cause::SecondRange => "bound one value only, and compare the others with `==` or with constants",
            Cause::Extern => {
                "write the extern as an expression of this language, or give it fields and test it first"
            }
            Cause::Untracked => "keep its result in a field of the row, and test that field",
            Cause::ListOrder => "if the order does not matter, declare a Bag or a Set",
            Cause::PlainList => "let its ops cost O(log n), and change it only at its ends or by position",
            Cause::Inside => {
                "keep its elements in state of their own, as a Set or Bag of pairs `(owner, element)`"
            }
            Cause::Sum => "sum a value of the row alone, and do the rest to the total",
            Cause::Best | Cause::Sort => {
                "order by fields of the row alone, and select the rows only with `==` or with constants"
            }
            Cause::Distinct => {
                "take `distinct` of one collection's fields, and select its rows only with `==`"
            }
            Cause::Skip => "start from a value, as in `x > last`, and slice from 0",
            Cause::Compare => "run over the smaller one, as in `[x | x <- few, x not in many]`",
            Cause::Copy => "write the comprehension where it is counted, searched or given back",
            Cause::Loop => return None,
        };
        Some(help.to_owned())
    }
}
