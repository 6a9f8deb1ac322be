//! Takes private functions of tuples, and leaves functions of their parts, so that a lookup by
//! (Int, String) makes no tuple and copies no String.
//!
//! ```text
//! fn find(key: (Int, String)) { .. key.1 .. }    find((n, s))
//!     =>   fn find(key0: Int, key1: String) { .. key1 .. }    find(n, s)
//! ```

use passmill_framework::{List, exists, fresh, pass, substitute_all};
use passmill_ir::build::parts;
use passmill_ir::lowering::tableless::{self, *};
use passmill_ir::{Access, type_of};

pass! {
    /// Passes a tuple to a private function part by part.
    pub fn flatten_parameters: tableless {
        Invoke(name, arguments, ty) if exists!(arguments, tableless { TupleType(_) => true, MakeTuple(_) => true }) => {
            invoke(name, arguments.iter().flat_map(spread), ty)
        }
        Function(name, doc, access @ (Access::Private | Access::Driver), effect, params, output, body) => {
            let (params, body) = with_flat_parameters(params, body)?;
            function(name, doc, access, effect, params, output, body)
        }
    }
}

fn with_flat_parameters(params: List<Param>, body: Stmt) -> Option<(Vec<Param>, Stmt)> {
    let (mut flat, mut tuples) = (Vec::new(), Vec::new());
    for whole in params {
        let Param(name, ty) = whole.view();
        let Some(types) = passed_parts(ty) else {
            flat.push(whole);
            continue;
        };
        let named: Vec<_> =
            types.iter().enumerate().map(|(at, ty)| (fresh(&format!("{}{at}", name.as_str())), ty)).collect();
        flat.extend(named.iter().map(|&(name, ty)| param(name, ty)));
        tuples.push((name, make_tuple(named.iter().map(|&(name, ty)| var(name, ty)))));
    }
    (!tuples.is_empty()).then(|| (flat, substitute_all(body, tuples)))
}

/// Each part evaluates the argument again, which for a wide tuple of Longs costs more than passing it does.
fn passed_parts(ty: Type) -> Option<List<Type>> {
    const FEW: usize = 4;
    let TupleType(types) = ty.view() else { return None };
    (types.len() <= FEW || types.iter().any(|part| !matches!(part.view(), LongType))).then_some(types)
}

fn spread(argument: Expr) -> Vec<Expr> {
    passed_parts(type_of(argument)).and_then(|_| parts(argument)).unwrap_or_else(|| vec![argument])
}
