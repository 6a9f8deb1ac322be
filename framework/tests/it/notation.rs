//! Programs in their languages' notations.

use std::iter::Peekable;

use passmill_framework::text::{Pretty, print_pretty};
use passmill_framework::{Branch, Lang, List, Name};

use self::calc::*;

mod calc {
    use passmill_framework::{Name, Text, language, terminal};

    terminal! { pub enum Op { Less as "<" nonassoc 1, Sub as "-" left 2, Mul as "*" left 3, Pow as "^" right 5 } }

    language! { Calc {
        Item {
            Define(name: Name, doc: Text, params: bind [Name], body: in Stmt)
                as "{doc:comment}fn {name}({params}) {body:block}",
        }
        Stmt {
            Block([Stmt]) as "{0:\n}",
            Let(bind Name, Expr, in Stmt) as "let {0} = {1};\n{2}",
            When(Expr, Stmt, Stmt) as "when {0} {1:block}{? else {2:block}}",
            When(test, yes, no @ When(..)) as "when {test} {yes:block} else {no}",
            Return(Expr?) as "return{? {0}};",
        }
        Expr {
            Var(use Name) as "{0}",
            Binary(op: Op, a: Expr, b: Expr) as "{a} {op} {b}" by op,
            Not(Expr) as "not {0}" right 4,
            If(Expr, Expr, Expr) as "if {0} then {1} else {2}",
            Call(Name, [Expr]) as "{0}({1})",
        }
    } }
}

mod more {
    passmill_framework::language! { More extends super::calc {
        Item {
            Alias(Name, Expr) as "alias {0} = {1:named}",
            Table(Name, [Column]) as "table {0} {1:members}",
        }
        Column { Column(Name) as "{0}" }
        Atom { ~ Var(use Name), Num(i32) as "{0}", Num(n @ ..0) as "{n}" nonassoc 4 }
        Expr {
            ..Atom,
            ~ Call(Name, [Atom]),
            If(c, a, b) as "{c} ? {a} : {b}" right 1,
            Not(Binary(Less, a, b)) as "{a} >= {b}" nonassoc 1,
            Apply(Expr, Expr) as "{0} {1}" left 9,
            Where([(bind Name, Expr)], in Expr) as "with {{ {0:; : = } }} {1}",
            Noted(Text, Expr) as "{1}",
            Noted("loud", e) as "{e}!" left 9,
            Cell(Name, Name) as "{0}{1:member}",
            Loop(bind Name, [Expr], in Expr),
        }
    } }
}

fn shown<B: Branch>(node: B) -> String {
    Pretty::new(<B::Lang as Lang>::LANGUAGE, List::<Item>::from([]).raw()).node(node.raw()).text
}

fn v(name: &str) -> Expr {
    var(name.parse().unwrap())
}

fn random(random_numbers: &mut fastrand::Rng, depth: u32) -> Expr {
    let choice = if depth == 0 { 9 } else { random_numbers.usize(..7) };
    let mut part = || random(random_numbers, depth - 1);
    match choice {
        0..4 => binary([Op::Less, Op::Sub, Op::Mul, Op::Pow][choice], part(), part()),
        4 => not(part()),
        5 => if_(part(), part(), part()),
        _ => v("x"),
    }
}

/// A parser by precedence, which knows nothing of the printer.
fn parse<'a>(words: &mut Peekable<impl Iterator<Item = &'a str>>, least: u8) -> Option<Expr> {
    let before = |words: &mut Peekable<_>, end| parse(words, 0).filter(|_| words.next() == Some(end));
    let mut left = match words.next()? {
        "(" => before(words, ")")?,
        "not" => not(parse(words, 4)?),
        "if" => if_(before(words, "then")?, before(words, "else")?, parse(words, 0)?),
        word => (word == "x").then(|| v("x"))?,
    };
    let operators = [("<", Op::Less, 1, 2), ("-", Op::Sub, 2, 3), ("*", Op::Mul, 3, 4), ("^", Op::Pow, 5, 5)];
    while let Some(&(_, op, _, right)) =
        operators.iter().find(|it| words.peek() == Some(&it.0) && it.2 >= least)
    {
        words.next();
        left = binary(op, left, parse(words, right)?);
        if op == Op::Less && words.peek() == Some(&"<") {
            return None;
        }
    }
    Some(left)
}

#[test]
fn each_bracket_that_is_needed_is_there_and_no_other() {
    let read = |words: &[&str]| {
        let mut words = words.iter().copied().peekable();
        parse(&mut words, 0).filter(|_| words.next().is_none())
    };
    let (mut random_numbers, mut brackets) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1000 {
        let tree = random(&mut random_numbers, 4);
        let text = shown(tree).replace('(', "( ").replace(')', " )");
        let (words, mut open) = (Vec::from_iter(text.split_whitespace()), Vec::new());
        assert_eq!(read(&words), Some(tree), "{text}");
        for (end, word) in words.iter().enumerate() {
            open.extend((*word == "(").then_some(end));
            if let Some(start) = open.pop_if(|_| *word == ")") {
                let without = [&words[..start], &words[start + 1..end], &words[end + 1..]].concat();
                assert_ne!(read(&without), Some(tree), "{text}");
                brackets += 1;
            }
        }
    }
    assert!(brackets > 1000);
}

fn sample() -> Item {
    let long = |name: &str| v(&name.repeat(30));
    let difference = ["b", "c", "d"].into_iter().fold(long("a"), |all, it| binary(Op::Sub, all, long(it)));
    let nothing = block([]);
    let last = when(
        v("y"),
        nothing,
        return_(Some(if_(long("p"), long("q"), call("g".into(), [difference, v("y")])))),
    );
    let steps = block([
        nothing,
        when(v("x"), return_(None), nothing),
        when(v("x"), let_("z".into(), v("y"), nothing), last),
    ]);
    define("f".into(), "Two\nlinés.".into(), ["x".into()], let_("y".into(), call("g".into(), []), steps))
}

#[test]
fn statements_are_flat_and_long_lines_break() {
    insta::assert_snapshot!(shown(sample()));
}

#[test]
fn each_range_holds_its_node() {
    let pretty = Pretty::new(Calc::LANGUAGE, List::from([sample()]).raw());
    let printed = pretty.node(sample().raw());
    let squeezed = |text: &str| String::from_iter(text.split_whitespace());
    for (node, range) in &printed.ranges {
        let part = &printed.text[range.clone()];
        assert_eq!((squeezed(part), part), (squeezed(&pretty.node(*node).text), part.trim()));
    }
    assert!(printed.ranges.is_sorted_by_key(|(_, range)| range.start));
    assert_eq!(printed.ranges.len(), 26);
}

#[test]
fn a_serial_shows_only_where_two_names_would_look_alike() {
    let name = |text: &str| text.parse::<Name>().unwrap();
    let using = |x, value, used: &[&str]| {
        let_(name(x), v(value), return_(Some(call(name("g'4"), used.iter().map(|it| v(it))))))
    };
    let body = block([
        using("t'7", "x", &["t'7"]),
        let_(name("t'8"), v("x"), using("t'9", "t'8", &["t'8", "t'9"])),
        using("x", "x", &["x"]),
        using("free'3", "x", &["free'3", "free"]),
        return_(Some(call(name("g'6"), [v("x")]))),
    ]);
    let other = |it| define(name(it), "".into(), [], block([]));
    let program =
        List::from([define(name("\"a b\"'1"), "".into(), [name("x")], body), other("g'6"), other("g'4")]);
    insta::assert_snapshot!(print_pretty(Calc::LANGUAGE, program.raw(), None));
}

#[test]
fn a_delta_inherits_notations_and_overrides_them() {
    use more::{apply, binary, call, if_, loop_, not, noted, num, var, where_};
    let (f, x) = (Name::new("f"), Name::numbered("x", 5));
    let less = binary(Op::Less, var(x), num(1));
    assert_eq!(shown(if_(not(var(x)), call(f, [var(x), num(-1)]), not(less))), "not x ? f(x, -1) : (x >= 1)");
    assert_eq!(shown(not(noted("".into(), less))), "x >= 1");
    assert_eq!(shown(apply(apply(var(f), num(-1)), apply(var(f), not(var(x))))), "f (-1) (f (not x))");
    assert_eq!(shown(noted("loud".into(), noted("".into(), less))), "(x < 1)!");
    let inner = where_([(x, less), (f, less)], apply(var(f), var(x)));
    assert_eq!(
        shown(where_([(x, num(2).into())], inner)),
        "with { x = 2 } with { x'2 = x < 1; f = x < 1 } f x'2"
    );
    assert_eq!(shown(loop_(x, [less, num(3).into()], var(x))), "(Loop x' [(x < 1) 3] x')");
    assert_eq!(more::More::LANGUAGE.forms_without_notation(), ["Loop"]);
    insta::assert_snapshot!(more::More::LANGUAGE.delta());
}

#[test]
fn an_item_lends_its_name_to_a_node_and_to_its_members() {
    use more::{alias, apply, cell, column, num, table};
    let [one, two, a, b, c] = ["one", "two", "one_a", "two_b", "two_c"].map(Name::new);
    let pair = apply(cell(one, a), cell(two, c));
    let program = List::from([
        table(one, [column(a)]),
        table(two, [column(b), column(c)]),
        alias("pair".into(), pair),
        alias("user".into(), apply(num(1), pair)),
    ]);
    let text = "table one {\n    a\n}\n\ntable two {\n    b\n    c\n}\n\nalias pair = one two.c\nalias user = 1 pair\n";
    assert_eq!(print_pretty(more::More::LANGUAGE, program.raw(), None), text);
}

#[test]
fn a_very_deep_tree_has_a_text_of_linear_size() {
    let steps: [fn(Expr) -> Expr; 3] = [
        |it| binary(Op::Sub, it, v("x")),
        |it| binary(Op::Sub, v("x"), it),
        |it| call("f".into(), [it, v("x")]),
    ];
    for step in steps {
        let tree = (0..10_000).fold(v("x"), |tree, _| step(tree));
        let body = (0..10_000).fold(return_(Some(tree)), |body, _| let_("y".into(), v("x"), body));
        assert!(shown(body).len() < 500 * 10_000);
    }
}
