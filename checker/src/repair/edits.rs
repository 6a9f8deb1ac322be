//! The changes that a repair makes to the world, and which of them it may not make.

use itertools::Itertools;
use passmill_ir::any::Expr;
use rustc_hash::FxHashMap;

use super::terms::{Path, Term};
use super::{Done, Repairer};
use crate::domain::{SMALL, Shape, ShapeId};
use crate::trial::World;
use passmill_interpreter::Value;

const MOST_REMEMBERED: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Edit {
    Write,
    Grow,
    Shrink,
}

/// The elements of a collection from some position on, and the handles that were made with them.
#[derive(Clone)]
struct Batch {
    collection: Path,
    from: usize,
    first_handle: usize,
}

#[derive(Default)]
pub struct Edits {
    /// Counts every change, so that a value is known to be stale.
    pub version: u64,
    /// How many repairs have been kept, and what the one in progress is for.
    repairs: usize,
    condition: Option<Expr>,
    /// The edits of the repairs that were kept, each with its number and condition.
    earlier: FxHashMap<(Path, Edit), (usize, Option<Expr>)>,
    /// How many of the last repairs may not be undone.
    respected: usize,
    made: Vec<(Path, Edit)>,
    /// Elements go only when the repair ends, so that paths stay valid.
    doomed: Vec<Path>,
    newest: Option<Batch>,
    /// All that may be written, for now.
    confined: Option<Batch>,
    is_forbidden: bool,
    /// How many values have been made up.
    invented: usize,
}

impl Edits {
    pub fn forget(&mut self) {
        *self = Edits { version: self.version, ..Edits::default() };
    }

    pub fn begin(&mut self, condition: Expr, respected: usize) {
        (self.condition, self.respected) = (Some(condition), respected);
    }

    /// Ends the repair in progress, and gives what it did.
    pub fn take(&mut self) -> Made {
        Made(std::mem::take(&mut self.made))
    }

    pub fn keep(&mut self, Made(made): Made) {
        // Nothing undoes a change to many rows one row at a time.
        let edits = made.into_iter().take(MOST_REMEMBERED);
        self.earlier.extend(edits.map(|edit| (edit, (self.repairs, self.condition))));
        self.repairs += 1;
    }
}

pub struct Made(Vec<(Path, Edit)>);

impl Made {
    pub fn deletes(&self) -> bool {
        self.0.iter().any(|(_, edit)| *edit == Edit::Shrink)
    }

    /// The inputs and handles that were edited.
    pub fn roots(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|(path, _)| path[0]).dedup()
    }
}

impl Repairer<'_> {
    pub(super) fn restore(&mut self, world: World) {
        self.world = world;
        self.edits.version += 1;
    }

    pub(super) fn read(&self, path: &[usize]) -> Option<&Value> {
        let World { inputs, heap, .. } = &self.world;
        let root = inputs.get(path[0]).or_else(|| heap.get(path[0] - inputs.len()))?;
        path[1..].iter().try_fold(root, |whole, at| match whole {
            Value::Parts(parts) => parts.get(*at),
            _ => whole.elements().get(*at),
        })
    }

    pub(super) fn write(&mut self, path: &Path, value: Value) -> Done {
        let value_there = self.edit(path, Edit::Write, Edit::Write)?;
        *value_there =
            if let Value::Collection(kind, _) = value_there { value.as_kind(*kind) } else { value };
        Some(())
    }

    /// Adds made-up elements to a stored collection, and gives their positions.
    pub(super) fn append(
        &mut self,
        path: &Path,
        shape: ShapeId,
        count: usize,
    ) -> Option<std::ops::Range<usize>> {
        self.effort += count as u64;
        let (from, first_handle) = (self.read(path)?.elements().len(), self.world.heap.len());
        self.edit(path, Edit::Grow, Edit::Shrink).filter(|_| count > 0)?;
        let added: Vec<Value> =
            (0..count).map(|_| if count == 1 { self.unused(shape) } else { self.invent(shape) }).collect();
        self.value_at(path).elements_mut().extend(added);
        self.edits.newest = Some(Batch { collection: path.clone(), from, first_handle });
        Some(from..from + count)
    }

    pub(super) fn delete(&mut self, element: &Path) -> Done {
        self.edit(&element[..element.len() - 1].into(), Edit::Shrink, Edit::Grow)?;
        self.edits.doomed.push(element.clone());
        Some(())
    }

    /// Makes a test true, if it can by changing only the elements that were added last.
    pub(super) fn satisfy_by_newest(&mut self, test: &Term) -> Done {
        let newest = self.edits.newest.clone();
        let outer = std::mem::replace(&mut self.edits.confined, newest.clone());
        let done = self.satisfy(test, true);
        self.edits.confined = outer;
        let done = done.or_else(|| self.satisfy(test, true));
        self.edits.newest = newest;
        done
    }

    /// Runs `inside` so that it succeeds only where nothing needs to change.
    pub(super) fn without_edits(&mut self, inside: impl FnOnce(&mut Self) -> Done) -> Done {
        let outer = std::mem::replace(&mut self.edits.is_forbidden, true);
        let done = inside(self);
        self.edits.is_forbidden = outer;
        done
    }

    /// Some value of a shape: most often one that the world does not hold yet.
    pub(super) fn unused(&mut self, shape: ShapeId) -> Value {
        if self.random.one_in(4) { self.random.draw(shape) } else { self.invent(shape) }
    }

    /// Removes what is doomed, and then what a Set or Map holds twice.
    pub(super) fn finish_edits(&mut self) {
        self.edits.version += 1;
        let mut doomed = std::mem::take(&mut self.edits.doomed);
        doomed.sort_by(|a, b| b.cmp(a));
        for element in doomed.into_iter().dedup() {
            if let (Some(_), Some((at, collection))) = (self.read(&element), element.split_last()) {
                self.value_at(collection).elements_mut().remove(*at);
            }
        }
        let roots = self.edits.made.iter().map(|(path, _)| path[0]).sorted().dedup();
        for root in roots {
            let domain = self.domain;
            let shape = domain
                .inputs
                .get(root)
                .copied()
                .unwrap_or_else(|| self.world.vals[root - domain.inputs.len() - 1]);
            domain.drop_all_repeats(self.value_at(&[root]), shape);
        }
    }

    /// A value whose parts all differ, from each other and from those invented before, as far as their types allow.
    fn invent(&mut self, shape: ShapeId) -> Value {
        let domain = self.domain;
        self.edits.invented += 1;
        let n = SMALL + self.edits.invented;
        match &domain.shapes[shape] {
            Shape::Parts(parts) => Value::tuple(parts.iter().map(|(part, _)| self.invent(*part))),
            Shape::Handle { val, .. } => self.world.new_handle(domain.nth(*val, n), *val),
            Shape::Collection { .. } => domain.nth(shape, 0),
            Shape::Scalar(_) => domain.nth(shape, n),
        }
    }

    /// The value to change, unless that is forbidden or would undo a repair that is respected.
    fn edit(&mut self, path: &Path, edit: Edit, opposite: Edit) -> Option<&mut Value> {
        let (edits, inputs) = (&self.edits, self.world.inputs.len());
        let is_inside = |Batch { collection, from, first_handle }: &Batch| {
            path[0] >= inputs + first_handle
                || path.strip_prefix(&collection[..]).is_some_and(|rest| rest.first() >= Some(from))
        };
        let undoes = (edits.earlier.get(&(path.clone(), opposite))).is_some_and(|(repair, condition)| {
            edits.repairs - repair <= edits.respected && *condition != edits.condition
        });
        if undoes || edits.is_forbidden || !edits.confined.as_ref().is_none_or(is_inside) || self.is_spent() {
            return None;
        }
        self.read(path)?;
        self.edits.made.push((path.clone(), edit));
        self.edits.version += 1;
        Some(self.value_at(path))
    }

    fn value_at(&mut self, path: &[usize]) -> &mut Value {
        let World { inputs, heap, .. } = &mut self.world;
        let root =
            if path[0] < inputs.len() { &mut inputs[path[0]] } else { &mut heap[path[0] - inputs.len()] };
        path[1..].iter().fold(root, |whole, at| match whole {
            Value::Parts(_) => &mut whole.parts_mut()[*at],
            _ => &mut whole.elements_mut()[*at],
        })
    }
}
