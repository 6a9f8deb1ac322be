//! Building nodes.

use std::iter::zip;

use super::cursor::{ATOMS, LEAVES, Leaf, SETS, with_cursor};
use super::digest::{Digest, Fields};
use super::entry::pair;
use super::node::{Header, WORDS_IN_SLOT};
use super::page::{self, Frame, SLOTS};
use super::{Entry, INLINE, LIST, Node, Raw, owner};
use crate::{Form, FormSet, Kind};

/// The first of so many slots in a row.
#[inline(always)]
fn take(count: u32) -> Entry {
    with_cursor(|cursor| match cursor.next.get() {
        id if count <= cursor.end.get() - id => {
            cursor.next.set(id + count);
            Entry { raw: Raw::from_word(id), frame: cursor.frame.get() }
        }
        _ => take_from_new_pages(count),
    })
}

#[cold]
fn take_from_new_pages(count: u32) -> Entry {
    let pages = owner::claim(count.div_ceil(SLOTS));
    let (id, end) = (pages.start * SLOTS, pages.end * SLOTS);
    with_cursor(|cursor| {
        cursor.frame.set(Frame::of(end - 1));
        cursor.next.set(id + count);
        cursor.end.set(end);
    });
    Entry::of(Raw::from_word(id))
}

/// What a node with spilled words records of its subtree. The hash is a polynomial, so that one word can be edited.
pub(super) struct Summary {
    pub(super) first_forms: u64,
    pub(super) size: u64,
    pub(super) sum: u64,
    pub(super) power: u64,
}

impl Summary {
    pub(super) const FACTOR: u64 = 0xf135_7aea_2e62_a9c5;

    #[inline(always)]
    fn new(header: Header) -> Summary {
        let sum = Self::FACTOR.wrapping_mul(u64::from(header.tag()) + 1);
        Summary { first_forms: header.first_form().into(), size: 1, sum, power: Self::FACTOR }
    }

    #[inline(always)]
    fn add_word(&mut self, word: u32) {
        self.power = self.power.wrapping_mul(Self::FACTOR);
        self.sum = self.sum.wrapping_add(self.power.wrapping_mul(word.into()));
    }

    #[inline(always)]
    fn add(&mut self, child: Option<Entry>, word: u32) {
        let Some(child) = child else { return self.add_word(word) };
        let (hash, size) = child.hash_and_size();
        self.first_forms |= child.first_forms();
        self.size += u64::from(size);
        self.add_word(hash);
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        (self.sum >> 32) as u32
    }
}

/// A node with the forms, hash and size of the summary. `later` gives the children's later forms.
#[inline(always)]
fn store(
    Node { header, words: [a, b, c] }: Node,
    summary: (u32, u64),
    later: impl FnOnce() -> [u64; 4],
) -> Digest {
    let (first_forms, hash_and_size) = summary;
    let quarters = [first_forms.into(), hash_and_size, pair(header.0, a), pair(b, c)];
    with_cursor(|cursor| cursor.built.set(cursor.built.get() + 1));
    let id = if u64::from(first_forms) & FormSet::HAS_LATER == 0 {
        let entry = take(1);
        entry.slot().fill(quarters);
        entry.raw.word()
    } else {
        let (entry, set) = take_with_set(either(later(), FormSet::later_of(header.tag())));
        entry.slot().fill(quarters);
        entry.slot().set(0, pair(first_forms, set % SLOTS));
        entry.raw.word()
    };
    Digest::new(id, first_forms, hash_and_size)
}

/// A slot for a node, and the id of one in the same page that holds the set.
#[inline(always)]
fn take_with_set(set: [u64; 4]) -> (Entry, u32) {
    let mixed = set[0] ^ set[1].rotate_left(13) ^ set[2].rotate_left(29) ^ set[3].rotate_left(43);
    let (entry, hash) = (take(2), mixed.wrapping_mul(Summary::FACTOR) >> (u64::BITS - SETS.ilog2()));
    with_cursor(|cursor| {
        let (known, spare) = (&cursor.sets[hash as usize], entry.raw.word() + 1);
        let [a, b, c, d] = entry.frame.slot(known.get()).all();
        let differences = (a ^ set[0]) | (b ^ set[1]) | (c ^ set[2]) | (d ^ set[3]);
        if differences == 0 && known.get() / SLOTS == spare / SLOTS {
            cursor.next.set(spare);
        } else {
            entry.frame.slot(spare).fill(set);
            known.set(spare);
        }
        (entry, known.get())
    })
}

#[inline(always)]
pub(super) fn either(a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
    [a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]]
}

#[inline(always)]
pub(super) fn later_forms(child: Option<Entry>) -> [u64; 4] {
    match child {
        Some(child) if child.first_forms() & FormSet::HAS_LATER != 0 => child.later_forms(),
        _ => [0; 4],
    }
}

/// A node of a small language whose words are inline, and none of which holds a later form.
#[inline(always)]
pub(crate) fn assemble(node: Node, fields: Fields) -> Digest {
    let (first_forms, hash_and_size) = fields.under(node.header, FormSet::small_bit(node.tag()));
    store(node, (first_forms & !FormSet::HAS_LATER as u32, hash_and_size), || [0; 4])
}

#[inline(always)]
fn with_children(node: Node, children: [Option<Entry>; INLINE]) -> Raw {
    let digest = |at: usize| children[at].map_or(Digest::of_word(node.words[at]), Entry::digest);
    let fields = Fields::of([digest(0), digest(1), digest(2)]);
    let [a, b, c] = children;
    let later = || either(later_forms(a), either(later_forms(b), later_forms(c)));
    store(node, fields.under(node.header, node.header.first_form()), later).raw()
}

impl Raw {
    /// A node of the form, just as it is asked for.
    #[inline(always)]
    pub(crate) fn of_form(form: &Form, words: &[u32]) -> Raw {
        Raw::alloc(form.tag, (form.children, form.names & !form.children), words)
    }

    /// Likewise in a small language, if the form has a few terminals, no child and no smart constructor.
    #[inline(always)]
    pub(crate) fn plain_leaf(form: &Form, words: &[u32]) -> Option<Raw> {
        if form.children != 0 || form.smart.is_some() || !matches!(words.len(), 1..=INLINE) {
            return None;
        }
        let (header, [a, b, c]) = (Header::new(form.tag, (0, form.names), words.len()), padded(words));
        let raw = find_leaf(header, a, b, c);
        let (forms, hash_and_size) = Fields::of_words([a, b, c]).under(header, FormSet::small_bit(form.tag));
        with_cursor(|cursor| cursor.last_leaf.set(Digest::new(raw.word(), forms, hash_and_size)));
        Some(raw)
    }

    /// A list of elements of that kind.
    #[inline]
    pub(crate) fn list(element: &Kind, words: &[u32]) -> Raw {
        let all_or_none = |all: bool| if all { u8::MAX } else { 0 };
        let is_terminal = matches!(element, Kind::Terminal(_));
        Raw::alloc(LIST, (all_or_none(!is_terminal), all_or_none(element.is_name())), words)
    }

    /// The words go on in registers, to one copy of the code for each choice of fields that are children.
    #[inline(always)]
    pub(crate) fn alloc(tag: u16, (children, names): (u8, u8), words: &[u32]) -> Raw {
        let header = Header::new(tag, (children, names), words.len());
        let [a, b, c] = padded(words);
        match (words.len(), header.children()) {
            (0, _) if usize::from(tag) < ATOMS => atom(header),
            (..=INLINE, 0) => leaf(header, a, b, c),
            (..=INLINE, 1) => branch::<1>(header, a, b, c),
            (..=INLINE, 2) => branch::<2>(header, a, b, c),
            (..=INLINE, 3) => branch::<3>(header, a, b, c),
            (..=INLINE, 4) => branch::<4>(header, a, b, c),
            (..=INLINE, 5) => branch::<5>(header, a, b, c),
            (..=INLINE, 6) => branch::<6>(header, a, b, c),
            (..=INLINE, _) => branch::<7>(header, a, b, c),
            _ => spill(header, words),
        }
    }
}

#[inline(always)]
fn padded(words: &[u32]) -> [u32; INLINE] {
    let word = |at: usize| *words.get(at).unwrap_or(&0);
    [word(0), word(1), word(2)]
}

#[inline(never)]
fn branch<const CHILDREN: u8>(header: Header, a: u32, b: u32, c: u32) -> Raw {
    let child = |bit: u8, word: u32| (CHILDREN & bit != 0).then(|| Entry::of(Raw::from_word(word)));
    with_children(Node { header, words: [a, b, c] }, [child(1, a), child(2, b), child(4, c)])
}

#[inline(never)]
fn leaf(header: Header, a: u32, b: u32, c: u32) -> Raw {
    find_leaf(header, a, b, c)
}

#[inline(always)]
fn find_leaf(header: Header, a: u32, b: u32, c: u32) -> Raw {
    let hash = Fields::of_words([a, b, c]).sum(header) >> (u32::BITS - LEAVES.ilog2());
    with_cursor(|cursor| {
        let known @ Leaf { words: [x, y, z], .. } = &cursor.leaves[hash as usize];
        match known.header.get() == header && x.get() == a && y.get() == b && z.get() == c {
            true => Raw::from_word(known.id.get()),
            false => new_leaf(header, a, b, c, known),
        }
    })
}

#[inline(never)]
fn new_leaf(header: Header, a: u32, b: u32, c: u32, known: &Leaf) -> Raw {
    let raw = with_children(Node { header, words: [a, b, c] }, [None; INLINE]);
    if !super::is_tracing() {
        known.header.set(header);
        zip(&known.words, [a, b, c]).for_each(|(known, word)| known.set(word));
        known.id.set(raw.word());
    }
    raw
}

#[inline(never)]
fn atom(header: Header) -> Raw {
    with_cursor(|cursor| {
        let known = &cursor.atoms[usize::from(header.tag()) % ATOMS];
        if known.get() == 0 {
            known.set(leaf(header, 0, 0, 0).word());
        }
        Raw::from_word(known.get())
    })
}

#[inline(never)]
fn spill(header: Header, words: &[u32]) -> Raw {
    let (mut summary, mut later) = (Summary::new(header), [0; 4]);
    for (at, &word) in words.iter().enumerate() {
        let child = header.is_child(at).then(|| Entry::of(Raw::from_word(word)));
        summary.add(child, word);
        later = either(later, later_forms(child));
    }
    store_spilled(header, words, summary, later)
}

/// The spare word keeps the rest of the hash's sum, from which that of an edited list follows.
pub(super) fn store_spilled(header: Header, words: &[u32], summary: Summary, later: [u64; 4]) -> Raw {
    let start = take(words.len().div_ceil(WORDS_IN_SLOT) as u32).raw.word();
    for (id, words) in (start..).zip(words.chunks(WORDS_IN_SLOT)) {
        let word = |at: usize| *words.get(at).unwrap_or(&0);
        page::slot(id).fill([0, 2, 4, 6].map(|at| pair(word(at), word(at + 1))));
    }
    let node = Node { header, words: [start, words.len() as u32, summary.sum as u32] };
    let size = summary.size.min(u32::MAX.into()) as u32;
    store(node, (summary.first_forms as u32, pair(summary.hash(), size)), || later).raw()
}
