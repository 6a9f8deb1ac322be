//! A program grown from the least one, by edits that keep it accepted.

use itertools::Itertools;
use passmill_framework::{Field, Form, Kind, Name, Raw};

use super::Grammar;
use super::generate::Generator;
use super::grammar::parameters;
use super::sites::{ITEMS, Scope, Sites};

/// How many least programs to try, before the language is given up.
const FIRST_TRIES: usize = 2_000;
/// How often to try one edit. Without that, the forms that fit anywhere would crowd out the others.
const TRIES: usize = 12;
/// A subtree of more nodes is not thrown away.
const MOST_REPLACED: usize = 3;

/// What an accepted program does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Behaviour {
    /// What it prints.
    pub answer: String,
    /// The fuel that it burns.
    pub steps: u64,
}

#[derive(Clone, Copy)]
enum Edit {
    /// A new node of the form, in the place of a small one or around any.
    Build(&'static Form),
    /// A fragment from the hints, likewise.
    Graft(Raw),
    /// One more element in a list.
    Insert,
    /// One more item, and a reference to it.
    Define,
    /// A part of the program, again in another place.
    Copy,
}

/// A well-scoped program of about `size` nodes that `accept` takes, if one is found. A seed always gives the same.
pub fn grow(
    grammar: &Grammar,
    seed: u64,
    size: usize,
    mut accept: impl FnMut(Raw) -> Option<Behaviour>,
) -> Option<Raw> {
    let (language, mut generator) = (grammar.language, Generator::new(grammar, seed));
    let mut judged = |program: Option<Raw>| {
        let program = program.filter(|program| language.check_scopes(*program).is_ok())?;
        Some((program, accept(program)?))
    };
    let (mut program, mut behaviour) = (0..FIRST_TRIES).find_map(|at| judged(generator.least_program(at)))?;
    for _ in 0..size * 3 {
        let sites = Sites::of_program(language, program);
        if sites.nodes(0) >= size {
            break;
        }
        let (edit, mut best) = (generator.edit()?, None::<(Raw, Behaviour)>);
        for _ in 0..if let Edit::Define = edit { TRIES * 3 } else { TRIES } {
            generator.favourite = None;
            let Some((edited, new)) = judged(generator.apply(edit, &sites)) else { continue };
            // An edit that cuts off much of what ran leaves that as dead code.
            if new.steps < behaviour.steps - behaviour.steps / 4 {
                continue;
            }
            if new.answer != behaviour.answer {
                best = Some((edited, new));
                break;
            } else if best.as_ref().is_none_or(|(_, best)| new.steps > best.steps) {
                best = Some((edited, new));
            }
        }
        // The less an edit shows, the less often it is kept. A new variable cannot show until it is read.
        let odds = |new: &Behaviour| match edit {
            _ if new.answer != behaviour.answer => 1,
            Edit::Build(form) if form.uses | form.scoped != 0 && new.steps > behaviour.steps => 1,
            _ if new.steps != behaviour.steps => 2,
            _ => 4,
        };
        if let Some(best) = best.filter(|(_, new)| generator.below(odds(new)) == 0) {
            (program, behaviour) = best;
        }
    }
    Some(program)
}

impl Generator<'_> {
    /// An item for each entry. Later attempts are larger, and have parameters.
    fn least_program(&mut self, attempt: usize) -> Option<Raw> {
        let (language, scope) = (self.grammar.language, Scope::default());
        let entries = if self.grammar.hints.entries.is_empty() {
            vec!["main"]
        } else {
            self.grammar.hints.entries.clone()
        };
        let item = |entry: &str| {
            let item = Raw::from_word(self.node(language.item_sort(), 2 + attempt % 4, &scope)?);
            let (form, mut words) = (language.form(&item.node())?, item.words());
            if language.item_name(item).is_some() && self.grammar.is_only_item(form) {
                words[0] = Name::new(entry).encode();
            }
            if let Some(at) = parameters(form).filter(|_| attempt < FIRST_TRIES / 2) {
                words[at] = form.fields[at].with_words(&[]).word();
            }
            Some(form.with_words(&words).word())
        };
        Some(ITEMS.with_words(&entries.into_iter().map(item).collect::<Option<Vec<_>>>()?))
    }

    /// The forms that an edit can build within an item, with their weights.
    fn inner_forms(&self) -> Vec<(&'static Form, u32)> {
        let forms = self
            .grammar
            .language
            .sorts
            .iter()
            .flat_map(|sort| self.grammar.forms(sort))
            .map(|(form, _)| form);
        let forms = forms.unique_by(|form| form.tag).filter(|form| !self.grammar.is_only_item(form));
        // A program needs branches to grow, and variables so that it is more than a constant to fold.
        let factor = |form: &Form| match form.uses | form.scoped {
            0 => 1 + u32::from(form.children != 0),
            _ => 6,
        };
        forms.map(|form| (form, self.grammar.weight(form).saturating_mul(factor(form)))).collect()
    }

    fn edit(&mut self) -> Option<Edit> {
        let mut edits =
            self.inner_forms().into_iter().map(|(form, weight)| (Edit::Build(form), weight)).collect_vec();
        let share = edits.iter().map(|(_, weight)| weight / 12).fold(1, u32::saturating_add);
        edits.extend([Edit::Insert, Edit::Define, Edit::Copy].map(|edit| (edit, share)));
        edits.extend(
            self.one_of(&self.grammar.hints.fragments).map(|fragment| (Edit::Graft(fragment), share / 2)),
        );
        self.weighted(&edits)
    }

    fn apply(&mut self, edit: Edit, sites: &Sites) -> Option<Raw> {
        let (language, height) = (self.grammar.language, 2 + self.below(2));
        match edit {
            Edit::Build(form) => {
                let at = self.site(sites, |at| sites.takes(at, form))?;
                let new = self.of_form(form, height, &sites.all[at].scope)?;
                self.put(sites, at, new)
            }
            Edit::Graft(fragment) => self.put_anywhere(sites, fragment),
            Edit::Copy => {
                let from = self.site(sites, |at| {
                    !sites.is_item(at) && (2..12).contains(&sites.nodes(at)) && sites.all[at].form().is_some()
                })?;
                self.put_anywhere(sites, Raw::from_word(sites.all[from].word))
            }
            Edit::Define => {
                let item = self.node(language.item_sort(), height + 1, &sites.all[0].scope)?;
                let program = self.insert(sites, 0, item);
                let mut referring = self.inner_forms();
                referring.retain(|(form, _)| form.names & !(form.binds | form.defines) != 0);
                self.favourite = language.item_name(Raw::from_word(item));
                let Some(form) = self.favourite.and(self.weighted(&referring)) else { return Some(program) };
                let sites = Sites::of_program(language, program);
                let at = self.site(&sites, |at| sites.takes(at, form))?;
                let reference = self.of_form(form, 2, &sites.all[at].scope)?;
                let is_to_item = Raw::from_word(reference).words().contains(&self.favourite?.encode());
                self.put(&sites, at, reference).filter(|_| is_to_item)
            }
            Edit::Insert => {
                let at = self.site(sites, |at| at > 0 && matches!(sites.all[at].kind, Kind::List(_)))?;
                let list = &sites.all[at];
                let element = self.field(list.kind.part(list.role, 0).1, list.role, height, &list.scope)?;
                Some(self.insert(sites, at, element))
            }
        }
    }

    fn site(&mut self, sites: &Sites, fits: impl Fn(usize) -> bool) -> Option<usize> {
        self.one_of(&(0..sites.all.len()).filter(|&at| fits(at)).collect_vec())
    }

    fn insert(&mut self, sites: &Sites, list: usize, element: u32) -> Raw {
        let mut words = sites.all[list].words();
        words.insert(self.below(words.len() + 1), element);
        sites.replace(list, sites.all[list].with_words(&words))
    }

    fn put_anywhere(&mut self, sites: &Sites, new: Raw) -> Option<Raw> {
        let form = self.grammar.language.form(&new.node())?;
        let at = self.site(sites, |at| sites.takes(at, form))?;
        self.put(sites, at, new.word())
    }

    /// Puts a node at a site. Unless what was there is small, it takes the place of a leaf of the new node.
    fn put(&mut self, sites: &Sites, at: usize, new: u32) -> Option<Raw> {
        let old = &sites.all[at];
        if sites.nodes(at) <= MOST_REPLACED && self.below(2) == 0 {
            return Some(sites.replace(at, new));
        }
        let form = old.form()?;
        let around = Sites::of_node(self.grammar.language, form.sort, new, &old.scope);
        let hole = self.site(&around, |at| at > 0 && around.takes(at, form) && around.nodes(at) == 1)?;
        Some(sites.replace(at, around.replace(hole, old.word).word()))
    }
}
