//! Implicit conversions: an Int to a Long, a Float to a Double, a value to an optional, one kind of collection to another,
//! pairs to a Map, and a record to one with its fields in another order; also inside tuples, records and collections.

use passmill_framework::{Diagnostic, cases, fresh};
use passmill_ir::inferring::{self, *};
use passmill_ir::{Kind, Primitive, surface};

use super::checker::{Checker, Typed};
use super::optional_types::{has_none, held_type, optional_type, present};
use super::optionals::HOW_TO_OPEN;
use super::unify::{field_named, fields};

impl Checker<'_> {
    /// An expression as one of the wanted type.
    pub(super) fn check(&mut self, expr: surface::Expr, wanted: Type) -> Expr {
        let value = self.infer(expr, Some(wanted));
        self.coerce_to(value, wanted)
    }

    pub(super) fn coerce_to(&mut self, value: Typed, wanted: Type) -> Expr {
        self.convert(value.expr, value.ty, wanted).unwrap_or_else(|| {
            let (found, spelled) = (self.spell(value.ty), self.spell(wanted));
            let error = Diagnostic::new(format!("expected `{spelled}`, found `{found}`")).at(value.span, "");
            let error = self.with_advice(error, value, wanted);
            self.refuse(error).0
        })
    }

    /// Adds what to do about a value that is not of the wanted type, where that is evident.
    pub(super) fn with_advice(&mut self, mut error: Diagnostic, value: Typed, wanted: Type) -> Diagnostic {
        let help = match (self.resolved(value.ty).view(), wanted.view()) {
            (HandleType(name), _) if self.common(self.val_type(name), wanted).is_some() => {
                "a handle's value is its `.val`"
            }
            _ if held_type(self.resolved(value.ty)).is_some() && held_type(wanted).is_none() => HOW_TO_OPEN,
            (IntType | LongType, FloatType) => {
                "an integer never becomes a Float by itself; write `1f`, or `Float(e)`"
            }
            (IntType | LongType, DoubleType) => {
                "an integer never becomes a Double by itself, unless it is an Int literal; write `Double(e)`"
            }
            (DoubleType, FloatType) => {
                "a Float literal is written `1.5f`; to round a Double, write `Float(e)`"
            }
            (LongType, IntType) => "a Long never becomes an Int by itself; `Int(e)` keeps its low 32 bits",
            (FloatType | DoubleType, IntType | LongType) if error.labels.len() == 1 => {
                "to cut off the fraction, write `Int(e)` or `Long(e)`"
            }
            (IntType | LongType | FloatType | DoubleType, StringType) => {
                "a number becomes a String only by an `extern`"
            }
            (BoolType, IntType | LongType | FloatType | DoubleType) if cases!(value.expr, inferring { At(_, Binary(..)) => true, _ => false }) => {
                "comparisons do not chain: write `a < b and b < c`"
            }
            (RecordType(own), _) if own.is_empty() => "an empty collection or Map is `[]`",
            (TupleType(pair), _) if pair.len() == 2 && pair.get(0) == Some(wanted) => {
                "write `.0` for its first part; of a Map, `(key, value) <- m` names both"
            }
            (RecordType(own), RecordType(all))
                if held_type(wanted).is_none()
                    && let Some((lacking, _)) =
                        fields(all).find(|(name, _)| field_named(own, *name).is_none()) =>
            {
                return error.help(format!("give it the field `{lacking}` too"));
            }
            (CollectionType(..), BoolType) => "to ask if it has elements, write `exists` before it",
            (CollectionType(..), MapType(..)) => {
                "a Map is made of pairs, `[(key, value) | ...]`, or filled by `m[key] = value;`"
            }
            (CollectionType(_, element), _) if self.unify(element, wanted) => {
                "to take its only element, write `the` before it"
            }
            (_, CollectionType(_, element)) if self.unify(element, value.ty) => {
                "to make a collection of it, put it in `[ ]`"
            }
            _ => return error,
        };
        error.help.get_or_insert(help.into());
        error
    }

    pub(super) fn convert(&mut self, expr: Expr, from: Type, to: Type) -> Option<Expr> {
        if self.unify(from, to) {
            return Some(expr);
        }
        let (from, to) = (self.resolved(from), self.resolved(to));
        // A `none` of no known type may be the null handle.
        if let (Some(Unknown(_)), HandleType(_)) = (held_type(from).map(Type::view), to.view()) {
            return Some(zero(to));
        }
        let name = fresh("x");
        let whole = var(name, from);
        match (from.view(), to.view()) {
            (IntType, LongType) => Some(widen(expr)),
            (FloatType, DoubleType) => Some(builtin(Primitive::DoubleOfFloat, [expr])),
            _ if let (None, Some(held)) = (held_type(from), held_type(to)) => {
                (!has_none(from)).then_some(())?;
                self.convert(expr, from, held).map(present)
            }
            (CollectionType(_, old), CollectionType(_, new)) if self.unify(old, new) => {
                Some(coerce(expr, to))
            }
            (CollectionType(_, old), CollectionType(_, new)) => {
                let element = self.convert(var(name, old), old, new)?;
                Some(coerce(comprehension(for_(name, expr, one(element))), to))
            }
            (CollectionType(..), MapType(key, value)) => {
                let pairs = collection_type(Kind::List, tuple_type([key, value]));
                Some(last_by_key(self.convert(expr, from, pairs)?, to))
            }
            (TupleType(old), TupleType(new)) if old.len() == new.len() => {
                let parts = (0..)
                    .zip(old.iter().zip(new))
                    .map(|(at, (old, new))| self.convert(get_part(whole, at), old, new));
                Some(let_(name, expr, make_tuple(parts.collect::<Option<Vec<_>>>()?)))
            }
            (RecordType(old), RecordType(new)) if old.len() == new.len() => {
                let values = fields(new).map(|(field, new)| {
                    Some(field_value(
                        field,
                        self.convert(get_field(whole, field), field_named(old, field)?, new)?,
                    ))
                });
                Some(let_(name, expr, make_record(values.collect::<Option<Vec<_>>>()?)))
            }
            _ => None,
        }
    }

    /// The type to which values of both convert with no loss but of order.
    pub(super) fn common(&mut self, left: Type, right: Type) -> Option<Type> {
        if self.unify(left, right) {
            return Some(if left == wrong() { right } else { left });
        }
        let held = [left, right].map(|ty| held_type(self.resolved(ty)));
        match (self.resolved(left).view(), self.resolved(right).view()) {
            (IntType, LongType) | (LongType, IntType) => Some(long_type()),
            (FloatType, DoubleType) | (DoubleType, FloatType) => Some(double_type()),
            _ if held.iter().flatten().count() == 1 => {
                if let Some(handle) = [left, right].into_iter().find(|ty| matches!(ty.view(), HandleType(_)))
                {
                    return held.iter().flatten().all(|ty| matches!(ty.view(), Unknown(_))).then_some(handle);
                }
                let common = self.common(held[0].unwrap_or(left), held[1].unwrap_or(right))?;
                Some(optional_type(self.resolved(common)))
            }
            (CollectionType(a, x), CollectionType(b, y)) => {
                Some(collection_type(if a == b { a } else { Kind::Bag }, self.common(x, y)?))
            }
            (TupleType(a), TupleType(b)) if a.len() == b.len() => {
                a.iter().zip(b).map(|(x, y)| self.common(x, y)).collect::<Option<Vec<_>>>().map(tuple_type)
            }
            (RecordType(a), RecordType(b)) if a.len() == b.len() => {
                let both =
                    fields(a).map(|(name, x)| Some(field_type(name, self.common(x, field_named(b, name)?)?)));
                both.collect::<Option<Vec<_>>>().map(record_type)
            }
            _ => None,
        }
    }

    /// Infers two expressions that should be alike. One that cannot tell its own type learns from the other.
    pub(super) fn infer_pair(
        &mut self,
        left: surface::Expr,
        right: surface::Expr,
        hint: Option<Type>,
    ) -> (Typed, Typed) {
        if self.needs_hint(left) && !self.needs_hint(right) {
            let right = self.infer(right, hint);
            return (self.infer(left, Some(right.ty)), right);
        }
        let left = self.infer(left, hint);
        (left, self.infer(right, Some(left.ty)))
    }

    /// The value beside one of another type. Beside a Double, an Int literal is a Double.
    pub(super) fn beside(&mut self, value: Typed, other: Type) -> Typed {
        let other = self.resolved(other);
        cases!(value.expr, inferring {
            At(span, Int(whole)) if held_type(other).unwrap_or(other) == double_type() => {
                Typed { expr: at(span, double(whole.into())), ty: double_type(), span }
            }
            _ => value,
        })
    }

    /// Both values as their common type. The error says that this is needed to `purpose`.
    pub(super) fn alike(&mut self, left: Typed, right: Typed, purpose: &str) -> (Expr, Expr, Type) {
        let (left, right) = (self.beside(left, right.ty), self.beside(right, left.ty));
        if let Some(ty) = self.common(left.ty, right.ty) {
            return (self.coerce_to(left, ty), self.coerce_to(right, ty), self.resolved(ty));
        }
        let (first, second) = (self.spell(left.ty), self.spell(right.ty));
        let error = Diagnostic::new(format!("cannot {purpose} `{first}` and `{second}`"))
            .at(right.span, format!("this is `{second}`"))
            .at(left.span, format!("this is `{first}`"));
        let error = self.with_advice(error, left, right.ty);
        let error = self.with_advice(error, right, left.ty);
        let (expr, ty) = self.refuse(error);
        (expr, expr, ty)
    }
}
