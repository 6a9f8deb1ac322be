//! Takes values that never alias, and leaves a `Duplicate` wherever sharing would show: where a value that
//! lives on is stored, and where a name refers to an lvalue that changes while the name is in use.
//!
//! ```text
//! saved = draft                                =>   saved = copy(draft)
//! let old = draft; draft.add(x); yield old     =>   let old = copy(draft); ..
//! let same = draft; yield same                 (stays)
//! ```

use std::cell::LazyCell;

use passmill_framework::{Env, List, Name, Walk as Walker, exists, forall, fresh, pass, rewrite, substitute};
use passmill_ir::analysis::{Path, Root, paths_of, written_lvalues};
use passmill_ir::build::*;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Capabilities, Effect, container_of, type_of};

use crate::analysis::aliasing::{Referents, Writers, is_shared, writers};
use crate::lower::helpers::{Helpers, with_helpers};
use crate::lower::type_names::aliases;

pass! {
    /// Copies values where they would alias.
    pub fn insert_copies(target: Capabilities): low,
        with (ref aliases, ref writers) = |program| (aliases(program), writers(program)), sharing {
        before Function { access, effect, params, body, .. } => with_helpers(this, aliases, |helpers| {
            let has_fields = effect != Effect::Pure && access != Access::Driver && container_of(this).is_none();
            let copier = Copier { target, writers, fields: has_fields.then_some(helpers) };
            let body = if access == Access::Public { copier.shield(params, body) } else { body };
            copier.statement(body)
        }),
    }
}

fn is_copyable(ty: Type) -> bool {
    forall!(ty, low { ArrayType(_) | DictType(..) | ObjectType => false })
}

/// Whether it is an lvalue on some path.
fn may_refer(value: Expr) -> bool {
    !paths_of(value).is_empty()
}

/// What each name that is a reference refers to.
type References = Env<Vec<Path>>;

struct Copier<'a> {
    target: Capabilities,
    writers: &'a Writers,
    /// Where to ask for fields, in a function that can read them.
    fields: Option<&'a Helpers<'a, Item>>,
}

impl Copier<'_> {
    fn statement(&self, body: Stmt) -> Stmt {
        rewrite!(body, low {
            bind(_, _) => Vec::new(),
            before Bind(name, value, scope) if self.can_alias(value) => {
                let (value, paths) = self.borrow(walk.go(value), env, |referents| referents.change_under(name, scope));
                bind(name, value, env.with(name, paths, || walk.go(scope)))
            }
            before ForEach(name, source, body) => self.loop_over(name, walk.go(source), body, env, walk),
            Invoke(name, arguments, ty) if arguments.iter().any(|value| self.can_alias(value)) => {
                let call = invoke(name, [], ty);
                invoke(name, arguments.iter().map(|value| self.borrow(value, env, |referents| referents.changed_by(call)).0), ty)
            }
            Cond(test, yes, no) => self.choose(test, yes, no),
            MakeTuple(parts) if parts.iter().any(|part| self.can_alias(part)) => make_tuple(parts.iter().map(|part| self.own(part))),
            FieldValue(name, value) if self.can_alias(value) => field_value(name, self.own(value)),
            Filled(value) => filled(self.own(value)),
            NewHandle(value, ty) => new_handle(self.own(value), ty),
            Declare(name, value, scope) if self.can_alias(value) => declare(name, self.own(value), scope),
            Assign(lvalue, value) if self.can_alias(value) => assign(lvalue, self.own(value)),
            Insert(lvalue, value) if self.can_alias(value) => insert(lvalue, self.own(value)),
            InsertAt(array, at, value) => insert_at(array, at, self.own(value)),
            DictSet(dict, key, value) => dict_set(dict, self.own(key), self.own(value)),
            Return(Some(value)) if self.can_alias(value) => return_(Some(self.own(value))),
            // A target with owners lends the callback a value that it cannot change.
            Yield(value) if !self.target.ownership => yield_(self.own(value)),
        })
    }

    fn loop_over(
        &self,
        name: Name,
        source: Expr,
        body: Stmt,
        env: &References,
        walk: &Walker<Lang, Lang>,
    ) -> Stmt {
        let (held, paths) = self.borrow(source, env, |referents| referents.changed_by(body));
        let run = |source| for_each(name, source, env.with(name, paths, || walk.go(body)));
        if held == source { run(source) } else { binding(fresh("snapshot"), held, run) }
    }

    fn can_alias(&self, value: Expr) -> bool {
        is_shared(type_of(value), self.target)
    }

    /// A value that nothing else refers to.
    fn own(&self, value: Expr) -> Expr {
        let ty = type_of(value);
        match value.view() {
            _ if !(is_shared(ty, self.target) && is_copyable(ty) && may_refer(value)) => value,
            Cond(test, yes, no) => cond(test, self.own(yes), self.own(no)),
            _ => duplicate(value),
        }
    }

    /// The value and the lvalues that it refers to; or, if those `change`, a copy.
    fn borrow(
        &self,
        value: Expr,
        env: &References,
        change: impl FnOnce(Referents) -> bool,
    ) -> (Expr, Vec<Path>) {
        let ty = type_of(value);
        if !is_shared(ty, self.target) {
            return (value, Vec::new());
        }
        let resolve = |path: Path| match path.root {
            Root::Local(name) if let Some(bases) = env.get(name).filter(|bases| !bases.is_empty()) => {
                bases.iter().map(|base| path.within(base)).collect()
            }
            _ => vec![path],
        };
        let paths: Vec<Path> = paths_of(value).into_iter().flat_map(resolve).collect();
        match !paths.is_empty()
            && is_copyable(ty)
            && change(Referents { paths: &paths, writers: self.writers })
        {
            true => (self.own(value), Vec::new()),
            false => (value, paths),
        }
    }

    /// Where values have owners, both branches must be lvalues, or neither. A field stands for a default.
    fn choose(&self, test: Expr, yes: Expr, no: Expr) -> Option<Expr> {
        let ty = type_of(yes);
        if !self.target.ownership || !is_shared(ty, self.target) || may_refer(yes) == may_refer(no) {
            return None;
        }
        Some(match self.fields {
            Some(fields) if yes == zero(ty) => cond(test, fields.default_field(ty), no),
            Some(fields) if no == zero(ty) => cond(test, yes, fields.default_field(ty)),
            _ => cond(test, self.own(yes), self.own(no)),
        })
    }

    /// A client can pass a part of a handle's `val`, which the method may then write.
    fn shield(&self, params: List<Param>, body: Stmt) -> Stmt {
        let written = LazyCell::new(|| written_lvalues(body));
        params.iter().map(Param::view).filter(|Param(_, ty)| is_shared(*ty, self.target)).fold(
            body,
            |body, Param(name, ty)| {
                let related = |lvalue: &&Expr| holds(type_of(**lvalue), ty) || holds(ty, type_of(**lvalue));
                let mut paths: Vec<Path> =
                    written.iter().filter(related).flat_map(|&lvalue| paths_of(lvalue)).collect();
                paths.retain(|path| matches!(path.root, Root::Val(_)));
                match (Referents { paths: &paths, writers: self.writers }).change_under(name, body) {
                    true => binding(fresh(name.as_str()), duplicate(var(name, ty)), |own| {
                        substitute(body, name, own)
                    }),
                    false => body,
                }
            },
        )
    }
}

fn holds(whole: Type, part: Type) -> bool {
    exists!(whole, low { Type(inner) => inner == part })
}
