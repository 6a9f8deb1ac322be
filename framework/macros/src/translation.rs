//! What each sort and form of one language becomes in another.

use syn::Error;

use crate::definition::{Form, Type};
use crate::held::{Held, Side};
pub use crate::held::{Image, Translation};
use crate::signature::WrittenImage;

impl<'a> Translation<'a> {
    /// A sort that is not written becomes the one of its name, or else what a sort that includes it does.
    pub fn new(
        (source, target): (Side<'a>, Side<'a>),
        written: &[WrittenImage],
        coercions: Vec<(&'a str, &'a str)>,
        maps_items: bool,
    ) -> syn::Result<Translation<'a>> {
        let (from, to) = (source.language, target.language);
        let mut this = Translation { source, target, images: Vec::new(), coercions };
        for WrittenImage { from, to, is_list } in written {
            let sort = source.language.find_sort(from)?;
            if this.image(sort).is_some() {
                return Err(Error::new(from.span(), format!("`{from}` becomes one sort")));
            }
            this.images.push((sort, Image { sort: target.language.find_sort(to)?, is_list: *is_list }));
        }
        let by_name = from.sorts().filter(|sort| to.has_sort(sort)).map(|sort| (sort, sort));
        for (sort, image) in by_name.chain(maps_items.then(|| (from.root(), to.root()))) {
            if this.image(sort).is_none() {
                this.images.push((sort, Image { sort: image, is_list: false }));
            }
        }
        let mut settled = 0;
        while let Some(&(outer, image)) = this.images.get(settled) {
            for inner in from.included(outer) {
                match this.image(inner) {
                    None => this.images.push((inner, image)),
                    Some(own) if own.is_list == image.is_list && to.is_within(own.sort, image.sort) => {}
                    Some(own) => {
                        let message = format!(
                            "`{outer}` includes `{inner}`, so `{}` must include `{}`, and be a list if that is",
                            image.sort, own.sort
                        );
                        return Err(Error::new_spanned(target.module, message));
                    }
                }
            }
            settled += 1;
        }
        Ok(this)
    }

    pub fn image(&self, sort: &str) -> Option<Image<'a>> {
        self.images.iter().find(|(from, _)| *from == sort).map(|(_, image)| *image)
    }

    pub fn images(&self) -> impl Iterator<Item = (&'a str, Image<'a>)> {
        self.images.iter().copied()
    }

    /// Whether each sort stays the sort that it was, if the target has it at all.
    pub fn keeps_sorts(&self) -> bool {
        let (from, to) = (self.source.language, self.target.language);
        self.images()
            .all(|(sort, image)| image == Image { sort, is_list: false } && from.shares_sort(to, sort))
    }

    pub fn is_within_one_language(&self) -> bool {
        self.keeps_sorts() && self.source.language.literal().value() == self.target.language.literal().value()
    }

    pub fn is_lost(&self, name: &str) -> bool {
        self.source.language.has_sort(name) && self.image(name).is_none()
    }

    /// What a field of the source holds once it is translated.
    pub fn held(&'a self, ty: &Type) -> Held<'a> {
        let is_listed = |ty: &Type| matches!(ty, Type::Named(name) if self.image(name).is_some_and(|image| image.is_list));
        match ty {
            Type::Named(name) => match self.image(name) {
                Some(Image { sort, is_list: false }) => Held::Node(self.target, sort.to_owned()),
                Some(Image { sort, is_list: true }) => {
                    Held::List(Held::Node(self.target, sort.to_owned()).into())
                }
                None if self.is_lost(name) => Held::Opened(self, name.clone()),
                None => self.source.held(ty),
            },
            Type::List(element) if is_listed(element) => self.held(element),
            Type::List(element) => Held::List(self.held(element).into()),
            Type::Optional(element) => Held::Optional(self.held(element).into()),
            Type::Tuple(parts) => Held::Tuple(parts.iter().map(|part| self.held(part)).collect()),
        }
    }

    /// The form that the generated case builds: the same, or one that refines it, if the fields fit.
    pub fn counterpart(&self, tag: u16, form: &Form) -> Option<(u16, &'a Form)> {
        let (to, image) = (self.target.language, self.image(&form.sort)?);
        let (tag, other) = to.successor(tag, form)?;
        let fits = !image.is_list
            && to.is_within(&other.sort, image.sort)
            && form.fields.len() == other.fields.len()
            && form.fields.iter().zip(&other.fields).all(|(old, new)| self.fits(&old.ty, &new.ty, false));
        fits.then_some((tag, other))
    }

    fn fits(&self, old: &Type, new: &Type, in_list: bool) -> bool {
        let to = self.target.language;
        match (old, new) {
            (Type::Named(old), Type::Named(new)) => match self.image(old) {
                Some(Image { sort, is_list }) => {
                    let coerces = |(wide, narrow): &(&str, &str)| narrow == new && to.is_within(sort, wide);
                    (in_list || !is_list) && (to.is_within(sort, new) || self.coercions.iter().any(coerces))
                }
                None => old == new && !self.is_lost(old),
            },
            (Type::List(old), Type::List(new)) => self.fits(old, new, true),
            (Type::Optional(old), Type::Optional(new)) => self.fits(old, new, false),
            (Type::Tuple(old), Type::Tuple(new)) => {
                old.len() == new.len() && old.iter().zip(new).all(|(old, new)| self.fits(old, new, false))
            }
            _ => false,
        }
    }

    /// A form that holds a node of this sort where there is no room for several.
    pub fn holder_of_one(&self, sort: &str) -> Option<&'a Form> {
        fn holds_one(this: &Translation, ty: &Type, sort: &str, in_list: bool) -> bool {
            match ty {
                Type::Named(name) => {
                    this.source.language.is_within(sort, name) && (!in_list || this.is_lost(name))
                }
                Type::List(element) => holds_one(this, element, sort, true),
                Type::Optional(element) => holds_one(this, element, sort, false),
                Type::Tuple(parts) => parts.iter().any(|part| holds_one(this, part, sort, false)),
            }
        }
        let mut forms = self.source.language.present().map(|(_, form)| form);
        forms.find(|form| form.fields.iter().any(|field| holds_one(self, &field.ty, sort, false)))
    }
}
