//! The cases of a traversal, and the hook that dispatches to them.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Pat, Path, Token, braced};

use crate::definition::{Definition, Form};

/// `{ bind(name, binder) => value, before Form(a, b) if guard => body, ... }`
pub struct Cases {
    pub bind: Option<Case>,
    pub cases: Vec<Case>,
    mentions_env: bool,
}

pub struct Case {
    /// `before` or `stop`.
    pub marker: Option<Ident>,
    /// The alternatives of the pattern, each with the form or sort that it names.
    pub patterns: Vec<(Ident, Pat)>,
    guard: Option<Expr>,
    pub body: Option<Expr>,
}

impl Parse for Cases {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let body;
        braced!(body in input);
        let mentions_env = mentions(body.fork().parse()?, "env");
        let mut all = Cases { bind: None, cases: Vec::new(), mentions_env };
        while !body.is_empty() {
            let case: Case = body.parse()?;
            if !body.is_empty() && (body.peek(Token![,]) || !case.body.as_ref().is_some_and(is_block)) {
                body.parse::<Token![,]>()?;
            }
            if case.patterns[0].0 == "bind" { all.bind = Some(case) } else { all.cases.push(case) }
        }
        Ok(all)
    }
}

fn is_block(body: &Expr) -> bool {
    matches!(body, Expr::Block(_) | Expr::Match(_) | Expr::If(_))
}

fn mentions(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        proc_macro2::TokenTree::Ident(name) => name == word,
        proc_macro2::TokenTree::Group(group) => mentions(group.stream(), word),
        _ => false,
    })
}

impl Parse for Case {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let marker = (input.peek(Ident) && input.peek2(Ident)).then(|| input.parse()).transpose()?;
        let alternatives = match Pat::parse_multi(input)? {
            Pat::Or(or) => or.cases.into_iter().collect(),
            single => vec![single],
        };
        let named = |pattern: Pat| match &pattern {
            Pat::Ident(name) if name.subpat.is_none() => Ok((name.ident.clone(), pattern)),
            Pat::TupleStruct(form) => Ok((form.path.require_ident()?.clone(), pattern)),
            _ => Err(Error::new(pattern.span(), "a case starts with the name of a form, or of a sort")),
        };
        let patterns = alternatives.into_iter().map(named).collect::<syn::Result<_>>()?;
        let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
        let body =
            input.parse::<Option<Token![=>]>>()?.map(|_| Expr::parse_with_earlier_boundary_rule(input));
        Ok(Case { marker, patterns, guard, body: body.transpose()? })
    }
}

impl Case {
    pub fn body(&self) -> syn::Result<&Expr> {
        self.body
            .as_ref()
            .ok_or_else(|| Error::new(self.patterns[0].0.span(), "expected `=>` after this pattern"))
    }

    pub fn names(&self, form: &Form) -> bool {
        self.patterns.iter().any(|(name, _)| *name == form.name)
    }

    pub fn check_marker(&self, allowed: &str) -> syn::Result<()> {
        match &self.marker {
            Some(word) if word != allowed => {
                Err(Error::new(word.span(), format!("expected `{allowed}` or a form")))
            }
            _ => Ok(()),
        }
    }

    /// `Expr(e)` matches any node of the sort, where no form has that name.
    fn whole_sort(&self, language: &Definition) -> bool {
        let name = &self.patterns[0].0;
        language.find(name).is_none() && language.has_sort(&name.to_string())
    }

    pub fn sort(&self, language: &Definition) -> syn::Result<String> {
        if self.whole_sort(language) {
            return Ok(self.patterns[0].0.to_string());
        }
        let mut sort: Option<&str> = None;
        for (name, pattern) in &self.patterns {
            let refuse = |message: String| Err(Error::new(name.span(), message));
            let Some((_, form)) = language.find(name) else {
                return refuse(format!("`{}` has no form `{name}`", language.name));
            };
            let given = match pattern {
                Pat::TupleStruct(pattern) => pattern.elems.iter().collect(),
                _ => Vec::new(),
            };
            if given.len() != form.fields.len() && !given.iter().any(|field| matches!(field, Pat::Rest(_))) {
                return refuse(format!("`{name}` has {} fields, not {}", form.fields.len(), given.len()));
            }
            let nested =
                given.iter().take_while(|field| !matches!(field, Pat::Rest(_))).zip(&form.fields).find(
                    |(given, field)| {
                        matches!(given, Pat::TupleStruct(_))
                            && field.wrappers.is_empty()
                            && language.has_sort(&field.name)
                    },
                );
            if let Some((pattern, _)) = nested {
                let message = "forms do not nest in a pattern: name this field, and add `if let Form(..) = name.view()`";
                return Err(Error::new_spanned(pattern, message));
            }
            if *sort.get_or_insert(&form.sort) != form.sort {
                return refuse("the forms of one case must be of one sort".to_owned());
            }
        }
        Ok(sort.unwrap_or_default().to_owned())
    }
}

impl Cases {
    /// The hook that gives each bound name its value in `env`, if the cases use `env` at all.
    pub fn bind_hook(&self) -> syn::Result<TokenStream> {
        let Some(case) = &self.bind else {
            return Ok(match self.mentions_env {
                true => quote!(::passmill_framework::private::bind_with(|_, _| ())),
                false => quote!(::passmill_framework::private::bind_nothing()),
            });
        };
        let Pat::TupleStruct(parameters) = &case.patterns[0].1 else {
            return Err(Error::new(case.patterns[0].0.span(), "expected `bind(name, binder) => value`"));
        };
        let (parameters, body) = (&parameters.elems, case.body()?);
        Ok(quote!(::passmill_framework::private::bind_with(|#parameters| #body)))
    }
}

/// A variable that the user's cases can see.
pub fn visible(name: &str, language: &Path) -> Ident {
    Ident::new(name, language.segments[0].ident.span())
}

/// A variable that they cannot.
pub fn hidden(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The body of one hook. It reads the hidden variables `raw`, `tag` and `words`, and gives an option.
pub struct Hook<'a> {
    pub source: (&'a Definition, &'a Path),
    /// The language in which the cases see a form's fields.
    pub fields: (&'a Definition, &'a Path),
    pub cases: Vec<&'a Case>,
    /// Whether the cases must cover the form: rustc then checks that they do.
    pub total: &'a dyn Fn(u16, &Form) -> bool,
}

impl Hook<'_> {
    /// The set of forms that the hook must see, and its code. `outcome` wraps the body of a case.
    pub fn expand(
        &self,
        outcome: &dyn Fn(&Case, &Ident) -> syn::Result<TokenStream>,
    ) -> syn::Result<(TokenStream, TokenStream)> {
        let (language, module) = self.source;
        let sorts = self.cases.iter().map(|case| case.sort(language)).collect::<syn::Result<Vec<_>>>()?;
        let (raw, tag, this) = (hidden("raw"), hidden("tag"), visible("this", module));
        let (mut seen, mut branches) = (Vec::new(), Vec::new());
        for name in language.sorts().into_iter().filter(|name| sorts.iter().any(|sort| sort == name)) {
            let sort = format_ident!("{name}");
            let of_sort =
                self.cases.iter().zip(&sorts).filter(|(_, sort)| *sort == name).map(|(case, _)| *case);
            let (general, particular): (Vec<_>, Vec<_>) = of_sort.partition(|case| case.whole_sort(language));
            let named = |form: &Form| particular.iter().any(|case| case.names(form));
            let forms = language.present().filter(|(_, form)| form.sort == name);
            let tags: Vec<u16> =
                forms.filter(|(_, form)| !general.is_empty() || named(form)).map(|(tag, _)| tag).collect();
            let arms = |cases: &[&Case]| -> syn::Result<TokenStream> {
                cases.iter().map(|case| Ok(arm(case, &outcome(case, &sort)?))).collect()
            };
            let forms: Vec<_> = language.present().filter(|(_, form)| named(form)).collect();
            let (particular, general_arms) =
                (self.match_forms(&forms, &particular, &arms(&particular)?), arms(&general)?);
            let otherwise = (!general.is_empty()).then(|| {
                quote!(.or_else(|| {
                    enum Case { #sort(#module::#sort) }
                    match Case::#sort(#this) { #general_arms #[allow(unreachable_patterns)] _ => ::core::option::Option::None }
                }))
            });
            branches.push(quote!(#(#tags)|* => {
                #[allow(unused_variables)]
                let #this = <#module::#sort as ::passmill_framework::Branch>::from_raw(#raw);
                (#particular) #otherwise
            }));
            seen.extend(tags);
        }
        let code = quote!({
            #[allow(clippy::manual_range_patterns, clippy::match_single_binding)]
            match #tag { #(#branches)* _ => ::core::option::Option::None }
        });
        Ok((quote!(const { ::passmill_framework::FormSet::of(&[#(#seen),*]) }), code))
    }

    /// Decodes the node as an enum of just the named forms, so that rustc can see what is not covered.
    fn match_forms(&self, forms: &[(u16, &Form)], cases: &[&Case], arms: &TokenStream) -> TokenStream {
        let Some(first) = cases.first() else { return quote!(::core::option::Option::None) };
        let (tag, words) = (hidden("tag"), hidden("words"));
        let (mut variants, mut decodings, mut defaults) = (Vec::new(), Vec::new(), Vec::new());
        for &(number, form) in forms {
            let name = format_ident!("{}", form.name);
            let types = form.fields.iter().map(|field| self.fields.0.field_type(field, self.fields.1));
            let values =
                (0..form.fields.len()).map(|i| quote!(::passmill_framework::Field::decode(#words[#i])));
            let fields = (!form.fields.is_empty()).then(|| (quote!((#(#types),*)), quote!((#(#values),*))));
            let (types, values) = fields.unzip();
            variants.push(quote!(#name #types));
            decodings.push(quote!(#number => Case::#name #values));
            if !(self.total)(number, form) {
                defaults.push(quote!(| Case::#name { .. }));
            }
        }
        // The match takes the place of the first case, where rustc reports what is missing.
        let case = Ident::new("__case", first.patterns[0].0.span());
        quote!({
            #[allow(dead_code, clippy::enum_variant_names)]
            enum Case { #(#variants,)* Other }
            let #case = match #tag { #(#decodings,)* _ => Case::Other };
            match #case { #arms #[allow(unreachable_patterns)] Case::Other #(#defaults)* => ::core::option::Option::None }
        })
    }
}

fn arm(case: &Case, outcome: &TokenStream) -> TokenStream {
    let patterns = case.patterns.iter().map(|(name, pattern)| quote_spanned!(name.span()=> Case::#pattern));
    let guard = case.guard.iter();
    quote!(#(#patterns)|* #(if #guard)* => #outcome,)
}
