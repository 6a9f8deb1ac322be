//! LLVM IR, with a C header. It is for 64-bit machines, and needs only the C library.
//!
//! Instructions do not nest, so of the emitter it uses the names, the page and the memo, but no spellings.

mod builder;
mod control;
mod cursors;
mod expressions;
mod functions;
mod header;
mod helpers;
mod module;
mod natives;
mod operators;
mod statements;
mod symbols;
mod types;

use passmill_framework::emit::{Comments, Layout, Runtime};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_framework::{List, Name, Pipeline};
use passmill_ir::Capabilities;
use passmill_ir::low::*;

use crate::emitter::{self, Common, Definition, Emitter, Role, Syntax, Target};
use crate::{Backend, cxx};
use symbols::{RUNTIME, is_taken};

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
        container_types: true,
        cursors: true,
        ..Capabilities::COLLECTED
    },
    passes: Pipeline::default,
    write: |items, memo| emitter::emit(&Llvm::new(items), items, memo),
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
        matches!(name, "restrict" | "self" | "result" | "context" | "from_state")
            || name.ends_with("_t")
                && name.trim_start_matches('u').starts_with("int")
                && cxx::reserved::is_global(name)
            || matches!(name, "free" | "byte" | "string" | "pointer" | "const_pointer")
            || (name.starts_with("list_of_") || name.starts_with("free_")) && !name.ends_with('_')
            || (cxx::SYNTAX.is_reserved)(name)
    },
    runtime: Runtime { marker: ";:", text: RUNTIME },
    layout: Layout::FILLED,
    comments: Comments { brackets: None, margin: ";", replacements: &[] },
    ..cxx::SYNTAX
};

/// LLVM IR as a target, for one program.
pub struct Llvm {
    /// What each name in the header starts with.
    prefix: String,
}

impl Llvm {
    /// The target for that program.
    pub fn new(program: List<Item>) -> Llvm {
        let class =
            program.iter().find_map(|item| if let Class(name, ..) = item.view() { Some(name) } else { None });
        Llvm { prefix: Common.name(Role::Class, class.map_or("", Name::as_str)) + "_" }
    }
}

impl Target for Llvm {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn name(&self, role: Role, name: &str) -> String {
        let name = Common.name(role, name);
        let clashes = match role {
            Role::Class => cxx::reserved::is_global(&name) || is_taken(&format!("{name}_free")),
            Role::Method | Role::Type | Role::Case => is_taken(&format!("{}{name}", self.prefix)),
            Role::Field | Role::Local => matches!(&*name, "I" | "complex" | "imaginary" | "noreturn"),
            _ => false,
        };
        if clashes { name + "_" } else { name }
    }

    fn methods_hide_runtime(&self) -> bool {
        false
    }

    fn qualifies_members(&self) -> bool {
        true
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
