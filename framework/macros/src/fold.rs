//! `fold!`: cases become the hook of a collector record.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Path, Token};

use crate::cases::{Alternative, Cases, Subject, hidden, visible};
use crate::definition::{Definition, with_definitions};
use crate::held::Side;
use crate::hook::{Hook, form_set};
use crate::pattern::Slot;

/// `node, default, compose, language { cases }`
pub struct Fold {
    node: Expr,
    default: Expr,
    compose: Expr,
    module: Path,
    cases: Cases,
}

impl Parse for Fold {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let argument = || input.parse().and_then(|value| input.parse::<Token![,]>().map(|_| value));
        Ok(Fold {
            node: argument()?,
            default: argument()?,
            compose: argument()?,
            module: input.call(Path::parse_mod_style)?,
            cases: input.parse()?,
        })
    }
}

pub struct WithLanguage(Definition, Fold);

impl Parse for WithLanguage {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(WithLanguage(input.parse()?, input.parse()?))
    }
}

pub fn find_language(tokens: TokenStream) -> syn::Result<TokenStream> {
    Ok(with_definitions(&[&syn::parse2::<Fold>(tokens.clone())?.module], "fold_with_language", &tokens))
}

pub fn expand(WithLanguage(language, fold): WithLanguage) -> syn::Result<TokenStream> {
    let Fold { node, default, compose, module, cases } = &fold;
    cases.check_plain()?;
    let outcome = |Alternative { case, .. }: &Alternative, _| {
        case.check_marker("stop")?;
        let stop = case.marker.is_some();
        let value = match (&case.body, stop) {
            (None, true) => quote!(::core::option::Option::None),
            _ => case.body().map(|body| quote!(::core::option::Option::Some(#body)))?,
        };
        let found =
            quote!(::core::option::Option::Some(::passmill_framework::Found { value: #value, stop: #stop }));
        Ok((case.guard.clone(), found))
    };
    let (raw, tag, words, env) = (hidden("raw"), hidden("tag"), hidden("words"), visible("env", module));
    let source = Side { language: &language, module };
    let alternatives =
        cases.cases.iter().map(|case| case.resolve(&language)).collect::<syn::Result<Vec<_>>>()?;
    let (forms, hook) = Hook {
        source,
        alternatives: alternatives.iter().flatten().collect(),
        fields: &|_, form| form.fields.iter().map(|field| Slot::new(source.held(&field.ty), None)).collect(),
        whole: &|sort| (Slot::new(source.held(&sort.into()), None), quote!(#raw.word())),
        total: &|_| false,
        takes_included: true,
        outcome: &outcome,
    }
    .expand()?;
    let giving = alternatives.iter().flatten().filter(|alternative| alternative.case.body.is_some());
    let sought = giving.flat_map(|alternative| match alternative.subject {
        Subject::Form(tag, _) => vec![tag],
        Subject::Sort(sort) => language.members(sort).map(|(tag, _)| tag).collect(),
    });
    let (forms, sought, bind) =
        (form_set(&forms), form_set(&Vec::from_iter(sought)), cases.bind_hook(Expr::clone)?);
    Ok(quote! {
        ::passmill_framework::Collector::<#module::Lang, _, _, _>::new(#bind, #forms, |#raw, #tag, #words, #env| {
            let _ = (#raw, #words, #env);
            #hook
        })
        .seeking(#sought)
        .run(#node, #default, #compose)
    })
}
