//! The passes, as the pipeline sees them.

mod container_bounds;
mod containers;
mod cursors;
mod front;
mod interpreter;
mod lowering;
mod schedule;
mod trace;
mod verify;
