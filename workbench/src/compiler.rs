//! A compiler, as the commands see it.

use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use passmill_framework::{AnyPass, Diagnostics, Language, Raw, Span, Store, origin};

use crate::lookup::numbered;
use crate::{Error, Hints, Interpreter, Result, Runner, Source};

/// A compiler. Only the first four methods are needed.
pub trait Workbench {
    /// The names of its back ends. The first is the default.
    fn backends(&self) -> Vec<&'static str>;

    /// Every pass on the way to one of those, before any experiment.
    fn pipeline(&mut self, backend: &str) -> Result<Vec<AnyPass>>;

    /// The list of items that the first pass reads.
    fn parse(&mut self, source: &Source) -> Result<Raw>;

    /// What runs its passes.
    fn runner(&mut self) -> &mut Runner;

    /// Reads a source.
    fn read(&self, path: &Path) -> Result<Source> {
        Source::read(path)
    }

    /// The bytes of a span in the source that was parsed last. By default they are `first..last`.
    fn span(&self, source: &Source, span: Span) -> Option<Range<usize>> {
        source.bytes_of(span)
    }

    /// What to tell the user when a pass refuses the source that was parsed last.
    fn refusal(&self, source: &Source, errors: Diagnostics) -> Error {
        source.refusal(&errors, |span| self.span(source, span))
    }

    /// Drops all that holds a node, before `watch` or `fuzz` frees those, and around a trace.
    fn forget(&mut self) {
        self.runner().forget();
    }

    /// For `interpret`, `bisect` and `fuzz`: what gives programs their meaning.
    fn interpreter(&self) -> Option<Interpreter> {
        None
    }

    /// For `fuzz`: what the first language's declaration does not say.
    fn hints(&self) -> Hints {
        Hints::default()
    }

    /// For `bisect` and `fuzz`: the text that parses to this program. Without one, they print a dump.
    fn unparse(&self, _program: Raw) -> Option<String> {
        None
    }

    /// Passes that `opt` can run, though no pipeline holds them with the present options.
    fn spare_passes(&mut self) -> Vec<AnyPass> {
        Vec::new()
    }

    /// The code for a back end.
    fn output(&mut self, _source: &Source, _backend: &str) -> Result<Option<String>> {
        Ok(None)
    }

    /// For `explore`: what the optimizer chose. In a trace, its lines may have [marks](origin::Origin::mark).
    fn explain(&mut self, _source: &Source) -> Result<Option<String>> {
        Ok(None)
    }

    /// Where an item of the first language is declared. By default, that is the first span that it holds.
    fn item_span(&self, _item: Raw) -> Option<Span> {
        None
    }

    /// The passes that run for a back end, or for the default one.
    fn passes(&mut self, backend: Option<&str>) -> Result<Vec<AnyPass>> {
        let passes = self.pipeline(backend.unwrap_or(self.backends()[0]))?;
        self.runner().arrange(passes)
    }

    /// Every pass that the compiler has. Of those with one name, the chosen back end's comes first.
    fn catalogue(&mut self, backend: Option<&str>) -> Result<Vec<AnyPass>> {
        let mut passes = Vec::new();
        for backend in backend.into_iter().chain(self.backends()) {
            passes.extend(numbered(self.pipeline(backend)?));
        }
        passes.extend(self.spare_passes());
        Ok(passes)
    }

    /// Parses a source, and runs passes on it.
    fn run(&mut self, source: &Source, passes: &[AnyPass]) -> Result<Raw> {
        self.stages(source, passes).map(|stages| stages[passes.len()])
    }

    /// Likewise, but gives the program before the first, and after each.
    fn stages(&mut self, source: &Source, passes: &[AnyPass]) -> Result<Vec<Raw>> {
        let mut stages = Vec::new();
        self.gather_stages(source, passes, &mut stages).map(|()| stages)
    }

    /// Likewise, but those before a pass that fails or panics are kept.
    fn gather_stages(&mut self, source: &Source, passes: &[AnyPass], stages: &mut Vec<Raw>) -> Result<()> {
        let mut program = self.parse(source)?;
        if let Some(first) = passes.first() {
            program = origin::seeded(first.source, program, |item| self.item_span(item));
        }
        stages.push(program);
        let outcome = self.runner().run(passes, program, |program| stages.push(program));
        outcome.map(drop).map_err(|errors| self.refusal(source, errors))
    }
}

/// Runs a whole command as a `main` would: on a deep stack, with the reports that the experiments ask for.
pub fn main<W: Workbench>(
    compiler: impl FnOnce() -> W + Send,
    command: impl FnOnce(&mut W) -> Result<()> + Send,
) -> std::process::ExitCode {
    let outcome = crate::process::on_deep_stack(|| {
        let mut compiler = compiler();
        compiler.runner().experiments().clone().check(|| compiler.catalogue(None))?;
        let outcome = command(&mut compiler);
        let reported = compiler.runner().report();
        // The process is about to end, which frees all that was remembered at once.
        std::mem::forget(compiler);
        outcome.and(reported)
    });
    outcome.map_or_else(|error| error.report(), |()| std::process::ExitCode::SUCCESS)
}

/// Does some work, and frees the nodes that it built.
pub fn with_own_store<W: Workbench, R>(compiler: &mut W, work: impl FnOnce(&mut W) -> R) -> R {
    Store::default().enter(|| {
        let result = work(compiler);
        compiler.forget();
        result
    })
}

/// Does some work in a [trace](origin::trace), which records where each node came from. It remembers nothing.
pub fn traced<W: Workbench, R>(compiler: &mut W, work: impl FnOnce(&mut W) -> R) -> R {
    compiler.forget();
    origin::trace(|| {
        let result = work(compiler);
        compiler.forget();
        result
    })
}

/// The languages that the passes read and write, in order.
pub(crate) fn languages_of(passes: &[AnyPass]) -> Vec<&'static Language> {
    passes.iter().flat_map(|pass| [pass.source, pass.target]).unique_by(|language| language.name).collect()
}
