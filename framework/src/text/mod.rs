//! Any language as text, and back, from its declaration alone.
//!
//! A node is an S-expression, a tuple is in round brackets, and a list or an option in square ones. In a program's text, a
//! variable is just its name, and what is long in the variables' types is abbreviated:
//!
//! ```text
//! passmill-ir 1 Kernel
//! %Point = (RecordType [(FieldType x IntType) (FieldType y IntType)])
//!
//! (Query getX "" Public [(Param p %Point)] [] (GetField p x))
//!   where [(Var p %Point)]
//! ```
//!
//! A `;` starts a comment. [`print_pretty`] and [`Pretty`] print for people instead, in the language's notation.

mod declaration;
mod parse;
mod pretty;
mod print;
mod s_expression;
mod shorthand;
mod tokens;

pub use parse::{parse_any, parse_program};
pub use pretty::{Pretty, Printed, print_pretty};
pub use print::{print, print_any, print_items, print_program};
use tokens::MAGIC;
pub use tokens::{ParseError, VERSION};

/// Whether a text starts as a printed program does, after any comments.
pub fn is_dump(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_start);
    lines.find(|line| !line.is_empty() && !line.starts_with(';')).is_some_and(|line| line.starts_with(MAGIC))
}
