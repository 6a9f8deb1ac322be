//! What `language!` writes: a type for each sort, a view and a constructor for each form, and
//! the tables that drive every traversal.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Ident;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;

use crate::declaration::{Declaration, NewForm, Role};
use crate::definition::{Definition, Form, PRIMITIVES, with_definitions};

pub struct Extension(Definition, Declaration);

impl Parse for Extension {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Extension(input.parse()?, input.parse()?))
    }
}

pub fn find_parent(tokens: TokenStream) -> syn::Result<TokenStream> {
    let declaration: Declaration = syn::parse2(tokens.clone())?;
    match &declaration.parent {
        Some(parent) => Ok(with_definitions(&[parent], "language_with_parent", &tokens)),
        None => extend(Extension(Definition::default(), declaration)),
    }
}

pub fn extend(Extension(parent, declaration): Extension) -> syn::Result<TokenStream> {
    let inherited = parent.forms.len();
    let origin = declaration.origin(&parent);
    let language = declaration.apply(parent, origin)?;
    let Declaration { docs, name, .. } = &declaration;
    let tables = tables(&language, &declaration, inherited);
    let sort_names = language.sorts();
    let sorts = sort_names.iter().map(|sort| sort_type(&language, sort));
    let constructors = language.present().map(|(tag, form)| constructor(&language, tag, form));
    let root = format_ident!("{}", sort_names[0]);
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
        #(#constructors)*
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

/// The `forms` module, which holds what descendants inherit, and the language's own table.
fn tables(language: &Definition, declaration: &Declaration, inherited: usize) -> TokenStream {
    let name = &language.name;
    let (old, new) = language.forms.split_at(inherited);
    let mut known: Vec<String> = PRIMITIVES.map(String::from).into();
    known.extend(old.iter().flat_map(|form| form.fields.iter().map(|field| field.name.clone())));
    known.extend(language.forms.iter().map(|form| form.sort.clone()));
    let mut terminals = Vec::new();
    for field in declaration.new_forms().flat_map(|form| &form.fields) {
        if !known.contains(&field.name.to_string()) {
            known.push(field.name.to_string());
            terminals.push(&field.name);
        }
    }
    let checks = terminals.iter().map(|terminal| {
        quote_spanned!(terminal.span()=> const _: () = ::passmill_framework::private::is_terminal::<#terminal>();)
    });
    let shapes = language.sorts().into_iter().filter(|sort| old.iter().all(|form| form.sort != *sort));
    let shapes = shapes.map(|sort| format_ident!("{sort}Shape"));
    let added = || (inherited..).zip(new).zip(declaration.new_forms());
    let descriptors = added().map(|((tag, form), written)| descriptor(language, tag, form, written));
    let smart = added().map(|((tag, form), written)| smart_adapter(language, tag, form, written));
    let statics = (0..language.forms.len()).map(|tag| format_ident!("FORM_{tag}"));
    let present = language.forms.iter().map(|form| form.present);
    let removed = (0u16..).zip(&language.forms).filter(|(_, form)| !form.present).map(|(tag, _)| tag);
    let with_role = |role: Role, set: TokenStream| {
        let own = added().filter(|(_, written)| written.fields.iter().any(|field| field.role == role));
        let own = own.map(|((tag, _), _)| tag as u16);
        let inherited = match declaration.parent {
            Some(_) => quote!(<__parent::Lang as ::passmill_framework::Lang>::LANGUAGE.#set),
            None => quote!(::passmill_framework::FormSet::EMPTY),
        };
        quote!(#inherited.union(::passmill_framework::FormSet::of(&[#(#own),*])))
    };
    let (variables, binders) =
        (with_role(Role::Uses, quote!(variables)), with_role(Role::Binds, quote!(binders)));
    let (import, inherit, parent) = match &declaration.parent {
        Some(path) => (
            quote!(use #path as __parent;),
            quote!(
                #[allow(unused_imports)]
                pub use super::__parent::forms::*;
            ),
            quote!(::core::option::Option::Some(<__parent::Lang as ::passmill_framework::Lang>::LANGUAGE)),
        ),
        None => (quote!(), quote!(), quote!(::core::option::Option::None)),
    };
    quote! {
        #import
        #(#checks)*
        #(#smart)*
        #[doc(hidden)]
        pub mod forms {
            #inherit
            #(pub type #terminals = super::#terminals;)*
            #(pub enum #shapes {})*
            #(#descriptors)*
        }
        static __LANGUAGE: ::passmill_framework::Language = ::passmill_framework::Language {
            name: #name,
            parent: #parent,
            forms: &[#(&forms::#statics),*],
            present: &[#(#present),*],
            removed: ::passmill_framework::FormSet::of(&[#(#removed),*]),
            variables: #variables,
            binders: #binders,
        };
        impl ::passmill_framework::Lang for Lang {
            const LANGUAGE: &'static ::passmill_framework::Language = &__LANGUAGE;
        }
    }
}

fn descriptor(language: &Definition, tag: usize, form: &Form, written: &NewForm) -> TokenStream {
    let Form { name, sort, doc, origin, .. } = form;
    let mask = |test: &dyn Fn(usize) -> bool| {
        (0..form.fields.len()).filter(|&i| test(i)).map(|i| 1u8 << i).sum::<u8>()
    };
    let [binds, scoped, uses] =
        [Role::Binds, Role::Scoped, Role::Uses].map(|role| mask(&|i| written.fields[i].role == role));
    let children = mask(&|i| !form.fields[i].wrappers.is_empty() || language.has_sort(&form.fields[i].name));
    let names = mask(&|i| form.fields[i].name == "Name");
    let types = form.fields.iter().map(|field| language.field_type(field, &quote!(super)));
    let (descriptor, adapter) = (format_ident!("FORM_{tag}"), format_ident!("__smart_{tag}"));
    let smart = if written.smart.is_some() {
        quote!(::core::option::Option::Some(super::#adapter))
    } else {
        quote!(::core::option::Option::None)
    };
    let tag = tag as u16;
    quote! {
        pub static #descriptor: ::passmill_framework::Form = ::passmill_framework::Form {
            name: #name, sort: #sort, doc: #doc, origin: #origin, tag: #tag,
            fields: &[#(<#types as ::passmill_framework::Field>::KIND),*],
            children: #children, names: #names, binds: #binds, scoped: #scoped, uses: #uses, smart: #smart,
        };
    }
}

/// Calls the user's smart constructor, which may be written on any language with the same sorts.
fn smart_adapter(language: &Definition, tag: usize, form: &Form, written: &NewForm) -> TokenStream {
    let Some(path) = &written.smart else { return quote!() };
    let (adapter, sort) = (format_ident!("__smart_{tag}"), format_ident!("{}", form.sort));
    let words = format_ident!("_words");
    let arguments = form.fields.iter().enumerate().map(|(i, field)| {
        let ty = language.field_type(field, &quote!(self));
        quote_spanned!(path.span()=> ::passmill_framework::private::decode_like::<#ty, _>(#words[#i]))
    });
    let (built, descriptor, count) = (format_ident!("built"), format_ident!("FORM_{tag}"), form.fields.len());
    // The closure is not at the user's tokens, so that lints leave it alone.
    let constructor = quote_spanned!(path.span()=> #path(#(#arguments),*));
    let inputs = quote!(#built, (forms::#descriptor.children, &#words[..#count]), || #constructor);
    let call = quote_spanned!(path.span()=> ::passmill_framework::private::simplify::<#sort, _>(#inputs));
    quote! {
        fn #adapter(#built: &'static ::passmill_framework::Language, #words: &[u32])
            -> ::core::option::Option<::passmill_framework::Raw> { #call }
    }
}

fn sort_type(language: &Definition, name: &str) -> TokenStream {
    let (sort, view, shape) =
        (format_ident!("{name}"), format_ident!("{name}View"), format_ident!("{name}Shape"));
    let forms = || language.present().filter(|(_, form)| form.sort == name);
    let variants = forms().map(|(_, form)| {
        let (name, doc) = (format_ident!("{}", form.name), doc_or_name(form));
        let types = form.fields.iter().map(|field| language.field_type(field, &quote!(self)));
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
    quote! {
        ::passmill_framework::private::sort!(#sort, #name, forms::#shape, Lang);
        #[doc = concat!("The outermost form of a [`", #name, "`](struct@", #name, "), to match on.")]
        #[derive(Clone, Copy)]
        #[allow(clippy::enum_variant_names)]
        pub enum #view { #(#variants),* }
        #[allow(unused_imports)]
        pub use #view::*;
        impl #sort {
            /// The outermost form, to match on.
            // Inlined, its match and the caller's become one.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn view(self) -> #view {
                let node = self.raw.node();
                match node.tag() {
                    #(#decodings,)*
                    tag => __LANGUAGE.refuse(tag),
                }
            }
        }
    }
}

fn constructor(language: &Definition, tag: u16, form: &Form) -> TokenStream {
    let snake = form.name.to_snake_case();
    let usable = syn::parse_str::<Ident>(&snake).ok().filter(|name| name != "of");
    let name = usable.unwrap_or_else(|| format_ident!("{snake}_"));
    let (sort, descriptor, doc) =
        (format_ident!("{}", form.sort), format_ident!("FORM_{tag}"), doc_or_name(form));
    let (parameters, words): (Vec<_>, Vec<_>) = (form.fields.iter().enumerate())
        .map(|(i, field)| {
            let name = format_ident!("{}{i}", field.name.to_snake_case());
            let ty = language.field_type(field, &quote!(self));
            let (taken, value) = match field.wrappers.starts_with('*') {
                true => (
                    quote!(impl IntoIterator<Item = <#ty as IntoIterator>::Item>),
                    quote!(<#ty>::from_iter(#name)),
                ),
                false => (ty, quote!(#name)),
            };
            (quote!(#name: #taken), quote!(::passmill_framework::Field::encode(#value)))
        })
        .unzip();
    quote! {
        #[doc = #doc]
        #[inline]
        #[allow(dead_code, clippy::too_many_arguments)]
        pub fn #name(#(#parameters),*) -> #sort {
            #sort { raw: __LANGUAGE.build(&forms::#descriptor, &[#(#words),*]) }
        }
    }
}

fn doc_or_name(form: &Form) -> String {
    if form.doc.is_empty() { format!("The form `{}`.", form.name) } else { form.doc.clone() }
}
