//! The functions and methods that every spec has. A function that the spec declares hides one of these.

use passmill_framework::near_miss::suggest;
use passmill_framework::{Diagnostic, List, Name, Span};
use passmill_ir::inferring::*;
use passmill_ir::{NumberFunction, Primitive, surface};

use super::checker::{Checker, faulty};
use super::optional_types::{held_type, optional_type};
use crate::front::parse::{MUTATIONS, foreign};

/// Each function, and how it is called.
pub const FUNCTIONS: [(&str, &str); 6] = [
    ("Int", "Int(number) : Int"),
    ("Long", "Long(number) : Long"),
    ("Float", "Float(number) : Float"),
    ("Double", "Double(number) : Double"),
    ("abs", "abs(number)"),
    ("avg", "avg(numbers) : Double?"),
];

pub const STRING_METHODS: [(&str, Primitive); 4] = [
    ("starts_with", Primitive::StartsWith),
    ("ends_with", Primitive::EndsWith),
    ("contains", Primitive::Contains),
    ("ascii_lower", Primitive::AsciiLower),
];

/// The error for a call with the wrong number of arguments.
pub fn miscounted(name: Name, wanted: usize, given: usize, span: Span) -> Option<Diagnostic> {
    let plural = if wanted == 1 { "" } else { "s" };
    (wanted != given).then(|| {
        Diagnostic::new(format!("`{name}` takes {wanted} argument{plural}, not {given}")).at(span, "")
    })
}

impl Checker<'_> {
    pub(super) fn built_in_function(
        &mut self,
        name: Name,
        arguments: List<surface::Expr>,
        span: Span,
        hint: Option<Type>,
    ) -> Option<(Expr, Type)> {
        let takes_two = matches!(name.as_str(), "min" | "max");
        (takes_two || FUNCTIONS.iter().any(|(known, _)| *known == name.as_str())).then_some(())?;
        if let Some(error) = miscounted(name, 1 + usize::from(takes_two), arguments.len(), span) {
            return Some(self.refuse(if takes_two {
                error.help(format!("put them in a List: `{name} [a, b, c]`"))
            } else {
                error
            }));
        }
        if takes_two {
            let (a, b) = self.infer_pair(arguments.get(0)?, arguments.get(1)?, hint);
            let (a, b, ty) = self.alike(a, b, "compare");
            self.ordered(ty, span);
            let function = if name.as_str() == "min" { NumberFunction::Min } else { NumberFunction::Max };
            return Some((on_numbers(function, [a, b]), ty));
        }
        let given = self.infer(arguments.get(0)?, None);
        let number = if name.as_str() == "avg" { self.collection(given).1 } else { given.ty };
        let from = self.number(number, given.span, name.as_str());
        let to = match name.as_str() {
            "avg" => {
                return Some((
                    on_numbers(NumberFunction::Average, [given.expr]),
                    optional_type(double_type()),
                ));
            }
            "abs" => return Some((on_numbers(NumberFunction::Abs, [given.expr]), from)),
            "Int" => int_type(),
            "Long" => long_type(),
            "Float" => float_type(),
            _ => double_type(),
        };
        Some((converted(given.expr, from, to), to))
    }

    pub(super) fn method(
        &mut self,
        receiver: surface::Expr,
        name: Name,
        arguments: List<surface::Expr>,
        span: Span,
    ) -> (Expr, Type) {
        let receiver = self.infer(receiver, None);
        let (ty, at) = (self.shape(receiver), receiver.span.last + 2);
        let on_string = STRING_METHODS.iter().find(|(known, _)| *known == name.as_str());
        let wanted = match (ty.view(), on_string) {
            (Wrong, _) => return faulty(),
            (MapType(key, _), _) if name.as_str() == "get" => vec![key],
            (StringType, Some((_, primitive))) => vec![ty; primitive.parameters().len() - 1],
            _ => {
                let at = if span.first < receiver.span.first {
                    span
                } else {
                    Span { first: at, last: at, ..span }
                };
                let error = self.no_such_method(ty, name.as_str(), at);
                return self.refuse(error);
            }
        };
        if let Some(error) = miscounted(name, wanted.len(), arguments.len(), span) {
            return self.refuse(if name.as_str() == "get" {
                error.help("for a default, write `m.get(key) ?? default`")
            } else {
                error
            });
        }
        let arguments: Vec<Expr> =
            arguments.iter().zip(wanted).map(|(argument, ty)| self.check(argument, ty)).collect();
        match (ty.view(), on_string) {
            (MapType(_, value), _) => (try_index(receiver.expr, arguments[0]), optional_type(value)),
            (_, Some(&(_, primitive))) => {
                (builtin(primitive, [receiver.expr].into_iter().chain(arguments)), primitive.result())
            }
            _ => faulty(),
        }
    }

    fn no_such_method(&mut self, ty: Type, name: &str, span: Span) -> Diagnostic {
        let error = Diagnostic::new(format!("`{}` has no method `{name}`", self.spell(ty))).at(span, "");
        match (ty.view(), foreign::for_operation(name)) {
            (CollectionType(..) | MapType(..), _) if MUTATIONS.iter().any(|(known, _)| *known == name) => {
                Diagnostic::new(format!("`{name}` gives no value"))
                    .at(span, "")
                    .help("only an op's statements change collections")
            }
            (_, Some(help)) => error.help(help),
            _ if held_type(ty).is_some() => error.help(super::optionals::HOW_TO_OPEN),
            (CollectionType(..), _) if name == "get" => {
                error.help("write `xs[i]` of a List, or `the? [x | x <- xs, condition]`")
            }
            (StringType, _) => {
                let known = STRING_METHODS.map(|(name, _)| name);
                suggest(error.help(format!("it has {}", known.join(", "))), name, known)
            }
            _ if crate::front::keywords().any(|word| word == name) => {
                error.help(format!("write `{name}` before it"))
            }
            _ => error,
        }
    }
}

/// A number as one of another type.
fn converted(number: Expr, from: Type, to: Type) -> Expr {
    let primitive = match (from.view(), to.view()) {
        _ if from == to => return number,
        (IntType, _) => return converted(widen(number), long_type(), to),
        (FloatType, _) => return converted(builtin(Primitive::DoubleOfFloat, [number]), double_type(), to),
        (LongType, IntType) => Primitive::IntOfLong,
        (LongType, FloatType) => Primitive::FloatOfLong,
        (LongType, _) => Primitive::DoubleOfLong,
        (_, IntType) => Primitive::IntOfDouble,
        (_, LongType) => Primitive::LongOfDouble,
        _ => Primitive::FloatOfDouble,
    };
    builtin(primitive, [number])
}
