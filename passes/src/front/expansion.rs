//! Refuses a spec that would grow too big once its calls are written out, before any pass tries.

use passmill_framework::{Diagnostic, List, Name, Outlined, fold, summarized};
use passmill_ir::surface::{self, *};
use rustc_hash::FxHashMap;

use super::limits::{DECLARATIONS, METHOD_PARTS, SPEC_PARTS, with_stack};
use super::span_of;

/// An error at the first item that is past a limit.
pub fn check(program: List<Item>) -> Option<Diagnostic> {
    Option::clone(&summarized(program, Outline::of, first_excess))
}

#[derive(PartialEq)]
struct Outline {
    declares: Option<Callee>,
    is_op: bool,
    parts: usize,
    calls: Vec<Callee>,
}

impl Outline {
    fn of(item: Item) -> Outline {
        let (parts, calls) = fold!(item, (0, Vec::new()), |(own, calls): &mut (usize, Vec<Callee>), call: Option<Callee>| {
            match call {
                Some(name) => calls.push(name),
                None => *own += 1,
            }
        }, surface { At(..) => None, Apply(name, _) => Some((name, true)), Ident(name) => Some((name, false)) });
        let text = if let Extern(.., texts) = item.view() { texts.iter().map(text_size).sum() } else { 0 };
        let declares = match item.view() {
            Op(name, ..) | Query(name, ..) | Extern(name, ..) => Some((name, true)),
            Const(name, _) => Some((name, false)),
            _ => None,
        };
        Outline { declares, is_op: matches!(item.view(), Op(..)), parts: parts + text, calls }
    }
}

fn first_excess(items: &[Outlined<Item, Outline>]) -> Option<Diagnostic> {
    // A function hides an op of its name.
    let (ops, others): (Vec<_>, Vec<_>) = items.iter().partition(|item| item.is_op);
    let functions =
        ops.into_iter().chain(others).filter_map(|item| Some((item.declares?, &**item))).collect();
    let mut sizes = Sizes { functions, known: FxHashMap::default() };
    let (at, mut total) =
        (|message, item: &Outlined<Item, Outline>| Diagnostic::new(message).at(span_of(item.item()), ""), 0);
    if let Some(item) = items.get(DECLARATIONS + 1) {
        return Some(at(format!("the spec has over {DECLARATIONS} declarations"), item));
    }
    items.iter().find_map(|item| {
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

struct Sizes<'a> {
    functions: FxHashMap<Callee, &'a Outline>,
    known: FxHashMap<Callee, usize>,
}

impl Sizes<'_> {
    fn of(&mut self, item: &Outline) -> usize {
        item.calls.iter().fold(item.parts, |size, &name| (size + self.of_call(name)).min(METHOD_PARTS + 1))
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
