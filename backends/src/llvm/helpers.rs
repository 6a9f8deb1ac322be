//! The functions that copy, drop and change values of the types that hold memory.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use passmill_framework::emit::Runtime;
use passmill_ir::low::*;

use super::builder::{Builder, Value};
use super::types::{field_types, holds_memory, item_type, size_of, tag};
use crate::emitter::Emitter;

/// The helpers of a list, by their verbs.
const LISTS: Runtime = Runtime { marker: ";:", text: include_str!("list.ll.in") };

/// The helpers that some code calls, and those that they call. `types` has each type by its tag.
pub fn called_by(e: &mut Emitter, code: &str, types: &IndexMap<String, Type>) -> String {
    let mut wanted: IndexSet<(String, Type)> = helpers_in(code, types).collect();
    let mut texts = Vec::new();
    while let Some((verb, ty)) = wanted.get_index(texts.len()).cloned() {
        let text = e.aside(|e| helper(e, &verb, ty));
        wanted.extend(helpers_in(&text, types));
        texts.push(format!("\n{text}"));
    }
    texts.concat()
}

/// The verb and type of each helper that some code calls.
fn helpers_in<'a>(
    code: &'a str,
    types: &'a IndexMap<String, Type>,
) -> impl Iterator<Item = (String, Type)> + 'a {
    let verbs = LISTS.names().chain(["copy", "drop"]).collect_vec();
    code.lines().filter(|line| line.starts_with("  ")).filter_map(move |line| {
        let (verb, tag) =
            line.split_once("call ")?.1.split_once('@')?.1.split_once('(')?.0.split_once('.')?;
        types.get(tag).filter(|_| verbs.contains(&verb)).map(|ty| (verb.to_owned(), *ty))
    })
}

fn helper(e: &mut Emitter, verb: &str, ty: Type) {
    let (name, value) = (tag(e.program, ty), Value::new(e.ty(ty), "%value"));
    let heading = |result: &str| format!("define internal {result} @{verb}.{name}({value})");
    match (verb, item_type(ty)) {
        ("copy", _) => Builder::define(e, "", &heading(&value.ty), "unreachable", |b| copy(b, &value, ty)),
        ("drop", _) => Builder::define(e, "", &heading("void"), "ret void", |b| drop(b, &value, ty)),
        (_, item) => {
            let item = e.ty(item.expect("only lists have other helpers"));
            let text = LISTS.needed_by([verb]).pop().expect("a verb of lists");
            e.page.verbatim(
                &text.replace("$TAG", &name).replace("$SIZE", &size_of(&item)).replace("$ITEM", &item),
            );
        }
    }
}

fn copy(b: &mut Builder, value: &Value, ty: Type) {
    let result = if let Some(item) = item_type(ty) {
        let list =
            b.op(&value.ty, format_args!("call {} {}({value})", value.ty, b.helper("shallow_copy", ty)));
        each_owner(b, &list, item, |b, address, original| {
            let own = b.copy(original, item);
            b.store(&own, address);
        });
        list
    } else {
        let copied = field_types(b.e.program, ty).into_iter().enumerate().map(|(at, part)| {
            let original = b.extract(value, at, &b.e.ty(part));
            b.copy(original, part)
        });
        let copied = copied.collect_vec();
        b.assemble(&value.ty, &copied)
    };
    b.end(format_args!("ret {result}"));
}

fn drop(b: &mut Builder, value: &Value, ty: Type) {
    if let Some(item) = item_type(ty) {
        each_owner(b, value, item, |b, _, owner| b.drop(&owner, item));
        return b.line(format_args!("call void {}({value})", b.helper("release", ty)));
    }
    let whole = if ty == object_type() { b.load(value) } else { value.clone() };
    for (at, part) in
        field_types(b.e.program, ty).into_iter().enumerate().filter(|(_, part)| holds_memory(*part))
    {
        let owner = b.extract(&whole, at, &b.e.ty(part));
        b.drop(&owner, part);
    }
    if ty == object_type() {
        let memory = b.cast("bitcast", value, "i8*");
        b.line(format_args!("call void @free({memory})"));
    }
}

/// A loop over the address and value of each item, if they hold memory.
fn each_owner(b: &mut Builder, list: &Value, item: Type, body: impl FnOnce(&mut Builder, &Value, Value)) {
    if holds_memory(item) {
        b.each(list, &(b.e.ty(item) + "*"), |b, address| {
            let owner = b.load(address);
            body(b, address, owner);
        });
    }
}
