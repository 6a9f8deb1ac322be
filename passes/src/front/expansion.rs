//! Refuses a spec that would grow too big once its calls are written out, before any pass tries.

use passmill_framework::{Diagnostic, List, Name, collect, fold, remembered};
use passmill_ir::surface::{self, *};
use rustc_hash::FxHashMap;

use super::limits::{DECLARATIONS, METHOD_PARTS, SPEC_PARTS, with_stack};
use super::span_of;

/// An error at the first item that is past a limit.
pub fn check(program: List<Item>) -> Option<Diagnostic> {
    let ops = collect!(program, surface { stop Op(name, ..) => ((name, true), this) });
    let functions = collect!(program, surface {
        stop Query(name, ..) | Extern(name, ..) => ((name, true), this),
        stop Const(name, _) => ((name, false), this),
    });
    let mut sizes =
        Sizes { functions: ops.into_iter().chain(functions).collect(), known: FxHashMap::default() };
    let (at, mut total) = (|message, item| Diagnostic::new(message).at(span_of(item), ""), 0);
    if let Some(item) = program.get(DECLARATIONS + 1) {
        return Some(at(format!("the spec has over {DECLARATIONS} declarations"), item));
    }
    program.iter().find_map(|item| {
        let size = sizes.of(item);
        total += size;
        let message = match (size > METHOD_PARTS, total > SPEC_PARTS) {
            (true, _) => format!("this has over {METHOD_PARTS} expressions"),
            (_, true) => format!("up to here, the spec has over {SPEC_PARTS} expressions"),
            _ => return None,
        };
        Some(
            at(message, item)
                .note("a method or constant counts again at each call, since it is written out there"),
        )
    })
}

/// A name, and whether it is given arguments.
type Callee = (Name, bool);

struct Sizes {
    functions: FxHashMap<Callee, Item>,
    known: FxHashMap<Callee, usize>,
}

impl Sizes {
    fn of(&mut self, item: Item) -> usize {
        let (own, calls) = &*remembered(item, |item| {
            fold!(item, (0, Vec::new()), |(own, calls): &mut (usize, Vec<Callee>), call: Option<Callee>| {
            match call {
                Some(name) => calls.push(name),
                None => *own += 1,
            }
        }, surface { At(..) => None, Apply(name, _) => Some((name, true)), Ident(name) => Some((name, false)) })
        });
        let text = if let Extern(.., texts) = item.view() { texts.iter().map(text_size).sum() } else { 0 };
        calls.iter().fold(own + text, |size, &name| (size + self.of_call(name)).min(METHOD_PARTS + 1))
    }

    fn of_call(&mut self, name: Callee) -> usize {
        let Some(&callee) = self.functions.get(&name) else { return 0 };
        if let Some(&size) = self.known.get(&name) {
            return size;
        }
        // A query that calls itself is refused later.
        self.known.insert(name, 0);
        let size = with_stack(|| self.of(callee));
        self.known.insert(name, size);
        size
    }
}

/// An extern's text may hold an expression for each byte.
fn text_size(spelling: Spelling) -> usize {
    let Spelling(_, text) = spelling.view();
    text.as_str().len()
}
