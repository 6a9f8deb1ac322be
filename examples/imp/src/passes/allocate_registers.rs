//! Takes instructions on variables. Leaves each variable in the first register that is free wherever it is
//! live, or else in a slot. The short-lived choose first. `rax` and `r11` stay free, for scratch.

use passmill_framework::flow::{BitSet, Graph};
use passmill_framework::{List, Map, Name, cases, pass};

use crate::languages::x86_vars::{self, Arg, Instr, var};
use crate::languages::{ALLOCATABLE, ARGUMENTS, CALLER_SAVED, Reg, x86_homes};

/// What an instruction reads, and what it writes, scratch aside.
fn effects(instr: Instr) -> [Vec<Arg>; 2] {
    let all = |registers: &[Reg]| registers.iter().copied().map(Arg::from).collect();
    cases!(instr, x86_vars {
        Mov(from, to) => [vec![from], vec![to]],
        Arith(_, from, to) => [vec![from, to], vec![to]],
        Cmp(a, b) => [vec![a, b], vec![]],
        Call(_, count) | TailCall(_, count) => [all(&ARGUMENTS[..count.into()]), all(&CALLER_SAVED)],
        SetRax(_) | Ret | Label(_) | Jump(_) | JumpIf(..) => [vec![], vec![]],
    })
    .map(|args| args.into_iter().filter(|arg: &Arg| !matches!(arg.view(), x86_vars::Imm(_))).collect())
}

fn allocate(mut variables: Vec<Name>, code: List<Instr>) -> (Map<Name, x86_homes::Arg>, u32) {
    let ranges = Graph::new(code).live_ranges(|step| step.get().map(effects).unwrap_or_default());
    let live = |arg: Arg| ranges.get(&arg).into_iter().flatten().cloned();
    let mut registers = ALLOCATABLE.map(|it| (it, BitSet::from_iter(live(it.into()).flatten())));
    registers.iter_mut().for_each(|(_, busy)| busy.grow(code.len()));
    variables.sort_by_cached_key(|&x| live(var(x)).map(|steps| steps.len()).sum::<usize>());
    let mut slots = 0..;
    let mut home = |x| {
        let is_free = |busy: &BitSet| !live(var(x)).any(|steps| busy.contains_any_in_range(steps));
        let Some((register, busy)) = registers.iter_mut().find(|(_, busy)| is_free(busy)) else {
            return x86_homes::slot(slots.next().expect("they never end"));
        };
        live(var(x)).for_each(|steps| busy.insert_range(steps));
        (*register).into()
    };
    (variables.into_iter().map(|x| (x, home(x))).collect(), slots.start)
}

pass! {
    /// Gives each variable a register or a stack slot.
    pub fn allocate_registers: x86_vars -> x86_homes {
        let x86_vars::Function(_, locals, code) = item.view();
        let (homes, slots) = allocate(locals.to_vec(), code);
        Var(x) => homes[&x],
        Function(f, _, code) => framed(f, slots, code),
    }
}
