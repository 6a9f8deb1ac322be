//! What the macros' output calls. Not part of the API.

use std::convert::Infallible;
use std::ops::ControlFlow;

pub use passmill_macros::{
    cases_with_language, fold_with_language, language_with_parent, pass_with_languages,
    rewrite_with_languages,
};
pub use typed_arena::Arena;

pub use crate::__sort as sort;
pub use crate::smart::simplify;
pub use crate::traverse::answer::{Generated, Giving, Many, One, Rules, finish, node_of};
pub use crate::traverse::refusal::{Attempt, Insist, fixed_or_panic, refusable, refuse, until_fixed};
pub use crate::traverse::translator::{Maps, Plan, Stage, Translator};
use crate::{Binder, Branch, Field, List, Name, Raw, Sort, Text};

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

pub const fn has_precedences<T: Field>() -> bool {
    let crate::Kind::Terminal(crate::Terminal { mut spellings, cases, .. }) = T::KIND else { return false };
    while let [(_, Some(_)), rest @ ..] = spellings {
        spellings = rest;
    }
    cases > 0 && spellings.is_empty()
}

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

/// `Some`, of which lints would say that it undoes the user's `?`.
#[inline]
pub fn undeclined<R>(outcome: R) -> Option<R> {
    Some(outcome)
}

#[inline]
pub fn replace_or_decline<S: Branch, R: Into<Option<S>>>(case: impl FnOnce() -> Option<R>) -> Option<Raw> {
    case()?.into().map(S::raw)
}

/// The words of a list, or enough of each end to match patterns that spell out up to `longest`.
pub fn ends(list: u32, longest: usize) -> impl Iterator<Item = u32> {
    let words = List::<u32>::decode(list).iter();
    let back = words.len().saturating_sub(longest).max(longest + 1);
    words.clone().take(longest + 1).chain(words.skip(back))
}

/// What a string in a pattern is compared with.
pub trait Spelled {
    fn spelling(self) -> Option<&'static str>;
}

impl Spelled for Text {
    fn spelling(self) -> Option<&'static str> {
        Some(self.as_str())
    }
}

/// No user writes a fresh name.
impl Spelled for Name {
    fn spelling(self) -> Option<&'static str> {
        (self.serial() == 0).then(|| self.as_str())
    }
}

/// Gives a closure the type of its parameter.
pub fn of_program<Item: Sort, R>(program: List<Item>, function: impl FnOnce(List<Item>) -> R) -> R {
    function(program)
}

pub fn bind_given<Mode: Giving, T, Hook>(threaded: bool, hook: Hook) -> Option<Hook>
where
    Hook: Fn(Name, Binder, Option<Mode::Result>) -> T,
{
    threaded.then_some(hook)
}

pub fn what_was_given<G>(name: Name, _: Binder, given: Option<G>) -> G {
    given.unwrap_or_else(|| {
        panic!("no node beside `{name}` gave a second result: add `bind(name, binder, given) => ..`")
    })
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
