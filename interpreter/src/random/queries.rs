//! Queries: each way to consume a comprehension that the optimizer knows, and anything else.

use passmill_ir::typed::*;
use passmill_ir::{Kind, element_type, is_floating};

use super::scalars::key_type;
use super::writer::{Stored, Term, Writer, is_number, is_ordered};

/// How deep conditions nest.
const DEPTH: u32 = 2;

impl Writer {
    pub(super) fn queries(&mut self) {
        for _ in 0..self.rng.u32(1..=4) {
            self.is_plain = self.chance(45);
            let body = if self.chance(10) {
                format!("({}, {})", self.answer(), self.answer())
            } else {
                self.answer()
            };
            self.maybe_assume();
            self.method("query", "ask", body);
        }
        // Other state may go unread, which is a case too.
        for variable in self.state.clone() {
            if self.strays() {
                self.method("query", "show", variable.text);
            }
        }
    }

    fn answer(&mut self) -> String {
        if self.strays() {
            let ty = self.field_type();
            return if self.chance(70) { self.value(ty, 3) } else { self.any_collection(3).text };
        }
        let stored = self.any_stored();
        match self.rng.u32(..32) {
            22..25 => self.sorted_by_key(&stored),
            25 | 26 => self.groups(),
            27 if let Some(reached) = self.reached(|_| true) => match self.rng.u32(..4) {
                0 => self.count(&reached.text),
                1 => format!("({} in {reached})", self.parameter(element_type(reached.ty))),
                _ => reached.text,
            },
            28 => format!("avg({})", self.attributes(is_number)),
            29 => format!("({} {})", self.pick(&["min?", "max?"]), self.attributes(is_ordered)),
            30 | 31 => {
                let (xs, key) = self.ranked_rows(&stored);
                match key {
                    Some(key) => format!("({} {key} {xs})", self.pick(&["argmin?", "argmax?"])),
                    None => self.optional(stored.row, DEPTH),
                }
            }
            0 => format!("({} in {})", self.parameter(stored.row), stored.name),
            1 | 2 if stored.keyed => self.lookup(&stored),
            1..5 => self.attributes(|_| true).text,
            5 | 6 => {
                let xs = self.attributes(|_| true);
                if self.chance(70) {
                    self.exists(&xs.text)
                } else {
                    format!("({} in {xs})", self.parameter(element_type(xs.ty)))
                }
            }
            7..10 => {
                let xs = self.attributes(|_| true);
                let xs = self.maybe_distinct(xs.text, 25);
                self.count(&xs)
            }
            10..13 => self.sum(),
            13 | 14 => {
                let (xs, keyword) = (self.attributes(is_ordered), self.pick(&["min", "max"]));
                self.guarded(&xs, element_type(xs.ty), |xs| format!("({keyword} {xs})"))
            }
            15 => self.best(),
            16 => format!("(distinct {})", self.attributes(|_| true)),
            _ => self.sorted(),
        }
    }

    /// A comprehension of parts of the rows, whose type is wanted.
    pub(super) fn attributes(&mut self, wanted: impl Fn(Type) -> bool + Copy) -> Term {
        let source = self.source(DEPTH);
        self.select(&source, DEPTH, |this, rows| {
            let [first, second] =
                [(); 2].map(|()| this.attribute(rows, wanted).unwrap_or(Term::new("1", int_type())));
            let pair = Term::new(format!("({first}, {second})"), tuple_type([first.ty, second.ty]));
            let whole = this.pick(rows);
            match this.rng.u32(..10) {
                0 if wanted(pair.ty) => pair,
                1..5 if wanted(whole.ty) => whole,
                _ => first,
            }
        })
    }

    fn maybe_distinct(&mut self, xs: String, percent: u32) -> String {
        if self.chance(percent) { format!("(distinct {xs})") } else { xs }
    }

    fn lookup(&mut self, stored: &Stored) -> String {
        self.with_local(stored.row, |this, row| {
            let (id, key) = (this.id(row).expect("a keyed row has an id"), this.parameter(int_type()));
            let filter =
                if this.chance(25) { format!(", {}", this.condition(row, 0)) } else { String::new() };
            let shown = this.path(std::slice::from_ref(row), |_| true).unwrap_or(row.clone());
            let rest =
                format!("{row} <- {}, {}{filter}", stored.name, this.compare(&id.text, "==", &key.text));
            match this.rng.bool() {
                true => format!("({} [{shown} | {rest}])", this.pick(&["the", "the?"])),
                false => shown.text.replacen(&row.text, &format!("(the [{row} | {rest}])"), 1),
            }
        })
    }

    fn sum(&mut self) -> String {
        let source = self.source(DEPTH);
        let terms = self.select(&source, DEPTH, |this, rows| {
            let float = this.attribute(&rows[..1], is_floating).filter(|_| this.chance(60));
            let first =
                float.or_else(|| this.attribute(&rows[..1], is_number)).unwrap_or(Term::new("2", int_type()));
            let second = match this.path(&rows[rows.len() - 1..], |ty| ty == first.ty) {
                Some(second) if rows.len() > 1 => second,
                _ if this.chance(15) => this.parameter(first.ty),
                _ => return first,
            };
            Term::new(format!("({first} {} {second})", this.pick(&["*", "*", "+", "-"])), first.ty)
        });
        format!("(sum {})", self.maybe_distinct(terms.text, 8))
    }

    /// `argmin` or `argmax`. Any of a tie is right, so it shows only the key, and that the row is a member.
    fn best(&mut self) -> String {
        let (xs, keyword) = (self.attributes(|ty| !is_number(ty)), self.pick(&["argmin", "argmax"]));
        let x = Term::new(self.name("x"), element_type(xs.ty));
        let key = self.attribute(std::slice::from_ref(&x), is_ordered).unwrap_or(Term::new("0", int_type()));
        let (shown, ty) = match xs.ty.view() {
            CollectionType(Kind::List, _) => (x.text.clone(), x.ty),
            _ if self.chance(30) => (format!("({key}, ({x} in {xs}))"), tuple_type([key.ty, bool_type()])),
            _ => (key.text.clone(), key.ty),
        };
        let key = format!("{{{x} -> {}{key}}}", self.pick(&["", "", "desc "]));
        self.guarded(&xs, ty, |xs| format!("(let {{{x} = ({keyword} {key} {xs})}} in {shown})"))
    }

    /// Something of a type that needs a collection not to be empty.
    fn guarded(&mut self, xs: &Term, ty: Type, needing: impl FnOnce(&str) -> String) -> String {
        match self.rng.u32(..4) {
            0 | 1 => {
                let exists = self.exists(&xs.text);
                self.assumptions.push(exists);
                needing(&xs.text)
            }
            2 => format!("((empty {xs}) ? {} : {})", self.leaf(ty), needing(&xs.text)),
            _ => {
                let (name, otherwise) = (self.name("x"), self.leaf(ty));
                format!(
                    "(let {{{name} = {xs}}} in ({} ? {} : {otherwise}))",
                    self.exists(&name),
                    needing(&name)
                )
            }
        }
    }

    fn sorted(&mut self) -> String {
        let xs = self.attributes(is_ordered);
        let sorted = format!("(sorted {} {})", self.direction(), self.maybe_distinct(xs.text, 15));
        self.part_of(sorted)
    }

    fn sorted_by_key(&mut self, stored: &Stored) -> String {
        if let (xs, Some(key)) = self.ranked_rows(stored) {
            return self.part_of(format!("(sorted {key} {xs})"));
        }
        // Ties may come in any order, so this shows only their keys.
        let xs = self.attributes(|_| true);
        let x = self.pattern(element_type(xs.ty));
        let parts = self.key_parts(&x);
        let sorted = format!("(sorted {} {xs})", self.key(&x, &parts));
        let sorted = if self.chance(50) { self.sliced(&sorted) } else { sorted };
        format!("[({}) | {x} <- {sorted}]", parts.join(", "))
    }

    fn groups(&mut self) -> String {
        let xs = self.attributes(|_| true);
        let groups = self.grouped(&xs);
        let (key, members) = (self.name("x"), self.name("x"));
        let summary = self.with_local(element_type(xs.ty), |this, x| {
            match (this.rng.u32(..4), this.attribute(std::slice::from_ref(x), is_number)) {
                (0 | 1, Some(amount)) => {
                    format!("{}([{amount} | {x} <- {members}])", this.pick(&["sum", "max", "min?", "avg"]))
                }
                _ => this.count(&members),
            }
        });
        match self.rng.u32(..8) {
            0 => groups.text,
            1 => format!("(len {groups})"),
            2 => format!("{groups}[{}]", self.parameter(key_type(groups.ty))),
            3 => format!("{groups}.get({})", self.parameter(key_type(groups.ty))),
            4 => format!("[{summary} | (_, {members}) <- {groups}]"),
            _ => format!("[({key}, {summary}) | ({key}, {members}) <- {groups}]"),
        }
    }

    /// An element or a slice of a List, or all of it.
    fn part_of(&mut self, sorted: String) -> String {
        match self.rng.u32(..7) {
            0 | 1 => format!("{sorted}[{}]", self.parameter(int_type())),
            2 => format!("{sorted}[{}]", self.rng.u32(..2)),
            3 | 4 => self.sliced(&sorted),
            _ => sorted,
        }
    }
}
