//! A value of any type, as salsa keeps it.

use std::any::Any;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxBuildHasher;

use crate::names::probe;

/// What a session can keep and compare: a job's context, or the key or result of an analysis.
pub trait Data: Hash + Eq + Send + Sync + 'static {}

impl<T: Hash + Eq + Send + Sync + 'static> Data for T {}

trait AnyData: Any + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn digest(&self) -> u64;
    fn highest_serial(&self) -> u32;
}

impl<T: Data> AnyData for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(self)
    }

    fn highest_serial(&self) -> u32 {
        probe::highest_in(self)
    }
}

/// Many jobs may share a large value, so each walk over it is made once.
#[derive(Clone)]
pub(crate) struct Value(Arc<Noted<dyn AnyData>>);

struct Noted<T: ?Sized> {
    digest: OnceLock<u64>,
    highest_serial: OnceLock<u32>,
    data: T,
}

impl Value {
    pub(crate) fn new(data: impl Data) -> Value {
        Value(Arc::new(Noted { digest: OnceLock::new(), highest_serial: OnceLock::new(), data }))
    }

    pub(crate) fn get<T: Data>(&self) -> &T {
        (&self.0.data as &dyn Any).downcast_ref().expect("a value keeps its type")
    }

    pub(crate) fn known_serial(&self) -> Option<u32> {
        self.0.highest_serial.get().copied()
    }

    pub(crate) fn highest_serial(&self) -> u32 {
        *self.0.highest_serial.get_or_init(|| self.0.data.highest_serial())
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Value) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.data.equals(&other.0.data)
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        probe::show::<H>(|| self.highest_serial());
        state.write_u64(*self.0.digest.get_or_init(|| self.0.data.digest()));
    }
}
