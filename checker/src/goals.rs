//! Each way in which a call can go wrong, as a condition on the state and arguments that it starts with.
//!
//! ```text
//! invariant len l <= cap;   op put(x : Int) l.add(x);
//! not (len (l + [x]) <= cap)
//! ```
//!
//! These only guide the search, and the interpreter judges what that finds. So they may ignore null handles.

use std::iter::zip;

use passmill_framework::{Branch, List, Name, collect, fresh, rewrite, substitute_all};
use passmill_ir::any::{self, *};
use passmill_ir::build::assemble;
use passmill_ir::{BinOp, Keyword, Kind, Mutation, direct_parts, element_type, type_of};

use super::evident::in_doubt;
use super::problem::{Body, Problem};
use super::syntax::{conjuncts, op_parts, query_parts, spanless};
use passmill_ir::is_map;

const MOST_GOALS: usize = 32;
const MOST_DEFINITIONS: usize = 300;
/// How many rounds of a loop are followed.
const ROUNDS: i32 = 2;
const MOST_NODES: usize = 20_000;

/// A problem without its spans and calls.
pub struct Goals {
    /// What the conditions call the parameters, so that none of their binders hides one.
    pub parameters: Vec<Name>,
    /// The invariants and assumptions, split at each `and`.
    pub conditions: Vec<Expr>,
    pub goals: Vec<Expr>,
}

impl Goals {
    pub fn of(problem: &Problem) -> Goals {
        let parameters: Vec<Name> = problem.parameters.keys().map(|_| fresh("parameter")).collect();
        let locals =
            problem.parameters.iter().zip(&parameters).map(|((name, ty), new)| (*name, var(*new, of(*ty))));
        let mut run = Execution {
            problem,
            definitions: Vec::new(),
            state: Vec::new(),
            locals: locals.collect(),
            writes: Vec::new(),
            goals: Vec::new(),
            result: None,
        };
        let conditions = problem.given.iter().chain(&problem.assumptions).flat_map(|holds| conjuncts(*holds));
        let conditions = conditions.map(|holds| run.now(spanless(holds))).collect();
        match problem.body {
            Body::Value(value) => _ = run.evaluate(of(value), bool(true)),
            Body::Effect(body) => _ = run.execute(of(body), bool(true)),
        }
        for holds in in_doubt(problem) {
            run.aim_at(not(spanless(holds)), bool(true));
        }
        Goals { parameters, conditions, goals: run.goals }
    }

    pub fn code(&self) -> List<Expr> {
        self.conditions.iter().chain(&self.goals).copied().collect()
    }
}

/// A call in progress, whose every value is an expression over its start.
struct Execution<'a> {
    problem: &'a Problem,
    /// The values that have been named, in order.
    definitions: Vec<(Name, Expr)>,
    /// What each state variable that was written holds, the latest last.
    state: Vec<(Name, Expr)>,
    /// Likewise the variables in scope, the innermost last.
    locals: Vec<(Name, Expr)>,
    /// Each write through a handle: when it happens, the handle, and its new `val`.
    writes: Vec<[Expr; 3]>,
    /// What the innermost op has returned so far.
    result: Option<Expr>,
    goals: Vec<Expr>,
}

impl Execution<'_> {
    /// Gives the condition under which control reaches the statement's end.
    fn execute(&mut self, statement: Stmt, path: Expr) -> Expr {
        match statement.view() {
            _ if self.definitions.len() > MOST_DEFINITIONS => {}
            StmtAt(_, same) | Returning(_, same) => return self.execute(same, path),
            Block(statements) => {
                return statements.iter().fold(path, |path, statement| self.execute(statement, path));
            }
            Bind(name, value, body) => {
                let value = self.evaluate(value, path);
                return self.under(&[(name, value)], body, path);
            }
            If(test, yes, no) => {
                let test = self.evaluate(test, path);
                let paths = [test, not(test)].map(|test| self.define(and(path, test)));
                let ends = [self.execute(yes, paths[0]), self.execute(no, paths[1])];
                if ends != paths {
                    return self.define(binary(BinOp::Or, ends[0], ends[1]));
                }
            }
            While(test, body) => (0..ROUNDS).for_each(|_| _ = self.execute(if_(test, body, block([])), path)),
            ForEach(name, xs, body) => {
                let xs = self.evaluate(xs, path);
                let xs = if is_map(xs) {
                    coerce(xs, collection_type(Kind::List, element_type(type_of(xs))))
                } else {
                    xs
                };
                for round in 0..ROUNDS {
                    let reached =
                        self.define(and(path, binary(BinOp::Gt, prefix(Keyword::Len, xs), int(round))));
                    let element = self.define(index(xs, int(round)));
                    self.under(&[(name, element)], body, reached);
                }
            }
            Perform(call) => _ = self.evaluate(call, path),
            Return(value) => {
                value.into_iter().for_each(|value| {
                    let value = self.evaluate(value, path);
                    self.result = Some(self.define(cond(path, value, self.result.unwrap_or(value))));
                });
                return bool(false);
            }
            Break | Continue => return bool(false),
            Assign(lvalue, value) => {
                let value = self.evaluate(value, path);
                self.write(spanless(lvalue), value, path);
            }
            Mutate(mutation, lvalue, operand) => {
                let operand = operand.map(|operand| self.evaluate(operand, path));
                let old = self.evaluate(lvalue, path);
                // Adding what a Set has is no write.
                let path = match (mutation, operand, type_of(old).view()) {
                    (Mutation::Add, Some(added), CollectionType(Kind::Set, _)) => {
                        self.define(and(path, not(member(added, old))))
                    }
                    _ => path,
                };
                self.write(spanless(lvalue), mutated(mutation, old, operand), path);
            }
            _ => {}
        }
        path
    }

    fn under(&mut self, locals: &[(Name, Expr)], body: Stmt, path: Expr) -> Expr {
        self.locals.extend(locals);
        let end = self.execute(body, path);
        self.locals.truncate(self.locals.len() - locals.len());
        end
    }

    fn call_op(&mut self, name: Name, arguments: List<Expr>, ty: Type, path: Expr) -> Expr {
        let (parameters, assumptions, body) = op_parts(self.problem.queries[&name]);
        let locals: Vec<_> =
            zip(parameters, arguments).map(|(name, value)| (name, self.evaluate(value, path))).collect();
        self.locals.extend(&locals);
        assumptions.into_iter().for_each(|holds| self.aim_at(not(spanless(holds)), path));
        let outer = self.result.take();
        self.execute(of(body), path);
        self.locals.truncate(self.locals.len() - locals.len());
        std::mem::replace(&mut self.result, outer).unwrap_or(zero(ty))
    }

    fn write(&mut self, lvalue: Expr, value: Expr, path: Expr) {
        match lvalue.view() {
            GetField(whole, _) | GetPart(whole, _) | Index(whole, _) => {
                let old = self.define(self.now(whole));
                let new = match lvalue.view() {
                    Index(_, at) => with_element(old, self.define(self.now(at)), value),
                    _ => {
                        let parts = direct_parts(whole)
                            .into_iter()
                            .zip(direct_parts(old))
                            .flat_map(|(a, b)| zip(a, b));
                        assemble(old, parts.map(|(part, old)| if part == lvalue { value } else { old }))
                    }
                };
                self.write(whole, new, path);
            }
            Deref(handle, _) => {
                let written = [path, self.define(self.now(handle)), self.define(value)];
                self.writes.push(written);
            }
            StateVar(name, _) => {
                let value = self.define(cond(path, value, self.now(lvalue)));
                self.state.push((name, value));
            }
            Var(name, _) => {
                let value = self.define(cond(path, value, self.now(lvalue)));
                self.locals
                    .iter_mut()
                    .rfind(|(local, _)| *local == name)
                    .into_iter()
                    .for_each(|it| it.1 = value);
            }
            _ => {}
        }
    }

    /// Aims at each fault in an expression, and names its value.
    fn evaluate(&mut self, expr: Expr, path: Expr) -> Expr {
        let expr = spanless(expr);
        if let CallOp(name, arguments, ty) = expr.view() {
            return self.call_op(name, arguments, ty, path);
        }
        self.faults(expr).into_iter().for_each(|fault| self.aim_at(fault, path));
        self.define(self.now(expr))
    }

    fn aim_at(&mut self, condition: Expr, path: Expr) {
        if self.goals.len() < MOST_GOALS {
            let goal = and(path, self.now(condition));
            let goal = self.definitions.iter().rfold(goal, |rest, &(name, value)| bound(name, value, rest));
            self.goals.extend((!goal.raw().is_larger_than(MOST_NODES)).then_some(goal));
        }
    }

    fn define(&mut self, value: Expr) -> Expr {
        if let Var(..) | StateVar(..) | Bool(_) | Int(_) = value.view() {
            return value;
        }
        let name = fresh("defined");
        self.definitions.push((name, value));
        var(name, type_of(value))
    }

    /// An expression of the spec, as it reads at this point of the call.
    fn now(&self, expr: Expr) -> Expr {
        let innermost = |name| self.locals.iter().rfind(|(local, _)| *local == name).copied();
        let expr = self.inlined(expr);
        let expr =
            substitute_all(expr, passmill_framework::free_names(expr).into_iter().filter_map(innermost));
        let after_writes = |handle, at_start| {
            let writes = self.writes.iter().filter(|[_, written, _]| type_of(*written) == type_of(handle));
            writes.fold(at_start, |old, &[path, written, new]| {
                cond(and(path, binary(BinOp::Eq, handle, written)), new, old)
            })
        };
        rewrite!(expr, any {
            StateVar(name, _) => self.state.iter().rfind(|(it, _)| *it == name).map_or(this, |it| it.1),
            Deref(handle, ty) => after_writes(handle, deref(handle, ty)),
        })
    }

    fn inlined(&self, expr: Expr) -> Expr {
        rewrite!(expr, any {
            Call(name, arguments, _) => {
                let (parameters, _, value) = query_parts(self.problem.queries[&name]);
                applied(&parameters, arguments, self.inlined(spanless(value)))
            }
        })
    }

    /// For each `the`, `min` and assumption, the condition under which it is reached and goes wrong.
    fn faults(&self, expr: Expr) -> Vec<Expr> {
        let when = |test, expr| self.faults(expr).into_iter().map(|fault| and(test, fault)).collect();
        let found: Vec<[Vec<Expr>; 3]> = collect!(expr, any {
            stop Binary(BinOp::And, a, b) | Implies(a, b) => [self.faults(a), when(a, b), vec![]],
            stop Binary(BinOp::Or, a, b) => [self.faults(a), when(not(a), b), vec![]],
            stop Cond(test, yes, no) => [self.faults(test), when(test, yes), when(not(test), no)],
            stop Comprehension(rows) => [self.faults_in_rows(rows), vec![], vec![]],
            stop Let(name, value, body) => {
                let inside = self.faults(body).into_iter().map(|fault| bound(name, value, fault));
                [self.faults(value), inside.collect(), vec![]]
            }
            stop ArgBest(_, name, xs, key) => {
                [vec![prefix(Keyword::Empty, xs)], self.faults_in_rows(for_(name, xs, one(key))), vec![]]
            }
            stop TryArgBest(_, name, xs, body) | SortedBy(name, xs, body) | GroupBy(name, xs, body) | Reach(name, xs, body) => {
                [self.faults_in_rows(for_(name, xs, one(body))), vec![], vec![]]
            }
            Prefix(Keyword::Min | Keyword::Max, xs) => [vec![prefix(Keyword::Empty, xs)], vec![], vec![]],
            Prefix(Keyword::The, xs) => [vec![binary(BinOp::Gt, prefix(Keyword::Len, xs), int(1))], vec![], vec![]],
            Call(name, arguments, _) => [self.faults_of_call(name, arguments), vec![], vec![]],
        });
        found.into_iter().flatten().flatten().take(MOST_GOALS).collect()
    }

    fn faults_of_call(&self, name: Name, arguments: List<Expr>) -> Vec<Expr> {
        let query = self.problem.queries[&name];
        let (parameters, assumptions, value) = query_parts(query);
        let mut faults: Vec<Expr> = assumptions.into_iter().map(|holds| not(spanless(holds))).collect();
        if self.problem.answers_for(query) {
            faults.extend(self.faults(spanless(value)));
        }
        faults.into_iter().map(|fault| applied(&parameters, arguments, fault)).collect()
    }

    fn faults_in_rows(&self, rows: Rows) -> Vec<Expr> {
        let (head, inside) = match rows.view() {
            For(name, source, rest) => {
                let somewhere = |fault| prefix(Keyword::Any, comprehension(for_(name, source, one(fault))));
                (source, self.faults_in_rows(rest).into_iter().map(somewhere).collect())
            }
            When(test, rest) => {
                (test, self.faults_in_rows(rest).into_iter().map(|it| and(test, it)).collect())
            }
            One(row) => (row, Vec::new()),
            _ => return Vec::new(),
        };
        [self.faults(head), inside].concat()
    }
}

fn and(a: Expr, b: Expr) -> Expr {
    binary(BinOp::And, a, b)
}

fn bound(name: Name, value: Expr, body: Expr) -> Expr {
    if passmill_framework::uses(body, name) > 0 { let_(name, value, body) } else { body }
}

/// An expression over a query's parameters, as one over the arguments of a call.
fn applied(parameters: &[Name], arguments: List<Expr>, body: Expr) -> Expr {
    let names: Vec<(Name, Expr)> = arguments.iter().map(|argument| (fresh("argument"), argument)).collect();
    let variables = names.iter().map(|&(name, argument)| var(name, type_of(argument)));
    let body = substitute_all(body, parameters.iter().copied().zip(variables));
    names.iter().rfold(body, |rest, &(name, argument)| bound(name, argument, rest))
}

fn mutated(mutation: Mutation, xs: Expr, operand: Option<Expr>) -> Expr {
    let last = binary(BinOp::Sub, prefix(Keyword::Len, xs), int(1));
    let Some(operand) = operand else {
        let is_front = mutation == Mutation::RemoveFront;
        return slice(xs, is_front.then_some(int(1)), (!is_front).then_some(last));
    };
    let alone = comprehension(one(operand));
    match (mutation, type_of(xs).view()) {
        (Mutation::Remove, MapType(..)) => without_key(xs, operand),
        (Mutation::Remove, _) => without(xs, alone),
        (Mutation::RemoveAll, _) => without(xs, operand),
        (Mutation::AddAll, _) => join(xs, operand),
        (Mutation::AddFront, _) => join(alone, xs),
        _ => join(xs, alone),
    }
}

fn without_key(map: Expr, key: Expr) -> Expr {
    let name = fresh("entry");
    let entry = var(name, element_type(type_of(map)));
    let others = for_(name, map, when(binary(BinOp::Ne, get_part(entry, 0), key), one(entry)));
    coerce(comprehension(others), type_of(map))
}

/// A List or Map after `xs[at] = value`.
fn with_element(xs: Expr, at: Expr, value: Expr) -> Expr {
    if is_map(xs) {
        return join(without_key(xs, at), comprehension(one(make_tuple([at, value]))));
    }
    let is_inside = and(binary(BinOp::Ge, at, int(0)), binary(BinOp::Lt, at, prefix(Keyword::Len, xs)));
    let (before, after) = (slice(xs, None, Some(at)), slice(xs, Some(binary(BinOp::Add, at, int(1))), None));
    cond(is_inside, join(join(before, comprehension(one(value))), after), xs)
}
