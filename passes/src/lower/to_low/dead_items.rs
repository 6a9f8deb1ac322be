//! Takes private functions that nothing calls and state that nothing reads, which targets warn about, and
//! leaves neither, nor the assignments to that state.
//!
//! ```text
//! state log; fn unused() { .. }  op add(x) { log.add(x); n = n + 1 }   =>   op add(x) { n = n + 1 }
//! ```

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use passmill_framework::{List, Name, Pass, collect, remembered, remembered_each, rewrite};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Effect};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::dead_variables::without_dead_variables;

pub fn drop_dead_items() -> Pass<Item, Item> {
    let description = "Removes the functions that nothing calls, and the state that nothing reads.";
    Pass::whole_program("drop-dead-items", description, |program: List<Item>| {
        let mut items = program.to_vec();
        // Dropping a write can leave a variable unread, and so whatever its value read.
        for round in 0.. {
            let survey = surveyed(&items, round);
            items.retain(|&item| survey.keeps(item));
            let mut changed = false;
            for item in &mut items {
                let swept = survey.sweep(*item);
                changed |= std::mem::replace(item, swept) != swept;
            }
            if !changed {
                break;
            }
        }
        Ok(items)
    })
}

/// All that a survey needs of a function.
#[derive(PartialEq, Eq)]
struct Outline {
    name: Name,
    access: Access,
    effect: Effect,
    mentions: Vec<(Purpose, Vec<Key>)>,
}

type Outlines = Vec<Rc<Option<Outline>>>;

fn surveyed(items: &[Item], round: usize) -> Rc<Survey> {
    let outline = |item: Item| {
        let Function(name, _, access, effect, .., body) = item.view() else { return None };
        Some(Outline { name, access, effect, mentions: mentions(body) })
    };
    let functions = items.iter().filter(|item| matches!(item.view(), Function(..)));
    let outlines: Outlines = remembered_each(functions.copied(), outline);
    // The round's last survey, with what it was made from. Most edits change no outline.
    let last = remembered(round, |_| RefCell::new(None::<(Outlines, Rc<Survey>)>));
    let known = last.take().filter(|(known, _)| *known == outlines);
    let survey = || Rc::new(Survey::of(outlines.iter().flat_map(|outline| &**outline)));
    let survey = known.map_or_else(survey, |(_, survey)| survey);
    last.replace(Some((outlines, Rc::clone(&survey))));
    survey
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

fn mentions(body: Stmt) -> Vec<(Purpose, Vec<Key>)> {
    let keys = |stmt: Stmt| collect!(stmt, low { Invoke(name, ..) => Key::Function(name), StateVar(name, _) => Key::State(name) });
    let found = collect!(body, low {
        stop Assign(place, _) | Insert(place, _) | DictSet(place, ..) | DictDelete(place, _)
            if let Some(state) = root(place) => (Purpose::Write(state), keys(this)),
        stop Perform(call) if let Invoke(callee, ..) = call.view() => (Purpose::Perform(callee), keys(this)),
        Invoke(name, ..) => (Purpose::Other, vec![Key::Function(name)]),
        StateVar(name, _) => (Purpose::Other, vec![Key::State(name)]),
    });
    IndexSet::<_, FxBuildHasher>::from_iter(found).into_iter().collect()
}

/// The state variable that a place lies in.
fn root(place: Expr) -> Option<Name> {
    match place.view() {
        StateVar(name, _) => Some(name),
        GetField(whole, _) | GetPart(whole, _) | Element(whole, _) => root(whole),
        _ => None,
    }
}

#[derive(Default)]
struct Survey {
    live: FxHashSet<Key>,
    harmless: FxHashSet<Name>,
    /// For each state variable, the functions that write it, and what those writes need.
    writes: FxHashMap<Name, Vec<(Name, Vec<Key>)>>,
    /// The functions that hold a statement which has no effect that counts.
    untidy: FxHashSet<Name>,
    /// What each of those has been swept to.
    swept: RefCell<FxHashMap<Item, Item>>,
}

impl Survey {
    fn of<'a>(outlines: impl Iterator<Item = &'a Outline>) -> Survey {
        let (mut survey, mut bodies, mut pending) = (Survey::default(), FxHashMap::default(), Vec::new());
        for Outline { name, access, effect, mentions } in outlines {
            bodies.insert(*name, mentions);
            survey.harmless.extend((*effect != Effect::Writes).then_some(name));
            pending.extend((*access != Access::Private).then_some(Key::Function(*name)));
        }
        while let Some(key) = pending.pop() {
            match key {
                _ if !survey.live.insert(key) => {}
                Key::Function(name) => pending.extend(survey.needs(name, bodies[&name])),
                Key::State(name) => pending
                    .extend(survey.writes.remove(&name).into_iter().flatten().flat_map(|(_, needs)| needs)),
            }
        }
        survey.untidy.extend(survey.writes.values().flatten().map(|(writer, _)| *writer));
        survey
    }

    /// What a function needs, but for its writes to state that is not yet known to be read.
    fn needs(&mut self, function: Name, mentions: &[(Purpose, Vec<Key>)]) -> Vec<Key> {
        let mut needs = Vec::new();
        for (purpose, keys) in mentions {
            match *purpose {
                Purpose::Write(state) if !self.live.contains(&Key::State(state)) => {
                    self.writes.entry(state).or_default().push((function, keys.clone()));
                }
                Purpose::Perform(callee) if self.harmless.contains(&callee) => {
                    self.untidy.insert(function);
                }
                _ => needs.extend(keys),
            }
        }
        needs
    }

    fn is_harmless(&self, call: Expr) -> bool {
        matches!(call.view(), Invoke(name, ..) if self.harmless.contains(&name))
    }

    /// The state variable that a place lies in, if nothing reads it.
    fn unread_root(&self, place: Expr) -> Option<Name> {
        root(place).filter(|name| !self.live.contains(&Key::State(*name)))
    }

    fn keeps(&self, item: Item) -> bool {
        match item.view() {
            Function(name, ..) => self.live.contains(&Key::Function(name)),
            State(name, _) => self.live.contains(&Key::State(name)),
            _ => true,
        }
    }

    fn sweep(&self, item: Item) -> Item {
        if !matches!(item.view(), Function(name, ..) if self.untidy.contains(&name)) {
            return item;
        }
        *self.swept.borrow_mut().entry(item).or_insert_with(|| {
        without_dead_variables(rewrite!(item, low {
            Assign(place, _) | Insert(place, _) | DictSet(place, ..) | DictDelete(place, _) => self.unread_root(place).map(|_| block([])),
            Perform(call) if self.is_harmless(call) => block([]),
        }))
        })
    }
}
