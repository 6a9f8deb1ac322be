//! The string of a notation: its holes, and where its lines may break.

use std::iter::Peekable;
use std::str::Chars;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::definition::{Definition, PRIMITIVES, Type};

/// What a hole can show: a field by its name or position, or a name in a pattern.
pub struct Value<'a> {
    pub names: Vec<String>,
    pub ty: &'a Type,
}

/// The variants are named as the framework's are.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Inline,
    Block,
    Comment,
    Named,
    Members,
    Member,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Position {
    Delimited,
    Enclosed,
    First,
    Last,
    Adjacent,
}

struct Hole<'a> {
    value: usize,
    ty: &'a Type,
    style: Style,
    position: Position,
    separator: String,
    tuple_separator: Option<String>,
}

enum Part {
    Letter(char),
    Hole(usize),
    /// With the hole that decides.
    Optional(usize, Vec<Part>),
    /// What is between two brackets.
    Enclosed(Vec<Part>),
}

pub struct Template<'a> {
    language: &'a Definition,
    values: &'a [Value<'a>],
    holes: Vec<Hole<'a>>,
}

/// What follows from a template's two ends.
pub struct Shape {
    /// Whether it starts with an operand, and whether it ends with one.
    pub operands: (bool, bool),
    pub is_transparent: bool,
    pub is_prefix: bool,
    /// It starts and ends with text.
    pub is_closed: bool,
    pub pieces: TokenStream,
}

type Letters<'a> = Peekable<Chars<'a>>;

pub fn is_enum(language: &Definition, ty: &Type) -> bool {
    let is_built_in = |name: &str| PRIMITIVES.contains(&name) || ["Name", "Text", "Span"].contains(&name);
    matches!(ty, Type::Named(name) if language.sort(name).is_none() && !is_built_in(name))
}

pub fn find_value(values: &[Value], name: &str) -> Result<usize, String> {
    values.iter().position(|value| value.names.iter().any(|known| known == name)).ok_or_else(|| {
        let known = Vec::from_iter(values.iter().map(|value| format!("`{}`", value.names[0])));
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        format!("there is no field `{name}` to show; there are: {known}")
    })
}

impl<'a> Template<'a> {
    pub fn new(language: &'a Definition, values: &'a [Value<'a>]) -> Self {
        Template { language, values, holes: Vec::new() }
    }

    /// Without a precedence, only a node of the form's own sort counts as an operand.
    pub fn read(&mut self, text: &str, sort: &str, has_precedence: bool) -> Result<Shape, String> {
        let parts = self.parts(&mut text.chars().peekable(), false)?;
        let ends = [edge(&parts, <[Part]>::first), edge(&parts, <[Part]>::last)];
        let is_alone = matches!(parts[..], [Part::Hole(_)]);
        let [first, last] = ends.map(|end| {
            end.filter(|&at| match self.operand_sort(at) {
                Some(_) if has_precedence => true,
                Some(held) => !self.is_list(at) && self.are_related(held, sort),
                None => false,
            })
        });
        for (end, position) in [(first, Position::First), (last, Position::Last)] {
            let Some(at) = end else { continue };
            self.holes[at].position =
                if is_alone || self.is_list(at) { Position::Adjacent } else { position };
        }
        self.mark_adjacent(&parts);
        let is_operator = has_precedence || first.or(last).is_some();
        Ok(Shape {
            operands: (first.is_some(), last.is_some()),
            is_transparent: is_alone && !has_precedence && self.operand_sort(0).is_some() && !self.is_list(0),
            is_prefix: ends[0].is_none(),
            is_closed: ends == [None, None],
            pieces: self.lines(&parts, is_operator, false),
        })
    }

    pub fn shows(&self, value: usize) -> bool {
        self.holes.iter().any(|hole| hole.value == value)
    }

    pub fn holes(&self) -> impl Iterator<Item = TokenStream> {
        self.holes.iter().map(|Hole { value, style, position, separator, tuple_separator, .. }| {
            let [style, position] =
                [format!("{style:?}"), format!("{position:?}")].map(|it| format_ident!("{it}"));
            let tuple_separator = tuple_separator.as_ref().map_or(quote!(None), |text| quote!(Some(#text)));
            let value = *value as u8;
            quote!(n::Hole {
                value: #value, style: n::Style::#style, position: n::Position::#position,
                separator: #separator, tuple_separator: ::core::option::Option::#tuple_separator,
            })
        })
    }

    fn parts(&mut self, letters: &mut Letters, is_optional: bool) -> Result<Vec<Part>, String> {
        let (mut parts, mut openings) = (Vec::new(), Vec::new());
        loop {
            let letter = match letters.next() {
                None if is_optional => return Err("no `}` closes this `{?`".to_owned()),
                None => return Ok(parts),
                Some('}') if is_optional => return Ok(parts),
                Some(brace @ ('{' | '}')) if letters.next_if_eq(&brace).is_some() => brace,
                Some('}') => return Err("this `}` closes nothing; a brace is written `}}`".to_owned()),
                Some('{') => {
                    let is_group = letters.next_if_eq(&'?').is_some();
                    parts.push(if is_group { self.optional(letters)? } else { self.hole(letters)? });
                    continue;
                }
                Some(letter) => letter,
            };
            match letter {
                '(' | '[' | '{' => openings.push(parts.len() + 1),
                '\n' => openings.clear(),
                ')' | ']' | '}'
                    if let Some(start) = openings.pop()
                        && parts[start..].iter().any(|part| !matches!(part, Part::Letter(_))) =>
                {
                    let inside = parts.split_off(start);
                    parts.push(Part::Enclosed(inside));
                }
                _ => {}
            }
            parts.push(Part::Letter(letter));
        }
    }

    fn optional(&mut self, letters: &mut Letters) -> Result<Part, String> {
        let anchor = self.holes.len();
        let inside = self.parts(letters, true)?;
        match self.holes.get(anchor).map(|hole| (hole.ty, &self.values[hole.value].names[0])) {
            None => Err("`{?..}` needs a hole, and is left out when its first is empty".to_owned()),
            Some((ty @ Type::Named(name), field))
                if name != "Text" && !self.language.has_sort(name) && !is_enum(self.language, ty) =>
            {
                Err(format!("`{{?..}}` is left out when its first hole is empty, which `{field}` never is"))
            }
            Some(_) => Ok(Part::Optional(anchor, inside)),
        }
    }

    fn hole(&mut self, letters: &mut Letters) -> Result<Part, String> {
        let written =
            String::from_iter(std::iter::from_fn(|| letters.next_if(|letter| !"{}".contains(*letter))));
        if letters.next() != Some('}') {
            return Err("no `}` closes this hole; a brace is written `{{`".to_owned());
        }
        let (name, rest) =
            written.split_once(':').map_or((&*written, None), |(name, rest)| (name, Some(rest)));
        let value = find_value(self.values, name)?;
        let ty = self.values[value].ty;
        let is_named = |wanted: &str| matches!(ty, Type::Named(name) if name == wanted);
        let is_node = |ty: &Type| matches!(ty, Type::Named(name) if self.language.has_sort(name));
        let is_nodes = matches!(ty, Type::List(element) if is_node(element));
        let (separator, tuple_separator) = match rest.filter(|rest| !rest.starts_with(char::is_alphabetic)) {
            Some(both) => both.split_once(':').map_or((both, None), |(list, tuple)| (list, Some(tuple))),
            None => (if rest.is_some() { "\n" } else { ", " }, None),
        };
        let (style, fits, wanted) = match rest {
            None => (Style::Inline, true, ""),
            Some("block") => (Style::Block, !matches!(ty, Type::Named(_)) || is_node(ty), "a node or a list"),
            Some("comment") => (Style::Comment, is_named("Text"), "a `Text`"),
            Some("named") => (Style::Named, is_node(ty), "a node"),
            Some("members") => (Style::Members, is_nodes, "a list of nodes"),
            Some("member") => (Style::Member, is_named("Name"), "a `Name`"),
            Some(word) if word.starts_with(char::is_alphabetic) => {
                let expected = "expected a separator, `block`, `comment`, `named`, `members` or `member`";
                return Err(format!("{expected}, not `{word}`"));
            }
            Some(_) if tuple_separator.is_some() => (Style::Inline, holds_tuples(ty), "tuples"),
            Some(_) => (Style::Inline, matches!(ty, Type::List(_)), "a list"),
        };
        if !fits {
            return Err(format!("`{{{}}}` needs `{name}` to be {wanted}", written.escape_debug()));
        }
        let (separator, tuple_separator) = (separator.to_owned(), tuple_separator.map(str::to_owned));
        self.holes.push(Hole { value, ty, style, position: Position::Delimited, separator, tuple_separator });
        Ok(Part::Hole(self.holes.len() - 1))
    }

    /// The sort of the nodes that a hole shows within the line.
    fn operand_sort(&self, at: usize) -> Option<&'a str> {
        let hole = &self.holes[at];
        let is_inline = matches!(hole.style, Style::Inline | Style::Named) && !hole.separator.ends_with('\n');
        hole.ty.names().into_iter().find(|name| is_inline && self.language.has_sort(name))
    }

    fn is_list(&self, at: usize) -> bool {
        matches!(self.holes[at].ty, Type::List(_) | Type::Tuple(_))
    }

    fn are_related(&self, a: &str, b: &str) -> bool {
        self.language.is_within(a, b) || self.language.is_within(b, a)
    }

    fn mark_adjacent(&mut self, parts: &[Part]) {
        for (at, part) in parts.iter().enumerate() {
            match (part, &parts[at + 1..]) {
                (Part::Optional(_, inside) | Part::Enclosed(inside), _) => self.mark_adjacent(inside),
                (&Part::Hole(a), &[Part::Letter(' '), Part::Hole(b), ..])
                    if let (Some(left), Some(right)) = (self.operand_sort(a), self.operand_sort(b))
                        && self.are_related(left, right) =>
                {
                    self.holes[b].position = Position::Adjacent;
                    if self.holes[a].position != Position::First {
                        self.holes[a].position = Position::Adjacent;
                    }
                }
                (&Part::Hole(list), _) if self.holes[list].separator == " " => {
                    self.holes[list].position = Position::Adjacent
                }
                _ => {}
            }
        }
    }

    fn lines(&mut self, parts: &[Part], is_operator: bool, is_enclosed: bool) -> TokenStream {
        let mut lines = parts.split(|part| matches!(part, Part::Letter('\n')));
        let mut pieces = self.line(lines.next().unwrap_or_default(), is_operator, is_enclosed);
        for line in lines {
            let indent = line.iter().take_while(|part| matches!(part, Part::Letter(' '))).count();
            let (inside, width) = (self.line(&line[indent..], is_operator, is_enclosed), indent as u8);
            let piece = quote!(n::Piece::Line(#width, &[#inside]));
            // A line that is one empty hole is left out.
            pieces.extend(match line[indent..] {
                [Part::Hole(at)] => optional(at, piece),
                _ => quote!(#piece,),
            });
        }
        pieces
    }

    /// A line may break after an operator's operand, after a comma between brackets, and after an assignment's `=`.
    fn line(&mut self, parts: &[Part], is_operator: bool, is_enclosed: bool) -> TokenStream {
        let is_operand = |part: &Part| matches!(*part, Part::Hole(at) if self.operand_sort(at).is_some());
        let is_block = |part: &Part| matches!(*part, Part::Hole(at) if self.holes[at].style == Style::Block);
        let may_break = |at: usize| match (&parts[..at], &parts[at..]) {
            ([.., Part::Letter(',')], [Part::Letter(' '), ..]) if is_enclosed => true,
            ([first, .., Part::Letter('=')], [Part::Letter(' '), next, ..]) if !is_operator => {
                is_operand(first) && is_operand(next)
            }
            ([.., before], [Part::Letter(' '), rest @ ..]) if is_operand(before) => match is_enclosed {
                true => rest.first().is_some_and(is_operand),
                false => is_operator && rest.iter().any(is_operand) && !rest.iter().any(is_block),
            },
            _ => false,
        };
        let breaks = Vec::from_iter((0..parts.len()).filter(|&at| may_break(at)));
        let head = self.run(&parts[..breaks.first().copied().unwrap_or(parts.len())], is_enclosed);
        let ends = breaks.iter().copied().skip(1).chain([parts.len()]);
        let runs = breaks.iter().zip(ends).map(|(at, end)| self.run(&parts[at + 1..end], is_enclosed));
        let tail = quote!(#(n::Piece::Space, #runs)*);
        match is_enclosed || tail.is_empty() {
            true => quote!(#head #tail),
            false => quote!(n::Piece::Operation(&[#head], &[#tail]),),
        }
    }

    fn run(&mut self, parts: &[Part], is_enclosed: bool) -> TokenStream {
        let letter = |part: &Part| if let Part::Letter(letter) = part { Some(*letter) } else { None };
        let piece = |chunk: &[Part]| match &chunk[0] {
            Part::Letter(_) => {
                let text = String::from_iter(chunk.iter().filter_map(letter));
                quote!(n::Piece::Text(#text),)
            }
            &Part::Hole(at) => {
                if is_enclosed && self.holes[at].position == Position::Delimited {
                    self.holes[at].position = Position::Enclosed;
                }
                let at = at as u8;
                quote!(n::Piece::Hole(#at),)
            }
            Part::Optional(anchor, inside) => optional(*anchor, self.lines(inside, false, is_enclosed)),
            Part::Enclosed(inside) => {
                let (is_padded, inside) = match &inside[..] {
                    [Part::Letter(' '), inside @ .., Part::Letter(' ')] => (true, inside),
                    inside => (false, inside),
                };
                let inside = self.line(inside, false, true);
                quote!(n::Piece::Enclosed(#is_padded, &[#inside]),)
            }
        };
        parts.chunk_by(|a, b| letter(a).and(letter(b)).is_some()).map(piece).collect()
    }
}

fn optional(anchor: usize, inside: TokenStream) -> TokenStream {
    let anchor = anchor as u8;
    quote!(n::Piece::Optional(#anchor, &[#inside]),)
}

/// The hole at one end, if there is one.
fn edge(parts: &[Part], end: fn(&[Part]) -> Option<&Part>) -> Option<usize> {
    match end(parts)? {
        Part::Hole(at) => Some(*at),
        Part::Optional(_, inside) => edge(inside, end),
        Part::Letter(_) | Part::Enclosed(_) => None,
    }
}

fn holds_tuples(ty: &Type) -> bool {
    match ty {
        Type::List(element) | Type::Optional(element) => holds_tuples(element),
        Type::Named(_) => false,
        Type::Tuple(_) => true,
    }
}
