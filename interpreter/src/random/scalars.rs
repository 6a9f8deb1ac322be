//! Expressions of a wanted type. `depth` bounds their nesting.

use itertools::Itertools;
use passmill_ir::typed::*;
use passmill_ir::{Kind, element_type};

use super::writer::{Term, Writer, fields, is_number, is_ordered};

pub(super) const STRINGS: [&str; 8] = ["", "a", "b", "ab", "Z", "é名😀", "\"\\ \n\t", "#{x} $x %s */ ~|~"];

impl Writer {
    pub(super) fn value(&mut self, ty: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        match self.rng.u32(..20) {
            0..3 => self.leaf(ty),
            3 | 4 => {
                let test = self.value(bool_type(), depth);
                format!("({test} ? {} : {})", self.value(ty, depth), self.value(ty, depth))
            }
            5 => {
                let bound = self.field_type();
                let value = self.value(bound, depth);
                self.with_local(bound, |this, x| {
                    format!("(let {{{x} = {value}}} in {})", this.value(ty, depth))
                })
            }
            6 => match self.visible(|found| matches!(found.view(), MapType(_, value) if value == ty)) {
                Some(map) => format!("{map}[{}]", self.leaf(key_type(map.ty))),
                None => format!("{}[{}]", self.list(ty, depth), self.value(int_type(), depth)),
            },
            7 if is_ordered(ty) => {
                let (xs, keyword) = (self.collection(ty, depth), self.pick(&["min", "max"]));
                format!("({} ? ({keyword} {xs}) : {})", self.exists(&xs.text), self.leaf(ty))
            }
            8 | 9 if is_number(ty) => format!("(sum {})", self.collection(ty, depth)),
            _ => self.operation(ty, depth),
        }
    }

    /// A variable, a part of one, or a literal.
    pub(super) fn leaf(&mut self, ty: Type) -> String {
        let found = match self.rng.u32(..10) {
            0..7 => self.visible(|found| found == ty).map(|path| path.text),
            7 | 8 => self.literal(ty),
            _ => None,
        };
        found.unwrap_or_else(|| self.parameter(ty).text)
    }

    pub(super) fn literal(&mut self, ty: Type) -> Option<String> {
        let small = self.rng.u32(..4);
        Some(match ty.view() {
            BoolType => self.rng.bool().to_string(),
            IntType if self.chance(10) => self.pick(&["(-1)", "2147483647", "65536"]).into(),
            IntType => small.to_string(),
            LongType if self.chance(10) => {
                self.pick(&["(-1L)", "9223372036854775807L", "4294967296L"]).into()
            }
            LongType => format!("{small}L"),
            FloatType => format!("{small}{}f", self.pick(&["", ".5"])),
            StringType => serde_json::Value::from(self.pick(&STRINGS)).to_string(),
            EnumType(cases) => self.pick(&cases.to_vec()).to_string(),
            _ => return None,
        })
    }

    pub(super) fn operation(&mut self, ty: Type, depth: u32) -> String {
        match ty.view() {
            BoolType => self.test(depth),
            IntType | LongType => self.integer(ty, depth),
            FloatType if self.chance(20) => format!("({} / {})", self.leaf(ty), self.pick(&["2f", "0f"])),
            FloatType => format!("({} {} {})", self.leaf(ty), self.pick(&["+", "-", "*"]), self.leaf(ty)),
            TupleType(parts) => format!("({})", parts.iter().map(|part| self.value(part, depth)).join(", ")),
            RecordType(_) => {
                let mut fields =
                    fields(ty).into_iter().map(|(name, ty)| format!("{name} : {}", self.value(ty, depth)));
                format!("{{ {} }}", fields.join(", "))
            }
            CollectionType(..) => {
                let left = Term::new(self.leaf(ty), ty);
                self.combined(&left, depth)
            }
            _ => self.leaf(ty),
        }
    }

    fn integer(&mut self, ty: Type, depth: u32) -> String {
        match self.rng.u32(..10) {
            0 => format!("(-{})", self.value(ty, depth)),
            1 | 2 if ty == int_type() => {
                let xs = self.any_collection(depth);
                self.count(&xs.text)
            }
            3 if ty == int_type() => format!("times({}, {})", self.value(ty, depth), self.value(ty, depth)),
            _ => {
                let (op, right) =
                    (self.pick(&["+", "+", "-", "-", "*", "*", "/", "%"]), self.pick(&[ty, int_type()]));
                format!("({} {op} {})", self.value(ty, depth), self.value(right, depth))
            }
        }
    }

    fn test(&mut self, depth: u32) -> String {
        let truth = bool_type();
        match self.rng.u32(..12) {
            0 => format!("(not {})", self.value(truth, depth)),
            1 | 2 => {
                format!(
                    "({} {} {})",
                    self.value(truth, depth),
                    self.pick(&["and", "or", "=>"]),
                    self.value(truth, depth)
                )
            }
            3 => format!("({} {})", self.pick(&["exists", "empty", "unique"]), self.any_collection(depth)),
            4 => format!("({} {})", self.pick(&["all", "any"]), self.collection(truth, depth)),
            5 => match self.visible(|found| matches!(found.view(), MapType(..))) {
                Some(map) => format!("({} in {map})", self.value(key_type(map.ty), depth)),
                None => self.leaf(truth),
            },
            6 => {
                let xs = self.any_collection(depth);
                format!("({} in {xs})", self.value(element_type(xs.ty), depth))
            }
            _ => {
                let ty = self.visible(|_| true).map_or(truth, |path| path.ty);
                let (left, right) = (self.value(ty, depth), self.value(ty, depth));
                self.comparison(&Term::new(left, ty), &right)
            }
        }
    }

    /// Any comparison that the type has.
    pub(super) fn comparison(&mut self, left: &Term, right: &str) -> String {
        let choices = ["==", "!=", "<", "<=", ">", ">="];
        let op = self.pick(if is_ordered(left.ty) { &choices } else { &choices[..2] });
        self.compare(&left.text, op, right)
    }

    /// A comparison, in one of its spellings.
    pub(super) fn compare(&mut self, left: &str, op: &str, right: &str) -> String {
        let (mirrored, negated) = match op {
            "<" => (">", ">="),
            "<=" => (">=", ">"),
            ">" => ("<", "<="),
            ">=" => ("<=", "<"),
            "==" => ("==", "!="),
            _ => ("!=", "=="),
        };
        match self.rng.u32(..10) {
            0 => format!("(not ({left} {negated} {right}))"),
            1..4 => format!("({right} {mirrored} {left})"),
            _ => format!("({left} {op} {right})"),
        }
    }

    pub(super) fn count(&mut self, xs: &str) -> String {
        if self.chance(70) {
            format!("(len {xs})")
        } else {
            format!("(sum [1 | {} <- {xs}])", self.name("x"))
        }
    }

    pub(super) fn exists(&mut self, xs: &str) -> String {
        match self.rng.u32(..8) {
            0 | 1 => format!("(not (empty {xs}))"),
            2 => format!("((len {xs}) {})", self.pick(&["> 0", "!= 0", ">= 1"])),
            3 => format!("(any [true | {} <- {xs}])", self.name("x")),
            _ => format!("(exists {xs})"),
        }
    }

    /// Now and then moves an expression, which may not rest on an assumption, to a private query.
    pub(super) fn hidden(&mut self, text: String) -> String {
        if !self.chance(12) {
            return text;
        }
        let is_used =
            |variable: &&Term| text.split(|c: char| !c.is_alphanumeric()).contains(&&variable.text[..]);
        let used = self
            .locals
            .iter()
            .chain(&self.parameters)
            .filter(is_used)
            .unique_by(|variable| &variable.text)
            .cloned()
            .collect_vec();
        let name = self.name("helper");
        self.items.push(format!("private query {}\n        {text}", self.signature(&name, &used)));
        format!("{name}({})", used.iter().join(", "))
    }
}

pub(super) fn key_type(map: Type) -> Type {
    fields(element_type(map))[0].1
}

pub(super) fn list_of(element: Type) -> Type {
    collection_type(Kind::List, element)
}
