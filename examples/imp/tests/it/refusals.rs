//! Each faulty program gets a message, a place, and the exit code 1.

use crate::support::imp;

#[test]
fn a_fault_is_reported_where_it_is() {
    let in_main = [
        ("(+ 1 y)", "2:6", "there is no variable `y`"),
        ("(begin (let ([x 1]) x) (set! x 2) 0)", "2:24", "there is no variable `x`"),
        ("main", "2:1", "there is no variable `main`"),
        ("(g)", "2:1", "there is no function `g`"),
        ("(main 1)", "2:1", "`main` takes 0 argument(s), not 1"),
        ("(- (* 2 #t))", "2:4", "each operand must be an integer, but is a Boolean"),
        ("(if 0 1 2)", "2:1", "the test must be a Boolean, but is an integer"),
        ("(begin (while 1 2) 3)", "2:8", "the test must be a Boolean"),
        ("(if (and #t 1) 1 2)", "2:5", "each operand must be a Boolean"),
        ("(if (eq? #t 1) 1 2)", "2:5", "the second operand must be a Boolean"),
        ("(let ([x 1]) (begin (set! x #f) x))", "2:21", "the new value must be an integer"),
        ("(let ([x (if #t 1 #f)]) 0)", "2:1", "branches differ in type"),
        ("(if #t 1 #f)", "2:1", "branches differ in type"),
        ("(while #f 1)", "2:1", "a function's result must be an integer, but is void"),
        ("9223372036854775808", "2:1", "does not fit in 64 bits"),
        ("(if #t 1)", "2:1", "expected `(if TEST THEN ELSE)`"),
        ("(let (x 1) x)", "2:1", "expected `(let ([NAME VALUE]) BODY)`"),
        ("(let ([1 1]) 1)", "2:8", "expected a name"),
        ("(begin)", "2:1", "expected `(begin"),
        ("()", "2:1", "the list is empty"),
        ("((main))", "2:2", "expected a name"),
        ("(+ 1 2]", "2:7", "expected `)`"),
        ("(+ 1 2", "1:1", "no `)` closes this"),
        ("1)", "2:3", "closes nothing"),
        ("\"é\"", "2:1", "unexpected `\"`"),
    ];
    let whole = [
        ("", "1:1", "there is no function `main`"),
        ("42", "1:1", "expected `(define"),
        ("(define (main a) a)", "1:15", "`main` takes no parameters"),
        ("(define (f a b c d e f g) a)", "1:24", "at most six"),
        ("(define (f a a) a)", "1:14", "`a` is defined twice"),
        ("(define (main) 1)\n(define (main) 2)", "2:10", "`main` is defined twice"),
        ("(define (not a) a)", "1:10", "`not` is built in"),
    ];
    let in_main = in_main.map(|(body, place, why)| (format!("(define (main)\n{body})"), place, why));
    let folder = tempfile::tempdir().unwrap();
    for (program, place, why) in
        in_main.into_iter().chain(whole.map(|(text, at, why)| (text.into(), at, why)))
    {
        std::fs::write(folder.path().join("a.imp"), &program).unwrap();
        let output = imp(folder.path(), &["a.imp", "--output", "a.s"]);
        let report = String::from_utf8(output.stderr).unwrap();
        assert!(report.contains(why) && report.contains(&format!("a.imp:{place}\n")), "{program}\n{report}");
        assert_eq!((output.status.code(), folder.path().join("a.s").exists()), (Some(1), false));
    }
}
