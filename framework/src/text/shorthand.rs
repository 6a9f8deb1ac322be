//! What a program's text leaves out: the annotations of variables, and long types that it has named.

use std::hash::BuildHasher;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{Field, Form, Kind, Language, Name, Raw};

/// An annotation that is longer than this gets a name.
const LONGEST_ANNOTATION: usize = 48;
/// Likewise, for one that the program has a name for.
const LONGEST_DECLARED: usize = 28;

#[derive(Default)]
pub(super) struct Shorthand {
    pub annotation_sorts: Vec<&'static str>,
    like_variable: Vec<bool>,
    form_names: FxHashSet<&'static str>,
    /// The first item that is just a name and that node, such as a type's declaration.
    declared: FxHashMap<Raw, Name>,
    /// How each annotation is written.
    pub annotations: FxHashMap<Raw, String>,
    abbreviations: FxHashSet<String>,
    pub definitions: String,
    /// An abbreviation serves every item, so it cannot lean on the `where` of one.
    pub is_in_annotation: bool,
    /// What each bare name stands for in the current item.
    variables: IndexMap<Name, Raw, FxBuildHasher>,
}

impl Shorthand {
    pub fn new(language: &Language, program: Raw) -> Shorthand {
        let mut declared = FxHashMap::default();
        for item in program.node().children() {
            if let (Some(name), Some([_, Kind::Sort(_)])) =
                (language.item_name(item), language.form(&item.node()).map(|form| form.fields))
            {
                declared.entry(Raw::from_word(item.node().word(1))).or_insert(name);
            }
        }
        Shorthand {
            annotation_sorts: language.annotation_sorts(),
            like_variable: language.forms.iter().map(|form| language.is_like_variable(form)).collect(),
            form_names: language.own_forms().map(|form| form.name).collect(),
            declared,
            ..Shorthand::default()
        }
    }

    /// The node's name, if that can stand for it throughout the current item.
    pub fn bare_name(&mut self, raw: Raw, form: &Form) -> Option<String> {
        if self.is_in_annotation || !self.like_variable[usize::from(form.tag)] {
            return None;
        }
        let name = Name::decode(raw.node().word(0));
        let is_clear = !self.form_names.contains(name.as_str()) && name.as_str() != "where";
        (is_clear && *self.variables.entry(name).or_insert(raw) == raw).then(|| format!("{name:?}"))
    }

    /// The variables that the item's `where` must give.
    pub fn end_item(&mut self) -> Vec<Raw> {
        self.variables.drain(..).map(|(_, raw)| raw).filter(|raw| raw.node().len() > 1).collect()
    }

    /// Names depend on what they stand for, not on its position, so that two dumps differ little.
    pub fn abbreviate(&mut self, raw: Raw, form: &Form, text: String) -> String {
        let mut name = match self.declared.get(&raw) {
            Some(name) if text.len() > LONGEST_DECLARED => format!("%{name:?}"),
            _ if text.len() <= LONGEST_ANNOTATION => return text,
            _ => format!("%{}-{:03x}", form.name, FxBuildHasher.hash_one(&text) % 0x1000),
        };
        while !self.abbreviations.insert(name.clone()) {
            name.push('+');
        }
        self.definitions += &format!("{name} = {text}\n");
        name
    }
}

impl Language {
    fn variable_forms(&self) -> impl Iterator<Item = &'static Form> {
        self.own_forms().filter(|form| form.uses == 1)
    }

    /// The sorts that variables carry, such as types. They recur all over a program.
    fn annotation_sorts(&self) -> Vec<&'static str> {
        self.variable_forms().flat_map(|form| form.fields).filter_map(Kind::sort).collect()
    }

    /// Whether the form is written like a variable: a name, and then annotations only.
    fn is_like_variable(&self, form: &Form) -> bool {
        let sorts = |form: &Form| form.fields.iter().map(Kind::sort).collect::<Vec<_>>();
        let alike = |variable: &Form| {
            variable.sort == form.sort && form.fields.len() > 1 && sorts(variable) == sorts(form)
        };
        self.plain_variable(form.sort).is_some_and(|variable| variable.tag == form.tag)
            || form.fields.first().is_some_and(Kind::is_name) && self.variable_forms().any(alike)
    }

    /// The sort's variable that holds nothing but its name, and so needs no `where`.
    pub(super) fn plain_variable(&self, sort: &str) -> Option<&'static Form> {
        self.variable_forms().find(|form| form.sort == sort && form.fields.len() == 1)
    }
}
