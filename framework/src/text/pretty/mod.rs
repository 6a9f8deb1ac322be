//! A program as people read it: in the notation that its language declares. Nothing parses this back.

mod brackets;
mod choice;
mod layout;
mod names;
mod page;

use std::ops::Range;

pub(super) use self::choice::Notations;
use self::layout::Layout;
use self::names::{Globals, Names};
use crate::{Language, Name, Raw};

/// Prints the items of one program, or any nodes in them.
pub struct Pretty<'a> {
    notations: Notations<'a>,
    globals: Globals,
}

/// A node in its notation.
#[derive(Clone, Default)]
pub struct Printed {
    /// It ends with no newline.
    pub text: String,
    /// The bytes of each node that is shown, in the order of the text, with parents before their children.
    pub ranges: Vec<(Raw, Range<usize>)>,
}

impl<'a> Pretty<'a> {
    /// Reads the program's declarations, but no function's body, to see which names need their serials.
    pub fn new(language: &'a Language, program: Raw) -> Pretty<'a> {
        let notations = Notations::new(language);
        Pretty { globals: Globals::new(&notations, program), notations }
    }

    /// An item, or a node of any other sort.
    pub fn node(&self, node: Raw) -> Printed {
        let mut names = Names::new(&self.globals);
        loop {
            let arena = pretty::Arena::new();
            let doc = Layout::new(&arena, &self.notations, &mut names).root(node);
            if !names.found_clashes() {
                let (text, ranges) = page::render(&doc);
                return Printed { text, ranges };
            }
        }
    }
}

/// A program in its notation. With `only`, just the items of that name.
pub fn print_pretty(language: &Language, program: Raw, only: Option<&str>) -> String {
    let wanted = |item: &Raw| only.is_none() || language.item_name(*item).map(Name::as_str) == only;
    let (pretty, mut text, mut last) = (Pretty::new(language, program), String::new(), None);
    for item in language.items(program).filter(wanted) {
        let printed = pretty.node(item).text;
        // Single lines of one form stay together.
        let run = (!printed.contains('\n')).then(|| item.node().tag());
        let gap = if text.is_empty() || run.is_some() && run == last { "" } else { "\n" };
        text.extend([gap, &printed, "\n"]);
        last = run;
    }
    text
}

impl Language {
    /// The forms of which some nodes have no notation, and so read as S-expressions.
    pub fn forms_without_notation(&self) -> Vec<&'static str> {
        let notations = Notations::new(self);
        let lacking = self.own_forms().filter(|form| !notations.of(form).iter().any(|it| it.is_total));
        lacking.map(|form| form.name).collect()
    }
}
