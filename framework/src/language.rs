//! A language as data: the tables that `language!` writes and that traversals read.

use std::cell::Cell;

use crate::store::{LIST, Node};
use crate::{Kind, Name, Raw};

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

/// Looks at the fields of a node about to be built, and may give a simpler one.
type SmartConstructor = fn(&[u32]) -> Option<Raw>;

/// One form. The masks have a bit for each field.
pub struct Form {
    /// As declared.
    pub name: &'static str,
    /// The sort that it belongs to.
    pub sort: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its position in [`Language::forms`].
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

thread_local! {
    static SMART: Cell<bool> = const { Cell::new(true) };
}

/// Runs an experiment in which forms are built just as they are asked for.
pub fn without_smart_constructors<R>(experiment: impl FnOnce() -> R) -> R {
    with_smart(false, experiment)
}

pub(crate) fn with_smart<R>(on: bool, run: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            SMART.set(self.0);
        }
    }
    let _even_on_a_panic = Restore(SMART.replace(on));
    run()
}

impl Form {
    /// Builds a node of this form, through its smart constructor.
    #[inline(always)]
    pub fn build(&self, words: &[u32]) -> Raw {
        let simpler = self.smart.filter(|_| SMART.get()).and_then(|smart| smart(words));
        simpler.unwrap_or_else(|| Raw::alloc(self.tag, self.children, words))
    }
}

impl Language {
    /// The forms that it has, in the order of their declaration.
    pub fn own_forms(&self) -> impl Iterator<Item = &'static Form> {
        self.forms.iter().copied().filter(|form| self.has(form))
    }

    pub(crate) fn has(&self, form: &Form) -> bool {
        self.present.get(usize::from(form.tag)) == Some(&true)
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

    /// Builds a node like `old` with other fields.
    #[inline(never)]
    pub(crate) fn rebuild(&self, old: &Node, words: &[u32]) -> Raw {
        self.form(old).map_or_else(|| old.relist(words), |form| form.build(words))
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

    /// The tag of some form under `root` that this language lacks.
    pub fn foreign_form(&self, root: Raw) -> Option<u16> {
        let mut pending = vec![root];
        while let Some(node) = pending.pop().map(Raw::node) {
            if node.tag() != LIST && self.present.get(usize::from(node.tag())) != Some(&true) {
                return Some(node.tag());
            }
            pending.extend(node.children());
        }
        None
    }

    /// Fails with the name of such a form.
    pub fn check_forms(&self, root: Raw) -> Result<(), String> {
        let Some(tag) = self.foreign_form(root) else { return Ok(()) };
        let form = self.forms.get(usize::from(tag)).map_or("a later language's form", |form| form.name);
        Err(format!("it holds {form}, which `{}` lacks", self.name))
    }

    /// Reports a node that a cast or a smart constructor brought in from another language.
    #[cold]
    #[track_caller]
    pub fn refuse(&self, tag: u16) -> ! {
        match self.forms.get(usize::from(tag)) {
            Some(form) => panic!("`{}` is not a form of `{}` here", form.name, self.name),
            None => panic!("form {tag}, of a later language, is not a form of `{}`", self.name),
        }
    }
}

/// A set of forms that may hold too many, since tags 64 apart share a bit.
#[derive(Clone, Copy)]
pub struct FormSet(u64);

impl FormSet {
    /// No form.
    pub const EMPTY: FormSet = FormSet(0);
    /// Every form.
    pub const ALL: FormSet = FormSet(u64::MAX);

    /// The forms with these tags.
    #[inline]
    pub const fn of(mut tags: &[u16]) -> FormSet {
        let mut bits = 0;
        while let [tag, rest @ ..] = tags {
            bits |= 1 << (*tag % 64);
            tags = rest;
        }
        FormSet(bits)
    }

    /// The forms of both.
    #[inline]
    pub const fn union(self, other: FormSet) -> FormSet {
        FormSet(self.0 | other.0)
    }

    #[inline]
    pub(crate) fn meets(self, other: FormSet) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub(crate) fn has(self, tag: u16) -> bool {
        self.meets(FormSet::of(&[tag]))
    }
}
