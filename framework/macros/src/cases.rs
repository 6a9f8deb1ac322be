//! The syntax of cases.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, Ident, Pat, Path, Stmt, Token, braced};

use crate::definition::{Definition, Form};

/// `{ bind(name, binder) => value, before Form(a, b) if guard => body, ... }`
pub struct Cases {
    pub bind: Option<Case>,
    pub cases: Vec<Case>,
    /// The `let`s and functions among the cases.
    pub statements: Vec<Stmt>,
    pub tokens: TokenStream,
}

pub struct Case {
    /// `before` or `stop`.
    pub marker: Option<Ident>,
    pub alternatives: Vec<Pat>,
    /// The sort after `as`.
    pub wanted: Option<Ident>,
    pub guard: Option<Expr>,
    pub body: Option<Expr>,
}

/// The name that a pattern starts with: `Call`, or `Stmt::Call`.
pub struct Head<'p> {
    pub sort: Option<&'p Ident>,
    pub name: &'p Ident,
}

/// What an alternative of a case matches.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Form(u16, &'a Form),
    /// Any node of the sort, where no form has that name.
    Sort(&'a str),
}

impl Parse for Cases {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let body;
        braced!(body in input);
        let mut all =
            Cases { bind: None, cases: Vec::new(), statements: Vec::new(), tokens: body.fork().parse()? };
        while !body.is_empty() {
            if is_statement(&body)? {
                all.statements.push(body.parse()?);
                continue;
            }
            let case: Case = body.parse()?;
            if !body.is_empty() && !body.peek(Token![,]) {
                case.body()?;
            }
            if !body.is_empty() && (body.peek(Token![,]) || !case.body.as_ref().is_some_and(is_block)) {
                body.parse::<Token![,]>()?;
            }
            match &case.alternatives[0] {
                Pat::TupleStruct(hook) if hook.path.is_ident("bind") => all.bind = Some(case),
                _ => all.cases.push(case),
            }
        }
        Ok(all)
    }
}

fn is_statement(input: ParseStream) -> syn::Result<bool> {
    let ahead = input.fork();
    ahead.call(Attribute::parse_outer)?;
    Ok(ahead.peek(Token![let])
        || ahead.peek(Token![fn])
        || ahead.peek(Token![use])
        || ahead.peek(Token![type])
        || ahead.peek(Token![const]))
}

fn is_block(body: &Expr) -> bool {
    matches!(body, Expr::Block(_) | Expr::Match(_) | Expr::If(_))
}

/// Whether some token passes a test.
pub fn any_token(tokens: TokenStream, test: &mut impl FnMut(&TokenTree) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => any_token(group.stream(), test),
        _ => test(&token),
    })
}

impl Parse for Case {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let marker = (input.peek(Ident) && input.peek2(Ident)).then(|| input.parse()).transpose()?;
        let alternatives = match Pat::parse_multi(input)? {
            Pat::Or(or) => or.cases.into_iter().collect(),
            single => vec![single],
        };
        let wanted = input.parse::<Option<Token![as]>>()?.map(|_| input.parse()).transpose()?;
        let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
        let body =
            input.parse::<Option<Token![=>]>>()?.map(|_| Expr::parse_with_earlier_boundary_rule(input));
        Ok(Case { marker, alternatives, wanted, guard, body: body.transpose()? })
    }
}

impl<'p> Head<'p> {
    pub fn of(pattern: &'p Pat) -> Option<Head<'p>> {
        let path = match pattern {
            Pat::Ident(name) if !is_variable(name) => return Some(Head { sort: None, name: &name.ident }),
            Pat::TupleStruct(form) => &form.path,
            Pat::Struct(form) => &form.path,
            Pat::Path(form) => &form.path,
            _ => return None,
        };
        let mut names = path.segments.iter().rev().map(|segment| &segment.ident);
        Some(Head { name: names.next()?, sort: names.next() })
    }

    pub fn names(&self, form: &Form) -> bool {
        *self.name == form.name && self.sort.is_none_or(|sort| *sort == form.sort)
    }

    /// The `e` of `Expr(e)`.
    pub fn only_field<'q>(&self, pattern: &'q Pat) -> syn::Result<Option<&'q Pat>> {
        let message = || format!("a node of a whole sort is matched as `{}(node)`", self.name);
        positional(pattern, 1).map(|fields| fields[0]).map_err(|_| Error::new(self.name.span(), message()))
    }

    pub fn subject<'a>(&self, language: &'a Definition) -> syn::Result<Subject<'a>> {
        let name = self.name;
        let mut forms = language.named(name).filter(|(_, form)| self.names(form));
        let message = match (forms.next(), forms.next(), self.sort) {
            (Some((tag, form)), None, _) => return Ok(Subject::Form(tag, form)),
            (Some((_, a)), Some((_, b)), _) => {
                format!("say which: `{}::{name}` or `{}::{name}`", a.sort, b.sort)
            }
            (None, _, Some(sort)) => format!("`{sort}` has no form `{name}`"),
            (None, _, None) => match language.sorts().find(|sort| name == sort) {
                Some(sort) => return Ok(Subject::Sort(sort)),
                None => format!("`{}` has no form `{name}`", language.name),
            },
        };
        Err(Error::new(name.span(), message))
    }
}

impl<'a> Subject<'a> {
    pub fn sort(self) -> &'a str {
        match self {
            Subject::Form(_, form) => &form.sort,
            Subject::Sort(sort) => sort,
        }
    }
}

/// One alternative of a case, with what it names.
pub struct Alternative<'a> {
    pub case: &'a Case,
    /// The `node` of `node @ Form(..)`.
    pub whole: Option<&'a Ident>,
    pub pattern: &'a Pat,
    pub head: Head<'a>,
    pub subject: Subject<'a>,
}

impl Alternative<'_> {
    pub fn tag(&self) -> Option<u16> {
        if let Subject::Form(tag, _) = self.subject { Some(tag) } else { None }
    }
}

impl Case {
    pub fn body(&self) -> syn::Result<&Expr> {
        let pattern = &self.alternatives[0];
        self.body.as_ref().ok_or_else(|| Error::new_spanned(pattern, "expected `=>` after this pattern"))
    }

    pub fn check_marker(&self, allowed: &str) -> syn::Result<()> {
        match &self.marker {
            Some(word) if word != allowed => {
                Err(Error::new(word.span(), format!("expected `{allowed}` or a form")))
            }
            _ => Ok(()),
        }
    }

    pub fn resolve<'a>(&'a self, language: &'a Definition) -> syn::Result<Vec<Alternative<'a>>> {
        let mut resolved = Vec::new();
        let mut pending: Vec<_> = self.alternatives.iter().rev().map(|pattern| (None, pattern)).collect();
        while let Some((whole, pattern)) = pending.pop() {
            match (pattern, Head::of(pattern)) {
                (_, Some(head)) => resolved.push(Alternative {
                    case: self,
                    whole,
                    pattern,
                    subject: head.subject(language)?,
                    head,
                }),
                (Pat::Ident(name), _) if let Some((_, inner)) = &name.subpat => {
                    pending.push((Some(&name.ident), inner))
                }
                (Pat::Paren(inner), _) => pending.push((whole, &inner.pat)),
                (Pat::Or(or), _) => pending.extend(or.cases.iter().rev().map(|pattern| (whole, pattern))),
                _ => {
                    return Err(Error::new(
                        pattern.span(),
                        "a case starts with the name of a form, or of a sort",
                    ));
                }
            }
        }
        Ok(resolved)
    }
}

/// Whether some code has a `?` or an `Err`.
pub fn may_refuse(code: &impl ToTokens) -> bool {
    any_token(code.to_token_stream(), &mut |token| match token {
        TokenTree::Punct(mark) => mark.as_char() == '?',
        other => matches!(other, TokenTree::Ident(name) if name == "Err"),
    })
}

impl Cases {
    /// Whether the `bind` case must run at each scope, even where no other case could read its value.
    pub fn checks_bindings(&self) -> bool {
        self.bind.as_ref().is_some_and(|case| may_refuse(&case.body))
    }

    /// Whether the statements only define functions, and so do nothing until a case runs.
    pub fn only_defines(&self) -> bool {
        self.statements.iter().all(|statement| match statement {
            Stmt::Local(local) => {
                local.init.as_ref().is_some_and(|value| matches!(*value.expr, Expr::Closure(_)))
            }
            _ => true,
        })
    }

    pub fn mentions(&self, word: &str) -> bool {
        any_token(self.tokens.clone(), &mut |token| matches!(token, TokenTree::Ident(name) if name == word))
    }

    /// Refuses what only a rewrite may hold.
    pub fn check_plain(&self) -> syn::Result<()> {
        match (self.cases.iter().find_map(|case| case.wanted.as_ref()), self.statements.first()) {
            (Some(sort), _) => Err(Error::new(sort.span(), "only a rewrite has cases with `as`")),
            (_, Some(statement)) => Err(Error::new_spanned(statement, "expected a case")),
            _ => Ok(()),
        }
    }

    /// The parameters and the body of the `bind` case.
    pub fn bind_case(&self) -> syn::Result<Option<(Vec<&Pat>, &Expr)>> {
        match &self.bind {
            Some(case) if let Pat::TupleStruct(hook) = &case.alternatives[0] => {
                Ok(Some((hook.elems.iter().collect(), case.body()?)))
            }
            _ => Ok(None),
        }
    }

    /// The hook that gives each bound name its value in `env`, if the cases use `env` at all.
    pub fn bind_hook(&self, prepare: impl Fn(&Expr) -> Expr) -> syn::Result<TokenStream> {
        Ok(match self.bind_case()?.map(|(parameters, body)| (parameters, prepare(body))) {
            Some((parameters, body)) => {
                quote!(::passmill_framework::private::bind_with(|#(#parameters),*| #body))
            }
            None if self.mentions("env") => quote!(::passmill_framework::private::bind_with(|_, _| ())),
            None => quote!(::passmill_framework::private::bind_nothing()),
        })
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

pub fn is_variable(binding: &syn::PatIdent) -> bool {
    !binding.ident.to_string().starts_with(char::is_uppercase)
}

/// Fails with the number of patterns, if they cannot stand for `count` fields.
pub fn positional(pattern: &Pat, count: usize) -> Result<Vec<Option<&Pat>>, usize> {
    let mut given: Vec<Option<&Pat>> = match pattern {
        Pat::TupleStruct(form) => form.elems.iter().map(Some).collect(),
        Pat::Tuple(tuple) => tuple.elems.iter().map(Some).collect(),
        _ => Vec::new(),
    };
    if let Some(at) = given.iter().position(|field| matches!(field, Some(Pat::Rest(_)))) {
        let skipped = (count + 1).saturating_sub(given.len());
        given.splice(at..=at, std::iter::repeat_n(None, skipped));
    }
    if given.len() == count { Ok(given) } else { Err(given.len()) }
}
