//! What a field holds, as a case sees it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Error, Ident, Path};

use crate::definition::{Definition, Type};

/// A language, and the module by which the user names it.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub language: &'a Definition,
    pub module: &'a Path,
}

#[derive(Clone)]
pub enum Held<'a> {
    Node(Side<'a>, String),
    /// A node of a sort that the target lacks, whose fields are translated. It can only be taken apart.
    Opened(&'a Translation<'a>, String),
    /// Any Rust type, which is matched as in Rust.
    Value(TokenStream),
    /// A `Name` or a `Text`, which a string can match.
    Text(TokenStream),
    /// A `Vec` of second results of this type.
    Results(TokenStream),
    List(Box<Held<'a>>),
    Optional(Box<Held<'a>>),
    Tuple(Vec<Held<'a>>),
}

pub struct Translation<'a> {
    pub source: Side<'a>,
    pub target: Side<'a>,
    pub images: Vec<(&'a str, Image<'a>)>,
    /// The sorts of the target, `(Expr, Atom)`, that cases such as `Expr(e) as Atom` turn into each other.
    pub coercions: Vec<(&'a str, &'a str)>,
}

/// A sort of the target, or a list of them.
#[derive(Clone, Copy, PartialEq)]
pub struct Image<'a> {
    pub sort: &'a str,
    pub is_list: bool,
}

impl<'a> Side<'a> {
    pub fn sort(self, name: &str) -> TokenStream {
        let (module, name) = (self.module, format_ident!("{name}"));
        quote!(#module::#name)
    }

    pub fn held(self, ty: &Type) -> Held<'a> {
        match ty {
            Type::Named(name) if self.language.has_sort(name) => Held::Node(self, name.clone()),
            Type::Named(name) if name == "Name" || name == "Text" => {
                Held::Text(self.language.rust_type(ty, self.module))
            }
            Type::Named(_) => Held::Value(self.language.rust_type(ty, self.module)),
            Type::List(element) => Held::List(self.held(element).into()),
            Type::Optional(element) => Held::Optional(self.held(element).into()),
            Type::Tuple(parts) => Held::Tuple(parts.iter().map(|part| self.held(part)).collect()),
        }
    }
}

impl<'a> Held<'a> {
    pub fn ty(&self) -> TokenStream {
        match self {
            Held::Node(side, sort) => side.sort(sort),
            Held::Opened(..) => quote!(u32),
            Held::Value(ty) | Held::Text(ty) => ty.clone(),
            Held::Results(element) => quote!(::std::vec::Vec<#element>),
            Held::List(element) => {
                let element = element.ty();
                quote!(::passmill_framework::List<#element>)
            }
            Held::Optional(element) => {
                let element = element.ty();
                quote!(::core::option::Option<#element>)
            }
            Held::Tuple(parts) => {
                let parts = parts.iter().map(Held::ty);
                quote!((#(#parts),*))
            }
        }
    }

    /// For a node, the language and the sort of its form.
    pub fn sort(&self) -> Option<(Side<'a>, &str)> {
        match self {
            Held::Node(side, sort) => Some((*side, sort)),
            Held::Opened(translation, sort) => Some((translation.source, sort)),
            _ => None,
        }
    }

    /// What a field of this node holds.
    pub fn field(&self, ty: &Type) -> Held<'a> {
        match self {
            Held::Opened(translation, _) => translation.held(ty),
            _ => self.sort().expect("only nodes have fields").0.held(ty),
        }
    }

    pub fn check_bindable(&self, name: &Ident) -> syn::Result<()> {
        match self {
            Held::Opened(translation, sort) => {
                let target = &translation.target.language.name;
                let advice =
                    format!("take it apart, say what it becomes with `{sort} -> ..`, or write `before`");
                Err(Error::new(name.span(), format!("`{target}` has no `{sort}`: {advice}")))
            }
            Held::List(element) | Held::Optional(element) => element.check_bindable(name),
            Held::Tuple(parts) => parts.iter().try_for_each(|part| part.check_bindable(name)),
            _ => Ok(()),
        }
    }
}
