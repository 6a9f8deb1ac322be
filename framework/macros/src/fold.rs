//! `fold!`: cases become the hook of a collector record.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Ident, Path, Token};

use crate::cases::{Case, Cases, Hook, hidden, visible};
use crate::definition::{Definition, Form, with_definitions};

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
    let outcome = |case: &Case, _: &Ident| {
        case.check_marker("stop")?;
        let stop = case.marker.is_some();
        let value = match (&case.body, stop) {
            (None, true) => quote!(::core::option::Option::None),
            _ => case.body().map(|body| quote!(::core::option::Option::Some(#body)))?,
        };
        Ok(quote!(::core::option::Option::Some(::passmill_framework::Found { value: #value, stop: #stop })))
    };
    let source = (&language, module);
    let expand = |cases| Hook { source, fields: source, cases, total: &|_, _| false }.expand(&outcome);
    let (forms, hook) = expand(cases.cases.iter().collect())?;
    let giving = || cases.cases.iter().filter(|case| case.body.is_some());
    let (sought, _) = expand(giving().collect())?;
    // A set of forms holds too many, and would lead into long lists, such as a record's fields, that cannot matter.
    let fruitful =
        language.sorts_around(giving().map(|case| case.sort(&language)).collect::<syn::Result<_>>()?);
    let is_barren = |form: &Form| {
        !fruitful.contains(&form.sort) && form.fields.iter().any(|field| field.wrappers.starts_with('*'))
    };
    let barren: Vec<u16> =
        language.present().filter(|(_, form)| is_barren(form)).map(|(tag, _)| tag).collect();
    let forms = quote!(#forms.union(const { ::passmill_framework::FormSet::of(&[#(#barren),*]) }));
    let (raw, tag, words, env) = (hidden("raw"), hidden("tag"), hidden("words"), visible("env", module));
    let bind = cases.bind_hook()?;
    Ok(quote! {
        ::passmill_framework::Collector::<#module::Lang, _, _, _>::new(#bind, #forms, |#raw, #tag, #words, #env| {
            let _ = (#raw, #words, #env);
            if false #(|| #tag == #barren)* {
                return ::core::option::Option::Some(::passmill_framework::Found { value: ::core::option::Option::None, stop: true });
            }
            #hook
        })
        .seeking(#sought)
        .run(#node, #default, #compose)
    })
}
