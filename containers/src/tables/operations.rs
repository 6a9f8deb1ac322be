//! Writes each read and update of a table as calls to its container.

use itertools::Itertools;
use passmill_framework::{
    List, Name, cases, collect, exists, forall, free_names, rewrite, try_rewrite, uses,
};
use passmill_ir::loops::{self, *};
use passmill_ir::{BinOp, End, Sign, assemble, element_type, is_size, parts, type_of};
use rustc_hash::{FxHashMap, FxHashSet};

use super::configuration::Contents;
use super::methods::{Search, Table, recast};
use super::needs::{Edit, end_of_group};
use crate::specialize::{Stance, Visitor};
use crate::template::{Outcome, syntax};

pub struct Operations<'a> {
    pub tables: FxHashMap<Name, Table<'a>>,
    /// The tables that are one number, and so are plain state.
    pub numbers: FxHashMap<Name, Expr>,
}

impl Operations<'_> {
    pub fn lower(&self, body: Stmt) -> Outcome<Stmt> {
        // A test of a bare table and a removal from it share a search.
        let tested = collect!(body, loops { Lookup(Cell(table, ..), _) => table });
        let searched = collect!(body, loops {
            Update(table, _, changes) if tested.contains(&table) && changes.iter().any(|change| Edit::of(change).sign == Sign::Minus) => table,
        });
        // So do a read of any other table and a second use of its key, once the scheduler has seen both.
        let read = collect!(body, loops { Cell(table, _, key) if !key.is_empty() => (table, key) });
        let updated = FxHashSet::from_iter(collect!(body, loops { Update(table, key, _) => (table, key) }));
        let mut shared = read.into_iter().counts();
        shared.retain(|place, reads| {
            (*reads > 1 || updated.contains(place)) && self.tables[&place.0].layout.table.is_some()
        });
        let is_shared = |cell: Cell| {
            let Cell(table, _, key) = cell.view();
            shared.contains_key(&(table, key)) && !self.tables[&table].is_bare() && !self.is_ranked(cell)
        };
        try_rewrite!(body, loops {
            // The order of a group stays as it is, for `peers`.
            before Cell(table, column, key) if let Some(end) = end_of_group(this) => {
                cell(table, column, key.iter().take(key.len() - 1).map(|part| walk.go(part)).chain([end]))
            }
            before ForEach(row, source, body) if let Some((member, ty, each)) = members_walked(row, source, body) => {
                let each = walk.go(each);
                self.walk(walk.go(source), "walk_members", each, &|each, given| {
                    bind(row, make_tuple([given[0], int(1)]), bind(member, recast(given[1], ty), each))
                })?
            }
            before ForEach(row, Members(cell, ty), body) if self.is_total(cell) => {
                self.keys(var(row, element_type(ty)), cell, body, &|body| walk.go(body))?
            }
            before Length(Members(cell, _)) if self.is_total(cell) => self.table(cell).0.key_count()?,
            before Binary(op @ (BinOp::Eq | BinOp::Ne), size, Int(0)) if let Some(cell) = self.sole_size(size) => {
                let has = self.has_key(walk.go(cell), is_shared(cell))?;
                if op == BinOp::Eq { not(has) } else { has }
            }
            Update(table, key, changes) => match self.numbers.get(&table) {
                Some(&number) => block(changes.iter().map(|change| adjusted(number, Edit::of(change)))),
                None => self.tables[&table].update(key, changes, match self.tables[&table].is_bare() {
                    true if searched.contains(&table) => Search::WrittenOut,
                    false if shared.contains_key(&(table, key)) => Search::Given,
                    _ => Search::Own,
                })?,
            },
            Lookup(cell, _) if is_shared(cell) => self.table(cell).0.read_at(cell, "total", None)?,
            Length(Members(cell, _)) if is_shared(cell) => self.table(cell).0.read_at(cell, "size", None)?,
            Contains(cell, member) if is_shared(cell) => self.table(cell).0.read_at(cell, "contains", Some(member))?,
            Only(cell, ty) if is_shared(cell) => recast(self.table(cell).0.read_at(cell, "value", None)?, ty),
            Only(cell, ty) => recast(self.read(cell, "value", &[])?, ty),
            Lookup(cell, _) => self.lookup(cell, &searched)?,
            Length(Members(cell, _)) => self.read_group(cell, ["size", "peer_count"], None)?,
            Contains(cell, member) => self.read_group(cell, ["contains", "has_peer"], Some(member))?,
            Extreme(cell, end, _) if is_shared(cell) && self.table(cell).0.cx.target.interpreted => {
                self.table(cell).0.read_at(cell, if end == End::Least { "first" } else { "last" }, None)?
            }
            Extreme(cell, end, _) => self.read(cell, if end == End::Least { "first" } else { "last" }, &[])?,
            Nth(cell, position, _) => self.read(cell, "nth", &[("position", position)])?,
            Peak(cell, low, high, end, _) => self.over_range(cell, if end == End::Least { ["lowest"; 2] } else { ["highest"; 2] }, low, high)?,
            Between(cell, ..) if is_size(this) => self.read(cell, "size", &[])?,
            Between(cell, low, high, _) => self.over_range(cell, ["between", "sum"], low, high)?,
            ForEach(row, Members(cell, ty), body) => self.members(row, cell, element_type(ty), body)?,
            ForEach(row, source @ Walk(cell, ..), body) => self.orders(row, source, cell, body)?,
        })
    }

    fn table(&self, cell: Cell) -> (&Table<'_>, Name, List<Expr>) {
        let Cell(table, column, key) = cell.view();
        (&self.tables[&table], column, key)
    }

    fn is_ranked(&self, cell: Cell) -> bool {
        let (table, column, _) = self.table(cell);
        matches!(table.contents(column), Contents::Ordered { member: Some(_), .. })
    }

    fn is_total(&self, cell: Cell) -> bool {
        let (table, column, _) = self.table(cell);
        matches!(table.contents(column), Contents::Total(_))
    }

    /// A loop over the keys of a count. What it looks up at its own key is in the slot that it has reached.
    fn keys(&self, key: Expr, count: Cell, body: Stmt, lower: &dyn Fn(Stmt) -> Stmt) -> Outcome<Stmt> {
        let (Var(row, ty), (table, ..)) = (key.view(), self.table(count)) else {
            unreachable!("it is given a variable")
        };
        let (slot, own_key) = (table.cx.new_local("slot"), parts(key));
        let body = try_rewrite!(body, loops {
            before Lookup(Cell(own, column, at), _)
                if own == table.plan.name && !env.binds(row) && at.iter().flat_map(parts).eq(own_key.iter().copied()) =>
            {
                table.total_at(column, var(slot, int_type()))?
            }
        })?;
        let each = |body, given: &[Expr]| bind(slot, given[1], bind(row, recast(given[0], ty), body));
        self.iterate(table, lower(body), &each, &|visit| table.each_key(visit))
    }

    fn read(&self, cell: Cell, name: &str, arguments: &[(&str, Expr)]) -> Outcome<Expr> {
        self.table(cell).0.read(cell, (name, name), arguments)
    }

    /// The cell of which this is the size, if its key has a slot just when that is not 0.
    fn sole_size(&self, size: Expr) -> Option<Cell> {
        cases!(size, loops {
            Between(cell, ..) => {
                let (table, ..) = self.table(cell);
                (is_size(size) && table.plan.only_counts && table.layout.knows_keys && !table.cx.target.cheap_calls).then_some(cell)
            }
            Length(Members(cell @ Cell(_, _, [_, ..]), _)) => {
                (self.table(cell).0.layout.table.is_none() && !self.is_total(cell) && !self.is_ranked(cell)).then_some(cell)
            }
            _ => None,
        })
    }

    /// Whether such a cell is not empty. The search for its slot may serve another read.
    fn has_key(&self, cell: Cell, is_shared: bool) -> Outcome<Expr> {
        match self.table(cell) {
            (table, ..) if table.layout.table.is_none() => self.read(cell, "has", &[]),
            (table, _, key) if is_shared || !table.cx.target.open_fields => {
                Ok(binary(BinOp::Ge, table.find(key)?, int(0)))
            }
            (table, _, key) => table.has(key),
        }
    }

    fn lookup(&self, cell: Cell, searched: &[Name]) -> Outcome<Expr> {
        let Cell(name, _, key) = cell.view();
        let has = match self.tables.get(&name) {
            None => return Ok(self.numbers[&name]),
            Some(table) if !table.is_bare() => return self.read(cell, "total", &[]),
            Some(table) if searched.contains(&name) => binary(BinOp::Ge, table.find(key)?, int(0)),
            Some(table) => table.has(key)?,
        };
        Ok(cond(has, int(1), int(0)))
    }

    /// Reads a group by the first name, or the peers of a `Ranked` column by the second.
    fn read_group(&self, cell: Cell, [of_group, of_peers]: [&str; 2], member: Option<Expr>) -> Outcome<Expr> {
        let (table, column, _) = self.table(cell);
        let member = member.map(|member| table.stored(column, member));
        if !self.is_ranked(cell) {
            return self.read(cell, of_group, member.map(|member| ("member", member)).as_slice());
        }
        let frame = table.column(column);
        frame.value_of(frame.invoke(
            of_peers,
            &[&[self.peers(cell)?], member.as_slice()].concat(),
            Stance::Within,
        )?)
    }

    /// What a group of a `Ranked` column is known by. Its order follows the key.
    fn peers(&self, group: Cell) -> Outcome<Expr> {
        let Cell(table, column, key) = group.view();
        let mut key = key.to_vec();
        let (order, ranked) = (key.pop().expect("an order follows the key"), cell(table, column, key));
        match order.view() {
            Extreme(_, End::Least, _) => self.read(ranked, "least_peers", &[]),
            Extreme(_, End::Greatest, _) => self.read(ranked, "greatest_peers", &[]),
            _ => self.read(ranked, "peers_of", &[("order", assemble(order, &mut parts(order).into_iter()))]),
        }
    }

    /// The order and the side of the cut at each bound. Only an order that matters has a name.
    fn cuts(&self, cell: Cell, low: Bound, high: Bound) -> Outcome<[[(&'static str, Expr); 2]; 2]> {
        let (table, column, _) = self.table(cell);
        let frame = table.column(column);
        let known = |name: &str| frame.term(syntax::word(name.into()));
        let cut = |hint, bound: Bound, [unbounded, inclusive, exclusive]: [&str; 3]| {
            Outcome::Ok(match bound.view() {
                Unbounded => [("", zero(type_of(known("Order")?))), ("", known(unbounded)?)],
                Sifted(..) => unreachable!("only a walk sifts"),
                Inclusive(order) => [(hint, order), ("", known(inclusive)?)],
                Exclusive(order) => [(hint, order), ("", known(exclusive)?)],
            })
        };
        Ok([
            cut("low", low, ["BEFORE_ALL", "BEFORE", "AFTER"])?,
            cut("high", high, ["AFTER_ALL", "AFTER", "BEFORE"])?,
        ])
    }

    /// Calls a query on a range, by a method whose name starts with `text`.
    fn over_range(&self, cell: Cell, [name, text]: [&str; 2], low: Bound, high: Bound) -> Outcome<Expr> {
        let word = |bound: Bound, [inclusive, exclusive]: [&'static str; 2]| match bound.view() {
            Unbounded | Sifted(..) => "",
            Inclusive(_) => inclusive,
            Exclusive(_) => exclusive,
        };
        let text = [text, word(low, ["_from", "_above"]), word(high, ["_through", "_below"])].concat();
        self.table(cell).0.read(cell, (name, &text), &self.cuts(cell, low, high)?.concat())
    }

    fn members(&self, row: Name, cell: Cell, ty: Type, body: Stmt) -> Outcome<Stmt> {
        let (table, column, key) = self.table(cell);
        let (name, group) = if self.is_ranked(cell) {
            ("each_peer", self.peers(cell)?)
        } else {
            ("members", table.find(key)?)
        };
        self.iterate(table, body, &|body, given| bind(row, recast(given[0], ty), body), &|visit| {
            table.column(column).each(name, &[group], visit)
        })
    }

    fn orders(&self, row: Name, source: Expr, walked: Cell, body: Stmt) -> Outcome<Stmt> {
        let Cell(table, column, key) = walked.view();
        let own_group = cell(table, column, key.iter().chain([order_of(row, source)]));
        let search = self.is_ranked(walked).then(|| self.peers(own_group)).transpose()?;
        self.walk(source, "walk", body, &|body, given| {
            bind(
                row,
                make_tuple([given[0], given[1]]),
                search.map_or(body, |search| known_in(body, search, given[2])),
            )
        })
    }

    fn walk(
        &self,
        source: Expr,
        name: &str,
        body: Stmt,
        each: &dyn Fn(Stmt, &[Expr]) -> Stmt,
    ) -> Outcome<Stmt> {
        let Walk(cell, low, high, end, _) = source.view() else { unreachable!("it is given a `Walk`") };
        let (low, sift) =
            if let Sifted(low, op, limit) = low.view() { (low, Some((op, limit))) } else { (low, None) };
        let ((table, column, key), mut cuts) = (self.table(cell), self.cuts(cell, low, high)?);
        if end == End::Greatest {
            cuts.reverse();
        }
        let mut arguments = vec![table.find(key)?, bool(end == End::Least)];
        arguments.extend(cuts.concat().into_iter().map(|(_, value)| value));
        if let Some((op, limit)) = sift {
            let side = if matches!(op, BinOp::Lt | BinOp::Ge) { "BEFORE" } else { "AFTER" };
            let side = table.column(column).term(syntax::word(side.into()))?;
            arguments.extend([bool(matches!(op, BinOp::Lt | BinOp::Le)), limit, side]);
        }
        let name = if sift.is_some() { "sift" } else { name };
        self.iterate(table, body, each, &|visit| table.column(column).each(name, &arguments, visit))
    }

    /// An iterator may be several loops, so a `break` in the body becomes an exit from them all.
    fn iterate(
        &self,
        table: &Table,
        body: Stmt,
        each: &dyn Fn(Stmt, &[Expr]) -> Stmt,
        run: &dyn Fn(Visitor) -> Outcome<Stmt>,
    ) -> Outcome<Stmt> {
        if !exists!(body, loops { stop While(..) | ForEach(..) | ForRange(..), Break => true }) {
            return run(&|given| Ok(each(body, given)));
        }
        let label = table.cx.new_local("visited");
        let body = rewrite!(body, loops { before While(..) | ForEach(..) | ForRange(..) => this, Break => exit(label) });
        Ok(labelled(label, run(&|given| Ok(each(body, given)))?))
    }
}

fn adjusted(number: Expr, edit: Edit) -> Stmt {
    let Adjust(_, sign, amount) = edit.change.view() else { unreachable!("only a total is a number") };
    let op = if sign == Sign::Plus { BinOp::Add } else { BinOp::Sub };
    if_(edit.guard, assign(number, binary(op, number, amount)), block([]))
}

/// The order of the entry that a walk is at.
fn order_of(row: Name, walk: Expr) -> Expr {
    get_part(var(row, element_type(type_of(walk))), 0)
}

/// The inner loop's variable, its type and its body, if all that a walk does with each order is to visit its members.
fn members_walked(row: Name, source: Expr, body: Stmt) -> Option<(Name, Type, Stmt)> {
    let (Walk(ranked, low, ..), ForEach(member, group, each)) = (source.view(), body.view()) else {
        return None;
    };
    let (Members(group, ty), Cell(table, column, key)) = (group.view(), ranked.view()) else { return None };
    let (Cell(own_table, own_column, own_key), order) = (group.view(), order_of(row, source));
    let only_reads_order =
        collect!(each, loops { GetPart(..) if this == order => () }).len() == uses(each, row);
    ((table, column) == (own_table, own_column)
        && own_key.iter().flat_map(parts).eq(key.iter().chain([order]).flat_map(parts))
        && uses(key, row) == 0
        && only_reads_order
        && !matches!(low.view(), Sifted(..))
        && !exists!(each, loops { Break => true }))
    .then_some((member, element_type(ty), each))
}

/// Puts a value for an expression that had it at the start of `body`, if nothing there can change that.
fn known_in(body: Stmt, known: Expr, value: Expr) -> Stmt {
    let names = free_names(known);
    let is_own = |lvalue: Expr| matches!(lvalue.view(), Var(name, _) if !names.contains(&name));
    if !forall!(body, loops { Assign(lvalue, _) | Insert(lvalue, _) | DeleteBack(lvalue) => is_own(lvalue), Perform(_) => false })
    {
        return body;
    }
    rewrite!(body, loops { before Invoke(..) if this == known && !names.iter().any(|name| env.binds(*name)) => value })
}
