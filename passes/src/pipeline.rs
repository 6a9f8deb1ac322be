//! The whole compiler, from a parsed spec to what a back end prints.
//!
//! It comes in three parts, since `check` needs only the first, and several targets share the second.

use passmill_framework::Pipeline;
use passmill_framework::schedule::Placement;
use passmill_ir::{Capabilities, indexed, loops, low, surface, typed};

use crate::optimize::Checking;
use crate::{desugar, front, lower, optimize, schedule};

/// What a user can choose about the generated code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Build no indexes.
    pub simple: bool,
    /// Check every `assume`, and not only those that cost O(log n) or less.
    pub check_assumptions: bool,
    /// Check none, and rely on all. `check_assumptions` overrides it.
    pub trust_assumptions: bool,
    /// Do not search for a counterexample to the spec's invariants and assumptions.
    pub no_checks: bool,
    /// Where the scheduler puts pure values.
    pub placement: Placement,
    /// The templates from which each table's container is chosen.
    pub containers: passmill_containers::Library,
}

impl Options {
    /// Which `assume` lines a call tests.
    pub fn checking(self) -> Checking {
        match self {
            Options { check_assumptions: true, .. } => Checking::All,
            Options { trust_assumptions: true, .. } => Checking::Trusted,
            _ => Checking::Cheap,
        }
    }
}

/// Every pass that can refuse a spec.
pub fn to_typed(options: Options) -> Pipeline<surface::Item, typed::Item> {
    front::passes().then_if(!options.no_checks, passmill_checker::passes())
}

/// The passes that choose the representation.
pub fn to_indexed(options: Options) -> Pipeline<typed::Item, indexed::Item> {
    let checking = options.checking();
    desugar::passes(checking == Checking::Trusted).then(optimize::passes(options.simple, checking))
}

/// The passes that are the same for every target.
pub fn to_loops(options: Options) -> Pipeline<typed::Item, loops::Item> {
    to_indexed(options).then(lower::to_loops())
}

/// The passes that a target's capabilities choose.
pub fn to_low(options: Options, capabilities: Capabilities) -> Pipeline<loops::Item, low::Item> {
    passmill_containers::passes(capabilities, options.containers)
        .then(lower::to_low(capabilities))
        .then(schedule::schedule(options.placement))
        .then_if(capabilities.cursors, lower::derive_cursors(capabilities))
        .then(lower::guard_calls(capabilities))
        .then(lower::peephole())
        .then_if(capabilities.dict_ops, lower::decide_tests())
        .then(lower::for_owners(capabilities))
        .then(lower::for_functional(capabilities))
}
