//! A spec as it is written. Every expression is inside an `At`, which also keeps smart constructors
//! from simplifying what has not been checked.

use passmill_framework::{Name, Span, Text, language};

use crate::smart::Smart;
use crate::{Access, BinOp, End, Growth, Keyword, Kind, Mutation};

language! { Surface {
    Item {
        Class(name: Name, doc: Text, header: Text, footer: Text)
            as "{doc:comment}class {name}{? header {header}}{? footer {footer}}",
        Alias(Name, Type) as "type {0} = {1}",
        Alias(name, ty @ (EnumType(_) | TupleType(_) | RecordType(_))) as "type {name} = {ty:named}",
        /// A handle type, and the type of its `val`.
        HandleDef(Name, Type) as "handletype {0} = {1}",
        Extern(name: Name, params: [Param], result: Type, spellings: [Spelling])
            as "extern {name}({params}): {result} = {spellings}",
        State(Name, Type) as "state {0}: {1}",
        Invariant(Name, Expr) as "invariant {0}: {1};",
        Query(name: Name, doc: Text, access: Access, params: bind [Param], assumptions: in [Assumption], body: in Expr)
            as "{doc:comment}{?{access} }query {name}({params}) {{\n    {assumptions:\n}\n    {body}\n}}",
        Op(name: Name, doc: Text, access: Access, params: bind [Param], assumptions: in [Assumption], body: in Stmt)
            as "{doc:comment}{?{access} }op {name}({params}) {{\n    {assumptions:\n}\n    {body}\n}}",
        Const(Name, Expr) as "const {0} = {1}",
        /// The most that a method may cost.
        CostLimit(method: Name, line: Span, most: Growth) as "{method} costs {most}",
    }
    Param { Param(bind Name, Type) as "{0}: {1}" }
    Assumption {
        /// A condition, after its text.
        Assume(Text, Expr) as "assume {1};",
    }
    Spelling {
        /// An extern's text for the named back end, or for all.
        Spelling(Name?, Text) as "{?{0} }{1}",
    }
    Expr {
        At(Span, Expr) as "{1}",
        Bool(bool) as "{0}", Int(i32) as "{0}", Long(i64) as "{0}L", Float(f32) as "{0}f",
        Double(f64) as "{0}d",
        Str(Text) as "{0}", EmptyLiteral as "[]",
        Ident(use Name) as "{0}",
        Apply(Name, [Expr]) as "{0}({1})",
        Let(bind Name, Expr, in Expr) as "let {0} = {1} in\n{2}" right 1 => Smart::let_,
        Cond(Expr, Expr, Expr) as "{0} ? {1} : {2}" right 2 => Smart::cond,
        Cond(test, yes, no @ Cond(..)) as "{test} ? {yes} :\n{no}" right 2,
        Not(Expr) as "not {0}" right 10 => Smart::not,
        Negate(Expr) as "-{0}" nonassoc 10 => Smart::negate,
        Binary(BinOp, Expr, Expr) as "{1} {0} {2}" by 0 => Smart::binary,
        Implies(Expr, Expr) as "{0} => {1}" nonassoc 2,
        MakeTuple([Expr]) as "({0})",
        MakeTuple([only]) as "({only},)",
        GetPart(Expr, u32) as "{0}.{1}" left 11 => Smart::get_part,
        MakeRecord([FieldValue]) as "{{ {0} }}",
        GetField(Expr, Name) as "{0}.{1}" left 11 => Smart::get_field,
        Comprehension(Rows) as "[{0}]",
        Comprehension(One(element)) as "[{element}]",
        Member(element: Expr, collection: Expr) as "{element} in {collection}" nonassoc 9,
        Prefix(Keyword, Expr) as "{0} {1}" right 10,
        /// `argmin {x -> key} xs` is `ArgBest(Least, x, xs, key)`.
        ArgBest(End, bind Name, Expr, in Expr) as "arg{0}({2}, {1} -> {3})",
        /// It gives a List.
        Sorted(ascending: Expr, elements: Expr) as "sorted({ascending}, {elements})",
        /// The default, out of range. As an lvalue, a write out of range does nothing.
        Index(Expr, Expr) as "{0}[{1}]" left 11,
        /// The bounds are clamped.
        Slice(Expr, Expr?, Expr?) as "{0}[{1}:{2}]" left 11,
        /// A List of two or more.
        ListOf([Expr]) as "[{0}]",
        /// The record, with other values in those fields.
        Updated(Expr, [FieldValue]) as "{{ {0} with {1} }}",
        /// The first operand's value if it has one, and else the second, which is lazy. That may be optional too.
        OrElse(Expr, Expr) as "{0} ?? {1}" right 6,
        /// `min?`, `max?` or `the?`.
        TryPrefix(Keyword, Expr) as "{0}? {1}" right 10,
        TryArgBest(End, bind Name, Expr, in Expr) as "arg{0}?({2}, {1} -> {3})",
        /// Ties keep their order.
        SortedBy(bind Name, Expr, in Expr) as "sorted({1}, {0} -> {2})",
        /// A key, or a part of a key's tuple, that has the opposite order.
        Descending(Expr) as "desc {0}" right 10,
        GroupBy(bind Name, Expr, in Expr) as "group({1}, {0} -> {2})",
        /// The Set of the elements, and of all that the last operand leads to from them.
        Reach(bind Name, Expr, in Expr) as "reach({1}, {0} -> {2})",
        Method(Expr, Name, [Expr]) as "{0}.{1}({2})" left 11,
        /// What a pattern takes from a tuple, which must have that many parts.
        Matched(tuple: Expr, at: u32, count: u32) as "{tuple}.{at}" left 11,
        Annotated(Expr, Type) as "({0}: {1})",
    }
    FieldValue { FieldValue(Name, Expr) as "{0}: {1}" }
    Type {
        Named(Span, Name, [Type]) as "{1}{?<{2}>}",
        BoolType as "Bool", IntType as "Int", LongType as "Long", FloatType as "Float",
        DoubleType as "Double", StringType as "String",
        NativeType(Text) as "Native {0}",
        CollectionType(Kind, Type) as "{0}<{1}>",
        EnumType([Name]) as "enum {{ {0} }}",
        TupleType([Type]) as "({0})",
        RecordType([FieldType]) as "{{ {0} }}",
        RecordType([FieldType("is present", _), FieldType(_, held)]) as "{held}?",
    }
    FieldType { FieldType(Name, Type) as "{0}: {1}" }
    /// Elements in order, never stored: `[e | x <- xs, c]` is `For(x, xs, When(c, One(e)))`.
    Rows {
        One(Expr) as "yield {0}" right 2,
        For(bind Name, Expr, in Rows) as "for {0} in {1} {2}" right 2 => Smart::for_,
        When(Expr, Rows) as "if {0} {1}" right 2 => Smart::when,
    }
    Stmt {
        StmtAt(Span, Stmt) as "{1}",
        Block([Stmt]) as "{0:\n}" => Smart::block,
        /// The name stands for the value as it is now, whatever is written later.
        Bind(bind Name, Expr, in Stmt) as "let {0} = {1};\n{2}",
        If(Expr, Stmt, Stmt) as "if {0} {1:block}{? else {2:block}}" => Smart::if_,
        If(test, yes, no @ If(..)) as "if {test} {yes:block} else {no}",
        /// An lvalue is a variable, state or `val`, or a part of an lvalue. A write through null does nothing.
        Assign(Expr, Expr) as "{0} = {1};",
        Mutate(Mutation, Expr, Expr?) as "{1}.{0}({2});" left 11,
        IfLet(bind Name, Expr, in Stmt, Stmt) as "if let {0} = {1} {2:block}{? else {3:block}}",
        /// Runs over the collection as it was at the start.
        ForEach(bind Name, Expr, in Stmt) as "for {0} in {1} {2:block}" => Smart::for_each,
        While(Expr, Stmt) as "while {0} {1:block}",
        /// Leaves the innermost loop.
        Break as "break;",
        Continue as "continue;",
        Return(Expr?) as "return{? {0}};",
        /// The statements of an op that has a result. They end in a `Return` of that type.
        Returning(Type, Stmt) as "returning {0} {1:block}",
        /// Makes a call, and drops its result.
        Perform(Expr) as "{0};",
    }
} }
