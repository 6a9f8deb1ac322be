//! An expression as a user would write it, for suggestions.

use itertools::Itertools;
use passmill_framework::{List, Name};
use passmill_ir::typed::*;
use passmill_ir::{BinOp, End, Keyword};

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Choice,
    Logic,
    Comparison,
    Sum,
    Product,
    Member,
    Keyword,
    Atom,
}

/// None, for the forms that would not make a readable suggestion.
pub fn spell(expr: Expr) -> Option<String> {
    within(Level::Choice, expr)
}

pub fn keyword(keyword: Keyword) -> String {
    format!("{keyword:?}").to_lowercase()
}

pub fn arg_best(end: End) -> &'static str {
    if end == End::Least { "argmin" } else { "argmax" }
}

fn within(context: Level, expr: Expr) -> Option<String> {
    let atom = |expr| within(Level::Atom, expr);
    let infix = |level, a, symbol, b, right| {
        Some((level, format!("{} {symbol} {}", within(right, a)?, within(right, b)?)))
    };
    let (level, text) = match expr.view() {
        At(_, same) | Widen(same) | Coerce(same, _) => return within(context, same),
        Bool(value) => (Level::Atom, value.to_string()),
        Int(value) => (Level::Atom, value.to_string()),
        Long(value) => (Level::Atom, format!("{value}L")),
        Float(value) => (Level::Atom, format!("{value}f")),
        Str(text) => (Level::Atom, format!("{text:?}")),
        Var(name, _) | StateVar(name, _) | EnumCase(name, _) => (Level::Atom, written(name)?),
        Deref(handle, _) => (Level::Atom, format!("{}.val", atom(handle)?)),
        GetField(whole, field) => (Level::Atom, format!("{}.{field}", atom(whole)?)),
        GetPart(whole, at) => (Level::Atom, format!("{}.{at}", atom(whole)?)),
        Index(whole, at) => (Level::Atom, format!("{}[{}]", atom(whole)?, spell(at)?)),
        MakeTuple(parts) => (Level::Atom, format!("({})", commas(parts)?)),
        MakeRecord(fields) => {
            let field = |FieldValue(name, value)| Some(format!("{name} : {}", spell(value)?));
            let fields: Option<Vec<_>> = fields.iter().map(FieldValue::view).map(field).collect();
            (Level::Atom, format!("{{ {} }}", fields?.join(", ")))
        }
        Call(name, arguments, _) | CallExtern(name, arguments, _) => {
            (Level::Atom, format!("{name}({})", commas(arguments)?))
        }
        Comprehension(rows) => (Level::Atom, spell_rows(rows, Vec::new())?),
        Not(operand) => (Level::Keyword, format!("not {}", within(Level::Keyword, operand)?)),
        Negate(operand) => (Level::Keyword, format!("-{}", atom(operand)?)),
        Prefix(word, operand) => (Level::Keyword, format!("{} {}", keyword(word), atom(operand)?)),
        Member(x, xs) => infix(Level::Member, x, "in", xs, Level::Atom)?,
        Join(a, b) => infix(Level::Sum, a, "+", b, Level::Product)?,
        Without(a, b) => infix(Level::Sum, a, "-", b, Level::Product)?,
        Implies(a, b) => infix(Level::Choice, a, "=>", b, Level::Comparison)?,
        Binary(op, a, b) => {
            let (level, symbol, operands) = operator(op);
            infix(level, a, symbol, b, operands)?
        }
        _ => return None,
    };
    Some(if level < context { format!("({text})") } else { text })
}

/// Its level, its symbol, and the level of its operands.
fn operator(op: BinOp) -> (Level, &'static str, Level) {
    let comparison = |symbol| (Level::Comparison, symbol, Level::Sum);
    match op {
        BinOp::And => (Level::Logic, "and", Level::Comparison),
        BinOp::Or => (Level::Logic, "or", Level::Comparison),
        BinOp::Add => (Level::Sum, "+", Level::Product),
        BinOp::Sub => (Level::Sum, "-", Level::Product),
        BinOp::Mul => (Level::Product, "*", Level::Keyword),
        BinOp::Div => (Level::Product, "/", Level::Keyword),
        BinOp::Rem => (Level::Product, "%", Level::Keyword),
        BinOp::Eq => comparison("=="),
        BinOp::Ne => comparison("!="),
        BinOp::Lt => comparison("<"),
        BinOp::Le => comparison("<="),
        BinOp::Gt => comparison(">"),
        BinOp::Ge => comparison(">="),
    }
}

fn spell_rows(rows: Rows, mut clauses: Vec<String>) -> Option<String> {
    let (clause, rest) = match rows.view() {
        One(row) if clauses.is_empty() => return Some(format!("[{}]", spell(row)?)),
        One(row) => return Some(format!("[{} | {}]", spell(row)?, clauses.join(", "))),
        For(name, source, rest) => (format!("{} <- {}", written(name)?, spell(source)?), rest),
        When(test, rest) => (spell(test)?, rest),
    };
    clauses.push(clause);
    spell_rows(rest, clauses)
}

fn commas(parts: List<Expr>) -> Option<String> {
    Some(parts.iter().map(spell).collect::<Option<Vec<_>>>()?.iter().join(", "))
}

/// A name that substitution made up has no spelling.
fn written(name: Name) -> Option<String> {
    (name.serial() == 0).then(|| name.to_string())
}
