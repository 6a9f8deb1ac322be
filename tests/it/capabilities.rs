//! A back end is given only the forms that its capabilities ask for.

use passmill::Compiler;
use passmill::backends::{cxx, ruby};
use passmill::framework::emit::Memo;
use passmill::framework::{Branch, List};
use passmill::workbench::Workbench;

use crate::support::TALLY;

#[test]
fn a_program_for_another_target_is_refused() {
    let (mut compiler, spec) = (Compiler::default(), passmill::Source::new("tally.ds", TALLY));
    for (lowered_for, given_to, need) in
        [(ruby::BACKEND, cxx::BACKEND, "with `native_dict`"), (cxx::BACKEND, ruby::BACKEND, "with `vectors`")]
    {
        let passes = compiler.passes(Some(lowered_for.name)).unwrap();
        let program = List::from_raw(compiler.run(&spec, &passes).unwrap());
        let errors = given_to.emit(program, &mut Memo::default()).unwrap_err();
        assert!(errors[0].message.contains(need), "{}", errors[0].message);
    }
}
