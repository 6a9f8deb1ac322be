//! Breaks a long line by the structure of its expressions, with `pretty`.

use pretty::{Arena, DocAllocator, DocBuilder};

use super::marks::*;

/// Deeper groups are indented no further, so that the text grows only in step with the expression.
const DEEPEST_INDENTED: usize = 16;

/// How a target lays out its lines.
#[derive(Clone, Copy)]
pub struct Layout {
    /// One level of indentation.
    pub indent: &'static str,
    /// What ends a line that goes on, outside brackets.
    pub continuation: &'static str,
    /// The columns that a line may take, if it can be broken.
    pub width: usize,
    /// Where a longer one breaks.
    pub style: Style,
}

/// How a long line is broken. The outermost expression always breaks first.
#[derive(Clone, Copy)]
pub enum Style {
    /// Arguments fill the lines after their bracket, and each operator starts a line. Both are two levels in.
    Filled,
    /// Likewise, but each operator ends its line, for targets where a line break could end the statement.
    OperatorsLast,
    /// By the rules of the target's own formatter. The function gets every line, and the column at which it starts.
    /// It gives the lines to write instead, if any, indented from that column.
    Own(fn(&str, usize) -> Option<String>),
}

type Doc<'a> = DocBuilder<'a, Arena<'a>>;

/// What has been read of the text between a mark that opens and its `END`.
struct Group<'a> {
    mark: char,
    /// The parts before the last place to break, and what has come since.
    parts: Vec<Doc<'a>>,
    last: Doc<'a>,
    /// Where `last` starts, and the most bytes that any part before it has.
    start: usize,
    widest: usize,
    /// The space between its own opening bracket and its first part, if it has such a bracket.
    padding: Option<&'static str>,
    is_in_brackets: bool,
    /// Whether the last group in it was a list in brackets.
    ends_in_list: bool,
}

impl Layout {
    /// The usual layout, for a target to change with `..Layout::FILLED`.
    pub const FILLED: Layout = Layout { indent: "  ", continuation: "", width: 110, style: Style::Filled };

    /// Appends a line with marks, as lines of at most `room` columns where that can be.
    pub(super) fn write_broken(&self, line: &str, room: usize, margin: &str, out: &mut String) {
        let (arena, mut text) = (Arena::new(), String::with_capacity(2 * line.len()));
        self.document(&arena, line, room).render_fmt(room, &mut text).expect("a String takes any text");
        write_indented(&text, margin, out);
    }

    fn step(&self) -> usize {
        2 * self.indent.len()
    }

    fn document<'a>(&self, arena: &'a Arena<'a>, line: &'a str, room: usize) -> Doc<'a> {
        let group = |mark, start, padding, is_in_brackets| Group {
            mark,
            parts: Vec::new(),
            last: arena.nil(),
            start,
            widest: 0,
            padding,
            is_in_brackets,
            ends_in_list: false,
        };
        let (mut open, mut outer, mut start) = (group(OPERATION, 0, None, false), Vec::new(), 0);
        for (at, mark) in marks(line) {
            let (mut text, rest) = (&line[start.min(at)..at], &line[at + 1..]);
            let bracket = text.trim_end();
            let padding = (matches!(mark, LIST | BRANCH) && bracket.ends_with(['(', '[', '{']))
                .then_some(if bracket.len() < text.len() { " " } else { "" });
            text = if padding.is_some() { bracket } else { text };
            open.last += arena.text(text);
            start = at + 1;
            let breaks = match mark {
                OPERATION | LIST | ENCLOSED | BRANCH => {
                    let is_in_brackets = open.is_in_brackets || mark == ENCLOSED || padding.is_some();
                    outer.push(std::mem::replace(&mut open, group(mark, start, padding, is_in_brackets)));
                    continue;
                }
                END => {
                    let Some(parent) = outer.pop() else { continue };
                    let mut ended = std::mem::replace(&mut open, parent);
                    ended.widest = ended.widest.max(at - ended.start);
                    let is_closed = ended.padding.is_some() && rest.trim_start().starts_with([')', ']', '}']);
                    start += if is_closed { rest.len() - rest.trim_start().len() } else { 0 };
                    open.ends_in_list = is_closed && ended.mark == LIST;
                    let step = if outer.len() < DEEPEST_INDENTED { self.step() } else { 0 };
                    open.last += self.laid_out(arena, ended, is_closed, step.cast_signed());
                    continue;
                }
                AFTER_OPERATOR if outer.is_empty() => self.hangs(rest, room),
                BEFORE_OPERATOR => !matches!(self.style, Style::OperatorsLast),
                AFTER_OPERATOR => matches!(self.style, Style::OperatorsLast),
                _ => true,
            };
            if breaks {
                (open.widest, open.start) = (open.widest.max(at - open.start), start);
                open.parts.push(std::mem::replace(&mut open.last, arena.nil()));
            } else {
                open.last += arena.text(" ");
            }
        }
        open.last += arena.text(&line[start..]);
        // Only the whole line is still open, unless foreign text held a mark.
        let unended = outer.into_iter().chain([open]);
        arena.concat(unended.map(|group| self.laid_out(arena, group, false, self.step().cast_signed())))
    }

    /// Whether the value of a statement goes on the next line, where all of it fits.
    fn hangs(&self, value: &str, room: usize) -> bool {
        let width = value.len() - marks(value).filter(|&(_, mark)| mark <= END).count();
        !matches!(self.style, Style::OperatorsLast)
            && self.continuation.is_empty()
            && self.step() + width <= room
    }

    fn laid_out<'a>(&self, arena: &'a Arena<'a>, group: Group<'a>, is_closed: bool, step: isize) -> Doc<'a> {
        let Group { mark, mut parts, last, padding, is_in_brackets, ends_in_list, widest, .. } = group;
        let or_break = |flat: &'static str| {
            let continuation = if is_in_brackets { "" } else { self.continuation };
            (arena.text(continuation) + arena.hardline()).flat_alt(flat)
        };
        let is_single = parts.is_empty();
        parts.push(last);
        let mut parts = parts.into_iter();
        let first = parts.next().expect("a last part");
        // What followed a part that is itself broken would be lost at the end of its last line.
        let is_filled = mark == LIST && widest <= self.width / 2;
        let rest = arena.concat(parts.map(|part| match is_filled {
            true => (or_break(" ") + part).group(),
            false => or_break(" ") + part,
        }));
        match padding {
            Some(padding) if !is_closed => (arena.text(padding) + first + rest).nest(step).group(),
            Some(padding) if mark == BRANCH => (or_break(padding) + first).nest(step) + or_break(padding),
            // The only argument is a call, whose own arguments break.
            Some("") if is_single && ends_in_list => first,
            Some(padding) => ((or_break(padding) + first + rest).nest(step) + padding).group(),
            None if is_single => first.group(),
            None if mark == LIST => (first + rest.nest(step)).group(),
            None => (first + rest).nest(step).group(),
        }
    }
}

/// Appends lines, with a margin before each but the first.
pub(super) fn write_indented(lines: &str, margin: &str, out: &mut String) {
    for (at, line) in lines.split('\n').enumerate() {
        out.extend(if at == 0 { ["", "", line] } else { ["\n", margin, line] });
    }
}
