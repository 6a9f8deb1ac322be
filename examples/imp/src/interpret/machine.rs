//! Runs the languages of instructions, and holds them to the calling convention.

use std::collections::HashMap;

use passmill_framework::flow::Graph;
use passmill_framework::{List, Name, cases, collect};

use self::any::{Arg, Instr, Item};
use super::runtime::{Meter, Result, apply, defined, holds, require};
use crate::languages::Reg::{self, Rax, Rsp};
use crate::languages::{ARGUMENTS, CALLEE_SAVED, CALLER_SAVED, Op};
use passmill_workbench::Stop;

mod any {
    passmill_framework::language! { AnyX86 restores crate::languages::x86 {} }
}

const RETURN_ADDRESS: i64 = 0x5eed_c0de;

struct Function {
    code: List<Instr>,
    graph: Graph<Instr>,
    /// If not, the machine gives it a frame and saves the registers for it.
    makes_frame: bool,
}

/// A call that has not returned.
struct Frame<'a> {
    function: &'a Function,
    at: usize,
    saved: Vec<(Reg, i64)>,
}

enum Exit {
    Call(Name, u8),
    TailCall(Name, u8),
    Return,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Location {
    Register(Reg),
    Memory(i64),
    /// With the depth of its call.
    Variable(Name, usize),
}

struct Machine<'a, 'f> {
    functions: &'a HashMap<Name, Function>,
    /// What is not here holds garbage, and reading it is a fault.
    values: HashMap<Location, i64>,
    meter: Meter<'f>,
}

/// Fails if the assembler would.
pub fn check_operands(program: List<Item>) -> Result<()> {
    let faulty = collect!(program, any {
        Mov(Slot(_), Slot(_)) | Arith(_, Slot(_), Slot(_)) | Cmp(Slot(_), Slot(_)) => this,
        Arith(Op::Mul, _, Slot(_)) | Cmp(_, Imm(_)) => this,
        Mov(Imm(n), Slot(_)) | Arith(_, Imm(n), _) | Cmp(Imm(n), _) if i32::try_from(n).is_err() => this,
    });
    faulty.first().map_or(Ok(()), |instr| Err(Stop::Fault(format!("`{instr:?}` has no encoding"))))
}

pub fn run(program: List<Item>, meter: Meter) -> Result<i64> {
    let function = |code, makes_frame| Function { code, graph: Graph::new(code), makes_frame };
    let functions = program.iter().map(|item| {
        cases!(item, any {
            Function(f, _, code) | Framed(f, _, code) => (f, function(code, false)),
            Code(f, code) => (f, function(code, true)),
        })
    });
    let registers = CALLEE_SAVED.into_iter().zip(-1000..).chain([(Rsp, 0)]);
    let values = registers.map(|(register, value)| (Location::Register(register), value)).collect();
    let mut machine = Machine { functions: &functions.collect(), values, meter };
    let mut frames = vec![machine.enter("main".into(), 0)?];
    while let Some(frame) = frames.last_mut() {
        match machine.execute(frame)? {
            Exit::Call(f, count) => frames.push(machine.enter(f, count)?),
            Exit::TailCall(f, count) => {
                *frame = machine.leave(frame).and_then(|()| machine.enter(f, count))?
            }
            Exit::Return => {
                machine.leave(frame)?;
                machine.clobber_all_but(&[Rax]);
                frames.pop();
            }
        }
    }
    machine.read(Rax)
}

impl<'a> Machine<'a, '_> {
    fn locate(&self, arg: Arg) -> Result<Location> {
        cases!(arg, any {
            Reg(register) => Ok(Location::Register(register)),
            Var(x) => Ok(Location::Variable(x, self.meter.depth)),
            Slot(at) => Ok(Location::Memory(self.read(Rsp)?.wrapping_add(8 * i64::from(at)))),
            Imm(_) => Err(Stop::Fault("an instruction writes to a constant".to_owned())),
        })
    }

    fn read(&self, arg: impl Into<Arg>) -> Result<i64> {
        let arg = arg.into();
        cases!(arg, any { Imm(n) => Ok(n), _ => defined(self.values.get(&self.locate(arg)?).copied(), arg) })
    }

    fn write(&mut self, arg: impl Into<Arg>, value: i64) -> Result<()> {
        self.values.insert(self.locate(arg.into())?, value);
        Ok(())
    }

    fn push(&mut self, value: i64) -> Result<()> {
        self.write(Rsp, self.read(Rsp)?.wrapping_sub(8))?;
        self.write(any::slot(0), value)
    }

    fn pop(&mut self) -> Result<i64> {
        let value = self.read(any::slot(0))?;
        self.write(Rsp, self.read(Rsp)?.wrapping_add(8)).and(Ok(value))
    }

    fn clobber_all_but(&mut self, kept: &[Reg]) {
        for register in CALLER_SAVED.into_iter().filter(|register| !kept.contains(register)) {
            self.values.remove(&Location::Register(register));
        }
    }

    fn preserved(&self) -> Result<Vec<(Reg, i64)>> {
        CALLEE_SAVED.into_iter().chain([Rsp]).map(|register| Ok((register, self.read(register)?))).collect()
    }

    fn enter(&mut self, f: Name, count: u8) -> Result<Frame<'a>> {
        let (saved, stack) = (self.preserved()?, self.read(Rsp)?);
        require(stack % 16 == 0, "a call finds the stack misaligned")?;
        self.meter.enter()?;
        self.clobber_all_but(defined(ARGUMENTS.get(..count.into()), "a seventh argument")?);
        let function = defined(self.functions.get(&f), f)?;
        match function.makes_frame {
            true => self.push(RETURN_ADDRESS)?,
            false => self.write(Rsp, stack.wrapping_sub(1 << 36))?,
        }
        Ok(Frame { function, at: 0, saved })
    }

    fn leave(&mut self, frame: &Frame) -> Result<()> {
        self.meter.depth -= 1;
        if !frame.function.makes_frame {
            return frame.saved.iter().try_for_each(|&(register, value)| self.write(register, value));
        }
        require(self.pop()? == RETURN_ADDRESS, "a function loses its return address")?;
        require(self.preserved()? == frame.saved, "a function does not restore a register")
    }

    /// Runs until control leaves the function.
    fn execute(&mut self, Frame { function, at, .. }: &mut Frame) -> Result<Exit> {
        let mut compared = None;
        while let Some(instr) = function.code.get(*at) {
            let (flags, mut target) = (compared.take(), None);
            let test = |cond| defined(flags, "the flags").map(|(a, b)| holds(cond, a, b));
            cases!(instr, any {
                Mov(a, b) => self.write(b, self.read(a)?)?,
                Arith(op, a, b) => self.write(b, apply(op, self.read(b)?, self.read(a)?))?,
                Cmp(a, b) => compared = Some((self.read(b)?, self.read(a)?)),
                SetRax(cond) => self.write(Rax, test(cond)?.into())?,
                Label(_) => (),
                Jump(label) => target = Some(label),
                JumpIf(cond, label) => target = test(cond)?.then_some(label),
                Call(f, count) => {
                    *at += 1;
                    return Ok(Exit::Call(f, count));
                }
                TailCall(f, count) => return Ok(Exit::TailCall(f, count)),
                Ret => return Ok(Exit::Return),
                Push(register) => self.push(self.read(register)?)?,
                Pop(register) => self.pop().and_then(|value| self.write(register, value))?,
            });
            *at = self.meter.step(*at, target, &function.graph)?;
        }
        Err(Stop::Fault("a function runs off its end".to_owned()))
    }
}
