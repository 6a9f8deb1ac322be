//! No sugar: every collection is built from `Rows` or consumed as `Rows`, and a `Call` is only
//! of a private query, for a part of another query's answer.
//! `len xs` is a `Sum` of ones, and `x in xs` an `Exists`.

use passmill_framework::language;

use crate::{smart, typed};

language! { Kernel extends typed {
    Type { - MapType }
    Expr {
        - At, - Implies, - Member, - Comprehension, - Prefix, - ArgBest, - Coerce, - Join,
        /// The rows of a Set are known to differ.
        + Collect(Kind, Rows) => smart::collect,
        /// Each row that equals none before it.
        + Distinct(Kind, Rows),
        + Sum(Rows) => smart::only_row,
        + Exists(Rows) => smart::exists,
        /// The default, if there is none.
        + First(Rows) => smart::only_row,
        /// Of pairs (key, value), the value of the first with the best key; the default, if there is none.
        + Best(End, Rows),
        + Reversed(Expr),
        /// Unless the test holds, ends the call with the message; else the last operand. It is only
        /// ever around the whole body of a query.
        + Require(Expr, Text, Expr),
        /// Of a client's pairs, in their order, the last with each key, as a collection of the type.
        + LastByKey(Expr, Type),
    }
    Rows {
        /// No rows of that type.
        + NoRows(Type),
        + Both(Rows, Rows) => smart::both,
        + With(bind Name, Expr, in Rows) => smart::with,
    }
    Stmt {
        - StmtAt, - Mutate,
        /// Adds an occurrence to a place, at the back. A Set is known to lack it.
        + Insert(Expr, Expr),
        + InsertFront(Expr, Expr),
        /// Removes the first occurrence from a place, if it has one.
        + Delete(Expr, Expr),
        /// Each does nothing to an empty List.
        + DeleteFront(Expr),
        + DeleteBack(Expr),
        /// Runs over the collection as it was at the start.
        + ForEach(bind Name, Expr, in Stmt) => smart::for_each,
        /// Ends the call with a message.
        + Fail(Text),
    }
} }
