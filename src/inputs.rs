//! Specs and traces, as the user gives them.

use std::path::Path;

use passmill_interpreter::trace::TraceError;
use passmill_passes::front::limits::SPEC_BYTES;

use crate::{Error, Result, Source};

/// Stops as soon as the text is too long for a spec.
pub(crate) fn read_spec(path: &Path) -> Result<Source> {
    Source::read_up_to(path, SPEC_BYTES, "a spec")
}

pub(crate) fn trace_error(trace: &Source, TraceError { line, column, message }: TraceError) -> Error {
    let start: usize = trace.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let letters = trace.text[start..].chars().take(column.saturating_sub(1));
    let at = start + letters.take_while(|letter| *letter != '\n').map(char::len_utf8).sum::<usize>();
    trace.error(at..at, &message)
}
