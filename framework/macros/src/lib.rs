//! The macros of `passmill-framework`, which documents and re-exports them.
//!
//! A macro cannot look a language up, so each language leaves a `definition!` macro beside itself.
//! That hands a summary of its forms to a second stage, which does the work.

mod body;
mod cases;
mod coverage;
mod declaration;
mod definition;
mod delta;
mod fold;
mod generic;
mod held;
mod hook;
mod language;
mod matching;
mod notation;
mod pass;
mod pattern;
mod rewrite;
mod rewriter;
mod roles;
mod signature;
mod tables;
mod template;
mod translation;

use proc_macro::TokenStream;

fn expand<T: syn::parse::Parse>(
    input: TokenStream,
    stage: fn(T) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    syn::parse(input).and_then(stage).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro]
pub fn language(input: TokenStream) -> TokenStream {
    expand(input, language::find_parent)
}

#[doc(hidden)]
#[proc_macro]
pub fn language_with_parent(input: TokenStream) -> TokenStream {
    expand(input, language::extend)
}

#[proc_macro]
pub fn pass(input: TokenStream) -> TokenStream {
    expand(input, pass::find_languages)
}

#[doc(hidden)]
#[proc_macro]
pub fn pass_with_languages(input: TokenStream) -> TokenStream {
    expand(input, pass::expand)
}

#[proc_macro]
pub fn rewrite(input: TokenStream) -> TokenStream {
    expand(input, |tokens| rewrite::find_languages(tokens, false))
}

#[proc_macro]
pub fn try_rewrite(input: TokenStream) -> TokenStream {
    expand(input, |tokens| rewrite::find_languages(tokens, true))
}

#[doc(hidden)]
#[proc_macro]
pub fn rewrite_with_languages(input: TokenStream) -> TokenStream {
    expand(input, rewrite::expand)
}

#[proc_macro]
pub fn fold(input: TokenStream) -> TokenStream {
    expand(input, fold::find_language)
}

#[doc(hidden)]
#[proc_macro]
pub fn fold_with_language(input: TokenStream) -> TokenStream {
    expand(input, fold::expand)
}

#[proc_macro]
pub fn cases(input: TokenStream) -> TokenStream {
    expand(input, matching::find_language)
}

#[doc(hidden)]
#[proc_macro]
pub fn cases_with_language(input: TokenStream) -> TokenStream {
    expand(input, matching::expand)
}
