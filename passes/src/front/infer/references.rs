//! What each item needs to see, so that an edit redoes only the items that it concerns.

use passmill_framework::near_miss::nearest;
use passmill_framework::{List, Name, collect, first_equal, free_names, remembered};
use passmill_ir::analysis::reachable;
use passmill_ir::surface::{self, *};
use rustc_hash::FxBuildHasher;

type IndexMap<K, V> = indexmap::IndexMap<K, V, FxBuildHasher>;
type IndexSet<T> = indexmap::IndexSet<T, FxBuildHasher>;

/// How many unknown names get a suggestion, as each is compared with every name.
const SUGGESTIONS: usize = crate::front::limits::ERRORS_SHOWN;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct References {
    /// Every type of the spec.
    pub types: List<Item>,
    /// The state, constants and methods that the item reaches through calls. For a name that nothing has, the
    /// items that may have been meant.
    pub others: List<Item>,
}

pub fn with_references(program: List<Item>) -> Vec<(Item, References)> {
    let (mut types, mut states, mut functions) =
        (IndexSet::default(), IndexMap::default(), IndexMap::default());
    let mut ops = IndexMap::default();
    for item in program {
        match item.view() {
            Alias(..) | HandleDef(..) => drop(types.insert(item)),
            State(name, _) | Const(name, _) => drop(states.insert(name, item)),
            Query(name, ..) | Extern(name, ..) => drop(functions.insert(name, item)),
            Op(name, ..) => {
                ops.insert(name, item);
                functions.entry(name).or_insert(item);
            }
            _ => {}
        }
    }
    types.extend(unnamed_enums(program));
    let types: List<Item> = first_equal(types.into_iter().collect());
    let cases: IndexSet<Name> =
        collect!(program, surface { EnumType(cases) => cases }).into_iter().flatten().collect();

    let mut suggestions = 0;
    let mut find = |name: Name, own: &IndexMap<Name, Item>, other: &IndexMap<Name, Item>| {
        own.get(&name).or(other.get(&name)).copied().or_else(|| {
            suggestions += 1;
            let candidates = own.keys().filter(|_| suggestions <= SUGGESTIONS).map(|name| name.as_str());
            own.get(&Name::new(nearest(name.as_str(), candidates)?)).copied()
        })
    };
    let mut direct = |item: Item| -> Vec<Item> {
        let (read, called) =
            &*remembered(item, |item| (free_names(item), collect!(item, surface { Apply(name, _) => name })));
        let read = read.iter().copied().filter(|name| states.contains_key(name) || !cases.contains(name));
        let mut found: Vec<_> = read.filter_map(|name| find(name, &states, &functions)).collect();
        found.extend(called.iter().filter_map(|&name| find(name, &functions, &states)));
        found.extend(called.iter().filter_map(|name| ops.get(name)));
        found
    };
    let direct: IndexMap<Item, Vec<Item>> = program.iter().map(|item| (item, direct(item))).collect();
    let context = |item: Item| {
        let reached = reachable(direct[&item].iter().copied(), |callee| direct[&callee].iter().copied());
        References { types, others: reached.into_iter().collect() }
    };
    program.iter().map(|item| (item, context(item))).collect()
}

/// An alias for each enum, since its cases are in scope wherever it is written.
pub fn unnamed_enums(program: List<Item>) -> impl Iterator<Item = Item> {
    let enums: IndexSet<Type> = collect!(program, surface { EnumType(_) => this }).into_iter().collect();
    enums.into_iter().map(|ty| alias(Name::numbered("enum", 1), ty))
}
