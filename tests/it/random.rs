//! Random specs and traces: the answers agree after every pass. `passmill fuzz` tries more.

use std::cell::RefCell;

use passmill::bisect::{Bisector, Case};
use passmill::framework::Lang;
use passmill::interpreter::random;
use passmill::ir::indexed;
use passmill::passes::optimize;
use passmill::workbench::Workbench;
use passmill::{Compiler, Options, Settings};
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

const CALLS: usize = 40;

fn compiler(options: Options) -> Compiler {
    Compiler::new(Settings { options, ..Settings::default() })
}

fn assert_agrees(mut bisector: Bisector, seed: u64) {
    let spec = random::spec(seed);
    let typed = bisector.typed(&spec).unwrap_or_else(|| panic!("seed {seed} is ill typed:\n{spec}"));
    let case = Case { spec, trace: random::trace(typed, seed, CALLS) };
    if let Some(blame) = bisector.blame(&case) {
        let (Case { spec, trace }, blame) = bisector.shrink(case, blame);
        panic!("seed {seed}: {blame}\n{spec}\n{}", trace.to_text());
    }
}

#[test]
fn answers_agree_after_every_pass_to_every_target() {
    let targets = Compiler::default().backends();
    for (seed, target) in (1000..1036).zip(targets.iter().cycle()) {
        let options =
            Options { simple: seed % 5 == 0, check_assumptions: seed % 7 == 0, ..Options::default() };
        assert_agrees(compiler(options).bisector(Some(target)).unwrap(), seed);
    }
}

#[test]
fn every_rule_of_the_optimizer_fires_and_keeps_the_answers() {
    // A subscriber for one thread would miss a rule that another test's thread meets first.
    tracing::subscriber::set_global_default(RuleLog).unwrap();
    tracing::callsite::rebuild_interest_cache();
    let mut compiler = compiler(Options { no_checks: true, ..Options::default() });
    let (passes, capabilities) = (compiler.passes(None).unwrap(), compiler.capabilities(None).unwrap());
    let optimized = passes.iter().rposition(|pass| pass.target == indexed::Lang::LANGUAGE).unwrap();
    // On a busy machine a pass would take more threads, and their rules would not be seen.
    passmill::framework::with_threads(1, || {
        (0..300).for_each(|seed| assert_agrees(Bisector::new(&passes[..=optimized], capabilities), seed));
    });

    let fired = FIRED.take();
    let counts = optimize::RULES.iter().map(|rule| (rule, fired.iter().filter(|name| name == rule).count()));
    counts.clone().for_each(|(rule, count)| println!("{count:6}  {rule}"));
    assert_eq!(Vec::from_iter(counts.filter(|(_, count)| *count == 0)), []);
}

thread_local! {
    static FIRED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Lists each rule that fires, in its thread's `FIRED`.
struct RuleLog;

impl Subscriber for RuleLog {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event() && metadata.fields().field("rule").is_some()
    }
    fn event(&self, event: &Event) {
        event.record(&mut |_: &Field, rule: &dyn std::fmt::Debug| {
            FIRED.with_borrow_mut(|fired| fired.push(format!("{rule:?}").replace('"', "")));
        });
    }
    fn new_span(&self, _: &Attributes) -> Id {
        unreachable!("no span is enabled")
    }
    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}
