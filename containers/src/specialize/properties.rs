//! What a template can ask about a type or the target.

use heck::ToUpperCamelCase;
use passmill_framework::{Name, exists};
use passmill_ir::loops::{self, *};
use passmill_ir::{Capabilities, DictKeys, packed_type};
use rustc_hash::FxHashMap;

pub fn capability(target: Capabilities, name: &str) -> Option<bool> {
    Some(match name {
        "boxed_longs" => target.boxed_longs,
        "cheap_calls" => target.cheap_calls,
        "dict_ops" => target.dict_ops,
        "extends" => target.extends,
        "immutable_values" => target.immutable_values,
        "inline_records" => target.inline_records,
        "interpreted" => target.interpreted,
        "ownership" => target.ownership,
        "packs_keys" => target.packs_keys,
        "prefetches" => target.prefetches,
        "typed_arrays" => target.typed_arrays,
        "vectors" => target.vectors,
        _ => return None,
    })
}

pub fn property(target: Capabilities, name: &str, ty: Type) -> Option<bool> {
    Some(match name {
        "holds_memory" => holds_memory(ty),
        // A collector frees handles and records too, and a target that holds handles counts them.
        "keeps_alive" => {
            holds_memory(ty)
                || target.holds_handles && exists!(ty, loops { HandleType(_) => true })
                || !target.ownership
                    && exists!(ty, loops { HandleType(_) | RecordType(_) | TupleType(_) => true })
        }
        "is_guarded" => is_guarded(target, ty),
        "is_costly" => exists!(ty, loops { StringType | CollectionType(..) => true }),
        "is_compound" => exists!(ty, loops { RecordType(_) | TupleType(_) | CollectionType(..) => true }),
        "is_word" => matches!(ty.view(), IntType | LongType | HandleType(_)),
        "suits_dict" => target.dict_keys(ty) != DictKeys::Refused,
        "is_native_key" => target.dict_keys(ty) == DictKeys::Native,
        "is_plain_key" => target.is_plain_key(ty),
        "is_native_order" => target.is_native_order(ty),
        _ => return None,
    })
}

/// Whether a table must withstand keys that were chosen to collide. No client chooses a handle's hash.
pub fn is_guarded(target: Capabilities, key: Type) -> bool {
    target.keyed_hashes
        && exists!(key, loops { IntType | LongType | FloatType | DoubleType | StringType | NativeType(_) | CollectionType(..) => true })
}

pub fn holds_memory(ty: Type) -> bool {
    exists!(ty, loops { StringType | CollectionType(..) | NativeType(_) => true })
}

/// Whether a function that returned one would have to copy its memory. Under a collector, Strings are shared.
pub fn is_dear_to_return(target: Capabilities, ty: Type) -> bool {
    match target.ownership || target.interpreted {
        true => holds_memory(ty),
        false => exists!(ty, loops { CollectionType(..) | NativeType(_) => true }),
    }
}

/// A word for a type, of which to make names.
pub fn title(ty: Type, aliases: &FxHashMap<Type, Name>) -> String {
    match ty.view() {
        HandleType(name) => name.as_str(),
        BoolType => "Bool",
        IntType => "Int",
        LongType => "Long",
        FloatType => "Float",
        DoubleType => "Double",
        StringType => "String",
        _ if ty == packed_type() => "PackedKey",
        _ if let Some(name) = aliases.get(&ty) => name.as_str(),
        TupleType(parts) if parts.len() == 2 => "Pair",
        _ => "Value",
    }
    .to_upper_camel_case()
}
