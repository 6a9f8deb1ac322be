//! Expressions in the words of a spec, for names, comments and explanations.

use itertools::Itertools;
use passmill_framework::{Branch, Name, collect, rename_binders, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, ColumnKind};

/// An expression much as a spec would write it. What has no short spelling is left as `..`.
pub fn describe(expr: impl Branch<Shape = forms::ExprShape>) -> String {
    text(told_apart(of(expr)))
}

/// Numbers the variables that would otherwise read the same: `group`, `group2`.
fn told_apart(expr: Expr) -> Expr {
    let variables = collect!(expr, viewed { Var(name, _) => name });
    let alike = variables.into_iter().unique().into_group_map_by(|name| name.as_str());
    rewrite!(expr, viewed {
        Var(name, ty) if !env.binds(name) => {
            let earlier = alike[name.as_str()].iter().position(|other| *other == name)?;
            (earlier > 0).then(|| var(format!("{}{}", name.as_str(), earlier + 1).as_str().into(), ty))
        }
    })
}

fn text(expr: Expr) -> String {
    let operand = |expr: Expr| match expr.view() {
        Binary(..) | Cond(..) => format!("({})", text(expr)),
        _ => text(expr),
    };
    let list = |values: &mut dyn Iterator<Item = Expr>| values.map(text).join(", ");
    match expr.view() {
        Var(name, _) | StateVar(name, _) | EnumCase(name, _) => name.as_str().to_owned(),
        Bool(value) => value.to_string(),
        Int(value) => value.to_string(),
        Long(value) => value.to_string(),
        Float(value) => format!("{value}f"),
        Str(value) => format!("{value:?}"),
        Not(inner) => format!("not {}", operand(inner)),
        Negate(inner) => format!("-{}", operand(inner)),
        Widen(inner) => operand(inner),
        Binary(op, left, right) => format!("{} {} {}", operand(left), symbol(op), operand(right)),
        Cond(test, yes, no) => format!("{} ? {} : {}", operand(test), operand(yes), operand(no)),
        Deref(handle, _) => format!("{}.val", operand(handle)),
        GetField(record, name) => format!("{}.{name}", operand(record)),
        GetPart(tuple, at) => format!("{}.{at}", operand(tuple)),
        Index(list, at) | Element(list, at) => format!("{}[{}]", operand(list), text(at)),
        MakeTuple(parts) => format!("({})", list(&mut parts.iter())),
        CallExtern(name, arguments, _) => format!("{name}({})", list(&mut arguments.iter())),
        Sum(rows) => format!("sum {}", comprehension(rows)),
        Exists(rows) => format!("exists {}", comprehension(rows)),
        First(rows) => format!("the {}", comprehension(rows)),
        Distinct(_, rows) => format!("distinct {}", comprehension(rows)),
        Collect(_, rows) => comprehension(rows),
        KeysOf(keys, _) => format!("the keys of ({})", describe_view(keys)),
        Lookup(cell, _) | Members(cell, _) | Between(cell, ..) | Walk(cell, ..) => match cell.view() {
            Cell(_, column, keys) if keys.is_empty() => column.as_str().to_owned(),
            Cell(_, column, keys) => format!("{}[{}]", column.as_str(), list(&mut keys.iter())),
            Defined(view, keys) => format!("({})[{}]", describe_view(view), list(&mut keys.iter())),
        },
        _ => "..".to_owned(),
    }
}

fn symbol(op: BinOp) -> &'static str {
    ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "and", "or"][op as usize]
}

/// The clauses of the rows, and the value of each if there is just one.
fn clauses(mut rows: Rows) -> (String, Option<Expr>) {
    let mut clauses = Vec::new();
    loop {
        let (clause, rest) = match rows.view() {
            For(name, source, rest) => (format!("{} <- {}", name.as_str(), text(source)), rest),
            When(test, rest) => (text(test), rest),
            One(head) => return (clauses.join(", "), Some(head)),
            _ => return (clauses.join(", "), None),
        };
        clauses.push(clause);
        rows = rest;
    }
}

fn comprehension(rows: Rows) -> String {
    let (clauses, head) = clauses(rows);
    format!("[{} | {clauses}]", head.map_or_else(|| "..".to_owned(), text))
}

/// What a view holds: `the count of x <- edges, by x.val.src`.
pub fn describe_view(whole: View) -> String {
    let mut letters = ["x", "y", "z", "w", "v", "u"].into_iter().cycle();
    let View(column_kind, rows) = whole.view();
    let rows = rename_binders(rows, |old| Name::numbered(letters.next().unwrap_or_default(), old.serial()));
    let (clauses, head) = clauses(rows);
    let Some(MakeTuple(parts)) = head.map(Expr::view) else { return clauses };
    let mut keys: Vec<String> = parts.iter().map(text).collect();
    let value = keys.pop().unwrap_or_default();
    let order = (column_kind == ColumnKind::Ordered).then(|| keys.pop()).flatten();
    let what = match column_kind {
        ColumnKind::Group => format!("each {value} for"),
        _ if value == "1" => "the count of".to_owned(),
        _ => format!("the sum of {value} for"),
    };
    let by = if keys.is_empty() { String::new() } else { format!(", by {}", keys.join(" and ")) };
    format!("{what} {clauses}{by}{}", order.map(|order| format!(", in order of {order}")).unwrap_or_default())
}

/// A word for a value, to build names from.
pub fn hint(expr: Expr) -> String {
    match expr.view() {
        GetField(_, name) | CallExtern(name, ..) | StateVar(name, _) | Var(name, _) => {
            name.as_str().to_owned()
        }
        GetPart(_, at) => format!("part{at}"),
        KeysOf(keys, _) => {
            let sources = collect!(keys, viewed { StateVar(name, _) => name });
            format!("distinct_{}", sources.iter().take(1).map(|name| name.as_str()).join(""))
        }
        _ => "value".to_owned(),
    }
}
