//! An extern whose only text reads as an expression of this language, over its `{parameters}` alone.

use passmill_framework::{List, Name, exists};
use passmill_ir::inferring::{self, Expr};
use passmill_ir::surface;

use super::checker::{Checker, declared};
use super::optional_types::held_type;
use crate::front::parse::parse_expression;

impl Checker<'_> {
    /// The text as an expression of the extern's type, if it is one.
    pub(super) fn portable_body(
        &mut self,
        params: List<surface::Param>,
        spellings: List<surface::Spelling>,
    ) -> Option<Expr> {
        let [only] = spellings.to_vec()[..] else { return None };
        let surface::Spelling(None, text) = only.view() else { return None };
        // These read as a double negation and as comments here, but targets have operators so spelled.
        if ["--", "//", "/*"].iter().any(|mark| text.as_str().contains(mark)) {
            return None;
        }
        let params: Vec<_> =
            params.iter().map(surface::Param::view).map(|surface::Param(name, ty)| (name, ty)).collect();

        // In the text, a parameter without its braces is one of the target's names.
        let marked = |name: Name| format!("{MARK}{name}");
        let text = params.iter().fold(text.to_string(), |text, (name, _)| {
            text.replace(&format!("{{{name}}}"), &format!("({})", marked(*name)))
        });
        let body = parse_expression(&text.replace("{{", "{").replace("}}", "}"), self.own_span())?;
        let is_marked = |name: Name| params.iter().any(|(param, _)| marked(*param) == name.as_str());
        if !passmill_framework::free_names(body).into_iter().all(is_marked)
            || exists!(body, surface { Apply(..) => true, Str(text) => text.as_str().contains(MARK) })
        {
            return None;
        }
        let unmarked = params.iter().map(|&(name, _)| (Name::new(&marked(name)), surface::ident(name)));
        let body = passmill_framework::substitute_all(body, unmarked);

        self.locals = params.iter().map(|&(name, ty)| (name, declared(ty))).collect();
        let body = self.check(body, self.result);
        // Targets have their own Doubles, Strings and optionals, on which a text may count.
        let is_basic = !exists!(body, inferring {
            Double(_) | Builtin(..) | ListOf(_) | OrElse(..) | TryIndex(..) | Updated(..) => true,
        });
        let says_so = self.locals.iter().map(|(_, ty)| *ty).chain([self.result]).any(
            |ty| exists!(ty, inferring { DoubleType => true, RecordType(_) => held_type(this).is_some() }),
        );
        (std::mem::take(&mut self.errors).is_empty() && (is_basic || says_so)).then_some(body)
    }
}

const MARK: &str = "_parameter_";
