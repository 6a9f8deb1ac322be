//! Expressions as terms. `path` is the condition under which one is evaluated at all.

use itertools::Itertools;
use passmill_framework::{List, Name};
use passmill_ir::typed::*;
use passmill_ir::{BinOp, End, Keyword, Kind, is_map, type_of};

use super::collections::{filled, keys_of, presence};
use super::script::{FALSE, Script, Sort, TRUE, Term};
use super::symbolic::Slot;
use super::symbolic::Symbolic::{self, Collection, Parts, Scalar};
use super::unknowns::Unknowns;
use crate::problem::Problem;
use crate::syntax::query_parts;

/// Who settles what the language leaves open.
#[derive(Clone, Copy, PartialEq)]
pub enum Chooser {
    Solver,
    /// Only then can a counterexample be confirmed for certain.
    Interpreter,
}

pub struct Evaluator<'a> {
    pub problem: &'a Problem,
    pub script: &'a Script,
    pub unknowns: Unknowns,
    pub state: Vec<Symbolic>,
    /// The variables in scope, the innermost last.
    pub locals: Vec<(Name, Symbolic)>,
    /// Each write so far: the handle's type, the handle, and its new `val`.
    pub writes: Vec<(Type, Term, Symbolic)>,
    /// The conditions under which something goes wrong.
    pub faults: Vec<Term>,
    pub chooser: Chooser,
    /// How many choices have been left to the solver.
    pub choices: usize,
    /// The most rounds of a `while` that are followed, and the conditions under which it would run more.
    pub rounds: usize,
    pub unfinished: Vec<Term>,
    /// The conditions under which the innermost loop is left, or its round is.
    pub breaks: Vec<Term>,
    pub continues: Vec<Term>,
    /// What the innermost op has returned so far.
    pub result: Option<Symbolic>,
}

pub fn field_position(record: Expr, name: Name) -> usize {
    passmill_ir::field_position(record, name).expect("the types were checked")
}

pub fn is_list(ty: Type) -> bool {
    matches!(ty.view(), CollectionType(Kind::List, _))
}

impl<'a> Evaluator<'a> {
    pub fn new(
        problem: &'a Problem,
        script: &'a Script,
        unknowns: Unknowns,
        chooser: Chooser,
    ) -> Evaluator<'a> {
        let (state, arguments) = unknowns.inputs.split_at(problem.state.len());
        let (state, locals) =
            (state.to_vec(), problem.parameters.keys().copied().zip(arguments.to_vec()).collect());
        Evaluator {
            problem,
            script,
            unknowns,
            state,
            locals,
            writes: Vec::new(),
            faults: Vec::new(),
            chooser,
            choices: 0,
            rounds: 0,
            unfinished: Vec::new(),
            breaks: Vec::new(),
            continues: Vec::new(),
            result: None,
        }
    }

    /// The value of an invariant, whose faults are a problem of their own.
    pub fn truth(&mut self, holds: Expr) -> Term {
        self.value(holds, FALSE).term()
    }

    pub fn require(&mut self, holds: Term, path: Term) {
        self.faults.push(self.script.and([path, self.script.not(holds)]));
    }

    pub fn with<R>(&mut self, name: Name, value: Symbolic, inside: impl FnOnce(&mut Self) -> R) -> R {
        self.locals.push((name, value));
        let result = inside(self);
        self.locals.pop();
        result
    }

    pub fn variable(&mut self, variable: Expr) -> &mut Symbolic {
        let found = match variable.view() {
            StateVar(name, _) => self.problem.state.get_index_of(&name).map(|at| &mut self.state[at]),
            Var(name, _) => self.locals.iter_mut().rfind(|(local, _)| *local == name).map(|(_, value)| value),
            _ => None,
        };
        found.expect("typed code uses only the variables in scope")
    }

    pub fn value(&mut self, expr: Expr, path: Term) -> Symbolic {
        let s = self.script;
        if s.is_full() {
            return s.default_of(type_of(expr));
        }
        match expr.view() {
            At(_, same) => self.value(same, path),
            Bool(value) => Scalar(if value { TRUE } else { FALSE }),
            Int(value) => Scalar(s.int(value.into())),
            Long(value) => Scalar(s.number(64, value)),
            Float(value) => Scalar(s.float(32, value.into())),
            Double(value) => Scalar(s.float(64, value)),
            Str(text) => Scalar(s.number(64, self.unknowns.rank(text))),
            EnumCase(name, ty) => {
                let EnumType(cases) = ty.view() else { unreachable!("a case is of an enum") };
                Scalar(s.int(cases.iter().take_while(|case| *case != name).count() as i64))
            }
            Zero(ty) => s.default_of(ty),
            Var(..) | StateVar(..) => self.variable(expr).clone(),
            Let(name, value, body) => {
                let value = self.value(value, path);
                self.with(name, value, |inner| inner.value(body, path))
            }

            Cond(test, yes, no) => self.branch(test, yes, no, path),
            Binary(BinOp::And, a, b) => self.branch(a, b, bool(false), path),
            Binary(BinOp::Or, a, b) => self.branch(a, bool(true), b, path),
            Implies(a, b) => self.branch(a, b, bool(true), path),
            Binary(op, a, b) => Scalar(s.operate(op, &self.value(a, path), &self.value(b, path))),
            Not(a) => Scalar(s.not(self.value(a, path).term())),
            Negate(a) => Scalar(s.negate(self.value(a, path).term())),
            Widen(a) => Scalar(s.apply(Sort::Bits(64), "(_ sign_extend 32)", &[self.value(a, path).term()])),

            MakeTuple(parts) => Parts(self.values(parts, path)),
            MakeRecord(fields) => Parts(
                fields
                    .iter()
                    .map(FieldValue::view)
                    .map(|FieldValue(_, value)| self.value(value, path))
                    .collect(),
            ),
            GetPart(whole, at) => self.value(whole, path).parts()[at as usize].clone(),
            GetField(whole, name) => self.value(whole, path).parts()[field_position(whole, name)].clone(),
            Deref(handle, ty) => {
                let handle = (type_of(handle), self.value(handle, path).term());
                self.val(handle, ty)
            }
            Call(name, arguments, _) => self.call(name, arguments, path),
            CallExtern(name, arguments, ty) => {
                let operands = Parts(self.values(arguments, path)).leaves();
                self.unknowns.result(s, &format!("{name}()"), &operands, ty)
            }

            Comprehension(rows) => {
                Collection(s.default_of(type_of(expr)).kind(), self.rows(rows, TRUE, path))
            }
            Prefix(keyword, xs) => {
                let xs = self.value(xs, path);
                self.keyword(keyword, &xs, type_of(expr), path)
            }
            ArgBest(end, name, xs, key) => {
                let (found, best) = self.arg_best(end, name, xs, key, path);
                self.require(found, path);
                best
            }
            CallOp(name, arguments, ty) => self.call_op(name, arguments, ty, path),
            ListOf(_) | Updated(..) | OrElse(..) | TryPrefix(..) | TryArgBest(..) | TryIndex(..)
            | SortedBy(..) | Descending(_) | GroupBy(..) | Reach(..) | OnNumbers(..) | Builtin(..) => {
                self.function(expr, path)
            }
            Member(x, xs) => {
                let find = if is_map(xs) { Script::has_key } else { Script::matches };
                Scalar(s.or(find(s, self.value(xs, path).slots(), &self.value(x, path))))
            }
            Index(whole, at) => {
                let (xs, at) = (self.value(whole, path), self.value(at, path));
                s.index(is_map(whole), &xs, &at, type_of(expr)).0
            }
            Slice(xs, from, to) => {
                let xs = self.value(xs, path);
                let [from, to] = [from.unwrap_or(int(0)), to.unwrap_or(int(i32::MAX))]
                    .map(|at| self.value(at, path).term());
                let outside = |at| s.or([s.test("bvslt", &[at, from]), s.test("bvsge", &[at, to])]);
                Collection(xs.kind(), s.vacate(xs.slots(), s.indexes(xs.slots()).into_iter().map(outside)))
            }
            Sorted(ascending, xs) => {
                let ascending = self.value(ascending, path).term();
                let xs = self.value(xs, path);
                let keys = xs.slots().iter().map(|slot| slot.element.clone()).collect_vec();
                Collection(Kind::List, s.sorted(xs.slots(), &keys, ascending))
            }
            Coerce(xs, ty) => s.gather(s.default_of(ty).kind(), self.slots_for(xs, ty, path)),
            LastByKey(pairs, _) => {
                let pairs = self.value(pairs, path).slots().iter().rev().cloned().collect_vec();
                Collection(Kind::Set, s.vacate(&pairs, s.repeats(&keys_of(&pairs))))
            }
            Join(a, b) => s.join(&self.value(a, path), &self.slots_for(b, type_of(a), path)),
            Without(a, b) => s.without(&self.value(a, path), self.value(b, path).slots()),
        }
    }

    /// What a handle holds now.
    pub fn val(&mut self, (handle_type, handle): (Type, Term), ty: Type) -> Symbolic {
        let s = self.script;
        let at_start = self.unknowns.val(s, (handle_type, handle), ty);
        let writes = self.writes.iter().filter(|(written, ..)| *written == handle_type);
        let now =
            writes.fold(at_start, |old, (_, written, new)| s.choose(s.same(handle, *written), new, &old));
        s.choose(s.same(handle, s.int(0)), &s.default_of(ty), &now)
    }

    pub fn values(&mut self, parts: List<Expr>, path: Term) -> Vec<Symbolic> {
        parts.iter().map(|part| self.value(part, path)).collect()
    }

    fn branch(&mut self, test: Expr, yes: Expr, no: Expr, path: Term) -> Symbolic {
        let (s, test) = (self.script, self.value(test, path).term());
        s.choose(test, &self.value(yes, s.and([path, test])), &self.value(no, s.and([path, s.not(test)])))
    }

    fn call(&mut self, name: Name, arguments: List<Expr>, path: Term) -> Symbolic {
        let (parameters, assumptions, body) = query_parts(self.problem.queries[&name]);
        let locals = parameters.into_iter().zip(self.values(arguments, path)).collect();
        let outer = std::mem::replace(&mut self.locals, locals);
        let inside = if self.problem.answers_for(self.problem.queries[&name]) { path } else { FALSE };
        for holds in assumptions {
            let holds = self.value(holds, inside).term();
            self.require(holds, path);
        }
        let result = self.value(body, inside);
        self.locals = outer;
        result
    }

    fn rows(&mut self, rows: Rows, present: Term, path: Term) -> Vec<Slot> {
        let s = self.script;
        let reached = s.and([path, present]);
        match rows.view() {
            One(row) => vec![s.only_if(present, &filled(self.value(row, reached)))],
            When(test, rest) => {
                let test = self.value(test, reached).term();
                self.rows(rest, s.and([present, test]), path)
            }
            For(name, source, rest) => (self.value(source, reached).slots().iter())
                .flat_map(|slot| {
                    self.with(name, slot.element.clone(), |inner| {
                        inner.rows(rest, s.and([present, slot.present]), path)
                    })
                })
                .collect(),
        }
    }

    pub fn keyword(&mut self, keyword: Keyword, xs: &Symbolic, ty: Type, path: Term) -> Symbolic {
        let (s, slots) = (self.script, xs.slots());
        Scalar(match keyword {
            Keyword::Len => s.count(presence(slots)),
            Keyword::Exists => s.or(presence(slots)),
            Keyword::Empty => s.not(s.or(presence(slots))),
            Keyword::All => s.and(slots.iter().map(|slot| s.implies(slot.present, slot.element.term()))),
            Keyword::Any => s.or(slots.iter().map(|slot| s.and([slot.present, slot.element.term()]))),
            Keyword::Unique => s.not(s.or(s.repeats(slots))),
            Keyword::Sum => self.sum(slots, s.default_of(ty).term()),
            Keyword::Distinct => return Collection(xs.kind(), s.vacate(slots, s.repeats(slots))),
            Keyword::Reversed => return Collection(xs.kind(), slots.iter().rev().cloned().collect()),
            Keyword::The => {
                let first = s.first_of(presence(slots));
                self.require(s.not(s.or(presence(&s.vacate(slots, first.clone())))), path);
                // Only an invariant, on a state past the bound, can meet several and not be refused for it.
                let taken = presence(slots).zip(self.tie_breaks(slots, false)).map(|(a, b)| s.and([a, b]));
                return s.select(slots, &taken.collect_vec(), s.select(slots, &first, s.default_of(ty)));
            }
            Keyword::Min | Keyword::Max => {
                let keys = slots.iter().map(|slot| slot.element.clone()).collect_vec();
                let end = if keyword == Keyword::Min { End::Least } else { End::Greatest };
                self.require(s.or(presence(slots)), path);
                return s.best(end, slots, &keys, &vec![FALSE; slots.len()], s.default_of(ty));
            }
        })
    }

    /// The slots of a collection, as one of another type takes them.
    pub fn slots_for(&mut self, xs: Expr, taker: Type, path: Term) -> Vec<Slot> {
        let value = self.value(xs, path);
        if is_list(taker) && !is_list(type_of(xs)) {
            self.shuffled(value.slots())
        } else {
            value.slots().to_vec()
        }
    }
}

impl Script {
    /// `xs[at]`, which is of the type `ty`, and for each slot whether it is the one.
    pub fn index(&self, is_map: bool, xs: &Symbolic, at: &Symbolic, ty: Type) -> (Symbolic, Vec<Term>) {
        let default = self.default_of(ty);
        if is_map {
            let chosen = self.has_key(xs.slots(), at);
            (self.select(xs.slots(), &chosen, Parts(vec![at.clone(), default])).parts()[1].clone(), chosen)
        } else {
            let chosen = self.is_at(xs.slots(), at.term());
            (self.select(xs.slots(), &chosen, default), chosen)
        }
    }
}
