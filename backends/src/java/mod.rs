//! Java 17: one class, with Cozy's API, clean under `-Xlint:all -Werror`.

mod answers;
mod api;
mod class;
mod limits;
mod saving;
mod spellings;
mod split;
mod statements;
mod types;

use heck::ToLowerCamelCase;
use itertools::Itertools;
use passmill_framework::emit::{Code, Comments, Layout, Memo, Pattern, Quotes, Runtime};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_framework::{Diagnostics, List, Name};
use passmill_ir::low::*;
use passmill_ir::{Access, BinOp, Capabilities, element_type, given_parts, type_of};

use crate::emitter::{self, Common, Declarations, Definition, Emitter, Role, Syntax, Target};
use crate::{Backend, cxx};
pub use api::Java;

const JDK: &str = "a JDK, version 17 or later (apt install default-jdk-headless)";
const JAVAC: Tool =
    Tool { program: "javac", variable: "PASSMILL_JAVAC", probe: &["--version"], install: JDK };
const JAVA: Tool = Tool { program: "java", variable: "PASSMILL_JAVA", ..JAVAC };
const RUN: &[Step] = &[
    Step::Tool(
        JAVAC,
        "-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -Xlint:all -Werror -encoding UTF-8 $FILE",
    ),
    Step::Tool(JAVA, "-XX:+UseSerialGC -cp . $STEM"),
];

/// The `java` back end. Its methods and getters give `Integer` and the like, as Cozy's do.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "Java 17, as one class",
    capabilities: Capabilities {
        prefetches: true,
        extends: true,
        keyed_hashes: true,
        container_types: true,
        optionals: true,
        cursors: true,
        ..Capabilities::COLLECTED
    },
    passes: Default::default,
    write: |items, memo| write(true, items, memo),
    toolchain: Some(Toolchain { quick: RUN, thorough: RUN }),
};

/// The same, giving `int` and the like.
pub const UNBOXED: Backend = Backend { write: |items, memo| write(false, items, memo), ..BACKEND };

fn write(boxed: bool, items: List<Item>, memo: &mut Memo) -> Result<Emitted, Diagnostics> {
    let items = split::split_long_methods(items);
    limits::check(items)?;
    emitter::emit(&Java { boxed, hashers: saving::hashers(items) }, items, memo)
}

/// The syntax of Java.
pub const SYNTAX: Syntax = Syntax {
    name: "java",
    reserved:
        "java Boolean Byte Character Double Float IllegalArgumentException Integer Iterable Long Math Object
        Override SafeVarargs Short String SuppressWarnings System serialVersionUID
        BooleanList ByteList CharacterList DoubleList FloatList IntegerList LongList ShortList
        clone equals finalize getClass hashCode notify notifyAll readResolve toString wait writeReplace",
    is_reserved: is_keyword,
    runtime: Runtime { marker: "//:", text: include_str!("runtime.java.in") },
    layout: Layout::FILLED,
    quotes: Quotes { special: "", escape },
    comments: Comments {
        // The tag would ask for an annotation.
        replacements: &[("*/", "* /"), ("\\u", "\\ u"), ("@deprecated", "{@literal @}deprecated")],
        ..Comments::STARRED
    },
    unused: "",
    ..cxx::SYNTAX
};

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(word,
        "abstract" | "assert" | "boolean" | "break" | "byte" | "case" | "catch" | "char" | "class" | "const"
        | "continue" | "default" | "do" | "double" | "else" | "enum" | "extends" | "false" | "final" | "finally"
        | "float" | "for" | "goto" | "if" | "implements" | "import" | "instanceof" | "int" | "interface" | "long"
        | "native" | "new" | "null" | "package" | "private" | "protected" | "public" | "return" | "short" | "static"
        | "strictfp" | "super" | "switch" | "synchronized" | "this" | "throw" | "throws" | "transient" | "true"
        | "try" | "void" | "volatile" | "while")
}

/// `\u` escapes are read before all else, so one for a line's end would end the line.
fn escape(c: char) -> String {
    match c.is_ascii() {
        true => Quotes::octal_bytes(c),
        false => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    }
}

/// A constant has up to 65,535 bytes, and may take two for one of UTF-8.
const LONGEST_LITERAL: usize = 30_000;

/// With `+`, javac would join the pieces into one constant again.
fn long_literal(text: &str) -> Code {
    let pieces = text.chars().chunks(LONGEST_LITERAL / 4);
    let pieces =
        pieces.into_iter().map(|piece| Code::atom(SYNTAX.quotes.literal(&piece.collect::<String>())));
    Code::atom(format!("String.join(\"\", {})", Code::list(pieces)))
}

/// An expression that has its type even where nothing else says it: before a dot, or among overloads.
fn typed(e: &mut Emitter, value: Expr) -> Code {
    match value.view() {
        Zero(ty) if let OptionType(_) = ty.view() => {
            Code::new(spellings::CAST, format!("({}) null", e.ty(ty)))
        }
        _ => e.expr(value),
    }
}

impl Target for Java {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn facts(&self) -> String {
        self.hashers.iter().map(Name::to_string).sorted().join(" ")
    }

    fn name(&self, role: Role, name: &str) -> String {
        let name = Common.name(role, name);
        match role {
            Role::State | Role::Helper | Role::Function | Role::Local if name.contains(['_', '.', ' ']) => {
                Common.name(role, &name.to_lower_camel_case())
            }
            Role::Class | Role::Type if ["permits", "record", "sealed", "var", "yield"].contains(&&*name) => {
                name + "_"
            }
            _ => name,
        }
    }

    fn keeps_underscores(&self, role: Role, name: &str) -> bool {
        // A nested class's own variables start so.
        role != Role::Field
            || !["_hash", "_made", "_other", "_that", "_val"].contains(&name) && !name.starts_with("_x")
    }

    fn own_namespace(&self, role: Role) -> Option<&'static str> {
        match role {
            Role::Method => Some(
                "clone equals finalize getClass hashCode notify notifyAll readResolve toString wait writeReplace",
            ),
            Role::Case => Some(""),
            _ => None,
        }
    }

    fn ty(&self, e: &Emitter, ty: Type) -> String {
        match ty.view() {
            StringType => "String".into(),
            CollectionType(_, element) => match api::primitive(element) {
                Some(primitive) => format!("{}List", primitive.boxed),
                None => format!("java.util.ArrayList<{}>", e.ty(element)),
            },
            ArrayType(element) => e.ty(element) + "[]",
            // An `Optional` cannot be serialized, so only the API has one. Inside, `none` is null.
            OptionType(held) => api::primitive(held).map_or_else(|| e.ty(held), |own| own.boxed.into()),
            _ => api::primitive(ty).map_or_else(|| Common.ty(e, ty), |primitive| primitive.name.into()),
        }
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        spellings::expr(expr).unwrap_or_else(|| Common.expr_spelling(program, expr))
    }

    fn stmt_spelling(&self, _: &Declarations, stmt: Stmt) -> &'static str {
        spellings::stmt(stmt)
    }

    fn expr(&self, e: &mut Emitter, expr: Expr) -> Code {
        match expr.view() {
            GetField(val, _) | GetPart(val, _) if let Deref(handle, _) = val.view() => {
                let field = e.spell(Pattern::atom("$N"), expr);
                let handle = match api::is_extended(e, type_of(val)) {
                    // A private field is not inherited.
                    true => Pattern::right(spellings::CAST, "($0) $1")
                        .apply([Code::atom(e.ty(type_of(val))), e.expr(handle)]),
                    false => e.expr(handle),
                };
                Pattern::atom("$0.$1").apply([handle, field])
            }
            Str(text) if text.as_str().len() > LONGEST_LITERAL => long_literal(text.as_str()),
            Zero(ty) if let ArrayType(_) = ty.view() => e.expr(new_array(int(0), ty)),
            Zero(ty) if let Some(primitive) = api::primitive(ty) => {
                Code::new(spellings::CAST, primitive.zero)
            }
            Filled(value) if let Some(primitive) = api::primitive(type_of(value)) => {
                Pattern::atom("$0.valueOf($1)").apply([Code::atom(primitive.boxed), e.expr(value)])
            }
            Contents(optional) => match api::primitive(type_of(expr)) {
                Some(own) => Pattern::atom("$0.$1Value()").apply([typed(e, optional), Code::atom(own.name)]),
                None => typed(e, optional),
            },
            MakeTuple(_) | MakeRecord(_) => {
                let parts = Code::list(given_parts(expr).into_iter().flatten().map(|part| typed(e, part)));
                Pattern::atom("new $0($1)").apply([Code::atom(e.ty(type_of(expr))), parts])
            }
            Cond(test, yes, no)
                if (yes, no) == (int(1), int(0))
                    && let Binary(BinOp::Lt, a, b) = test.view()
                    && type_of(a) == int_type()
                    && !matches!(b.view(), Int(_)) =>
            {
                Pattern::atom(e.program.reworded("below($0, $1)")).apply([e.expr(a), e.expr(b)])
            }
            NewHandle(val, ty) => {
                let val = api::give(e, val);
                Code::atom(format!("new {}({val})", e.ty(ty)))
            }
            Construct(arguments) => {
                let arguments = api::give_all(e, arguments);
                Code::atom(format!("new {}({arguments})", e.program.class))
            }
            CallMethod(object, method, arguments, ty) => {
                let (object, arguments) = (e.expr(object), api::give_all(e, arguments));
                let call = format!("{object}.{}({arguments})", e.program.function_name(method));
                Code::atom(if api::has_api_type(ty) { api::taken_in(e, ty, &call) } else { call })
            }
            _ => Common.expr(e, expr),
        }
    }

    fn stmt(&self, e: &mut Emitter, stmt: Stmt) {
        match stmt.view() {
            Assign(place, value) => statements::assign_to(e, place, value),
            // An iterator would box each element.
            ForEach(name, xs, body) if api::primitive(element_type(type_of(xs))).is_some() => {
                e.stmt(emitter::by_index(name, xs, body))
            }
            Fail(message) if message.as_str().len() > LONGEST_LITERAL => {
                e.spell_stmt_with(spellings::stmt(stmt), stmt, vec![long_literal(message.as_str())]);
            }
            Return(Some(value))
                if api::has_api_type(type_of(value))
                    && e.function.is_some_and(|own| own.access == Access::Public) =>
            {
                let value = api::give(e, value);
                e.spell_stmt_with(spellings::stmt(stmt), stmt, vec![value]);
            }
            Yield(value) => {
                let value = api::give(e, value);
                e.line(format!("{}.accept({value});", e.callback));
            }
            Receive(object, method, arguments, param, body) => {
                let (Param(name, ty), object, given) =
                    (param.view(), e.expr(object), e.locals.claim("given"));
                let arguments: Vec<Code> = arguments.iter().map(|argument| api::give(e, argument)).collect();
                let lazy = e.program.walked(stmt);
                e.line(match lazy.map(|lazy| answers::method_name(e, lazy)) {
                    Some(method) => {
                        format!("for (var {given} : {object}.{method}({})) {{", Code::list(arguments))
                    }
                    None => {
                        let arguments = Code::list(arguments.into_iter().chain([Code::atom(&given)]));
                        format!("{object}.{}({arguments} -> {{", e.program.function_name(method))
                    }
                });
                e.nested(|e| {
                    api::receive(e, name, ty, &given);
                    e.stmt(body);
                    e.locals.unbind(name);
                });
                e.line(if lazy.is_some() { "}" } else { "});" });
            }
            _ => Common.stmt(e, stmt),
        }
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        class::function(e, self, function);
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        class::file(e, self)
    }
}
