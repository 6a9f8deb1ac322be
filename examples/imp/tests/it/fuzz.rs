//! `imp fuzz` passes the real compiler, and names the pass in which a bug is planted.

use std::process::Command;

use imp::languages::{Op, checked, kernel, x86_frames};
use imp::passes::*;
use passmill_framework::pass;

use crate::support::{imp, printed};

pass! {
    /// Runs the operands of `and` in the wrong order.
    fn shrink(is_planted: bool): checked -> kernel {
        And(a, b) if is_planted => if_(b, a, int(0)),
        And(a, b) => if_(a, b, int(0)),
        Or(a, b) => if_(a, int(1), b),
        Not(e) => if_(e, int(0), int(1)),
        Neg(e) => arith(Op::Sub, int(0), e),
        Bool(b) => int(b.into()),
    }
}

pass! {
    /// Takes a multiplication by less than 1 to do nothing, as one by 1 does.
    fn peephole(is_planted: bool): x86_frames {
        Arith(Op::Mul, Imm(n), _) if n == 1 || is_planted && n < 1 => [],
    }
}

/// Runs `imp fuzz` with a bug in that pass. The test starts itself again, to read what is printed.
fn fuzz_with_a_bug_in(pass: &str) -> String {
    if std::env::var_os("IMP_PLANTED").is_some() {
        let passes = check_types::check_types()
            .then(shrink(pass == "shrink"))
            .then(uniquify::uniquify())
            .then(remove_complex_operands::remove_complex_operands())
            .then(explicate_control::explicate_control())
            .then(select_instructions::select_instructions())
            .then(allocate_registers::allocate_registers())
            .then(build_frames::build_frames())
            .then(peephole(pass == "peephole"))
            .then(patch_instructions::patch_instructions());
        let code = imp::driver(passes).main_with(["imp", "fuzz", "--programs", "30"]);
        std::process::exit(i32::from(code != std::process::ExitCode::SUCCESS));
    }
    let this_test = std::thread::current().name().unwrap().to_owned();
    let mut again = Command::new(std::env::current_exe().unwrap());
    let output = again.args(["--exact", &this_test, "--nocapture"]).env("IMP_PLANTED", "").output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1), "{report}");
    report
}

/// Checks that only that pass is named, with a short program that holds `form` and that `imp` reads.
fn check_blame(pass: &str, form: &str) {
    let report = fuzz_with_a_bug_in(pass);
    let findings = Vec::from_iter(report.split("seed ").skip(1));
    assert!(!findings.is_empty(), "{report}");
    for finding in findings {
        let (blame, program) = finding.split_once("\n\n").unwrap();
        assert!(blame.contains(&format!("`{pass}`")), "{report}");
        assert!(program.contains(form) && program.len() < 160, "{report}");
        assert_eq!(imp::parse::parse(program).err(), None);
    }
}

#[test]
fn a_bug_in_an_early_pass_is_found_and_shrunk() {
    check_blame("shrink", "(and ");
}

#[test]
fn a_bug_among_instructions_is_found_and_shrunk() {
    check_blame("peephole", "(* ");
}

#[test]
fn the_real_passes_have_no_fault() {
    let report = printed(imp(".".as_ref(), &["fuzz", "--programs", "10"]));
    assert_eq!(report, "All 10 programs gave the right answers.\n");
}
