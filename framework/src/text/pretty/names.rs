//! How names read: with no serial, unless two would then look alike.
//!
//! A variable that hides another of its text is `x'2`, and so on inwards, whatever their serials are. So a
//! `let` can be printed flat, and a pass that only renames changes nothing.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::choice::{Notations, Scope};
use crate::notation::Style;
use crate::{Field, Language, Name, Namespace, Raw, Role};

type Word = Cow<'static, str>;

/// The names that a program declares for all its items.
#[derive(Default)]
pub(super) struct Globals {
    /// Of those with one text, the one that goes without its serial.
    oldest: FxHashMap<&'static str, Name>,
    items: FxHashSet<Name>,
    /// How each reads, and whether its item has no other.
    members: FxHashMap<Name, (Word, bool)>,
    /// The nodes that read as an item's name.
    named: FxHashMap<Raw, Name>,
}

impl Globals {
    pub fn new(notations: &Notations, program: Raw) -> Globals {
        let (language, mut globals) = (notations.language, Globals::default());
        for item in language.items(program) {
            let Some(name) = language.item_name(item) else { continue };
            globals.items.insert(name);
            globals.add(name);
            let Some(chosen) = notations.choose(item) else { continue };
            for (hole, value) in (0..chosen.notation.holes.len()).map(|at| chosen.hole(at as u8)) {
                match hole.style {
                    Style::Named => _ = globals.named.entry(Raw::from_word(value.word)).or_insert(name),
                    Style::Members => {
                        globals.add_members(name, language.item_names(Raw::from_word(value.word)).collect())
                    }
                    _ => {}
                }
            }
        }
        globals.add_unscoped(language, program);
        globals
    }

    fn add(&mut self, name: Name) {
        let oldest = self.oldest.entry(name.as_str()).or_insert(name);
        if name.serial() < oldest.serial() {
            *oldest = name;
        }
    }

    fn add_members(&mut self, owner: Name, members: Vec<Name>) {
        let short = |member: &Name| {
            let rest = member.as_str().strip_prefix(owner.as_str()).and_then(|rest| rest.strip_prefix('_'));
            rest.filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(member.as_str())
        };
        let mut counts = FxHashMap::default();
        for member in &members {
            let count = counts.entry(short(member)).and_modify(|count| *count += 1).or_insert(1);
            self.members.insert(*member, (ranked(short(member), *count), members.len() == 1));
        }
    }

    /// The names outside every scope, such as those of a type's fields.
    fn add_unscoped(&mut self, language: &Language, program: Raw) {
        let (mut pending, mut met) = (vec![program], FxHashSet::default());
        while let Some(raw) = pending.pop() {
            let node = raw.node();
            if language.form(&node).is_none_or(|form| form.scoped == 0) && met.insert(raw.word()) {
                pending.extend(node.children());
                let names = (0..node.len()).filter(|&at| node.is_name(at) && !node.is_child(at));
                names.for_each(|at| self.add(Name::decode(node.word(at))));
            }
        }
    }
}

/// How many variables of its text enclose one, with itself; 0 for none.
#[derive(Clone, Copy, Default)]
pub(super) struct Ranks {
    where_declared: u32,
    where_used: u32,
}

/// What entering a scope has hidden.
pub(super) type Hidden = SmallVec<[(Namespace, Name, Ranks); 2]>;

/// The names of one item. A clash shows only once both names are met, and the item is then laid out again.
pub(super) struct Names<'a> {
    globals: &'a Globals,
    ranks: FxHashMap<(Namespace, Name), Ranks>,
    /// For each text that a variable has had, how many of those are in scope.
    depths: FxHashMap<(Namespace, &'static str), u32>,
    /// The other names that went without their serials.
    bare: FxHashMap<&'static str, Name>,
    /// The texts that stood where a variable could, and were none of this item's.
    outsiders: FxHashSet<&'static str>,
    /// The texts whose variables have a prime.
    primed: FxHashSet<&'static str>,
    /// The texts whose other names keep their serials.
    numbered: FxHashSet<&'static str>,
    known_clashes: usize,
}

impl<'a> Names<'a> {
    pub fn new(globals: &'a Globals) -> Self {
        let (ranks, depths, bare, outsiders, primed, numbered) = Default::default();
        Names { globals, ranks, depths, bare, outsiders, primed, numbered, known_clashes: 0 }
    }

    /// Whether there are more than when this was last asked.
    pub fn found_clashes(&mut self) -> bool {
        let is_variable = |text: &&&str| self.depths.contains_key(&(Namespace::Variables, **text));
        self.primed.extend(self.outsiders.iter().filter(is_variable));
        let clashes = self.primed.len() + self.numbered.len();
        std::mem::replace(&mut self.known_clashes, clashes) < clashes
    }

    pub fn enter(&mut self, language: &Language, scope: Scope, hidden: &mut Hidden) {
        language.each_declared(scope.node, |namespace, name, _| {
            let depth = self.depths.entry((namespace, variable_text(name))).or_default();
            *depth += 1;
            let ranks = self.ranks.entry((namespace, name)).or_default();
            hidden.push((namespace, name, *ranks));
            ranks.where_declared = *depth;
            if scope.is_seen {
                ranks.where_used = *depth;
            }
        });
    }

    pub fn leave(&mut self, hidden: Hidden) {
        for (namespace, name, ranks) in hidden.into_iter().rev() {
            self.ranks.insert((namespace, name), ranks);
            self.depths.entry((namespace, variable_text(name))).and_modify(|depth| *depth -= 1);
        }
    }

    /// The name of the item that stands for a node.
    pub fn abbreviation(&self, node: Raw) -> Option<Name> {
        self.globals.named.get(&node).copied()
    }

    pub fn is_only_member(&self, name: Name) -> bool {
        self.globals.members.get(&name).is_some_and(|(_, is_only)| *is_only)
    }

    /// Notes a name that starts its node, or `is_all` of it, where a reader could take it for a variable.
    pub fn note_leading(&mut self, name: Name, is_all: bool) {
        if is_all || self.globals.items.contains(&name) {
            self.outsiders.insert(name.as_str());
        }
    }

    pub fn spell(&mut self, role: Role, name: Name) -> Word {
        let ranks = || self.ranks.get(&(role.namespace(), name)).copied().unwrap_or_default();
        let rank = match role {
            Role::Plain | Role::In => 0,
            _ if role.refers() => ranks().where_used,
            _ => ranks().where_declared,
        };
        if rank > 0 {
            let text = variable_text(name);
            return if self.primed.contains(text) { ranked(text, rank) + "'" } else { ranked(text, rank) };
        } else if let Role::Use | Role::Set = role {
            self.outsiders.insert(name.as_str());
        }
        match self.globals.members.get(&name) {
            Some((word, _)) => word.clone(),
            None => self.spell_other(name),
        }
    }

    fn spell_other(&mut self, name: Name) -> Word {
        let text = name.as_str();
        let is_younger = self.globals.oldest.get(text).is_some_and(|oldest| *oldest != name);
        if name.serial() > 0 && (is_younger || self.numbered.contains(text)) {
            return format!("{}'{}", quoted(text), name.serial()).into();
        } else if *self.bare.entry(text).or_insert(name) != name {
            self.numbered.insert(text);
        }
        quoted(text)
    }
}

/// [`canonical`](crate::canonical) calls every variable `#`.
fn variable_text(name: Name) -> &'static str {
    if name.as_str() == "#" { "x" } else { name.as_str() }
}

fn ranked(text: &'static str, rank: u32) -> Word {
    if rank == 1 { quoted(text) } else { format!("{}'{rank}", quoted(text)).into() }
}

fn quoted(text: &'static str) -> Word {
    let is_odd = |letter: char| letter.is_whitespace() || letter.is_control() || "'`\"".contains(letter);
    if text.is_empty() || text.contains(is_odd) {
        format!("`{}`", text.escape_debug()).into()
    } else {
        text.into()
    }
}
