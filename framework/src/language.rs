//! A language as data: the tables that `language!` writes and that traversals read.

use crate::smart::{self, SmartConstructor};
use crate::{FormSet, Kind, Name, Node, Raw};

/// The type that stands for a language.
pub trait Lang: 'static {
    /// Its tables.
    const LANGUAGE: &'static Language;
}

/// The forms of a language.
pub struct Language {
    /// As declared.
    pub name: &'static str,
    /// The language of which this is a delta.
    pub parent: Option<&'static Language>,
    /// Every form that this language or an ancestor declared, by tag.
    pub forms: &'static [&'static Form],
    /// For each of those, whether this language still has it.
    pub present: &'static [bool],
    /// Those that it no longer has.
    pub removed: FormSet,
    /// The forms that have a field marked `use`.
    pub variables: FormSet,
    /// Those that have one marked `bind`.
    pub binders: FormSet,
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
    /// What each field holds.
    pub fields: &'static [Kind],
    /// The fields that hold nodes or lists.
    pub children: u8,
    /// The fields that hold a name, or a list of names.
    pub names: u8,
    /// The fields marked `bind`.
    pub binds: u8,
    /// The fields marked `in`.
    pub scoped: u8,
    /// The field marked `use`.
    pub uses: u8,
    /// Its smart constructor.
    pub smart: Option<SmartConstructor>,
}

impl Language {
    /// The forms that it has, in the order of their declaration.
    pub fn own_forms(&self) -> impl Iterator<Item = &'static Form> {
        self.forms.iter().copied().filter(|form| self.has(form))
    }

    pub(crate) fn has(&self, form: &Form) -> bool {
        let tag = usize::from(form.tag);
        self.present.get(tag) == Some(&true) && self.forms[tag].origin == form.origin
    }

    /// The sort of a program's items: the first that was declared.
    pub(crate) fn item_sort(&self) -> &'static str {
        let is_left = |sort: &&str| self.own_forms().any(|form| form.sort == *sort);
        self.forms.iter().map(|form| form.sort).find(is_left).expect("a language has a form")
    }

    /// The form of a node; a list has none.
    #[inline]
    pub fn form(&self, node: &Node) -> Option<&'static Form> {
        self.forms.get(usize::from(node.tag())).copied()
    }

    /// Builds a node of one of its forms, through the form's smart constructor.
    #[inline(always)]
    pub fn build(&'static self, form: &Form, words: &[u32]) -> Raw {
        let simpler = form.smart.filter(|_| smart::is_on()).and_then(|smart| smart(self, words));
        simpler.unwrap_or_else(|| Raw::of_form(form, words))
    }

    /// Builds a node like `old` with other fields.
    #[inline(never)]
    pub(crate) fn rebuild(&'static self, old: &Node, words: &[u32]) -> Raw {
        self.form(old).map_or_else(|| old.relist(words), |form| self.build(form, words))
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
