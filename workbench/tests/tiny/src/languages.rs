//! A language, and the same without its sugar.

pub mod source {
    use passmill_framework::{Name, Span, language, terminal};

    terminal! { pub enum Op { Add, Sub, Mul, Less } }

    language! { Source {
        Item { Define(def Name, bind [Name], in Expr) }
        Expr {
            At(Span, Expr), Num(i64), Truth(bool), Var(use Name), Neg(Expr), Prim(Op, Expr, Expr),
            If(Expr, Expr, Expr), Let(bind Name, Expr, in Expr), Call(use Name, [Expr]),
            Set(set Name, Expr), Then(Expr, Expr), While(Expr, Expr),
        }
    } }
}

pub mod plain {
    passmill_framework::language! { Plain extends super::source { Expr { - At, - Neg } } }
}
