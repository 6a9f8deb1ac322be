//! Free variables, and free labels.

use std::ops::ControlFlow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::scopes::{Event, Scopes};
use crate::private::bind_units;
use crate::{Branch, Collector, Field, Found, Lang, Name, Role};

type Names = IndexSet<Name, FxBuildHasher>;

/// Calls `found` on each free variable, until it gives true. It says whether that happened.
fn find_free<B: Branch>(node: B, mut found: impl FnMut(Role, Name) -> bool) -> bool {
    let language = <B::Lang as Lang>::LANGUAGE;
    let collector = Collector::new(bind_units(true), language.variables, |_, tag, words, env| {
        let (form, mut is_done) = (language.forms.get(usize::from(tag))?, false);
        let mut meet =
            |role, name| is_done = is_done || role != Role::Jump && !env.binds(name) && found(role, name);
        match form.is_variable {
            true => meet(Role::Use, Name::decode(words[form.uses.trailing_zeros() as usize])),
            false => form.each_reference(words, meet),
        }
        Some(Found { value: is_done.then_some(()), stop: false })
    });
    collector.run(node, false, |is_done, ()| {
        *is_done = true;
        ControlFlow::Break(())
    })
}

fn free_with(node: impl Branch, test: impl Fn(Role) -> bool) -> Names {
    let mut names = Names::default();
    find_free(node, |role, name| {
        names.extend(test(role).then_some(name));
        false
    });
    names
}

/// The variables that a node reads or assigns and does not bind, in order of first use.
pub fn free_names(node: impl Branch) -> Names {
    free_with(node, |_| true)
}

/// Those of them that it reads.
pub fn read_names(node: impl Branch) -> Names {
    free_with(node, |role| role == Role::Use)
}

/// Those of them that it assigns.
pub fn assigned_names(node: impl Branch) -> Names {
    free_with(node, |role| role == Role::Set)
}

/// The labels that a node may jump to and does not declare, in order of first use.
pub fn free_labels<B: Branch>(node: B) -> Names {
    let (language, mut labels) = (<B::Lang as Lang>::LANGUAGE, Names::default());
    let found = |event: Event| {
        if let Event::Free(_, Role::Jump, label) = event {
            labels.insert(label);
        }
        ControlFlow::<()>::Continue(())
    };
    let _ = Scopes::new(language, language.jumps, &Default::default(), found).field(
        None,
        (Role::Plain, &B::KIND),
        node.encode(),
    );
    labels
}

/// Whether some free name of a node passes a test.
pub fn any_free(node: impl Branch, mut test: impl FnMut(Name) -> bool) -> bool {
    find_free(node, |_, name| test(name))
}

/// How often a name is free in a node.
pub fn uses(node: impl Branch, name: Name) -> usize {
    let mut count = 0;
    find_free(node, |_, used| {
        count += usize::from(used == name);
        false
    });
    count
}
