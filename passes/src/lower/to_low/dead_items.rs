//! Takes private functions that nothing calls and state that nothing reads, which targets warn about, and
//! leaves neither, nor the assignments to that state.
//!
//! ```text
//! state log; fn unused() { .. }  op add(x) { log.add(x); n = n + 1 }   =>   op add(x) { n = n + 1 }
//! ```

use std::iter::zip;

use indexmap::IndexSet;
use passmill_framework::{List, Name, Outlined, Pass, exists, fold, rewrite, summarized};
use passmill_ir::analysis::state_of;
use passmill_ir::build::with_body;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Cursor, Effect, container_name};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::dead_variables::without_dead_variables;

pub fn drop_dead_items() -> Pass<Item, Item> {
    let description = "Removes the functions that nothing calls, and the state that nothing reads.";
    Pass::whole_program("drop-dead-items", description, |program: List<Item>| {
        let fates = summarized(program, outline, sweep);
        let fate = |(item, fate): (Item, &Fate)| match fate {
            Fate::Kept => Some(item),
            Fate::Trimmed(new, _) => Some(*new),
            Fate::Dropped => None,
        };
        Ok(Vec::from_iter(program.iter().zip(&*fates).filter_map(fate)))
    })
}

enum Fate {
    Kept,
    /// A function that has lost statements.
    Trimmed(Item, Option<Outline>),
    Dropped,
}

fn sweep(items: &[Outlined<Item, Option<Outline>>]) -> Vec<Fate> {
    fn current<'a>(old: &'a Option<Outline>, fate: &'a Fate) -> Option<&'a Outline> {
        match fate {
            Fate::Kept => old.as_ref(),
            Fate::Trimmed(_, new) => new.as_ref(),
            Fate::Dropped => None,
        }
    }
    let mut fates = Vec::from_iter(items.iter().map(|_| Fate::Kept));
    // Dropping a write can leave a variable unread, and so whatever its value read.
    loop {
        let live = survey(zip(items, &fates).filter_map(|(item, fate)| current(item, fate)).collect());
        let mut is_trimmed = false;
        for (item, fate) in zip(items, &mut fates) {
            let Some(function) = current(item, fate) else { continue };
            match live.get(&Key::Function(function.name)) {
                None => *fate = Fate::Dropped,
                Some(idle) if idle.is_empty() => {}
                Some(idle) => {
                    let old = if let Fate::Trimmed(old, _) = fate { *old } else { item.item() };
                    let new = without(old, idle);
                    is_trimmed |= new != old;
                    *fate = Fate::Trimmed(new, outline(new));
                }
            }
        }
        if !is_trimmed {
            let declarations = zip(items, &mut fates).filter(|(item, _)| item.is_none());
            drop_declarations(declarations.map(|(item, fate)| (item.item(), fate)).collect(), &live);
            return fates;
        }
    }
}

fn drop_declarations(declarations: Vec<(Item, &mut Fate)>, live: &Live) {
    let is_live = |name| live.contains_key(&Key::State(name));
    let held = FxHashSet::from_iter(declarations.iter().filter_map(|(item, _)| match item.view() {
        State(name, ty) | ContainerField(name, .., ty) if is_live(name) => container_name(ty),
        _ => None,
    }));
    for (item, fate) in declarations {
        match item.view() {
            State(name, _) | ContainerField(name, ..) if !is_live(name) => *fate = Fate::Dropped,
            Container(name, _) if !held.contains(&name) && !Cursor::is_container(name) => {
                *fate = Fate::Dropped
            }
            _ => {}
        }
    }
}

/// All that a survey needs of a function.
#[derive(PartialEq)]
struct Outline {
    name: Name,
    access: Access,
    /// Whether a call that gives nothing can go.
    is_harmless: bool,
    mentions: Vec<(Purpose, Key)>,
}

fn outline(item: Item) -> Option<Outline> {
    let Function(name, _, access, effect, .., body) = item.view() else { return None };
    let is_harmless = effect != Effect::Writes && !exists!(body, low { Refuse(_) => true });
    let mut mentions = mentions(body);
    // The back end's iterator reads it.
    mentions.extend(Cursor::named(name).map(|cursor| (Purpose::Other, Key::State(cursor.item()))));
    Some(Outline { name, access, is_harmless, mentions })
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
type Live = FxHashMap<Key, Vec<Purpose>>;

fn survey(outlines: Vec<&Outline>) -> Live {
    let functions: FxHashMap<Name, &Outline> =
        outlines.iter().map(|outline| (outline.name, *outline)).collect();
    let is_harmless = |callee| functions.get(&callee).is_some_and(|callee| callee.is_harmless);
    let roots = outlines.iter().filter(|outline| outline.access != Access::Private);
    let mut pending: Vec<Key> = roots.map(|outline| Key::Function(outline.name)).collect();
    let mut live = Live::default();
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
        writers.iter().for_each(|(writer, _)| live.entry(*writer).or_default().push(Purpose::Write(state)));
    }
    live
}

fn without(function: Item, idle: &[Purpose]) -> Item {
    let Function(.., body) = function.view() else { return function };
    let body = rewrite!(body, low {
        Assign(lvalue, _) | Insert(lvalue, _) | DictSet(lvalue, ..) | DictDelete(lvalue, _)
            if state_of(lvalue).is_some_and(|state| idle.contains(&Purpose::Write(state))) => block([]),
        Perform(Invoke(callee, ..)) if idle.contains(&Purpose::Perform(callee)) => block([]),
    });
    with_body(function, without_dead_variables(body))
}
