//! What the ops of a spec can write, which decides what a view can hold and still be maintained.

use std::sync::Arc;

use itertools::Itertools;
use passmill_framework::{Branch, List, Name, cases, collect, exists, remembered};
use passmill_ir::analysis::{state_of, whole_of, written_lvalues};
use passmill_ir::type_of;
use passmill_ir::viewed::{self, *};

/// A part of some handles' values: one field, or all.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct HandleField {
    handles: Type,
    field: Option<Selector>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Selector {
    Field(Name),
    Position(u32),
}

impl HandleField {
    pub fn overlaps(self, other: HandleField) -> bool {
        self.handles == other.handles
            && (self.field.is_none() || other.field.is_none() || self.field == other.field)
    }
}

/// The handle and the part that `h.val` or `h.val.f` reads.
pub fn handle_read(expr: Expr) -> Option<(Expr, HandleField)> {
    let (handle, field) = cases!(expr, viewed {
        Deref(handle, _) => (handle, None),
        GetField(Deref(handle, _), name) => (handle, Some(Selector::Field(name))),
        GetPart(Deref(handle, _), at) => (handle, Some(Selector::Position(at))),
        _ => return None,
    });
    Some((handle, HandleField { handles: type_of(handle), field }))
}

/// The read of a handle's part that an lvalue lies in.
pub fn enclosing_read(lvalue: Expr) -> Option<Expr> {
    if handle_read(lvalue).is_some() { Some(lvalue) } else { enclosing_read(whole_of(lvalue)?) }
}

/// The part of a handle that an lvalue lies in.
pub fn enclosing_part(lvalue: Expr) -> Option<HandleField> {
    Some(handle_read(enclosing_read(lvalue)?)?.1)
}

/// Every read through a handle, outermost first. Views are not entered.
pub fn handle_reads(node: impl Branch<Lang = Lang>) -> Vec<(Expr, HandleField)> {
    let outermost = collect!(node, viewed {
        stop View(..),
        stop Deref(..) | GetField(Deref(..), _) | GetPart(Deref(..), _) => handle_read(this),
    });
    outermost
        .into_iter()
        .flatten()
        .flat_map(|read| std::iter::once(read).chain(handle_reads(read.0)))
        .collect()
}

/// The parts of handles that some op writes, and the collections that are changed from inside.
#[derive(PartialEq, Eq, Hash)]
pub struct WriteSummary {
    written: Vec<HandleField>,
    /// Those that an op writes beside something else, so that they have values which no query sees together.
    written_midway: Vec<HandleField>,
    /// The collections that an op may add a row to and then take it from again.
    with_transient_rows: Vec<Expr>,
    /// The collections in which an op writes an element in place.
    edited_inside: Vec<Name>,
    maps: Vec<Expr>,
}

impl WriteSummary {
    pub fn of(program: List<Item>) -> Arc<WriteSummary> {
        let ops: List<Item> =
            program.iter().filter(|item| matches!(item.view(), Op(..) | IsMap(..))).collect();
        Arc::clone(&remembered(ops, |ops| Arc::new(WriteSummary::of_ops(ops))))
    }

    fn of_ops(ops: List<Item>) -> WriteSummary {
        let (mut all, mut midway, mut with_transient_rows) = (Vec::new(), Vec::new(), Vec::new());
        for op in ops {
            let lvalues = written_lvalues(op);
            let loops = exists!(op, viewed { ForEach(..) | While(..) => true });
            if lvalues.len() > 1 || loops {
                midway.extend(&lvalues);
                let steps = collect!(op, viewed {
                    Insert(lvalue @ StateVar(..), _) | InsertFront(lvalue @ StateVar(..), _) => (lvalue, true),
                    Assign(lvalue @ StateVar(..), _) => (lvalue, true),
                    Delete(lvalue, _) | DeleteFront(lvalue) | DeleteBack(lvalue) => (lvalue, false),
                });
                let mut added = rustc_hash::FxHashSet::from_iter(
                    steps.iter().filter(|step| loops && step.1).map(|step| step.0),
                );
                for (lvalue, adds) in steps {
                    if adds {
                        added.insert(lvalue);
                    } else if added.contains(&lvalue) {
                        with_transient_rows.push(lvalue);
                    }
                }
            }
            all.extend(lvalues);
        }
        let parts = |lvalues: &[Expr]| lvalues.iter().copied().filter_map(enclosing_part).unique().collect();
        let edited_inside = all.iter().filter_map(|lvalue| state_of(whole_of(*lvalue)?)).unique().collect();
        WriteSummary {
            written: parts(&all),
            written_midway: parts(&midway),
            with_transient_rows: with_transient_rows.into_iter().unique().collect(),
            edited_inside,
            maps: collect!(ops, viewed { stop IsMap(name, ty) => state_var(name, ty), stop Op(..) }),
        }
    }

    pub fn is_written(&self, part: HandleField) -> bool {
        self.written.iter().any(|written| written.overlaps(part))
    }

    pub fn is_written_midway(&self, part: HandleField) -> bool {
        self.written_midway.iter().any(|written| written.overlaps(part))
    }

    /// Whether the collection can hold, during an op, a row that no query sees.
    pub fn has_transient_rows(&self, collection: Expr) -> bool {
        self.with_transient_rows.contains(&collection)
    }

    /// Whether no two of the collection's pairs ever have one first part.
    pub fn is_map(&self, collection: Expr) -> bool {
        self.maps.contains(&collection)
    }

    pub fn writes_handles(&self) -> bool {
        !self.written.is_empty()
    }

    /// Whether views can be built on the collection: each change to it adds or removes one element.
    pub fn is_relation(&self, source: Expr) -> bool {
        match source.view() {
            StateVar(name, ty) => {
                matches!(ty.view(), CollectionType(..)) && !self.edited_inside.contains(&name)
            }
            KeysOf(..) => true,
            _ => false,
        }
    }
}
