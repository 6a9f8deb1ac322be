//! The side table from spans, which count tokens, to bytes.

use std::ops::Range;

use passmill_framework::{Branch, Name, Span};
use passmill_ir::any::*;
use rustc_hash::FxHashMap;

/// Where each token and item of a spec is.
#[derive(Clone, Debug, Default)]
pub struct Spans {
    pub(super) tokens: Vec<Range<usize>>,
    /// The token from which an item's spans count: its name.
    pub(super) origins: FxHashMap<Name, usize>,
}

impl Spans {
    /// The bytes of each token.
    pub fn tokens(&self) -> &[Range<usize>] {
        &self.tokens
    }

    /// The bytes of a span, if it is in this spec.
    pub fn get(&self, span: Span) -> Option<Range<usize>> {
        let token = |at: u32| self.tokens.get(self.origins.get(&span.item)? + at as usize);
        Some(token(span.first)?.start..token(span.last)?.end)
    }
}

/// The kinds of name that may be spelled alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Namespace {
    Class,
    Type,
    State,
    /// Queries, externs, constants and invariants.
    Function,
    Op,
}

impl Namespace {
    /// What spans call the item.
    pub(super) fn key(self, name: Name) -> Name {
        let prefix = match self {
            Namespace::Function => return name,
            Namespace::Class => "spec",
            Namespace::Type => "type",
            Namespace::State => "state",
            Namespace::Op => "op",
        };
        Name::new(&format!("{prefix}.{name}"))
    }
}

/// The span of an item's name, or of an invariant's keyword.
pub fn span_of(item: impl Branch<Shape = forms::ItemShape>) -> Span {
    let item = match of(item).view() {
        Class(name, ..) => Namespace::Class.key(name),
        Alias(name, _) | HandleDef(name, _) => Namespace::Type.key(name),
        State(name, _) => Namespace::State.key(name),
        Op(name, ..) => Namespace::Op.key(name),
        CostLimit(_, line, _) => return line,
        Query(name, ..) | Extern(name, ..) | Const(name, _) | Invariant(name, _) => {
            Namespace::Function.key(name)
        }
        _ => Name::new("generated"),
    };
    Span { item, first: 0, last: 0 }
}
