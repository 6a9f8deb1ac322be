//! The passes of the spec compiler, in folders by stage.

pub mod pipeline;

mod analysis;

pub mod front;

pub mod desugar;

pub mod optimize;

pub mod lower;

pub mod explain;

pub mod schedule;
