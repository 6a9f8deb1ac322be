//! Takes a spec, and leaves one that needs nothing from outside: a Native is a Long, and there is no
//! header or footer code.
//!
//! ```text
//! {{ #include "key.h" }}  A: state k : Native "Key"   =>   A: state k : Long
//! ```

use passmill_framework::pass;
use passmill_ir::typed;

pass! {
    /// Makes Natives integers and drops the header and footer, so that a trace can run.
    pub fn runnable: typed {
        NativeType(_) => long_type(),
        Class { name, doc, .. } => class(name, doc, "".into(), "".into()),
    }
}
