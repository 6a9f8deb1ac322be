//! Haskell: one module in `IO`. Values are immutable, tables are mutable arrays, and loops are tail calls.

mod module;
mod spellings;
mod streams;

use heck::ToLowerCamelCase;
use passmill_framework::emit::{Code, Comments, Layout, Pattern, Quotes, Runtime};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_ir::Capabilities;
use passmill_ir::low::*;

use crate::Backend;
use crate::emitter::functional::with_initial;
use crate::emitter::{self, Common, Declarations, Definition, Emitter, Role, Syntax, Target};

const GHC: Tool = Tool {
    program: "ghc",
    variable: "PASSMILL_GHC",
    probe: &["--version"],
    install: "GHC 9 (apt install ghc)",
};

/// The `hs` back end.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "Haskell, as one module",
    capabilities: Capabilities {
        immutable_values: true,
        pure_expressions: true,
        loose_scalars: &[],
        ..crate::ocaml::BACKEND.capabilities
    },
    passes: Default::default,
    write: |items, memo| emitter::emit(&Haskell, items, memo),
    toolchain: Some(Toolchain {
        // With its default nursery, GHC spends a third of its time collecting.
        quick: &[Step::Tool(GHC, "+RTS -A64m -RTS -ignore-dot-ghci -Wall -Werror -e $STEM.main $FILE")],
        thorough: &[
            Step::Tool(GHC, "+RTS -A64m -RTS -O -Wall -Werror -main-is $STEM $FILE -o driver"),
            Step::Built("driver"),
        ],
    }),
};

/// The syntax of Haskell.
pub const SYNTAX: Syntax = Syntax {
    name: "hs",
    reserved: include_str!("reserved.txt"),
    is_reserved: |_| false,
    runtime: Runtime { marker: "--:", text: include_str!("runtime.hs") },
    // A continued line must be deeper than a name after `let `.
    layout: Layout { indent: "    ", ..Layout::FILLED },
    quotes: Quotes { special: "", escape: |c| format!("\\{}\\&", u32::from(c)) },
    comments: Comments { brackets: None, margin: "--", replacements: &[] },
    branches: ["if $0 then do", "else if $0 then do", "else do"],
    end: "",
    nothing: "",
    unused: "_",
};

/// Haskell as a target.
pub struct Haskell;

impl Target for Haskell {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn name(&self, role: Role, name: &str) -> String {
        match role {
            Role::Field => name.to_owned(),
            _ if role.is_internal() || role == Role::Local => Common.name(role, &name.to_lower_camel_case()),
            _ => with_initial(Common.name(role, name), matches!(role, Role::Class | Role::Type | Role::Case)),
        }
    }

    fn receiver(&self) -> Option<&'static str> {
        Some("self")
    }

    fn qualifies_members(&self) -> bool {
        true
    }

    fn lazy_suffix(&self) -> Option<&'static str> {
        Some("stream")
    }

    fn keeps_underscores(&self, role: Role, _: &str) -> bool {
        matches!(role, Role::Method | Role::Field)
    }

    /// A type that is applied has brackets.
    fn ty(&self, e: &Emitter, ty: Type) -> String {
        match ty.view() {
            BoolType => "Bool".into(),
            IntType | ByteType => "Int32".into(),
            LongType => "Int64".into(),
            FloatType => "Float".into(),
            DoubleType => "Double".into(),
            OptionType(held) => format!("(Maybe {})", e.ty(held)),
            StringType => "Text.Text".into(),
            NativeType(text) => format!("({text})"),
            CollectionType(_, element) => format!("(Seq.Seq {})", e.ty(element)),
            ArrayType(element) if spellings::is_unboxed(element) => {
                format!("(IOUArray Int {})", e.ty(element))
            }
            ArrayType(element) => format!("(IOArray Int {})", e.ty(element)),
            _ => Common.ty(e, ty),
        }
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        spellings::expr(expr).unwrap_or_else(|| Common.expr_spelling(program, expr))
    }

    fn expr(&self, e: &mut Emitter, expr: Expr) -> Code {
        spellings::named(e, expr).unwrap_or_else(|| Common.expr(e, expr))
    }

    fn stmt(&self, e: &mut Emitter, stmt: Stmt) {
        spellings::stmt(e, stmt);
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        module::function(e, function);
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        module::file(e)
    }
}
