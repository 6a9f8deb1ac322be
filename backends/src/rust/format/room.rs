//! The columns that a piece of code may take. The limits are rustfmt's defaults.

/// `max_width`
pub const WIDTH: usize = 100;
/// `tab_spaces`
pub const INDENT: usize = 4;
/// `fn_call_width`, `array_width` and `chain_width`
pub const ITEMS_WIDTH: usize = 60;
/// `single_line_if_else_max_width`
pub const CHOICE_WIDTH: usize = 50;
/// `struct_lit_width`
pub const FIELDS_WIDTH: usize = 18;
/// `short_array_element_width_threshold`
pub const SHORT_ITEM_WIDTH: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Room {
    /// That of the line on which the code starts.
    pub indent: usize,
    /// What is on that line already, after the indentation.
    pub offset: usize,
    /// How much more its first line may take.
    pub width: usize,
    /// Whether a chain of fields and methods must not be broken at its dots.
    pub joins_chains: bool,
}

impl Room {
    /// A whole line.
    pub fn line(indent: usize) -> Room {
        Room { indent, offset: 0, width: WIDTH.saturating_sub(indent), joins_chains: false }
    }

    /// A whole line, that much further in.
    pub fn below(self, step: usize) -> Room {
        Room { joins_chains: self.joins_chains, ..Room::line(self.indent + step) }
    }

    /// What is left after text of that length.
    pub fn after(self, length: usize) -> Option<Room> {
        Room { offset: self.offset + length, ..self }.before(length)
    }

    /// What is left if text of that length must follow.
    pub fn before(self, length: usize) -> Option<Room> {
        Some(Room { width: self.width.checked_sub(length)?, ..self })
    }

    /// The same start, with nothing kept for what follows.
    pub fn to_the_margin(self) -> Room {
        Room { width: WIDTH.saturating_sub(self.column()), ..self }
    }

    pub fn column(self) -> usize {
        self.indent + self.offset
    }

    /// How much is kept for what follows.
    pub fn kept(self) -> usize {
        WIDTH.saturating_sub(self.column() + self.width)
    }

    pub fn newline(self) -> String {
        format!("\n{:1$}", "", self.indent)
    }

    /// The text, if it fits.
    pub fn holding(self, text: String) -> Option<String> {
        let fits = first_line(&text).len() <= self.width
            && text.lines().all(|line| line.len() <= WIDTH)
            && last_line(&text).len() <= self.column() + self.width;
        fits.then_some(text)
    }

    /// The heading of a block. Where its last line could be taken for the body's, the brace gets its own.
    pub fn opening(self, keyword: &str, subject: &str) -> String {
        let last = last_line(subject);
        let is_long = is_broken(subject) || self.column() + keyword.len() + subject.len() + 2 > WIDTH;
        let is_closed = only_closes(last) && last.len() - last.trim_start().len() <= self.column();
        let gap = if is_long && !is_closed { self.newline() } else { " ".into() };
        format!("{keyword}{subject}{gap}{{")
    }
}

pub fn is_broken(text: &str) -> bool {
    text.contains('\n')
}

pub fn first_line(text: &str) -> &str {
    text.split_once('\n').map_or(text, |(first, _)| first)
}

pub fn last_line(text: &str) -> &str {
    text.rsplit_once('\n').map_or(text, |(_, last)| last)
}

/// Whether the last line holds nothing but brackets.
pub fn only_closes(text: &str) -> bool {
    last_line(text).bytes().all(|byte| b" ()]}>".contains(&byte))
}
