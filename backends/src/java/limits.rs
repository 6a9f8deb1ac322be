//! Refuses what the JVM could not load.

use passmill_framework::{Diagnostic, Diagnostics, List};
use passmill_ir::Access;
use passmill_ir::low::*;

/// A method has 255 slots for its parameters, one of them for `this`. A `long` takes two.
const MOST_SLOTS: usize = 254;

pub fn check(items: List<Item>) -> Result<(), Diagnostics> {
    let Some(excess) = items.iter().find_map(excess) else { return Ok(()) };
    let help = format!("it allows {MOST_SLOTS}, of which a Long counts as two; group some in a record");
    Err(vec![Diagnostic::new(format!("{excess} for Java")).help(help)])
}

/// What is too many, if the item's method or constructor would take too many parameters.
fn excess(item: Item) -> Option<String> {
    let (name, parts, taken) = match item.view() {
        Alias(name, ty) => match ty.view() {
            RecordType(fields) => {
                (Some(name), "fields", slots(fields.iter().map(FieldType::view).map(|FieldType(_, ty)| ty)))
            }
            TupleType(types) => (Some(name), "parts", slots(types)),
            _ => return None,
        },
        Function(name, _, access, _, params, output, _) => {
            let callback = usize::from(matches!(output.view(), Yields(_)));
            let taken = slots(params.iter().map(Param::view).map(|Param(_, ty)| ty)) + callback;
            if access == Access::Constructor {
                (None, "state variables", taken)
            } else {
                (Some(name), "parameters", taken)
            }
        }
        _ => return None,
    };
    let owner = || name.map_or("the spec".to_owned(), |name| format!("`{}`", name.as_str()));
    (taken > MOST_SLOTS).then(|| format!("{} has too many {parts}", owner()))
}

fn slots(types: impl IntoIterator<Item = Type>) -> usize {
    types.into_iter().map(|ty| if let LongType = ty.view() { 2 } else { 1 }).sum()
}
