//! `docs/imp.md` is true.

use std::path::Path;
use std::process::Command;

const PAGE: &str = include_str!("../../../../docs/imp.md");

#[test]
#[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), ignore = "needs x86-64 Linux")]
fn commands_print_what_the_page_shows() {
    let folder = tempfile::tempdir().unwrap();
    let programs = folder.path().join("examples/imp/programs");
    std::fs::create_dir_all(&programs).unwrap();
    std::fs::copy("programs/collatz.imp", programs.join("collatz.imp")).unwrap();
    let blocks = PAGE.split("\n```").filter_map(|block| block.strip_prefix("shell-session"));
    let exchanges = Vec::from_iter(blocks.flat_map(|block| block.split("\n$ ").skip(1)));
    assert!(!exchanges.is_empty());
    for exchange in exchanges {
        let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let output = Command::new("sh")
            .args(["-c", &format!("exec 2>&1; PATH=\"$0:$PATH\"; {line}")])
            .arg(Path::new(env!("CARGO_BIN_EXE_imp")).parent().unwrap())
            .current_dir(&folder)
            .output();
        let printed = String::from_utf8(output.unwrap().stdout).unwrap();
        let fits =
            shown.strip_suffix("...").map_or(printed.trim_end() == shown, |it| printed.starts_with(it));
        assert!(fits, "{line}\n{printed}");
    }
}

#[test]
fn every_form_has_a_notation() {
    for language in imp::pipeline::pipeline().passes().iter().flat_map(|pass| [pass.source, pass.target]) {
        assert_eq!(language.forms_without_notation(), [""; 0], "{}", language.name);
    }
}

#[test]
fn the_passes_are_as_long_as_the_page_says() {
    let mut total = 0;
    for pass in imp::pipeline::pipeline().passes() {
        let file = format!("src/passes/{}.rs", pass.name.replace('-', "_"));
        let lines = std::fs::read_to_string(&file).unwrap().lines().count();
        assert!(PAGE.contains(&format!("| `{}` | {lines} |", pass.name)), "{file}: {lines}");
        total += lines;
    }
    assert!(PAGE.contains(&format!("| all | {total} |")), "{total}");
}
