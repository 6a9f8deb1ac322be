//! Takes long paths to a large value in a container, which stand for calls because to return one would be to copy it.
//! Leaves calls of methods that give a reference. Low IR cannot say that, so it comes last.
//!
//! ```text
//! let x = t.pool.items[t.pool.page_of(group)][at]   =>   let x = t.item_of(group, at)
//! ```

use itertools::Itertools;
use passmill_framework::{List, Map, Name, cases, collect, exists, pass, rewrite, summarized};
use passmill_ir::analysis::is_lvalue;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Effect, container_of, type_of};

use super::references::MEMBER_READER;
use super::spellings::{allocates, holds_object};

pass! {
    /// Reads a large value in a container by a call.
    pub fn name_member_reads: low, with ref readers = readers, optional {
        before Item(_) if readers.is_empty() => this,
        Container(name, _) => {
            let own = readers.iter().map(|(_, reader)| *reader).filter(|reader| container_of(*reader) == Some(name));
            [this].into_iter().chain(own).collect_vec()
        }
        Bind(name, value, scope) => Some(bind(name, Read::of(value)?.call(readers)?, scope)),
        Duplicate(value) => Some(duplicate(Read::of(value)?.call(readers)?)),
    }
}

/// A method for each shape of path.
fn readers(program: List<Item>) -> Map<Expr, Item> {
    let own = |item: Item| {
        Vec::from_iter(
            collect!(item, low { Bind(_, value, _) | Duplicate(value) => Read::of(value) })
                .into_iter()
                .flatten(),
        )
    };
    Map::clone(&summarized(program, own, |items| {
        let reads = items.iter().flat_map(|reads| reads.iter()).unique_by(|read| read.shape());
        let reader =
            |(read, serial): (&Read, _)| (read.shape(), read.reader(Name::numbered(MEMBER_READER, serial)));
        reads.zip(1..).map(reader).collect()
    }))
}

#[derive(PartialEq)]
struct Read {
    path: Expr,
    /// The container, and the Ints that lead through it.
    arguments: Vec<Expr>,
}

impl Read {
    fn of(path: Expr) -> Option<Read> {
        let is_large = || allocates(type_of(path)) && !holds_object(type_of(path));
        (is_lvalue(path) && is_large() && exists!(path, low { Invoke(..) => true })).then_some(())?;
        let roots = collect!(path, low { stop FieldOf(Var(..), ..) | Var(..) | StateVar(..) => this });
        let (numbers, others): (Vec<Expr>, Vec<Expr>) =
            roots.into_iter().unique().partition(|root| type_of(*root) == int_type());
        let is_in_container = matches!(others[..], [only] if cases!(only, low { StateVar(_, ContainerType(_)) => true, _ => false }));
        is_in_container.then(|| Read { path, arguments: [others, numbers].concat() })
    }

    /// A parameter for each argument, and the path in their terms.
    fn abstracted(&self, word: impl Fn(Expr) -> &'static str) -> (Vec<Param>, Expr) {
        let names = (0..)
            .zip(&self.arguments)
            .map(|(at, argument)| Name::numbered(word(*argument), at))
            .collect_vec();
        let path = rewrite!(self.path, low {
            before Expr(root) => self.arguments.iter().position(|argument| *argument == root).map(|at| var(names[at], type_of(root))),
        });
        (
            names
                .into_iter()
                .zip(&self.arguments)
                .map(|(name, argument)| param(name, type_of(*argument)))
                .collect(),
            path,
        )
    }

    fn shape(&self) -> Expr {
        self.abstracted(|_| "argument").1
    }

    fn reader(&self, name: Name) -> Item {
        let (params, path) = self.abstracted(|argument| {
            cases!(argument, low { Var(own, _) | FieldOf(_, own, _) | StateVar(own, IntType) => own.as_str(), _ => "self" })
        });
        function(
            name,
            "".into(),
            Access::Private,
            Effect::Reads,
            params,
            returns(type_of(path)),
            return_(Some(path)),
        )
    }

    fn call(self, readers: &Map<Expr, Item>) -> Option<Expr> {
        let Function(name, ..) = readers.get(&self.shape())?.view() else { return None };
        Some(invoke(name, self.arguments, type_of(self.path)))
    }
}
