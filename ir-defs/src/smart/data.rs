//! A part of a value that is being made is that part, and a name for a name is that name.

use passmill_framework::{Name, substitute};

use super::Smart;
use crate::any::{self, *};

impl Smart {
    pub fn let_(name: Name, value: Expr, body: Expr) -> Option<Expr> {
        match body.view() {
            Var(used, _) if used == name => Some(value),
            _ => is_path(value).then(|| substitute(body, name, value)),
        }
    }

    pub fn zero(ty: Type) -> Option<Expr> {
        match ty.view() {
            BoolType => Some(bool(false)),
            IntType => Some(int(0)),
            LongType => Some(long(0)),
            FloatType => Some(float(0.0)),
            DoubleType => Some(double(0.0)),
            StringType => Some(str("".into())),
            EnumType(cases) => Some(enum_case(cases.get(0)?, ty)),
            TupleType(parts) => Some(make_tuple(parts.iter().map(any::zero))),
            RecordType(fields) => Some(make_record(
                fields
                    .iter()
                    .map(FieldType::view)
                    .map(|FieldType(name, ty)| field_value(name, any::zero(ty))),
            )),
            _ => None,
        }
    }

    pub fn get_part(tuple: Expr, at: u32) -> Option<Expr> {
        let MakeTuple(parts) = tuple.view() else { return None };
        parts.get(at as usize)
    }

    pub fn get_field(record: Expr, name: Name) -> Option<Expr> {
        let MakeRecord(fields) = record.view() else { return None };
        fields
            .iter()
            .map(FieldValue::view)
            .find_map(|FieldValue(field, value)| (field == name).then_some(value))
    }
}

/// Whether the value costs nothing to compute again.
pub(super) fn is_path(value: Expr) -> bool {
    match value.view() {
        Var(..) | StateVar(..) | Bool(_) | Int(_) | Long(_) | Float(_) | Double(_) | Str(_)
        | EnumCase(..) | Zero(_) => true,
        GetField(whole, _) | GetPart(whole, _) | Deref(whole, _) => is_path(whole),
        _ => false,
    }
}
