//! Takes methods of any length, and leaves parts of the long ones as methods of their own. The JVM loads none
//! with over 64 KB of bytecode, and does not compile one with over 8 KB.
//!
//! ```text
//! op add(x) { A; B; C; D }   =>   op add(x) { addPart(x); addPart2(x) }
//! ```

use std::cell::RefCell;

use itertools::Itertools;
use passmill_framework::{Branch, List, Name, collect, exists, fold, rewrite};
use passmill_ir::build::with_body;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, BinOp, Effect, type_of};

use crate::emitter::Definition;

/// A method has 255 slots for its parameters, one of them for `this`. A `long` takes two.
pub const MOST_SLOTS: usize = 254;

/// Some of the 65,535 are left for copying a method's arguments.
pub const MOST_BYTES: usize = 60_000;
/// By the estimate, which is about twice the truth.
const PART_BYTES: usize = 12_000;
const MOST_FOR_A_NODE: usize = 32;

/// No less than the size of the bytecode. In a long method, javac makes every jump a long one.
fn bytecode(code: impl Branch<Lang = Lang>) -> usize {
    fold!(code, 0, |all: &mut usize, more: usize| *all += more, low {
        Expr(value) => match value.view() {
            Binary(op, ..) if op.is_comparison() => 12,
            IsPresent(_) | Builtin(..) => 12,
            Cond(..) | Binary(BinOp::And | BinOp::Or, ..) | Not(_) => 13,
            MakeTuple(_) | MakeRecord(_) | Zero(_) | NewArray(..) | Extended(..) | Duplicate(_) | CallExtern(..) => 12,
            Element(..) => 6,
            Binary(..) | Unwrapped(..) | Bits(..) | Widen(_) | Negate(_) => 1,
            _ => 4,
        },
        Stmt(stmt) => match stmt.view() {
            Block(_) => 0,
            ForEach(..) | ForRange(..) => MOST_FOR_A_NODE,
            If(..) | While(..) | Yield(_) | Fail(_) | Refuse(_) | Receive(..) => 13,
            _ => 5,
        },
    })
}

pub fn bytecode_over(code: impl Branch<Lang = Lang>, limit: usize) -> bool {
    code.raw().is_larger_than(limit / MOST_FOR_A_NODE) && bytecode(code) > limit
}

pub fn split_long_methods(items: List<Item>) -> List<Item> {
    let is_long = |item| Definition::of(item).filter(|whole| bytecode_over(whole.body, 2 * PART_BYTES));
    if !items.iter().any(|item| is_long(item).is_some()) {
        return items;
    }
    let parts = RefCell::default();
    let shortened = items.iter().map(|item| {
        is_long(item).map_or(item, |whole| with_body(item, Splitter { whole, parts: &parts }.run()))
    });
    shortened.collect_vec().into_iter().chain(parts.into_inner()).collect()
}

/// Statements in order, in runs that are each short enough for a method.
pub fn in_runs(stmts: impl IntoIterator<Item = Stmt>) -> Vec<Stmt> {
    let (mut runs, mut size) = (vec![Vec::new()], 0);
    for stmt in stmts {
        let more = bytecode(stmt);
        if size > 0 && size + more > PART_BYTES {
            runs.push(Vec::new());
            size = 0;
        }
        size += more;
        runs.last_mut().expect("there is always a run").push(stmt);
    }
    runs.into_iter().map(block).collect()
}

struct Splitter<'a> {
    whole: Definition,
    parts: &'a RefCell<Vec<Item>>,
}

impl Splitter<'_> {
    fn run(&self) -> Stmt {
        rewrite!(self.whole.body, low {
            Block(stmts) if bytecode_over(stmts, PART_BYTES) => {
                let groups = stmts.iter().chunk_by(|&stmt| can_move(stmt));
                let shortened = groups.into_iter().flat_map(|(moves, group)| match moves {
                    true => in_runs(group).into_iter().map(|run| self.statement(run)).collect_vec(),
                    false => group.collect(),
                });
                block(shortened.collect_vec())
            }
            Bind(..) | Declare(..) | If(..) | While(..) | ForEach(..) | ForRange(..)
                if bytecode_over(this, PART_BYTES) && can_move(this) => self.statement(this),
            Binary(..) | Cond(..) | MakeTuple(_) | MakeRecord(_) if bytecode_over(this, PART_BYTES) => {
                self.call(return_(Some(this)), Some(type_of(this)))
            }
        })
    }

    fn statement(&self, stmt: Stmt) -> Stmt {
        const WORTH_A_CALL: usize = 100;
        bytecode_over(stmt, WORTH_A_CALL).then(|| self.call(stmt, None)).flatten().map_or(stmt, perform)
    }

    /// A call of a new function with that body, unless it would need too many parameters.
    fn call(&self, body: Stmt, result: Option<Type>) -> Option<Expr> {
        let free = collect!(body, low { Var(name, ty) if !env.binds(name) => (name, ty) });
        let receiver = self.whole.receiver.zip(self.whole.container.map(container_type));
        let free = receiver.into_iter().chain(free).unique().collect_vec();
        (slots(free.iter().map(|&(_, ty)| ty)) <= MOST_SLOTS).then_some(())?;
        let mut parts = self.parts.borrow_mut();
        let name = Name::numbered(&format!("{}_part", self.whole.name.as_str()), parts.len() as u32 + 1);
        let (access, effect) = match self.whole.access {
            own @ (Access::Driver | Access::Private | Access::Cursor) => (own, self.whole.effect),
            _ => (Access::Private, Effect::Writes),
        };
        let params = free.iter().map(|&(name, ty)| param(name, ty));
        parts.push(function(
            name,
            "".into(),
            access,
            effect,
            params,
            result.map_or(no_output(), returns),
            body,
        ));
        Some(invoke(name, free.iter().map(|&(name, ty)| var(name, ty)), result.unwrap_or(tuple_type([]))))
    }
}

/// Whether it would mean the same in a function of its own.
fn can_move(stmt: Stmt) -> bool {
    !exists!(stmt, low { stop While(..) | ForEach(..) | ForRange(..), Break => true })
        && !exists!(stmt, low {
            Return(_) | Yield(_) => true,
            Assign(place, _) if let Var(name, _) = place.view() => !env.binds(name),
        })
}

pub fn slots(types: impl IntoIterator<Item = Type>) -> usize {
    let is_wide = |ty| super::api::primitive(ty).is_some_and(|own| matches!(own.name, "long" | "double"));
    types.into_iter().map(|ty| if is_wide(ty) { 2 } else { 1 }).sum()
}
