//! How forms read: the tables that `language!` and `terminal!` write for `as ".."`.

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq)]
pub struct Precedence {
    /// Higher is tighter.
    pub level: u8,
    pub associativity: Associativity,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Associativity {
    Left,
    Right,
    Neither,
}

/// Named as a declaration writes them.
impl Precedence {
    pub const fn left(level: u8) -> Precedence {
        Precedence { level, associativity: Associativity::Left }
    }

    pub const fn right(level: u8) -> Precedence {
        Precedence { level, associativity: Associativity::Right }
    }

    pub const fn nonassoc(level: u8) -> Precedence {
        Precedence { level, associativity: Associativity::Neither }
    }
}

/// How a case of an enum reads, and how it binds as an operator.
pub type Spelling = (&'static str, Option<Precedence>);

/// How the nodes of one form read, if their fields match.
pub struct Notation {
    pub tag: u16,
    pub fields: &'static [Pattern],
    /// Whether every node of the form matches.
    pub is_total: bool,
    pub pieces: &'static [Piece],
    pub holes: &'static [Hole],
    pub binding: Binding,
    /// It starts with text, so no operator to its left can take a part of it.
    pub is_prefix: bool,
    pub is_multiline: bool,
    /// As in the declaration, from the pattern if it has one, or else from `as`.
    pub written: &'static str,
}

pub enum Pattern {
    Any,
    /// What matches is the next value, for holes to show.
    Value(&'static Pattern),
    Terminal(fn(u32) -> bool),
    Form(u16, &'static [Pattern]),
    /// A list, an option or a tuple of just these.
    Elements(&'static [Pattern]),
    Either(&'static [Pattern]),
}

/// The pattern of a form's own declaration.
pub const EACH_FIELD: &[Pattern] = &[const { Pattern::Value(&Pattern::Any) }; 8];

pub enum Binding {
    /// It needs no brackets anywhere.
    Closed,
    /// It is one hole, and binds as what fills that does.
    Transparent,
    Fixed(Precedence),
    /// As the enum that is this value says.
    By(u8),
}

pub enum Piece {
    Text(&'static str),
    /// A position in [`Notation::holes`].
    Hole(u8),
    /// A space, where the line may break.
    Space,
    /// A new line that is indented so far.
    Line(u8, &'static [Piece]),
    /// What comes before an operator's first `Space`, and the rest.
    Operation(&'static [Piece], &'static [Piece]),
    /// What is between brackets, and whether spaces pad it.
    Enclosed(bool, &'static [Piece]),
    /// Left out if that hole is empty.
    Optional(u8, &'static [Piece]),
}

pub struct Hole {
    /// Counts the values that the pattern gives.
    pub value: u8,
    pub style: Style,
    pub position: Position,
    /// What goes between the elements of a list.
    pub separator: &'static str,
    /// Likewise for a tuple, which is otherwise in brackets.
    pub tuple_separator: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Inline,
    Block,
    Comment,
    Named,
    Members,
    Member,
}

/// What is beside a hole.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// Text on both sides, so anything may fill it.
    Delimited,
    /// Directly in brackets, whose lines break with those of a list in it.
    Enclosed,
    First,
    Last,
    /// Another operand, as in `f x y`.
    Adjacent,
}
