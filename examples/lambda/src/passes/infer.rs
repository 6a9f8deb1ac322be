//! Hindley-Milner inference. A definition sees itself and those before it. A definition or a `let` of a
//! function is generic in the type variables that nothing around it mentions.

use std::collections::HashMap;

use ena::unify::{EqUnifyValue, InPlaceUnificationTable, UnifyKey};
use passmill_framework::origin::Origin;
use passmill_framework::{Diagnostic, List, Name, Pass, collect, exists, rewrite};

use crate::languages::typed::{self, *};
use crate::languages::{all, plain};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Unknown(u32);

impl UnifyKey for Unknown {
    type Value = Option<Type>;
    fn index(&self) -> u32 {
        self.0
    }
    fn from_index(index: u32) -> Unknown {
        Unknown(index)
    }
    fn tag() -> &'static str {
        "type"
    }
}

impl EqUnifyValue for Type {}

/// A type, and the variables in which it is generic.
type Scheme = (Type, Vec<u32>);
type Inferred<T> = Result<T, Diagnostic>;

pub fn infer() -> Pass<plain::Item, Item> {
    Pass::whole_program(
        "infer",
        "Infers types, and writes one at every name.",
        |program: List<plain::Item>| {
            let mut inference = Inference::default();
            program
                .iter()
                .map(|item| inference.definition(item))
                .collect::<Inferred<Vec<_>>>()
                .map_err(|error| vec![error])
        },
    )
}

#[derive(Default)]
struct Inference {
    unknowns: InPlaceUnificationTable<Unknown>,
    definitions: HashMap<Name, Scheme>,
    locals: Vec<(Name, Scheme)>,
    /// The type of the current definition, which is not yet generic.
    own: Option<Type>,
}

fn error(message: String) -> Diagnostic {
    Origin::current().blame(Diagnostic::new(message))
}

impl Inference {
    fn definition(&mut self, item: plain::Item) -> Inferred<Item> {
        let (plain::Def(name, value), _origin) = (item.view(), Origin::of(item).enter());
        let own = self.unknown();
        self.own = Some(own);
        if self.definitions.insert(name, (own, Vec::new())).is_some() {
            return Err(error(format!("`{name}` is defined twice")));
        }
        let value = self.check(value, own)?;
        self.own = None;
        let scheme = self.generalize(own);
        self.definitions.insert(name, scheme);
        Ok(def(name, rewrite!(value, typed { Generic(_) => self.solved(this) })))
    }

    fn check(&mut self, expr: plain::Expr, wanted: Type) -> Inferred<Expr> {
        let _origin = Origin::of(expr).enter();
        if let plain::At(_, inner) = expr.view() {
            return self.check(inner, wanted);
        }
        let (expr, found) = self.infer(expr)?;
        if self.unify(found, wanted) {
            return Ok(expr);
        }
        let [found, wanted] = [found, wanted].map(|ty| spell(self.solved(ty)));
        Err(error(format!("expected {wanted}, but this is {found}")))
    }

    fn infer(&mut self, expr: plain::Expr) -> Inferred<(Expr, Type)> {
        let result = self.unknown();
        Ok(match expr.view() {
            plain::At(..) => (self.check(expr, result)?, result),
            plain::Num(value) => (num(value), int_type()),
            plain::Truth(value) => (truth(value), bool_type()),
            plain::Var(name) => {
                let scheme =
                    self.locals.iter().rfind(|(own, _)| *own == name).expect("names are resolved").1.clone();
                let ty = self.instantiate(scheme);
                (local(name, ty), ty)
            }
            plain::Global(name) => {
                let scheme = self
                    .definitions
                    .get(&name)
                    .cloned()
                    .ok_or_else(|| error(format!("`{name}` is not defined")))?;
                let ty = self.instantiate(scheme);
                (instance(name, ty), ty)
            }
            plain::Prim(op, a, b) => {
                let result = if op.is_comparison() { bool_type() } else { int_type() };
                (prim(op, self.check(a, int_type())?, self.check(b, int_type())?), result)
            }
            plain::If(test, yes, no) => (
                if_(self.check(test, bool_type())?, self.check(yes, result)?, self.check(no, result)?),
                result,
            ),
            plain::Lambda(name, body) => {
                let argument = self.unknown();
                let body = self.under(name, (argument, Vec::new()), body, result)?;
                (function(name, argument, body), arrow(argument, result))
            }
            plain::Call(callee, value) => {
                let argument = self.unknown();
                (call(self.check(callee, arrow(argument, result))?, self.check(value, argument)?), result)
            }
            plain::Let(name, value, body) => {
                let (value, ty) = self.infer(value)?;
                let scheme =
                    if let Function(..) = value.view() { self.generalize(ty) } else { (ty, Vec::new()) };
                (let_(name, value, self.under(name, scheme, body, result)?), result)
            }
            plain::Tuple(parts) => {
                let (parts, types): (Vec<_>, Vec<_>) =
                    parts.iter().map(|part| self.infer(part)).collect::<Inferred<_>>()?;
                (tuple(parts), tuple_type(types))
            }
            plain::Part(whole, at, count) => {
                let parts: Vec<Type> =
                    (0..count).map(|own| if own == at { result } else { self.unknown() }).collect();
                (part(self.check(whole, tuple_type(parts))?, at, count), result)
            }
        })
    }

    fn under(&mut self, name: Name, scheme: Scheme, body: plain::Expr, wanted: Type) -> Inferred<Expr> {
        self.locals.push((name, scheme));
        self.check(body, wanted).inspect(|_| drop(self.locals.pop()))
    }

    fn unknown(&mut self) -> Type {
        generic(self.unknowns.new_key(None).0)
    }

    /// The type, with all that is known of its variables.
    fn solved(&mut self, ty: Type) -> Type {
        rewrite!(ty, typed {
            Generic(id) => match self.unknowns.probe_value(Unknown(id)) {
                Some(known) => self.solved(known),
                None => generic(self.unknowns.find(Unknown(id)).0),
            }
        })
    }

    fn unify(&mut self, left: Type, right: Type) -> bool {
        let (left, right) = (self.solved(left), self.solved(right));
        match (left.view(), right.view()) {
            (Generic(a), Generic(b)) => self.unknowns.unify_var_var(Unknown(a), Unknown(b)).is_ok(),
            (Generic(id), _) => {
                !exists!(right, typed { Generic(inner) => inner == id })
                    && self.unknowns.unify_var_value(Unknown(id), Some(right)).is_ok()
            }
            (_, Generic(_)) => self.unify(right, left),
            (Arrow(a, b), Arrow(c, d)) => self.unify(a, c) && self.unify(b, d),
            (TupleType(a), TupleType(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.unify(a, b))
            }
            _ => left == right,
        }
    }

    fn generalize(&mut self, ty: Type) -> Scheme {
        let around = tuple_type(self.locals.iter().map(|(_, (ty, _))| *ty).chain(self.own));
        let [own, around] = [ty, around].map(|ty| collect!(self.solved(ty), typed { Generic(id) => id }));
        (self.solved(ty), own.into_iter().filter(|id| !around.contains(id)).collect())
    }

    fn instantiate(&mut self, (ty, generics): Scheme) -> Type {
        let mut copies = HashMap::new();
        rewrite!(ty, typed { Generic(id) if generics.contains(&id) => *copies.entry(id).or_insert_with(|| self.unknown()) })
    }
}

fn spell(ty: Type) -> String {
    match ty.view() {
        IntType => "Int".into(),
        BoolType => "Bool".into(),
        Generic(id) => format!("t{id}"),
        Arrow(argument, result) => format!("({} -> {})", spell(argument), spell(result)),
        TupleType(parts) => format!("({})", parts.iter().map(spell).collect::<Vec<_>>().join(", ")),
    }
}

/// A generic value, at a type that is an instance of its own.
pub fn at_type(value: Expr, wanted: Type) -> Expr {
    let mut pending = vec![(all::type_of(value), wanted)];
    let mut chosen = HashMap::new();
    while let Some((own, wanted)) = pending.pop() {
        match (own.view(), wanted.view()) {
            (Generic(id), _) => drop(chosen.insert(id, wanted)),
            (Arrow(a, b), Arrow(c, d)) => pending.extend([(a, c), (b, d)]),
            (TupleType(a), TupleType(b)) => pending.extend(a.iter().zip(b)),
            _ => {}
        }
    }
    rewrite!(value, typed { Generic(id) => chosen.get(&id).copied() })
}
