//! Takes statements. Leaves instructions on variables, whose operands may be of any kind.

use passmill_framework::{List, Name, cases, pass};

use crate::languages::{ARGUMENTS, Cond, Reg::Rax, flat, x86_vars, x86_vars::*};

fn arg(atom: flat::Atom) -> Arg {
    cases!(atom, flat { Int(n) => imm(n), Var(x) => var(x) })
}

fn calling(f: Name, arguments: List<flat::Atom>, call: fn(Name, u8) -> Instr) -> Vec<Instr> {
    let moves = arguments.iter().zip(ARGUMENTS).map(|(a, register)| mov(arg(a), register));
    moves.chain([call(f, arguments.len() as u8)]).collect()
}

fn compute(e: flat::Expr, to: Arg) -> Vec<Instr> {
    cases!(e, flat {
        Atom(a) => vec![mov(arg(a), to)],
        Arith(op, a, b) if arg(b) == to => vec![mov(arg(a), Rax), arith(op, to, Rax), mov(Rax, to)],
        Arith(op, a, b) => vec![mov(arg(a), to), arith(op, arg(b), to)],
        Compare(cond, a, b) => vec![cmp(arg(b), arg(a)), set_rax(cond), mov(Rax, to)],
        Call(f, arguments) => [calling(f, arguments, call), vec![mov(Rax, to)]].concat(),
    })
}

pass! {
    /// Chooses instructions, and passes arguments in registers.
    pub fn select_instructions: flat -> x86_vars, Stmt -> [Instr] {
        let in_rax = |e| compute(e, Rax.into()).into_iter();
        Function(f, params, locals, code) => {
            let moves = params.iter().zip(ARGUMENTS).map(|(x, register)| mov(register, var(x)));
            function(f, params.iter().chain(locals), moves.chain(code))
        }
        before Assign(x, e) => compute(e, var(x)),
        before Return(Call(f, arguments)) => calling(f, arguments, tail_call),
        before Return(e) => in_rax(e).chain([ret()]),
        before Unless(Compare(cond, a, b), other) => [cmp(arg(b), arg(a)), jump_if(cond.negated(), other)],
        before Unless(e, other) => in_rax(e).chain([cmp(imm(0), Rax), jump_if(Cond::Eq, other)]),
        Goto(target) => jump(target),
        Label(name) => label(name),
    }
}
