//! OCaml: a module and its signature. Loops are tail calls, and each type and container is a submodule.

mod module;
mod spellings;

use heck::ToSnakeCase;
use passmill_framework::emit::{Code, Comments, Layout, Pattern, Quotes, Runtime};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_ir::low::*;
use passmill_ir::{Capabilities, Scalar};

use crate::Backend;
use crate::emitter::functional::with_initial;
use crate::emitter::{self, Common, Declarations, Definition, Emitter, Role, Syntax, Target};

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
        ..Capabilities::COLLECTED
    },
    passes: Default::default,
    write: |items, memo| emitter::emit(&OCaml, items, memo),
    toolchain: Some(Toolchain { quick: RUN, thorough: RUN }),
};

/// The syntax of OCaml.
pub const SYNTAX: Syntax = Syntax {
    name: "ocaml",
    reserved: "and as assert asr begin class constraint do done downto effect else end exception external false for fun
        function functor if in include inherit initializer land lazy let lor lsl lsr lxor match method mod module
        mutable new nonrec not object of open or private rec sig struct then to true try type val virtual when while with
        create failwith ignore infinity invalid_arg nan neg_infinity of_state print_int print_string read_line self
        Array Bool Bytes Hashtbl Int32 Int64 List Obj Random Std_exit Stdlib String",
    is_reserved: |_| false,
    runtime: Runtime { marker: "(*:", text: include_str!("runtime.ml") },
    layout: Layout::FILLED,
    quotes: Quotes { special: "", escape: |c| format!("\\u{{{:x}}}", u32::from(c)) },
    // Strings are lexed inside comments too, so none may start there.
    comments: Comments {
        brackets: Some(("(*", " *)")),
        margin: "  ",
        replacements: &[("*)", "* )"), ("(*", "( *"), ("\"", "''"), ("{", "{ ")],
    },
    branches: ["if $0 then begin", "end else if $0 then begin", "end else begin"],
    end: "end",
    nothing: "",
    unused: "_",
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
            FloatType => "float".into(),
            StringType => "string".into(),
            ObjectType => "t".into(),
            NativeType(text) => format!("({text})"),
            CollectionType(_, element) => format!("{} Vec.t", e.ty(element)),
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
