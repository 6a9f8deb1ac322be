//! Takes writes to a part of a record or tuple, and leaves writes of a new one. A record that never
//! changes can be shared, so where records are references, storing one copies nothing.
//!
//! ```text
//! h.val.pay = n   =>   h.val = { team : h.val.team, pay : n }
//! ```

use passmill_framework::pass;
use passmill_ir::build::whole_write;
use passmill_ir::low;

pass! {
    /// Replaces a record instead of changing its field.
    pub fn rebuild_records: low {
        Assign(lvalue, value) => {
            let (whole, value) = whole_write(lvalue, value);
            assign(whole, value)
        }
    }
}
