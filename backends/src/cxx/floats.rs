//! Takes calls of externs on Floats, and leaves each in a function of its own, which is never inlined.
//!
//! A compiler may fuse a multiply and an add in one copy of an extern's text and not in another. An index would
//! then look for a row under another key than the one that it gave it.
//!
//! ```text
//! norm(x, y)   =>   call_norm(x, y),  with  fn call_norm(x, y) { return norm(x, y) }
//! ```

use passmill_framework::emit::words;
use passmill_framework::{List, Name, cases, exists, pass};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Effect, is_floating, type_of};

use crate::emitter::Definition;

pass! {
    /// Calls each extern on Floats from one place.
    pub fn isolate_float_externs: low, with isolated = called_on_floats {
        before Item(_) if isolated.is_empty() => this,
        Extern(name, params, ty, _) if isolated.contains(&name) => {
            let arguments = params.iter().map(Param::view).map(|Param(name, ty)| var(name, ty));
            let body = return_(Some(call_extern(name, arguments, ty)));
            [this, function(caller(name), "".into(), Access::Private, Effect::Pure, params, returns(ty), body)]
        }
        CallExtern(name, arguments, ty) if isolated.contains(&name) => invoke(caller(name), arguments, ty),
    }
}

fn called_on_floats(program: List<Item>) -> Vec<Name> {
    let is_called = |wanted| exists!(program, low { CallExtern(name, ..) => name == wanted });
    let called = |item: Item| match item.view() {
        Extern(name, ..) if has_floats(item) && is_called(name) => Some(name),
        _ => None,
    };
    program.iter().filter_map(called).collect()
}

fn caller(extern_: Name) -> Name {
    Name::numbered(&format!("call_{}", extern_.as_str()), 1)
}

fn has_floats(item: Item) -> bool {
    exists!(item, low {
        FloatType | DoubleType => true,
        NativeType(text) => words(text.as_str()).any(|word| matches!(word, "float" | "double")),
    })
}

/// Whether it is one of the functions that the pass makes.
pub fn isolates_an_extern(function: Definition) -> bool {
    cases!(function.body, low { Return(Some(CallExtern(name, ..))) => caller(name) == function.name, _ => false })
}

/// Whether any answer could depend on the rules that `-ffast-math` drops.
pub fn computes_with_floats(program: List<Item>) -> bool {
    // Whether a program has a form takes no walk, as the type of each operand does.
    exists!(program, low { FloatType | DoubleType | Float(_) | Double(_) | Builtin(..) => true })
        && exists!(program, low {
            Binary(_, operand, _) | Negate(operand) => is_floating(type_of(operand)),
            Builtin(primitive, _) => primitive.is_conversion(),
            CallExtern(_, arguments, ty) => is_floating(ty) || exists!(arguments, low { FloatType | DoubleType => true }),
        })
}
