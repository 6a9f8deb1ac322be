//! The whole `passmill` command, with a back end for JavaScript. It extends the one for TypeScript, and uses only the
//! public API.

use passmill::backends::Backend;
use passmill::backends::emitter::{self, Declarations, Emitter, Syntax, Target};
use passmill::backends::typescript::{self, NODE, TypeScript};
use passmill::ir::low::*;
use passmill::ir::{Capabilities, Scalar, type_of};
use passmill_framework::emit::Pattern;
use passmill_framework::registry::{Emitted, Step, Toolchain};

const RUN: &[Step] = &[Step::Tool(NODE, "$FILE")];

const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "JavaScript, as a module with one class",
    // No compiler checks a client's arguments, so more of them are converted as they come in.
    capabilities: Capabilities {
        loose_scalars: &[
            Scalar::Bool,
            Scalar::Int,
            Scalar::Long,
            Scalar::Float,
            Scalar::Double,
            Scalar::String,
        ],
        ..typescript::BACKEND.capabilities
    },
    passes: Default::default,
    write: |items, memo| emitter::emit(&JavaScript, items, memo),
    toolchain: Some(Toolchain { quick: RUN, thorough: RUN }),
};

const SYNTAX: Syntax = Syntax { name: "js", ..typescript::SYNTAX };

struct JavaScript;

impl Target for JavaScript {
    fn base(&self) -> &dyn Target {
        &TypeScript { has_types: false }
    }

    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        let Admitted(given) = expr.view() else { return self.base().expr_spelling(program, expr) };
        Pattern::atom(match type_of(given).view() {
            BoolType => "Boolean($0)",
            LongType => "BigInt.asIntN(64, BigInt($0))",
            DoubleType => "Number($0)",
            StringType => "String($0)",
            _ => return self.base().expr_spelling(program, expr),
        })
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        Emitted { file_name: format!("{}.mjs", e.program.class), ..self.base().file(e) }
    }
}

fn main() -> std::process::ExitCode {
    passmill::Cli::default().backend(BACKEND).main()
}
