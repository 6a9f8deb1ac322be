//! The macros, and the collectors that are instances of `fold!`.

/// Declares a language in the current module, which then stands for it.
///
/// Each sort (`Expr`) becomes a `Copy` type with structural equality, whose `view()` is matched
/// against the forms (`Let(x, value, body)`). Each form has a constructor in snake case (`let_`, `of_`).
/// The first sort is that of a program's items; an item's first field, if a `Name`, names it.
///
/// | written | means |
/// |---|---|
/// | `B extends a { .. }` | the forms of the language in module `a`, with changes |
/// | `All restores z {}` | every form that `z` or an ancestor had, for code that reads them all |
/// | `Expr { - Old, + New(Expr) }` | removes and adds forms; the `+` is optional |
/// | `- Clause` | removes a sort |
/// | `[Expr]`, `Expr?` | a [`List`](crate::List), an `Option` |
/// | `Name`, `Text`, `i32`, .. | a terminal: any other type that is a [`Field`](crate::Field) |
/// | `bind Name`, `bind [Param]` | declares a name, or those that the children declare |
/// | `in Expr` | sees the declared names |
/// | `use Name` | makes the form a variable |
/// | `Add(Expr, Expr) => fold_add` | every build calls `fold_add(a, b)` first, and takes a `Some` |
pub use passmill_macros::language;

/// Declares a function that gives a [`Pass`](crate::Pass), which applies a [`rewrite!`] to each item.
///
/// It is written `pub fn name: source -> target { cases }`, under a doc comment that describes it.
pub use passmill_macros::pass;

/// Rewrites any node or list: `rewrite!(node, source -> target { cases })`.
///
/// Within one language, leave out `-> target`. With `exhaustive` before the brace, no case is generated.
///
/// | case | runs |
/// |---|---|
/// | `Add(a, b) if guard => ..` | after the children: `a` and `b` are already translated |
/// | `before Add(a, b) => ..` | in place of the descent; `walk.go(a)` translates a child |
/// | `before Expr(e) => ..` | likewise, for any form of the sort |
/// | `bind(name, binder) => value` | on entering a scope, so that `env.get(name)` gives the value |
///
/// Forms do not nest in a pattern, but a guard can look further: `Neg(e) if let Num(n) = e.view()`.
///
/// `this` is the matched node, as it was. The case of a form that the target lacks gives a node. Any
/// other gives a node or an `Option`, where `None` leaves the form to the generated case.
pub use passmill_macros::rewrite;

/// The one collector: `fold!(node, default, |total, value| .., language { cases })`.
///
/// Each case gives a value, parents before children, and the closure composes it into the total, which
/// it has by `&mut`. It may return a `ControlFlow` to end the walk. `stop Form(..)`, with or without a
/// value, skips the children. `this`, `env` and `bind` are as in [`rewrite!`].
pub use passmill_macros::fold;

/// The values of the cases, as a `Vec`: `collect!(node, language { Var(x) => x })`. See [`fold!`].
#[macro_export]
macro_rules! collect {
    ($node:expr, $($cases:tt)*) => {
        $crate::fold!($node, ::std::vec::Vec::new(), ::std::vec::Vec::push, $($cases)*)
    };
}

/// Whether some case gives true. It ends at the first. See [`fold!`].
#[macro_export]
macro_rules! exists {
    ($node:expr, $($cases:tt)*) => { $crate::fold!($node, false, $crate::private::until::<true>, $($cases)*) };
}

/// Whether no case gives false. It ends at the first. See [`fold!`].
#[macro_export]
macro_rules! forall {
    ($node:expr, $($cases:tt)*) => { $crate::fold!($node, true, $crate::private::until::<false>, $($cases)*) };
}

/// Declares an enum without fields that forms can hold.
#[macro_export]
macro_rules! terminal {
    ($(#[$attribute:meta])* $visibility:vis enum $name:ident { $($(#[$doc:meta])* $case:ident),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        $visibility enum $name { $($(#[$doc])* $case),* }

        impl $crate::Field for $name {
            type Shape = Self;
            const KIND: $crate::Kind = $crate::Kind::Terminal($crate::Terminal {
                name: stringify!($name),
                print: |word| [$(stringify!($case)),*][word as usize].to_owned(),
                parse: |text| [$(stringify!($case)),*].iter().position(|case| *case == text).map(|at| at as u32),
            });
            #[inline]
            fn encode(self) -> u32 { self as u32 }
            // With no check that could fail, a match that ignores the field does not read it.
            #[inline]
            fn decode(word: u32) -> Self {
                let cases = [$(Self::$case),*];
                cases[(word as usize).min(cases.len() - 1)]
            }
        }
    };
}
