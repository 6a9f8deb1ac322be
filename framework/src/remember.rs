//! Facts about a node that are worked out once.
//!
//! They read nothing but their key, so there is no dependency for salsa to track, and a table is several times quicker.

use std::any::TypeId;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::session::in_isolation;
use crate::store::with_facts;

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

fn with_table<K: 'static, R: 'static, F: 'static, T>(
    access: impl FnOnce(&mut FxHashMap<K, Rc<R>>) -> T,
) -> T {
    with_facts(|facts| {
        let new = || Box::new(FxHashMap::<K, Rc<R>>::with_capacity_and_hasher(100, Default::default())) as _;
        let table = facts.entry((TypeId::of::<(F, K)>(), None)).or_insert_with(new);
        access(table.downcast_mut().expect("a function has one type of result"))
    })
}

/// The first value equal to this one that it was given. Comparing a node with itself takes no time,
/// which matters for a large one that many jobs share.
pub fn first_equal<B: crate::Branch>(node: B) -> B {
    B::from_raw(*remembered(node.raw(), |first| first))
}
