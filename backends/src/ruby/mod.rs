//! Ruby 3: one class, clean under `ruby -w`.

mod class;
mod objects;
mod spellings;

use heck::ToSnakeCase;
use passmill_framework::emit::{Code, Comments, Layout, Pattern, Quotes, Runtime, Style};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_ir::low::*;
use passmill_ir::{Access, Capabilities, Scalar};

use crate::Backend;
use crate::emitter::functional::with_initial;
use crate::emitter::{self, Common, Declarations, Definition, Emitter, Role, Syntax, Target};

const RUBY: Tool = Tool {
    program: "ruby",
    variable: "PASSMILL_RUBY",
    probe: &["--version"],
    install: "Ruby 3 (apt install ruby)",
};
const RUN: &[Step] = &[Step::Tool(RUBY, "-w --disable-gems $FILE")];
const RUN_STRICTLY: &[Step] = &[Step::Tool(
    RUBY,
    "-w --disable-gems -e Warning.define_singleton_method(:warn){|text,**|abort(text)} -e load(ARGV[0]) $FILE",
)];

/// The `ruby` back end.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "Ruby 3, as one class",
    capabilities: Capabilities {
        record_keys: true,
        freezes_records: true,
        cheap_calls: false,
        interpreted: true,
        dict_ops: true,
        optionals: true,
        // An `Enumerator` of the method with a block is lazy already.
        cursors: false,
        loose_scalars: &[
            Scalar::Bool,
            Scalar::Int,
            Scalar::Long,
            Scalar::Float,
            Scalar::Double,
            Scalar::String,
        ],
        ..crate::rpython::BACKEND.capabilities
    },
    passes: Default::default,
    write: |items, memo| emitter::emit(&Ruby, items, memo),
    toolchain: Some(Toolchain { quick: RUN, thorough: RUN_STRICTLY }),
};

/// The syntax of Ruby.
pub const SYNTAX: Syntax = Syntax {
    name: "ruby",
    reserved: "BEGIN END alias and begin break case class def do else elsif end ensure false for if in module next nil
        not or redo rescue retry return self super then true undef unless until when while yield
        clone dup enum_for freeze hash initialize initialize_clone initialize_copy initialize_dup method_missing
        instance_variable_get instance_variable_set instance_variables marshal_dump marshal_load
        object_id raise saved_hashes to_ary ArgumentError Array Float Struct TraceDriver",
    is_reserved: |_| false,
    runtime: Runtime { marker: "#:", text: include_str!("runtime.rb.in") },
    layout: Layout { style: Style::OperatorsLast, ..Layout::FILLED },
    quotes: Quotes { special: "#", escape: |c| format!("\\u{{{:x}}}", u32::from(c)) },
    // Before the first token, Ruby obeys a comment such as `frozen_string_literal: false`.
    comments: Comments { replacements: &[("frozen_string_literal", "frozen string literal")], ..Comments::HASHED },
    branches: ["if $0", "elsif $0", "else"],
    end: "end",
    nothing: "",
    unused: "_",
};

/// What Ruby, or the class itself, calls on an object.
const OBJECT_METHODS: &str =
    "class clone dup enum_for freeze hash initialize initialize_clone initialize_copy
    initialize_dup instance_variable_get instance_variable_set instance_variables marshal_dump marshal_load
    method_missing object_id raise to_ary";

/// What a class at the top level would reopen, or clash with.
const CORE_CONSTANTS: &str = "ARGF ARGV BasicObject Binding Class Comparable Complex Data Dir ENV Encoding Enumerable
    Enumerator Errno Exception FalseClass Fiber File GC Gem Hash IO Integer Kernel Marshal MatchData Math Method Module
    Monitor Mutex NilClass Numeric Object ObjectSpace Proc Process Queue Ractor Random Range Rational Regexp Set Signal
    SizedQueue String Symbol Thread ThreadGroup Time TracePoint TrueClass Warning";

/// Ruby as a target.
pub struct Ruby;

impl Target for Ruby {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    /// The first letter says whether a name is a constant.
    fn name(&self, role: Role, name: &str) -> String {
        let name = Common.name(role, name);
        let name = match role {
            Role::Class | Role::Type | Role::Case | Role::Constant | Role::Local => {
                with_initial(name, role != Role::Local)
            }
            Role::State | Role::Helper | Role::Function => Common.name(role, &name.to_snake_case()),
            Role::Method | Role::Field => name,
        };
        let is_core = role == Role::Class && CORE_CONSTANTS.split_whitespace().any(|core| core == name);
        if is_core { name + "_" } else { name }
    }

    fn keeps_underscores(&self, role: Role, name: &str) -> bool {
        matches!(role, Role::Method | Role::Field) && !["_dump", "_dump_data"].contains(&name)
    }

    fn own_namespace(&self, role: Role) -> Option<&'static str> {
        match role {
            // After a dot, a keyword is a name.
            Role::Method | Role::Field => Some(OBJECT_METHODS),
            Role::State => Some("saved_hashes"),
            _ => None,
        }
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        spellings::expr(program, expr).unwrap_or_else(|| Common.expr_spelling(program, expr))
    }

    fn expr(&self, e: &mut Emitter, expr: Expr) -> Code {
        let special = spellings::rearranged(e, expr).or_else(|| e.narrowed(&spellings::NARROWING, expr));
        special.unwrap_or_else(|| Common.expr(e, expr))
    }

    fn stmt_spelling(&self, program: &Declarations, stmt: Stmt) -> &'static str {
        spellings::stmt(stmt).unwrap_or_else(|| Common.stmt_spelling(program, stmt))
    }

    fn stmt(&self, e: &mut Emitter, stmt: Stmt) {
        match stmt.view() {
            Insert(array, item) => spellings::append(e, array, item),
            // A block costs twice as much as a round of `while`.
            ForEach(name, items, body) if e.function.is_some_and(|own| own.access != Access::Constructor) => {
                e.stmt(emitter::by_index(name, items, body))
            }
            If(test, yes, no) if emitter::is_empty(no) => spellings::guarded(e, test, yes),
            _ => e.spell_update(stmt).unwrap_or_else(|| Common.stmt(e, stmt)),
        }
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        class::function(e, function);
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        class::file(e)
    }
}
