//! The state variables and handle fields that code reads or writes, through its calls too.

use indexmap::IndexSet;
use passmill_framework::{Name, collect};
use passmill_ir::analysis::{Code, Path, Root, overlap, paths_of, reads, written_lvalues};
use passmill_ir::any;
use rustc_hash::FxBuildHasher;

use super::syntax::{Queries, callees};

pub struct Footprint {
    pub state: IndexSet<Name, FxBuildHasher>,
    paths: Vec<Path>,
}

impl Footprint {
    fn of(paths: impl Iterator<Item = Path>) -> Footprint {
        let paths: Vec<Path> = paths.filter(|path| !matches!(path.root, Root::Local(_))).collect();
        let name = |path: &Path| if let Root::Member(name) = path.root { Some(name) } else { None };
        Footprint { state: paths.iter().filter_map(name).collect(), paths }
    }

    pub fn read_by(code: impl Code, queries: &Queries) -> Footprint {
        let called = callees(code, queries).into_iter().flat_map(expressions);
        Footprint::of(expressions(code).into_iter().chain(called).flat_map(reads))
    }

    pub fn written_by(code: impl Code, queries: &Queries) -> Footprint {
        let called = callees(code, queries).into_iter().flat_map(written_lvalues).flat_map(paths_of);
        Footprint::of(written_lvalues(code).into_iter().flat_map(paths_of).chain(called))
    }

    pub fn meets(&self, other: &Footprint) -> bool {
        overlap(&self.paths, &other.paths)
    }
}

fn expressions(code: impl Code) -> Vec<any::Expr> {
    collect!(code.widened(), any { stop Expr(expr) => expr })
}
