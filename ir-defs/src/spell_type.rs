//! A type as users write it.

use crate::any::*;
use itertools::Itertools;
use passmill_framework::{Branch, Has, In, List, Sort};

/// The type's text. A record, tuple or enum goes by its name, if one of the items declares it.
pub fn spell_type<
    T: Branch<Shape = forms::TypeShape, Lang: Has<forms::ItemShape, Field: Sort<Shape = forms::ItemShape>>>,
>(
    ty: T,
    items: List<In<T::Lang, Item>>,
) -> String {
    let (ty, items) = (of(ty), of(items));
    let declared = |item: Item| match (item.view(), ty.view()) {
        (Alias(name, meaning), EnumType(_) | TupleType(_) | RecordType(_))
            if meaning == ty && name.serial() == 0 =>
        {
            Some(name.to_string())
        }
        _ => None,
    };
    items.iter().find_map(declared).unwrap_or_else(|| spell_form(ty, &|part| spell_type(part, items)))
}

/// The type's outermost form, around what `spell` makes of its parts.
pub fn spell_form(ty: Type, spell: &dyn Fn(Type) -> String) -> String {
    match ty.view() {
        BoolType => "Bool".into(),
        IntType => "Int".into(),
        LongType => "Long".into(),
        FloatType => "Float".into(),
        DoubleType => "Double".into(),
        _ if let Some(held) = crate::held_type(ty) => spell(held) + "?",
        OptionType(held) => spell(held) + "?",
        StringType => "String".into(),
        NativeType(text) => format!("Native {text:?}"),
        HandleType(name) => name.as_str().into(),
        CollectionType(kind, element) => format!("{kind:?}<{}>", spell(element)),
        MapType(key, value) => format!("Map<{}, {}>", spell(key), spell(value)),
        EnumType(cases) => format!("enum {{ {} }}", cases.iter().join(", ")),
        TupleType(parts) => format!("({})", parts.iter().map(spell).join(", ")),
        RecordType(fields) => {
            let field = |FieldType(name, ty)| format!("{name} : {}", spell(ty));
            format!("{{ {} }}", fields.iter().map(FieldType::view).map(field).join(", "))
        }
        _ => format!("{ty:?}"),
    }
}
