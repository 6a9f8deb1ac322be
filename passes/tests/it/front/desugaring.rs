//! What each pass does to a small spec that has its sugar.

use passmill_framework::text::print_any;
use passmill_framework::{Branch, Session};
use passmill_passes::{desugar, front};

/// The program after the named pass, which must have changed it.
fn after(name: &str, spec: &str) -> String {
    let (passes, parsed) = (front::passes().then(desugar::passes(false)), front::parse(spec));
    assert_eq!(parsed.errors, []);
    let (mut before, mut printed) = (parsed.items.raw(), None);
    let outcome = Session::default().run_passes(passes.passes(), before, |pass, program| {
        if std::mem::replace(&mut before, program) != program && pass.name == name {
            printed = Some(print_any(pass.target, program, None));
        }
        Ok(())
    });
    assert!(outcome.is_ok());
    printed.expect("the pass changes the spec")
}

macro_rules! snapshots {
    ($($pass:ident: $spec:expr,)*) => {$(
        #[test]
        fn $pass() {
            insta::assert_snapshot!(stringify!($pass), after(&stringify!($pass).replace('_', "-"), $spec), $spec);
        }
    )*};
}

snapshots! {
    resolve_types: "S: type Id = Long handletype H = Id state s : Map<Id, Set<H>>",
    infer_types: r#"S: extern twice(i : Int) : Long = "{i} * 2" state s : Set<Long> op o() s = [twice(1)];"#,
    collect_comprehensions: "S: query q(b : Bag<Int>) [x | x <- b]",
    strip_spans: "S: query q(x : Int) true ? x + 0 : 1",
    inline_queries: "S: private query square(x : Int) x * x query q(x : Int) square(x + 1)",
    self_assignments: "S: state s : Bag<Int> op o(b : Bag<Int>) s = s + b; s = s - b;",
    maps_to_sets: "S: state m : Map<Int, Int> query q(k : Int) k in m op o(k : Int) m[k] = 1;",
    step_mutations: "S: state s : Set<Int> op o(l : List<Int>) s.add_all(l); s.remove_all([1]);",
    collection_operators: "S: query q(s : Set<Int>, l : List<Int>) (s + l, l + s, s + [], l - [])",
    derived_operators: "S: query q(b : Bag<Int>) (len b, all [x > 0 | x <- b], min b, 1 in b)",
    add_constructor: "S: state a : Int state b : String",
    distinct_set_arguments: "S: query q(searched : Set<Int>, counted : Set<Int>) len counted in searched",
    assigned_locals: "S: state s : Int op o(c : Bool) let n = 1; if c { n = 2; } s = n;",
}
