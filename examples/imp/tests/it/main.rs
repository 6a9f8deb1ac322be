mod docs;
mod fuzz;
mod generate;
mod native;
mod origins;
mod refusals;
mod support;
