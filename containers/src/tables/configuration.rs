//! Each table as the arguments of the interfaces that serve it. Tables with the same arguments share a container.

use itertools::Itertools;
use passmill_framework::{List, Name};
use passmill_ir::loops::*;
use passmill_ir::{
    BinOp, Capabilities, Distribution, any_handle, column_name, is_packable, packed_type, type_of,
};

use super::needs::{Need, Needs, Survey};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Configuration {
    /// As the container takes it.
    pub key: Option<Type>,
    pub has_rows: bool,
    /// How many values a key of enums and Bools has; or 0.
    pub key_count: i32,
    /// Its one column is a `Flag`.
    pub is_bare: bool,
    pub is_pinned: bool,
    /// A loop runs over its keys, which are then kept as they are given.
    pub is_listed: bool,
    pub columns: Vec<Contents>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Contents {
    Total(Type),
    Group(Type, Distribution, Needs),
    Ordered { order: Type, amount: Type, member: Option<Type>, needs: Needs },
}

/// A table, and its configuration.
pub struct Plan {
    pub name: Name,
    pub key_types: List<Type>,
    pub columns: Vec<Name>,
    /// Its one column only counts, so a key has a slot just when its count is not 0.
    pub only_counts: bool,
    pub configuration: Configuration,
}

pub fn plans(survey: &Survey, target: Capabilities) -> Vec<Plan> {
    let plan = |item: Item| {
        let Table(name, _, key_types, distribution, columns) = item.view() else { return None };
        let needs =
            |column: Column| survey.needs.get(&(name, column_name(column))).copied().unwrap_or_default();
        let contents = |column: Column| match column.view() {
            Total(_, ty) => Contents::Total(ty),
            Flag(_) => Contents::Total(int_type()),
            Group(_, member, distribution) => Contents::Group(member, distribution, needs(column)),
            Ordered(_, order, amount) => {
                Contents::Ordered { order, amount, member: None, needs: needs(column) }
            }
            Ranked(_, order, member) => {
                Contents::Ordered { order, amount: int_type(), member: Some(member), needs: needs(column) }
            }
        };
        let only = columns.iter().exactly_one().ok().filter(|&only| !needs(only).has(Need::Weighted));
        let is_listed =
            columns.iter().any(|it| matches!(it.view(), Total(..)) && needs(it).has(Need::Listed));
        let configuration = Configuration {
            key: (!key_types.is_empty()).then(|| {
                let key =
                    type_of(encoded(key_types.iter().map(|ty| var(name, ty)).collect(), is_listed, target));
                // What is packed here is packed once for all the methods that an op calls. `pack-keys` does the rest.
                let is_opaque =
                    !is_listed && distribution != Distribution::RowNumber && key_count(key_types).is_none();
                if target.packs_keys && is_opaque && is_packable(key) { packed_type() } else { key }
            }),
            is_listed,
            has_rows: distribution == Distribution::RowNumber,
            key_count: key_count(key_types).filter(|_| !is_listed).unwrap_or(0),
            is_bare: only.is_some_and(|only| matches!(only.view(), Flag(_))),
            is_pinned: columns.iter().any(|column| needs(column).has(Need::Pinned)),
            columns: columns.iter().map(contents).collect(),
        };
        Some(Plan {
            name,
            key_types,
            columns: columns.iter().map(column_name).collect(),
            only_counts: only.is_some(),
            configuration,
        })
    };
    let mut plans = survey.tables.iter().copied().filter_map(plan).collect_vec();
    if target.erases_handles {
        erase_handles(&mut plans);
    }
    plans
}

/// Has containers that would differ only in the types of handles take any handle.
fn erase_handles(plans: &mut [Plan]) {
    let erased = |ty: Type| if let HandleType(_) = ty.view() { any_handle() } else { ty };
    let members =
        plans.iter_mut().flat_map(|plan| &mut plan.configuration.columns).filter_map(|column| match column {
            Contents::Group(member, ..) | Contents::Ordered { member: Some(member), .. } => Some(member),
            _ => None,
        });
    let members = members.filter(|member| erased(**member) != **member).collect_vec();
    if !members.iter().all_equal() {
        members.into_iter().for_each(|member| *member = any_handle());
    }

    let with_any_key = |plan: &Plan| {
        let key = plan.configuration.key.map(|key| match key.view() {
            TupleType(parts) if plan.key_types.len() > 1 => tuple_type(parts.iter().map(erased)),
            _ => erased(key),
        });
        Configuration { key, ..plan.configuration.clone() }
    };
    if plans.iter().map(with_any_key).unique().count()
        < plans.iter().map(|plan| &plan.configuration).unique().count()
    {
        plans.iter_mut().for_each(|plan| plan.configuration = with_any_key(plan));
    }
}

/// A key's parts as one value. Enums and Bools are numbered, and where a tuple is dear, a dict takes two Ints as a Long.
pub fn encoded(parts: List<Expr>, is_listed: bool, target: Capabilities) -> Expr {
    let types: List<Type> = parts.iter().map(type_of).collect();
    let position = |before, part: Expr| {
        let ty = type_of(part);
        let own = if ty == bool_type() { cond(part, int(1), int(0)) } else { convert(part, int_type()) };
        unwrapped(BinOp::Add, unwrapped(BinOp::Mul, before, int(cases(ty).unwrap_or(1))), own)
    };
    match parts.to_vec()[..] {
        _ if !is_listed && key_count(types).is_some() => parts.iter().fold(int(0), position),
        [only] => only,
        [high, low]
            if !is_listed
                && target.interpreted
                && !target.native_tuples
                && types == [int_type(); 2].into() =>
        {
            let low = unwrapped(BinOp::Add, widen(low), long(1 << 31));
            unwrapped(BinOp::Add, unwrapped(BinOp::Mul, widen(high), long(1 << 32)), low)
        }
        _ => make_tuple(parts),
    }
}

fn key_count(types: List<Type>) -> Option<i32> {
    types.iter().try_fold(1, |count: i32, ty| count.checked_mul(cases(ty)?))
}

fn cases(ty: Type) -> Option<i32> {
    match ty.view() {
        BoolType => Some(2),
        EnumType(cases) => cases.len().try_into().ok(),
        _ => None,
    }
}
