//! Expressions that make and open optionals. A handle is its own optional.

use passmill_ir::typed::*;
use passmill_ir::{has_none, held_type, optional_type};

use super::scalars::key_type;
use super::writer::{Writer, is_ordered};

impl Writer {
    /// An optional of this type, which may be optional itself.
    pub(super) fn optional(&mut self, held: Type, depth: u32) -> String {
        match self.rng.u32(..8) {
            0..4 if let Some(map) =
                self.visible(|ty| matches!(ty.view(), MapType(_, value) if value == held)) =>
            {
                format!("{map}.get({})", self.leaf(key_type(map.ty)))
            }
            0 | 1 if is_ordered(held) => {
                format!("({} {})", self.pick(&["min?", "max?"]), self.collection(held, depth))
            }
            2 => format!("(the? {}[:1])", self.list(held, depth)),
            3 => {
                let xs = self.list(held, depth);
                let key = self.deciding_key(&xs).expect("a List decides its ties");
                format!("({} {key} {xs})", self.pick(&["argmin?", "argmax?"]))
            }
            4 | 5 => format!("({} ? {} : none)", self.value(bool_type(), depth), self.value(held, depth)),
            6 => {
                format!("({} ?? {})", self.leaf(optional_type(held)), self.value(optional_type(held), depth))
            }
            _ => self.leaf(optional_type(held)),
        }
    }

    pub(super) fn or_else(&mut self, ty: Type, depth: u32) -> String {
        format!("({} ?? {})", self.optional(ty, depth), self.value(ty, depth))
    }

    /// What is accepted where this type is known to be wanted, though it may have another.
    pub(super) fn accepted(&mut self, ty: Type, depth: u32) -> String {
        match held_type(ty) {
            _ if has_none(ty) && self.chance(25) => "none".into(),
            Some(held) if self.chance(50) => self.value(held, depth),
            _ if ty == double_type() && self.chance(25) => self.value(float_type(), depth),
            _ => self.value(ty, depth),
        }
    }
}
