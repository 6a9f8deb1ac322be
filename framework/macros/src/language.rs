//! What `language!` writes: a type for each sort, and a view and a constructor for each form.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Ident;
use syn::parse::{Parse, ParseStream, Parser};

use crate::declaration::Declaration;
use crate::definition::{Definition, Form, Type, with_definitions};
use crate::generic::generic_constructors;
use crate::tables::tables;

pub struct Extension(Definition, Declaration);

impl Parse for Extension {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let parent = input.parse()?;
        Declaration::parse(input, &parent).map(|declaration| Extension(parent, declaration))
    }
}

pub fn find_parent(tokens: TokenStream) -> syn::Result<TokenStream> {
    let (heading, _) = Declaration::heading.parse2(tokens.clone())?;
    match &heading.parent {
        Some(parent) => Ok(with_definitions(&[parent], "language_with_parent", &tokens)),
        None => {
            let parse = |input: ParseStream| Declaration::parse(input, &Definition::default());
            extend(Extension(Definition::default(), parse.parse2(tokens)?))
        }
    }
}

pub fn extend(Extension(parent, declaration): Extension) -> syn::Result<TokenStream> {
    let origin = declaration.origin(&parent);
    let (language, added) = declaration.apply(parent, origin)?;
    let Declaration { docs, name, .. } = &declaration;
    let tables = tables(&language, &declaration, &added, origin)?;
    let sorts = language.sorts().map(|sort| sort_type(&language, sort));
    let conversions = language.sorts().map(|sort| conversions(&language, sort));
    let constructors = language.present().map(|(tag, form)| constructor(&language, tag, form));
    let generic =
        (declaration.restores && declaration.sorts.is_empty()).then(|| generic_constructors(&language));
    let root = format_ident!("{}", language.root());
    let exported = format_ident!("__passmill_language_{name}_{origin:x}");
    let literal = language.literal();
    Ok(quote! {
        #(#docs)*
        pub enum #name {}
        /// This language.
        pub type Lang = #name;
        /// The sort of a program's items: the first that was declared.
        pub type Root = #root;
        /// Takes a node of a related language as one of this, which must have all of its forms, or it panics.
        #[track_caller]
        pub fn of<F: ::passmill_framework::Branch>(node: F) -> ::passmill_framework::In<Lang, F>
        where Lang: ::passmill_framework::Has<F::Shape> {
            ::passmill_framework::cast::<Lang, F>(node)
        }
        #tables
        #(#sorts)*
        #(#conversions)*
        #(#constructors)*
        #generic
        #[doc(hidden)]
        #[macro_export]
        macro_rules! #exported {
            ([$($next:tt)*] [] $($rest:tt)*) => { $($next)*! { #literal $($rest)* } };
            ([$($next:tt)*] $then:tt [] $($rest:tt)*) => { $($next)*! { $then [] #literal $($rest)* } };
        }
        #[doc(hidden)]
        pub use #exported as definition;
    })
}

fn sort_type(language: &Definition, name: &str) -> TokenStream {
    let (sort, view, shape) =
        (format_ident!("{name}"), format_ident!("{name}View"), format_ident!("{name}Shape"));
    let forms = || language.present().filter(|(_, form)| form.sort == name);
    let variants = forms().map(|(_, form)| {
        let (name, doc) = (format_ident!("{}", form.name), doc_or_name(form));
        let types = form.fields.iter().map(|field| language.rust_type(&field.ty, &quote!(self)));
        let fields = (!form.fields.is_empty()).then(|| quote!((#(#types),*)));
        quote!(#[doc = #doc] #name #fields)
    });
    let decodings = forms().map(|(tag, form)| {
        let name = format_ident!("{}", form.name);
        let count = form.fields.len();
        let words: Vec<Ident> = (0..count).map(|i| format_ident!("word{i}")).collect();
        match count {
            0 => quote!(#tag => #view::#name),
            _ => quote!(#tag => {
                let [#(#words),*] = node.fields::<#count>();
                #view::#name(#(::passmill_framework::Field::decode(#words)),*)
            }),
        }
    });
    let included: Vec<Ident> = language.included(name).map(|inner| format_ident!("{inner}")).collect();
    let tags = language.included(name).map(|inner| {
        let tags = language.members(inner).map(|(tag, _)| tag);
        quote!(#(#tags)|*)
    });
    quote! {
        ::passmill_framework::private::sort!(#sort, #name, forms::#shape, Lang);
        #[doc = concat!("The outermost form of a [`", #name, "`](struct@", #name, "), to match on.")]
        #[derive(Clone, Copy)]
        #[allow(clippy::enum_variant_names)]
        pub enum #view { #(#variants,)* #(#[doc = "A node of this included sort."] #included(#included),)* }
        #[allow(unused_imports, ambiguous_glob_reexports)]
        pub use #view::*;
        impl #sort {
            /// The outermost form, to match on.
            // Inlined, its match and the caller's become one.
            #[cfg_attr(not(debug_assertions), inline(always))]
            #[allow(clippy::manual_range_patterns)]
            pub fn view(self) -> #view {
                let node = self.raw.node();
                match node.tag() {
                    #(#decodings,)*
                    #(#tags => #view::#included(#included { raw: self.raw }),)*
                    tag => __LANGUAGE.refuse(tag),
                }
            }
        }
    }
}

/// `From` each sort and terminal that a sort includes, itself or through another.
fn conversions(language: &Definition, outer: &str) -> TokenStream {
    let (sort, mut code) = (format_ident!("{outer}"), TokenStream::new());
    let mut convert = |from: &str, raw: TokenStream| {
        let from = language.rust_type(&from.into(), &quote!(self));
        code.extend(quote! {
            impl ::core::convert::From<#from> for #sort {
                #[inline]
                fn from(included: #from) -> #sort { #sort { raw: #raw } }
            }
        });
    };
    for inner in language.sorts.iter().filter(|inner| inner.present && language.is_within(&inner.name, outer))
    {
        if inner.name != outer {
            convert(&inner.name, quote!(included.raw));
        }
        for (tag, form) in language
            .present()
            .filter(|(_, form)| form.sort == inner.name && inner.includes.contains(&form.name))
        {
            let descriptor = format_ident!("FORM_{tag}");
            convert(
                &form.name,
                quote!(__LANGUAGE.build(&forms::#descriptor, &[::passmill_framework::Field::encode(included)])),
            );
        }
    }
    code
}

/// A function of the module, or of the form's sort if another sort has a form of its name.
fn constructor(language: &Definition, tag: u16, form: &Form) -> TokenStream {
    let name = format_ident!("{}", form.constructor_name());
    let (sort, descriptor, doc) =
        (format_ident!("{}", form.sort), format_ident!("FORM_{tag}"), doc_or_name(form));
    let rust_type = |ty| language.rust_type(ty, &quote!(self));
    let (parameters, words): (Vec<_>, Vec<_>) = (form.fields.iter().enumerate())
        .map(|(i, field)| {
            let name = match field.name.as_str() {
                "" => format_ident!("{}{i}", field.ty.names()[0].to_snake_case()),
                name => format_ident!("{name}"),
            };
            let ty = rust_type(&field.ty);
            let (taken, value) = match &field.ty {
                Type::List(element) => {
                    let element = rust_type(element);
                    (quote!(impl IntoIterator<Item = #element>), quote!(<#ty>::from_iter(#name)))
                }
                Type::Named(sort) if language.includes_any(sort) => {
                    (quote!(impl Into<#ty>), quote!(Into::<#ty>::into(#name)))
                }
                _ => (ty, quote!(#name)),
            };
            (quote!(#name: #taken), quote!(::passmill_framework::Field::encode(#value)))
        })
        .unzip();
    let function = quote! {
        #[doc = #doc]
        #[inline]
        #[allow(dead_code, clippy::too_many_arguments, clippy::should_implement_trait, clippy::self_named_constructors)]
        pub fn #name(#(#parameters),*) -> #sort {
            #sort { raw: <Lang as ::passmill_framework::Lang>::build(&forms::#descriptor, &[#(#words),*]) }
        }
    };
    if language.is_ambiguous(form) { quote!(impl #sort { #function }) } else { function }
}

fn doc_or_name(form: &Form) -> String {
    if form.doc.is_empty() { format!("The form `{}`.", form.name) } else { form.doc.clone() }
}
