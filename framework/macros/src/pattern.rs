//! Nested patterns.
//!
//! A node is decoded into plain Rust values, just as deep as some pattern looks, and each pattern
//! becomes a Rust pattern on those. So rustc finds what is not covered, and what cannot be reached.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Ident, Lit, Member, Pat, PatIdent};

use crate::cases::{Head, hidden, is_variable, positional};
use crate::definition::Form;
use crate::held::{Held, Side};

/// One position in the patterns of a match, and how deep they look into it.
pub struct Shape<'a> {
    held: Held<'a>,
    /// If there are any, the position is decoded as `(whole, parts)`.
    parts: Option<Parts<'a>>,
}

enum Parts<'a> {
    Forms(Forms<'a>),
    /// With the most elements that a pattern spells out.
    Elements(Box<Shape<'a>>, usize),
    Optional(Box<Shape<'a>>),
    Tuple(Vec<Shape<'a>>),
    Spelling,
}

/// An enum of the forms that patterns name at one position.
pub struct Forms<'a> {
    name: Ident,
    variants: Vec<Variant<'a>>,
}

struct Variant<'a> {
    name: String,
    tags: Vec<u16>,
    fields: Vec<Slot<'a>>,
    /// It stands for an included sort, so its one field is the node itself.
    is_inclusion: bool,
}

/// A field, which a pattern may take together with its second result.
pub struct Slot<'a> {
    shape: Shape<'a>,
    given: Option<Shape<'a>>,
    is_paired: bool,
}

/// What one alternative of a case needs besides its Rust pattern.
#[derive(Clone, Default)]
pub struct Bindings {
    seen: Vec<String>,
    /// Each repeated name, and the variable that stands in for a repetition.
    pub equal: Vec<(Ident, Ident)>,
    pub lets: Vec<(Ident, TokenStream)>,
    /// A bit for each field whose second result it takes.
    pub taken: u8,
}

/// Numbers the enums of a match, and gathers what must be declared before it.
#[derive(Default)]
pub struct Scope {
    count: usize,
    pub declarations: TokenStream,
    /// Whether to give every form a variant, by which rustc can say that it is not covered.
    pub names_every_form: bool,
}

impl Bindings {
    pub fn declare(&mut self, name: &Ident) -> Ident {
        let earlier = self.seen.iter().filter(|seen| name == seen).count();
        self.seen.push(name.to_string());
        if earlier == 0 {
            return name.clone();
        }
        let again = format_ident!("{name}_{earlier}", span = Span::mixed_site().located_at(name.span()));
        self.equal.push((name.clone(), again.clone()));
        again
    }

    /// Whether the two can share an arm.
    pub fn agrees_with(&self, other: &Bindings) -> bool {
        let summary = |Bindings { equal, lets, taken, .. }: &Bindings| {
            let mut lines: Vec<_> = equal.iter().map(|(_, again)| again.to_string()).collect();
            lines.extend(lets.iter().map(|(name, value)| format!("{name} = {value}")));
            lines.sort();
            (lines, *taken)
        };
        summary(self) == summary(other)
    }

    fn either(
        &mut self,
        or: &syn::PatOr,
        mut lower: impl FnMut(&Pat, &mut Bindings) -> syn::Result<TokenStream>,
    ) -> syn::Result<TokenStream> {
        let (outer, mut lowered) = (self.clone(), Vec::new());
        for alternative in &or.cases {
            let mut own = outer.clone();
            lowered.push(lower(alternative, &mut own)?);
            if lowered.len() > 1 && !own.agrees_with(self) {
                let message =
                    "this alternative repeats or takes other parts than the first: give it its own case";
                return Err(Error::new_spanned(alternative, message));
            }
            *self = own;
        }
        Ok(quote!(#(#lowered)|*))
    }
}

/// Finds the repeated names in a pattern that is plain Rust.
impl VisitMut for Bindings {
    fn visit_pat_ident_mut(&mut self, binding: &mut PatIdent) {
        if is_variable(binding) {
            binding.ident = self.declare(&binding.ident);
        }
        visit_mut::visit_pat_ident_mut(self, binding);
    }

    fn visit_pat_or_mut(&mut self, or: &mut syn::PatOr) {
        let outer = self.clone();
        for alternative in &mut or.cases {
            *self = outer.clone();
            self.visit_pat_mut(alternative);
        }
    }
}

fn has_string(pattern: &Pat) -> bool {
    match pattern {
        Pat::Lit(literal) => matches!(literal.lit, Lit::Str(_)),
        Pat::Or(or) => or.cases.iter().any(has_string),
        Pat::Paren(inner) => has_string(&inner.pat),
        Pat::Ident(PatIdent { subpat: Some((_, inner)), .. }) => has_string(inner),
        _ => false,
    }
}

/// The pattern of each field, where one is written.
pub fn field_patterns<'p>(pattern: &'p Pat, form: &Form) -> syn::Result<Vec<Option<&'p Pat>>> {
    let (name, count) = (&form.name, form.fields.len());
    let Pat::Struct(named) = pattern else {
        return positional(pattern, count).map_err(|given| {
            let place = Head::of(pattern).map_or(pattern.span(), |head| head.name.span());
            Error::new(
                place,
                format!("`{name}` has {count} field{}, not {given}", if count == 1 { "" } else { "s" }),
            )
        });
    };
    let mut patterns = vec![None; count];
    for field in &named.fields {
        let at = match &field.member {
            Member::Named(wanted) => form.fields.iter().position(|field| *wanted == field.name),
            Member::Unnamed(index) => Some(index.index as usize).filter(|at| *at < count),
        };
        let member = field.member.to_token_stream();
        match at.map(|at| patterns[at].replace(&*field.pat)) {
            Some(None) => {}
            Some(Some(_)) => return Err(Error::new(member.span(), format!("`{member}` is matched twice"))),
            None => return Err(Error::new(member.span(), format!("`{name}` has no field `{member}`"))),
        }
    }
    if named.rest.is_none() && patterns.iter().any(Option::is_none) {
        return Err(Error::new_spanned(&named.path, format!("`{name}` has more fields: add them, or `..`")));
    }
    Ok(patterns)
}

impl<'a> Slot<'a> {
    pub fn new(held: Held<'a>, given: Option<Held<'a>>) -> Slot<'a> {
        Slot { shape: Shape::new(held), given: given.map(Shape::new), is_paired: false }
    }

    pub fn lower(
        &mut self,
        (at, pattern): (usize, Option<&Pat>),
        bindings: &mut Bindings,
        scope: &mut Scope,
    ) -> syn::Result<TokenStream> {
        match (pattern, &mut self.given) {
            (None, _) => Ok(quote!(_)),
            (Some(Pat::Tuple(pair)), Some(given)) if pair.elems.len() == 2 => {
                (self.is_paired, bindings.taken) = (true, bindings.taken | 1 << at);
                let node = self.shape.lower(&pair.elems[0], bindings, scope)?;
                let result = given.lower(&pair.elems[1], bindings, scope)?;
                Ok(quote!((#node, #result)))
            }
            (Some(pattern), _) => {
                let node = self.shape.lower(pattern, bindings, scope)?;
                Ok(if self.is_paired { quote!((#node, _)) } else { node })
            }
        }
    }

    fn ty(&self) -> TokenStream {
        let node = self.shape.ty();
        match self.given.as_ref().filter(|_| self.is_paired).map(Shape::ty) {
            Some(result) => quote!((#node, #result)),
            None => node,
        }
    }

    fn borrows(&self) -> bool {
        self.shape.borrows() || self.given.as_ref().is_some_and(Shape::borrows)
    }

    pub fn decode(&self, at: usize, word: TokenStream, scope: &mut Scope) -> TokenStream {
        let node = self.shape.decode(word, scope);
        let Some(shape) = self.given.as_ref().filter(|_| self.is_paired) else { return node };
        let given = hidden("given");
        let result = match &shape.held {
            Held::Results(_) => quote!(#given.all(#at)),
            Held::Node(..) => {
                shape.decode(quote!(::passmill_framework::Field::encode(#given.one(#at))), scope)
            }
            _ => quote!(#given.one(#at)),
        };
        quote!((#node, #result))
    }
}

impl<'a> Shape<'a> {
    pub fn new(held: Held<'a>) -> Shape<'a> {
        Shape { held, parts: None }
    }

    /// The Rust pattern. It holds only once every pattern of the match has been lowered before.
    pub fn lower(
        &mut self,
        pattern: &Pat,
        bindings: &mut Bindings,
        scope: &mut Scope,
    ) -> syn::Result<TokenStream> {
        if let Held::Text(_) = self.held
            && has_string(pattern)
        {
            self.parts = Some(Parts::Spelling);
        }
        if self.parts.is_none() && matches!(self.held, Held::Value(_) | Held::Text(_) | Held::Results(_)) {
            let mut plain = pattern.clone();
            bindings.visit_pat_mut(&mut plain);
            return Ok(plain.into_token_stream());
        }
        match pattern {
            Pat::Wild(_) => Ok(quote!(#pattern)),
            Pat::Paren(inner) => self.lower(&inner.pat, bindings, scope),
            Pat::Or(or) => bindings.either(or, |pattern, bindings| self.lower(pattern, bindings, scope)),
            Pat::Ident(binding) if is_variable(binding) => {
                self.held.check_bindable(&binding.ident)?;
                let whole =
                    PatIdent { ident: bindings.declare(&binding.ident), subpat: None, ..binding.clone() };
                let parts = match &binding.subpat {
                    Some((_, inner)) => self.lower_parts(inner, bindings, scope)?,
                    None => quote!(_),
                };
                Ok(if self.parts.is_some() { quote!((#whole, #parts)) } else { quote!(#whole) })
            }
            _ => self.lower_parts(pattern, bindings, scope).map(|parts| quote!((_, #parts))),
        }
    }

    fn lower_parts(
        &mut self,
        pattern: &Pat,
        bindings: &mut Bindings,
        scope: &mut Scope,
    ) -> syn::Result<TokenStream> {
        let head = Head::of(pattern);
        let is = |word: &str| head.as_ref().is_some_and(|head| head.name == word);
        let expected = |what: &str| Err(Error::new_spanned(pattern, format!("expected {what}")));
        let boxed = |held: &Held<'a>| Box::new(Shape::new(held.clone()));
        match pattern {
            Pat::Wild(_) => return Ok(quote!(_)),
            Pat::Paren(inner) => return self.lower_parts(&inner.pat, bindings, scope),
            Pat::Or(or) => return bindings.either(or, |pattern, own| self.lower_parts(pattern, own, scope)),
            _ => {}
        }
        let parts = self.parts.get_or_insert_with(|| match &self.held {
            Held::Node(_, sort) | Held::Opened(_, sort) => Parts::Forms(Forms::new(scope.name(sort))),
            Held::List(element) => Parts::Elements(boxed(element), 0),
            Held::Optional(element) => Parts::Optional(boxed(element)),
            Held::Tuple(parts) => Parts::Tuple(parts.iter().cloned().map(Shape::new).collect()),
            Held::Value(_) | Held::Text(_) | Held::Results(_) => Parts::Spelling,
        });
        match (parts, pattern) {
            (Parts::Forms(forms), _) => match &head {
                Some(head) => forms.lower_nested(&self.held, head, pattern, bindings, scope),
                None if matches!(pattern, Pat::Tuple(_)) => expected(
                    "a form: a pair takes a second result, on a case's own field, in a pass that is `giving`",
                ),
                None => expected("a form, or a name for this node"),
            },
            (Parts::Elements(element, longest), Pat::Slice(slice)) => {
                *longest = slice.elems.len().max(*longest);
                element.lower_elements(slice, bindings, scope)
            }
            (Parts::Elements(..), _) => expected("a list, such as `[first, rest @ ..]`"),
            (Parts::Optional(_), Pat::Ident(_) | Pat::Path(_)) if is("None") => {
                Ok(quote!(::core::option::Option::None))
            }
            (Parts::Optional(element), Pat::TupleStruct(some)) if is("Some") && some.elems.len() == 1 => {
                let inner = element.lower(&some.elems[0], bindings, scope)?;
                Ok(quote!(::core::option::Option::Some(#inner)))
            }
            (Parts::Optional(_), _) => expected("`Some(..)` or `None`"),
            (Parts::Tuple(parts), Pat::Tuple(_)) if let Ok(given) = positional(pattern, parts.len()) => {
                let lowered = parts.iter_mut().zip(given).map(|(part, pattern)| {
                    pattern.map_or(Ok(quote!(_)), |pattern| part.lower(pattern, bindings, scope))
                });
                let lowered = lowered.collect::<syn::Result<Vec<_>>>()?;
                Ok(quote!((#(#lowered),*)))
            }
            (Parts::Tuple(parts), _) => expected(&format!("a tuple of {}", parts.len())),
            (Parts::Spelling, Pat::Lit(_)) => Ok(quote!(::core::option::Option::Some(#pattern))),
            (Parts::Spelling, _) => expected("a string"),
        }
    }

    fn lower_elements(
        &mut self,
        slice: &syn::PatSlice,
        bindings: &mut Bindings,
        scope: &mut Scope,
    ) -> syn::Result<TokenStream> {
        let (mut list, mut elements) = (quote!(_), Vec::new());
        for (before, element) in slice.elems.iter().enumerate() {
            elements.push(match element {
                Pat::Rest(_) => quote!(#element),
                Pat::Ident(PatIdent { ident, subpat: Some((_, rest)), .. })
                    if matches!(**rest, Pat::Rest(_)) =>
                {
                    self.held.check_bindable(ident)?;
                    let (name, after) = (bindings.declare(ident), slice.elems.len() - before - 1);
                    let whole = format_ident!("{name}_list", span = Span::mixed_site());
                    bindings.lets.push((name, quote!(#whole.slice(#before..#whole.len() - #after))));
                    list = quote!(#whole);
                    quote!(#rest)
                }
                _ => self.lower(element, bindings, scope)?,
            });
        }
        Ok(quote_spanned!(slice.span()=> (#list, &[#(#elements),*])))
    }

    fn borrows(&self) -> bool {
        match &self.parts {
            Some(Parts::Elements(..)) => true,
            Some(Parts::Forms(forms)) => forms.borrows(),
            Some(Parts::Optional(element)) => element.borrows(),
            Some(Parts::Tuple(parts)) => parts.iter().any(Shape::borrows),
            Some(Parts::Spelling) | None => false,
        }
    }

    fn ty(&self) -> TokenStream {
        let whole = self.held.ty();
        let parts = match &self.parts {
            None => return whole,
            Some(Parts::Forms(forms)) => forms.ty(),
            Some(Parts::Elements(element, _)) => {
                let element = element.ty();
                quote!((#whole, &'scratch [#element]))
            }
            Some(Parts::Optional(element)) => {
                let element = element.ty();
                quote!(::core::option::Option<#element>)
            }
            Some(Parts::Tuple(parts)) => {
                let parts = parts.iter().map(Shape::ty);
                quote!((#(#parts),*))
            }
            Some(Parts::Spelling) => quote!(::core::option::Option<&'static str>),
        };
        quote!((#whole, #parts))
    }

    pub fn decode(&self, stored: TokenStream, scope: &mut Scope) -> TokenStream {
        let (ty, word, node) = (self.held.ty(), hidden("word"), hidden("node"));
        let whole = |word: &dyn ToTokens| quote!(<#ty as ::passmill_framework::Field>::decode(#word));
        let Some(parts) = &self.parts else { return whole(&stored) };
        let whole = whole(&word);
        let open = quote!(let #node = ::passmill_framework::Raw::from_word(#word).node(););
        let parts = match parts {
            Parts::Forms(forms) => {
                let variant = forms.decode_nested(&self.held, scope);
                quote!({ #open #variant })
            }
            Parts::Elements(element, longest) => {
                let (arena, element) = (scope.name("scratch"), element.decode(quote!(#word), scope));
                let arena = hidden(&arena.to_string());
                scope
                    .declarations
                    .extend(quote!(let #arena = ::passmill_framework::private::Arena::with_capacity(4);));
                let ends = quote!(::passmill_framework::private::ends(#word, #longest));
                quote!((#whole, &*#arena.alloc_extend(#ends.map(|#word| #element))))
            }
            Parts::Optional(element) => {
                let element = element.decode(quote!(#word), scope);
                quote!(<::core::option::Option<u32> as ::passmill_framework::Field>::decode(#word).map(|#word| #element))
            }
            Parts::Tuple(parts) => {
                let (words, read) = read_words(parts.len());
                let parts = parts.iter().zip(words).map(|(part, word)| part.decode(quote!(#word), scope));
                quote!({ #open #read (#(#parts),*) })
            }
            Parts::Spelling => quote!(::passmill_framework::private::Spelled::spelling(#whole)),
        };
        quote!({ let #word = #stored; (#whole, #parts) })
    }
}

/// Variables for the words of `node`, and the statement that reads them.
fn read_words(count: usize) -> (Vec<Ident>, TokenStream) {
    let (node, words) = (hidden("node"), Vec::from_iter((0..count).map(|at| hidden(&format!("word{at}")))));
    let read = quote!(let [#(#words),*] = #node.fields::<#count>(););
    (words, read)
}

impl Scope {
    fn name(&mut self, stem: &str) -> Ident {
        self.count += 1;
        format_ident!("{stem}{}", self.count)
    }
}

impl<'a> Forms<'a> {
    pub fn new(name: Ident) -> Forms<'a> {
        Forms { name, variants: Vec::new() }
    }

    /// The pattern of a form, whose fields are as `slots` gives them.
    pub fn lower(
        &mut self,
        (tag, form): (u16, &Form),
        slots: impl FnOnce() -> Vec<Slot<'a>>,
        (head, pattern): (&Head, &Pat),
        bindings: &mut Bindings,
        scope: &mut Scope,
    ) -> syn::Result<TokenStream> {
        let (name, span) = (self.name.clone(), head.name.span());
        let variant = self.variant(&form.name, || (vec![tag], slots(), false));
        let fields = variant.fields.iter_mut().zip(field_patterns(pattern, form)?.into_iter().enumerate());
        let fields = fields.map(|(slot, field)| slot.lower(field, bindings, scope));
        let (fields, variant) = (fields.collect::<syn::Result<Vec<_>>>()?, head.name);
        Ok(quote_spanned!(span=> #name::#variant(#(#fields),*)))
    }

    fn variant(
        &mut self,
        name: &str,
        new: impl FnOnce() -> (Vec<u16>, Vec<Slot<'a>>, bool),
    ) -> &mut Variant<'a> {
        let at = self.variants.iter().position(|variant| variant.name == name).unwrap_or_else(|| {
            let (tags, fields, is_inclusion) = new();
            self.variants.push(Variant { name: name.to_owned(), tags, fields, is_inclusion });
            self.variants.len() - 1
        });
        &mut self.variants[at]
    }

    /// A form of an included sort is matched within the variant of that sort.
    fn lower_nested(
        &mut self,
        held: &Held<'a>,
        head: &Head,
        pattern: &Pat,
        bindings: &mut Bindings,
        scope: &mut Scope,
    ) -> syn::Result<TokenStream> {
        let (Side { language, .. }, sort) = held.sort().expect("only nodes have forms");
        let form = language.members(sort).find(|(_, form)| head.names(form));
        if let Some((tag, form)) = form.filter(|(_, form)| form.sort == sort) {
            let slots = || form.fields.iter().map(|field| Slot::new(held.field(&field.ty), None)).collect();
            return self.lower((tag, form), slots, (head, pattern), bindings, scope);
        }
        let wanted = form.map_or(head.name.to_string(), |(_, form)| form.sort.clone());
        let Some(inner) = language.included(sort).find(|inner| language.is_within(&wanted, inner)) else {
            let message = match language.named(head.name).next() {
                Some((_, form)) => {
                    format!("expected a form of `{sort}`, but `{}` is one of `{}`", head.name, form.sort)
                }
                None => format!("`{}` has no form `{}`", language.name, head.name),
            };
            return Err(Error::new(head.name.span(), message));
        };
        let name = self.name.clone();
        let variant = self.variant(inner, || {
            let tags = language.members(inner).map(|(tag, _)| tag).collect();
            (tags, vec![Slot::new(held.field(&inner.into()), None)], true)
        });
        let pattern =
            if form.is_none() && inner == wanted { head.only_field(pattern)? } else { Some(pattern) };
        let node = variant.fields[0].lower((0, pattern), bindings, scope)?;
        let inner = Ident::new(inner, head.name.span());
        Ok(quote_spanned!(head.name.span()=> #name::#inner(#node)))
    }

    fn borrows(&self) -> bool {
        self.variants.iter().flat_map(|variant| &variant.fields).any(Slot::borrows)
    }

    fn ty(&self) -> TokenStream {
        let (name, lifetime) = (&self.name, self.borrows().then(|| quote!(<'scratch>)));
        quote!(#name #lifetime)
    }

    fn declare(&self, others: &[Ident], scope: &mut Scope) {
        let variants = self.variants.iter().map(|Variant { name, fields, .. }| {
            let (name, types) = (format_ident!("{name}"), fields.iter().map(Slot::ty));
            quote!(#name(#(#types),*))
        });
        let ty = self.ty();
        scope.declarations.extend(quote! {
            #[allow(dead_code, clippy::enum_variant_names, clippy::type_complexity)]
            enum #ty { #(#variants,)* #(#others),* }
        });
    }

    /// The variant for the hidden variables `tag` and `words`, or else `__Other`.
    pub fn decode_fields(&self, scope: &mut Scope) -> TokenStream {
        let (name, tag, words) = (&self.name, hidden("tag"), hidden("words"));
        let arms = self.variants.iter().map(|Variant { name: variant, tags, fields, .. }| {
            let values =
                fields.iter().enumerate().map(|(at, slot)| slot.decode(at, quote!(#words[#at]), scope));
            let variant = format_ident!("{variant}");
            quote!(#(#tags)|* => #name::#variant(#(#values),*),)
        });
        let arms: TokenStream = arms.collect();
        self.declare(&[format_ident!("__Other")], scope);
        quote!(match #tag { #arms _ => #name::__Other })
    }

    /// The variant for the hidden variables `word` and `node`.
    fn decode_nested(&self, held: &Held, scope: &mut Scope) -> TokenStream {
        let (Side { language, module }, sort) = held.sort().expect("only nodes have forms");
        let (name, word, node, tag) = (&self.name, hidden("word"), hidden("node"), hidden("tag"));
        let mut arms = TokenStream::new();
        for Variant { name: variant, tags, fields, is_inclusion } in &self.variants {
            // Within a sort that is taken apart, a translated node is wrapped in one with its old tag.
            let is_wrapped =
                matches!(held, Held::Opened(translation, _) if translation.image(variant).is_some());
            let (words, read) = match *is_inclusion && !is_wrapped {
                true => (vec![word.clone()], quote!()),
                false => read_words(fields.len()),
            };
            let values = fields.iter().zip(words).map(|(slot, word)| slot.decode(0, quote!(#word), scope));
            let variant = format_ident!("{variant}");
            arms.extend(quote!(#(#tags)|* => { #read #name::#variant(#(#values),*) }));
        }
        let is_named = |tag: &u16| self.variants.iter().any(|variant| variant.tags.contains(tag));
        let (tags, mut others): (Vec<u16>, Vec<Ident>) = (language.members(sort))
            .filter(|(tag, _)| !is_named(tag))
            .map(|(tag, form)| (tag, format_ident!("{}", form.name)))
            .unzip();
        if scope.names_every_form || others.is_empty() {
            let refuse = quote!(<#module::Lang as ::passmill_framework::Lang>::LANGUAGE.refuse(#tag));
            arms.extend(quote!(#(#tags => #name::#others,)* #tag => #refuse));
        } else {
            others = vec![format_ident!("__Other")];
            arms.extend(quote!(_ => #name::__Other));
        }
        self.declare(&others, scope);
        quote!(match #node.tag() { #arms })
    }
}
