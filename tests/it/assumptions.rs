//! `--check-assumptions` in generated code. `run` stops before such a call, so this builds the driver itself.

use passmill::backends::Backend;
use passmill::framework::Session;
use passmill::framework::emit::Memo;
use passmill::framework::registry::Toolchain;
use passmill::passes::trace::{Interface, Trace};
use passmill::passes::{front, pipeline};
use passmill::{Options, toolchain};

use crate::support::{monte, runnable_backends};

#[test]
fn a_broken_assumption_ends_the_call_and_is_named_in_every_target() {
    break_an_assumption(runnable_backends());
}

#[test]
#[ignore = "needs Typhon, named by PASSMILL_MONTE"]
fn monte_names_a_broken_assumption() {
    break_an_assumption(monte());
}

fn break_an_assumption(targets: Vec<(Backend, Toolchain)>) {
    let spec = "Guarded: state n : Int  query get() n  op set(to : Int) assume to > 41; n = to;";
    let options = Options { check_assumptions: true, ..Options::default() };
    let typed = Session::default().run(&pipeline::to_typed(options), front::parse(spec).items).unwrap();
    let Ok(trace) = Trace::read(r#"{"call": "set", "args": [7]}"#, &Interface::of(typed)) else {
        panic!("the trace is well formed")
    };
    for (backend, tools) in targets {
        let passes = pipeline::to_loops(options)
            .then(trace.driver())
            .then(pipeline::to_low(options, backend.capabilities))
            .then((backend.passes)());
        let emitted = backend.emit(Session::default().run(&passes, typed).unwrap(), &mut Memo::default());
        let said = toolchain::run(&tools, &emitted.unwrap(), &trace.encode(), false).unwrap_err().to_string();
        assert!(said.contains("to > 41"), "{}: {said}", backend.name);
    }
}
