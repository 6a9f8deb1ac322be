//! Statements.

use passmill_framework::Name;
use passmill_ir::Mutation;
use passmill_ir::any::*;

use super::collections::{add_all, check_length, position_of_key};
use super::fault::{locate, undefined};
use super::scope::{Code, Scope, code};
use super::value::remove;
use super::{Cause, Machine, Outcome, Rules, Value};
use passmill_ir::is_map;

/// Where control goes after a statement.
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Exit(Name),
    Jump(Name, Vec<Value>),
    Return(Value),
}

impl Flow {
    pub fn returned(self) -> Value {
        if let Flow::Return(value) = self { value } else { Value::Nothing }
    }
}

/// Runs one turn of a loop. If that ends the loop, it gives where control goes.
fn turn(m: &mut Machine, body: &Code<Flow>) -> Outcome<Option<Flow>> {
    m.tick()?;
    Ok(match body(m)? {
        Flow::Next | Flow::Continue => None,
        Flow::Break => Some(Flow::Next),
        leaving => Some(leaving),
    })
}

fn with_all(m: &mut Machine, values: &[Value], body: &Code<Flow>) -> Outcome<Flow> {
    match values {
        [] => body(m),
        [first, rest @ ..] => m.with(first.clone(), |m| with_all(m, rest, body)),
    }
}

fn for_values(m: &mut Machine, values: impl Iterator<Item = Value>, body: &Code<Flow>) -> Outcome<Flow> {
    for value in values {
        if let Some(flow) = m.with(value, |m| turn(m, body))? {
            return Ok(flow);
        }
    }
    Ok(Flow::Next)
}

impl Scope<'_> {
    pub(super) fn statement(&mut self, stmt: Stmt) -> Code<Flow> {
        let rules = self.program.rules;
        match stmt.view() {
            StmtAt(span, inner) if rules == Rules::Checked => {
                let inner = self.statement(inner);
                code(move |m| locate(inner(m), span))
            }
            StmtAt(_, same) | Returning(_, same) => self.statement(same),
            Block(stmts) => {
                let stmts: Vec<_> = stmts.iter().map(|stmt| self.statement(stmt)).collect();
                code(move |m| {
                    for stmt in &stmts {
                        match stmt(m)? {
                            Flow::Next => {}
                            leaving => return Ok(leaving),
                        }
                    }
                    Ok(Flow::Next)
                })
            }
            Bind(name, value, body) | Declare(name, value, body) => {
                let (value, body) = (self.expression(value), self.under(name, body));
                code(move |m| value(m).and_then(|value| m.with(value, &body)))
            }
            If(test, yes, no) => {
                let (test, yes, no) = (self.expression(test), self.statement(yes), self.statement(no));
                code(move |m| if test(m)?.is_true() { yes(m) } else { no(m) })
            }

            ForEach(name, xs, body) => {
                let xs = self.expression(xs);
                self.for_each(name, xs, body)
            }
            Receive(_, method, arguments, parameter, body) => {
                let Param(name, _) = parameter.view();
                let yielded = match passmill_ir::Cursor::named(method) {
                    Some(cursor) => self.walk(cursor, arguments),
                    None => self.call(method, arguments),
                };
                self.for_each(name, yielded, body)
            }
            ForRange(name, from, to, body) => {
                let (from, to, body) = (self.expression(from), self.expression(to), self.under(name, body));
                code(move |m| {
                    let range = from(m)?.int()..to(m)?.int();
                    for_values(m, range.map(Value::Int), &body)
                })
            }
            While(test, body) => {
                let (test, body) = (self.expression(test), self.statement(body));
                code(move |m| {
                    while test(m)?.is_true() {
                        if let Some(flow) = turn(m, &body)? {
                            return Ok(flow);
                        }
                    }
                    Ok(Flow::Next)
                })
            }
            Break => code(|_| Ok(Flow::Break)),
            Continue => code(|_| Ok(Flow::Continue)),
            IfLet(..) => panic!("the interpreter needs types: {stmt:?}"),
            Exit(label) => code(move |_| Ok(Flow::Exit(label))),
            Labelled(label, body) => {
                let body = self.statement(body);
                code(move |m| match body(m)? {
                    Flow::Exit(left) if left == label => Ok(Flow::Next),
                    flow => Ok(flow),
                })
            }
            Label(label, params, body, scope) => {
                let names: Vec<Name> = params.iter().map(Param::view).map(|Param(name, _)| name).collect();
                let (body, scope) = (self.under_all(&names, body), self.statement(scope));
                code(move |m| {
                    let mut flow = scope(m)?;
                    loop {
                        match flow {
                            Flow::Jump(to, arguments) if to == label => {
                                flow = m.tick().and_then(|()| with_all(m, &arguments, &body))?
                            }
                            leaving => return Ok(leaving),
                        }
                    }
                })
            }
            Jump(label, arguments) => {
                let arguments = self.expressions(arguments);
                code(move |m| Ok(Flow::Jump(label, arguments(m)?.into_vec())))
            }
            Return(None) => code(|_| Ok(Flow::Return(Value::Nothing))),
            Return(Some(value)) => {
                let value = self.expression(value);
                code(move |m| value(m).map(Flow::Return))
            }
            Refuse(why) => self.statement(fail(why.message().into())),
            Fail(message) => code(move |_| Err(Cause::Failed(message).into())),

            Perform(value) | Prefetch(value) => self.consume(value, |_, _| {}),
            Hold(handle) => self.consume(handle, |m, handle| m.held.extend([handle])),
            Yield(value) => self.consume(value, |m, value| m.yielded.push(value)),
            Print(value) => self.consume(value, |m, value| match value {
                Value::Str(text) => m.output += &text,
                Value::Long(number) => m.output += &number.to_string(),
                number => m.output += &number.int().to_string(),
            }),

            Assign(lvalue, value) => self.write(lvalue, [value], |lvalue, [value]| *lvalue = value),
            Insert(xs, x) => self.write(xs, [x], |xs, [x]| xs.elements_mut().push(x)),
            InsertFront(xs, x) => self.mutate(Mutation::AddFront, xs, Some(x)),
            Delete(xs, x) => self.mutate(Mutation::Remove, xs, Some(x)),
            DeleteFront(xs) => self.mutate(Mutation::RemoveFront, xs, None),
            DeleteBack(xs) if rules.is_target() => {
                let xs = self.lvalue(xs);
                code(move |m| match xs.find(m)?.and_then(|xs| xs.elements_mut().pop()) {
                    Some(_) => Ok(Flow::Next),
                    None => undefined("takes the last element of nothing"),
                })
            }
            DeleteBack(xs) => self.mutate(Mutation::RemoveBack, xs, None),
            Mutate(mutation, xs, operand) => self.mutate(mutation, xs, operand),
            DictSet(dict, key, value) => {
                self.write(dict, [key, value], |dict, [key, value]| _ = dict.dict_mut().insert(key, value))
            }
            DictDelete(dict, key) => self.write(dict, [key], |dict, [key]| _ = dict.dict_mut().remove(&key)),
            InsertAt(array, at, element) => self.splice(array, at, Some(element)),
            DeleteAt(array, at) => self.splice(array, at, None),
            Update(table, key, changes) => self.update(table, key, changes),
        }
    }

    fn mutate(&mut self, mutation: Mutation, lvalue: Expr, operand: Option<Expr>) -> Code<Flow> {
        let remove = if is_map(lvalue) { remove_key } else { remove };
        let Some(operand) = operand else {
            return self.write(lvalue, [], move |xs, []| match xs.elements_mut() {
                xs if mutation == Mutation::RemoveFront && !xs.is_empty() => _ = xs.remove(0),
                xs => _ = xs.pop(),
            });
        };
        let limit = (mutation == Mutation::AddAll && self.program.rules == Rules::Checked)
            .then(|| self.expression(operand));
        let write = self.write(lvalue, [operand], move |xs, [operand]| match mutation {
            Mutation::AddFront => xs.elements_mut().insert(0, operand),
            Mutation::AddAll => add_all(xs, operand.elements()),
            Mutation::Remove => remove(xs, &operand),
            Mutation::RemoveAll => operand.elements().iter().for_each(|x| remove(xs, x)),
            _ => add_all(xs, &[operand]),
        });
        let Some(added) = limit else { return write };
        code(move |m| check_length(added(m)?.elements().len(), true).and_then(|()| write(m)))
    }

    /// Evaluates the operands, then changes the lvalue if there is one.
    fn write<const N: usize>(
        &mut self,
        lvalue: Expr,
        operands: [Expr; N],
        change: impl Fn(&mut Value, [Value; N]) + 'static,
    ) -> Code<Flow> {
        let (lvalue, operands) = (self.lvalue(lvalue), operands.map(|operand| self.expression(operand)));
        code(move |m| {
            let mut values = [const { Value::Nothing }; N];
            for (value, operand) in values.iter_mut().zip(&operands) {
                *value = operand(m)?;
            }
            if let Some(lvalue) = lvalue.find(m)? {
                change(lvalue, values);
            }
            Ok(Flow::Next)
        })
    }

    fn consume(&mut self, value: Expr, take: fn(&mut Machine, Value)) -> Code<Flow> {
        let value = self.expression(value);
        code(move |m| value(m).map(|value| take(m, value)).map(|()| Flow::Next))
    }

    fn for_each(&mut self, name: Name, xs: Code, body: Stmt) -> Code<Flow> {
        let body = self.under(name, body);
        code(move |m| xs(m).and_then(|xs| for_values(m, xs.elements().iter().cloned(), &body)))
    }

    fn under_all(&mut self, names: &[Name], body: Stmt) -> Code<Flow> {
        match names {
            [] => self.statement(body),
            [first, rest @ ..] => self.with(*first, |scope| scope.under_all(rest, body)),
        }
    }

    pub(super) fn under(&mut self, name: Name, body: Stmt) -> Code<Flow> {
        self.with(name, |scope| scope.statement(body))
    }
}

fn remove_key(map: &mut Value, key: &Value) {
    if let Some(at) = position_of_key(map, key) {
        map.elements_mut().remove(at);
    }
}
