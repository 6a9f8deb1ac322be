//! Externs whose text goes into the target as it is, with each `{parameter}` replaced.

use passmill_framework::emit::{Code, Level};
use passmill_framework::{Diagnostic, Diagnostics, List, Name, collect, origin};
use passmill_ir::low::{self, *};

use super::{Declarations, Emitter, Target};

/// Refuses a program that calls an extern which has no text for the back end.
pub(super) fn check(target: &dyn Target, items: List<Item>) -> Result<(), Diagnostics> {
    let backend = target.syntax().name;
    let is_called = |wanted| collect!(items, low { CallExtern(name, _, _) => name }).contains(&wanted);
    let errors: Diagnostics = (items.iter())
        .filter_map(|item| match item.view() {
            Extern(name, _, _, spellings) if target.extern_text(spellings).is_none() && is_called(name) => {
                Some(
                    Diagnostic::new(format!("the extern `{name}` has no text for the back end `{backend}`"))
                        .help(format!("give it a text for `{backend}`, or one for every back end")),
                )
            }
            _ => None,
        })
        .collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// Unicode keeps 32 characters from here on for a program's own use.
const FIRST_NONCHARACTER: u32 = 0xfdd0;

/// Control characters mark the structure and the origins of code, so those of an extern's text travel as others.
fn stand_in(c: char) -> Option<char> {
    char::from_u32(FIRST_NONCHARACTER + u32::from(c)).filter(|_| c < ' ' && !c.is_ascii_whitespace())
}

/// Puts those back. A trace is only for reading, and gets their pictures.
pub(super) fn restore_controls(program: &Declarations, code: &mut String) {
    for control in program.externs.values().flat_map(|(_, text)| text.chars()) {
        if let Some(stand_in) = stand_in(control) {
            let picture =
                char::from_u32(u32::from('␀') + u32::from(control)).filter(|_| origin::is_tracing());
            *code = code.replace(stand_in, picture.unwrap_or(control).encode_utf8(&mut [0; 4]));
        }
    }
}

impl Emitter<'_> {
    /// Nothing is known of the text's operators, so it and its arguments are bracketed as the loosest are.
    pub(super) fn extern_call(&mut self, name: Name, arguments: List<Expr>) -> Code {
        let (params, text) = self.program.externs[&name];
        let text: String = text.chars().map(|c| stand_in(c).unwrap_or(c)).collect();
        let mut rest = text.as_str();
        let position =
            |word: &str| params.iter().map(Param::view).position(|Param(param, _)| param.as_str() == word);
        let mut call = String::new();
        while let Some(brace) = rest.find(['{', '}']) {
            call.push_str(&rest[..brace]);
            let (mark, after) = rest[brace..].split_at(1);
            let hole = after.split_once('}').filter(|_| mark == "{");
            rest = match hole.and_then(|(word, after)| Some((arguments.get(position(word)?)?, after))) {
                Some((argument, after)) => {
                    call += &self.argument(argument).at(Level::MAX).to_string();
                    after
                }
                None => {
                    call.push_str(mark);
                    after.strip_prefix(mark).unwrap_or(after)
                }
            };
        }
        Code::new(0, call + rest)
    }
}
