//! LLVM IR, with a C header. It is for 64-bit machines, and needs only the C library.
//!
//! Instructions do not nest, so of the emitter it uses the names, the page and the memo, but no spellings.

mod builder;
mod control;
mod expressions;
mod functions;
mod header;
mod helpers;
mod module;
mod natives;
mod operators;
mod statements;
mod types;

use passmill_framework::Pipeline;
use passmill_framework::emit::{Comments, Layout, Runtime};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_ir::Capabilities;
use passmill_ir::low::*;

use crate::emitter::{self, Definition, Emitter, Syntax, Target};
use crate::{Backend, cxx};

const fn tool(program: &'static str, variable: &'static str, install: &'static str) -> Tool {
    Tool { program, variable, probe: &["--version"], install }
}

const CLANG: Tool = tool("clang", "PASSMILL_CLANG", "Clang (apt install clang)");
const VALGRIND: Tool = tool("valgrind", "PASSMILL_VALGRIND", "Valgrind (apt install valgrind)");

/// The assembler runs the verifier, which Clang leaves out.
const VERIFY: Step =
    Step::Tool(tool("llvm-as", "PASSMILL_LLVM_AS", "LLVM (apt install llvm)"), "$FILE -o replay.bc");

/// The `ll` back end.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "LLVM IR, with a C header",
    capabilities: Capabilities {
        inline_records: true,
        ownership: true,
        manual_drops: true,
        vectors: true,
        prefetches: true,
        keyed_hashes: true,
        unwinds: false,
        ..Capabilities::COLLECTED
    },
    passes: Pipeline::default,
    write: |items, memo| emitter::emit(&Llvm, items, memo),
    toolchain: Some(Toolchain {
        quick: &[
            VERIFY,
            Step::Tool(CLANG, "-Wno-override-module replay.bc -o replay"),
            Step::Built("replay"),
        ],
        thorough: &[
            VERIFY,
            Step::Tool(CLANG, "-std=c11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only $STEM.h"),
            Step::Tool(CLANG, "-Wno-override-module replay.bc -o replay"),
            Step::Tool(VALGRIND, "--quiet --leak-check=full --error-exitcode=1 ./replay"),
        ],
    }),
};

/// The syntax of LLVM IR. Its names are the header's too, which C++ may include.
pub const SYNTAX: Syntax = Syntax {
    name: "ll",
    is_reserved: |name| {
        matches!(name, "restrict" | "int32_t" | "int64_t" | "self" | "result" | "context" | "from_state")
            || matches!(name, "byte" | "string" | "pointer" | "const_pointer")
            || (name.starts_with("list_of_") || name.starts_with("free_")) && !name.ends_with('_')
            || (cxx::SYNTAX.is_reserved)(name)
    },
    runtime: Runtime { marker: ";:", text: include_str!("runtime.ll") },
    layout: Layout { indent: "  ", continuation: "" },
    comments: Comments { brackets: None, margin: ";", replacements: &[] },
    ..cxx::SYNTAX
};

/// LLVM IR as a target.
pub struct Llvm;

impl Target for Llvm {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn ty(&self, e: &Emitter, ty: Type) -> String {
        types::spelled(e.program, ty)
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        functions::define(e, function);
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        module::file(e)
    }
}
