//! Origins, through passes that say nothing of them. Here a span's `first` is a line.

use passmill_framework::emit::{Layout, Page};
use passmill_framework::origin::{self, Origin};
use passmill_framework::*;

use self::calc::*;

mod calc {
    use passmill_framework::{Name, Span, language};
    language! { Calc {
        Item { Define(def Name, bind Name, in Expr) }
        Expr { At(Span, Expr), Num(i32), Var(use Name), Neg(Expr), Sub(Expr, Expr), Call(plain Name, Expr) }
    } }
}

fn on(line: u32, e: Expr) -> Expr {
    at(Span { item: "file".into(), first: line, last: line }, e)
}

/// `f` starts on line 1, `g` on line 4, and `h` on line 7.
fn parsed() -> List<Item> {
    let item = |name: &str, line, body| define(name.into(), "x".into(), on(line, body));
    [
        item("f", 1, on(2, sub(var("x".into()), on(3, neg(num(7)))))),
        item("g", 4, on(5, sub(num(1), on(6, call("f".into(), num(2)))))),
        item("h", 7, on(8, neg(num(7)))),
    ]
    .into()
}

fn lines(origin: Origin) -> Vec<u32> {
    origin.spans().iter().map(|span| span.first).collect()
}

/// Looks at the items that the passes leave in a trace, once the spans are gone.
fn after<R>(passes: impl Into<Pipeline<Item, Item>>, look: impl FnOnce(Vec<Item>) -> R) -> R {
    let pipeline = strip().then(passes);
    let ordinary = format!("{:?}", Session::default().run(&pipeline, parsed()));
    origin::trace(|| {
        let seeded = origin::seeded(calc::Lang::LANGUAGE, parsed().raw(), |_| None);
        let output = Session::default().run(&pipeline, List::from_raw(seeded));
        assert_eq!(format!("{output:?}"), ordinary);
        look(output.unwrap().to_vec())
    })
}

fn subtractions(item: Item) -> Vec<Vec<u32>> {
    collect!(item, calc { Sub(..) => lines(Origin::of(this)) })
}

pass! {
    /// Drops the spans.
    fn strip: calc { At(_, e) => e }
}

pass! {
    /// Writes `-e` as `0 - e`.
    fn remove_neg: calc { Neg(e) => sub(num(0), e) }
}

#[test]
fn what_a_case_builds_comes_from_what_it_matched() {
    after(remove_neg(), |items| {
        assert_eq!(subtractions(items[0]), [[2], [3]]);
        assert_eq!(
            collect!(items[2], calc { Num(0) => lines(Origin::of(this)) }),
            [[8]],
            "though line 3 has an equal leaf"
        );
        assert_eq!(lines(Origin::of(items[1])), [4]);
    });
    assert_eq!(Origin::within(parsed()), Origin::NONE);
}

pass! {
    /// Writes out each call of the first function.
    fn inline: calc, with first = |program: List<Item>| program.get(0) {
        Call(_, argument) => {
            let Define(_, x, body) = first?.view();
            substitute(body, x, argument)
        }
    }
}

#[test]
fn what_is_inlined_comes_from_the_call_too() {
    after(inline().then(remove_neg()), |items| {
        assert_eq!(subtractions(items[1]), [vec![5], vec![2, 6], vec![3, 6]]);
        assert_eq!(subtractions(items[0]), [[2], [3]]);
    });
}

pass! {
    /// Has a helper negate each number.
    fn outline: calc, giving [Item], sharing {
        Neg(e @ Num(_)) => (call("negate".into(), e), [define("negate".into(), "n".into(), neg(var("n".into())))]),
    }
}

#[test]
fn a_shared_helper_comes_from_all_its_users() {
    after(outline(), |items| assert_eq!((items.len(), lines(Origin::of(items[0]))), (4, vec![3, 8])));
}

#[test]
fn what_a_plain_function_builds_comes_from_its_operands() {
    let negate_bodies = Pass::each_item("negate-bodies", "", |item: Item| {
        let Define(name, x, body) = item.view();
        define(name, x, sub(num(0), body))
    });
    after(negate_bodies, |items| {
        assert_eq!((subtractions(items[2]), lines(Origin::of(items[2]))), (vec![vec![8]], vec![7]))
    });
}

pass! {
    /// Refuses calls.
    fn refuse_calls: calc { Call(f, _) => Err(Diagnostic::new(format!("`{f}` is called"))) }
}

#[test]
fn a_late_pass_reports_an_error_at_the_users_line() {
    let errors =
        Session::default().run(&strip().then(remove_neg()).then(refuse_calls()), parsed()).unwrap_err();
    assert_eq!(Vec::from_iter(errors[0].labels.iter().map(|label| label.span.first)), [6]);
}

#[test]
fn a_line_keeps_its_origin_when_text_is_put_together() {
    let write = |items: Vec<Item>| {
        let mut page = Page::new(Layout::FILLED);
        for item in items {
            let _origin = origin::writing(item);
            page.lines("begin\n\nend");
        }
        page.line("done");
        let text = page.take().replace("end", "end;");
        Vec::from_iter(
            text.lines()
                .rev()
                .map(origin::unmarked)
                .map(|(text, origin)| format!("{text} {:?}", lines(origin))),
        )
    };
    assert_eq!(after(remove_neg(), write)[..5], ["done []", "end; [7]", " []", "begin [7]", "end; [4]"]);
    assert_eq!(write(parsed().to_vec())[..2], ["done []", "end; []"]);
}
