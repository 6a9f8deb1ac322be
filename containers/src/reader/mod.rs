//! Reads the `.low` files, in which each container is written once for every target.
//!
//! ```text
//! state seen: Array(Key);               a field of the class, which starts as its type's default
//! cell count: Int;                      a field of each slot of the table, read as `count[slot]`
//! fn, query or op f(x: Int) -> Int {}   a private function that is pure, reads or writes
//! macro twice(x) = x + x;               expanded where it is used; it may be a block, and take places
//! ```
//!
//! Statements are `let`, `var`, `if`, `while`, `for i in a..b`, `break`, `return` and assignments.
//! Operators are Java's with Rust's precedence, and an Int widens to a Long. Types are expressions, such as
//! `record(size: Int)`, and calling one converts. A condition that is known skips the code that it rules
//! out, so one text serves many configurations. A variable, parameter or field of the type `()` disappears.
//! For `interpreted` targets, `+!`, `-!`, `*!` and `/!` promise not to wrap.
//!
//! The files are part of the compiler, so a fault in one is a panic.

mod builtins;
mod expressions;
mod instance;
mod source;
mod statements;

pub use instance::{Instance, Value};
pub use source::Source;

use smallvec::SmallVec;
use source::Definition;

/// Reads one definition, for one instance, straight into IR.
struct Reader<'a> {
    instance: &'a Instance,
    definition: &'static Definition,
    at: usize,
    scope: SmallVec<[(&'static str, Value); 4]>,
}

impl<'a> Reader<'a> {
    fn new(instance: &'a Instance, definition: &'static Definition) -> Self {
        Reader { instance, definition, at: 0, scope: SmallVec::new() }
    }

    fn peek(&self) -> &'static str {
        self.definition.tokens.get(self.at).copied().unwrap_or_default()
    }

    fn next(&mut self) -> &'static str {
        let token = self.peek();
        self.at += 1;
        token
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, token: &str) {
        assert!(
            self.eat(token),
            "in `{}`: expected `{token}`, found `{}`",
            self.definition.name,
            self.peek()
        );
    }

    /// The elements of a list whose `(` has been read.
    fn list<T>(&mut self, mut element: impl FnMut(&mut Self) -> T) -> SmallVec<[T; 4]> {
        let mut elements = SmallVec::new();
        while !self.eat(")") {
            if !elements.is_empty() {
                self.expect(",");
            }
            elements.push(element(self));
        }
        elements
    }

    /// Passes over tokens up to one of `ends`, or the bracket that closes the current one.
    fn skip_to(&mut self, ends: &[&str]) {
        let mut depth = 0;
        while depth > 0 || !ends.contains(&self.peek()) {
            match self.peek() {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" | "" if depth == 0 => return,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            self.at += 1;
        }
    }
}
