//! The edits of a repair, and a tabu list of the earlier ones, which it may not undo.

use itertools::Itertools;
use passmill_ir::any::Expr;
use rustc_hash::FxHashMap;

use super::terms::Path;

const MOST_REMEMBERED: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Edit {
    Write,
    Grow,
    Shrink,
}

/// The elements of a collection from some position on, and the handles that were made with them.
#[derive(Clone)]
pub struct Batch {
    pub collection: Path,
    pub from: usize,
    pub first_handle: usize,
}

#[derive(Default)]
pub struct Edits {
    /// Counts every change, so that a value is known to be stale.
    pub version: u64,
    /// How many repairs have been kept, and what the one in progress is for.
    pub repairs: usize,
    pub condition: Option<Expr>,
    /// The edits of the repairs that were kept, each with its number and condition.
    pub earlier: FxHashMap<(Path, Edit), (usize, Option<Expr>)>,
    /// How many of the last repairs may not be undone.
    pub tenure: usize,
    pub made: Vec<(Path, Edit)>,
    /// Elements go only when the repair ends, so that paths stay valid.
    pub pending_deletes: Vec<Path>,
    pub newest: Option<Batch>,
    /// All that may be written, for now.
    pub confined: Option<Batch>,
    pub is_forbidden: bool,
    /// How many values have been made up.
    pub invented: usize,
}

impl Edits {
    pub fn forget(&mut self) {
        *self = Edits { version: self.version, ..Edits::default() };
    }

    pub fn begin(&mut self, condition: Expr, tenure: usize) {
        (self.condition, self.tenure) = (Some(condition), tenure);
    }

    /// Ends the repair in progress, and gives what it did.
    pub fn take(&mut self) -> Made {
        Made(std::mem::take(&mut self.made))
    }

    pub fn keep(&mut self, Made(made): Made) {
        // Nothing undoes a change to many rows one row at a time.
        let edits = made.into_iter().take(MOST_REMEMBERED);
        self.earlier.extend(edits.map(|edit| (edit, (self.repairs, self.condition))));
        self.repairs += 1;
    }
}

pub struct Made(Vec<(Path, Edit)>);

impl Made {
    pub fn deletes(&self) -> bool {
        self.0.iter().any(|(_, edit)| *edit == Edit::Shrink)
    }

    /// The inputs and handles that were edited.
    pub fn roots(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|(path, _)| path[0]).dedup()
    }
}
