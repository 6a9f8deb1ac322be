//! What may be typed at the cursor.

use itertools::Itertools;
use passmill_framework::collect;
use passmill_ir::{Kind, Mutation, inferring, surface};

use super::cursor::Cursor;
use crate::front::infer::{FUNCTIONS, STRING_METHODS};
use crate::front::parse::MUTATIONS;
use crate::front::parse::lexer::Token;
use crate::front::resolve_types::BUILT_IN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Variable,
    Function,
    Method,
    Field,
    Case,
    Type,
    Keyword,
}

pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// Its type or signature.
    pub detail: String,
}

/// What may have to follow a name for a half-written item to parse.
const ENDINGS: [&str; 5] = ["", " = 0;", "]", ")", ");"];

/// Every candidate for the word at the offset. The editor narrows them by what has been typed.
pub fn completions(text: &str, offset: usize) -> Vec<Completion> {
    let (before, after) = text.split_at(offset);
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (before, after) = (before.trim_end_matches(is_letter), after.trim_start_matches(is_letter));
    let patched = ENDINGS.map(|ending| format!("{before}_{ending}{after}"));
    let mut cursors = patched.iter().filter_map(|text| Cursor::new(text, before.len()));
    let Some(plain) = cursors.next().filter(|cursor| cursor.lexemes[cursor.token].token == Token::Word)
    else {
        return Vec::new();
    };
    let mended =
        plain.expression().is_none().then(|| cursors.find(|cursor| cursor.expression().is_some())).flatten();
    let cursor = mended.unwrap_or(plain);
    let found = match (cursor.expression().map(|seen| (seen, seen.form.view())), before.ends_with('.')) {
        (Some((_, surface::GetField(whole, _) | surface::Method(whole, ..))), _) => {
            cursor.annotation(whole).map(|seen| cursor.members(seen.ty)).unwrap_or_default()
        }
        (_, true) => Vec::new(),
        (Some((seen, _)), _) => {
            let locals = seen
                .locals
                .iter()
                .rev()
                .filter(|(name, _)| name.serial() == 0)
                .map(|&(name, ty)| offer(name, CompletionKind::Variable, cursor.spell(ty)));
            locals.chain(cursor.values()).chain(keywords()).collect()
        }
        (None, _) => cursor.types().chain(cursor.values()).chain(keywords()).collect(),
    };
    found.into_iter().unique_by(|completion| completion.label.clone()).collect()
}

fn offer(label: impl ToString, kind: CompletionKind, detail: impl ToString) -> Completion {
    Completion { label: label.to_string(), kind, detail: detail.to_string() }
}

fn keywords() -> impl Iterator<Item = Completion> {
    let words = crate::front::keywords().chain(crate::front::soft_keywords());
    let functions = FUNCTIONS.map(|(name, signature)| offer(name, CompletionKind::Function, signature));
    words.map(|word| offer(word, CompletionKind::Keyword, "")).chain(functions)
}

impl Cursor<'_> {
    /// What can follow a dot.
    fn members(&self, ty: inferring::Type) -> Vec<Completion> {
        use Mutation::*;
        let field = |name: String, ty| offer(name, CompletionKind::Field, self.spell(ty));
        let in_op = matches!(self.item.map(surface::Item::view), Some(surface::Op(..)));
        let methods = |has: &dyn Fn(Mutation) -> bool| -> Vec<Completion> {
            let own = MUTATIONS.iter().filter(|(_, mutation)| in_op && has(*mutation));
            own.map(|(name, _)| offer(name, CompletionKind::Method, "")).collect()
        };
        match ty.view() {
            _ if passmill_ir::held_type(ty).is_some() => Vec::new(),
            inferring::StringType => {
                STRING_METHODS.map(|(name, _)| offer(name, CompletionKind::Method, "")).into()
            }
            inferring::HandleType(handle) => {
                collect!(self.declarations(), inferring { HandleDef(name, val) if name == handle => field("val".into(), val) })
            }
            inferring::RecordType(fields) => {
                collect!(fields, inferring { stop FieldType(name, ty) => field(name.to_string(), ty) })
            }
            inferring::TupleType(parts) => {
                parts.iter().enumerate().map(|(at, ty)| field(at.to_string(), ty)).collect()
            }
            inferring::MapType(_, value) => {
                let get = offer("get", CompletionKind::Method, self.spell(passmill_ir::optional_type(value)));
                [get].into_iter().chain(methods(&|mutation| mutation == Remove)).collect()
            }
            inferring::CollectionType(Kind::List, _) => methods(&|_| true),
            inferring::CollectionType(..) => {
                methods(&|mutation| matches!(mutation, Add | AddAll | Remove | RemoveAll))
            }
            _ => Vec::new(),
        }
    }

    /// State, functions and the cases of enums.
    fn values(&self) -> impl Iterator<Item = Completion> {
        let declared = self.program.iter().filter_map(|item| {
            let (name, kind) = match item.view() {
                surface::State(name, _) | surface::Const(name, _) => (name, CompletionKind::Variable),
                surface::Op(name, ..)
                    if Some(item) != self.item && matches!(self.item?.view(), surface::Op(..)) =>
                {
                    (name, CompletionKind::Method)
                }
                surface::Query(name, ..) | surface::Extern(name, ..) if Some(item) != self.item => {
                    (name, CompletionKind::Function)
                }
                _ => return None,
            };
            Some(offer(name, kind, self.signature(item)?))
        });
        let enums = collect!(self.program, surface { EnumType(cases) => (cases, self.spell(crate::front::infer::declared(this))) });
        declared.chain(
            enums
                .into_iter()
                .flat_map(|(cases, ty)| cases.iter().map(move |case| offer(case, CompletionKind::Case, &ty))),
        )
    }

    fn types(&self) -> impl Iterator<Item = Completion> {
        let declared = collect!(self.parsed.items, surface { stop Alias(name, _) | HandleDef(name, _) => offer(name, CompletionKind::Type, "") });
        declared.into_iter().chain(BUILT_IN.map(|(name, example)| offer(name, CompletionKind::Type, example)))
    }
}
