//! Where an operand needs brackets: just where a parser by precedence would otherwise read another tree.

use crate::notation::{Associativity, Position, Precedence};

/// The operators that stand beside a node, and could take a part of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Neighbours {
    left: Option<Precedence>,
    right: Option<Precedence>,
    /// It follows another operand, so the `-` of `f -x` would read as that of `f - x`.
    is_adjacent: bool,
}

impl Neighbours {
    /// Those of an operand among others, as in `f x y`.
    pub fn adjacent(level: u8) -> Neighbours {
        let both = Some(Precedence::nonassoc(level));
        Neighbours { left: both, right: both, is_adjacent: true }
    }

    /// Those of a hole, in a node that has these.
    pub fn of_hole(self, position: Position, own: Option<Precedence>) -> Neighbours {
        match position {
            Position::Delimited | Position::Enclosed => Neighbours::default(),
            Position::First => Neighbours { right: own, ..self },
            Position::Last => Neighbours { left: own, right: self.right, is_adjacent: false },
            Position::Adjacent => {
                Neighbours::adjacent(own.map(|own| own.level).filter(|level| *level > 0).unwrap_or(u8::MAX))
            }
        }
    }

    pub fn would_split(self, own: Precedence, is_prefix: bool) -> bool {
        let wins = |other: Precedence, chaining: Associativity| {
            other.level > own.level
                || other.level == own.level && (other != own || own.associativity != chaining)
        };
        let is_exposed = |left: &Precedence| {
            !is_prefix || self.is_adjacent || *left == own && own.associativity == Associativity::Neither
        };
        self.left.filter(is_exposed).is_some_and(|left| wins(left, Associativity::Right))
            || self.right.is_some_and(|right| wins(right, Associativity::Left))
    }
}
