//! A node as a document.

use pretty::DocAllocator;

use super::brackets::Neighbours;
use super::choice::{Chosen, Notations, Scope, Value};
use super::names::{Hidden, Names};
use crate::notation::{Binding, Hole, Piece, Position, Precedence, Style};
use crate::store::grow;
use crate::text::s_expression::{self, Arena, Doc, MOST_INDENTS};
use crate::{Field, Kind, Name, Raw, Role, Text};

const INDENT: u8 = 4;

/// What a node must know of its place.
#[derive(Clone, Copy, Default)]
struct Context {
    neighbours: Neighbours,
    /// The operation whose first or last operand it is. If they bind alike, their lines break together.
    chain: Option<(Precedence, Position)>,
}

/// A node whose pieces are being laid out.
#[derive(Clone, Copy)]
struct Frame<'a> {
    chosen: &'a Chosen,
    precedence: Option<Precedence>,
    context: Context,
    is_in_operation: bool,
}

/// Documents are made in the order of their text.
pub(super) struct Layout<'a, 'b, 'c> {
    arena: &'a Arena<'a>,
    notations: &'b Notations<'b>,
    names: &'b mut Names<'c>,
    /// `pretty` indents a line as the document after its break says. With this, the break itself does.
    newline: Doc<'a>,
    depth: usize,
    /// Whether a line would start here, were every line around it broken.
    is_at_margin: bool,
    terminals: usize,
}

impl<'a, 'b, 'c> Layout<'a, 'b, 'c> {
    pub fn new(arena: &'a Arena<'a>, notations: &'b Notations<'b>, names: &'b mut Names<'c>) -> Self {
        let nothing = pretty::DocBuilder(arena, pretty::Doc::BorrowedText("").into());
        let newline = pretty::DocBuilder(arena, arena.hardline().append(nothing).into_doc().into());
        Layout { arena, notations, names, newline, depth: 0, is_at_margin: true, terminals: 0 }
    }

    pub fn root(mut self, node: Raw) -> Doc<'a> {
        self.in_full(node, Context::default())
    }

    fn node(&mut self, node: Raw, context: Context) -> Doc<'a> {
        match self.names.abbreviation(node) {
            Some(name) => self.name(Role::Plain, name).annotate(node),
            None => grow(|| self.in_full(node, context)),
        }
    }

    fn in_full(&mut self, node: Raw, context: Context) -> Doc<'a> {
        let Some(chosen) = self.notations.choose(node) else { return self.s_expression(node).annotate(node) };
        let notation = chosen.notation;
        let precedence = match notation.binding {
            Binding::Closed | Binding::Transparent => None,
            Binding::Fixed(precedence) => Some(precedence),
            Binding::By(at) => match chosen.values[usize::from(at)] {
                Value { kind: Kind::Terminal(terminal), word, .. } => terminal.spellings[word as usize].1,
                _ => None,
            },
        };
        if let [Piece::Hole(at), rest @ ..] = notation.pieces
            && let (_, Value { role: Role::Plain, kind, word, .. }) = chosen.hole(*at)
            && kind.is_name()
        {
            self.names.note_leading(Name::decode(word), rest.is_empty());
        }
        let inside = |layout: &mut Self, context| {
            let frame = Frame { chosen: &chosen, precedence, context, is_in_operation: false };
            layout.pieces(notation.pieces, frame).annotate(node)
        };
        if precedence.is_some_and(|own| context.neighbours.would_split(own, notation.is_prefix)) {
            let inside = |layout: &mut Self| inside(layout, Context::default());
            let open = self.text("(");
            let doc = if notation.is_multiline { self.enclosed(false, inside) } else { inside(self) };
            open.append(doc).append(self.text(")"))
        } else if notation.is_multiline && !self.is_at_margin {
            self.indented(INDENT, |layout| layout.newline().append(inside(layout, context)))
        } else {
            inside(self, context)
        }
    }

    fn pieces(&mut self, pieces: &[Piece], frame: Frame) -> Doc<'a> {
        pieces.iter().fold(self.arena.nil(), |doc, piece| doc.append(self.piece(piece, frame)))
    }

    fn piece(&mut self, piece: &Piece, frame: Frame) -> Doc<'a> {
        match *piece {
            Piece::Text(text) => self.text(text),
            Piece::Hole(at) => self.hole(at, frame),
            Piece::Space => self.break_or(" "),
            Piece::Line(indent, line) => {
                self.indented(indent, |layout| layout.newline().append(layout.pieces(line, frame)))
            }
            Piece::Enclosed(is_padded, inside) => {
                self.enclosed(is_padded, |layout| layout.pieces(inside, frame))
            }
            Piece::Optional(at, _) if self.notations.is_empty(frame.chosen.hole(at).1) => self.arena.nil(),
            Piece::Optional(_, inside) => self.pieces(inside, frame),
            Piece::Operation(head, tail) => {
                let is_whole = frame.chosen.notation.pieces.len() == 1;
                let chain =
                    frame.context.chain.filter(|(outer, _)| is_whole && frame.precedence == Some(*outer));
                let frame = Frame { is_in_operation: true, ..frame };
                let indent = if let Some((_, Position::Last)) = chain { 0 } else { INDENT };
                let doc = self.pieces(head, frame).append(self.indented(indent, |it| it.pieces(tail, frame)));
                if chain.is_some() { doc } else { doc.group() }
            }
        }
    }

    fn hole(&mut self, at: u8, Frame { chosen, precedence, context, is_in_operation }: Frame) -> Doc<'a> {
        let (hole, value) = chosen.hole(at);
        let is_chained = is_in_operation && matches!(hole.position, Position::First | Position::Last);
        let context = match chosen.notation.binding {
            Binding::Transparent => context,
            _ => Context {
                neighbours: context.neighbours.of_hole(hole.position, precedence),
                chain: precedence.filter(|_| is_chained).map(|own| (own, hole.position)),
            },
        };
        let mut hidden = Hidden::new();
        self.enter(chosen, value.scope, &mut hidden);
        let doc = match hole.style {
            Style::Inline => self.value(hole, value, context),
            Style::Named => self.in_full(Raw::from_word(value.word), context),
            Style::Block | Style::Members if self.notations.is_empty(value) => self.text("{}"),
            Style::Block | Style::Members => {
                let lines = self.indented(INDENT, |it| it.newline().append(it.value(hole, value, context)));
                self.arena.text("{").append(lines).append(self.newline()).append(self.text("}"))
            }
            Style::Comment => {
                Text::decode(value.word).as_str().lines().fold(self.arena.nil(), |doc, line| {
                    doc.append("// ").append(line.replace(char::is_control, " ")).append(self.newline())
                })
            }
            Style::Member if self.names.is_only_member(Name::decode(value.word)) => self.arena.nil(),
            Style::Member => self.text(".").append(self.value(hole, value, context)),
        };
        self.names.leave(hidden);
        doc
    }

    fn enter(&mut self, chosen: &Chosen, scope: Option<u8>, hidden: &mut Hidden) {
        if let Some(scope) = scope.map(|at| chosen.scopes[usize::from(at)]) {
            self.enter(chosen, scope.outer, hidden);
            self.names.enter(self.notations.language, scope, hidden);
        }
    }

    fn value(&mut self, hole: &Hole, value: Value, context: Context) -> Doc<'a> {
        match (value.kind, hole.tuple_separator) {
            (Kind::Sort(_), _) => self.node(Raw::from_word(value.word), context),
            (Kind::Terminal(terminal), _)
                if let Some((text, _)) = terminal.spellings.get(value.word as usize) =>
            {
                self.terminals += 1;
                self.text(*text)
            }
            (Kind::Terminal(_), _) => self.plain(value, 0),
            (Kind::Optional(_), _) => {
                value.parts().next().map_or(self.arena.nil(), |part| self.value(hole, part, context))
            }
            (Kind::Tuple(_), Some(separator)) => {
                let parts = value.parts().enumerate().map(|(at, part)| {
                    self.text(if at == 0 { "" } else { separator }).append(self.element(hole, part, context))
                });
                Vec::from_iter(parts).into_iter().fold(self.arena.nil(), Doc::append)
            }
            (Kind::Tuple(_), None) => {
                let open = self.text("(");
                let parts = self.enclosed(false, |it| it.separated(hole, ", ", value, Context::default()));
                open.append(parts).append(self.text(")"))
            }
            (Kind::List(_), _) if hole.position == Position::Enclosed || hole.separator.ends_with('\n') => {
                self.separated(hole, hole.separator, value, context)
            }
            (Kind::List(_), _) => {
                self.indented(INDENT, |it| it.separated(hole, hole.separator, value, context)).group()
            }
        }
    }

    fn separated(&mut self, hole: &Hole, separator: &'static str, list: Value, context: Context) -> Doc<'a> {
        let (notations, is_lines) = (self.notations, separator.ends_with('\n'));
        let mut doc = self.arena.nil();
        for (at, part) in list.parts().filter(|part| !is_lines || !notations.is_empty(*part)).enumerate() {
            if at > 0 {
                let (mark, gap) = separator.split_at(separator.trim_ascii_end().len());
                doc = doc.append(self.text(mark));
                for space in gap.chars() {
                    doc = doc.append(if space == '\n' { self.newline() } else { self.break_or(" ") });
                }
            }
            doc = doc.append(self.element(hole, part, context));
        }
        doc
    }

    /// A list within another has brackets of its own.
    fn element(&mut self, hole: &Hole, part: Value, context: Context) -> Doc<'a> {
        let Kind::List(_) = part.kind else { return self.value(hole, part, context) };
        let open = self.text("[");
        let elements = self.enclosed(false, |it| it.separated(hole, ", ", part, Context::default()));
        open.append(elements).append(self.text("]"))
    }

    fn s_expression(&mut self, node: Raw) -> Doc<'a> {
        let form = self.notations.form(node);
        let field = |at| Value {
            role: form.roles[at],
            kind: &form.fields[at],
            word: node.node().word(at),
            scope: None,
        };
        if form.is_variable && form.fields.len() == 1 {
            return self.plain(field(0), 0);
        }
        let doc = s_expression::node(self.arena, (node, form), self.depth, |at, depth| {
            let mut hidden = Hidden::new();
            if let Some(scope) = Scope::of_field(node, form, at, None) {
                self.names.enter(self.notations.language, scope, &mut hidden);
            }
            let doc = self.plain(field(at), depth);
            self.names.leave(hidden);
            doc
        });
        self.is_at_margin = false;
        doc
    }

    /// A terminal with no spelling, or any field of an S-expression.
    fn plain(&mut self, value: Value, depth: usize) -> Doc<'a> {
        match value.kind {
            kind if kind.is_name() => self.name(value.role, Name::decode(value.word)),
            Kind::Terminal(terminal) => {
                self.terminals += 1;
                self.text((terminal.print)(value.word))
            }
            Kind::Sort(_) => {
                let outer = std::mem::replace(&mut self.depth, depth);
                let context = Context { neighbours: Neighbours::adjacent(u8::MAX), chain: None };
                let doc = self.node(Raw::from_word(value.word), context);
                self.depth = outer;
                doc
            }
            kind => {
                s_expression::sequence(self.arena, kind, depth, value.parts().map(|it| self.plain(it, depth)))
            }
        }
    }

    fn name(&mut self, role: Role, name: Name) -> Doc<'a> {
        let word = self.names.spell(role, name);
        self.terminals += 1;
        self.text(word)
    }

    /// What is between brackets: on their line, or else on lines of its own. A lone word stays.
    fn enclosed(&mut self, is_padded: bool, inside: impl FnOnce(&mut Self) -> Doc<'a>) -> Doc<'a> {
        let (before, padding) = (self.terminals, if is_padded { " " } else { "" });
        let edge = self.break_or(padding);
        self.depth += 1;
        let doc = inside(self);
        self.depth -= 1;
        if self.terminals <= before + 1 {
            return doc.enclose(padding, padding).group();
        }
        self.indented(INDENT, |_| edge.clone().append(doc)).append(edge).group()
    }

    fn indented(&mut self, indent: u8, inside: impl FnOnce(&mut Self) -> Doc<'a>) -> Doc<'a> {
        if indent == 0 || self.depth >= MOST_INDENTS {
            return inside(self);
        }
        self.depth += 1;
        let doc = inside(self).nest(indent.into());
        self.depth -= 1;
        doc
    }

    fn text(&mut self, text: impl Into<std::borrow::Cow<'a, str>>) -> Doc<'a> {
        let text = text.into();
        self.is_at_margin &= text.is_empty();
        self.arena.text(text)
    }

    fn newline(&mut self) -> Doc<'a> {
        self.is_at_margin = true;
        self.newline.clone()
    }

    fn break_or(&mut self, flat: &'static str) -> Doc<'a> {
        self.newline().flat_alt(flat)
    }
}
