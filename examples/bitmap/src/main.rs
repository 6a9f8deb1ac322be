//! The whole `passmill` command, with one more container.

use std::process::ExitCode;

use passmill::containers::File;

fn main() -> ExitCode {
    match passmill::Cli::default().container(File { name: "bitmap.low", text: include_str!("bitmap.low") }) {
        Ok(cli) => cli.main(),
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
