//! Sorts the occurrences of values into classes, and finds the step before which each class is computed.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Control, Locations, Node, Placement, Program, USUAL};
use crate::origin::Origin;

const WORTH_A_NAME: u32 = 2;

/// Occurrences of a value that all give the same result.
pub(super) struct Class<Value> {
    pub value: Value,
    /// The number of its nodes, which is more than that of any part.
    pub size: usize,
    /// The step before which it is computed.
    pub home: usize,
    /// The step that holds each occurrence.
    pub users: SmallVec<[usize; 2]>,
    /// That of all the occurrences.
    pub origin: Origin,
    /// The position of `home` on the path.
    depth: usize,
}

/// A step on the way to the current one, and what a value crosses to get above it.
struct Link {
    step: usize,
    writes: Locations,
    exits: bool,
    /// How the way goes through it; `Always`, if it goes past.
    control: Control,
}

/// A value with a summary of its operands, which follow it in a list.
#[derive(Clone, Copy)]
struct Occurrence<Value> {
    value: Value,
    size: usize,
    reads: Locations,
    cost: u32,
    can_fail: bool,
    pinned: bool,
    is_lazy: bool,
}

struct Placer<'a, P: Program> {
    program: &'a mut P,
    placement: Placement,
    /// The steps that have run whenever the current one does, which is the last.
    path: Vec<Link>,
    classes: Vec<Class<P::Value>>,
    known: FxHashMap<P::Value, SmallVec<[usize; 2]>>,
    /// Room for the occurrences in one value.
    occurrences: Vec<Occurrence<P::Value>>,
}

pub(super) fn classes<P: Program>(
    program: &mut P,
    tree: &[Node<P>],
    placement: Placement,
) -> Vec<Class<P::Value>> {
    let mut placer = Placer {
        program,
        placement,
        path: Vec::with_capacity(USUAL),
        classes: Vec::with_capacity(USUAL),
        known: FxHashMap::with_capacity_and_hasher(USUAL, Default::default()),
        occurrences: Vec::with_capacity(USUAL),
    };
    placer.region(tree);
    placer.classes
}

impl<P: Program> Placer<'_, P> {
    fn region(&mut self, nodes: &[Node<P>]) {
        let outer = self.path.len();
        for node in nodes {
            let (depth, control) = (self.path.len(), node.facts.control);
            let writes = if let Control::Loop | Control::TestedLoop = control {
                node.all_writes
            } else {
                node.facts.writes
            };
            self.path.push(Link { step: node.id, writes, exits: false, control });
            for &value in &node.facts.values {
                let mut occurrences = std::mem::take(&mut self.occurrences);
                occurrences.clear();
                self.summarize(value, false, &mut occurrences);
                let repeats = control == Control::TestedLoop && self.placement != Placement::Late;
                self.place(&occurrences, depth, repeats);
                self.occurrences = occurrences;
            }
            node.bodies.iter().for_each(|body| self.region(body));
            self.path[depth] = Link {
                step: node.id,
                writes: node.all_writes,
                exits: node.any_exits,
                control: Control::Always,
            };
        }
        self.path.truncate(outer);
    }

    fn summarize(
        &mut self,
        value: P::Value,
        is_lazy: bool,
        list: &mut Vec<Occurrence<P::Value>>,
    ) -> Occurrence<P::Value> {
        let (at, facts) = (list.len(), self.program.value(value));
        let (reads, cost, can_fail, pinned) = (facts.reads, facts.cost, facts.can_fail, facts.pinned);
        let mut whole = Occurrence { value, size: 1, reads, cost, can_fail, pinned, is_lazy };
        list.push(whole);
        if facts.operands.is_empty() {
            return whole;
        }
        for (position, &operand) in facts.operands.iter().enumerate() {
            let part = self.summarize(operand, is_lazy || position >= facts.strict, list);
            whole.size += part.size;
            whole.reads = whole.reads | part.reads;
            whole.cost += part.cost;
            whole.can_fail |= part.can_fail;
            whole.pinned |= part.pinned;
        }
        list[at] = whole;
        whole
    }

    /// Locations the values in a list, which the step at that depth computes: once, or as a loop's test.
    fn place(&mut self, mut list: &[Occurrence<P::Value>], depth: usize, repeats: bool) {
        while let [first, ..] = *list {
            let (parts, rest) = list[1..].split_at(first.size - 1);
            let classes = self.classes.len();
            if first.cost >= WORTH_A_NAME
                && let Some(depth) = self.place_whole(first, depth, repeats)
            {
                self.place(parts, depth, repeats && self.classes.len() == classes);
            }
            list = rest;
        }
    }

    /// Gives the depth at which the value's operands are computed, unless it is known already.
    fn place_whole(
        &mut self,
        occurrence: Occurrence<P::Value>,
        depth: usize,
        repeats: bool,
    ) -> Option<usize> {
        let Occurrence { value, size, reads, .. } = occurrence;
        let user = &self.path[depth];
        let varies = user.control == Control::TestedLoop && user.writes.meets(reads);
        if occurrence.pinned || varies || !self.program.can_name(value) {
            return Some(depth);
        }
        let is_current = |class: &Class<P::Value>| {
            class.depth <= depth
                && self.path[class.depth].step == class.home
                && !self.path[class.depth..depth].iter().rev().any(|link| link.writes.meets(reads))
        };
        let known = self
            .known
            .get(&value)
            .into_iter()
            .flatten()
            .rev()
            .find(|&&class| is_current(&self.classes[class]));
        if let Some(&class) = known {
            self.classes[class].users.push(user.step);
            self.classes[class].origin |= Origin::of(value);
            return None;
        }
        if occurrence.is_lazy {
            return Some(depth);
        }
        let home = self.home(occurrence, depth);
        let users = smallvec![user.step; 1 + usize::from(repeats)];
        self.known.entry(value).or_default().push(self.classes.len());
        self.classes.push(Class {
            value,
            size,
            home: self.path[home].step,
            users,
            origin: Origin::of(value),
            depth: home,
        });
        Some(home)
    }

    fn home(&self, occurrence: Occurrence<P::Value>, depth: usize) -> usize {
        let can_cross = |link: &Link| {
            let is_guard = link.exits || link.control != Control::Always;
            !link.writes.meets(occurrence.reads)
                && link.control != Control::Branch
                && !(is_guard && occurrence.can_fail)
        };
        let reachable = (0..depth).rev().take_while(|&above| can_cross(&self.path[above]));
        match self.placement {
            Placement::Early => reachable.last(),
            Placement::Late => None,
            Placement::Smart => reachable.filter(|&above| self.path[above].control != Control::Always).last(),
        }
        .unwrap_or(depth)
    }
}
