//! Fresh names clash with nothing that a job can see, nor with another job's items.

use passmill_framework::*;

use crate::arithmetic::plain::{self, *};

/// Moves each quotation to an item of its own.
fn lift(item: Item) -> Vec<Item> {
    let mut lifted = Vec::new();
    let rest = rewrite!(item, plain { Quote(body) => {
        let name = fresh("lambda");
        lifted.push(define(name, [], body));
        var(name)
    } });
    [rest].into_iter().chain(lifted).collect()
}

fn two_items(f: Expr, g: Expr) -> List<Item> {
    [define("f".into(), [], f), define("g".into(), [], g)].into()
}

#[test]
fn lifted_items_are_named_apart_and_an_edit_leaves_the_others_alone() {
    let pass = Pass::with_context("lift", "", |_| (), |item, ()| Ok(lift(item)));
    let pipeline = pass.then(Pass::each_item("next", "", |item: Item| item));
    let mut session = Session::default();
    let after = session.run(&pipeline, two_items(quote(num(1)), quote(num(2)))).unwrap();
    let names: Vec<_> = plain::Lang::LANGUAGE.item_names(after.raw()).map(|name| name.to_string()).collect();
    assert_eq!(names, ["f", "f.lambda'1", "g", "g.lambda'1"]);
    assert_eq!(after.get(2), Some(define("g".into(), [], var(Name::numbered("g.lambda", 1)))));
    session.run(&pipeline, two_items(quote(quote(num(1))), quote(num(2)))).unwrap();
    assert!(session.recomputed().iter().all(|(_, item)| item.unwrap().as_str().starts_with('f')));
}

#[test]
fn jobs_without_names_that_name_items_alike_are_refused() {
    let split = |items: List<Item>| items.iter().map(|item| (List::from([item]), ())).collect();
    let pass = Pass::jobs("lift", "", split, |items: List<Item>, ()| Ok(items.iter().flat_map(lift)));
    let errors = pass.apply(two_items(quote(num(1)), quote(num(2)))).unwrap_err();
    assert_eq!(
        errors[0].message,
        "the output of `lift` is wrong: two items have the fresh name `lambda'1`: \
         items that make fresh ones need names of their own, or use `Pass::whole_program`"
    );
    assert!(pass.apply(two_items(quote(num(1)), num(2))).is_ok());
}

#[test]
fn a_fresh_name_avoids_a_context_of_any_type() {
    let taken = |_| (Some(Name::numbered("t", 3)), vec![var(Name::numbered("t", 7))]);
    let pass =
        Pass::with_context("name", "", taken, |_: Item, _| Ok([define("f".into(), [], var(fresh("t")))]));
    let after = pass.apply([define("f".into(), [], num(0))].into()).unwrap();
    assert_eq!(after, [define("f".into(), [], var(Name::numbered("t", 8)))].into());
}

#[test]
fn a_fresh_name_avoids_an_answer_that_comes_after_it() {
    let last_body =
        |()| program::<Item>().iter().map(Item::view).map(|Define(.., body)| body).next_back().unwrap();
    let pass = Pass::each_item(
        "inline",
        "",
        move |item: Item| rewrite!(item, plain { Num(n) => let_(fresh("t"), num(n), *ask(last_body, ())) }),
    );
    let free = var(Name::numbered("t", 1));
    assert_eq!(
        pass.apply(two_items(num(0), free)),
        Ok(two_items(let_(Name::numbered("t", 2), num(0), free), free))
    );
}
