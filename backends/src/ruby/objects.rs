//! Handles, and what `dup` and `Marshal` need.

use passmill_framework::Name;
use passmill_framework::emit::{Code, Pattern};
use passmill_ir::low::*;
use passmill_ir::type_of;

use crate::emitter::objects::{Copies, dotted, fingerprint, hashed_types, yield_hashed};
use crate::emitter::{Emitter, is_mutable};

/// These also freeze records and strings, which `Marshal` thaws.
const COPIES: Copies = Copies {
    changes: |ty| is_mutable(ty) || ty == string_type(),
    shallow: |ty| Pattern::atom(if ty == string_type() { "$0.freeze" } else { "$0.dup" }),
    each: Pattern::atom("$0.map { |$1| $2 }"),
    record: |program, ty, fields| {
        Code::atom(format!("{}.new({}).freeze", program.type_name(ty), Code::list(fields)))
    },
    field: dotted,
};

/// What a client sees of a `val` whose arrays ops write in place.
const FROZEN_COPIES: Copies = Copies {
    changes: |ty| matches!(ty.view(), CollectionType(..)),
    shallow: |_| Pattern::atom("$0.dup.freeze"),
    each: Pattern::atom("$0.map { |$1| $2 }.freeze"),
    ..COPIES
};

const VARIABLES: &str = "instance_variables.to_h { [_1, instance_variable_get(_1)] }";
const SET_VARIABLES: &str = "variables.each { |name, value| instance_variable_set(name, value) }";

pub fn handle(e: &mut Emitter, name: &str, val: Type) {
    let copy = |copies: &Copies| copies.of(e.program, val, Code::atom("@_val"));
    let (own, shown) = (copy(&COPIES), copy(&FROZEN_COPIES));
    e.page.gap();
    e.line(format_args!("class {name}"));
    e.nested(|e| {
        e.page.lines("# For the structure alone.\nattr_accessor :_val, :_held\n");
        e.page.gap();
        e.page.lines("def initialize(val)\n  @_val = val\n  @_held = false\nend\n\n");
        match FROZEN_COPIES.are_needed(val) {
            true => e.line(format_args!("def val() = @_held ? {shown} : @_val")),
            false => e.line("alias val _val"),
        }
        e.page.gap();
        e.page.lines(HANDLE_METHODS);
        // A `val` that nothing else refers to is whole by the time that it is loaded, even in a cycle.
        e.line(format_args!("def marshal_dump() = {VARIABLES}.merge(\"@_val\": @_held ? {own} : @_val)"));
        e.page.gap();
        e.page.lines(&format!("def marshal_load(variables)\n  {SET_VARIABLES}"));
        if COPIES.are_needed(val) {
            e.nested(|e| e.line(format_args!("@_val = {own} if @_held")));
        }
        e.line("end");
    });
    e.line("end");
}

const HANDLE_METHODS: &str = r#"def val=(val)
  raise ::FrozenError, "a structure holds this handle, so only its ops may change it" if @_held

  @_val = val
end

# Says that no structure can reach it any more, so that it can be given another `val`.
def release
  @_val = val
  @_held = false
  self
end

private

def initialize_copy(_original) = release

"#;

pub fn copying_and_saving(e: &mut Emitter) {
    let program = e.program;
    let copies = e.aside(|e| {
        e.nested(|e| {
            for variable in program.state().filter(|&variable| COPIES.are_needed(type_of(variable))) {
                let own = e.expr(variable);
                e.line(format_args!("{own} = {}", COPIES.of(program, type_of(variable), own.clone())));
            }
        });
    });
    let fields = e.aside(|e| e.state(|e, name, _| e.line(name)));
    let code = e.class_functions().map(|(_, text)| text).chain([&*fields, &copies, program.header]);
    let version = fingerprint(code.flat_map(str::lines).filter(|line| !line.trim_start().starts_with('#')));
    let hashed = hashed_types(program.items);

    e.page.lines("def initialize_copy(_original)");
    if program.writes_indexed_vals() {
        e.page
            .lines("  raise ::TypeError, \"an op on a copy would change handles that this one has indexed\"");
    } else {
        e.page.verbatim(&copies);
    }
    let (hashes, saved) = match hashed.is_empty() {
        true => ("", ""),
        false => (program.reworded(", hashes_in_use"), ", @saved_hashes"),
    };
    let variables =
        if hashed.is_empty() { VARIABLES } else { &format!("{VARIABLES}.except(:@saved_hashes)") };
    e.page.lines(&format!(
        "end\n\ndef marshal_dump() = [{version}, {variables}{hashes}]\n\ndef marshal_load(saved)
  version, variables{saved} = saved
  raise ::TypeError, \"another version of this class saved the object\" if version != {version}

  {SET_VARIABLES}"
    ));
    e.page.verbatim(&copies);
    e.line("end");
    if !hashed.is_empty() {
        each_hashed(e, &hashed);
    }
}

/// Yields what is in the state, or in a handle's `val`, that may have been hashed or lead to what was.
fn each_hashed(e: &mut Emitter, hashed: &[Type]) {
    let (program, owner) = (e.program, Name::new("owner"));
    let name = e.declare(owner);
    e.page.gap();
    e.line(format_args!("def {}({name})", program.reworded("each_hashed")));
    e.nested(|e| {
        e.line(format_args!("if {name}.equal?(self)"));
        e.block(block(program.state().map(|variable| yield_hashed(variable, hashed))));
        for (class, val) in program.vals_of(owner) {
            e.line(format_args!("elsif {name}.is_a?({class})"));
            e.block(yield_hashed(val, hashed));
        }
        e.line("end");
    });
    e.line("end");
}
