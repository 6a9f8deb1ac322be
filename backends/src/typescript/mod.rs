//! TypeScript: one ES module with no imports, clean under `tsc --strict`.

mod casts;
mod dialect;
mod handles;
mod module;
mod spellings;
mod types;

use heck::ToLowerCamelCase;
use passmill_framework::emit::{Code, Comments, Layout, Pattern, Quotes, Runtime};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_ir::low::*;
use passmill_ir::{Capabilities, Scalar};

pub use dialect::TypeScript;

use crate::Backend;
use crate::emitter::{self, Common, Declarations, Definition, Emitter, Role, Syntax, Target};

/// Node.js.
pub const NODE: Tool = Tool {
    program: "node",
    variable: "PASSMILL_NODE",
    probe: &["--version"],
    install: "Node.js 18 or later (apt install nodejs)",
};
const TSC: Tool = Tool {
    program: "tsc",
    variable: "PASSMILL_TSC",
    probe: &["--version"],
    install: "TypeScript 5 or later (npm install --global typescript)",
};
const RUN: &[Step] = &[
    Step::Tool(TSC, "--strict --target es2022 --lib es2022 --module nodenext --skipLibCheck $FILE"),
    Step::Tool(NODE, "$STEM.mjs"),
];

/// The `typescript` back end.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "TypeScript, as an ES module with one class",
    capabilities: Capabilities {
        native_dict: true,
        extends: true,
        boxed_longs: true,
        typed_arrays: true,
        keyed_hashes: true,
        loose_scalars: &[Scalar::Int, Scalar::Long, Scalar::Float],
        mutable_records: true,
        holds_handles: true,
        container_types: true,
        optionals: true,
        cursors: true,
        ..Capabilities::COLLECTED
    },
    passes: Default::default,
    write: |items, memo| emitter::emit(&TypeScript { has_types: true }, items, memo),
    toolchain: Some(Toolchain { quick: RUN, thorough: RUN }),
};

/// The syntax of TypeScript.
pub const SYNTAX: Syntax = Syntax {
    name: "typescript",
    reserved: "arguments await break case catch class const constructor continue debugger default delete do else
        enum eval export extends false finally for function if implements import in instanceof interface let new
        null package private protected public return static super switch this throw true try typeof var void while
        with yield any as bigint boolean infer keyof never number object readonly string symbol undefined unique unknown
        globalThis process Array ArrayBuffer AsyncIterable BigInt BigInt64Array Boolean DataView Error Float32Array Float64Array
        Infinity Int32Array IterableIterator IteratorResult JSON Map Math NaN Number Object RangeError ReadonlyArray
        String Symbol TypeError Uint8Array WeakMap",
    is_reserved: |_| false,
    runtime: Runtime { marker: "//:", text: include_str!("runtime.ts.in") },
    layout: Layout::FILLED,
    quotes: Quotes { special: "", escape: |c| format!("\\u{{{:x}}}", u32::from(c)) },
    // The compiler obeys these, even in a doc comment.
    comments: Comments {
        replacements: &[("*/", "* /"), ("@ts-", "@ ts-"), ("@internal", "@ internal")],
        ..Comments::STARRED
    },
    branches: ["if ($0) {", "} else if ($0) {", "} else {"],
    end: "}",
    nothing: "",
    unused: "",
};

impl Target for TypeScript {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn name(&self, role: Role, name: &str) -> String {
        let name = Common.name(role, name);
        match role {
            Role::State | Role::Helper | Role::Function | Role::Local if name.contains(['_', '.', ' ']) => {
                Common.name(role, &name.to_lower_camel_case())
            }
            _ => name,
        }
    }

    fn keeps_underscores(&self, _: Role, _: &str) -> bool {
        true
    }

    /// After a dot, a keyword is a name.
    fn own_namespace(&self, role: Role) -> Option<&'static str> {
        match role {
            Role::Method => Some("constructor"),
            Role::Field | Role::Case => Some(""),
            _ => None,
        }
    }

    fn methods_hide_runtime(&self) -> bool {
        false
    }

    fn receiver(&self) -> Option<&'static str> {
        Some("this")
    }

    fn ty(&self, e: &Emitter, ty: Type) -> String {
        types::spell(e, ty).unwrap_or_else(|| Common.ty(e, ty))
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        spellings::expr(program, expr).unwrap_or_else(|| Common.expr_spelling(program, expr))
    }

    fn expr(&self, e: &mut Emitter, expr: Expr) -> Code {
        let special = if self.has_types { casts::expr(e, expr) } else { None };
        special
            .or_else(|| handles::field(e, *self, expr))
            .or_else(|| spellings::rearranged(e, expr))
            .unwrap_or_else(|| Common.expr(e, expr))
    }

    fn stmt_spelling(&self, program: &Declarations, stmt: Stmt) -> &'static str {
        spellings::stmt(program, stmt)
    }

    fn stmt(&self, e: &mut Emitter, stmt: Stmt) {
        match stmt.view() {
            Block(_) | If(..) => Common.stmt(e, stmt),
            _ if let Some(writes) = handles::by_fields(stmt) => e.stmt(writes),
            Assign(place, _) if let Some(constant) = spellings::shared_default(e.program, stmt) => {
                let place = e.expr(place);
                e.line(format_args!("{place} = {constant};"));
            }
            ForEach(name, items, body) if spellings::is_counted(items) => {
                e.stmt(emitter::by_index(name, items, body))
            }
            _ => e.spell_stmt(&self.code(e.target.stmt_spelling(e.program, stmt)), stmt),
        }
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        module::function(e, *self, function);
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        module::file(e, *self)
    }
}
