//! The constructors that build a form in whichever language their caller works in.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::definition::{Definition, Form, Type};

pub fn generic_constructors(language: &Definition) -> TokenStream {
    let forms = language.present().filter(|(_, form)| !language.is_ambiguous(form));
    let constructors = forms.map(|(tag, form)| constructor(language, tag, form));
    quote! {
        /// Constructors for any language that has the form. With one that lacks it, the build fails.
        #[allow(dead_code, clippy::too_many_arguments)]
        pub mod generic {
            use ::passmill_framework::{Branch, Field, Has, Lang};
            use super::forms;
            #(#constructors)*
        }
    }
}

fn constructor(language: &Definition, tag: u16, form: &Form) -> TokenStream {
    let (name, descriptor) = (format_ident!("{}", form.constructor_name()), format_ident!("FORM_{tag}"));
    let others = form.fields.iter().flat_map(|field| field.ty.names());
    let others = others.filter(|&sort| language.has_sort(sort) && sort != form.sort);
    let others = BTreeSet::from_iter(others).into_iter().map(shape);
    let (parameters, values): (Vec<_>, Vec<_>) = (form.fields.iter().enumerate())
        .map(|(at, field)| {
            let (name, ty) = (format_ident!("field{at}"), field_type(language, form, &field.ty));
            match &field.ty {
                Type::List(element) => {
                    let element = field_type(language, form, element);
                    (quote!(#name: impl IntoIterator<Item = #element>), quote!(<#ty>::from_iter(#name)))
                }
                _ => (quote!(#name: #ty), quote!(#name)),
            }
        })
        .unzip();
    let (own, doc) = (shape(&form.sort), format!("The form `{}`.", form.name));
    let lacks = format!("the language has no `{}`", form.name);
    quote! {
        #[doc = #doc]
        #[inline]
        pub fn #name<Built: Branch<Shape = #own>>(#(#parameters),*) -> Built where #(Built::Lang: Has<#others>,)* {
            const { assert!(<Built::Lang as Lang>::LANGUAGE.has(&forms::#descriptor), #lacks) };
            Built::from_raw(<Built::Lang as Lang>::LANGUAGE.build(&forms::#descriptor, &[#(Field::encode(#values)),*]))
        }
    }
}

fn shape(sort: &str) -> TokenStream {
    let shape = format_ident!("{sort}Shape");
    quote!(forms::#shape)
}

fn field_type(language: &Definition, form: &Form, ty: &Type) -> TokenStream {
    language.rust_type_with(ty, &quote!(super), &|sort| match shape(sort) {
        _ if sort == form.sort => quote!(Built),
        shape => quote!(<Built::Lang as Has<#shape>>::Field),
    })
}
