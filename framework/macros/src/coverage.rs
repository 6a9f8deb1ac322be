//! Which forms the cases of a rewrite must cover.

use syn::{Error, Pat};

use crate::cases::{Alternative, Subject};
use crate::definition::{Form, Type};
use crate::pattern::field_patterns;
use crate::translation::Translation;

pub struct Coverage<'a> {
    pub translation: &'a Translation<'a>,
    pub before: Vec<&'a Alternative<'a>>,
    pub after: Vec<&'a Alternative<'a>>,
    pub exhaustive: bool,
    /// The sorts whose second result some pattern takes, so that each of their nodes must give one.
    pub giving: Vec<&'a str>,
    /// The sorts that no walk comes to, as `before` cases stand in its way.
    pub unreached: Vec<&'a str>,
}

fn names(alternatives: &[&Alternative], tag: u16) -> bool {
    alternatives.iter().any(|alternative| alternative.tag() == Some(tag))
}

fn names_sort(alternatives: &[&Alternative], sort: &str) -> bool {
    alternatives
        .iter()
        .any(|alternative| matches!(alternative.subject, Subject::Sort(named) if named == sort))
}

impl<'a> Coverage<'a> {
    /// A form's `before` case runs ahead of its sort's, so they must be written in that order.
    pub fn check_order(&self) -> Result<(), Error> {
        for (at, case) in self.before.iter().enumerate() {
            if let Subject::Form(_, form) = case.subject
                && names_sort(&self.before[..at], &form.sort)
            {
                let message =
                    format!("this runs ahead of `before {}(..)`, so write it above that case", form.sort);
                return Err(Error::new_spanned(case.pattern, message));
            }
        }
        Ok(())
    }

    pub fn must_give(&self, sort: &str) -> bool {
        self.giving.iter().any(|outer| self.translation.source.language.is_within(sort, outer))
    }

    fn lacks_generated_case(&self, tag: u16, form: &Form) -> bool {
        let translation = self.translation;
        !translation.is_lost(&form.sort) && (self.exhaustive || translation.counterpart(tag, form).is_none())
    }

    fn needs_case(&self, tag: u16, form: &Form) -> bool {
        let lacks_result = self.must_give(&form.sort) && !names_sort(&self.after, &form.sort);
        (self.lacks_generated_case(tag, form) || lacks_result)
            && !self.unreached.contains(&form.sort.as_str())
    }

    fn unnamed(&self) -> impl Iterator<Item = (u16, &'a Form)> {
        let forms = self.translation.source.language.present();
        forms.filter(|&(tag, form)| {
            self.needs_case(tag, form) && !names(&self.before, tag) && !names(&self.after, tag)
        })
    }

    /// Whether the cases of one stage must leave no node of this form or sort unanswered.
    pub fn is_total(&self, subject: Subject, is_before: bool) -> bool {
        match subject {
            Subject::Form(tag, form) => self.needs_case(tag, form) && !(is_before && names(&self.after, tag)),
            Subject::Sort(sort) if is_before => self.unnamed().any(|(_, form)| form.sort == sort),
            Subject::Sort(sort) => self.must_give(sort),
        }
    }

    /// Notes the sorts in the fields that patterns take as pairs.
    pub fn find_giving(&mut self, coercions: &[&Alternative]) -> syn::Result<()> {
        let (translation, source) = (self.translation, self.translation.source.language);
        for alternative in &self.after {
            let Subject::Form(_, form) = alternative.subject else { continue };
            for (field, pattern) in form.fields.iter().zip(field_patterns(alternative.pattern, form)?) {
                if matches!(pattern, Some(Pat::Tuple(_))) && !matches!(field.ty, Type::Tuple(_)) {
                    self.giving.extend(field.ty.names().into_iter().filter(|name| source.has_sort(name)));
                }
            }
        }
        for Alternative { head, pattern, subject, .. } in coercions {
            if let Some(Pat::Tuple(_)) = head.only_field(pattern)? {
                let is_taken = |sort: &str| translation.target.language.is_within(sort, subject.sort());
                self.giving.extend(
                    translation.images().filter(|(_, image)| is_taken(image.sort)).map(|(sort, _)| sort),
                );
            }
        }
        Ok(())
    }

    /// For a walk that starts at an item, and that no case leads on.
    pub fn find_unreached(&mut self) {
        let source = self.translation.source.language;
        let (mut reached, mut next) = (vec![source.root()], 0);
        while let Some(&sort) = reached.get(next) {
            let is_stopped = self.is_total(Subject::Sort(sort), true) && names_sort(&self.before, sort);
            let descends = |&(tag, form): &(u16, &Form)| {
                let is_answered = names(&self.before, tag) && self.is_total(Subject::Form(tag, form), true);
                form.sort == sort && !is_stopped && !is_answered
            };
            let fields = source.present().filter(descends).flat_map(|(_, form)| &form.fields);
            for inner in fields.flat_map(|field| field.ty.names()).chain(source.included(sort)) {
                if source.has_sort(inner) && !reached.contains(&inner) {
                    reached.push(inner);
                }
            }
            next += 1;
        }
        let is_named =
            |sort: &str| self.before.iter().chain(&self.after).any(|case| case.subject.sort() == sort);
        self.unreached = source.sorts().filter(|sort| !reached.contains(sort) && !is_named(sort)).collect();
    }

    pub fn check(&self) -> syn::Result<()> {
        let Translation { target, .. } = self.translation;
        for Alternative { head, subject, .. } in self.before.iter().chain(&self.after) {
            let (language, sort) = (&target.language.name, subject.sort());
            if self.translation.is_lost(sort) {
                let advice =
                    format!("translate it in its parent's case, or say what it becomes with `{sort} -> ..`");
                return Err(Error::new(head.name.span(), format!("`{language}` has no `{sort}`: {advice}")));
            }
        }
        if let Some(name) = self.after.iter().find_map(|alternative| alternative.whole) {
            return Err(Error::new(
                name.span(),
                "its fields are translated by now: the node as it was is `this`",
            ));
        }
        let mut reasons: Vec<(String, Vec<String>)> = Vec::new();
        for (tag, form) in self.unnamed().filter(|(_, form)| !names_sort(&self.before, &form.sort)) {
            let (reason, name) = (self.reason(tag, form), format!("`{}`", form.name));
            match reasons.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, forms)) => forms.push(name),
                None => reasons.push((reason, vec![name])),
            }
        }
        let lines =
            reasons.iter().map(|(reason, forms)| format!("no case for {}: {reason}", forms.join(", ")));
        match lines.collect::<Vec<_>>().join("\n") {
            message if message.is_empty() => Ok(()),
            message => Err(Error::new_spanned(target.module, message)),
        }
    }

    fn reason(&self, tag: u16, form: &Form) -> String {
        let target = self.translation.target.language;
        if self.exhaustive {
            "the pass is exhaustive".to_owned()
        } else if !self.lacks_generated_case(tag, form) {
            format!("a pattern takes the second result of `{}`", form.sort)
        } else if target.successor(tag, form).is_some() {
            format!(
                "its fields differ in `{}`, and no case such as `Expr(e) as Atom` makes them fit",
                target.name
            )
        } else if target.present().any(|(_, other)| other.name == form.name) {
            format!("`{}` declares its own form of that name", target.name)
        } else {
            format!("not in `{}`", target.name)
        }
    }
}
