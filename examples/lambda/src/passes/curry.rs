//! `fn x y -> e` becomes `fn x -> fn y -> e`.

use passmill_framework::pass;

use crate::languages::{curried, sugar};

pass! {
    /// Gives every function one parameter.
    pub fn curry: sugar -> curried {
        Fun(params, body) => params.iter().rfold(body, |body, param| lambda(param, body)),
    }
}
