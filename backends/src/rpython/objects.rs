//! Handles, and what Python's `copy` and `pickle` need.

use passmill_framework::emit::{Code, Pattern};
use passmill_ir::low::*;
use passmill_ir::type_of;

use crate::emitter::objects::{Copies, dotted, fingerprint, hashed_types};
use crate::emitter::{Emitter, is_mutable};

const COPIES: Copies = Copies {
    changes: is_mutable,
    shallow: |ty| Pattern::atom(if let DictType(..) = ty.view() { "$0.copy()" } else { "$0[:]" }),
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

/// The translator ignores these methods.
pub fn copying_and_saving(e: &mut Emitter, state: &str) {
    let program = e.program;
    e.page.gap();
    e.line("def __copy__(self):");
    e.nested(|e| {
        if program.writes_indexed_vals() {
            return e
                .line("raise TypeError(\"an op on a copy would change handles that this one has indexed\")");
        }
        e.page.lines(
            "original, self = self, object.__new__(self.__class__)\nself.__dict__.update(original.__dict__)",
        );
        for variable in program.state().filter(|&variable| COPIES.are_needed(type_of(variable))) {
            let own = e.expr(variable);
            e.line(format_args!("{own} = {}", COPIES.of(program, type_of(variable), own.clone())));
        }
        e.line("return self");
    });

    let code = e.class_functions().map(|(_, text)| text).chain([state, program.header]);
    let version = fingerprint(code.flat_map(str::lines).filter(|line| !line.trim_start().starts_with('#')));
    let has_address = |ty: &Type| matches!(ty.view(), NativeType(text) if !["int", "long", "float", "str"].contains(&text.as_str()));
    let saved = match hashed_types(program.items).iter().any(has_address) {
        true => {
            "raise TypeError(\"its tables hold Natives by their addresses, which a copy would not have\")"
        }
        false => &format!("return {version}, self.__dict__"),
    };
    e.page.gap();
    e.page.lines(&format!(
        "def __getstate__(self):
    {saved}

def __setstate__(self, saved):
    if saved[0] != {version}:
        raise TypeError(\"another version of this class saved the object\")
    self.__dict__.update(saved[1])"
    ));
}
