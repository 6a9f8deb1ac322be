//! Whether a tree of one language is also of another.
//!
//! A node records the tags beneath it, and its type says which forms those tags stand for. Two
//! languages agree on the tags that their last common ancestor had given out, and on no others. So one
//! comparison of sets decides, whether the languages are kin or not, and whichever crates declare them.

use crate::store::LIST;
use crate::{Branch, FormSet, Has, In, Lang, Language, Raw};

/// Takes a node as one of a related language. It panics if `L` lacks one of its forms.
#[inline]
#[track_caller]
pub fn cast<L: Lang + Has<F::Shape>, F: Branch>(node: F) -> In<L, F> {
    convert(node)
}

/// A node as one of a related language, if that has all of its forms. It takes constant time.
#[inline]
pub fn try_cast<L: Lang + Has<F::Shape>, F: Branch>(node: F) -> Option<In<L, F>> {
    fits::<L, F>(node).then(|| Branch::from_raw(node.raw()))
}

/// A [`cast`] to whichever language the caller expects.
#[inline]
#[track_caller]
pub fn convert<To: Branch, From: Branch<Shape = To::Shape>>(node: From) -> To {
    if !fits::<To::Lang, From>(node) {
        <To::Lang as Lang>::LANGUAGE.refuse_tree(<From::Lang as Lang>::LANGUAGE, node.raw());
    }
    To::from_raw(node.raw())
}

#[inline]
fn fits<L: Lang, F: Branch>(node: F) -> bool {
    let lacking = const { L::LANGUAGE.lacks_of(<F::Lang as Lang>::LANGUAGE) };
    lacking.is_empty()
        || !node.raw().may_hold(lacking)
        || L::LANGUAGE.first_lacking(<F::Lang as Lang>::LANGUAGE, node.raw()).is_none()
}

impl Language {
    /// How many tags mean the same in both.
    #[inline]
    pub(crate) const fn common_tags(&self, other: &Language) -> usize {
        let (ours, theirs) = (self.forms, other.forms);
        let mut count = if ours.len() < theirs.len() { ours.len() } else { theirs.len() };
        while count > 0 && ours[count - 1].origin != theirs[count - 1].origin {
            count -= 1;
        }
        count
    }

    /// The forms that `source` ever had and this language lacks.
    #[inline]
    pub(crate) const fn lacks_of(&self, source: &Language) -> FormSet {
        match self.common_tags(source) {
            common if common < source.forms.len() => self.removed.union(FormSet::starting_at(common)),
            _ => self.removed,
        }
    }

    /// The tag of some form that this language lacks, in a tree of `source`.
    #[inline]
    pub(crate) fn first_lacking(&self, source: &Language, root: Raw) -> Option<u16> {
        let common = self.common_tags(source);
        let suspects = self.removed.union(FormSet::starting_at(common));
        root.may_hold(suspects).then(|| self.search(root, suspects, common)).flatten()
    }

    #[cold]
    fn search(&self, root: Raw, suspects: FormSet, common: usize) -> Option<u16> {
        let mut pending = vec![root];
        while let Some(node) = pending.pop().map(Raw::node) {
            if node.tag() != LIST && self.present[..common].get(usize::from(node.tag())) != Some(&true) {
                return Some(node.tag());
            }
            pending.extend(node.children().filter(|child| child.may_hold(suspects)));
        }
        None
    }

    /// The tag of some form under `root` that this language has removed, or that a later one adds.
    pub fn foreign_form(&self, root: Raw) -> Option<u16> {
        self.first_lacking(self, root)
    }

    /// Fails with the name of such a form.
    pub fn check_forms(&self, root: Raw) -> Result<(), String> {
        let Some(tag) = self.foreign_form(root) else { return Ok(()) };
        let form = self.forms.get(usize::from(tag)).map_or("a later language's form", |form| form.name);
        Err(format!("it holds {form}, which `{}` lacks", self.name))
    }

    /// Reports a view of a node that is not of this language.
    #[cold]
    #[track_caller]
    pub fn refuse(&self, tag: u16) -> ! {
        self.refuse_form(self, tag)
    }

    #[cold]
    #[track_caller]
    fn refuse_tree(&self, source: &Language, root: Raw) -> ! {
        self.refuse_form(source, self.first_lacking(source, root).unwrap_or(LIST))
    }

    #[track_caller]
    fn refuse_form(&self, source: &Language, tag: u16) -> ! {
        crate::smart::give_up_if_trying();
        match source.forms.get(usize::from(tag)) {
            Some(form) => panic!("`{}` is not a form of `{}` here", form.name, self.name),
            None => panic!("form {tag}, of a later language, is not a form of `{}`", self.name),
        }
    }
}
