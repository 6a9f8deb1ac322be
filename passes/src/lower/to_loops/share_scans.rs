//! Takes queries that repeat a scan, as those do in which one callee was written out, and leaves it in one
//! function. Indexes are chosen by now, and each scan stays where it was, so no cost changes.
//!
//! ```text
//! fn f(a) { .. exists [.. a ..] }  fn g(b) { .. exists [.. b ..] }
//!     =>   fn f(a) { .. f_scan(a) }  fn g(b) { .. f_scan(b) }  fn f_scan(a) { exists [.. a ..] }
//! ```

use indexmap::{IndexMap, IndexSet};
use passmill_framework::{List, Map, Name, Outlined, canonical, collect, exists, fold, pass, summarized};
use passmill_ir::imperative::{self, *};
use passmill_ir::{Access, Effect, type_of};
use rustc_hash::FxBuildHasher;

use crate::analysis::shared_queries::as_written;

/// A scan with no more expressions is about as short as a function for it.
const SMALL: usize = 12;

pass! {
    /// Makes a function of each scan that queries repeat.
    pub fn share_scans: imperative, with calls in with_shared_scans, optional {
        before Function { .. } if calls.is_empty() => this,
        before Exists(_) | Sum(_) => calls.get(&this).copied(),
    }
}

/// Each item and each new function, with the scans to replace and the calls that replace them.
fn with_shared_scans(program: List<Item>) -> Vec<(Item, Calls)> {
    let (calls, helpers) = &*summarized(program, scans, share);
    program.iter().zip(calls.iter().cloned()).chain(helpers.iter().cloned()).collect()
}

type Calls = Map<Expr, Expr>;

fn share(items: &[Outlined<Item, Vec<Scan>>]) -> (Vec<Calls>, Vec<(Item, Calls)>) {
    let mut found: IndexMap<Item, (Name, Item, usize), FxBuildHasher> = IndexMap::default();
    for scan in items.iter().flat_map(|scans| scans.iter()) {
        found.entry(scan.shape).or_insert((scan.user, scan.function, 0)).2 += 1;
    }
    found.retain(|_, (.., count)| *count > 1);
    let helpers = found.values().zip(1..).map(|(&(first_user, function, _), serial)| {
        let name = Name::numbered(&format!("{} scan", as_written(first_user)), serial);
        (name, renamed(function, name))
    });
    let helpers: Vec<(Name, Item)> = helpers.collect();
    let calls = |scans: &[Scan]| {
        let replaced = |scan: &Scan| {
            let (name, _) = helpers[found.get_index_of(&scan.shape)?];
            let call = || invoke(name, scan.arguments.iter().copied(), type_of(scan.written));
            (name != scan.user).then(|| (scan.written, call()))
        };
        scans.iter().filter_map(replaced).collect()
    };
    let jobs = helpers.iter().map(|&(_, helper)| (helper, calls(&scans(helper))));
    (items.iter().map(|scans| calls(scans)).collect(), jobs.collect())
}

#[derive(PartialEq)]
struct Scan {
    user: Name,
    written: Expr,
    /// It as a function of its variables, which has no name.
    function: Item,
    /// That, whatever its variables are called.
    shape: Item,
    arguments: Vec<Expr>,
}

impl Scan {
    /// A collection that was passed might have to be built.
    fn of(user: Name, scan: Expr) -> Option<Scan> {
        let size = fold!(scan, 0, |size: &mut usize, ()| *size += 1, imperative { Expr(_) => () });
        if size <= SMALL || !exists!(scan, imperative { For(..) => true }) {
            return None;
        }
        let free = collect!(scan, imperative { stop Var(name, ty) if !env.binds(name) => (name, ty) });
        let free = IndexSet::<_, FxBuildHasher>::from_iter(free);
        let params: List<Param> = free.iter().map(|&(name, ty)| param(name, ty)).collect();
        if exists!(params, imperative { CollectionType(..) => true }) {
            return None;
        }
        let (output, body) = (returns(type_of(scan)), return_(Some(scan)));
        let function = function("".into(), "".into(), Access::Private, Effect::Reads, params, output, body);
        let arguments = free.iter().map(|&(name, ty)| var(name, ty)).collect();
        Some(Scan { user, written: scan, function, shape: canonical(function), arguments })
    }
}

/// An op's are left alone: a call might be made while a table is half updated.
fn scans(item: Item) -> Vec<Scan> {
    let Function(user, .., Effect::Reads, _, _, body) = item.view() else { return Vec::new() };
    collect!(body, imperative { Exists(_) | Sum(_) => Scan::of(user, this) }).into_iter().flatten().collect()
}

fn renamed(item: Item, name: Name) -> Item {
    let Function(_, doc, access, effect, params, output, body) = item.view() else { return item };
    function(name, doc, access, effect, params, output, body)
}
