//! What several passes ask of a program. That which other crates need too is in [`passmill_ir::analysis`].

pub mod aliasing;
pub mod control;
pub mod cost;
pub mod facts;
pub mod literal_tests;
pub mod live_state;
pub mod loop_nest;
pub mod planner;
pub mod rules;
pub mod shared_queries;
pub mod terms;
pub mod updates;
pub mod views;
pub mod write_summary;
