//! The types of the primitives.

use passmill_framework::{Branch, Has};

use crate::any::generic::*;
use crate::any::{Type, forms};
use crate::{Kind, Primitive};

impl Primitive {
    /// The types of its operands.
    pub fn parameters(self) -> Vec<Type> {
        use Primitive::*;
        match self {
            Concat | StartsWith | EndsWith | Contains => vec![string_type(); 2],
            Length | AsciiLower | CodePoints | AfterPrefix => vec![string_type()],
            Substring => vec![string_type(), int_type(), int_type()],
            Character => vec![int_type()],
            DoubleOfLong | FloatOfLong | IntOfLong => vec![long_type()],
            DoubleOfFloat => vec![float_type()],
            FloatOfDouble | LongOfDouble | IntOfDouble => vec![double_type()],
        }
    }

    /// The type of its result.
    pub fn result<T: Branch<Shape = forms::TypeShape, Lang: Has<forms::TypeShape, Field = T>>>(self) -> T {
        use Primitive::*;
        match self {
            Concat | Substring | AsciiLower | Character | AfterPrefix => string_type(),
            StartsWith | EndsWith | Contains => bool_type(),
            Length | IntOfDouble | IntOfLong => int_type(),
            CodePoints => collection_type(Kind::List, int_type()),
            DoubleOfLong | DoubleOfFloat => double_type(),
            FloatOfDouble | FloatOfLong => float_type(),
            LongOfDouble => long_type(),
        }
    }

    /// Whether it turns a number into one of another type.
    pub fn is_conversion(self) -> bool {
        !self.parameters().contains(&string_type()) && self != Primitive::Character
    }
}
