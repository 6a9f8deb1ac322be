use passmill_framework::{Branch, Language, List, Name, Raw};
use passmill_workbench::{Fuel, Stop};

use crate::languages::source::*;

/// Both languages have only forms of `Source`.
pub fn interpret(_: &'static Language, program: Raw, fuel: &mut Fuel) -> Result<String, Stop> {
    let mut machine = Machine { items: List::from_raw(program), fuel };
    machine.call("main".into(), Vec::new()).map(|answer| answer.to_string())
}

#[derive(Clone, Copy)]
enum Value {
    Int(i64),
    Bool(bool),
}

type Variables = Vec<(Name, Value)>;

struct Machine<'a> {
    items: List<Item>,
    fuel: &'a mut Fuel,
}

impl Machine<'_> {
    fn call(&mut self, name: Name, arguments: Vec<Value>) -> Result<i64, Stop> {
        let mut functions = self.items.iter().map(Item::view);
        let found = functions.find(|Define(own, params, _)| *own == name && params.len() == arguments.len());
        let Define(_, params, body) = found.ok_or("there is no such function")?;
        self.number(body, &mut params.iter().zip(arguments).collect())
    }

    fn number(&mut self, expr: Expr, variables: &mut Variables) -> Result<i64, Stop> {
        if let Value::Int(number) = self.value(expr, variables)? {
            Ok(number)
        } else {
            Err("no number".into())
        }
    }

    fn truth(&mut self, expr: Expr, variables: &mut Variables) -> Result<bool, Stop> {
        if let Value::Bool(truth) = self.value(expr, variables)? { Ok(truth) } else { Err("no truth".into()) }
    }

    fn value(&mut self, expr: Expr, variables: &mut Variables) -> Result<Value, Stop> {
        self.fuel.burn()?;
        let slot = |name, variables: &Variables| {
            variables.iter().rposition(|(own, _)| *own == name).ok_or("unbound")
        };
        Ok(match expr.view() {
            At(_, inner) => self.value(inner, variables)?,
            Num(number) => Value::Int(number),
            Truth(truth) => Value::Bool(truth),
            Var(name) => variables[slot(name, variables)?].1,
            Neg(operand) => Value::Int(self.number(operand, variables)?.wrapping_neg()),
            Prim(op, a, b) => match (op, self.number(a, variables)?, self.number(b, variables)?) {
                (Op::Add, a, b) => Value::Int(a.wrapping_add(b)),
                (Op::Sub, a, b) => Value::Int(a.wrapping_sub(b)),
                (Op::Mul, a, b) => Value::Int(a.wrapping_mul(b)),
                (Op::Less, a, b) => Value::Bool(a < b),
            },
            If(test, yes, no) => {
                let branch = if self.truth(test, variables)? { yes } else { no };
                self.value(branch, variables)?
            }
            Let(name, value, body) => {
                let value = self.value(value, variables)?;
                variables.push((name, value));
                self.value(body, variables).inspect(|_| _ = variables.pop())?
            }
            Call(name, arguments) => {
                let values =
                    arguments.iter().map(|argument| self.number(argument, variables).map(Value::Int));
                let values = values.collect::<Result<_, _>>()?;
                Value::Int(self.call(name, values)?)
            }
            Set(name, value) => {
                let (value, at) = (Value::Int(self.number(value, variables)?), slot(name, variables)?);
                variables[at].1 = value;
                value
            }
            Then(first, second) => {
                self.value(first, variables).and_then(|_| self.value(second, variables))?
            }
            While(test, body) => {
                while self.truth(test, variables)? {
                    self.value(body, variables)?;
                }
                Value::Int(0)
            }
        })
    }
}
