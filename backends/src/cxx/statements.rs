//! The statements that C++ says more briefly than their forms do.

use passmill_framework::emit::{Code, Pattern};
use passmill_framework::{cases, exists, origin, uses};
use passmill_ir::low::{self, *};
use passmill_ir::{BinOp, BitOp, is_register_sized, type_of};

use crate::emitter::{Common, Emitter, Target, is_empty, is_integer};

pub fn write(e: &mut Emitter, stmt: Stmt) {
    match stmt.view() {
        If(_, body, no) if is_empty(no) && is_simple(body) => without_braces(e, stmt),
        While(_, body) | ForEach(.., body) | ForRange(.., body) if is_simple(body) => without_braces(e, stmt),
        Assign(lvalue, value) => assignment(e, stmt, lvalue, value),
        Bind(..) if let Some(merged) = assigned_directly(stmt) => e.stmt(merged),
        _ => Common.stmt(e, stmt),
    }
}

fn is_simple(stmt: Stmt) -> bool {
    matches!(
        assigned_directly(stmt).unwrap_or(stmt).view(),
        Return(_) | Break | Fail(_) | Refuse(_) | Assign(..) | Insert(..) | DeleteBack(_) | Perform(_)
    )
}

fn without_braces(e: &mut Emitter, stmt: Stmt) {
    let block = e.aside(|e| Common.stmt(e, stmt));
    on_one_line(e, &block, ["", ""]);
}

/// Writes a block that is laid out already, on one line if it has one statement and then fits.
pub fn on_one_line(e: &mut Emitter, block: &str, [open, close]: [&str; 2]) {
    let (text, origin) = origin::unmarked(block);
    let mut lines = text.lines().map(str::trim_start);
    if let [Some(head), Some(only), Some("}"), None] = [(); 4].map(|()| lines.next())
        && let Some(head) = head.strip_suffix('{')
        && head.len() + open.len() + only.len() + close.len() <= e.page.room()
    {
        return e.line(origin.mark(format!("{head}{open}{only}{close}")));
    }
    e.page.verbatim(block);
}

/// Low IR names the result of a call that writes, which the call cannot tell from assigning it to a variable.
fn assigned_directly(stmt: Stmt) -> Option<Stmt> {
    cases!(stmt, low {
        Bind(name, value, Assign(variable @ Var(..), Var(name, ty))) if is_register_sized(ty) => Some(assign(variable, value)),
        Bind(name, value, Block([Assign(variable @ Var(..), Var(name, ty)), rest @ ..]))
            if is_register_sized(ty) && uses(rest, name) == 0 => Some(block([assign(variable, value), block(rest)])),
        _ => None,
    })
}

fn assignment(e: &mut Emitter, stmt: Stmt, lvalue: Expr, value: Expr) {
    let is_byte = matches!(lvalue.view(), Element(array, _) if type_of(array) == array_type(byte_type()));
    let (spelling, operand): (_, Code) = match value.view() {
        Int(0..=255) => return Common.stmt(e, stmt),
        _ if is_byte => ("$0 = static_cast<std::uint8_t>($1);", e.expr(value)),
        Unwrapped(op @ (BinOp::Add | BinOp::Sub), old, step) if old == lvalue => match (op, step.view()) {
            (BinOp::Add, Int(1) | Long(1)) => ("++$0;", Code::atom("")),
            (_, Int(1) | Long(1)) => ("--$0;", Code::atom("")),
            (BinOp::Add, _) => ("$0 += $1;", e.stored(step)),
            _ => ("$0 -= $1;", e.stored(step)),
        },
        // A long place is not said twice.
        Binary(op @ (BinOp::Add | BinOp::Sub), old, step)
            if old == lvalue && is_integer(step) && exists!(lvalue, low { Element(..) => true }) =>
        {
            let spelling = if op == BinOp::Add { "increase_by($0, $1);" } else { "decrease_by($0, $1);" };
            (e.program.reworded(spelling), e.stored(step))
        }
        Bits(BitOp::And, old, mask) if old == lvalue => ("$0 &= $1;", e.mask(mask)),
        Bits(BitOp::Or, old, mask) if old == lvalue => ("$0 |= $1;", e.mask(mask)),
        Bits(BitOp::Xor, old, mask) if old == lvalue => ("$0 ^= $1;", e.mask(mask)),
        Extended(old, length) if old == take(lvalue) => ("$0.extend($1);", e.expr(length)),
        Zero(ty) if let ArrayType(_) = ty.view() => ("$0 = {};", Code::atom("")),
        _ => return Common.stmt(e, stmt),
    };
    let line = Pattern::statement(spelling).apply([e.expr(lvalue), operand]);
    e.line(line);
}
