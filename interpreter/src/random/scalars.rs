//! Expressions of a wanted type. `depth` bounds their nesting.

use itertools::Itertools;
use passmill_ir::typed::*;
use passmill_ir::{Kind, element_type, has_none, held_type, is_floating};

use super::strings::STRINGS;
use super::writer::{Term, Writer, fields, is_number, is_ordered};

impl Writer {
    pub(super) fn value(&mut self, ty: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        match self.rng.u32(..22) {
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
            10 if held_type(ty).is_none() => self.or_else(ty, depth),
            11 if is_number(ty) || ty == string_type() => {
                format!(
                    "{}({}, {})",
                    self.pick(&["min", "max"]),
                    self.value(ty, depth),
                    self.value(ty, depth)
                )
            }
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

    /// A literal, which now and then has a name.
    pub(super) fn literal(&mut self, ty: Type) -> Option<String> {
        let text = self.plain_literal(ty)?;
        Some(if self.chance(10) { self.constant(&text) } else { text })
    }

    pub(super) fn constant(&mut self, value: &str) -> String {
        let name = self.name("LIMIT");
        self.items.push(format!("const {name} = {value}"));
        name
    }

    fn plain_literal(&mut self, ty: Type) -> Option<String> {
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
            DoubleType => format!("{small}{}", self.pick(&[".0", ".5", ".25", "e1"])),
            StringType => serde_json::Value::from(self.pick(&STRINGS)).to_string(),
            EnumType(cases) => self.pick(&cases.to_vec()).to_string(),
            _ => return None,
        })
    }

    pub(super) fn operation(&mut self, ty: Type, depth: u32) -> String {
        match ty.view() {
            BoolType => self.test(depth),
            IntType | LongType => self.integer(ty, depth),
            FloatType | DoubleType => self.fraction(ty, depth),
            StringType => self.string(depth),
            _ if has_none(ty) => self.optional(held_type(ty).unwrap_or(ty), depth),
            TupleType(parts) => format!("({})", parts.iter().map(|part| self.value(part, depth)).join(", ")),
            RecordType(_) if self.chance(40) => {
                let count = self.rng.usize(1..=2);
                let changed = self.rng.choose_multiple(fields(ty), count).into_iter();
                let changed =
                    changed.map(|(name, ty)| format!("{name} : {}", self.accepted(ty, depth))).join(", ");
                format!("{{ {} with {changed} }}", self.value(ty, depth))
            }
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

    /// A Float or a Double that has few digits.
    fn fraction(&mut self, ty: Type, depth: u32) -> String {
        // A Float is accepted beside a Double.
        let right = self.pick(&[ty, ty, float_type()]);
        match self.rng.u32(..10) {
            0 | 1 => format!("({} / {})", self.leaf(ty), self.pick(&["2f", "0f"])),
            2 => format!("abs({})", self.leaf(ty)),
            3 => format!("{}({} % 8)", self.spell(ty), self.value(long_type(), depth)),
            4 => {
                let other = if ty == float_type() { double_type() } else { float_type() };
                format!("{}({})", self.spell(ty), self.leaf(other))
            }
            _ => format!("({} {} {})", self.leaf(ty), self.pick(&["+", "-", "*"]), self.leaf(right)),
        }
    }

    /// Any number, to be cut to an integer. So it may have been rounded, as no sum will meet it.
    fn rounded(&mut self, depth: u32) -> String {
        let ty = self.pick(&[int_type(), long_type(), float_type(), double_type()]);
        match self.rng.u32(..6) {
            0 => format!("(avg({}) ?? 0.5) * 16.0", self.collection(ty, depth)),
            1 => format!("Double({}) * {}", self.value(ty, depth), self.pick(&["0.1", "2e9", "1e19"])),
            2 if !is_floating(ty) => format!("Float({})", self.value(ty, depth)),
            _ => self.value(ty, depth),
        }
    }

    fn integer(&mut self, ty: Type, depth: u32) -> String {
        match self.rng.u32(..14) {
            4 => format!("abs({})", self.value(ty, depth)),
            5 | 6 => format!("{}({})", self.spell(ty), self.rounded(depth)),
            7 if ty == int_type() => format!("(len {})", self.value(string_type(), depth)),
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
        match self.rng.u32(..14) {
            12 => {
                let (text, part) = (self.value(string_type(), depth), self.value(string_type(), depth));
                self.string_test(&text, &part)
            }
            13 if let Some(optional) = self.visible(has_none) => {
                let other = self.accepted(optional.ty, depth);
                self.comparison(&optional, &other)
            }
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
                format!(
                    "({} {} {xs})",
                    self.value(element_type(xs.ty), depth),
                    self.pick(&["in", "in", "not in"])
                )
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
            |variable: &Term| text.split(|c: char| !c.is_alphanumeric()).contains(&&variable.text[..]);
        let used = self
            .locals
            .iter()
            .chain(&self.parameters)
            .flat_map(|variable| self.names_in(variable))
            .filter(is_used)
            .unique_by(|variable| variable.text.clone())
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
