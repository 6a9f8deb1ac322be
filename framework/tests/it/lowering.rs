//! From nested expressions to instructions: refined forms, included sorts, labels, and an unrelated target.

use passmill_framework::*;

use self::Reg::*;
use crate::patterns::read;

terminal! { pub enum Op { Plus, Times } }
terminal! { pub enum Reg { Rax, Rdi } }

mod nested {
    use passmill_framework::{Name, language};

    use super::Op;

    language! { Nested {
        Item { Define(def Name, bind [Name], in Expr) }
        Expr {
            Num(i64), Var(use Name), Prim(Op, Expr, Expr), Call(use Name, [Expr]),
            If(Expr, Expr, Expr), Let(bind Name, Expr, in Expr),
        }
    } }
}

mod anf {
    passmill_framework::language! { Anf extends super::nested {
        Atom { ~ Num(i64), ~ Var(use Name) }
        Expr { ..Atom, ~ Prim(Op, Atom, Atom), ~ Call(use Name, [Atom]), ~ If(Atom, Expr, Expr) }
    } }
}

pass! {
    /// Names each operand that is not an atom.
    fn remove_complex_operands: nested -> anf, giving [(Name, Expr)] {
        Expr(e) as Atom => {
            let t = fresh("t");
            (var(t), [(t, e)])
        }
        Expr((e, named)) => named.into_iter().rfold(e, |body, (t, value)| let_(t, value, body)),
    }
}

mod blocks {
    passmill_framework::language! { Blocks extends super::anf {
        Item { - Define, Function(def Name, params: bind [Name], locals: bind [Name], rec [Block]) }
        Block { Block(def Label, [Stmt], Tail) }
        Stmt { Assign(set Name, Expr) }
        Tail { Return(Expr) -> !, Goto(use Label) -> !, If(Atom, use Label, use Label) -> ! }
        Expr { - If, - Let }
    } }
}

pass! {
    /// Says in what order things are done. No two variables may share a name.
    fn explicate_control: anf -> blocks {
        type Code = (Vec<blocks::Stmt>, blocks::Tail);

        fn label(code: Code, made: &mut Vec<blocks::Block>) -> Name {
            let label = fresh("block");
            made.insert(0, block(label, code.0, code.1));
            label
        }

        /// Code that gives the value to a variable and goes on, or else returns it.
        fn explicate(e: anf::Expr, then: Option<(Name, Code)>, made: &mut Vec<blocks::Block>) -> Code {
            cases!(e, anf {
                Let(x, value, body) => explicate(value, Some((x, explicate(body, then, made))), made),
                If(test, yes, no) => {
                    let then = then.map(|(x, code)| (x, (vec![], goto(label(code, made)))));
                    let [no, yes] = [no, yes].map(|e| label(explicate(e, then.clone(), made), made));
                    (vec![], if_(blocks::of(test), yes, no))
                }
                _ => match then {
                    Some((x, (rest, tail))) => ([vec![assign(x, blocks::of(e))], rest].concat(), tail),
                    None => (vec![], return_(blocks::of(e))),
                },
            })
        }

        before Define(name, params, body) => {
            let mut made = Vec::new();
            label(explicate(body, None, &mut made), &mut made);
            function(name, params, assigned_names(List::from_iter(made.clone())), made)
        }
    }
}

mod x86 {
    use passmill_framework::{Name, language};

    use super::{Op, Reg};

    language! { X86 {
        Routine { Routine(def Name, bind [Name], rec [Block]) }
        Block { Block(def Label, [Instr]) }
        Instr { Mov(Arg, Arg), Op(Op, Arg, Arg), Callq(use Name), Jnz(Arg, use Label), Jmp(use Label) -> !, Ret -> ! }
        Arg { ..Reg, Imm(i64), Slot(use Name) }
    } }
}

pass! {
    /// Chooses instructions. A call has at most one argument.
    fn select: blocks -> x86, Atom -> Arg, Stmt -> [Instr], Tail -> [Instr] {
        Function(name, params, locals, blocks) => routine(name, params.into_iter().chain(locals), blocks),
        Block(label, body, tail) => block(label, body.into_iter().chain(tail)),
        Num(n) => imm(n),
        Var(x) => slot(x),
        Assign(x, Atom(a)) => mov(a, slot(x)),
        Assign(x, Prim(o, a, b)) => [mov(a, slot(x)), op(o, b, slot(x))],
        Assign(x, Call(f, [])) => [callq(f), mov(Rax, slot(x))],
        Assign(x, Call(f, [a])) => [mov(a, Rdi), callq(f), mov(Rax, slot(x))],
        Assign(_, Call(f, _)) | Return(Call(f, [_, _, ..])) => Err(Diagnostic::new(format!("`{f}` has too many arguments"))),
        Return(Atom(a)) => [mov(a, Rax), ret()],
        Return(Prim(o, a, b)) => [mov(a, Rax), op(o, b, Rax), ret()],
        Return(Call(f, arguments)) => arguments.iter().map(|a| mov(a, Rdi)).chain([callq(f), ret()]),
        Goto(label) => jmp(label),
        If(test, yes, no) => [jnz(test, yes), jmp(no)],
    }
}

pass! {
    /// Lets no instruction reach memory twice.
    fn patch: x86 {
        Mov(a, a) => [],
        Mov(a @ Slot(_), b @ Slot(_)) => [mov(a, Rax), mov(Rax, b)],
        Op(o, a @ Slot(_), b @ Slot(_)) => [mov(a, Rax), op(o, Rax, b)],
    }
}

fn verified<Item: Sort + std::fmt::Debug>(program: Result<List<Item>, Diagnostics>) -> List<Item> {
    let (language, program) = (<Item::Lang as Lang>::LANGUAGE, program.unwrap());
    assert_eq!(language.check_sorts(program.raw()).and(language.check_scopes(program.raw())), Ok(()));
    assert_eq!(text::parse_program(&text::print_program(program)), Ok(program));
    program
}

const SOURCE: &str = "(Define f [x] (Call f [(Prim Plus (If (Prim Times x x) x (Call f [])) x)]))";

#[test]
fn operands_become_atoms_in_order_and_stay_within_their_branch() {
    let before = read("(Define f [x] (If x (Call f [(Call f []) (Num 1) (Prim Plus x (Call f [x]))]) x))");
    let after = "(Define f [x] (If x
        (Let t'1 (Call f []) (Let t'3 (Let t'2 (Call f [x]) (Prim Plus x t'2)) (Call f [t'1 (Num 1) t'3]))) x))";
    assert_eq!(verified(remove_complex_operands().apply(before)), read(after));
}

#[test]
fn each_stage_is_in_its_language_and_in_scope() {
    let named = verified(remove_complex_operands().apply(read(SOURCE)));
    let explicit = verified(explicate_control().apply(named));
    let patched = verified(patch().apply(verified(select().apply(explicit))));
    insta::assert_snapshot!(text::print_program(explicit) + "\n" + &text::print_program(patched));
}

#[test]
fn a_case_gives_none_or_several_into_its_list() {
    let routine =
        |code: &str| read::<x86::Routine>(&format!("(Routine f [a b] [(Block start [{code} Ret])])"));
    let patched = routine("(Mov a (Reg Rax)) (Op Plus (Reg Rax) b) (Mov (Imm 1) a)");
    assert_eq!(
        patch().apply(routine("(Mov a a) (Op Plus a b) (Mov (Imm 1) a) (Mov (Reg Rdi) (Reg Rdi))")),
        Ok(patched)
    );
}

#[test]
fn an_included_sort_has_no_node_of_its_own() {
    use anf::*;
    let (one, wide) = (num(1), Expr::from(num(1)));
    assert_eq!(one.raw().word(), wide.raw().word());
    assert!(matches!(wide.view(), Atom(atom) if atom == one));
    let tree = let_("x".into(), one, prim(Op::Plus, one, var("x".into())));
    assert_eq!(collect!(tree, anf { Atom(a) => a }).len(), 3);
    assert_eq!(collect!(tree, anf { Expr(e) => e }).len(), 5);
    assert_eq!(collect!(tree, anf { Let(_, Num(n), _) => n }), [1]);
    assert!(cases!(one, anf { Num(_) => true, Var(_) => false }));
}

#[test]
fn substitution_puts_no_expression_in_an_atoms_field() {
    use anf::*;
    let (x, y) = (Name::new("x"), Name::new("y"));
    let (choice, sum) = (if_(var(y), num(1), num(2)), prim(Op::Plus, var(x), num(1)));
    assert_eq!(try_substitute(sum, x, choice), None);
    assert_eq!(substitute(sum, x, Expr::from(num(2))), prim(Op::Plus, num(2), num(1)));
    assert_eq!(substitute(if_(num(0), var(x), num(1)), x, choice), if_(num(0), choice, num(1)));
    let panic = std::panic::catch_unwind(|| print(substitute(sum, x, choice))).unwrap_err();
    assert_eq!(panic_message(&*panic), "`If` cannot stand for `x` in `Prim(Op, Atom, Atom)`");
}

#[test]
fn a_field_that_holds_another_sort_is_found() {
    use anf::*;
    let smuggled = Atom::from_raw(if_(num(0), num(1), num(2)).raw());
    let program = List::from([define("f".into(), [], call("f".into(), [smuggled]))]);
    let why = "in `f`, `Call(use Name, [Atom])` holds If in place of `Atom`";
    assert_eq!(<Anf as passmill_framework::Lang>::LANGUAGE.check_sorts(program.raw()), Err(why.to_owned()));
    assert!(text::parse_program::<Item>(&text::print_program(program)).is_err());
}

#[test]
fn the_declarations_print_as_they_are_written() {
    let languages = [<anf::Lang as Lang>::LANGUAGE, <blocks::Lang as Lang>::LANGUAGE];
    insta::assert_snapshot!(languages.map(Language::delta).concat() + &languages[0].declaration());
}
