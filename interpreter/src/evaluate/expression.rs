//! Expressions.

use std::hash::BuildHasher;

use passmill_framework::{List, Name};
use passmill_ir::any::*;
use passmill_ir::{Kind, container_name, element_type, given_parts, type_of};
use rustc_hash::FxBuildHasher;

use super::fault::{locate, undefined};
use super::scope::{Code, Scope, code, declared, field_position};
use super::{Cause, Rules, Value, operators, primitives};

fn constant(value: Value) -> Code {
    code(move |_| Ok(value.clone()))
}

impl Scope<'_> {
    pub(super) fn expression(&mut self, expr: Expr) -> Code {
        let rules = self.program.rules;
        match expr.view() {
            At(span, inner) if rules == Rules::Checked => {
                let inner = self.expression(inner);
                code(move |m| locate(inner(m), span))
            }
            At(_, same) | Duplicate(same) | Admitted(same) => self.expression(same),
            Bool(value) => constant(Value::Bool(value)),
            Int(value) => constant(Value::Int(value)),
            Long(value) => constant(Value::Long(value)),
            Float(value) => constant(Value::of_float(value)),
            Double(value) => constant(Value::of_double(value)),
            Str(text) => constant(Value::Str(text.as_str().into())),
            Zero(ty) => constant(Value::zero(ty)),
            EnumCase(name, ty) => {
                let EnumType(cases) = ty.view() else { panic!("ill-typed IR: {expr:?}") };
                constant(Value::Enum(declared(cases.iter().position(|case| case == name), name) as u32))
            }
            Var(name, _) => {
                let slot = self.slot(name);
                code(move |m| Ok(m.local(slot).clone()))
            }
            NamedConstant(_, value) => self.expression(value),
            StateVar(name, ty) if container_name(ty).is_some() => {
                let start = self.state_slot(name) as i32;
                code(move |_| Ok(Value::Int(start)))
            }
            FieldOf(container, name, ty) => {
                let slot = self.field_slot(container, name);
                match container_name(ty) {
                    Some(_) => code(move |m| Ok(Value::Int(slot(m)? as i32))),
                    None => code(move |m| slot(m).map(|slot| m.state[slot].clone())),
                }
            }
            StateVar(name, _) => {
                let slot = self.state_slot(name);
                code(move |m| Ok(m.state[slot].clone()))
            }
            Let(name, value, body) => {
                let (value, body) = (self.expression(value), self.with(name, |scope| scope.expression(body)));
                code(move |m| value(m).and_then(|value| m.with(value, &body)))
            }
            Compute(name, start, body) => {
                let (start, body) = (self.expression(start), self.under(name, body));
                let result = self.with(name, |scope| scope.expression(var(name, type_of(expr))));
                code(move |m| start(m).and_then(|start| m.with(start, |m| body(m).and_then(|_| result(m)))))
            }
            Require(test, message, body) => {
                let [test, body] = [test, body].map(|part| self.expression(part));
                code(move |m| if test(m)?.is_true() { body(m) } else { Err(Cause::Failed(message).into()) })
            }
            Cond(test, yes, no) => {
                let [test, yes, no] = [test, yes, no].map(|part| self.expression(part));
                code(move |m| if test(m)?.is_true() { yes(m) } else { no(m) })
            }
            Implies(premise, conclusion) => {
                let [premise, conclusion] = [premise, conclusion].map(|part| self.expression(part));
                code(move |m| if premise(m)?.is_true() { conclusion(m) } else { Ok(Value::Bool(true)) })
            }

            Not(a) => self.unary(a, |a| Ok(Value::Bool(!a.is_true()))),
            Negate(a) => self.unary(a, |a| Ok(operators::negate(a))),
            Widen(a) => self.unary(a, |a| Ok(Value::Long(a.int().into()))),
            Convert(a, ty) => self.unary(a, move |a| Ok(operators::convert(a, ty))),
            TrailingZeros(a) => self.unary(a, operators::trailing_zeros),
            HashOf(a) => self.unary(a, |a| Ok(Value::Long(FxBuildHasher.hash_one(a).cast_signed()))),
            KeyedHash(seed, a) => self
                .binary(seed, a, |seed, a| Ok(Value::Long(FxBuildHasher.hash_one((seed, a)).cast_signed()))),
            Builtin(primitive, operands) => {
                let operands = self.expressions(operands);
                code(move |m| primitives::primitive(primitive, &operands(m)?, rules))
            }
            OnNumbers(function, operands) => {
                let operands = self.expressions(operands);
                code(move |m| Ok(primitives::on_numbers(function, &operands(m)?)))
            }
            Binary(op, a, b) => self.operator(op, a, b),
            Bits(op, a, b) => self.binary(a, b, move |a, b| operators::bits(op, &a, &b)),

            MakeTuple(_) | MakeRecord(_) => {
                let parts = self.expressions(given_parts(expr).into_iter().flatten());
                code(move |m| Ok(Value::Parts(parts(m)?[..].into())))
            }
            Updated(record, fields) => {
                let (positions, values): (Vec<usize>, Vec<Expr>) = (fields.iter().map(FieldValue::view))
                    .map(|FieldValue(name, value)| (field_position(record, name), value))
                    .unzip();
                let (record, values) = (self.expression(record), self.expressions(values));
                code(move |m| {
                    let mut record = record(m)?;
                    positions.iter().zip(values(m)?).for_each(|(at, value)| record.parts_mut()[*at] = value);
                    Ok(record)
                })
            }
            OrElse(optional, otherwise) => {
                let stays_optional = type_of(optional) == type_of(otherwise);
                let [optional, otherwise] = [optional, otherwise].map(|part| self.expression(part));
                code(move |m| {
                    let optional = optional(m)?;
                    match optional.present() {
                        Some(value) => Ok(if stays_optional { &optional } else { value }.clone()),
                        None => otherwise(m),
                    }
                })
            }
            Filled(value) => self.unary(value, |value| Ok(Value::tuple([Value::Bool(true), value]))),
            IsPresent(optional) => self.part(optional, 0),
            Contents(optional) => self.unary(optional, |optional| {
                optional.present().cloned().map_or_else(|| undefined("reads the value of `none`"), Ok)
            }),
            GetPart(whole, at) => self.part(whole, at as usize),
            GetField(whole, name) => self.part(whole, field_position(whole, name)),
            Deref(handle, ty) => {
                let handle = self.expression(handle);
                code(move |m| match handle(m)?.handle() {
                    0 if matches!(rules, Rules::Target { null: true, .. }) => undefined("reads through null"),
                    0 => Ok(Value::zero(ty)),
                    at => Ok(m.heap[at].clone()),
                })
            }
            IsHeld(handle) => {
                let handle = self.expression(handle);
                code(move |m| handle(m).map(|handle| Value::Bool(m.held.contains(&handle))))
            }
            NewHandle(val, _) => {
                let val = self.expression(val);
                code(move |m| val(m).map(|val| m.new_handle(val)))
            }

            Call(name, arguments, _)
            | CallOp(name, arguments, _)
            | Invoke(name, arguments, _)
            | CallMethod(_, name, arguments, _) => self.call(name, arguments),
            CallExtern(name, arguments, ty) => {
                let arguments = self.expressions(arguments);
                code(move |m| Ok(m.externs.ok_or(Cause::OpaqueExtern(name))?(name, &arguments(m)?, ty)))
            }
            // The machine is the one object that a driver makes.
            Construct(arguments) => {
                let arguments = self.expressions(arguments);
                code(move |m| {
                    match &arguments(m)?[..] {
                        [] => m.clear(),
                        state => m.construct(state)?,
                    }
                    Ok(Value::Nothing)
                })
            }
            // Fixed, so that a run can be repeated.
            Entropy => code(|_| Ok(Value::Long(0x2545_f491_4f6c_dd1d))),
            UnitCount(text) => self.unary(text, |text| Ok(Value::Int(operators::units(&text).len() as i32))),
            UnitAt(text, at) => {
                self.binary(text, at, |text, at| match operators::units(&text).get(at.int() as usize) {
                    Some(&unit) => Ok(Value::Int(unit.into())),
                    None => undefined("reads past the end of a String"),
                })
            }
            ReadLong => code(|m| {
                m.input.next().map_or_else(|| undefined("reads past its input"), |n| Ok(Value::Long(n)))
            }),

            Length(whole) => self.unary(whole, |whole| {
                let length =
                    if let Value::Dict(entries) = &whole { entries.len() } else { whole.elements().len() };
                Ok(Value::Int(length as i32))
            }),
            Element(whole, at) => self.binary(whole, at, |whole, at| {
                whole
                    .elements()
                    .get(at.int() as usize)
                    .cloned()
                    .map_or_else(|| undefined("reads out of range"), Ok)
            }),
            Pushed(whole, last) => self.edited(whole, [last], |items, [last]| items.push(last)),
            Popped(whole) => self.edited(whole, [], |items, []| _ = items.pop()),
            Replaced(whole, at, value) => {
                self.edited(whole, [at, value], |items, [at, value]| items[at.int() as usize] = value)
            }
            Matches(array, from, value) => {
                self.lanes([array, from, value], |lane, x, value| i32::from(x == value) << lane)
            }
            CountBelow(array, from, value) => {
                self.lanes([array, from, value], |_, x, value| i32::from(x < value))
            }
            Unwrapped(op, a, b) => self.binary(a, b, move |a, b| operators::unwrapped(op, &a, &b)),
            OnArray(op, operands) => self.on_array(op, operands),
            OnDict(op, operands) => self.on_dict(op, operands),
            IsAdmitted(_) => code(|_| Ok(Value::Bool(true))),
            NewArray(length, ty) => {
                let zero = Value::zero(element_type(ty));
                self.unary(length, move |length| match usize::try_from(length.int()) {
                    Ok(length) => Ok(Value::collection(Kind::List, vec![zero.clone(); length])),
                    Err(_) => undefined("makes an array of negative length"),
                })
            }
            Extended(array, length) => {
                self.edited(array, [length, zero(element_type(type_of(array)))], |items, [length, zero]| {
                    items.resize(length.int() as usize, zero)
                })
            }
            Take(lvalue) => {
                let lvalue = self.lvalue(lvalue);
                code(move |m| {
                    Ok(lvalue
                        .find(m)?
                        .map_or(Value::Nothing, |taken| std::mem::replace(taken, Value::Nothing)))
                })
            }
            DictGet(dict, key, otherwise) => {
                let [dict, key, otherwise] = [dict, key, otherwise].map(|part| self.expression(part));
                code(move |m| dict(m)?.dict().get(&key(m)?).cloned().map_or_else(|| otherwise(m), Ok))
            }

            Member(..) | Prefix(..) | TryPrefix(..) | TryIndex(..) | Sorted(..) | Index(..) | Slice(..)
            | Coerce(..) | Join(..) | Without(..) | Reversed(_) | LastByKey(..) => self.on_collection(expr),
            ArgBest(end, name, xs, key) => self.arg_best(end, name, xs, key, false),
            TryArgBest(end, name, xs, key) => self.arg_best(end, name, xs, key, true),
            SortedBy(name, xs, key) => self.sorted_by(name, xs, key),
            GroupBy(name, xs, key) => self.group_by(name, xs, key),
            Reach(name, starts, next) => self.reach(name, starts, next),
            Descending(key) => self.unary(key, |key| Ok(Value::Descending(key.into()))),
            ListOf(elements) => {
                let elements = self.expressions(elements);
                code(move |m| Ok(Value::collection(Kind::List, elements(m)?.into_vec())))
            }
            Comprehension(rows)
            | Collect(_, rows)
            | Distinct(_, rows)
            | Sum(rows)
            | Exists(rows)
            | First(rows)
            | SortedRows(_, rows)
            | Best(_, rows) => self.on_rows(expr, rows),
            Lookup(cell, _) => self.content(cell),
            Members(cell, _) => self.members(cell),
            Contains(cell, x) => {
                self.expression(member(x, members(cell, collection_type(Kind::Bag, type_of(x)))))
            }
            Between(cell, lower, upper, _) => self.ordered(cell, [lower, upper], |all, range| all.sum(range)),
            Walk(cell, lower, upper, end, _) if let Sifted(lower, op, limit) = lower.view() => {
                self.sifted(cell, [lower, upper], end, (op, limit))
            }
            Peak(cell, lower, upper, end, ty) => self.ordered(cell, [lower, upper], move |all, range| {
                all.peak(range, end).unwrap_or_else(|| Value::zero(ty))
            }),
            Walk(cell, lower, upper, end, _) => {
                self.ordered(cell, [lower, upper], move |all, range| all.pairs(range, end, |_| true))
            }
            Extreme(cell, end, ty) => self.ordered(cell, [unbounded(); 2], move |all, _| {
                all.extreme(end).unwrap_or_else(|| Value::zero(ty))
            }),
            Only(cell, ty) => {
                let members = self.content(cell);
                code(move |m| Ok(members(m)?.elements().first().cloned().unwrap_or_else(|| Value::zero(ty))))
            }
            Nth(cell, position, ty) => self.nth(cell, position, Value::zero(ty)),
            KeysOf(view, _) => self.keys_of(view),
            Ident(_) | Apply(..) | EmptyLiteral | Method(..) | Matched(..) | Annotated(..) => {
                panic!("the interpreter needs types: {expr:?}")
            }
        }
    }

    pub(super) fn call(&mut self, name: Name, arguments: List<Expr>) -> Code {
        let (method, arguments) = (declared(self.program.callee(name), name), self.expressions(arguments));
        code(move |m| arguments(m).and_then(|arguments| m.invoke(method, &arguments, false)))
    }

    /// Adds up a score of each of 16 elements of an array, from an index, against a value.
    fn lanes(&mut self, operands: [Expr; 3], score: fn(usize, &Value, &Value) -> i32) -> Code {
        let [array, from, value] = operands.map(|operand| self.expression(operand));
        code(move |m| {
            let (array, from, value) = (array(m)?, from(m)?, value(m)?);
            match array.elements().get(from.int() as usize..).and_then(|rest| rest.get(..16)) {
                Some(lanes) => {
                    Ok(Value::Int(lanes.iter().enumerate().map(|(lane, x)| score(lane, x, &value)).sum()))
                }
                None => undefined("reads out of range"),
            }
        })
    }

    /// A changed copy of a collection.
    fn edited<const N: usize>(
        &mut self,
        whole: Expr,
        operands: [Expr; N],
        edit: fn(&mut Vec<Value>, [Value; N]),
    ) -> Code {
        let (whole, operands) = (self.expression(whole), self.expressions(operands));
        code(move |m| {
            let (mut whole, operands) = (whole(m)?, operands(m)?);
            edit(whole.elements_mut(), std::array::from_fn(|at| operands[at].clone()));
            Ok(whole)
        })
    }

    fn part(&mut self, whole: Expr, at: usize) -> Code {
        self.unary(whole, move |whole| Ok(whole.parts()[at].clone()))
    }
}
