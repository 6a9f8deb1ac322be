//! The syntax of `language!`.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Error, Expr, ExprLit, Ident, Lit, Pat, Path, Token, braced, bracketed, parenthesized, token,
};

use crate::definition::{Definition, PRIMITIVES, Type};
use crate::notation::{Notation, Reading};

pub struct Declaration {
    pub docs: Vec<Attribute>,
    pub name: Ident,
    pub parent: Option<Path>,
    /// Brings back every form that an ancestor removed.
    pub restores: bool,
    pub sorts: Vec<SortDelta>,
}

pub struct SortDelta {
    pub name: Ident,
    /// None drops the whole sort.
    pub changes: Option<Vec<Change>>,
    pub notations: Vec<Notation>,
}

pub enum Change {
    Remove(Ident),
    Add(NewForm),
    Refine(NewForm),
    /// `..Atom`, with the form that wraps it should it be a terminal.
    Include(NewForm),
}

pub struct NewForm {
    pub name: Ident,
    pub doc: String,
    pub fields: Vec<NewField>,
    /// False after `-> !`.
    pub falls_through: bool,
    pub reading: Option<Reading>,
    pub smart: Option<Path>,
}

/// A field, or a part of a tuple.
pub struct NewField {
    pub name: Option<Ident>,
    pub role: Role,
    /// The word that gives the role.
    pub marker: Option<Ident>,
    pub ty: NewType,
}

pub enum NewType {
    Named(Ident),
    List(Box<NewType>),
    Optional(Box<NewType>),
    Tuple(Span, Vec<NewField>),
}

/// The variants are named as the framework's are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Plain,
    Bind,
    Def,
    In,
    Rec,
    Use,
    Set,
    BindLabel,
    DefLabel,
    Jump,
}

impl NewType {
    pub fn plain(&self) -> Type {
        match self {
            NewType::Named(name) => Type::Named(name.to_string()),
            NewType::List(element) => Type::List(element.plain().into()),
            NewType::Optional(element) => Type::Optional(element.plain().into()),
            NewType::Tuple(_, parts) => Type::Tuple(parts.iter().map(|part| part.ty.plain()).collect()),
        }
    }

    /// What is within its lists and options.
    pub fn element(&self) -> &NewType {
        match self {
            NewType::List(element) | NewType::Optional(element) => element.element(),
            _ => self,
        }
    }

    fn element_mut(&mut self) -> &mut NewType {
        match self {
            NewType::List(element) | NewType::Optional(element) => element.element_mut(),
            _ => self,
        }
    }

    pub fn span(&self) -> Span {
        match self {
            NewType::Named(name) => name.span(),
            NewType::List(element) | NewType::Optional(element) => element.span(),
            NewType::Tuple(span, _) => *span,
        }
    }
}

impl NewField {
    /// Itself, and the parts of its tuples.
    pub fn parts(&self) -> Vec<&NewField> {
        match self.ty.element() {
            NewType::Tuple(_, parts) => {
                [self].into_iter().chain(parts.iter().flat_map(NewField::parts)).collect()
            }
            _ => vec![self],
        }
    }

    pub fn has(&self, roles: &[Role]) -> bool {
        self.parts().iter().any(|part| roles.contains(&part.role))
    }
}

impl NewForm {
    pub fn has(&self, roles: &[Role]) -> bool {
        self.fields.iter().any(|field| field.has(roles))
    }
}

impl Declaration {
    /// All but its sorts, which are read once the parent is known.
    pub fn heading(input: ParseStream) -> syn::Result<(Declaration, TokenStream)> {
        let docs = input.call(Attribute::parse_outer)?;
        let name = input.parse()?;
        let relation: Option<Ident> = input.parse()?;
        let parent = match &relation {
            Some(word) if word == "extends" || word == "restores" => Some(input.call(Path::parse_mod_style)?),
            Some(word) => return Err(Error::new(word.span(), "expected `extends`, `restores` or `{`")),
            None => None,
        };
        let restores = relation.is_some_and(|word| word == "restores");
        Ok((Declaration { docs, name, parent, restores, sorts: Vec::new() }, input.parse()?))
    }

    pub fn parse(input: ParseStream, parent: &Definition) -> syn::Result<Declaration> {
        let (mut declaration, rest) = Declaration::heading(input)?;
        let read_sorts = |input: ParseStream| {
            let body;
            braced!(body in input);
            while !body.is_empty() {
                declaration.sorts.push(SortDelta::parse(&body, parent, declaration.restores)?);
                body.parse::<Option<Token![,]>>()?;
            }
            Ok(())
        };
        read_sorts.parse2(rest).map(|()| declaration)
    }
}

impl SortDelta {
    fn parse(input: ParseStream, parent: &Definition, restores: bool) -> syn::Result<Self> {
        input.call(Attribute::parse_outer)?;
        if input.parse::<Option<Token![-]>>()?.is_some() {
            return Ok(SortDelta { name: input.parse()?, changes: None, notations: Vec::new() });
        }
        let (name, mut changes, mut notations) = (input.parse::<Ident>()?, Vec::new(), Vec::new());
        let inherited = parent.forms.iter().filter(|form| name == form.sort && (form.present || restores));
        let mut known = Vec::from_iter(inherited.map(|form| form.name.clone()));
        let body;
        braced!(body in input);
        while !body.is_empty() {
            if let Some(form) = form_of_pattern(&body, &known) {
                let pattern = Some(body.call(Pat::parse_single)?);
                notations.push(Notation { form, pattern, reading: body.parse()? });
            } else {
                let change = body.parse()?;
                match &change {
                    Change::Remove(form) => known.retain(|other| form != other),
                    Change::Add(form) | Change::Refine(form) | Change::Include(form) => {
                        known.push(form.name.to_string());
                        let own = |reading| Notation { form: form.name.clone(), pattern: None, reading };
                        notations.extend(form.reading.clone().map(own));
                    }
                }
                changes.push(change);
            }
            if !body.is_empty() {
                body.parse::<Token![,]>()?;
            }
        }
        Ok(SortDelta { name, changes: Some(changes), notations })
    }
}

/// The form, if the next line is `Form(..) as` and declares nothing: the sort has it, or it starts with no type.
fn form_of_pattern(input: ParseStream, known: &[String]) -> Option<Ident> {
    let line = input.fork();
    let form: Ident = line.parse().ok()?;
    let fields = line.peek(token::Paren).then(|| line.parse::<Group>().ok()).flatten();
    let first = Vec::from_iter(fields.into_iter().flat_map(|fields| fields.stream()).take(2));
    let starts_with_variable = match &first[..] {
        [TokenTree::Ident(word), rest @ ..] if rest.iter().all(|next| next.to_string() == ",") => {
            let word = word.to_string();
            !word.starts_with(char::is_uppercase) && !PRIMITIVES.contains(&word.as_str())
        }
        _ => false,
    };
    (line.peek(Token![as]) && (starts_with_variable || known.contains(&form.to_string()))).then_some(form)
}

impl Parse for Change {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let doc = doc_text(&input.call(Attribute::parse_outer)?);
        if input.parse::<Option<Token![-]>>()?.is_some() {
            if input.peek(Token![..]) {
                return Err(input.error("an inclusion lasts as long as its sorts: remove one of those"));
            }
            return Ok(Change::Remove(input.parse()?));
        }
        let refines = input.parse::<Option<Token![~]>>()?.is_some();
        if !refines {
            input.parse::<Option<Token![+]>>()?;
        }
        if !refines && input.parse::<Option<Token![..]>>()?.is_some() {
            let name: Ident = input.parse()?;
            let field =
                NewField { name: None, role: Role::Plain, marker: None, ty: NewType::Named(name.clone()) };
            return Ok(Change::Include(NewForm {
                name,
                doc,
                fields: vec![field],
                falls_through: true,
                reading: input.peek(Token![as]).then(|| input.parse()).transpose()?,
                smart: None,
            }));
        }
        let (name, mut fields) = (input.parse()?, Vec::new());
        if input.peek(token::Paren) {
            let list;
            parenthesized!(list in input);
            fields.extend(Punctuated::<NewField, Token![,]>::parse_terminated(&list)?);
        } else if input.peek(token::Brace) {
            return Err(input.error("fields go in round brackets, named or not: `If(test: Expr, ..)`"));
        }
        let falls_through =
            input.parse::<Option<Token![->]>>()?.map(|_| input.parse::<Token![!]>()).transpose()?.is_none();
        let reading = input.peek(Token![as]).then(|| input.parse()).transpose()?;
        let smart = input.parse::<Option<Token![=>]>>()?.map(|_| input.parse()).transpose()?;
        let form = NewForm { name, doc, fields, falls_through, reading, smart };
        Ok(if refines { Change::Refine(form) } else { Change::Add(form) })
    }
}

impl Parse for NewField {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let name = match input.peek2(Token![:]) {
            true => Some(input.parse().and_then(|name| input.parse::<Token![:]>().map(|_| name))?),
            false => None,
        };
        let marker = starts_with_marker(input).then(|| input.call(Ident::parse_any)).transpose()?;
        let mut ty: NewType = input.parse()?;
        let Some(word) = &marker else { return Ok(NewField { name, role: Role::Plain, marker, ty }) };
        let is_label = matches!(ty.element(), NewType::Named(name) if name == "Label");
        let role = match (word.to_string().as_str(), is_label) {
            ("bind", true) => Role::BindLabel,
            ("def", true) => Role::DefLabel,
            ("use", true) => Role::Jump,
            ("bind", _) => Role::Bind,
            ("def", _) => Role::Def,
            ("use", _) => Role::Use,
            ("set", _) => Role::Set,
            ("in", _) => Role::In,
            ("rec", _) => Role::Rec,
            ("plain", _) => Role::Plain,
            _ => {
                return Err(Error::new(
                    word.span(),
                    "expected `bind`, `def`, `in`, `rec`, `use`, `set` or `plain`",
                ));
            }
        };
        if let Role::BindLabel | Role::DefLabel | Role::Jump = role {
            *ty.element_mut() = NewType::Named(Ident::new("Name", ty.span()));
        }
        Ok(NewField { name, role, marker, ty })
    }
}

fn starts_with_marker(input: ParseStream) -> bool {
    input.peek(Ident::peek_any)
        && (input.peek2(Ident) || input.peek2(token::Bracket) || input.peek2(token::Paren))
}

impl Parse for NewType {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let inside;
        let ty = if input.peek(token::Bracket) {
            bracketed!(inside in input);
            if starts_with_marker(&inside) {
                return Err(inside.error("mark the whole list, as in `bind [Name]`"));
            }
            NewType::List(Box::new(inside.parse()?))
        } else if input.peek(token::Paren) {
            let span = parenthesized!(inside in input).span.join();
            NewType::Tuple(
                span,
                Punctuated::<NewField, Token![,]>::parse_terminated(&inside)?.into_iter().collect(),
            )
        } else {
            NewType::Named(input.parse()?)
        };
        Ok(if input.parse::<Option<Token![?]>>()?.is_some() { NewType::Optional(ty.into()) } else { ty })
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
