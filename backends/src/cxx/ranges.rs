//! The overload of a query that gives a range. It wraps the query's cursor in the runtime's `RangeOf`.

use passmill_framework::emit::Code;
use passmill_ir::low::*;
use passmill_ir::type_of;

use super::records;
use super::spellings::holds_object;
use crate::emitter::{Emitter, Lazy, Role};

/// Whether the cursor holds a Native that may have no default or copy. Its functions are then templates, which
/// ask for those only if a client takes the range.
pub fn is_generic(e: &Emitter, lazy: Lazy) -> bool {
    let fields = e.program.fields_of(Some(lazy.container)).into_iter().map(type_of);
    fields.chain(lazy.query.params.iter().map(Param::view).map(|Param(_, ty)| ty)).any(holds_object)
}

/// Takes the name and the declaration of each of the query's parameters.
pub fn overload(e: &mut Emitter, lazy: Lazy, params: &[(&str, String)]) {
    let (program, class, name) = (e.program, &e.program.class, lazy.name);
    let (mut cursor, mut advance) = (e.ty(lazy.ty), program.function_name(lazy.advance).to_owned());
    let mut template = "";
    let mut alias = None;
    if is_generic(e, lazy) {
        template = "template <class... NoArguments> ";
        alias = Some(format!(
            "using AnyCursor = std::conditional_t<sizeof...(NoArguments) == 0, {cursor}, void>;"
        ));
        (cursor, advance) = ("AnyCursor".into(), advance + "<AnyCursor>");
    }
    let declared = Code::list(params.iter().map(|(_, declared)| Code::atom(declared)));
    let range = e.locals.claim("range");
    let arguments =
        [format!("{range}.cursor_")].into_iter().chain(params.iter().map(|(name, _)| (*name).to_owned()));
    let item = program.name(Role::State, lazy.item);
    let parts = [class.clone(), cursor.clone(), format!("&{class}::{advance}"), format!("&{cursor}::{item}")];
    e.page.gap();
    e.line(format!("{template}auto {name}({declared}) const& {{"));
    e.nested(|e| {
        alias.into_iter().for_each(|alias| e.line(alias));
        e.line(format!(
            "{}<{}> {range}(this);",
            program.reworded("RangeOf"),
            Code::list(parts.map(Code::atom))
        ));
        e.line(format!("{}({});", program.function_name(lazy.start), Code::list(arguments.map(Code::atom))));
        e.line(format!("return {range};"));
    });
    e.line("}");
    // A loop over a temporary's range would outlive it.
    e.line(format!("{template}void {name}({declared}) const&& = delete;"));
}

/// The cursor's type. The range gives each field its default, which a Native need have only then.
pub fn cursor(e: &mut Emitter, lazy: Lazy, doc: &str) {
    e.page.gap();
    e.comment(doc);
    e.line(format_args!("struct {} {{", e.ty(lazy.ty)));
    e.nested(|e| {
        e.container_fields(lazy.container, |e, name, ty| match holds_object(ty) {
            true => e.line(format!("{} {name};", e.ty(ty))),
            false => records::field(e, name, ty),
        })
    });
    e.line("};");
}
