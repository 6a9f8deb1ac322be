//! Writes each read and update of a table as calls to its containers.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use passmill_framework::{List, Name, collect, forall, free_names, fresh, rewrite};
use passmill_ir::loops::{self, *};
use passmill_ir::{BinOp, End, Sign, assemble, element_type, parts, type_of};

use super::columns::Container;
use super::layout::Layout;
use super::reader::Value;
use super::usage::can_empty;

pub struct Operations(pub IndexMap<Name, Rc<Layout>>);

impl Operations {
    pub fn lower(&self, body: Stmt) -> Stmt {
        let updated = collect!(body, loops { Update(table, ..) => table });
        rewrite!(body, loops {
            before Return(Some(value)) if let Lookup(cell, ty) = value.view() => self.return_number(walk.go(cell), ty),
            before Bind(name, value, scope) if let Extreme(cell, end, ty) = value.view() && self.column(cell).groups.is_some() => {
                let cell = walk.go(cell);
                let entry = self.read(cell, if end == End::Least { "least_entry" } else { "greatest_entry" }, &[]);
                bind(name, walk.go(value), known_in(walk.go(scope), self.entry_of(cell, var(name, ty)), entry.expr()))
            }
            Update(table, key, changes) => self.update(&self.0[&table], key, changes),
            Lookup(cell, _) => match cell.view() {
                Cell(table, _, key) if self.0[&table].bare => {
                    let layout = &self.0[&table];
                    // An update would search again, and the two can share a `find`.
                    let test = if updated.contains(&table) { "finds" } else { "has" };
                    cond(layout.table.call(test, &[layout.key(key)]).expr(), int(1), int(0))
                }
                _ => self.read(cell, "lookup", &[]).expr(),
            },
            Length(bag) => {
                let Members(cell, _) = bag.view() else { return None };
                Some(self.read_group(cell, "size", &[]).expr())
            }
            Extreme(cell, end, _) => self.read(cell, if end == End::Least { "first" } else { "last" }, &[]).expr(),
            Contains(cell, member) => self.read_group(cell, "contains", &[member.into()]).expr(),
            Nth(cell, position, _) => self.read(cell, "nth", &[position.into()]).expr(),
            Between(cell, low, high, _) => self.read(cell, "between", &self.cuts(cell, low, high).concat()).expr(),
            ForEach(row, source, body) => self.for_each(row, source, body),
        })
    }

    fn column(&self, cell: Cell) -> &Container {
        let Cell(table, column, _) = cell.view();
        &self.0[&table].columns[&column]
    }

    /// Finds a cell's slot, and passes it to its column.
    fn read(&self, cell: Cell, name: &'static str, arguments: &[Value]) -> Value {
        let Cell(table, _, key) = cell.view();
        let layout = &self.0[&table];
        let slot = layout.table.call("find", &[layout.key(key)]);
        self.column(cell).instance.call(name, &[&[slot], arguments].concat())
    }

    fn return_number(&self, cell: Cell, ty: Type) -> Option<Stmt> {
        let Cell(table, _, key) = cell.view();
        let layout = Some(&self.0[&table]).filter(|layout| layout.branchless && ty != float_type())?;
        Some(
            layout
                .table
                .call("return_number", &[layout.key(key), self.column(cell).instance.get("total")])
                .stmt(),
        )
    }

    /// Reads a group, which may be in an entry of a `Ranked` column.
    fn read_group(&self, cell: Cell, name: &'static str, arguments: &[Value]) -> Value {
        let Some(groups) = &self.column(cell).groups else { return self.read(cell, name, arguments) };
        let Cell(table, column, key) = cell.view();
        let mut key = key.to_vec();
        let order = key.pop().expect("an order follows the key");
        groups.call(
            name,
            &[&[self.entry_of(loops::cell(table, column, key), order).into()], arguments].concat(),
        )
    }

    fn entry_of(&self, cell: Cell, order: Expr) -> Expr {
        self.read(cell, "entry_of", &[assemble(order, &mut parts(order).into_iter()).into()]).expr()
    }

    /// The order and the side of the cut at each bound.
    fn cuts(&self, cell: Cell, low: Bound, high: Bound) -> [[Value; 2]; 2] {
        let column = &self.column(cell).instance;
        let cut = |bound: Bound, [unbounded, inclusive, exclusive]: [&'static str; 3]| match bound.view() {
            Unbounded => [zero(column.get("Order").ty()).into(), column.get(unbounded)],
            Inclusive(order) => [order.into(), column.get(inclusive)],
            Exclusive(order) => [order.into(), column.get(exclusive)],
        };
        [cut(low, ["BEFORE_ALL", "BEFORE", "AFTER"]), cut(high, ["AFTER_ALL", "AFTER", "BEFORE"])]
    }

    fn for_each(&self, row: Name, source: Expr, body: Stmt) -> Option<Stmt> {
        let (cell, low, high, end) = match source.view() {
            Members(cell, _) => {
                let visit = Value::host(move |member| bind(row, member[0].expr(), body));
                return Some(self.read_group(cell, "each", &[visit]).stmt());
            }
            Walk(cell, low, high, end, _) => (cell, low, high, end),
            _ => return None,
        };
        let order = get_part(var(row, element_type(type_of(source))), 0);
        let search = self.column(cell).groups.as_ref().map(|_| self.entry_of(cell, order));
        let visit = Value::host(move |visited| {
            let body = search.map_or(body, |search| known_in(body, search, visited[1].expr()));
            bind(row, visited[0].expr(), body)
        });
        let mut cuts = self.cuts(cell, low, high);
        if end == End::Greatest {
            cuts.reverse();
        }
        Some(
            self.read(cell, "walk", &[vec![(end == End::Least).into()], cuts.concat(), vec![visit]].concat())
                .stmt(),
        )
    }

    /// One probe serves all the changes, and there is none unless one of them applies.
    fn update(&self, layout: &Layout, key: List<Expr>, changes: List<Change>) -> Stmt {
        let mut runs: Vec<(Expr, Change)> = changes.iter().map(unguarded).collect();
        let guards: IndexSet<Expr> = runs.iter().map(|(guard, _)| *guard).collect();
        let any = guards.iter().fold(bool(false), |any, guard| binary(BinOp::Or, any, *guard));
        if guards.len() == 1 {
            runs.iter_mut().for_each(|(guard, _)| *guard = bool(true));
        }
        if layout.bare && runs.len() > 1 {
            return block(changes.iter().map(|change| self.update(layout, key, [change].into())));
        }

        let only_takes = runs.iter().all(|(_, change)| match change.view() {
            Adjust(_, sign, _) => layout.bare && sign == Sign::Minus,
            change => matches!(change, Leave(..)),
        });
        let probe = layout.table.call(if only_takes { "find" } else { "claim" }, &[layout.key(key)]);
        let name = fresh("slot");
        let slot = if probe.is_unit() { Value::unit() } else { var(name, int_type()).into() };
        let stored = runs.iter().filter(|_| !layout.bare);
        let mut body: Vec<Stmt> =
            stored.map(|&(guard, change)| if_(guard, apply(layout, &slot, change), block([]))).collect();
        if layout.releases() && changes.iter().any(can_empty) {
            body.push(
                layout.table.call("release", &[slot.clone(), layout.is_vacant(slot.expr()).into()]).stmt(),
            );
        }
        let body = match block(body) {
            body if probe.is_unit() => body,
            body if body == block([]) => probe.stmt(),
            body if only_takes => {
                bind(name, probe.expr(), if_(binary(BinOp::Ge, slot.expr(), int(0)), body, block([])))
            }
            body => bind(name, probe.expr(), body),
        };
        if_(any, body, block([]))
    }
}

fn unguarded(change: Change) -> (Expr, Change) {
    let OnlyIf(outer, inner) = change.view() else { return (bool(true), change) };
    let (guard, change) = unguarded(inner);
    (binary(BinOp::And, outer, guard), change)
}

/// Puts a value for an expression that had it at the start of `body`, if nothing there can change that.
fn known_in(body: Stmt, known: Expr, value: Expr) -> Stmt {
    let names = free_names(known);
    let is_own = |place: Expr| matches!(place.view(), Var(name, _) if !names.contains(&name));
    if !forall!(body, loops { Assign(place, _) | Insert(place, _) | DeleteBack(place) => is_own(place), Perform(_) => false })
    {
        return body;
    }
    rewrite!(body, loops { before Invoke(..) if this == known && !names.iter().any(|name| env.binds(*name)) => value })
}

fn apply(layout: &Layout, slot: &Value, change: Change) -> Stmt {
    let factor = |sign| Value::from(if sign == Sign::Plus { 1 } else { -1 });
    let (column, name, arguments) = match change.view() {
        Adjust(column, sign, amount) => (column, "adjust", vec![amount.into(), factor(sign)]),
        Enter(column, member) => (column, "enter", vec![member.into()]),
        Leave(column, member) => (column, "leave", vec![member.into()]),
        Shift(column, order, sign, member) if layout.columns[&column].groups.is_some() => {
            (column, "shift", vec![order.into(), factor(sign), member.into()])
        }
        Shift(column, order, sign, amount) => {
            let number = layout.columns[&column].instance.call("number", &[amount.into(), factor(sign)]);
            (column, "shift", vec![order.into(), number])
        }
        OnlyIf(..) => unreachable!("guards are taken off first"),
    };
    layout.columns[&column].instance.call(name, &[vec![slot.clone()], arguments].concat()).stmt()
}
