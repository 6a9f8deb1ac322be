//! The macros, and the collectors that are instances of `fold!`.

/// Declares a language in the current module, which then stands for it. `docs/framework.md` has examples.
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
/// | `~ Add(Atom, Atom)` | refines the form of that name, which may move to this sort |
/// | `- Clause` | removes a sort |
/// | `Expr { ..Atom }` | includes a sort, or a terminal |
/// | `If(test: Expr, ..)` | names a field |
/// | `[Expr]`, `Expr?`, `(Name, Expr)` | a [`List`](crate::List), an `Option`, a tuple |
/// | `Name`, `Text`, `i32`, .. | a terminal: any other type that is a [`Field`](crate::Field) |
/// | `bind`, `in`, `rec`, `def`, `use`, `set`, `plain` | what a field does with names: see [`Role`](crate::Role) |
/// | `bind Label`, `def Label`, `use Label` | a `Name` that is a label |
/// | `Goto(use Label) -> !` | never falls through |
/// | `Add(Expr, Expr) => fold_add` | every build calls `fold_add(a, b)` first, and takes a `Some` |
/// | `Add(Expr, Expr) as "{0} + {1}" left 5` | how it reads in [`print_pretty`](crate::text::print_pretty) |
/// | `Add(a, Neg(b)) as "{a} - {b}" left 5` | likewise for what matches, of a form that the sort already has |
pub use passmill_macros::language;

/// Declares a function that gives a [`Pass`](crate::Pass), which applies a [`try_rewrite!`] to each item.
///
/// It is written `pub fn name(arguments): source -> target, options { cases }`, under a doc comment that
/// describes it. The cases see the arguments, the `item`, and the target's constructors; a function
/// of the module hides one of those, unless the source has it too. Besides the options of [`rewrite!`], it has these:
///
/// | option | means |
/// |---|---|
/// | `with facts = summarize` | every item sees `summarize(program)`, as in [`Pass::with_context`](crate::Pass::with_context) |
/// | `with facts in split` | `split(program)` gives each item with its own, as in [`Pass::jobs`](crate::Pass::jobs) |
/// | `optional`, `sharing` | calls that method of the pass |
pub use passmill_macros::pass;

/// Rewrites any node or list: `rewrite!(node, source -> target, options { cases })`.
///
/// Within one language, leave out `-> target`. Patterns nest, and a repeated name means equal.
///
/// | case | runs |
/// |---|---|
/// | `Add(a, Num(0)) if guard => ..` | after the children: the fields are already translated |
/// | `Expr(e) => ..` | on what the generated case built, for any form of the sort that no other case took |
/// | `Expr(e) as Atom => ..` | on a translated node, where a refined form needs an `Atom` and it is none |
/// | `before Add(a, b) => ..` | in place of the descent; `walk.go(a)` translates a child |
/// | `before Expr(e) => ..` | likewise, for any form of the sort |
/// | `bind(name, binder) => value` | on entering a scope, so that `env.get(name)` gives the value |
///
/// `this` is the matched node, as it was. A case gives a node; or several or none, if only lists hold
/// its sort. If the form has a generated case, it may give an `Option`, where `None` leaves it to that.
///
/// | option | means |
/// |---|---|
/// | `exhaustive` | no case is generated |
/// | `until_fixed` | rewrites the result again, until it stays the same |
/// | `Atom -> Arg`, `Stmt -> [Instr]` | what a sort becomes, if not the sort of its name |
/// | `giving Type` | a case gives `(node, result)`, which its parent's pattern takes as a pair |
/// | `giving [Stmt]` | a case gives any number, which go up to a pattern or a list that takes them |
pub use passmill_macros::rewrite;

/// A [`rewrite!`] that gives a `Result`. In its cases, `?` and `Err(..)` fail with a [`Diagnostic`](crate::Diagnostic).
pub use passmill_macros::try_rewrite;

/// A `match` on one node, with the patterns of [`rewrite!`]: `cases!(node, language { Neg(Num(n)) => .., _ => .. })`.
///
/// If the patterns do not tell the node's sort, write `language::Sort`.
pub use passmill_macros::cases;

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

/// Declares an enum without fields that forms can hold. A case may say how it reads: `Add as "+" left 5`.
/// One that is written `New = "Old"` keeps that name in IR files, so that renaming it breaks none.
#[macro_export]
macro_rules! terminal {
    ($(#[$attribute:meta])* $visibility:vis enum $name:ident { $(
        $(#[$doc:meta])* $case:ident $(= $stored:literal)? $(as $text:literal $($associativity:ident $level:literal)?)?
    ),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        $visibility enum $name { $($(#[$doc])* $case),* }

        impl $crate::Field for $name {
            type Shape = Self;
            const KIND: $crate::Kind = $crate::Kind::Terminal($crate::Terminal {
                name: stringify!($name),
                cases: [$(stringify!($case)),*].len() as u32,
                spellings: &[$((
                    [$($text,)? stringify!($case)][0],
                    [$($(Some($crate::notation::Precedence::$associativity($level)),)?)? None][0],
                )),*],
                print: |word| [$([$($stored,)? stringify!($case)][0]),*][word as usize].to_owned(),
                parse: |text| [$([$($stored,)? stringify!($case)][0]),*].iter().position(|case| *case == text).map(|at| at as u32),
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
