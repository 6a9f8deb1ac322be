//! A label only where a jump needs one.

use passmill_framework::{Branch, Name, cases, convert, exists};
use passmill_ir::any::{self, *};

/// The statement under the label. A jump that is the last thing it does is dropped, and with the last jump, the label.
pub fn labelled_if_left<S: Branch<Shape = forms::StmtShape>>(label: Name, body: S) -> S {
    let body = without_last_jumps(label, of(body));
    convert(if exists!(body, any { Exit(left) => left == label }) { labelled(label, body) } else { body })
}

fn without_last_jumps(label: Name, stmt: Stmt) -> Stmt {
    cases!(stmt, any {
        Exit(left) if left == label => block([]),
        Block([first @ .., last]) => block(first.iter().chain([without_last_jumps(label, last)])),
        Bind(name, value, scope) => bind(name, value, without_last_jumps(label, scope)),
        If(test, yes, no) => if_(test, without_last_jumps(label, yes), without_last_jumps(label, no)),
        _ => stmt,
    })
}
