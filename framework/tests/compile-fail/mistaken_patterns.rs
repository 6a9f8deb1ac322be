use passmill_framework::{cases, collect, rewrite};

mod calc {
    use passmill_framework::{Name, language};
    language! { Calc {
        Stmt { Call([Expr]), Return(Expr?), Loop(Stmt) }
        Expr { Num(i32), Call([Expr]), If(test: Expr, yes: Expr), Let([(bind Name, Expr)], in Expr) }
    } }
}

fn unknown(e: calc::Expr) {
    collect!(e, calc { If(Nmu(_), _) => () });
    collect!(e, calc { If(Return(_), _) => () });
    collect!(e, calc { Call(_) => () });
    collect!(e, calc { Stmt::Num(_) => () });
    collect!(e, calc { If { tset, .. } => () });
}

fn misshapen(e: calc::Expr) {
    collect!(e, calc { If(Num(), _) => () });
    collect!(e, calc { If { test } => () });
    collect!(e, calc { If { test: _, 0: _, .. } => () });
    collect!(e, calc { If(0, _) => () });
    collect!(e, calc { If((a, ty), _) => () });
    collect!(e, calc { Let(Num(_), _) => () });
    collect!(e, calc { Let([(x, _, _)], _) => () });
    collect!(e, calc { Let([("x" | 1, _)], _) => () });
    collect!(e, calc { Return(Num(_)) => () });
    collect!(e, calc { Expr(a, b) => () });
    collect!(e, calc { Loop(Return(Some(If(x, x) | If(x, _)))) => () });
    collect!(e, calc { [a, b] => () });
}

fn misplaced(e: calc::Expr) {
    collect!(e, calc { Expr(e) as Stmt => () });
    collect!(e, calc { let one = 1; Num(_) => one });
    rewrite!(e, calc { whole @ If(..) => whole });
    rewrite!(e, calc { If(a, b) => [a, b] });
    cases!(e, calc { before Num(_) => () });
    cases!(e, calc { Num(_) => (), Return(_) => () });
    cases!(e, calc { Call(_) => (), _ => () });
    cases!(e, calc::Atom { _ => () });
}

fn ill_typed(e: calc::Expr) {
    collect!(e, calc { If(x, Num(x)) => () });
}

fn incomplete(e: calc::Expr) {
    cases!(e, calc { Num(_) | Call(_) | Let(..) => (), If(Num(_) | Call(_) | If(..), _) => () });
}

fn main() {}
