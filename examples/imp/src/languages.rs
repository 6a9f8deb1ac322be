//! Every language, from the source to the machine's.

use passmill_framework::terminal;

use self::Reg::*;

terminal! { pub enum Op { Add, Sub, Mul } }
terminal! { pub enum Cond { Lt, Le, Gt, Ge, Eq, Ne } }
terminal! { pub enum Reg { Rax, Rcx, Rdx, Rsi, Rdi, R8, R9, R10, R11, Rbx, Rbp, R12, R13, R14, R15, Rsp } }

/// Where the System V convention passes arguments.
pub const ARGUMENTS: [Reg; 6] = [Rdi, Rsi, Rdx, Rcx, R8, R9];
/// What a call may overwrite.
pub const CALLER_SAVED: [Reg; 9] = [Rax, R11, R10, R9, R8, Rcx, Rdx, Rsi, Rdi];
/// What a function must leave as it found it.
pub const CALLEE_SAVED: [Reg; 6] = [Rbx, Rbp, R12, R13, R14, R15];
/// What may hold a variable, the cheapest first.
pub const ALLOCATABLE: [Reg; 13] = [Rdi, Rsi, Rdx, Rcx, R8, R9, R10, Rbx, Rbp, R12, R13, R14, R15];

impl Cond {
    /// The condition that holds when this one does not.
    pub fn negated(self) -> Cond {
        match self {
            Cond::Lt => Cond::Ge,
            Cond::Le => Cond::Gt,
            Cond::Gt => Cond::Le,
            Cond::Ge => Cond::Lt,
            Cond::Eq => Cond::Ne,
            Cond::Ne => Cond::Eq,
        }
    }
}

/// As parsed. A function's name is a label, so no variable hides it.
pub mod source {
    use passmill_framework::{Name, Span, language};

    use super::{Cond, Op};

    language! { Source {
        Item { Define(def Label, params: bind [Name], body: in Expr) }
        Expr {
            Int(i64), Bool(bool), Var(use Name), Call(use Label, [Expr]),
            Neg(Expr), Arith(Op, Expr, Expr), Compare(Cond, Expr, Expr),
            Not(Expr), And(Expr, Expr), Or(Expr, Expr), If(Expr, Expr, Expr),
            Let(bind Name, Expr, in Expr), Set(set Name, Expr), Begin([Expr], Expr), While(Expr, Expr),
            At(Span, Expr),
        }
    } }
}

/// Well typed, so there is no more need of spans.
pub mod checked {
    passmill_framework::language! { Checked extends super::source { Expr { - At } } }
}

/// Every value is an integer: false is 0, true is 1, and `Set` and `While` give 0.
pub mod kernel {
    passmill_framework::language! { Kernel extends super::checked {
        Expr { - Bool, - Neg, - Not, - And, - Or }
    } }
}

/// A-normal form: every operand is an atom.
pub mod anf {
    passmill_framework::language! { Anf extends super::kernel {
        Atom { ~ Int(i64), ~ Var(use Name) }
        Expr { ..Atom, ~ Arith(Op, Atom, Atom), ~ Compare(Cond, Atom, Atom), ~ Call(use Label, [Atom]) }
    } }
}

/// Statements, labels and jumps. `Unless` jumps if its test is false.
pub mod flat {
    passmill_framework::language! { Flat extends super::anf {
        Item { - Define, Function(def Label, params: bind [Name], locals: bind [Name], rec [Stmt]) }
        Stmt {
            Assign(set Name, Expr), Return(Expr) -> !,
            Label(def Label), Goto(use Label) -> !, Unless(Expr, use Label),
        }
        Expr { - If, - Let, - Set, - Begin, - While }
    } }
}

/// x86-64 with variables. The destination comes last, and a call says how many arguments it has.
pub mod x86_vars {
    use passmill_framework::{Name, language};

    pub use super::Reg;
    use super::{Cond, Op};

    language! { X86Vars {
        Item { Function(def Label, locals: bind [Name], rec [Instr]) }
        Instr {
            Mov(Arg, Arg), Arith(Op, Arg, Arg), Cmp(Arg, Arg), SetRax(Cond),
            Label(def Label), Jump(use Label) -> !, JumpIf(Cond, use Label),
            Call(use Label, u8), TailCall(use Label, u8) -> !, Ret -> !,
        }
        Arg { ..Reg, Imm(i64), Var(use Name) }
    } }
}

/// Each variable has a home: a register, or a word of its function's frame.
pub mod x86_homes {
    passmill_framework::language! { X86Homes extends super::x86_vars {
        Item { - Function, Framed(def Label, slots: u32, rec [Instr]) }
        Arg { - Var, Slot(u32) }
    } }
}

/// Each function makes its own frame, and saves the registers that it must.
pub mod x86_frames {
    passmill_framework::language! { X86Frames extends super::x86_homes {
        Item { - Framed, Code(def Label, rec [Instr]) }
        Instr { Push(Reg), Pop(Reg) }
    } }
}

/// The same forms, with only the operands that the machine can encode. The interpreter checks that.
pub mod x86 {
    passmill_framework::language! { X86 extends super::x86_frames {} }
}
