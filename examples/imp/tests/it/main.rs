mod docs;
mod generate;
mod native;
mod refusals;
mod support;
