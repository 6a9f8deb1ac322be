//! `(fn x -> e) v` becomes `let x = v in e`, which makes no closure.

use passmill_framework::pass;

use crate::languages::typed;

pass! {
    /// Turns the call of a function that is written in place into a `let`.
    pub fn inline_calls: typed {
        Call(Function(name, _, body), value) => let_(name, value, body),
    }
}
