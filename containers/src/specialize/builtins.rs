//! The functions that every template knows.

use std::iter::successors;
use std::rc::Rc;

use passmill_framework::Name;
use passmill_ir::hashing::GOLDEN;
use passmill_ir::loops::{self, *};
use passmill_ir::{ArrayOp, BinOp, BitOp, DictOp, Effect, Kind, any_handle, parts, type_of};

use super::model::{Code, Frame, Stance, as_type, type_value};
use super::properties::property;
use crate::template::Outcome;

impl Frame<'_> {
    pub(super) fn builtin(&self, name: Name, arguments: &[Expr], stance: Stance) -> Outcome<Code> {
        let index = |at| self.fit(at, int_type());
        let element_of = |all, value| self.fit(value, self.elements(all)?);
        Ok(Code::Statement(match (name.as_str(), arguments) {
            ("push", &[all, value]) => insert(self.lvalue(all)?, element_of(all, value)?),
            ("pop", &[all]) => delete_back(self.elements(all).and(self.lvalue(all))?),
            ("insert_at", &[all, at, value]) => {
                insert_at(self.lvalue(all)?, index(at)?, element_of(all, value)?)
            }
            ("delete_at", &[all, at]) => delete_at(self.elements(all).and(self.lvalue(all))?, index(at)?),
            ("set", &[dict, key, value]) => {
                let (keys, values) = self.entries(dict)?;
                dict_set(self.lvalue(dict)?, self.fit(key, keys)?, self.fit(value, values)?)
            }
            ("delete", &[dict, key]) => {
                dict_delete(self.lvalue(dict)?, self.fit(key, self.entries(dict)?.0)?)
            }
            ("prefetch", &[lvalue]) => prefetch(self.value(lvalue)?),
            ("trim_columns", []) if self.effect == Effect::Writes => {
                let trim = |&position: &usize| {
                    let column = Rc::clone(&self.cx.instances.borrow()[position]);
                    self.statement(self.cx.frame(&column, self.receiver, self.effect).invoke(
                        "trim",
                        &[],
                        Stance::Alone,
                    )?)
                };
                block(self.slots()?.trimmed.borrow().iter().map(trim).collect::<Outcome<Vec<_>>>()?)
            }
            ("entropy", []) if stance != Stance::Within && self.effect == Effect::Writes => {
                return Ok(Code::Action(entropy()));
            }
            _ => return self.builtin_value(name, arguments).map(Code::Value),
        }))
    }

    fn builtin_value(&self, name: Name, arguments: &[Expr]) -> Outcome<Expr> {
        let (ty, index) = (|value| self.type_in(value), |at| self.fit(at, int_type()));
        let element_of = |all, value| self.fit(value, self.elements(all)?);
        let collection = |kind, element| Ok(type_value(collection_type(kind, ty(element)?)));
        let range =
            |op, all, from, to| self.elements(all).and(Ok(on_array(op, [all, index(from)?, index(to)?])));
        Ok(match (name.as_str(), arguments) {
            ("Array", &[element]) => type_value(array_type(ty(element)?)),
            ("List", &[element]) => return collection(Kind::List, element),
            ("Bag", &[element]) => return collection(Kind::Bag, element),
            ("Set", &[element]) => return collection(Kind::Set, element),
            ("Dict", &[key, value]) => type_value(dict_type(ty(key)?, ty(value)?)),
            ("type_of", &[value]) => type_value(type_of(self.value(value)?)),
            ("erased", &[of]) => match as_type(of) {
                Some(ty) => type_value(self.erased(ty)),
                None if self.erased(type_of(of)) == type_of(of) => of,
                None => convert(of, any_handle()),
            },
            ("field_count", &[record]) if let RecordType(fields) = ty(record)?.view() => {
                int(fields.len() as i32)
            }
            ("zero", &[of]) => zero(ty(of)?),
            ("array", &[length, of]) if let ArrayType(_) = ty(of)?.view() => {
                new_array(index(length)?, ty(of)?)
            }
            ("extended", &[all, length]) => self.elements(all).and(Ok(extended(all, index(length)?)))?,
            ("len", &[all]) => {
                self.entries(all).map(drop).or_else(|_| self.elements(all).map(drop)).map(|()| length(all))?
            }
            // A number needs no moving.
            ("take", &[lvalue])
                if matches!(
                    type_of(self.lvalue(lvalue)?).view(),
                    IntType | LongType | FloatType | DoubleType
                ) =>
            {
                lvalue
            }
            ("take", &[lvalue]) => take(lvalue),
            ("get", &[dict, key, otherwise]) => {
                let (keys, values) = self.entries(dict)?;
                dict_get(dict, self.fit(key, keys)?, self.fit(otherwise, values)?)
            }
            ("has_key", &[dict, key]) => on_dict(DictOp::Has, [dict, self.fit(key, self.entries(dict)?.0)?]),
            ("value_at", &[dict, key]) => on_dict(DictOp::At, [dict, self.fit(key, self.entries(dict)?.0)?]),
            ("compacted", &[dict]) => self.entries(dict).map(|_| on_dict(DictOp::Compacted, [dict]))?,
            ("same", &[a, b]) if self.cx.target.native_tuples && self.cx.target.is_plain_key(type_of(a)) => {
                binary(BinOp::Eq, self.comparable(a)?, self.fit(b, type_of(a))?)
            }
            ("same", &[a, b]) => same(self.comparable(a)?, self.fit(b, type_of(a))?),
            ("fast_hash", &[value]) => fast_hash(self.comparable(value)?),
            ("short_hash", &[value]) => short_hash(self.comparable(value)?),
            ("keyed_hash", &[seed, value]) => {
                keyed_hash(self.fit(seed, long_type())?, self.comparable(value)?)
            }
            ("trailing_zeros", &[bits]) => trailing_zeros(self.integer(bits)?),
            ("matches", &[all, at, value]) => {
                loops::matches(self.fit(all, array_type(int_type()))?, index(at)?, index(value)?)
            }
            ("count_below", &[all, at, value]) => {
                count_below(all, index(at)?, self.integer(element_of(all, value)?)?)
            }
            ("bisect", &[all, value]) => on_array(ArrayOp::Bisect, [all, element_of(all, value)?]),
            ("bisect_after", &[all, value]) => on_array(ArrayOp::BisectAfter, [all, element_of(all, value)?]),
            ("index_of", &[all, value]) => on_array(ArrayOp::Find, [all, element_of(all, value)?]),
            ("sorted_copy", &[all]) => self.elements(all).map(|_| on_array(ArrayOp::Sort, [all]))?,
            ("section", &[all, from, to]) => range(ArrayOp::Section, all, from, to)?,
            ("sum_of", &[all, from, to]) => self.integer(range(ArrayOp::Sum, all, from, to)?)?,
            ("occupied", &[slot]) => self.occupied(slot)?,
            (text, &[of])
                if let Some(known) = as_type(of).and_then(|of| property(self.cx.target, text, of)) =>
            {
                bool(
                    self.cx
                        .oracle
                        .as_ref()
                        .map_or(known, |oracle| oracle.ask(invoke(name, [of], bool_type()))),
                )
            }
            _ => {
                return self.fail(format!("`{name}` is not defined here, for {} arguments", arguments.len()));
            }
        })
    }

    /// The type of any handle in place of that of one, where the target has such a type.
    fn erased(&self, ty: Type) -> Type {
        if self.cx.target.erases_handles && matches!(ty.view(), HandleType(_)) { any_handle() } else { ty }
    }

    fn entries(&self, dict: Expr) -> Outcome<(Type, Type)> {
        if let DictType(key, value) = type_of(self.value(dict)?).view() {
            Ok((key, value))
        } else {
            self.fail("expected a `Dict`")
        }
    }

    /// Whether any column has something in a slot.
    fn occupied(&self, slot: Expr) -> Outcome<Expr> {
        let slot = self.fit(slot, self.ty(crate::template::syntax::word("Slot".into()))?)?;
        if self.cx.oracle.is_some() {
            return Ok(var("occupied".into(), bool_type()));
        }
        let is_set = |&(name, ty): &(Name, Type)| match ty.view() {
            ArrayType(_) | DictType(..) => binary(BinOp::Ne, length(get_field(slot, name)), int(0)),
            _ => binary(BinOp::Ne, get_field(slot, name), zero(ty)),
        };
        Ok(self
            .slots()?
            .witnesses
            .borrow()
            .iter()
            .map(is_set)
            .fold(bool(false), |any, one| binary(BinOp::Or, any, one)))
    }
}

/// Compares part by part, so that a key which is passed in parts is never put together.
fn same(a: Expr, b: Expr) -> Expr {
    let pairs = parts(a).into_iter().zip(parts(b));
    pairs.fold(bool(true), |all, (a, b)| binary(BinOp::And, all, binary(BinOp::Eq, a, b)))
}

/// A Long whose high bits are well mixed. Each part has its own multiplier, so none waits for another.
fn fast_hash(value: Expr) -> Expr {
    let multipliers =
        successors(Some(GOLDEN), |last| Some(last.wrapping_mul(0x2545_f491_4f6c_dd1d))).map(|multiplier| {
            if multiplier == GOLDEN {
                named_constant(Name::numbered("GOLDEN_RATIO", 1), long(GOLDEN))
            } else {
                long(multiplier)
            }
        });
    let terms = parts(value).into_iter().zip(multipliers);
    terms.fold(long(0), |sum, (part, by)| binary(BinOp::Add, sum, binary(BinOp::Mul, hash_of(part), by)))
}

/// Likewise, an Int. Each word's high bits are folded down first, since a product would drop most of them.
fn short_hash(value: Expr) -> Expr {
    let shifted = |word, by| bits(BitOp::ShiftRight, word, int(by));
    let folded = |word| bits(BitOp::Xor, word, shifted(word, 16));
    let low = |whole| convert(whole, int_type());
    let words = parts(value).into_iter().flat_map(|part| match type_of(part).view() {
        IntType => vec![folded(part)],
        LongType => vec![folded(low(part)), folded(low(shifted(part, 32)))],
        BoolType | EnumType(_) | HandleType(_) => vec![low(hash_of(part))],
        _ => vec![low(shifted(fast_hash(part), 32))],
    });
    let multipliers =
        successors(Some(0x9e37_79b1_u32.cast_signed()), |last| Some(last.wrapping_mul(0x2c92_77b5)));
    words
        .zip(multipliers)
        .fold(int(0), |sum, (word, by)| binary(BinOp::Add, sum, binary(BinOp::Mul, word, int(by))))
}
