//! Stores rows that hold collections once, in a pool, when queries look inside them. The state then
//! holds row numbers, so that an index copies no collection, and a count for each row is an array.
//!
//! `[c | c <- clauses, l in c]` becomes `[rows[i] | i <- clauses, l in rows[i]]`.

use passmill_framework::{List, Map, Name, collect, exists, pass, substitute};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, Kind};

use super::facts::Facts;
use super::terms::{all_of, equal, last_index, length, mentions, variable};

pass! {
    /// Keeps rows that hold collections in a pool, and refers to them by number.
    pub fn number_rows: viewed, with chosen = worth_numbering, optional {
        let variables = |name: Name| Some(chosen.get(&name)?.states(name).map(|(name, ty)| state_var(name, ty)));
        before Item(_) if chosen.is_empty() => this,
        State(name, _) => {
            let states = chosen.get(&name)?.states(name);
            super::fired("number-rows");
            states.map(|(name, ty)| state(name, ty)).into_iter().chain([numbered(name)])
        }
        before Insert(StateVar(name, _), value) => {
            let [numbers, pool, free] = variables(name)?;
            let ((reused, old_number), (added, new_number)) = (variable("row", int_type()), variable("row", int_type()));
            let value = walk.go(value);
            let reuse = block([delete_back(free), assign(element(pool, old_number), value), insert(numbers, old_number)]);
            let append = block([insert(pool, value), bind(added, last_index(pool), insert(numbers, new_number))]);
            let any_free = all_of([bool(chosen[&name].rows_leave), binary(BinOp::Gt, length(free), int(0))]);
            if_(any_free, bind(reused, element(free, last_index(free)), reuse), append)
        }
        before Delete(StateVar(name, _), value) => {
            let [numbers, pool, free] = variables(name)?;
            let ((candidate, number), (found, after)) = (variable("row", int_type()), variable("found", int_type()));
            // One more than the number, so that the default stands for none.
            let search = when(equal(element(pool, number), walk.go(value)), one(binary(BinOp::Add, number, int(1))));
            let (name, row) = variable("row", int_type());
            let remove = bind(name, binary(BinOp::Sub, after, int(1)), block([delete(numbers, row), insert(free, row)]));
            bind(found, first(for_(candidate, numbers, search)), if_(binary(BinOp::Gt, after, int(0)), remove, block([])))
        }
        before For(row, StateVar(name, _), body) => {
            let [numbers, pool, _] = variables(name)?;
            let (name, number) = variable(row.as_str(), int_type());
            for_(name, numbers, substitute(walk.go(body), row, element(pool, number)))
        }
        before StateVar(name, CollectionType(kind, _)) => {
            let [numbers, pool, _] = variables(name)?;
            let (name, number) = variable("row", int_type());
            collect(kind, for_(name, numbers, one(element(pool, number))))
        }
    }
}

/// A collection whose rows get numbers.
#[derive(PartialEq, Eq, Hash)]
struct Pool {
    row: Type,
    rows_leave: bool,
}

impl Pool {
    /// What stands for the collection: its row numbers, the rows by number, and the numbers that are free.
    fn states(&self, name: Name) -> [(Name, Type); 3] {
        let companion =
            |suffix: &str| Name::numbered(&format!("{}_{suffix}", name.as_str()), name.serial() + 1);
        [
            (name, collection_type(Kind::Set, int_type())),
            (companion("rows"), collection_type(Kind::List, self.row)),
            (companion("free"), collection_type(Kind::List, int_type())),
        ]
    }
}

fn worth_numbering(program: List<Item>) -> Map<Name, Pool> {
    let is_looked_into = |rows: Expr| {
        exists!(program, viewed {
            For(row, source, body) if source == rows => exists!(body, viewed { For(_, part, _) => mentions(part, &[row]) }),
        }) && Facts::of(program).is_relation(rows)
    };
    let is_removed_from = |rows: Expr| exists!(program, viewed { Delete(place, _) => place == rows });
    Map::from_iter(collect!(program, viewed {
        State(name, ty @ CollectionType(Kind::Bag | Kind::Set, row))
            if exists!(row, viewed { CollectionType(..) => true }) && is_looked_into(state_var(name, ty)) =>
        {
            (name, Pool { row, rows_leave: is_removed_from(state_var(name, ty)) })
        }
    }))
}
