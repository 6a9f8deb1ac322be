//! The compiler narrows a variable's type by the tests around it, and then refuses code that it takes to be dead: a
//! comparison of two literal types, or a field of null. A spec may hold such code, and a call may have changed the
//! variable. So where that could happen, a cast gives the value its whole type again.

use passmill_framework::emit::{Code, Level, Pattern};
use passmill_framework::{collect, exists, remembered};
use passmill_ir::low::{self, *};
use passmill_ir::{BinOp, type_of};
use rustc_hash::FxHashMap;

use super::spellings::{COMPARISON, compare};
use super::types;
use crate::emitter::{Common, Emitter, Target};

/// What may narrow a type in one function.
struct Tests {
    /// How many different equalities each value is in.
    equalities: FxHashMap<Expr, usize>,
    /// How often each type has a case or a null, but for those that only guard a handle's `val`.
    constants: FxHashMap<Type, usize>,
}

impl Tests {
    fn of(body: Stmt) -> Tests {
        let (mut equalities, mut constants) = (FxHashMap::default(), FxHashMap::default());
        let pairs = collect!(body, low { Binary(BinOp::Eq | BinOp::Ne, a, b) => [a, b] });
        for operand in rustc_hash::FxHashSet::from_iter(pairs).into_iter().flatten() {
            *equalities.entry(operand).or_default() += 1;
        }
        for ty in collect!(body, low { EnumCase(_, ty) | Zero(ty) => ty }) {
            *constants.entry(ty).or_default() += 1;
        }
        let guards = collect!(body, low {
            Cond(Binary(BinOp::Eq, _, Zero(ty)), default, _) if !exists!(default, low { Var(..) | StateVar(..) => true }) => ty,
            Binary(BinOp::And, Binary(BinOp::Ne, _, Zero(ty)), Not(IsHeld(_))) => ty,
            If(Binary(BinOp::Ne, _, Zero(ty)), Assign(..), Block([])) => ty,
        });
        for ty in guards {
            constants.entry(ty).and_modify(|count: &mut usize| *count = count.saturating_sub(1));
        }
        Tests { equalities, constants }
    }

    fn count(&self, ty: Type) -> usize {
        self.constants.get(&ty).copied().unwrap_or(0)
    }

    fn may_be_literal(&self, value: Expr) -> bool {
        match (value.view(), type_of(value).view()) {
            (Invoke(..), _) | (_, HandleType(_)) => false,
            (_, BoolType) => true,
            (_, EnumType(_)) => self.count(type_of(value)) > 1,
            (
                Int(_) | Long(_) | Float(_) | Double(_) | Str(_) | Zero(_) | Negate(_) | NamedConstant(..),
                _,
            ) => true,
            (Cond(..) | Convert(..) | Builtin(..) | CallExtern(..) | Take(_), _) => true,
            _ => self.equalities.get(&value).is_some_and(|&count| count > 1),
        }
    }
}

/// An expression, if it needs a cast.
pub fn expr(e: &mut Emitter, expr: Expr) -> Option<Code> {
    let body = body_of(e);
    let tests = || remembered(body, Tests::of);
    Some(match expr.view() {
        Binary(op @ (BinOp::Eq | BinOp::Ne), a, b)
            if tests().may_be_literal(a) && tests().may_be_literal(b) =>
        {
            let left = e.expr(a);
            compare(op, type_of(a)).apply([cast(e, left, type_of(a)), e.expr(b)])
        }
        Deref(handle, _) | IsHeld(handle) => {
            let handle = followed(e, handle);
            e.target.expr_spelling(e.program, expr).apply([handle])
        }
        Contents(optional) => not_null(e, optional, true),
        // Nothing else may say that an array in it is a tuple.
        Cond(..) if exists!(type_of(expr), low { Type(part) => types::is_array(e.program, part) }) => {
            plain_cast(e, expr)
        }
        Convert(_, to) if let EnumType(_) = to.view() => plain_cast(e, expr),
        Zero(ty) if let NativeType(_) = ty.view() => {
            let default = Common.expr(e, expr);
            Code::new(COMPARISON, format!("{default} as unknown as {}", e.ty(ty)))
        }
        _ => return None,
    })
}

fn body_of(e: &Emitter) -> Stmt {
    e.function.map_or(block([]), |function| function.body)
}

/// A handle that is not null.
pub fn followed(e: &mut Emitter, handle: Expr) -> Code {
    not_null(e, handle, remembered(body_of(e), Tests::of).count(type_of(handle)) > 0)
}

fn plain_cast(e: &mut Emitter, expr: Expr) -> Code {
    let code = Common.expr(e, expr);
    cast(e, code, type_of(expr))
}

/// No line may break before `as`.
fn cast(e: &Emitter, value: Code, ty: Type) -> Code {
    Code::atom(format!("({} as {})", value.at(Level::MAX), e.ty(ty)))
}

fn not_null(e: &mut Emitter, value: Expr, may_be_narrowed: bool) -> Code {
    let code = e.expr(value);
    let is_cast = may_be_narrowed && !matches!(value.view(), Invoke(..));
    Pattern::atom("$0!").apply([if is_cast { cast(e, code, type_of(value)) } else { code }])
}
