//! The syntax of `language!`, and how a delta changes a definition.

use std::hash::{DefaultHasher, Hash, Hasher};

use heck::ToSnakeCase;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Error, Expr, ExprLit, Ident, Lit, Path, Token, braced, bracketed, parenthesized, token,
};

use crate::definition::{Definition, FieldType, Form};

const MOST_FIELDS: usize = 8;

pub struct Declaration {
    pub docs: Vec<Attribute>,
    pub name: Ident,
    pub parent: Option<Path>,
    /// Brings back every form that an ancestor removed.
    restores: bool,
    pub sorts: Vec<SortDelta>,
}

pub struct SortDelta {
    pub name: Ident,
    /// None drops the whole sort.
    changes: Option<Punctuated<Change, Token![,]>>,
}

enum Change {
    Remove(Ident),
    Add(NewForm),
}

pub struct NewForm {
    pub name: Ident,
    doc: String,
    pub fields: Vec<NewField>,
    pub smart: Option<Path>,
}

pub struct NewField {
    pub role: Role,
    wrappers: String,
    pub name: Ident,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    Binds,
    Scoped,
    Uses,
}

impl Declaration {
    /// The forms that this declaration adds, in the order of their tags.
    pub fn new_forms(&self) -> impl Iterator<Item = &NewForm> {
        self.sorts.iter().flat_map(|sort| sort.changes.iter().flatten()).filter_map(|change| match change {
            Change::Add(form) => Some(form),
            Change::Remove(_) => None,
        })
    }

    pub fn apply(&self, mut language: Definition, origin: u64) -> syn::Result<Definition> {
        language.name = self.name.to_string();
        if self.restores {
            self.restore(&mut language)?;
        }
        for sort in &self.sorts {
            sort.apply(&mut language, origin)?;
        }
        if language.sorts().is_empty() {
            return Err(Error::new(self.name.span(), "a language needs a form"));
        }
        for (_, form) in language.present() {
            let lost =
                |field: &&FieldType| language.ever_had_sort(&field.name) && !language.has_sort(&field.name);
            if let Some(FieldType { name: sort, .. }) = form.fields.iter().find(lost) {
                let place = self.sorts.iter().map(|delta| &delta.name).find(|name| *name == sort);
                let message = format!("`{sort}` has no forms left, but `{}` still holds one", form.name);
                return Err(Error::new(place.unwrap_or(&self.name).span(), message));
            }
        }
        self.check_names(&language)?;
        self.new_forms().try_for_each(|form| form.check_roles(&language))?;
        Ok(language)
    }

    /// Tells this declaration from every other, even from one of the same name in another module or crate.
    pub fn origin(&self, parent: &Definition) -> u64 {
        let (mut hasher, place) = (DefaultHasher::new(), self.name.span().unwrap());
        let package = ["CARGO_CRATE_NAME", "CARGO_PKG_VERSION"].map(|key| std::env::var(key).ok());
        (package, place.file(), place.line(), place.column(), parent.literal().value()).hash(&mut hasher);
        for form in self.new_forms() {
            form.name.hash(&mut hasher);
            form.fields.iter().for_each(|field| (&field.wrappers, &field.name).hash(&mut hasher));
        }
        hasher.finish()
    }

    /// The types and constructors share a module, where rustc would blame a clash on the whole macro.
    fn check_names(&self, language: &Definition) -> syn::Result<()> {
        let refuse =
            |name: &Ident, owner: &str| Err(Error::new(name.span(), format!("`{name}` is taken by {owner}")));
        for name in self.sorts.iter().map(|sort| &sort.name).chain([&self.name]) {
            if name == "Lang" || name == "Root" {
                return refuse(name, "a type that every language has");
            }
        }
        if language.has_sort(&language.name) {
            return refuse(&self.name, "a sort");
        }
        for NewForm { name, .. } in self.new_forms() {
            let constructor = name.to_string().to_snake_case();
            let first = language.present().find(|(_, form)| form.name.to_snake_case() == constructor);
            if let Some((_, other)) = first.filter(|(_, form)| *name != form.name) {
                return refuse(name, &format!("`{}`, whose constructor is `{constructor}` too", other.name));
            }
        }
        Ok(())
    }

    fn restore(&self, language: &mut Definition) -> syn::Result<()> {
        let mut names = std::collections::HashSet::new();
        for form in &mut language.forms {
            form.present = true;
            if !names.insert(form.name.clone()) {
                let message = format!("two ancestors declare a form `{}`; rename one", form.name);
                return Err(Error::new(self.name.span(), message));
            }
        }
        Ok(())
    }
}

impl SortDelta {
    fn apply(&self, language: &mut Definition, origin: u64) -> syn::Result<()> {
        let sort = self.name.to_string();
        let Some(changes) = &self.changes else {
            if !language.has_sort(&sort) {
                return Err(Error::new(self.name.span(), format!("there is no sort `{sort}` to remove")));
            }
            language.forms.iter_mut().filter(|form| form.sort == sort).for_each(|form| form.present = false);
            return Ok(());
        };
        for change in changes {
            match change {
                Change::Remove(name) => match language.find(name) {
                    Some((tag, form)) if form.sort == sort => {
                        language.forms[usize::from(tag)].present = false
                    }
                    _ => {
                        return Err(Error::new(
                            name.span(),
                            format!("`{sort}` has no form `{name}` to remove"),
                        ));
                    }
                },
                Change::Add(NewForm { name, doc, fields, .. }) => {
                    if let Some((_, form)) = language.find(name) {
                        return Err(Error::new(
                            name.span(),
                            format!("`{}` already has a form `{name}`", form.sort),
                        ));
                    }
                    let field_type = |field: &NewField| FieldType {
                        wrappers: field.wrappers.clone(),
                        name: field.name.to_string(),
                    };
                    language.forms.push(Form {
                        name: name.to_string(),
                        sort: sort.clone(),
                        origin,
                        present: true,
                        fields: fields.iter().map(field_type).collect(),
                        doc: doc.clone(),
                    });
                }
            }
        }
        Ok(())
    }
}

impl NewForm {
    fn check_roles(&self, language: &Definition) -> syn::Result<()> {
        if let Some(extra) = self.fields.get(MOST_FIELDS) {
            return Err(Error::new(extra.name.span(), format!("a form has at most {MOST_FIELDS} fields")));
        }
        let binds = self.fields.iter().any(|field| field.role == Role::Binds);
        for NewField { role, wrappers, name } in &self.fields {
            let is_sort = language.has_sort(&name.to_string());
            let message = match role {
                Role::Uses if name != "Name" || !wrappers.is_empty() => "`use` marks one `Name`",
                Role::Binds if name != "Name" && !is_sort => "`bind` marks names, or a sort that binds them",
                Role::Scoped if !is_sort => "`in` marks a sort",
                Role::Scoped if !binds => "`in` needs a field marked `bind` in the same form",
                _ => continue,
            };
            return Err(Error::new(name.span(), message));
        }
        Ok(())
    }
}

impl Parse for Declaration {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let docs = input.call(Attribute::parse_outer)?;
        let name = input.parse()?;
        let relation: Option<Ident> = input.parse()?;
        let parent = match &relation {
            Some(word) if word == "extends" || word == "restores" => Some(input.call(Path::parse_mod_style)?),
            Some(word) => return Err(Error::new(word.span(), "expected `extends`, `restores` or `{`")),
            None => None,
        };
        let body;
        braced!(body in input);
        let mut sorts = Vec::new();
        while !body.is_empty() {
            sorts.push(body.parse()?);
            body.parse::<Option<Token![,]>>()?;
        }
        Ok(Declaration {
            docs,
            name,
            parent,
            restores: relation.is_some_and(|word| word == "restores"),
            sorts,
        })
    }
}

impl Parse for SortDelta {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        input.call(Attribute::parse_outer)?;
        if input.parse::<Option<Token![-]>>()?.is_some() {
            return Ok(SortDelta { name: input.parse()?, changes: None });
        }
        let name = input.parse()?;
        let body;
        braced!(body in input);
        Ok(SortDelta { name, changes: Some(Punctuated::parse_terminated(&body)?) })
    }
}

impl Parse for Change {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let doc = doc_text(&input.call(Attribute::parse_outer)?);
        if input.parse::<Option<Token![-]>>()?.is_some() {
            return Ok(Change::Remove(input.parse()?));
        }
        input.parse::<Option<Token![+]>>()?;
        let name = input.parse()?;
        let mut fields = Vec::new();
        if input.peek(token::Paren) {
            let list;
            parenthesized!(list in input);
            fields.extend(Punctuated::<NewField, Token![,]>::parse_terminated(&list)?);
        }
        let smart = input.parse::<Option<Token![=>]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Change::Add(NewForm { name, doc, fields, smart }))
    }
}

impl Parse for NewField {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let word = input.fork().call(Ident::parse_any).map(|word| word.to_string());
        let role = match word.as_deref() {
            Ok("bind") => Role::Binds,
            Ok("in") => Role::Scoped,
            Ok("use") => Role::Uses,
            _ => Role::Plain,
        };
        if role != Role::Plain {
            input.call(Ident::parse_any)?;
        }
        let mut field = if input.peek(token::Bracket) {
            let element;
            bracketed!(element in input);
            let element: NewField = element.parse()?;
            NewField { role, wrappers: format!("*{}", element.wrappers), name: element.name }
        } else {
            NewField { role, wrappers: String::new(), name: input.parse()? }
        };
        if input.parse::<Option<Token![?]>>()?.is_some() {
            field.wrappers.insert(0, '?');
        }
        Ok(field)
    }
}

/// A doc comment as one line.
pub fn doc_text(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    };
    let lines: Vec<String> = attributes.iter().filter_map(line).collect();
    lines.iter().flat_map(|line| line.split_whitespace()).collect::<Vec<_>>().join(" ")
}
