//! The module as Python sees it, written by the `python` back end: the names, the stub, and a trace's driver.

use std::sync::OnceLock;

use passmill_framework::emit::{Memo, Pattern};
use passmill_framework::registry::Emitted;
use passmill_framework::{List, Name};
use passmill_ir::analysis::{callees, reachable};
use passmill_ir::low::*;
use passmill_ir::{Access, type_of};

use crate::emitter::{self, Declarations, Definition, Emitter, Role, Target};
use crate::python::{Python, module, types};

const HANDLE: &str = "\
val: $VAL
def __init__(self, val: $VAL) -> None: ...
def release(self) -> None: ...
";

/// A Python script that builds a module in its folder, for traces and benchmarks.
pub const BUILD: &str = include_str!("build.py.in");

pub struct Api {
    pub module: String,
    pub class: String,
    /// The enums, named tuples and handles, with their names.
    pub types: Vec<(Type, String)>,
    /// Each with its name, and those of its parameters.
    pub methods: Vec<(Definition, String, Vec<String>)>,
    /// What the module runs, to define its enums, named tuples and aliases.
    pub source: String,
    pub stub: String,
    pub driver: Option<String>,
}

impl Api {
    pub fn of(items: List<Item>) -> Api {
        let functions = || items.iter().filter_map(Definition::of);
        let is_free = |name: Name| functions().find(|it| it.name == name && it.role() == Role::Function);
        let called = |name| is_free(name).map_or(Vec::new(), |function| callees(function.body));
        let drivers =
            functions().filter(|function| function.access == Access::Driver).map(|function| function.name);
        let (driven, api) = (Vec::from_iter(reachable(drivers, called)), OnceLock::new());
        let client =
            || Box::new(Client { python: Python::default(), driven: &driven, api: &api }) as Box<dyn Target>;
        emitter::emit_with(client, items, &mut Memo::default())
            .expect("only an extern with no text is refused");
        api.into_inner().expect("the file is written")
    }
}

struct Client<'a> {
    python: Python,
    /// The functions that the driver calls.
    driven: &'a [Name],
    api: &'a OnceLock<Api>,
}

impl Target for Client<'_> {
    fn base(&self) -> &dyn Target {
        &self.python
    }

    fn member_name(&self, role: Role, name: &str) -> String {
        self.python.member_name(role, name)
    }

    fn extern_text(&self, _: List<Spelling>) -> Option<&'static str> {
        Some("")
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        match expr.view() {
            Deref(..) => Pattern::atom("$0.val"),
            HashOf(value) if let HandleType(_) = type_of(value).view() => Pattern::atom("hash($0)"),
            // The driver changes no value that it has passed on.
            Duplicate(_) => Pattern::atom("$0"),
            _ => self.python.expr_spelling(program, expr),
        }
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        if function.role() == Role::Function && self.driven.contains(&function.name) {
            self.python.function(e, function);
        }
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        let (program, mut methods) = (e.program, Vec::new());
        let (values, aliases) = (e.aside(types::values), e.aside(types::aliases));
        let classes = e.aside(|e| {
            for (name, val) in program.handles() {
                e.page.verbatim(&format!("\n\n@final\nclass {name}:\n"));
                e.nested(|e| e.page.lines(&HANDLE.replace("$VAL", &e.ty(val))));
            }
            e.page.verbatim(&format!("\n\n@final\nclass {}:\n", program.class));
            module::docstring(e, program.doc);
            e.nested(|e| e.line("def __init__(self) -> None: ..."));
            let is_public = |function: &Definition| !function.role().is_internal();
            for function in program.items.iter().filter_map(Definition::of).filter(is_public) {
                self.python.start_function();
                e.nested(|e| {
                    let params = Vec::from_iter(
                        function.params.iter().map(Param::view).map(|Param(name, _)| e.declare(name)),
                    );
                    let name = crate::rpython::module::function_name(program, function);
                    module::heading(e, function, name, params.iter().cloned());
                    if function.doc.as_str().trim().is_empty() {
                        e.nested(|e| e.line("..."));
                    }
                    methods.push((function, name.to_owned(), params));
                });
            }
        });
        let (name, source, stub) =
            (module::name(program), format!("{values}{aliases}"), format!("{values}{aliases}{classes}"));
        let driver = program.main.map(|main| {
            e.written.retain(|(_, text)| !text.trim().is_empty());
            let code =
                module::with_runtime(program, e.aside(crate::rpython::module::constants_and_functions));
            format!(
                "{BUILD}from {name} import *\n{}{code}\n\n{}()\n",
                module::imports(&code),
                program.function_name(main)
            )
        });
        let handles = program.items.iter().filter_map(|item| {
            if let HandleDef(name, _) = item.view() { Some(handle_type(name)) } else { None }
        });
        let named = program
            .defined_types()
            .filter(|&ty| matches!(ty.view(), EnumType(_)) || types::is_named(program, ty));
        self.api.get_or_init(|| Api {
            module: name,
            class: program.class.clone(),
            types: named.chain(handles).map(|ty| (ty, program.type_name(ty).to_owned())).collect(),
            methods,
            source: format!("from __future__ import annotations\n{}{source}", module::imports(&source)),
            stub: format!("# Generated by passmill. Do not edit.\n{}{stub}", module::imports(&stub)),
            driver: driver.map(|text| format!("from __future__ import annotations\n{text}")),
        });
        Emitted { file_name: String::new(), text: String::new(), companions: Vec::new() }
    }
}
