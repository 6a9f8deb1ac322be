//! The spellings and precedences of Ruby. A case of an enum is a symbol, and its type a table of positions.

use passmill_framework::emit::{Code, Level, Pattern};
use passmill_ir::low::*;
use passmill_ir::{ArrayOp, BinOp, BitOp, DictOp, Primitive, element_type, type_of};

use crate::emitter::{
    Common, Declarations, Emitter, Guarded, Narrowing, Role, Target, comparison, has_steady_limit,
    is_foreign_member, is_integer, is_mutable, is_own_member, is_rounded,
};

const CHOICE: Level = 1;
const OR: Level = 2;
pub const AND: Level = 3;
const COMPARISON: Level = 4;
const BIT_OR: Level = 5;
const BIT_AND: Level = 6;
const SHIFT: Level = 7;
const SUM: Level = 8;
const PRODUCT: Level = 9;
const PREFIX: Level = 10;

pub fn expr(program: &Declarations, expr: Expr) -> Option<Pattern<'static>> {
    Some(match expr.view() {
        Cond(..) => Pattern::right(CHOICE, "$0 ? $1 : $2"),
        Binary(BinOp::Or, ..) => Pattern::left(OR, "$0 || $1"),
        Binary(BinOp::And, ..) => Pattern::left(AND, "$0 && $1"),
        Not(_) => Pattern::operator(PREFIX, "!$0"),
        Binary(BinOp::Eq, _, null) if is_null(null) => Pattern::atom("$0.nil?"),
        Binary(BinOp::Ne, _, null) if is_null(null) => Pattern::operator(PREFIX, "!$0.nil?"),
        IsPresent(_) => Pattern::operator(PREFIX, "!$0.nil?"),
        OnArray(ArrayOp::Bisect, _) => Pattern::operator(OR, "$0.bsearch_index { _1 >= $1 } || $0.size"),
        OnArray(ArrayOp::BisectAfter, _) => Pattern::operator(OR, "$0.bsearch_index { _1 > $1 } || $0.size"),
        OnArray(ArrayOp::Find, _) => Pattern::operator(OR, "$0.index($1) || -1"),
        // It is asked only of dicts of numbers.
        DictGet(..) => Pattern::operator(OR, "$0[$1] || $2"),
        Binary(op, ..) if op.is_comparison() => Pattern::operator(COMPARISON, comparison(op)),
        Bits(BitOp::Or, ..) => Pattern::left(BIT_OR, "$0 | $1"),
        Bits(BitOp::Xor, ..) => Pattern::left(BIT_OR, "$0 ^ $1"),
        Bits(BitOp::And, ..) => Pattern::left(BIT_AND, "$0 & $1"),
        Negate(operand) if !is_integer(operand) => Pattern::operator(PREFIX, "-$0"),
        Float(f32::NEG_INFINITY) => Pattern::operator(PREFIX, "-Float::INFINITY"),
        Double(f64::NEG_INFINITY) => Pattern::operator(PREFIX, "-Float::INFINITY"),
        // The test passes most values, and is quicker than the call.
        Admitted(given) if matches!(given.view(), Var(..)) && is_integer(given) => Pattern::right(
            CHOICE,
            match type_of(given).view() {
                IntType => "$0 & 0x7FFF_FFFF == $0 ? $0 : int32($0)",
                _ => "$0 & 0x3FFF_FFFF_FFFF_FFFF == $0 ? $0 : int64($0)",
            },
        ),
        Admitted(given) if matches!(given.view(), Var(_, ty) if ty == string_type()) => {
            Pattern::right(CHOICE, "$0.frozen? && $0.ascii_only? ? $0 : frozen_text($0)")
        }
        Admitted(given) if type_of(given) == bool_type() => Pattern::right(CHOICE, "$0 ? true : false"),
        MakeTuple(_) | MakeRecord(_) if program.is_public(type_of(expr)) => {
            Pattern::atom("$T.new($*).freeze")
        }
        Invoke(_, arguments, _) if arguments.len() == 1 && is_foreign_member(expr) => Pattern::atom("$0.$N"),
        Invoke(name, ..) if program.function(name).role() == Role::Method => Pattern::atom("self.$N($*)"),
        _ => return atom(expr).map(Pattern::atom),
    })
}

fn is_null(value: Expr) -> bool {
    matches!(value.view(), Zero(ty) if matches!(ty.view(), HandleType(_)))
}

pub const NARROWING: Narrowing = Narrowing {
    levels: [SHIFT, SUM, PRODUCT, PREFIX],
    masks_longs: true,
    functions: ["int32", "int64", "float32"],
};

fn atom(expr: Expr) -> Option<&'static str> {
    Some(match expr.view() {
        Float(f32::INFINITY) | Double(f64::INFINITY) => "Float::INFINITY",
        Double(value) if value.is_nan() => "Float::NAN",
        Builtin(primitive, _) => builtin(primitive)?,
        Filled(_) | Contents(_) => "$0",
        Float(value) if value.is_nan() => "Float::NAN",
        Float(value) if is_rounded(value) => "float32($N)",
        Zero(ty) => match ty.view() {
            CollectionType(..) | ArrayType(_) => "[]",
            DictType(key, _) if matches!(key.view(), HandleType(_)) => "{}.compare_by_identity",
            DictType(..) => "{}",
            ObjectType | ContainerType(_) => "$T.new",
            _ => "nil",
        },
        StateVar(..) => "@$N",
        FieldOf(..) if is_own_member(expr) => "@$N",
        MakeTuple(_) | MakeRecord(_) | Construct(_) => "$T.new($*)",
        NewHandle(..) => "$T.new($0)",
        Binary(BinOp::Div, ..) => "quotient($0, $1)",
        Binary(BinOp::Rem, ..) => "$0.remainder($1)",
        TrailingZeros(_) => "trailing_zeros($0)",
        Convert(from, to) => match (type_of(from).view(), to.view()) {
            (FloatType, _) => "[$0].pack(\"e\").unpack1(\"l<\")",
            (_, FloatType) => "[$0].pack(\"l<\").unpack1(\"e\")",
            (DoubleType, _) => "[$0].pack(\"E\").unpack1(\"q<\")",
            (_, DoubleType) => "[$0].pack(\"q<\").unpack1(\"E\")",
            (EnumType(_), _) => "$S[$0]",
            _ => "$T.keys[$0]",
        },
        Element(array, at) if at == unwrapped(BinOp::Sub, length(array), int(1)) => "$0[-1]",
        HashOf(_) => "hash_of($0)",
        Deref(..) => "$0._val",
        IsHeld(_) => "$0._held",
        Admitted(given) => match type_of(given).view() {
            IntType => "int32($0)",
            LongType => "int64($0)",
            FloatType => "float32($0)",
            DoubleType => "float64($0)",
            _ => "frozen_text($0)",
        },
        Length(_) => "$0.size",
        NewArray(_, ty) if is_mutable(element_type(ty)) => "Array.new($0) { $Z }",
        NewArray(..) => "Array.new($0, $Z)",
        OnArray(ArrayOp::Sort, _) => "$0.sort",
        OnArray(ArrayOp::Section, _) => "$0[$1, $2]",
        OnArray(ArrayOp::Sum, _) if type_of(expr) == int_type() => "int32($0[$1, $2].sum)",
        OnArray(ArrayOp::Sum, _) => "int64($0[$1, $2].sum)",
        OnDict(DictOp::Has, _) => "$0.key?($1)",
        OnDict(DictOp::At, _) => "$0[$1]",
        OnDict(DictOp::Compacted, _) => "$0.to_a.to_h",
        Duplicate(_) => "$0.dup",
        ReadLong => "$$stdin.gets.to_i",
        Entropy => "::Random.urandom(8).unpack1(\"q\")",
        UnitCount(_) => "$0.bytesize",
        UnitAt(..) => "$0.getbyte($1)",
        _ => return None,
    })
}

/// Strings are shared with the client, so each new one is frozen.
fn builtin(primitive: Primitive) -> Option<&'static str> {
    Some(match primitive {
        Primitive::Length => "$0.length",
        Primitive::Substring => "text_between($0, $1, $2)",
        Primitive::StartsWith => "$0.start_with?($1)",
        Primitive::EndsWith => "$0.end_with?($1)",
        Primitive::Contains => "$0.include?($1)",
        Primitive::AsciiLower => "$0.downcase(:ascii).freeze",
        Primitive::CodePoints => "$0.codepoints",
        Primitive::Character => "[$0].pack(\"U\").freeze",
        Primitive::DoubleOfLong => "$0.to_f",
        Primitive::DoubleOfFloat => "$0",
        Primitive::FloatOfDouble => "float32($0)",
        Primitive::LongOfDouble => "$0.to_i",
        _ => return None,
    })
}

/// A chain of concatenations, which is frozen once.
fn joined(e: &mut Emitter, text: Expr) -> Code {
    match text.view() {
        Builtin(Primitive::Concat, parts) if let [start, end] = parts.to_vec()[..] => {
            Pattern::left(SUM, "$0 + $1").apply([joined(e, start), joined(e, end)])
        }
        _ => e.expr(text),
    }
}

/// A test, in which a handle or an optional can stand for its not being `nil`, unless it may be `false`.
fn truthy(e: &mut Emitter, test: Expr) -> Code {
    match test.view() {
        Binary(BinOp::Ne, handle, null) if is_null(null) => e.expr(handle),
        IsPresent(optional) if !matches!(type_of(contents(optional)).view(), BoolType | NativeType(_)) => {
            e.expr(optional)
        }
        Binary(BinOp::And, a, b) => Pattern::left(AND, "$0 && $1").apply([truthy(e, a), truthy(e, b)]),
        _ => e.expr(test),
    }
}

/// The forms that are quicker with other operands than their own.
pub fn rearranged(e: &mut Emitter, expr: Expr) -> Option<Code> {
    Some(match expr.view() {
        Builtin(Primitive::Concat, _) => Pattern::atom("$0.freeze").apply([joined(e, expr)]),
        Not(test) if let IsPresent(optional) = test.view() => {
            Pattern::atom("$0.nil?").apply([e.expr(optional)])
        }
        // A stretch of an array is given by its length, since a Range would be an object.
        OnArray(op, operands) if let [array, from, to] = operands.to_vec()[..] => {
            Common.expr(e, on_array(op, [array, from, unwrapped(BinOp::Sub, to, from)]))
        }
        Cond(test, default, value)
            if let Binary(BinOp::Eq, handle, null) = test.view()
                && is_null(null) =>
        {
            Pattern::right(CHOICE, "$0 ? $1 : $2").apply([handle, value, default].map(|part| e.expr(part)))
        }
        _ => return None,
    })
}

/// Ruby has an instruction for `<<`, and none for `push`.
pub fn append(e: &mut Emitter, array: Expr, item: Expr) {
    let line = Pattern::operator(SHIFT, "$0 << $1").apply([e.expr(array), e.expr(item)]);
    e.line(line);
}

/// An `If` with no other branch. A short one is a statement with a modifier.
pub fn guarded(e: &mut Emitter, test: Expr, body: Stmt) {
    let condition = match test.view() {
        Not(opposite) if !matches!(opposite.view(), IsPresent(_)) => {
            Pattern::statement("unless $0").apply([e.expr(opposite)])
        }
        _ => Pattern::statement("if $0").apply([truthy(e, test)]),
    };
    match e.guarded(&condition, body) {
        Guarded::Line(line) => e.line(format_args!("{line} {condition}")),
        Guarded::Block(lines) => {
            e.line(condition);
            e.page.verbatim(&lines);
            e.line("end");
        }
    }
}

pub fn stmt(stmt: Stmt) -> Option<&'static str> {
    Some(match stmt.view() {
        Bind(..) | Declare(..) => "$U$N = $0",
        DeleteBack(_) => "$0.pop",
        InsertAt(..) => "$0.insert($1, $2)",
        DeleteAt(..) => "$0.delete_at($1)",
        DictDelete(..) => "$0.delete($1)",
        ForEach(..) => "$0.each do |$U$N|\n$B\nend",
        // It is twice as quick as `times`.
        ForRange(..) if has_steady_limit(stmt) => "$N = $0\nwhile $N < $1\n$B\n  $N += 1\nend",
        ForRange(..) => "$V = $1\n$N = $0\nwhile $N < $V\n$B\n  $N += 1\nend",
        While(..) => "while $0\n$B\nend",
        Hold(_) => "$0._held = true",
        Yield(_) => "yield($0)",
        Receive(..) => "$0.$C($*) do |$U$N|\n$B\nend",
        Print(_) => "$$stdout.write($0)",
        Fail(_) => "raise ArgumentError, $0",
        Refuse(_) => "raise $0",
        _ => return None,
    })
}
