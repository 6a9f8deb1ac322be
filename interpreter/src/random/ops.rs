//! Ops. None breaks an invariant: an `id` enters a keyed collection only when that lacks it.

use itertools::Itertools;
use passmill_ir::typed::*;
use passmill_ir::{Kind, element_type, has_none, held_type};

use super::scalars::key_type;
use super::writer::{Stored, Term, Writer, kind_of};

impl Writer {
    pub(super) fn ops(&mut self) {
        for stored in self.stored.clone() {
            self.op("op", "add", 15, |this| this.add(&stored));
            if self.chance(85) {
                self.op("op", "remove", 15, |this| this.remove(&stored));
            }
        }
        for handle in self.vals.keys().copied().collect_vec() {
            for _ in 0..self.pick(&[0, 1, 2, 3]) {
                let writes = self.write_through(handle_type(handle));
                self.maybe_assume();
                self.method("op", "write", writes);
            }
        }
        for variable in self.state.clone().into_iter().skip(self.stored.len()) {
            let has_parts = self.paths(&variable).len() > 1 || matches!(variable.ty.view(), MapType(..));
            for _ in 0..1 + usize::from(has_parts) {
                let change = self.change_under(&variable, 0);
                self.method("op", "set", change);
            }
        }
        if self.chance(40) {
            self.op("op", "steps", 15, Writer::steps);
        }
        if self.chance(20) {
            self.op("private op", "inner", 50, |this| this.statements(1));
            self.op("op", "outer", 50, |this| this.call(this.callable[this.callable.len() - 1].clone(), 1));
        }
        if self.chance(35) {
            let loops = self.tallying_loop();
            self.method("op", "sweep", loops);
        }
        for _ in 0..2 {
            if self.chance(20) || self.strays() {
                self.op("op", "mix", 40, |this| {
                    let statements = this.statements(2);
                    this.maybe_assume();
                    statements
                });
            }
        }
    }

    /// Adds an op, which by this chance has a result.
    fn op(&mut self, keyword: &str, stem: &str, percent: u32, body: impl FnOnce(&mut Writer) -> String) {
        self.result = self.chance(percent).then(|| match self.visible(|_| true) {
            Some(seen) if self.chance(40) => seen.ty,
            _ => self.field_type(),
        });
        let mut body = body(self);
        if self.result.is_some() {
            body = format!("{body} {}", self.return_());
        }
        self.method(keyword, stem, body);
    }

    fn add(&mut self, stored: &Stored) -> String {
        let (row, xs) = (self.parameter(stored.row), &stored.name);
        let verb =
            if stored.kind == Kind::List { self.pick(&["add", "add_front", "add_back"]) } else { "add" };
        let add = match self.rng.u32(..10) {
            0 => format!("{xs} = {xs} + [{row}];"),
            1 => format!("{xs} += [{row}];"),
            _ => format!("{xs}.{verb}({row});"),
        };
        let absent = match self.id(&row) {
            Some(id) if stored.keyed => self.lacks(stored, &id),
            _ if self.chance(25) => format!("(not ({row} in {xs}))"),
            _ => return add,
        };
        self.only_if(absent, add)
    }

    fn remove(&mut self, stored: &Stored) -> String {
        let xs = Term::new(&stored.name, collection_type(stored.kind, stored.row));
        if self.chance(35) {
            return self.removal(&xs);
        }
        let row = self.parameter(stored.row);
        let remove = format!("{xs}.remove({row});");
        if self.chance(30) { self.only_if(format!("({row} in {xs})"), remove) } else { remove }
    }

    /// Several changes to two rows that may be one, after which what was assumed of them may not hold.
    fn steps(&mut self) -> String {
        let ty = self.any_stored().row;
        let holders = self.stored.iter().filter(|stored| stored.row == ty).cloned().collect_vec();
        let rows = [self.parameter(ty), self.parameter(ty)];
        let mut steps = Vec::new();
        for _ in 0..self.rng.u32(2..=5) {
            let (row, Stored { name: xs, keyed, .. }) = (self.pick(&rows), self.pick(&holders));
            let step = match self.rng.u32(..10) {
                0 => format!("{}{row} = {};", self.pick(&["let ", ""]), self.leaf(ty)),
                1..4 if !keyed => format!("{xs}.add({row});"),
                4..7 if matches!(ty.view(), HandleType(_)) => self.change_under(&row, 0),
                _ => format!("{xs}.remove({row});"),
            };
            let fact = format!("({}({} in {xs}))", self.pick(&["", "", "not "]), self.pick(&rows));
            steps.push(if self.chance(40) { self.only_if(fact, step) } else { step });
        }
        steps.join(" ")
    }

    fn only_if(&mut self, condition: String, statement: String) -> String {
        if self.chance(35) {
            return format!("if {condition} {{ {statement} }}");
        }
        self.assumptions.push(condition);
        statement
    }

    /// That no row of a keyed collection has this id.
    fn lacks(&mut self, stored: &Stored, id: &Term) -> String {
        let (x, xs) = (Term::new(self.name("x"), stored.row), &stored.name);
        let own = self.id(&x).expect("a keyed row has an id");
        match self.rng.u32(..5) {
            4 => format!("({id} not in [{own} | {x} <- {xs}])"),
            0 => format!("(all [{own} != {id} | {x} <- {xs}])"),
            1 => format!("(empty [{x} | {x} <- {xs}, {own} == {id}])"),
            _ => format!("(not ({id} in [{own} | {x} <- {xs}]))"),
        }
    }

    fn write_through(&mut self, ty: Type) -> String {
        let handle = self.parameter(ty);
        let holders = self.stored.iter().filter(|stored| stored.row == ty).cloned().collect_vec();
        if let Some(stored) = self.rng.choice(&holders).filter(|_| self.chance(25)) {
            self.assumptions.push(format!("{handle} in {}", stored.name));
        }
        match self.id(&handle) {
            Some(id) if self.chance(15) => {
                let new = self.parameter(int_type());
                let free = holders
                    .iter()
                    .filter(|stored| stored.keyed)
                    .map(|stored| self.lacks(stored, &new))
                    .collect_vec();
                self.assumptions.extend(free);
                format!("{id} = {new};")
            }
            _ => (0..self.pick(&[1, 1, 1, 2, 3])).map(|_| self.change_under(&handle, 0)).join(" "),
        }
    }

    pub(super) fn statements(&mut self, depth: u32) -> String {
        (0..self.rng.u32(1..=3)).map(|_| self.statement(depth)).join(" ")
    }

    fn statement(&mut self, depth: u32) -> String {
        match (self.rng.u32(..15), depth.checked_sub(1)) {
            (10.., _) if let Some(control) = self.control(depth) => control,
            (0 | 1, Some(depth)) => {
                let branch = |this: &mut Writer| {
                    format!("if {} {{ {} }}", this.value(bool_type(), 2), this.statements(depth))
                };
                match self.rng.u32(..4) {
                    0 => format!("{} else {}", branch(self), branch(self)),
                    1 => format!("{} else {{ {} }}", branch(self), self.statements(depth)),
                    _ => branch(self),
                }
            }
            (2 | 3, Some(depth)) => {
                let ty = self.visible(|_| true).map_or(int_type(), |path| path.ty);
                let value = match self.chance(30) {
                    true => format!(": {} = {}", self.spell(ty), self.stored_value(ty, 1)),
                    false => format!("= {}", self.stable_value(ty, 1)),
                };
                self.with_local(ty, |this, x| format!("let {x} {value}; {}", this.statements(depth)))
            }
            (4..7, _) if let Some(name) = self.rng.choice(self.vals.keys()).copied() => {
                let handle = Term::new(self.leaf(handle_type(name)), handle_type(name));
                self.change_under(&handle, 1)
            }
            _ => {
                let variable = self.rng.choice(&self.state).expect("a spec has state").clone();
                match self.stored.iter().any(|stored| stored.keyed && stored.name == variable.text) {
                    true => self.removal(&variable),
                    false => self.change_under(&variable, 1),
                }
            }
        }
    }

    /// Changes a state variable or a part of it, or something that a handle reaches. It spares every `id`.
    fn change_under(&mut self, whole: &Term, depth: u32) -> String {
        let is_state = self.state.iter().any(|variable| whole.text.split('.').next() == Some(&variable.text));
        let places = self.paths(whole).into_iter().filter(|place| is_state || place.text.contains(".val"));
        let places = places.filter(|place| !place.text.ends_with(".id")).collect_vec();
        let place = places[self.rng.usize(..places.len()).min(self.rng.usize(..places.len() * 2))].clone();
        match place.ty.view() {
            RecordType(fields)
                if place.text.ends_with(".val")
                    && held_type(place.ty).is_none()
                    && self.stored.iter().any(|stored| stored.keyed) =>
            {
                let mut fields =
                    fields.iter().map(FieldType::view).map(|FieldType(name, ty)| match name.as_str() {
                        "id" => format!("id : {place}.id"),
                        _ => format!("{name} : {}", self.leaf(ty)),
                    });
                format!("{place} = {{ {} }};", fields.join(", "))
            }
            _ => self.change(&place, depth),
        }
    }

    fn change(&mut self, place: &Term, depth: u32) -> String {
        let depth = depth + u32::from(self.strays());
        match (self.rng.u32(..10), place.ty.view()) {
            (0..2, MapType(key, _)) => format!("{place}.remove({});", self.leaf(key)),
            (2..9, MapType(_, value)) => {
                let key = self.parameter(key_type(place.ty));
                self.change(&Term::new(format!("{place}[{key}]"), value), depth)
            }
            (0..3, CollectionType(_, element)) => {
                format!("{place}.add({});", self.stable_value(element, depth))
            }
            (3..6, CollectionType(..)) => self.removal(place),
            (6, CollectionType(Kind::List, element)) => {
                let at = self.leaf(int_type());
                self.change(&Term::new(format!("{place}[{at}]"), element), depth)
            }
            // A collection that is added to itself doubles, so what is added comes from outside.
            (6 | 7, CollectionType(..)) => format!("{place}.add_all({});", self.parameter(place.ty)),
            (8, CollectionType(..)) => format!("{place} = {};", self.addition(place.ty, 0)),
            (0..3, IntType | LongType) => {
                format!("{place} = {place} {} {};", self.pick(&["+", "-"]), self.leaf(place.ty))
            }
            (3..5, IntType | LongType) => {
                format!("{place} {} {};", self.pick(&["+=", "-="]), self.leaf(place.ty))
            }
            (0..3, StringType) => format!("{place} = ({} + {place})[:4];", self.leaf(place.ty)),
            (0..3, BoolType) => format!("{place} = not {place};"),
            _ => format!("{place} = {};", self.stored_value(place.ty, depth)),
        }
    }

    fn removal(&mut self, xs: &Term) -> String {
        let element = element_type(xs.ty);
        let filtered = |this: &mut Writer| {
            this.with_local(element, |this, x| format!("[{x} | {x} <- {xs}, {}]", this.condition(x, 1)))
        };
        match self.rng.u32(..12) {
            0..5 if kind_of(xs.ty) == Some(Kind::List) => {
                format!("{xs}.{}();", self.pick(&["remove_front", "remove_back"]))
            }
            0..6 => format!("{xs}.remove_all({});", filtered(self)),
            6 => format!("{xs} = {};", filtered(self)),
            7 => format!("{xs} = {xs} - {};", self.collection(element, 1)),
            10 => format!("{xs} -= [{}];", self.leaf(element)),
            8 => format!("{xs}.remove_all({});", self.collection(element, 1)),
            9 if self.chance(40) => format!("{xs} = [];"),
            _ => format!("{xs}.remove({});", self.leaf(element)),
        }
    }

    /// A value to keep in a place of this type, so `none` will do, and so will what an optional holds.
    pub(super) fn stored_value(&mut self, ty: Type, depth: u32) -> String {
        match held_type(ty) {
            _ if has_none(ty) && self.chance(15) => "none".into(),
            Some(held) if self.chance(50) => self.stable_value(held, depth),
            _ => self.stable_value(ty, depth),
        }
    }

    /// A value to keep. Only integers and the like are computed, so that nothing grows from call to call.
    fn stable_value(&mut self, ty: Type, depth: u32) -> String {
        let grows = passmill_framework::exists!(ty, passmill_ir::typed { FloatType | DoubleType | StringType | CollectionType(..) => true });
        match depth {
            0 if self.chance(70) => self.parameter(ty).text,
            _ => self.value(ty, if grows { 0 } else { depth }),
        }
    }
}
