//! A spec as it is written. Every expression is inside an `At`, which also keeps smart constructors
//! from simplifying what has not been checked.

use passmill_framework::{Name, Place, Text, language};

use crate::{Access, BinOp, End, Keyword, Kind, Mutation, smart};

language! { Surface {
    Item {
        /// The spec's name, doc comment, header code and footer code.
        Class(Name, Text, Text, Text),
        Alias(Name, Type),
        /// A handle type, and the type of its `val`.
        HandleDef(Name, Type),
        Extern(Name, [Param], Type, [Spelling]),
        State(Name, Type),
        Invariant(Name, Expr),
        Query(Name, Text, Access, bind [Param], in [Assumption], in Expr),
        Op(Name, Text, Access, bind [Param], in [Assumption], in Stmt),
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
    // A search for one form also enters those that are 64 positions away. In this order, the later forms
    // that passes search for are paired with ones that are gone by then, and not with the commonest.
    Expr {
        At(Place, Expr),
        Ident(use Name),
        Apply(Name, [Expr]),
        EmptyLiteral,
        Implies(Expr, Expr),
        Member(Expr, Expr),
        Comprehension(Rows),
        Prefix(Keyword, Expr),
        /// `argmin {x -> key} xs` is `ArgBest(Least, x, xs, key)`.
        ArgBest(End, bind Name, Expr, in Expr),
        /// Whether ascending, and the elements. It gives a List.
        Sorted(Expr, Expr),
        /// The default, out of range. As a place, a write out of range does nothing.
        Index(Expr, Expr),
        /// The bounds are clamped.
        Slice(Expr, Expr?, Expr?),
        Let(bind Name, Expr, in Expr) => smart::let_,
        Float(f32), Bool(bool), Int(i32),
        Binary(BinOp, Expr, Expr) => smart::binary,
        GetField(Expr, Name) => smart::get_field,
        GetPart(Expr, u32) => smart::get_part,
        MakeTuple([Expr]),
        Cond(Expr, Expr, Expr) => smart::cond,
        MakeRecord([FieldValue]),
        Str(Text), Long(i64),
        Negate(Expr) => smart::negate,
        Not(Expr) => smart::not,
    }
    FieldValue { FieldValue(Name, Expr) }
    Type {
        Named(Place, Name, [Type]),
        LongType, BoolType, FloatType,
        NativeType(Text),
        IntType, StringType,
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
        StmtAt(Place, Stmt),
        Block([Stmt]) => smart::block,
        /// The name stands for the value as it is now, whatever is written later.
        Bind(bind Name, Expr, in Stmt),
        If(Expr, Stmt, Stmt) => smart::if_,
        /// A place is a variable, state or `val`, or a part of a place. A write through null does nothing.
        Assign(Expr, Expr),
        Mutate(Mutation, Expr, Expr?),
    }
} }
