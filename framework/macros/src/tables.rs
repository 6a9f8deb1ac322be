//! The tables that `language!` writes, which drive every traversal.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Ident;
use syn::spanned::Spanned;

use crate::declaration::{Declaration, NewField, NewForm, NewType, Role};
use crate::definition::{Definition, Form, PRIMITIVES, Type};
use crate::notation::notations;
use crate::roles::{BINDING, DEFINING};

/// The `forms` module, which holds what descendants inherit, and the language's own table.
pub fn tables(
    language: &Definition,
    declaration: &Declaration,
    written: &[&NewForm],
    origin: u64,
) -> syn::Result<TokenStream> {
    let (name, inherited) = (&language.name, language.forms.len() - written.len());
    let (old, new) = language.forms.split_at(inherited);
    let terminals = new_terminals(language, old, written);
    let checks = terminals.iter().map(|terminal| {
        quote_spanned!(terminal.span()=> const _: () = ::passmill_framework::private::is_terminal::<#terminal>();)
    });
    let shapes = language
        .sorts
        .iter()
        .filter(|sort| sort.origin == origin)
        .map(|sort| format_ident!("{}Shape", sort.name));
    let added = || (inherited..).zip(new).zip(written);
    let descriptors = added().map(|((tag, form), written)| descriptor(language, tag, form, written));
    let smart = added().map(|((tag, form), written)| smart_adapter(language, tag, form, written));
    let statics = (0..language.forms.len()).map(|tag| format_ident!("FORM_{tag}"));
    let present = language.forms.iter().map(|form| form.present);
    let removed = (0u16..).zip(&language.forms).filter(|(_, form)| !form.present).map(|(tag, _)| tag);
    let with_role = |roles: &[Role], set: TokenStream| {
        let own = added().filter(|(_, written)| written.has(roles)).map(|((tag, _), _)| tag as u16);
        let inherited = match declaration.parent {
            Some(_) => quote!(<__parent::Lang as ::passmill_framework::Lang>::LANGUAGE.#set),
            None => quote!(::passmill_framework::FormSet::EMPTY),
        };
        quote!(#set: #inherited.union(::passmill_framework::FormSet::of(&[#(#own),*])))
    };
    let sets = [
        with_role(&[Role::Use, Role::Set], quote!(variables)),
        with_role(&[BINDING, DEFINING].concat(), quote!(binders)),
        with_role(&[Role::Jump], quote!(jumps)),
    ];
    let sorts = language.sorts();
    let inclusions = language
        .sorts()
        .flat_map(|outer| language.included(outer).map(move |inner| quote!((#outer, #inner))));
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
    let lines =
        declaration.sorts.iter().flat_map(|sort| sort.notations.iter().map(|line| (&sort.name, line)));
    let notations = notations(language, lines)?;
    Ok(quote! {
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
            sorts: &[#(#sorts),*],
            inclusions: &[#(#inclusions),*],
            forms: &[#(&forms::#statics),*],
            present: &[#(#present),*],
            removed: ::passmill_framework::FormSet::of(&[#(#removed),*]),
            notations: #notations,
            #(#sets),*
        };
        impl ::passmill_framework::Lang for Lang {
            const LANGUAGE: &'static ::passmill_framework::Language = &__LANGUAGE;
        }
    })
}

fn new_terminals<'a>(language: &Definition, old: &[Form], written: &[&'a NewForm]) -> Vec<&'a Ident> {
    let mut known = Vec::from(PRIMITIVES);
    known.extend(old.iter().flat_map(|form| &form.fields).flat_map(|field| field.ty.names()));
    known.extend(language.sorts.iter().map(|sort| sort.name.as_str()));
    let mut terminals = Vec::new();
    for part in written.iter().flat_map(|form| &form.fields).flat_map(NewField::parts) {
        if let NewType::Named(name) = part.ty.element()
            && !known.contains(&name.to_string().as_str())
            && !terminals.contains(&name)
        {
            terminals.push(name);
        }
    }
    terminals
}

fn descriptor(language: &Definition, tag: usize, form: &Form, written: &NewForm) -> TokenStream {
    let Form { name, sort, doc, origin, .. } = form;
    let mask = |test: &dyn Fn(usize) -> bool| {
        (0..form.fields.len()).filter(|&i| test(i)).map(|i| 1u8 << i).sum::<u8>()
    };
    let marked = |roles: &[Role]| mask(&|i| written.fields[i].has(roles));
    let (binds, labels, defines) =
        (marked(&[Role::Bind, Role::Rec]), marked(&[Role::BindLabel]), marked(DEFINING));
    let (scoped, uses, jumps) =
        (marked(&[Role::In, Role::Rec]), marked(&[Role::Use, Role::Set]), marked(&[Role::Jump]));
    let children = mask(&|i| !matches!(&form.fields[i].ty, Type::Named(name) if !language.has_sort(name)));
    let names = mask(&|i| form.fields[i].ty.names().contains(&"Name"));
    let kinds = written.fields.iter().map(|field| kind(language, &field.ty));
    let (roles, field_names) = (written.fields.iter().map(role), form.fields.iter().map(|field| &field.name));
    let (is_variable, falls_through) = (form.is_variable(language), written.falls_through);
    let (descriptor, adapter) = (format_ident!("FORM_{tag}"), format_ident!("__smart_{tag}"));
    let optional = |value: Option<TokenStream>| match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    };
    let smart = optional(written.smart.as_ref().map(|_| quote!(super::#adapter)));
    let (refines, tag) = (optional(form.refines.map(|tag| quote!(#tag))), tag as u16);
    quote! {
        pub static #descriptor: ::passmill_framework::Form = ::passmill_framework::Form {
            name: #name, sort: #sort, doc: #doc, origin: #origin, tag: #tag, refines: #refines,
            fields: &[#(#kinds),*], field_names: &[#(#field_names),*], roles: &[#(#roles),*],
            children: #children, names: #names, binds: #binds, labels: #labels, defines: #defines,
            scoped: #scoped, uses: #uses, jumps: #jumps,
            is_variable: #is_variable, falls_through: #falls_through, smart: #smart,
        };
    }
}

fn role(field: &NewField) -> TokenStream {
    let role = format_ident!("{}", format!("{:?}", field.role));
    quote!(::passmill_framework::Role::#role)
}

/// A Rust tuple knows no roles, so the kind of a field with tuples is spelled out.
fn kind(language: &Definition, ty: &NewType) -> TokenStream {
    let (variant, inner) = match ty {
        NewType::Tuple(_, parts) => {
            let (roles, kinds) = (parts.iter().map(role), parts.iter().map(|part| kind(language, &part.ty)));
            (quote!(Tuple), quote!([#((#roles, #kinds)),*]))
        }
        _ if matches!(ty.element(), NewType::Named(_)) => {
            let ty = language.rust_type(&ty.plain(), &quote!(super));
            return quote!(<#ty as ::passmill_framework::Field>::KIND);
        }
        NewType::List(element) => (quote!(List), kind(language, element)),
        NewType::Optional(element) => (quote!(Optional), kind(language, element)),
        NewType::Named(_) => unreachable!("it is its own element"),
    };
    quote!(::passmill_framework::Kind::#variant(&#inner))
}

/// Calls the user's smart constructor, which may be written on any language with the same sorts.
fn smart_adapter(language: &Definition, tag: usize, form: &Form, written: &NewForm) -> TokenStream {
    let Some(path) = &written.smart else { return quote!() };
    let (adapter, sort) = (format_ident!("__smart_{tag}"), format_ident!("{}", form.sort));
    let words = format_ident!("_words");
    let arguments = form.fields.iter().enumerate().map(|(i, field)| {
        let ty = language.rust_type(&field.ty, &quote!(self));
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
