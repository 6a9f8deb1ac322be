//! Ways to make a spec's text shorter. Most leave errors, and the front end weeds those out.

use std::ops::Range;

use itertools::Itertools;
use passmill_framework::collect;
use passmill_ir::surface;

use passmill_passes::front::Parsed;

const ITEM_KEYWORDS: [&str; 8] =
    ["type", "handletype", "extern", "state", "invariant", "private", "query", "op"];

/// Shorter texts: without an item, a statement or a part of a list, or with less of an expression.
pub(super) fn edits<'a>(text: &'a str, parsed: &Parsed) -> impl Iterator<Item = String> + use<'a> {
    let tokens = parsed.spans.tokens().iter().map(|span| (span.clone(), &text[span.clone()])).collect_vec();
    let starts = |wanted: &[&str]| {
        tokens.iter().filter(|(_, token)| wanted.contains(token)).map(|(span, _)| span.start).collect_vec()
    };
    // The first of some tokens from a byte on, outside the brackets that open after that byte.
    let next = |from: usize, wanted: &[&str]| {
        let mut depth = 0;
        let found =
            tokens[tokens.partition_point(|(span, _)| span.start < from)..].iter().find(|(_, token)| {
                let is_wanted = depth == 0 && wanted.contains(token);
                depth += i32::from(matches!(*token, "(" | "[" | "{"))
                    - i32::from(matches!(*token, ")" | "]" | "}"));
                is_wanted
            });
        found.map(|(span, _)| span.clone())
    };
    let spans =
        |spans: Vec<_>| spans.into_iter().filter_map(|span| parsed.spans.get(span)).unique().collect_vec();
    let mut edits: Vec<(Range<usize>, &str)> = Vec::new();

    let items =
        starts(&ITEM_KEYWORDS).into_iter().filter(|start| !text[..*start].trim_end().ends_with("private"));
    let bounds = items.chain([text.len()]).collect_vec();
    edits.extend(bounds.windows(2).rev().map(|item| (item[0]..item[1], "")));

    for statement in spans(collect!(parsed.items, surface { StmtAt(span, _) => span })) {
        let Some(end) = next(statement.end, &[";", "{"]) else { continue };
        match next(end.end, &["}"]).filter(|_| &text[end.clone()] == "{") {
            Some(close) => {
                edits.extend(["", &text[end.end..close.start]].map(|kept| (statement.start..close.end, kept)))
            }
            None => edits.push((statement.start..end.end, "")),
        }
    }
    edits.extend(
        starts(&["assume"]).into_iter().filter_map(|start| Some((start..next(start, &[";"])?.end, ""))),
    );
    edits.extend(
        starts(&["else"])
            .into_iter()
            .filter_map(|start| Some((start..next(next(start, &["{"])?.end, &["}"])?.end, ""))),
    );

    for start in starts(&[",", "(", "{"]) {
        let Some(end) = next(start + 1, &[",", ")", "]", "}"]) else { continue };
        edits.push(match (&text[start..=start], &text[end.clone()]) {
            (",", _) => (start..end.start, ""),
            (_, ",") => (start + 1..end.end, ""),
            _ => (start + 1..end.start, ""),
        });
    }

    let expressions = spans(collect!(parsed.items, surface { At(span, _) => span }));
    for (at, whole) in expressions.iter().enumerate() {
        let parts = expressions[at + 1..].iter().take_while(|part| whole.contains(&part.start));
        let kept = ["true", "0"].into_iter().chain(parts.map(|part| &text[part.clone()]));
        edits.extend(kept.map(|kept| (whole.clone(), kept)));
    }

    let shorter = edits.into_iter().filter(|(old, new)| new.len() < old.len());
    shorter.map(|(old, new)| [&text[..old.start], new, &text[old.end..]].concat())
}
