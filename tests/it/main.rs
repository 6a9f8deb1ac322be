//! The command line and the library, as their users see them.

mod support;

mod assumptions;
mod bisect;
mod browser;
mod checks;
mod clients;
mod compile;
mod costs;
mod cxx_objects;
mod docs;
mod explore;
mod files;
mod grown;
mod incremental;
mod java;
mod library_names;
mod lsp;
mod machines;
mod names;
mod owners;
mod pass_files;
mod precedence;
mod random;
mod run;
mod rust_handles;
mod snapshots;
mod stored;
mod targets;
mod traps;
mod watch;
mod workbench;
