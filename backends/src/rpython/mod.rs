//! RPython: a Python 2 module that PyPy's translator turns into C. It needs a 64-bit machine.

pub(crate) mod module;
pub(crate) mod objects;
pub(crate) mod spellings;

use heck::ToSnakeCase;
use itertools::Itertools;
use passmill_framework::emit::{Code, Comments, Layout, Pattern, Quotes, Runtime};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_ir::low::*;
use passmill_ir::{Access, Capabilities, Scalar};

use crate::Backend;
use crate::emitter::{self, Common, Declarations, Definition, Emitter, Role, Syntax, Target};

const PYTHON: Tool = Tool {
    program: "python2",
    variable: "PASSMILL_PYTHON2",
    probe: &["-c", "import rpython"],
    install: "Python 2.7 with the package rpython (python2 -m pip install rpython)",
};

/// The `rpython` back end.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "RPython, as one module that translates",
    capabilities: Capabilities {
        native_dict: true,
        keyed_hashes: true,
        loose_scalars: &[
            Scalar::Bool,
            Scalar::Int,
            Scalar::Long,
            Scalar::Float,
            Scalar::Double,
            Scalar::String,
        ],
        mutable_records: true,
        holds_handles: true,
        container_types: true,
        optionals: true,
        cursors: true,
        ..Capabilities::COLLECTED
    },
    passes: Default::default,
    write: |items, memo| emitter::emit(&RPython, items, memo),
    toolchain: Some(Toolchain {
        quick: &[Step::Tool(PYTHON, "-B $FILE")],
        // The translator starts by deleting its cache, so each run gets its own, or two would collide.
        thorough: &[
            Step::Tool(
                PYTHON,
                "-B -c __import__('rpython.config.translationoption').config.translationoption.CACHE_DIR='cache';__import__('rpython.__main__').__main__.main() --batch --output replay $FILE",
            ),
            Step::Built("replay"),
        ],
    }),
};

/// The syntax of RPython.
pub const SYNTAX: Syntax = Syntax {
    name: "rpython",
    reserved:
        "and as assert break class continue def del elif else except exec finally for from global if import in
        is lambda not or pass print raise return try while with yield None True False
        self from_state specialize staticmethod",
    is_reserved: |_| false,
    runtime: Runtime { marker: "#:", text: include_str!("runtime.py.in") },
    layout: Layout { indent: "    ", continuation: " \\", ..Layout::FILLED },
    quotes: Quotes { special: "", escape: Quotes::octal_bytes },
    comments: Comments::HASHED,
    branches: ["if $0:", "elif $0:", "else:"],
    end: "",
    nothing: "pass",
    unused: "",
};

/// What the module itself uses. A method or a field may have one of these names, since it hides none.
const MODULE_NAMES: &str = "object bool chr float int isinstance len ord property range str unicode RuntimeError StopIteration TypeError ValueError entry_point target";

/// RPython as a target.
pub struct RPython;

impl Target for RPython {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn name(&self, role: Role, name: &str) -> String {
        match role {
            Role::State => format!("_{}", Common.name(role, name)),
            Role::Helper | Role::Function => format!("_{}", name.to_snake_case()),
            Role::Constant => format!("_{name}"),
            Role::Method | Role::Field => Common.name(role, name),
            _ => match Common.name(role, name) {
                name if MODULE_NAMES.split(' ').contains(&&*name) => name + "_",
                name => name,
            },
        }
    }

    fn member_name(&self, role: Role, name: &str) -> String {
        // A cursor has a method of that name.
        Some(Common.name(role, &name.to_snake_case())).filter(|name| name != "next").unwrap_or("next_".into())
    }

    fn lazy_suffix(&self) -> Option<&'static str> {
        Some("iter")
    }

    fn receiver(&self) -> Option<&'static str> {
        Some("self")
    }

    fn keeps_underscores(&self, _: Role, name: &str) -> bool {
        // In a class, Python renames what starts with two.
        !name.starts_with("__")
    }

    fn methods_hide_runtime(&self) -> bool {
        false
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        spellings::expr(program, expr).unwrap_or_else(|| Common.expr_spelling(program, expr))
    }

    fn expr(&self, e: &mut Emitter, expr: Expr) -> Code {
        e.narrowed(&spellings::NARROWING, expr).unwrap_or_else(|| Common.expr(e, expr))
    }

    fn stmt_spelling(&self, program: &Declarations, stmt: Stmt) -> &'static str {
        spellings::stmt(program, stmt).unwrap_or_else(|| Common.stmt_spelling(program, stmt))
    }

    fn stmt(&self, e: &mut Emitter, stmt: Stmt) {
        match stmt.view() {
            Return(None) if e.function.is_some_and(|f| f.access == Access::Constructor) => {
                e.line("return self")
            }
            _ => e.spell_update(stmt).unwrap_or_else(|| Common.stmt(e, stmt)),
        }
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        module::function(e, function);
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        module::file(e)
    }
}
