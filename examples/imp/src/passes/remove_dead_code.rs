//! Takes statements. Leaves those that can be reached, and no test of a constant.

use passmill_framework::{flow::Graph, pass};

use crate::languages::flat;

pass! {
    /// Decides constant tests, and drops what cannot be reached.
    pub fn remove_dead_code: flat, optional {
        Unless(Int(0), other) => goto(other),
        Unless(Int(_), _) => [],
        Function(f, params, locals, code) => {
            let reachable = Graph::new(code).reachable();
            function(f, params, locals, reachable.ones().filter_map(|step| code.get(step)))
        }
    }
}
