//! Takes any parsed program. Leaves a well-typed one, without its spans.

use passmill_framework::origin::Origin;
use passmill_framework::{Diagnostic, List, Map, Name, pass};

use crate::languages::{Cond, checked, source};

/// A type, as a message calls it. An `if` of the type `MIXED` may stand only where its value is dropped.
type Type = &'static str;
const INT: Type = "an integer";
const BOOL: Type = "a Boolean";
const VOID: Type = "void";
const MIXED: Type = "an `if` whose branches differ in type";

fn arities(program: List<source::Item>) -> Map<Name, usize> {
    program.iter().map(|item| item.view()).map(|source::Define(f, params, _)| (f, params.len())).collect()
}

pass! {
    /// Refuses what is undefined or ill-typed.
    pub fn check_types: source -> checked, giving Type, with arities = arities {
        let fault = |why: String| Diagnostic::new(why);
        let declared = |x, ty: Option<Type>| ty.ok_or_else(|| fault(format!("there is no variable `{x}`")));
        let need = |role: &str, wanted: Type, found: &[Type]| match found.iter().find(|&&ty| ty != wanted) {
            Some(other) => Err(fault(format!("{role} must be {wanted}, but is {other}"))),
            None => Ok(wanted),
        };
        bind(_, _, given) => given.unwrap_or(INT),
        At(_, (e, ty)) => (e, ty),
        Define(_, _, (body, ty)) => (_, need("a function's result", INT, &[ty]).map_err(|it| Origin::of(body).blame(it))?),
        Int(_) => (_, INT),
        Bool(_) => (_, BOOL),
        Var(x) => (_, declared(x, env.get(x))?),
        Set(x, (_, ty)) => (_, need("the new value", declared(x, env.get(x))?, &[ty]).and(Ok(VOID))?),
        Call(f, _) if !arities.contains_key(&f) => Err(fault(format!("there is no function `{f}`"))),
        Call(f, (_, types)) if types.len() == arities[&f] => (_, need("each argument", INT, &types)?),
        Call(f, given) => Err(fault(format!("`{f}` takes {} argument(s), not {}", arities[&f], given.len()))),
        Let(_, (_, ty), _) | Compare(_, (_, ty), _) if ty == MIXED => Err(fault(format!("this uses {ty}"))),
        Neg((_, a)) => (_, need("the operand", INT, &[a])?),
        Not((_, a)) => (_, need("the operand", BOOL, &[a])?),
        Arith(_, (_, a), (_, b)) => (_, need("each operand", INT, &[a, b])?),
        And((_, a), (_, b)) | Or((_, a), (_, b)) => (_, need("each operand", BOOL, &[a, b])?),
        Compare(Cond::Eq, (_, a), (_, b)) => (_, need("the second operand", a, &[b]).and(Ok(BOOL))?),
        Compare(_, (_, a), (_, b)) => (_, need("each operand", INT, &[a, b]).and(Ok(BOOL))?),
        While((_, test), _) => (_, need("the test", BOOL, &[test]).and(Ok(VOID))?),
        If((_, test), ..) if test != BOOL => (_, need("the test", BOOL, &[test])?),
        If(_, (_, ty), (_, ty)) | Let(_, _, (_, ty)) | Begin(_, (_, ty)) => (_, ty),
        If(..) => (_, MIXED),
    }
}
