//! What a case may give: a node, several, or none; each with a second result or without.

use std::marker::PhantomData;

use crate::store::LIST;
use crate::{Branch, List, Raw, Sort};

/// `giving G`: a node gives at most one, which its parent's case may take.
pub struct One<G>(PhantomData<G>);

/// `giving [G]`: a node gives any number, and passes on those that its case does not take.
pub struct Many<G>(PhantomData<G>);

/// One of those two.
pub trait Giving {
    type Result: Clone;
    /// What a node gives in all.
    type Total;
    const PASSES_ON: bool;
    fn total(results: Vec<Self::Result>) -> Self::Total;
}

impl<G: Clone> Giving for One<G> {
    type Result = G;
    type Total = G;
    const PASSES_ON: bool = false;
    fn total(results: Vec<G>) -> G {
        let only = <[G; 1]>::try_from(results).map(|[only]| only);
        only.unwrap_or_else(|all| panic!("one second result is asked for, and the cases gave {}", all.len()))
    }
}

impl<G: Clone> Giving for Many<G> {
    type Result = G;
    type Total = Vec<G>;
    const PASSES_ON: bool = true;
    fn total(results: Vec<G>) -> Vec<G> {
        results
    }
}

pub struct Answer<G> {
    /// A list stands for its elements. None asks for the generated case.
    pub(super) node: Option<Raw>,
    pub(super) given: Vec<G>,
    /// A bit for each field whose second results the case took.
    pub(super) taken: u8,
}

/// The `_` of `(_, result)`.
pub struct Generated;

/// Tells apart the ways to implement a trait, of which a type has only one.
pub enum By<const WAY: u8> {}

/// What may take the place of a node of the sort `S`.
pub trait Replacement<S, const SEVERAL: bool, Way> {
    fn node(self) -> Option<Raw>;
}

impl<S: Sort, N: Into<S>, const SEVERAL: bool> Replacement<S, SEVERAL, By<0>> for N {
    #[inline]
    fn node(self) -> Option<Raw> {
        Some(self.into().raw())
    }
}

impl<S, const SEVERAL: bool> Replacement<S, SEVERAL, By<1>> for Generated {
    fn node(self) -> Option<Raw> {
        None
    }
}

fn several<S: Sort>(nodes: impl IntoIterator<Item = S>) -> Option<Raw> {
    let nodes = smallvec::SmallVec::<[S; 4]>::from_iter(nodes);
    Some(if let [only] = nodes[..] { only.raw() } else { List::from_iter(nodes).raw() })
}

impl<S: Sort, const N: usize> Replacement<S, true, By<1>> for [S; N] {
    fn node(self) -> Option<Raw> {
        several(self)
    }
}

impl<S: Sort> Replacement<S, true, By<1>> for Vec<S> {
    fn node(self) -> Option<Raw> {
        several(self)
    }
}

impl<S: Sort> Replacement<S, true, By<1>> for List<S> {
    fn node(self) -> Option<Raw> {
        several(self)
    }
}

impl<S: Sort, I: Iterator<Item = S>> Replacement<S, true, By<2>> for I {
    fn node(self) -> Option<Raw> {
        several(self)
    }
}

/// What a case of the sort `S` may give.
pub struct Rules<S, Mode, const SEVERAL: bool, const DECLINES: bool, const NEEDS_RESULT: bool>(
    PhantomData<(S, Mode)>,
);

#[diagnostic::on_unimplemented(
    message = "this case cannot give `{Self}`",
    label = "not what this case must give",
    note = "a case gives a node of the target; several, if only lists hold its sort; or an `Option`, if the form has a generated case",
    note = "with `giving`, it gives `(node, result)`, and must where a pattern takes that result"
)]
pub trait Outcome<Rules, Way> {
    type Result;
    fn answer(self) -> Option<Answer<Self::Result>>;
}

#[diagnostic::do_not_recommend]
impl<S, Mode: Giving, N, Way, const SEVERAL: bool, const DECLINES: bool>
    Outcome<Rules<S, Mode, SEVERAL, DECLINES, false>, (By<0>, Way)> for N
where
    N: Replacement<S, SEVERAL, Way>,
{
    type Result = Mode::Result;
    #[inline]
    fn answer(self) -> Option<Answer<Mode::Result>> {
        Some(Answer { node: self.node(), given: Vec::new(), taken: 0 })
    }
}

#[diagnostic::do_not_recommend]
impl<S, G, N, Way, const SEVERAL: bool, const DECLINES: bool, const NEEDS_RESULT: bool>
    Outcome<Rules<S, One<G>, SEVERAL, DECLINES, NEEDS_RESULT>, (By<1>, Way)> for (N, G)
where
    N: Replacement<S, SEVERAL, Way>,
{
    type Result = G;
    fn answer(self) -> Option<Answer<G>> {
        Some(Answer { node: self.0.node(), given: vec![self.1], taken: 0 })
    }
}

#[diagnostic::do_not_recommend]
impl<S, G, N, I, Way, const SEVERAL: bool, const DECLINES: bool>
    Outcome<Rules<S, Many<G>, SEVERAL, DECLINES, false>, (By<1>, Way)> for (N, I)
where
    N: Replacement<S, SEVERAL, Way>,
    I: IntoIterator<Item = G>,
{
    type Result = G;
    fn answer(self) -> Option<Answer<G>> {
        Some(Answer { node: self.0.node(), given: Vec::from_iter(self.1), taken: 0 })
    }
}

#[diagnostic::do_not_recommend]
impl<S, Mode, O, Way, const SEVERAL: bool> Outcome<Rules<S, Mode, SEVERAL, true, false>, (By<2>, Way)>
    for Option<O>
where
    O: Outcome<Rules<S, Mode, SEVERAL, false, false>, Way>,
{
    type Result = O::Result;
    #[inline]
    fn answer(self) -> Option<Answer<O::Result>> {
        self?.answer()
    }
}

impl<S, Mode, const SEVERAL: bool, const DECLINES: bool, const NEEDS_RESULT: bool>
    Rules<S, Mode, SEVERAL, DECLINES, NEEDS_RESULT>
{
    #[inline]
    pub fn answer<O: Outcome<Self, Way>, Way>(case: impl FnOnce() -> O) -> Option<Answer<O::Result>> {
        case().answer()
    }

    #[inline]
    pub fn answer_or_decline<O: Outcome<Self, Way>, Way>(
        case: impl FnOnce() -> Option<O>,
    ) -> Option<Answer<O::Result>> {
        case()?.answer()
    }
}

/// An answer for a transformer.
#[inline]
pub fn node_of<G>(answer: Option<Answer<G>>) -> Option<Raw> {
    answer?.node
}

/// An answer for a translator. Where a sort becomes a list, so does a single node.
pub fn finish<G>(answer: Option<Answer<G>>, taken: u8, is_list: bool) -> Option<Answer<G>> {
    let Answer { node, given, .. } = answer?;
    let listed = |node: Raw| match is_list && node.node().tag() != LIST {
        true => Raw::list_of_nodes(&[node.word()]),
        false => node,
    };
    Some(Answer { node: node.map(listed), given, taken })
}

/// The nodes that an answer stands for.
pub(super) fn elements(answer: Raw) -> impl Iterator<Item = Raw> {
    let is_list = answer.node().tag() == LIST;
    is_list.then(|| answer.node().children()).into_iter().flatten().chain((!is_list).then_some(answer))
}

/// The result of a walk that started at `old`, which has room for several only if it is a list.
pub(super) fn in_place_of(old: Raw, new: Raw) -> Raw {
    let fits = new.node().tag() != LIST || old.node().tag() == LIST;
    assert!(
        fits,
        "a case gave {} nodes for the one at which a walk starts: start at a list",
        new.node().len()
    );
    new
}
