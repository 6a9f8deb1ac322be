//! Comprehensions, with each kind of condition that the optimizer tells apart.

use itertools::Itertools;
use passmill_ir::typed::*;
use passmill_ir::{Kind, element_type, has_none, held_type};

use super::writer::{Term, Writer, is_number, is_ordered, kind_of};

impl Writer {
    /// What a comprehension runs over: mostly a state variable.
    pub(super) fn source(&mut self, depth: u32) -> Term {
        let stored = self.any_stored();
        let stored = Term::new(stored.name, collection_type(stored.kind, stored.row));
        match self.visible(|ty| matches!(ty.view(), CollectionType(..) | MapType(..))) {
            _ if depth > 0 && self.strays() => self.any_collection(depth - 1),
            Some(other) if self.chance(20) => other,
            _ if depth > 0 && self.chance(3) => self.grouped(&stored),
            _ => stored,
        }
    }

    /// A comprehension over a source, perhaps joined with others. `head` has the rows.
    pub(super) fn select(
        &mut self,
        source: &Term,
        depth: u32,
        head: impl FnOnce(&mut Writer, &[Term]) -> Term,
    ) -> Term {
        let outer = self.locals.len();
        let (mut clauses, mut kind, mut source) = (Vec::new(), Kind::List, source.clone());
        loop {
            let row = self.local(element_type(source.ty));
            let earlier = self.locals[outer..].to_vec();
            self.locals.push(row.clone());
            let link = self.link(&row, &earlier).filter(|_| self.chance(75));
            let count =
                self.pick(if earlier.is_empty() { &[0, 1, 1, 1, 1, 2, 2, 3] } else { &[0, 0, 1][..] });
            let mut conditions = (0..count).map(|_| self.condition(&row, depth)).chain(link).collect_vec();
            self.rng.shuffle(&mut conditions);
            clauses.extend(self.clauses(&row, &source, conditions));
            kind = if kind_of(source.ty) == Some(Kind::List) { kind } else { Kind::Bag };
            if self.is_plain || depth == 0 || earlier.len() == 2 || !self.chance(33) {
                break;
            }
            source = self.source(0);
        }
        clauses.extend(self.binding_clauses(outer));
        let rows = self.locals[outer..].to_vec();
        let head = head(self, &rows);
        self.locals.truncate(outer);
        Term::new(self.hidden(format!("[{head} | {}]", clauses.join(", "))), collection_type(kind, head.ty))
    }

    /// Now and then, a clause that names a part of the rows from this local on, or draws from an optional one.
    fn binding_clauses(&mut self, outer: usize) -> Vec<String> {
        let rows = self.locals[outer..].to_vec();
        let (local, clause) = match self.path(&rows, has_none) {
            Some(optional) if self.chance(if held_type(optional.ty).is_some() { 35 } else { 4 }) => {
                let local = self.local(held_type(optional.ty).unwrap_or(optional.ty));
                (local.clone(), format!("{local} <- {optional}"))
            }
            _ if self.chance(8)
                && let Some(value) = self.attribute(&rows, |_| true) =>
            {
                let local = self.local(value.ty);
                (local.clone(), format!("let {local} = {value}"))
            }
            _ => return Vec::new(),
        };
        self.locals.push(local.clone());
        [clause].into_iter().chain(self.chance(40).then(|| self.condition(&local, 0))).collect()
    }

    /// A generator and its conditions, in one of their spellings.
    fn clauses(&mut self, row: &Term, source: &Term, mut conditions: Vec<String>) -> Vec<String> {
        if conditions.len() > 1 && self.chance(30) {
            conditions = vec![conditions.join(" and ")];
        }
        let generator = match conditions.pop_if(|_| self.chance(12)) {
            Some(inner) => format!("{row} <- [{row} | {row} <- {source}, {inner}]"),
            None => format!("{row} <- {source}"),
        };
        [generator].into_iter().chain(conditions).collect()
    }

    /// A part of a row, or something computed from its parts.
    pub(super) fn attribute(&mut self, rows: &[Term], wanted: impl Fn(Type) -> bool + Copy) -> Option<Term> {
        // A whole row makes a dull key, so it has one more hurdle.
        let narrow = |ty: Type| wanted(ty) && !matches!(ty.view(), RecordType(_));
        let path = self.path(rows, narrow).filter(|_| self.chance(90)).or_else(|| self.path(rows, wanted))?;
        Some(match self.path(rows, |ty| ty == path.ty) {
            Some(other) if is_number(path.ty) && self.chance(15) => {
                Term::new(format!("({path} {} {other})", self.pick(&["+", "-", "*"])), path.ty)
            }
            _ => path,
        })
    }

    /// What a row is compared with: a parameter, or something else that the row does not decide.
    fn given(&mut self, ty: Type) -> String {
        let state = self.state.clone();
        let other = match self.rng.u32(..12) {
            0 => self.path(&state, |found| found == ty).map(|path| path.text),
            1 if is_number(ty) => self.literal(ty).map(|step| format!("({} + {step})", self.parameter(ty))),
            2 => {
                let row = self.any_stored().row;
                let row = self.parameter(row);
                self.path(&[row], |found| found == ty).map(|path| path.text)
            }
            3 if ty == int_type() && self.strays() => Some(self.parameter(long_type()).text),
            _ => None,
        };
        other.unwrap_or_else(|| self.parameter(ty).text)
    }

    pub(super) fn condition(&mut self, row: &Term, depth: u32) -> String {
        let rows = [row.clone()];
        let part = self.attribute(&rows, |_| true).unwrap_or(row.clone());
        let holds_collection = self.path(&rows, |ty| kind_of(ty).is_some()).is_some();
        let special = match self.rng.u32(..if self.is_plain { 14 } else { 20 }) {
            _ if holds_collection && depth > 0 && self.chance(35) => Some(self.nested(row, depth - 1)),
            _ if part.ty == string_type() && self.chance(40) => {
                let given = self.given(part.ty);
                Some(self.string_test(&part.text, &given))
            }
            _ if let Some(held) = held_type(part.ty)
                && self.chance(50) =>
            {
                let other = if self.chance(50) { "none".into() } else { self.given(held) };
                Some(self.comparison(&part, &other))
            }
            8.. if self.is_plain => None,
            _ if self.strays() => Some(self.value(bool_type(), depth.max(1))),
            0..4 => self.attribute(&rows, is_ordered).map(|order| self.range(&order)),
            4..7 => self.literal(part.ty).map(|constant| self.comparison(&part, &constant)),
            7 => self.path(&rows, |ty| ty == bool_type()).map(|flag| flag.text),
            8 | 9 if depth > 0 => {
                let (first, second) = (self.condition(row, depth - 1), self.condition(row, 0));
                Some(if self.chance(80) {
                    format!("({first} or {second})")
                } else {
                    format!("({first} => {second})")
                })
            }
            10..13 if depth > 0 => Some(self.nested(row, depth - 1)),
            13 if self.chance(40)
                && let (Some(one), Some(other)) = (self.literal(part.ty), self.literal(part.ty)) =>
            {
                let list = format!("[{one}, {other}]");
                Some(format!("({part} in {})", if self.chance(50) { self.constant(&list) } else { list }))
            }
            13 => {
                let ty = collection_type(self.kind(), part.ty);
                Some(format!("({part} in {})", self.parameter(ty)))
            }
            16 | 17 => self.membership(row),
            14 => self
                .path(&rows, |ty| kind_of(ty).is_some())
                .map(|xs| format!("({} in {xs})", self.given(element_type(xs.ty)))),
            15 => {
                let given = self.given(part.ty);
                Some(self.comparison(&part, &given))
            }
            _ => None,
        };
        let text = special.unwrap_or_else(|| {
            let key = self.given(part.ty);
            self.compare(&part.text, "==", &key)
        });
        self.hidden(text)
    }

    /// Now and then assumes something of a parameter that the method does not need.
    pub(super) fn maybe_assume(&mut self) {
        if let Some(parameter) = self.rng.choice(&self.parameters).cloned().filter(|_| self.chance(12)) {
            let fact = self.membership(&parameter).filter(|_| self.chance(60));
            let fact = fact.unwrap_or_else(|| self.condition(&parameter, 1));
            self.assumptions.push(fact);
        }
    }

    /// That the state has, or lacks, some part of a row.
    fn membership(&mut self, row: &Term) -> Option<String> {
        self.stored.clone().iter().rev().find_map(|other| {
            let member = self.path(std::slice::from_ref(row), |ty| ty == other.row)?;
            let test = self.pick(&["in", "in", "not in"]);
            Some(format!("({}({member} {test} {}))", self.pick(&["", "not "]), other.name))
        })
    }

    fn range(&mut self, order: &Term) -> String {
        let sides = self.pick(&[&[["<", "<="]][..], &[[">", ">="]], &[[">", ">="], ["<", "<="]]]);
        let mut bounds = sides.iter().map(|ops| {
            let (op, bound) = (self.pick(ops), self.given(order.ty));
            self.compare(&order.text, op, &bound)
        });
        format!("({})", bounds.join(" and "))
    }

    /// A condition that joins a row with one of some others.
    fn link(&mut self, row: &Term, others: &[Term]) -> Option<String> {
        let shared = others.iter().flat_map(|other| self.paths(other)).map(|path| path.ty).collect_vec();
        let own = self.path(std::slice::from_ref(row), |ty| shared.contains(&ty))?;
        let other = self.path(others, |ty| ty == own.ty)?;
        Some(if self.chance(10) {
            self.comparison(&own, &other.text)
        } else {
            self.compare(&own.text, "==", &other.text)
        })
    }

    /// A condition on the rows of another collection that match this one.
    fn nested(&mut self, row: &Term, depth: u32) -> String {
        let own = self.path(std::slice::from_ref(row), |ty| kind_of(ty).is_some());
        let source = own.filter(|_| self.chance(70)).unwrap_or_else(|| self.source(0));
        let limit = if self.chance(70) { self.rng.u32(..3).to_string() } else { self.leaf(int_type()) };
        self.with_local(element_type(source.ty), |this, inner| {
            let link =
                this.link(inner, std::slice::from_ref(row)).filter(|_| !source.text.starts_with(&row.text));
            let filter = (link.is_none() || this.chance(40)).then(|| {
                this.membership(inner)
                    .filter(|_| link.is_none() && this.chance(60))
                    .unwrap_or_else(|| this.condition(inner, depth))
            });
            let clauses = [format!("{inner} <- {source}")].into_iter().chain(link).chain(filter).join(", ");
            let matching = format!("[{inner} | {clauses}]");
            match (this.rng.u32(..8), this.attribute(std::slice::from_ref(inner), is_number)) {
                (0, _) => format!("(empty {matching})"),
                (1, _) => format!("(all [{} | {clauses}])", this.condition(inner, 0)),
                (2 | 3, _) => {
                    let count = Term::new(this.count(&matching), int_type());
                    this.comparison(&count, &limit)
                }
                (4, Some(amount)) => {
                    let limit = this.literal(amount.ty).unwrap_or_default();
                    this.comparison(&Term::new(format!("(sum [{amount} | {clauses}])"), amount.ty), &limit)
                }
                (5, Some(amount))
                    if let Some(own) = this.path(std::slice::from_ref(row), |ty| ty == amount.ty) =>
                {
                    format!("({own} in [{amount} | {inner} <- {source}])")
                }
                _ => this.exists(&matching),
            }
        })
    }
}
