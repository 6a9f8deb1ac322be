//! Reads a Map's value where it lies, with no loop over its group.
//!
//! `first(for x in m[k].value yield x.n)` becomes `m[k].value.only().n`.

use passmill_framework::{
    List, Map, Name, any_free, collect, exists, fresh, pass, rewrite, substitute, uses,
};
use passmill_ir::indexed::{self, *};
use passmill_ir::{Distribution, element_type, parts, type_of};

pass! {
    /// Reads the member of a group that has one at most.
    pub fn sole_members: indexed, with sole = sole_groups, optional {
        before Item(_) if sole.is_empty() => this,
        First(For(name, Members(cell @ Cell { column, .. }, ty), One(row))) if sole.contains_key(&column) => {
            let (member, found) = (var(name, element_type(ty)), only(cell, element_type(ty)));
            // Where there is no member, the parts of the default must make the default.
            parts(row).iter().all(|part| parts(member).contains(part)).then(|| match uses(row, name) {
                _ if (type_of(row), parts(row)) == (type_of(member), parts(member)) => found,
                1 => substitute(row, name, found),
                _ => let_(name, found, row),
            })
        }
        Cond(test, yes, no) => cond(test, with_one_search(yes), with_one_search(no)),
    }
}

/// A name makes a branch a statement, in which the scheduler can share the search for a slot among several reads.
fn with_one_search(branch: Expr) -> Expr {
    let reads = collect!(branch, indexed {
        stop Let(..) | Cond(..),
        stop Rows(_),
        stop Only(..) if !any_free(this, |name| env.binds(name)) && !exists!(this, indexed { CallExtern(..) => true }) => this,
    });
    let [first, _, ..] = reads[..] else { return branch };
    let name = fresh("value");
    let named = rewrite!(branch, indexed {
        before Only(..) if this == first && !any_free(this, |own| env.binds(own)) => var(name, type_of(first)),
    });
    let_(name, first, named)
}

fn sole_groups(program: List<Item>) -> Map<Name, ()> {
    let sole = collect!(program, indexed { stop Op(..) | Query(..), Group(name, _, Distribution::Sole) => (name, ()) });
    sole.into_iter().collect()
}
