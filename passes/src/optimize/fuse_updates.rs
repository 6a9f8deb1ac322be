//! Joins the triggers that run over the same rows, and the updates of one key, so that each is looked up once.
//!
//! `for y in u[j] { t[k].a += 1; } for y in u[j] { if c { t[k].b += x; } }` becomes
//! `for y in u[j] { t[k]: { a += 1, if c { b += x } } }`.

use std::iter::zip;

use itertools::Itertools;
use passmill_framework::{List, Name, cases, collect, exists, fresh, pass, substitute, uses};
use passmill_ir::analysis::{changed_column, overlap, reads, writes};
use passmill_ir::build::statements;
use passmill_ir::indexed::{self, *};
use passmill_ir::{BinOp, element_type, type_of};

use crate::analysis::rules::fired;
use crate::analysis::updates::{GuardedUpdate, REACH, guarded, only_updates, test_of_amount, under};

pass! {
    /// Joins the loops over the same rows, and the updates of one key.
    pub fn fuse_updates: indexed, optional {
        Block(stmts) => block(fuse(stmts)),
        Bind(name, value, Block(stmts)) => Some(bind(name, value, block(fuse(named_once(name, value, stmts.to_vec())?)))),
    }
}

/// The triggers of two views nest around a write, and may each name the same test.
fn named_once(name: Name, value: Expr, mut stmts: Vec<Stmt>) -> Option<Vec<Stmt>> {
    let (at, again, scope) = stmts.iter().enumerate().find_map(|(at, stmt)| {
        cases!(*stmt, indexed { Bind(again, own, scope) if own == value => Some((at, again, scope)), _ => None })
    })?;
    let is_unchanged = stmts[..at].iter().all(|earlier| !overlap(&writes(*earlier), &reads(value)));
    (is_unchanged && uses(value, name) == 0).then_some(())?;
    stmts.splice(at..=at, statements(substitute(scope, again, var(name, type_of(value)))));
    Some(stmts)
}

/// What a statement that only updates tables could share with another.
struct Trigger {
    entries: Vec<(Name, List<Expr>)>,
    has_loop: bool,
    /// Then two keys may be spelled differently, and yet be the same.
    has_names: bool,
}

impl Trigger {
    fn of(stmt: Stmt) -> Option<Trigger> {
        only_updates(stmt).then(|| Trigger {
            entries: collect!(stmt, indexed { stop Update(table, keys, _) => (table, keys) }),
            has_loop: exists!(stmt, indexed { ForEach(..) => true }),
            has_names: exists!(stmt, indexed { Bind(..) => true }),
        })
    }

    fn may_join(&self, other: &Trigger) -> bool {
        let may_be_one = |(own, theirs): (&(Name, _), &(Name, _))| {
            own == theirs || own.0 == theirs.0 && (self.has_names || other.has_names)
        };
        self.has_loop && other.has_loop
            || self.entries.iter().cartesian_product(&other.entries).any(may_be_one)
    }
}

fn fuse(stmts: impl IntoIterator<Item = Stmt>) -> Vec<Stmt> {
    let (mut done, mut triggers) = (Vec::new(), Vec::new());
    for stmt in stmts {
        let own = Trigger::of(stmt);
        match own.as_ref().and_then(|own| partner((&done, &triggers), stmt, own)) {
            Some((at, joined)) => {
                fired("fuse-updates");
                (done[at], triggers[at]) = (joined, Trigger::of(joined));
            }
            None => {
                done.push(stmt);
                triggers.push(own);
            }
        }
    }
    done
}

/// The position of an earlier statement that this one can join, and the two as one.
fn partner(
    (done, triggers): (&[Stmt], &[Option<Trigger>]),
    stmt: Stmt,
    own: &Trigger,
) -> Option<(usize, Stmt)> {
    let near = (0..done.len()).rev().take(REACH).map_while(|at| Some((at, triggers[at].as_ref()?)));
    let mut likely = near.filter(|(_, earlier)| earlier.may_join(own));
    let (at, joined) = likely.find_map(|(at, _)| Some((at, joined(done[at], stmt)?)))?;
    // Changes are made in their order, so a column may have two, as when a member is replaced.
    let plain = |stmt| GuardedUpdate::of(stmt).filter(|_| !exists!(stmt, indexed { Cell(..) => true }));
    let follows =
        plain(done[at]).zip(plain(stmt)).is_some_and(|(first, second)| first.joined(&second).is_some());
    done[at + usize::from(follows)..]
        .iter()
        .all(|earlier| independent(*earlier, stmt))
        .then_some((at, joined))
}

/// Whether two triggers give the same result in either order.
fn independent(first: Stmt, second: Stmt) -> bool {
    let changed = |stmt| collect!(stmt, indexed { stop Change(change) => changed_column(change) });
    let touched = |stmt| [changed(stmt), collect!(stmt, indexed { Cell(_, column, _) => column })].concat();
    let disturbs = |writer, other| touched(other).iter().any(|column| changed(writer).contains(column));
    !disturbs(first, second) && !disturbs(second, first)
}

/// Two independent triggers as one, if that saves a loop or a search.
fn joined(first: Stmt, second: Stmt) -> Option<Stmt> {
    let [(guards, own), (other_guards, other)] = [first, second].map(guarded);
    let shared = zip(&guards, &other_guards).take_while(|(guard, other)| guard == other).count();
    let (common, guards, other_guards) = (&guards[..shared], &guards[shared..], &other_guards[shared..]);
    let [first, second] = [under(guards, own), under(other_guards, other)];
    // A name may go around both, if its value is cheap or was needed there anyway.
    let can_rise = |name: Name, value: Expr, guards: &[Expr], beside: Stmt| {
        (guards.is_empty() || is_cheap(value))
            && uses(beside, name) == 0
            && guards.iter().all(|guard| uses(*guard, name) == 0)
    };
    let both = match (own.view(), other.view()) {
        (Bind(name, value, scope), _) if can_rise(name, value, guards, second) => {
            let second = cases!(other, indexed {
                Bind(again, same, scope) if same == value => under(other_guards, substitute(scope, again, var(name, type_of(value)))),
                _ => second,
            });
            bind(name, value, joined(under(guards, scope), second)?)
        }
        (_, Bind(name, value, scope)) if can_rise(name, value, other_guards, first) => {
            bind(name, value, joined(first, under(other_guards, scope))?)
        }
        (ForEach(name, source, body), ForEach(again, same, also)) if source == same => {
            let row = var(fresh(name.as_str()), element_type(type_of(source)));
            one_loop(
                row,
                source,
                [(guards, substitute(body, name, row)), (other_guards, substitute(also, again, row))],
            )?
        }
        (Update(_, keys, _), Update(..)) if !keys.is_empty() => {
            one_update(GuardedUpdate::of(first)?, GuardedUpdate::of(second)?)?
        }
        (Block(_), _) | (_, Block(_)) if guards.is_empty() && other_guards.is_empty() => {
            let all = [statements(first), statements(second)].concat();
            let fused = fuse(all.iter().copied());
            (fused.len() < all.len()).then(|| block(fused))?
        }
        _ => return None,
    };
    Some(under(common, both))
}

/// The loop runs if either would have. A test that only one had goes inside it.
fn one_loop(row: Expr, source: Expr, loops: [(&[Expr], Stmt); 2]) -> Option<Stmt> {
    let (Var(name, _), [(guards, _), (other_guards, _)]) = (row.view(), loops) else { return None };
    let is_shared = |guard: &Expr| guards.contains(guard) && other_guards.contains(guard);
    let can_move = |(guards, body): &(&[Expr], Stmt)| {
        guards.iter().all(|guard| !overlap(&reads(*guard), &writes(*body)) && is_cheap(*guard))
    };
    let own =
        loops.map(|(guards, _)| Vec::from_iter(guards.iter().copied().filter(|guard| !is_shared(guard))));
    (loops.iter().all(can_move) && own.iter().any(Vec::is_empty)).then_some(())?;
    let bodies = zip(own, loops).flat_map(|(guards, (_, body))| statements(under(&guards, body)));
    Some(under(
        &Vec::from_iter(guards.iter().copied().filter(is_shared)),
        for_each(name, source, block(fuse(bodies))),
    ))
}

fn one_update(mut first: GuardedUpdate, mut second: GuardedUpdate) -> Option<Stmt> {
    let in_either_order =
        |first: &GuardedUpdate, second: &GuardedUpdate| first.joined(second).or_else(|| second.joined(first));
    in_either_order(&first, &second).or_else(|| {
        let either = binary(BinOp::Or, test_for_zero(&mut first)?, test_for_zero(&mut second)?);
        let (guards, both) = guarded(in_either_order(&first, &second)?);
        Some(under(&guards, under(&[either], both)))
    })
}

/// Takes away the last condition, if that only skips amounts of 0, which do no harm.
fn test_for_zero(update: &mut GuardedUpdate) -> Option<Expr> {
    let test = update.conditions.pop()?;
    let is_tested = |change| test_of_amount(change).is_some_and(|own| has_side(test, own));
    (update.changes.iter().all(is_tested) && is_cheap(test) && update.keys.iter().all(is_cheap))
        .then_some(test)
}

fn has_side(test: Expr, side: Expr) -> bool {
    test == side
        || matches!(test.view(), Binary(BinOp::Or, left, right) if has_side(left, side) || has_side(right, side))
}

/// Whether it may be worked out where it was not asked for.
fn is_cheap(value: Expr) -> bool {
    !exists!(value, indexed { Rows(_) => true, CallExtern(..) | Call(..) | Members(..) | Walk(..) => true })
}
