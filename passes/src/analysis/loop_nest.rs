//! The normal form of a comprehension, which is a select-project-join block: sources, conditions, and what each match gives.

use passmill_framework::{Name, free_names, freshen, substitute};
use passmill_ir::viewed::*;
use passmill_ir::{BinOp, End, Kind, element_type, type_of};

use super::terms::{has_extern, kind_of, larger_than, mentions, operands, replace};

const MOST_UNNAMED: usize = 400;

/// A variable, and the collection that it runs over.
#[derive(Clone, Copy, PartialEq)]
pub struct Source {
    pub name: Name,
    pub collection: Expr,
}

impl Source {
    pub fn variable(self) -> Expr {
        var(self.name, element_type(type_of(self.collection)))
    }
}

/// Nested loops and their conditions, in any order. Its binders all differ.
#[derive(Clone)]
pub struct LoopNest {
    pub sources: Vec<Source>,
    pub conditions: Vec<Expr>,
    pub tail: Rows,
}

impl LoopNest {
    pub fn of(rows: Rows) -> LoopNest {
        let mut nest = LoopNest { sources: Vec::new(), conditions: Vec::new(), tail: rows };
        loop {
            match nest.tail.view() {
                For(name, collection, rest) => {
                    nest.sources.push(Source { name, collection });
                    nest.tail = rest;
                }
                When(condition, rest) => {
                    nest.conditions.push(condition);
                    nest.tail = rest;
                }
                _ => return nest,
            }
        }
    }

    /// Likewise, with its value in the place of each name that would hide the rest, unless that makes it too large.
    pub fn unnamed(rows: Rows) -> Option<LoopNest> {
        let nest = LoopNest::of(rows);
        let With(..) = nest.tail.view() else { return Some(nest) };
        LoopNest::unnamed(freshen(nest.inlined(|_| true).filter(|rows| !larger_than(*rows, MOST_UNNAMED))?))
    }

    /// The rows with its value in the place of the name that ends the nest. Their binders may repeat.
    pub fn inlined(&self, may_repeat: impl FnOnce(Expr) -> bool) -> Option<Rows> {
        let With(name, value, rest) = self.tail.view() else { return None };
        (!has_extern(value) && may_repeat(value))
            .then(|| LoopNest { tail: substitute(rest, name, value), ..self.clone() }.rows())
    }

    /// Rows again, with each condition as early as its variables allow.
    pub fn rows(&self) -> Rows {
        let mut latest = 0;
        let mut level = |condition: Expr| {
            let last = self.sources.iter().rposition(|source| mentions(condition, &[source.name]));
            let own = last.map_or(0, |at| at + 1);
            latest = latest.max(own);
            if has_extern(condition) { latest } else { own }
        };
        let placed: Vec<(usize, Expr)> =
            self.conditions.iter().map(|&condition| (level(condition), condition)).collect();
        (0..=self.sources.len()).rev().fold(self.tail, |inner, level| {
            let here = placed.iter().rev().filter(|(own, _)| *own == level);
            let rows = here.fold(inner, |rows, (_, condition)| when(*condition, rows));
            level
                .checked_sub(1)
                .map_or(rows, |at| for_(self.sources[at].name, self.sources[at].collection, rows))
        })
    }

    /// Whether [`Self::rows`] starts with a loop, and not with a condition on no row. Most nests need not be built to tell.
    pub fn starts_with_loop(&self) -> bool {
        let names = self.names();
        let is_plain = self.sources.iter().all(|source| matches!(source.collection.view(), StateVar(..)))
            && self.conditions.iter().all(|condition| mentions(*condition, &names))
            && self.head().is_some();
        is_plain && !names.is_empty() || matches!(self.rows().view(), For(..))
    }

    pub fn has_extern(&self) -> bool {
        let sources = self.sources.iter().map(|source| source.collection);
        sources.chain(self.conditions.iter().copied()).any(has_extern) || has_extern(self.tail)
    }

    pub fn names(&self) -> Vec<Name> {
        self.sources.iter().map(|source| source.name).collect()
    }

    /// Whether a source has an order.
    pub fn reads_list(&self) -> bool {
        self.sources.iter().any(|source| kind_of(source.collection) == Some(Kind::List))
    }

    /// Whether nothing is promised about the order of the rows.
    pub fn has_no_order(&self) -> bool {
        !self.reads_list() && self.head().is_some()
    }

    /// The value of each row, if a match gives just one.
    pub fn head(&self) -> Option<Expr> {
        if let One(head) = self.tail.view() { Some(head) } else { None }
    }

    pub fn giving(&self, head: Expr) -> LoopNest {
        LoopNest { tail: one(head), ..self.clone() }
    }

    /// The least or greatest of a value, over the matches.
    pub fn farthest(&self, end: End, value: Expr) -> Expr {
        best(end, freshen(self.giving(make_tuple([value; 2])).rows()))
    }

    pub fn and(&self, conditions: impl IntoIterator<Item = Expr>) -> LoopNest {
        let mut nest = self.clone();
        let parts = conditions.into_iter().flat_map(|condition| operands(BinOp::And, condition));
        nest.conditions.extend(parts.filter(|part| *part != bool(true)));
        nest
    }

    /// With other conditions in the place of one.
    pub fn swapping(&self, at: usize, conditions: impl IntoIterator<Item = Expr>) -> LoopNest {
        let mut nest = self.clone();
        nest.conditions
            .splice(at..=at, conditions.into_iter().flat_map(|condition| operands(BinOp::And, condition)));
        nest
    }

    pub fn replacing(&self, pairs: &[(Expr, Expr)]) -> LoopNest {
        self.map(|expr| replace(expr, pairs), replace(self.tail, pairs))
    }

    /// The matches in which a source gives this one row.
    pub fn fixing(&self, name: Name, row: Expr) -> LoopNest {
        let mut nest = self.map(|expr| substitute(expr, name, row), substitute(self.tail, name, row));
        nest.sources.retain(|source| source.name != name);
        nest
    }

    fn map(&self, change: impl Fn(Expr) -> Expr, tail: Rows) -> LoopNest {
        let sources =
            self.sources.iter().map(|source| Source { collection: change(source.collection), ..*source });
        LoopNest { sources: sources.collect(), conditions: Vec::new(), tail }
            .and(self.conditions.iter().copied().map(&change))
    }

    /// The variables of the root and of the sources that run over parts of it alone.
    pub fn owned_by(&self, root: Name) -> Vec<Name> {
        let (all, mut owned) = (self.names(), vec![root]);
        for source in &self.sources {
            let free = free_names(source.collection);
            if mentions(source.collection, &all) && free.iter().all(|name| owned.contains(name)) {
                owned.push(source.name);
            }
        }
        owned
    }

    /// Just these sources, and the conditions that mention them.
    pub fn restricted_to(&self, names: &[Name], head: Expr) -> LoopNest {
        LoopNest {
            sources: self.sources.iter().filter(|source| names.contains(&source.name)).copied().collect(),
            conditions: self
                .conditions
                .iter()
                .filter(|condition| mentions(**condition, names))
                .copied()
                .collect(),
            tail: one(head),
        }
    }

    /// The variables, by the connected components of the join graph. Sources, conditions and `also` are its edges.
    pub fn components(&self, also: &[Expr]) -> Vec<Vec<Name>> {
        let mut groups: Vec<Vec<Name>> = self.sources.iter().map(|source| vec![source.name]).collect();
        if groups.len() < 2 {
            return groups;
        }
        let owners = self.sources.iter().map(|source| make_tuple([source.variable(), source.collection]));
        for link in owners.chain(self.conditions.iter().copied()).chain(also.iter().copied()) {
            let free = free_names(link);
            let linked = |group: &Vec<Name>| group.iter().any(|name| free.contains(name));
            if let Some(first) = groups.iter().position(linked) {
                let joined = groups.extract_if(.., |group| linked(group)).flatten().collect();
                groups.insert(first, joined);
            }
        }
        groups
    }
}
