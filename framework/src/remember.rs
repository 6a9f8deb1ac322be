//! Facts about a node that are worked out once.
//!
//! A pass splits the whole program into jobs again after every edit. With these it need not walk the
//! items that stayed the same. They read nothing but their key, so there is no dependency for salsa to
//! track, and a table is several times quicker.

use std::any::TypeId;
use std::hash::Hash;
use std::iter::zip;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::session::in_isolation;
use crate::store::with_facts;
use crate::{Data, in_parallel};

/// `fact(key)`, or what it gave on this thread for an equal key, such as a node. It captures nothing,
/// makes no fresh names, and does not [`ask`](crate::ask). Facts are freed with the [`Store`](crate::Store).
pub fn remembered<K: Hash + Eq + Clone + 'static, R: 'static, F: Fn(K) -> R + 'static>(
    key: K,
    fact: F,
) -> Rc<R> {
    const { assert!(size_of::<F>() == 0, "a fact depends on its key alone") };
    with_table::<K, R, F, _>(|table| table.get(&key).cloned()).unwrap_or_else(|| {
        let new = Rc::new(in_isolation(|| fact(key.clone())));
        with_table::<K, R, F, _>(|table| table.insert(key, Rc::clone(&new)));
        new
    })
}

/// What is [`remembered`] of each key, such as each item of a program. Many new ones are worked out on
/// several threads.
pub fn remembered_each<K: Data + Clone, R: Send + 'static, F: Fn(K) -> R + Sync + 'static>(
    keys: impl IntoIterator<Item = K>,
    fact: F,
) -> Vec<Rc<R>> {
    const { assert!(size_of::<F>() == 0, "a fact depends on its key alone") };
    let keys = Vec::from_iter(keys);
    let known: Vec<_> =
        with_table::<K, R, F, _>(|table| keys.iter().map(|key| table.get(key).cloned()).collect());
    let new: Vec<K> = zip(keys, &known).filter(|(_, known)| known.is_none()).map(|(key, _)| key).collect();
    let facts = in_parallel(&new, |key| fact(key.clone()));
    with_table::<K, R, F, _>(|table| {
        table.reserve(new.len());
        let mut new = zip(new, facts).map(|(key, fact)| Rc::clone(table.entry(key).or_insert(Rc::new(fact))));
        known.into_iter().filter_map(|known| known.or_else(|| new.next())).collect()
    })
}

fn with_table<K: 'static, R: 'static, F: 'static, T>(
    access: impl FnOnce(&mut FxHashMap<K, Rc<R>>) -> T,
) -> T {
    with_facts(|facts| {
        let new = || Box::new(FxHashMap::<K, Rc<R>>::with_capacity_and_hasher(100, Default::default())) as _;
        let table = facts.entry(TypeId::of::<(F, K)>()).or_insert_with(new);
        access(table.downcast_mut().expect("a function has one type of result"))
    })
}

/// The first value equal to this one that it was given. Comparing a node with itself takes no time,
/// which matters for a large one that many jobs share.
pub fn first_equal<B: crate::Branch>(node: B) -> B {
    B::from_raw(*remembered(node.raw(), |first| first))
}
