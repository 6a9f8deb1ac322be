//! Handles have no order, so a query that ranks them has an ordered count, and a table of groups that is
//! keyed by the order. Where the two always change together, this leaves one `Ranked` column, whose
//! entries hold the groups.
//!
//! `order[k][due] += 1; jobs[k, due].add(j);` becomes `order[k][due].add(j);`.

use indexmap::IndexMap;
use itertools::{Itertools, izip};
use passmill_framework::{
    Branch, Has, List, Name, Pass, collect, forall, free_names, rewrite, substitute_all,
};
use passmill_ir::indexed::{self, *};
use passmill_ir::{Sign, Spread, assemble, parts, type_of};

use super::drop_unread::changed_column;
use super::fuse_updates::Guarded;

pub fn merge_ranks() -> Pass<Item, Item> {
    let description = "Keeps the groups that are keyed by an order in the entries of its ordered index.";
    let run = |item: Item, merges: List<List<Stmt>>| {
        let item = merges.iter().try_fold(item, |item, merge| Merge::read(merge).apply(item));
        Ok(item)
    };
    Pass::with_context("merge-ranks", description, merges, run).optional()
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
            let reads_nothing = |_: &Guarded| forall!(stmt, indexed { Cell(..) => false });
            let Some(Guarded { conditions, table, keys: key, changes }) =
                Guarded::of(stmt).filter(reads_nothing)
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

/// Each merge, as an update of the groups and the update that replaces it.
fn merges(program: List<Item>) -> List<List<Stmt>> {
    let lone =
        collect!(program, indexed { stop Table(.., columns) => columns }).into_iter().filter_map(|columns| {
            let Group(name, _, Spread::Lone | Spread::Unique) = columns.iter().exactly_one().ok()?.view()
            else {
                return None;
            };
            Some(name)
        });
    let lone = lone.collect_vec();
    if lone.is_empty() {
        return [].into();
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
            Some((at, template((*group, members), (**order, counts))?))
        })?;
        candidates.remove(at);
        super::fired("merge-ranks");
        Some(merge)
    };
    lone.iter().filter_map(merge).collect()
}

fn template((group, members): (Name, &[Event]), (order, counts): (Name, &[Event])) -> Option<List<Stmt>> {
    members.iter().map(|event| &event.when).eq(counts.iter().map(|event| &event.when)).then_some(())?;
    let flat = |key: List<Expr>, last: Option<Expr>| key.iter().chain(last).flat_map(parts).collect_vec();
    let given = members.iter().map(|event| flat(event.key, None)).collect_vec();
    let wanted = counts.iter().map(|event| flat(event.key, Some(event.operand))).collect_vec();
    let source_of =
        |to: usize| (0..given[0].len()).find(|&from| izip!(&given, &wanted).all(|(a, b)| a[from] == b[to]));
    let sources: Vec<usize> = (0..wanted[0].len()).map(source_of).collect::<Option<_>>()?;
    (sources.iter().unique().count() == given[0].len()).then_some(())?;

    let (first, count) = (&members[0], &counts[0]);
    let key: List<Expr> =
        first.key.iter().zip(1..).map(|(part, at)| var(Name::numbered("#key", at), type_of(part))).collect();
    let key_parts = flat(key, None);
    let mut moved = sources.iter().map(|&from| key_parts[from]);
    let ranked_key: List<Expr> = count.key.iter().map(|like| assemble(like, &mut moved)).collect();
    let member = var("#member".into(), type_of(first.operand));
    let ranked = shift(order, assemble(count.operand, &mut moved), Sign::Plus, member);
    Some([update(first.table, key, [enter(group, member)]), update(count.table, ranked_key, [ranked])].into())
}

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
    fn read(template: List<Stmt>) -> Merge {
        if let Some((Update(groups, variables, _), Update(table, key, changes))) =
            template.iter().map(Stmt::view).collect_tuple()
            && let Some(Shift(column, order, _, member)) = changes.get(0).map(Change::view)
        {
            return Merge { groups, variables, table, column, key, order, member: type_of(member) };
        }
        unreachable!("`template` gives two updates")
    }

    /// The key and the order that stand for a key of the groups.
    fn place(&self, old: List<Expr>) -> (List<Expr>, Expr) {
        let values = || self.variables.iter().flat_map(passmill_framework::free_names).zip(old);
        (substitute_all(self.key, values()), substitute_all(self.order, values()))
    }

    fn is_end(&self, order: Expr) -> bool {
        matches!(order.view(), Extreme(cell, ..) if matches!(cell.view(), Cell(_, column, _) if column == self.column))
    }

    fn apply(&self, item: Item) -> Option<Item> {
        let Merge { groups, table, column, member, .. } = *self;
        if matches!(item.view(), Table(name, ..) if name == groups) {
            return None;
        }
        Some(rewrite!(item, indexed {
            Ordered(name, order, _) if name == column => ranked(name, order, member),
            Cell(name, _, key) if name == groups => {
                let (key, order) = self.place(key);
                cell(table, column, key.iter().chain([order]))
            }
            Let(name, best, body) if self.is_end(best) => let_(name, best, read_at_end(body, name, best)),
            With(name, best, rows) if self.is_end(best) => with(name, best, read_at_end(rows, name, best)),
            Update(name, key, changes) if name == groups => {
                let (key, order) = self.place(key);
                let ranked = |change: Change| match change.view() {
                    Enter(_, member) => shift(column, order, Sign::Plus, member),
                    Leave(_, member) => shift(column, order, Sign::Minus, member),
                    _ => unreachable!("a merged group has no other changes"),
                };
                update(table, key, changes.iter().map(ranked))
            }
            Update(name, key, changes) if name == table => {
                let kept: List<Change> = changes.iter().filter(|change| changed_column(*change) != column).collect();
                if kept.is_empty() { block([]) } else { update(table, key, kept) }
            }
        }))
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
