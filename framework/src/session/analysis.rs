//! Analyses: what a job asks about the program.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Deref;

use super::scene::{Input, Seat};
use super::{Data, Value};
use crate::names::Supply;
use crate::{Branch, Lang, List, Sort, origin};

/// `analysis(key)`, worked out once for all the jobs of the running pass.
///
/// An analysis is a pure function that captures nothing. It may read the [`program`], and ask for other
/// analyses. After an edit, a job that asked for it is redone only if the answer is no longer equal.
pub fn ask<K: Data + Clone, R: Data, F>(analysis: F, key: K) -> Answer<R>
where
    F: Fn(K) -> R + Send + Sync + 'static,
{
    const { assert!(size_of::<F>() == 0, "an analysis captures nothing: give it a key") };
    let run = |asked: &Value| {
        let Asked::<F, K>(analysis, key) = asked.get();
        Value::new(analysis(key.clone()))
    };
    let question = Asking { asked: Value::new(Asked(analysis, key)), run };
    let value = Seat::current().query(|db, input| answer(db, input, Question::new(db, question)).clone());
    Supply::avoid(&value);
    Answer(value, PhantomData)
}

/// All the items that the running pass was given. What reads them is redone after any edit, so a job
/// does better to [`ask`] for the little that it needs.
pub fn program<Item: Sort>() -> List<Item> {
    let seat = Seat::current();
    let (pass, wanted) = (&seat.scene.pass, <Item::Lang as Lang>::LANGUAGE);
    let source = pass.source;
    let items = seat.query(|db, input| input.program(db));
    let is_item = Item::KIND.sort() == Some(pass.item_sort);
    let fits = is_item && wanted.common_tags(source) > 0 && wanted.first_lacking(source, items).is_none();
    assert!(fits, "the program is a list of `{}` in `{}`", pass.item_sort, source.name);
    Supply::avoid(&Value::new(items));
    List::from_raw(items)
}

/// The result of an analysis, which is cheap to clone and to compare with itself.
pub struct Answer<R>(Value, PhantomData<fn() -> R>);

impl<R: Data> Deref for Answer<R> {
    type Target = R;

    fn deref(&self) -> &R {
        self.0.get()
    }
}

impl<R> Clone for Answer<R> {
    fn clone(&self) -> Self {
        Answer(self.0.clone(), PhantomData)
    }
}

impl<R> PartialEq for Answer<R> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<R> Eq for Answer<R> {}

impl<R> Hash for Answer<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<R: Data + fmt::Debug> fmt::Debug for Answer<R> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        R::fmt(self, out)
    }
}

/// An analysis, which its type identifies, and a key.
struct Asked<F, K>(F, K);

impl<F, K: PartialEq> PartialEq for Asked<F, K> {
    fn eq(&self, other: &Self) -> bool {
        self.1 == other.1
    }
}

impl<F, K: Eq> Eq for Asked<F, K> {}

impl<F, K: Hash> Hash for Asked<F, K> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.1.hash(state);
    }
}

/// That without its types, and how to answer it.
#[derive(Clone)]
struct Asking {
    asked: Value,
    run: fn(&Value) -> Value,
}

impl PartialEq for Asking {
    fn eq(&self, other: &Asking) -> bool {
        self.asked == other.asked
    }
}

impl Eq for Asking {}

impl Hash for Asking {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.asked.hash(state);
    }
}

#[salsa::interned(revisions = usize::MAX)]
struct Question<'db> {
    asking: Asking,
}

#[salsa::tracked]
fn answer<'db>(db: &'db dyn salsa::Database, _input: Input, question: Question<'db>) -> Value {
    let Asking { asked, run } = question.asking(db);
    let _origin = origin::apart();
    Supply::closed().serve(|| run(asked))
}
