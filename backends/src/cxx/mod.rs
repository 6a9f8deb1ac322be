//! C++17: one header, with Cozy's API.

mod class;
mod containers;
mod floats;
mod functions;
mod members;
mod ranges;
mod records;
mod references;
pub(crate) mod reserved;
mod rows;
pub(crate) mod spellings;
mod statements;
mod templates;

use passmill_framework::Pipeline;
use passmill_framework::emit::{Code, Comments, Layout, Pattern, Quotes, Runtime};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_ir::low::*;
use passmill_ir::{Capabilities, Kind, Primitive, type_of};

pub use spellings::operator;

use crate::Backend;
use crate::emitter::{self, Common, Declarations, Definition, Emitter, Role, Syntax, Target, snake_case};

const COMPILER: Tool = Tool {
    program: "g++",
    variable: "PASSMILL_CXX",
    probe: &["--version"],
    install: "a C++17 compiler (apt install g++)",
};

/// The `cxx` back end.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "C++17, as one header",
    capabilities: Capabilities {
        inline_records: true,
        ownership: true,
        movable_natives: Some(spellings::is_object),
        vectors: true,
        prefetches: true,
        extends: true,
        keyed_hashes: true,
        container_types: true,
        cursors: true,
        erases_handles: true,
        optionals: true,
        ..Capabilities::COLLECTED
    },
    passes: || {
        Pipeline::from(floats::isolate_float_externs())
            .then(references::name_large_reads())
            .then(rows::refill_rows())
            .then(members::name_member_reads())
    },
    write: |items, memo| emitter::emit(&Cxx, items, memo),
    toolchain: Some(Toolchain {
        quick: &[
            Step::Tool(
                COMPILER,
                "-std=c++17 -Wall -Wextra -Wshadow -Wconversion -Werror -x c++ $FILE -o replay",
            ),
            Step::Built("replay"),
        ],
        thorough: &[
            Step::Tool(
                COMPILER,
                "-std=c++17 -Wall -Wextra -Wshadow -Wconversion -Wsign-conversion -Werror -O2 \
                 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -x c++ $FILE -o replay",
            ),
            Step::Built("replay"),
        ],
    }),
};

/// The syntax of C++.
pub const SYNTAX: Syntax = Syntax {
    name: "cxx",
    reserved: reserved::WORDS,
    is_reserved: reserved::is_macro,
    runtime: Runtime { marker: "//:", text: include_str!("runtime.h") },
    layout: Layout::FILLED,
    // Two question marks can start a trigraph.
    quotes: Quotes { special: "?", escape: Quotes::octal_bytes },
    comments: Comments::STARRED,
    branches: ["if ($0) {", "} else if ($0) {", "} else {"],
    end: "}",
    nothing: "",
    unused: "[[maybe_unused]] ",
};

/// C++ as a target.
pub struct Cxx;

impl Target for Cxx {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn name(&self, role: Role, name: &str) -> String {
        let is_the_compilers = name.starts_with("__") || name.chars().nth(1).is_some_and(char::is_uppercase);
        match role {
            Role::State => Common.name(role, name) + "_",
            Role::Helper | Role::Function => Common.name(role, &snake_case(name)),
            Role::Local => Common.name(role, name),
            Role::Type if name == "val" => "val_".into(),
            Role::Class if reserved::is_global(name) => format!("{name}_"),
            _ if is_the_compilers => Common.name(role, name),
            _ => name.to_owned(),
        }
    }

    fn ty(&self, e: &Emitter, ty: Type) -> String {
        match ty.view() {
            BoolType => "bool".into(),
            ByteType => "std::uint8_t".into(),
            IntType => "int".into(),
            LongType => "std::int64_t".into(),
            FloatType => "float".into(),
            DoubleType => "double".into(),
            StringType => "std::string".into(),
            OptionType(held) => format!("std::optional<{}>", e.ty(held)),
            HandleType(_) if ty == passmill_ir::any_handle() => "void*".to_owned(),
            HandleType(_) => format!("{}*", e.program.type_name(ty)),
            CollectionType(Kind::Set, element) => format!("SetOf<{}>", e.ty(element)),
            // A vector of bool packs bits, which is slower.
            ArrayType(element) if element == bool_type() => "ArrayOf<char>".into(),
            ArrayType(element) => format!("ArrayOf<{}>", e.ty(element)),
            CollectionType(_, element) => format!("std::vector<{}>", e.ty(element)),
            _ => Common.ty(e, ty),
        }
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        match expr.view() {
            MakeTuple(_) | MakeRecord(_) if records::is_aggregate(program, type_of(expr)) => {
                Pattern::atom("$T{$*}")
            }
            _ => spellings::expr(expr).unwrap_or_else(|| Common.expr_spelling(program, expr)),
        }
    }

    fn stmt_spelling(&self, program: &Declarations, stmt: Stmt) -> &'static str {
        if program.walked(stmt).is_some() {
            return "for ($Uconst auto& $N : $0.$C($*)) {\n$B\n}";
        }
        match stmt.view() {
            Bind(_, value, _) if references::is_reference(program, value) => spellings::REFERENCE,
            _ => spellings::stmt(stmt),
        }
    }

    fn expr(&self, e: &mut Emitter, expr: Expr) -> Code {
        match expr.view() {
            Str(text) if text.as_str().contains('\0') => Code::atom(format!(
                "std::string({}, {})",
                e.syntax.quotes.literal(text.as_str()),
                text.as_str().len()
            )),
            NewHandle(val, ty) => {
                let val = e.stored(val);
                Code::atom(format!(
                    "{}({}{{{val}}})",
                    e.program.reworded("new_handle"),
                    e.program.type_name(ty)
                ))
            }
            // These take views, so a literal needs no string of its own.
            Builtin(primitive, operands) if !primitive.is_conversion() => {
                let spelling =
                    e.target.expr_spelling(e.program, expr).reworded(|text| e.program.reworded(text));
                let is_viewed = |at| primitive != Primitive::Concat || at == 1;
                let operands = operands
                    .iter()
                    .enumerate()
                    .map(|(at, operand)| if is_viewed(at) { e.stored(operand) } else { e.expr(operand) });
                let operands = Vec::from_iter(operands);
                spelling.fill(|hole| operands[hole as usize - '0' as usize].clone())
            }
            // A literal of its own would allocate, if it is long.
            Binary(_, left, right) if is_plain_text(left) != is_plain_text(right) => {
                let operand = |side| match is_plain_text(side) {
                    true => e.spell(Pattern::atom("std::string_view($N)"), side),
                    false => e.expr(side),
                };
                let operands = [left, right].map(operand);
                e.target.expr_spelling(e.program, expr).apply(operands)
            }
            // The other operand makes it a Long.
            Binary(_, left, right) | Unwrapped(_, left, right) if is_small_long(right) => {
                let spelling =
                    e.target.expr_spelling(e.program, expr).reworded(|text| e.program.reworded(text));
                spelling.apply([e.expr(left), e.spell(Pattern::atom("$N"), right)])
            }
            _ => Common.expr(e, expr),
        }
    }

    /// To store a value is to copy it, and to convert it.
    fn stored(&self, e: &mut Emitter, expr: Expr) -> Code {
        match expr.view() {
            Duplicate(original) => e.stored(original),
            _ if is_plain_text(expr) => e.spell(Pattern::atom("$N"), expr),
            Zero(ty) if let OptionType(_) = ty.view() => Code::atom("std::nullopt"),
            _ if is_small_long(expr) => e.spell(Pattern::atom("$N"), expr),
            _ => e.expr(expr),
        }
    }

    fn stmt(&self, e: &mut Emitter, stmt: Stmt) {
        statements::write(e, stmt);
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        functions::define(e, function);
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        class::file(e)
    }
}

/// Whether it is a String that a C literal can give.
fn is_plain_text(value: Expr) -> bool {
    matches!(value.view(), Str(text) if !text.as_str().contains('\0'))
}

fn is_small_long(value: Expr) -> bool {
    matches!(value.view(), Long(-0xffff..=0xffff))
}
