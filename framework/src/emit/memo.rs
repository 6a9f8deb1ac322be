//! The text of each item, kept from one compile to the next.

use std::any::Any;
use std::iter::zip;
use std::mem::take;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::parallel::largest_first;
use crate::{Branch, Raw};

/// What one back end wrote last time. It keeps no older text, as salsa would.
#[derive(Default)]
pub struct Memo {
    context: Option<Box<dyn Any>>,
    items: Vec<Raw>,
    texts: Vec<Arc<str>>,
    written: usize,
    /// What a back end worked out from the context.
    derived: Option<Box<dyn Any>>,
}

impl Memo {
    /// The text of each item. `write` may depend only on the item and on `context`, and may run on
    /// several threads.
    pub fn texts<I: Branch>(
        &mut self,
        context: impl PartialEq + 'static,
        items: impl IntoIterator<Item = I>,
        write: impl Fn(I) -> String + Sync,
    ) -> Vec<Arc<str>> {
        let (mut old, mut texts) = (take(&mut self.items), take(&mut self.texts));
        if !self.has(&context) {
            (old, texts) = Default::default();
        }
        self.context = Some(Box::new(context));
        let items: Vec<Raw> = items.into_iter().map(I::raw).collect();
        // An edit leaves most items where they were, counted from the start or from the end.
        let is_same = |(old, new): &(&Raw, &Raw)| old == new;
        let start = zip(&old, &items).take_while(is_same).count();
        let tail = zip(old[start..].iter().rev(), items[start..].iter().rev()).take_while(is_same).count();
        let (before, after) = (start..old.len() - tail, &items[start..items.len() - tail]);
        let known: FxHashMap<Raw, Arc<str>> =
            before.clone().map(|at| (old[at], Arc::clone(&texts[at]))).collect();
        let text_of =
            |item: &Raw| known.get(item).cloned().unwrap_or_else(|| write(I::from_raw(*item)).into());
        texts.splice(before, largest_first(after, |item| item.size(), text_of));
        self.written = after.iter().filter(|item| !known.contains_key(item)).count();
        (self.items, self.texts) = (items, texts.clone());
        texts
    }

    /// Keeps something that was worked out from the context of the last call of [`Memo::texts`].
    pub fn keep<T: 'static>(&mut self, derived: T) {
        self.derived = Some(Box::new(derived));
    }

    /// Gives that back, if the context is still the same.
    pub fn take<T: 'static>(&mut self, context: impl PartialEq + 'static) -> Option<T> {
        let derived = self.derived.take().filter(|_| self.has(&context))?;
        derived.downcast().ok().map(|derived| *derived)
    }

    fn has<C: PartialEq + 'static>(&self, context: &C) -> bool {
        self.context.as_ref().and_then(|own| own.downcast_ref()) == Some(context)
    }

    /// How many items the last call had to write.
    pub fn written(&self) -> usize {
        self.written
    }
}
