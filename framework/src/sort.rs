//! Nodes with their types.

use crate::{Data, Field, Lang, Raw};

/// A node, or a list of nodes: where a traversal can start.
pub trait Branch: Field + Data {
    /// Its language.
    type Lang: Lang;

    /// Its id, without the type.
    #[inline]
    fn raw(self) -> Raw {
        Raw::from_word(self.encode())
    }

    /// Gives an id its type back.
    #[inline]
    fn from_raw(raw: Raw) -> Self {
        Self::decode(raw.word())
    }
}

/// A sort of a language, such as its expressions.
pub trait Sort: Branch {}

/// A language that has a sort, or a list, of this shape.
#[diagnostic::on_unimplemented(message = "`{Self}` has no sort of the shape `{Shape}`")]
pub trait Has<Shape> {
    /// That sort.
    type Field: Branch<Shape = Shape>;
}

/// What `F` is called in the language `L`.
pub type In<L, F> = <L as Has<<F as Field>::Shape>>::Field;
