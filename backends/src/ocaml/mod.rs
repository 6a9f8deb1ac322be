//! OCaml: a module and its signature. Loops are tail calls, and each type and container is a submodule.

mod module;
mod sequences;
mod spellings;
mod syntax;

use heck::ToSnakeCase;
use passmill_framework::emit::{Code, Pattern};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_ir::low::*;
use passmill_ir::{Capabilities, Scalar};

use crate::Backend;
use crate::emitter::functional::with_initial;
use crate::emitter::{self, Common, Declarations, Definition, Emitter, Role, Syntax, Target};
pub use syntax::SYNTAX;

const OCAMLOPT: Tool = Tool {
    program: "ocamlopt",
    variable: "PASSMILL_OCAMLOPT",
    probe: &["-version"],
    install: "OCaml 4.13 or later (apt install ocaml-nox)",
};
const RUN: &[Step] =
    &[Step::Tool(OCAMLOPT, "-w +a -warn-error +a $STEM.mli $FILE -o driver"), Step::Built("driver")];

/// The `ocaml` back end.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "OCaml, as a module with its signature",
    capabilities: Capabilities {
        loops: false,
        early_return: false,
        keyed_hashes: true,
        loose_scalars: &[Scalar::Int, Scalar::Float],
        holds_handles: true,
        container_types: true,
        optionals: true,
        cursors: true,
        ..Capabilities::COLLECTED
    },
    passes: Default::default,
    write: |items, memo| emitter::emit(&OCaml, items, memo),
    toolchain: Some(Toolchain { quick: RUN, thorough: RUN }),
};

/// OCaml as a target.
pub struct OCaml;

impl Target for OCaml {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn name(&self, role: Role, name: &str) -> String {
        let name = if role.is_internal() { &name.to_snake_case() } else { name };
        with_initial(Common.name(role, name), matches!(role, Role::Class | Role::Type | Role::Case))
    }

    fn receiver(&self) -> Option<&'static str> {
        Some("self")
    }

    fn lazy_suffix(&self) -> Option<&'static str> {
        Some("seq")
    }

    fn keeps_underscores(&self, role: Role, _: &str) -> bool {
        matches!(role, Role::Method | Role::Field)
    }

    fn own_namespace(&self, role: Role) -> Option<&'static str> {
        (role == Role::Case).then_some("")
    }

    fn ty(&self, e: &Emitter, ty: Type) -> String {
        match ty.view() {
            BoolType => "bool".into(),
            IntType | ByteType => "int".into(),
            LongType => "int64".into(),
            FloatType | DoubleType => "float".into(),
            StringType => "string".into(),
            ObjectType => "t".into(),
            NativeType(text) => format!("({text})"),
            CollectionType(_, element) => format!("{} Vec.t", e.ty(element)),
            OptionType(held) => format!("{} option", e.ty(held)),
            _ if spellings::is_packed(ty) => "Bytes.t".into(),
            ArrayType(element) => format!("{} array", e.ty(element)),
            _ => format!("{}.t", e.program.type_name(ty)),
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
