//! What is known of the program that is being written.

use std::any::Any;
use std::sync::{Arc, Mutex};

use indexmap::{IndexMap, IndexSet};
use passmill_framework::emit::{Names, Runtime};
use passmill_framework::{List, Name};
use passmill_ir::low::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::Outline;
use super::{Definition, Role};

/// The names of a [`Cursor`](passmill_ir::Cursor)'s items, which are dear to derive.
#[derive(Clone, Copy)]
pub(super) struct CursorNames {
    pub query: Name,
    pub container: Name,
    pub start: Name,
    pub advance: Name,
    pub item: Name,
}

/// A program's declarations.
pub struct Declarations {
    /// The program.
    pub items: List<Item>,
    /// The class's name in the target.
    pub class: String,
    /// Its doc comment.
    pub doc: &'static str,
    /// The code to go before it.
    pub header: &'static str,
    /// The code to go after it.
    pub footer: &'static str,
    /// The driver's entry point, if there is a driver.
    pub main: Option<Name>,
    /// What [`Target::receiver`](super::Target::receiver) gives.
    pub receiver: Option<&'static str>,
    /// The target's runtime, in which no function has the name of a method that would hide it.
    pub runtime: Runtime,
    /// The functions of the runtime that have other names for that reason.
    pub(super) renamed: FxHashMap<&'static str, String>,
    /// All that the names depend on, with the target's own facts.
    pub(super) context: (Arc<Outline>, String),
    /// The key and the text of the file's last [`section`](super::Emitter::section).
    pub(super) section: Mutex<Option<(Box<dyn Any + Send>, String)>>,
    pub(super) globals: Names,
    pub(super) externs: FxHashMap<Name, (List<Param>, &'static str)>,
    pub(super) names: FxHashMap<(Role, Name), String>,
    pub(super) cases: FxHashMap<(Type, Name), String>,
    /// Their names in the target, with the class's.
    pub(super) types_and_cases: FxHashSet<String>,
    /// Each `NamedConstant`, and its name in the target.
    pub(super) constants: IndexMap<Expr, String>,
    /// The names that are taken within each container, unless its members' are global.
    pub(super) scopes: FxHashMap<Name, Names>,
    /// The first alias of each record, tuple and enum type.
    pub(super) definers: FxHashMap<Type, Name>,
    pub(super) state_positions: FxHashMap<Name, usize>,
    /// Where the fields of each container, or of the class, are among the items.
    pub(super) field_items: FxHashMap<Option<Name>, Vec<usize>>,
    /// By the name of the query, of the container, and of both functions.
    pub(super) cursors: FxHashMap<Name, CursorNames>,
    pub(super) aliases: Vec<(Name, Type)>,
    pub(super) vals: IndexMap<Name, Type>,
    pub(super) public: IndexSet<Type>,
    pub(super) functions: FxHashMap<Name, Definition>,
}
