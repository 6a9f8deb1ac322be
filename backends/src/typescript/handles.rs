//! A handle's class. The fields of a record `val` are the handle's own, so a read follows one reference and a write
//! allocates nothing. `_val` is then an accessor, which builds the record or takes it apart.

use passmill_framework::emit::{Code, Pattern};
use passmill_framework::exists;
use passmill_ir::low::{self, *};
use passmill_ir::{direct_parts, given_parts};

use super::casts;
use super::dialect::TypeScript;
use super::types::{COPIES, literal};
use crate::emitter::{Emitter, Role};

/// No field of the spec's starts so, and nor does any other member.
fn own(field: &str) -> String {
    format!("${field}")
}

/// A field of a `val`.
pub fn field(e: &mut Emitter, target: TypeScript, expr: Expr) -> Option<Code> {
    let GetField(val, name) = expr.view() else { return None };
    let Deref(handle, _) = val.view() else { return None };
    let handle = if target.has_types { casts::followed(e, handle) } else { e.expr(handle) };
    Some(Pattern::atom("$0.$1").apply([handle, Code::atom(own(e.program.name(Role::Field, name)))]))
}

/// A write of a whole `val` as those of the fields that change, unless one could affect the next.
pub fn by_fields(stmt: Stmt) -> Option<Stmt> {
    let Assign(val, value) = stmt.view() else { return None };
    let (Deref(handle, _), MakeRecord(_)) = (val.view(), value.view()) else { return None };
    let pairs = direct_parts(val)?.into_iter().zip(given_parts(value)?);
    let changed: Vec<_> = pairs.filter(|(field, value)| field != value).collect();
    let reads_others = |&(field, value): &(Expr, Expr)| exists!(value, low { stop GetField(..) if this == field => false, Deref(..) | Invoke(..) | CallExtern(..) => true });
    let are_apart =
        changed.len() > 1 && matches!(handle.view(), Var(..)) && !changed.iter().any(reads_others);
    (changed.len() == 1 || are_apart)
        .then(|| block(changed.into_iter().map(|(field, value)| assign(field, value))))
}

pub fn class(e: &mut Emitter, target: TypeScript, name: &str, val: Type) {
    let (program, ty) = (e.program, e.ty(val));
    let fields = matches!(val.view(), RecordType(_)).then(|| program.fields(val));
    let built = |each: &dyn Fn(Type, Code) -> Code| match &fields {
        Some(fields) => {
            let parts =
                fields.iter().map(|&(field, ty)| each(ty, Code::atom(format!("this.{}", own(field)))));
            literal(program, val, parts.collect())
        }
        None => each(val, Code::atom("this._val")),
    };
    let (copy, as_it_is) = (built(&|ty, part| COPIES.of(program, ty, part)), built(&|_, part| part));
    // An engine can drop a copy that is always made, but a client may be filling the arrays of a handle that is not held.
    let shown = match exists!(val, low { CollectionType(..) => true }) {
        true => format!("this._held ? {copy} : this._val"),
        false if copy.flat() == as_it_is.flat() => "this._val".to_owned(),
        false => copy.to_string(),
    };
    let stored = match &fields {
        Some(fields) => fields.iter().map(|&(field, ty)| (own(field), ty)).collect(),
        None => vec![("_val".to_owned(), val)],
    };
    e.page.gap();
    e.line(format_args!("export class {name} {{"));
    for (member, ty) in stored.iter().filter(|_| target.has_types) {
        e.page.lines(&format!("  /** @internal */\n  declare {member}: {};", e.ty(*ty)));
    }
    for line in target.code(include_str!("handle.ts.in")).lines() {
        match line.split_once("$V") {
            Some((before, after)) => e.line(format_args!("{before}{shown}{after}")),
            None if line.is_empty() => e.page.gap(),
            None => e.line(line.replace("$T", &ty)),
        }
    }
    if let Some(fields) = fields {
        e.nested(|e| {
            e.page.gap();
            e.page.lines(&format!("/** @internal */\n{} {{", target.annotated("get _val()", &ty)));
            e.nested(|e| e.line(format_args!("return {as_it_is};")));
            e.page.lines(&format!("}}\n\n/** @internal */\nset _val({}) {{", target.annotated("val", &ty)));
            fields.iter().for_each(|(field, _)| e.line(format_args!("  this.{} = val.{field};", own(field))));
            e.line("}");
        });
    }
    e.line("}");
}
