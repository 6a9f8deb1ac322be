//! Whether the spec's own ops may put a null handle where a client puts none: in an element or a `val`.

use passmill_framework::{List, exists};
use passmill_ir::typed::{self, *};
use passmill_ir::{Keyword, Mutation, is_map, type_of};

use crate::syntax::{callees, queries_in, without_span};

pub fn can_store_null(program: List<Item>) -> bool {
    let queries = queries_in(program);
    program.iter().filter(|item| matches!(item.view(), Op(..))).any(|op| {
        let code: List<Item> = [op].into_iter().chain(callees(op, &queries)).collect();
        let stores = exists!(code, typed {
            Assign(lvalue, _) => stores_handle(lvalue),
            Mutate(Mutation::Add | Mutation::AddAll | Mutation::AddFront | Mutation::AddBack, lvalue, _) => stores_handle(lvalue),
        });
        // A write under a Map's key first makes the entry, with the default.
        let has_default = exists!(code, typed {
            Prefix(Keyword::The, _) | TryPrefix(..) | TryArgBest(..) | TryIndex(..) | Index(..) | Zero(_) | StateVar(..) | CallExtern(..) => is_null_by_default(type_of(this)),
        });
        has_default && stores
    })
}

fn is_null_by_default(ty: Type) -> bool {
    exists!(ty, typed { HandleType(_) => true, stop CollectionType(..) | MapType(..) => false })
}

fn stores_handle(lvalue: Expr) -> bool {
    let is_variable = matches!(without_span(lvalue).view(), StateVar(..) | Var(..));
    let has_handle = |ty: Type| exists!(ty, typed { HandleType(_) => true });
    let is_inside = |ty: Type| exists!(ty, typed { CollectionType(..) | MapType(..) => has_handle(this) });
    is_inside(type_of(lvalue))
        || !is_variable && has_handle(type_of(lvalue))
        || exists!(lvalue, typed { Index(whole, _) => is_map(whole) && has_handle(type_of(whole)) })
}
