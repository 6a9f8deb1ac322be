//! What a job asks about the program, and what is redone when that changes.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use passmill_framework::*;

use crate::arithmetic::plain::{self, *};
use crate::arithmetic::{sugar, v};

fn constants(_: ()) -> Map<Name, i32> {
    let constant = |Define(name, _, body)| if let Num(n) = body.view() { Some((name, n)) } else { None };
    program::<Item>().iter().map(Item::view).filter_map(constant).collect()
}

fn constant(name: Name) -> Option<i32> {
    ask(constants, ()).get(&name).copied()
}

pass! {
    /// Writes out the items that are numbers.
    fn inline_constants: plain { Var(x) => ask(constant, x).map(num) }
}

fn items(bodies: &[(&str, Expr)]) -> List<Item> {
    bodies.iter().map(|&(name, body)| define(name.into(), [], body)).collect()
}

fn redone(session: &Session) -> Vec<&'static str> {
    session.recomputed().iter().filter_map(|(_, item)| item.map(Name::as_str)).collect()
}

#[test]
fn a_job_is_redone_only_if_an_answer_to_it_changed() {
    let (mut session, pipeline) = (Session::default(), Pipeline::from(inline_constants()));
    let mut run = |a: Expr, b: Expr, expected: [Expr; 2]| {
        let with_uses = |[f, g]: [Expr; 2]| items(&[("a", a), ("b", b), ("f", f), ("g", g)]);
        assert_eq!(session.run(&pipeline, with_uses([v("a"), v("b")])), Ok(with_uses(expected)));
        redone(&session)
    };
    assert_eq!(run(num(1), num(2), [num(1), num(2)]), ["f", "g"]);
    assert_eq!(run(num(3), num(2), [num(3), num(2)]), ["f"]);
    assert_eq!(run(num(3), quote(num(2)), [num(3), v("b")]), ["g"]);
    assert_eq!(run(num(3), quote(num(4)), [num(3), v("b")]), [""; 0]);
    assert_eq!(run(num(1), quote(num(4)), [num(1), v("b")]), ["f"]);
}

#[test]
fn an_analysis_runs_once_for_all_jobs_even_without_a_session() {
    static RUNS: AtomicUsize = AtomicUsize::new(0);
    let count = |()| {
        RUNS.fetch_add(1, Relaxed);
        program::<Item>().len() as i32
    };
    let pass = Pass::each_item(
        "count",
        "",
        move |item: Item| rewrite!(item, plain { Num(_) => num(*ask(count, ())) }),
    );
    assert_eq!(
        pass.apply(items(&[("f", num(0)), ("g", num(1))])),
        Ok(items(&[("f", num(2)), ("g", num(2))]))
    );
    assert_eq!(RUNS.load(Relaxed), 1);
}

#[test]
fn a_pass_within_a_job_asks_about_its_own_program() {
    let repeated = [AnyPass::fixed_point(&[inline_constants().into()]).unwrap()];
    let chain = items(&[("a", num(1)), ("b", v("a")), ("c", v("b"))]);
    let after = Session::default().run_passes(&repeated, chain.raw(), |_, _| Ok(()));
    assert_eq!(after.map(List::from_raw), Ok(items(&[("a", num(1)), ("b", num(1)), ("c", num(1))])));
}

#[test]
fn a_context_is_any_value_that_can_be_compared() {
    let lengths = |items: List<Item>| vec![items.len().to_string()];
    let pass = Pass::with_context("count", "", lengths, |item: Item, lengths| {
        let Define(name, ..) = item.view();
        Ok([define(name, [], v(&lengths[0]))])
    });
    let (mut session, pipeline) = (Session::default(), Pipeline::from(pass));
    session.run(&pipeline, items(&[("f", num(0)), ("g", num(0))])).unwrap();
    session.run(&pipeline, items(&[("f", num(0)), ("g", num(1))])).unwrap();
    assert_eq!(redone(&session), ["g"]);
    assert_eq!(session.run(&pipeline, items(&[("f", num(0))])), Ok(items(&[("f", v("1"))])));
}

/// The names that the program uses and does not define.
fn undefined(program: List<Item>) -> Vec<Name> {
    let outline = |item: Item| (cases!(item, plain { Define(name, ..) => name }), free_names(item));
    let names = summarized(program, outline, |items| {
        let defined = HashSet::<Name>::from_iter(items.iter().map(|item| item.0));
        Vec::from_iter(items.iter().flat_map(|item| item.1.clone()).filter(|name| !defined.contains(name)))
    });
    names.to_vec()
}

#[test]
fn a_summary_follows_edits() {
    assert_eq!(undefined(items(&[("f", v("g")), ("g", v("h"))])), [Name::new("h")]);
    assert_eq!(undefined(items(&[("f", v("g")), ("h", v("h"))])), [Name::new("g")]);
}

#[test]
fn a_summary_is_made_again_only_if_an_outline_or_an_item_that_it_read_has_changed() {
    // The outline is whether an item has a zero. The summary has those that do, whole, and how many do not.
    let summary = |bodies: &[i32]| {
        let program =
            List::from_iter(bodies.iter().map(|&n| define("f".into(), [], sub(num(n / 10), num(n % 10)))));
        summarized(
            program,
            |item: Item| collect!(item, plain { Num(0) => () }).len(),
            |items| {
                let read = items
                    .iter()
                    .filter(|zeros| ***zeros > 0)
                    .map(|item| collect!(item.item(), plain { Num(n) => n }));
                (Vec::from_iter(read.flatten()), items.len())
            },
        )
    };
    let first = summary(&[11, 20, 33]);
    assert_eq!(*first, (vec![2, 0], 3));
    assert!(Rc::ptr_eq(&first, &summary(&[12, 20, 34])));
    assert_eq!(*summary(&[12, 30, 34]), (vec![3, 0], 3));
    assert_eq!(*summary(&[10, 30, 34]), (vec![1, 0, 3, 0], 3));
    assert_eq!(*summary(&[30, 34, 30, 10]), (vec![3, 0, 3, 0, 1, 0], 4));
    assert_eq!(*summary(&[30, 10, 34, 30]), (vec![3, 0, 1, 0, 3, 0], 4));
    assert_eq!(*summary(&[]), (vec![], 0));
}

#[test]
fn what_could_go_out_of_date_unseen_is_refused() {
    let refusal = |misuse: fn(Item)| {
        let pass = Pass::each_item("misuse", "", move |item: Item| (misuse(item), item).1);
        let panic =
            catch_unwind(AssertUnwindSafe(|| pass.apply(items(&[("f", sub(num(1), num(2)))])))).unwrap_err();
        panic_message(&*panic).rsplit(": ").next().unwrap().to_owned()
    };
    let untracked = refusal(|item| _ = remembered(item, |_| program::<Item>()));
    assert_eq!(untracked, "only a pass or an analysis can ask about the program");
    let shared = refusal(|_| _ = ask(|()| fresh("t"), ()));
    assert_eq!(shared, "only a job can make a fresh name, not an analysis or a split");
    assert_eq!(refusal(|_| _ = program::<Expr>()), "the program is a list of `Item` in `Plain`");
    assert_eq!(refusal(|_| _ = program::<sugar::Item>()), "the program is a list of `Item` in `Plain`");
}
