//! Chooses the container that gives a table's keys their slots, and fits the columns into those.

use std::rc::Rc;

use heck::ToUpperCamelCase;
use indexmap::IndexMap;
use itertools::Itertools;
use passmill_framework::{List, Name, Text, exists};
use passmill_ir::loops::{self, *};
use passmill_ir::{BinOp, Capabilities, DictKeys, Distribution, column_name, type_of};

use super::columns::{Container, Setting, field_of, holds_memory, is_guarded, packed_record};
use super::library::*;
use super::reader::{Instance, Value};
use super::usage::{Needs, update_in_visit};

/// Keys of enums and Bools index an array if they have at most this many values in all. An array for more would
/// dwarf a small instance, so those are hashed, until enough of them are in use.
const MOST_CASES: i32 = 16;

pub struct Layout {
    pub name: Name,
    pub container: Name,
    pub comment: Text,
    /// One use of each kind that the program makes.
    pub examples: Stmt,
    /// Gives each key a slot.
    pub table: Instance,
    pub columns: IndexMap<Name, Container>,
    /// The table's one column is a `Flag`, so having a slot is all there is to know of a key.
    pub bare: bool,
    /// Its keys are Ints in buckets, which can be read without a branch.
    pub branchless: bool,
    /// It is a dict with one column, of counts, so it has no key whose size is 0.
    pub is_one_count: bool,
    /// The type of a slot; or, with no key, the fields that hold the cells.
    pub declarations: Vec<Item>,
    keys: Keys,
    /// Its keys are two Ints, which a dict takes as one Long.
    packed: bool,
    /// Its keys are enums and Bools, which it takes as one Int.
    numbered: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keys {
    None,
    Rows,
    /// Enums and Bools, with few values.
    Cases,
    Other,
}

impl Layout {
    /// Takes the items that `usage::survey` gives. Within the container's methods, it is `self`.
    pub fn new([table, uses, model]: [Item; 3], is_within: bool, target: Capabilities) -> Layout {
        let (
            Table(name, comment, key_types, spread, columns),
            Function(title, .., examples),
            Table(first, .., models),
        ) = (table.view(), uses.view(), model.view())
        else {
            panic!("not a table and its uses")
        };
        let container = Name::numbered(&first.as_str().to_upper_camel_case(), title.serial());
        let ty = container_type(container);
        let receiver = if is_within { var("self".into(), ty) } else { state_var(name, ty) };
        let keys = Keys::of(key_types, spread);
        let packed = target.interpreted && key_types == [int_type(); 2].into();
        let numbered = keys != Keys::None && count_cases(key_types).is_some();
        let key_types = match () {
            _ if packed => [long_type()].into(),
            _ if numbered => [int_type()].into(),
            _ => key_types,
        };
        let key = key_types.iter().exactly_one().unwrap_or_else(|_| tuple_type(key_types));
        let hashed = keys == Keys::Other && target.dict_keys(key) == DictKeys::Refused;
        let bare = hashed
            && matches!(columns.to_vec()[..], [only]
                if matches!(only.view(), Flag(flag) if !Needs::of(flag, examples).weighted));
        let branchless = hashed && target.vectors && !bare && key_types == [int_type()].into();
        let is_one_count = keys == Keys::Other
            && !hashed
            && matches!(columns.to_vec()[..], [only] if !Needs::of(column_name(only), examples).weighted);
        let mut sources = match keys {
            Keys::None => vec![&SINGLE],
            Keys::Rows | Keys::Cases => vec![&DENSE],
            Keys::Other if hashed => vec![&HASHED, if target.vectors { &BUCKETS } else { &LINEAR }, &SEEDS],
            Keys::Other => vec![&DICT],
        };
        sources.push(&COMMON);
        let (serials, only) = ((title.serial() + 1..).step_by(2), columns.len() == 1);
        let stored =
            columns.iter().filter(|_| !bare).zip(models).zip(serials).map(|((column, model), serial)| {
                let (own, model) = (column_name(column), column_name(model).as_str());
                let short = model.strip_prefix(&format!("{}_", first.as_str())).unwrap_or(model);
                let prefix = if only { String::new() } else { short.to_owned() };
                let setting =
                    Setting { needs: Needs::of(own, examples), keys, prefix, serial, target, receiver };
                (
                    own,
                    Container {
                        label: (!only).then(|| Name::numbered(short, serial)),
                        ..setting.container(column)
                    },
                )
            });
        let (table, columns) = (Instance::new(sources, "", title.serial(), Some(receiver)), stored.collect());
        table.give("EXTENDS", target.extends);
        table.give("GUARDED", !numbered && key_types.iter().any(|ty| is_guarded(ty, target)));
        let mut layout = Layout {
            name,
            container,
            comment,
            examples,
            table,
            columns,
            bare,
            branchless,
            is_one_count,
            declarations: Vec::new(),
            keys,
            packed,
            numbered,
        };
        match key_types.to_vec()[..] {
            [] => layout.keep_cells_in_fields(),
            [only] => layout.keep_cells_in_slots(only, hashed),
            _ => layout.keep_cells_in_slots(tuple_type(key_types), hashed),
        }
        layout
    }

    /// A key's parts, as the table takes them.
    pub fn key(&self, parts: List<Expr>) -> Value {
        let position = |before, part: Expr| {
            let ty = type_of(part);
            let own = if ty == bool_type() { cond(part, int(1), int(0)) } else { convert(part, int_type()) };
            binary(BinOp::Add, binary(BinOp::Mul, before, int(cases(ty).unwrap_or(1))), own)
        };
        match parts.to_vec()[..] {
            _ if self.numbered => parts.iter().fold(int(0), position).into(),
            [only] => only.into(),
            [first, second] if self.packed => self.table.call("packed", &[first.into(), second.into()]),
            _ => make_tuple(parts).into(),
        }
    }

    /// Whether a slot that goes back to zero is given up.
    pub fn releases(&self) -> bool {
        self.keys == Keys::Other
    }

    /// Whether every cell of a slot is zero.
    pub fn is_vacant(&self, slot: Expr) -> Expr {
        if self.bare {
            return bool(true);
        }
        not(self.table.call("occupied", &[element(self.table.get("slots").expr(), slot).into()]).expr())
    }

    fn keep_cells_in_fields(&mut self) {
        for Container { instance: column, .. } in self.columns.values() {
            column.give("SLOTS", 1);
            for (cell, ty) in column.cells() {
                let name = column.name(cell);
                self.declarations.push(column.declaration(name, "", ty));
                let field = column.field(name, ty);
                column.give(cell, Value::host(move |_| field));
            }
        }
    }

    fn keep_cells_in_slots(&mut self, key: Type, hashed: bool) {
        let exact = hashed && key == int_type();
        let field = |column: &Container, cell: &str| match column.label {
            Some(label) => Name::numbered(&format!("{}_{cell}", label.as_str()), label.serial()),
            None => Name::numbered(cell, 1),
        };
        let mut fields =
            Vec::from_iter((self.keys == Keys::Other && !exact).then(|| (Name::numbered("key", 1), key)));
        let mut witnesses = Vec::new();
        for column in self.columns.values() {
            let first = fields.len();
            fields.extend(column.instance.cells().map(|(cell, ty)| (field(column, cell), ty)));
            witnesses.push(fields[first]);
        }
        let slot = packed_record(fields.clone());

        let table = &self.table;
        table.give("Key", key);
        table.give("Slot", slot);
        table.give("CASES", self.keys == Keys::Cases);
        table.give("EXACT", exact);
        table.give("DIRECT", exact || key == long_type());
        table.give("BARE", self.bare);
        table.give("STORED", !fields.is_empty());
        table.give("OWNS", holds_memory(key));
        table.give("COSTLY", exists!(key, loops { StringType | CollectionType(..) => true }));
        // A direct slot has no mark, so a small one can be empty more often in the same memory.
        table.give("SPARSENESS", if exact && fields.len() == 1 { 2 } else { 1 });
        table.give(
            "occupied",
            Value::host(move |slot| {
                let set = witnesses.iter().map(|&(name, ty)| match ty.view() {
                    ArrayType(_) => binary(BinOp::Ne, length(get_field(slot[0].expr(), name)), int(0)),
                    _ => binary(BinOp::Ne, get_field(slot[0].expr(), name), zero(ty)),
                });
                set.fold(bool(false), |any, one| binary(BinOp::Or, any, one))
            }),
        );
        // A loop over a column holds positions in its pools.
        let is_visited = exists!(self.examples, loops { Perform(_) => this == update_in_visit() });
        let trimmed: Vec<_> =
            self.columns.values().filter(|_| !is_visited).map(|column| Rc::clone(&column.instance)).collect();
        table.give(
            "trim_columns",
            Value::host(move |_| block(trimmed.iter().map(|column| column.call("trim", &[]).stmt()))),
        );
        for column in self.columns.values() {
            column.instance.give("SLOTS", length(table.get("slots").expr()));
            for (cell, _) in column.instance.cells() {
                let (slots, field) = (table.get("slots").expr(), field(column, cell));
                column.instance.give(cell, field_of(slots, field));
            }
        }
        self.declarations.extend(
            (!fields.is_empty())
                .then(|| alias(table.name(&format!("{}Slot", self.container.as_str())), slot)),
        );
    }
}

impl Keys {
    fn of(types: List<Type>, spread: Distribution) -> Keys {
        match count_cases(types) {
            _ if types.is_empty() => Keys::None,
            _ if spread == Distribution::RowNumber => Keys::Rows,
            Some(count) if count <= MOST_CASES => Keys::Cases,
            _ => Keys::Other,
        }
    }
}

/// How many values a key of enums and Bools has, if an Int can number them.
fn count_cases(types: List<Type>) -> Option<i32> {
    types.iter().try_fold(1, |count: i32, ty| count.checked_mul(cases(ty)?))
}

fn cases(ty: Type) -> Option<i32> {
    match ty.view() {
        BoolType => Some(2),
        EnumType(cases) => cases.len().try_into().ok(),
        _ => None,
    }
}
