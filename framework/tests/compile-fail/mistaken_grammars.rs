use passmill_framework::language;

mod base {
    use passmill_framework::Name;
    super::language! { Base {
        Stmt { Call(Expr), Seq([Stmt]) }
        Expr { ..Atom, Call(Expr), Let(bind Name, Expr, in Expr) }
        Atom { Num(i32), Var(use Name) }
    } }
}

language! { UnmarkedAssignment extends base { Stmt { Set(Name, Expr) } } }
language! { AssignsNoName extends base { Stmt { Set(set Expr, Expr) } } }
language! { UsesNoName extends base { Stmt { Get(use i32) } } }
language! { DefinesNoName extends base { Stmt { Fun(def i32) } } }
language! { UnknownMark extends base { Stmt { Goto(jump Label) } } }
language! { MarkWithinList extends base { Stmt { Fun([bind Name], in Expr) } } }
language! { RecursiveName extends base { Stmt { Fix(rec Name, Expr) } } }
language! { BindsWholeTuple extends base { Stmt { With(bind [(Name, Expr)], in Stmt) } } }
language! { SeesItsOwnNames extends base { Stmt { With(in [(bind Name, Expr)]) } } }
language! { ScopeInTuple extends base { Stmt { Match([(bind Name, in Stmt)]) } } }
language! { UseInScopedTuple extends base { Stmt { Loop(bind Label, in [(i32, use Label)]) } } }
language! { LongTuple extends base { Stmt { Many((u8, u8, u8, u8, u8)) } } }
language! { NamedPart extends base { Stmt { Pair((left: u8, u8)) } } }
language! { NamedTwice extends base { Stmt { If(test: Expr, test: Stmt) } } }
language! { Braces extends base { Stmt { If { test: Expr } } } }
language! { GivesAType extends base { Stmt { Halt -> Expr } } }
language! { RefinesNothing extends base { Expr { ~ Add(Atom, Atom) } } }
language! { RefinesEither extends base { Atom { ~ Call(Atom) } } }
language! { RefinesWhatIsRemoved extends base { Expr { - Call, ~ Call(Atom) } } }
language! { IncludesItself extends base { Atom { ..Expr } } }
language! { IncludesTwice extends base { Expr { ..Atom } } }
language! { IncludesAClash extends base { Stmt { ..Expr } } }
language! { AddsAClash extends base { Expr { Num(i64) } } }
language! { IncludesWhatIsGone extends base { - Atom, Stmt { ..Atom } } }
language! { Excludes extends base { Expr { - ..Atom } } }
language! { HidesATerminal extends base { Name { Anonymous } } }
language! { NoScope extends base { Expr { Fun(bind Name, Expr) } } }
language! { LosesNames extends base { Pat { One(bind Name), Many([Pat]) } Expr { Case(bind Pat, in Expr) } } }
language! { TooWide extends base { Stmt { Wide(u8, u8, u8, u8, u8, u8, u8, u8, u8) } } }
language! { BindsNoName extends base { Stmt { With(bind i32, in Expr) } } }
language! { ScopesNoSort extends base { Stmt { With(bind Name, in i32) } } }
language! { Empty {} }
language! { Inherits from base {} }
language! { RemovesNoSort extends base { - Pat } }

mod without_seq {
    super::language! { WithoutSeq extends super::base { Stmt { - Seq } } }
}
mod another_seq {
    super::language! { AnotherSeq extends super::without_seq { Stmt { Seq(Stmt, Stmt) } } }
}
language! { RestoresBoth restores another_seq {} }

fn main() {}
