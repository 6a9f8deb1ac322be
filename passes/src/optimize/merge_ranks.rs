//! Handles have no order, so a query that ranks them has an ordered count, and a table of groups that is
//! keyed by the order. Where the two always change together, this leaves one `Ranked` column, whose
//! entries hold the groups.
//!
//! `order[k][due] += 1; jobs[k, due].add(j);` becomes `order[k][due].add(j);`.

use indexmap::IndexMap;
use itertools::{Itertools, izip};
use passmill_framework::{
    Branch, Has, List, Map, Name, collect, forall, free_names, pass, rewrite, substitute_all,
};
use passmill_ir::analysis::changed_column;
use passmill_ir::indexed::{self, *};
use passmill_ir::{Distribution, Sign, assemble, parts, type_of};

use crate::analysis::rules::fired;
use crate::analysis::updates::GuardedUpdate;

pass! {
    /// Keeps the groups that are keyed by an order in the entries of its ordered index.
    pub fn merge_ranks: indexed, with (by_groups, by_column) = indexed_merges, optional {
        before Item(_) if by_groups.is_empty() => this,
        Table { name, .. } if by_groups.contains_key(&name) => [],
        Ordered(name, order, _) => ranked(name, order, by_column.get(&name)?.member),
        Cell(groups, _, key) => {
            let merge = by_groups.get(&groups)?;
            let (key, order) = merge.address(key);
            cell(merge.table, merge.column, key.iter().chain([order]))
        }
        Let(name, end @ Extreme(Cell { column, .. }, ..), body) if by_column.contains_key(&column) => {
            let_(name, end, read_at_end(body, name, end))
        }
        With(name, end @ Extreme(Cell { column, .. }, ..), rows) if by_column.contains_key(&column) => {
            with(name, end, read_at_end(rows, name, end))
        }
        Update(groups, key, changes) if by_groups.contains_key(&groups) => by_groups[&groups].update(key, changes),
        Update(table, key, changes) => {
            let kept = changes.iter().filter(|change| !by_column.contains_key(&changed_column(*change))).collect_vec();
            if kept.is_empty() { block([]) } else { update(table, key, kept) }
        }
    }
}

/// One change to a column.
struct Event {
    /// Equal for changes that happen together: the run of updates, and the conditions.
    when: (usize, Vec<Expr>, Sign),
    table: Name,
    key: List<Expr>,
    /// The order, or the member.
    operand: Expr,
}

/// The changes of each group and each ordered count, unless one of them is of another form.
fn histories(program: List<Item>) -> IndexMap<Name, Vec<Event>> {
    let (mut histories, mut run) = (IndexMap::<Name, Vec<Event>>::new(), 0);
    for stmts in collect!(program, indexed { Block(stmts) => stmts }) {
        run += 1;
        for stmt in stmts {
            let reads_nothing = |_: &GuardedUpdate| forall!(stmt, indexed { Cell(..) => false });
            let Some(GuardedUpdate { conditions, table, keys: key, changes }) =
                GuardedUpdate::of(stmt).filter(reads_nothing)
            else {
                run += 1;
                continue;
            };
            for change in changes {
                let (column, sign, operand) = match change.view() {
                    Enter(column, member) => (column, Sign::Plus, member),
                    Leave(column, member) => (column, Sign::Minus, member),
                    Shift(column, order, sign, amount) if amount == int(1) => (column, sign, order),
                    _ => continue,
                };
                let when = (run, conditions.clone(), sign);
                histories.entry(column).or_default().push(Event { when, table, key, operand });
            }
        }
    }
    let changes =
        collect!(program, indexed { stop Change(change) => changed_column(change) }).into_iter().counts();
    histories.retain(|column, events| events.len() == changes[column]);
    histories
}

/// The merges, by their tables of groups and by their ordered columns.
fn indexed_merges(program: List<Item>) -> (Map<Name, Merge>, Map<Name, Merge>) {
    let merges = merges(program);
    let by = |name: fn(&Merge) -> Name| merges.iter().map(|merge| (name(merge), *merge)).collect();
    (by(|merge| merge.groups), by(|merge| merge.column))
}

fn merges(program: List<Item>) -> Vec<Merge> {
    let mostly_unique = collect!(program, indexed {
        Table { columns: [Group(name, _, Distribution::MostlyUnique | Distribution::Unique | Distribution::Sole)], .. } => name,
    });
    if mostly_unique.is_empty() {
        return Vec::new();
    }
    let histories = histories(program);
    let orders = collect!(program, indexed { Ordered(name, ..) => name });
    let mut by_start = orders
        .iter()
        .filter_map(|name| histories.get_key_value(name))
        .into_group_map_by(|(_, events)| events[0].when.0);
    let mut users: IndexMap<Name, Vec<usize>> = IndexMap::new();
    for (at, item) in program.iter().enumerate() {
        collect!(item, indexed { Cell(_, column, _) => column, Shift(column, ..) => column })
            .into_iter()
            .for_each(|column| users.entry(column).or_default().push(at));
    }
    let users = |column: &Name| users.get(column).map_or(&[][..], Vec::as_slice);
    let merge = |group: &Name| {
        let members = histories.get(group)?;
        let candidates = by_start.get_mut(&members[0].when.0)?;
        let (at, merge) = candidates.iter().enumerate().find_map(|(at, (order, counts))| {
            // A query that only looks up a group would go from O(1) to O(log n).
            users(group).iter().all(|user| users(order).binary_search(user).is_ok()).then_some(())?;
            Some((at, merged(members, **order, counts)?))
        })?;
        candidates.remove(at);
        fired("merge-ranks");
        Some(merge)
    };
    mostly_unique.iter().filter_map(merge).collect()
}

/// The merge of a group with an ordered column, if each change to one goes with a change to the other.
fn merged(members: &[Event], column: Name, counts: &[Event]) -> Option<Merge> {
    members.iter().map(|event| &event.when).eq(counts.iter().map(|event| &event.when)).then_some(())?;
    let flat = |key: List<Expr>, last: Option<Expr>| key.iter().chain(last).flat_map(parts).collect_vec();
    let given = members.iter().map(|event| flat(event.key, None)).collect_vec();
    let wanted = counts.iter().map(|event| flat(event.key, Some(event.operand))).collect_vec();
    let source_of =
        |to: usize| (0..given[0].len()).find(|&from| izip!(&given, &wanted).all(|(a, b)| a[from] == b[to]));
    let sources: Vec<usize> = (0..wanted[0].len()).map(source_of).collect::<Option<_>>()?;
    (sources.iter().unique().count() == given[0].len()).then_some(())?;

    let (first, count) = (&members[0], &counts[0]);
    let variables: List<Expr> =
        first.key.iter().zip(1..).map(|(part, at)| var(Name::numbered("#key", at), type_of(part))).collect();
    let key_parts = flat(variables, None);
    let mut moved = sources.iter().map(|&from| key_parts[from]);
    let key = count.key.iter().map(|like| assemble(like, &mut moved)).collect();
    let (order, member) = (assemble(count.operand, &mut moved), type_of(first.operand));
    Some(Merge { groups: first.table, variables, table: count.table, column, key, order, member })
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Merge {
    groups: Name,
    /// The variables that stand for the key of `groups`.
    variables: List<Expr>,
    table: Name,
    column: Name,
    key: List<Expr>,
    order: Expr,
    member: Type,
}

impl Merge {
    /// The key and the order that stand for a key of the groups.
    fn address(&self, old: List<Expr>) -> (List<Expr>, Expr) {
        let values = || self.variables.iter().flat_map(free_names).zip(old);
        (substitute_all(self.key, values()), substitute_all(self.order, values()))
    }

    /// What stands for an update of the groups.
    fn update(&self, old: List<Expr>, changes: List<Change>) -> Stmt {
        let (key, order) = self.address(old);
        let ranked = |change: Change| match change.view() {
            Enter(_, member) => shift(self.column, order, Sign::Plus, member),
            Leave(_, member) => shift(self.column, order, Sign::Minus, member),
            _ => unreachable!("a merged group has no other changes"),
        };
        update(self.table, key, changes.iter().map(ranked))
    }
}

/// Has the group whose order is the variable `name` say that it is at an end, where it needs no search.
fn read_at_end<Scope: Branch<Lang = Lang>>(scope: Scope, name: Name, end: Expr) -> Scope
where
    Lang: Has<Scope::Shape, Field = Scope>,
{
    let Extreme(ranked, _, ty) = end.view() else { return scope };
    let Cell(table, column, key) = ranked.view();
    let flat = |key: List<Expr>| key.iter().flat_map(parts).collect_vec();
    let (wanted, names) = ([flat(key), parts(var(name, ty))].concat(), free_names(end));
    rewrite!(scope, indexed {
        Cell(_, own, at) if own == column && flat(at) == wanted && !names.iter().chain([&name]).any(|name| env.binds(*name)) => {
            cell(table, column, key.iter().chain([end]))
        }
    })
}
