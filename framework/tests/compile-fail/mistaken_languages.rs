#[path = "../it/arithmetic.rs"]
mod arithmetic;

mod removes_nothing {
    passmill_framework::language! { A extends crate::arithmetic::plain { Expr { - Neg } } }
}

mod adds_twice {
    passmill_framework::language! { B extends crate::arithmetic::plain { Expr { + Num(i64) } } }
}

mod removes_a_needed_sort {
    passmill_framework::language! { C extends crate::arithmetic::plain { - Param } }
}

mod misspells_a_sort {
    passmill_framework::language! { D { Expr { Zero, Next(Epxr) } } }
}

mod holds_a_string {
    passmill_framework::language! { E { Expr { Say(String) } } }
}

mod binds_nothing {
    passmill_framework::language! { F { Expr { Zero, Scope(in Expr) } } }
}

mod shares_a_name_with_its_sort {
    passmill_framework::language! { Expr { Expr { Zero } } }
}

mod has_one_constructor_for_two {
    passmill_framework::language! { G { Expr { IO, Io } } }
}

fn main() {}
