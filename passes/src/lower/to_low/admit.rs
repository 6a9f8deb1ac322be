//! Takes methods that trust what a client gives them, and leaves methods that first make it a value of the
//! spec's type, which the client cannot change. The same goes for an extern's result and a handle's `val`.
//!
//! ```text
//! op add(price : Float, b : Book) { .. }
//!     =>   op add(price, b) { let price = admitted(price); if not held(b) { holdBook(b) }; .. }
//! ```

use std::cell::RefCell;

use indexmap::{IndexMap, IndexSet};
use passmill_framework::{List, Map, Name, collect, exists, pass, remembered, rewrite, uses};
use passmill_ir::BinOp::{And, Gt, Ne, Or};
use passmill_ir::analysis::reachable;
use passmill_ir::lowering::scalar_ops::{self, *};
use passmill_ir::{Access, Capabilities, Effect, Kind, Scalar, map_optional, opened, type_of};
use rustc_hash::FxBuildHasher;

use crate::lower::helpers::{Helpers, with_helpers};
use crate::lower::type_names::aliases;
use passmill_ir::build::*;

pass! {
    /// Narrows and copies what a client gives.
    pub fn admit_values(target: Capabilities): scalar_ops,
        with (ref aliases, ref vals) = |program| (aliases(program), followed_vals(program)), sharing {
        before Function { access, effect, params, body, .. } => {
            let made = RefCell::default();
            let rest = with_helpers(this, aliases, |helpers| {
                Border { target, vals, helpers, made: &made }.function(access, effect, params, body)
            });
            made.take().into_values().chain(rest).collect::<Vec<_>>()
        }
    }
}

/// The type of each handle type's `val`, if the class or an extern may read that.
fn followed_vals(program: List<Item>) -> Map<Type, Type> {
    let followed = |item: Item| match item.view() {
        Extern(..) => collect!(item, scalar_ops { HandleType(_) => this }),
        Function(_, _, Access::Driver, ..) => Vec::new(),
        _ => collect!(item, scalar_ops { Deref(handle, _) => type_of(handle) }),
    };
    let mut types = IndexSet::new();
    for item in program.iter().filter(|&item| exists!(item, scalar_ops { HandleType(_) => true })) {
        types.extend(remembered(item, followed).iter().copied());
    }
    let val = |item: Item| {
        if let HandleDef(name, val) = item.view() { Some((handle_type(name), val)) } else { None }
    };
    program.iter().filter_map(val).filter(|(handle, _)| types.contains(handle)).collect()
}

/// Where values pass between a client and the class.
struct Border<'a> {
    target: Capabilities,
    vals: &'a Map<Type, Type>,
    helpers: &'a Helpers<'a, Item>,
    /// The functions that write, which `helpers` does not make.
    made: &'a RefCell<IndexMap<Name, Item>>,
}

impl Border<'_> {
    fn function(&self, access: Access, effect: Effect, params: List<Param>, body: Stmt) -> Stmt {
        let mut body = rewrite!(body, scalar_ops { CallExtern(..) => self.admit(this) });
        if let Access::Public | Access::Constructor = access {
            if self.copies_records() {
                body = rewrite!(body, scalar_ops {
                    Return(Some(value)) => return_(Some(self.export(value))),
                    Yield(value) => yield_(self.export(value)),
                });
            }
            let keeps = effect == Effect::Writes || access == Access::Constructor;
            body = params.iter().map(Param::view).rfold(body, |body, Param(name, ty)| {
                let given = var(name, ty);
                let rest = block([self.each_handle(given, &|handle| self.receive(handle, keeps)), body]);
                if self.is_loose(ty) && uses(body, name) > 0 {
                    bind(name, self.admit(given), rest)
                } else {
                    rest
                }
            });
        }
        body
    }

    fn copies_records(&self) -> bool {
        self.target.mutable_records && !self.target.freezes_records
    }

    /// Whether what a client gives for this type may be out of range, or change later.
    fn is_loose(&self, ty: Type) -> bool {
        let is_listed = |scalar| self.target.loose_scalars.contains(&scalar);
        exists!(ty, scalar_ops {
            BoolType => is_listed(Scalar::Bool),
            IntType => is_listed(Scalar::Int),
            LongType => is_listed(Scalar::Long),
            FloatType => is_listed(Scalar::Float),
            DoubleType => is_listed(Scalar::Double),
            StringType => is_listed(Scalar::String),
            RecordType(_) | TupleType(_) => self.target.mutable_records,
        })
    }

    fn admit(&self, value: Expr) -> Expr {
        match type_of(value).view() {
            _ if !self.is_loose(type_of(value)) => value,
            _ if self.is_tested_whole(value) => self.helpers.call(
                ("admit", &[type_of(value)]),
                [("value", value)],
                type_of(value),
                |[value]| {
                    let parts = parts(value).into_iter().flatten().map(|part| self.admit(part));
                    block([
                        provided(is_admitted(value), return_(Some(value))),
                        return_(Some(assemble(value, parts))),
                    ])
                },
            ),
            _ if is_compound(value) => self.rebuilt("admit", value, Self::admit),
            _ => admitted(value),
        }
    }

    /// Whether it is a record or a tuple that a test can pass, so that it needs no copy. Few Floats would pass.
    fn is_tested_whole(&self, value: Expr) -> bool {
        let can_pass = |part: Expr| !is_compound(part) && type_of(part) != float_type();
        self.target.native_tuples && parts(value).is_some_and(|parts| parts.into_iter().all(can_pass))
    }

    /// A value whose records are the client's own.
    fn export(&self, value: Expr) -> Expr {
        match parts(value) {
            _ if !exists!(type_of(value), scalar_ops { RecordType(_) | TupleType(_) => true }) => value,
            Some(parts) if is_literal(value) => {
                assemble(value, parts.into_iter().map(|part| self.export(part)))
            }
            _ if let Filled(held) = value.view() => filled(self.export(held)),
            _ => self.rebuilt("export", value, Self::export),
        }
    }

    /// A new record, tuple, optional or collection, with `each` of the parts of the old.
    fn rebuilt(&self, verb: &str, value: Expr, each: fn(&Self, Expr) -> Expr) -> Expr {
        let ty = type_of(value);
        self.helpers.call((verb, &[ty]), [("value", value)], ty, |[value]| match parts(value) {
            _ if let Some(rebuilt) = map_optional(value, |held| each(self, held)) => return_(Some(rebuilt)),
            Some(parts) => {
                // An interpreted target tests a scalar in line, and so reads it more than once.
                let is_tested =
                    |part| self.target.interpreted && matches!(each(self, part).view(), Admitted(_));
                let name = |at: usize| match parts[at].view() {
                    GetField(_, field) => Name::numbered(field.as_str(), 1),
                    _ => Name::new(&format!("part{at}")),
                };
                let named = parts
                    .iter()
                    .enumerate()
                    .map(|(at, &part)| if is_tested(part) { var(name(at), type_of(part)) } else { part });
                let whole = return_(Some(assemble(value, named.map(|part| each(self, part)))));
                let tested = parts.iter().enumerate().filter(|&(_, &part)| is_tested(part));
                tested.rfold(whole, |rest, (at, &part)| bind(name(at), part, rest))
            }
            None => building(zero(ty), |result| visiting("x", value, |x| insert(result, each(self, x)))),
        })
    }

    /// The type of a handle's `val`, if that is ever read.
    fn val_type(&self, handle: Type) -> Option<Type> {
        self.vals.get(&handle).copied()
    }

    fn handles_in(&self, ty: Type) -> Vec<Type> {
        collect!(ty, scalar_ops { HandleType(_) if self.val_type(this).is_some() => this })
    }

    /// Runs a statement for each handle in a value that is neither null nor held.
    fn each_handle(&self, value: Expr, then: &dyn Fn(Expr) -> Stmt) -> Stmt {
        let ty = type_of(value);
        let (stmt, guard): (Stmt, &dyn Fn(Stmt) -> Stmt) = match (ty.view(), parts(value)) {
            _ if self.handles_in(ty).is_empty() => return block([]),
            _ if let Some((test, held)) = opened(value) => {
                return provided(test, self.each_handle(held, then));
            }
            (_, Some(parts)) => return block(parts.into_iter().map(|part| self.each_handle(part, then))),
            (HandleType(_), _) => {
                (then(value), &|stmt| provided(value.op(Ne, zero(ty)).op(And, not(is_held(value))), stmt))
            }
            _ => (self.each_handle(var("x".into(), passmill_ir::element_type(ty)), then), &|stmt| {
                for_each("x".into(), value, stmt)
            }),
        };
        if stmt == block([]) { stmt } else { guard(stmt) }
    }

    /// A query keeps nothing, so it holds a handle only to mark its way through those that this one leads to.
    fn receive(&self, handle: Expr, keeps: bool) -> Stmt {
        let ty = type_of(handle);
        let reached = reachable(self.handles_after(ty), |next| self.handles_after(next));
        let is_loose = |&ty: &Type| self.val_type(ty).is_some_and(|val| self.is_loose(val));
        let val = type_of(self.val(handle));
        match reached.is_empty() {
            _ if !keeps && !is_loose(&ty) && !reached.iter().any(is_loose) => block([]),
            true if !keeps => self.call("admit", handle, |handle| self.admit_val(handle)),
            true if !self.is_loose(val) && !self.is_shared(val) => hold(handle),
            _ => self.call("hold", handle, |handle| self.hold_all(handle, &reached)),
        }
    }

    fn handles_after(&self, handle: Type) -> Vec<Type> {
        self.val_type(handle).map(|val| self.handles_in(val)).unwrap_or_default()
    }

    fn val(&self, handle: Expr) -> Expr {
        deref(handle, self.val_type(type_of(handle)).expect("only handles that are followed are held"))
    }

    fn admit_val(&self, handle: Expr) -> Stmt {
        let val = self.val(handle);
        match type_of(val) {
            _ if self.is_tested_whole(val) => {
                binding("val", val, |given| provided(not(is_admitted(given)), assign(val, self.admit(given))))
            }
            // Where a record can be written, a back end may then narrow it in place.
            _ if self.copies_records()
                && let Some(parts) = parts(val)
                && parts.iter().all(|&part| !is_compound(part)) =>
            {
                assign(val, assemble(val, parts.into_iter().map(|part| self.admit(part))))
            }
            ty if self.is_loose(ty) => assign(val, self.admit(val)),
            ty if self.is_shared(ty) => assign(val, self.rebuilt("admit", val, Self::admit)),
            _ => block([]),
        }
    }

    /// Whether a client that has the value can change a collection in it.
    fn is_shared(&self, ty: Type) -> bool {
        let can_share = !self.target.immutable_values && !self.target.ownership;
        can_share && exists!(ty, scalar_ops { CollectionType(..) => true })
    }

    /// Holds a handle and all that it leads to. A chain may be longer than the target's stack is deep.
    fn hold_all(&self, first: Expr, reached: &IndexSet<Type, FxBuildHasher>) -> Stmt {
        let name = |ty: Type| self.helpers.aliases.name_for("pending", &[ty]);
        let pending = |ty| var(name(ty), collection_type(Kind::List, ty));
        let step = |handle| {
            let queue = self.each_handle(self.val(handle), &|next| insert(pending(type_of(next)), next));
            block([self.admit_val(handle), hold(handle), queue])
        };
        let has_any = |&ty: &Type| length(pending(ty)).op(Gt, int(0));
        let take_one = |ty: &Type| {
            let last = element(pending(*ty), length(pending(*ty)).plus(-1));
            let visit = |next| block([delete_back(pending(*ty)), provided(not(is_held(next)), step(next))]);
            provided(has_any(ty), binding("next", last, visit))
        };
        let any_left = reached.iter().map(has_any).reduce(|any, more| any.op(Or, more));
        let rest = any_left.map(|test| while_(test, block(reached.iter().map(take_one))));
        let body = block([step(first)].into_iter().chain(rest));
        reached.iter().fold(body, |body, &ty| declare(name(ty), zero(type_of(pending(ty))), body))
    }

    fn call(&self, verb: &str, handle: Expr, body: impl FnOnce(Expr) -> Stmt) -> Stmt {
        let (ty, own) = (type_of(handle), Name::new("handle"));
        let name = self.helpers.aliases.name_for(verb, &[ty]);
        self.made.borrow_mut().entry(name).or_insert_with(|| {
            function(
                name,
                "".into(),
                Access::Private,
                Effect::Writes,
                [param(own, ty)],
                no_output(),
                body(var(own, ty)),
            )
        });
        perform(invoke(name, [handle], tuple_type([])))
    }
}
