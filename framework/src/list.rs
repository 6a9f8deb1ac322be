//! Lists, options and tuples as fields.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Range;

use crate::store::{LIST, Node, Words};
use crate::{Branch, Field, Has, Kind, Name, Raw, Role};

/// An immutable list in the arena. It is `Copy`, and made by `collect()` or `into()`.
pub struct List<T>(Raw, PhantomData<fn() -> T>);

/// The shape of a list.
pub struct ListOf<Shape>(PhantomData<Shape>);

impl<T: Field> List<T> {
    /// The number of elements.
    pub fn len(self) -> usize {
        self.0.node().len()
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The element at a position.
    pub fn get(self, at: usize) -> Option<T> {
        self.iter().nth(at)
    }

    /// The elements, in order.
    #[inline(always)]
    pub fn iter(self) -> Iter<T> {
        let node = self.0.node();
        Iter { node, rest: 0..node.len(), element: PhantomData }
    }

    /// A list of the elements at these positions.
    pub fn slice(self, positions: Range<usize>) -> List<T> {
        List(Raw::list(&T::KIND, &self.0.node().all_words()[positions]), PhantomData)
    }

    /// The elements, to match on as a slice.
    pub fn to_vec(self) -> Vec<T> {
        self.iter().collect()
    }
}

/// The elements of a [`List`].
#[derive(Clone)]
pub struct Iter<T> {
    node: Node,
    rest: Range<usize>,
    element: PhantomData<T>,
}

impl<T: Field> Iterator for Iter<T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        self.rest.next().map(|at| T::decode(self.node.word(at)))
    }

    fn nth(&mut self, skipped: usize) -> Option<T> {
        self.rest.nth(skipped).map(|at| T::decode(self.node.word(at)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

impl<T: Field> DoubleEndedIterator for Iter<T> {
    fn next_back(&mut self) -> Option<T> {
        self.rest.next_back().map(|at| T::decode(self.node.word(at)))
    }
}

impl<T: Field> ExactSizeIterator for Iter<T> {}

impl<T: Field> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = Iter<T>;

    fn into_iter(self) -> Iter<T> {
        self.iter()
    }
}

impl<T: Field> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        let words: Words = elements.into_iter().map(T::encode).collect();
        List(Raw::list(&T::KIND, &words), PhantomData)
    }
}

impl<T: Field, const N: usize> From<[T; N]> for List<T> {
    fn from(elements: [T; N]) -> Self {
        elements.into_iter().collect()
    }
}

impl<T: Field> Field for List<T> {
    type Shape = ListOf<T::Shape>;
    const KIND: Kind = Kind::List(&T::KIND);

    #[inline]
    fn encode(self) -> u32 {
        self.0.word()
    }

    #[inline]
    fn decode(word: u32) -> Self {
        List(Raw::from_word(word), PhantomData)
    }
}

impl<T: Branch> Branch for List<T> {
    type Lang = T::Lang;
}

impl<L: Has<Shape>, Shape> Has<ListOf<Shape>> for L {
    type Field = List<L::Field>;
}

impl<T: Field> Field for Option<T> {
    type Shape = Option<T::Shape>;
    const KIND: Kind = Kind::Optional(&T::KIND);

    fn encode(self) -> u32 {
        List::from_iter(self).encode()
    }

    fn decode(word: u32) -> Self {
        List::decode(word).get(0)
    }
}

impl Raw {
    /// Those of a list of nodes.
    pub(crate) fn elements(self) -> Vec<Raw> {
        self.node().all_words().into_vec().into_iter().map(Raw::from_word).collect()
    }

    pub(crate) fn list_of_nodes(words: &[u32]) -> Raw {
        Raw::alloc(LIST, (u8::MAX, 0), words)
    }

    pub(crate) fn tuple(parts: &[(Role, Kind)], words: &[u32]) -> Raw {
        let mask =
            |test: fn(&Kind) -> bool| (0..parts.len()).map(|at| u8::from(test(&parts[at].1)) << at).sum();
        Raw::alloc(LIST, (mask(|kind| !matches!(kind, Kind::Terminal(_))), mask(Kind::is_name)), words)
    }
}

macro_rules! tuple {
    ($count:literal: $($part:ident $at:tt),*) => {
        impl<$($part: Field),*> Field for ($($part),*) {
            type Shape = ($($part::Shape),*);
            const KIND: Kind = Kind::Tuple(&[$((Role::Plain, $part::KIND)),*]);

            fn encode(self) -> u32 {
                Raw::tuple(&[$((Role::Plain, $part::KIND)),*], &[$(self.$at.encode()),*]).word()
            }

            fn decode(word: u32) -> Self {
                let words = Raw::from_word(word).node().fields::<$count>();
                ($($part::decode(words[$at])),*)
            }
        }
    };
}

tuple!(2: A 0, B 1);
tuple!(3: A 0, B 1, C 2);
tuple!(4: A 0, B 1, C 2, D 3);

/// So that a traversal can start at a list of bindings.
impl<T: Branch> Branch for (Name, T) {
    type Lang = T::Lang;
}

impl<L: Has<Shape>, Shape> Has<(Name, Shape)> for L {
    type Field = (Name, L::Field);
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for List<T> {}

impl<T> Hash for List<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T: Field + fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.iter()).finish()
    }
}
