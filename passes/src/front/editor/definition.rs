//! Where a name is declared.

use std::ops::Range;

use passmill_framework::{Binder, Name, Span, cases, collect, exists};
use passmill_ir::inferring;
use passmill_ir::surface::{self, *};

use super::cursor::Cursor;
use crate::front::infer::{Annotation, declared};
use crate::front::parse::lexer::Token;

/// The bytes of the name that declares the one at the offset.
pub fn definition(text: &str, offset: usize) -> Option<Range<usize>> {
    let cursor = Cursor::new(text, offset)?;
    Some(cursor.lexemes[cursor.definition()?].bytes.clone())
}

impl Cursor<'_> {
    /// The token that declares the one in view.
    pub(super) fn definition(&self) -> Option<usize> {
        let name = self.word();
        let Some(seen) = self.expression() else {
            let types = collect!(self.parsed.items, surface { Named(span, ..) => self.tokens(span).start });
            let declares = |item: ItemView| matches!(item, Alias(own, _) | HandleDef(own, _) if own == name);
            return self.item_where(declares).filter(|_| types.contains(&self.token));
        };
        match seen.form.view() {
            Ident(_) => self.variable(seen, name),
            Apply(callee, _) if callee == name => {
                let function =
                    self.item_where(|item| matches!(item, Query(own, ..) | Extern(own, ..) if own == name));
                function.or_else(|| self.item_where(|item| matches!(item, Op(own, ..) if own == name)))
            }
            GetField(whole, field) if field == name => self.field(self.annotation(whole)?.ty, name),
            Updated(whole, _) => self.field(self.annotation(whole)?.ty, name),
            _ => None,
        }
    }

    fn item_where(&self, wanted: impl Fn(ItemView) -> bool) -> Option<usize> {
        self.parsed.items.iter().find(|item| wanted(item.view())).map(|item| self.origin(item))
    }

    pub(super) fn variable(&self, seen: &Annotation, name: Name) -> Option<usize> {
        let state = || self.item_where(|item| matches!(item, State(own, _) | Const(own, _) if own == name));
        let case = || self.written_in(name, |ty| declared(ty) == seen.ty);
        self.local(seen.span, name).or_else(state).or_else(case)
    }

    fn local(&self, used: Span, name: Name) -> Option<usize> {
        let item = self.item?;
        let binders = collect!(item, surface { bind(_, binder) => binder, At(span, _) if span == used => env.get(name) });
        let is_name = |at: &usize| self.lexemes[*at].text == name.as_str();
        let following = following_expression(binders.into_iter().next()??);
        let pattern = following.and_then(|next| {
            cases!(next, surface {
                At(span, Matched(..)) | Comprehension(One(At(span, Matched(..)))) => Some(span),
                _ => None,
            })
        });
        let spans = following.into_iter().flat_map(|next| collect!(next, surface { At(span, _) => span }));
        match (pattern, spans.map(|span| self.tokens(span).start).min()) {
            (Some(pattern), _) => self.tokens(pattern).find(is_name),
            (_, Some(start)) => (0..start).rfind(is_name),
            _ => {
                let mut open = 0;
                (self.origin(item)..self.lexemes.len() - 1).find(|at| {
                    open += self.lexemes[*at].token.nesting();
                    open == 1 && is_name(at) && self.lexemes[at + 1].token == Token::Colon
                })
            }
        }
    }

    fn field(&self, whole: inferring::Type, name: Name) -> Option<usize> {
        let names = |ty: inferring::Type| collect!(ty, inferring { stop FieldType(name, _) => name });
        match whole.view() {
            inferring::HandleType(handle) => {
                self.item_where(|item| matches!(item, HandleDef(own, _) if own == handle))
            }
            _ => self.written_in(name, |ty| {
                matches!(ty.view(), RecordType(_)) && names(declared(ty)) == names(whole)
            }),
        }
    }

    /// Where a field or case is, in the first item that writes out the wanted type.
    fn written_in(&self, name: Name, wanted: impl Fn(Type) -> bool) -> Option<usize> {
        let item =
            self.parsed.items.iter().find(|item| exists!(*item, surface { Type(ty) => wanted(ty) }))?;
        (self.origin(item) + 1..self.lexemes.len()).find(|&at| {
            self.lexemes[at].text == name.as_str()
                && matches!(self.lexemes[at - 1].token, Token::OpenCurly | Token::Comma)
        })
    }
}

/// The expression that is written next after a binder's name. A parameter has none.
fn following_expression(binder: Binder) -> Option<Expr> {
    match (binder.get().map(Expr::view), binder.get().map(Rows::view), binder.get().map(Stmt::view)) {
        (Some(Let(_, next, _) | ArgBest(.., next) | TryArgBest(.., next)), ..)
        | (Some(SortedBy(.., next) | GroupBy(.., next) | Reach(.., next)), ..)
        | (_, Some(For(_, next, _)), _)
        | (.., Some(Bind(_, next, _) | IfLet(_, next, ..) | ForEach(_, next, _))) => Some(next),
        _ => None,
    }
}
