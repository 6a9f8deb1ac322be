//! `pass!`: a rewrite of each item, as a named value.

use heck::ToKebabCase;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Ident, PatType, Token, Visibility, parenthesized, token};

use crate::cases::{Cases, any_token, hidden, may_refuse, visible};
use crate::declaration::doc_text;
use crate::definition::{Definition, with_definitions};
use crate::rewriter::{Caller, Rewriter};
use crate::signature::{Context, Signature};

/// `/// description`, then `pub fn name(parameters): source -> target, options { cases }`
pub struct Declaration {
    docs: Vec<Attribute>,
    visibility: Visibility,
    name: Ident,
    parameters: Punctuated<PatType, Token![,]>,
    signature: Signature,
    cases: Cases,
}

impl Parse for Declaration {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (docs, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        input.parse::<Token![fn]>()?;
        let (name, mut parameters) = (input.parse()?, Punctuated::new());
        if input.peek(token::Paren) {
            let list;
            parenthesized!(list in input);
            parameters = Punctuated::parse_terminated(&list)?;
        }
        input.parse::<Token![:]>()?;
        Ok(Declaration {
            docs,
            visibility,
            name,
            parameters,
            signature: input.parse()?,
            cases: input.parse()?,
        })
    }
}

pub struct WithLanguages(Definition, Definition, Declaration);

impl Parse for WithLanguages {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(WithLanguages(input.parse()?, input.parse()?, input.parse()?))
    }
}

pub fn find_languages(tokens: TokenStream) -> syn::Result<TokenStream> {
    let Declaration { docs, name, signature, .. } = syn::parse2(tokens.clone())?;
    if doc_text(&docs).is_empty() {
        return Err(Error::new(name.span(), "a pass needs a doc comment, which describes it to its users"));
    }
    Ok(with_definitions(&[&signature.source, &signature.target], "pass_with_languages", &tokens))
}

pub fn expand(WithLanguages(from, to, declaration): WithLanguages) -> syn::Result<TokenStream> {
    let Declaration { docs, visibility, name, parameters, signature, cases } = &declaration;
    let Signature { source, target, traits, context, .. } = signature;
    let (private, item) = (quote!(::passmill_framework::private), visible("item", source));
    let (is_several, code, sought) =
        Rewriter::with((&from, &to), signature, cases, Caller::Pass, |rewriter| {
            let is_several = rewriter.gives_several_items()?;
            Ok((is_several, rewriter.run_item(&item, is_several)?, rewriter.sought()?))
        })?;
    // The module's own names hide the target's constructors, but those hide the source's.
    let is_replaced = |name: &Ident| {
        from.name != to.name && from.present().any(|(_, form)| name == &form.constructor_name())
    };
    let (replaced, fallbacks): (Vec<_>, Vec<_>) =
        declaration.constructors(&to).into_iter().partition(is_replaced);
    let code = quote!({
        #[allow(unused_imports)]
        use #target::{#(#replaced),*};
        #code
    });
    let refuses = signature.until_fixed.is_some() || may_refuse(&cases.tokens);
    let items = if is_several { code.clone() } else { quote!([#code]) };
    let outcome = match refuses {
        true => quote!(#private::refusable(|| #items)),
        false => quote!(::core::result::Result::Ok(#items)),
    };
    let (flag, description) = (name.to_string().to_kebab_case(), doc_text(docs));
    let (pass, item, program) =
        (quote!(::passmill_framework::Pass), quote!(#item: #source::Root), hidden("program"));
    let made = match context {
        None if !is_several && !refuses => quote!(#pass::each_item(#flag, #description, move |#item| #code)),
        None => {
            quote!(#pass::with_context(#flag, #description, |_| (), move |#item, _| #outcome))
        }
        Some(Context { pattern, is_split, function, .. }) => {
            // The context and the cases each keep the arguments that they use.
            let text = cases.tokens.to_string();
            let is_shared = |name: &&Ident| text.contains(&name.to_string()) && mentions(function, name);
            let shared = declaration.arguments().filter(is_shared);
            let is_borrowed = mentions(pattern, &Ident::new("ref", name.span()));
            let (context, constructor) = match (is_split, is_borrowed) {
                (true, _) => (quote!(#pattern), "jobs"),
                (false, true) => (quote!(&#pattern), "lending_context"),
                (false, false) => (quote!(#pattern), "with_context"),
            };
            let constructor = Ident::new(constructor, function.span());
            let function = quote_spanned!(function.span()=> #private::of_program::<#source::Root, _>(#program, #function));
            let function = quote!({ #(let #shared = ::core::clone::Clone::clone(&#shared);)* move |#program| #function });
            quote!(#pass::#constructor(#flag, #description, #function, move |#item, #context| #outcome))
        }
    };
    let sought = sought.filter(|_| cases.only_defines()).into_iter();
    let (arguments, passed) = (Vec::from_iter(declaration.arguments()), hidden("arguments"));
    Ok(quote! {
        #(#docs)*
        #visibility fn #name(#parameters) -> #pass<#source::Root, #target::Root> {
            #[allow(unused_imports)]
            use #target::{#(#fallbacks),*};
            let #passed = (#(#arguments,)*);
            {
                #[allow(unused_imports)]
                use self::*;
                let (#(#arguments,)*) = #passed;
                #made #(.seeking(&#sought))* #(.#traits())*
            }
        }
    })
}

fn mentions(code: &impl ToTokens, name: &Ident) -> bool {
    any_token(code.to_token_stream(), &mut |token| matches!(token, TokenTree::Ident(other) if other == name))
}

impl Declaration {
    fn arguments(&self) -> impl Iterator<Item = &Ident> {
        self.parameters.iter().filter_map(|parameter| match &*parameter.pat {
            syn::Pat::Ident(name) => Some(&name.ident),
            _ => None,
        })
    }

    /// Those of the target that the cases name, unless the pass has a variable or function of that name.
    fn constructors(&self, target: &Definition) -> Vec<Ident> {
        let mut words = std::collections::HashSet::new();
        any_token(self.cases.tokens.clone(), &mut |token| {
            words.insert(token.to_string());
            false
        });
        let context = self.signature.context.as_ref().map(|context| &context.pattern);
        let is_free =
            |name: &Ident| name != "item" && !mentions(&self.parameters, name) && !mentions(&context, name);
        let forms = target.present().filter(|(_, form)| words.contains(&form.constructor_name()));
        let forms = forms.filter(|(_, form)| !target.is_ambiguous(form));
        let place = self.signature.target.span();
        forms.map(|(_, form)| Ident::new(&form.constructor_name(), place)).filter(is_free).collect()
    }
}
