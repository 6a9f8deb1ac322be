//! Capture-free substitution, and the renamings that share its walk.

use smallvec::SmallVec;

use super::{free_names, fresh, used_name};
use crate::store::descend;
use crate::traverse::each_binder;
use crate::{Branch, Env, Field, FormSet, Kind, Lang, Language, Name, Raw, Sort};

/// Puts `value` for each free use of `name`, renaming the binders that would capture it.
pub fn substitute<B: Branch>(node: B, name: Name, value: impl Sort<Lang = B::Lang>) -> B {
    substitute_all(node, [(name, value)])
}

/// Makes several substitutions at once.
pub fn substitute_all<B: Branch, S: Sort<Lang = B::Lang>>(
    node: B,
    values: impl IntoIterator<Item = (Name, S)>,
) -> B {
    let (env, mut exposed) = (Env::default(), Vec::new());
    for (name, value) in values {
        exposed.extend(free_names(value));
        env.push(name, Meaning::Node(value.raw()));
    }
    let rename = |name: Name| if exposed.contains(&name) { fresh(name.as_str()) } else { name };
    let language = <B::Lang as Lang>::LANGUAGE;
    B::from_raw(Renamer { language, forms: language.variables, env: &env, rename }.visit(node.raw(), 0))
}

/// Gives every binder a fresh name.
pub fn freshen<B: Branch>(node: B) -> B {
    rename_binders(node, |name| fresh(name.as_str()))
}

/// Numbers the binders in order, so that nodes which differ only in those names become equal.
/// The result is for comparing: its names are not identifiers.
pub fn canonical<B: Branch>(node: B) -> B {
    let mut count = 0;
    rename_binders(node, |_| {
        count += 1;
        Name::numbered("#", count)
    })
}

/// Renames each binder, parents first. The new names must not be free in the node.
pub fn rename_binders<B: Branch>(node: B, rename: impl FnMut(Name) -> Name) -> B {
    let language = <B::Lang as Lang>::LANGUAGE;
    B::from_raw(
        Renamer { language, forms: language.variables.union(language.binders), env: &Env::default(), rename }
            .visit(node.raw(), 0),
    )
}

#[derive(Clone, Copy)]
enum Meaning {
    Node(Raw),
    Name(Name),
}

/// A transformer cannot do this, as it leaves a binder's own name alone.
struct Renamer<'a, F> {
    language: &'static Language,
    forms: FormSet,
    env: &'a Env<Meaning>,
    rename: F,
}

impl<F: FnMut(Name) -> Name> Renamer<'_, F> {
    #[inline(always)]
    fn visit(&mut self, raw: Raw, depth: u32) -> Raw {
        if raw.may_hold(self.forms) { descend(depth, || self.enter(raw, depth + 1)) } else { raw }
    }

    fn enter(&mut self, raw: Raw, depth: u32) -> Raw {
        let (node, env) = (raw.node(), self.env);
        let form = self.language.form(&node);
        let (binds, scoped) = form.map_or((0, 0), |form| (form.binds, form.scoped));
        let mut renamed = SmallVec::<[(Name, Name); 2]>::new();
        if scoped != 0 {
            each_binder(self.language, raw, &mut |name, _| renamed.push((name, (self.rename)(name))));
        }
        let redeclared = if renamed.iter().any(|(old, new)| old != new) { binds } else { 0 };
        node.with_words(|words| {
            let mut changed = false;
            if let (Some(form), Some(name)) = (form, used_name(self.language, node.tag(), words)) {
                match env.get(name) {
                    Some(Meaning::Node(value)) => return value,
                    Some(Meaning::Name(new)) => {
                        (words[form.uses.trailing_zeros() as usize], changed) = (new.encode(), new != name);
                    }
                    None => {}
                }
            }
            for (at, word) in words.iter_mut().enumerate() {
                let (old, bit) = (*word, 1 << at.min(7));
                if scoped & bit != 0 {
                    *word = env.scope(|| {
                        renamed.iter().for_each(|&(old, new)| env.push(old, Meaning::Name(new)));
                        self.visit(Raw::from_word(old), depth).word()
                    });
                } else if node.is_child(at) {
                    *word = self.visit(Raw::from_word(old), depth).word();
                }
                if let Some(form) = form.filter(|_| redeclared & bit != 0) {
                    *word = self.redeclare(&form.fields[at], *word, &renamed);
                }
                changed |= *word != old;
            }
            if changed { self.language.rebuild(&node, words) } else { raw }
        })
    }

    /// A field marked `bind`, with its new names.
    fn redeclare(&self, kind: &Kind, word: u32, renamed: &[(Name, Name)]) -> u32 {
        if let Kind::Terminal(_) = kind {
            return renamed
                .iter()
                .find(|(old, _)| old.encode() == word)
                .map_or(word, |(_, new)| new.encode());
        }
        let node = Raw::from_word(word).node();
        node.with_words(|words| {
            for (at, word) in words.iter_mut().enumerate() {
                match (kind, self.language.form(&node)) {
                    (Kind::List(element) | Kind::Optional(element), _) => {
                        *word = self.redeclare(element, *word, renamed)
                    }
                    (_, Some(form)) if form.binds >> at & 1 == 1 => {
                        *word = self.redeclare(&form.fields[at], *word, renamed)
                    }
                    _ => {}
                }
            }
            self.language.rebuild(&node, words).word()
        })
    }
}
