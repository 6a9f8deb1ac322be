//! The origins of the lines of a printed item.

use std::ops::Range;

use super::part::Part;
use super::sets::Origin;
use super::tracer::{Context, with_tracer};
use crate::{Language, Raw};

/// For each line of a [printed](crate::text::Printed) item: the origins of the nodes that start on it, or else that of the node around it.
pub fn of_lines(
    language: &'static Language,
    item: Raw,
    text: &str,
    ranges: &[(Raw, Range<usize>)],
) -> Vec<Origin> {
    with_tracer(|tracer| {
        let (whole, parts) = (tracer.origin_of(language, item), tracer.parts(language));
        let outermost = Context::of_item(whole);
        let outside = std::mem::replace(&mut tracer.context.home, whole);
        let (mut nodes, mut open) = (ranges.iter().peekable(), Vec::<(usize, Context)>::new());
        let around = |open: &mut Vec<(usize, Context)>, at: usize| {
            while open.pop_if(|(end, _)| *end <= at).is_some() {}
            open.last().map_or(outermost, |(_, context)| *context)
        };
        let (mut end, mut end_of_type) = (0, 0);
        let origin_of = |line: &str| {
            let (mut outer, mut own) = (around(&mut open, end).origin, Origin::NONE);
            end += line.len();
            while let Some(&(node, ref bytes)) = nodes.next_if(|(_, bytes)| bytes.start < end) {
                let part = Part::of(&parts, &node.node());
                if part == Part::Shared || bytes.start < end_of_type {
                    end_of_type = bytes.end.max(end_of_type);
                    continue;
                }
                let context = tracer.inside(around(&mut open, bytes.start), part, node);
                match tracer.origin_as(part, node).is_exact() {
                    true => own = tracer.sets.union(own, context.origin),
                    false => outer = context.origin,
                }
                open.push((bytes.end, context));
            }
            tracer.sets.home_first(if own == Origin::NONE { outer } else { own }, whole)
        };
        let origins = text.split_inclusive('\n').map(origin_of).collect();
        tracer.context.home = outside;
        origins
    })
}
