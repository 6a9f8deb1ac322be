//! Answers an op's `x in xs` from a group that holds every row anyway, which saves a table.

use itertools::Itertools;
use passmill_framework::{List, collect, rewrite, substitute};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, ColumnKind, type_of};

use rustc_hash::FxHashSet;

use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::views::{ViewDefinition, views_in};

/// `kept` are the views that queries need, which will have tables whatever the ops do.
pub fn probe_groups(ops: List<Item>, kept: &[View]) -> List<Item> {
    let counted = FxHashSet::from_iter(collect!(ops, viewed {
        stop Binary(BinOp::Eq | BinOp::Ne, Lookup(Defined(..), _), Int(0)),
        Lookup(Defined(count, _), _) => count,
    }));
    let first_source = |view: &View| ViewDefinition::of(*view).nest.sources[0].collection;
    let by_source = kept.iter().copied().unique().into_group_map_by(first_source);
    let test = |count: View, keys: List<Expr>| {
        let kept = by_source.get(&first_source(&count)).filter(|kept| !kept.contains(&count))?;
        let definition = ViewDefinition::of(count);
        // A group can say whether it has a row, but not how often.
        (definition.is_flag() || !counted.contains(&count)).then(|| contained(&definition, keys, kept))?
    };
    rewrite!(ops, viewed {
        before View(..) => this,
        before Binary(BinOp::Ne, Lookup(Defined(count, keys), _), Int(0)) => test(count, keys),
        before Binary(BinOp::Eq, Lookup(Defined(count, keys), _), Int(0)) => test(count, keys).map(not),
        before Lookup(Defined(count, keys), _) => test(count, keys).map(|found| cond(found, int(1), int(0))),
    })
}

/// Whether a count of whole rows is non-zero at those keys, as some group would say it.
fn contained(count: &ViewDefinition, keys: List<Expr>, kept: &[View]) -> Option<Expr> {
    let ([source], []) = (&count.nest.sources[..], &count.nest.conditions[..]) else { return None };
    let given = |leaf: Expr| keys.get(count.keys.iter().position(|key| *key == leaf)?);
    let parts = leaves(source.variable()).into_iter().map(given).collect::<Option<Vec<_>>>()?;
    if (count.column_kind, count.value, count.keys.len()) != (ColumnKind::Total, int(1), parts.len())
        || has_loop(keys)
    {
        return None;
    }
    // A row that was taken apart is not copied to put it together again.
    let variables = collect!(keys, viewed { Var(..) => this });
    let whole =
        variables.into_iter().find(|it| type_of(*it) == type_of(source.variable()) && leaves(*it) == parts);
    let row = whole.unwrap_or_else(|| assemble(source.variable(), &mut parts.into_iter()));
    let groups = kept.iter().filter(|view| matches!(view.view(), View(ColumnKind::Group, _)));
    groups.copied().find_map(|view| {
        let ViewDefinition { nest, keys, value, .. } = ViewDefinition::freshened(view);
        let ([own], []) = (&nest.sources[..], &nest.conditions[..]) else { return None };
        let stored = [keys.clone(), leaves(value)].concat();
        let is_plain = |key: &Expr| !has_extern(*key) && !has_loop(*key) && views_in(*key).is_empty();
        let fits =
            keys.iter().all(is_plain) && leaves(own.variable()).iter().all(|leaf| stored.contains(leaf));
        fits.then(|| {
            fired("probe-group");
            let of_row = |expr: Expr| substitute(expr, own.name, row);
            contains(defined(view, keys.into_iter().map(of_row)), of_row(value))
        })
    })
}
