//! Queries: each way to consume a comprehension that the optimizer knows, and anything else.

use passmill_ir::element_type;
use passmill_ir::typed::*;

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
        match self.rng.u32(..22) {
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
            16..21 => self.sorted(),
            _ => format!("(distinct {})", self.attributes(|_| true)),
        }
    }

    /// A comprehension of parts of the rows, whose type is wanted.
    fn attributes(&mut self, wanted: impl Fn(Type) -> bool + Copy) -> Term {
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
                true => format!("(the [{shown} | {rest}])"),
                false => shown.text.replacen(&row.text, &format!("(the [{row} | {rest}])"), 1),
            }
        })
    }

    fn sum(&mut self) -> String {
        let source = self.source(DEPTH);
        let terms = self.select(&source, DEPTH, |this, rows| {
            let float = this.attribute(&rows[..1], |ty| ty == float_type()).filter(|_| this.chance(60));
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
            CollectionType(passmill_ir::Kind::List, _) => (x.text.clone(), x.ty),
            _ if self.chance(30) => (format!("({key}, ({x} in {xs}))"), tuple_type([key.ty, bool_type()])),
            _ => (key.text.clone(), key.ty),
        };
        self.guarded(&xs, ty, |xs| format!("(let {{{x} = ({keyword} {{{x} -> {key}}} {xs})}} in {shown})"))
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
        match self.rng.u32(..7) {
            0 | 1 => format!("{sorted}[{}]", self.parameter(int_type())),
            2 => format!("{sorted}[{}]", self.rng.u32(..2)),
            3 | 4 => self.sliced(&sorted),
            _ => sorted,
        }
    }
}
