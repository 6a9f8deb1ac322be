//! Reads a Map's value where it lies, with no loop over its group.
//!
//! `first(for x in m[k].value yield x.n)` becomes `m[k].value.only().n`.

use passmill_framework::{List, Map, Name, collect, pass, substitute, uses};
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
    }
}

fn sole_groups(program: List<Item>) -> Map<Name, ()> {
    let sole = collect!(program, indexed { stop Op(..) | Query(..), Group(name, _, Distribution::Sole) => (name, ()) });
    sole.into_iter().collect()
}
