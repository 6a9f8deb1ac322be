//! The method that gives a query's answer as an `Iterator`, over the query's cursor.
//!
//! The cursor holds no item: `advance` returns it, borrowed if it lies in the structure or in a handle's `val`.

use passmill_framework::emit::{Code, Pattern};
use passmill_framework::rewrite;
use passmill_ir::analysis::HandleUse;
use passmill_ir::low::{self, *};
use passmill_ir::type_of;

use super::Rust;
use super::attributes::attributes;
use super::values::{is_lendable, is_lent};
use crate::emitter::{Definition, Emitter, Lazy};

/// The function, if it advances a cursor, with a `Yield` where it returns an item.
pub fn returning_items(e: &Emitter, function: Definition) -> Definition {
    let Some(lazy) = advanced_by(e, function) else { return function };
    let body = rewrite!(function.body, low {
        Assign(FieldOf(_, field, _), item) if field == lazy.item => yield_(item),
        Return(Some(Bool(true))) => block([]),
    });
    Definition { body, ..function }
}

pub fn advanced_by<'a>(e: &Emitter<'a>, function: Definition) -> Option<Lazy<'a>> {
    e.program.lazy(function.name).filter(|lazy| lazy.advance == function.name)
}

/// What owns memory is a `Cow`, so that the type is the same whether an index holds the item or not.
pub fn item_type(e: &Emitter, ty: Type, lifetime: &str) -> String {
    let borrowed = match ty.view() {
        _ if !is_lent(ty) => return e.ty(ty),
        OptionType(held) => return format!("Option<{}>", item_type(e, held, lifetime)),
        StringType => "str".into(),
        CollectionType(_, element) => format!("[{}]", e.ty(element)),
        _ => e.ty(ty),
    };
    format!("std::borrow::Cow<{lifetime}, {borrowed}>")
}

impl Rust {
    /// Takes the name and the declaration of each of the query's parameters.
    pub(super) fn iterator(&self, e: &mut Emitter, lazy: Lazy, params: &[(String, String)]) {
        let program = e.program;
        let takes_handles = |function| self.program.handles.by(function) != HandleUse::None;
        let reads_handles = takes_handles(lazy.start) || takes_handles(lazy.advance);
        let (generics, lifetime, lent) = match takes_handles(lazy.query.name) {
            true if reads_handles => ("<'a>", "'a", &["&'a self", "handles: &'a Handles"][..]),
            true => ("<'a>", "'a", &["&'a self", "_handles: &'a Handles"][..]),
            false => ("", "'_", &["&self"][..]),
        };
        let cursor = e.locals.claim("cursor");
        let call = |function, arguments: &[(String, String)]| {
            let first = takes_handles(function)
                .then(|| "handles".to_owned())
                .into_iter()
                .chain([format!("&mut {cursor}")]);
            let arguments =
                Code::list(first.chain(arguments.iter().map(|(name, _)| name.clone())).map(Code::atom));
            format!("self.{}({arguments})", program.function_name(function))
        };
        let declared = lent.iter().copied().chain(params.iter().map(|(_, declared)| declared.as_str()));
        let iterator = if program.has_type_or_case("Iterator") { "std::iter::Iterator" } else { "Iterator" };
        let result =
            format!("impl {iterator}<Item = {}> + use<{lifetime}>", item_type(e, lazy.element, lifetime));
        e.page.gap();
        e.comment(&format!(
            "The items of [`Self::{}`], one at a time.",
            program.function_name(lazy.query.name)
        ));
        attributes(lazy.query, lent.len() + params.len()).into_iter().for_each(|line| e.line(line));
        e.line(format!(
            "pub fn {}{generics}({}) -> {result} {{",
            lazy.name,
            Code::list(declared.map(Code::atom))
        ));
        e.nested(|e| {
            e.line(format!("let mut {cursor} = {}::default();", e.ty(lazy.ty)));
            e.line(format!("{};", call(lazy.start, params)));
            e.line(format!("{}(Some(", program.reworded("WalkOf")));
            e.nested(|e| {
                e.line("#[inline(always)]");
                e.line(format!("move || {},", call(lazy.advance, &[])));
            });
            e.line("))");
        });
        e.line("}");
    }

    /// Writes a statement that is spelled otherwise for a cursor, and says whether it is one.
    pub(super) fn lazy_statement(&self, e: &mut Emitter, stmt: Stmt) -> bool {
        let advances = |e: &Emitter| e.function.is_some_and(|function| advanced_by(e, function).is_some());
        let (spelling, operands) = match stmt.view() {
            Receive(object, _, arguments, ..) if let Some(lazy) = e.program.walked(stmt) => {
                let spelling = match is_lent(lazy.element) {
                    true if is_optional(lazy.element) => {
                        "for $V in $0.$C($1) {\n    let $U$N = $V.as_deref();\n$B\n}"
                    }
                    true => "for $V in $0.$C($1) {\n    let $U$N = &*$V;\n$B\n}",
                    false => "for $U$N in $0.$C($1) {\n$B\n}",
                };
                (spelling, vec![e.expr(object), Code::list(self.arguments(e, lazy.query.name, arguments))])
            }
            Yield(item) if advances(e) => {
                (if self.is_last.get() { "Some($0)" } else { "return Some($0);" }, vec![self.item(e, item)])
            }
            Return(_) if advances(e) => (if self.is_last.get() { "None" } else { "return None;" }, vec![]),
            _ => return false,
        };
        e.spell_stmt_with(spelling, stmt, operands);
        true
    }

    fn item(&self, e: &mut Emitter, item: Expr) -> Code {
        let ty = type_of(item);
        match item.view() {
            _ if !is_lent(ty) => return e.expr(item),
            Filled(held) => return Code::atom(format!("Some({})", Code::list([self.item(e, held)]))),
            Zero(_) if is_optional(ty) => return Code::atom("None"),
            _ => {}
        }
        let (case, value) = match is_lendable(item) {
            true => ("std::borrow::Cow::Borrowed", self.view(e, item)),
            false => ("std::borrow::Cow::Owned", self.owned(e, item)),
        };
        match is_optional(ty) {
            true => Pattern::atom("$0.map($1)").apply([value, Code::atom(case)]),
            false => Code::atom(format!("{case}({})", Code::list([value]))),
        }
    }
}

fn is_optional(ty: Type) -> bool {
    matches!(ty.view(), OptionType(_))
}
