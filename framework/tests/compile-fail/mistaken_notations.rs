use passmill_framework::language;

mod base {
    use passmill_framework::{Name, language, terminal};
    terminal! { pub enum Op { Add as "+" left 1, Sub } }
    language! { Base { E { Num(i32), Var(Name), Bin(Op, E, E), Call(E, [E]) } } }
}

language! { UnknownField { E { Neg(operand: E) as "-{opernd}" } } }
language! { PastTheEnd { E { Neg(E) as "-{1}" } } }
language! { OpenHole { E { Neg(E) as "-{0" } } }
language! { StrayBrace { E { Neg(E) as "{{{0}}" } } }
language! { OpenGroup { E { Return(E?) as "return{? {0}" } } }
language! { EmptyGroup { E { Return(E?) as "return{? it}" } } }
language! { NeverEmpty { E { Num(i32) as "n{?{0}}" } } }
language! { UnknownStyle { E { Do(E) as "do {0:blok}" } } }
language! { WrongStyle { E { Do(E) as "do {0:comment}" } } }
language! { NoList { E { Do(E) as "do {0:; }" } } }
language! { NoTuples { E { Do([E]) as "do {0:; : = }" } } }
language! { UnknownWord { E { Neg(E) as "-{0}" prefix 1 } } }
language! { NoLevel { E { Neg(E) as "-{0}" right } } }
language! { HighLevel { E { Neg(E) as "-{0}" right 256 } } }
language! { Closed { E { Neg(E) as "neg({0})" right 1 } } }
language! { ByNothing { E { Neg(E) as "-{0}" by } } }
language! { ByUnknown { E { Neg(E) as "-{0}" by op } } }
language! { ByNode { E { Neg(E) as "-{0}" by 0 } } }
language! { IncludedSort { E { ..A as "{0}" } A { Nil } } }
language! { UnknownForm extends base { E { Neg(e) as "-{e}" } } }
language! { FewFields extends base { E { Call(f) as "{f}()" } } }
language! { UnknownInnerForm extends base { E { Call(Nmu(n), _) as "{n}" } } }
language! { Misfit extends base { E { Call([f], _) as "{f}" } } }
language! { Twice extends base { E { Call(f, [f]) as "{f}" } } }
language! { Unshown extends base { E { Call(f, arguments) as "{f}()" } } }
language! { NameInChoice extends base { E { Call(Num(n) | Var(_), _) as "{n}" } } }
language! { Unreachable extends base { E { Call(f, _) as "{f}(..)", Call(f, []) as "{f}()" } } }

mod unknown_case {
    passmill_framework::language! { L extends super::base { E { Bin(Mul, a, b) as "{a} * {b}" } } }
}

mod wrong_literal {
    passmill_framework::language! { L extends super::base { E { Num(true) as "yes" } } }
}

mod no_precedence {
    passmill_framework::language! { L extends super::base { E { Bin(op, a, b) as "{a} {op} {b}" by op } } }
}

passmill_framework::terminal! { enum Sign { Minus as "-" lft 1 } }

fn main() {}
