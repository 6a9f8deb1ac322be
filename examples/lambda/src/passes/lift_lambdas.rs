//! A closure's code becomes an item, and the closure only names it.

use passmill_framework::{Name, pass};

use crate::languages::{closed, lifted};

pass! {
    /// Moves the code of each closure to the top level.
    pub fn lift_lambdas: closed -> lifted {
        let (closed::Def(owner, _), mut codes) = (item.view(), Vec::new());
        Closure(param, ty, captured, body) => {
            let name = Name::numbered(&format!("{}_code{}", owner.as_str(), codes.len()), owner.serial());
            codes.push(code(name, ty, captured, param, body));
            make(name, ty, captured)
        }
        Def(name, value) => [def(name, value)].into_iter().chain(codes.clone()),
    }
}
