//! The language in which containers are written. `docs/containers.md` describes it.

use passmill_framework::{Name, Span, Text, language, terminal};
use passmill_ir::{BinOp, BitOp};

terminal! {
    pub enum ParameterKind { Type, Flag, Number }
}

terminal! {
    /// The first three are functions that are pure, that read and that write. The others are expanded where they are used.
    pub enum RoutineKind { Fn, Query, Op, Macro, Iterator }
}

terminal! {
    /// How one template holds another.
    pub enum Nesting {
        /// As a field whose type is a container, which is made once for all that use it with the same arguments.
        Uses,
        /// As more of its own members, with cells in its own slots.
        Part,
        /// Likewise, with cells in slots of their own.
        Column,
    }
}

language! { Syntax {
    /// A value or a type.
    Term {
        IntLiteral(i32),
        LongLiteral(i64),
        Word(plain Name),
        Dot(Term, plain Name),
        DotPart(Term, u32),
        Subscript(Term, Term),
        Apply(Term, [Term]),
        Opposite(Term),
        Negative(Term),
        /// Logic, a comparison, or arithmetic that wraps.
        Infix(BinOp, Term, Term),
        /// Arithmetic that must not overflow.
        Exact(BinOp, Term, Term),
        Bitwise(BitOp, Term, Term),
        Choice(Term, Term, Term),
        Tuple([Term]),
        Record([Named]),
    }
    Named { Named(plain Name, Term) }
    Step {
        Located(Span, Step),
        Steps([Step]),
        Local(name: plain Name, is_assignable: bool, value: Term, scope: Step),
        Fork(Term, Step, Step),
        Repeat(Term, Step),
        Count(plain Name, Term, Term, Step),
        /// Runs over what an iterator yields, or over a collection.
        Visit([Variable], Term, Step),
        Leave,
        Give(Term?),
        Emit([Term]),
        Store(Term, Term),
        Run(Term),
    }
    Variable { Variable(plain Name, Term?) }
    Definition { Definition(name: plain Name, doc: Text, span: Span, condition: Term, meaning: Meaning) }
    Meaning {
        StateField(Term),
        CellField(Term),
        Constant(Term),
        Static(Term),
        Nested(Nesting, plain Name, [Named]),
        Routine(kind: RoutineKind, variables: [Variable], results: [Term], body: Body),
    }
    Body { Required, Formula(Term), Procedure(Step) }
    Heading {
        Heading(name: plain Name, doc: Text, span: Span, purpose: Purpose, requirements: [Requirement]),
    }
    Purpose { Interface([Parameter]), Standalone([Parameter]), Implements(plain Name) }
    Parameter { Parameter(plain Name, ParameterKind) }
    Requirement { Requirement(Span, Term) }
} }
