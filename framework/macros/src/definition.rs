//! A language's summary, as it travels from macro to macro in one string literal.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitStr, Path};

/// Every form that a language or its ancestors declared. A form's position is its tag.
#[derive(Default)]
pub struct Definition {
    pub name: String,
    pub forms: Vec<Form>,
}

pub struct Form {
    pub name: String,
    pub sort: String,
    /// Stands for the `language!` that declared it.
    pub origin: u64,
    /// False once a delta has removed it.
    pub present: bool,
    pub fields: Vec<FieldType>,
    pub doc: String,
}

/// A sort or terminal, in any number of lists (`*`) and options (`?`), outermost first.
pub struct FieldType {
    pub wrappers: String,
    pub name: String,
}

pub const PRIMITIVES: [&str; 5] = ["bool", "u32", "i32", "i64", "f32"];

impl Definition {
    pub fn present(&self) -> impl Iterator<Item = (u16, &Form)> {
        (0..).zip(&self.forms).filter(|(_, form)| form.present)
    }

    pub fn find(&self, name: &Ident) -> Option<(u16, &Form)> {
        let name = name.to_string();
        self.present().find(|(_, form)| form.name == name)
    }

    /// The sorts that have a form, in order of declaration.
    pub fn sorts(&self) -> Vec<&str> {
        let mut sorts = Vec::new();
        for form in &self.forms {
            if !sorts.contains(&form.sort.as_str()) && self.has_sort(&form.sort) {
                sorts.push(form.sort.as_str());
            }
        }
        sorts
    }

    pub fn has_sort(&self, name: &str) -> bool {
        self.present().any(|(_, form)| form.sort == name)
    }

    pub fn ever_had_sort(&self, name: &str) -> bool {
        self.forms.iter().any(|form| form.sort == name)
    }

    /// Some sorts, and all those whose nodes can hold one of them.
    pub fn sorts_around(&self, mut sorts: Vec<String>) -> Vec<String> {
        while let Some((_, outer)) = self.present().find(|(_, form)| {
            !sorts.contains(&form.sort) && form.fields.iter().any(|field| sorts.contains(&field.name))
        }) {
            sorts.push(outer.sort.clone());
        }
        sorts
    }

    /// Whether this language has that very form, and not just one of its name.
    pub fn shares(&self, tag: u16, form: &Form) -> bool {
        self.forms.get(usize::from(tag)).is_some_and(|own| own.present && own.origin == form.origin)
    }

    /// The Rust type of a field, as seen from outside the language's module.
    pub fn field_type(&self, field: &FieldType, module: &impl ToTokens) -> TokenStream {
        let name = format_ident!("{}", field.name);
        let inner = if self.ever_had_sort(&field.name) {
            quote!(#module::#name)
        } else if PRIMITIVES.contains(&field.name.as_str()) {
            quote!(#name)
        } else {
            quote!(#module::forms::#name)
        };
        field.wrappers.chars().rev().fold(inner, |inner, wrapper| match wrapper {
            '*' => quote!(::passmill_framework::List<#inner>),
            _ => quote!(::core::option::Option<#inner>),
        })
    }

    pub fn literal(&self) -> LitStr {
        let mut text = self.name.clone();
        for Form { name, sort, origin, present, fields, doc } in &self.forms {
            let fields: String =
                fields.iter().map(|field| format!("{}{} ", field.wrappers, field.name)).collect();
            text += &format!("\n{name}\t{sort}\t{origin}\t{present}\t{fields}\t{doc}");
        }
        LitStr::new(&text, Span::call_site())
    }
}

impl Parse for Definition {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let text = input.parse::<LitStr>()?.value();
        let mut lines = text.lines();
        let name = lines.next().unwrap_or_default().to_owned();
        Ok(Definition { name, forms: lines.map(read_form).collect() })
    }
}

fn read_form(line: &str) -> Form {
    let mut columns = line.splitn(6, '\t');
    let mut next = || columns.next().unwrap_or_default().to_owned();
    let read_field = |text: &str| {
        let name = text.trim_start_matches(['*', '?']);
        FieldType { wrappers: text[..text.len() - name.len()].to_owned(), name: name.to_owned() }
    };
    Form {
        name: next(),
        sort: next(),
        origin: next().parse().unwrap_or_default(),
        present: next() == "true",
        fields: next().split_whitespace().map(read_field).collect(),
        doc: next(),
    }
}

/// Calls the framework's macro `stage` with the definition of each language, then `rest`.
pub fn with_definitions(languages: &[&Path], stage: &str, rest: &TokenStream) -> TokenStream {
    let stage = format_ident!("{stage}");
    let (last, others) = languages.split_last().expect("a macro names a language");
    let others = others.iter().rev();
    quote!(#last::definition! { #([#others::definition])* [::passmill_framework::private::#stage] [] #rest })
}
