//! The one walk over low IR. It owns scopes, names, brackets and layout, and asks a [`Target`] for
//! spellings.

mod arithmetic;
mod declarations;
mod definition;
mod expressions;
mod externs;
mod fields;
pub mod functional;
mod lazy;
mod naming;
pub mod objects;
mod outline;
mod program;
mod references;
mod statements;
mod target;

use std::ops::Deref;
use std::sync::PoisonError;

use passmill_framework::emit::{Code, Memo, Page, Scopes};
use passmill_framework::registry::Emitted;
use passmill_framework::{Diagnostics, List, Name, origin};
use passmill_ir::low::*;
use passmill_ir::type_of;

pub use arithmetic::{Narrowing, cannot_wrap, is_natural, is_rounded};
pub use definition::{Definition, Inlining, Role, is_own_member, receiver};
pub(crate) use expressions::operand;
pub use expressions::{comparison, is_integer, is_mutable};
pub use fields::{Members, is_foreign_member};
pub use lazy::Lazy;
pub use naming::snake_case;
pub use program::Declarations;
pub use references::with_references;
pub use statements::{Guarded, has_steady_limit};
pub(crate) use statements::{by_index, ending_in_values, is_empty};
pub use target::{Common, Emitter, Syntax, Target, unspelled};

/// Writes a program: each function by itself, so that the memo can keep it, and then the file.
pub fn emit(
    target: &(dyn Target + Sync),
    items: List<Item>,
    memo: &mut Memo,
) -> Result<Emitted, Diagnostics> {
    emit_with(|| target as &dyn Target, items, memo)
}

/// Likewise for a target that keeps state while it writes. Functions are written on several threads,
/// so each has a new one.
pub fn emit_with<'a, T: Deref<Target = dyn Target + 'a>>(
    new_target: impl Fn() -> T + Sync,
    items: List<Item>,
    memo: &mut Memo,
) -> Result<Emitted, Diagnostics> {
    let target = &*new_target();
    externs::check(target, items)?;
    let program = Declarations::of(target, items, memo);
    let functions = items.iter().filter(|item| matches!(item.view(), Function(..)));
    let texts = memo.texts(program.context.clone(), functions.clone(), |item| {
        let target = &*new_target();
        let (mut emitter, _origin) = (Emitter::new(target, &program), origin::writing(item));
        let function = Definition::of(item).expect("a function");
        emitter.function = Some(function);
        emitter.page.margin = 1;
        if let Some(scope) = function.container.and_then(|container| program.scopes.get(&container)) {
            emitter.locals = Scopes::new(scope);
        }
        if let Some((name, text)) = function.receiver.zip(program.receiver) {
            emitter.locals.bind(name, text.to_owned());
        }
        target.function(&mut emitter, function);
        origin::marked(emitter.page.take())
    });
    let mut emitter = Emitter::new(target, &program);
    emitter.page.replace(String::with_capacity(texts.iter().map(|text| text.len() * 3 / 2).sum()));
    emitter.written = functions.filter_map(Definition::of).zip(texts).collect();
    let mut file = target.file(&mut emitter);
    externs::restore_controls(&program, &mut file.text);
    memo.keep(program);
    Ok(file)
}

/// A parameter, as the target declares it.
pub struct Parameter {
    /// Its name in the target.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Whether the body reads it.
    pub used: bool,
}

impl<'a> Emitter<'a> {
    fn new(target: &'a dyn Target, program: &'a Declarations) -> Self {
        let syntax = target.syntax();
        let (page, locals) = (Page::new(syntax.layout), Scopes::new(&program.globals));
        Emitter {
            target,
            syntax,
            program,
            page,
            locals,
            function: None,
            written: Vec::new(),
            callback: String::new(),
            in_hex: false,
        }
    }

    /// Spells a type.
    pub fn ty(&self, ty: Type) -> String {
        self.target.ty(self, ty)
    }

    /// Writes a line.
    pub fn line(&mut self, line: impl std::fmt::Display) {
        self.page.line(line);
    }

    /// Writes a comment, unless the text is blank.
    pub fn comment(&mut self, text: &str) {
        self.syntax.comments.write(&mut self.page, text);
    }

    /// Writes the spec's header or footer code, if it has any, as a paragraph.
    pub fn foreign_code(&mut self, code: &str) {
        if !code.trim().is_empty() {
            self.page.gap();
            self.page.verbatim(&format!("{}\n\n", code.trim()));
        }
    }

    /// Runs `inside` one level deeper, as a block with its own names.
    pub fn nested<R>(&mut self, inside: impl FnOnce(&mut Self) -> R) -> R {
        let opened = self.locals.open();
        self.page.depth += 1;
        let result = inside(self);
        self.page.depth -= 1;
        self.locals.close(opened);
        result
    }

    /// What `inside` writes, kept off the page, for when it decides the line above it.
    pub fn aside(&mut self, inside: impl FnOnce(&mut Self)) -> String {
        let before = self.page.take();
        inside(self);
        self.page.replace(before)
    }

    /// Writes a long part of the file that depends only on the declarations and on `key`, and so is kept from edit to edit.
    pub(crate) fn section<K: PartialEq + Send + 'static>(&mut self, key: K, write: impl FnOnce(&mut Self)) {
        let mut kept = self.program.section.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.take().filter(|(old, _)| old.downcast_ref() == Some(&key));
        let (_, text) = kept.insert(known.unwrap_or_else(|| (Box::new(key), self.aside(write))));
        self.page.verbatim(text);
    }

    /// Brings a variable into scope, until `locals.unbind`, and gives its name in the target.
    pub fn declare(&mut self, name: Name) -> String {
        let text = self.locals.claim(&naming::styled(self.target, Role::Local, name));
        self.locals.bind(name, text.clone());
        text
    }

    /// Has `above` write the lines that go before all that is written, which it is shown.
    pub fn prepend(&mut self, above: impl FnOnce(&mut Self, &str)) {
        let mut below = self.page.take();
        above(self, &below);
        below.insert_str(0, &self.page.take());
        self.page.replace(below);
    }

    /// A function's parameters, and its body as a nested block for `page.verbatim`.
    pub fn body(&mut self, function: Definition) -> (Vec<Parameter>, String) {
        let params = || function.params.iter().map(|param| param.view());
        let names: Vec<String> = params().map(|Param(name, _)| self.declare(name)).collect();
        if let Yields(_) = function.output.view() {
            self.callback = self.locals.claim("callback");
        }
        let body = self.aside(|e| e.block(function.body));
        let parameter = |(Param(source, ty), name)| Parameter { name, ty, used: self.locals.unbind(source) };
        (params().zip(names).map(parameter).collect(), body)
    }

    /// Writes the chosen functions in the program's order, with a gap before each, but for a run of single lines.
    pub fn functions(&mut self, chosen: impl Fn(Definition) -> bool) {
        let mut follows_a_line = false;
        for (_, text) in self.written.iter().filter(|(function, _)| chosen(*function)) {
            let is_one_line = text.lines().nth(1).is_none();
            if !(is_one_line && follows_a_line) {
                self.page.gap();
            }
            follows_a_line = is_one_line;
            self.page.lines(text);
        }
    }

    /// Has `field` write each state variable, given its name and type, under the remarks that explain it.
    pub fn state(&mut self, mut field: impl FnMut(&mut Self, &str, Type)) {
        let program = self.program;
        let mut is_first = true;
        for item in program.items {
            let _origin = origin::writing(item);
            match item.view() {
                Remark(_, text) => {
                    if !is_first {
                        self.page.gap();
                    }
                    self.comment(text.as_str());
                }
                State(name, ty) => field(self, program.name(Role::State, name), ty),
                _ => continue,
            }
            is_first = false;
        }
    }

    /// Has `field` write each field of a container, given its name and type, under its comment.
    pub fn container_fields(&mut self, container: Name, field: impl FnMut(&mut Self, &str, Type)) {
        self.container_fields_where(container, |_| true, field);
    }

    /// Likewise, for the chosen fields.
    pub fn container_fields_where(
        &mut self,
        container: Name,
        is_chosen: impl Fn(Name) -> bool,
        mut field: impl FnMut(&mut Self, &str, Type),
    ) {
        let program = self.program;
        for item in program.field_items(Some(container)) {
            if let ContainerField(name, _, doc, ty) = item.view()
                && is_chosen(name)
            {
                let _origin = origin::writing(item);
                self.comment(doc.as_str());
                field(self, program.name(Role::State, name), ty);
            }
        }
    }

    /// Has `constant` write each named number, given its name, its type and its value.
    pub fn constants(&mut self, mut constant: impl FnMut(&mut Self, &str, Type, Code)) {
        for (name, named) in self.program.constants() {
            let NamedConstant(_, value) = named.view() else { continue };
            let is_count = matches!(value.view(), Int(-0xffff..=0xffff) | Long(-0xffff..=0xffff));
            let code = if is_count { self.expr(value) } else { self.mask(value) };
            constant(self, name, type_of(value), code);
        }
    }

    /// The sections of the target's runtime that the functions, or that other code, mention.
    pub fn runtime(&self, other_code: &str) -> Vec<&'static str> {
        self.program.runtime.needed_by(self.written.iter().map(|(_, text)| &**text).chain([other_code]))
    }
}
