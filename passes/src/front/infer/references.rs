//! What each item needs to see, so that an edit redoes only the items that it concerns.

use passmill_framework::near_miss::nearest;
use passmill_framework::{Branch, List, Name, Outlined, collect, first_equal, free_names, summarized};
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
    program.iter().zip(summarized(program, Outline::of, references).iter().cloned()).collect()
}

#[derive(PartialEq)]
struct Outline {
    declares: Option<(Declaration, Name)>,
    read: Vec<Name>,
    called: Vec<Name>,
    enums: Vec<Type>,
}

#[derive(Clone, Copy, PartialEq)]
enum Declaration {
    Type,
    Value,
    Function,
    Op,
}

impl Outline {
    fn of(item: Item) -> Outline {
        Outline {
            declares: match item.view() {
                Alias(name, _) | HandleDef(name, _) => Some((Declaration::Type, name)),
                State(name, _) | Const(name, _) => Some((Declaration::Value, name)),
                Query(name, ..) | Extern(name, ..) => Some((Declaration::Function, name)),
                Op(name, ..) => Some((Declaration::Op, name)),
                _ => None,
            },
            read: free_names(item).into_iter().collect(),
            called: collect!(item, surface { Apply(name, _) => name }),
            enums: collect!(item, surface { EnumType(_) => this }),
        }
    }
}

fn references(items: &[Outlined<Item, Outline>]) -> Vec<References> {
    let (mut types, mut states, mut functions) =
        (IndexSet::default(), IndexMap::default(), IndexMap::default());
    let mut ops = IndexMap::default();
    for (at, item) in items.iter().enumerate() {
        match item.declares {
            Some((Declaration::Type, _)) => drop(types.insert(item.item())),
            Some((Declaration::Value, name)) => drop(states.insert(name, at)),
            Some((Declaration::Function, name)) => drop(functions.insert(name, at)),
            Some((Declaration::Op, name)) => {
                ops.insert(name, at);
                functions.entry(name).or_insert(at);
            }
            None => {}
        }
    }
    let enums: List<Type> = items.iter().flat_map(|item| item.enums.iter().copied()).collect();
    types.extend(unnamed_enums(enums));
    let types: List<Item> = first_equal(types.into_iter().collect());
    let cases: IndexSet<Name> =
        collect!(enums, surface { EnumType(cases) => cases }).into_iter().flatten().collect();

    let mut suggestions = 0;
    let mut find = |name: Name, own: &IndexMap<Name, usize>, other: &IndexMap<Name, usize>| {
        own.get(&name).or(other.get(&name)).copied().or_else(|| {
            suggestions += 1;
            let candidates = own.keys().filter(|_| suggestions <= SUGGESTIONS).map(|name| name.as_str());
            own.get(&Name::new(nearest(name.as_str(), candidates)?)).copied()
        })
    };
    let direct = |item: &Outlined<Item, Outline>| -> Vec<usize> {
        let read =
            item.read.iter().copied().filter(|name| states.contains_key(name) || !cases.contains(name));
        let mut found: Vec<_> = read.filter_map(|name| find(name, &states, &functions)).collect();
        found.extend(item.called.iter().filter_map(|&name| find(name, &functions, &states)));
        found.extend(item.called.iter().filter_map(|name| ops.get(name)));
        found
    };
    let direct = Vec::from_iter(items.iter().map(direct));
    let context = |own: &Vec<usize>| {
        let reached = reachable(own.iter().copied(), |callee| direct[callee].iter().copied());
        References { types, others: reached.into_iter().map(|at| items[at].item()).collect() }
    };
    direct.iter().map(context).collect()
}

/// An alias for each enum, since its cases are in scope wherever it is written.
pub fn unnamed_enums(code: impl Branch<Lang = Lang>) -> impl Iterator<Item = Item> {
    let enums: IndexSet<Type> = collect!(code, surface { EnumType(_) => this }).into_iter().collect();
    enums.into_iter().map(|ty| alias(Name::numbered("enum", 1), ty))
}
