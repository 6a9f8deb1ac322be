//! The front end and desugaring.

mod diagnostics;
mod editor;
mod limits;
mod loops;
mod manual;
mod meaning;
mod old_names;
mod saving;
mod teaching;
mod values;

use passmill_framework::{Branch, List, Session};
use passmill_interpreter::Rules;
use passmill_interpreter::trace::{Interface, Trace};
use passmill_ir::{any, typed};
use passmill_passes::{desugar, front};

/// The spec with its types, or its errors as the user sees them.
fn infer(text: &str) -> Result<List<typed::Item>, String> {
    let front::Parsed { items, spans, errors, .. } = front::parse(text);
    let typed = if errors.is_empty() { Session::default().run(&front::passes(), items) } else { Err(errors) };
    let source = front::Source { name: "spec.ds", text, spans: &spans };
    typed.map_err(|errors| anstream::adapter::strip_str(&source.render(&errors)).to_string())
}

fn accepted(text: &str) -> List<typed::Item> {
    infer(text).unwrap_or_else(|errors| panic!("{errors}"))
}

/// Replays a trace, which must expect something, before desugaring and after each of its passes.
fn replay(spec: &str, trace: &str) {
    let typed = accepted(spec);
    let trace = Trace::read(trace, &Interface::of(typed)).unwrap();
    assert!(trace.calls.iter().any(|call| !call.expected.is_empty()));
    let judge = |stage: &str, program| {
        let (_, error) = trace.judge(trace.replay(List::<any::Item>::from_raw(program), Rules::Total));
        assert_eq!(error, None, "after {stage}, in {spec}");
    };
    judge("infer-types", typed.raw());
    let passes = desugar::passes(false);
    let outcome = Session::default().run_passes(passes.passes(), typed.raw(), |pass, program| {
        assert_eq!(pass.target.foreign_form(program), None, "after {}", pass.name);
        judge(pass.name, program);
        Ok(())
    });
    assert!(outcome.is_ok());
}

/// Runs the statements as an op, and checks the value of the state `s`, which has that type.
fn leaves(ty: &str, statements: &str, value: &str) {
    let spec = format!("S: state s : {ty} query get() s op run() {statements}");
    replay(&spec, &format!("{{\"call\": \"run\"}}\n{{\"call\": \"get\", \"expect\": {value}}}"));
}

/// Checks the value of an expression, given as JSON.
fn evaluates(expression: &str, value: &str) {
    replay(&format!("S: query q() {expression}"), &format!(r#"{{"call": "q", "expect": {value}}}"#));
}
