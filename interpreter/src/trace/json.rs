//! Values as JSON, by their types.

use indexmap::IndexMap;
use itertools::Itertools;
use passmill_framework::Name;
use passmill_ir::any::*;
use passmill_ir::{Kind, element_type, held_type, part_types};
use serde_json::Value as Json;

use super::Handle;
use crate::evaluate::Value;
use passmill_framework::near_miss::nearest;

pub(super) struct ValueReader<'a> {
    /// The handles that may be named, with their types. A position here is one less than in a `Value`.
    pub handles: &'a IndexMap<String, Name>,
}

impl ValueReader<'_> {
    /// Reads an argument, which keeps its repeats if it is a Set.
    pub fn argument(&self, json: &Json, ty: Type) -> Result<Value, String> {
        match ty.view() {
            CollectionType(Kind::Set, element) => self.value(json, collection_type(Kind::Bag, element)),
            _ => self.value(json, ty),
        }
    }

    pub fn value(&self, json: &Json, ty: Type) -> Result<Value, String> {
        let all = |elements: &[Json], ty| {
            elements.iter().map(|json| self.value(json, ty)).collect::<Result<Vec<_>, _>>()
        };
        let value = match (ty.view(), json) {
            (_, Json::Null) if held_type(ty).is_some() => Some(Value::zero(ty)),
            _ if let Some(held) = held_type(ty) => Some(Value::optional(Some(self.value(json, held)?), held)),
            (BoolType, Json::Bool(value)) => Some(Value::Bool(*value)),
            (IntType, _) => json.as_i64().and_then(|value| value.try_into().ok()).map(Value::Int),
            (LongType | NativeType(_), _) => json.as_i64().map(Value::Long),
            (FloatType, Json::String(name)) => {
                NOT_FINITE.iter().find(|(known, _)| known == name).map(|(_, value)| Value::Float(*value))
            }
            (FloatType, _) => {
                json.as_f64().map(|value| value as f32).filter(|value| value.is_finite()).map(Value::Float)
            }
            (DoubleType, Json::String(name)) => NOT_FINITE
                .iter()
                .find(|(known, _)| known == name)
                .map(|(_, value)| Value::of_double((*value).into())),
            (DoubleType, _) => json.as_f64().map(Value::Double),
            (StringType, Json::String(text)) => Some(Value::Str(text.as_str().into())),
            (EnumType(cases), Json::String(name)) => {
                cases.iter().position(|case| case.as_str() == name).map(|at| Value::Enum(at as u32))
            }
            (HandleType(_), Json::Null) => Some(Value::NULL),
            (HandleType(wanted), Json::String(name)) => Some(self.handle(name, wanted)?),
            (TupleType(parts), Json::Array(given)) if parts.len() == given.len() => Some(Value::Parts(
                given.iter().zip(parts).map(|(json, ty)| self.value(json, ty)).try_collect()?,
            )),
            (RecordType(fields), Json::Object(_)) => {
                let fields =
                    fields.iter().map(FieldType::view).map(|FieldType(name, ty)| (name, ty)).collect();
                Some(Value::tuple(by_name(json, &fields, "field", |json, ty| self.value(json, ty))?))
            }
            (CollectionType(kind, element), Json::Array(given)) => {
                Some(Value::collection(kind, all(given, element)?).as_kind(kind))
            }
            (MapType(..), Json::Array(given)) => {
                let pairs = all(given, element_type(ty))?;
                pairs
                    .iter()
                    .map(|pair| &pair.parts()[0])
                    .all_unique()
                    .then(|| Value::collection(Kind::Set, pairs))
            }
            _ => None,
        };
        value.ok_or_else(|| format!("expected {}, found {}", describe(ty), abridged(json)))
    }

    fn handle(&self, name: &str, wanted: Name) -> Result<Value, String> {
        match self.handles.get_full(name) {
            Some((at, _, ty)) if *ty == wanted => Ok(Value::Handle(at as u32 + 1)),
            Some((.., ty)) => {
                Err(format!("expected a handle of type `{wanted}`, but {name:?} is of type `{ty}`"))
            }
            None => Err(format!("no \"new\" has made the handle {name:?}")),
        }
    }
}

const NOT_FINITE: [(&str, f32); 3] =
    [("NaN", f32::NAN), ("Infinity", f32::INFINITY), ("-Infinity", f32::NEG_INFINITY)];

/// Reads an object that has just these keys, in their order here.
pub(super) fn by_name(
    json: &Json,
    types: &IndexMap<Name, Type>,
    noun: &str,
    read: impl Fn(&Json, Type) -> Result<Value, String>,
) -> Result<Vec<Value>, String> {
    let given = json.as_object().ok_or_else(|| format!("expected an object, found {}", abridged(json)))?;
    if let Some(extra) = given.keys().find(|key| !types.contains_key(&Name::new(key))) {
        return Err(unknown(noun, extra, types.keys().map(|name| name.as_str())));
    }
    let read = |(name, ty): (&Name, &Type)| {
        let json = given.get(name.as_str()).ok_or_else(|| format!("the {noun} `{name}` is missing"))?;
        read(json, *ty).map_err(|error| format!("in `{name}`: {error}"))
    };
    types.iter().map(read).collect()
}

/// Says that there is no such name, and which there is that is like it.
pub(super) fn unknown<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    match nearest(name, known) {
        Some(nearest) => format!("there is no {noun} {name:?}; did you mean {nearest:?}?"),
        None => format!("there is no {noun} {name:?}"),
    }
}

fn describe(ty: Type) -> String {
    match ty.view() {
        BoolType => "true or false".into(),
        IntType => "an Int, a whole number of 32 bits".into(),
        LongType | NativeType(_) => "a signed whole number of 64 bits".into(),
        FloatType => "a Float: a number that 32 bits can hold, \"NaN\", \"Infinity\" or \"-Infinity\"".into(),
        DoubleType => "a Double: a number, \"NaN\", \"Infinity\" or \"-Infinity\"".into(),
        StringType => "a string".into(),
        EnumType(cases) => format!("one of {}", cases.iter().map(|case| format!("\"{case}\"")).join(", ")),
        HandleType(name) => format!("null or the name of a handle of type `{name}`"),
        TupleType(parts) => format!("an array of {} parts", parts.len()),
        RecordType(_) => "an object".into(),
        MapType(..) => "an array of pairs whose keys differ".into(),
        _ => "an array".into(),
    }
}

pub(super) fn abridged(json: &Json) -> String {
    const SHOWN: usize = 200;
    let text = json.to_string();
    text.char_indices().nth(SHOWN).map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]))
}

/// A value as JSON. A Bag, Set or Map is sorted, so that equal values read alike.
pub(super) fn write(value: &Value, ty: Type, handles: &[Handle]) -> Json {
    match (value, ty.view()) {
        _ if let Some(held) = held_type(ty) => {
            value.present().map_or(Json::Null, |value| write(value, held, handles))
        }
        (Value::Double(double), _) if double.is_finite() => (*double).into(),
        (Value::Double(double), _) => write(&Value::Float(*double as f32), ty, handles),
        (Value::Bool(value), _) => (*value).into(),
        (Value::Int(value), _) => (*value).into(),
        (Value::Long(value), _) => (*value).into(),
        (Value::Float(float), _) => match NOT_FINITE.iter().find(|(_, known)| Value::Float(*known) == *value)
        {
            Some((name, _)) => (*name).into(),
            // By way of its shortest spelling: 0.1, not 0.10000000149.
            None => float.to_string().parse::<f64>().ok().into(),
        },
        (Value::Str(text), _) => text[..].into(),
        (Value::Enum(at), EnumType(cases)) => cases.get(*at as usize).map(Name::as_str).into(),
        (Value::Handle(0), _) => Json::Null,
        (Value::Handle(at), _) => handles[*at as usize - 1].name.as_str().into(),
        (Value::Parts(parts), RecordType(fields)) => (fields.iter().map(FieldType::view).zip(&parts[..]))
            .map(|(FieldType(name, ty), part)| (name.as_str(), write(part, ty, handles)))
            .collect(),
        (Value::Parts(parts), _) => {
            parts.iter().zip(part_types(ty)).map(|(part, ty)| write(part, ty, handles)).collect()
        }
        (Value::Collection(_, elements), form) => {
            let (mut elements, ty) = (elements.iter().collect_vec(), element_type(ty));
            if !matches!(form, CollectionType(Kind::List, _)) {
                elements.sort();
            }
            elements.into_iter().map(|element| write(element, ty, handles)).collect()
        }
        _ => value.is_not(&format!("of type {ty:?}")),
    }
}
