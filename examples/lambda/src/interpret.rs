//! The meaning of a program in any of the languages. Those of passmill go to its own interpreter.

use std::rc::Rc;

use passmill_framework::{Branch, Language, List, Name, Raw};
use passmill_interpreter::{Cause, Machine, Program, Rules};
use passmill_ir::BinOp;
use passmill_workbench::{Fuel, Stop};

use crate::languages::all::*;
use crate::verify::is_passmills;

/// Calls that nest deeper would overflow the stack.
const DEEPEST: usize = 100_000;

pub fn interpret(language: &'static Language, program: Raw, fuel: &mut Fuel) -> Result<String, Stop> {
    if is_passmills(language) {
        let program = Program::new(List::<passmill_ir::any::Item>::from_raw(program), Rules::Total);
        let mut machine = Machine::new(&program);
        machine.fuel = fuel.0;
        return match machine.call(Name::numbered("main", 1), &[]) {
            Ok(_) => Ok(machine.output),
            Err(fault) if fault.cause == Cause::OutOfFuel => Err(Stop::OutOfFuel),
            Err(fault) => Err(fault.cause.to_string().into()),
        };
    }
    let items = List::<Item>::from_raw(program);
    let main =
        language.item_names(program).find(|name| name.as_str() == "main").ok_or("there is no `main`")?;
    Ok(format!("{}\n", Interpreter { items, fuel, depth: 0 }.definition(main)?.show()))
}

#[derive(Clone)]
enum Value {
    Int(i32),
    Bool(bool),
    Parts(Rc<[Value]>),
    /// The parameters that it still lacks, its body, and what that sees.
    Callable(List<Name>, Expr, Env),
}

impl Value {
    fn show(&self) -> String {
        match self {
            Value::Int(number) => number.to_string(),
            Value::Bool(truth) => truth.to_string(),
            Value::Parts(parts) => format!("({})", Vec::from_iter(parts.iter().map(Value::show)).join(", ")),
            Value::Callable(..) => "<function>".to_owned(),
        }
    }
}

#[derive(Clone, Default)]
struct Env(Option<Rc<(Name, Value, Env)>>);

impl Env {
    fn with(self, (name, value): (Name, Value)) -> Env {
        Env(Some(Rc::new((name, value, self))))
    }

    fn get(&self, name: Name) -> Option<Value> {
        let mut bindings = std::iter::successors(self.0.as_ref(), |binding| binding.2.0.as_ref());
        bindings.find(|binding| binding.0 == name).map(|binding| binding.1.clone())
    }
}

struct Interpreter<'a> {
    items: List<Item>,
    fuel: &'a mut Fuel,
    depth: usize,
}

type Outcome<T = Value> = Result<T, Stop>;

impl Interpreter<'_> {
    fn definition(&mut self, name: Name) -> Outcome {
        let body =
            |item: Item| if let Def(own, body) = item.view() { (own == name).then_some(body) } else { None };
        self.value(
            self.items.iter().find_map(body).ok_or(format!("`{name}` is not defined"))?,
            &Env::default(),
        )
    }

    fn value(&mut self, expr: Expr, env: &Env) -> Outcome {
        self.fuel.burn()?;
        self.depth += 1;
        let value = if self.depth > DEEPEST { Err(Stop::OutOfFuel) } else { self.step(expr, env) };
        self.depth -= 1;
        value
    }

    fn step(&mut self, expr: Expr, env: &Env) -> Outcome {
        Ok(match expr.view() {
            At(_, inner) => self.value(inner, env)?,
            Num(number) => Value::Int(number),
            Truth(truth) => Value::Bool(truth),
            Var(name) | Local(name, _) => env.get(name).map_or_else(|| self.definition(name), Ok)?,
            Global(name) | Instance(name, _) => self.definition(name)?,
            Not(operand) => Value::Bool(!self.truth(operand, env)?),
            Neg(operand) => Value::Int(self.number(operand, env)?.wrapping_neg()),
            Prim(BinOp::And, a, b) => Value::Bool(self.truth(a, env)? && self.truth(b, env)?),
            Prim(BinOp::Or, a, b) => Value::Bool(self.truth(a, env)? || self.truth(b, env)?),
            Prim(op, a, b) => arithmetic(op, self.number(a, env)?, self.number(b, env)?)?,
            If(test, yes, no) => {
                self.truth(test, env).and_then(|test| self.value(if test { yes } else { no }, env))?
            }
            Fun(params, body) => self.function(params, body, env.clone())?,
            Lambda(param, body) | Function(param, _, body) | Closure(param, _, _, body) => {
                Value::Callable([param].into(), body, env.clone())
            }
            Make(code, _, captured) => self.closure(code, captured, env)?,
            Call(callee, argument) => {
                let Value::Callable(params, body, inner) = self.value(callee, env)? else {
                    Err("a function was expected")?
                };
                let first = (params.get(0).expect("it lacks a parameter"), self.value(argument, env)?);
                self.function(params.slice(1..params.len()), body, inner.with(first))?
            }
            Tuple(parts) if parts.len() < 2 => Err("a tuple has two parts or more")?,
            Tuple(parts) => {
                Value::Parts(parts.iter().map(|part| self.value(part, env)).collect::<Outcome<_>>()?)
            }
            Part(whole, at, count) => self.parts(whole, count as usize, env)?[at as usize].clone(),
            Let(name, value, body) => {
                self.value(value, env).and_then(|value| self.value(body, &env.clone().with((name, value))))?
            }
            Unpack(names, whole, body) => {
                let parts = self.parts(whole, names.len(), env)?;
                self.value(body, &names.iter().zip(parts.iter().cloned()).fold(env.clone(), Env::with))?
            }
        })
    }

    fn function(&mut self, params: List<Name>, body: Expr, env: Env) -> Outcome {
        if params.is_empty() { self.value(body, &env) } else { Ok(Value::Callable(params, body, env)) }
    }

    /// A lifted function sees only what it is given.
    fn closure(&mut self, code: Name, captured: List<Expr>, env: &Env) -> Outcome {
        let found =
            self.items.iter().map(Item::view).find(|item| matches!(item, Code(name, ..) if *name == code));
        let Some(Code(_, _, variables, param, body)) = found else {
            Err(format!("there is no code `{code}`"))?
        };
        let mut inner = Env::default();
        for (variable, value) in variables.iter().zip(captured) {
            let Local(name, _) = variable.view() else { Err("only a variable can be captured")? };
            inner = inner.with((name, self.value(value, env)?));
        }
        Ok(Value::Callable([param].into(), body, inner))
    }

    fn number(&mut self, expr: Expr, env: &Env) -> Outcome<i32> {
        if let Value::Int(number) = self.value(expr, env)? {
            Ok(number)
        } else {
            Err("an Int was expected".into())
        }
    }

    fn truth(&mut self, expr: Expr, env: &Env) -> Outcome<bool> {
        if let Value::Bool(truth) = self.value(expr, env)? {
            Ok(truth)
        } else {
            Err("a Bool was expected".into())
        }
    }

    fn parts(&mut self, expr: Expr, count: usize, env: &Env) -> Outcome<Rc<[Value]>> {
        match self.value(expr, env)? {
            Value::Parts(parts) if parts.len() == count => Ok(parts),
            _ => Err(format!("a tuple of {count} was expected").into()),
        }
    }
}

fn arithmetic(op: BinOp, a: i32, b: i32) -> Outcome {
    Ok(match op {
        BinOp::Add => Value::Int(a.wrapping_add(b)),
        BinOp::Sub => Value::Int(a.wrapping_sub(b)),
        BinOp::Mul => Value::Int(a.wrapping_mul(b)),
        BinOp::Div => Value::Int(if b == 0 { 0 } else { a.wrapping_div(b) }),
        BinOp::Rem => Value::Int(if b == 0 { 0 } else { a.wrapping_rem(b) }),
        BinOp::Eq => Value::Bool(a == b),
        BinOp::Ne => Value::Bool(a != b),
        BinOp::Lt => Value::Bool(a < b),
        BinOp::Le => Value::Bool(a <= b),
        BinOp::Gt => Value::Bool(a > b),
        BinOp::Ge => Value::Bool(a >= b),
        BinOp::And | BinOp::Or => Err("a Bool was expected")?,
    })
}
