//! What `fuzz` cannot learn from the source language's declaration.

use passmill_framework::{cases, rewrite};
use passmill_workbench::Hints;

use crate::languages::source;

/// Shapes that chance seldom makes, in which an order of evaluation or a loop decides the answer.
const FRAGMENTS: [&str; 3] = [
    "(let ([s 1]) (let ([i 0]) (begin (while (< i 3) (begin (set! s (+ (* s 3) i)) (set! i (+ i 1)))) s)))",
    "(let ([x 5]) (begin (set! x (- 2 x)) (if (<= x (begin (set! x -4) x)) 0 (- x (begin (set! x 7) x)))))",
    "(let ([x 1]) (begin (and (< x 1) (begin (set! x 3) #t)) (or (>= x 1) (begin (set! x 5) #f)) x))",
];

/// More live variables than there are registers.
fn crowd() -> String {
    let sum = (1..16).fold("v0".to_owned(), |sum, n| format!("({} v{n} {sum})", ["+", "-", "*"][n % 3]));
    (0..16).fold(sum, |body, n| format!("(let ([v{n} {}]) {body})", (3_i64 << (3 * n)) + 1))
}

pub fn hints() -> Hints {
    let hints = Hints::default().last_check("check-types").weight("At", 0);
    let weights = [
        ("Not", 3),
        ("Neg", 3),
        ("Bool", 3),
        ("Var", 60),
        ("Arith", 30),
        ("Compare", 25),
        ("Set", 20),
        ("Call", 20),
    ];
    let hints = weights.into_iter().fold(hints, |hints, (form, weight)| hints.weight(form, weight));
    FRAGMENTS.map(str::to_owned).into_iter().chain([crowd()]).fold(hints, |hints, text| {
        let program = crate::parse::parse(&format!("(define (main) {text})")).expect("it is well formed");
        let program = rewrite!(program, source { At(_, e) => e });
        program
            .iter()
            .fold(hints, |hints, item| cases!(item, source { Define(_, _, body) => hints.fragment(body) }))
    })
}
