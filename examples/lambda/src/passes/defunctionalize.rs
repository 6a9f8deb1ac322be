//! Leaves the loops that passmill's lowering takes. Each function type becomes a handle to a record: the
//! number of a code, and the variables that any code of that type captures. A call picks the code.

use indexmap::IndexSet;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Name, Pass, collect, fresh};
use passmill_ir::loops::*;
use passmill_ir::{Access, BinOp, Effect, type_of};

use crate::languages::{all, lifted};

pub fn defunctionalize() -> Pass<lifted::Item, Item> {
    Pass::whole_program(
        "defunctionalize",
        "Writes closures as records, and calls as choices.",
        |items: List<lifted::Item>| {
            let captured = collect!(items, lifted { Arrow(..) => this });
            let program = Program { items, arrows: captured.into_iter().collect() };
            let types = program.arrows.iter().flat_map(|&arrow| program.closure_items(arrow));
            let functions = items.iter().map(|item| program.function(item));
            let class = class("Program".into(), "".into(), "".into(), "".into());
            Ok([class].into_iter().chain(types).chain(functions).chain([program.main()]).collect::<Vec<_>>())
        },
    )
}

struct Program {
    items: List<lifted::Item>,
    arrows: IndexSet<lifted::Type>,
}

/// Every function is outside the class, where it may make handles and print.
fn routine(name: Name, params: Vec<Expr>, result: Type, body: Stmt) -> Item {
    let params = params.into_iter().filter_map(|variable| {
        if let Var(name, ty) = variable.view() { Some(param(name, ty)) } else { None }
    });
    function(name, "".into(), Access::Driver, Effect::Writes, params, returns(result), body)
}

/// No definition's function may be called `main`, as the entry point is.
fn value_name(definition: Name) -> Name {
    Name::numbered(&format!("{}_value", definition.as_str()), definition.serial())
}

impl Program {
    fn numbered(&self, text: &str, arrow: lifted::Type) -> Name {
        Name::numbered(
            text,
            self.arrows.get_index_of(&arrow).expect("every function type was collected") as u32 + 1,
        )
    }

    fn ty(&self, ty: lifted::Type) -> Type {
        match ty.view() {
            lifted::IntType | lifted::Generic(_) => int_type(),
            lifted::BoolType => bool_type(),
            lifted::TupleType(parts) => tuple_type(parts.iter().map(|part| self.ty(part))),
            lifted::Arrow(..) => handle_type(self.numbered("Closure", ty)),
        }
    }

    fn type_of(&self, expr: lifted::Expr) -> Type {
        self.ty(all::type_of(expr))
    }

    /// The codes of a function type, each with the fields that hold what it captures.
    fn codes(&self, arrow: lifted::Type) -> Vec<(Name, Vec<(Name, Type)>)> {
        let mut count = 0;
        let mut field = |value: lifted::Expr| {
            count += 1;
            (Name::new(&format!("captured{count}")), self.type_of(value))
        };
        collect!(self.items, lifted { stop Code(name, ty, captured, ..) if ty == arrow => (name, captured.iter().map(&mut field).collect()) })
    }

    /// The `val` of a closure of that code, or else the default one.
    fn record(&self, arrow: lifted::Type, code: Option<Name>, captured: &[Expr]) -> Expr {
        let codes = self.codes(arrow);
        let number = codes.iter().position(|(name, _)| Some(*name) == code).unwrap_or(0);
        let fields = codes.iter().flat_map(|(name, fields)| {
            fields.iter().enumerate().map(move |(at, &(field, ty))| {
                field_value(field, if Some(*name) == code { captured[at] } else { zero(ty) })
            })
        });
        make_record([field_value("code".into(), int(number as i32))].into_iter().chain(fields))
    }

    /// The handle type of a function type, and the function that calls one.
    fn closure_items(&self, arrow: lifted::Type) -> [Item; 2] {
        let lifted::Arrow(argument, result) = arrow.view() else {
            unreachable!("only function types were collected")
        };
        let (record, result) = (type_of(self.record(arrow, None, &[])), self.ty(result));
        let (closure, argument) =
            (var("closure".into(), self.ty(arrow)), var("argument".into(), self.ty(argument)));
        let field = |name: Name| get_field(deref(closure, record), name);
        let calls = self.codes(arrow).into_iter().enumerate().rfold(
            return_(Some(zero(result))),
            |others, (number, (code, fields))| {
                let call =
                    invoke(code, fields.into_iter().map(|(name, _)| field(name)).chain([argument]), result);
                if_(binary(BinOp::Eq, field("code".into()), int(number as i32)), return_(Some(call)), others)
            },
        );
        [
            handle_def(self.numbered("Closure", arrow), record),
            routine(self.numbered("apply", arrow), vec![closure, argument], result, calls),
        ]
    }

    fn function(&self, item: lifted::Item) -> Item {
        let _origin = Origin::of(item).enter();
        let (name, params, body) = match item.view() {
            lifted::Def(name, body) => (value_name(name), Vec::new(), body),
            lifted::Code(name, arrow, captured, param, body) => {
                let lifted::Arrow(argument, _) = arrow.view() else { unreachable!("a code is a function") };
                (
                    name,
                    captured
                        .iter()
                        .map(|value| self.value(value))
                        .chain([var(param, self.ty(argument))])
                        .collect(),
                    body,
                )
            }
        };
        routine(name, params, self.type_of(body), self.statement(body, &|result| return_(Some(result))))
    }

    /// Computes an expression in A-normal form, and hands its last step to `finish`.
    fn statement(&self, expr: lifted::Expr, finish: &dyn Fn(Expr) -> Stmt) -> Stmt {
        match expr.view() {
            lifted::If(test, yes, no) => {
                if_(self.value(test), self.statement(yes, finish), self.statement(no, finish))
            }
            lifted::Let(name, value, rest) if let lifted::If(..) = value.view() => {
                let (ty, step) = (self.type_of(value), fresh("chosen"));
                let choice =
                    self.statement(value, &|result| bind(step, result, assign(var(name, ty), var(step, ty))));
                declare(name, zero(ty), block([choice, self.statement(rest, finish)]))
            }
            lifted::Let(name, value, rest) => bind(name, self.value(value), self.statement(rest, finish)),
            _ => finish(self.value(expr)),
        }
    }

    fn value(&self, expr: lifted::Expr) -> Expr {
        let _origin = Origin::of(expr).enter();
        let values =
            |exprs: List<lifted::Expr>| exprs.iter().map(|expr| self.value(expr)).collect::<Vec<_>>();
        match expr.view() {
            lifted::Num(value) => int(value),
            lifted::Truth(value) => bool(value),
            lifted::Local(name, ty) => var(name, self.ty(ty)),
            lifted::Instance(name, ty) => invoke(value_name(name), [], self.ty(ty)),
            lifted::Prim(op, a, b) => binary(op, self.value(a), self.value(b)),
            lifted::Tuple(parts) => make_tuple(values(parts)),
            lifted::Part(whole, at, _) => get_part(self.value(whole), at),
            lifted::Make(code, arrow, captured) => {
                new_handle(self.record(arrow, Some(code), &values(captured)), self.ty(arrow))
            }
            lifted::Call(callee, argument) => {
                let arrow = all::type_of(callee);
                invoke(self.numbered("apply", arrow), values([callee, argument].into()), self.type_of(expr))
            }
            lifted::If(..) | lifted::Let(..) => unreachable!("these are statements"),
        }
    }

    /// Prints the value of the first definition.
    fn main(&self) -> Item {
        let Some(lifted::Def(name, value)) = self.items.get(0).map(lifted::Item::view) else {
            unreachable!("`main` is first")
        };
        let (result, ty) = (fresh("result"), self.type_of(value));
        let body = bind(result, invoke(value_name(name), [], ty), block([show(var(result, ty)), say("\n")]));
        function(Name::numbered("main", 1), "".into(), Access::Driver, Effect::Writes, [], no_output(), body)
    }
}

fn say(text: &str) -> Stmt {
    print(str(text.into()))
}

fn show(value: Expr) -> Stmt {
    match type_of(value).view() {
        IntType => print(value),
        BoolType => if_(value, say("true"), say("false")),
        TupleType(parts) => {
            let part = |at: u32| block([say(if at == 0 { "(" } else { ", " }), show(get_part(value, at))]);
            block((0..parts.len() as u32).map(part).chain([say(")")]))
        }
        _ => say("<function>"),
    }
}
