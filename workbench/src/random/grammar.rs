//! A language's forms and literals, with what it takes to choose among them.

use passmill_framework::{Form, Kind, Language, Terminal};
use rustc_hash::FxHashMap;

use super::Hints;

const USUAL_WEIGHT: u32 = 10;
/// Simplest first. Each type of number takes those that it can read.
const NUMBERS: &str = "0 1 2 3 -1 5 4 7 -2 10 0.5 100 255 -128 65536 2147483647 -2147483648 2147483648 \
    -2147483649 4294967296 9223372036854775807 -9223372036854775808";

/// A language, and hints on its programs.
pub struct Grammar {
    pub(super) language: &'static Language,
    pub(super) hints: Hints,
    /// By tag, the height of the lowest tree with that form at its root. One that cannot be built has none.
    heights: FxHashMap<u16, usize>,
}

impl Grammar {
    /// Fails if a hint names a form that the language lacks.
    pub fn new(language: &'static Language, hints: Hints) -> crate::Result<Grammar> {
        let names = Vec::from_iter(language.own_forms().map(|form| form.name));
        hints.weights.keys().try_for_each(|name| crate::position("form", name, &names).map(drop))?;
        let mut grammar = Grammar { language, hints, heights: FxHashMap::default() };
        loop {
            let forms = language.own_forms().filter(|form| grammar.weight(form) > 0);
            let heights =
                forms.filter_map(|form| Some((form.tag, 1 + grammar.highest(form.fields)?))).collect();
            if heights == grammar.heights {
                return Ok(grammar);
            }
            grammar.heights = heights;
        }
    }

    pub(super) fn weight(&self, form: &Form) -> u32 {
        let only_locates = match form.fields {
            [Kind::Terminal(span), Kind::Sort(sort)] | [Kind::Sort(sort), Kind::Terminal(span)] => {
                span.name == "Span" && *sort == form.sort
            }
            _ => false,
        };
        self.hints.weights.get(form.name).copied().unwrap_or(if only_locates { 0 } else { USUAL_WEIGHT })
    }

    /// The forms that can be built for a field of this sort, each with its least height.
    pub(super) fn forms(&self, sort: &str) -> impl Iterator<Item = (&'static Form, usize)> {
        self.language.forms_of(sort).filter_map(|form| Some((form, *self.heights.get(&form.tag)?)))
    }

    /// Whether it is an item that no other form holds, unlike an expression where programs are lists of those.
    pub(super) fn is_only_item(&self, form: &Form) -> bool {
        fn holds(kind: &Kind, wanted: &str) -> bool {
            match kind {
                Kind::Sort(sort) => *sort == wanted,
                Kind::Terminal(_) => false,
                Kind::List(element) | Kind::Optional(element) => holds(element, wanted),
                Kind::Tuple(parts) => parts.iter().any(|(_, part)| holds(part, wanted)),
            }
        }
        let mut fields = self.language.own_forms().flat_map(|form| form.fields);
        form.sort == self.language.item_sort() && !fields.any(|kind| holds(kind, form.sort))
    }

    fn highest<'a>(&self, kinds: impl IntoIterator<Item = &'a Kind>) -> Option<usize> {
        kinds.into_iter().try_fold(0, |highest, kind| Some(self.height(kind)?.max(highest)))
    }

    fn height(&self, kind: &Kind) -> Option<usize> {
        match kind {
            Kind::Sort(sort) => self.forms(sort).map(|(_, height)| height).min(),
            Kind::Terminal(terminal) => (is_name(kind) || !self.literals(terminal).is_empty()).then_some(0),
            // It can be empty, but that seldom makes a good leaf.
            Kind::List(element) => Some(usize::from(!matches!(element, Kind::Terminal(_)))),
            Kind::Optional(_) => Some(0),
            Kind::Tuple(parts) => self.highest(parts.iter().map(|(_, part)| part)),
        }
    }

    /// The words of a terminal's values, simplest first.
    pub(super) fn literals(&self, terminal: &Terminal) -> Vec<u32> {
        let spellings = match terminal.name {
            name if let Some(words) = self.hints.literals.get(name) => return words.clone(),
            _ if terminal.cases > 0 => return (0..terminal.cases).collect(),
            "Name" => "",
            "Span" => "random@0-0",
            "bool" => "false true",
            "Text" | "char" => r#""" "a" "b" "ab" "\"" "\\" "\n" "é""#,
            _ => NUMBERS,
        };
        spellings.split_whitespace().filter_map(terminal.parse).collect()
    }
}

pub(super) fn is_name(kind: &Kind) -> bool {
    matches!(kind, Kind::Terminal(terminal) if terminal.name == "Name")
}

/// The field that holds the arguments of a form such as `Call(use Name, [Expr])`.
pub(super) fn arguments(form: &Form) -> Option<usize> {
    let has_name = form.fields.iter().any(is_name) && form.defines | form.binds | form.scoped == 0;
    form.fields.iter().position(|kind| has_name && matches!(kind, Kind::List(Kind::Sort(_))))
}

/// The field that holds the parameters of a form such as `Define(def Name, bind [Name], in Expr)`.
pub(super) fn parameters(form: &Form) -> Option<usize> {
    (0..form.fields.len()).find(|&at| form.binds >> at & 1 == 1 && matches!(form.fields[at], Kind::List(_)))
}
