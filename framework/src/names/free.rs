//! Free variables.

use std::ops::ControlFlow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::used_name;
use crate::private::bind_units;
use crate::{Branch, Collector, Flow, Found, Lang, Name};

fn fold_free<B: Branch, R, F: Flow>(node: B, default: R, compose: impl FnMut(&mut R, Name) -> F) -> R {
    let language = <B::Lang as Lang>::LANGUAGE;
    let collector = Collector::new(bind_units(true), language.variables, |_, tag, words, env| {
        Some(Found { value: used_name(language, tag, words).filter(|name| !env.binds(*name)), stop: false })
    });
    collector.run(node, default, compose)
}

/// The names that a node uses and does not bind, in order of first use.
pub fn free_names(node: impl Branch) -> IndexSet<Name, FxBuildHasher> {
    fold_free(node, IndexSet::default(), |names, name| {
        names.insert(name);
    })
}

/// Whether some free name of a node passes a test.
pub fn any_free(node: impl Branch, mut test: impl FnMut(Name) -> bool) -> bool {
    fold_free(node, false, |found, name| {
        *found = test(name);
        if *found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

/// How often a name is free in a node.
pub fn uses(node: impl Branch, name: Name) -> usize {
    fold_free(node, 0, |count, used| *count += usize::from(used == name))
}
