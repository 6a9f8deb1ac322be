//! The passes, in order.

use passmill_framework::Pipeline;

use crate::languages::{source, x86};
use crate::passes::*;

pub fn pipeline() -> Pipeline<source::Item, x86::Item> {
    check_types::check_types()
        .then(shrink::shrink())
        .then(uniquify::uniquify())
        .then(remove_complex_operands::remove_complex_operands())
        .then(explicate_control::explicate_control())
        .then(remove_dead_code::remove_dead_code())
        .then(select_instructions::select_instructions())
        .then(allocate_registers::allocate_registers())
        .then(build_frames::build_frames())
        .then(patch_instructions::patch_instructions())
}
