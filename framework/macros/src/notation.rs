//! `as ".."` after a form, or after a pattern for some of its nodes.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Error, Ident, Lit, LitInt, LitStr, Pat, PatLit, Token};

use crate::definition::{Definition, Form, Type};
use crate::template::{Template, Value, find_value, is_enum};

/// What follows `as`.
#[derive(Clone)]
pub struct Reading {
    template: LitStr,
    /// `left 5` and the like, or `by op`.
    precedence: Option<(Ident, TokenTree)>,
}

/// A line with a notation.
pub struct Notation {
    pub form: Ident,
    /// None on the form's own declaration.
    pub pattern: Option<Pat>,
    pub reading: Reading,
}

impl Parse for Reading {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        input.parse::<Token![as]>()?;
        let (template, word) = (input.parse()?, input.parse::<Option<Ident>>()?);
        let Some(word) = word else { return Ok(Reading { template, precedence: None }) };
        match word.to_string().as_str() {
            "left" | "right" | "nonassoc" => {
                let level = input.fork().parse::<LitInt>().ok();
                if level.as_ref().is_none_or(|level| !matches!(level.base10_parse::<u8>(), Ok(1..))) {
                    let span = level.map_or(word.span(), |level| level.span());
                    return Err(Error::new(span, format!("`{word}` takes a level from 1 to 255")));
                }
            }
            "by" if input.peek(Ident) || input.peek(LitInt) => {}
            "by" => return Err(Error::new(word.span(), "`by` takes the field that holds the operator")),
            _ => return Err(Error::new(word.span(), "expected `left`, `right`, `nonassoc` or `by`")),
        }
        Ok(Reading { template, precedence: Some((word, input.parse()?)) })
    }
}

impl Reading {
    pub fn span(&self) -> Span {
        self.template.span()
    }
}

/// A language's own notations, in the order that they are tried: a form's declaration comes after its patterns.
pub fn notations<'a>(
    language: &Definition,
    written: impl Iterator<Item = (&'a Ident, &'a Notation)>,
) -> syn::Result<TokenStream> {
    let (mut written, mut covered, mut tables) = (Vec::from_iter(written), Vec::new(), Vec::new());
    written.sort_by_key(|(_, notation)| notation.pattern.is_none());
    for (sort, notation @ Notation { form: name, .. }) in written {
        let Some((tag, form)) = language.named(name).find(|(_, form)| *sort == form.sort) else {
            return Err(Error::new(name.span(), format!("`{sort}` has no form `{name}` to give a notation")));
        };
        if covered.contains(&tag) {
            let message = format!("this is never used, as another notation takes every `{name}`");
            return Err(Error::new(notation.reading.span(), message));
        }
        let mut patterns = Patterns { language, values: Vec::new(), spans: Vec::new(), is_total: true };
        let fields = patterns.outermost(notation.pattern.as_ref(), form)?;
        covered.extend(patterns.is_total.then_some(tag));
        tables.push(patterns.table(notation, (tag, form), fields)?);
    }
    Ok(quote!({
        #[allow(unused_imports)]
        use ::passmill_framework::notation as n;
        &[#(#tables),*]
    }))
}

struct Patterns<'a> {
    language: &'a Definition,
    values: Vec<Value<'a>>,
    /// Where a pattern names each of those.
    spans: Vec<Span>,
    is_total: bool,
}

impl<'a> Patterns<'a> {
    fn table(
        &self,
        notation: &Notation,
        (tag, form): (u16, &Form),
        fields: TokenStream,
    ) -> syn::Result<TokenStream> {
        let Reading { template: text, precedence } = &notation.reading;
        let mut template = Template::new(self.language, &self.values);
        let shape = template.read(&text.value(), &form.sort, precedence.is_some());
        let shape = shape.map_err(|message| Error::new(text.span(), message))?;
        if let Some(unused) = (0..self.spans.len()).find(|&at| !template.shows(at)) {
            let message = format!("no hole shows `{}`; `_` leaves a field out", self.values[unused].names[0]);
            return Err(Error::new(self.spans[unused], message));
        }
        let binding = match (precedence, shape.operands) {
            (Some((word, _)), _) if shape.is_closed => {
                return Err(Error::new(word.span(), "what starts and ends with text needs no precedence"));
            }
            (Some((word, field)), _) if word == "by" => self.by(field)?,
            (Some((word, level)), _) => quote!(Fixed(n::Precedence::#word(#level))),
            _ if shape.is_transparent => quote!(Transparent),
            (None, (false, false)) => quote!(Closed),
            (None, (true, false)) => quote!(Fixed(n::Precedence::left(0))),
            (None, (false, true)) => quote!(Fixed(n::Precedence::right(0))),
            (None, (true, true)) => quote!(Fixed(n::Precedence::nonassoc(0))),
        };
        let pattern = notation.pattern.as_ref().map(|pattern| as_written(&notation.form, pattern));
        let precedence = precedence.as_ref().map(|(word, level)| format!(" {word} {level}"));
        let written = format!(
            "{} as {:?}{}",
            pattern.unwrap_or_default(),
            text.value(),
            precedence.unwrap_or_default()
        );
        let (holes, is_total, pieces) = (template.holes(), self.is_total, shape.pieces);
        let (is_prefix, is_multiline) = (shape.is_prefix, text.value().contains('\n'));
        Ok(quote!(n::Notation {
            tag: #tag, fields: #fields, is_total: #is_total, pieces: &[#pieces], holes: &[#(#holes),*],
            binding: n::Binding::#binding, is_prefix: #is_prefix, is_multiline: #is_multiline, written: #written,
        }))
    }

    fn by(&self, field: &TokenTree) -> syn::Result<TokenStream> {
        let at = find_value(&self.values, &field.to_string()).map_err(|why| Error::new(field.span(), why))?;
        if !is_enum(self.language, self.values[at].ty) {
            return Err(Error::new(field.span(), "`by` takes a field that holds an enum of `terminal!`"));
        }
        let (ty, at) = (self.language.rust_type(self.values[at].ty, &quote!(self)), at as u8);
        let is_complete = quote!(::passmill_framework::private::has_precedences::<#ty>());
        let check = quote_spanned!(field.span()=>
            assert!(#is_complete, "each case of this enum needs a precedence, as in `Add as \"+\" left 5`")
        );
        Ok(quote!(By({ #check; #at })))
    }

    fn outermost(&mut self, pattern: Option<&Pat>, form: &'a Form) -> syn::Result<TokenStream> {
        if let Some(pattern) = pattern {
            return self.fields(pattern, form);
        }
        for (at, field) in form.fields.iter().enumerate() {
            let names = [field.name.clone(), at.to_string()].into_iter().filter(|name| !name.is_empty());
            self.values.push(Value { names: names.collect(), ty: &field.ty });
        }
        Ok(quote!(n::EACH_FIELD))
    }

    fn fields(&mut self, pattern: &Pat, form: &'a Form) -> syn::Result<TokenStream> {
        let written =
            if let Pat::TupleStruct(tuple) = pattern { Vec::from_iter(&tuple.elems) } else { vec![] };
        let (count, rest) = (form.fields.len(), written.iter().position(|it| matches!(it, Pat::Rest(_))));
        if rest.map_or(written.len() != count, |_| written.len() > count + 1) {
            let message = format!("`{}` has {count} field{}", form.name, if count == 1 { "" } else { "s" });
            return Err(Error::new_spanned(pattern, message));
        }
        let field = |at: usize| match rest {
            Some(rest) if at >= rest => (at + written.len()).checked_sub(count).filter(|at| *at > rest),
            _ => Some(at),
        };
        let patterns = form.fields.iter().enumerate().map(|(at, declared)| {
            field(at).map_or(Ok(quote!(n::Pattern::Any)), |at| self.pattern(written[at], &declared.ty))
        });
        let patterns = patterns.collect::<syn::Result<Vec<_>>>()?;
        Ok(quote!(&[#(#patterns),*]))
    }

    fn pattern(&mut self, pattern: &Pat, ty: &'a Type) -> syn::Result<TokenStream> {
        let refuse = |message: &str| Err(Error::new_spanned(pattern, message));
        let head = match pattern {
            Pat::Wild(_) => return Ok(quote!(n::Pattern::Any)),
            Pat::Paren(inner) => return self.pattern(&inner.pat, ty),
            Pat::Ident(name) if !name.ident.to_string().starts_with(char::is_uppercase) => {
                if find_value(&self.values, &name.ident.to_string()).is_ok() {
                    return refuse(&format!("this pattern already has a `{}`", name.ident));
                }
                self.values.push(Value { names: vec![name.ident.to_string()], ty });
                self.spans.push(name.ident.span());
                let inner = name.subpat.as_ref().map(|(_, inner)| self.pattern(inner, ty));
                let inner = inner.unwrap_or(Ok(quote!(n::Pattern::Any)))?;
                return Ok(quote!(n::Pattern::Value(&#inner)));
            }
            Pat::Ident(name) => Some(&name.ident),
            Pat::TupleStruct(tuple) => tuple.path.get_ident(),
            _ => None,
        };
        self.is_total &= matches!(pattern, Pat::Tuple(_));
        match (pattern, ty, head) {
            (Pat::Or(or), ..) => {
                let known = self.values.len();
                let choices = self.each(or.cases.iter().map(|choice| (choice, ty)))?;
                match self.spans.get(known) {
                    Some(span) => Err(Error::new(*span, "name the whole choice, as in `x @ (A | B)`")),
                    None => Ok(quote!(n::Pattern::Either(#choices))),
                }
            }
            (Pat::Slice(list), Type::List(element), _) => {
                self.elements(list.elems.iter().map(|it| (it, &**element)))
            }
            (Pat::Tuple(tuple), Type::Tuple(parts), _) if tuple.elems.len() == parts.len() => {
                self.elements(tuple.elems.iter().zip(parts))
            }
            (Pat::Ident(_), Type::Optional(_), Some(head)) if head == "None" => {
                Ok(quote!(n::Pattern::Elements(&[])))
            }
            (Pat::TupleStruct(some), Type::Optional(element), Some(head))
                if head == "Some" && some.elems.len() == 1 =>
            {
                self.elements(some.elems.iter().map(|it| (it, &**element)))
            }
            (_, Type::Named(sort), Some(head)) if self.language.has_sort(sort) => {
                let Some((tag, form)) = self.language.members(sort).find(|(_, form)| *head == form.name)
                else {
                    return Err(Error::new(head.span(), format!("`{sort}` has no form `{head}`")));
                };
                let fields = self.fields(pattern, form)?;
                Ok(quote!(n::Pattern::Form(#tag, #fields)))
            }
            (Pat::Ident(_) | Pat::Lit(_) | Pat::Range(_), Type::Named(name), _)
                if !self.language.has_sort(name) =>
            {
                let ty = self.language.rust_type(ty, &quote!(self));
                let value = quote!(<#ty as ::passmill_framework::Field>::decode(word));
                let test = match pattern {
                    Pat::Ident(case) => quote!(::core::matches!(#value, #ty::#case)),
                    Pat::Lit(PatLit { lit: Lit::Str(text), .. }) => {
                        quote_spanned!(text.span()=> #value == #text.into())
                    }
                    _ => quote!(::core::matches!(#value, #pattern)),
                };
                Ok(quote!(n::Pattern::Terminal(|word| #test)))
            }
            _ => refuse("this pattern does not fit its field"),
        }
    }

    fn elements<'p>(&mut self, parts: impl Iterator<Item = (&'p Pat, &'a Type)>) -> syn::Result<TokenStream> {
        self.each(parts).map(|parts| quote!(n::Pattern::Elements(#parts)))
    }

    fn each<'p>(&mut self, parts: impl Iterator<Item = (&'p Pat, &'a Type)>) -> syn::Result<TokenStream> {
        let parts = parts.map(|(pattern, ty)| self.pattern(pattern, ty)).collect::<syn::Result<Vec<_>>>()?;
        Ok(quote!(&[#(#parts),*]))
    }
}

fn as_written(form: &Ident, pattern: &Pat) -> String {
    let Pat::TupleStruct(tuple) = pattern else { return form.to_string() };
    let fields = tuple.paren_token.span.span().source_text().map(|fields| format!("{form}{fields}"));
    fields.unwrap_or_else(|| pattern.to_token_stream().to_string())
}
