//! The registry's types, for this compiler.

use passmill_framework::registry;
use passmill_ir::{Capabilities, low};

/// A back end of the spec compiler.
pub type Backend = registry::Backend<low::Item, Capabilities>;

/// Such back ends, by name.
pub type Registry = registry::Registry<low::Item, Capabilities>;
