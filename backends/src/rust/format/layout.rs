//! Lays out an expression in the room that it has, or fails to. Its first line has no indentation.

use rustc_hash::FxHashMap;

use super::room::*;
use super::tree::{Form, Node};

/// How many layouts may be tried for each byte of a line.
const EFFORT: usize = 20;

/// The layouts that have been tried. Without them, the time would be exponential in an expression's depth.
pub struct Layouts {
    tried: FxHashMap<(*const str, Room), Option<String>>,
    most: usize,
}

impl Layouts {
    pub fn for_line(line: &str) -> Layouts {
        Layouts { tried: FxHashMap::default(), most: EFFORT * line.len() }
    }

    pub fn write(&mut self, node: &Node, room: Room) -> Option<String> {
        let Node { form, head, ref parts, text } = *node;
        if parts.is_empty() && form != Form::Call {
            return (text.len() <= room.width
                || text.starts_with('.')
                || text.starts_with('"') && room.offset == 0)
                .then(|| text.into());
        }
        let width = room.width.min(room.to_the_margin().width);
        if text.len() <= ITEMS_WIDTH.min(width.saturating_sub(2 * INDENT)) && !text.contains('{') {
            return Some(text.into());
        }
        let key = (std::ptr::from_ref(text), room);
        let known = self.tried.get(&key);
        if known.is_some() || self.tried.len() > self.most {
            return known?.clone();
        }
        let mut laid_out = || match form {
            Form::Brackets => Some(format!("({})", self.write(&parts[0], room.after(1)?.before(1)?)?)),
            Form::Prefix => Some(format!("{head}{}", self.write(&parts[0], room.after(head.len())?)?)),
            Form::Operators => self.operators(head, parts, room),
            Form::Index => self.index(&parts[0], &parts[1], room),
            Form::Chain => self.chain(parts, room),
            Form::Repeat => self.repeat(&parts[0], parts.get(1)?, room),
            Form::Struct => self.structure(head, parts, room),
            Form::Field => match self.write(&parts[0], room.after(head.len() + 2)?) {
                Some(value) => Some(format!("{head}: {value}")),
                None => Some(format!("{head}:{}", self.on_next_line(&parts[0], room.below(INDENT))?)),
            },
            Form::Choice => self.short_choice(node, room).or_else(|| self.choice(node, room)),
            Form::Call | Form::Word | Form::Type => self.call(node, room),
        };
        let lines = laid_out();
        self.tried.insert(key, lines.clone());
        lines
    }

    /// An expression that stands alone in a block, where an `if` is never on one line.
    pub fn statement(&mut self, node: &Node, room: Room) -> Option<String> {
        if node.form == Form::Choice { self.choice(node, room) } else { self.write(node, room) }
    }

    /// A value after `left`, or on the next line if that makes it much shorter.
    pub fn assigned(&mut self, left: &str, value: &Node, room: Room) -> Option<String> {
        let taken = 1 + last_line(left).len().saturating_sub(if is_broken(left) { room.indent } else { 0 });
        let beside = room.after(taken).unwrap_or(Room { width: 0, offset: room.offset + taken, ..room });
        let here = self.write(value, beside);
        if let Some(here) = here.as_ref().filter(|here| !is_broken(here) && here.len() <= beside.width) {
            return Some(format!("{left} {here}"));
        }
        let below = room.below(INDENT).before(beside.kept())?;
        let there = self.write(value, below);
        // rustfmt leaves a macro as it is, if it cannot lay that out here.
        let is_kept = value.form == Form::Repeat
            && beside.width >= "vec![".len()
            && there.as_deref().is_some_and(is_broken);
        let here =
            here.or_else(|| self.write(value, room.below(0)).filter(|lines| is_kept && is_broken(lines)));
        let there = there.and_then(|there| match &here {
            Some(here) => below.holding(there).filter(|there| is_much_shorter(there, here)),
            None => Some(there),
        });
        there
            .map(|there| format!("{left}{}{there}", below.newline()))
            .or_else(|| Some(format!("{left} {}", here?)))
    }

    pub fn on_next_line(&mut self, node: &Node, room: Room) -> Option<String> {
        Some(room.newline() + &self.write(node, room)?)
    }

    fn all(&mut self, nodes: &[Node], room: Room) -> Option<Vec<String>> {
        nodes.iter().map(|node| self.write(node, room)).collect()
    }

    fn operators(&mut self, operator: &str, operands: &[Node], room: Room) -> Option<String> {
        let run = if matches!(operator, " as " | "..") { None } else { self.run(operator, operands, room) };
        run.or_else(|| {
            let (right, others) = operands.split_last()?;
            let left = match others {
                [left] => self.write(left, room.to_the_margin()),
                _ if room.kept() > 0 => self.operators(operator, others, room.to_the_margin()),
                _ => self.run(operator, others, room),
            };
            self.pair(left?, operator, right, room)
        })
    }

    /// Operands on one line, or else each on its own, after its operator.
    fn run(&mut self, operator: &str, operands: &[Node], room: Room) -> Option<String> {
        let (first, leading) = (self.write(&operands[0], room)?, operator.trim_start());
        let below = room.below(INDENT).before(room.kept()).and_then(|below| below.after(leading.len()));
        let others: Vec<Option<String>> = operands[1..].iter().map(|node| self.write(node, below?)).collect();
        let mut in_a_line = || {
            let mut line = format!("{first}{operator}");
            for operand in &others[..others.len() - 1] {
                line.extend([operand.as_ref()?, operator]);
            }
            let last = self.write(operands.last()?, room.after(line.len()).filter(|_| !is_broken(&line))?)?;
            let may_break = line.len() <= INDENT && !last.starts_with('(');
            room.holding(line + &last).filter(|_| may_break || !is_broken(&last))
        };
        if let Some(line) = in_a_line() {
            return Some(line);
        }
        let (mut lines, below) = (first, below?);
        for (node, operand) in operands[1..].iter().zip(others) {
            let end = last_line(&lines).len() + if is_broken(&lines) { 0 } else { room.column() };
            let beside = room.after(last_line(&lines).trim().len() + operator.len());
            match beside.filter(|_| end <= below.indent).and_then(|beside| self.write(node, beside)) {
                Some(operand) => lines.extend([operator, &operand]),
                None => lines.extend([&below.newline(), leading, &operand?]),
            }
        }
        Some(lines)
    }

    /// A cast or a range, or an operation whose left side needs all of its line.
    fn pair(&mut self, left: String, operator: &str, right: &Node, room: Room) -> Option<String> {
        if let Some(beside) = room.after(last_line(&left).len() + operator.len())
            && let Some(right) = self.write(right, beside)
            && (!is_broken(&right) || left.len() <= INDENT || first_line(&right).ends_with('{'))
            && first_line(&right).len() <= beside.width
        {
            return Some(left + operator + &right);
        }
        let leading = operator.trim_start();
        let below = room.below(INDENT).before(room.kept())?.after(leading.len())?;
        Some(left + &below.newline() + leading + &self.write(right, below)?)
    }

    fn index(&mut self, array: &Node, index: &Node, room: Room) -> Option<String> {
        let array = self.write(array, room)?;
        let line =
            if is_broken(&array) { Room { width: WIDTH - room.kept(), offset: 0, ..room } } else { room };
        let beside = line.after(last_line(&array).len() + 1).and_then(|beside| beside.before(1));
        let here = beside.and_then(|beside| self.write(index, beside));
        if here.as_deref().is_none_or(is_broken) {
            let below = room.below(INDENT).after(1)?.before(1 + room.kept())?;
            if let Some(there) = self.write(index, below).filter(|there| here.is_none() || !is_broken(there))
            {
                return Some(format!("{array}{}[{there}]", below.newline()));
            }
        }
        Some(format!("{array}[{}]", here?))
    }

    /// Fields and methods in a line, whose last arguments may break, or else each on its own.
    fn chain(&mut self, parts: &[Node], room: Room) -> Option<String> {
        let (mut root, mut links) = (self.write(&parts[0], room)?, &parts[1..]);
        let mut ends_in_block = is_broken(&root) && parts[0].ends_in_block();
        while room.offset + root.len() <= INDENT
            && let [link, rest @ ..] = links
            && let Some(link) = self.write(link, room.after(root.len())?)
        {
            root += &link;
            (ends_in_block, links) = (only_closes(&root), rest);
        }
        let Some((last, links)) = links.split_last() else { return room.holding(root) };
        let below = room.below(if ends_in_block { 0 } else { INDENT });
        let (is_closed, alone) = (only_closes(&root), below.before(room.kept()));
        let mut texts = self.all(links, below)?;
        let taken = last_line(&root).len() + if is_closed { 0 } else { texts.iter().map(String::len).sum() };
        let left =
            if parts.len() == 2 { room.width } else { room.width.min(ITEMS_WIDTH) }.saturating_sub(taken);
        let may_join = left > 0 && !is_broken(&root) && !texts.iter().any(|text| is_broken(text));
        let own = if may_join {
            room
        } else if is_closed {
            below
        } else {
            alone?
        };
        let beside = own.after(taken).filter(|_| may_join || is_closed);
        let (last, joins) = match beside.and_then(|beside| self.write(last, beside)) {
            None => (self.write(last, own)?, false),
            Some(here) => {
                let (fits, height) = (first_line(&here).len() <= left, here.lines().count());
                let there = if fits && height >= 5 { None } else { self.write(last, alone?) };
                match there.filter(|there| !fits || there.lines().count() < height) {
                    Some(there) => (there, false),
                    None => (here, fits && may_join),
                }
            }
        };
        texts.insert(0, root);
        texts.push(last);
        let gap = if joins { String::new() } else { below.newline() };
        room.holding(texts.join(&gap)).filter(|_| joins || !room.joins_chains)
    }

    /// Arguments in a line, or else in a block: one to a line, unless all are short.
    fn call(&mut self, call: &Node, room: Room) -> Option<String> {
        let Node { head, ref parts, text, .. } = *call;
        let (open, close) = if text.ends_with(']') { ('[', ']') } else { ('(', ')') };
        let is_macro = head.ends_with('!');
        if head.len() > room.width && !head.starts_with('.') && !is_macro {
            return None;
        }
        let (left, below) = (room.width.saturating_sub(head.len() + 2), room.below(INDENT));
        let below = Room { width: below.width.saturating_sub(1), ..below };
        let in_a_line = self.hugged(call, room, below).or_else(|| {
            let line = self.all(parts, below)?.join(", ");
            let most = if parts.len() == 1 { left } else { left.min(ITEMS_WIDTH) };
            (line.len() <= most && !is_broken(&line)).then_some(line)
        });
        let lines = match in_a_line.map(|line| if text.ends_with(",)") { line + "," } else { line }) {
            Some(line) if head.len() + first_line(&line).len().max(1) < room.width => {
                return Some(format!("{head}{open}{line}{close}"));
            }
            Some(line) if line.is_empty() => line,
            Some(line) => below.newline() + &line,
            None => {
                let items = self.all(parts, below)?;
                let fills = parts.iter().all(Node::is_simple)
                    && items.iter().all(|item| item.len() <= SHORT_ITEM_WIDTH);
                in_a_block(&items, fills, below) + if head == "panic!" { "" } else { "," }
            }
        };
        Some(format!("{head}{open}{lines}{}{close}", room.newline()))
    }

    /// An only argument that starts beside its bracket, and breaks within itself.
    fn hugged(&mut self, call: &Node, room: Room, below: Room) -> Option<String> {
        let [only] = &call.parts[..] else { return None };
        let (core, is_short) = (only.core(), call.head.len() < INDENT);
        let has_brackets = matches!(core.form, Form::Call | Form::Repeat | Form::Struct | Form::Choice);
        if !(is_short || has_brackets || core.is_method_call()) {
            return None;
        }
        let mut beside = (room.after(call.head.len() + 1).and_then(|beside| beside.before(1)))
            .unwrap_or(Room { width: 0, ..room });
        let most = beside.width.min(ITEMS_WIDTH);
        if matches!(core.form, Form::Call | Form::Repeat) && !core.head.is_empty() {
            beside.width = most;
        }
        beside.joins_chains |= !is_short && core.is_method_call() && !call.head.ends_with('!');
        if only.form == Form::Choice
            && self.short_choice(only, beside).is_none()
            && is_broken(&self.test(only, beside)?)
        {
            return None;
        }
        let lines = self.write(only, beside).filter(|lines| first_line(lines).len() <= most)?;
        let flat = if lines.lines().count() == 2 { self.write(only, below) } else { None };
        Some(flat.filter(|flat| !is_broken(flat)).unwrap_or(lines))
    }

    fn repeat(&mut self, item: &Node, length: &Node, room: Room) -> Option<String> {
        let below = Room { width: room.after("vec!".len())?.width, ..room.below(INDENT) };
        let (item, length) = (self.write(item, below)?, self.write(length, below)?);
        let (line, gap) = (format!("vec![{item}; {length}]"), below.newline());
        let fits = line.len() <= room.width && !is_broken(&line);
        Some(if fits { line } else { format!("vec![{gap}{item};{gap}{length}{}]", room.newline()) })
    }

    fn structure(&mut self, name: &str, fields: &[Node], room: Room) -> Option<String> {
        let (left, below) = (room.before(name.len() + 2)?.width.saturating_sub(3), room.below(INDENT));
        let fields = self.all(fields, below.before(1)?)?;
        let line = fields.join(", ");
        Some(match line.len() <= left.min(FIELDS_WIDTH) && !is_broken(&line) {
            true => format!("{name} {{ {line} }}"),
            false => format!("{name} {{{},{}}}", in_a_block(&fields, false, below), room.newline()),
        })
    }

    fn short_choice(&mut self, choice: &Node, room: Room) -> Option<String> {
        let is_flat = |part: &Node| self.write(part, Room::line(0)).as_deref() == Some(part.text);
        let is_short = choice.text.len() <= room.width.min(CHOICE_WIDTH)
            && choice.parts[1..].iter().all(|branch| branch.form != Form::Choice)
            && choice.parts.iter().all(is_flat);
        is_short.then(|| choice.text.into())
    }

    fn test(&mut self, choice: &Node, room: Room) -> Option<String> {
        let test = self.write(&choice.parts[0], room.to_the_margin().after(choice.head.len())?)?;
        Some(room.opening(choice.head, &test))
    }

    fn choice(&mut self, choice: &Node, room: Room) -> Option<String> {
        let (inside, no) = (Room::line(room.indent + INDENT), &choice.parts[2]);
        let opening = self.test(choice, room)?;
        let mut block = |branch: &Node| {
            inside.newline()
                + &self.statement(branch, inside).unwrap_or_else(|| branch.text.into())
                + &room.newline()
        };
        let yes = block(&choice.parts[1]);
        let no = if no.head.starts_with('}') {
            self.choice(no, room.below(0))?
        } else {
            format!("}} else {{{}}}", block(no))
        };
        Some(opening + &yes + &no)
    }
}

/// Whether a value that starts on the next line saves two lines, or the breaking of its first brackets.
fn is_much_shorter(there: &str, here: &str) -> bool {
    let opens = |text: &str| first_line(text).bytes().last().filter(|byte| b"([{".contains(byte));
    !is_broken(there)
        || here.lines().count() > there.lines().count() + 1
        || opens(here).is_some_and(|bracket| opens(there) != Some(bracket))
}

/// Items with commas between them, from a new line on.
fn in_a_block(items: &[String], fills: bool, room: Room) -> String {
    let (mut lines, mut taken) = (String::new(), 0);
    for (at, item) in items.iter().enumerate() {
        // The last comma is not counted on a first line.
        let comma = usize::from(at + 1 < items.len() || lines.len() > room.indent + taken);
        let joins = fills && at > 0 && taken + 1 + item.len() + comma <= room.width;
        taken = item.len() + 1 + if joins { taken + 1 } else { 0 };
        lines.extend([if at > 0 { "," } else { "" }, &if joins { " ".into() } else { room.newline() }, item]);
    }
    lines
}
