//! Breaks a line of Rust just as rustfmt does by default, so that a client's `cargo fmt` changes nothing.
//!
//! rustfmt lays out each expression in several ways and compares the results, which groups that fit or break
//! cannot say. So the line is read as a tree. One that cannot be read, such as an extern's closure, stays as it is.

mod layout;
mod room;
mod tree;

use layout::Layouts;
use room::{INDENT, ITEMS_WIDTH, Room, WIDTH};
use tree::{Form, Node, Reader};

/// The lines for one that starts at that column, with their indentation counted from there.
pub fn broken(line: &str, column: usize) -> Option<String> {
    let is_short = line.len() <= ITEMS_WIDTH && column + line.len() < WIDTH && !line.contains(" { ");
    if is_short || line.contains('\n') {
        return None;
    }
    let room = Room::line(column);
    let lines = match line.strip_prefix("pub ").unwrap_or(line).split_once(' ') {
        Some(("fn", _)) => signature(line, room),
        Some(("type" | "struct", _)) => tuple_type(line, room),
        Some(("let" | "const", _)) => definition(line, room),
        _ => line.strip_suffix(" {").map_or_else(|| statement(line, room), |head| heading(head, room)),
    };
    Some(lines?.replace(&room.newline(), "\n"))
}

fn signature(line: &str, room: Room) -> Option<String> {
    let (name, rest) = line.split_once('(').filter(|_| line.len() > room.width)?;
    let (params, result) = tree::types(rest).filter(|(params, _)| !params.is_empty())?;
    let params: String = params.iter().map(|param| room.below(INDENT).newline() + param.text + ",").collect();
    let mut result = result.replace("{}", &format!("{{{}}}", room.newline()));
    // rustfmt counts the indentation twice.
    if result.ends_with(" {") && room.indent + 1 + result.len() > room.width {
        result = result.replace(" {", &(room.newline() + "{"));
    }
    Some(format!("{name}({params}{}){result}", room.newline()))
}

fn tuple_type(line: &str, room: Room) -> Option<String> {
    let (head, rest) = line.split_once('(')?;
    let (parts, _) = tree::types(rest).filter(|(_, end)| *end == ";")?;
    let (mut layouts, room) = (Layouts::for_line(line), room.before(1)?);
    let tuple = |head, text| Node { form: Form::Call, head, parts, text };
    let lines = match head.strip_suffix("= ") {
        Some(name) => {
            layouts.assigned(&format!("{name}="), &tuple("", &line[head.len()..line.len() - 1]), room)
        }
        None => layouts.write(&tuple(head, &line[..line.len() - 1]), room),
    };
    Some(lines? + ";")
}

fn definition(line: &str, room: Room) -> Option<String> {
    let (name, value) = line.strip_suffix(';')?.split_at(line.find(" = ")? + 2);
    Some(Layouts::for_line(line).assigned(name, &tree::read(&value[1..])?, room.before(1)?)? + ";")
}

/// An assignment, a `return`, or an expression, which may be the value of its block.
fn statement(line: &str, room: Room) -> Option<String> {
    let (body, end) = line.strip_suffix(';').map_or((line, ""), |body| (body, ";"));
    let (mut layouts, mut reader, room) =
        (Layouts::for_line(line), Reader::new(body), room.before(end.len())?);
    let first = reader.expression()?;
    if reader.rest.is_empty() {
        return Some(layouts.statement(&first, room)? + end);
    }
    let (operator, value) = reader.rest.split_at(reader.rest.find("= ").filter(|&at| at <= " <<".len())? + 1);
    let lvalue = layouts.write(&first, room.before(operator.len())?)?;
    Some(layouts.assigned(&(lvalue + operator), &tree::read(&value[1..])?, room)? + end)
}

/// What opens the block of an `if`, a `while` or a `for`.
fn heading(head: &str, room: Room) -> Option<String> {
    let keyword = ["if ", "} else if ", "while ", "for "].into_iter().find(|word| head.starts_with(word))?;
    let (rest, mut layouts) = (&head[keyword.len()..], Layouts::for_line(head));
    let inside = room.after(keyword.len())?;
    if keyword == "for " {
        let (pattern, source) = rest.split_at(rest.find(" in ")? + 3);
        return Some(room.opening(keyword, &layouts.assigned(pattern, &tree::read(&source[1..])?, inside)?));
    }
    let test = tree::read(rest)?;
    match layouts.write(&test, inside) {
        None if keyword == "while " => {
            Some(room.opening("while", &layouts.on_next_line(&test, room.below(INDENT))?))
        }
        lines => Some(room.opening(keyword, &lines?)),
    }
}
