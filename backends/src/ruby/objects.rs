//! Handles, and what `dup` and `Marshal` need.

use passmill_framework::Name;
use passmill_framework::emit::{Code, Pattern};
use passmill_ir::is_container;
use passmill_ir::low::*;

use super::spellings::AND;
use crate::emitter::objects::{Copies, dotted, hashed_types, yield_hashed};
use crate::emitter::{Emitter, Members, is_mutable};

/// What needs a copy is never `false`.
const UNLESS_NIL: Pattern = Pattern::left(AND, "$0 && $1");

/// These also freeze records and strings, which `Marshal` thaws.
const COPIES: Copies = Copies {
    changes: |ty| is_mutable(ty) || matches!(ty.view(), StringType | ContainerType(_)),
    shallow: |ty| match ty.view() {
        OptionType(_) => UNLESS_NIL,
        StringType => Pattern::atom("$0.freeze"),
        _ => Pattern::atom("$0.dup"),
    },
    each: Pattern::atom("$0.map { |$1| $2 }"),
    record: |program, ty, fields| {
        Code::atom(format!("{}.new({}).freeze", program.type_name(ty), Code::list(fields)))
    },
    field: dotted,
};

/// What a client sees of a `val` whose arrays ops write in place.
const FROZEN_COPIES: Copies = Copies {
    changes: |ty| matches!(ty.view(), CollectionType(..)),
    shallow: |ty| if let OptionType(_) = ty.view() { UNLESS_NIL } else { Pattern::atom("$0.dup.freeze") },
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
        e.line("def marshal_dump");
        e.nested(|e| {
            e.line(format_args!("val = @_held ? {own} : @_val"));
            e.line(format_args!("{VARIABLES}.merge(\"@_val\": val)"));
        });
        e.line("end");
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

/// The `initialize_copy` of the class or of a container.
pub fn copying(e: &mut Emitter, owner: Option<Name>) {
    e.page.gap();
    e.line("def initialize_copy(_original)");
    e.nested(|e| COPIES.replace_fields(e, owner));
    e.line("end");
}

const REFUSAL: &str = r#"raise ::TypeError, "another version of this class saved the object""#;

/// Adds to `exposed` the fields of containers that it needs.
pub fn copying_and_saving<'a>(e: &mut Emitter<'a>, version: &str, exposed: &mut Members<'a>) {
    let program = e.program;
    if program.writes_indexed_vals() {
        e.page.lines(
            "def initialize_copy(_original)
  raise ::TypeError, \"an op on a copy would change handles that this one has indexed\"
end",
        );
    } else {
        copying(e, None);
    }
    let (hashed, fields) = (hashed_types(program), program.all_fields());
    let (hashes, saved) = match hashed.is_empty() {
        true => ("", ""),
        false => (program.reworded(", hashes_in_use"), ", @saved_hashes"),
    };
    let others = if hashed.is_empty() { "" } else { ".except(:@saved_hashes)" };
    e.page.gap();
    e.page.lines(&format!(
        "def marshal_dump
  variables = {VARIABLES}
  [{version}.new, variables{others}{hashes}]
end

def marshal_load(saved)
  version, variables{saved} = saved
  {REFUSAL} unless version.is_a?({version})

  {SET_VARIABLES}"
    ));
    e.nested(|e| {
        COPIES.replace_fields(e, None);
        for &container in fields.iter().filter(|&&field| is_container(field) && !hashed.is_empty()) {
            exposed.extend(program.member(container));
            let own = e.expr(container);
            e.line(format_args!("{own}.instance_variable_set(:@saved_hashes, @saved_hashes)"));
        }
    });
    e.line("end");
    if !hashed.is_empty() {
        let visited = fields.iter().filter(|&&field| yield_hashed(field, &hashed) != block([]));
        exposed.extend(visited.filter_map(|&field| program.member(field)));
        each_hashed(e, &fields, &hashed);
    }
    let number = e.code_version();
    e.page.gap();
    e.page.lines(&format!(
        "# It is loaded first, so that a changed class refuses an object before it looks for the classes of its parts.
class {version}
  def marshal_dump() = {number}

  def marshal_load(saved)
    {REFUSAL} if saved != marshal_dump
  end
end"
    ));
}

/// Yields what is in the state, or in a handle's `val`, that may have been hashed or lead to what was.
fn each_hashed(e: &mut Emitter, fields: &[Expr], hashed: &[Type]) {
    let (program, owner) = (e.program, Name::new("owner"));
    let name = e.declare(owner);
    e.page.gap();
    e.line(format_args!("def {}({name})", program.reworded("each_hashed")));
    e.nested(|e| {
        e.line(format_args!("if {name}.equal?(self)"));
        e.block(block(fields.iter().map(|&field| yield_hashed(field, hashed))));
        for (class, val) in program.vals_of(owner).filter(|&(_, val)| yield_hashed(val, hashed) != block([]))
        {
            e.line(format_args!("elsif {name}.is_a?({class})"));
            e.block(yield_hashed(val, hashed));
        }
        e.line("end");
    });
    e.line("end");
}
