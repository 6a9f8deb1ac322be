//! Takes calls of externs on Floats, and leaves each in a function of its own, which is never inlined.
//!
//! A compiler may fuse a multiply and an add in one copy of an extern's text and not in another. An index would
//! then look for a row under another key than the one that it gave it.
//!
//! ```text
//! norm(x, y)   =>   call_norm(x, y),  with  fn call_norm(x, y) { return norm(x, y) }
//! ```

use passmill_framework::emit::words;
use passmill_framework::{List, Name, Pass, collect, exists, rewrite};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Effect, type_of};

use crate::emitter::Definition;

pub fn isolate_float_externs() -> Pass<Item, Item> {
    let called = |program: List<Item>| {
        let externs = program.iter().filter(|&item| matches!(item.view(), Extern(..)) && has_floats(item));
        let is_called = |wanted| collect!(program, low { CallExtern(name, ..) => name }).contains(&wanted);
        List::from_iter(externs.filter(|item| matches!(item.view(), Extern(name, ..) if is_called(name))))
    };
    let run = |item: Item, externs: List<Item>| {
        let is_isolated =
            |wanted| externs.iter().any(|e| matches!(e.view(), Extern(name, ..) if name == wanted));
        Ok(match item.view() {
            _ if externs.is_empty() => vec![item],
            Extern(name, params, ty, _) if is_isolated(name) => {
                let arguments = params.iter().map(Param::view).map(|Param(name, ty)| var(name, ty));
                let body = return_(Some(call_extern(name, arguments, ty)));
                vec![
                    item,
                    function(
                        caller(name),
                        "".into(),
                        Access::Private,
                        Effect::Pure,
                        params,
                        returns(ty),
                        body,
                    ),
                ]
            }
            _ => vec![rewrite!(item, low {
                CallExtern(name, arguments, ty) if is_isolated(name) => invoke(caller(name), arguments, ty),
            })],
        })
    };
    Pass::with_context("isolate-float-externs", "Calls each extern on Floats from one place.", called, run)
}

fn caller(extern_: Name) -> Name {
    Name::numbered(&format!("call_{}", extern_.as_str()), 1)
}

fn has_floats(item: Item) -> bool {
    exists!(item, low {
        FloatType => true,
        NativeType(text) => words(text.as_str()).any(|word| matches!(word, "float" | "double")),
    })
}

/// Whether it is one of the functions that the pass makes.
pub fn isolates_an_extern(function: Definition) -> bool {
    matches!(function.body.view(), Return(Some(call)) if matches!(call.view(), CallExtern(name, ..) if caller(name) == function.name))
}

/// Whether any answer could depend on the rules that `-ffast-math` drops.
pub fn computes_with_floats(program: List<Item>) -> bool {
    exists!(program, low { FloatType => true })
        && exists!(program, low {
            Binary(_, operand, _) | Negate(operand) => type_of(operand) == float_type(),
            CallExtern(_, arguments, ty) => ty == float_type() || exists!(arguments, low { FloatType => true }),
        })
}
