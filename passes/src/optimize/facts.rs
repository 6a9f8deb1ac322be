//! What the ops of a spec can change.

use itertools::Itertools;
use passmill_framework::{List, Name, collect, remembered};
use passmill_ir::viewed::{self, *};
use passmill_ir::{any, type_of};

use super::ops::{state_of, whole_of, written_places};

/// A part of some handles' values: one field, or all.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part {
    handles: Type,
    field: Option<Selector>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Selector {
    Field(Name),
    Position(u32),
}

impl Part {
    pub fn overlaps(self, other: Part) -> bool {
        self.handles == other.handles
            && (self.field.is_none() || other.field.is_none() || self.field == other.field)
    }
}

/// The handle and the part that `h.val` or `h.val.f` reads.
pub fn handle_read(expr: Expr) -> Option<(Expr, Part)> {
    let (value, field) = match expr.view() {
        GetField(value, name) => (value, Some(Selector::Field(name))),
        GetPart(value, at) => (value, Some(Selector::Position(at))),
        _ => (expr, None),
    };
    let Deref(handle, _) = value.view() else { return None };
    Some((handle, Part { handles: type_of(handle), field }))
}

/// The read of a handle's part that a place lies in.
pub fn enclosing_read(place: Expr) -> Option<Expr> {
    if handle_read(place).is_some() { Some(place) } else { enclosing_read(of(whole_of(any::of(place))?)) }
}

/// Every read through a handle, outermost first. Views are not entered.
pub fn handle_reads<B: passmill_framework::Branch<Lang = Lang>>(node: B) -> Vec<(Expr, Part)> {
    let outermost = collect!(node, viewed {
        stop View(..),
        stop Deref(..) | GetField(..) | GetPart(..) if handle_read(this).is_some() => handle_read(this),
    });
    outermost
        .into_iter()
        .flatten()
        .flat_map(|read| std::iter::once(read).chain(handle_reads(read.0)))
        .collect()
}

/// The parts of handles that some op writes, and the collections that are changed from inside.
pub struct Facts {
    written: Vec<Part>,
    /// Those that an op writes beside something else, so that they have values which no query sees together.
    written_midway: Vec<Part>,
    irregular: Vec<Name>,
}

impl Facts {
    /// The facts as a pass's context: one place for each. That of one write among several is in a tuple too.
    pub fn summarize(program: List<Item>) -> List<Expr> {
        let anonymous = |place: Expr| match enclosing_read(place) {
            Some(read) => Some(passmill_framework::rewrite!(read, viewed {
                before Deref(handle, ty) => deref(zero(type_of(handle)), ty),
            })),
            None => {
                let mut wholes = std::iter::successors(whole_of(any::of(place)), |place| whole_of(*place));
                wholes.find(|whole| matches!(whole.view(), any::StateVar(..))).map(of)
            }
        };
        let ops: List<Item> = program.iter().filter(|item| matches!(item.view(), Op(..))).collect();
        *remembered(ops, move |ops| {
            let of_op = |op: Item| {
                let places = written_places(op);
                let is_several =
                    places.len() > 1 || passmill_framework::exists!(op, viewed { ForEach(..) => true });
                let places = places.into_iter().map(of).filter_map(anonymous);
                places.flat_map(move |place| [Some(place), is_several.then(|| make_tuple([place]))]).flatten()
            };
            ops.iter().flat_map(of_op).unique().collect()
        })
    }

    pub fn new(summary: List<Expr>) -> Facts {
        Facts {
            written: summary.iter().filter_map(|place| Some(handle_read(place)?.1)).collect(),
            written_midway: (summary.iter())
                .filter_map(|place| {
                    if let MakeTuple(only) = place.view() { Some(handle_read(only.get(0)?)?.1) } else { None }
                })
                .collect(),
            irregular: summary.iter().filter_map(|place| state_of(any::of(place))).collect(),
        }
    }

    pub fn is_written(&self, part: Part) -> bool {
        self.written.iter().any(|written| written.overlaps(part))
    }

    pub fn is_written_midway(&self, part: Part) -> bool {
        self.written_midway.iter().any(|written| written.overlaps(part))
    }

    pub fn writes_handles(&self) -> bool {
        !self.written.is_empty()
    }

    /// Whether views can be built on the collection: each change to it adds or removes one element.
    pub fn is_relation(&self, source: Expr) -> bool {
        match source.view() {
            StateVar(name, ty) => matches!(ty.view(), CollectionType(..)) && !self.irregular.contains(&name),
            KeysOf(..) => true,
            _ => false,
        }
    }
}
