mod docs;
mod fuzz;
mod generate;
mod native;
mod refusals;
mod support;
