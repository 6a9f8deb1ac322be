//! `typed`, while an item is being inferred. No pass gives it out.

use passmill_framework::language;

use crate::typed;

language! { Inferring extends typed {
    Type {
        /// A type variable.
        + Unknown(u32) as "?{0}",
        /// The type of what has been reported as an error. It agrees with every type.
        + Wrong as "?",
    }
} }
