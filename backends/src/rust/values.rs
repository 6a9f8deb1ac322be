//! Whether a value is moved, lent or cloned. What owns no memory is `Copy`, and is none of these.

use passmill_framework::emit::{Code, Level, Pattern};
use passmill_framework::{Name, collect, exists};
use passmill_ir::low::{self, *};
use passmill_ir::{BinOp, element_type, type_of};
use rustc_hash::FxHashSet;

use super::Rust;
use super::spellings::{CHOICE, PREFIX, compound, is_native_tuple, needs_suffix};
use crate::emitter::{Common, Definition, Emitter, Role, Target, comparison, is_place};

/// Whether the type is passed by reference.
pub fn is_lent(ty: Type) -> bool {
    exists!(ty, low { StringType | NativeType(_) | CollectionType(..) | ArrayType(_) | ObjectType => true })
}

/// The type of a parameter.
pub fn lent_type(e: &Emitter, ty: Type) -> String {
    match ty.view() {
        StringType => "&str".into(),
        CollectionType(_, element) | ArrayType(element) => format!("&[{}]", e.ty(element)),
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
            Bind(name, value, _) if is_lent(type_of(value)) && is_place(value) => name,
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
    match place.view() {
        Var(name, _) => Some(name),
        GetField(whole, _) | GetPart(whole, _) | Element(whole, _) => variable_of(whole),
        _ => None,
    }
}

/// Whether a reference to the value needs no temporary.
fn is_lendable(value: Expr) -> bool {
    match value.view() {
        Str(_) => true,
        Zero(ty) => matches!(ty.view(), CollectionType(..) | ArrayType(_)),
        Cond(_, yes, no) => is_lendable(yes) && is_lendable(no),
        _ => is_place(value),
    }
}

/// Whether the value is inside another, from which it cannot be moved.
fn is_inside(value: Expr) -> bool {
    match value.view() {
        GetField(whole, _) | GetPart(whole, _) => is_inside(whole),
        Element(..) => true,
        _ => is_place(value),
    }
}

/// Whether the test holds only if a handle on the path is null.
fn tests_for_null(test: Expr, path: Expr) -> bool {
    match (test.view(), path.view()) {
        (Binary(BinOp::Or, a, b), _) => tests_for_null(a, path) && tests_for_null(b, path),
        (_, Deref(handle, _)) => {
            test == binary(BinOp::Eq, handle, zero(type_of(handle))) || tests_for_null(test, handle)
        }
        (_, GetField(whole, _) | GetPart(whole, _) | Length(whole)) => tests_for_null(test, whole),
        _ => false,
    }
}

/// The items of a list that is pushed together from nothing.
fn listed(list: Expr) -> Vec<Expr> {
    let Pushed(before, last) = list.view() else { return Vec::new() };
    let mut items = listed(before);
    items.push(last);
    items
}

/// What holds of two Floats that are ordered, and not in that way.
fn opposite_order(op: BinOp) -> Option<&'static str> {
    match op {
        BinOp::Lt => Some("is_ge"),
        BinOp::Le => Some("is_gt"),
        BinOp::Gt => Some("is_le"),
        BinOp::Ge => Some("is_lt"),
        _ => None,
    }
}

fn is_byte(value: Expr) -> bool {
    matches!(value.view(), Element(array, _) if type_of(array) == array_type(byte_type()))
}

impl Rust {
    /// Whether the expression, as it is spelled, has its [`lent_type`].
    fn is_view(&self, value: Expr) -> bool {
        match value.view() {
            Var(name, _) => self.variables.borrow().views.contains(&name),
            Str(_) | Cond(..) => is_lendable(value),
            _ => false,
        }
    }

    fn is_reference(&self, value: Expr) -> bool {
        self.is_view(value)
            || matches!(value.view(), Var(name, _) if self.variables.borrow().elements.contains(&name))
    }

    /// The value, as what Rust converts to its [`lent_type`].
    pub(super) fn lent(&self, e: &mut Emitter, value: Expr) -> Code {
        match value.view() {
            _ if !is_lent(type_of(value)) || self.is_reference(value) => e.expr(value),
            Zero(_) if is_lendable(value) => Code::new(PREFIX, "&[]"),
            _ => Pattern::operator(PREFIX, "&$0").apply([e.expr(value)]),
        }
    }

    /// The value, as just its [`lent_type`].
    fn view(&self, e: &mut Emitter, value: Expr) -> Code {
        match type_of(value).view() {
            _ if self.is_view(value) => e.expr(value),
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
            Zero(_) if is_lendable(value) => Code::atom("Vec::new()"),
            Cond(..) => self.choice(e, value, Self::owned),
            Var(..) if !self.is_reference(value) => e.expr(value),
            _ if is_inside(value) => self.cloned(e, value),
            _ => e.expr(value),
        }
    }

    fn cloned(&self, e: &mut Emitter, value: Expr) -> Code {
        let spelling = match type_of(value).view() {
            _ if !is_lent(type_of(value)) => "$0",
            StringType if self.is_view(value) => "$0.to_owned()",
            CollectionType(..) | ArrayType(_) if self.is_view(value) => "$0.to_vec()",
            _ => "$0.clone()",
        };
        Pattern::atom(spelling).apply([e.expr(value)])
    }

    fn choice(&self, e: &mut Emitter, choice: Expr, branch: fn(&Rust, &mut Emitter, Expr) -> Code) -> Code {
        let Cond(test, yes, no) = choice.view() else { return branch(self, e, choice) };
        // The null handle has a default `val` like any other.
        if yes == zero(type_of(no)) && !is_lent(type_of(no)) && tests_for_null(test, no) {
            return e.expr(no);
        }
        let yes = match (yes.view(), no.view()) {
            (Int(1), Int(0)) => return Pattern::atom("i32::from($0)").apply([e.expr(test)]),
            (Int(literal), Int(_)) => suffixed(literal),
            _ => self.choice(e, yes, branch),
        };
        let (test, no) = (e.expr(test), self.choice(e, no, branch));
        // A line may not break between `else` and `if`.
        match no.to_string().starts_with("if ") {
            true => Code::new(CHOICE, format!("if {test} {{ {yes} }} else {no}")),
            false => Pattern::right(CHOICE, "$0 else { $1 }")
                .apply([Code::atom(format!("if {test} {{ {yes} }}")), no]),
        }
    }

    /// The expressions whose spelling depends on how their operands are held.
    pub(super) fn operation(&self, e: &mut Emitter, expr: Expr) -> Option<Code> {
        Some(match expr.view() {
            Cond(..) if is_lent(type_of(expr)) && is_lendable(expr) => self.choice(e, expr, Self::view),
            Cond(..) => self.choice(e, expr, Self::owned),
            Pushed(..) => Code::atom(format!(
                "vec![{}]",
                Code::list(listed(expr).into_iter().map(|item| e.stored(item)))
            )),
            Duplicate(original) => self.cloned(e, original),
            Not(test)
                if let Binary(op, a, b) = test.view()
                    && type_of(a) == float_type()
                    && let Some(opposite) = opposite_order(op) =>
            {
                let spelling = format!("$0.partial_cmp($1).is_none_or(std::cmp::Ordering::{opposite})");
                let (a, b) = (e.expr(a), Pattern::operator(PREFIX, "&$0").apply([e.expr(b)]));
                Pattern::atom(&spelling).apply([a, b])
            }
            Binary(op @ (BinOp::Eq | BinOp::Ne), text, empty)
            | Binary(op @ (BinOp::Eq | BinOp::Ne), empty, text)
                if empty == str("".into()) =>
            {
                let test = Pattern::atom("$0.is_empty()").apply([e.expr(text)]);
                if op == BinOp::Eq { test } else { Pattern::operator(PREFIX, "!$0").apply([test]) }
            }
            Binary(op, a, b) if is_lent(type_of(a)) => {
                let mut side = |value: Expr| match type_of(value).view() {
                    StringType => self.view(e, value),
                    _ if self.is_reference(value) => Pattern::operator(PREFIX, "*$0").apply([e.expr(value)]),
                    _ => e.expr(value),
                };
                Pattern::operator(super::spellings::COMPARISON, comparison(op)).apply([side(a), side(b)])
            }
            HashOf(value) if is_lent(type_of(value)) => {
                Pattern::atom("hash_of($0)").apply([self.view(e, value)])
            }
            Element(..) if is_byte(expr) => Pattern::atom("i32::from($0)").apply([Common.expr(e, expr)]),
            GetPart(tuple, at) => Code::atom(format!("{}.{at}", e.expr(tuple).at(Level::MAX))),
            MakeTuple(parts) if is_native_tuple(type_of(expr)) && parts.len() == 1 => {
                e.spell(Pattern::atom("($*,)"), expr)
            }
            MakeRecord(fields) => {
                let fields =
                    Code::list(fields.iter().map(FieldValue::view).map(|FieldValue(name, value)| {
                        let (name, value) =
                            (e.program.name(Role::Field, name), Code::list([e.stored(value)]).to_string());
                        Code::atom(if name == value { value } else { format!("{name}: {value}") })
                    }));
                Code::atom(format!("{} {{ {fields} }}", e.ty(type_of(expr))))
            }
            NewHandle(val, ty) => {
                let maker = super::module::handle_field(e.program.type_name(ty));
                Code::atom(format!("handles.new_{maker}({})", Code::list([e.stored(val)])))
            }
            _ => {
                let (literal, spelling) = (needs_suffix(expr)?, self.expr_spelling(e.program, expr));
                spelling.fill(|hole| match hole {
                    '0' => suffixed(literal),
                    _ => e.spell(Pattern::atom(&format!("${hole}")), expr),
                })
            }
        })
    }

    /// Likewise the statements.
    pub(super) fn statement(&self, e: &mut Emitter, stmt: Stmt) {
        let operands = match stmt.view() {
            If(..) => return Common.stmt(e, stmt),
            Return(None) if self.is_last.get() => return,
            Bind(_, value, _) if is_lent(type_of(value)) && is_place(value) => vec![self.view(e, value)],
            ForEach(_, source, _) if is_lendable(source) && !is_place(source) => vec![self.view(e, source)],
            ForEach(_, value, _) | Yield(value) => vec![self.lent(e, value)],
            Print(value) if is_lent(type_of(value)) => vec![self.view(e, value)],
            ForRange(_, from, to, _) if let (Int(literal), Int(_)) = (from.view(), to.view()) => {
                vec![suffixed(literal), e.expr(to)]
            }
            Assign(place, value) if is_byte(place) => {
                let byte = match value.view() {
                    Int(_) => e.expr(value),
                    _ => Pattern::operator(PREFIX - 1, "$0 as u8").apply([e.expr(value)]),
                };
                vec![Common.expr(e, place), byte]
            }
            Assign(place, value) if let Some((_, operand)) = compound(place, value) => {
                vec![e.expr(place), e.expr(operand)]
            }
            Receive(object, method, arguments, ..) => {
                let last = Code::atom("");
                vec![
                    e.expr(object),
                    Code::list(self.arguments(e, method, arguments).into_iter().chain([last])),
                ]
            }
            Fail(message) => vec![Code::atom(
                e.syntax.quotes.literal(&message.as_str().replace('{', "{{").replace('}', "}}")),
            )],
            _ => return Common.stmt(e, stmt),
        };
        e.spell_stmt_with(self.stmt_spelling(e.program, stmt), stmt, operands);
    }
}

/// Rust calls no method on a number whose type it has yet to infer.
fn suffixed(literal: i32) -> Code {
    Code::new(if literal < 0 { PREFIX } else { Level::MAX }, format!("{literal}_i32"))
}
