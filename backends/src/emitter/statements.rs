//! Fills the holes of a statement's spelling, and nests its body.

use std::borrow::Cow;

use passmill_framework::emit::{Code, Layout, Pattern};
use passmill_framework::{Name, cases, exists, origin};
use passmill_ir::analysis::is_lvalue;
use passmill_ir::low::{self, *};
use passmill_ir::{element_type, type_of};

use super::{Emitter, Role};

/// The text of a branch.
pub enum Guarded {
    /// One plain statement, which fits beside its test.
    Line(String),
    /// A nested block, for `page.verbatim`.
    Block(String),
}

impl Emitter<'_> {
    /// Writes a statement.
    pub fn stmt(&mut self, stmt: Stmt) {
        let _origin = origin::writing(stmt);
        self.target.stmt(self, stmt);
    }

    /// Writes a statement as a nested block.
    pub fn block(&mut self, body: Stmt) {
        self.nested(|e| {
            if is_empty(body) && !e.syntax.nothing.is_empty() {
                e.line(e.syntax.nothing)
            } else {
                e.stmt(body)
            }
        });
    }

    /// Writes an `If`, as one chain with those in its else branch.
    pub fn branches(&mut self, mut test: Expr, mut yes: Stmt, mut no: Stmt) {
        let [mut opening, else_if, otherwise] = self.syntax.branches;
        let mut _origin = None;
        loop {
            let line = Pattern::statement(opening).apply([self.target.condition(self, test)]);
            self.line(line);
            self.block(yes);
            let If(next_test, next_yes, next_no) = no.view() else { break };
            _origin = None;
            _origin = Some(origin::writing(no));
            (opening, test, yes, no) = (else_if, next_test, next_yes, next_no);
        }
        if !is_empty(no) {
            self.line(otherwise);
            self.block(no);
        }
        if !self.syntax.end.is_empty() {
            self.line(self.syntax.end);
        }
    }

    /// Writes aside the only branch of an `If`, for a target that can put it on one line with that `test`.
    pub fn guarded(&mut self, test: &Code, body: Stmt) -> Guarded {
        let text = self.aside(|e| e.block(body));
        let Layout { indent, width, .. } = self.syntax.layout;
        let is_plain = !matches!(body.view(), If(..) | Bind(..) | Declare(..)) && text.lines().count() == 1;
        let length = origin::unmarked(&text).0.len();
        match is_plain && self.page.margin * indent.len() + length + test.flat().len() <= width {
            true => Guarded::Line(text.trim().to_owned()),
            false => Guarded::Block(text),
        }
    }

    /// Writes a statement, by that spelling. Each operand is spelled once, before its variable is in scope.
    pub fn spell_stmt(&mut self, spelling: &str, stmt: Stmt) {
        let operands = self.operands(stmt);
        self.spell_stmt_with(spelling, stmt, operands);
    }

    /// Likewise, with operands that are spelled already.
    pub fn spell_stmt_with(&mut self, spelling: &str, stmt: Stmt, operands: Vec<Code>) {
        let spelling = self.program.reworded(spelling);
        let arguments = match stmt.view() {
            Receive(_, _, arguments, ..) if has_hole(spelling, b'*') => Some(self.arguments(arguments)),
            _ => None,
        };
        let (variable, body) = scope(stmt);
        let nests = has_hole(spelling, b'B');
        let helper = has_hole(spelling, b'V')
            .then(|| self.locals.claim(&self.target.name(Role::Local, &helper_hint(stmt))));
        let opened = self.locals.open();
        let name = variable.map(|name| self.declare(name));
        let body = body
            .map(|body| self.aside(|e| if nests { e.block(body) } else { e.stmt(body) }))
            .unwrap_or_default();
        let used = variable.is_none_or(|name| self.locals.unbind(name));
        if nests {
            self.locals.close(opened);
        }
        for line in spelling.lines() {
            if line == "$B" {
                self.page.verbatim(&body);
                continue;
            }
            let line = Pattern::statement(line).fill_from(|hole| {
                Cow::Owned(match hole {
                    '0'..='2' => return Cow::Borrowed(&operands[hole as usize - '0' as usize]),
                    '*' => arguments.clone().expect("a statement with arguments"),
                    'N' => Code::atom(name.as_deref().expect("a statement that declares")),
                    'V' => Code::atom(helper.as_deref().unwrap_or_default()),
                    'U' => Code::atom(if used { "" } else { self.syntax.unused }),
                    'C' if let Some(lazy) = self.program.walked(stmt) => Code::atom(lazy.name),
                    'C' if let Receive(_, method, ..) = stmt.view() => {
                        Code::atom(self.program.function_name(method))
                    }
                    _ => self.shared_hole(hole, || subject_type(stmt)),
                })
            });
            self.line(line);
        }
        if !nests {
            self.page.verbatim(&body);
        }
    }

    fn operands(&mut self, stmt: Stmt) -> Vec<Code> {
        match stmt.view() {
            Bind(_, value, _) if !is_lvalue(value) => vec![self.stored(value)],
            Declare(_, value, _) | Return(Some(value)) => vec![self.stored(value)],
            Assign(place, value) | Insert(place, value) => vec![self.expr(place), self.stored(value)],
            DictSet(dict, key, value) => vec![self.expr(dict), self.stored(key), self.stored(value)],
            InsertAt(array, at, value) => vec![self.expr(array), self.expr(at), self.stored(value)],
            ForRange(_, a, b, _) | DictDelete(a, b) | DeleteAt(a, b) => vec![self.expr(a), self.expr(b)],
            Bind(_, a, _) | ForEach(_, a, _) | While(a, _) | Receive(a, ..) => vec![self.expr(a)],
            DeleteBack(a) | Yield(a) | Perform(a) | Prefetch(a) | Print(a) | Hold(a) => vec![self.expr(a)],
            Fail(message) => vec![Code::atom(self.syntax.quotes.literal(message.as_str()))],
            Refuse(why) => vec![Code::atom(self.syntax.quotes.literal(why.message()))],
            Block(_) | If(..) | Label(..) | Jump(..) | Break | Return(None) => vec![],
        }
    }
}

fn has_hole(spelling: &str, hole: u8) -> bool {
    spelling.as_bytes().windows(2).any(|pair| pair == [b'$', hole])
}

pub(crate) fn is_empty(stmt: Stmt) -> bool {
    matches!(stmt.view(), Block(stmts) if stmts.is_empty())
}

/// A `ForEach` as a loop over positions.
pub(crate) fn by_index(name: Name, xs: Expr, body: Stmt) -> Stmt {
    let [items, at] = ["items", "i"].map(|text| Name::numbered(text, u32::MAX));
    let over = |xs| for_range(at, int(0), length(xs), bind(name, element(xs, var(at, int_type())), body));
    match xs.view() {
        Var(..) | StateVar(..) => over(xs),
        _ => bind(items, xs, over(var(items, type_of(xs)))),
    }
}

/// A body for a target whose functions end with their value, and so need no `return` there.
pub(crate) fn ending_in_values(body: Stmt) -> Stmt {
    cases!(body, low {
        Return(Some(value)) => perform(value),
        Bind(name, value, scope) => bind(name, value, ending_in_values(scope)),
        Declare(name, value, scope) => declare(name, value, ending_in_values(scope)),
        If(test, yes, no) => if_(test, ending_in_values(yes), ending_in_values(no)),
        Block([first @ .., last]) => block([block(first), ending_in_values(last)]),
        _ => body,
    })
}

/// The variable that a statement declares, and its body.
fn scope(stmt: Stmt) -> (Option<Name>, Option<Stmt>) {
    match stmt.view() {
        Bind(name, _, body) | Declare(name, _, body) | ForEach(name, _, body) | ForRange(name, .., body) => {
            (Some(name), Some(body))
        }
        Receive(.., param, body) => {
            let Param(name, _) = param.view();
            (Some(name), Some(body))
        }
        While(_, body) => (None, Some(body)),
        _ => (None, None),
    }
}

fn helper_hint(stmt: Stmt) -> String {
    match stmt.view() {
        ForRange(counter, ..) => format!("{}_end", counter.as_str().trim_matches('_')),
        _ => "items".into(),
    }
}

/// Whether a `ForRange` may test its limit in each round, as a number or a variable that its body leaves alone.
pub fn has_steady_limit(stmt: Stmt) -> bool {
    let ForRange(_, _, limit, body) = stmt.view() else { return false };
    match limit.view() {
        Int(_) | NamedConstant(..) => true,
        Var(..) => !exists!(body, low { Assign(lvalue, _) => lvalue == limit }),
        _ => false,
    }
}

fn subject_type(stmt: Stmt) -> Type {
    match stmt.view() {
        ForEach(_, source, _) => element_type(type_of(source)),
        Receive(.., param, _) => {
            let Param(_, ty) = param.view();
            ty
        }
        Bind(_, a, _)
        | Declare(_, a, _)
        | ForRange(_, a, ..)
        | Assign(a, _)
        | Insert(a, _)
        | DeleteBack(a) => type_of(a),
        DictSet(a, ..) | DictDelete(a, _) | Return(Some(a)) | Yield(a) | Perform(a) | Print(a) => type_of(a),
        _ => panic!("{stmt:?} has no type"),
    }
}
