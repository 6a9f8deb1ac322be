//! Values that know where they come from.

use std::cell::RefCell;
use std::rc::Rc;

use passmill_framework::Name;
use passmill_interpreter::Value;
use passmill_ir::any::Expr;
use smallvec::{SmallVec, smallvec};

use crate::domain::{Domain, ShapeId};

/// An input, or a handle's `val` counted on from the inputs; then the position of a part or element at each level.
pub type Path = SmallVec<[usize; 4]>;

#[derive(Clone)]
pub enum Term {
    Stored(Path, ShapeId),
    Code(Expr, Scope),
}

#[derive(Clone, Default)]
pub struct Scope(Option<Rc<Binding>>);

pub struct Binding {
    name: Name,
    pub term: Term,
    /// Its value, in the world of that version.
    pub known: RefCell<Option<(u64, Value)>>,
    outer: Scope,
}

impl Term {
    pub fn input(at: usize, domain: &Domain) -> Term {
        Term::Stored(smallvec![at], domain.inputs[at])
    }

    pub fn inside(whole: &Path, at: usize, shape: ShapeId) -> Term {
        Term::Stored(whole.iter().copied().chain([at]).collect(), shape)
    }
}

impl Scope {
    pub fn with(&self, name: Name, term: Term) -> Scope {
        Scope(Some(Rc::new(Binding { name, term, known: RefCell::default(), outer: self.clone() })))
    }

    pub fn term(&self, expr: Expr) -> Term {
        Term::Code(expr, self.clone())
    }

    pub fn find(&self, name: Name) -> Option<&Binding> {
        std::iter::successors(self.0.as_deref(), |it| it.outer.0.as_deref()).find(|it| it.name == name)
    }
}
