//! The type of an expression, in any typed language.

use indexmap::IndexSet;
use passmill_framework::{Branch, Has, cast, collect, convert as narrow, exists};
use rustc_hash::FxBuildHasher;

use crate::any::*;
use crate::{ArrayOp, BinOp, DictOp, Keyword, Kind, NumberFunction, any, low, optional_type};

type TypeIn<Node> = <<Node as Branch>::Lang as Has<forms::TypeShape>>::Field;

/// The type of a well-typed expression.
pub fn type_of<E: Branch<Shape = forms::ExprShape, Lang: Has<forms::TypeShape>>>(expr: E) -> TypeIn<E> {
    cast::<E::Lang, _>(of_expr(of(expr)))
}

/// The type of each of the rows.
pub fn row_type<R: Branch<Shape = forms::RowsShape, Lang: Has<forms::TypeShape>>>(rows: R) -> TypeIn<R> {
    cast::<R::Lang, _>(of_rows(of(rows)))
}

/// What a loop over a collection, map or array of this type meets.
pub fn element_type<T: Branch<Shape = forms::TypeShape>>(collection: T) -> T {
    let collection = of(collection);
    narrow(match collection.view() {
        ArrayType(element) if element == byte_type() => int_type(),
        CollectionType(_, element) | ArrayType(element) => element,
        MapType(key, value) => tuple_type([key, value]),
        _ => ill_typed(collection),
    })
}

/// Some types and those inside them, each once and after its parts. One that is not `wanted` is not opened.
pub fn parts_first(
    types: impl IntoIterator<Item = low::Type>,
    wanted: fn(low::Type) -> bool,
) -> impl Iterator<Item = low::Type> {
    let mut met = IndexSet::default();
    types.into_iter().for_each(|ty| add_parts_first(ty, wanted, &mut met));
    met.into_iter()
}

/// Likewise, for one more type.
pub fn add_parts_first(
    ty: low::Type,
    wanted: fn(low::Type) -> bool,
    met: &mut IndexSet<low::Type, FxBuildHasher>,
) {
    if !met.contains(&ty) && wanted(ty) {
        let parts = collect!(ty, low { stop Type(part) if part != ty => part });
        parts.into_iter().for_each(|part| add_parts_first(part, wanted, met));
        met.insert(ty);
    }
}

/// The bytes of an Int, a Long, a Bool or an enum, or of a record or tuple of those. They are equal just for equal values.
pub fn packed_type<T: Branch<Shape = forms::TypeShape>>() -> T {
    // The words of a Native are reserved, so this is one that no target would use.
    passmill_framework::convert(native_type("__packed".into()))
}

/// Whether every target holds a value of the type by value: a number, a Bool, an enum, a handle or a packed key.
pub fn is_register_sized(ty: impl Branch<Shape = forms::TypeShape>) -> bool {
    matches!(
        of(ty).view(),
        BoolType | IntType | LongType | FloatType | DoubleType | EnumType(_) | HandleType(_)
    ) || matches!(of(ty).view(), NativeType(_) if of(ty) == packed_type())
}

/// Whether it is Float or Double.
pub fn is_floating(ty: impl Branch<Shape = forms::TypeShape>) -> bool {
    matches!(of(ty).view(), FloatType | DoubleType)
}

/// Whether the values are ordered by their scalars and Strings alone.
pub fn can_rank(ty: impl Branch<Shape = forms::TypeShape>) -> bool {
    !exists!(of(ty), any { HandleType(_) | CollectionType(..) | NativeType(_) => true })
}

/// The type of the result of an op with this body, if it has one.
pub fn op_result<S: Branch<Shape = forms::StmtShape, Lang: Has<forms::TypeShape>>>(
    body: S,
) -> Option<TypeIn<S>> {
    collect!(of(body), any { stop Returning(ty, _) => ty }).pop().map(cast::<S::Lang, _>)
}

/// Whether the outermost form reads or makes mutable storage, or calls a function.
pub fn is_action(expr: impl Branch<Shape = forms::ExprShape>) -> bool {
    match of(expr).view() {
        Element(whole, _) | Length(whole) => matches!(of_expr(whole).view(), ArrayType(_)),
        Zero(ty) => matches!(ty.view(), ArrayType(_) | ObjectType | ContainerType(_)),
        // A container is never replaced.
        StateVar(_, ty) | FieldOf(.., ty) => !matches!(ty.view(), ContainerType(_)),
        Deref(..) | IsHeld(_) | NewArray(..) | NewHandle(..) => true,
        Invoke(..) | Construct(_) | CallMethod(..) | ReadLong | Entropy => true,
        _ => false,
    }
}

fn of_expr(expr: Expr) -> Type {
    match expr.view() {
        Bool(_) | Not(_) | Implies(..) | Member(..) | Exists(_) | Contains(..) | IsHeld(_)
        | IsAdmitted(_) | IsPresent(_) => bool_type(),
        Int(_) | Length(_) | TrailingZeros(_) | Matches(..) | CountBelow(..) => int_type(),
        Long(_) | Widen(_) | HashOf(_) | KeyedHash(..) | ReadLong | Entropy => long_type(),
        UnitCount(_) | UnitAt(..) => int_type(),
        Construct(_) => object_type(),
        CallMethod(.., ty) | FieldOf(.., ty) => ty,
        Float(_) => float_type(),
        Double(_) => double_type(),
        Str(_) => string_type(),
        Builtin(primitive, _) => primitive.result(),
        OnNumbers(NumberFunction::Average, _) => optional_type(double_type()),
        OnNumbers(_, operands) => of_expr(operands.get(0).unwrap_or_else(|| ill_typed(expr))),
        ListOf(elements) => {
            collection_type(Kind::List, of_expr(elements.get(0).unwrap_or_else(|| ill_typed(expr))))
        }
        Updated(same, _) | OrElse(_, same) | Descending(same) => of_expr(same),
        TryPrefix(_, xs) | TryArgBest(_, _, xs, _) => optional_type(element_type(of_expr(xs))),
        TryIndex(map, _) => match of_expr(map).view() {
            MapType(_, value) => optional_type(value),
            _ => ill_typed(expr),
        },
        GroupBy(_, xs, key) => map_type(of_expr(key), collection_type(Kind::Bag, element_type(of_expr(xs)))),
        Reach(_, xs, _) => collection_type(Kind::Set, element_type(of_expr(xs))),
        SortedRows(_, pairs) => {
            collection_type(Kind::List, of_expr(get_part(var("pair".into(), of_rows(pairs)), 1)))
        }
        Filled(value) => option_type(of_expr(value)),
        Contents(optional) => match of_expr(optional).view() {
            OptionType(held) => held,
            _ => ill_typed(expr),
        },
        Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div | BinOp::Rem, _, right) => of_expr(right),
        Binary(..) => bool_type(),
        Unwrapped(.., right) | NamedConstant(_, right) => of_expr(right),
        OnDict(op, operands) => {
            let dict = of_expr(operands.get(0).unwrap_or_else(|| ill_typed(expr)));
            match (op, dict.view()) {
                (DictOp::Has, _) => bool_type(),
                (DictOp::At, DictType(_, value)) => value,
                _ => dict,
            }
        }
        OnArray(ArrayOp::Bisect | ArrayOp::BisectAfter | ArrayOp::Find, _) => int_type(),
        OnArray(op, operands) => {
            let array = of_expr(operands.get(0).unwrap_or_else(|| ill_typed(expr)));
            match (op, array.view()) {
                (ArrayOp::Sum, _) => element_type(array),
                (ArrayOp::Sort, CollectionType(_, element)) => collection_type(Kind::List, element),
                _ => array,
            }
        }
        Var(_, ty) | StateVar(_, ty) | EnumCase(_, ty) | Zero(ty) | Deref(_, ty) | Coerce(_, ty) => ty,
        Call(.., ty)
        | CallExtern(.., ty)
        | CallOp(.., ty)
        | Invoke(.., ty)
        | NewArray(_, ty)
        | LastByKey(_, ty)
        | Convert(_, ty)
        | NewHandle(_, ty) => ty,
        KeysOf(_, ty)
        | Lookup(_, ty)
        | Members(_, ty)
        | Between(.., ty)
        | Walk(.., ty)
        | Only(_, ty)
        | Extreme(.., ty)
        | Peak(.., ty)
        | Nth(.., ty) => ty,
        At(_, same) | Negate(same) | Cond(_, same, _) | Let(.., same) | Slice(same, ..) | Join(same, _) => {
            of_expr(same)
        }
        Without(same, _)
        | Reversed(same)
        | Require(.., same)
        | Compute(_, same, _)
        | Take(same)
        | DictGet(.., same)
        | Bits(_, same, _)
        | Duplicate(same)
        | Admitted(same)
        | Pushed(same, _)
        | Extended(same, _)
        | Popped(same)
        | Replaced(same, ..) => of_expr(same),
        MakeTuple(parts) => tuple_type(parts.iter().map(of_expr)),
        MakeRecord(fields) => record_type(fields.iter().map(|field| {
            let FieldValue(name, value) = field.view();
            field_type(name, of_expr(value))
        })),
        GetPart(tuple, at) => match of_expr(tuple).view() {
            TupleType(parts) => parts.get(at as usize).unwrap_or_else(|| ill_typed(expr)),
            _ => ill_typed(expr),
        },
        GetField(record, name) => match of_expr(record).view() {
            RecordType(fields) => (fields.iter().map(FieldType::view))
                .find_map(|FieldType(field, ty)| (field == name).then_some(ty))
                .unwrap_or_else(|| ill_typed(expr)),
            _ => ill_typed(expr),
        },
        Index(collection, _) | Element(collection, _) | ArgBest(_, _, collection, _) => {
            let ty = of_expr(collection);
            match (expr.view(), ty.view()) {
                (Index(..), MapType(_, value)) => value,
                _ => element_type(ty),
            }
        }
        Sorted(_, collection) | SortedBy(_, collection, _) => {
            collection_type(Kind::List, element_type(of_expr(collection)))
        }
        Prefix(keyword, collection) => match keyword {
            Keyword::Len => int_type(),
            Keyword::Empty | Keyword::Exists | Keyword::All | Keyword::Any | Keyword::Unique => bool_type(),
            Keyword::Sum | Keyword::The | Keyword::Min | Keyword::Max => element_type(of_expr(collection)),
            Keyword::Distinct | Keyword::Reversed => of_expr(collection),
        },
        Comprehension(rows) => {
            collection_type(if only_lists(rows) { Kind::List } else { Kind::Bag }, of_rows(rows))
        }
        Collect(kind, rows) | Distinct(kind, rows) => collection_type(kind, of_rows(rows)),
        Sum(rows) | First(rows) => of_rows(rows),
        Best(_, pairs) => of_expr(get_part(var("pair".into(), of_rows(pairs)), 1)),
        Ident(_) | Apply(..) | EmptyLiteral | Method(..) | Matched(..) | Annotated(..) => ill_typed(expr),
    }
}

fn of_rows(rows: Rows) -> Type {
    match rows.view() {
        One(row) => of_expr(row),
        NoRows(ty) => ty,
        For(.., rest) | When(_, rest) | With(.., rest) | Both(_, rest) | Repeat(_, rest) => of_rows(rest),
    }
}

fn only_lists(rows: Rows) -> bool {
    match rows.view() {
        For(_, source, rest) => {
            matches!(of_expr(source).view(), CollectionType(Kind::List, _)) && only_lists(rest)
        }
        When(_, rest) => only_lists(rest),
        _ => true,
    }
}

fn ill_typed(node: impl std::fmt::Debug) -> ! {
    panic!("ill-typed IR: {node:?}")
}

/// Whether an expression is a Map.
pub fn is_map(expr: impl passmill_framework::Branch<Shape = forms::ExprShape>) -> bool {
    matches!(type_of(of(expr)).view(), MapType(..))
}
