//! Work that earlier calls have paid for: each row is removed only once for each time that it is added.

use passmill_framework::{Name, cases, collect, exists, uses};
use passmill_ir::indexed::{self, *};
use passmill_ir::{BinOp, Sign};

/// Whether each round of a loop takes its row out of what the loop runs over, and puts none in.
pub fn removes_each(row: Name, source: Expr, body: Stmt) -> bool {
    let read = collect!(source, indexed {
        Members(Cell(_, name, _), _) | Walk(Cell(_, name, _), ..) | StateVar(name, CollectionType(..)) => name,
    });
    let (gained, lost) = (changed(body, Sign::Plus), changed(body, Sign::Minus));
    !read.is_empty()
        && read.iter().all(|name| lost.contains(name) && !gained.contains(name))
        && !exists!(body, indexed { Exit(_) => true })
        && is_sure_to_remove(&[row], body)
}

/// Whether a collection that has been given a name is then removed, row by row.
pub fn is_removed_later(name: Name, rows: Expr, scope: Stmt) -> bool {
    cases!(scope, indexed {
        ForEach(row, Var(own, _), body) if own == name => removes_each(row, rows, body),
        Bind(.., rest) | Declare(.., rest) => is_removed_later(name, rows, rest),
        Block(stmts) => {
            let stays = |stmt: &Stmt| !exists!(*stmt, indexed { Exit(_) | Return(_) => true });
            let sure = stmts.iter().take_while(stays).count() + 1;
            stmts.iter().take(sure).any(|stmt| is_removed_later(name, rows, stmt))
        }
        _ => false,
    })
}

/// The columns and the state that a statement may add to, or take from.
fn changed(stmt: Stmt, sign: Sign) -> Vec<Name> {
    let columns = collect!(stmt, indexed {
        Enter(column, _) => (column, Sign::Plus),
        Leave(column, _) => (column, Sign::Minus),
        Adjust(column, own, _) | Shift(column, _, own, _) => (column, own),
    });
    let states = collect!(stmt, indexed {
        Insert(StateVar(name, _), _) | InsertFront(StateVar(name, _), _) | Assign(StateVar(name, _), _) => (name, Sign::Plus),
        Delete(StateVar(name, _), _) | DeleteFront(StateVar(name, _)) | DeleteBack(StateVar(name, _)) => (name, Sign::Minus),
    });
    columns.into_iter().chain(states).filter(|(_, own)| *own == sign).map(|(name, _)| name).collect()
}

/// Whether a statement removes a row under no condition, but that it is there. `row` has the names that it goes by.
fn is_sure_to_remove(row: &[Name], stmt: Stmt) -> bool {
    let is_of_row = |value: Expr| row.iter().any(|name| uses(value, *name) > 0);
    cases!(stmt, indexed {
        Block(stmts) => stmts.iter().any(|stmt| is_sure_to_remove(row, stmt)),
        Bind(name, value, rest) if is_of_row(value) => is_sure_to_remove(&[row, &[name]].concat(), rest),
        Bind(.., rest) | Labelled(_, rest) => is_sure_to_remove(row, rest),
        If(test @ (Contains(Cell(_, column, _), _) | Binary(BinOp::Ne, Lookup(Cell(_, column, _), _), Int(0))), removal, _) => {
            is_of_row(test) && changed(removal, Sign::Minus).contains(&column) && is_sure_to_remove(row, removal)
        }
        If(Exists(For(_, list @ StateVar(..), One(_))), removal, _) => {
            exists!(removal, indexed { DeleteFront(own) | DeleteBack(own) => own == list }) && is_sure_to_remove(row, removal)
        }
        Update(..) | Delete(..) | DeleteFront(_) | DeleteBack(_) => !changed(stmt, Sign::Minus).is_empty(),
        _ => false,
    })
}

/// Whether a branch cuts a list down once only a fraction of it is in use. The insertions that made the list
/// long have paid for a pass over it.
pub fn is_compaction(test: Expr, body: Stmt) -> bool {
    cases!(test, indexed {
        Binary(BinOp::Lt, _, Binary(BinOp::Div, Sum(For(_, list, One(Int(1)))), Int(2..))) => {
            exists!(body, indexed { Assign(cut, Slice(cut, None, Some(_))) => cut == list })
        }
        _ => false,
    })
}
