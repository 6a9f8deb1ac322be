//! Reads statements.

use passmill_framework::{Name, fresh};
use passmill_ir::loops::*;
use passmill_ir::type_of;

use super::expressions::{as_wide_as, operator};
use super::{Reader, Value};

impl Reader<'_> {
    pub(super) fn block(&mut self) -> Stmt {
        self.expect("{");
        let outer = self.scope.len();
        let body = self.rest_of_block();
        self.scope.truncate(outer);
        self.expect("}");
        body
    }

    /// Brings a variable into scope, and gives its name in the IR, unless it holds nothing.
    pub(super) fn declare(&mut self, written: &'static str, ty: Type) -> Option<Name> {
        let name = (ty != tuple_type([])).then(|| fresh(written));
        self.scope.push((written, name.map_or_else(Value::unit, |name| var(name, ty).into())));
        name
    }

    fn rest_of_block(&mut self) -> Stmt {
        let mut stmts = Vec::new();
        while self.peek() != "}" {
            let stmt = self.statement();
            stmts.push(stmt);
            // Some targets refuse code that cannot be reached.
            if always_returns(stmt) {
                self.skip_to(&[]);
            }
        }
        block(stmts)
    }

    fn statement(&mut self) -> Stmt {
        let stmt = match self.next() {
            keyword @ ("let" | "var") => return self.variable(keyword == "var"),
            "if" => return self.conditional(),
            "while" => return while_(self.expr(), self.block()),
            "for" => return self.counted_loop(),
            "break" => break_(),
            "return" => return_((self.peek() != ";").then(|| self.expr())),
            _ => {
                self.at -= 1;
                let first = self.value();
                if self.peek() == ";" { first.stmt() } else { self.assignment(first.expr()) }
            }
        };
        self.expect(";");
        stmt
    }

    fn variable(&mut self, assigned: bool) -> Stmt {
        let written = self.next();
        self.expect("=");
        let value = self.expr();
        self.expect(";");
        match self.declare(written, type_of(value)) {
            Some(name) if assigned => declare(name, value, self.rest_of_block()),
            Some(name) => bind(name, value, self.rest_of_block()),
            None => self.rest_of_block(),
        }
    }

    fn assignment(&mut self, place: Expr) -> Stmt {
        let (op, value) = (operator(self.next().trim_end_matches('=')), self.expr());
        match (op, value.view()) {
            (Some((op, _)), _) => assign(place, op.apply(place, value)),
            // A call that writes must stand alone.
            (None, Invoke(.., ty)) => {
                let result = fresh("result");
                bind(result, value, assign(place, var(result, ty)))
            }
            (None, _) => assign(place, as_wide_as(place, value)),
        }
    }

    fn conditional(&mut self) -> Stmt {
        let test = self.expr();
        let yes = if test == bool(false) { self.skip_block() } else { self.block() };
        let mut no = block([]);
        while self.eat("else") {
            no = match self.eat("if") {
                _ if test == bool(true) => self.skip_block(),
                true => self.conditional(),
                false => self.block(),
            };
        }
        if_(test, yes, no)
    }

    fn skip_block(&mut self) -> Stmt {
        self.skip_to(&["{"]);
        self.expect("{");
        self.skip_to(&[]);
        self.expect("}");
        block([])
    }

    fn counted_loop(&mut self) -> Stmt {
        let written = self.next();
        self.expect("in");
        let from = self.expr();
        self.expect("..");
        let to = self.expr();
        let counter = self.declare(written, int_type()).expect("an Int is not nothing");
        let body = self.block();
        self.scope.pop();
        for_range(counter, from, to, body)
    }
}

fn always_returns(stmt: Stmt) -> bool {
    match stmt.view() {
        Return(_) => true,
        Block(stmts) => stmts.iter().next_back().is_some_and(always_returns),
        Bind(.., body) | Declare(.., body) => always_returns(body),
        If(_, yes, no) => always_returns(yes) && always_returns(no),
        _ => false,
    }
}
