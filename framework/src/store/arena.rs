//! Building and fetching nodes.

use std::cell::RefCell;
use std::hint::select_unpredictable;
use std::ops::Range;

use id_arena::{Arena, ArenaBehavior};

use super::node::Header;
use super::{INLINE, LIST, Node, Raw};
use crate::FormSet;

/// Room for most programs, which then never pay for a move. Pages cost nothing until they are written.
const FIRST_CAPACITY: usize = 1 << 18;
const LEAF_SLOTS: usize = 4096;

/// There is one arena, so ids are bare indexes.
pub(super) enum Ids {}

impl ArenaBehavior for Ids {
    type Id = Raw;
    #[inline]
    fn new_id(_: u32, index: usize) -> Raw {
        Raw::from_word(u32::try_from(index).expect("fewer than 2^32 nodes"))
    }
    #[inline]
    fn index(id: Raw) -> usize {
        id.word() as usize
    }
    #[inline]
    fn arena_id(_: Raw) -> u32 {
        0
    }
    fn new_arena_id() -> u32 {
        0
    }
}

pub(super) struct Store {
    /// The first is [`NOTHING`].
    pub(super) nodes: Arena<Node, Ids>,
    spilled: Vec<u32>,
    /// By hash, the last node built that has no children. Programs say the same few again and again.
    leaves: Box<[u32; LEAF_SLOTS]>,
    /// By tag, the node of each form that has no fields. Most are types, which are asked for all the time.
    atoms: Vec<u32>,
}

/// Stands in for the child of a field that has none, so that no branch need ask which fields do: on a
/// tree of mixed forms, a wrong guess costs more than looking at them all.
const NOTHING: Node = Node {
    contains: FormSet::EMPTY,
    hash: 0,
    size: 0,
    header: Header::new(LIST, 0, usize::MAX),
    words: [0; INLINE],
};

thread_local! {
    static STORE: RefCell<Store> = {
        let mut nodes = Arena::with_capacity(FIRST_CAPACITY);
        nodes.alloc(NOTHING);
        RefCell::new(Store { nodes, spilled: Vec::new(), leaves: Box::new([0; LEAF_SLOTS]), atoms: Vec::new() })
    };
}

impl Store {
    #[inline(always)]
    pub(super) fn child(&self, is_child: bool, word: u32) -> &Node {
        &self.nodes[Raw::from_word(select_unpredictable(is_child, word, 0))]
    }

    #[inline(always)]
    pub(super) fn words<'a>(&'a self, node: &'a Node) -> &'a [u32] {
        match node.is_spilled() {
            true => &self.spilled[node.words[0] as usize..][..node.len()],
            false => &node.words[..node.len()],
        }
    }

    #[inline(always)]
    fn push(&mut self, header: Header, words: [u32; INLINE]) -> Raw {
        let field = |at: usize| (self.child(header.is_inline_child(at), words[at]), words[at]);
        let node = summarize(header, words, [field(0), field(1), field(2)]);
        self.nodes.alloc(node)
    }

    #[inline(always)]
    fn leaf(&mut self, header: Header, words: [u32; INLINE]) -> Raw {
        let node = summarize(header, words, words.map(|word| (&NOTHING, word)));
        let slot = &mut self.leaves[node.hash as usize % LEAF_SLOTS];
        let last = &self.nodes[Raw::from_word(*slot)];
        if last.header != header || (0..INLINE).any(|at| last.words[at] != words[at]) {
            *slot = self.nodes.alloc(node).word();
        }
        Raw::from_word(*slot)
    }

    #[inline(never)]
    fn spill(&mut self, header: Header, words: &[u32]) -> Raw {
        let fields =
            words.iter().enumerate().map(|(at, &word)| (self.child(header.is_child(at), word), word));
        let node = summarize(header, [self.spilled.len() as u32, words.len() as u32, 0], fields);
        self.spilled.extend_from_slice(words);
        self.nodes.alloc(node)
    }
}

/// A node, from the child and the word of each field. The hash is a polynomial, so that the fields are
/// multiplied side by side.
#[inline(always)]
fn summarize<'a>(
    header: Header,
    words: [u32; INLINE],
    fields: impl IntoIterator<Item = (&'a Node, u32)>,
) -> Node {
    const FACTOR: u64 = 0xf135_7aea_2e62_a9c5;
    let tag = header.tag();
    let mut contains = select_unpredictable(tag == LIST, FormSet::EMPTY, FormSet::of(&[tag]));
    let (mut power, mut sum, mut size) = (FACTOR, FACTOR.wrapping_mul(u64::from(tag) + 1), 1);
    for (child, word) in fields {
        contains = contains.union(child.contains);
        size += u64::from(child.size);
        power = power.wrapping_mul(FACTOR);
        let hash = select_unpredictable(child.size == 0, word, child.hash);
        sum = sum.wrapping_add(power.wrapping_mul(hash.into()));
    }
    Node { contains, hash: (sum >> 32) as u32, size: size.min(u32::MAX.into()) as u32, header, words }
}

impl Raw {
    /// The words go on in registers, to one copy of the code that builds nodes.
    #[inline(always)]
    pub(crate) fn alloc(tag: u16, children: u8, words: &[u32]) -> Raw {
        let header = Header::new(tag, children, words.len());
        let word = |at: usize| *words.get(at).unwrap_or(&0);
        match words.len() {
            0 if tag != LIST => atom(tag),
            ..=INLINE if header.has_inline_children() => branch(header, word(0), word(1), word(2)),
            ..=INLINE => leaf(header, word(0), word(1), word(2)),
            _ => Nodes::with(|nodes| nodes.0.borrow_mut().spill(header, words)),
        }
    }
}

#[inline(never)]
fn branch(header: Header, a: u32, b: u32, c: u32) -> Raw {
    Nodes::with(move |nodes| nodes.0.borrow_mut().push(header, [a, b, c]))
}

#[inline(never)]
fn leaf(header: Header, a: u32, b: u32, c: u32) -> Raw {
    Nodes::with(move |nodes| nodes.0.borrow_mut().leaf(header, [a, b, c]))
}

#[inline(never)]
fn atom(tag: u16) -> Raw {
    match Nodes::with(|nodes| nodes.0.borrow().atoms.get(usize::from(tag)).copied()) {
        Some(known @ 1..) => Raw::from_word(known),
        _ => first_atom(tag),
    }
}

#[cold]
fn first_atom(tag: u16) -> Raw {
    let (raw, at) = (leaf(Header::new(tag, 0, 0), 0, 0, 0), usize::from(tag));
    Nodes::with(|nodes| {
        let atoms = &mut nodes.0.borrow_mut().atoms;
        atoms.resize(atoms.len().max(at + 1), 0);
        atoms[at] = raw.word();
    });
    raw
}

/// This thread's arena, which a traversal looks up once.
#[derive(Clone, Copy)]
pub(crate) struct Nodes<'a>(pub(super) &'a RefCell<Store>);

impl Nodes<'_> {
    /// `LocalKey::with` is not marked for inlining, and every `view` would pay for the call.
    #[inline(always)]
    pub(crate) fn with<R>(access: impl FnOnce(Nodes<'_>) -> R) -> R {
        STORE.try_with(move |store| access(Nodes(store))).expect("nodes are not used while their thread ends")
    }

    #[inline(always)]
    pub(crate) fn get(self, raw: Raw) -> Node {
        self.0.borrow().nodes[raw]
    }

    /// A node like `old`, whose words are inline, with other children.
    #[inline(always)]
    pub(crate) fn like(self, old: &Node, words: [u32; INLINE]) -> Raw {
        self.0.borrow_mut().push(old.header, words)
    }

    #[inline(always)]
    pub(super) fn read_spilled<R>(self, extent: Range<usize>, read: impl FnOnce(&[u32]) -> R) -> R {
        read(&self.0.borrow().spilled[extent])
    }

    /// Lends a node and its words to code that builds none.
    #[inline(always)]
    pub(crate) fn read<R>(self, raw: Raw, read: impl FnOnce(&Node, &[u32]) -> R) -> R {
        let store = self.0.borrow();
        read(&store.nodes[raw], store.words(&store.nodes[raw]))
    }

    pub(super) fn count(self) -> usize {
        self.0.borrow().nodes.len() - 1
    }
}
