//! A spec as it is written. Every expression is inside an `At`, which also keeps smart constructors
//! from simplifying what has not been checked.

use passmill_framework::{Name, Span, Text, language};

use crate::{Access, BinOp, End, Keyword, Kind, Mutation, smart};

language! { Surface {
    Item {
        Class(name: Name, doc: Text, header: Text, footer: Text),
        Alias(Name, Type),
        /// A handle type, and the type of its `val`.
        HandleDef(Name, Type),
        Extern(name: Name, params: [Param], result: Type, spellings: [Spelling]),
        State(Name, Type),
        Invariant(Name, Expr),
        Query(name: Name, doc: Text, access: Access, params: bind [Param], assumptions: in [Assumption], body: in Expr),
        Op(name: Name, doc: Text, access: Access, params: bind [Param], assumptions: in [Assumption], body: in Stmt),
    }
    Param { Param(bind Name, Type) }
    Assumption {
        /// A condition, after its text.
        Assume(Text, Expr),
    }
    Spelling {
        /// An extern's text for the named back end, or for all.
        Spelling(Name?, Text),
    }
    Expr {
        At(Span, Expr),
        Bool(bool), Int(i32), Long(i64), Float(f32), Str(Text), EmptyLiteral,
        Ident(use Name),
        Apply(Name, [Expr]),
        Let(bind Name, Expr, in Expr) => smart::let_,
        Cond(Expr, Expr, Expr) => smart::cond,
        Not(Expr) => smart::not,
        Negate(Expr) => smart::negate,
        Binary(BinOp, Expr, Expr) => smart::binary,
        Implies(Expr, Expr),
        MakeTuple([Expr]),
        GetPart(Expr, u32) => smart::get_part,
        MakeRecord([FieldValue]),
        GetField(Expr, Name) => smart::get_field,
        Comprehension(Rows),
        Member(element: Expr, collection: Expr),
        Prefix(Keyword, Expr),
        /// `argmin {x -> key} xs` is `ArgBest(Least, x, xs, key)`.
        ArgBest(End, bind Name, Expr, in Expr),
        /// It gives a List.
        Sorted(ascending: Expr, elements: Expr),
        /// The default, out of range. As a place, a write out of range does nothing.
        Index(Expr, Expr),
        /// The bounds are clamped.
        Slice(Expr, Expr?, Expr?),
    }
    FieldValue { FieldValue(Name, Expr) }
    Type {
        Named(Span, Name, [Type]),
        BoolType, IntType, LongType, FloatType, StringType,
        NativeType(Text),
        CollectionType(Kind, Type),
        EnumType([Name]),
        TupleType([Type]),
        RecordType([FieldType]),
    }
    FieldType { FieldType(Name, Type) }
    /// Elements in order, never stored: `[e | x <- xs, c]` is `For(x, xs, When(c, One(e)))`.
    Rows {
        One(Expr),
        For(bind Name, Expr, in Rows) => smart::for_,
        When(Expr, Rows) => smart::when,
    }
    Stmt {
        StmtAt(Span, Stmt),
        Block([Stmt]) => smart::block,
        /// The name stands for the value as it is now, whatever is written later.
        Bind(bind Name, Expr, in Stmt),
        If(Expr, Stmt, Stmt) => smart::if_,
        /// A place is a variable, state or `val`, or a part of a place. A write through null does nothing.
        Assign(Expr, Expr),
        Mutate(Mutation, Expr, Expr?),
    }
} }
