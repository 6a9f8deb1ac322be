//! The expressions of a case: `?`, `Err(..)` and `(_, result)` mean more than they do in Rust.

use proc_macro2::Span;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Token, parse_quote_spanned};

/// What the expressions of a case may do.
#[derive(Clone, Copy, Default)]
pub struct Powers {
    /// `?` on an `Option` leaves the node to the generated case.
    pub declines: bool,
    /// `?` on a `Result` refuses the program.
    pub refuses: bool,
    /// `(_, result)` builds the node by the generated case.
    pub builds: bool,
}

pub struct Body {
    pub expr: Expr,
    /// It has a `?` that may decline, so it gives its value within one more `Option`.
    pub is_wrapped: bool,
    /// It gives nothing, so nothing tells its type.
    pub diverges: bool,
}

struct Editor {
    powers: Powers,
    has_try: bool,
    has_return: bool,
    wraps_returns: bool,
}

impl Powers {
    /// For a guard, or any expression that is not the whole of a case.
    pub fn apply(self, expr: &Expr) -> Expr {
        let mut expr = expr.clone();
        self.editor(false).visit_expr_mut(&mut expr);
        expr
    }

    pub fn apply_to_statement(self, statement: &syn::Stmt) -> syn::Stmt {
        let mut statement = statement.clone();
        self.editor(false).visit_stmt_mut(&mut statement);
        statement
    }

    pub fn body(self, written: &Expr) -> Body {
        let mut ended = written.clone();
        let diverges = self.editor(false).end(&mut ended);
        let (mut editor, mut expr) = (self.editor(false), ended.clone());
        editor.visit_expr_mut(&mut expr);
        if diverges && !editor.has_return && !(editor.has_try && self.declines) {
            return Body { expr, is_wrapped: false, diverges };
        }
        let is_wrapped = editor.has_try && self.declines;
        if is_wrapped {
            expr = ended;
            self.editor(true).visit_expr_mut(&mut expr);
            expr =
                parse_quote_spanned!(generated(written)=> ::passmill_framework::private::undeclined(#expr));
        }
        Body { expr, is_wrapped, diverges: false }
    }

    fn editor(self, wraps_returns: bool) -> Editor {
        Editor { powers: self, has_try: false, has_return: false, wraps_returns }
    }
}

/// At the user's tokens, for errors, but not theirs, for lints.
pub fn generated(place: &impl Spanned) -> Span {
    Span::call_site().located_at(place.span())
}

fn is_panic(call: &syn::Macro) -> bool {
    ["unreachable", "panic", "todo", "unimplemented"].iter().any(|name| call.path.is_ident(name))
}

impl Editor {
    /// Makes a refusal of each `Err(why)` that would be the value. It says whether every branch refuses or panics.
    fn end(&mut self, expr: &mut Expr) -> bool {
        if let Some(refusal) = self.refusal(expr) {
            *expr = refusal;
            return true;
        }
        match expr {
            Expr::Block(syn::ExprBlock { block, label: None, .. }) => self.end_block(block),
            Expr::If(syn::ExprIf { then_branch, else_branch: Some((_, otherwise)), .. }) => {
                self.end_block(then_branch) & self.end(otherwise)
            }
            Expr::Match(choice) => {
                choice.arms.iter_mut().map(|arm| self.end(&mut arm.body)).filter(|ends| !ends).count() == 0
            }
            Expr::Macro(call) => is_panic(&call.mac),
            _ => false,
        }
    }

    fn end_block(&mut self, block: &mut syn::Block) -> bool {
        let Some(syn::Stmt::Expr(last, None)) = block.stmts.last_mut() else { return false };
        self.end(last)
    }

    /// What stands for `Err(why)` or `Err(why)?`.
    fn refusal(&mut self, expr: &Expr) -> Option<Expr> {
        match expr {
            Expr::Try(tried) => self.refusal(&tried.expr),
            Expr::Call(call)
                if self.powers.refuses
                    && matches!(&*call.func, Expr::Path(name) if name.path.is_ident("Err")) =>
            {
                let mut why = call.args.clone();
                why.iter_mut().for_each(|why| self.visit_expr_mut(why));
                Some(parse_quote_spanned!(generated(expr)=> ::passmill_framework::private::refuse(#why)))
            }
            _ => None,
        }
    }
}

impl VisitMut for Editor {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Closure(_) | Expr::Async(_) => return,
            Expr::Assign(assignment) if matches!(*assignment.left, Expr::Tuple(_)) => {
                return self.visit_expr_mut(&mut assignment.right);
            }
            Expr::Return(syn::ExprReturn { expr: Some(inner), .. })
            | Expr::Try(syn::ExprTry { expr: inner, .. })
                if let Some(refusal) = self.refusal(inner) =>
            {
                return *expr = refusal;
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        self.has_return |= matches!(expr, Expr::Return(_));
        let Powers { declines, refuses, builds } = self.powers;
        match expr {
            Expr::Try(syn::ExprTry { expr: tried, question_token, .. }) => {
                self.has_try = true;
                let place = generated(question_token);
                match (refuses, declines) {
                    (true, true) => {
                        *expr = parse_quote_spanned!(place=> ::passmill_framework::private::Attempt::attempt(#tried)?)
                    }
                    (true, false) => {
                        *expr = parse_quote_spanned!(place=> ::passmill_framework::private::Insist::insist(#tried))
                    }
                    (false, _) => {}
                }
            }
            Expr::Return(syn::ExprReturn { expr: Some(value), .. }) if self.wraps_returns => {
                **value = parse_quote_spanned!(generated(value)=> ::passmill_framework::private::undeclined(#value));
            }
            Expr::Tuple(pair)
                if builds && pair.elems.len() == 2 && matches!(pair.elems[0], Expr::Infer(_)) =>
            {
                pair.elems[0] = parse_quote_spanned!(generated(&pair.elems[0])=> ::passmill_framework::private::Generated);
            }
            _ => {}
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    /// Reaches into `vec![..]`, `format!(..)` and their like.
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let is_try =
            &mut |token: &_| matches!(token, proc_macro2::TokenTree::Punct(mark) if mark.as_char() == '?');
        if crate::cases::any_token(call.tokens.clone(), is_try)
            && let Ok(mut arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
        }
    }
}
