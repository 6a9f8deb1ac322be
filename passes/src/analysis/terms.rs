//! Small questions and operations on expressions.

use passmill_framework::{Branch, Has, Name, any_free, cases, collect, exists, fold, fresh, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, Kind, type_of};
pub use passmill_ir::{assemble, can_rank, direct_parts as parts, parts as leaves};

/// Whether any of the variables is free in an expression.
pub fn mentions(expr: Expr, names: &[Name]) -> bool {
    has_free(expr, &|name| names.contains(&name))
}

pub fn mentions_only(expr: Expr, names: &[Name]) -> bool {
    !has_free(expr, &|name| !names.contains(&name))
}

/// `any_free`, without setting up a walk for the paths and comparisons that the planner asks about most.
fn has_free(expr: Expr, test: &impl Fn(Name) -> bool) -> bool {
    match expr.view() {
        Var(name, _) => test(name),
        GetField(whole, _) | GetPart(whole, _) | Deref(whole, _) => has_free(whole, test),
        Binary(_, left, right) => has_free(left, test) || has_free(right, test),
        StateVar(..) | EnumCase(..) | Int(_) => false,
        _ => any_free(expr, test),
    }
}

pub fn has_loop(node: impl Branch<Lang = Lang>) -> bool {
    exists!(node, viewed { stop View(..), For(..) => true, ForEach(..) => true, Sorted(..) | SortedRows(..) | Reach(..) | Without(..) => true })
}

/// Opaque text may fail where the spec would not have run it, so it stays under its conditions.
pub fn has_extern(node: impl Branch<Lang = Lang>) -> bool {
    exists!(node, viewed { stop View(..), CallExtern(..) => true })
}

/// Whether there are more expressions under a node than `limit`.
pub fn larger_than(node: impl Branch<Lang = Lang>, limit: usize) -> bool {
    let count = |size: &mut usize, ()| {
        *size += 1;
        if *size > limit { std::ops::ControlFlow::Break(()) } else { std::ops::ControlFlow::Continue(()) }
    };
    fold!(node, 0, count, viewed { stop View(..), Expr(_) => () }) > limit
}

/// Whether it is a constant, a variable or a field of one.
pub fn is_plain(value: Expr) -> bool {
    match value.view() {
        GetField(whole, _) | GetPart(whole, _) => is_plain(whole),
        other => matches!(other, Var(..) | Bool(_) | Int(_) | Long(_) | Str(_) | EnumCase(..)),
    }
}

pub fn kind_of(collection: Expr) -> Option<Kind> {
    if let CollectionType(kind, _) = type_of(collection).view() { Some(kind) } else { None }
}

pub fn is_integer(ty: Type) -> bool {
    matches!(ty.view(), IntType | LongType)
}

/// The integer of that type.
pub fn number(ty: Type, value: i32) -> Expr {
    if ty == long_type() { long(value.into()) } else { int(value) }
}

pub fn equal(left: Expr, right: Expr) -> Expr {
    binary(BinOp::Eq, left, right)
}

pub fn non_zero(count: Expr) -> Expr {
    binary(BinOp::Ne, count, zero(type_of(count)))
}

pub fn all_of(conditions: impl IntoIterator<Item = Expr>) -> Expr {
    conditions.into_iter().fold(bool(true), |all, next| binary(BinOp::And, all, next))
}

pub fn any_of(conditions: impl IntoIterator<Item = Expr>) -> Expr {
    conditions.into_iter().fold(bool(false), |all, next| binary(BinOp::Or, all, next))
}

/// The operands of a chain of `And` or of `Or`.
pub fn operands(op: BinOp, chain: Expr) -> Vec<Expr> {
    match chain.view() {
        Binary(own, left, right) if own == op => [operands(op, left), operands(op, right)].concat(),
        _ => vec![chain],
    }
}

/// `not condition`, with the `not` pushed inwards.
pub fn negation(condition: Expr) -> Expr {
    match condition.view() {
        Binary(BinOp::And, left, right) => binary(BinOp::Or, negation(left), negation(right)),
        Binary(BinOp::Or, left, right) => binary(BinOp::And, negation(left), negation(right)),
        Binary(op, left, right) => op.negated().map_or_else(|| not(condition), |op| binary(op, left, right)),
        _ => not(condition),
    }
}

/// The part of a row that a part of a key ascends or descends by, and its value when that is `held`.
pub fn ascending(part: Expr, held: Expr) -> (Expr, Expr) {
    cases!(part, viewed {
        Binary(BinOp::Sub, from @ (Int(_) | Long(_)), descending) => (descending, binary(BinOp::Sub, from, held)),
        _ => (part, held),
    })
}

/// One value as it is, and any other number as a tuple.
pub fn pack(values: &[Expr]) -> Expr {
    if let [only] = values { *only } else { make_tuple(values.iter().copied()) }
}

/// The `count` values that `pack` was given.
pub fn unpack(packed: Expr, count: usize) -> Vec<Expr> {
    if count == 1 { vec![packed] } else { (0..count as u32).map(|at| get_part(packed, at)).collect() }
}

/// A new variable, and its name.
pub fn variable(hint: &str, ty: Type) -> (Name, Expr) {
    let name = fresh(hint);
    (name, var(name, ty))
}

/// Replaces whole expressions. No binder in the node may hide or capture their variables.
pub fn replace<B: Branch<Lang = Lang>>(node: B, pairs: &[(Expr, Expr)]) -> B
where
    Lang: Has<B::Shape, Field = B>,
{
    if pairs.is_empty() {
        return node;
    }
    rewrite!(node, viewed {
        before View(..) => this,
        before Expr(expr) => pairs.iter().find(|(old, _)| *old == expr).map(|(_, new)| *new),
    })
}

/// The elements of a collection, as rows.
pub fn rows_of(collection: Expr) -> Rows {
    let (name, element) = variable("element", passmill_ir::element_type(type_of(collection)));
    for_(name, collection, one(element))
}

pub fn length(collection: Expr) -> Expr {
    sum(for_(fresh("element"), collection, one(int(1))))
}

pub fn last_index(list: Expr) -> Expr {
    binary(BinOp::Sub, length(list), int(1))
}

/// `value in collection`
pub fn membership(value: Expr, collection: Expr) -> Expr {
    let (name, element) = variable("element", type_of(value));
    viewed::exists(for_(name, collection, when(equal(element, value), one(int(1)))))
}

/// The collection and the value of an expression that `membership` could have made.
pub fn as_membership(test: Expr) -> Option<(Expr, Expr)> {
    cases!(test, viewed {
        Exists(For(name, collection, When(Binary(BinOp::Eq, Var(name, _), value), One(_))))
        | Exists(For(name, collection, When(Binary(BinOp::Eq, value, Var(name, _)), One(_)))) => {
            (!mentions(value, &[name])).then_some((collection, value))
        }
        _ => None,
    })
}

/// The rows with 1 for each, as a count or a test of emptiness has them.
pub fn ones(rows: Rows) -> Rows {
    rewrite!(rows, viewed {
        before Expr(_) => this,
        before One(row) => if row == int(1) { this } else { one(int(1)) },
        before NoRows(_) => no_rows(int_type()),
    })
}

/// A word for a value, to build names from.
pub fn name_hint(expr: Expr) -> String {
    match expr.view() {
        GetField(_, name) | CallExtern(name, ..) | StateVar(name, _) | Var(name, _) => {
            name.as_str().to_owned()
        }
        GetPart(_, at) => format!("part{at}"),
        KeysOf(keys, _) => {
            let sources = collect!(keys, viewed { StateVar(name, _) => name });
            format!("distinct_{}", sources.first().map_or("", |name| name.as_str()))
        }
        _ => "value".to_owned(),
    }
}
