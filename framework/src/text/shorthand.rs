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
    /// For each sort, the tag of the variable that a name stands for when no `where` gives it.
    plain_variables: Vec<(&'static str, u16)>,
    /// Each with the number of sorts that have it.
    form_names: FxHashMap<&'static str, usize>,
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
        let mut form_names = FxHashMap::default();
        language.own_forms().for_each(|form| *form_names.entry(form.name).or_default() += 1);
        let plain_variable = |sort: &&'static str| Some((*sort, language.plain_variable(sort)?.tag));
        Shorthand {
            plain_variables: language
                .sorts
                .iter()
                .filter(|sort| language.is_operand(sort))
                .filter_map(plain_variable)
                .collect(),
            annotation_sorts: language.annotation_sorts(),
            like_variable: language.forms.iter().map(|form| language.is_like_variable(form)).collect(),
            form_names,
            declared,
            ..Shorthand::default()
        }
    }

    pub fn is_ambiguous(&self, form: &Form) -> bool {
        self.form_names.get(form.name).is_some_and(|sorts| *sorts > 1)
    }

    /// The name of a node in a field of `sort`, if that can stand for it throughout the current item.
    pub fn bare_name(&mut self, sort: &str, raw: Raw, form: &Form) -> Option<String> {
        let is_variable =
            self.like_variable[usize::from(form.tag)] || self.plain_variables.contains(&(sort, form.tag));
        if self.is_in_annotation || !is_variable {
            return None;
        }
        let name = Name::decode(raw.node().word(0));
        let is_clear = !self.form_names.contains_key(name.as_str()) && name.as_str() != "where";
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
        self.own_forms().filter(|form| form.is_variable && form.uses == 1)
    }

    /// The sorts that variables carry, such as types. They recur all over a program.
    pub(crate) fn annotation_sorts(&self) -> Vec<&'static str> {
        self.variable_forms().flat_map(|form| form.fields).filter_map(Kind::sort).collect()
    }

    /// Whether the form is written like an annotated variable: a name, and then annotations only.
    fn is_like_variable(&self, form: &Form) -> bool {
        let sorts = |form: &Form| form.fields.iter().map(Kind::sort).collect::<Vec<_>>();
        let alike = |variable: &Form| {
            variable.sort == form.sort && form.fields.len() > 1 && sorts(variable) == sorts(form)
        };
        form.fields.first().is_some_and(Kind::is_name) && self.variable_forms().any(alike)
    }

    /// False for a sort of instructions, which only other sorts' lists hold. A lone name there would read oddly.
    fn is_operand(&self, sort: &str) -> bool {
        let is_listed = |form: &Form| {
            form.sort != sort
                && form
                    .fields
                    .iter()
                    .any(|kind| matches!(kind, Kind::List(Kind::Sort(held)) if *held == sort))
        };
        let is_held_alone = |form: &Form| form.fields.iter().any(|kind| kind.sort() == Some(sort));
        !self.own_forms().any(is_listed) || self.own_forms().any(is_held_alone)
    }

    /// The sort's variable that holds nothing but its name, and so needs no `where`.
    pub(super) fn plain_variable(&self, sort: &str) -> Option<&'static Form> {
        self.variable_forms().find(|form| self.is_within(form.sort, sort) && form.fields.len() == 1)
    }
}
