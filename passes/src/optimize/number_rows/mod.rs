//! Stores rows that hold collections once, in a pool, when queries look inside them. The state then
//! holds row numbers, so that an index copies no collection, and a count for each row is an array.
//!
//! `[c | c <- clauses, l in c]` becomes `[rows[i] | i <- clauses, l in rows[i]]`.

mod pool;

use passmill_framework::{List, Map, Name, collect, exists, pass, substitute};
use passmill_ir::Kind;
use passmill_ir::viewed::{self, *};

use crate::analysis::rules::fired;
use crate::analysis::terms::{mentions, variable};
use crate::analysis::write_summary::WriteSummary;
use pool::Pool;

pass! {
    /// Keeps rows that hold collections in a pool, and refers to them by number.
    pub fn number_rows: viewed, with chosen = worth_numbering, optional {
        let pool = |name: Name| Some(Pool::new(name, chosen.get(&name)?.row));
        State(name, _) => {
            let &Chosen { row, rows_leave } = chosen.get(&name)?;
            fired("number-rows");
            let states = Pool::states(name, row).into_iter().take(if rows_leave { usize::MAX } else { 2 });
            // An array with an element for each number could not tell when to shrink.
            states.map(|(name, ty)| state(name, ty)).chain((!rows_leave).then(|| numbered(name)))
        }
        before Insert(StateVar(name, _), value) => {
            let pool = pool(name)?;
            if chosen[&name].rows_leave { pool.add(walk.go(value)) } else { pool.append(walk.go(value)) }
        }
        before Delete(StateVar(name, _), value) => pool(name)?.remove(walk.go(value)),
        before UniqueKey(name, Param(row, _), key) => {
            let (pool, (own, number)) = (pool(name)?, variable("row", int_type()));
            unique_key(name, param(own, int_type()), substitute(key, row, element(pool.rows, number)))
        }
        before Item(_) if chosen.is_empty() => this,
        before For(row, StateVar(name, _), body) => {
            let (pool, (name, number)) = (pool(name)?, variable(row.as_str(), int_type()));
            for_(name, pool.numbers, substitute(walk.go(body), row, element(pool.rows, number)))
        }
        before StateVar(name, CollectionType(kind, _)) => {
            let (pool, (name, number)) = (pool(name)?, variable("row", int_type()));
            collect(kind, for_(name, pool.numbers, one(element(pool.rows, number))))
        }
    }
}

/// A collection whose rows get numbers.
#[derive(PartialEq, Eq, Hash)]
struct Chosen {
    row: Type,
    rows_leave: bool,
}

fn worth_numbering(program: List<Item>) -> Map<Name, Chosen> {
    let is_looked_into = |rows: Expr| {
        exists!(program, viewed {
            For(row, source, body) if source == rows => exists!(body, viewed { For(_, part, _) => mentions(part, &[row]) }),
        }) && WriteSummary::of(program).is_relation(rows)
    };
    let is_removed_from = |rows: Expr| exists!(program, viewed { Delete(lvalue, _) => lvalue == rows });
    Map::from_iter(collect!(program, viewed {
        State(name, ty @ CollectionType(Kind::Bag | Kind::Set, row))
            if exists!(row, viewed { CollectionType(..) => true }) && is_looked_into(state_var(name, ty)) =>
        {
            (name, Chosen { row, rows_leave: is_removed_from(state_var(name, ty)) })
        }
    }))
}
