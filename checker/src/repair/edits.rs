//! The changes that a repair makes to the world, and which of them it may not make.

use itertools::Itertools;

use super::history::{Batch, Edit};
use super::repairer::{Done, Repairer};
use super::terms::{Path, Term};
use crate::domain::World;
use crate::domain::{SMALL, Shape, ShapeId};
use passmill_interpreter::Value;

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
        self.edits.pending_deletes.push(element.clone());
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

    /// Removes the pending deletes, and then what a Set or Map holds twice.
    pub(super) fn finish_edits(&mut self) {
        self.edits.version += 1;
        let mut pending_deletes = std::mem::take(&mut self.edits.pending_deletes);
        pending_deletes.sort_by(|a, b| b.cmp(a));
        for element in pending_deletes.into_iter().dedup() {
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

    /// The value to change, unless that is forbidden or would undo a repair that is still tabu.
    fn edit(&mut self, path: &Path, edit: Edit, opposite: Edit) -> Option<&mut Value> {
        let (edits, inputs) = (&self.edits, self.world.inputs.len());
        let is_inside = |Batch { collection, from, first_handle }: &Batch| {
            path[0] >= inputs + first_handle
                || path.strip_prefix(&collection[..]).is_some_and(|rest| rest.first() >= Some(from))
        };
        let undoes = (edits.earlier.get(&(path.clone(), opposite))).is_some_and(|(repair, condition)| {
            edits.repairs - repair <= edits.tenure && *condition != edits.condition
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
