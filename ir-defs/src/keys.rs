//! Which types a target's own hash map can have as keys.

use passmill_framework::{Branch, exists};

use crate::any::forms::TypeShape;
use crate::any::{self, *};
use crate::{Capabilities, Kind, direct_parts, is_optional_flag, type_of};

/// How a target's own hash map takes the keys of some type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DictKeys {
    /// As they are.
    Native,
    /// In the canonical form that `wrap-keys` gives them.
    Wrapped,
    /// Not at all, so they need a table of ours.
    Refused,
}

impl Capabilities {
    /// How its own hash map takes the keys of a type.
    pub fn dict_keys(self, key: impl Branch<Shape = TypeShape>) -> DictKeys {
        let key = of(key);
        let has_parts = matches!(key.view(), RecordType(_) | TupleType(_) | CollectionType(..));
        let is_unordered = |ty: Type| exists!(ty, any { HandleType(_) | NativeType(_) => true });
        let can_sort =
            !exists!(key, any { CollectionType(Kind::Bag | Kind::Set, element) => is_unordered(element) });
        let any_key = self.any_key && (self.optionals || !has_optional(key));
        match () {
            _ if !self.native_dict || self.typed_arrays && key != string_type() => DictKeys::Refused,
            _ if any_key || is_canonical(key) && (self.record_keys || !has_parts) => DictKeys::Native,
            _ if self.record_keys && can_sort || self.text_keys && !is_unordered(key) => DictKeys::Wrapped,
            _ => DictKeys::Refused,
        }
    }

    /// Whether its library hashes and equates the values of a type as they are, in one quick step.
    pub fn is_plain_key(self, key: impl Branch<Shape = TypeShape>) -> bool {
        self.dict_keys(key) == DictKeys::Native
            && !exists!(of(key), any { CollectionType(..) => true, RecordType(_) | TupleType(_) => !self.native_tuples })
    }

    /// Whether its library orders the values of a type as a spec does.
    pub fn is_native_order(self, order: impl Branch<Shape = TypeShape>) -> bool {
        match of(order).view() {
            IntType | LongType | StringType => self.interpreted,
            TupleType(parts) => self.native_tuples && parts.iter().all(|part| self.is_native_order(part)),
            _ => false,
        }
    }
}

/// Whether there is a `Convert` from the type to [`packed_type`](crate::packed_type).
pub fn is_packable(ty: impl Branch<Shape = TypeShape>) -> bool {
    let is_number = |ty: Type| matches!(ty.view(), IntType | LongType | BoolType | EnumType(_));
    let parts = direct_parts(var("whole".into(), of(ty)));
    is_canonical(ty) && parts.map_or(is_number(of(ty)), |parts| parts.into_iter().map(type_of).all(is_number))
}

/// Whether equal values of a type are alike part by part. Targets differ on NaN and -0, so Floats are not.
/// Nor are optionals, which each target has in its own way.
pub fn is_canonical(ty: impl Branch<Shape = TypeShape>) -> bool {
    !exists!(of(ty), any { FloatType | DoubleType | CollectionType(Kind::Bag | Kind::Set, _) => true })
        && !has_optional(of(ty))
}

fn has_optional(ty: Type) -> bool {
    exists!(ty, any { OptionType(_) => true, FieldType(name, _) => is_optional_flag(name) })
}
