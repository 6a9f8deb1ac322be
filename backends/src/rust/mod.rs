//! Safe Rust: one module. A handle is a number, and its `val` lies in a `Handles` that the client owns.

mod attributes;
mod format;
mod functions;
mod handles;
mod idioms;
mod iterators;
mod lints;
mod module;
mod operations;
mod spellings;
mod values;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use passmill_framework::List;
use passmill_framework::emit::{Code, Comments, Layout, Pattern, Quotes, Runtime, Style};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_ir::Capabilities;
use passmill_ir::analysis::{HandleUses, IndexedVals};
use passmill_ir::low::*;

use crate::Backend;
use crate::emitter::{self, Common, Declarations, Definition, Emitter, Role, Syntax, Target, snake_case};
pub use values::Rust;
use values::WholeProgram;

const COMPILER: Tool = Tool {
    program: "rustc",
    variable: "PASSMILL_RUSTC",
    probe: &["--version"],
    install: "Rust (see rustup.rs)",
};

const CLIPPY: Tool = Tool {
    program: "clippy-driver",
    variable: "PASSMILL_CLIPPY",
    probe: &["--version"],
    install: "Clippy (rustup component add clippy)",
};

/// The `rust` back end.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "Safe Rust, as one module",
    capabilities: Capabilities {
        inline_records: true,
        ownership: true,
        borrow_checker: true,
        vectors: true,
        prefetches: true,
        extends: true,
        keyed_hashes: true,
        container_types: true,
        cursors: true,
        list_literals: true,
        optionals: true,
        null: false,
        ..Capabilities::COLLECTED
    },
    passes: || idioms::use_rust_idioms().into(),
    write: |items, memo| {
        let program = Arc::new(WholeProgram::of(items));
        emitter::emit_with(|| Box::new(Rust::sharing(Arc::clone(&program))) as Box<dyn Target>, items, memo)
    },
    toolchain: Some(Toolchain {
        quick: &[
            Step::Tool(COMPILER, "--edition 2024 -D warnings -F unsafe-code $FILE -o replay"),
            Step::Built("replay"),
        ],
        thorough: &[
            Step::Tool(CLIPPY, "--edition 2024 -D warnings -F unsafe-code $FILE -o replay"),
            Step::Built("replay"),
        ],
    }),
};

/// The syntax of Rust.
pub const SYNTAX: Syntax = Syntax {
    name: "rust",
    reserved: "
        abstract as async await become box break const continue crate do dyn else enum extern false final fn for
        gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct
        super trait true try type typeof unsafe unsized use virtual where while yield
        std Clone Copy Default Eq Err FnMut None Ok Option Ord PartialOrd Sized Some String Vec
        Handles handles clone default from_state load_state main new",
    is_reserved: |_| false,
    runtime: Runtime { marker: "//:", text: include_str!("runtime.rs.in") },
    layout: Layout { indent: "    ", continuation: "", width: 100, style: Style::Own(format::broken) },
    quotes: Quotes { special: "", escape: |c| c.escape_unicode().to_string() },
    comments: Comments { brackets: None, margin: "///", replacements: &[] },
    branches: ["if $0 {", "} else if $0 {", "} else {"],
    end: "}",
    nothing: "",
    unused: "_",
};

impl WholeProgram {
    fn of(items: List<Item>) -> WholeProgram {
        WholeProgram { handles: HandleUses::of(items), indexed: IndexedVals::of(items) }
    }
}

impl Rust {
    /// The target for that program.
    pub fn new(program: List<Item>) -> Rust {
        Rust::sharing(Arc::new(WholeProgram::of(program)))
    }

    fn sharing(program: Arc<WholeProgram>) -> Rust {
        Rust { program, variables: RefCell::default(), is_last: Cell::new(false) }
    }
}

impl Target for Rust {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn facts(&self) -> String {
        format!("{:?} {:?}", self.program.handles, self.program.indexed)
    }

    fn name(&self, role: Role, name: &str) -> String {
        let name = Common.name(Role::Local, name);
        match role {
            Role::Class | Role::Type | Role::Case => name.to_upper_camel_case(),
            Role::Constant => name.to_shouty_snake_case(),
            // A method call would find the prelude's traits first.
            Role::Method | Role::Helper
                if matches!(&*snake_case(&name), "into" | "try_into" | "to_owned" | "clone_into") =>
            {
                format!("{}_", snake_case(&name))
            }
            _ => snake_case(&name).into(),
        }
    }

    fn keeps_underscores(&self, role: Role, name: &str) -> bool {
        matches!(role, Role::Method | Role::Field) && name.trim_start_matches('_') == snake_case(name)
    }

    fn own_namespace(&self, role: Role) -> Option<&'static str> {
        match role {
            Role::Case => Some("Self"),
            Role::State | Role::Helper => Some(SYNTAX.reserved),
            _ => None,
        }
    }

    fn receiver(&self) -> Option<&'static str> {
        Some("self")
    }

    fn lazy_suffix(&self) -> Option<&'static str> {
        Some("iter")
    }

    fn methods_hide_runtime(&self) -> bool {
        false
    }

    fn ty(&self, e: &Emitter, ty: Type) -> String {
        match ty.view() {
            BoolType => "bool".into(),
            ByteType => "u8".into(),
            IntType => "i32".into(),
            LongType => "i64".into(),
            FloatType => "f32".into(),
            DoubleType => "f64".into(),
            StringType => "String".into(),
            OptionType(held) => format!("Option<{}>", e.ty(held)),
            TupleType(parts) if parts.is_empty() => "()".into(),
            CollectionType(_, element) | ArrayType(element) => format!("Vec<{}>", e.ty(element)),
            _ => Common.ty(e, ty),
        }
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        spellings::expr(expr).unwrap_or_else(|| Common.expr_spelling(program, expr))
    }

    fn stmt_spelling(&self, _: &Declarations, stmt: Stmt) -> &'static str {
        spellings::stmt(stmt, &self.variables.borrow(), self.is_last.get())
    }

    fn expr(&self, e: &mut Emitter, expr: Expr) -> Code {
        self.call(e, expr).or_else(|| self.operation(e, expr)).unwrap_or_else(|| Common.expr(e, expr))
    }

    fn stored(&self, e: &mut Emitter, expr: Expr) -> Code {
        self.owned(e, expr)
    }

    fn argument(&self, e: &mut Emitter, expr: Expr) -> Code {
        self.lent(e, expr)
    }

    fn stmt(&self, e: &mut Emitter, stmt: Stmt) {
        let is_last = self.is_last.get();
        match stmt.view() {
            Block(stmts) => stmts.iter().enumerate().for_each(|(at, stmt)| {
                self.is_last.set(is_last && at + 1 == stmts.len());
                e.stmt(stmt);
            }),
            While(..) | ForEach(..) | ForRange(..) | Receive(..) => {
                self.is_last.set(false);
                self.statement(e, stmt);
            }
            _ => self.statement(e, stmt),
        }
        self.is_last.set(is_last);
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        let function = iterators::returning_items(e, function);
        self.variables.replace(values::Variables::of(function));
        self.is_last.set(true);
        self.define(e, function);
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        self.module(e)
    }
}
