//! The spec compiler as a value, which remembers its work from one compile to the next.

use std::ops::Range;
use std::path::Path;

use crate::bisect::Bisector;
use passmill_backends::{Backend, Registry};
use passmill_framework::emit::Memo;
use passmill_framework::{AnyPass, Branch, Diagnostics, Lang, List, Raw, Span};
use passmill_ir::{Capabilities, any, indexed, low, surface, typed};
use passmill_passes::explain::explain;
use passmill_passes::{front, pipeline};
use rustc_hash::FxHashMap;

use crate::inputs::read_spec;
use crate::workbench::{Experiments, Runner, Workbench, position};
use crate::{Emitted, Error, Options, Result, Source};

/// All that makes one compiler differ from another. Unlike a [`Compiler`], it holds no nodes, and can go to another thread.
#[derive(Clone)]
pub struct Settings {
    /// Choices about the generated code.
    pub options: Options,
    /// Changes to the pipeline, and reports on it.
    pub experiments: Experiments,
    /// Whether a spec's errors are JSON Lines, for tools.
    pub json_errors: bool,
    /// The back ends. The first is the default.
    pub backends: Registry,
    /// More passes. Each follows the pass of that name, or else the one that enters its language.
    pub insertions: Vec<(Option<&'static str>, AnyPass)>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            options: Options::default(),
            experiments: Experiments::default(),
            json_errors: false,
            backends: passmill_backends::registry(),
            insertions: Vec::new(),
        }
    }
}

/// Compiles specs. After an edit, it redoes only the items that changed.
///
/// Its nodes are those of the current [`Store`](passmill_framework::Store), and a deeply nested spec needs a large stack.
pub struct Compiler {
    settings: Settings,
    runner: Runner,
    /// The parts of the pipeline are built once, since a pass's results are remembered by its identity.
    to_typed: Vec<AnyPass>,
    to_loops: Vec<AnyPass>,
    to_low: Vec<(Capabilities, Vec<AnyPass>)>,
    targets: FxHashMap<&'static str, (Vec<AnyPass>, Memo)>,
    parsed: Option<(String, front::Parsed)>,
}

/// Passes to put among the compiler's own, for one run.
#[derive(Default)]
pub(crate) struct Additions {
    pub after_checks: Option<AnyPass>,
    pub before_target: Option<AnyPass>,
}

impl Default for Compiler {
    fn default() -> Compiler {
        Compiler::new(Settings::default())
    }
}

impl Compiler {
    /// A compiler that remembers nothing yet.
    pub fn new(settings: Settings) -> Compiler {
        Compiler {
            runner: Runner::new(settings.experiments.clone(), passmill_ir::verify::verify),
            to_typed: pipeline::to_typed(settings.options).passes().to_vec(),
            to_loops: pipeline::to_loops(settings.options).passes().to_vec(),
            to_low: Vec::new(),
            targets: FxHashMap::default(),
            parsed: None,
            settings,
        }
    }

    /// What it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The back end of that name.
    pub fn backend(&self, name: &str) -> Result<Backend> {
        let at = position("back end", name, &self.backends())?;
        Ok(*self.settings.backends.iter().nth(at).expect("it was just found"))
    }

    /// The capabilities of the back end of that name, or of the default one.
    pub fn capabilities(&self, backend: Option<&str>) -> Result<Capabilities> {
        Ok(self.backend(backend.unwrap_or(self.backends()[0]))?.capabilities)
    }

    /// What finds a guilty pass on the way to that back end, or to the default one.
    pub fn bisector(&mut self, backend: Option<&str>) -> Result<Bisector> {
        Ok(Bisector::new(&self.passes(backend)?, self.capabilities(backend)?))
    }

    /// The spec with its types, once it has passed every check.
    pub fn check(&mut self, spec: &Source) -> Result<List<typed::Item>> {
        let passes = self.runner.arrange(self.with_insertions(self.to_typed.clone()))?;
        self.run(spec, &passes).map(List::from_raw)
    }

    /// The spec as the optimizer leaves it, which [`costs`](passmill_passes::optimize::costs) reads.
    pub fn optimize(&mut self, spec: &Source) -> Result<List<indexed::Item>> {
        let passes = self.through_optimizer()?;
        self.run(spec, &passes).map(List::from_raw)
    }

    fn through_optimizer(&mut self) -> Result<Vec<AnyPass>> {
        let mut passes =
            self.runner.arrange(self.with_insertions([&self.to_typed[..], &self.to_loops].concat()))?;
        let is_abstract = |pass: &AnyPass| pass.target == indexed::Lang::LANGUAGE;
        passes.truncate(passes.iter().rposition(is_abstract).map_or(0, |last| last + 1));
        Ok(passes)
    }

    /// The code for the back end of that name.
    pub fn compile(&mut self, spec: &Source, backend: &str) -> Result<Emitted> {
        self.compile_with(spec, self.backend(backend)?, Additions::default())
    }

    pub(crate) fn compile_with(
        &mut self,
        spec: &Source,
        backend: Backend,
        more: Additions,
    ) -> Result<Emitted> {
        let passes = self.pipeline_with(backend, more);
        let passes = self.runner.arrange(passes)?;
        let program = List::<low::Item>::from_raw(self.run(spec, &passes)?);
        let memo = &mut self.targets.entry(backend.name).or_default().1;
        let emitted = self.runner.timed("emit", || backend.emit(program, memo));
        emitted.map_err(|errors| self.refusal(spec, errors))
    }

    fn pipeline_with(&mut self, backend: Backend, more: Additions) -> Vec<AnyPass> {
        let Backend { name, capabilities, passes, .. } = backend;
        let lowering =
            self.to_low.iter().position(|(known, _)| *known == capabilities).unwrap_or_else(|| {
                self.to_low.push((
                    capabilities,
                    pipeline::to_low(self.settings.options, capabilities).passes().to_vec(),
                ));
                self.to_low.len() - 1
            });
        let (own, _) =
            self.targets.entry(name).or_insert_with(|| (passes().passes().to_vec(), Memo::default()));
        let (to_low, Additions { after_checks, before_target }) = (&self.to_low[lowering].1, more);
        let parts =
            [&self.to_typed, after_checks.as_slice(), &self.to_loops, before_target.as_slice(), to_low, own];
        let passes = parts.concat();
        self.with_insertions(passes)
    }

    fn with_insertions(&self, mut passes: Vec<AnyPass>) -> Vec<AnyPass> {
        for (after, inserted) in self.settings.insertions.iter().rev() {
            let precedes =
                |pass: &AnyPass| pass.target == inserted.source && after.is_none_or(|name| name == pass.name);
            let is_first = after.is_none() && inserted.source == surface::Lang::LANGUAGE;
            if let Some(at) =
                if is_first { Some(0) } else { passes.iter().position(precedes).map(|at| at + 1) }
            {
                passes.insert(at, inserted.clone());
            }
        }
        passes
    }
}

impl Workbench for Compiler {
    fn backends(&self) -> Vec<&'static str> {
        self.settings.backends.iter().map(|backend| backend.name).collect()
    }

    fn pipeline(&mut self, backend: &str) -> Result<Vec<AnyPass>> {
        Ok(self.pipeline_with(self.backend(backend)?, Additions::default()))
    }

    fn spare_passes(&mut self) -> Vec<AnyPass> {
        let every = Options::default();
        pipeline::to_typed(every).then(pipeline::to_loops(every)).passes().to_vec()
    }

    fn read(&self, path: &Path) -> Result<Source> {
        read_spec(path)
    }

    fn forget(&mut self) {
        self.runner.forget();
        self.targets.clear();
        self.parsed = None;
    }

    fn parse(&mut self, spec: &Source) -> Result<Raw> {
        let (_, parsed) = match &mut self.parsed {
            Some(known) if known.0 == spec.text => known,
            last => {
                let earlier = last.as_ref().map(|(text, parsed)| (text.as_str(), parsed));
                let parsed = self.runner.timed("parse", || front::parse_edited(&spec.text, earlier));
                last.insert((spec.text.clone(), parsed))
            }
        };
        let (items, errors) = (parsed.items, parsed.errors.clone());
        if errors.is_empty() { Ok(items.raw()) } else { Err(self.refusal(spec, errors)) }
    }

    fn refusal(&self, spec: &Source, errors: Diagnostics) -> Error {
        let (_, parsed) = self.parsed.as_ref().expect("a spec is parsed before it is refused");
        let source = front::Source { name: &spec.name, text: &spec.text, spans: &parsed.spans };
        Error::Refused(if self.settings.json_errors { source.json(&errors) } else { source.render(&errors) })
    }

    fn output(&mut self, spec: &Source, backend: &str) -> Result<Option<String>> {
        Ok(Some(self.compile(spec, backend)?.text))
    }

    fn explain(&mut self, spec: &Source) -> Result<Option<String>> {
        let passes = self.through_optimizer()?;
        let stages = self.stages(spec, &passes)?;
        let judged =
            passes.iter().position(|pass| pass.name == "check-assumptions").expect("it is not optional");
        let (kernel, optimized) = (List::from_raw(stages[judged]), List::from_raw(stages[passes.len()]));
        let text = |span| spec.text.get(self.span(spec, span)?);
        Ok(Some(explain(kernel, self.settings.options.checking(), optimized, text)))
    }

    fn span(&self, _: &Source, span: Span) -> Option<Range<usize>> {
        self.parsed.as_ref()?.1.spans.get(span)
    }

    fn item_span(&self, item: Raw) -> Option<Span> {
        Some(front::span_of(any::Item::from_raw(item)))
    }

    fn runner(&mut self) -> &mut Runner {
        &mut self.runner
    }
}

/// Compiles a spec with the default options, for the back end of that name.
pub fn compile(spec: &Source, backend: &str) -> Result<Emitted> {
    let work = || {
        let mut compiler = Compiler::default();
        compiler.runner().expect_no_edits();
        compiler.compile(spec, backend)
    };
    crate::process::on_deep_stack(|| passmill_framework::Store::default().enter(work))
}
