//! A language's summary, as it travels from macro to macro in one string literal.

use std::fmt::{self, Write};

use heck::ToSnakeCase;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Path};

/// Every sort and form that a language or its ancestors declared. A form's position is its tag.
#[derive(Default)]
pub struct Definition {
    pub name: String,
    pub sorts: Vec<Sort>,
    pub forms: Vec<Form>,
}

pub struct Sort {
    pub name: String,
    /// Stands for the `language!` that declared it.
    pub origin: u64,
    pub present: bool,
    /// The sorts, and the terminals, that it names after `..`.
    pub includes: Vec<String>,
}

pub struct Form {
    pub name: String,
    pub sort: String,
    /// Stands for the `language!` that declared it.
    pub origin: u64,
    /// False once a delta has removed it.
    pub present: bool,
    /// The form that it took the place of, with `~`.
    pub refines: Option<u16>,
    /// Whether it has a name marked `use` or `set`.
    pub mentions: bool,
    /// Whether its only mark is on one `use Name`.
    pub reads_one: bool,
    /// Whether it declares names for the form that holds it.
    pub exports: bool,
    /// The sorts in its fields that are marked `bind`, and those marked `def` or `rec`.
    pub bound: Vec<String>,
    pub defined: Vec<String>,
    pub fields: Vec<Field>,
    pub doc: String,
}

pub struct Field {
    /// Empty if it has none.
    pub name: String,
    pub ty: Type,
}

#[derive(Hash)]
pub enum Type {
    /// A sort or a terminal.
    Named(String),
    List(Box<Type>),
    Optional(Box<Type>),
    Tuple(Vec<Type>),
}

pub const PRIMITIVES: [&str; 9] = ["bool", "char", "u8", "u32", "u64", "i32", "i64", "f32", "f64"];

impl Definition {
    pub fn present(&self) -> impl Iterator<Item = (u16, &Form)> {
        (0..).zip(&self.forms).filter(|(_, form)| form.present)
    }

    /// The forms of that name, of which each sort has at most one.
    pub fn named<'a>(&'a self, name: &Ident) -> impl Iterator<Item = (u16, &'a Form)> + use<'a> {
        let name = name.to_string();
        self.present().filter(move |(_, form)| form.name == name)
    }

    /// Whether another sort has a form of this name.
    pub fn is_ambiguous(&self, form: &Form) -> bool {
        self.present().any(|(_, other)| other.name == form.name && other.sort != form.sort)
    }

    /// In order of declaration.
    pub fn sorts(&self) -> impl Iterator<Item = &str> {
        self.sorts.iter().filter(|sort| sort.present).map(|sort| sort.name.as_str())
    }

    /// The sort of a program's items.
    pub fn root(&self) -> &str {
        self.sorts().next().expect("a language has a form")
    }

    /// Even one that is gone.
    pub fn sort(&self, name: &str) -> Option<&Sort> {
        self.sorts.iter().find(|sort| sort.name == name)
    }

    pub fn has_sort(&self, name: &str) -> bool {
        self.sort(name).is_some_and(|sort| sort.present)
    }

    pub fn find_sort(&self, name: &Ident) -> syn::Result<&str> {
        let missing = || Error::new(name.span(), format!("`{}` has no sort `{name}`", self.name));
        self.sorts().find(|sort| name == sort).ok_or_else(missing)
    }

    /// Whether the other language has that very sort, and not just one of its name.
    pub fn shares_sort(&self, other: &Definition, name: &str) -> bool {
        self.sort(name).map(|sort| sort.origin) == other.sort(name).map(|sort| sort.origin)
    }

    /// The sorts that this one includes itself.
    pub fn included<'a>(&'a self, sort: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let names = self.sort(sort).into_iter().flat_map(|sort| &sort.includes);
        names.map(String::as_str).filter(|name| self.has_sort(name))
    }

    /// Whether it includes a sort or a terminal, so that its fields take more than one type.
    pub fn includes_any(&self, sort: &str) -> bool {
        self.sort(sort).is_some_and(|sort| !sort.includes.is_empty())
    }

    pub fn is_within(&self, inner: &str, outer: &str) -> bool {
        inner == outer || self.included(outer).any(|between| self.is_within(inner, between))
    }

    /// The forms of a sort, and of those that it includes.
    pub fn members<'a>(&'a self, sort: &str) -> impl Iterator<Item = (u16, &'a Form)> + use<'a> {
        let sorts: Vec<&str> = self.sorts().filter(|inner| self.is_within(inner, sort)).collect();
        self.present().filter(move |(_, form)| sorts.contains(&form.sort.as_str()))
    }

    /// Whether some form has a field of this sort or terminal.
    pub fn holds(&self, name: &str) -> bool {
        self.present().any(|(_, form)| form.holds(|held| held == name))
    }

    /// That very form, or the one that refines it.
    pub fn successor(&self, tag: u16, form: &Form) -> Option<(u16, &Form)> {
        let mut latest = (tag, self.forms.get(usize::from(tag)).filter(|own| own.origin == form.origin)?);
        while !latest.1.present {
            latest = (0..).zip(&self.forms).find(|(_, later)| later.refines == Some(latest.0))?;
        }
        Some(latest)
    }

    /// The Rust type of a field, as seen from outside the language's module.
    pub fn rust_type(&self, ty: &Type, module: &impl ToTokens) -> TokenStream {
        self.rust_type_with(ty, module, &|sort| {
            let sort = format_ident!("{sort}");
            quote!(#module::#sort)
        })
    }

    /// Likewise, with another type for each sort.
    pub fn rust_type_with(
        &self,
        ty: &Type,
        module: &impl ToTokens,
        sort: &dyn Fn(&str) -> TokenStream,
    ) -> TokenStream {
        let of = |inner| self.rust_type_with(inner, module, sort);
        match ty {
            Type::Named(name) => {
                let ident = format_ident!("{name}");
                match self.sort(name) {
                    Some(_) => sort(name),
                    None if PRIMITIVES.contains(&name.as_str()) => quote!(::core::primitive::#ident),
                    None => quote!(#module::forms::#ident),
                }
            }
            Type::List(element) => {
                let element = of(element);
                quote!(::passmill_framework::List<#element>)
            }
            Type::Optional(element) => {
                let element = of(element);
                quote!(::core::option::Option<#element>)
            }
            Type::Tuple(parts) => {
                let parts = parts.iter().map(of);
                quote!((#(#parts),*))
            }
        }
    }

    pub fn literal(&self) -> LitStr {
        LitStr::new(&self.to_string(), Span::call_site())
    }
}

impl Form {
    pub fn holds(&self, test: impl Fn(&str) -> bool) -> bool {
        self.fields.iter().flat_map(|field| field.ty.names()).any(test)
    }

    pub fn constructor_name(&self) -> String {
        let snake = self.name.to_snake_case();
        if snake != "of" && snake != "gen" && syn::parse_str::<Ident>(&snake).is_ok() {
            snake
        } else {
            snake + "_"
        }
    }
}

impl Type {
    /// The sorts and terminals in it.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Type::Named(name) => vec![name],
            Type::List(element) | Type::Optional(element) => element.names(),
            Type::Tuple(parts) => parts.iter().flat_map(Type::names).collect(),
        }
    }

    /// Reads what `Display` writes, in prefix notation.
    fn read<'a>(words: &mut impl Iterator<Item = &'a str>) -> Type {
        match words.next().unwrap_or_default() {
            "*" => Type::List(Type::read(words).into()),
            "?" => Type::Optional(Type::read(words).into()),
            word => match word.parse::<usize>() {
                Ok(count) => Type::Tuple((0..count).map(|_| Type::read(words)).collect()),
                Err(_) => word.into(),
            },
        }
    }
}

impl From<&str> for Type {
    fn from(name: &str) -> Type {
        Type::Named(name.to_owned())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Named(name) => out.write_str(name),
            Type::List(element) => write!(out, "*,{element}"),
            Type::Optional(element) => write!(out, "?,{element}"),
            Type::Tuple(parts) => {
                write!(out, "{}", parts.len())?;
                parts.iter().try_for_each(|part| write!(out, ",{part}"))
            }
        }
    }
}

/// The name, a line for each sort, an empty one, and a line for each form.
impl fmt::Display for Definition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.name)?;
        for Sort { name, origin, present, includes } in &self.sorts {
            writeln!(out, "{name}\t{origin}\t{present}\t{}", includes.join(" "))?;
        }
        for form in &self.forms {
            let Form {
                name, sort, origin, present, refines, mentions, reads_one, exports, fields, doc, ..
            } = form;
            let refines = refines.map(|tag| tag.to_string()).unwrap_or_default();
            write!(out, "\n{name}\t{sort}\t{origin}\t{present}\t{refines}\t{mentions}\t")?;
            write!(out, "{reads_one}\t{exports}\t{}\t{}\t", form.bound.join(" "), form.defined.join(" "))?;
            fields.iter().try_for_each(|Field { name, ty }| write!(out, "{name},{ty} "))?;
            out.write_char('\t').and_then(|()| out.write_str(doc))?;
        }
        Ok(())
    }
}

impl Parse for Definition {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let text = input.parse::<LitStr>()?.value();
        let mut lines = text.lines();
        let name = lines.next().unwrap_or_default().to_owned();
        let sorts = lines.by_ref().take_while(|line| !line.is_empty()).map(read_sort).collect();
        Ok(Definition { name, sorts, forms: lines.map(read_form).collect() })
    }
}

fn read_sort(line: &str) -> Sort {
    let mut columns = line.split('\t');
    let mut next = || columns.next().unwrap_or_default();
    Sort {
        name: next().to_owned(),
        origin: next().parse().unwrap_or_default(),
        present: next() == "true",
        includes: next().split_whitespace().map(str::to_owned).collect(),
    }
}

fn read_form(line: &str) -> Form {
    let mut columns = line.splitn(12, '\t');
    let mut next = || columns.next().unwrap_or_default();
    let read_field = |text: &str| {
        let mut words = text.split(',');
        Field { name: words.next().unwrap_or_default().to_owned(), ty: Type::read(&mut words) }
    };
    Form {
        name: next().to_owned(),
        sort: next().to_owned(),
        origin: next().parse().unwrap_or_default(),
        present: next() == "true",
        refines: next().parse().ok(),
        mentions: next() == "true",
        reads_one: next() == "true",
        exports: next() == "true",
        bound: next().split_whitespace().map(str::to_owned).collect(),
        defined: next().split_whitespace().map(str::to_owned).collect(),
        fields: next().split_whitespace().map(read_field).collect(),
        doc: next().to_owned(),
    }
}

/// Calls the framework's macro `stage` with the definition of each language, then `rest`.
pub fn with_definitions(languages: &[&Path], stage: &str, rest: &TokenStream) -> TokenStream {
    let stage = format_ident!("{stage}");
    let (last, others) = languages.split_last().expect("a macro names a language");
    let others = others.iter().rev();
    quote!(#last::definition! { #([#others::definition])* [::passmill_framework::private::#stage] [] #rest })
}
