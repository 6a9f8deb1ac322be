//! Graphviz: the scheduled program, as a flow graph for each function. Its labels are C++, less the ceremony.

use passmill_framework::emit::{Code, Pattern};
use passmill_framework::registry::Emitted;
use passmill_framework::{List, Name, origin};
use passmill_ir::low::*;
use passmill_ir::{BitOp, Capabilities};

use crate::emitter::{self, Common, Declarations, Definition, Emitter, Role, Syntax, Target, is_empty};
use crate::{Backend, cxx};

/// The `dot` back end.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "a Graphviz drawing of the scheduled program",
    capabilities: Capabilities {
        movable_natives: None,
        vectors: false,
        prefetches: false,
        extends: false,
        keyed_hashes: false,
        erases_handles: false,
        ..cxx::BACKEND.capabilities
    },
    passes: Default::default,
    write: |items, memo| emitter::emit(&Dot, items, memo),
    toolchain: None,
};

const SYNTAX: Syntax =
    Syntax { name: "dot", reserved: "", is_reserved: |_| false, unused: "", ..cxx::SYNTAX };

/// Graphviz as a target.
pub struct Dot;

impl Target for Dot {
    fn base(&self) -> &dyn Target {
        &cxx::Cxx
    }

    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn extern_text(&self, _: List<Spelling>) -> Option<&'static str> {
        Some("")
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        cxx::operator(expr).unwrap_or_else(|| match expr.view() {
            Long(_) | Str(_) | Widen(_) | Take(_) | Element(..) => Common.expr_spelling(program, expr),
            Bits(BitOp::ShiftLeft, ..) => Pattern::atom("($0 << $1)"),
            Bits(BitOp::ShiftRight, ..) => Pattern::atom("($0 >> $1)"),
            _ => self.base().expr_spelling(program, expr),
        })
    }

    fn stmt_spelling(&self, program: &Declarations, stmt: Stmt) -> &'static str {
        match stmt.view() {
            Yield(_) => "yield $0",
            Assign(..) | Return(_) | Perform(_) => Common.stmt_spelling(program, stmt),
            _ => self.base().stmt_spelling(program, stmt).trim_end_matches(';'),
        }
    }

    fn expr(&self, e: &mut Emitter, expr: Expr) -> Code {
        match expr.view() {
            CallExtern(name, arguments, _) => Code::atom(format!("{name}({})", e.arguments(arguments))),
            _ => self.base().expr(e, expr),
        }
    }

    fn stmt(&self, e: &mut Emitter, stmt: Stmt) {
        Common.stmt(e, stmt);
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        let program = e.program;
        let name = &match function.container {
            _ if function.role() == Role::Class => program.class.clone(),
            Some(container) => {
                format!("{}.{}", program.name(Role::Type, container), program.function_name(function.name))
            }
            None => program.function_name(function.name).to_owned(),
        };
        let params = Code::list(
            function.params.iter().map(Param::view).map(|Param(name, _)| Code::atom(e.declare(name))),
        );
        e.line(format_args!("subgraph \"cluster_{name}\" {{"));
        e.nested(|e| {
            let mut flow = Flow {
                function: name,
                nodes: 0,
                open: Vec::new(),
                breaks: Vec::new(),
                straight: String::new(),
            };
            flow.node(e, "oval", format!("{name}({params})"));
            flow.stmt(e, function.body);
            flow.end_block(e);
        });
        e.line("}");
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        let class = &e.program.class;
        e.comment(e.program.doc);
        e.line(format_args!("digraph \"{class}\" {{"));
        e.nested(|e| {
            e.line("node [fontname=monospace]");
            let field = |e: &mut Emitter, name: &str, ty| e.line(format!("{} {name}", e.ty(ty)));
            let state = margin_text(e, |e| e.state(field));
            e.line(format_args!("state [shape=cylinder, label={}]", label(&state)));
            e.functions(|function| function.container.is_none());
            for (container, doc) in e.program.containers() {
                let name = e.program.name(Role::Type, container);
                let fields = margin_text(e, |e| {
                    e.comment(doc);
                    e.line(name);
                    e.nested(|e| e.container_fields(container, field));
                });
                e.page.gap();
                e.line(format_args!("subgraph \"cluster_{name}\" {{"));
                e.nested(|e| {
                    e.line(format_args!("\"{name}:fields\" [shape=cylinder, label={}]", label(&fields)));
                    e.functions(|function| function.container == Some(container));
                });
                e.line("}");
            }
        });
        e.line("}");
        Emitted { file_name: format!("{class}.dot"), text: e.page.take(), companions: Vec::new() }
    }
}

/// A node that control leaves, and the label of the edge by which it does.
type Edge = (usize, &'static str);

struct Flow<'a> {
    function: &'a str,
    nodes: usize,
    /// The edges that lead to whatever comes next.
    open: Vec<Edge>,
    /// The edges that leave the innermost loop.
    breaks: Vec<Edge>,
    /// The lines of the basic block so far.
    straight: String,
}

impl Flow<'_> {
    fn stmt(&mut self, e: &mut Emitter, stmt: Stmt) {
        let _origin = origin::writing(stmt);
        match stmt.view() {
            Block(stmts) => stmts.iter().for_each(|stmt| self.stmt(e, stmt)),
            Bind(name, value, body) | Declare(name, value, body) => {
                let (value, variable) = (e.stored(value), e.declare(name));
                self.straight += &margin_text(e, |e| e.line(format_args!("{variable} = {value}")));
                self.stmt(e, body);
                e.locals.unbind(name);
            }
            If(test, yes, no) => {
                let test = e.expr(test);
                let fork = self.node(e, "hexagon", test);
                let mut joined = Vec::new();
                for (branch, answer) in [(yes, "yes"), (no, "no")] {
                    self.open = vec![(fork, answer)];
                    self.stmt(e, branch);
                    self.end_block(e);
                    joined.append(&mut self.open);
                }
                self.open = joined;
            }
            While(test, body) => {
                let head = format!("while {}", e.expr(test));
                self.repeat(e, head, body);
            }
            ForEach(name, source, body) => {
                let source = e.expr(source).to_string();
                self.for_each(e, name, source, body);
            }
            ForRange(name, start, limit, body) => {
                let source = format!("[{})", e.arguments([start, limit]));
                self.for_each(e, name, source, body);
            }
            Break => {
                self.end_block(e);
                self.breaks.append(&mut self.open);
            }
            _ => {
                self.straight += &margin_text(e, |e| e.stmt(stmt));
                if let Return(_) | Fail(_) | Refuse(_) = stmt.view() {
                    self.end_block(e);
                    self.open.clear();
                }
            }
        }
    }

    fn for_each(&mut self, e: &mut Emitter, name: Name, source: String, body: Stmt) {
        let head = format!("for {} in {source}", e.declare(name));
        self.repeat(e, head, body);
        e.locals.unbind(name);
    }

    fn repeat(&mut self, e: &mut Emitter, head: String, body: Stmt) {
        let head = self.node(e, "house", head);
        let outer = std::mem::take(&mut self.breaks);
        if !is_empty(body) {
            self.open = vec![(head, "next")];
            self.stmt(e, body);
            self.end_block(e);
        }
        self.arrive(e, head);
        self.open = std::mem::replace(&mut self.breaks, outer);
        self.open.push((head, "done"));
    }

    fn end_block(&mut self, e: &mut Emitter) {
        if !self.straight.is_empty() {
            let lines = std::mem::take(&mut self.straight);
            self.node(e, "box", lines.trim_end());
        }
    }

    fn node(&mut self, e: &mut Emitter, shape: &str, text: impl std::fmt::Display) -> usize {
        self.end_block(e);
        self.nodes += 1;
        let text = margin_text(e, |e| e.line(text));
        e.line(format_args!("\"{}:{}\" [shape={shape}, label={}]", self.function, self.nodes, label(&text)));
        self.arrive(e, self.nodes);
        self.open.push((self.nodes, ""));
        self.nodes
    }

    fn arrive(&mut self, e: &mut Emitter, to: usize) {
        for (from, text) in self.open.drain(..) {
            e.line(format_args!("\"{0}:{from}\" -> \"{0}:{to}\" [label=\"{text}\"]", self.function));
        }
    }
}

/// What `inside` writes, with no indentation.
fn margin_text(e: &mut Emitter, inside: impl FnOnce(&mut Emitter)) -> String {
    let depth = std::mem::take(&mut e.page.depth);
    let text = e.aside(inside);
    e.page.depth = depth;
    text
}

/// Lines as a label, flush left. Graphviz reads escapes and HTML entities in one, and limits the length of
/// a quoted string, so each line is a string of its own.
fn label(lines: &str) -> String {
    let quoted = |line: &str| {
        format!("\"{}\\l\"", line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
    };
    if lines.is_empty() { quoted("") } else { lines.lines().map(quoted).collect::<Vec<_>>().join(" + ") }
}
