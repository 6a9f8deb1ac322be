//! `let f x = x in (f 1, f true)` gets one `f` for Ints and another for Bools.

use indexmap::IndexMap;
use passmill_framework::{fresh, pass, rewrite};

use super::infer::at_type;
use crate::languages::typed::{self, *};

pass! {
    /// Copies each local function for each type at which it is used.
    pub fn specialize_lets: typed {
        Let(name, value @ Function(..), body) => {
            let mut copies = IndexMap::new();
            let body = rewrite!(body, typed {
                Local(used, ty) if used == name => local(*copies.entry(ty).or_insert_with(|| fresh(name.as_str())), ty),
            });
            copies.into_iter().fold(body, |body, (ty, copy)| let_(copy, at_type(value, ty), body))
        }
    }
}
