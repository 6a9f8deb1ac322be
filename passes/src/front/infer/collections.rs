//! What makes, reads and takes apart collections and maps.

use passmill_framework::{Diagnostic, List};
use passmill_ir::inferring::*;
use passmill_ir::{Keyword, Kind, Primitive, surface};

use super::checker::{Checker, Typed, faulty};
use super::optional_types::held_type;
use super::optionals::HOW_TO_OPEN;

impl Checker<'_> {
    /// The kind and the element type of what must be a Bag, Set or List.
    pub(super) fn collection(&mut self, value: Typed) -> (Kind, Type) {
        let ty = self.shape(value);
        let help = match ty.view() {
            CollectionType(kind, element) => return (kind, element),
            Wrong => return (Kind::List, ty),
            MapType(..) => Some("its pairs are `[p | p <- m]`"),
            HandleType(_) => Some("a handle's value is its `.val`, and a List of just the handle is `[h]`"),
            _ if held_type(ty).is_some() => Some(HOW_TO_OPEN),
            StringType => Some(
                "a String has `len s`, `s[a:b]`, `s.contains(p)`, `s.starts_with(p)` and `s.ends_with(p)`",
            ),
            _ => None,
        };
        let error = Diagnostic::new(format!("expected a Bag, Set or List, found `{}`", self.spell(ty)))
            .at(value.span, "");
        (Kind::List, self.refuse(Diagnostic { help: help.map(String::from), ..error }).1)
    }

    /// Likewise, where a Map stands for the Set of its pairs.
    pub(super) fn source(&mut self, value: Typed) -> (Kind, Type) {
        match self.resolved(value.ty).view() {
            MapType(key, value) => (Kind::Set, tuple_type([key, value])),
            _ => self.collection(value),
        }
    }

    /// The element type of what must be a List in order to `purpose`.
    pub(super) fn list(&mut self, value: Typed, purpose: &str) -> Type {
        let (kind, element) = self.collection(value);
        if kind != Kind::List {
            let error = Diagnostic::new(format!("a {kind:?} has no order, so it cannot {purpose}"))
                .at(value.span, "");
            self.errors.push(error.help("use a List"));
        }
        element
    }

    /// A collection of any kind, whose elements suit the collection type `other`.
    pub(super) fn elements_for(&mut self, expr: surface::Expr, other: Type) -> Expr {
        let value = self.infer(expr, Some(other));
        self.suited(value, other)
    }

    /// Likewise, of a value that has been inferred.
    pub(super) fn suited(&mut self, value: Typed, other: Type) -> Expr {
        let wanted = match (self.resolved(value.ty).view(), self.resolved(other).view()) {
            (CollectionType(kind, _), CollectionType(_, element)) => collection_type(kind, element),
            _ => other,
        };
        self.coerce_to(value, wanted)
    }

    /// `[a, b, c]`, whose elements take their common type.
    pub(super) fn list_of(&mut self, elements: List<surface::Expr>, mut hint: Option<Type>) -> (Expr, Type) {
        let (mut values, mut ty) = (Vec::new(), self.unknown());
        for element in elements {
            let value = self.infer(element, hint);
            // Int literals may have come before the first Double.
            ty = self.common(ty, value.ty).unwrap_or(if value.ty == double_type() { value.ty } else { ty });
            hint = Some(ty);
            values.push(value);
        }
        let values: Vec<Expr> = values
            .into_iter()
            .map(|value| {
                let value = self.beside(value, ty);
                self.coerce_to(value, ty)
            })
            .collect();
        (list_of(values), collection_type(Kind::List, self.resolved(ty)))
    }

    /// The rows, the kind of collection that they make, and the type of each.
    pub(super) fn rows(&mut self, rows: surface::Rows, hint: Option<Type>) -> (Rows, Kind, Type) {
        let inferred = self.nested(|checker| match rows.view() {
            surface::One(row) => {
                let row = checker.infer(row, hint);
                (one(row.expr), Kind::List, row.ty)
            }
            surface::When(test, rest) => {
                let test = checker.check(test, bool_type());
                let (rest, kind, row) = checker.rows(rest, hint);
                (when(test, rest), kind, row)
            }
            surface::For(name, source, rest) => {
                let source = checker.infer(source, None);
                let source = checker.listed(source);
                let (own, element) = checker.source(source);
                if let (IntType | LongType | FloatType | DoubleType, Some(error)) =
                    (source.ty.view(), checker.errors.last_mut())
                {
                    error.help =
                        Some(format!("`<-` draws from a collection; to compare, write `{name} < -...`"));
                }
                let (rest, kind, row) = checker.with_local(name, element, |checker| checker.rows(rest, hint));
                (for_(name, source.expr, rest), if own == Kind::List { kind } else { Kind::Bag }, row)
            }
        });
        inferred.unwrap_or_else(|| (one(faulty().0), Kind::List, wrong()))
    }

    pub(super) fn prefix(&mut self, keyword: Keyword, operand: surface::Expr) -> (Expr, Type) {
        use Keyword::*;
        let operand = self.infer(operand, None);
        let element = match keyword {
            Len if self.resolved(operand.ty) == string_type() => {
                return (builtin(Primitive::Length, [operand.expr]), int_type());
            }
            Len | Empty | Exists => self.source(operand).1,
            Reversed => self.list(operand, "be reversed"),
            _ => self.collection(operand).1,
        };
        let ty = match keyword {
            Len => int_type(),
            Empty | Exists | Unique => bool_type(),
            Distinct | Reversed => operand.ty,
            The => element,
            Sum => self.number(element, operand.span, "sum"),
            Min | Max => {
                self.ordered(element, operand.span);
                element
            }
            All | Any if self.unify(element, bool_type()) => bool_type(),
            All | Any => {
                let error = Diagnostic::new(format!(
                    "expected a collection of `Bool`, found `{}`",
                    self.spell(operand.ty)
                ));
                self.refuse(error.at(operand.span, "").help("put the condition first: `[x > 0 | x <- xs]`")).1
            }
        };
        (prefix(keyword, operand.expr), ty)
    }

    /// `x in xs`, which compares as `==` does, or `key in map`.
    pub(super) fn membership(&mut self, element: surface::Expr, collection: surface::Expr) -> Expr {
        let collection = self.infer(collection, None);
        if let MapType(key, _) = self.resolved(collection.ty).view() {
            return member(self.check(element, key), collection.expr);
        }
        let (kind, held) = self.collection(collection);
        let element = self.infer(element, Some(held));
        let ty = self.common(held, element.ty).unwrap_or(held);
        let element = self.coerce_to(element, ty);
        member(
            element,
            if held == wrong() {
                collection.expr
            } else {
                self.coerce_to(collection, collection_type(kind, ty))
            },
        )
    }

    pub(super) fn index(&mut self, whole: surface::Expr, position: surface::Expr) -> (Expr, Type) {
        let whole = self.infer(whole, None);
        let (key, value) = match self.resolved(whole.ty).view() {
            MapType(key, value) => (key, value),
            Wrong => (wrong(), wrong()),
            TupleType(_) => {
                return self.refuse(
                    Diagnostic::new("a tuple cannot be indexed").at(whole.span, "").help("write `.0`"),
                );
            }
            _ => (int_type(), self.list(whole, "be indexed")),
        };
        (index(whole.expr, self.check(position, key)), value)
    }
}
