//! No sugar: every collection is built from `Rows` or consumed as `Rows`, and a `Call` is only
//! of a private query, for a part of another query's answer.
//! `len xs` is a `Sum` of ones, and `x in xs` an `Exists`.

use passmill_framework::language;

use crate::smart::Smart;
use crate::typed;

language! { Kernel extends typed {
    Item {
        /// While this state has that type, it is a Map: no two of its pairs ever have one first part.
        + IsMap(Name, Type) as "map {0}: {1}",
    }
    Type { - MapType }
    Expr {
        - At, - Implies, - Member, - Comprehension, - Prefix, - ArgBest, - Coerce, - Join,
        - ListOf, - Updated, - OnNumbers, - OrElse, - TryPrefix, - TryArgBest, - TryIndex, - SortedBy, - Descending,
        - GroupBy, - CallOp,
        /// The rows of a Set are known to differ.
        + Collect(Kind, Rows) as "{0}[{1}]" => Smart::collect,
        /// Each row that equals none before it.
        + Distinct(Kind, Rows) as "{0}[distinct {1}]",
        + Sum(Rows) as "sum({0})" => Smart::only_row,
        + Exists(Rows) as "exists({0})" => Smart::exists,
        /// The default, if there is none.
        + First(Rows) as "first({0})" => Smart::only_row,
        /// Of pairs (key, value), the value of the first with the best key; the default, if there is none.
        + Best(End, Rows) as "arg{0}({1})",
        /// Of pairs (key, value), the List of the values, from one end of the keys. Ties keep their order.
        + SortedRows(End, Rows) as "sorted({1}, from {0})",
        + Reversed(Expr) as "reversed({0})",
        /// Unless the test holds, ends the call with the message; else the last operand. It is only
        /// ever around the whole body of a query.
        + Require(Expr, Text, Expr) as "require {0} else {1} in\n{2}" right 1,
    }
    Rows {
        /// No rows of that type.
        + NoRows(Type) as "nothing",
        + Both(Rows, Rows) as "{0};\n{1}" right 1 => Smart::both,
        + With(bind Name, Expr, in Rows) as "let {0} = {1} {2}" right 2 => Smart::with,
    }
    Stmt {
        - StmtAt, - Mutate, - Continue,
        /// Adds an occurrence to an lvalue, at the back. A Set is known to lack it.
        + Insert(Expr, Expr) as "{0}.add({1});" left 11,
        + InsertFront(Expr, Expr) as "{0}.add_front({1});" left 11,
        /// Removes the first occurrence from an lvalue, if it has one.
        + Delete(Expr, Expr) as "{0}.remove({1});" left 11,
        /// Each does nothing to an empty List.
        + DeleteFront(Expr) as "{0}.remove_front();" left 11,
        + DeleteBack(Expr) as "{0}.remove_back();" left 11,
        /// A variable that can be assigned.
        + Declare(bind Name, Expr, in Stmt) as "var {0} = {1};\n{2}",
        + Labelled(Name, Stmt) as "{0}: {1:block}",
        /// Leaves the `Labelled` of that name.
        + Exit(Name) as "break {0};",
        /// Ends the call with a message.
        + Fail(Text) as "fail {0};",
    }
} }
