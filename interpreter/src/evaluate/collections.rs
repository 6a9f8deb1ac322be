//! Expressions that take whole collections.

use passmill_ir::any::*;
use passmill_ir::{BinOp, End, Keyword, Kind, element_type, type_of};

use super::operators::arithmetic;
use super::scope::{Code, Scope, code};
use super::value::{distinct, remove};
use super::{Cause, Outcome, Rules, Value};
use passmill_ir::is_map;

impl Scope<'_> {
    pub(super) fn on_collection(&mut self, expr: Expr) -> Code {
        let checked = self.program.rules == Rules::Checked;
        let default = || Value::zero(type_of(expr));
        match expr.view() {
            Member(key, map) if is_map(map) => {
                self.binary(key, map, |key, map| Ok(Value::Bool(position_of_key(&map, &key).is_some())))
            }
            Member(x, xs) => self.binary(x, xs, |x, xs| Ok(Value::Bool(xs.elements().contains(&x)))),
            Index(map, key) if is_map(map) => {
                let default = default();
                self.binary(map, key, move |map, key| {
                    Ok(position_of_key(&map, &key)
                        .map_or(&default, |at| &map.elements()[at].parts()[1])
                        .clone())
                })
            }
            Index(xs, at) => {
                let default = default();
                self.binary(xs, at, move |xs, at| {
                    Ok(xs.elements().get(at.int() as usize).unwrap_or(&default).clone())
                })
            }
            Slice(xs, from, to) => {
                let [xs, from, to] =
                    [xs, from.unwrap_or(int(0)), to.unwrap_or(int(i32::MAX))].map(|e| self.expression(e));
                code(move |m| {
                    let xs = xs(m)?;
                    let [from, to] =
                        [from(m)?, to(m)?].map(|at| (at.int().max(0) as usize).min(xs.elements().len()));
                    Ok(Value::collection(xs.kind(), xs.elements()[from..to.max(from)].to_vec()))
                })
            }
            Sorted(ascending, xs) => self.binary(ascending, xs, |ascending, xs| {
                let (mut sorted, ascending) = (xs.elements().to_vec(), ascending.is_true());
                sorted.sort_by(|a, b| if ascending { a.cmp(b) } else { b.cmp(a) });
                Ok(Value::collection(Kind::List, sorted))
            }),
            Coerce(xs, ty) => {
                let kind = Value::zero(ty).kind();
                self.unary(xs, move |xs| Ok(xs.as_kind(kind)))
            }
            Join(a, b) => self.binary(a, b, move |mut a, b| {
                add_all(&mut a, b.elements());
                check_length(a.elements().len(), checked).map(|()| a)
            }),
            Without(a, b) => self.binary(a, b, |mut a, b| {
                b.elements().iter().for_each(|element| remove(&mut a, element));
                Ok(a)
            }),
            Reversed(xs) => self.unary(xs, |xs| Ok(reverse(xs))),
            LastByKey(pairs, _) => self.unary(pairs, |pairs| Ok(pairs.last_by_key())),
            Prefix(keyword, xs) => {
                let default = Value::zero(element_type(type_of(xs)));
                self.unary(xs, move |xs| apply(keyword, xs, &default, checked))
            }
            TryPrefix(keyword, xs) => {
                let element = element_type(type_of(xs));
                self.unary(xs, move |xs| {
                    let found = xs.elements().first().cloned().map(|first| apply(keyword, xs, &first, false));
                    Ok(Value::optional(found.transpose()?, element))
                })
            }
            TryIndex(map, key) => {
                let value = type_of(index(map, key));
                self.binary(map, key, move |map, key| {
                    let found = position_of_key(&map, &key).map(|at| map.elements()[at].parts()[1].clone());
                    Ok(Value::optional(found, value))
                })
            }
            _ => unreachable!("it takes no collection"),
        }
    }
}

fn apply(keyword: Keyword, collection: Value, default: &Value, checked: bool) -> Outcome<Value> {
    let xs = collection.elements();
    Ok(match keyword {
        Keyword::Len => Value::Int(xs.len() as i32),
        Keyword::Empty => Value::Bool(xs.is_empty()),
        Keyword::Exists => Value::Bool(!xs.is_empty()),
        Keyword::All => Value::Bool(xs.iter().all(Value::is_true)),
        Keyword::Any => Value::Bool(xs.iter().any(Value::is_true)),
        Keyword::Sum => xs.iter().fold(default.clone(), |total, x| arithmetic(BinOp::Add, &total, x)),
        Keyword::Unique => Value::Bool(distinct(xs).len() == xs.len()),
        Keyword::Distinct => Value::collection(collection.kind(), distinct(xs)),
        Keyword::The if checked && xs.len() > 1 => return Err(Cause::TheOfMany.into()),
        Keyword::The => xs.first().unwrap_or(default).clone(),
        Keyword::Min => or_default(xs.iter().min().cloned(), default, checked)?,
        Keyword::Max => or_default(xs.iter().rev().max().cloned(), default, checked)?,
        Keyword::Reversed => reverse(collection),
    })
}

/// The checks run code that nobody asked to run, and a few doublings would fill the memory.
pub(super) fn check_length(length: usize, checked: bool) -> Outcome<()> {
    const LONGEST: usize = 1_000;
    if checked && length > LONGEST { Err(Cause::OutOfFuel.into()) } else { Ok(()) }
}

pub(super) fn or_default(best: Option<Value>, default: &Value, checked: bool) -> Outcome<Value> {
    best.map_or_else(|| if checked { Err(Cause::BestOfNone.into()) } else { Ok(default.clone()) }, Ok)
}

fn reverse(mut collection: Value) -> Value {
    collection.elements_mut().reverse();
    collection
}

pub(super) fn position_of_key(map: &Value, key: &Value) -> Option<usize> {
    map.elements().iter().position(|pair| pair.parts()[0] == *key)
}

/// Adds at the back, but for what a Set has.
pub(super) fn add_all(collection: &mut Value, added: &[Value]) {
    for element in added {
        if collection.kind() != Kind::Set || !collection.elements().contains(element) {
            collection.elements_mut().push(element.clone());
        }
    }
}

/// The first value with the best key, of those met so far.
pub(super) struct BestSoFar {
    end: End,
    best: Option<(Value, Value)>,
}

impl BestSoFar {
    pub fn new(end: End) -> BestSoFar {
        BestSoFar { end, best: None }
    }

    pub fn meet(&mut self, key: Value, value: &Value) {
        let beats =
            |(best, _): &(Value, Value)| if self.end == End::Least { key < *best } else { key > *best };
        if self.best.as_ref().is_none_or(beats) {
            self.best = Some((key, value.clone()));
        }
    }

    pub fn value(self) -> Option<Value> {
        self.best.map(|(_, value)| value)
    }
}
