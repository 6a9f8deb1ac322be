//! The meaning of the language, against answers worked out by hand. Every other test trusts this one.

use passmill_framework::{List, Name, Session};
use passmill_interpreter::trace::{Interface, Trace};
use passmill_interpreter::{Cause, Machine, Program, Rules, Value};
use passmill_ir::{BinOp, Distribution, Sign, any, typed};
use passmill_passes::front;

pub fn typed(spec: &str) -> List<typed::Item> {
    let parsed = front::parse(spec);
    assert_eq!(parsed.errors, []);
    Session::default().run(&front::passes(), parsed.items).unwrap()
}

/// What `run` would print, or its error.
pub fn run(spec: &str, calls: &str) -> String {
    let spec = typed(spec);
    let judged = Trace::read(calls, &Interface::of(spec))
        .map(|trace| trace.judge(trace.replay(any::of(spec), Rules::Total)));
    match judged {
        Ok((answers, None)) => answers.trim_end().replace('\n', " "),
        Ok((_, Some(error))) | Err(error) => error.to_string(),
    }
}

#[test]
fn expressions_have_their_documented_values() {
    let state = "state l : List<Int> state b : Bag<Int> state s : Set<Int> state nan : Float state none : H";
    let init = r#"{"init": {"l": [3, 1, 3, 2], "b": [5, 3, 5], "s": [3, 4], "nan": "NaN", "none": null}}"#;
    for (expression, answer) in [
        ("(2147483647 + 1, 2147483647 + 1L, 65536 * 65536)", "[-2147483648,2147483648,0]"),
        ("(-7 / 2, -7 % 2, 7 / 0, 7 % 0, (-2147483647 - 1) / -1, 1f / 0f)", "[-3,-1,0,7,-2147483648,0.0]"),
        ("(nan == nan, nan > 1f, -0f == 0f, 0.1f + 0f, nan + 1f)", r#"[true,true,true,0.1,"NaN"]"#),
        (r#"("Z" < "a", "\uffff" < "😀", (1, 9) < (2, 0), [1] + [2] < [2])"#, "[true,true,true,true]"),
        ("(l + l[:1], l - b, b - l, s + l)", "[[3,1,3,2,3],[1,3,2],[5,5],[1,2,3,4]]"),
        ("(l[1], l[4], l[-1], l[1:3], l[3:1], l[-5:99])", "[1,0,0,[1,3],[],[3,1,3,2]]"),
        (
            "(distinct l, reversed l, sorted false b, unique l, unique s)",
            "[[3,1,2],[2,3,1,3],[5,5,3],false,true]",
        ),
        ("(argmin {x -> x % 2} l, argmax {x -> x % 2} [x + 2 | x <- l], min b, max b)", "[2,5,3,5]"),
        (
            "(sum [x * y | x <- b, y <- s, x != y], the [x | x <- s, x > 9], all [x > 9 | x <- s, x > 9])",
            "[82,0,true]",
        ),
        ("(b == [x | x <- b, x < 4] + [5] + [5], l == reversed l)", "[true,false]"),
        ("(none, none.val)", r#"[null,{"next":null,"tags":[]}]"#),
    ] {
        let spec =
            format!("A: handletype H = {{ next : H, tags : Bag<Int> }} {state} query q() {expression}");
        assert_eq!(run(&spec, &format!("{init}\n{{\"call\": \"q\"}}")), answer, "{expression}");
    }
}

#[test]
fn statements_run_in_order_and_only_handles_alias() {
    let calls = r#"{"new": "h", "type": "H", "val": 1}
        {"call": "go", "args": ["h", "h", null]}
        {"call": "q", "args": ["h"]}"#;
    for (statements, answer) in [
        ("l.add(1); let old = l; l.add_front(2); s = old + old;", "[[2,1],[1],[],1]"),
        (
            "l.remove_front(); l.remove_back(); l.remove(1); l[0] = 5; none.val = 7; l.add(none.val);",
            "[[0],[],[],1]",
        ),
        ("let before = b.val; a.val = 5; l.add(b.val); l.add(before);", "[[5,1],[],[],5]"),
        ("l = [1] + [2] + [1]; s.add_all(l); l.remove(1); s.add(2);", "[[2,1],[1,2],[],1]"),
        (
            "m[1].add(4); m[2].remove(4); m[3] = [5]; m.remove(3); l.add(len m[9]);",
            "[[0],[],[[1,[4]],[2,[]]],1]",
        ),
    ] {
        let spec = format!(
            "A: handletype H = Int state l : List<Int> state s : Set<Int> state m : Map<Int, Bag<Int>>
             query q(h : H) (l, s, m, h.val) op go(a : H, b : H, none : H) {statements}"
        );
        assert_eq!(run(&spec, calls), answer, "{statements}");
    }
}

#[test]
fn an_exact_total_is_rounded_once() {
    use any::*;
    let (sums, column, x) = (Name::new("sums"), Name::new("total"), Name::new("x"));
    let program = Program::new(
        [table(sums, "".into(), [], Distribution::Unknown, [total(column, exact_type())])].into(),
        Rules::Total,
    );
    let read = program.expression(&[], lookup(cell(sums, column, []), float_type()));
    let [add, subtract] = [Sign::Plus, Sign::Minus]
        .map(|sign| program.statement(&[x], update(sums, [], [adjust(column, sign, var(x, float_type()))])));
    let (tiny, odd) = (f32::from_bits(1), 16_777_216.0);
    for (added, removed, sum) in [
        (&[0.5, f32::MAX, f32::MAX, f32::NAN][..], &[f32::MAX, f32::MAX, f32::NAN][..], 0.5),
        (&[odd, 1.0], &[], odd),
        (&[-odd, -1.0, -tiny], &[], -odd - 2.0),
        (&[tiny, tiny], &[], f32::from_bits(2)),
        (&[f32::MAX, f32::MAX], &[], f32::INFINITY),
        (&[f32::INFINITY, f32::NEG_INFINITY], &[], f32::NAN),
    ] {
        let mut machine = Machine::new(&program);
        for (change, terms) in [(&add, added), (&subtract, removed)] {
            terms.iter().for_each(|term| _ = machine.run(change, &[Value::Float(*term)]).unwrap());
        }
        assert_eq!(machine.run(&read, &[]), Ok(Value::Float(sum)), "{added:?}");
    }
}

#[test]
fn what_a_target_leaves_undefined_is_a_fault() {
    use any::*;
    let null = zero(handle_type("H".into()));
    for expression in [deref(null, int_type()), binary(BinOp::Div, int(1), int(0))] {
        let [total, target] =
            [Rules::Total, Rules::Target { null: true, native_tuples: false }].map(|rules| {
                let program = Program::new(List::<any::Item>::from([]), rules);
                Machine::new(&program)
                    .run(&program.expression(&[], expression), &[])
                    .map_err(|fault| fault.cause)
            });
        assert_eq!(total, Ok(Value::Int(0)));
        assert!(matches!(target, Err(Cause::Undefined(_))), "{expression:?}");
    }
}

#[test]
fn an_endless_loop_runs_out_of_fuel() {
    let program = Program::new(List::<any::Item>::from([]), Rules::Total);
    let mut machine = Machine::new(&program);
    machine.fuel = 100;
    let endless = program.statement(&[], any::while_(any::bool(true), any::block([])));
    assert_eq!(machine.run(&endless, &[]).unwrap_err().cause, Cause::OutOfFuel);
}
