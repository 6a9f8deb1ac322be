//! Refuses what a class file has no room for, once [`split`](super::split) has done what it can.

use itertools::Itertools;
use passmill_framework::{Branch, Diagnostic, Diagnostics, List, Name, collect};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, container_of};
use rustc_hash::FxHashSet;

use super::split::{MOST_BYTES, MOST_SLOTS, bytecode_over, slots};
use crate::emitter::is_foreign_member;

/// One method makes all the cases of an enum, with 16 bytes for each.
const MOST_CASES: usize = 4095;
/// Of a class's 65,535, some are left for the runtime.
const MOST_CONSTANTS: usize = 64_500;
/// A nested class's file is `Outer$Inner.class`, and its name may have 255 bytes. A renamed one is longer.
const LONGEST_CLASS_NAMES: usize = 240;
/// A name is a constant, and one may be made of two others.
const LONGEST_NAME: usize = 30_000;

pub fn check(items: List<Item>) -> Result<(), Diagnostics> {
    let class =
        items.iter().find_map(|item| if let Class(name, ..) = item.view() { Some(name) } else { None });
    let refusal = items.iter().find_map(|item| {
        too_many_parameters(item).or_else(|| too_long(item, class.map_or(0, |name| name.as_str().len())))
    });
    refusal.or_else(|| too_many_constants(items)).map_or(Ok(()), |refusal| Err(vec![refusal]))
}

fn refusal(problem: String, help: String) -> Diagnostic {
    Diagnostic::new(format!("{problem} for Java")).help(help)
}

fn too_many_parameters(item: Item) -> Option<Diagnostic> {
    let (name, parts, taken) = match item.view() {
        Alias(name, ty) => match ty.view() {
            RecordType(fields) => {
                (Some(name), "fields", slots(fields.iter().map(FieldType::view).map(|FieldType(_, ty)| ty)))
            }
            TupleType(types) => (Some(name), "parts", slots(types)),
            _ => return None,
        },
        Function(name, _, access, _, params, output, _) => {
            let callback = usize::from(matches!(output.view(), Yields(_)));
            let taken = slots(params.iter().map(Param::view).map(|Param(_, ty)| ty)) + callback;
            if access == Access::Constructor {
                (None, "state variables", taken)
            } else {
                (Some(name), "parameters", taken)
            }
        }
        _ => return None,
    };
    let owner = || name.map_or("the spec".to_owned(), |name| format!("`{}`", name.as_str()));
    let help = || {
        format!("it allows {MOST_SLOTS}, of which a Long or a Double counts as two; group some in a record")
    };
    (taken > MOST_SLOTS).then(|| refusal(format!("{} has too many {parts}", owner()), help()))
}

fn too_long(item: Item, class_name: usize) -> Option<Diagnostic> {
    let long_name = |name: Name, most: usize| {
        let start: String = name.as_str().chars().take(20).collect();
        let problem = || format!("the name `{start}..` is too long");
        (name.as_str().len() > most).then(|| refusal(problem(), format!("it may have {most} bytes")))
    };
    match item.view() {
        Class(name, ..) => long_name(name, LONGEST_CLASS_NAMES - 40),
        Alias(name, ty) if matches!(ty.view(), EnumType(cases) if cases.len() > MOST_CASES) => Some(refusal(
            format!("`{}` has too many cases", name.as_str()),
            format!("it allows {MOST_CASES}; use an Int"),
        )),
        Alias(name, ty) | HandleDef(name, ty) => {
            let members = match ty.view() {
                EnumType(cases) => cases.to_vec(),
                RecordType(fields) => {
                    fields.iter().map(FieldType::view).map(|FieldType(name, _)| name).collect()
                }
                _ => Vec::new(),
            };
            long_name(name, LONGEST_CLASS_NAMES.saturating_sub(class_name))
                .or_else(|| members.into_iter().find_map(|name| long_name(name, LONGEST_NAME)))
        }
        Function(name, .., body) if bytecode_over(body, MOST_BYTES) => Some(refusal(
            format!("`{}` is too long", name.as_str()),
            "a method may have 64 KB of bytecode, and this one cannot be split; make it several".to_owned(),
        )),
        Container(name, _) => long_name(name, LONGEST_CLASS_NAMES.saturating_sub(class_name)),
        Function(name, ..) | State(name, _) | ContainerField(name, ..) => long_name(name, LONGEST_NAME),
        _ => None,
    }
}

/// Each container is a class file, with constants of its own.
fn too_many_constants(items: List<Item>) -> Option<Diagnostic> {
    const MOST_FOR_A_NODE: usize = 16;
    items.raw().is_larger_than(MOST_CONSTANTS / MOST_FOR_A_NODE).then_some(())?;
    let classes = items.iter().into_group_map_by(|&item| container_of(item));
    let count = classes.into_values().map(|members| constants(members.into_iter().collect())).max()?;
    let help =
        || format!("a class has room for 65,535 constants, and this needs about {count}; split the spec");
    (count > MOST_CONSTANTS)
        .then(|| refusal("the spec has too many methods, indexes and literals".to_owned(), help()))
}

/// A member takes three constants: its name, its name with its type, and its reference.
fn constants(items: List<Item>) -> usize {
    let members = items.iter().map(|item| match item.view() {
        State(..) | ContainerField(..) => 3,
        Container(..) => 5,
        // Between them, a cursor's two functions have its overload, a lambda and an iterator's class.
        Function(_, _, Access::Cursor, _, params, ..) => 12 + 4 * super::api::levels(params),
        Function(_, _, Access::Private | Access::Driver, ..) => 3,
        Function(_, _, _, _, params, output, _) => {
            // Each level of a collection or an optional that crosses the API is copied by a lambda.
            let returned = if let Returns(ty) = output.view() { super::api::levels(ty) } else { 0 };
            2 + 8 * (super::api::levels(params) + returned)
        }
        Alias(_, ty) | HandleDef(_, ty) => {
            12 + 3 * collect!(ty, low { stop Type(part) if part != ty => () }).len()
        }
        _ => 0,
    });
    let values = FxHashSet::from_iter(
        collect!(items, low { Int(_) | Long(_) | Float(_) | Double(_) | Str(_) | EnumCase(..) => this }),
    );
    let values = values.into_iter().map(|value| match value.view() {
        Int(small) if i16::try_from(small).is_ok() => 0,
        Int(_) | Float(_) => 1,
        EnumCase(..) => 3,
        _ => 2,
    });
    let lambdas = collect!(items, low {
        NewArray(..) | Extended(..) if super::api::holds_collection(passmill_ir::type_of(this)) => 6,
        Extended(array, _) if !super::spellings::starts_as_default(passmill_ir::element_type(passmill_ir::type_of(array))) => 6,
        Yield(value) if super::api::has_api_type(passmill_ir::type_of(value)) => 8,
        Receive(..) => 8,
        Fail(_) => 2,
    });
    let named = collect!(items, low {
        FieldOf(_, name, _) | Invoke(name, ..) if is_foreign_member(this) => name,
        NamedConstant(name, _) => name,
    });
    members.chain(values).chain(lambdas).sum::<usize>() + 3 * FxHashSet::from_iter(named).len()
}
