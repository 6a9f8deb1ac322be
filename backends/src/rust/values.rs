//! Whether a value is moved, lent or cloned. What owns no memory is `Copy`, and is none of these.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use passmill_framework::emit::{Code, Level, Pattern};
use passmill_framework::{Name, cases, collect, exists};
use passmill_ir::analysis::{HandleUses, IndexedVals, is_lvalue, root_of};
use passmill_ir::build::Operand;
use passmill_ir::low::{self, *};
use passmill_ir::{BinOp, element_type, type_of};
use rustc_hash::FxHashSet;

use crate::cxx::spellings::{CHOICE, PREFIX};
use crate::emitter::{Definition, Emitter, is_integer};

/// Rust as a target, for one program.
pub struct Rust {
    pub(super) program: Arc<WholeProgram>,
    pub(super) variables: RefCell<Variables>,
    /// Whether nothing follows the statement being written, so that its value is the function's.
    pub(super) is_last: Cell<bool>,
}

/// What the threads that write a program's functions share.
pub(super) struct WholeProgram {
    pub(super) handles: HandleUses,
    pub(super) indexed: IndexedVals,
}

/// Whether the type is passed by reference.
pub fn is_lent(ty: Type) -> bool {
    exists!(ty, low { StringType | NativeType(_) | CollectionType(..) | ArrayType(_) | ObjectType | ContainerType(_) => true })
}

/// The type of a parameter.
pub fn lent_type(e: &Emitter, ty: Type) -> String {
    match ty.view() {
        StringType => "&str".into(),
        CollectionType(_, element) | ArrayType(element) => format!("&[{}]", e.ty(element)),
        OptionType(held) => format!("Option<{}>", lent_type(e, held)),
        _ if is_lent(ty) => format!("&{}", e.ty(ty)),
        _ => e.ty(ty),
    }
}

/// How the variables of a function are held.
#[derive(Default)]
pub struct Variables {
    /// Those that have their [`lent_type`].
    views: FxHashSet<Name>,
    /// Those that refer to an element, so that a String is a `&String`.
    elements: FxHashSet<Name>,
    pub written: FxHashSet<Name>,
}

impl Variables {
    pub fn of(function: Definition) -> Variables {
        let params = collect!(function.params, low { Param(name, ty) if is_lent(ty) => name });
        let views = collect!(function.body, low {
            Param(name, ty) if is_lent(ty) => name,
            Bind(name, value, _) if is_lent(type_of(value)) && is_lvalue(value) => name,
        });
        let elements = collect!(function.body, low {
            ForEach(name, source, _) if is_lent(element_type(type_of(source))) => name,
        });
        let written = collect!(function.body, low {
            Assign(place, _) | Insert(place, _) | DeleteBack(place) => variable_of(place),
            Take(place) if !matches!(place.view(), Var(..)) => variable_of(place),
        });
        Variables {
            views: params.into_iter().chain(views).collect(),
            elements: elements.into_iter().collect(),
            written: written.into_iter().flatten().collect(),
        }
    }
}

fn variable_of(place: Expr) -> Option<Name> {
    if let Var(name, _) = root_of(place)?.view() { Some(name) } else { None }
}

/// Whether a reference to the value needs no temporary.
pub(super) fn is_lendable(value: Expr) -> bool {
    match value.view() {
        Str(_) => true,
        Zero(ty) => matches!(ty.view(), CollectionType(..) | ArrayType(_) | OptionType(_)),
        Cond(_, yes, no) => is_lendable(yes) && is_lendable(no),
        _ => is_lvalue(value),
    }
}

fn is_optional(value: Expr) -> bool {
    matches!(type_of(value).view(), OptionType(_))
}

/// The optional and the default, if a choice only takes its value or else one that is at hand.
pub fn or_else(choice: Expr) -> Option<(Expr, Expr)> {
    cases!(choice, low {
        Cond(IsPresent(optional), Contents(optional), otherwise) if !is_lent(type_of(optional)) => {
            let can_fail = exists!(otherwise, low { Element(..) | Contents(_) | Deref(..) => true });
            (otherwise.is_cheap() && !can_fail).then_some((optional, otherwise))
        }
        _ => None,
    })
}

/// Whether the value is inside another, from which it cannot be moved.
fn is_inside(value: Expr) -> bool {
    match value.view() {
        GetField(whole, _) | GetPart(whole, _) => is_inside(whole),
        Element(..) | Contents(_) => true,
        _ => is_lvalue(value),
    }
}

impl Rust {
    /// Whether the expression, as it is spelled, has its [`lent_type`].
    fn is_view(&self, value: Expr) -> bool {
        match value.view() {
            Var(name, _) => self.variables.borrow().views.contains(&name),
            Str(_) | Cond(..) => is_lendable(value),
            Contents(_) => is_lent(type_of(value)),
            Zero(_) => is_optional(value),
            _ => false,
        }
    }

    pub(super) fn is_reference(&self, value: Expr) -> bool {
        self.is_view(value)
            || matches!(value.view(), Var(name, _) if self.variables.borrow().elements.contains(&name))
    }

    /// The value, as what Rust converts to its [`lent_type`].
    pub(super) fn lent(&self, e: &mut Emitter, value: Expr) -> Code {
        match value.view() {
            _ if !is_lent(type_of(value)) => e.expr(value),
            _ if is_optional(value) => self.view(e, value),
            _ if self.is_reference(value) => e.expr(value),
            Zero(_) if is_lendable(value) => Code::new(PREFIX, "&[]"),
            _ => Pattern::operator(PREFIX, "&$0").apply([e.expr(value)]),
        }
    }

    /// The value, as just its [`lent_type`].
    pub(super) fn view(&self, e: &mut Emitter, value: Expr) -> Code {
        match type_of(value).view() {
            _ if self.is_view(value) => e.expr(value),
            OptionType(held) if is_lent(held) => {
                let derefs = matches!(held.view(), StringType | CollectionType(..));
                Pattern::atom(if derefs { "$0.as_deref()" } else { "$0.as_ref()" }).apply([e.expr(value)])
            }
            StringType => Pattern::atom("$0.as_str()").apply([e.expr(value)]),
            CollectionType(..) | ArrayType(_) if matches!(value.view(), Zero(_)) => {
                e.spell(Pattern::atom("<&[$E]>::default()"), value)
            }
            CollectionType(..) | ArrayType(_) => Pattern::atom("$0.as_slice()").apply([e.expr(value)]),
            _ => self.lent(e, value),
        }
    }

    /// The value, as one that nothing else has.
    pub(super) fn owned(&self, e: &mut Emitter, value: Expr) -> Code {
        match value.view() {
            _ if !is_lent(type_of(value)) => e.expr(value),
            Str(text) if text.as_str().is_empty() => Code::atom("String::new()"),
            Str(_) => Pattern::atom("String::from($0)").apply([e.expr(value)]),
            Zero(_) if is_lendable(value) && !is_optional(value) => Code::atom("Vec::new()"),
            Cond(..) => self.choice(e, value, Self::owned),
            Var(..) if !self.is_reference(value) => e.expr(value),
            _ if is_inside(value) => self.cloned(e, value),
            _ => e.expr(value),
        }
    }

    pub(super) fn cloned(&self, e: &mut Emitter, value: Expr) -> Code {
        let spelling = match type_of(value).view() {
            _ if !is_lent(type_of(value)) => "$0",
            _ if matches!(value.view(), Zero(_)) => return self.owned(e, value),
            _ if matches!(value.view(), Cond(..)) && is_lendable(value) => {
                return self.choice(e, value, Self::cloned);
            }
            StringType if self.is_view(value) => "$0.to_owned()",
            CollectionType(..) | ArrayType(_) if self.is_view(value) => "$0.to_vec()",
            OptionType(held) if self.is_view(value) => match held.view() {
                StringType => "$0.map(str::to_owned)",
                CollectionType(..) => "$0.map(<[_]>::to_vec)",
                _ => "$0.cloned()",
            },
            _ => "$0.clone()",
        };
        Pattern::atom(spelling).apply([e.expr(value)])
    }

    pub(super) fn choice(
        &self,
        e: &mut Emitter,
        choice: Expr,
        branch: fn(&Rust, &mut Emitter, Expr) -> Code,
    ) -> Code {
        let Cond(test, yes, no) = choice.view() else { return branch(self, e, choice) };
        if let Some(spelling) = extreme(choice) {
            return Pattern::atom(spelling).apply([e.expr(yes), e.expr(no)]);
        }
        if let Some((optional, otherwise)) = or_else(choice) {
            return Pattern::atom("$0.unwrap_or($1)").apply([e.expr(optional), e.expr(otherwise)]);
        }
        let yes = match (yes.view(), no.view()) {
            (Int(1), Int(0)) => return Pattern::atom("i32::from($0)").apply([e.expr(test)]),
            (Int(literal), Int(_)) => suffixed(literal),
            _ => self.choice(e, yes, branch),
        };
        let (test, no) = (e.expr(test), self.choice(e, no, branch));
        let is_chain = no.flat().starts_with("if ");
        let spelling = if is_chain { "if $0 { $1 } else $2" } else { "if $0 { $1 } else { $2 }" };
        Pattern::right(CHOICE, spelling).bracketing_below(CHOICE).apply([test, yes, no])
    }
}

/// Rust calls no method on a number whose type it has yet to infer.
pub(super) fn suffixed(literal: i32) -> Code {
    Code::new(if literal < 0 { PREFIX } else { Level::MAX }, format!("{literal}_i32"))
}

/// The spelling of a choice between two integers, from its branches, if it takes the lesser or the greater.
pub fn extreme(choice: Expr) -> Option<&'static str> {
    let Cond(test, yes, no) = choice.view() else { return None };
    let (lesser, greater) = match test.view() {
        Binary(BinOp::Lt | BinOp::Le, a, b) | Binary(BinOp::Gt | BinOp::Ge, b, a) if is_integer(a) => (a, b),
        _ => return None,
    };
    let by_width = |int, long| Some(if type_of(choice) == int_type() { int } else { long });
    match (yes, no) {
        both if both == (lesser, greater) => by_width("i32::min($0, $1)", "i64::min($0, $1)"),
        both if both == (greater, lesser) => by_width("i32::max($0, $1)", "i64::max($0, $1)"),
        _ => None,
    }
}
