//! Externs whose text goes into the target as it is, with each `{parameter}` replaced.

use passmill_framework::emit::{Code, Level};
use passmill_framework::{Diagnostic, Diagnostics, List, Name, collect};
use passmill_ir::low::{self, *};

use super::{Emitter, Target};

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

impl Emitter<'_> {
    /// Nothing is known of the text's operators, so it and its arguments are bracketed as the loosest are.
    pub(super) fn extern_call(&mut self, name: Name, arguments: List<Expr>) -> Code {
        let (params, mut rest) = self.program.externs[&name];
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
