//! Reads an expression that is on one line, and spaced as rustfmt would space it.

/// An expression that nests more deeply is too wide to lay out.
const DEEPEST: usize = 100;

/// What a node is, by its `head` and its `parts`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A path, a literal, or in a chain a `.field`.
    Word,
    /// A type or a parameter, which is never broken.
    Type,
    /// `(0)`
    Brackets,
    /// `head 0`
    Prefix,
    /// `0 head 1 head 2`
    Operators,
    /// `0[1]`
    Index,
    /// A receiver, and then its fields and methods.
    Chain,
    /// `head(0, 1)`: of a function, a macro or a `.method`. A tuple or an array has no head.
    Call,
    /// `vec![0; 1]`
    Repeat,
    /// `head { 0, 1 }`
    Struct,
    /// `head: 0`
    Field,
    /// `if 0 { 1 } else { 2 }`, with the head `} else if ` if it is the last branch of another.
    Choice,
}

pub struct Node<'a> {
    pub form: Form,
    pub head: &'a str,
    pub parts: Vec<Node<'a>>,
    /// All of it, on one line.
    pub text: &'a str,
}

impl Node<'_> {
    /// The expression under any signs and casts.
    pub fn core(&self) -> &Self {
        if self.form == Form::Prefix || self.head == " as " { self.parts[0].core() } else { self }
    }

    pub fn is_method_call(&self) -> bool {
        self.form == Form::Chain && self.text.ends_with(')')
    }

    /// Whether it is a name or a literal, or a field or element of one.
    pub fn is_simple(&self) -> bool {
        let core = self.core();
        match core.form {
            Form::Word => !core.text.contains("::") || core.text.starts_with('"'),
            Form::Chain | Form::Index => core.parts.iter().all(Node::is_simple),
            _ => false,
        }
    }

    /// Whether its last line, if it is broken, is a closing bracket at the indentation of its first.
    pub fn ends_in_block(&self) -> bool {
        match self.form {
            Form::Call => !self.head.is_empty() || self.text.ends_with(']'),
            Form::Repeat | Form::Struct | Form::Choice => true,
            Form::Chain => self.is_method_call(),
            _ if matches!(self.head, " as " | "&" | "&mut ") => false,
            _ => self.parts.last().is_some_and(Node::ends_in_block),
        }
    }
}

/// The text, if it is one expression.
pub fn read(text: &str) -> Option<Node<'_>> {
    let mut reader = Reader::new(text);
    reader.expression().filter(|_| reader.rest.is_empty())
}

/// The types or parameters up to a closing bracket, and what follows that.
pub fn types(text: &str) -> Option<(Vec<Node<'_>>, &str)> {
    let (mut types, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, byte) in text.bytes().enumerate() {
        if depth == 0 && matches!(byte, b',' | b')') {
            let part = text[start..at].trim_start();
            types.extend((!part.is_empty()).then_some(Node {
                form: Form::Type,
                head: "",
                parts: vec![],
                text: part,
            }));
            start = at + 1;
        }
        match byte {
            b')' if depth == 0 => return Some((types, &text[start..])),
            b'(' | b'[' | b'<' => depth += 1,
            b')' | b']' | b'>' => depth -= 1,
            _ => {}
        }
    }
    None
}

pub struct Reader<'a> {
    pub rest: &'a str,
    depth: usize,
    /// Whether a brace would end the test of an `if`, and so starts no struct.
    is_in_test: bool,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Reader { rest: text, depth: 0, is_in_test: false }
    }

    pub fn expression(&mut self) -> Option<Node<'a>> {
        let was_in_test = std::mem::take(&mut self.is_in_test);
        let node = self.operators(0);
        self.is_in_test = was_in_test;
        node
    }

    fn take(&mut self, token: &str) -> Option<()> {
        self.rest = self.rest.strip_prefix(token)?;
        Some(())
    }

    /// What has been read since `start` was the rest.
    fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    fn node(&self, start: &'a str, form: Form, head: &'a str, parts: Vec<Node<'a>>) -> Node<'a> {
        Node { form, head, parts, text: self.since(start) }
    }

    fn operators(&mut self, loosest: usize) -> Option<Node<'a>> {
        let start = self.rest;
        let mut left = self.operand()?;
        while let Some((operator, level)) = operator(self.rest).filter(|&(_, level)| level >= loosest) {
            self.take(operator);
            let mut parts = if left.head == operator && operator != " as " { left.parts } else { vec![left] };
            parts.push(self.operators(level + 1)?);
            left = self.node(start, Form::Operators, operator, parts);
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Node<'a>> {
        let start = self.rest;
        self.depth = Some(self.depth + 1).filter(|&depth| depth < DEEPEST)?;
        let node =
            match ["return ", "&mut ", "&", "!", "-", "*"].into_iter().find(|sign| self.take(sign).is_some())
            {
                Some(sign) => {
                    let operand = if sign == "return " { self.expression() } else { self.operand() }?;
                    self.node(start, Form::Prefix, sign, vec![operand])
                }
                None if start.starts_with("if ") => self.choice("if ")?,
                None => self.postfixed()?,
            };
        self.depth -= 1;
        Some(node)
    }

    fn choice(&mut self, head: &'a str) -> Option<Node<'a>> {
        let (start, was_in_test) = (self.rest, std::mem::replace(&mut self.is_in_test, true));
        let test = self.take("if ").and_then(|()| self.operators(0))?;
        self.is_in_test = was_in_test;
        let yes = self.enclosed(" { ", " } else ")?;
        let no =
            if self.rest.starts_with('{') { self.enclosed("{ ", " }") } else { self.choice("} else if ") }?;
        Some(self.node(start, Form::Choice, head, vec![test, yes, no]))
    }

    fn enclosed(&mut self, open: &str, close: &str) -> Option<Node<'a>> {
        self.take(open)?;
        self.expression().filter(|_| self.take(close).is_some())
    }

    fn postfixed(&mut self) -> Option<Node<'a>> {
        let start = self.rest;
        let mut whole = self.called()?;
        loop {
            let (form, part) = match self.rest.as_bytes() {
                [b'[', ..] => (Form::Index, self.enclosed("[", "]")?),
                [b'.', next, ..] if *next != b'.' => (Form::Chain, self.called()?),
                _ => return Some(whole),
            };
            let mut parts = if [form, whole.form] == [Form::Chain; 2] { whole.parts } else { vec![whole] };
            parts.push(part);
            whole = self.node(start, form, "", parts);
        }
    }

    /// A word, with any arguments or fields.
    fn called(&mut self) -> Option<Node<'a>> {
        let start = self.rest;
        self.rest = &start[word_length(start.as_bytes())?..];
        let head = self.since(start);
        let (mut form, close) = match head {
            // Another macro may give a meaning to the commas or spaces in its arguments.
            _ if head.ends_with('!') && !matches!(head, "vec!" | "panic!") => return None,
            _ if self.take("(").is_some() => (Form::Call, ")"),
            "" | "vec!" if self.take("[").is_some() => (Form::Call, "]"),
            "" => return None,
            _ if !self.is_in_test && head.contains(char::is_uppercase) && self.take(" { ").is_some() => {
                (Form::Struct, " }")
            }
            _ => return Some(self.node(start, Form::Word, "", Vec::new())),
        };
        let mut parts = Vec::new();
        while self.take(close).is_none() {
            parts.push(if form == Form::Struct { self.field() } else { self.expression() }?);
            if self.take("; ").is_some() {
                form = Some(Form::Repeat).filter(|_| head == "vec!" && parts.len() == 1)?;
            } else if !self.rest.starts_with(close) {
                self.take(", ").or_else(|| self.take(","))?;
            } else if head.is_empty() && close == ")" && parts.len() == 1 {
                form = Form::Brackets;
            }
        }
        Some(self.node(start, form, head, parts))
    }

    fn field(&mut self) -> Option<Node<'a>> {
        let (start, name) = (self.rest, self.expression()?);
        let Some(()) = self.take(": ") else { return Some(name) };
        let value = self.expression()?;
        Some(self.node(start, Form::Field, name.text, vec![value]))
    }
}

/// The operator with which the text starts, with its spaces, and how tightly it binds.
fn operator(text: &str) -> Option<(&str, usize)> {
    let length = if text.starts_with("..") { 2 } else { text.strip_prefix(' ')?.find(' ')? + 2 };
    let level = match &text[..length] {
        ".." => 0,
        " || " => 1,
        " && " => 2,
        " == " | " != " | " < " | " <= " | " > " | " >= " => 3,
        " | " => 4,
        " ^ " => 5,
        " & " => 6,
        " << " | " >> " => 7,
        " + " | " - " => 8,
        " * " | " / " | " % " => 9,
        " as " => 10,
        _ => return None,
    };
    Some((&text[..length], level))
}

/// The length of the literal, the path or the `.name` with which the text starts.
fn word_length(text: &[u8]) -> Option<usize> {
    let (is_number, is_string) = (text.first()?.is_ascii_digit(), text[0] == b'"');
    let (mut at, mut generics) = (usize::from(is_string || text[0] == b'.'), 0);
    loop {
        at += match &text[at.min(text.len())..] {
            [] => return (!is_string).then_some(at),
            [b'"', ..] if is_string => return Some(at + 1),
            [b'\\', ..] if is_string => 2,
            _ if is_string => 1,
            [b'"', ..] => return None,
            [bracket @ (b'<' | b'>'), ..] => {
                generics += if *bracket == b'<' { 1 } else { -1 };
                1
            }
            _ if generics > 0 => 1,
            [b':', b':', ..] => 2,
            [b'.', b'0'..=b'9', ..] | [b'e', b'-', ..] if is_number => 2,
            [b'!', b'(' | b'[', ..] => return Some(at + 1),
            [byte, ..] if byte.is_ascii_alphanumeric() || *byte == b'_' => 1,
            _ => return Some(at),
        };
    }
}
