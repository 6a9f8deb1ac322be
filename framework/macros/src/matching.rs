//! `cases!`: a `match` on one node, with nested patterns.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Pat, Path, Token};

use crate::cases::{Cases, Head, hidden};
use crate::definition::{Definition, with_definitions};
use crate::held::{Held, Side};
use crate::hook::arm;
use crate::pattern::{Bindings, Scope, Shape};

/// `node, language { cases }`, or `language::Sort` to say which sort the node is of.
pub struct Match {
    node: Expr,
    module: Path,
    sort: Option<Ident>,
    cases: Cases,
}

impl Parse for Match {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let node = input.parse()?;
        input.parse::<Token![,]>()?;
        let mut module = input.call(Path::parse_mod_style)?;
        let last = module.segments.last().map(|last| last.ident.clone());
        let sort =
            last.filter(|last| module.segments.len() > 1 && last.to_string().starts_with(char::is_uppercase));
        if sort.is_some() {
            module.segments.pop();
            module.segments.pop_punct();
        }
        Ok(Match { node, module, sort, cases: input.parse()? })
    }
}

pub struct WithLanguage(Definition, Match);

impl Parse for WithLanguage {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(WithLanguage(input.parse()?, input.parse()?))
    }
}

pub fn find_language(tokens: TokenStream) -> syn::Result<TokenStream> {
    Ok(with_definitions(&[&syn::parse2::<Match>(tokens.clone())?.module], "cases_with_language", &tokens))
}

pub fn expand(WithLanguage(language, written): WithLanguage) -> syn::Result<TokenStream> {
    let Match { node, module, cases, .. } = &written;
    cases.check_plain()?;
    if let Some(case) =
        cases.bind.iter().chain(&cases.cases).find(|case| case.marker.is_some()).or(cases.bind.as_ref())
    {
        return Err(Error::new_spanned(
            &case.alternatives[0],
            "`cases!` matches one node, and does not descend",
        ));
    }
    let side = Side { language: &language, module };
    let sort = written.sort(&language)?;
    let (mut shape, mut scope) = (Shape::new(Held::Node(side, sort.to_owned())), Scope::default());
    for pattern in cases.cases.iter().flat_map(|case| &case.alternatives) {
        shape.lower(pattern, &mut Bindings::default(), &mut scope)?;
    }
    let mut arms = TokenStream::new();
    for case in &cases.cases {
        let (mut lowered, body) = (Vec::new(), case.body()?);
        for pattern in &case.alternatives {
            let mut bindings = Bindings::default();
            lowered.push((shape.lower(pattern, &mut bindings, &mut scope)?, bindings));
        }
        for group in lowered.chunk_by(|(_, left), (_, right)| left.agrees_with(right)) {
            let patterns = group.iter().map(|(pattern, _)| pattern);
            arms.extend(arm(patterns, &group[0].1, case.guard.as_ref(), &quote!(#body)));
        }
    }
    scope.names_every_form = !written.has_catch_all();
    let widened = match language.included(sort).next() {
        Some(_) => quote_spanned!(node.span()=> ::core::convert::Into::into(#node)),
        None => quote!(#node),
    };
    let (sort, word, origin) = (side.sort(sort), hidden("word"), hidden("_origin"));
    let (decoded, declarations) = (shape.decode(quote!(#word), &mut scope), scope.declarations);
    let case = Ident::new("__case", node.span());
    let encoded = quote_spanned!(node.span()=> <#sort as ::passmill_framework::Field>::encode(#widened));
    Ok(quote!({
        let #word = #encoded;
        let #origin = ::passmill_framework::origin::matching(
            <#module::Lang as ::passmill_framework::Lang>::LANGUAGE,
            ::passmill_framework::Raw::from_word(#word),
        );
        #declarations
        #[allow(clippy::manual_range_patterns)]
        let #case = #decoded;
        #[allow(irrefutable_let_patterns)]
        match #case { #arms }
    }))
}

impl Match {
    fn has_catch_all(&self) -> bool {
        self.cases.cases.iter().any(|case| heads(&case.alternatives[0]).is_empty())
    }

    /// The narrowest sort that has all that the patterns name, or with a catch-all the widest.
    fn sort<'a>(&self, language: &'a Definition) -> syn::Result<&'a str> {
        if let Some(name) = &self.sort {
            return language.find_sort(name);
        }
        let mut sorts: Vec<&str> = language.sorts().collect();
        for head in self.cases.cases.iter().flat_map(|case| &case.alternatives).flat_map(heads) {
            let has = |sort: &&str| {
                let is_included = head.name != sort && language.is_within(&head.name.to_string(), sort);
                is_included || language.members(sort).any(|(_, form)| head.names(form))
            };
            if !sorts.iter().any(has) {
                head.subject(language)?;
                return Err(Error::new(head.name.span(), "the cases must be of one sort"));
            }
            sorts.retain(has);
        }
        let is_best = |sort: &&str| match self.has_catch_all() {
            true => sorts.iter().all(|other| language.is_within(other, sort)),
            false => sorts.iter().all(|other| language.is_within(sort, other)),
        };
        let message = "say which sort the node is of, as in `language::Sort`";
        sorts.iter().copied().find(is_best).ok_or_else(|| Error::new_spanned(&self.module, message))
    }
}

fn heads(pattern: &Pat) -> Vec<Head<'_>> {
    match pattern {
        Pat::Ident(name) if let Some((_, inner)) = &name.subpat => heads(inner),
        Pat::Paren(inner) => heads(&inner.pat),
        Pat::Or(or) => or.cases.iter().flat_map(heads).collect(),
        _ => Head::of(pattern).into_iter().collect(),
    }
}
