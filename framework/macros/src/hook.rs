//! The code that dispatches a node to its case.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{BinOp, Expr, Ident};

use crate::cases::{Alternative, Subject, hidden, visible};
use crate::definition::Form;
use crate::held::Side;
use crate::pattern::{Bindings, Forms, Scope, Slot};

/// The guard and the outcome of a case, given the fields whose second results its pattern takes.
pub type Outcome<'a> = &'a dyn Fn(&Alternative, u8) -> syn::Result<(Option<Expr>, TokenStream)>;

/// The body of one hook. It reads the hidden variables `raw`, `tag` and `words`, and gives an option.
pub struct Hook<'a> {
    pub source: Side<'a>,
    pub alternatives: Vec<&'a Alternative<'a>>,
    /// The fields of a form, as its cases see them.
    pub fields: &'a dyn Fn(u16, &Form) -> Vec<Slot<'a>>,
    /// Likewise the node of a case for a whole sort, and its word.
    pub whole: &'a dyn Fn(&str) -> (Slot<'a>, TokenStream),
    /// Whether the cases must cover the form or the sort: rustc then checks that they do.
    pub total: &'a dyn Fn(Subject) -> bool,
    /// Whether a case for a sort also takes the sorts that it includes.
    pub takes_included: bool,
    pub outcome: Outcome<'a>,
}

impl<'a> Hook<'a> {
    /// The forms that the hook must see, and its code.
    pub fn expand(&self) -> syn::Result<(Vec<u16>, TokenStream)> {
        let language = self.source.language;
        let (tag, mut seen, mut branches) = (hidden("tag"), Vec::new(), Vec::new());
        for sort in language.sorts() {
            let particular =
                self.select(|subject| matches!(subject, Subject::Form(_, form) if form.sort == sort));
            let is_around =
                |outer: &&str| *outer == sort || self.takes_included && language.is_within(sort, outer);
            let mut steps = Vec::from_iter(self.match_forms(sort, &particular)?);
            let mut tags: Vec<u16> = particular.iter().filter_map(|alternative| alternative.tag()).collect();
            for outer in language.sorts().filter(is_around) {
                let general =
                    self.select(|subject| matches!(subject, Subject::Sort(named) if named == outer));
                if !general.is_empty() {
                    let (this, total) = (self.this(outer), (self.total)(Subject::Sort(outer)));
                    let step = match_node((self.whole)(outer), &general, total, self.outcome)?;
                    steps.push(quote!({ #this #step }));
                    tags.extend(language.present().filter(|(_, form)| form.sort == sort).map(|(tag, _)| tag));
                }
            }
            tags.sort_unstable();
            tags.dedup();
            if let ([first, rest @ ..], false) = (&steps[..], tags.is_empty()) {
                branches.push(quote!(#(#tags)|* => (#first) #(.or_else(|| #rest))*,));
                seen.extend(tags);
            }
        }
        let code = quote!({
            #[allow(clippy::manual_range_patterns, clippy::match_single_binding, irrefutable_let_patterns)]
            match #tag { #(#branches)* _ => ::core::option::Option::None }
        });
        Ok((seen, code))
    }

    fn select(&self, test: impl Fn(Subject) -> bool) -> Vec<&'a Alternative<'a>> {
        self.alternatives.iter().copied().filter(|alternative| test(alternative.subject)).collect()
    }

    fn this(&self, sort: &str) -> TokenStream {
        let (this, sort, raw) = (visible("this", self.source.module), self.source.sort(sort), hidden("raw"));
        quote! {
            #[allow(unused_variables)]
            let #this = <#sort as ::passmill_framework::Branch>::from_raw(#raw);
        }
    }

    /// Decodes the node as an enum of just the named forms, so that rustc can see what is not covered.
    fn match_forms(&self, sort: &str, alternatives: &[&Alternative]) -> syn::Result<Option<TokenStream>> {
        let Some(first) = alternatives.first() else { return Ok(None) };
        let (mut forms, mut scope) = (Forms::new(format_ident!("Case")), Scope::default());
        let this = visible("this", self.source.module);
        let mut lower = |alternative: &Alternative, bindings: &mut Bindings| {
            let Subject::Form(tag, form) = alternative.subject else { unreachable!("these name forms") };
            if let Some(name) = alternative.whole {
                let name = bindings.declare(name);
                bindings.lets.push((name, quote!(#this)));
            }
            let written = (&alternative.head, alternative.pattern);
            forms.lower((tag, form), || (self.fields)(tag, form), written, bindings, &mut scope)
        };
        let arms = arms(alternatives, &mut lower, self.outcome)?;
        let (total, partial): (Vec<&&Alternative>, Vec<_>) =
            alternatives.iter().partition(|alternative| (self.total)(alternative.subject));
        scope.names_every_form = !total.is_empty();
        let partial =
            partial.iter().map(|alternative| format_ident!("{}", alternative.head.name.to_string()));
        let (decoded, declarations, this) =
            (forms.decode_fields(&mut scope), scope.declarations, self.this(sort));
        // The match takes the place of the first case, where rustc reports what is missing.
        let case = Ident::new("__case", total.first().map_or(first, |first| first).head.name.span());
        Ok(Some(quote!({
            #this
            #declarations
            let #case = #decoded;
            match #case {
                #arms
                #[allow(unreachable_patterns)]
                Case::__Other #(| Case::#partial(..))* => ::core::option::Option::None
            }
        })))
    }
}

/// Matches one node against cases such as `Expr(pattern)`.
pub fn match_node(
    (mut slot, word): (Slot, TokenStream),
    alternatives: &[&Alternative],
    total: bool,
    outcome: Outcome,
) -> syn::Result<TokenStream> {
    let mut scope = Scope::default();
    let mut lower = |alternative: &Alternative, bindings: &mut Bindings| {
        if let Some(name) = alternative.whole {
            return Err(syn::Error::new(name.span(), "name the node within the brackets"));
        }
        slot.lower((0, alternative.head.only_field(alternative.pattern)?), bindings, &mut scope)
    };
    let arms = arms(alternatives, &mut lower, outcome)?;
    scope.names_every_form = total;
    let (decoded, declarations) = (slot.decode(0, word, &mut scope), scope.declarations);
    let otherwise =
        (!total).then(|| quote!(#[allow(unreachable_patterns)] _ => ::core::option::Option::None));
    let case = Ident::new("__case", alternatives[0].head.name.span());
    Ok(quote!({
        #declarations
        let #case = #decoded;
        match #case { #arms #otherwise }
    }))
}

fn arms(
    alternatives: &[&Alternative],
    lower: &mut dyn FnMut(&Alternative, &mut Bindings) -> syn::Result<TokenStream>,
    outcome: Outcome,
) -> syn::Result<TokenStream> {
    // The first round finds how deep the patterns look, on which each of them depends.
    alternatives.iter().try_for_each(|alternative| lower(alternative, &mut Bindings::default()).map(drop))?;
    let mut lowered = Vec::new();
    for alternative in alternatives {
        let mut bindings = Bindings::default();
        lowered.push((alternative, lower(alternative, &mut bindings)?, bindings));
    }
    let groups = lowered
        .chunk_by(|(a, _, left), (b, _, right)| std::ptr::eq(a.case, b.case) && left.agrees_with(right));
    let arms = groups.map(|group| {
        let (alternative, _, bindings) = &group[0];
        let (guard, body) = outcome(alternative, bindings.taken)?;
        Ok(arm(group.iter().map(|(_, pattern, _)| pattern), bindings, guard.as_ref(), &body))
    });
    arms.collect()
}

pub fn arm<'a>(
    patterns: impl Iterator<Item = &'a TokenStream>,
    Bindings { equal, lets, .. }: &Bindings,
    guard: Option<&Expr>,
    body: &TokenStream,
) -> TokenStream {
    let mut tests: Vec<_> =
        equal.iter().map(|(name, again)| quote_spanned!(again.span()=> #name == #again)).collect();
    let lets: Vec<_> = lets.iter().map(|(name, value)| quote!(let #name = #value)).collect();
    tests.extend(guard.map(|guard| match guard {
        Expr::Binary(or) if matches!(or.op, BinOp::Or(_)) && tests.len() + lets.len() > 0 => quote!((#guard)),
        _ => quote!(#guard),
    }));
    match (&lets[..], &tests[..]) {
        ([], []) => quote!(#(#patterns)|* => #body,),
        (_, []) => quote!(#(#patterns)|* => { #(#lets;)* #body }),
        _ => quote!(#(#patterns)|* if #(#lets &&)* #(#tests)&&* => #body,),
    }
}

pub fn form_set(tags: &[u16]) -> TokenStream {
    quote!(const { ::passmill_framework::FormSet::of(&[#(#tags),*]) })
}
