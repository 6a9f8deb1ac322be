//! The places in a program where an edit can be made, each with the names that are in scope there.

use std::rc::Rc;

use passmill_framework::{Binder, Field, Form, Kind, Language, Name, Namespace, Raw, Role};

use super::grammar::parameters;

/// A name that a field can hold.
#[derive(Clone, Copy)]
pub(super) struct Known {
    /// None for an item's name that is not marked `def`, which only a field with no mark can hold.
    pub namespace: Option<Namespace>,
    pub name: Name,
    /// For a function, how many parameters it has.
    pub arity: Option<usize>,
}

/// Innermost last.
pub(super) type Scope = Rc<[Known]>;

impl Known {
    pub fn declared(language: &Language, namespace: Namespace, name: Name, binder: Binder) -> Known {
        let node = binder.raw();
        let is_definition = language.item_name(node) == Some(name)
            && language
                .form(&node.node())
                .is_some_and(|form| matches!(form.roles[0], Role::Def | Role::DefLabel));
        Known { namespace: Some(namespace), name, arity: arity(language, node).filter(|_| is_definition) }
    }
}

fn arity(language: &Language, node: Raw) -> Option<usize> {
    Some(Raw::from_word(node.words()[parameters(language.form(&node.node())?)?]).words().len())
}

/// The names that every item sees.
pub(super) fn globals(language: &Language, items: &[u32]) -> Scope {
    let mut scope = Vec::new();
    for item in items.iter().copied().map(Raw::from_word) {
        let unmarked = |name| Known { namespace: None, name, arity: arity(language, item) };
        scope.extend(language.item_name(item).map(unmarked));
        language.each_exported(item, |namespace, name, binder| {
            scope.push(Known::declared(language, namespace, name, binder));
        });
    }
    scope.into()
}

/// What holds some words: a node, or a list, an option or a tuple.
#[derive(Clone, Copy)]
enum Holder {
    Node(&'static Form),
    Other(Kind),
}

/// A field, or a part of one.
#[derive(Clone)]
pub(super) struct Site {
    pub kind: Kind,
    pub role: Role,
    pub word: u32,
    pub scope: Scope,
    /// The site that holds it, and where.
    pub parent: Option<(usize, usize)>,
    /// The sites within it are those after it, up to this one.
    pub end: usize,
    holder: Holder,
}

impl Site {
    pub fn form(&self) -> Option<&'static Form> {
        if let Holder::Node(form) = self.holder { Some(form) } else { None }
    }

    pub fn words(&self) -> Vec<u32> {
        if let Kind::Terminal(_) = self.kind { Vec::new() } else { Raw::from_word(self.word).words() }
    }

    /// The same form or kind with other contents.
    pub fn with_words(&self, words: &[u32]) -> u32 {
        match self.holder {
            Holder::Node(form) => form.with_words(words).word(),
            Holder::Other(kind) => kind.with_words(words).word(),
        }
    }

    pub fn name(&self) -> Option<Name> {
        super::grammar::is_name(&self.kind).then(|| Name::decode(self.word))
    }
}

/// Every site of a tree, parents first.
pub(super) struct Sites {
    language: &'static Language,
    pub all: Vec<Site>,
}

impl Sites {
    /// The first is the list of items.
    pub fn of_program(language: &'static Language, program: Raw) -> Sites {
        let mut sites = Sites { language, all: Vec::new() };
        sites.add(ITEMS, Role::Plain, program.word(), &globals(language, &program.words()), None);
        sites
    }

    pub fn of_node(language: &'static Language, sort: &'static str, node: u32, scope: &Scope) -> Sites {
        let mut sites = Sites { language, all: Vec::new() };
        sites.add(Kind::Sort(sort), Role::Plain, node, scope, None);
        sites
    }

    fn add(&mut self, kind: Kind, role: Role, word: u32, scope: &Scope, parent: Option<(usize, usize)>) {
        let (language, here) = (self.language, self.all.len());
        let kind = if let Some((0, _)) = parent
            && self.all[0].form().is_none()
        {
            Kind::Sort(language.item_sort())
        } else {
            kind
        };
        let form = if let Kind::Sort(_) = kind { language.form(&Raw::from_word(word).node()) } else { None };
        let holder = form.map_or(Holder::Other(kind), Holder::Node);
        self.all.push(Site { kind, role, word, scope: scope.clone(), parent, end: here, holder });
        let mut inner = scope.clone();
        if form.is_some_and(|form| form.scoped != 0) {
            let mut known = scope.to_vec();
            language.each_declared(Raw::from_word(word), |namespace, name, binder| {
                known.push(Known::declared(language, namespace, name, binder));
            });
            inner = known.into();
        }
        for (at, word) in self.all[here].words().into_iter().enumerate() {
            let (role, kind) =
                form.map_or_else(|| kind.part(role, at), |form| (form.roles[at], &form.fields[at]));
            let is_scoped = form.is_some_and(|form| form.scoped >> at & 1 == 1);
            self.add(*kind, role, word, if is_scoped { &inner } else { scope }, Some((here, at)));
        }
        self.all[here].end = self.all.len();
    }

    /// The whole tree, with another word at a site.
    pub fn replace(&self, mut site: usize, mut word: u32) -> Raw {
        while let Some((parent, at)) = self.all[site].parent {
            let mut words = self.all[parent].words();
            words[at] = word;
            (site, word) = (parent, self.all[parent].with_words(&words));
        }
        Raw::from_word(word)
    }

    /// Whether a site can hold a node of the form.
    pub fn takes(&self, site: usize, form: &Form) -> bool {
        matches!(self.all[site].kind, Kind::Sort(sort) if self.language.is_within(form.sort, sort))
    }

    /// The sites within one, and that one first.
    pub fn within(&self, site: usize) -> &[Site] {
        &self.all[site..self.all[site].end]
    }

    /// How many nodes a site holds.
    pub fn nodes(&self, site: usize) -> usize {
        self.within(site).iter().filter(|site| site.form().is_some()).count()
    }

    pub fn is_item(&self, site: usize) -> bool {
        matches!(self.all[site].parent, Some((0, _)))
    }
}

/// The kind of a program. A list does not record the sort of its nodes.
pub(super) const ITEMS: Kind = Kind::List(&Kind::Sort(""));
