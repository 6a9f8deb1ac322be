//! Takes private functions that nothing calls and state that nothing reads, which targets warn about, and
//! leaves neither, nor the assignments to that state.
//!
//! ```text
//! state log; fn unused() { .. }  op add(x) { log.add(x); n = n + 1 }   =>   op add(x) { n = n + 1 }
//! ```

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use passmill_framework::{List, Map, Name, Pass, ask, exists, fold, remembered, remembered_each, rewrite};
use passmill_ir::analysis::state_of;
use passmill_ir::build::with_body;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Cursor, Effect, container_name};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::dead_variables::without_dead_variables;

pub fn drop_dead_items() -> Pass<Item, Item> {
    let description = "Removes the functions that nothing calls, and the state that nothing reads.";
    Pass::whole_program("drop-dead-items", description, |program: List<Item>| {
        let mut items = program.to_vec();
        // Dropping a write can leave a variable unread, and so whatever its value read.
        loop {
            // Most edits change no outline, and so need no new survey.
            let outlines = remembered_each(items.iter().copied(), outline);
            let live = ask(survey, outlines.iter().filter_map(|outline| Option::clone(outline)).collect());
            let mut changed = false;
            items.retain_mut(|item| {
                let Some(new) = swept(*item, &live) else { return false };
                changed |= std::mem::replace(item, new) != new;
                true
            });
            if !changed {
                let types = items.iter().filter_map(|item| match item.view() {
                    State(_, ty) | ContainerField(.., ty) => container_name(ty),
                    _ => None,
                });
                let types: Vec<Name> = types.collect();
                items.retain(|item| !matches!(item.view(), Container(name, _) if !types.contains(&name) && Cursor::named(name).is_none()));
                return Ok(items);
            }
        }
    })
}

/// All that a survey needs of a function.
#[derive(PartialEq, Eq, Hash)]
struct Outline {
    name: Name,
    access: Access,
    /// Whether a call that gives nothing can go.
    is_harmless: bool,
    mentions: Vec<(Purpose, Key)>,
}

fn outline(item: Item) -> Option<Arc<Outline>> {
    let Function(name, _, access, effect, .., body) = item.view() else { return None };
    let is_harmless = effect != Effect::Writes && !exists!(body, low { Refuse(_) => true });
    let mut mentions = mentions(body);
    // The back end's iterator reads it.
    mentions.extend(Cursor::named(name).map(|cursor| (Purpose::Other, Key::State(cursor.item()))));
    Some(Arc::new(Outline { name, access, is_harmless, mentions }))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Function(Name),
    State(Name),
}

/// Why code names a function or a state variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    Write(Name),
    Perform(Name),
    Other,
}

fn mentions(body: Stmt) -> Vec<(Purpose, Key)> {
    fn add(stmt: Stmt, purpose: Purpose, found: &mut IndexSet<(Purpose, Key), FxBuildHasher>) {
        let is_open = purpose == Purpose::Other;
        fold!(stmt, (), |(), ()| (), low {
            stop Assign(lvalue, _) | Insert(lvalue, _) | DictSet(lvalue, ..) | DictDelete(lvalue, _)
                if is_open && let Some(state) = state_of(lvalue) => add(this, Purpose::Write(state), found),
            stop Perform(Invoke(callee, ..)) if is_open => add(this, Purpose::Perform(callee), found),
            Invoke(name, ..) => _ = found.insert((purpose, Key::Function(name))),
            StateVar(name, _) | FieldOf(_, name, _) => _ = found.insert((purpose, Key::State(name))),
        })
    }
    let mut found = IndexSet::with_capacity_and_hasher(14, FxBuildHasher);
    add(body, Purpose::Other, &mut found);
    found.into_iter().collect()
}

/// What stays. With each function are the purposes of its statements that have no effect that counts.
type Live = Map<Key, Vec<Purpose>>;

fn survey(outlines: Vec<Arc<Outline>>) -> Live {
    let functions: FxHashMap<Name, &Outline> =
        outlines.iter().map(|outline| (outline.name, &**outline)).collect();
    let is_harmless = |callee| functions.get(&callee).is_some_and(|callee| callee.is_harmless);
    let roots = outlines.iter().filter(|outline| outline.access != Access::Private);
    let mut pending: Vec<Key> = roots.map(|outline| Key::Function(outline.name)).collect();
    let mut live = IndexMap::<Key, Vec<Purpose>, FxBuildHasher>::default();
    // For each state variable that is not yet known to be read, the functions that write it and what they need to.
    let mut writes = FxHashMap::<Name, Vec<(Key, Key)>>::default();
    while let Some(key) = pending.pop() {
        if live.contains_key(&key) {
            continue;
        }
        let mut idle = Vec::new();
        match key {
            Key::State(name) => {
                pending.extend(writes.remove(&name).into_iter().flatten().map(|(_, need)| need))
            }
            Key::Function(name) => {
                for &(purpose, need) in &functions[&name].mentions {
                    match purpose {
                        Purpose::Write(state) if !live.contains_key(&Key::State(state)) => {
                            writes.entry(state).or_default().push((key, need));
                        }
                        Purpose::Perform(callee) if is_harmless(callee) => idle.push(purpose),
                        _ if live.contains_key(&need) => {}
                        _ => pending.push(need),
                    }
                }
            }
        }
        live.insert(key, idle);
    }
    for (state, writers) in writes {
        writers.iter().for_each(|(writer, _)| live[writer].push(Purpose::Write(state)));
    }
    live.into_iter().collect()
}

/// What is left of an item.
fn swept(item: Item, live: &Live) -> Option<Item> {
    match item.view() {
        State(name, _) | ContainerField(name, ..) => live.contains_key(&Key::State(name)).then_some(item),
        Function(name, .., body) => Some(match live.get(&Key::Function(name))? {
            idle if idle.is_empty() => item,
            idle => with_body(item, *remembered((body, idle.clone()), without)),
        }),
        _ => Some(item),
    }
}

fn without((body, idle): (Stmt, Vec<Purpose>)) -> Stmt {
    without_dead_variables(rewrite!(body, low {
        Assign(lvalue, _) | Insert(lvalue, _) | DictSet(lvalue, ..) | DictDelete(lvalue, _)
            if state_of(lvalue).is_some_and(|state| idle.contains(&Purpose::Write(state))) => block([]),
        Perform(Invoke(callee, ..)) if idle.contains(&Purpose::Perform(callee)) => block([]),
    }))
}
