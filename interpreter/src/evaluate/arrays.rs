//! What the library of an interpreted target does with arrays and dicts.

use itertools::Itertools;
use passmill_framework::List;
use passmill_ir::any::{Expr, on_array};
use passmill_ir::{ArrayOp, BinOp, DictOp, Kind, type_of};

use super::Value;
use super::fault::undefined;
use super::operators::arithmetic;
use super::scope::{Code, Scope, code};
use super::statement::Flow;

impl Scope<'_> {
    pub(super) fn on_array(&mut self, op: ArrayOp, operands: List<Expr>) -> Code {
        let (zero, operands) = (Value::zero(type_of(on_array(op, operands))), self.expressions(operands));
        code(move |m| {
            let operands = operands(m)?;
            let all = operands[0].elements();
            let stretch = || match all.get(operands[1].int() as usize..operands[2].int() as usize) {
                Some(stretch) => Ok(stretch),
                None => undefined("reads out of range"),
            };
            Ok(match op {
                ArrayOp::Bisect => Value::Int(all.partition_point(|x| x < &operands[1]) as i32),
                ArrayOp::BisectAfter => Value::Int(all.partition_point(|x| x <= &operands[1]) as i32),
                ArrayOp::Find => {
                    Value::Int(all.iter().position(|x| x == &operands[1]).map_or(-1, |at| at as i32))
                }
                ArrayOp::Section => Value::collection(Kind::List, stretch()?.to_vec()),
                ArrayOp::Sort => Value::collection(Kind::List, all.iter().cloned().sorted().collect_vec()),
                ArrayOp::Sum => {
                    stretch()?.iter().fold(zero.clone(), |sum, x| arithmetic(BinOp::Add, &sum, x))
                }
            })
        })
    }

    pub(super) fn on_dict(&mut self, op: DictOp, operands: List<Expr>) -> Code {
        let operands = self.expressions(operands);
        code(move |m| {
            let operands = operands(m)?;
            let found = || operands[0].dict().get(&operands[1]);
            match op {
                DictOp::Has => Ok(Value::Bool(found().is_some())),
                DictOp::At => found().cloned().map_or_else(|| undefined("reads a key that is absent"), Ok),
                DictOp::Compacted => Ok(operands[0].clone()),
            }
        })
    }

    /// Inserts an element at an index; or, if none is given, deletes the one there.
    pub(super) fn splice(&mut self, array: Expr, at: Expr, element: Option<Expr>) -> Code<Flow> {
        let (array, at, element) =
            (self.lvalue(array), self.expression(at), element.map(|x| self.expression(x)));
        code(move |m| {
            let (at, element) = (at(m)?.int() as usize, element.as_ref().map(|x| x(m)).transpose()?);
            match (array.find(m)?.map(Value::elements_mut), element) {
                (Some(all), Some(element)) if at <= all.len() => all.insert(at, element),
                (Some(all), None) if at < all.len() => _ = all.remove(at),
                _ => return undefined("writes out of range"),
            }
            Ok(Flow::Next)
        })
    }
}
