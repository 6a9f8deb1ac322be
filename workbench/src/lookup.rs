//! Finding passes, and other things, by the names that users type.

use itertools::Itertools;
use passmill_framework::{AnyPass, Text};
use rustc_hash::FxHashMap;

use crate::{Error, Result};

/// Calls a pass that runs a second time `name.2`, and so on.
pub(crate) fn numbered(mut passes: Vec<AnyPass>) -> Vec<AnyPass> {
    let mut counts = FxHashMap::default();
    for pass in &mut passes {
        let count = *counts.entry(pass.name).and_modify(|count| *count += 1).or_insert(1);
        if count > 1 {
            pass.name = Text::new(&format!("{}.{count}", pass.name)).as_str();
        }
    }
    passes
}

/// Where the first pass of that name is.
pub fn find_pass(passes: &[AnyPass], name: &str) -> Result<usize> {
    position("pass", name, &passes.iter().map(|pass| pass.name).collect_vec())
}

/// Where a name that the user typed is among those known.
pub fn position(what: &str, name: &str, known: &[&str]) -> Result<usize> {
    known.iter().position(|other| *other == name).ok_or_else(|| {
        let likeness = |other: &str| strsim::jaro_winkler(name, other);
        let nearest = known.iter().unique().sorted_by(|a, b| likeness(b).total_cmp(&likeness(a)));
        let (some, shown) = if known.len() > 12 { ("The nearest are", 3) } else { ("There are", 12) };
        Error::Usage(format!("there is no {what} `{name}`. {some}: {}", nearest.take(shown).join(", ")))
    })
}
