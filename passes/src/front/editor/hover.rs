//! What a name or an expression is.

use std::ops::Range;

use itertools::Itertools;
use passmill_framework::{List, Name};
use passmill_ir::Access;
use passmill_ir::surface::{self, *};

use super::cursor::Cursor;
use crate::front::infer::{annotations, declared, declared_item};
use passmill_ir::spell_type;

pub struct Hover {
    /// The bytes that it is about.
    pub bytes: Range<usize>,
    /// A declaration or a type, in the spec's language.
    pub code: String,
    pub documentation: &'static str,
    /// The public method that is named there.
    pub method: Option<Name>,
}

pub fn hover(text: &str, offset: usize) -> Option<Hover> {
    let cursor = Cursor::new(text, offset)?;
    let (name, own) = (cursor.word(), cursor.lexemes[cursor.token].bytes.clone());
    let plain = |bytes, code| Hover { bytes, code, documentation: "", method: None };

    let declared_at = cursor.definition().filter(|_| name.as_str() != "val").unwrap_or(cursor.token);
    if let Some(item) = cursor.program.iter().find(|item| cursor.origin(*item) == declared_at) {
        let hover = plain(own, cursor.signature(item)?);
        let (Query(name, doc, access, ..) | Op(name, doc, access, ..)) = item.view() else {
            return Some(hover);
        };
        return Some(Hover {
            documentation: doc.as_str(),
            method: (access == Access::Public).then_some(name),
            ..hover
        });
    }
    // A binder is no expression, but its uses are.
    let is_use = |seen: &&crate::front::infer::Annotation| {
        seen.form == ident(name) && cursor.variable(seen, name) == Some(cursor.token)
    };
    let seen = cursor.annotations.iter().find(is_use).or(cursor.expression())?;
    Some(match seen.form.view() {
        Ident(written) | GetField(_, written) if written == name => {
            plain(own, format!("{name} : {}", cursor.spell(seen.ty)))
        }
        _ => plain(cursor.parsed.spans.get(seen.span)?, cursor.spell(seen.ty)),
    })
}

impl Cursor<'_> {
    /// An item as it is declared, without its body.
    pub(super) fn signature(&self, item: Item) -> Option<String> {
        let spell = |ty| self.spell(declared(ty));
        let params = |params: List<Param>| {
            params.iter().map(Param::view).map(|Param(name, ty)| format!("{name} : {}", spell(ty))).join(", ")
        };
        Some(match item.view() {
            Alias(name, ty) => {
                let others = self.declarations().iter().filter(|other| Some(*other) != declared_item(item));
                format!("type {name} = {}", spell_type(declared(ty), others.collect()))
            }
            HandleDef(name, ty) => format!("handletype {name} = {}", spell(ty)),
            State(name, ty) => format!("state {name} : {}", spell(ty)),
            Extern(name, own, result, _) => format!("extern {name}({}) : {}", params(own), spell(result)),
            Query(name, _, _, own, ..) => {
                let result = annotations(self.program, item).last()?.ty;
                format!("query {name}({}) : {}", params(own), self.spell(result))
            }
            Const(name, _) => {
                format!("const {name} : {}", self.spell(annotations(self.program, item).last()?.ty))
            }
            Op(name, _, _, own, _, body) => match body.view() {
                Returning(result, _) => format!("op {name}({}) : {}", params(own), spell(result)),
                _ => format!("op {name}({})", params(own)),
            },
            surface::Class(..) | Invariant(..) | CostLimit(..) => return None,
        })
    }
}
