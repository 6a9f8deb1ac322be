//! Choices and loops, as blocks and jumps.

use passmill_ir::BinOp;
use passmill_ir::low::*;

use super::builder::{Builder, Value};

impl Builder<'_, '_> {
    /// Ends the block with a jump to one of two.
    pub fn branch(&mut self, test: Expr, yes: &str, no: &str) {
        match test.view() {
            Bool(holds) => self.jump(if holds { yes } else { no }),
            Not(opposite) => self.branch(opposite, no, yes),
            Binary(op @ (BinOp::And | BinOp::Or), first, second) => {
                let next = self.fresh(if op == BinOp::And { "and" } else { "or" });
                if op == BinOp::And {
                    self.branch(first, &next, no)
                } else {
                    self.branch(first, yes, &next)
                }
                self.start(&next);
                self.branch(second, yes, no);
            }
            _ => {
                let holds = self.test(test);
                self.end(format_args!("br {holds}, label %{yes}, label %{no}"));
            }
        }
    }

    /// Writes two branches, which `side` fills, given whether the test held.
    pub fn fork(&mut self, test: Expr, mut side: impl FnMut(&mut Self, bool)) {
        let [yes, no, end] = ["then", "else", "end"].map(|hint| self.fresh(hint));
        self.branch(test, &yes, &no);
        for (label, holds) in [(yes, true), (no, false)] {
            self.start(&label);
            side(self, holds);
            self.jump(&end);
        }
        self.start(&end);
    }

    /// The value that `side` gives in the branch that runs.
    pub fn choose(&mut self, test: Expr, ty: &str, mut side: impl FnMut(&mut Self, bool) -> Value) -> Value {
        let slot = self.slot("chosen", ty);
        self.fork(test, |b, holds| {
            let value = side(b, holds);
            b.store(&value, &slot);
        });
        self.load(&slot)
    }

    /// A loop, whose `test` jumps to one of the two labels that it is given.
    pub fn repeat(&mut self, test: impl FnOnce(&mut Self, &str, &str), body: impl FnOnce(&mut Self)) {
        let [start, more, done] = ["loop", "body", "done"].map(|hint| self.fresh(hint));
        self.start(&start);
        test(self, &more, &done);
        self.start(&more);
        self.exits.push(done.clone());
        body(self);
        self.exits.pop();
        self.jump(&start);
        self.start(&done);
    }

    pub fn count(&mut self, from: &Value, to: &Value, body: impl FnOnce(&mut Self, &Value)) {
        let counter = self.spill("at", from);
        let test = |b: &mut Self, more: &str, done: &str| {
            let at = b.load(&counter);
            let is_below = b.op("i1", format_args!("icmp slt {at}, {}", to.text));
            b.end(format_args!("br {is_below}, label %{more}, label %{done}"));
        };
        self.repeat(test, |b| {
            let at = b.load(&counter);
            let next = b.op("i32", format_args!("add nsw {at}, 1"));
            b.store(&next, &counter);
            body(b, &at);
        });
    }

    /// A loop over the addresses of a list's items.
    pub fn each(&mut self, list: &Value, pointer_type: &str, body: impl FnOnce(&mut Self, &Value)) {
        let (first, length) = (self.extract(list, 0, pointer_type), self.extract(list, 1, "i32"));
        self.count(&Value::new("i32", 0), &length, |b, at| {
            let address = b.offset(&first, at);
            body(b, &address);
        });
    }
}
