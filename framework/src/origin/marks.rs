//! Origins in text. In a trace, each line ends in a mark, so text may be cut up and put together in any order.

use std::borrow::Cow;

use super::sets::Origin;
use super::tracer::{Context, Scope, with_tracer};
use crate::store::{grow, is_tracing};
use crate::{Branch, Lang, Language, Raw};

/// A mark is so many hexadecimal digits, each of them a control character that is no space.
const DIGITS: u32 = 7;
const ZERO: u8 = 0x10;

fn is_digit(byte: u8) -> bool {
    byte / 16 == ZERO / 16
}

/// Says that the lines which are written next are an item's or a statement's, until the result is dropped. Those of a
/// statement come from it and its operands, but not from the statements that it holds.
#[inline]
pub fn writing<B: Branch>(node: B) -> Scope {
    writing_any(<B::Lang as Lang>::LANGUAGE, node.raw())
}

#[inline]
fn writing_any(language: &'static Language, node: Raw) -> Scope {
    with_tracer(|tracer| {
        let (own, sort) =
            (tracer.origin_of(language, node), language.form(&node.node()).map(|form| form.sort));
        if sort == Some(language.item_sort()) {
            return tracer
                .switch(Context { line: tracer.sets.home_first(own, own), ..Context::of_item(own) });
        }
        let (context, operands) =
            (tracer.inside_current(language, node), tracer.beneath(language, node, sort));
        let with_operands = context.inside(operands, &tracer.sets).origin;
        let all =
            if own.is_exact() { tracer.sets.union(context.origin, with_operands) } else { with_operands };
        tracer.switch(Context { line: tracer.sets.home_first(all, context.home), ..context })
    })
}

/// The text, with a mark for what [`writing`] said on each line that has none. A [`Page`](crate::emit::Page)
/// marks its own lines.
pub fn marked(mut text: String) -> String {
    mark_since(0, &mut text);
    text
}

/// Removes the marks from a line that was put together of others, and has it come from those too.
#[inline]
pub(crate) fn absorb_marks(line: &mut String) -> Scope {
    let (text, inner) = unmarked(line);
    if inner == Origin::NONE {
        return Scope::default();
    }
    *line = text.into_owned();
    with_tracer(|tracer| {
        let all = tracer.sets.union(tracer.context.line, inner);
        tracer.switch(Context { line: tracer.sets.home_first(all, tracer.context.home), ..tracer.context })
    })
}

/// Marks the lines from that byte on.
#[inline]
pub(crate) fn mark_since(start: usize, text: &mut String) {
    if is_tracing() {
        with_tracer(|tracer| tracer.context.line).mark_since(start, text);
    }
}

impl Origin {
    /// The text, with a mark for this origin on each line that has none.
    pub fn mark(self, mut text: String) -> String {
        self.mark_since(0, &mut text);
        text
    }

    fn mark_since(self, start: usize, text: &mut String) {
        if self == Origin::NONE {
            return;
        }
        let mark = (0..DIGITS).rev().map(|at| char::from(ZERO + (self.0 >> (4 * at) & 15) as u8));
        for line in text.split_off(start).split_inclusive('\n') {
            let content = line.trim_end_matches('\n');
            text.push_str(content);
            if content.bytes().next_back().is_some_and(|last| !is_digit(last)) {
                text.extend(mark.clone());
            }
            text.push_str(&line[content.len()..]);
        }
    }
}

/// Some text without its marks, and where it came from. An emitter that measures or hashes what it has written
/// looks at this, so that it writes the same in a trace.
#[inline]
pub fn unmarked(text: &str) -> (Cow<'_, str>, Origin) {
    if is_tracing() { without_marks(text) } else { (text.into(), Origin::NONE) }
}

fn without_marks(line: &str) -> (Cow<'_, str>, Origin) {
    let Some(at) = line.bytes().position(is_digit) else { return (line.into(), Origin::NONE) };
    let (text, rest) = line.split_at(at);
    let length = rest.bytes().take(DIGITS as usize).take_while(|byte| is_digit(*byte)).count();
    let origin =
        Origin(rest[..length].bytes().fold(0, |number, digit| 16 * number + u32::from(digit - ZERO)));
    match &rest[length..] {
        "" => (text.into(), origin),
        more => {
            let (more, other) = grow(|| without_marks(more));
            (format!("{text}{more}").into(), with_tracer(|tracer| tracer.sets.union(origin, other)))
        }
    }
}
