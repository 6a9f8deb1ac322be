//! `rewrite!` and `try_rewrite!`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, LitBool, Token};

use crate::cases::Cases;
use crate::definition::{Definition, with_definitions};
use crate::rewriter::{Caller, Rewriter};
use crate::signature::Signature;

pub struct Rewrite {
    node: Expr,
    signature: Signature,
    cases: Cases,
}

impl Parse for Rewrite {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let node = input.parse()?;
        input.parse::<Token![,]>()?;
        Ok(Rewrite { node, signature: input.parse()?, cases: input.parse()? })
    }
}

/// With whether it may refuse the node.
pub struct WithLanguages(Definition, Definition, LitBool, Rewrite);

impl Parse for WithLanguages {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(WithLanguages(input.parse()?, input.parse()?, input.parse()?, input.parse()?))
    }
}

pub fn find_languages(tokens: TokenStream, refuses: bool) -> syn::Result<TokenStream> {
    let Signature { source, target, traits, context, .. } = syn::parse2::<Rewrite>(tokens.clone())?.signature;
    if let Some(word) = traits.first().or(context.as_ref().map(|context| &context.keyword)) {
        return Err(Error::new(word.span(), format!("only a `pass!` can say `{word}`")));
    }
    Ok(with_definitions(&[&source, &target], "rewrite_with_languages", &quote!(#refuses #tokens)))
}

pub fn expand(WithLanguages(from, to, refuses, rewrite): WithLanguages) -> syn::Result<TokenStream> {
    let Rewrite { node, signature, cases } = &rewrite;
    let caller = if refuses.value { Caller::TryRewrite } else { Caller::Rewrite };
    let code =
        Rewriter::with((&from, &to), signature, cases, caller, |rewriter| rewriter.run(&quote!(#node)))?;
    Ok(if refuses.value { quote!(::passmill_framework::private::refusable(|| #code)) } else { code })
}
