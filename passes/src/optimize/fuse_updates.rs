//! Joins the updates of one key, so that it is looked up once.
//!
//! `t[k].a += 1; if c { t[k].b += x; }` becomes `t[k]: { a += 1, if c { b += x } }`.

use passmill_framework::{List, Name, collect, pass};
use passmill_ir::indexed::{self, *};

use super::drop_unread::changed_column;

pass! {
    /// Joins the updates of one key, so that it is looked up once.
    pub fn fuse_updates: indexed, optional {
        Block(stmts) => block(fuse(stmts)),
    }
}

/// How far back a partner is looked for, which keeps the pass linear on a very long op.
const REACH: usize = 64;

/// An update under conditions, outermost first.
pub struct Guarded {
    pub conditions: Vec<Expr>,
    pub table: Name,
    pub keys: List<Expr>,
    pub changes: List<Change>,
}

impl Guarded {
    pub fn of(mut stmt: Stmt) -> Option<Guarded> {
        let mut conditions = Vec::new();
        loop {
            match stmt.view() {
                If(test, then, otherwise) if otherwise == block([]) => {
                    conditions.push(test);
                    stmt = then;
                }
                Update(table, keys, changes) => return Some(Guarded { conditions, table, keys, changes }),
                _ => return None,
            }
        }
    }

    /// Both as one update, if the later one's conditions start with all of this one's.
    fn joined(&self, later: &Guarded) -> Option<Stmt> {
        let extra = later
            .conditions
            .strip_prefix(&self.conditions[..])
            .filter(|_| (self.table, self.keys) == (later.table, later.keys))?;
        let guard = |change| extra.iter().rev().fold(change, |change, test| only_if(*test, change));
        let both = update(self.table, self.keys, self.changes.iter().chain(later.changes.iter().map(guard)));
        Some(self.conditions.iter().rev().fold(both, |stmt, test| if_(*test, stmt, block([]))))
    }
}

/// Whether two updates give the same result in either order.
fn independent(first: Stmt, second: Stmt) -> bool {
    let changed = |stmt| collect!(stmt, indexed { stop Change(change) => changed_column(change) });
    let touched = |stmt| [changed(stmt), collect!(stmt, indexed { Cell(_, column, _) => column })].concat();
    let disturbs = |writer, other| touched(other).iter().any(|column| changed(writer).contains(column));
    !disturbs(first, second) && !disturbs(second, first)
}

fn fuse(stmts: List<Stmt>) -> Vec<Stmt> {
    let mut done: Vec<Stmt> = Vec::new();
    for stmt in stmts {
        let partner = Guarded::of(stmt).filter(|own| !own.keys.is_empty()).and_then(|own| {
            let updates = done
                .iter()
                .enumerate()
                .rev()
                .take(REACH)
                .map_while(|(at, earlier)| Some((at, Guarded::of(*earlier)?)));
            let (at, joined) = updates
                .into_iter()
                .find_map(|(at, other)| Some((at, other.joined(&own).or_else(|| own.joined(&other))?)))?;
            done[at..].iter().all(|earlier| independent(*earlier, stmt)).then_some((at, joined))
        });
        match partner {
            Some((at, joined)) => {
                super::fired("fuse-updates");
                done[at] = joined;
            }
            None => done.push(stmt),
        }
    }
    done
}
