//! One pass to a file. `pipeline.rs` has their order.

pub mod allocate_registers;
pub mod build_frames;
pub mod check_types;
pub mod explicate_control;
pub mod patch_instructions;
pub mod remove_complex_operands;
pub mod remove_dead_code;
pub mod select_instructions;
pub mod shrink;
pub mod uniquify;
