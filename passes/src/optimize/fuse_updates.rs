//! Joins the updates of one key, so that it is looked up once.
//!
//! `t[k].a += 1; if c { t[k].b += x; }` becomes `t[k]: { a += 1, if c { b += x } }`.

use passmill_framework::{List, collect, exists, pass};
use passmill_ir::analysis::changed_column;
use passmill_ir::indexed::{self, *};

use crate::analysis::rules::fired;
use crate::analysis::updates::{GuardedUpdate, REACH};

pass! {
    /// Joins the updates of one key, so that it is looked up once.
    pub fn fuse_updates: indexed, optional {
        Block(stmts) => block(fuse(stmts)),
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
        let partner = GuardedUpdate::of(stmt).filter(|own| !own.keys.is_empty()).and_then(|own| {
            let updates = done
                .iter()
                .enumerate()
                .rev()
                .take(REACH)
                .map_while(|(at, earlier)| Some((at, GuardedUpdate::of(*earlier)?)));
            let (at, joined) = updates
                .into_iter()
                .find_map(|(at, other)| Some((at, other.joined(&own).or_else(|| own.joined(&other))?)))?;
            // Changes are made in their order, so a column may have two, as when a member is replaced.
            let reads_tables = |stmt| exists!(stmt, indexed { Cell(..) => true });
            let follows = !reads_tables(stmt)
                && !reads_tables(done[at])
                && GuardedUpdate::of(done[at])?.joined(&own).is_some();
            done[at + usize::from(follows)..]
                .iter()
                .all(|earlier| independent(*earlier, stmt))
                .then_some((at, joined))
        });
        match partner {
            Some((at, joined)) => {
                fired("fuse-updates");
                done[at] = joined;
            }
            None => done.push(stmt),
        }
    }
    done
}
