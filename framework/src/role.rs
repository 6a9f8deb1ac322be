//! What a field does with names.

/// The mark on a field, or on a part of a tuple. It holds for each element of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// No mark, or `plain`.
    Plain,
    /// `bind`: declares a variable, or what a node declares, for the form's `in` and `rec` fields. A
    /// form that has none declares it for the form that holds it.
    Bind,
    /// `def`: declares a variable, or what a node declares, for the form or the program that holds this one.
    Def,
    /// `in`: sees what the form declares.
    In,
    /// `rec`: is both `bind` and `in`.
    Rec,
    /// `use Name`: reads a variable.
    Use,
    /// `set Name`: assigns a variable.
    Set,
    /// `bind Label`: like `bind`, for a label.
    BindLabel,
    /// `def Label`: like `def`, for a label.
    DefLabel,
    /// `use Label`: may jump to a label.
    Jump,
}

/// A variable and a label never clash, even if they have one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// Those of `Name` fields.
    Variables,
    /// Those of `Label` fields.
    Labels,
}

impl Role {
    /// That of a name with this role.
    pub fn namespace(self) -> Namespace {
        match self {
            Role::BindLabel | Role::DefLabel | Role::Jump => Namespace::Labels,
            _ => Namespace::Variables,
        }
    }

    /// Whether a name with this role refers to one that is declared elsewhere.
    pub fn refers(self) -> bool {
        matches!(self, Role::Use | Role::Set | Role::Jump)
    }

    /// Whether it declares, for its own form or else (`is_outward`) for the one around it.
    pub(crate) fn declares(self, is_outward: bool) -> bool {
        match self {
            Role::Bind | Role::Rec | Role::BindLabel => !is_outward,
            Role::Def | Role::DefLabel => is_outward,
            _ => false,
        }
    }

    /// The role of a part of a tuple in a field with this one.
    pub(crate) fn of_part(self, part: Role) -> Role {
        if part == Role::Plain && matches!(self, Role::In | Role::Rec) { Role::In } else { part }
    }
}

/// The positions of a mask's bits.
#[inline]
pub(crate) fn positions(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        at
    })
}
