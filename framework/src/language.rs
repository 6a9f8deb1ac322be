//! A language as data: the tables that `language!` writes and that traversals read.

use crate::notation::Notation;
use crate::{FormSet, Kind, Name, Node, Raw, Role};

/// Looks at the fields of a node about to be built in a language, and may give a simpler one.
pub(crate) type SmartConstructor = fn(&'static Language, &[u32]) -> Option<Raw>;

/// The type that stands for a language.
pub trait Lang: 'static {
    /// Its tables.
    const LANGUAGE: &'static Language;
    #[doc(hidden)]
    const IS_SMALL: bool = Self::LANGUAGE.forms.len() < FormSet::FIRST_BITS as usize;
    #[doc(hidden)]
    const SMART_FORMS: FormSet = Self::LANGUAGE.smart_and_scoping_forms().0;
    #[doc(hidden)]
    const SCOPING_FORMS: FormSet = Self::LANGUAGE.smart_and_scoping_forms().1;

    /// What a form's constructor does. A small language has few enough leaves to find them in place.
    #[doc(hidden)]
    #[inline(always)]
    fn build(form: &Form, words: &[u32]) -> Raw {
        let leaf = if Self::IS_SMALL { Raw::plain_leaf(form, words) } else { None };
        match leaf {
            Some(leaf) => leaf,
            None => Self::LANGUAGE.build(form, words),
        }
    }
}

/// The forms of a language.
pub struct Language {
    /// As declared.
    pub name: &'static str,
    /// The language of which this is a delta.
    pub parent: Option<&'static Language>,
    /// Its sorts. The first is that of a program's items.
    pub sorts: &'static [&'static str],
    /// Each sort that includes another itself, with that other.
    pub inclusions: &'static [(&'static str, &'static str)],
    /// Every form that this language or an ancestor declared, by tag.
    pub forms: &'static [&'static Form],
    /// For each of those, whether this language still has it.
    pub present: &'static [bool],
    /// Those that it no longer has.
    pub removed: FormSet,
    /// The forms that read or assign a variable.
    pub variables: FormSet,
    /// Those that declare a variable or a label.
    pub binders: FormSet,
    /// Those that may jump to a label.
    pub jumps: FormSet,
    /// How forms read, beyond what its parent says.
    pub notations: &'static [Notation],
}

/// Each language is one `static`.
impl PartialEq for Language {
    fn eq(&self, other: &Language) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for Language {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name)
    }
}

/// One form. The masks have a bit for each field.
pub struct Form {
    /// As declared.
    pub name: &'static str,
    /// The sort that it belongs to.
    pub sort: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Stands for the `language!` that declared it. With the tag, it tells this form from every other.
    pub origin: u64,
    /// Its position in [`Language::forms`]. Languages that have parted give the same tags to different forms.
    pub tag: u16,
    /// The tag of the form that it took the place of, with `~`.
    pub refines: Option<u16>,
    /// What each field holds.
    pub fields: &'static [Kind],
    /// The name of each field, or an empty string.
    pub field_names: &'static [&'static str],
    /// The mark on each field. The parts of a tuple have their own, in its [`Kind`].
    pub roles: &'static [Role],
    /// The fields that hold nodes, lists, options or tuples.
    pub children: u8,
    /// The fields that hold a name, other than within a node.
    pub names: u8,
    /// The fields with `bind` or `rec` on names or nodes.
    pub binds: u8,
    /// The fields with `bind Label`.
    pub labels: u8,
    /// The fields with `def`.
    pub defines: u8,
    /// The fields marked `in` or `rec`.
    pub scoped: u8,
    /// The fields with `use Name` or `set Name`.
    pub uses: u8,
    /// The fields with `use Label`.
    pub jumps: u8,
    /// Whether a node stands for its one `use Name`, so that substitution replaces it whole.
    pub is_variable: bool,
    /// False if it is marked `-> !`: what follows it is not reached from it.
    pub falls_through: bool,
    /// Its smart constructor.
    pub smart: Option<SmartConstructor>,
}

impl Language {
    /// The forms that it has, in the order of their declaration.
    pub fn own_forms(&self) -> impl Iterator<Item = &'static Form> {
        self.forms.iter().copied().filter(|form| self.has(form))
    }

    /// Whether it has the form.
    pub const fn has(&self, form: &Form) -> bool {
        let tag = form.tag as usize;
        tag < self.present.len() && self.present[tag] && self.forms[tag].origin == form.origin
    }

    /// Whether it is what is left of another, once some forms are removed.
    pub fn narrows(&self, wider: &Language) -> bool {
        let mut ancestors = std::iter::successors(self.parent, |language| language.parent);
        ancestors.any(|ancestor| ancestor == wider) && self.own_forms().all(|form| wider.has(form))
    }

    /// The forms that have a smart constructor, and those that have a scope.
    const fn smart_and_scoping_forms(&self) -> (FormSet, FormSet) {
        let (mut smart, mut scoping, mut forms) = (FormSet::EMPTY, FormSet::EMPTY, self.forms);
        while let [form, rest @ ..] = forms {
            if form.smart.is_some() {
                smart = smart.union(FormSet::of(&[form.tag]));
            }
            if form.scoped != 0 {
                scoping = scoping.union(FormSet::of(&[form.tag]));
            }
            forms = rest;
        }
        (smart, scoping)
    }

    /// The sort of a program's items: the first that was declared.
    pub fn item_sort(&self) -> &'static str {
        self.sorts[0]
    }

    /// Whether one sort is another, or is included in it.
    #[inline]
    pub fn is_within(&self, inner: &str, outer: &str) -> bool {
        inner == outer
            || self
                .inclusions
                .iter()
                .any(|&(sort, included)| sort == outer && self.is_within(inner, included))
    }

    /// The forms that a field of this sort can hold.
    pub fn forms_of(&self, sort: &str) -> impl Iterator<Item = &'static Form> {
        self.own_forms().filter(move |form| self.is_within(form.sort, sort))
    }

    /// Whether a field of this sort can hold the node.
    #[inline]
    pub fn is_of_sort(&self, node: Raw, sort: &str) -> bool {
        self.form(&node.node()).is_some_and(|form| self.is_within(form.sort, sort))
    }

    /// The form of a node; a list has none.
    #[inline]
    pub fn form(&self, node: &Node) -> Option<&'static Form> {
        self.forms.get(usize::from(node.tag())).copied()
    }

    /// The name of an item: its first field, if that is a name.
    pub fn item_name(&self, item: Raw) -> Option<Name> {
        let node = item.node();
        let form = self.form(&node)?;
        (form.names & !form.children & 1 == 1).then(|| crate::Field::decode(node.word(0)))
    }

    /// The names of a program's items.
    pub fn item_names(&self, program: Raw) -> impl Iterator<Item = Name> {
        self.items(program).filter_map(|item| self.item_name(item))
    }

    /// A program's items.
    pub fn items(&self, program: Raw) -> impl Iterator<Item = Raw> {
        program.node().children()
    }
}

impl FormSet {
    /// Whether a set of forms of `L` has this one.
    #[inline(always)]
    pub(crate) fn has_of<L: Lang>(&self, tag: u16) -> bool {
        if L::IS_SMALL { self.all[0] as u32 & FormSet::small_bit(tag) != 0 } else { self.has(tag) }
    }
}
