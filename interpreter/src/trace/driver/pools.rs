//! The driver's lists of the trace's strings and handles, which the wire gives by their positions.

use itertools::Itertools;
use passmill_framework::{Name, Text, collect, exists, fresh};
use passmill_ir::loops::{self, *};
use passmill_ir::{BinOp, Kind, type_of};

use super::{Driver, named};
use passmill_ir::hashing::with_slot;

/// Some targets limit the size of a function.
const STRINGS_TO_A_FUNCTION: usize = 500;

impl Driver<'_> {
    /// Fills the pools, and then runs a statement.
    pub(super) fn with_pools(&mut self, replay: Stmt) -> Stmt {
        let pools = self.plan.handle_types.iter().map(|name| handle_type(*name));
        let made: Vec<Stmt> = pools.clone().map(|ty| self.make_handles(ty)).collect();
        let filled: Vec<Stmt> = pools.clone().map(|ty| self.fill_handles(ty)).collect();
        let replay = pools.clone().fold(replay, |replay, ty| with_index(ty, replay));
        let body = block(self.list_strings().into_iter().chain(made).chain(filled).chain([replay]));
        pools.chain([string_type()]).fold(body, |body, ty| declare(pool_name(ty), zero(list_of(ty)), body))
    }

    fn list_strings(&mut self) -> Vec<Stmt> {
        let (ty, all) = (list_of(string_type()), pool(string_type()));
        // RPython refuses to index a list that it knows to be empty.
        let needs_one = self.plan.strings.is_empty() && exists!(self.class, loops { StringType => true });
        let strings = if needs_one { &[Text::new("")][..] } else { &self.plan.strings };
        let chunks = strings.chunks(STRINGS_TO_A_FUNCTION).zip(0..);
        let listed = chunks.map(|(strings, number)| {
            let listed = self.helper(("some_strings", int(number)), Vec::new(), Some(ty), |_| {
                let (name, list) = (pool_name(string_type()), all);
                let inserts = strings.iter().map(|text| insert(list, str(*text)));
                declare(name, zero(ty), block(inserts.chain([return_(Some(list))])))
            });
            let text = fresh("text");
            named("some", listed, |listed| for_each(text, listed, insert(all, var(text, string_type()))))
        });
        listed.collect()
    }

    /// Handles may refer to each other, so all are made before any has its `val`.
    fn make_handles(&mut self, ty: Type) -> Stmt {
        let make = named("handle", new_handle(zero(self.val_type(ty)), ty), |made| insert(pool(ty), made));
        block([insert(pool(ty), zero(ty)), self.repeat(|_| make)])
    }

    fn fill_handles(&mut self, ty: Type) -> Stmt {
        let (at, val_type) = (fresh("at"), self.val_type(ty));
        let fill = named("handle", element(pool(ty), var(at, int_type())), |handle| {
            named("val", self.read(val_type), |val| assign(deref(handle, val_type), val))
        });
        for_range(at, int(1), length(pool(ty)), fill)
    }

    fn val_type(&self, handle: Type) -> Type {
        let found = self.class.iter().find_map(|item| match item.view() {
            HandleDef(name, val) if handle_type(name) == handle => Some(val),
            _ => None,
        });
        found.expect("a handle type keeps its definition")
    }
}

fn list_of(element: Type) -> Type {
    collection_type(Kind::List, element)
}

fn pool_name(ty: Type) -> Name {
    match ty.view() {
        HandleType(name) => Name::numbered(&format!("handles_{}", name.as_str()), 1),
        _ => Name::numbered("strings", 1),
    }
}

/// The variable that lists the strings, or the handles of a type.
pub(super) fn pool(ty: Type) -> Expr {
    var(pool_name(ty), list_of(ty))
}

fn index_name(handles: Type) -> Name {
    Name::numbered(&format!("index_of_{}", pool_name(handles).as_str()), 1)
}

/// The variable that holds a hash table of the positions, plus one, of a type's handles.
pub(super) fn index_of(handles: Type) -> Expr {
    var(index_name(handles), list_of(int_type()))
}

/// Gives `then` a handle's entry in the index.
pub(super) fn in_index(handle: Expr, then: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let (index, handles) = (index_of(type_of(handle)), pool(type_of(handle)));
    with_slot(index, handles, handle, |slot| then(element(index, slot)))
}

fn with_index(ty: Type, body: Stmt) -> Stmt {
    let (index, handles, name) = (index_of(ty), pool(ty), fresh("at"));
    let at = var(name, int_type());
    let is_crowded = binary(BinOp::Lt, length(index), binary(BinOp::Mul, length(handles), int(2)));
    let double = named("size", length(index), |size| for_range(name, int(0), size, insert(index, int(0))));
    let enter = in_index(element(handles, at), |entry| assign(entry, binary(BinOp::Add, at, int(1))));
    let steps = [
        insert(index, int(0)),
        while_(is_crowded, double),
        for_range(name, int(0), length(handles), enter),
        body,
    ];
    declare(index_name(ty), zero(type_of(index)), block(steps))
}

/// The types inside this one that have pools.
pub(super) fn pooled_in(ty: Type) -> Vec<Type> {
    collect!(ty, loops { StringType | HandleType(_) => this }).into_iter().unique().collect()
}
