//! Where Python 3 differs from RPython: Strings are code points, and tuples are its own.

use passmill_framework::emit::{Code, Pattern};
use passmill_framework::exists;
use passmill_ir::build::parts;
use passmill_ir::low::{self, *};
use passmill_ir::{ArrayOp, BinOp, DictOp, Primitive, element_type, packed_type, type_of};

use super::{packing, types};
use crate::emitter::Emitter;
use crate::rpython::spellings::{CHOICE, COMPARISON, PREFIX, PRODUCT, SUM};

pub fn expr(expr: Expr) -> Option<Pattern<'static>> {
    Some(Pattern::atom(match expr.view() {
        EnumCase(..) => "$T.$N",
        Long(i64::MIN) => return Some(Pattern::operator(PREFIX, "$N")),
        Convert(from, _) if let EnumType(_) = type_of(from).view() => {
            return Some(Pattern::operator(PREFIX, "+$0"));
        }
        Convert(_, to) if let EnumType(_) = to.view() => "$T($0)",
        // The length may hold a `:=`, which a comprehension's source cannot.
        NewArray(_, ty) => match element_type(ty).view() {
            CollectionType(..) | ArrayType(_) => "array_of($0, list)",
            DictType(..) => "array_of($0, dict)",
            _ if types::COPIES.are_needed(element_type(ty)) => "array_of($0, lambda: $Z)",
            _ => return Some(Pattern::operator(PRODUCT, "[$Z] * $0")),
        },
        Duplicate(_) => "list($0)",
        OnArray(ArrayOp::Bisect, _) => "bisect_left($0, $1)",
        OnArray(ArrayOp::BisectAfter, _) => "bisect_right($0, $1)",
        OnArray(ArrayOp::Find, _) => return Some(Pattern::right(CHOICE, "$0.index($1) if $1 in $0 else -1")),
        OnArray(ArrayOp::Sort, _) => "sorted($0)",
        OnArray(ArrayOp::Section, _) => return Some(Pattern::atom("$0[$1:$2]").bracketing_below(SUM)),
        OnDict(DictOp::Has, _) => return Some(Pattern::operator(COMPARISON, "$1 in $0")),
        OnDict(DictOp::At, _) => "$0[$1]",
        OnDict(DictOp::Compacted, _) => "dict($0)",
        HashOf(value) if type_of(value) == string_type() => "hash_text($0)",
        Filled(_) | Contents(_) => "$0",
        Builtin(Primitive::Length, _) => "len($0)",
        Builtin(Primitive::Substring, _) => return Some(Pattern::atom("$0[$1:$2]").bracketing_below(SUM)),
        Builtin(Primitive::Contains, _) => return Some(Pattern::operator(COMPARISON, "$1 in $0")),
        Builtin(Primitive::AsciiLower, _) => "$0.translate(ASCII_LOWER)",
        Builtin(Primitive::CodePoints, _) => "list(map(ord, $0))",
        Builtin(Primitive::Character, _) => "chr($0)",
        DictGet(_, key, _) if has_lists(key) => "$0.get(as_key($1), $2)",
        ReadLong => "read_long()",
        _ => return None,
    }))
}

/// The forms that need more than their own operands.
pub fn rearranged(e: &mut Emitter, expr: Expr) -> Option<Code> {
    let program = e.program;
    Some(match expr.view() {
        Convert(key, ty) if ty == packed_type() => packing::packed(e, key),
        MakeTuple(_) | MakeRecord(_) => {
            let parts = parts(expr)?.into_iter().map(|part| e.expr(part)).collect();
            types::assembled(program, type_of(expr), parts)
        }
        GetField(..) | GetPart(..) => {
            let (whole, field) = program.field_read(expr)?;
            types::field(program, type_of(whole), e.expr(whole), field)
        }
        NewHandle(val, ty) => Code::atom(format!("{}({})", program.type_name(ty), e.arguments([val]))),
        Unwrapped(BinOp::Div, ..) => e.spell(Pattern::left(PRODUCT, "$0 // $1"), expr),
        _ => return None,
    })
}

/// A list has no hash, so in a dict's key it becomes a tuple.
fn has_lists(key: Expr) -> bool {
    exists!(type_of(key), low { CollectionType(..) => true })
}

pub fn stmt(stmt: Stmt) -> Option<&'static str> {
    // A type checker learns too little from an empty list or a `None`.
    let is_vague = |value: Expr| {
        exists!(value, low { Zero(_) | NewArray(..) | Filled(_) => true })
            && exists!(type_of(value), low { HandleType(_) | OptionType(_) | NativeType(_) | CollectionType(..) | ArrayType(_) | DictType(..) => true })
    };
    Some(match stmt.view() {
        Bind(_, value, _) | Declare(_, value, _) if is_vague(value) => "$N: $T = $0",
        DictSet(_, key, _) if has_lists(key) => "$0[as_key($1)] = $2",
        DictDelete(_, key) if has_lists(key) => "del $0[as_key($1)]",
        InsertAt(..) => "$0.insert($1, $2)",
        DeleteAt(..) => "del $0[$1]",
        Yield(_) => "yield $0",
        Receive(..) => "for $N in $0.$C($*):\n$B",
        Print(_) => "print_text($0)",
        _ => return None,
    })
}
