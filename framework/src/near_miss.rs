//! What a mistyped name was meant to be.

use crate::Diagnostic;

/// Comparing names takes quadratic time, and nobody types one this long.
const LONGEST: usize = 64;

/// The first of the candidates that are nearest to `written`, if it is near enough.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (lower, allowed) =
        (written.to_lowercase(), written.len().div_ceil(3).min(written.len().saturating_sub(1)));
    (candidates.into_iter())
        .filter(|candidate| written.len() <= LONGEST && candidate.len().abs_diff(written.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, candidate)| (*distance, candidate.len().abs_diff(written.len())))
        .map(|(_, candidate)| candidate)
}

/// Adds "did you mean" to an error, if some candidate is near.
pub fn suggest<'a>(
    error: Diagnostic,
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    match nearest(written, candidates) {
        Some(meant) => error.help(format!("did you mean `{meant}`?")),
        None => error,
    }
}
