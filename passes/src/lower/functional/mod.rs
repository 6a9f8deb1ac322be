//! For targets without loops or assignment, whose functions are expressions.

mod name_reads;
mod only_while;
mod sink_returns;
mod tail_calls;
mod wrap_cycles;

use passmill_framework::Pipeline;
use passmill_ir::{Capabilities, low};

/// The passes that follow scheduling, for a target that asks for them.
pub fn for_functional(target: Capabilities) -> Pipeline<low::Item, low::Item> {
    let jumps = !target.loops || !target.early_return;
    Pipeline::default()
        .then_if(!jumps && !target.cheap_returns, sink_returns::sink_returns())
        .then_if(jumps, wrap_cycles::wrap_cycles())
        .then_if(jumps || target.pure_expressions, only_while::only_while(target))
        .then_if(target.pure_expressions, name_reads::name_reads())
        // Binding in place of assignment shows some values to be unused, and with them their functions.
        .then_if(jumps, tail_calls::tail_calls().then(super::to_low::drop_dead_items()))
}
