use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

fn lambda(arguments: &str, input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lambda"));
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn printed(arguments: &str, input: &str) -> String {
    let output = lambda(arguments, input);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn higher_order_programs_run_in_every_target() {
    for program in ["programs/closures", "programs/folds"] {
        let expected = std::fs::read_to_string(format!("{program}.out")).unwrap();
        for backend in ["ocaml", "hs", "rust", "ll"] {
            assert_eq!(
                printed(&format!("run {program}.lam --backend {backend} --verify-each"), ""),
                expected,
                "{backend}"
            );
        }
    }
}

#[test]
fn a_wrong_program_is_refused_at_its_place() {
    for (program, place, words) in [
        ("def main = 1 +\n true", ":2:2", "expected Int, but this is Bool"),
        ("def main = fn f -> f f", ":1:22", "expected"),
        ("def main = missing", ":1:12", "`missing` is not defined"),
        ("def main = (1,", ":1:15", "expected an expression"),
    ] {
        let output = lambda("compile -", program);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(place) && said.contains(words), "{said}");
    }
}

#[test]
fn the_workbench_serves_this_compiler_too() {
    let parsed = printed("dump programs/closures.lam --after parse", "");
    assert!(printed("opt - --passes resolve,curry", &parsed).contains("(Lambda f"));
}

#[test]
fn the_explorer_knows_each_numbers_line_in_every_pass_and_target() {
    let program =
        "def scale x =\n  x * 7707\n\ndef main =\n  let f = fn y ->\n    y + 8808 in\n  (f (scale 2), f 3)\n";
    let page = printed("explore - --output -", program);
    let json = page.split("application/json\">").nth(1).and_then(|rest| rest.split('<').next()).unwrap();
    let data: Value = serde_json::from_str(json).unwrap();
    let numbers = |list: &Value| -> Vec<usize> { serde_json::from_value(list.clone()).unwrap() };
    let mut found = 0;
    for text in data["texts"].as_array().unwrap() {
        let (strings, origins) = (numbers(&text[1]), numbers(&text[2]));
        let strings = strings.chunks(2).flat_map(|run| run[0]..run[0] + run[1]);
        for (string, origin) in strings.zip(origins.chunks(2).flat_map(|run| vec![run[0]; run[1]])) {
            let (code, lines) =
                (data["strings"][string].as_str().unwrap(), numbers(&data["origins"][origin]));
            for (_, line) in
                [("7707", 2), ("8808", 6)].into_iter().filter(|(number, _)| code.contains(number))
            {
                assert!(lines.contains(&line), "{code}: {lines:?}");
                found += 1;
            }
        }
    }
    assert!(found > 20, "{found}");
}

#[test]
fn a_variable_out_of_scope_is_found() {
    let output = lambda("opt -", "passmill-ir 1 Curried\n(Def main (Lambda x (Var y)))");
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("in `main`, `Var` reads `y`, which is not in scope")
    );
}

#[test]
fn no_pass_changes_the_answer_of_a_written_or_a_random_program() {
    let expected = std::fs::read_to_string("programs/closures.out").unwrap();
    for after in ["resolve", "lift-lambdas", "defunctionalize"] {
        assert_eq!(printed(&format!("interpret programs/closures.lam --after {after}"), ""), expected);
    }
    assert_eq!(printed("bisect programs/closures.lam", ""), "No pass changes an answer.\n");
    assert_eq!(printed("fuzz --programs 10", ""), "All 10 programs gave the right answers.\n");
}
