//! A program made smaller, for as long as it still shows a fault.

use itertools::Itertools;
use passmill_framework::{Field, Kind, Raw, Role};

use super::Grammar;
use super::generate::candidates;
use super::grammar::{arguments, is_name, parameters};
use super::sites::{Site, Sites};

/// A program that still `fails`, and that no one edit makes simpler. Each that is tried has no new unbound name.
pub fn shrink(grammar: &Grammar, mut program: Raw, mut fails: impl FnMut(Raw) -> bool) -> Raw {
    let (language, given) = (grammar.language, grammar.language.unbound_names(program));
    loop {
        let (before, mut at) = (program, 0);
        let mut shrinker = Shrinker::new(grammar, program);
        while at < shrinker.sites.all.len() {
            let least = shrinker.complexity();
            let is_better = |edited: &Raw| {
                Shrinker::new(grammar, *edited).complexity() < least
                    && language.check_scopes_given(*edited, &given).is_ok()
                    && fails(*edited)
            };
            match shrinker.edits(at).into_iter().unique().find(is_better) {
                Some(edited) => (program, shrinker) = (edited, Shrinker::new(grammar, edited)),
                None => at += 1,
            }
        }
        if program == before {
            return program;
        }
    }
}

struct Shrinker<'a> {
    grammar: &'a Grammar,
    sites: Sites,
}

impl<'a> Shrinker<'a> {
    fn new(grammar: &'a Grammar, program: Raw) -> Self {
        Shrinker { grammar, sites: Sites::of_program(grammar.language, program) }
    }

    /// It falls with each edit, so shrinking ends.
    fn complexity(&self) -> [usize; 3] {
        let rank = |site: &Site| {
            let Kind::Terminal(terminal) = site.kind else { return 0 };
            let literals = self.grammar.literals(&terminal);
            literals.iter().position(|word| *word == site.word).unwrap_or(literals.len())
        };
        let all = &self.sites.all;
        [
            self.sites.nodes(0),
            all.iter().filter(|site| site.name().is_some()).count(),
            all.len() + all.iter().map(rank).sum::<usize>(),
        ]
    }

    /// The program with something else at a site, the boldest first.
    fn edits(&self, at: usize) -> Vec<Raw> {
        let site = &self.sites.all[at];
        let words = match site.kind {
            Kind::Sort(sort) => self.leaves(site, sort).into_iter().chain(self.descendants(at)).collect(),
            Kind::Terminal(terminal) => self.grammar.literals(&terminal),
            Kind::List(_) | Kind::Optional(_) => {
                shorter(&site.words()).map(|words| site.with_words(&words)).collect()
            }
            Kind::Tuple(_) => Vec::new(),
        };
        let edits = words.into_iter().map(|word| self.sites.replace(at, word));
        edits.chain(self.with_fewer_parameters(at)).chain(self.with_body_of_another_item(at)).collect()
    }

    /// The nodes that hold no other: constants, and variables in scope.
    fn leaves(&self, site: &Site, sort: &str) -> Vec<u32> {
        let values = |(kind, role): (&Kind, &Role)| match kind {
            _ if is_name(kind) => {
                candidates(*role, &site.scope, false).iter().map(|known| known.name.encode()).collect()
            }
            Kind::Terminal(terminal) => {
                // A constant of the program may be the value of this very node.
                let is_alike =
                    |site: &&Site| matches!(site.kind, Kind::Terminal(other) if other.name == terminal.name);
                let written = self.sites.all.iter().filter(is_alike).map(|site| site.word);
                self.grammar.literals(terminal).into_iter().take(3).chain(written).unique().take(8).collect()
            }
            _ => Vec::new(),
        };
        let forms = self.grammar.forms(sort).filter(|(form, _)| form.children == 0 && form.fields.len() <= 2);
        let leaves = forms.flat_map(|(form, _)| {
            let choices = form.fields.iter().zip(form.roles).map(values).multi_cartesian_product();
            choices.map(|words: Vec<u32>| form.with_words(&words).word())
        });
        leaves.collect()
    }

    fn descendants(&self, at: usize) -> impl Iterator<Item = u32> {
        let inner = self.sites.within(at)[1..].iter();
        inner
            .filter(move |inner| inner.form().is_some_and(|form| self.sites.takes(at, form)))
            .map(|inner| inner.word)
    }

    /// A function that has lost a parameter, with each call of it having lost the argument.
    fn with_fewer_parameters(&self, at: usize) -> Vec<Raw> {
        let (language, function) = (self.grammar.language, &self.sites.all[at]);
        let Some(field) = function.form().and_then(parameters) else { return Vec::new() };
        let Some(name) = language.item_name(Raw::from_word(function.word)) else { return Vec::new() };
        let list_of = |(holder, site): (usize, &Site)| {
            let is_call = || {
                self.sites.within(holder).iter().any(|part| {
                    part.name() == Some(name) && part.parent.is_some_and(|(parent, _)| parent == holder)
                })
            };
            let field =
                if holder == at { field } else { site.form().and_then(arguments).filter(|_| is_call())? };
            (holder..site.end).find(|&part| self.sites.all[part].parent == Some((holder, field)))
        };
        let lists = self.sites.all.iter().enumerate().filter_map(list_of).sorted().collect_vec();
        // From the last site back, so that the earlier ones keep their numbers.
        let without = |position: usize| {
            lists.iter().rev().try_fold(Raw::from_word(self.sites.all[0].word), |program, &list| {
                let sites = Sites::of_program(language, program);
                let mut words = Some(sites.all[list].words()).filter(|words| position < words.len())?;
                words.remove(position);
                Some(sites.replace(list, sites.all[list].with_words(&words)))
            })
        };
        (0..Raw::from_word(function.words()[field]).words().len()).filter_map(without).collect()
    }

    /// An item whose body is that of another, which is gone. That is how a fault gets out of a function.
    fn with_body_of_another_item(&self, at: usize) -> Vec<Raw> {
        let item_of =
            |site: &Site| site.parent.map(|(parent, _)| parent).filter(|&parent| self.sites.is_item(parent));
        let Some(own) = item_of(&self.sites.all[at]) else { return Vec::new() };
        let moved = |body: &Site| {
            let (_, position) = self.sites.all[item_of(body).filter(|&item| item != own)?].parent?;
            self.sites.takes(at, body.form()?).then(|| {
                let mut items = self.sites.replace(at, body.word).words();
                items.remove(position);
                Raw::from_word(self.sites.all[0].with_words(&items))
            })
        };
        self.sites.all.iter().filter_map(moved).collect()
    }
}

/// The list without each of ever shorter runs.
fn shorter(words: &[u32]) -> impl Iterator<Item = Vec<u32>> {
    let lengths =
        std::iter::successors(Some(words.len()), |length| Some(length / 2)).take_while(|length| *length > 0);
    lengths.flat_map(move |length| {
        (0..words.len())
            .step_by(length)
            .map(move |start| [&words[..start], &words[words.len().min(start + length)..]].concat())
    })
}
