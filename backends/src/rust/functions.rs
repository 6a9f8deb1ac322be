//! Functions and their calls. Each is lent its object or container, and the handles if it uses them.

use passmill_framework::emit::{Code, words};
use passmill_framework::{List, Name};
use passmill_ir::analysis::HandleUse;
use passmill_ir::low::*;
use passmill_ir::{Access, Effect, is_container};

use super::attributes::attributes;
use super::values::{is_lent, lent_type};
use super::{Rust, iterators};
use crate::emitter::{Definition, Emitter, Parameter, Role, receiver};

impl Rust {
    pub(super) fn define(&self, e: &mut Emitter, function: Definition) {
        e.page.margin = if function.role() != Role::Function { 2 } else { 1 };
        let (params, body) = e.body(function);
        let passed: Vec<_> = params.iter().map(|param| (param.name.clone(), parameter(e, param))).collect();
        self.write(e, function, params, &body);
        if let Some(lazy) = e.program.lazy(function.name).filter(|_| function.access == Access::Public) {
            self.iterator(e, lazy, &passed);
        }
    }

    fn write(&self, e: &mut Emitter, function: Definition, mut params: Vec<Parameter>, body: &str) {
        let is_method = function.role() != Role::Function;
        let is_main = e.program.main == Some(function.name);
        let handles = self.program.handles.by(function.name);
        let unused = |name: &str| if words(body).any(|word| word == name) { "" } else { "_" };
        let mut declared = Vec::new();
        if is_method {
            declared.push(if function.effect == Effect::Writes { "&mut self" } else { "&self" }.to_owned());
        }
        match handles {
            _ if is_main => {}
            HandleUse::None => {}
            HandleUse::Reads => declared.push(format!("{}handles: &Handles", unused("handles"))),
            HandleUse::Writes => declared.push(format!("{}handles: &mut Handles", unused("handles"))),
        }
        let item = iterators::advanced_by(e, function).map(|lazy| lazy.element);
        // An item may be borrowed from the structure or from the handles.
        let (generics, lifetime) = match item.is_some_and(is_lent) && handles != HandleUse::None {
            true => ("<'a>", "'a"),
            false => ("", "'_"),
        };
        if !generics.is_empty() {
            declared.iter_mut().for_each(|lent| *lent = lent.replace('&', "&'a "));
        }
        if function.access == Access::Constructor {
            from_state(e, function, handles, &params);
        }
        params.iter_mut().filter(|param| !param.used).for_each(|param| param.name.insert(0, '_'));
        declared.extend(params.iter().map(|param| parameter(e, param)));
        let mut result = String::new();
        match function.output.view() {
            NoOutput => {}
            _ if let Some(ty) = item => {
                result = format!(" -> Option<{}>", iterators::item_type(e, ty, lifetime))
            }
            Returns(ty) => result = format!(" -> {}", e.ty(ty)),
            Yields(ty) => {
                let mark = if unused(&e.callback).is_empty() { "mut " } else { "_" };
                declared.push(format!("{mark}{}: impl FnMut({})", e.callback, lent_type(e, ty)));
            }
        }
        let name = match function.access {
            Access::Constructor => "load_state",
            _ if is_main => "main",
            _ => e.program.function_name(function.name),
        };
        let visibility = if function.access == Access::Public || is_main { "pub " } else { "" };
        let attributes = attributes(function, declared.len());
        let line = format!(
            "{visibility}fn {name}{generics}({}){result} {{",
            Code::list(declared.into_iter().map(Code::atom))
        );
        e.comment(function.doc.as_str());
        attributes.into_iter().for_each(|attribute| e.line(attribute));
        if body.is_empty() {
            return e.line(line + "}");
        }
        e.line(line);
        if is_main && handles != HandleUse::None {
            e.nested(|e| e.line("let handles = &mut Handles::default();"));
        }
        e.page.verbatim(body);
        e.line("}");
    }

    /// A call of any kind.
    pub(super) fn call(&self, e: &mut Emitter, expr: Expr) -> Option<Code> {
        Some(Code::atom(match expr.view() {
            Invoke(name, arguments, _) => {
                let holder = match receiver(expr) {
                    Some(container) => format!("{}.", e.expr(container)),
                    None if e.program.function(name).takes_object() => "self.".into(),
                    None => String::new(),
                };
                format!(
                    "{holder}{}({})",
                    e.program.function_name(name),
                    Code::list(self.arguments(e, name, arguments))
                )
            }
            CallMethod(object, name, arguments, _) => {
                let arguments = Code::list(self.arguments(e, name, arguments));
                format!("{}.{}({arguments})", e.expr(object), e.program.function_name(name))
            }
            Construct(arguments) if arguments.is_empty() => format!("{}::new()", e.program.class),
            Construct(arguments) => {
                let handles = e.program.handles().next().map(|_| "handles, ").unwrap_or_default();
                format!("{}::from_state({handles}{})", e.program.class, e.arguments(arguments))
            }
            _ => return None,
        }))
    }

    pub(super) fn arguments(&self, e: &mut Emitter, callee: Name, arguments: List<Expr>) -> Vec<Code> {
        let handles = (self.program.handles.by(callee) != HandleUse::None).then(|| Code::atom("handles"));
        let passed = arguments.iter().filter(|&argument| !is_container(argument));
        handles.into_iter().chain(passed.map(|argument| e.argument(argument))).collect()
    }
}

fn parameter(e: &Emitter, Parameter { name, ty, .. }: &Parameter) -> String {
    match ty.view() {
        ContainerType(_) => format!("{name}: &mut {}", e.ty(*ty)),
        _ => format!("{name}: {}", lent_type(e, *ty)),
    }
}

fn from_state(e: &mut Emitter, function: Definition, handles: HandleUse, params: &[Parameter]) {
    let handles =
        (handles != HandleUse::None).then(|| ("handles".to_owned(), "handles: &Handles".to_owned()));
    let (names, declared): (Vec<_>, Vec<_>) = handles
        .into_iter()
        .chain(params.iter().map(|param| (param.name.clone(), parameter(e, param))))
        .unzip();
    let attributes = attributes(function, names.len());
    let [names, declared] = [names, declared].map(|list| Code::list(list.into_iter().map(Code::atom)));
    let object = e.locals.claim("object");
    e.comment("Starts from that state.");
    attributes.into_iter().for_each(|attribute| e.line(attribute));
    e.line(format_args!("pub fn from_state({declared}) -> Self {{"));
    e.nested(|e| {
        e.line(format_args!("let mut {object} = Self::default();"));
        e.line(format_args!("{object}.load_state({names});"));
        e.line(object);
    });
    e.line("}");
    e.page.gap();
}
