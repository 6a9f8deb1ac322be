//! What each back end writes, as its own toolchain sees it.

use passmill::backends::registry;
use passmill::framework::emit::Memo;
use passmill::framework::{Branch, List};
use passmill::workbench::Workbench;
use passmill::{Compiler, Source};

use crate::support::{Scratch, TALLY, files_in, runnable_backends};

fn replay_everywhere(spec: &std::path::Path, flags: &str) {
    let scratch = Scratch::new();
    let spec = std::path::absolute(spec).unwrap();
    let trace = spec.with_extension("jsonl");
    for (backend, _) in runnable_backends() {
        scratch.ok(&format!(
            "passmill run '{}' '{}' --backend {} {flags}",
            spec.display(),
            trace.display(),
            backend.name
        ));
    }
}

#[test]
fn the_examples_give_their_expected_answers() {
    files_in("examples", "ds").iter().for_each(|spec| replay_everywhere(spec, ""));
}

#[test]
fn awkward_names_text_and_keys_mean_the_same_everywhere() {
    for flags in ["", "--simple"] {
        replay_everywhere("tests/specs/awkward.ds".as_ref(), flags);
    }
}

#[test]
fn a_handle_type_may_hold_itself() {
    replay_everywhere("tests/specs/cycles.ds".as_ref(), "");
}

#[test]
fn doubles_strings_and_optionals_mean_the_same_everywhere() {
    for name in ["doubles", "strings", "optionals"] {
        replay_everywhere(format!("tests/traps/{name}.ds").as_ref(), "");
    }
}

#[test]
fn a_repeated_scan_means_the_same_as_a_function() {
    replay_everywhere("tests/specs/scans.ds".as_ref(), "");
}

#[test]
fn a_type_that_no_method_mentions_is_not_exported() {
    let scratch = Scratch::new();
    scratch.write(
        "hidden.ds",
        "Hidden: state marks : Bag<Long>  query span() (len marks, len distinct [(n > 0, n / 2) | n <- marks])",
    );
    for (backend, file, export) in [
        ("rust", "hidden.rs", "pub type $ "),
        ("java", "Hidden.java", "public static final class $ "),
        ("ocaml", "hidden.mli", "$ : sig"),
        ("hs", "Hidden.hs", "$ (..)"),
        ("ll", "hidden.h", "Hidden_$;"),
    ] {
        let output = file.replace(".mli", ".ml").replace("hidden.h", "hidden.ll");
        scratch.ok(&format!("passmill hidden.ds --simple --backend {backend} --output {output}"));
        let exports = |name| scratch.read(file).contains(&export.replace('$', name));
        assert!(exports("IntIntPair") && !exports("BoolLongPair"), "{backend}");
        assert!(scratch.read(&output).contains("BoolLongPair"), "{backend}");
    }
    scratch.write("client.cpp", "#include \"hidden.h\"\nHidden::PAIR pair;\n");
    scratch
        .ok("passmill hidden.ds --simple --c++ hidden.h && g++ -fsyntax-only -DPAIR=IntIntPair client.cpp");
    scratch.fails("g++ -fsyntax-only -DPAIR=BoolLongPair client.cpp", 1, "protected");
}

#[test]
fn the_thorough_toolchains_find_nothing_to_warn_of() {
    let scratch = Scratch::new();
    let spec = std::path::absolute("tests/specs/awkward").unwrap();
    for backend in ["cxx", "ruby", "rpython", "python"] {
        scratch
            .ok(&format!("passmill run '{0}.ds' '{0}.jsonl' --backend {backend} --thorough", spec.display()));
    }
}

#[test]
fn rpython_translates_a_trace_that_has_no_strings_for_a_spec_that_has() {
    let scratch = Scratch::new();
    scratch.write("words.ds", "Words: query same(s : String) s  query one() 1");
    scratch.write("one.jsonl", r#"{"call": "one", "args": []}"#);
    assert_eq!(scratch.ok("passmill run words.ds one.jsonl --backend rpython --thorough"), "1\n");
}

#[test]
fn graphviz_draws_loops_branches_and_awkward_text() {
    let scratch = Scratch::new();
    scratch.write("awkward.ds", include_str!("../specs/awkward.ds"));
    let drawn = scratch.sh("passmill awkward.ds --simple --backend dot --output - | dot -Tsvg");
    assert_eq!((drawn.code, &*drawn.stderr), (Some(0), ""));
    for text in [">yes<", ">next<", ">done<", "for ", "&amp;amp;"] {
        assert!(drawn.stdout.contains(text), "{text}");
    }
}

#[test]
fn a_set_argument_may_be_braces_a_vector_or_a_hash_set() {
    let scratch = Scratch::new();
    scratch.write(
        "sets.ds",
        "Sets: state s : Set<Set<Int>>  query size() len s  query each() s  op add(x : Set<Int>) s.add(x);",
    );
    scratch.write(
        "main.cpp",
        r#"#include <unordered_set>
        #include "sets.h"
        int main() {
          Sets sets(std::vector<std::unordered_set<int>>{{1, 2}});
          sets.add({2, 1, 1});
          sets.add(std::vector<int>{3});
          sets.add(std::unordered_set<int>{4, 5});
          sets.add({});
          std::size_t members = 0;
          sets.each([&](const std::unordered_set<int>& set) { members += set.size(); });
          return sets.size() == 4 && members == 5 ? 0 : 1;
        }"#,
    );
    scratch.ok("passmill sets.ds --c++ sets.h && g++ -std=c++17 -Wall -Wextra -Werror main.cpp && ./a.out");
}

/// The multiples of a Fibonacci number have nearly equal hashes.
#[test]
fn a_heap_takes_orders_that_have_no_hash_or_a_poor_one() {
    let scratch = Scratch::new();
    scratch.write(
        "timers.ds",
        r#"{{ #include <chrono> }}
        Timers: handletype Timer = { owner : Int, serial : Long, due : Native "std::chrono::seconds" }
        state timers : Set<Timer>
        query next() min [t.val.due | t <- timers]
        query first() min [t.val.serial | t <- timers]
        query last(owner : Int) max [t.val.due | t <- timers, t.val.owner == owner]
        op add(t : Timer) timers.add(t);
        op remove(t : Timer) timers.remove(t);"#,
    );
    scratch.write(
        "main.cpp",
        r#"#include "timers.h"
        int main() {
          Timers timers;
          Timers::Timer all[200];
          for (int at = 0; at < 200; ++at) {
            all[at].val = {0, at * 102334155LL, std::chrono::seconds(at)};
            timers.add(&all[at]);
          }
          for (int at = 198; at >= 0; --at) if (at != 7) timers.remove(&all[at]);
          return timers.next().count() != 7 || timers.last(0).count() != 199 || timers.first() != all[7].val.serial;
        }"#,
    );
    scratch.ok("passmill timers.ds --no-checks --c++ timers.h && g++ -std=c++17 main.cpp && ./a.out");
}

#[test]
fn a_bag_finds_a_member_in_few_comparisons_at_any_stride() {
    let scratch = Scratch::new();
    scratch.write(
        "ids.ds",
        r#"Ids: state ids : Bag<Native "Id">  query each() ids
        op add(id : Native "Id") ids.add(id);  op remove(id : Native "Id") ids.remove(id);"#,
    );
    scratch.write(
        "main.cpp",
        r#"#include <functional>
        long comparisons = 0;
        struct Id { std::size_t number; bool operator==(const Id& other) const { return ++comparisons, number == other.number; } };
        template <> struct std::hash<Id> { std::size_t operator()(const Id& id) const { return id.number; } };
        #include "ids.h"
        int main() {
          for (std::size_t stride : {1ULL, 1ULL << 32, 102334155ULL, 12586269025ULL}) {
            Ids ids;
            for (std::size_t at = 0; at < 2000; ++at) ids.add({at * stride});
            comparisons = 0;
            for (std::size_t at = 0; at < 2000; ++at) ids.remove({at * stride});
            if (comparisons < 2000 || comparisons > 3 * 2000) return 1;
          }
        }"#,
    );
    scratch.ok("passmill ids.ds --no-checks --c++ ids.h && g++ -std=c++17 main.cpp && ./a.out");
}

#[test]
fn a_native_type_needs_only_two_comparisons() {
    let scratch = Scratch::new();
    scratch.write(
        "days.ds",
        r#"Days: type Day = Native "::Day"  state days : Bag<Day>
        query compare(a : Day, b : Day) (a != b, a <= b, a > b, a >= b)
        query within(a : Day, b : Day) len [d | d <- days, d >= a, d <= b]
        op add(d : Day) days.add(d);"#,
    );
    scratch.write(
        "main.cpp",
        r#"struct Day { int n; bool operator==(Day d) const { return n == d.n; } bool operator<(Day d) const { return n < d.n; } };
        #include "days.h"
        int main() {
          Days days;
          for (int a = 0; a < 3; ++a) days.add({a});
          for (int a = 0; a < 3; ++a) for (int b = 0; b < 3; ++b) {
            auto is = days.compare({a}, {b});
            if (is._0 != (a != b) || is._1 != (a <= b) || is._2 != (a > b) || is._3 != (a >= b)) return 1;
            if (days.within({a}, {b}) != (a <= b ? b - a + 1 : 0)) return 2;
          }
        }"#,
    );
    for flags in ["", "--simple"] {
        scratch.ok(&format!("passmill days.ds {flags} --c++ days.h && g++ -std=c++17 main.cpp && ./a.out"));
    }
}

#[test]
fn a_cxx_object_can_be_used_after_a_copy_or_a_move() {
    let scratch = Scratch::new();
    scratch.write(
        "main.cpp",
        r#"#include "tally.h"
        int main() {
          Tally first({1, 2, 2}), copy = first, moved = std::move(first);
          first.add(5);
          copy.add(2);
          return first.total() == 5 && first.count(2) == 0 && copy.count(2) == 3 && moved.count(2) == 2 ? 0 : 1;
        }"#,
    );
    scratch.ok("passmill tally.ds --c++ tally.h && g++ -std=c++17 -D_GLIBCXX_ASSERTIONS main.cpp && ./a.out");
}

#[test]
fn an_extern_keeps_its_meaning_among_operators_and_names() {
    let scratch = Scratch::new();
    let spec = r#"{{ inline int twice(int x) { return 2 * x; } }}
        Foreign: extern f(x : Int, y : Int) : Int = "twice({x}) | {y} * int{{1}}"
        query g(twice : Int, y : Int) f(twice, y > 0 ? y : 0) == 7"#;
    scratch.write("foreign.ds", spec);
    scratch.write(
        "main.cpp",
        "#include \"foreign.h\"\nint main() { return Foreign().g(2, 3) && !Foreign().g(2, -3) ? 0 : 1; }",
    );
    scratch.ok(
        "passmill foreign.ds --c++ foreign.h && g++ -std=c++17 -Wall -Wextra -Werror main.cpp && ./a.out",
    );
}

#[test]
fn an_edit_to_one_method_writes_only_that_one_again() {
    let (mut compiler, mut memo, backend) =
        (Compiler::default(), Memo::default(), *registry().get("cxx").unwrap());
    let mut written = |number: i32| {
        let spec = Source::new("tally.ds", &format!("{TALLY} query more(x : Int) x + {number}"));
        let passes = compiler.passes(Some(backend.name)).unwrap();
        let program = List::from_raw(compiler.run(&spec, &passes).unwrap());
        assert_eq!(backend.emit(program, &mut memo), backend.emit(program, &mut Memo::default()));
        memo.written()
    };
    assert!(written(1) > 4);
    assert_eq!([written(2), written(2)], [1, 0]);
}

#[test]
#[ignore = "needs Typhon, named by PASSMILL_MONTE"]
fn monte_gives_the_expected_answers() {
    let scratch = Scratch::new();
    let awkward = std::path::absolute("tests/specs/awkward").unwrap();
    scratch.ok("passmill run examples/library.ds examples/library.jsonl --backend monte");
    scratch.ok("passmill examples/library.ds --backend monte --output Library.mt");
    scratch.ok("${PASSMILL_MONTE:-monte} bake Library.mt");
    assert_eq!(
        scratch.ok("${PASSMILL_MONTE:-monte} eval examples/client.mt"),
        "320 pages are on the open shelf\n"
    );
    scratch.ok(&format!("passmill run '{0}.ds' '{0}.jsonl' --backend monte --simple", awkward.display()));
}

/// With this seed, a function's only caller is a value that tail calls show to be unused.
#[test]
fn ocaml_has_no_unused_function_to_warn_of() {
    Scratch::new().ok("passmill fuzz --seed 70131 --specs 1 --no-checks --backend ocaml --build");
}
