//! Random specs in the hands of clients that are hostile but legal. They break assumptions, give unrounded floats
//! and repeated keys, copy and save the object, fill and drain it, and build it with other flags.
//! `PASSMILL_SEEDS=100..200` tries other specs.

use std::ops::Range;

use itertools::Itertools;
use passmill::backends::registry;
use passmill::framework::registry::{Step, Tool, Toolchain};
use passmill::framework::{List, Name, Pass, Session, Text, collect, exists, rewrite};
use passmill::interpreter::Value;
use passmill::interpreter::random;
use passmill::interpreter::trace::Call;
use passmill::ir::{Access, BinOp, indexed, loops, low, op_result, typed};
use passmill::passes::pipeline;
use passmill::{Options, toolchain};

use crate::driving::{Client, calling_back, typed};

const CALLS: usize = 240;

/// What the driver's text gets in a target.
#[derive(Default)]
struct Habits {
    backend: &'static str,
    /// The lines around a call, which go on after a failed assumption.
    catching: Option<[&'static str; 2]>,
    /// The line that replaces the object by a copy, or by one that was saved; and if it is only for specs with no handles.
    copying: Option<(&'static str, bool)>,
    /// An extern's text for a double that is near to a Float.
    blurring: Option<&'static str>,
    /// Other changes.
    finishing: Option<fn(String) -> String>,
    tools: Option<Toolchain>,
}

fn seeds(usual: Range<u64>) -> Range<u64> {
    let chosen = std::env::var("PASSMILL_SEEDS").ok().and_then(|range| {
        range.split_once("..").map(|(first, end)| first.parse().unwrap()..end.parse().unwrap())
    });
    chosen.unwrap_or(usual)
}

/// A random spec, with an op that stands for a copy and one that empties the collections.
fn spec(seed: u64) -> List<typed::Item> {
    let text = random::spec(seed);
    let collections = collect!(typed(&text), typed {
        stop State(name, ty) if matches!(ty.view(), typed::CollectionType(..) | typed::MapType(..)) => format!("{name} = [];"),
    });
    typed(&format!("{text}\nop copyTheObject()\nop wipeTheState() {}", collections.join(" ")))
}

/// What each op does when its assumptions may be false: nothing if one that is checked fails, and else its body.
/// If the client cannot go on after such a failure, it keeps to those that are checked.
fn lenient(spec: List<typed::Item>, catches: bool) -> List<typed::Item> {
    let optimized = Session::default().run(&pipeline::to_indexed(Options::default()), spec).unwrap();
    let docs = collect!(optimized, indexed { stop Op(name, doc, ..) => (name, doc) });
    let says = |op: Name, text: Text, verdict: &str| {
        docs.iter()
            .any(|(name, doc)| *name == op && doc.as_str().contains(&format!("`{text}`, and {verdict}")))
    };
    rewrite!(spec, typed {
        before Op(name, doc, access, params, assumptions, body) => {
            let (mut kept, mut checked) = (Vec::new(), typed::bool(true));
            for assumption in assumptions {
                let typed::Assume(text, test) = assumption.view();
                match says(name, text, "checks it") {
                    // An op with a result would have none to give.
                    true if catches && op_result(body).is_none() => checked = typed::binary(BinOp::And, checked, test),
                    _ if says(name, text, "does not check it") => {}
                    _ => kept.push(assumption),
                }
            }
            typed::op(name, doc, access, params, kept, typed::if_(checked, body, typed::block([])))
        }
    })
}

/// Puts printed marks around each op's call, which `with_habits` replaces.
fn mark_calls() -> Pass<loops::Item, loops::Item> {
    let mark = |text: &str| loops::print(loops::str(text.into()));
    Pass::each_item("mark-calls", "", move |item: loops::Item| {
        rewrite!(item, loops {
            Perform(call) if let loops::CallMethod(_, op, ..) = call.view() => match op.as_str() {
                "copyTheObject" => loops::block([mark("<copy>"), this]),
                _ => loops::block([mark("<try>"), this, mark("<catch>")]),
            }
        })
    })
}

fn blur_floats(text: &'static str) -> Pass<low::Item, low::Item> {
    use low::*;
    Pass::whole_program("blur-floats", "", move |program: List<Item>| {
        let blurred = rewrite!(program, low {
            before Function(_, _, access, ..) if access != Access::Driver => this,
            Convert(_, ty) if ty == float_type() => call_extern("blur".into(), [this], ty),
        });
        let blur = extern_(
            "blur".into(),
            [param("x".into(), float_type())],
            float_type(),
            [spelling(None, text.into())],
        );
        Ok(blurred.iter().chain([blur]))
    })
}

fn with_habits(driver: &str, habits: &Habits, has_handles: bool) -> String {
    let copying = habits.copying.filter(|(_, needs_no_handles)| !(has_handles && *needs_no_handles));
    let mut indent = "";
    let line = |line: &str| {
        let margin = &line[..line.len() - line.trim_start().len()];
        let replaced = |text: &str| format!("{margin}{}", text.replace('\n', &format!("\n{margin}")));
        match habits.catching {
            _ if line.contains("<copy>") => copying.map(|(copy, _)| replaced(copy)),
            Some([start, _]) if line.contains("<try>") => {
                indent = "    ";
                Some(replaced(start))
            }
            Some([_, end]) if line.contains("<catch>") => {
                indent = "";
                Some(replaced(end))
            }
            _ => Some(format!("{indent}{line}")),
        }
    };
    let text = driver.lines().filter_map(line).join("\n") + "\n";
    (habits.finishing.unwrap_or(|text| text))(text)
}

fn try_specs(seeds: Range<u64>, habits: Habits) {
    let backend = *registry().iter().find(|backend| backend.name == habits.backend).unwrap();
    for seed in seeds {
        let spec = spec(seed);
        let trace = random::hostile_trace(lenient(spec, habits.catching.is_some()), seed, CALLS);
        let mut client = Client::default();
        client.early = client.early.then_if(habits.catching.is_some(), mark_calls());
        client.late =
            client.late.then_if(habits.blurring.is_some(), blur_floats(habits.blurring.unwrap_or("")));
        let mut emitted = client.emit(backend, spec, &trace);
        emitted.text = with_habits(&emitted.text, &habits, exists!(spec, typed { HandleDef(..) => true }));
        let printed =
            toolchain::run(&habits.tools.or(backend.toolchain).unwrap(), &emitted, &trace.encode(), false);
        let printed = printed.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(trace.judge(trace.decode(&printed)).1, None, "seed {seed}");
    }
}

macro_rules! built_by {
    ($program:literal, $flags:literal) => {{
        const COMPILER: Tool =
            Tool { program: $program, variable: "PASSMILL_HOSTILE_CXX", probe: &[], install: $program };
        const STEPS: &[Step] = &[
            Step::Tool(COMPILER, concat!("-std=c++17 ", $flags, " -x c++ $FILE -o replay")),
            Step::Built("replay"),
        ];
        Toolchain { quick: STEPS, thorough: STEPS }
    }};
}

fn cxx(tools: Toolchain) -> Habits {
    let copy = "[](auto& own) {
        if constexpr (std::is_copy_constructible_v<std::decay_t<decltype(own)>>) { auto copy = own; own = {}; own = copy; }
        auto moved = std::move(own);
        own = std::move(moved);
    }(object);";
    Habits {
        backend: "cxx",
        catching: Some(["try {", "} catch (const std::invalid_argument&) {}"]),
        copying: Some((copy, false)),
        tools: Some(tools),
        ..Habits::default()
    }
}

#[test]
fn cxx_for_this_processor() {
    try_specs(seeds(0..2), cxx(built_by!("g++", "-O3 -march=native -ffp-contract=fast")));
}

#[test]
fn cxx_with_clang() {
    #[cfg(target_arch = "x86_64")]
    let tools = built_by!("clang++", "-O2 -mfma");
    #[cfg(not(target_arch = "x86_64"))]
    let tools = built_by!("clang++", "-O2");
    try_specs(seeds(2..4), cxx(tools));
}

#[test]
fn cxx_with_an_op_in_a_callback() {
    let mut tried = 0;
    for seed in seeds(4..12) {
        let spec = spec(seed);
        let mut trace = random::hostile_trace(spec, seed, CALLS / 2);
        let has_items = |answer: &_| matches!(answer, Value::Collection(_, items) if !items.is_empty());
        let yields =
            |call: &Call| !trace.interface.methods[&call.method].is_op && call.expected.iter().any(has_items);
        let Some(last) = trace.calls.iter().rposition(yields) else {
            continue;
        };
        trace.calls.truncate(last + 1);
        let (query, line) = (trace.calls[last].method, trace.calls[last].line);
        trace.calls.retain(|call| call.line == line || call.method != query);
        let client = Client { early: calling_back(query.as_str(), "wipeTheState"), ..Client::default() };
        let emitted = client.emit(passmill::backends::cxx::BACKEND, spec, &trace);
        match toolchain::run(&built_by!("g++", "-fsanitize=address"), &emitted, &trace.encode(), false) {
            Ok(printed) => assert_eq!(trace.judge(trace.decode(&printed)).1, None, "seed {seed}"),
            Err(error) => {
                assert!(error.to_string().contains("an op was called during a query"), "seed {seed}: {error}")
            }
        }
        tried += 1;
    }
    assert!(tried > 0);
}

#[test]
fn java() {
    const SAVING: &str = "@SuppressWarnings(\"unchecked\")
        static <T> T reloaded(T saved) {
          try {
            var bytes = new java.io.ByteArrayOutputStream();
            try (var out = new java.io.ObjectOutputStream(bytes)) { out.writeObject(saved); }
            return (T) new java.io.ObjectInputStream(new java.io.ByteArrayInputStream(bytes.toByteArray())).readObject();
          } catch (java.io.IOException | ClassNotFoundException error) {
            throw new AssertionError(error);
          }
        }

        private static void main() {";
    let habits = Habits {
        backend: "java",
        catching: Some(["try {", "} catch (IllegalArgumentException failed) {}"]),
        copying: Some(("object = reloaded(object);", true)),
        // A callback can use a field that is assigned, but not such a variable.
        finishing: Some(|text| {
            let class = text.split_once(" object = new ").unwrap().0.rsplit(' ').next().unwrap();
            text.replace(&format!("{class} object = new "), "object = new ")
                .replace("private static void main() {", &format!("static {class} object;\n{SAVING}"))
        }),
        ..Habits::default()
    };
    try_specs(seeds(10..13), habits);
}

#[test]
fn ruby() {
    let habits = Habits {
        backend: "ruby",
        catching: Some([
            "begin",
            "rescue ArgumentError => e\n  raise unless e.message.include?(\"assumption\")\nend",
        ]),
        copying: Some(("object = Marshal.load(Marshal.dump(object.dup))", true)),
        blurring: Some("{x} * 1.000000001"),
        ..Habits::default()
    };
    try_specs(seeds(20..28), habits);
}

#[test]
fn rpython() {
    let habits = Habits {
        backend: "rpython",
        catching: Some(["try:", "except ValueError:\n    pass"]),
        copying: Some((
            "import copy, pickle\nobject_ = pickle.loads(pickle.dumps(copy.copy(object_), 2))",
            true,
        )),
        blurring: Some("{x} * 1.000000001"),
        ..Habits::default()
    };
    try_specs(seeds(30..34), habits);
}

#[test]
fn python() {
    let habits = Habits {
        backend: "python",
        catching: Some(["try:", "except ValueError:\n    pass"]),
        copying: Some((
            "import copy, pickle\nobject_ = pickle.loads(pickle.dumps(copy.copy(object_)))",
            true,
        )),
        blurring: Some("{x} * 1.000000001"),
        ..Habits::default()
    };
    try_specs(seeds(70..78), habits);
}

#[test]
fn typescript() {
    let habits = Habits {
        backend: "typescript",
        catching: Some(["try {", "} catch (error) { if (!(error instanceof RangeError)) throw error; }"]),
        blurring: Some("{x} * 1.000000001"),
        ..Habits::default()
    };
    try_specs(seeds(80..84), habits);
}

#[test]
fn rust() {
    let habits = Habits {
        backend: "rust",
        catching: Some(["let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {", "}));"]),
        copying: Some(("object = object.clone();", true)),
        ..Habits::default()
    };
    try_specs(seeds(40..42), habits);
}

#[test]
fn ocaml() {
    try_specs(
        seeds(50..53),
        Habits { backend: "ocaml", blurring: Some("{x} *. 1.000000001"), ..Habits::default() },
    );
}

#[test]
fn llvm_and_haskell() {
    try_specs(seeds(60..62), Habits { backend: "ll", ..Habits::default() });
    try_specs(seeds(62..63), Habits { backend: "hs", ..Habits::default() });
}
