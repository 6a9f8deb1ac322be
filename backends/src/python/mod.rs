//! Python 3.10: one typed module. It extends RPython, and spells only what differs.

mod generators;
pub(crate) mod module;
mod narrowing;
mod packing;
mod shortcuts;
mod spellings;
pub(crate) mod types;

use std::cell::RefCell;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use passmill_framework::emit::{Code, Layout, Pattern, Quotes, Runtime};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_framework::{Pipeline, pass, uses};
use passmill_ir::build::with_body;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Capabilities};
use rustc_hash::FxHashMap;

use crate::emitter::{self, Common, Declarations, Definition, Emitter, Role, Syntax, Target, snake_case};
use crate::{Backend, rpython};

pub(crate) const PYTHON: Tool = Tool {
    program: "python3",
    variable: "PASSMILL_PYTHON",
    probe: &["-c", "from types import UnionType"],
    install: "Python 3.10 or later (apt install python3)",
};
pub(crate) const CHECKERS: Tool =
    Tool { probe: &["-c", "import mypy, ruff"], install: "mypy and ruff (pip install mypy ruff)", ..PYTHON };
const RUN: Step = Step::Tool(PYTHON, "-B -W error $FILE");

/// The `python` back end.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "Python 3.10, as one typed module",
    capabilities: Capabilities {
        record_keys: true,
        freezes_records: true,
        cheap_calls: false,
        interpreted: true,
        dict_ops: true,
        native_tuples: true,
        packs_keys: true,
        open_fields: true,
        cursors: false,
        ..rpython::BACKEND.capabilities
    },
    passes: || Pipeline::from(list_arguments()).then(packing::pack_arguments()),
    write: |items, memo| emitter::emit_with(|| Box::<Python>::default() as Box<dyn Target>, items, memo),
    toolchain: Some(Toolchain {
        quick: &[RUN],
        thorough: &[
            Step::Tool(CHECKERS, "-m ruff check $FILE"),
            Step::Tool(CHECKERS, "-m mypy --strict $FILE"),
            RUN,
        ],
    }),
};

/// The syntax of Python. The built-in types are reserved, since a method or a field would hide one from annotations.
pub const SYNTAX: Syntax = Syntax {
    name: "python",
    reserved: "and as assert async await break class continue def del elif else except finally for from global if import
        in is lambda nonlocal not or pass raise return try while with yield None True False self from_state
        bool dict float int list object property staticmethod str tuple
        Any Callable IntEnum Iterable Iterator NamedTuple RuntimeError Struct StructError TypeError ValueError _n",
    runtime: Runtime { marker: "#:", text: include_str!("runtime.py.in") },
    layout: Layout { indent: "    ", continuation: " \\", ..Layout::FILLED },
    quotes: Quotes { special: "", escape: |c| format!("\\U{:08x}", u32::from(c)) },
    ..rpython::SYNTAX
};

/// The functions that a method's body calls, which only a variable could hide.
const CALLED: &str = "bisect_left bisect_right chr insort_left len map ord range sorted sum type";

pass! {
    /// Reads each collection that a client gives into a list, so that it may be any iterable.
    pub fn list_arguments: low {
        before Function { access: Access::Public | Access::Constructor, params, body, .. } => {
            let given = params.iter().map(Param::view).filter(|Param(name, ty)| matches!(ty.view(), CollectionType(..)) && uses(body, *name) > 0);
            with_body(this, given.rfold(body, |body, Param(name, ty)| bind(name, duplicate(var(name, ty)), body)))
        }
    }
}

/// Python as a target, for one function.
#[derive(Default)]
pub struct Python {
    /// How many variables have had each name. To a type checker, all that share one in a function are the same.
    locals: RefCell<FxHashMap<String, u32>>,
}

impl Python {
    pub(crate) fn start_function(&self) {
        self.locals.take();
    }
}

impl Target for Python {
    fn base(&self) -> &dyn Target {
        &rpython::RPython
    }

    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn name(&self, role: Role, name: &str) -> String {
        let plain = |name: &str| Common.name(role, name);
        match role {
            Role::Class | Role::Type if name.starts_with(char::is_uppercase) => name.to_owned(),
            Role::Class | Role::Type => plain(&name.to_upper_camel_case()),
            Role::Case => plain(&name.to_shouty_snake_case()),
            Role::Method | Role::Field if !name.contains(char::is_uppercase) => plain(name),
            Role::Method | Role::Field => plain(&snake_case(name)),
            Role::Local => {
                let (name, mut locals) = (plain(&snake_case(name)), self.locals.borrow_mut());
                match *locals.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
                    1 if CALLED.split(' ').any(|called| called == name) => name + "_",
                    1 => name,
                    count => format!("{name}_{count}"),
                }
            }
            _ => self.base().name(role, &snake_case(name)),
        }
    }

    fn member_name(&self, role: Role, name: &str) -> String {
        Common.name(role, &name.to_snake_case())
    }

    /// The iterator is a query's only form.
    fn lazy_suffix(&self) -> Option<&'static str> {
        None
    }

    /// A named tuple's field cannot start with one.
    fn keeps_underscores(&self, role: Role, name: &str) -> bool {
        role == Role::Method && self.base().keeps_underscores(role, name)
    }

    fn own_namespace(&self, role: Role) -> Option<&'static str> {
        (role == Role::Case).then_some("")
    }

    fn ty(&self, e: &Emitter, ty: Type) -> String {
        types::annotation(e.program, ty)
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        spellings::expr(expr).unwrap_or_else(|| self.base().expr_spelling(program, expr))
    }

    fn expr(&self, e: &mut Emitter, expr: Expr) -> Code {
        let special = shortcuts::expr(e, expr).or_else(|| spellings::rearranged(e, expr));
        special.or_else(|| narrowing::expr(e, expr)).unwrap_or_else(|| Common.expr(e, expr))
    }

    fn condition(&self, e: &mut Emitter, test: Expr) -> Code {
        shortcuts::truthy(e, test)
    }

    fn stmt_spelling(&self, program: &Declarations, stmt: Stmt) -> &'static str {
        spellings::stmt(stmt).unwrap_or_else(|| self.base().stmt_spelling(program, stmt))
    }

    fn stmt(&self, e: &mut Emitter, stmt: Stmt) {
        if let Jump(generator, arguments) = stmt.view() {
            let arguments = e.arguments(arguments);
            return e.line(format_args!("return self.{}({arguments})", generator.as_str()));
        }
        let special = shortcuts::stmt(e, stmt).or_else(|| packing::stmt(e, stmt));
        special.or_else(|| narrowing::stmt(e, stmt)).unwrap_or_else(|| self.base().stmt(e, stmt));
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        let name = rpython::module::function_name(e.program, function);
        match function.output.view() {
            Yields(_) => generators::write(e, function, name, || self.start_function()),
            _ => module::function(e, function, name),
        }
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        module::file(e)
    }
}
