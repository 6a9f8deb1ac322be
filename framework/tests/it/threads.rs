//! Jobs on several threads give what they give on one.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use passmill_framework::*;

use crate::arithmetic::plain::{self, *};

type Threads = Arc<Mutex<HashSet<ThreadId>>>;

/// A pass whose jobs are long enough to share, and the threads that they ran on.
fn slow(on_number: fn(i32) -> Expr) -> (Pipeline<Item, Item>, Threads) {
    let threads = Threads::default();
    let seen = Arc::clone(&threads);
    let pass = Pass::each_item("slow", "", move |item: Item| {
        seen.lock().unwrap().insert(thread::current().id());
        thread::sleep(Duration::from_millis(3));
        rewrite!(item, plain { Num(n) => on_number(n) })
    });
    (pass.into(), threads)
}

fn numbered_items() -> List<Item> {
    (0..100).map(|n| define(format!("f{n}").as_str().into(), [], num(n))).collect()
}

#[test]
fn threads_share_the_jobs_and_change_no_result() {
    let run = |count: usize| {
        let (pipeline, threads) = slow(|n| {
            let all = *ask(|()| num(program::<Item>().len() as i32), ());
            let_(fresh("t"), all, add(num(n), num(0)))
        });
        let mut session = Session::default();
        let after =
            without_smart_constructors(|| with_threads(count, || session.run(&pipeline, numbered_items())));
        (print(after.unwrap()), session.recomputed(), threads.lock().unwrap().len())
    };
    let ((alone, jobs, one), (together, shared_jobs, several)) = (run(1), run(3));
    assert_eq!((alone, jobs), (together, shared_jobs));
    assert!(one == 1 && (2..=3).contains(&several), "{one} and {several}");
}

#[test]
fn of_several_panics_the_first_in_order_is_reported() {
    let (pipeline, _) = slow(|n| if n < 40 { num(n) } else { panic!("too large") });
    let run = || with_threads(4, || Session::default().run(&pipeline, numbered_items()));
    let panic = catch_unwind(AssertUnwindSafe(run)).unwrap_err();
    assert_eq!(panic_message(&*panic), "the pass `slow` panicked on `f40`: too large");
}

#[test]
fn many_short_jobs_give_the_same_on_any_number_of_threads_and_after_edits() {
    pass! {
        /// Names each odd number, and refuses a negative one.
        fn name_odd: plain {
            Num(n) if n < 0 => Err(Diagnostic::new(format!("{n}"))),
            Num(n) if n % 2 == 1 => let_(fresh("t"), num(program::<Item>().len() as i32), this),
        }
    }
    let run = |threads: usize| {
        let (mut session, pipeline) = (Session::default(), name_odd().then(name_odd()));
        type Numbering = fn(i32) -> i32;
        let edits: [(i32, Numbering); 4] =
            [(3000, |n| n), (3000, |n| n + i32::from(n == 7)), (2000, |n| n), (2000, |n| n % 900 - 1)];
        edits.map(|(count, number)| {
            let items =
                (0..count).map(|n| define(format!("f{n}").as_str().into(), [], num(number(n)))).collect();
            (with_threads(threads, || session.run(&pipeline, items)).map(print), session.recomputed())
        })
    };
    let alone = run(1);
    assert!(alone[2].0.is_ok() && alone[3].0.as_ref().is_err_and(|errors| errors.len() == 3));
    assert!(alone == run(2) && alone == run(5));
}

#[test]
fn work_on_each_node_comes_back_in_order() {
    let sum = |n: i32| (0..n % 50).fold(num(n), |sum, _| add(sum, var("x".into())));
    let nodes = Vec::from_iter((0..2000).map(sum));
    for threads in [1, 3] {
        let done = with_threads(threads, || {
            Vec::from_iter(on_each(nodes.clone(), |at, node: Expr| (at, node.raw())))
        });
        assert!(done.into_iter().eq(nodes.iter().map(|node| node.raw()).enumerate()));
    }
}
