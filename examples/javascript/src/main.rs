//! The whole `passmill` command, with a back end for JavaScript. It uses only the public API.

mod spellings;

use passmill::backends::emitter::{self, Common, Declarations, Definition, Emitter, Role, Syntax, Target};
use passmill::backends::{Backend, ruby};
use passmill::ir::low::*;
use passmill::ir::{Access, Capabilities, Scalar};
use passmill_framework::Name;
use passmill_framework::emit::{Code, Comments, Layout, Pattern, Quotes, Runtime};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};

const NODE: Tool =
    Tool { program: "node", variable: "PASSMILL_NODE", probe: &["--version"], install: "Node.js" };
const RUN: &[Step] = &[Step::Tool(NODE, "$FILE")];

const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "JavaScript, as a module with one class",
    // Like Ruby, but a `Map` compares objects by identity, and the JIT inlines.
    capabilities: Capabilities {
        record_keys: false,
        text_keys: true,
        cheap_calls: true,
        interpreted: false,
        keyed_hashes: false,
        loose_scalars: &[Scalar::Bool, Scalar::Int, Scalar::Long, Scalar::Float],
        freezes_records: false,
        ..ruby::BACKEND.capabilities
    },
    passes: Default::default,
    write: |items, memo| emitter::emit(&JavaScript, items, memo),
    toolchain: Some(Toolchain { quick: RUN, thorough: RUN }),
};

const SYNTAX: Syntax = Syntax {
    name: "js",
    reserved: "arguments await break case catch class const constructor continue debugger default delete do else
        enum eval export extends false finally for function if implements import in instanceof interface let new
        null package private process protected public return static super switch this throw true try typeof
        undefined var void while with yield Array BigInt Boolean WeakSet DataView ArrayBuffer Error Infinity Map Math NaN Number
        String WeakMap fromState",
    is_reserved: |_| false,
    runtime: Runtime { marker: "//:", text: include_str!("runtime.js.in") },
    layout: Layout::FILLED,
    quotes: Quotes { special: "", escape: |c| format!("\\u{{{:x}}}", u32::from(c)) },
    comments: Comments::STARRED,
    branches: ["if ($0) {", "} else if ($0) {", "} else {"],
    end: "}",
    nothing: "",
    unused: "",
};

struct JavaScript;

impl Target for JavaScript {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn keeps_underscores(&self, _: Role, _: &str) -> bool {
        true
    }

    fn own_namespace(&self, role: Role) -> Option<&'static str> {
        (role == Role::Method).then_some("constructor fromState")
    }

    fn methods_hide_runtime(&self) -> bool {
        false
    }

    fn receiver(&self) -> Option<&'static str> {
        Some("this")
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        spellings::expr(program, expr).unwrap_or_else(|| Common.expr_spelling(program, expr))
    }

    fn stmt_spelling(&self, _: &Declarations, stmt: Stmt) -> &'static str {
        spellings::stmt(stmt)
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        let (params, body) = e.body(function);
        let callback = matches!(function.output.view(), Yields(_)).then(|| e.callback.clone());
        let params = Code::list(params.into_iter().map(|param| param.name).chain(callback).map(Code::atom));
        let name = || e.program.function_name(function.name);
        let opening = match function.role() {
            Role::Class => "fromState".to_owned(),
            Role::Helper if function.container.is_none() => format!("#{}", name()),
            Role::Method | Role::Helper => name().to_owned(),
            _ => format!("function {}", name()),
        };
        e.comment(function.doc.as_str());
        e.line(format_args!("{opening}({params}) {{"));
        e.page.verbatim(&body);
        e.line(if function.access == Access::Constructor { "  return this;\n}" } else { "}" });
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        let program = e.program;
        e.foreign_code(program.header);
        e.page.verbatim(&e.runtime("").concat());
        program.defined_types().for_each(|ty| define(e, ty));
        e.page.gap();
        e.comment(program.doc);
        class(e, None);
        e.page.gap();
        e.constants(|e, name, _, value| e.line(format_args!("const {name} = {value};")));
        for (name, doc) in program.containers() {
            e.page.gap();
            e.comment(doc);
            class(e, Some(name));
        }
        e.functions(|function| function.role() == Role::Function);
        if let Some(main) = program.main {
            e.line(format_args!("{}();", program.function_name(main)));
        }
        e.foreign_code(program.footer);
        Emitted { file_name: format!("{}.mjs", program.class), text: e.page.take(), companions: Vec::new() }
    }
}

/// The spec's class, whose fields are private, or a container's, which the module keeps to itself.
fn class(e: &mut Emitter, container: Option<Name>) {
    let (export, private) = if container.is_none() { ("export ", "#") } else { ("", "") };
    e.line(format!("{export}class {} {{", e.ty(container.map_or(object_type(), container_type))));
    e.nested(|e| {
        e.fields(container, |e, name, ty| {
            let default = e.stored(zero(ty));
            e.line(format_args!("{private}{name} = {default};"));
        });
        e.functions(|function| function.container == container && function.role() != Role::Function);
    });
    e.line("}");
}

/// An enum's cases are their positions, and a record is made by a function.
fn define(e: &mut Emitter, ty: Type) {
    let program = e.program;
    if let EnumType(cases) = ty.view() {
        let define =
            |(at, case)| e.line(format_args!("export const {} = {at};", program.case_name(ty, case)));
        return cases.iter().enumerate().for_each(define);
    }
    let fields = program.fields(ty);
    let params = Code::list((0..fields.len()).map(|at| Code::atom(format!("${at}"))));
    let values =
        Code::list(fields.iter().enumerate().map(|(at, (name, _))| Code::atom(format!("{name}: ${at}"))));
    e.line(format_args!("export const {} = ({params}) => ({{ {values} }});", program.type_name(ty)));
}

fn main() -> std::process::ExitCode {
    passmill::Cli::default().backend(BACKEND).main()
}
