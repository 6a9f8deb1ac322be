//! Handles, and what Python's `copy` and `pickle` need.

use passmill_framework::Name;
use passmill_framework::emit::{Code, Pattern};
use passmill_ir::low::*;
use passmill_ir::{container_name, type_of};

use crate::emitter::objects::{Copies, dotted, hashed_types};
use crate::emitter::{Emitter, is_mutable};

pub const COPIES: Copies = Copies {
    changes: |ty| is_mutable(ty) || container_name(ty).is_some(),
    shallow: |ty| {
        Pattern::atom(match ty.view() {
            ContainerType(_) => "$0.__copy__()",
            DictType(..) => "$0.copy()",
            OptionType(_) => "(None if $0 is None else $1)",
            _ => "$0[:]",
        })
    },
    each: Pattern::atom("[$2 for $1 in $0]"),
    record: |program, ty, fields| Code::atom(format!("{}({})", program.type_name(ty), Code::list(fields))),
    field: dotted,
};

pub fn handle(e: &mut Emitter, name: &str, val: Type) {
    e.page.verbatim(&format!("\n\nclass {name}(object):\n"));
    e.nested(|e| {
        e.page.lines(
            "def __init__(self, val):
    handles_made[0] += 1
    self._number = handles_made[0]
    self._val = val
    self._held = False

def _get_val(self):",
        );
        e.nested(|e| {
            if COPIES.are_needed(val) {
                e.line("if self._held:");
                e.nested(|e| {
                    e.line(format!("return {}", COPIES.of(e.program, val, Code::atom("self._val"))))
                });
            }
            e.line("return self._val");
        });
        e.page.gap();
        e.page.lines(
            r#"def _set_val(self, val):
    if self._held:
        raise RuntimeError("a structure holds this handle, so only its ops may change it")
    self._val = val

val = property(_get_val, _set_val)

# Says that no structure can reach it any more, so that it can be given another `val`.
def release(self):
    self._val = self._get_val()
    self._held = False"#,
        );
    });
}

/// The `__copy__` of the class or of a container, with that annotation of its result. The translator ignores it.
pub fn copying(e: &mut Emitter, owner: Option<Name>, copies: &Copies, result: &str) {
    let program = e.program;
    e.page.gap();
    e.line(format_args!("def __copy__(self){result}:"));
    e.nested(|e| {
        if program.writes_indexed_vals() {
            return e
                .line("raise TypeError(\"an op on a copy would change handles that this one has indexed\")");
        }
        e.page.lines("copy = object.__new__(self.__class__)\ncopy.__dict__.update(self.__dict__)");
        for field in program.fields_of(owner).into_iter().filter(|&field| copies.are_needed(type_of(field))) {
            let (name, own) = (program.member(field).map_or("", |(_, name)| name), e.expr(field));
            e.line(format_args!("copy.{name} = {}", copies.of(program, type_of(field), own)));
        }
        e.line("return copy");
    });
}

/// What `pickle` and `deepcopy` call, with that annotation of its result.
pub fn saving(e: &mut Emitter, result: &str) {
    let has_address = |ty: &Type| matches!(ty.view(), NativeType(text) if !["int", "long", "float", "str"].contains(&text.as_str()));
    e.page.gap();
    if hashed_types(e.program).iter().any(has_address) {
        return e.page.lines(&format!(
            "def __reduce__(self){result}:
    raise TypeError(\"its tables hold Natives by their addresses, which a copy would not have\")",
        ));
    }
    let version = e.code_version();
    e.page.lines(&format!(
        "__version__ = {version}

def __reduce__(self){result}:
    return blank_object, (self.__class__, self.__version__), self.__dict__"
    ));
}
