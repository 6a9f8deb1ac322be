//! The expressions and statements whose spelling depends on how their operands are held.

use passmill_framework::emit::{Code, Level, Pattern};
use passmill_ir::analysis::{is_lvalue, whole_of};
use passmill_ir::low::*;
use passmill_ir::{BinOp, Primitive, direct_parts, is_floating, type_of};

use super::Rust;
use super::spellings::{COMPARISON, PREFIX, compound, is_native_tuple, needs_suffix};
use super::values::{is_lendable, is_lent, suffixed};
use crate::emitter::{Common, Emitter, Role, Target, comparison, operand};

impl Rust {
    pub(super) fn operation(&self, e: &mut Emitter, expr: Expr) -> Option<Code> {
        Some(match expr.view() {
            Cond(..) if is_lent(type_of(expr)) && is_lendable(expr) => self.choice(e, expr, Self::view),
            Cond(..) => self.choice(e, expr, Self::owned),
            Pushed(..) => Code::atom(format!(
                "vec![{}]",
                Code::list(listed(expr).into_iter().map(|item| e.stored(item)))
            )),
            Deref(..) if self.seals(e, expr) => e.spell(Pattern::atom("handles[Sealed($0)]"), expr),
            Duplicate(original) => self.cloned(e, original),
            Contents(optional) if is_lent(type_of(optional)) => {
                Pattern::atom("$0.unwrap()").apply([self.view(e, optional)])
            }
            Not(test) if let IsPresent(optional) = test.view() => {
                Pattern::atom("$0.is_none()").apply([e.expr(optional)])
            }
            Builtin(Primitive::Concat, _) => {
                let pieces = Code::list(pieces(expr).into_iter().map(|piece| self.view(e, piece)));
                Code::atom(format!("[{pieces}].concat()"))
            }
            Builtin(primitive, _) if !primitive.is_conversion() => {
                let spelling = self.expr_spelling(e.program, expr);
                let is_function = matches!(primitive, Primitive::Substring | Primitive::CodePoints);
                spelling.fill(|hole| match operand(expr, hole as usize - '0' as usize) {
                    receiver if hole == '0' && !is_function => e.expr(receiver),
                    argument => self.view(e, argument),
                })
            }
            Not(test)
                if let Binary(op, a, b) = test.view()
                    && is_floating(type_of(a))
                    && let Some(opposite) = opposite_order(op) =>
            {
                let spelling = format!("$0.partial_cmp($1).is_none_or(std::cmp::Ordering::{opposite})");
                let (a, b) = (e.expr(a), Pattern::operator(PREFIX, "&$0").apply([e.expr(b)]));
                Pattern::atom(&spelling).apply([a, b])
            }
            Binary(op, a, b) if let Some((subject, is_empty)) = emptiness(op, a, b) => {
                let test = Pattern::atom("$0.is_empty()").apply([e.expr(subject)]);
                if is_empty { test } else { Pattern::operator(PREFIX, "!$0").apply([test]) }
            }
            Binary(BinOp::And | BinOp::Or, ..) if let Some((op, a, b)) = compared_wholes(expr) => {
                let b = if is_lvalue(b) { e.expr(b) } else { e.spell(Pattern::atom("$T::default()"), b) };
                Pattern::operator(COMPARISON, comparison(op)).apply([e.expr(a), b])
            }
            Binary(op, a, b) if is_lent(type_of(a)) => {
                let mut side = |value: Expr| match type_of(value).view() {
                    StringType => self.view(e, value),
                    _ if self.is_reference(value) => Pattern::operator(PREFIX, "*$0").apply([e.expr(value)]),
                    _ => e.expr(value),
                };
                Pattern::operator(COMPARISON, comparison(op)).apply([side(a), side(b)])
            }
            HashOf(value) if is_lent(type_of(value)) => {
                Pattern::atom("hash_of($0)").apply([self.view(e, value)])
            }
            Element(..) if is_byte(expr) => Pattern::atom("i32::from($0)").apply([Common.expr(e, expr)]),
            // rustfmt's editions disagree on `t.0.1`.
            GetPart(tuple, at) if let GetPart(..) = tuple.view() => {
                Code::atom(format!("({}).{at}", e.expr(tuple)))
            }
            GetPart(tuple, at) => Code::atom(format!("{}.{at}", e.expr(tuple).at(Level::MAX))),
            MakeTuple(parts) if is_native_tuple(type_of(expr)) && parts.len() == 1 => {
                e.spell(Pattern::atom("($*,)"), expr)
            }
            MakeRecord(fields) => {
                let fields =
                    Code::list(fields.iter().map(FieldValue::view).map(|FieldValue(name, value)| {
                        let (name, value) = (e.program.name(Role::Field, name), e.stored(value).to_string());
                        Code::atom(if name == value { value } else { format!("{name}: {value}") })
                    }));
                Code::atom(format!("{} {{ {fields} }}", e.ty(type_of(expr))))
            }
            NewHandle(val, ty) => {
                let maker = super::handles::handle_field(e.program.type_name(ty));
                Code::atom(format!("handles.new_{maker}({})", Code::list([e.stored(val)])))
            }
            _ => {
                let (literal, spelling) = (needs_suffix(expr)?, self.expr_spelling(e.program, expr));
                spelling.fill(|hole| match hole {
                    '0' => suffixed(literal),
                    _ => e.spell(Pattern::atom(&format!("${hole}")), expr),
                })
            }
        })
    }

    pub(super) fn statement(&self, e: &mut Emitter, stmt: Stmt) {
        if self.lazy_statement(e, stmt) {
            return;
        }
        let operands = match stmt.view() {
            If(..) => return Common.stmt(e, stmt),
            Return(None) if self.is_last.get() => return,
            Bind(_, value, _) if is_lent(type_of(value)) && is_lvalue(value) => vec![self.view(e, value)],
            ForEach(_, source, _) if is_lendable(source) && !is_lvalue(source) => vec![self.view(e, source)],
            ForEach(_, value, _) | Yield(value) => vec![self.lent(e, value)],
            Print(value) if is_lent(type_of(value)) => vec![self.view(e, value)],
            ForRange(_, from, to, _) if let (Int(literal), Int(_)) = (from.view(), to.view()) => {
                vec![suffixed(literal), e.expr(to)]
            }
            Assign(place, value) if is_byte(place) => {
                let byte = match value.view() {
                    Int(_) => e.expr(value),
                    _ => Pattern::operator(PREFIX - 1, "$0 as u8").apply([e.expr(value)]),
                };
                vec![Common.expr(e, place), byte]
            }
            Assign(place, value) if let Some((_, operand)) = compound(place, value) => {
                vec![e.expr(place), e.expr(operand)]
            }
            Receive(object, method, arguments, ..) => {
                let last = Code::atom("");
                vec![
                    e.expr(object),
                    Code::list(self.arguments(e, method, arguments).into_iter().chain([last])),
                ]
            }
            Fail(message) => vec![Code::atom(
                e.syntax.quotes.literal(&message.as_str().replace('{', "{{").replace('}', "}}")),
            )],
            _ => return Common.stmt(e, stmt),
        };
        e.spell_stmt_with(self.stmt_spelling(e.program, stmt), stmt, operands);
    }
}

/// The Strings that are joined to make one.
fn pieces(text: Expr) -> Vec<Expr> {
    match text.view() {
        Builtin(Primitive::Concat, halves) => halves.iter().flat_map(pieces).collect(),
        _ => vec![text],
    }
}

/// The items of a list that is pushed together from nothing.
fn listed(list: Expr) -> Vec<Expr> {
    let Pushed(before, last) = list.view() else { return Vec::new() };
    let mut items = listed(before);
    items.push(last);
    items
}

/// The String or collection that a comparison tests, and whether the test is that it is empty.
fn emptiness(op: BinOp, a: Expr, b: Expr) -> Option<(Expr, bool)> {
    match (op, a.view(), b.view()) {
        (BinOp::Eq | BinOp::Le, Length(items), Int(0)) | (BinOp::Ge, Int(0), Length(items)) => {
            Some((items, true))
        }
        (BinOp::Ne | BinOp::Gt, Length(items), Int(0)) | (BinOp::Lt, Int(0), Length(items)) => {
            Some((items, false))
        }
        (BinOp::Eq | BinOp::Ne, ..) if b == str("".into()) => Some((a, op == BinOp::Eq)),
        (BinOp::Eq | BinOp::Ne, ..) if a == str("".into()) => Some((b, op == BinOp::Eq)),
        _ => None,
    }
}

/// The tuples or records that a test compares part by part: two lvalues, or one and its type's default.
fn compared_wholes(test: Expr) -> Option<(BinOp, Expr, Expr)> {
    let Binary(junction, _, last) = test.view() else { return None };
    let Binary(_, part, other) = last.view() else { return None };
    let op = if junction == BinOp::And { BinOp::Eq } else { BinOp::Ne };
    let a = whole_of(part).filter(|&a| is_lvalue(a) && !is_lent(type_of(a)))?;
    let b = whole_of(other).filter(|&b| is_lvalue(b) && type_of(b) == type_of(a)).unwrap_or(zero(type_of(a)));
    let each = std::iter::zip(direct_parts(a)?, direct_parts(b)?).map(|(a, b)| binary(op, a, b));
    (each.reduce(|all, next| binary(junction, all, next))? == test).then_some((op, a, b))
}

/// What holds of two Floats that are ordered, and not in that way.
fn opposite_order(op: BinOp) -> Option<&'static str> {
    match op {
        BinOp::Lt => Some("is_ge"),
        BinOp::Le => Some("is_gt"),
        BinOp::Gt => Some("is_le"),
        BinOp::Ge => Some("is_lt"),
        _ => None,
    }
}

fn is_byte(value: Expr) -> bool {
    matches!(value.view(), Element(array, _) if type_of(array) == array_type(byte_type()))
}
