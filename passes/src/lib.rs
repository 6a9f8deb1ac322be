//! The passes of the spec compiler, in folders by stage, and its interpreter.

pub mod pipeline;

pub mod front;

pub mod check;

pub mod desugar;

pub mod optimize;

pub mod containers;

pub mod lower;

pub mod schedule;

pub mod interpret;

pub mod trace;

pub mod random;

pub mod verify;
