//! Back ends by name.

use crate::emit::Memo;
use crate::{Diagnostics, List, Pipeline, Sort};

/// A back end for programs of `Item`s. `Capabilities` is what a compiler wants to know of a target.
#[derive(Clone, Copy)]
pub struct Backend<Item, Capabilities> {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it writes, in a line.
    pub description: &'static str,
    /// These, never the name, choose the passes before it.
    pub capabilities: Capabilities,
    /// The last passes before it writes.
    pub passes: fn() -> Pipeline<Item, Item>,
    /// Writes a program.
    pub write: fn(List<Item>, &mut Memo) -> Result<Emitted, Diagnostics>,
    /// How to run what it writes, if that can be run.
    pub toolchain: Option<Toolchain>,
}

/// What a target can do, as far as that rules out some programs.
pub trait Supports<Item> {
    /// Fails if a program holds a form which a back end with these capabilities need not spell.
    fn check(&self, program: List<Item>) -> Result<(), Diagnostics>;
}

impl<Item: Sort, Capabilities: Supports<Item>> Backend<Item, Capabilities> {
    /// Writes a program. With the memo of an earlier call, it redoes only the items that changed.
    pub fn emit(&self, program: List<Item>, memo: &mut Memo) -> Result<Emitted, Diagnostics> {
        let _span = tracing::info_span!("emit", name = self.name).entered();
        self.capabilities.check(program)?;
        (self.write)(program, memo)
    }
}

/// What a back end wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Emitted {
    /// A name under which the toolchain accepts the file.
    pub file_name: String,
    /// The file.
    pub text: String,
    /// Files that go beside it, by their extensions: a signature, a header.
    pub companions: Vec<(&'static str, String)>,
}

/// How to build and run an emitted program. The steps run in a folder that holds it, and the last one
/// is the program itself.
#[derive(Clone, Copy, Debug)]
pub struct Toolchain {
    /// The quickest way to an answer.
    pub quick: &'static [Step],
    /// The way that finds the most faults, such as a full translation or a build with sanitizers.
    pub thorough: &'static [Step],
}

/// One command. In its arguments, `$FILE` is the emitted file's name and `$STEM` that without its extension.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Runs a tool, with arguments that spaces separate.
    Tool(Tool, &'static str),
    /// Runs the file of that name, which an earlier step made.
    Built(&'static str),
}

/// A program that a toolchain needs.
#[derive(Clone, Copy, Debug)]
pub struct Tool {
    /// Its name on the `PATH`.
    pub program: &'static str,
    /// The environment variable that names another.
    pub variable: &'static str,
    /// Arguments with which it succeeds just if it is fit for use. With none, it need only start.
    pub probe: &'static [&'static str],
    /// What to install, to follow the word "install".
    pub install: &'static str,
}

/// Back ends by name, in the order that they were added.
#[derive(Clone)]
pub struct Registry<Item, Capabilities>(Vec<Backend<Item, Capabilities>>);

impl<Item, Capabilities> Registry<Item, Capabilities> {
    /// Adds a back end, in the place of any that has its name.
    pub fn add(&mut self, backend: Backend<Item, Capabilities>) {
        match self.0.iter_mut().find(|known| known.name == backend.name) {
            Some(known) => *known = backend,
            None => self.0.push(backend),
        }
    }

    /// The back end of that name.
    pub fn get(&self, name: &str) -> Option<&Backend<Item, Capabilities>> {
        self.iter().find(|backend| backend.name == name)
    }

    /// Every back end.
    pub fn iter(&self) -> impl Iterator<Item = &Backend<Item, Capabilities>> {
        self.0.iter()
    }
}

impl<Item, Capabilities> FromIterator<Backend<Item, Capabilities>> for Registry<Item, Capabilities> {
    fn from_iter<I: IntoIterator<Item = Backend<Item, Capabilities>>>(backends: I) -> Self {
        let mut registry = Registry(Vec::new());
        backends.into_iter().for_each(|backend| registry.add(backend));
        registry
    }
}
