//! The running pass and its program, as each thread's queries find them.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use salsa::{Setter, Storage, StorageHandle};

use crate::names::Supply;
use crate::{AnyPass, Raw, origin};

#[salsa::db]
#[derive(Clone)]
pub(super) struct Database {
    storage: Storage<Self>,
}

#[salsa::db]
impl salsa::Database for Database {}

/// What one pass of a pipeline is given.
#[salsa::input]
pub(super) struct Input {
    #[returns(copy)]
    pub(super) program: Raw,
}

/// A session's database. It is made on first use, which a compile that expects no edit may never reach.
#[derive(Clone, Default)]
pub(super) struct Memory(Arc<OnceLock<StorageHandle<Database>>>);

impl Memory {
    /// Salsa lets an input change only through the last handle.
    pub(super) fn set(&mut self, input: Input, program: Raw) {
        let handle = Arc::get_mut(&mut self.0).expect("no pass is running");
        let mut db = Database { storage: handle.take().expect("an input has a database").into_storage() };
        input.set_program(&mut db).to(program);
        *handle = db.storage.into_zalsa_handle().into();
    }
}

/// One run of a pass.
pub(super) struct Scene {
    pub(super) pass: AnyPass,
    pub(super) program: Raw,
    pub(super) memory: Memory,
    pub(super) input: Arc<OnceLock<Input>>,
}

/// One thread's place in that run.
pub(super) struct Seat {
    pub(super) scene: Arc<Scene>,
    db: OnceCell<Database>,
    /// Whether the running job depends on more than its input and context.
    pub(super) has_asked: Cell<bool>,
    /// Whether salsa has had to run the job that it was asked for.
    pub(super) has_run: Cell<bool>,
}

thread_local! {
    static SEAT: RefCell<Option<Rc<Seat>>> = const { RefCell::new(None) };
}

fn seated<R>(seat: Option<Rc<Seat>>, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<Rc<Seat>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            SEAT.set(self.0.take());
        }
    }
    let _even_on_a_panic = Restore(SEAT.replace(seat));
    work()
}

/// Runs work whose result outlasts the running job, and so must not depend on it.
pub(crate) fn in_isolation<R>(work: impl FnOnce() -> R) -> R {
    let _origin = origin::apart();
    seated(None, || Supply::closed().serve(work))
}

/// The name of the pass whose split or job this is, if any.
pub(crate) fn running_pass() -> Option<&'static str> {
    SEAT.with_borrow(|seat| seat.as_ref().map(|seat| seat.scene.pass.name))
}

impl Seat {
    pub(super) fn new(scene: &Arc<Scene>) -> Rc<Seat> {
        let (has_asked, has_run) = Default::default();
        Rc::new(Seat { scene: Arc::clone(scene), db: OnceCell::new(), has_asked, has_run })
    }

    pub(super) fn take<R>(self: &Rc<Seat>, work: impl FnOnce() -> R) -> R {
        seated(Some(Rc::clone(self)), work)
    }

    pub(super) fn current() -> Rc<Seat> {
        SEAT.with_borrow(Option::clone).expect("only a pass or an analysis can ask about the program")
    }

    /// A job may run a pass of its own, which has another database.
    pub(super) fn with_database<R>(&self, work: impl FnOnce(&Database, Input) -> R) -> R {
        let Scene { program, memory, input, .. } = &*self.scene;
        let handle = || memory.0.get_or_init(StorageHandle::default).clone();
        let db = self.db.get_or_init(|| Database { storage: handle().into_storage() });
        salsa::attach_allow_change(db, || work(db, *input.get_or_init(|| Input::new(db, *program))))
    }

    pub(super) fn query<R>(&self, work: impl FnOnce(&Database, Input) -> R) -> R {
        self.has_asked.set(true);
        self.with_database(work)
    }
}
