//! Fresh names. They depend only on what the running job was given, so its result can be memoized.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::serials::highest_under;
use crate::session::Value;
use crate::store::grow;
use crate::{Branch, Field, Name, Raw};

/// The serials of one job.
#[derive(Default)]
pub(crate) struct Supply {
    /// What the job was given. It is searched only once a name is asked for.
    given: Option<(Raw, Option<Value>)>,
    /// What it has asked for since.
    answers: Vec<Value>,
    /// The serials count up from this.
    floor: u32,
    names: Vec<Name>,
    is_closed: bool,
}

thread_local! {
    static SUPPLY: RefCell<Supply> = RefCell::default();
}

/// A name that is nowhere in what the running job was given or has asked for, and was not given out
/// before in this job.
///
/// If it becomes the name of an item, it takes that of the job's own item as a prefix, as in
/// `main.lambda'1`. So no two jobs name their items alike.
pub fn fresh(hint: &str) -> Name {
    SUPPLY.with_borrow_mut(|supply| supply.next(hint))
}

/// Runs work with fresh names of its own, which avoid only those in `given`. So it may run outside a job, or in
/// [`remembered`](crate::remembered). The job's own fresh names may repeat them, so they must be bound within the result.
pub fn with_own_names<R>(given: impl Branch, work: impl FnOnce() -> R) -> R {
    Supply { given: Some((given.raw(), None)), ..Supply::default() }.serve(work)
}

impl Supply {
    /// Threads would contend for the count of a shared context's clones, so only its serial is taken, if that is known.
    pub(crate) fn above(input: Raw, context: &Value) -> Supply {
        let known = context.known_serial();
        let given = Some((input, known.is_none().then(|| context.clone())));
        Supply { given, floor: known.unwrap_or(0), ..Supply::default() }
    }

    /// For work that several jobs share, where a name would depend on which of them came first.
    pub(crate) fn closed() -> Supply {
        Supply { is_closed: true, ..Supply::default() }
    }

    fn next(&mut self, hint: &str) -> Name {
        assert!(!self.is_closed, "only a job can make a fresh name, not an analysis or a split");
        if !self.is_used() {
            self.floor = self.highest_known();
        }
        let last = self.names.last().map_or(self.floor, |name| name.serial());
        let name = Name::numbered(hint, last.checked_add(1).expect("serials are left"));
        self.names.push(name);
        name
    }

    fn highest_known(&self) -> u32 {
        let values = self.given.iter().flat_map(|(_, context)| context).chain(&self.answers);
        let inputs = self.given.iter().map(|(input, _)| highest_under(*input));
        inputs.chain(values.map(Value::highest_serial)).fold(self.floor, u32::max)
    }

    /// Runs `work` with this as the supply of [`fresh`].
    pub(crate) fn serve<R>(&mut self, work: impl FnOnce() -> R) -> R {
        struct Restore<'a>(&'a mut Supply);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                SUPPLY.with_borrow_mut(|current| std::mem::swap(current, self.0));
            }
        }
        SUPPLY.with_borrow_mut(|current| std::mem::swap(current, self));
        let _even_on_a_panic = Restore(self);
        work()
    }

    pub(crate) fn avoid(answer: &Value) {
        SUPPLY.with_borrow_mut(|supply| supply.answers.push(answer.clone()));
    }

    /// Starts again above all of the job's answers, if one came too late for a name to avoid it.
    pub(crate) fn must_restart(&mut self) -> bool {
        let is_late = self.is_used() && !self.answers.is_empty() && self.highest_known() > self.floor;
        if is_late {
            self.names.clear();
        }
        is_late
    }

    pub(crate) fn is_used(&self) -> bool {
        !self.names.is_empty()
    }

    pub(crate) fn gave(&self, name: Name) -> bool {
        name.serial() > self.floor && self.names.get((name.serial() - self.floor - 1) as usize) == Some(&name)
    }
}

/// `owner.name`, with the serial of `name`, unless it has that prefix already.
pub(crate) fn qualified(owner: Name, name: Name) -> Name {
    let (prefix, text) = (format!("{owner}."), name.as_str());
    if text.starts_with(&prefix) { name } else { Name::numbered(&(prefix + text), name.serial()) }
}

/// Replaces names wherever they stand. None has a serial below `lowest`.
pub(crate) fn replace_names(raw: Raw, new_names: &FxHashMap<Name, Name>, lowest: u32) -> Raw {
    if highest_under(raw) < lowest {
        return raw;
    }
    let node = raw.node();
    node.with_words(|words| {
        for (at, word) in words.iter_mut().enumerate() {
            if node.is_child(at) {
                *word = grow(|| replace_names(Raw::from_word(*word), new_names, lowest)).word();
            } else if node.is_name(at) {
                *word = new_names.get(&Name::decode(*word)).map_or(*word, |name| name.encode());
            }
        }
        crate::origin::relisted(raw, words)
    })
}
