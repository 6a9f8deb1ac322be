//! A native Python module with the API of `python`: the header of `cxx`, a binding for nanobind, and a stub.

mod binding;
mod client;

use heck::ToUpperCamelCase;
use passmill_framework::List;
use passmill_framework::emit::Pattern;
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_ir::low::*;
use passmill_ir::{Access, Capabilities};

pub use client::BUILD;

use crate::emitter::{self, Declarations, Definition, Emitter, Role, Syntax, Target};
use crate::{Backend, cxx, python};

const PYTHON: Tool = Tool {
    probe: &["-c", "import nanobind, nanobind_backend"],
    install: "g++, and Python 3.10 or later with its headers and nanobind (pip install nanobind nanobind-backend)",
    ..python::PYTHON
};

/// The `nanobind` back end.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "a native Python module: a C++ header, its binding and its stub",
    capabilities: Capabilities { holds_handles: true, erases_handles: false, ..cxx::BACKEND.capabilities },
    write: |items, memo| emitter::emit(&Nanobind, items, memo),
    // The driver is a Python program, which first builds the module with the flags that it is given.
    toolchain: Some(Toolchain {
        quick: &[Step::Tool(PYTHON, "-B $STEM.py $STEM")],
        thorough: &[
            Step::Tool(python::CHECKERS, "-m mypy --strict $STEM.pyi"),
            Step::Tool(
                PYTHON,
                "-B -X dev $STEM.py $STEM -O2 -fsanitize=undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS",
            ),
        ],
    }),
    ..cxx::BACKEND
};

/// The syntax of C++, less the names that the binding and `Python.h` use.
pub const SYNTAX: Syntax = Syntax {
    name: "nanobind",
    is_reserved: |word| {
        "Binding READONLY given define fields_of module nanobind nb passmill self"
            .split(' ')
            .any(|own| own == word)
            || (word.starts_with("Py") || word.starts_with("T_")) && !word.ends_with('_')
            || (cxx::SYNTAX.is_reserved)(word)
    },
    ..cxx::SYNTAX
};

/// C++ whose handles are Python objects.
pub struct Nanobind;

impl Target for Nanobind {
    fn base(&self) -> &dyn Target {
        &cxx::Cxx
    }

    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    /// `Python.h` has many macros in capitals, and no client sees these names.
    fn name(&self, role: Role, name: &str) -> String {
        match role {
            Role::Case => format!("k{}", name.to_upper_camel_case()),
            _ => self.base().name(role, name),
        }
    }

    fn extern_text(&self, spellings: List<Spelling>) -> Option<&'static str> {
        let own =
            spellings.iter().map(Spelling::view).find(|Spelling(name, _)| *name == Some(SYNTAX.name.into()));
        own.map(|Spelling(_, text)| text.as_str()).or_else(|| self.base().extern_text(spellings))
    }

    fn ty(&self, e: &Emitter, ty: Type) -> String {
        match ty.view() {
            HandleType(_) => format!("passmill::Ref<{}>", e.program.type_name(ty)),
            _ => self.base().ty(e, ty),
        }
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        match expr.view() {
            IsHeld(_) => Pattern::atom("$0->is_held"),
            _ => self.base().expr_spelling(program, expr),
        }
    }

    fn stmt_spelling(&self, program: &Declarations, stmt: Stmt) -> &'static str {
        match stmt.view() {
            Hold(_) => "$0->is_held = true;",
            _ => self.base().stmt_spelling(program, stmt),
        }
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        let mut members = e.program.items.iter().filter_map(Definition::of);
        if function.access == Access::Driver {
            return;
        }
        if members
            .find(|other| other.container == function.container)
            .is_some_and(|first| first.name == function.name)
        {
            e.line("friend struct passmill::Binding;");
        }
        self.base().function(e, function);
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        let api = client::Api::of(e.program.items);
        let header = self.base().file(e).text;
        // What follows the class would be a driver in C++.
        let header = header
            .rsplit_once("\nstruct TraceDriver ")
            .filter(|_| api.driver.is_some())
            .map_or(header.clone(), |(class, _)| format!("{class}{}\n", e.program.footer));
        let (opening, rest) = header.split_once("\n\n").unwrap_or(("", &header));
        let text = format!("{opening}\n\n{}\n{rest}", include_str!("handles.h.in"));
        let binding = binding::file(e, &api);
        let companions =
            [("cpp", binding), ("pyi", api.stub)].into_iter().chain(api.driver.map(|text| ("py", text)));
        Emitted { file_name: format!("{}.h", api.module), text, companions: companions.collect() }
    }
}
