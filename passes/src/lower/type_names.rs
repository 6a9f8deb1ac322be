//! Names that depend on a type alone, so that jobs which never meet agree on them.

use heck::ToUpperCamelCase;
use itertools::Itertools;
use passmill_framework::{Branch, List, Name, print, remembered};
use passmill_ir::any::forms::ItemShape;
use passmill_ir::any::*;
use rustc_hash::FxHashMap;

/// The names that the spec gave to records, tuples and enums, and then those of the handles' `val`s.
pub fn aliases<I: Branch<Shape = ItemShape>>(program: List<I>) -> List<I> {
    let declared = program.iter().filter(|&item| matches!(of(item).view(), Alias(_, ty) if needs_name(ty)));
    let vals = program.iter().filter_map(|item| match of(item).view() {
        HandleDef(name, val) if needs_name(val) => Some(alias(val_name(name), val)),
        _ => None,
    });
    declared.chain(vals.map(|val| I::from_raw(val.raw()))).collect()
}

pub fn val_name(handle: Name) -> Name {
    Name::numbered(&format!("{}Val", handle.as_str()), handle.serial() + 1)
}

pub fn needs_name(ty: Type) -> bool {
    matches!(ty.view(), RecordType(_) | TupleType(_) | EnumType(_))
}

pub fn alias_of(ty: Type, aliases: List<Item>) -> Option<Name> {
    if !needs_name(ty) {
        return None;
    }
    let by_type = remembered(aliases, |aliases| {
        let entry = |item: Item| if let Alias(name, ty) = item.view() { Some((ty, name)) } else { None };
        // Of a type's names, the first stays.
        aliases.iter().rev().filter_map(entry).collect::<FxHashMap<Type, Name>>()
    });
    by_type.get(&ty).copied()
}

/// `prefix` and the types' titles. Where those could be other types' too, the serial tells them apart.
pub fn name_for(prefix: &str, types: &[Type], aliases: List<Item>) -> Name {
    let text = prefix.to_owned() + &types.iter().map(|&ty| title(ty, aliases)).join("To");
    let serial = match types {
        [only] if is_built_in(*only) => 1,
        _ => 2 + fingerprint(&types.iter().map(|&ty| print(ty)).join(" ")) % 1_000_000,
    };
    Name::numbered(&text, serial)
}

fn is_built_in(ty: Type) -> bool {
    match ty.view() {
        CollectionType(_, element) => is_built_in(element),
        other => matches!(other, BoolType | IntType | LongType | FloatType | StringType),
    }
}

fn title(ty: Type, aliases: List<Item>) -> String {
    let title = |ty| title(ty, aliases);
    let camel = |name: Name| name.as_str().to_upper_camel_case();
    if let Some(name) = alias_of(ty, aliases) {
        return camel(name);
    }
    match ty.view() {
        HandleType(name) => camel(name),
        NativeType(_) => "Native".to_owned(),
        EnumType(cases) => cases.iter().take(2).map(camel).join("Or"),
        RecordType(fields) => {
            fields.iter().take(3).map(FieldType::view).map(|FieldType(name, _)| camel(name)).join("")
                + "Record"
        }
        TupleType(parts) if parts.len() == 2 => parts.iter().map(title).join("") + "Pair",
        TupleType(parts) => parts.iter().take(3).map(title).join("") + "Tuple",
        CollectionType(kind, element) => format!("{}{kind:?}", title(element)),
        ArrayType(element) => title(element) + "Array",
        DictType(key, _) => title(key) + "Dict",
        _ => print(ty).replace("Type", ""),
    }
}

/// FNV-1a, which unlike a node's own hash is the same in every run.
fn fingerprint(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
