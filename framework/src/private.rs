//! What the macros' output calls. Not part of the API.

use std::convert::Infallible;
use std::ops::ControlFlow;

pub use passmill_macros::{fold_with_language, language_with_parent, rewrite_with_languages};

pub use crate::__sort as sort;
pub use crate::smart::simplify;
use crate::{Binder, Branch, Field, Name, Raw};

#[doc(hidden)]
#[macro_export]
macro_rules! __sort {
    ($sort:ident, $name:literal, $shape:ty, $language:ty) => {
        #[doc = concat!("A node of the sort `", $name, "`.")]
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $sort {
            raw: $crate::Raw,
        }

        impl $crate::Field for $sort {
            type Shape = $shape;
            const KIND: $crate::Kind = $crate::Kind::Sort($name);
            #[inline]
            fn encode(self) -> u32 {
                self.raw.word()
            }
            #[inline]
            fn decode(word: u32) -> Self {
                Self { raw: $crate::Raw::from_word(word) }
            }
        }

        impl $crate::Branch for $sort {
            type Lang = $language;
        }

        impl $crate::Sort for $sort {}

        impl $crate::Has<$shape> for $language {
            type Field = $sort;
        }

        impl ::core::fmt::Debug for $sort {
            fn fmt(&self, out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                out.write_str(&$crate::print(*self))
            }
        }
    };
}

pub const fn is_terminal<T: Field>() {}

#[inline]
pub fn decode_like<Declared: Field, Taken: Field<Shape = Declared::Shape>>(word: u32) -> Taken {
    Taken::decode(word)
}

#[inline]
pub fn replace<S: Branch>(case: impl FnOnce() -> S) -> Option<Raw> {
    Some(case().raw())
}

#[inline]
pub fn replace_or_keep<S: Branch, R: Into<Option<S>>>(case: impl FnOnce() -> R) -> Option<Raw> {
    case().into().map(S::raw)
}

#[inline]
pub fn bind_units(threaded: bool) -> Option<impl Fn(Name, Binder)> {
    threaded.then_some(|_, _| ())
}

/// The hook's type has no values, so no code is made for an environment.
#[inline]
pub fn bind_nothing() -> Option<impl Fn(Name, Binder)> {
    None::<Infallible>.map(|never| move |_, _| _ = &never)
}

#[inline]
pub fn bind_with<T>(hook: impl Fn(Name, Binder) -> T) -> Option<impl Fn(Name, Binder) -> T> {
    Some(hook)
}

#[inline]
pub fn until<const DECISIVE: bool>(answer: &mut bool, value: bool) -> ControlFlow<()> {
    *answer = value;
    if value == DECISIVE { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
