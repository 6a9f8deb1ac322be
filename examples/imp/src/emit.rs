//! Prints a program for the GNU assembler, on Linux.

use passmill_framework::{List, Name, cases, origin};

use crate::languages::{Cond, Op, x86};

/// C's `main`, which prints the value of the program's.
const RUNTIME: &str = r#"
    .globl main
main:
    subq $8, %rsp
    call imp.main
    leaq .Lformat(%rip), %rdi
    movq %rax, %rsi
    xorl %eax, %eax
    call printf@PLT
    xorl %eax, %eax
    addq $8, %rsp
    ret

    .section .rodata
.Lformat:
    .string "%ld\n"
    .section .note.GNU-stack,"",@progbits
"#;

pub fn emit(program: List<x86::Item>) -> String {
    let mut text = String::from("    .text\n");
    for (number, item) in program.iter().enumerate() {
        let (x86::Code(name, code), _origin) = (item.view(), origin::writing(item));
        text += &origin::marked(format!("\nimp.{}:\n", escaped(name)));
        text.extend(code.iter().map(|instr| instruction(instr, number) + "\n"));
    }
    text + RUNTIME
}

/// No two names give the same text.
fn escaped(name: Name) -> String {
    let escape = |letter: char| match letter {
        '-' => "_".to_owned(),
        _ if letter.is_ascii_alphanumeric() => letter.to_string(),
        _ => format!(".{:x}.", u32::from(letter)),
    };
    name.to_string().chars().map(escape).collect()
}

fn instruction(instr: x86::Instr, function: usize) -> String {
    let local = |label: Name| format!(".L{function}.{}.{}", escaped(label.as_str().into()), label.serial());
    let binary = |mnemonic: &str, a, b| format!("    {mnemonic} {}, {}", operand(a), operand(b));
    let _origin = origin::writing(instr);
    origin::marked(cases!(instr, x86 {
        Mov(a, b) => binary("movq", a, b),
        Arith(Op::Add, a, b) => binary("addq", a, b),
        Arith(Op::Sub, a, b) => binary("subq", a, b),
        Arith(Op::Mul, a, b) => binary("imulq", a, b),
        Cmp(a, b) => binary("cmpq", a, b),
        SetRax(cond) => format!("    set{} %al\n    movzbq %al, %rax", suffix(cond)),
        Label(label) => format!("{}:", local(label)),
        Jump(label) => format!("    jmp {}", local(label)),
        JumpIf(cond, label) => format!("    j{} {}", suffix(cond), local(label)),
        Call(f, _) => format!("    call imp.{}", escaped(f)),
        TailCall(f, _) => format!("    jmp imp.{}", escaped(f)),
        Ret => "    ret".to_owned(),
        Push(register) => format!("    pushq {}", operand(register.into())),
        Pop(register) => format!("    popq {}", operand(register.into())),
    }))
}

fn operand(arg: x86::Arg) -> String {
    cases!(arg, x86 {
        Reg(register) => format!("%{register:?}").to_lowercase(),
        Imm(n) => format!("${n}"),
        Slot(at) => format!("{}(%rsp)", 8 * u64::from(at)),
    })
}

fn suffix(cond: Cond) -> &'static str {
    match cond {
        Cond::Lt => "l",
        Cond::Le => "le",
        Cond::Gt => "g",
        Cond::Ge => "ge",
        Cond::Eq => "e",
        Cond::Ne => "ne",
    }
}
