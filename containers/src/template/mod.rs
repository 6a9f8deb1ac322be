//! Templates as they are written. A template's definitions are parsed only once it is used.

mod parse;
pub mod syntax;
mod tokens;

use std::cell::OnceCell;
use std::rc::Rc;

use passmill_framework::{Diagnostic, Diagnostics, List, Name, Span, Text, origin};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use syntax::*;
pub use tokens::File;

pub type Outcome<T> = Result<T, Diagnostics>;

/// An error at a line of a file.
pub fn fault<T>(span: Span, message: impl Into<String>) -> Outcome<T> {
    Err(vec![Diagnostic::new(message).at(span, "")])
}

/// A template or an interface.
pub struct Template {
    pub name: Name,
    pub doc: Text,
    pub span: Span,
    pub is_interface: bool,
    /// The interface that it implements.
    pub interface: Option<Rc<Template>>,
    /// Its own, or its interface's.
    pub parameters: List<Parameter>,
    pub requirements: List<Requirement>,
    /// The first has the heading.
    files: &'static [File],
    definitions: OnceCell<Outcome<Definitions>>,
}

pub struct Definitions {
    pub all: Vec<Definition>,
    /// The positions of those that have each name. The first whose condition holds is the one.
    pub named: FxHashMap<Name, SmallVec<[usize; 2]>>,
}

impl Template {
    /// Reads the heading, which may name an interface among `earlier`.
    pub fn new(files: &'static [File], earlier: &[Rc<Template>]) -> Outcome<Template> {
        let Heading(name, doc, span, purpose, requirements) = parse::only_heading(files[0])?.view();
        if earlier.iter().any(|other| other.name == name) {
            return fault(span, format!("there is already a template called `{name}`"));
        }
        let (parameters, interface) = match purpose.view() {
            Interface(parameters) | Standalone(parameters) => (parameters, None),
            Implements(wanted) => {
                match earlier.iter().find(|other| other.is_interface && other.name == wanted) {
                    Some(interface) => (interface.parameters, Some(Rc::clone(interface))),
                    None => return fault(span, format!("there is no interface called `{wanted}`")),
                }
            }
        };
        let (is_interface, definitions) = (matches!(purpose.view(), Interface(_)), OnceCell::new());
        Ok(Template {
            name,
            doc,
            span,
            is_interface,
            interface,
            parameters,
            requirements,
            files,
            definitions,
        })
    }

    pub fn definitions(&self) -> Outcome<&Definitions> {
        let parse = || {
            let _origin = origin::apart();
            let all = parse::definitions(self.files)?;
            let mut named =
                FxHashMap::<_, SmallVec<_>>::with_capacity_and_hasher(all.len(), Default::default());
            for (position, Definition(name, ..)) in all.iter().copied().map(Definition::view).enumerate() {
                named.entry(name).or_default().push(position);
            }
            Ok(Definitions { all, named })
        };
        self.definitions.get_or_init(parse).as_ref().map_err(Clone::clone)
    }

    pub fn parameter(&self, wanted: Name) -> Option<ParameterKind> {
        self.parameters
            .iter()
            .map(Parameter::view)
            .find_map(|Parameter(name, kind)| (name == wanted).then_some(kind))
    }
}
