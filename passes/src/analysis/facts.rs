//! What is known at each statement of an op: what its names stand for, and which tests hold.

use passmill_framework::{Name, any_free, canonical, cases, collect, rewrite, uses};
use passmill_ir::analysis::{overlap, reads, writes, written_lvalue};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, element_type, type_of};

use super::loop_nest::LoopNest;
use super::terms::*;

/// Only the latest facts are kept, and only small ones, so that a long op takes linear time.
const MOST_FACTS: usize = 48;
const LARGEST: usize = 160;

#[derive(Clone, Default)]
pub struct Facts {
    /// A variable or a field of one, and an expression that still has its value.
    aliases: Vec<(Expr, Expr)>,
    /// These are spelled out.
    pub truths: Vec<Expr>,
}

/// Gives each statement to `improve`, with what is known before it, and goes on into what that makes of it.
pub fn with_facts(stmt: Stmt, facts: &Facts, improve: &dyn Fn(Stmt, &Facts) -> Option<Stmt>) -> Stmt {
    let inside = |stmt, facts: &Facts| with_facts(stmt, facts, improve);
    cases!(stmt, viewed {
        _ if let Some(better) = improve(stmt, facts) => inside(better, facts),
        Bind(name, value, body) => bind(name, value, inside(body, &facts.naming(name, value))),
        Declare(name, value, body) => declare(name, value, inside(body, &facts.naming(name, value))),
        Block(stmts) => {
            let mut facts = facts.clone();
            block(stmts.iter().map(|stmt| {
                let improved = inside(stmt, &facts);
                facts = cases!(stmt, viewed {
                    If(test, Return(_) | Exit(_) | Block([.., Return(_) | Exit(_)]), Block([])) => facts.given(negation(test)),
                    _ => facts.after(stmt),
                });
                improved
            }))
        }
        If(test, yes, no) => if_(test, inside(yes, &facts.given(test)), inside(no, &facts.given(negation(test)))),
        ForEach(name, source, body) => {
            let mut own = facts.after(body).hiding(name);
            let row = var(name, element_type(type_of(source)));
            let state = state_behind(facts.spelled_out(source)).filter(|state| removes_only(body, *state, row));
            own.truths.extend(state.map(|state| canonical(membership(row, state))));
            for_each(name, source, inside(body, &own))
        }
        While(test, body) => while_(test, inside(body, &facts.after(body).given(test))),
        Labelled(label, body) => labelled(label, inside(body, facts)),
        Returning(ty, body) => returning(ty, inside(body, facts)),
        _ => stmt,
    })
}

impl Facts {
    /// The value without names, in a form in which equal spellings are one node.
    pub fn spelled_out(&self, value: Expr) -> Expr {
        canonical(rewrite!(value, viewed {
            Var(..) | GetField(..) | GetPart(..) if let Some(&(_, source)) = self.aliases.iter().find(|(own, _)| *own == this) => {
                [this, source].iter().all(|part| !any_free(*part, |name| env.binds(name))).then_some(source)
            }
            GetField(Cond(test, yes, no), name) => cond(test, get_field(yes, name), get_field(no, name)),
        }))
    }

    fn naming(&self, name: Name, value: Expr) -> Facts {
        let (mut own, variable) = (self.hiding(name), var(name, type_of(value)));
        if is_small(value)
            && let source = self.spelled_out(value)
            && is_small(source)
            && uses(source, name) == 0
        {
            own.aliases.push((variable, source));
        }
        own.recent()
    }

    fn given(&self, test: Expr) -> Facts {
        let mut own = self.clone();
        let tests = operands(BinOp::And, test).into_iter().filter(|test| is_small(*test));
        own.truths.extend(tests.map(|test| self.spelled_out(test)));
        own.recent()
    }

    fn hiding(&self, name: Name) -> Facts {
        self.keeping(|fact| uses(fact, name) == 0)
    }

    fn after(&self, stmt: Stmt) -> Facts {
        if self.aliases.is_empty() && self.truths.is_empty() {
            return self.clone();
        }
        let written = writes(stmt);
        let is_kept = |fact: Expr| written.is_empty() || !overlap(&reads(fact), &written);
        // A write to one field of a variable leaves the others as they were.
        let by_fields = |&(own, source): &(Expr, Expr)| match is_kept(own) {
            true => vec![(own, source)],
            false => leaves(own).into_iter().zip(leaves(source)).collect(),
        };
        Facts { aliases: self.aliases.iter().flat_map(by_fields).collect(), ..self.clone() }.keeping(is_kept)
    }

    fn keeping(&self, is_kept: impl Fn(Expr) -> bool) -> Facts {
        Facts {
            aliases: self
                .aliases
                .iter()
                .copied()
                .filter(|&(own, source)| is_kept(own) && is_kept(source))
                .collect(),
            truths: self.truths.iter().copied().filter(|truth| is_kept(*truth)).collect(),
        }
    }

    fn recent(mut self) -> Facts {
        self.aliases.drain(..self.aliases.len().saturating_sub(MOST_FACTS));
        self.truths.drain(..self.truths.len().saturating_sub(MOST_FACTS));
        self
    }
}

/// Opaque text may read what no write is seen to change.
fn is_small(value: Expr) -> bool {
    !larger_than(value, LARGEST) && !has_extern(value)
}

/// The state that has all the elements of a collection, each at least as often.
fn state_behind(collection: Expr) -> Option<Expr> {
    cases!(collection, viewed {
        StateVar(..) => Some(collection),
        Slice(whole, ..) | Reversed(whole) | Sorted(_, whole) => state_behind(whole),
        Collect(_, rows) => state_of_rows(rows, |row| row),
        SortedRows(_, pairs) => state_of_rows(pairs, |pair| get_part(pair, 1)),
        _ => None,
    })
}

/// Likewise, of a part of each row.
pub fn state_of_rows(rows: Rows, part: impl Fn(Expr) -> Expr) -> Option<Expr> {
    let nest = LoopNest::of(rows);
    let [source] = nest.sources[..] else { return None };
    (part(nest.head()?) == source.variable()).then(|| state_behind(source.collection))?
}

/// Whether a round of a loop takes nothing from the state but its own row, once.
fn removes_only(round: Stmt, state: Expr, row: Expr) -> bool {
    let removals = |stmt: Stmt| {
        collect!(stmt, viewed {
            stop Insert(..) | InsertFront(..),
            Stmt(write) if written_lvalue(write).is_some_and(|lvalue| overlap(&reads(lvalue), &reads(state))) => {
                write == delete(state, row) && !any_free(row, |name| env.binds(name))
            }
        })
    };
    let repeated = collect!(round, viewed { stop ForEach(..) | While(..) => removals(this) });
    removals(round) == [true] && repeated.concat().is_empty()
}
