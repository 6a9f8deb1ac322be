//! Takes operands that read a string or another large value through a handle, and leaves calls of functions that
//! give a reference to it. Low IR cannot say that, so `lower-handles` does it only for numbers.
//!
//! ```text
//! find(u == null ? emptyString : u.val.name)   =>   find(name_of_user(u))
//! ```

use passmill_framework::{Name, cases, exists, pass};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, BinOp, Effect, type_of};

use crate::emitter::{Declarations, Definition};

/// No name in a spec has a space.
pub const MEMBER_READER: &str = "member of";

pass! {
    /// Reads a large value through a handle by a call.
    pub fn name_large_reads: low, giving [Item], sharing, optional {
        before Item(_) if !exists!(this, low { Deref(..) => true }) => this,
        Invoke(name, arguments, ty) => {
            let (arguments, readers) = by_calls(arguments)?;
            Some((invoke(name, arguments, ty), readers))
        }
        CallExtern(name, arguments, ty) => {
            let (arguments, readers) = by_calls(arguments)?;
            Some((call_extern(name, arguments, ty), readers))
        }
        Binary(op, left, right) => by_calls([left, right]).map(|(sides, readers)| (binary(op, sides[0], sides[1]), readers)),
        HashOf(value) => by_call(value).map(|(call, reader)| (hash_of(call), vec![reader])),
    }
}

fn by_calls(operands: impl IntoIterator<Item = Expr> + Copy) -> Option<(Vec<Expr>, Vec<Item>)> {
    let readers: Vec<Item> = operands.into_iter().filter_map(by_call).map(|(_, reader)| reader).collect();
    let calls = operands.into_iter().map(|operand| by_call(operand).map_or(operand, |(call, _)| call));
    (!readers.is_empty()).then(|| (calls.collect(), readers))
}

/// The call that stands for a guarded read, and its function.
fn by_call(read: Expr) -> Option<(Expr, Item)> {
    let (handle, default, path) = cases!(read, low {
        Cond(Binary(BinOp::Eq, handle, Zero(_)), default @ StateVar(..), path) => (handle, default, path),
        _ => return None,
    });
    let HandleType(owner) = type_of(handle).view() else { return None };
    let (ty, own) = (type_of(path), Name::new("handle"));
    let (fields, path) = rerooted(path, handle, var(own, type_of(handle)))?;
    let name = Name::numbered(
        &format!("{} of {}", if fields.is_empty() { "val" } else { &fields }, owner.as_str()),
        1,
    );
    let is_null = binary(BinOp::Eq, var(own, type_of(handle)), zero(type_of(handle)));
    let (params, body) = ([param(own, type_of(handle))], return_(Some(cond(is_null, default, path))));
    let reader = function(name, "".into(), Access::Private, Effect::Reads, params, returns(ty), body);
    Some((invoke(name, [handle], ty), reader))
}

/// The fields on a path from a handle, and the same path from another.
fn rerooted(path: Expr, handle: Expr, other: Expr) -> Option<(String, Expr)> {
    match path.view() {
        Deref(root, ty) if root == handle => Some((String::new(), deref(other, ty))),
        GetField(whole, field) => {
            let (fields, whole) = rerooted(whole, handle, other)?;
            Some((format!("{fields} {}", field.as_str()), get_field(whole, field)))
        }
        _ => None,
    }
}

/// Whether it is one of the functions that this pass or `name-member-reads` makes. Any other would copy what it returns.
pub fn returns_a_reference(function: Definition) -> bool {
    let reads_handle = cases!(function.body, low { Return(Some(Cond(_, StateVar(_, ty), _))) => super::spellings::is_heavy(ty), _ => false });
    let name = function.name.as_str();
    function.access == Access::Private && (name == MEMBER_READER || reads_handle && name.contains(" of "))
}

pub fn is_reference(program: &Declarations, value: Expr) -> bool {
    matches!(value.view(), Invoke(name, ..) if returns_a_reference(program.function(name)))
}
