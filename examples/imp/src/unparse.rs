//! Prints the source language as the parser reads it, for `fuzz` and `bisect`.

use passmill_framework::{List, Name, cases};

use crate::languages::source::{self, Expr, Item};
use crate::languages::{Cond, Op};

pub fn unparse(program: List<Item>) -> String {
    let define = |source::Define(f, params, body)| {
        let params: String = params.iter().map(|x| format!(" {}", name(x))).collect();
        format!("(define ({}{params}) {})\n", name(f), expr(body))
    };
    program.iter().map(|item| define(item.view())).collect()
}

fn name(name: Name) -> String {
    name.to_string().replace('\'', ".")
}

fn form(head: &str, operands: impl IntoIterator<Item = Expr>) -> String {
    format!("({head}{})", String::from_iter(operands.into_iter().map(|e| format!(" {}", expr(e)))))
}

fn expr(e: Expr) -> String {
    crate::stack::with_stack(|| {
        cases!(e, source {
            At(_, e) => expr(e),
            Int(n) => n.to_string(),
            Bool(b) => if b { "#t" } else { "#f" }.to_owned(),
            Var(x) => name(x),
            Call(f, arguments) => form(&name(f), arguments),
            Neg(a) => form("-", [a]),
            Arith(Op::Add, a, b) => form("+", [a, b]),
            Arith(Op::Sub, a, b) => form("-", [a, b]),
            Arith(Op::Mul, a, b) => form("*", [a, b]),
            Compare(Cond::Lt, a, b) => form("<", [a, b]),
            Compare(Cond::Le, a, b) => form("<=", [a, b]),
            Compare(Cond::Gt, a, b) => form(">", [a, b]),
            Compare(Cond::Ge, a, b) => form(">=", [a, b]),
            Compare(Cond::Eq, a, b) => form("eq?", [a, b]),
            Compare(Cond::Ne, a, b) => format!("(not {})", form("eq?", [a, b])),
            Not(a) => form("not", [a]),
            And(a, b) => form("and", [a, b]),
            Or(a, b) => form("or", [a, b]),
            If(test, yes, no) => form("if", [test, yes, no]),
            Let(x, value, body) => form(&format!("let ([{} {}])", name(x), expr(value)), [body]),
            Set(x, value) => form(&format!("set! {}", name(x)), [value]),
            Begin(effects, last) => form("begin", effects.iter().chain([last])),
            While(test, body) => form("while", [test, body]),
        })
    })
}
