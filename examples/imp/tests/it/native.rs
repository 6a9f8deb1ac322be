//! Programs that `gcc` assembles and this machine runs.

use imp::interpret::interpret;
use passmill_framework::{Branch, Session};
use passmill_workbench::{Fuel, Stop};

use crate::generate::Generator;
use crate::support::run_natively;

/// A test that is listed as ignored where its programs cannot run.
macro_rules! native {
    ($(fn $name:ident() $body:block)*) => {$(
        #[test]
        #[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), ignore = "needs x86-64 Linux")]
        fn $name() $body
    )*};
}

#[track_caller]
fn gives(program: &str, expected: i64) {
    assert_eq!(run_natively(program), format!("{expected}\n"), "{program:.400}");
}

#[track_caller]
fn main_gives(body: &str, expected: i64) {
    gives(&format!("(define (id x) x) (define (spin) (spin)) (define (main) {body})"), expected);
}

#[test]
fn the_interpreter_stops_an_endless_recursion_within_deep_operands() {
    let body = format!("{}(main){}", "(- ".repeat(10), ")".repeat(10));
    let (program, pipeline) =
        (imp::parse::parse(&format!("(define (main) {body})")).unwrap(), imp::pipeline::pipeline());
    assert_eq!(
        interpret(pipeline.passes()[0].source, program.raw(), &mut Fuel(u64::MAX)),
        Err(Stop::OutOfFuel)
    );
}

native! {
    fn integers_have_64_bits_and_wrap() {
        main_gives("(- -9223372036854775808)", i64::MIN);
        main_gives("(+ 9223372036854775807 1)", i64::MIN);
        main_gives("(* (id 4294967297) 4294967297)", 8589934593);
        main_gives("(if (< 2147483648 4294967296) (- 2147483648 -2147483649) 0)", 4294967297);
    }

    fn operands_run_left_to_right() {
        main_gives("(let ([x 1]) (+ x (begin (set! x 40) x)))", 41);
        main_gives("(let ([x 1]) (if (< x (begin (set! x 2) x)) x 0))", 2);
        main_gives("(let ([x 3]) (begin (set! x (- 10 x)) (let ([x (* x x)]) (set! x 0)) x))", 7);
        gives("(define (f a b c) (+ (* 100 a) (+ (* 10 b) c)))
               (define (g x) (f x (begin (set! x 2) x) (begin (set! x 3) x))) (define (main) (g 1))", 123);
    }

    fn logic_skips_what_it_does_not_need() {
        main_gives("(if (or (eq? #f (and #f (< (spin) 0))) (< (spin) 0)) 1 2)", 1);
        main_gives("(let ([b (not (> 1 2))]) (if (eq? b (<= 2 2)) 1 2))", 1);
    }

    fn loops_and_assignments_stand_anywhere() {
        main_gives("(let ([x 0]) (let ([v (while (begin (set! x (+ x 1)) (< x 5)) #f)])
                      (if (eq? v (set! x (* x 2))) (begin (if #t (set! x (+ x 1)) 0) x) 0)))", 11);
        gives(include_str!("../../programs/collatz.imp"), 111);
    }

    fn six_arguments_change_places() {
        gives("(define (turn n a b c d e)
                 (if (eq? n 0) (+ a (* 10 (+ b (* 10 (+ c (* 10 (+ d (* 10 e)))))))) (turn (- n 1) e a b c d)))
               (define (main) (turn 2 1 2 3 4 5))", 32154);
    }

    fn recursion_goes_deep_and_names_are_the_programs_own() {
        gives("(define (is-even? rax) (if (eq? rax 0) 1 [is_even? (- rax 1)])) ; Tail calls take no stack.
               (define (is_even? main) (if (eq? main 0) 0 (is-even? (- main 1))))
               (define (printf printf) (if (eq? printf 0) 0 (+ printf (λ (- printf 1)))))
               (define (λ a->b) (printf a->b))
               (define (main) (+ (is-even? 10000000) (printf 200000)))", 20000100001);
    }

    fn programs_may_be_large() {
        let count = 2000;
        let functions: String = (0..count).map(|n| format!("(define (f{n} x) (+ x {n}))\n")).collect();
        let lets: String = (0..count).map(|n| format!("(let ([x{n} (f{n} 1)]) ")).collect();
        let sums: String = (0..count).map(|n| format!("(+ (if (< x{n} 0) 0 x{n}) ")).collect();
        let closers = ")".repeat(2 * count as usize);
        gives(&format!("{functions} (define (main) {lets} {sums} 0 {closers})"), count * (count + 1) / 2);
    }

    fn random_programs_give_one_answer_after_each_pass_and_on_the_machine() {
        let count = std::env::var("IMP_PROGRAMS").map_or(30, |count| count.parse().unwrap());
        let pipeline = imp::pipeline::pipeline();
        for text in (0..count).map(Generator::program) {
            let (program, passes) = (imp::parse::parse(&text).unwrap(), pipeline.passes());
            let expected = interpret(passes[0].source, program.raw(), &mut Fuel(1 << 20)).unwrap();
            let outcome = Session::default().run_passes(passes, program.raw(), |pass, program| {
                let answer = interpret(pass.target, program, &mut Fuel(1 << 20));
                assert_eq!(answer.as_ref(), Ok(&expected), "after `{}`:\n{text}", pass.name);
                Ok(())
            });
            assert_eq!(outcome.err(), None, "{text}");
            assert_eq!(run_natively(&imp::unparse::unparse(program)), expected, "{text}");
        }
    }
}
