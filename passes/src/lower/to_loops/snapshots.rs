//! Takes loops that run over a collection as it was, and leaves none whose body changes what its source reads.
//!
//! ```text
//! for x in [y | y <- xs, y > n] { xs.remove(x) }
//!     =>   let snapshot = [y | y <- xs, y > n]; for x in snapshot { xs.remove(x) }
//! ```

use passmill_framework::{fresh, pass};
use passmill_ir::analysis::{overlap, reads, writes};
use passmill_ir::build::binding;
use passmill_ir::imperative::{self, *};

pass! {
    /// Evaluates a loop's source first, if the loop's body could change it.
    pub fn snapshot_sources: imperative {
        ForEach(name, source, body) => {
            let written = writes(body);
            (!written.is_empty() && overlap(&written, &reads(source)))
                .then(|| binding(fresh("snapshot"), source, |snapshot| for_each(name, snapshot, body)))
        }
    }
}
