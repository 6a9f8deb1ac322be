//! Takes a spec with state. Leaves it with the constructor that takes each variable.
//!
//! ```text
//! state n : Int
//! state n : Int     constructor op init(n : Int)  StateVar(n) = Var(n);
//! ```

use passmill_framework::origin::Origin;
use passmill_framework::{List, Name, collect, pass};
use passmill_ir::Access;
use passmill_ir::desugaring::inlined::{self, *};

pass! {
    /// Adds the constructor that takes state.
    pub fn add_constructor: inlined, with variables in last_state_with_all {
        before State(..) if !variables.is_empty() => {
            let params = variables.iter().map(|&(name, ty, _)| param(name, ty));
            let body = block(variables.iter().map(|&(name, ty, _)| assign(state_var(name, ty), var(name, ty))));
            let origin: Origin = variables.iter().map(|&(.., origin)| origin).collect();
            [this, origin.give_to(op(Name::numbered("init", 1), "".into(), Access::Constructor, params, [], body))]
        }
    }
}

type Variable = (Name, Type, Origin);

/// Only the job of the last variable sees the others.
fn last_state_with_all(program: List<Item>) -> Vec<(Item, Vec<Variable>)> {
    let all = || collect!(program, inlined { stop State(name, ty) => (name, ty, Origin::of(this)) });
    let last = program.iter().rfind(|item| matches!(item.view(), State(..)));
    program.iter().map(|item| (item, if Some(item) == last { all() } else { Vec::new() })).collect()
}
