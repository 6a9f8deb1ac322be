//! Where the lines of an S-expression break.

use pretty::{DocAllocator, DocBuilder};

use crate::{Form, Kind, Raw};

pub(super) const WIDTH: usize = 100;
/// Deeper levels are not indented further, or the text of a deep tree would be quadratic.
pub(super) const MOST_INDENTS: usize = 30;

pub(super) type Arena<'a> = pretty::Arena<'a, Raw>;
pub(super) type Doc<'a> = DocBuilder<'a, Arena<'a>, Raw>;

/// Leading fields share the form's line if they fit; a form's alternatives or body get their own.
/// `field` takes a position and a depth.
pub(super) fn node<'a>(
    arena: &'a Arena<'a>,
    (raw, form): (Raw, &Form),
    depth: usize,
    mut field: impl FnMut(usize, usize) -> Doc<'a>,
) -> Doc<'a> {
    let Some(last) = form.fields.last() else { return arena.text(form.name) };
    let mut doc = arena.text(form.name);
    for (at, kind) in form.fields.iter().enumerate() {
        let is_last = at + 1 == form.fields.len();
        let is_scoped = form.scoped >> at & 1 == 1;
        // A chain of one binder, as in `let a in let b in ..`, does not drift to the right.
        let is_chained = is_last && is_scoped && Raw::from_word(raw.node().word(at)).node().tag() == form.tag;
        let field = field(at, depth + usize::from(!is_chained));
        let is_alternative = form.scoped == 0 && kind.sort().is_some() && kind.sort() == last.sort();
        let field = match kind {
            Kind::Terminal(_) => arena.space().append(field),
            _ if is_last || is_alternative => arena.line().append(field),
            _ => arena.line().append(field).group(),
        };
        doc = doc.append(field.nest(if is_chained || depth >= MOST_INDENTS { 0 } else { 2 }));
    }
    doc.parens().group()
}

/// A list, an option or a tuple.
pub(super) fn sequence<'a>(
    arena: &'a Arena<'a>,
    kind: &Kind,
    depth: usize,
    parts: impl Iterator<Item = Doc<'a>>,
) -> Doc<'a> {
    let inside = arena.intersperse(parts, arena.line()).nest((depth < MOST_INDENTS).into());
    if let Kind::Tuple(_) = kind { inside.parens().group() } else { inside.brackets().group() }
}
