//! The cases of a rewrite become the hooks of a traversal record: a transformer where that will do,
//! and otherwise a translator.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, Ident};

use crate::body::{Body, Powers, generated};
use crate::cases::{Alternative, Case, Cases, Subject, hidden, visible};
use crate::coverage::Coverage;
use crate::definition::{Definition, Form, Type};
use crate::held::{Held, Side};
use crate::hook::{Hook, form_set, match_node};
use crate::pattern::Slot;
use crate::signature::Signature;
use crate::translation::{Image, Translation};

#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    Rewrite,
    TryRewrite,
    Pass,
}

pub struct Rewriter<'a> {
    signature: &'a Signature,
    cases: &'a Cases,
    caller: Caller,
    translation: &'a Translation<'a>,
    coverage: Coverage<'a>,
    /// The cases with `as`, which match nodes of the target.
    coercions: Vec<&'a Alternative<'a>>,
    giving: Option<Giving<'a>>,
    needs_translator: bool,
}

/// `giving Type`, or `giving [Type]`
struct Giving<'a> {
    result: Held<'a>,
    is_many: bool,
}

/// What the body of one case may give.
#[derive(Clone, Copy)]
struct Expected<'a> {
    image: Image<'a>,
    several: bool,
    declines: bool,
    builds: bool,
    needs_result: bool,
}

impl<'a> Giving<'a> {
    fn new(written: &syn::Type, target: Side<'a>) -> Giving<'a> {
        struct Qualify<'a>(Side<'a>);
        impl VisitMut for Qualify<'_> {
            fn visit_type_mut(&mut self, ty: &mut syn::Type) {
                let (Side { language, module }, name) = (self.0, ty.to_token_stream().to_string());
                match language.has_sort(&name) || language.holds(&name) {
                    true => *ty = syn::Type::Verbatim(language.rust_type(&name.as_str().into(), module)),
                    false => visit_mut::visit_type_mut(self, ty),
                }
            }
        }
        let (mut result, is_many) = match written {
            syn::Type::Slice(list) => ((*list.elem).clone(), true),
            single => (single.clone(), false),
        };
        let name = result.to_token_stream().to_string();
        Qualify(target).visit_type_mut(&mut result);
        let result = if target.language.has_sort(&name) {
            Held::Node(target, name)
        } else {
            Held::Value(quote!(#result))
        };
        Giving { result, is_many }
    }

    /// What a pair takes from one node, or from several.
    fn taken(&self, from_one_node: bool) -> Held<'a> {
        if from_one_node && !self.is_many { self.result.clone() } else { Held::Results(self.result.ty()) }
    }
}

impl Rewriter<'_> {
    pub fn with<R>(
        (from, to): (&Definition, &Definition),
        signature: &Signature,
        cases: &Cases,
        caller: Caller,
        then: impl FnOnce(&Rewriter) -> syn::Result<R>,
    ) -> syn::Result<R> {
        let source = Side { language: from, module: &signature.source };
        let target = Side { language: to, module: &signature.target };
        let (mut alternatives, mut coerced) = (Vec::new(), Vec::new());
        for case in &cases.cases {
            case.check_marker("before")?;
            let resolved = case.resolve(if case.wanted.is_some() { to } else { from })?;
            for Alternative { subject, head, .. } in &resolved {
                match (&case.wanted, subject, &case.marker) {
                    (None, ..) => {}
                    (Some(wanted), Subject::Sort(sort), None) => coerced.push((*sort, to.find_sort(wanted)?)),
                    _ => {
                        return Err(Error::new(head.name.span(), "expected a sort, as in `Expr(e) as Atom`"));
                    }
                }
            }
            alternatives.extend(resolved);
        }
        let translation =
            &Translation::new((source, target), &signature.images, coerced, caller == Caller::Pass)?;
        let (coercions, others): (Vec<_>, Vec<_>) =
            alternatives.iter().partition(|it| it.case.wanted.is_some());
        let (before, after) = others.into_iter().partition(|it| it.case.marker.is_some());
        let exhaustive = signature.exhaustive;
        let mut coverage =
            Coverage { translation, before, after, exhaustive, giving: vec![], unreached: vec![] };
        coverage.check_order()?;
        let giving = signature.giving.as_ref().map(|written| Giving::new(written, target));
        if giving.as_ref().is_some_and(|giving| !giving.is_many) {
            coverage.find_giving(&coercions)?;
        }
        if caller == Caller::Pass && !exhaustive && !cases.mentions("walk") {
            coverage.find_unreached();
        }
        coverage.check()?;
        let mut rewriter = Rewriter {
            signature,
            cases,
            caller,
            translation,
            coverage,
            coercions,
            giving,
            needs_translator: false,
        };
        rewriter.needs_translator = !rewriter.suits_transformer();
        then(&rewriter)
    }
}

impl<'a> Rewriter<'a> {
    fn suits_transformer(&self) -> bool {
        let translation = self.translation;
        let is_simple = |alternative: &&Alternative| match alternative.subject {
            Subject::Form(_, form) => {
                !form.fields.iter().flat_map(|field| field.ty.names()).any(|name| translation.is_lost(name))
            }
            Subject::Sort(_) => false,
        };
        self.giving.is_none()
            && !self.cases.checks_bindings()
            && self.coercions.is_empty()
            && translation.keeps_sorts()
            && self.coverage.after.iter().all(is_simple)
            && translation.source.language.present().all(|(tag, form)| !self.is_refined(tag, form))
    }

    fn is_refined(&self, tag: u16, form: &Form) -> bool {
        self.translation.counterpart(tag, form).is_some_and(|(other, _)| other != tag)
    }

    fn may_give_several(&self, sort: &str) -> bool {
        let is_listed = self.translation.image(sort).is_some_and(|image| image.is_list);
        is_listed || self.translation.holder_of_one(sort).is_none()
    }

    fn subjects(&self) -> impl Iterator<Item = &'a str> {
        self.coverage.before.iter().chain(&self.coverage.after).map(|alternative| alternative.subject.sort())
    }

    /// Whether the pass may make several items of one, or none.
    pub fn gives_several_items(&self) -> syn::Result<bool> {
        let Translation { source, target, .. } = self.translation;
        let (root, wanted) = (source.language.root(), target.language.root());
        let Some(image) = self.translation.image(root).filter(|image| image.sort == wanted) else {
            let message = format!(
                "the items of `{}` are of `{wanted}`: say `{root} -> {wanted}`",
                target.language.name
            );
            return Err(Error::new_spanned(target.module, message));
        };
        let is_item = |sort: &str| source.language.is_within(sort, root) && self.may_give_several(sort);
        Ok(image.is_list || self.subjects().any(is_item) || self.absorbing().contains(&root))
    }

    /// The sorts of the source whose lists take in the second results of their elements.
    fn absorbing(&self) -> Vec<&'a str> {
        let Some(Giving { result: Held::Node(target, given), is_many: true }) = &self.giving else {
            return Vec::new();
        };
        let images =
            self.translation.images().filter(|(_, image)| target.language.is_within(given, image.sort));
        images.map(|(sort, _)| sort).collect()
    }

    /// The statements, and then the rewrite of a node.
    pub fn run(&self, node: &TokenStream) -> syn::Result<TokenStream> {
        self.run_by(quote!(run), node)
    }

    /// Likewise for a pass's item. Only a list takes in second results, or can be compared with the last round's.
    pub fn run_item(&self, item: &Ident, is_several: bool) -> syn::Result<TokenStream> {
        match is_several {
            false => self.run(&quote!(#item)),
            true if self.needs_translator || self.signature.until_fixed.is_some() => {
                self.run(&quote!(::passmill_framework::List::from([#item])))
            }
            true => self.run_by(quote!(run_item), &quote!(#item)),
        }
    }

    /// The forms without which a node comes back as it is, if they are known.
    pub fn sought(&self) -> syn::Result<Option<TokenStream>> {
        if self.needs_translator {
            return Ok(None);
        }
        let (before, after) =
            (self.hook(&self.coverage.before, true)?, self.hook(&self.coverage.after, false)?);
        Ok(Some(form_set(&[before.0, after.0].concat())))
    }

    fn run_by(&self, method: TokenStream, node: &TokenStream) -> syn::Result<TokenStream> {
        let (private, record) = (quote!(::passmill_framework::private), hidden("record"));
        let statements =
            self.cases.statements.iter().map(|statement| self.powers(false).apply_to_statement(statement));
        let made = if self.needs_translator { self.translator()? } else { self.transformer()? };
        let run = match (&self.signature.until_fixed, &self.giving, self.caller) {
            (Some(word), giving, _) if giving.is_some() || !self.translation.is_within_one_language() => {
                return Err(Error::new(
                    word.span(),
                    "`until_fixed` needs one language, and no second result",
                ));
            }
            (Some(_), _, caller) => {
                let (reached, each) = (hidden("reached"), hidden("node"));
                let settle =
                    if caller == Caller::Rewrite { quote!(fixed_or_panic) } else { quote!(Insist::insist) };
                quote!(let #record = #made; let #reached = #private::until_fixed(#node, |#each| #record.run(#each)); #private::#settle(#reached))
            }
            (None, Some(_), Caller::Rewrite | Caller::TryRewrite) => quote!(#made.run_giving(#node)),
            (None, ..) => quote!(#made.#method(#node)),
        };
        Ok(quote!({ #(#statements)* #run }))
    }

    fn powers(&self, declines: bool) -> Powers {
        Powers { declines, refuses: self.caller != Caller::Rewrite, builds: false }
    }

    fn transformer(&self) -> syn::Result<TokenStream> {
        let Signature { source, target, .. } = self.signature;
        let (raw, tag, words) = (hidden("raw"), hidden("tag"), hidden("words"));
        let (env, walk) = (visible("env", source), visible("walk", source));
        let (before_forms, before) = self.hook(&self.coverage.before, true)?;
        let (after_forms, after) = self.hook(&self.coverage.after, false)?;
        let (before_forms, after_forms) = (form_set(&before_forms), form_set(&after_forms));
        let bind = self.cases.bind_hook(|body| self.powers(false).apply(body))?;
        let splicing = self.subjects().any(|sort| self.may_give_several(sort)).then(|| quote!(.splicing()));
        Ok(quote! {
            ::passmill_framework::Transformer::<#source::Lang, #target::Lang, _, _, _, _>::new(#bind)
                .before(#before_forms, |#raw, #tag, #words, #env, #walk| {
                    let _ = (#raw, #words, #env, #walk);
                    #before
                })
                .after(#after_forms, |#raw, #tag, #words, #env| {
                    let _ = (#raw, #words, #env);
                    #after
                })
                #splicing
        })
    }

    fn translator(&self) -> syn::Result<TokenStream> {
        let Translation { source, target, .. } = self.translation;
        let private = quote!(::passmill_framework::private);
        let [raw, tag, words, given, stage, wanted] =
            ["raw", "tag", "words", "given", "stage", "wanted"].map(hidden);
        let (env, walk) = (visible("env", source.module), visible("walk", source.module));
        let (particular, general): (Vec<_>, Vec<_>) =
            self.coverage.after.iter().partition(|it| it.tag().is_some());
        let (before_forms, before) = self.hook(&self.coverage.before, true)?;
        let ((particular_forms, particular), (general_forms, general)) =
            (self.hook(&particular, false)?, self.hook(&general, false)?);
        let coercions = self.coercion_hook()?;

        let is_changed = |&(tag, form): &(u16, &Form)| {
            let is_moved =
                |name: &&str| self.translation.image(name).is_some_and(|image| image.sort != *name);
            let holds_moved =
                form.fields.iter().flat_map(|field| field.ty.names()).any(|name| is_moved(&name));
            self.translation.is_lost(&form.sort) || self.is_refined(tag, form) || holds_moved
        };
        let changed = source.language.present().filter(is_changed).map(|(tag, _)| tag);
        let sought = changed.chain([&before_forms[..], &particular_forms, &general_forms].concat());
        let visited = match self.cases.checks_bindings() {
            true => quote!(::passmill_framework::FormSet::ALL),
            false => form_set(&Vec::from_iter(sought)),
        };
        let (before_forms, general_forms) = (form_set(&before_forms), form_set(&general_forms));
        let counterparts = source.language.present().filter_map(|(tag, form)| {
            self.translation.counterpart(tag, form).map(|(other, _)| quote!((#tag, #other)))
        });
        let lost = source.language.sorts().filter(|sort| self.translation.is_lost(sort));
        let absorbing = self.absorbing();
        let as_node = match absorbing.is_empty() {
            true => quote!(::core::option::Option::None),
            false => quote!(::core::option::Option::Some(::passmill_framework::Branch::raw)),
        };
        let images = self.translation.images().map(|(sort, image)| {
            let (to, element) = (self.translation.held(&sort.into()).ty(), target.sort(image.sort));
            let sort = source.sort(sort);
            quote!(impl #private::Maps<#sort> for __Sorts { type To = #to; type Element = #element; })
        });
        let (mode, bind, from, to) = (self.mode(), self.bind_with_given()?, source.module, target.module);
        Ok(quote!({
            enum __Sorts {}
            #(#images)*
            #private::Translator::<#from::Lang, #to::Lang, __Sorts, #mode, _, _, _, _>::new(
                #private::Plan {
                    visited: #visited,
                    before: #before_forms,
                    built: #general_forms,
                    counterparts: &[#(#counterparts),*],
                    lost: &[#(#lost),*],
                    absorbing: &[#(#absorbing),*],
                    as_node: #as_node,
                },
                #bind,
                |#raw, #tag, #words, #env, #walk| {
                    let _ = (#raw, #words, #env, #walk);
                    #before
                },
                |#stage, #raw, #tag, #words, #env, #given| {
                    let _ = (#raw, #words, #env, #given);
                    match #stage {
                        #private::Stage::Fields => #particular,
                        #private::Stage::Built => #general,
                        #private::Stage::Wanted(#wanted) => { let _ = #wanted; #coercions }
                    }
                },
            )
        }))
    }

    fn mode(&self) -> TokenStream {
        match self.giving.as_ref().map(|giving| (giving.result.ty(), giving.is_many)) {
            Some((result, false)) => quote!(::passmill_framework::private::One<#result>),
            Some((result, true)) => quote!(::passmill_framework::private::Many<#result>),
            None => quote!(::passmill_framework::private::Many<::core::convert::Infallible>),
        }
    }

    /// A translator's `bind` has a third parameter: what was given for the name.
    fn bind_with_given(&self) -> syn::Result<TokenStream> {
        let (private, mode) = (quote!(::passmill_framework::private), self.mode());
        let hook = match (self.cases.bind_case()?, &self.giving) {
            (Some((parameters, body)), _) => {
                let (ignored, body) =
                    ((parameters.len() == 2).then(|| quote!(_)), self.powers(false).apply(body));
                quote!(|#(#parameters,)* #ignored| #body)
            }
            (None, Some(Giving { is_many: false, .. })) => quote!(#private::what_was_given),
            (None, _) => quote!(|_, _, _| ()),
        };
        let is_threaded = self.cases.bind.is_some() || self.cases.mentions("env");
        Ok(quote!(#private::bind_given::<#mode, _, _>(#is_threaded, #hook)))
    }

    fn hook(
        &self,
        alternatives: &[&'a Alternative<'a>],
        is_before: bool,
    ) -> syn::Result<(Vec<u16>, TokenStream)> {
        let (translation, source) = (self.translation, self.translation.source);
        let (raw, words) = (hidden("raw"), hidden("words"));
        let fields = |tag: u16, form: &Form| {
            let counterpart = translation.counterpart(tag, form).map(|(_, other)| other);
            let slots = form.fields.iter().enumerate().map(|(at, field)| {
                let held = match counterpart {
                    _ if is_before => return Slot::new(source.held(&field.ty), None),
                    Some(other) => translation.target.held(&other.fields[at].ty),
                    None => translation.held(&field.ty),
                };
                let gives = !matches!(field.ty, Type::Tuple(_))
                    && field.ty.names().iter().any(|name| translation.image(name).is_some());
                let giving = self.giving.as_ref().filter(|_| gives);
                Slot::new(held, giving.map(|giving| giving.taken(matches!(field.ty, Type::Named(_)))))
            });
            slots.collect()
        };
        let whole = |sort: &str| match is_before {
            true => (Slot::new(source.held(&sort.into()), None), quote!(#raw.word())),
            false => {
                let given = self.giving.as_ref().map(|giving| giving.taken(false));
                (Slot::new(translation.held(&sort.into()), given), quote!(#words[0]))
            }
        };
        let total = |subject: Subject| self.coverage.is_total(subject, is_before);
        let outcome = |Alternative { case, subject, .. }: &Alternative, taken| {
            let sort = subject.sort();
            let siblings = || {
                alternatives.iter().filter(|other| std::ptr::eq(other.case, *case)).map(|other| other.subject)
            };
            let is_generated = |subject| matches!(subject, Subject::Form(tag, form) if translation.counterpart(tag, form).is_some());
            let expected = Expected {
                image: translation.image(sort).expect("a case for a lost sort is refused"),
                several: self.may_give_several(sort),
                declines: !siblings().any(total),
                builds: !is_before && self.giving.is_some() && siblings().all(is_generated),
                needs_result: self.coverage.must_give(sort),
            };
            if let (Expr::Array(several), false) = (case.body()?, expected.several)
                && let Some(Form { name, .. }) = translation.holder_of_one(sort)
            {
                let message = format!("`{name}` holds one `{sort}`, so there is no room for several or none");
                return Err(Error::new_spanned(several, message));
            }
            self.outcome(case, expected, taken)
        };
        let alternatives = alternatives.to_vec();
        Hook {
            source,
            alternatives,
            fields: &fields,
            whole: &whole,
            total: &total,
            takes_included: false,
            outcome: &outcome,
        }
        .expand()
    }

    /// Tries the cases with `as` on the hidden `words[0]`, for the hidden sort `wanted`.
    fn coercion_hook(&self) -> syn::Result<TokenStream> {
        let (target, words, wanted) = (self.translation.target, hidden("words"), hidden("wanted"));
        let sorts = |it: &Alternative<'a>| {
            (it.subject.sort(), it.case.wanted.as_ref().map(ToString::to_string).unwrap_or_default())
        };
        let (mut code, mut done) = (TokenStream::new(), Vec::new());
        for pair in self.coercions.iter().map(|it| sorts(it)) {
            if done.contains(&pair) {
                continue;
            }
            let ((wide, narrow), module) = (&pair, target.module);
            let group: Vec<_> = self.coercions.iter().copied().filter(|it| sorts(it) == pair).collect();
            let slot = Slot::new(
                target.held(&(*wide).into()),
                self.giving.as_ref().map(|giving| giving.taken(true)),
            );
            let image = Image { sort: narrow, is_list: false };
            let expected =
                Expected { image, several: false, declines: false, builds: false, needs_result: false };
            let outcome = |it: &Alternative, taken| self.outcome(it.case, expected, taken);
            let matched = match_node((slot, quote!(#words[0])), &group, true, &outcome)?;
            code.extend(quote! {
                if #wanted == #narrow && <#module::Lang as ::passmill_framework::Lang>::LANGUAGE
                    .is_of_sort(::passmill_framework::Raw::from_word(#words[0]), #wide) { #matched } else
            });
            done.push(pair);
        }
        Ok(quote!(#code { ::core::option::Option::None }))
    }

    fn outcome(
        &self,
        case: &Case,
        expected: Expected,
        taken: u8,
    ) -> syn::Result<(Option<Expr>, TokenStream)> {
        let Expected { image, several, builds, needs_result, .. } = expected;
        let (declines, target) = (expected.declines && !needs_result, self.translation.target);
        let guard = case.guard.as_ref().map(|guard| self.powers(declines).apply(guard));
        let (written, private) = (case.body()?, quote!(::passmill_framework::private));
        let Body { expr, is_wrapped, diverges } = Powers { builds, ..self.powers(declines) }.body(written);
        // The closure is not at the user's tokens, so that lints leave it alone.
        let (closure, sort) = (quote!(|| #expr), target.sort(image.sort));
        let is_one_type = !self.needs_translator && !several && !target.language.includes_any(image.sort);
        let code = match (is_one_type, declines, is_wrapped) {
            _ if diverges => quote!(#expr),
            (true, false, _) => quote_spanned!(written.span()=> #private::replace::<#sort>(#closure)),
            (true, true, false) => {
                quote_spanned!(written.span()=> #private::replace_or_keep::<#sort, _>(#closure))
            }
            (true, true, true) => {
                quote_spanned!(written.span()=> #private::replace_or_decline::<#sort, _>(#closure))
            }
            (false, ..) => {
                let (mode, is_list) = (self.mode(), image.is_list);
                let closure = quote_spanned!(generated(written)=> || #expr);
                let rules = quote_spanned!(written.span()=>
                    ::passmill_framework::private::Rules::<#sort, #mode, #several, #declines, #needs_result>);
                let answer = match is_wrapped {
                    true => quote_spanned!(written.span()=> #rules::answer_or_decline(#closure)),
                    false => quote_spanned!(written.span()=> #rules::answer(#closure)),
                };
                match self.needs_translator {
                    true => quote!(#private::finish(#answer, #taken, #is_list)),
                    false => quote!(#private::node_of(#answer)),
                }
            }
        };
        Ok((guard, code))
    }
}
