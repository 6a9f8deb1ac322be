use passmill_framework::{pass, rewrite, try_rewrite};

mod nested {
    passmill_framework::language! { Nested {
        Item { Main(Expr) }
        Expr { Num(i32), Neg(Expr) }
    } }
}

mod anf {
    passmill_framework::language! { Anf extends super::nested {
        Atom { ~ Num(i32) }
        Expr { ..Atom, ~ Neg(Atom) }
    } }
}

mod stack {
    passmill_framework::language! { Stack {
        Code { Code([Instr]) }
        Instr { Push(i32), Negate }
    } }
}

pass! {
    /// Makes its items another sort than the target's.
    fn wrong_items: nested -> stack, Item -> Instr { before Main(_) => stack::negate() }
}

fn options(e: nested::Expr) {
    rewrite!(e, nested, until_done {});
    rewrite!(e, nested, optional {});
    rewrite!(e, nested, with all = Clone::clone {});
    rewrite!(e, nested, giving u8, giving u32 {});
    rewrite!(e, nested, until_fixed, giving u8 {});
    rewrite!(e, nested -> stack, until_fixed {});
}

fn sorts(e: nested::Expr, atoms: anf::Expr) {
    rewrite!(e, nested -> anf {});
    rewrite!(e, nested -> anf { Neg(e) as Atom => e });
    rewrite!(e, nested -> anf { Expr(e) as Atmo => e });
    rewrite!(e, nested -> stack, Epxr -> Instr {});
    rewrite!(e, nested -> stack, Expr -> Instr, Expr -> Code {});
    rewrite!(e, nested -> stack, Expr -> [Instr] { Num(n) => stack::push(n) });
    rewrite!(e, nested -> stack { Num(n) => stack::push(n) });
    rewrite!(e, nested -> stack, Item -> Code { Main(e) => stack::code([]) });
    rewrite!(atoms, anf -> stack, Expr -> Code, Atom -> Instr {});
}

fn results(e: nested::Expr) {
    rewrite!(e, nested, giving u8 { Neg((e, depth)) => (e, depth + 1) });
    rewrite!(e, nested, giving u8 { Num(_) => this, Neg((e, depth)) => (e, depth + 1) });
}

fn failures(e: nested::Expr) {
    let _ = try_rewrite!(e, nested { Num(_) => Err("no") });
    let _ = try_rewrite!(e, nested -> anf { Neg(e) => Some(e)? });
}

fn incomplete(item: nested::Item) {
    rewrite!(item, nested -> stack, Item -> Code { Main(Num(n)) => stack::code([stack::push(n)]) });
}

fn order(e: nested::Expr) {
    rewrite!(e, nested { before Expr(_) if false => this, before Neg(inner) => inner });
}

fn arrows(e: nested::Expr) {
    rewrite!(e, nested { Num(0), Neg(e) => e });
    rewrite!(e, nested { Num(0) nested::num(1) });
}

fn back(e: anf::Expr) {
    rewrite!(e, anf -> nested {});
}

fn named(e: nested::Expr) {
    rewrite!(e, nested { before whole @ Expr(_) => whole });
}

fn main() {}
