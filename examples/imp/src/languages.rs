//! Every language, from the source to the machine's.

use passmill_framework::terminal;

use self::Reg::*;

terminal! { pub enum Op { Add as "+" left 5, Sub as "-" left 5, Mul as "*" left 6 } }
terminal! {
    pub enum Cond {
        Lt as "<" nonassoc 4, Le as "<=" nonassoc 4, Gt as ">" nonassoc 4, Ge as ">=" nonassoc 4,
        Eq as "==" nonassoc 4, Ne as "!=" nonassoc 4,
    }
}
terminal! {
    pub enum Reg {
        Rax as "%rax", Rcx as "%rcx", Rdx as "%rdx", Rsi as "%rsi", Rdi as "%rdi", R8 as "%r8", R9 as "%r9",
        R10 as "%r10", R11 as "%r11", Rbx as "%rbx", Rbp as "%rbp", R12 as "%r12", R13 as "%r13",
        R14 as "%r14", R15 as "%r15", Rsp as "%rsp",
    }
}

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
        Item { Define(def Label, params: bind [Name], body: in Expr) as "fn {0}({params}) {body:block}" }
        Expr {
            Int(i64) as "{0}", Bool(bool) as "{0}", Var(use Name) as "{0}",
            Call(use Label, [Expr]) as "{0}({1})",
            Neg(Expr) as "-{0}" nonassoc 7,
            Arith(Op, Expr, Expr) as "{1} {0} {2}" by 0,
            Compare(Cond, Expr, Expr) as "{1} {0} {2}" by 0,
            Not(Expr) as "not {0}" right 7,
            And(Expr, Expr) as "{0} and {1}" left 3,
            Or(Expr, Expr) as "{0} or {1}" left 2,
            If(Expr, Expr, Expr) as "if {0} {1:block} else {2:block}",
            If(test @ (Let(..) | Begin(..)), yes, no) as "if {test:block} {yes:block} else {no:block}",
            If(test, yes, no @ If(..)) as "if {test} {yes:block} else {no}",
            Let(bind Name, Expr, in Expr) as "let {0} = {1};\n{2}",
            Let(x, value @ (Let(..) | Begin(..)), body) as "let {x} = {value:block};\n{body}",
            Set(set Name, Expr) as "{0} = {1}" right 1,
            Set(x, value @ (Let(..) | Begin(..))) as "{x} = {value:block}" right 1,
            Begin([Expr], Expr) as "{?{0:;\n};\n}{1}",
            While(Expr, Expr) as "while {0} {1:block}",
            While(test @ (Let(..) | Begin(..)), body) as "while {test:block} {body:block}",
            At(Span, Expr) as "{1}",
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
        Item {
            - Define,
            Function(def Label, params: bind [Name], locals: bind [Name], rec [Stmt])
                as "fn {0}({params}){? with {locals}} {3:block}",
        }
        Stmt {
            Assign(set Name, Expr) as "{0} = {1}",
            Return(Expr) -> ! as "return {0}",
            Label(def Label) as "\n{0}:",
            Goto(use Label) -> ! as "goto {0}",
            Unless(Expr, use Label) as "unless {0} goto {1}",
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
        Item { Function(def Label, locals: bind [Name], rec [Instr]) as "{0}{? with {locals}} {2:block}" }
        Instr {
            Mov(Arg, Arg) as "movq {0}, {1}",
            Arith(Op, Arg, Arg) as "{0} {1}, {2}",
            Arith(Add, a, b) as "addq {a}, {b}",
            Arith(Sub, a, b) as "subq {a}, {b}",
            Arith(Mul, a, b) as "imulq {a}, {b}",
            Cmp(Arg, Arg) as "cmpq {0}, {1}",
            SetRax(Cond) as "set %rax if {0}",
            Label(def Label) as "\n{0}:",
            Jump(use Label) -> ! as "jmp {0}",
            JumpIf(Cond, use Label) as "jmp {1} if {0}",
            Call(use Label, u8) as "call {0}",
            TailCall(use Label, u8) -> ! as "tailcall {0}",
            Ret -> ! as "ret",
        }
        Arg { ..Reg as "{0}", Imm(i64) as "${0}", Var(use Name) as "{0}" }
    } }
}

/// Each variable has a home: a register, or a word of its function's frame.
pub mod x86_homes {
    passmill_framework::language! { X86Homes extends super::x86_vars {
        Item { - Function, Framed(def Label, slots: u32, rec [Instr]) as "{0} with {slots} slots {2:block}" }
        Arg { - Var, Slot(u32) as "slot[{0}]" }
    } }
}

/// Each function makes its own frame, and saves the registers that it must.
pub mod x86_frames {
    passmill_framework::language! { X86Frames extends super::x86_homes {
        Item { - Framed, Code(def Label, rec [Instr]) as "{0} {1:block}" }
        Instr { Push(Reg) as "pushq {0}", Pop(Reg) as "popq {0}" }
    } }
}

/// The same forms, with only the operands that the machine can encode. The interpreter checks that.
pub mod x86 {
    passmill_framework::language! { X86 extends super::x86_frames {} }
}
