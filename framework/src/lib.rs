//! A nanopass framework. It knows nothing of any one compiler.
//!
//! - [`language!`] declares a language, or its difference from another.
//! - [`pass!`] and [`rewrite!`] hold only the cases that change; [`fold!`], [`collect!`], [`exists!`]
//!   and [`forall!`] only those that count.
//! - A [`Pipeline`] joins passes whose languages meet, and a [`Session`] runs it, remembering each
//!   item after each pass.
//!
//! ```
//! mod sugar {
//!     use passmill_framework::{Name, language};
//!     language! { Sugar {
//!         Expr { Num(i32), Var(use Name), Let(bind Name, Expr, in Expr), Sub(Expr, Expr), Neg(Expr) }
//!     } }
//! }
//! mod plain {
//!     passmill_framework::language! { Plain extends super::sugar { Expr { - Neg } } }
//! }
//! passmill_framework::pass! {
//!     /// Writes `-e` as `0 - e`.
//!     fn remove_neg: sugar -> plain {
//!         Neg(e) => plain::sub(plain::num(0), e),
//!     }
//! }
//!
//! fn main() {
//!     let before = sugar::sub(sugar::neg(sugar::num(1)), sugar::num(2));
//!     let after = remove_neg().apply([before].into()).unwrap();
//!     assert_eq!(format!("{after:?}"), "[(Sub (Sub (Num 0) (Num 1)) (Num 2))]");
//! }
//! ```

extern crate self as passmill_framework;

mod cast;
mod diagnostic;
pub mod emit;
mod field;
pub mod flow;
mod form_set;
mod interner;
mod language;
mod list;
mod macros;
mod map;
mod names;
pub mod near_miss;
#[doc(hidden)]
pub mod notation;
pub mod origin;
mod outline;
mod parallel;
mod pass;
mod pipeline;
#[doc(hidden)]
pub mod private;
mod reflect;
pub mod registry;
mod remember;
mod role;
pub mod schedule;
mod session;
mod smart;
mod sort;
mod store;
mod symbol;
pub mod text;
mod traverse;
mod verify;

pub use cast::{cast, convert, try_cast};
pub use diagnostic::{Diagnostic, Diagnostics, Label, Place, Span, with_line_feeds};
pub use field::{Field, Kind, Terminal};
pub use form_set::FormSet;
pub use language::{Form, Lang, Language};
pub use list::List;
pub use macros::{cases, fold, language, pass, rewrite, try_rewrite};
pub use map::Map;
pub use names::{
    any_free, assigned_names, canonical, free_labels, free_names, fresh, freshen, read_names, rename_binders,
    substitute, substitute_all, try_substitute, uses, with_own_names,
};
pub use outline::{Outlined, summarized};
pub use parallel::{expect_items, in_parallel, on_each, with_threads};
pub use pass::{AnyPass, Pass, panic_message};
pub use pipeline::Pipeline;
pub use remember::{first_equal, remembered};
pub use role::{Namespace, Role};
pub use session::{Answer, Data, Session, Statistics, ask, program};
pub use smart::without_smart_constructors;
pub use sort::{Branch, Has, In, Sort};
pub use store::{Node, Raw, Store};
pub use symbol::{Name, Text};
pub use text::print;
pub use traverse::{Binder, Collector, Env, Flow, Found, Transformer, Walk};
