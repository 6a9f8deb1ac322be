//! Errors, as the user sees them.

use passmill_passes::front::{Source, parse};

use super::infer;

macro_rules! refusals {
    ($($name:ident: $spec:expr,)*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!(stringify!($name), infer($spec).expect_err("it is refused"), "errors");
        }
    )*};
}

refusals! {
    habits_of_other_languages: "S:
state n : Int
query a(p : Bool) p && !p || p
query b() n === 1
query c(a : Int) a<-1
query d() n;
query e() { n }
query f() if n > 0 then 1 else 2
query g() [n for n in ns]
query h(xs : Bag<Int>) xs->size()
op i() n++; n = 2 n = 3;
op j() if n = 1 { n = 2; } n.push(1); var m = 1;
qeury k() n",

    keywords_as_names: "S:
state sum : Int
type R = { type : Int }
query min(state : Int) 1
op set() sum = 1;",

    ambiguous_chains: "S: query q(a : Bool, b : Bool) (a and b or a, a or not b and a, a => b => a)",

    text_and_numbers: "S:
query a() “yes”
query b() 'y'
query c() \"\\ud800\"
query d() 2147483648
query e() (1 + 2
query f() \"open
/* open",

    no_name: "state n : Int",

    declared_twice: "S:
type T = { a : Int, a : Int }
query m(x : Int, x : Int) 1
op m()",

    types: "S:
type Tree = { children : Bag<Branch> }
type Branch = (Int, Tree)
handletype Node = { next : Node }
state a : int
state b : Bag
state c : Map<Int>
state d : Vector<Int>",

    names: "S:
type Colour = enum { Red, Green }
handletype Job = { due : Int }
state total : Int
query size() total
query a(j : Job) (totl, Gren, sise(), size, total(), set(), size(1), j.due, j.val.deu, (1, 2).2)
query b() let {x = 1} in x + x
query even() odd()
query odd() even()
op set()",

    expressions: "S:
handletype Id = Int
state ids : Set<Id>
state m : Map<Int, Int>
query a(n : Int) not n == 1
query b(n : Int, f : Float) (f + n, f % f, \"a\" * \"b\")
query c(id : Id) (id == 1, min ids, ids[0], all ids)
query d(xs : Bag<Int>) [x | x <- xs, x<-1]
query e() []
op f(n : Long) m[1] = n; m.add(1); ids.add_front(the ids); a(1) = true; if ids { }",
}

#[test]
fn json_has_a_line_for_each_error() {
    let text = "S:\nstate é_ : Int\nquery q() \"é\" && 1";
    let parsed = parse(text);
    insta::assert_snapshot!(Source { name: "spec.ds", text, spans: &parsed.spans }.json(&parsed.errors));
}
