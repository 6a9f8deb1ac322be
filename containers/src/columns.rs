//! Chooses the container of one column.

use std::rc::Rc;

use passmill_framework::{Name, exists};
use passmill_ir::loops::{self, *};
use passmill_ir::{Capabilities, DictKeys, Distribution};

use super::layout::Keys;
use super::library::*;
use super::reader::{Instance, Source, Value};
use super::usage::Needs;

pub struct Container {
    pub instance: Rc<Instance>,
    /// A container whose cells this one holds.
    pub inner: Option<Rc<Instance>>,
    pub is_ranked: bool,
    /// It is ranked, and its entries are its members.
    pub walks_members: bool,
    /// What sets its cells apart from those of the table's other columns.
    pub label: Option<Name>,
}

impl Container {
    fn of(instance: Instance) -> Container {
        Container {
            instance: Rc::new(instance),
            inner: None,
            is_ranked: false,
            walks_members: false,
            label: None,
        }
    }
}

/// What a column's container depends on.
pub struct Setting {
    pub needs: Needs,
    pub keys: Keys,
    pub prefix: String,
    /// It may use this serial number and the next.
    pub serial: u32,
    pub target: Capabilities,
    pub receiver: Expr,
}

impl Setting {
    pub fn container(&self, column: Column) -> Container {
        let instance = match column.view() {
            Total(_, ty) => self.with_numbers(&[&TOTAL], ty),
            Flag(_) => self.with_numbers(&[&TOTAL], int_type()),
            Group(_, member, spread) => self.group(member, spread),
            Ordered(_, order, amount) if self.is_handful() => return self.handful(order, amount),
            Ordered(_, order, amount) => self.ordered(self.ordered_sources(order), order, amount),
            Ranked(_, order, member) => return self.ranked(order, member),
        };
        Container::of(instance)
    }

    fn has_few_keys(&self) -> bool {
        matches!(self.keys, Keys::None | Keys::Cases)
    }

    fn reads_only_ends(&self) -> bool {
        let Needs { sums, walks, searched, listed, .. } = self.needs;
        !(sums || walks || searched || listed)
    }

    fn is_handful(&self) -> bool {
        let Needs { shrinks, weighted, .. } = self.needs;
        self.reads_only_ends() && shrinks && !weighted && !self.has_few_keys() && !self.target.interpreted
    }

    /// The setting of a container within this one's.
    fn inner(&self, keys: Keys, word: &str) -> Setting {
        let needs = Needs { sized: false, ..self.needs };
        Setting {
            needs,
            keys,
            prefix: format!("{}_{word}", self.prefix).trim_start_matches('_').to_owned(),
            serial: self.serial + 1,
            ..*self
        }
    }

    fn instance(&self, sources: &[&'static Source]) -> Instance {
        let instance = Instance::new(
            [sources, &[&SEEDS, &COMMON]].concat(),
            &self.prefix,
            self.serial,
            Some(self.receiver),
        );
        let Needs { shrinks, weighted, searched, sized, sums, least, greatest, .. } = self.needs;
        instance.give("KEYED", self.keys != Keys::None);
        instance.give("MANY", !self.has_few_keys());
        instance.give("EXTENDS", self.target.extends);
        instance.give("IMMUTABLE", self.target.immutable_values);
        instance.give("SHRINKS", shrinks);
        instance.give("WEIGHTED", weighted);
        instance.give("SEARCHED", searched);
        instance.give("SIZED", sized);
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

    fn group(&self, member: Type, spread: Distribution) -> Instance {
        let by_value = spread != Distribution::RowNumber;
        let is_lone = matches!(spread, Distribution::MostlyUnique | Distribution::Unique);
        let search = |among_values| if by_value { among_values } else { &POSITIONS };
        // A member that moves is hashed again, so it must be quick to hash, and unable to change.
        let has_tags = spread == Distribution::Distinct
            && self.needs.searched
            && self.target.prefetches
            && !holds_memory(member);
        let index = if has_tags { &TAGS } else { &CHAINS };
        let instance = match spread {
            _ if self.target.interpreted => {
                self.instance(&[if is_lone { &LONE } else { &BAGS }, &ARRAYS, search(&TWINS)])
            }
            Distribution::Unique => self.instance(&[&UNIQUE]),
            _ => self.instance(&[if self.has_few_keys() { &LISTS } else { &GROUP }, search(index)]),
        };
        instance.give("DISTINCT", spread == Distribution::Distinct);
        instance.give("PAGED", true);
        let native_keys = self.target.dict_keys(member) == DictKeys::Native;
        instance.give("NATIVE_KEYS", native_keys);
        instance
            .give("GUARDED", is_guarded(member, self.target) && !(self.target.interpreted && native_keys));
        instance.give("NUMERIC", matches!(member.view(), IntType | LongType | FloatType));
        instance.give(
            "COMPOUND",
            exists!(member, loops { RecordType(_) | TupleType(_) | CollectionType(..) => true }),
        );
        instance.give("CHAINED", by_value && (self.needs.shrinks || self.needs.searched));
        instance.give("Member", member);
        instance.give("LONE", i32::from(is_lone));
        instance.give("OWNS", holds_memory(member));
        instance.give("KEEPS_ALIVE", keeps_alive(member, self.target));
        instance
    }

    fn ordered_sources(&self, order: Type) -> Vec<&'static Source> {
        let Needs { shrinks, weighted, least, greatest, .. } = self.needs;
        let suits_heap = least != greatest && !self.target.interpreted && !self.codes_keep_alive(order);
        match self.reads_only_ends() && !weighted {
            true if !shrinks => vec![&RECORD],
            // Each heap has arrays of its own, which would be dear for each of many keys.
            true if self.has_few_keys() && suits_heap => vec![&HEAP],
            true if self.target.interpreted && !self.has_few_keys() && is_bisected(order) => {
                [vec![&FEW], self.tree_sources(order)].concat()
            }
            _ => self.tree_sources(order),
        }
    }

    fn codes_keep_alive(&self, order: Type) -> bool {
        !has_integer_codes(order) && keeps_alive(order, self.target)
    }

    fn tree_sources(&self, order: Type) -> Vec<&'static Source> {
        if self.target.interpreted {
            vec![&WIDE, &WIDE_READS, &TREE_READS]
        } else if self.target.prefetches && has_integer_codes(order) && self.reads_only_ends() {
            vec![&TREE, &TREE_READS, &BACKLOG]
        } else {
            vec![&TREE, &TREE_READS]
        }
    }

    fn ordered(&self, sources: Vec<&'static Source>, order: Type, amount: Type) -> Instance {
        let instance = self.with_numbers(&[&sources[..], &[&CODES]].concat(), amount);
        instance.give("DEFERS", sources.iter().any(|&source| std::ptr::eq(source, &BACKLOG)));
        instance.give("PREFETCHES", self.target.prefetches && has_integer_codes(order));
        instance.give("SCALAR_CONTENTS", matches!(amount.view(), IntType | LongType));
        instance.give("INLINE", self.target.inline_records);
        instance.give("Order", order);
        instance.give("FLOATS", order == float_type());
        instance.give("PAIRS", order == tuple_type([int_type(), int_type()]));
        instance.give("PADDED", self.target.cheap_calls && has_integer_codes(order));
        instance.give("NATIVE_CODES", is_bisected(order));
        instance.give("VECTORS", self.target.vectors);
        instance.give("CODES_KEEP_ALIVE", self.codes_keep_alive(order));
        instance.give("KEEPS_ALIVE", false);
        instance.give("GROUPED", false);
        instance.give("Member", Value::unit());
        instance
    }

    /// A group of codes, which moves to a container for few keys once it is large.
    fn handful(&self, order: Type, amount: Type) -> Container {
        let inner = self.inner(Keys::Cases, "large");
        let large = Rc::new(inner.ordered(inner.ordered_sources(order), order, amount));
        let small = self.ordered(vec![&HANDFUL, &GROUP], order, amount);
        small.give("Member", small.get("Code"));
        small.give("OWNS", holds_memory(order));
        small.give("KEEPS_ALIVE", self.codes_keep_alive(order));
        nest(
            &large,
            &small,
            ("Large", "larges"),
            &[
                ("shift", "shift_large"),
                ("first", "first_large"),
                ("last", "last_large"),
                ("trim", "trim_large"),
            ],
        );
        Container { inner: Some(large), ..Container::of(small) }
    }

    /// A tree that holds its members, and can make groups of those that tie.
    fn ranked(&self, order: Type, member: Type) -> Container {
        let (spread, own, array, calls): (_, &[_], _, &[_]) = match self.target.interpreted {
            true => (
                Distribution::MostlyUnique,
                &[],
                "contents",
                &[("size", "size"), ("contains", "contains"), ("each", "each"), ("trim", "trim_bags")],
            ),
            false => (
                Distribution::Unknown,
                &[&TIES],
                "bags",
                &[("contains", "bag_contains"), ("member_of", "bag_member"), ("clear_pages", "clear_pages")],
            ),
        };
        let groups = Rc::new(self.inner(Keys::Other, "tied").group(member, spread));
        let tree = self.ordered([own, &self.tree_sources(order)].concat(), order, int_type());
        tree.give("GROUPED", true);
        tree.give("Member", member);
        tree.give("KEEPS_ALIVE", keeps_alive(member, self.target));
        tree.give("SCALAR_CONTENTS", matches!(member.view(), HandleType(_) | IntType));
        nest(&groups, &tree, ("Bag", array), &[calls, &[("enter", "enter"), ("leave", "leave")]].concat());
        Container {
            inner: Some(groups),
            is_ranked: true,
            walks_members: !self.target.interpreted,
            ..Container::of(tree)
        }
    }
}

/// Keeps the cells of `inner` in an array of records of `outer`, which can call it by other names.
fn nest(
    inner: &Rc<Instance>,
    outer: &Instance,
    (record, array): (&'static str, &'static str),
    calls: &[(&'static str, &'static str)],
) {
    outer
        .give(record, packed_record(inner.cells().map(|(cell, ty)| (Name::numbered(cell, 1), ty)).collect()));
    for (cell, _) in inner.cells() {
        inner.give(cell, field_of(outer.get(array).expr(), Name::numbered(cell, 1)));
    }
    inner.give("SLOTS", length(outer.get(array).expr()));
    for &(name, alias) in calls {
        let inner = Rc::clone(inner);
        outer.give(alias, Value::host(move |arguments| inner.call(name, arguments)));
    }
}

/// Whether `codes.low` makes an Int or a Long of an order.
fn has_integer_codes(order: Type) -> bool {
    matches!(order.view(), IntType | LongType | FloatType) || order == tuple_type([int_type(); 2])
}

/// Whether an order's code is one that a target's library can search for.
fn is_bisected(order: Type) -> bool {
    has_integer_codes(order) || order == string_type()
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

/// Likewise, where a collector frees handles and records too.
pub fn keeps_alive(ty: Type, target: Capabilities) -> bool {
    holds_memory(ty)
        || !target.ownership && exists!(ty, loops { HandleType(_) | RecordType(_) | TupleType(_) => true })
}

/// Whether a container must be ready for values that were chosen to collide. No client chooses a handle's hash.
pub fn is_guarded(ty: Type, target: Capabilities) -> bool {
    target.keyed_hashes
        && exists!(ty, loops {
            IntType | LongType | FloatType | StringType | NativeType(_) | CollectionType(..) => true,
        })
}
