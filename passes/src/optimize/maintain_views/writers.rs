//! The ops' statements, by what they write, so that a view visits only those that concern it.

use itertools::Itertools;
use passmill_framework::{Name, collect};
use passmill_ir::build::statements;
use passmill_ir::viewed::{self, *};
use rustc_hash::FxHashMap;

use super::multiplicities::CountedOp;
use super::triggers::Maintainer;
use crate::analysis::write_summary::{HandleField, enclosing_part, handle_reads};
use passmill_ir::analysis::{state_of, written_lvalues};

pub struct Writers {
    ops: Vec<CountedOp>,
    /// Each statement at the top of an op, after the op's position.
    steps: Vec<(usize, Stmt)>,
    /// The steps that write each state variable or column, and each part of a handle.
    writers: FxHashMap<Name, Vec<usize>>,
    handle_writers: Vec<(HandleField, usize)>,
}

impl Writers {
    pub fn new(ops: Vec<CountedOp>) -> Writers {
        let top = |(at, counted): (usize, &CountedOp)| {
            let Op(.., body) = counted.op.view() else { unreachable!("only ops write") };
            statements(body).into_iter().map(move |stmt| (at, stmt))
        };
        let steps = ops.iter().enumerate().flat_map(top).collect_vec();
        let (mut writers, mut handle_writers) = (FxHashMap::<Name, Vec<usize>>::default(), Vec::new());
        for (at, (_, stmt)) in steps.iter().enumerate() {
            let lvalues = written_lvalues(*stmt);
            lvalues
                .iter()
                .filter_map(|lvalue| state_of(*lvalue))
                .for_each(|name| writers.entry(name).or_default().push(at));
            let parts = lvalues.into_iter().filter_map(enclosing_part);
            handle_writers.extend(parts.unique().map(|part| (part, at)));
        }
        Writers { ops, steps, writers, handle_writers }
    }

    /// Gives a view its triggers, at the writes that it can see.
    pub fn add_triggers(&mut self, mut maintainer: Maintainer) {
        let View(_, rows) = maintainer.kept.view.view();
        let state = collect!(rows, viewed { stop View(..), StateVar(name, _) => name });
        let read = state.into_iter().chain(maintainer.nested.iter().map(|(column, _)| *column));
        let parts = handle_reads(rows);
        let through_handles = (self.handle_writers.iter())
            .filter(|(written, _)| parts.iter().any(|(_, part)| part.overlaps(*written)))
            .map(|(_, at)| *at);
        let concerned =
            read.filter_map(|name| self.writers.get(&name)).flatten().copied().chain(through_handles);
        let concerned = concerned.sorted().dedup().collect_vec();
        for &at in &concerned {
            let (op, stmt) = &mut self.steps[at];
            *stmt = maintainer.add_triggers(*stmt, &self.ops[*op].multiplicities);
        }
        self.writers.entry(maintainer.kept.column).or_default().extend(concerned);
    }

    pub fn into_ops(self) -> impl Iterator<Item = Item> {
        let mut steps = self.steps.into_iter().peekable();
        self.ops.into_iter().enumerate().map(move |(at, counted)| {
            let Op(name, doc, access, params, assumptions, _) = counted.op.view() else { return counted.op };
            let own = steps.peeking_take_while(|(op, _)| *op == at).map(|(_, stmt)| stmt);
            op(name, doc, access, params, assumptions, block(own))
        })
    }
}
