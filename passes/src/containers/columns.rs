//! Chooses the container of one column.

use std::rc::Rc;

use passmill_framework::{Name, exists};
use passmill_ir::loops::{self, *};
use passmill_ir::{Capabilities, Spread};

use super::layout::{Keys, suits_native_dict};
use super::library::*;
use super::reader::{Instance, Source, Value};
use super::usage::Needs;

pub struct Container {
    pub instance: Instance,
    /// For a `Ranked` column: the groups in its entries.
    pub groups: Option<Rc<Instance>>,
    /// What sets its cells apart from those of the table's other columns.
    pub label: Option<Name>,
}

/// What a column's container depends on.
pub struct Setting {
    pub needs: Needs,
    pub keys: Keys,
    pub prefix: String,
    /// It may use this serial number and the next.
    pub serial: u32,
    pub target: Capabilities,
}

impl Setting {
    pub fn container(&self, column: Column) -> Container {
        let instance = match column.view() {
            Total(_, ty) => self.with_numbers(&[&TOTAL], ty),
            Flag(_) => self.with_numbers(&[&TOTAL], int_type()),
            Group(_, member, spread) => self.group(member, spread),
            Ordered(_, order, amount) => self.ordered(self.ordered_sources(order), order, amount),
            Ranked(_, order, member) => return self.ranked(order, member),
        };
        Container { instance, groups: None, label: None }
    }

    fn has_few_keys(&self) -> bool {
        matches!(self.keys, Keys::None | Keys::Cases(_))
    }

    fn instance(&self, sources: &[&'static Source]) -> Instance {
        let instance = Instance::new([sources, &[&COMMON]].concat(), &self.prefix, self.serial);
        let Needs { shrinks, weighted, searched, sums, least, greatest, .. } = self.needs;
        instance.give("KEYED", self.keys != Keys::None);
        instance.give("MANY", !self.has_few_keys());
        instance.give("IMMUTABLE", self.target.immutable_values);
        instance.give("SHRINKS", shrinks);
        instance.give("WEIGHTED", weighted);
        instance.give("SEARCHED", searched);
        instance.give("SUMS", sums);
        instance.give("LEAST", least);
        instance.give("GREATEST", greatest);
        instance
    }

    fn with_numbers(&self, sources: &[&'static Source], ty: Type) -> Instance {
        let exact = ty == exact_type();
        let instance = self.instance(&[sources, &[if exact { &EXACT } else { &PLAIN }]].concat());
        instance.give("Amount", if exact { float_type() } else { ty });
        instance
    }

    fn group(&self, member: Type, spread: Spread) -> Instance {
        let by_value = spread != Spread::RowNumber;
        let is_lone = matches!(spread, Spread::Lone | Spread::Unique);
        let search = |among_values| if by_value { among_values } else { &POSITIONS };
        let instance = match spread {
            _ if self.target.interpreted => {
                self.instance(&[if is_lone { &LONE } else { &BAGS }, &ARRAYS, search(&TWINS)])
            }
            Spread::Unique => self.instance(&[&UNIQUE]),
            _ => self.instance(&[if self.has_few_keys() { &LISTS } else { &GROUP }, search(&CHAINS)]),
        };
        instance.give("NATIVE_KEYS", suits_native_dict([member].into(), self.target));
        instance.give(
            "COMPOUND",
            exists!(member, loops { RecordType(_) | TupleType(_) | CollectionType(..) => true }),
        );
        instance.give("CHAINED", by_value && (self.needs.shrinks || self.needs.searched));
        instance.give("Member", member);
        instance.give("LONE", i32::from(is_lone));
        instance.give("OWNS", holds_memory(member));
        instance
    }

    fn ordered_sources(&self, order: Type) -> Vec<&'static Source> {
        let Needs { shrinks, weighted, sums, walks, least, greatest, .. } = self.needs;
        match !sums && !walks && !weighted {
            true if !shrinks => vec![&RECORD],
            // Each heap has arrays of its own, which would be dear for each of many keys.
            true if self.has_few_keys() && least != greatest && !self.target.interpreted => vec![&HEAP],
            true if self.target.interpreted && !self.has_few_keys() && is_bisected(order) => {
                [vec![&FEW], self.tree_sources()].concat()
            }
            _ => self.tree_sources(),
        }
    }

    fn tree_sources(&self) -> Vec<&'static Source> {
        if self.target.interpreted { vec![&WIDE, &WIDE_READS, &TREE_READS] } else { vec![&TREE, &TREE_READS] }
    }

    fn ordered(&self, sources: Vec<&'static Source>, order: Type, amount: Type) -> Instance {
        let instance = self.with_numbers(&[&sources[..], &[&CODES]].concat(), amount);
        instance.give("Order", order);
        instance.give("FLOATS", order == float_type());
        instance.give("PAIRS", order == tuple_type([int_type(), int_type()]));
        let has_integer_codes = matches!(instance.get("Code").ty().view(), IntType | LongType);
        instance.give("PADDED", self.target.cheap_calls && has_integer_codes);
        instance.give("NATIVE_CODES", is_bisected(order));
        instance.give("VECTORS", self.target.vectors);
        instance.give("GROUPED", false);
        instance.give("Member", Value::unit());
        instance
    }

    /// A tree, whose entries are to a group what a table's slots are.
    fn ranked(&self, order: Type, member: Type) -> Container {
        let inner = Setting {
            keys: Keys::Other,
            prefix: format!("{}_tied", self.prefix),
            serial: self.serial + 1,
            ..*self
        };
        let groups = Rc::new(inner.group(member, Spread::Lone));
        let tree = self.ordered(self.tree_sources(), order, int_type());
        tree.give("GROUPED", true);
        tree.give("Member", member);
        tree.give(
            "Bag",
            packed_record(groups.cells().map(|(cell, ty)| (Name::numbered(cell, 1), ty)).collect()),
        );
        for (cell, _) in groups.cells() {
            groups.give(cell, field_of(tree.get("contents").expr(), Name::numbered(cell, 1)));
        }
        for name in ["enter", "leave"] {
            let groups = Rc::clone(&groups);
            tree.give(name, Value::host(move |arguments| groups.call(name, arguments)));
        }
        Container { instance: tree, groups: Some(groups), label: None }
    }
}

/// Whether an order's code is one that a target's library can search for.
fn is_bisected(order: Type) -> bool {
    matches!(order.view(), IntType | LongType | FloatType | StringType)
        || order == tuple_type([int_type(); 2])
}

/// A cell that is a field of each element of an array.
pub fn field_of(array: Expr, field: Name) -> Value {
    Value::host(move |slot| get_field(element(array, slot[0].expr()), field))
}

/// A record with its widest fields first, so that none is padded.
pub fn packed_record(mut fields: Vec<(Name, Type)>) -> Type {
    fields.sort_by_key(|(_, ty)| matches!(ty.view(), IntType | FloatType | BoolType | EnumType(_)));
    record_type(fields.into_iter().map(|(name, ty)| field_type(name, ty)))
}

/// Whether a value that is left behind in a free entry would keep memory alive.
pub fn holds_memory(ty: Type) -> bool {
    exists!(ty, loops { StringType | CollectionType(..) | NativeType(_) => true })
}
