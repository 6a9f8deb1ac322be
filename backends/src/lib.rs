//! The back ends. Each is a [`Target`](emitter::Target): spellings for the one walk in [`emitter`].

mod backend;
pub mod emitter;

pub mod cxx;
pub mod dot;
pub mod haskell;
pub mod java;
pub mod llvm;
pub mod monte;
pub mod nanobind;
pub mod ocaml;
pub mod python;
pub mod rpython;
pub mod ruby;
pub mod rust;
pub mod typescript;

pub use backend::{Backend, Registry};

/// The back ends that come with passmill.
#[rustfmt::skip]
pub fn registry() -> Registry {
    Registry::from_iter([
        cxx::BACKEND,
        java::BACKEND,
        ruby::BACKEND,
        rpython::BACKEND,
        python::BACKEND,
        nanobind::BACKEND,
        rust::BACKEND,
        typescript::BACKEND,
        ocaml::BACKEND,
        haskell::BACKEND,
        monte::BACKEND,
        llvm::BACKEND,
        dot::BACKEND,
    ])
}
