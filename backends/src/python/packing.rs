//! Keys as bytes, which `struct` makes. It refuses what is no integer or is out of range, so an argument that is only
//! a key needs no test of its own.

use itertools::Itertools;
use passmill_framework::emit::{Code, Pattern, words};
use passmill_framework::{Name, cases, collect, exists, fresh, pass, rewrite, substitute, uses};
use passmill_ir::build::{is_compound, is_literal, parts};
use passmill_ir::low::{self, *};
use passmill_ir::{is_packable, packed_type, type_of};

use super::types::paragraph;
use crate::emitter::{Emitter, is_integer};

pass! {
    /// Packs at once the arguments that serve only as one key, and a record that serves as several.
    pub fn pack_arguments: low {
        Bind(name, given @ Admitted(Var(..)), scope) if is_integer(given) => packed_early(name, given, scope),
        Bind(name, value, scope) if is_compound(value) && is_packable(type_of(value)) => {
            let (key, early) = (convert(var(name, type_of(value)), packed_type()), fresh("key"));
            let rest = rewrite!(scope, low { Convert(..) if this == key && !env.binds(name) => var(early, packed_type()) });
            (uses(rest, early) > 1).then(|| bind(name, value, bind(early, key, rest)))
        }
    }
}

fn packed_early(name: Name, given: Expr, scope: Stmt) -> Option<Stmt> {
    let keys = collect!(scope, low { Convert(key, ty) if ty == packed_type() && uses(key, name) > 0 => key });
    let (key, early) = (*keys.first()?, var(fresh("key"), packed_type()));
    let is_argument = |part: Expr| cases!(part, low { Var(..) | Admitted(Var(..)) => true, _ => false });
    let members = if is_literal(key) { parts(key)? } else { vec![key] };
    let is_unsteady = exists!(scope, low {
        Var(other, _) => env.binds(other) && uses(key, other) > 0,
        Assign(lvalue, _) => members.contains(&lvalue),
    });
    let rest = rewrite!(scope, low {
        before Convert(other, ty) if (other, ty) == (key, packed_type()) => early,
        Bind(own, value, scope) if value == early => substitute(scope, own, early),
    });
    let Var(own, _) = early.view() else { return None };
    (members.into_iter().all(is_argument) && !is_unsteady && uses(rest, name) == 0)
        .then(|| bind(own, convert(substitute(key, name, given), packed_type()), rest))
}

/// A call of the global whose name ends in the key's format.
pub fn packed(e: &mut Emitter, key: Expr) -> Code {
    let (members, is_long) = (parts(key).unwrap_or(vec![key]), |part| type_of(part) == long_type());
    let format = String::from_iter(members.iter().map(|&part| if is_long(part) { 'q' } else { 'i' }));
    let arguments = match is_compound(key) && !is_literal(key) {
        true => Pattern::atom("*$0").apply([e.expr(key)]),
        false => Code::list(members.into_iter().map(|part| match part.view() {
            Admitted(_) if is_integer(part) => {
                e.spell(Pattern::atom(if is_long(part) { "int64($0)" } else { "int32($0)" }), part)
            }
            _ => e.expr(part),
        })),
    };
    Code::atom(format!("_pack__{format}({arguments})"))
}

/// The lines that define those that some code calls.
pub fn packers(code: &str) -> String {
    let formats = words(code).filter_map(|word| word.strip_prefix("_pack__")).unique();
    let formats = formats.filter(|format| format.chars().all(|letter| "iq".contains(letter)));
    let lines = formats.map(|format| format!("_pack__{format} = Struct(\"<{format}\").pack\n"));
    paragraph("# Python salts the hash of bytes, and not that of a number.\n", lines)
}

/// Writes the `Bind` of a key that `pack-arguments` has made.
pub fn stmt(e: &mut Emitter, stmt: Stmt) -> Option<()> {
    let Bind(_, key, _) = stmt.view() else { return None };
    let Convert(..) = key.view() else { return None };
    let given = rewrite!(key, low { Admitted(given @ Var(..)) if is_integer(given) => given });
    (type_of(key) == packed_type() && given != key).then(|| {
        let operands = vec![e.expr(given), e.expr(key)];
        e.spell_stmt_with("try:\n    $N = $0\nexcept StructError:\n    $N = $1", stmt, operands)
    })
}
