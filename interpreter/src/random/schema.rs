//! Types, state and invariants.

use itertools::Itertools;
use passmill_framework::Name;
use passmill_ir::typed::*;
use passmill_ir::{Kind, element_type, optional_type};

use super::writer::{Stored, Term, Writer, kind_of};

/// Some are reserved in a target.
const FIELDS: [&str; 10] = ["amount", "class", "end", "group", "key", "match", "new", "rank", "self", "size"];

impl Writer {
    pub(super) fn schema(&mut self) {
        self.alias("Color", color());
        self.items.push("extern times(a : Int, b : Int) : Int = \"{a} * {b}\"".into());
        let mut rows = Vec::new();
        for _ in 0..self.rng.u32(1..=3) {
            rows.push(self.row_type());
        }
        for _ in 0..self.pick(&[1, 1, 2, 2, 3]) {
            // The last type can reach the others.
            let row = if self.stored.is_empty() { rows[rows.len() - 1] } else { self.pick(&rows) };
            self.store(row);
        }
        // What rows hold may also be held by the state, as the literals of clauses are.
        let parts = self.paths(&Term::new("x", self.stored[0].row));
        for inner in parts.iter().filter(|part| kind_of(part.ty).is_some()).take(1) {
            self.store(element_type(inner.ty));
        }
        for _ in 0..self.pick(&[0, 0, 1, 2]) {
            let ty = if self.chance(25) { self.pick(&rows) } else { self.scalar_type() };
            let ty = if self.chance(15) { optional_type(ty) } else { ty };
            self.declare("v", ty);
        }
        if self.chance(10) {
            let parts = [self.scalar_type(), collection_type(self.kind(), self.pick(&rows))];
            self.declare("v", tuple_type(parts));
        }
        if self.chance(10) || self.strays() {
            let (key, value) = (self.field_type(), self.field_type());
            self.declare("m", map_type(key, value));
        }
    }

    pub(super) fn scalar_type(&mut self) -> Type {
        match self.rng.u32(..20) {
            0 | 1 => bool_type(),
            2 | 3 => long_type(),
            4 | 5 | 9 => float_type(),
            10 | 11 => double_type(),
            6 | 12 | 13 => string_type(),
            7 | 8 => color(),
            _ => int_type(),
        }
    }

    pub(super) fn field_type(&mut self) -> Type {
        let handle = self.rng.choice(self.vals.keys()).copied();
        match (self.rng.u32(..24), handle) {
            (0..5, Some(name)) => handle_type(name),
            (5, _) => tuple_type([self.scalar_type(), self.scalar_type()]),
            (6 | 7, _) => collection_type(self.kind(), self.field_type()),
            (8, _) if self.strays() => native_type("long".into()),
            (9, _) if self.strays() => map_type(self.scalar_type(), self.scalar_type()),
            (10 | 11, _) => optional_type(self.scalar_type()),
            (12, _) => optional_type(self.field_type()),
            _ => self.scalar_type(),
        }
    }

    pub(super) fn kind(&mut self) -> Kind {
        self.pick(&[Kind::Bag, Kind::Bag, Kind::Bag, Kind::Set, Kind::Set, Kind::List])
    }

    fn row_type(&mut self) -> Type {
        match self.rng.u32(..12) {
            0 => self.field_type(),
            10 | 11 => collection_type(self.kind(), self.scalar_type()),
            1 => tuple_type([self.scalar_type(), self.field_type()]),
            2..5 => {
                let (name, record) = (self.name("Row"), self.record());
                self.alias(&name, record)
            }
            _ => {
                let name = Name::new(&self.name("Item"));
                // Known early, a handle type may refer to itself.
                if self.strays() {
                    self.vals.insert(name, int_type());
                }
                let val = if self.chance(10) { self.scalar_type() } else { self.record() };
                self.vals.insert(name, val);
                self.items.push(format!("handletype {name} = {}", self.spell(val)));
                handle_type(name)
            }
        }
    }

    fn record(&mut self) -> Type {
        let count = self.rng.usize(1..=4);
        let names = self.rng.choose_multiple(FIELDS, count);
        let fields = names.into_iter().map(|name| field_type(name.into(), self.field_type())).collect_vec();
        record_type([field_type("id".into(), int_type())].into_iter().chain(fields))
    }

    fn alias(&mut self, name: &str, ty: Type) -> Type {
        self.items.push(format!("type {name} = {}", self.spell_out(ty)));
        self.aliases.insert(ty, name.into());
        ty
    }

    fn declare(&mut self, stem: &str, ty: Type) -> String {
        let name = self.name(stem);
        self.items.push(format!("state {name} : {}", self.spell(ty)));
        self.state.push(Term::new(&name, ty));
        name
    }

    fn store(&mut self, row: Type) {
        let kind = self.kind();
        let name = self.declare("xs", collection_type(kind, row));
        let id = self.id(&Term::new("x", row)).filter(|_| self.chance(35));
        self.items.extend(id.iter().map(|id| format!("invariant unique [{id} | x <- {name}];")));
        self.stored.push(Stored { name, kind, row, keyed: id.is_some() });
    }
}

fn color() -> Type {
    enum_type(["Red", "Green", "Blue"].map(Name::new))
}
