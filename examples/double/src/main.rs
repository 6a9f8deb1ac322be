//! The whole `passmill` command, with one more pass.

use passmill::ir::BinOp;
use passmill::ir::kernel::{self, *};
use passmill_framework::{fresh, pass};

pass! {
    /// Writes `x * 2` as `x + x`.
    fn double_by_adding: kernel {
        Binary(BinOp::Mul, x, two) | Binary(BinOp::Mul, two, x) if two == int(2) => {
            let name = fresh("half");
            let half = var(name, int_type());
            let_(name, x, binary(BinOp::Add, half, half))
        }
    }
}

fn cli() -> passmill::Cli {
    passmill::Cli::default().pass(double_by_adding().optional())
}

fn main() -> std::process::ExitCode {
    cli().main()
}

#[test]
fn each_file_gives_its_expected_output() {
    cli().test_files("tests/passes");
}
