//! The binding: a fixed text of templates, and for the spec a list of each type's fields and a line for each method.

use itertools::Itertools;
use passmill_framework::emit::Code;
use passmill_ir::low::*;
use passmill_ir::{Access, container_name, type_of};

use super::client::Api;
use crate::cxx::spellings::is_object;
use crate::emitter::objects::{fingerprint, hashed_types};
use crate::emitter::{Definition, Emitter};

pub fn file(e: &mut Emitter, api: &Api) -> String {
    let fields = e.aside(|e| e.nested(fields));
    let definitions = e.aside(|e| e.nested(|e| definitions(e, api, &fields)));
    let frame =
        include_str!("binding.cpp.in").replace("$MODULE", &api.module).replace("$CLASS", &e.program.class);
    frame.replace("$FIELDS", &fields).replace("$DEFINITIONS", &definitions)
}

fn fields(e: &mut Emitter) {
    let program = e.program;
    let records = program.defined_types().filter(|ty| !matches!(ty.view(), EnumType(_)));
    let records = records.map(|ty| (ty, program.fields(ty).into_iter().map(|(name, _)| name).collect_vec()));
    let containers =
        program.all_fields().into_iter().map(type_of).filter(|&ty| container_name(ty).is_some()).unique();
    let members = |ty| {
        program
            .fields_of(container_name(ty))
            .into_iter()
            .filter_map(|field| Some(program.member(field)?.1))
            .collect()
    };
    for (ty, names) in records.chain(containers.chain([object_type()]).map(|ty| (ty, members(ty)))) {
        let parameter = if names.is_empty() { "" } else { " self" };
        let all = Code::list(names.iter().map(|name| Code::atom(format!("self.{name}"))));
        e.line(format_args!("static auto fields_of({}&{parameter}) {{ return std::tie({all}); }}", e.ty(ty)));
    }
}

fn definitions(e: &mut Emitter, api: &Api, fields: &str) {
    let (program, quotes) = (e.program, e.syntax.quotes);
    for &(ty, ref name) in &api.types {
        if let HandleType(_) = ty.view() {
            e.line(format_args!("passmill::define_handle<{}>(module, \"{name}\");", program.type_name(ty)));
        }
    }
    e.line("nb::exec(nb::str(");
    e.nested(|e| api.source.split_inclusive('\n').for_each(|line| e.line(quotes.literal(line))));
    e.line("), module.attr(\"__dict__\"));");
    for (ty, name) in api.types.iter().filter(|(ty, _)| !matches!(ty.view(), HandleType(_))) {
        e.line(format_args!("passmill::name_class<{}>(module.attr(\"{name}\"));", e.ty(*ty)));
    }

    let has_address = |ty: &Type| matches!(ty.view(), NativeType(text) if is_object(text.as_str()) || text.as_str().contains('*'));
    let version = match hashed_types(program).iter().any(has_address) {
        true => 0,
        false => fingerprint([fields]).wrapping_add(e.code_version()) | 1,
    };
    let (class, doc) = (&program.class, quotes.literal(program.doc.trim()));
    e.line(format_args!(
        "auto type = passmill::define_class<{class}>(module, \"{}\", {doc}, {version}LL);",
        api.class
    ));
    for (function, name, params) in &api.methods {
        method(e, *function, name, params);
    }
}

fn method(e: &mut Emitter, function: Definition, name: &str, params: &[String]) {
    let (program, quotes) = (e.program, e.syntax.quotes);
    let read = |(at, Param(_, ty))| Code::atom(format!("passmill::from_python<{}>(given[{at}])", e.ty(ty)));
    let given = Code::list(function.params.iter().map(Param::view).enumerate().map(read));
    let call = || format!("passmill::structure(self).{}({given})", program.function_name(function.name));
    let is_static = function.access == Access::Constructor;
    let result = match function.output.view() {
        _ if is_static => format!("nb::cast({}({given}))", program.class),
        NoOutput => format!("{}, nb::none()", call()),
        Returns(_) => format!("passmill::to_python({})", call()),
        Yields(_) => format!("passmill::walk(self, [&] {{ return {}; }})", call()),
    };
    // From the first line, `help` and `inspect` learn the signature.
    let signature = ["$self", "/"].into_iter().chain(params.iter().map(String::as_str)).join(", ");
    let doc = quotes.literal(&format!("{name}({signature})\n--\n\n{}", function.doc.as_str().trim()));
    let own = if is_static { "" } else { " self" };
    let arguments = if params.is_empty() { "" } else { " given" };
    e.line(format_args!("passmill::method<{is_static}>(type, \"{name}\", {doc},"));
    e.nested(|e| {
        e.line(format_args!(
            "[](PyObject*{own}, passmill::Given{arguments}) {{ return {result}; }}{});",
            params.iter().map(|name| format!(", \"{name}\"")).join("")
        ))
    });
}
