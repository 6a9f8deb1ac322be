//! Capture-free substitution, and the renamings that share its walk.

use smallvec::SmallVec;

use super::{free_labels, free_names, fresh};
use crate::role::positions;
use crate::store::descend;
use crate::{
    Branch, Env, Field, Form, FormSet, Kind, Lang, Language, Name, Namespace, Raw, Role, Sort, origin,
};

/// Puts `value` for each free use of `name`, renaming the binders that would capture it.
///
/// Where only a name can stand, as in an assignment, a `value` that is a variable gives its name.
/// It panics if any other value has no room: see [`try_substitute`].
#[track_caller]
pub fn substitute<B: Branch>(node: B, name: Name, value: impl Sort<Lang = B::Lang>) -> B {
    substitute_all(node, [(name, value)])
}

/// Makes several substitutions at once.
#[track_caller]
pub fn substitute_all<B: Branch, S: Sort<Lang = B::Lang>>(
    node: B,
    values: impl IntoIterator<Item = (Name, S)>,
) -> B {
    match substituted(node, values) {
        Ok(node) => node,
        Err(Misfit { name, value, holder }) => {
            let place = holder
                .map_or("the place of this node".to_owned(), |form| format!("`{}`", form.declaration()));
            panic!("`{}` cannot stand for `{name}` in {place}", value.name)
        }
    }
}

/// Like [`substitute`], but gives `None` if `name` is assigned, or is in a field that cannot hold the value.
pub fn try_substitute<B: Branch>(node: B, name: Name, value: impl Sort<Lang = B::Lang>) -> Option<B> {
    substituted(node, [(name, value)]).ok()
}

fn substituted<B: Branch, S: Sort<Lang = B::Lang>>(
    node: B,
    values: impl IntoIterator<Item = (Name, S)>,
) -> Result<B, Misfit> {
    let language = <B::Lang as Lang>::LANGUAGE;
    let (envs, mut exposed) = (<[Env<Meaning>; 2]>::default(), Vec::new());
    for (name, value) in values {
        exposed.extend(free_names(value));
        if value.raw().may_hold(language.jumps) {
            exposed.extend(free_labels(value));
        }
        envs[Namespace::Variables as usize].push(name, Meaning::Node(value.raw()));
    }
    let rename = |name: Name| if exposed.contains(&name) { fresh(name.as_str()) } else { name };
    let mut renamer = Renamer {
        language,
        forms: language.variables.union(language.jumps),
        envs: &envs,
        rename,
        misfit: None,
    };
    let node = renamer.run(node);
    renamer.misfit.map_or(Ok(node), Err)
}

/// Gives every variable and label that a node declares a fresh name.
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
    let forms = language.variables.union(language.binders).union(language.jumps);
    Renamer { language, forms, envs: &Default::default(), rename, misfit: None }.run(node)
}

#[derive(Clone, Copy)]
enum Meaning {
    Node(Raw),
    Name(Name),
}

/// A value that has no room where its name is used.
struct Misfit {
    name: Name,
    value: &'static Form,
    holder: Option<&'static Form>,
}

type Renamed = SmallVec<[(Namespace, Name, Meaning); 2]>;

/// A transformer cannot do this, as it leaves a binder's own name alone.
struct Renamer<'a, F> {
    language: &'static Language,
    forms: FormSet,
    /// By namespace.
    envs: &'a [Env<Meaning>; 2],
    rename: F,
    misfit: Option<Misfit>,
}

impl<F: FnMut(Name) -> Name> Renamer<'_, F> {
    fn run<B: Branch>(&mut self, node: B) -> B {
        B::decode(self.field(None, (Role::Plain, &B::KIND), node.encode(), 0))
    }

    #[inline(always)]
    fn field(
        &mut self,
        holder: Option<&'static Form>,
        (role, kind): (Role, &Kind),
        word: u32,
        depth: u32,
    ) -> u32 {
        let mut leaf = |role: Role, kind: &Kind, word| match kind {
            Kind::Sort(sort) if Raw::from_word(word).may_hold(self.forms) => {
                descend(depth, || self.enter(holder, sort, Raw::from_word(word), depth + 1).word())
            }
            Kind::Terminal(_) if role.refers() => self.reference(holder, role, Name::decode(word)).encode(),
            _ => word,
        };
        if let Kind::Sort(_) = kind { leaf(role, kind, word) } else { kind.map_leaves(role, word, &mut leaf) }
    }

    fn enter(&mut self, holder: Option<&'static Form>, sort: &str, raw: Raw, depth: u32) -> Raw {
        let (language, node) = (self.language, raw.node());
        let form = language.form(&node).unwrap_or_else(|| language.refuse(node.tag()));
        node.with_words(|words| {
            if form.is_variable {
                let name = Name::decode(words[form.uses.trailing_zeros() as usize]);
                match self.envs[Namespace::Variables as usize].get(name) {
                    Some(Meaning::Node(value)) if language.is_of_sort(value, sort) => return value,
                    Some(_) => {}
                    None if form.children == 0 => return raw,
                    None => {}
                }
            }
            let mut renamed = Renamed::new();
            let mut changed = form.scoped != 0 && self.redeclare(form, false, words, &mut renamed);
            let blamed = if form.is_variable { holder } else { Some(form) };
            let references = form.uses | form.jumps;
            for at in positions(form.children | references) {
                let (old, marked) = (words[at], (form.roles[at], &form.fields[at]));
                if references >> at & 1 == 0 && !Raw::from_word(old).may_hold(self.forms) {
                    continue;
                }
                words[at] = match form.scoped >> at & 1 {
                    0 => self.field(blamed, marked, old, depth),
                    _ => Env::with_all(self.envs, renamed.iter().copied(), || {
                        self.field(blamed, marked, old, depth)
                    }),
                };
                changed |= words[at] != old;
            }
            if !changed {
                return raw;
            }
            let _origin = origin::matching(language, raw);
            language.build(form, words)
        })
    }

    /// The name to write where only a name can stand.
    fn reference(&mut self, holder: Option<&'static Form>, role: Role, name: Name) -> Name {
        let value = match self.envs[role.namespace() as usize].get(name) {
            Some(Meaning::Node(value)) => value.node(),
            Some(Meaning::Name(new)) => return new,
            None => return name,
        };
        let form = self.language.form(&value).expect("a value is a node");
        if form.is_variable {
            return Name::decode(value.word(form.uses.trailing_zeros() as usize));
        }
        self.misfit.get_or_insert(Misfit { name, value: form, holder });
        name
    }

    /// Gives new names to those that a node's words declare, and says whether one differs.
    fn redeclare(&mut self, form: &Form, is_held: bool, words: &mut [u32], renamed: &mut Renamed) -> bool {
        let ((fields, is_outward), mut changed) = (form.declaring(is_held), false);
        for at in positions(fields) {
            let new =
                form.fields[at].map_leaves(form.roles[at], words[at], &mut |role, kind, word| match kind {
                    _ if !role.declares(is_outward) => word,
                    Kind::Sort(_) => {
                        let (node, mut words) =
                            (Raw::from_word(word).node(), Raw::from_word(word).node().all_words());
                        let form =
                            self.language.form(&node).unwrap_or_else(|| self.language.refuse(node.tag()));
                        // Its uses still have the old names, which would mislead a smart constructor.
                        let changed = self.redeclare(form, true, &mut words, renamed);
                        if changed { Raw::of_form(form, &words).word() } else { word }
                    }
                    _ => {
                        let old = Name::decode(word);
                        // Both sides of an or-pattern bind the same variables.
                        let siblings = if is_held && !is_outward { &renamed[..] } else { &[] };
                        let new =
                            match siblings.iter().find(|seen| (seen.0, seen.1) == (role.namespace(), old)) {
                                Some(&(.., Meaning::Name(new))) => new,
                                _ => (self.rename)(old),
                            };
                        renamed.push((role.namespace(), old, Meaning::Name(new)));
                        new.encode()
                    }
                });
            changed |= std::mem::replace(&mut words[at], new) != new;
        }
        changed
    }
}
