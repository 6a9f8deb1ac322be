//! Binds each class that is shared or has moved, and has its users refer to it.

use rustc_hash::FxHashMap;

use super::place::Class;
use super::{Node, Program};
use crate::origin::Origin;

/// Pairs of a value and its variable, by step.
type ByStep<Value> = FxHashMap<usize, Vec<[Value; 2]>>;

pub(super) fn with_names<P: Program>(
    program: &mut P,
    tree: &[Node<P>],
    mut classes: Vec<Class<P::Value>>,
) -> Option<P::Step> {
    classes.retain(|class| class.users[..] != [class.home]);
    if classes.is_empty() {
        return None;
    }
    // A part is bound before what holds it.
    classes.sort_by_key(|class| (class.home, class.size));
    let (mut bound, mut used) = (FxHashMap::<_, Vec<_>>::default(), ByStep::default());
    for class in classes {
        let named = [class.value, program.variable(class.value)];
        bound.entry(class.home).or_default().push((named, class.origin));
        class.users.into_iter().for_each(|user| used.entry(user).or_default().push(named));
    }
    let mut touched: Vec<usize> = bound.keys().chain(used.keys()).copied().collect();
    touched.sort_unstable();
    Some(region(program, tree, &Names { bound, used, touched }))
}

struct Names<Value> {
    bound: FxHashMap<usize, Vec<([Value; 2], Origin)>>,
    used: ByStep<Value>,
    /// The steps that are in either, in order.
    touched: Vec<usize>,
}

fn region<P: Program>(program: &mut P, nodes: &[Node<P>], all: &Names<P::Value>) -> P::Step {
    let mut reversed = Vec::with_capacity(nodes.len());
    for node in nodes.iter().rev() {
        let next_touched = all.touched.get(all.touched.partition_point(|&id| id < node.id));
        if next_touched.is_none_or(|&id| id >= node.end) {
            reversed.push(node.step);
            continue;
        }
        let names = all.used.get(&node.id).map_or(&[][..], Vec::as_slice);
        let bodies = node.bodies.iter().map(|body| region(program, body, all)).collect();
        let origin = Origin::of(node.step).enter();
        reversed.push(program.rebuild(node.step, names, bodies));
        drop(origin);
        for &(named, origin) in all.bound.get(&node.id).into_iter().flatten().rev() {
            let rest = program.sequence(reversed.drain(..).rev().collect());
            let parts: Vec<_> = names.iter().copied().filter(|[value, _]| *value != named[0]).collect();
            let _origin = origin.enter();
            reversed.push(program.bind(named, &parts, rest));
        }
    }
    reversed.reverse();
    program.sequence(reversed)
}
