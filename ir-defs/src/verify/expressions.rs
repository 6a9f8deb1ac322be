//! An expression or rows, given that its children are well typed.

use crate::any::*;
use crate::{
    ArrayOp, BinOp, BitOp, DictOp, Keyword, NumberFunction, field_position, is_map, optional_type, row_type,
    type_of,
};

use super::checks::{Verdict, elements, ensure, entries, has_type, have_types, same, sought};
use super::declarations::Declarations;

fn is_integer(ty: Type) -> Verdict {
    ensure(matches!(ty.view(), IntType | LongType), "an integer was expected")
}

fn is_number(ty: Type) -> Verdict {
    ensure(matches!(ty.view(), IntType | LongType | FloatType | DoubleType), "a number was expected")
}

impl Declarations {
    pub(super) fn expression(&self, expr: Expr) -> Verdict {
        let (truth, index) = (|test| has_type(test, bool_type()), |at| has_type(at, int_type()));
        match expr.view() {
            Ident(_) | Apply(..) | EmptyLiteral | Method(..) | Matched(..) | Annotated(..) => {
                Err("it has no type".into())
            }
            StateVar(name, ty) => same(ty, self.state(name)?),
            FieldOf(container, name, ty) => same(ty, self.field(container, name)?),
            NamedConstant(_, value) => {
                ensure(matches!(value.view(), Int(_) | Long(_)), "a literal was expected")
            }
            EnumCase(name, ty) => ensure(
                matches!(ty.view(), EnumType(cases) if cases.iter().any(|case| case == name)),
                "there is no such case",
            ),
            Deref(handle, ty) => same(ty, self.val(type_of(handle))?),
            IsHeld(handle) => self.val(type_of(handle)).map(drop),
            Admitted(value) => ensure(
                matches!(
                    type_of(value).view(),
                    BoolType | IntType | LongType | FloatType | DoubleType | StringType
                ),
                "a scalar was expected",
            ),
            NewHandle(val, ty) => has_type(val, self.val(ty)?),
            Call(name, arguments, ty)
            | CallExtern(name, arguments, ty)
            | Invoke(name, arguments, ty)
            | CallMethod(_, name, arguments, ty) => self.call(name, arguments, returns(ty)),
            Lookup(cell, _)
            | Members(cell, _)
            | Only(cell, _)
            | Contains(cell, _)
            | Between(cell, ..)
            | Walk(cell, ..)
            | Extreme(cell, ..)
            | Peak(cell, ..)
            | Nth(cell, ..) => self.read(expr, cell),

            Not(test) | Require(test, ..) => truth(test),
            Negate(number) => is_number(type_of(number)),
            Widen(narrow) => index(narrow),
            Implies(a, b) | Binary(BinOp::And | BinOp::Or, a, b) => truth(a).and(truth(b)),
            Binary(op, a, b) if op.is_comparison() => has_type(a, type_of(b)),
            Binary(BinOp::Rem, a, b) | Bits(BitOp::And | BitOp::Or | BitOp::Xor, a, b) => {
                has_type(a, type_of(b)).and(is_integer(type_of(a)))
            }
            Binary(_, a, b) => has_type(a, type_of(b)).and(is_number(type_of(a))),
            Bits(_, shifted, count) => is_integer(type_of(shifted)).and(index(count)),
            KeyedHash(seed, _) => has_type(seed, long_type()),
            UnitCount(text) => has_type(text, string_type()),
            UnitAt(text, at) => has_type(text, string_type()).and(index(at)),
            TrailingZeros(bits) => is_integer(type_of(bits)),
            Convert(value, ty) if let (HandleType(_), HandleType(_)) = (type_of(value).view(), ty.view()) => {
                ensure([type_of(value), ty].contains(&crate::any_handle()), "a handle keeps its type")
            }
            Convert(value, ty) if ty == crate::packed_type() => {
                ensure(crate::is_packable(type_of(value)), "only numbers are packed")
            }
            Convert(value, ty) => ensure(
                matches!(
                    (type_of(value).view(), ty.view()),
                    (LongType | EnumType(_) | FloatType, IntType)
                        | (IntType, FloatType)
                        | (LongType, DoubleType)
                        | (DoubleType, LongType)
                        | (RecordType(_) | TupleType(_) | CollectionType(..), StringType)
                ),
                "there is no such conversion",
            ),
            Cond(test, yes, no) => truth(test).and(has_type(no, type_of(yes))),

            GetPart(tuple, at) => ensure(
                matches!(type_of(tuple).view(), TupleType(parts) if (at as usize) < parts.len()),
                "there is no such part",
            ),
            GetField(record, name) => {
                ensure(field_position(record, name).is_some(), "there is no such field")
            }

            CallOp(name, arguments, ty) => self.call_op(name, arguments, ty),
            Builtin(primitive, operands) => have_types(operands, primitive.parameters().into_iter()),
            OnNumbers(function, operands) => match (function, &operands.to_vec()[..]) {
                (NumberFunction::Abs, &[number]) => is_number(type_of(number)),
                (NumberFunction::Min | NumberFunction::Max, &[a, b]) => has_type(a, type_of(b)),
                (NumberFunction::Average, &[xs]) => is_number(elements(xs)?),
                _ => Err("it has the wrong number of operands".into()),
            },
            ListOf(all) => {
                let first = all.get(0).ok_or("it has no elements")?;
                all.iter().try_for_each(|element| has_type(element, type_of(first)))
            }
            Updated(record, fields) => {
                fields.iter().map(FieldValue::view).try_for_each(|FieldValue(name, value)| {
                    ensure(field_position(record, name).is_some(), "there is no such field")?;
                    has_type(value, type_of(get_field(record, name)))
                })
            }
            OrElse(optional, otherwise) => has_type(optional, optional_type(type_of(otherwise))),
            TryIndex(map, key) => ensure(is_map(map), "a Map was expected").and(has_type(key, sought(map)?)),
            Reach(_, xs, next) => same(elements(next)?, elements(xs)?),
            IsPresent(optional) | Contents(optional) => {
                ensure(matches!(type_of(optional).view(), OptionType(_)), "an optional was expected")
            }
            Member(x, xs) => has_type(x, sought(xs)?),
            Index(map, key) if let MapType(ty, _) = type_of(map).view() => has_type(key, ty),
            Index(xs, at) | Element(xs, at) => elements(xs).and(index(at)),
            Pushed(xs, x) => has_type(x, elements(xs)?),
            Replaced(xs, at, x) => index(at).and(has_type(x, elements(xs)?)),
            Slice(xs, from, to) => elements(xs).and(from.into_iter().chain(to).try_for_each(index)),
            Sorted(ascending, xs) => elements(xs).and(truth(ascending)),
            Prefix(Keyword::All | Keyword::Any, xs) => same(elements(xs)?, bool_type()),
            Prefix(Keyword::Sum, xs) => is_number(elements(xs)?),
            Length(dict) if entries(dict).is_ok() => Ok(()),
            Prefix(_, xs)
            | TryPrefix(_, xs)
            | ArgBest(_, _, xs, _)
            | TryArgBest(_, _, xs, _)
            | SortedBy(_, xs, _)
            | GroupBy(_, xs, _)
            | Reversed(xs)
            | Popped(xs)
            | Length(xs) => elements(xs).map(drop),
            Coerce(xs, ty) | LastByKey(xs, ty) => same(elements(xs)?, elements(zero(ty))?),
            Join(a, b) | Without(a, b) => same(elements(b)?, elements(a)?),
            Sum(rows) => is_number(row_type(rows)),
            Best(_, pairs) | SortedRows(_, pairs) => ensure(
                matches!(row_type(pairs).view(), TupleType(parts) if parts.len() == 2),
                "pairs were expected",
            ),
            NewArray(length, ty) => {
                index(length).and(ensure(matches!(ty.view(), ArrayType(_)), "it is not an array"))
            }
            Extended(array, length) => elements(array).and(index(length)),
            Matches(array, from, value) | CountBelow(array, from, value) => {
                index(from).and(has_type(value, elements(array)?))
            }
            Unwrapped(_, a, b) => has_type(a, type_of(b)).and(is_integer(type_of(a))),
            OnArray(op, operands) => match (op, &operands.to_vec()[..]) {
                (ArrayOp::Bisect | ArrayOp::BisectAfter | ArrayOp::Find, &[array, value]) => {
                    has_type(value, elements(array)?)
                }
                (ArrayOp::Sort, &[array]) => elements(array).map(drop),
                (ArrayOp::Section, &[array, from, to]) => elements(array).and(index(from)).and(index(to)),
                (ArrayOp::Sum, &[array, from, to]) => {
                    is_integer(elements(array)?).and(index(from)).and(index(to))
                }
                _ => Err("it has the wrong number of operands".into()),
            },
            OnDict(op, operands) => match (op, &operands.to_vec()[..]) {
                (DictOp::Has | DictOp::At, &[dict, key]) => has_type(key, entries(dict)?.0),
                (DictOp::Compacted, &[dict]) => entries(dict).map(drop),
                _ => Err("it has the wrong number of operands".into()),
            },
            DictGet(dict, key, otherwise) => {
                let (keys, values) = entries(dict)?;
                has_type(key, keys).and(has_type(otherwise, values))
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn rows(rows: Rows) -> Verdict {
    match rows.view() {
        For(_, source, _) => elements(source).map(drop),
        When(test, _) => has_type(test, bool_type()),
        Repeat(times, _) => has_type(times, int_type()),
        Both(first, second) => same(row_type(first), row_type(second)),
        One(_) | NoRows(_) | With(..) => Ok(()),
    }
}
