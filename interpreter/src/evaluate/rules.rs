//! What counts as a fault.

use passmill_framework::{Lang as _, Language};
use passmill_ir::{Capabilities, low};

/// What counts as a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Every expression has a value.
    Total,
    /// What a spec is refused for is a fault, with its span: `the` of many, `min` of none, and a call
    /// that breaks an assumption.
    Checked,
    /// What `low` promises a target is enforced, and Floats compare as the hardware does.
    Target {
        /// As in [`Capabilities`]: whether reading through null is a fault.
        null: bool,
        /// Likewise: whether an operator can compare records and tuples.
        native_tuples: bool,
    },
}

impl Rules {
    /// The rules for a pass's output in that language, on the way to such a target.
    pub fn of(language: &Language, Capabilities { null, native_tuples, .. }: Capabilities) -> Rules {
        if language == low::Lang::LANGUAGE { Rules::Target { null, native_tuples } } else { Rules::Total }
    }

    pub(super) fn is_target(self) -> bool {
        matches!(self, Rules::Target { .. })
    }
}
