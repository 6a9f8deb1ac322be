//! Facts about a node that are worked out once.
//!
//! A pass splits the whole program into jobs again after every edit. With these it need not walk the
//! items that stayed the same.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::{Branch, Raw};

thread_local! {
    /// By the function's type and the node. Like nodes, they last as long as the thread.
    static FACTS: RefCell<FxHashMap<(TypeId, Raw), Rc<dyn Any>>> = RefCell::new(FxHashMap::with_capacity_and_hasher(1024, Default::default()));
}

/// `fact(node)`, or what it gave for an equal node before. It captures nothing, and makes no fresh names.
pub fn remembered<B: Branch, R: 'static, F: Fn(B) -> R + 'static>(node: B, fact: F) -> Rc<R> {
    const { assert!(size_of::<F>() == 0, "a fact depends on its node alone") };
    let key = (TypeId::of::<F>(), node.raw());
    let known = FACTS.with_borrow(|facts| facts.get(&key).cloned()).unwrap_or_else(|| {
        let new: Rc<dyn Any> = Rc::new(fact(node));
        FACTS.with_borrow_mut(|facts| facts.insert(key, Rc::clone(&new)));
        new
    });
    known.downcast().expect("a function has one type of result")
}

/// The first node equal to this one that it was given. Comparing that with itself takes no time, which
/// matters for a large context that many jobs share.
pub fn first_equal<B: Branch>(node: B) -> B {
    *remembered(node, |first| first)
}
