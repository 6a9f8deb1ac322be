//! Type variables, which stand for the elements of `[]`, and their unification.

use passmill_framework::{Branch, Diagnostic, List, Name, exists, rewrite};
use passmill_ir::inferring::{self, *};

use super::checker::{Checker, Typed, declared};
use super::variables::{Solution, Variable};
use crate::front::limits::TYPE_PARTS;
use passmill_ir::spell_type;

impl Checker<'_> {
    pub(super) fn unknown(&mut self) -> Type {
        unknown(self.variables.new_key(None).0)
    }

    /// The type, with all that is known of its variables.
    pub(super) fn resolved(&mut self, ty: Type) -> Type {
        rewrite!(ty, inferring {
            Unknown(index) => match self.variables.probe_value(Variable(index)) {
                Some(Solution(solution)) => self.resolved(solution),
                None => unknown(self.variables.find(Variable(index)).0),
            },
        })
    }

    /// The type of an expression that is of no use until all of its type is known.
    pub(super) fn known(&mut self, value: Typed) -> Type {
        let ty = self.resolved(value.ty);
        if !exists!(ty, inferring { Unknown(_) => true }) {
            return ty;
        }
        if self.errors.is_empty() {
            let error = Diagnostic::new("the type of this is not known")
                .at(value.span, format!("this is `{}`", self.spell(ty)));
            self.errors
                .push(error.help(
                    "say it, as in `let xs : List<Int> = [];`, or use it beside a value that shows it",
                ));
        }
        wrong()
    }

    /// Makes two types equal, or else changes nothing.
    pub(super) fn unify(&mut self, left: Type, right: Type) -> bool {
        let snapshot = self.variables.snapshot();
        let unified = self.unify_parts(left, right);
        if unified {
            self.variables.commit(snapshot)
        } else {
            self.variables.rollback_to(snapshot)
        }
        unified
    }

    fn unify_parts(&mut self, left: Type, right: Type) -> bool {
        let (left, right) = (self.resolved(left), self.resolved(right));
        match (left.view(), right.view()) {
            _ if left == right => true,
            (Unknown(a), Unknown(b)) => self.variables.unify_var_var(Variable(a), Variable(b)).is_ok(),
            (Unknown(index), _) => {
                !right.raw().is_larger_than(TYPE_PARTS)
                    && !exists!(right, inferring { Unknown(inner) => inner == index })
                    && self.variables.unify_var_value(Variable(index), Some(Solution(right))).is_ok()
            }
            (_, Unknown(_)) => self.unify_parts(right, left),
            (Wrong, _) | (_, Wrong) => true,
            (CollectionType(a, x), CollectionType(b, y)) => a == b && self.unify_parts(x, y),
            (MapType(a, x), MapType(b, y)) => self.unify_parts(a, b) && self.unify_parts(x, y),
            (TupleType(a), TupleType(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(x, y)| self.unify_parts(x, y))
            }
            (RecordType(a), RecordType(b)) => {
                a.len() == b.len()
                    && fields(a).zip(fields(b)).all(|((f, x), (g, y))| f == g && self.unify_parts(x, y))
            }
            _ => false,
        }
    }

    /// The type with `_` for what is not known.
    pub(super) fn shown(&mut self, ty: Type) -> Type {
        rewrite!(self.resolved(ty), inferring { Unknown(_) | Wrong => handle_type("_".into()) })
    }

    pub(super) fn spell(&mut self, ty: Type) -> String {
        let aliases = self.scope.types.aliases.iter().map(|&(name, ty)| alias(name, declared(ty)));
        spell_type(self.shown(ty), aliases.collect())
    }
}

pub fn fields(fields: List<FieldType>) -> impl Iterator<Item = (Name, Type)> + Clone {
    fields.iter().map(FieldType::view).map(|FieldType(name, ty)| (name, ty))
}

pub fn field_named(all: List<FieldType>, wanted: Name) -> Option<Type> {
    fields(all).find_map(|(name, ty)| (name == wanted).then_some(ty))
}
