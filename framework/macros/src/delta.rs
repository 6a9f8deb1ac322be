//! How a declaration changes its parent's definition. All that it removes goes before all that it adds,
//! so the order of its sorts means nothing.

use std::hash::{DefaultHasher, Hash, Hasher};

use heck::ToSnakeCase;
use syn::{Error, Ident};

use crate::declaration::{Change, Declaration, NewField, NewForm, Role};
use crate::definition::{Definition, Field, Form, PRIMITIVES, Sort};

fn refuse<T>(name: &Ident, message: String) -> syn::Result<T> {
    Err(Error::new(name.span(), message))
}

impl Declaration {
    /// Each change, with its sort.
    fn changes(&self) -> impl Iterator<Item = (&Ident, &Change)> {
        self.sorts.iter().flat_map(|sort| sort.changes.iter().flatten().map(|change| (&sort.name, change)))
    }

    /// Tells this declaration from every other, even from one of the same name in another module or crate.
    pub fn origin(&self, parent: &Definition) -> u64 {
        let (mut hasher, place) = (DefaultHasher::new(), self.name.span().unwrap());
        let package = ["CARGO_CRATE_NAME", "CARGO_PKG_VERSION"].map(|key| std::env::var(key).ok());
        (package, place.file(), place.line(), place.column(), parent.to_string()).hash(&mut hasher);
        for (_, change) in self.changes() {
            if let Change::Add(form) | Change::Refine(form) | Change::Include(form) = change {
                form.name.hash(&mut hasher);
                form.fields.iter().for_each(|field| field.ty.plain().hash(&mut hasher));
            }
        }
        hasher.finish()
    }

    /// The new language, and the forms that it adds, in the order of their tags.
    pub fn apply(&self, mut language: Definition, origin: u64) -> syn::Result<(Definition, Vec<&NewForm>)> {
        language.name = self.name.to_string();
        if self.restores {
            self.restore(&mut language)?;
        }
        let refined = self.remove(&mut language)?;
        self.declare_sorts(&mut language, origin)?;
        let mut added = Vec::new();
        for ((sort, change), refines) in self.changes().zip(refined) {
            let form = match change {
                Change::Remove(_) => continue,
                Change::Include(form) if include(&mut language, sort, &form.name)? => continue,
                Change::Add(form) | Change::Refine(form) | Change::Include(form) => form,
            };
            add(&mut language, (sort, form), refines, origin)?;
            added.push(form);
        }
        settle_sorts(&mut language);
        self.check_sorts(&language)?;
        self.check_names(&language, &added)?;
        let forms = &language.forms[language.forms.len() - added.len()..];
        added.iter().zip(forms).try_for_each(|(written, form)| written.check(form, &language))?;
        Ok((language, added))
    }

    fn restore(&self, language: &mut Definition) -> syn::Result<()> {
        let mut names = std::collections::HashSet::new();
        for form in &mut language.forms {
            form.present = true;
            if !names.insert((form.sort.clone(), form.name.clone())) {
                return refuse(
                    &self.name,
                    format!("two ancestors declare a form `{}`; rename one", form.name),
                );
            }
        }
        language.sorts.iter_mut().for_each(|sort| sort.present = true);
        Ok(())
    }

    /// Gives, for each change, the form that it refines.
    fn remove(&self, language: &mut Definition) -> syn::Result<Vec<Option<u16>>> {
        let (mut gone, mut refined) = (Vec::new(), Vec::new());
        for (sort, change) in self.changes() {
            let (name, is_refined) = match change {
                Change::Remove(name) => (name, false),
                Change::Refine(form) => (&form.name, true),
                Change::Add(_) | Change::Include(_) => {
                    refined.push(None);
                    continue;
                }
            };
            let own = language.named(name).find(|(_, form)| *sort == form.sort);
            let tag = match (own, &Vec::from_iter(language.named(name))[..]) {
                (Some((tag, _)), _) if gone.contains(&tag) => {
                    return refuse(name, format!("`{name}` is already removed"));
                }
                (Some((tag, _)), _) => tag,
                (None, _) if !is_refined => {
                    return refuse(name, format!("`{sort}` has no form `{name}` to remove"));
                }
                (None, [(tag, _)]) if !gone.contains(tag) => *tag,
                (None, [] | [_]) => return refuse(name, format!("there is no form `{name}` to refine")),
                (None, _) => {
                    return refuse(
                        name,
                        format!("several sorts have a form `{name}`: remove one, and add this"),
                    );
                }
            };
            gone.push(tag);
            refined.push(is_refined.then_some(tag));
        }
        gone.into_iter().for_each(|tag| language.forms[usize::from(tag)].present = false);
        for name in self.sorts.iter().filter(|sort| sort.changes.is_none()).map(|sort| &sort.name) {
            let Some(sort) = language.sorts.iter_mut().find(|sort| sort.present && *name == sort.name) else {
                return refuse(name, format!("there is no sort `{name}` to remove"));
            };
            sort.present = false;
            sort.includes.clear();
            language.forms.iter_mut().filter(|form| *name == form.sort).for_each(|form| form.present = false);
        }
        Ok(refined)
    }

    fn declare_sorts(&self, language: &mut Definition, origin: u64) -> syn::Result<()> {
        for name in self.sorts.iter().filter(|sort| sort.changes.is_some()).map(|sort| &sort.name) {
            let is_held = |form: &Form| form.holds(|held| name == held);
            match language.sorts.iter_mut().find(|sort| *name == sort.name) {
                Some(sort) => sort.present = true,
                None if language.forms.iter().any(is_held) || PRIMITIVES.iter().any(|word| name == word) => {
                    return refuse(name, format!("`{name}` is taken by a terminal"));
                }
                None => language.sorts.push(Sort {
                    name: name.to_string(),
                    origin,
                    present: true,
                    includes: vec![],
                }),
            }
        }
        Ok(())
    }

    fn check_sorts(&self, language: &Definition) -> syn::Result<()> {
        if language.sorts().next().is_none() {
            return refuse(&self.name, "a language needs a form".to_owned());
        }
        for sort in language.sorts.iter().filter(|sort| !sort.present).map(|sort| &sort.name) {
            if let Some((_, form)) = language.present().find(|(_, form)| form.holds(|held| held == sort)) {
                let place = self.sorts.iter().map(|delta| &delta.name).find(|name| *name == sort);
                let message = format!("`{sort}` has no forms left, but `{}` still holds one", form.name);
                return refuse(place.unwrap_or(&self.name), message);
            }
        }
        for (_, change) in self.changes() {
            let (Change::Add(NewForm { name, .. })
            | Change::Refine(NewForm { name, .. })
            | Change::Include(NewForm { name, .. })) = change
            else {
                continue;
            };
            let is_inclusion = matches!(change, Change::Include(_));
            for outer in language.sorts().filter(|outer| language.included(outer).next().is_some()) {
                let mut seen = Vec::new();
                variants(language, outer, &mut seen);
                let is_twice = |word: &&str| seen.iter().filter(|other| *other == word).count() > 1;
                let is_at_fault = |word: &&str| {
                    name == word || is_inclusion && language.is_within(&name.to_string(), outer)
                };
                if let Some(word) = seen.iter().copied().find(|word| is_twice(word) && is_at_fault(word)) {
                    return refuse(name, format!("`{outer}` would have `{word}` twice"));
                }
            }
        }
        Ok(())
    }

    /// The types and constructors share a module, where rustc would blame a clash on the whole macro.
    fn check_names(&self, language: &Definition, added: &[&NewForm]) -> syn::Result<()> {
        let taken = |name: &Ident, owner: &str| refuse(name, format!("`{name}` is taken by {owner}"));
        for name in self.sorts.iter().map(|sort| &sort.name).chain([&self.name]) {
            if name == "Lang" || name == "Root" {
                return taken(name, "a type that every language has");
            }
        }
        if language.has_sort(&language.name) {
            return taken(&self.name, "a sort");
        }
        let constructors: Vec<_> =
            language.present().map(|(_, form)| (form.name.to_snake_case(), form)).collect();
        for NewForm { name, .. } in added {
            let constructor = name.to_string().to_snake_case();
            let first = constructors.iter().find(|(other, _)| *other == constructor);
            if let Some((_, other)) = first.filter(|(_, form)| *name != form.name) {
                return taken(name, &format!("`{}`, whose constructor is `{constructor}` too", other.name));
            }
        }
        Ok(())
    }
}

/// What a pattern can name where it expects a sort: forms, and included sorts unless a form has their name.
fn variants<'a>(language: &'a Definition, sort: &str, found: &mut Vec<&'a str>) {
    let own = |sort: &str| Vec::from_iter(language.present().filter(|(_, form)| form.sort == sort));
    found.extend(own(sort).into_iter().map(|(_, form)| form.name.as_str()));
    for inner in language.included(sort) {
        found.extend(own(inner).iter().all(|(_, form)| form.name != inner).then_some(inner));
        variants(language, inner, found);
    }
}

/// Whether what it includes is a sort, and not a terminal that needs a form.
fn include(language: &mut Definition, outer: &Ident, inner: &Ident) -> syn::Result<bool> {
    let (name, is_sort) = (inner.to_string(), language.sort(&inner.to_string()).is_some());
    if language.is_within(&outer.to_string(), &name) {
        return refuse(inner, format!("`{outer}` would include itself"));
    } else if is_sort && !language.has_sort(&name) {
        return refuse(inner, format!("the sort `{inner}` is gone"));
    }
    language
        .sorts
        .iter_mut()
        .filter(|sort| *outer == sort.name)
        .for_each(|sort| sort.includes.push(name.clone()));
    Ok(is_sort)
}

fn add(
    language: &mut Definition,
    (sort, form): (&Ident, &NewForm),
    refines: Option<u16>,
    origin: u64,
) -> syn::Result<()> {
    let NewForm { name, doc, fields, .. } = form;
    if language.named(name).any(|(_, form)| *sort == form.sort) {
        return refuse(name, format!("`{sort}` already has a form `{name}`; `~ {name}(..)` would refine it"));
    }
    let field = |NewField { name, ty, .. }: &NewField| Field {
        name: name.as_ref().map(Ident::to_string).unwrap_or_default(),
        ty: ty.plain(),
    };
    let added = Form {
        name: name.to_string(),
        sort: sort.to_string(),
        origin,
        present: true,
        refines,
        mentions: form.has(&[Role::Use, Role::Set]),
        reads_one: form.reads_one(),
        exports: form.has(&[Role::Def]) || form.binds_unseen(),
        bound: form.sorts_marked(&[Role::Bind], language),
        defined: form.sorts_marked(&[Role::Def, Role::Rec], language),
        fields: fields.iter().map(field).collect(),
        doc: doc.clone(),
    };
    language.forms.push(added);
    Ok(())
}

/// A sort with no forms is gone, and so is the inclusion of such a sort, or of a terminal without its form.
fn settle_sorts(language: &mut Definition) {
    let present: Vec<bool> =
        language.sorts.iter().map(|sort| language.members(&sort.name).next().is_some()).collect();
    language.sorts.iter_mut().zip(present).for_each(|(sort, present)| sort.present = present);
    for at in 0..language.sorts.len() {
        let mut includes = std::mem::take(&mut language.sorts[at].includes);
        let is_wrapper = |form: &Form, name: &String| {
            let holds_it = matches!(&form.fields[..], [only] if only.ty.to_string() == *name);
            form.name == *name && form.sort == language.sorts[at].name && holds_it
        };
        includes.retain(|name| {
            language.has_sort(name) || language.present().any(|(_, form)| is_wrapper(form, name))
        });
        language.sorts[at].includes = includes;
    }
}
