//! An op in a query's callback, an op that an exception cuts short, and queries from several threads.

use passmill::backends::cxx;
use passmill::toolchain;

use crate::driving::{Client, calling_back, trace, typed};
use crate::support::{Scratch, runnable_backends};

const NOTICED: &str = "an op was called during a query";

const NOTES: &str = "Notes:
    type Note = { text : String, day : Int }
    state notes : Set<Note>
    query before(day : Int) [n | n <- notes, n.day < day]
    query on(day : Int) [n.text | n <- notes, n.day == day]
    query days() distinct [n.day | n <- notes]
    query first() exists notes ? min [n.day | n <- notes] : 0
    query size() len notes
    op add(text : String, day : Int) notes.add({ text : text, day : day });
    op drop(n : Note) notes.remove(n);
    op wipe() notes = [];
";

fn adding_notes() -> String {
    let add = |at| {
        format!(
            r#"{{"call": "add", "args": ["a note that is too long to be stored inline, {at}", {}]}}"#,
            at % 3
        )
    };
    (0..40).map(add).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_query_notices_an_op_in_its_callback_in_every_target() {
    let spec = typed(NOTES);
    let trace = trace(spec, &format!("{}\n{}", adding_notes(), r#"{"call": "before", "args": [9]}"#));
    // Rust refuses to compile such a client, and RPython's driver has no closures.
    for (backend, tools) in
        runnable_backends().into_iter().filter(|(it, _)| !["rust", "rpython"].contains(&it.name))
    {
        let emitted =
            Client { early: calling_back("before", "wipe"), ..Client::default() }.emit(backend, spec, &trace);
        // With a sanitizer, since the item must outlast the op.
        let thorough = backend.name == cxx::BACKEND.name;
        let said = toolchain::run(&tools, &emitted, &trace.encode(), thorough).unwrap_err().to_string();
        assert!(said.contains(NOTICED) && !said.contains("Sanitizer"), "{}: {said}", backend.name);
    }
}

#[test]
fn optimized_llvm_ir_still_notices() {
    let scratch = Scratch::new();
    scratch.write("pile.ds", "Pile: state xs : List<Int> query each() xs op put(x : Int) xs.add(x);");
    scratch.write(
        "client.c",
        r#"#include "pile.h"
        static void again(void *pile, int32_t x) { Pile_put(pile, x); }
        int main(void) { Pile *pile = Pile_new(); Pile_put(pile, 1); Pile_each(pile, again, pile); }"#,
    );
    scratch.ok(
        "passmill pile.ds --output-ll pile.ll && clang -O2 -Wno-override-module client.c pile.ll -o client",
    );
    assert!(scratch.sh("./client").stderr.contains(NOTICED));
}

#[test]
fn the_object_stays_right_after_a_query_has_failed() {
    let scratch = Scratch::new();
    scratch.write("notes.ds", NOTES);
    scratch.write(
        "Client.java",
        r#"class Client {
          static void noticing(Runnable query) {
            try { query.run(); } catch (java.util.ConcurrentModificationException expected) { System.out.print("noticed "); }
          }
          public static void main(String[] arguments) {
            var notes = new Notes();
            notes.add("a", 1);
            noticing(() -> notes.on(1, text -> { notes.clear(); notes.add("b", 1); }));
            notes.add("c", 1);
            noticing(() -> notes.before(5, notes::drop));
            // Neither a query nor an op that changes nothing disturbs it.
            notes.on(1, text -> { notes.add(text, 1); System.out.print(notes.size()); });
          }
        }"#,
    );
    let printed =
        scratch.ok("passmill notes.ds --java Notes.java && javac Notes.java Client.java && java Client");
    assert_eq!(printed, "noticed noticed 1");
}

#[test]
fn a_query_notices_that_its_object_was_replaced() {
    let scratch = Scratch::new();
    scratch.write("fixed.ds", "Fixed: state xs : List<Int> query each() xs");
    scratch.write(
        "client.cpp",
        r#"#include <cstdio>
        #include "fixed.h"
        int main() {
          for (int way = 0; way < 3; way++) {
            Fixed one({1, 2, 3}), other({4, 5, 6});
            try {
              one.each([&](int) { way == 0 ? void(one = other) : way == 1 ? void(one = std::move(other)) : std::swap(one, other); });
            } catch (const std::logic_error&) {
              one.each([](int x) { std::printf("%d", x); });
            }
          }
        }"#,
    );
    scratch.write(
        "Client.java",
        r#"class Client {
          public static void main(String[] arguments) {
            var fixed = new Fixed(java.util.List.of(1, 2, 3));
            try { fixed.each(x -> fixed.clear()); } catch (java.util.ConcurrentModificationException expected) { System.out.print("!"); }
          }
        }"#,
    );
    scratch.ok("passmill fixed.ds --c++ fixed.h --java Fixed.java");
    assert_eq!(scratch.ok("g++ -std=c++17 -fsanitize=address client.cpp -o client && ./client"), "456456456");
    assert_eq!(scratch.ok("javac Fixed.java Client.java && java Client"), "!");
}

#[test]
fn after_an_op_is_cut_short_the_object_is_right_or_refuses() {
    let scratch = Scratch::new();
    scratch.write("notes.ds", NOTES);
    scratch.write(
        "client.cpp",
        r#"#include <cstdio>
        #include <cstdlib>
        #include "notes.h"
        static long allowed = -1;
        void* operator new(std::size_t size) { return allowed-- == 0 ? throw std::bad_alloc() : std::malloc(size); }
        void operator delete(void* memory) noexcept { std::free(memory); }
        void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
        int main() {
          int refused = 0, wrong = 0;
          for (long limit = 0; limit < 400; limit++) {
            Notes notes;
            int added = 0, listed = 0;
            allowed = limit;
            try {
              for (;; added++) notes.add(std::string(40, 'a'), added * 7919);
            } catch (const std::bad_alloc&) {}
            try {
              notes.days([&](int) { listed++; });
              wrong += listed != added || notes.size() != added;
            } catch (const std::logic_error&) {
              refused++;
              try { notes.wipe(), wrong++; } catch (const std::logic_error&) {}
              notes = Notes();
              wrong += notes.size() != 0;
            }
          }
          std::printf("%d wrong, some refused: %d", wrong, refused > 0);
        }"#,
    );
    let printed =
        scratch.ok("passmill notes.ds --c++ notes.h && g++ -std=c++17 -O1 client.cpp -o client && ./client");
    assert_eq!(printed, "0 wrong, some refused: 1");
}

#[test]
fn an_extern_that_fails_before_any_write_leaves_the_object_usable() {
    let scratch = Scratch::new();
    scratch.write(
        "sums.ds",
        r#"Sums: extern parse(s : String) : Int = "Integer({s})"  state xs : Bag<Int>  query total() sum xs
           handletype Cell = { text : String }  op cell(c : Cell) assume parse(c.val.text) > 0; xs.add(1);
           query scaled(s : String, k : Int) sum [parse(s) | x <- xs, x == k]
           op one(s : String) let x = parse(s); xs.add(x);
           op two(s : String, t : String) xs.add(parse(s)); xs.add(parse(t));"#,
    );
    scratch.write(
        "client.rb",
        r#"require "./sums"
        sums = Sums.new
        sums.one("5")
        sums.one("five") rescue print "refused, "
        sums.cell(Sums::Cell.new(Sums::CellVal.new("five"))) rescue print "refused, "
        print sums.total + sums.scaled("five", 0)
        sums.two("1", "two") rescue print ", refused, "
        sums.total rescue print $!.message"#,
    );
    let printed = scratch.ok("passmill sums.ds --ruby sums.rb && ruby client.rb");
    assert_eq!(
        printed,
        "refused, refused, 5, refused, an earlier op was cut short, so this object is unusable"
    );
}

#[test]
fn python_and_typescript_refuse_every_call_after_an_op_is_cut_short() {
    let scratch = Scratch::new();
    scratch.write(
        "sums.ds",
        r#"Sums: extern parse(s : String) : Int = "int({s})", typescript : "JSON.parse({s})"
           state xs : Bag<Int>  query total() sum xs  op two(s : String, t : String) xs.add(parse(s)); xs.add(parse(t));"#,
    );
    scratch.write(
        "client.py",
        "from sums import *\nsums = Sums()\ntry: sums.two('1', 'two')\nfinally: sums.total()",
    );
    scratch.write(
        "client.mts",
        "import { Sums } from './sums.mjs'; const sums = new Sums(); try { sums.two('1', 'two') } finally { sums.total() }",
    );
    scratch.ok("passmill sums.ds -b python -o sums.py -b typescript -o sums.mts");
    scratch.ok("${PASSMILL_TSC:-tsc} --target es2022 --module nodenext client.mts");
    for client in ["${PASSMILL_PYTHON:-python3} client.py", "node client.mjs"] {
        scratch.fails(client, 1, "Error: an earlier op was cut short");
    }
}

#[test]
fn threads_can_share_the_queries() {
    let scratch = Scratch::new();
    scratch.write("notes.ds", NOTES);
    scratch.write(
        "client.cpp",
        r#"#include <thread>
        #include "notes.h"
        int main(int count, char**) {
          Notes notes;
          for (int i = 0; i < 20000; i++) notes.add(std::to_string(i), i * 7919 % 5000);
          for (int i = 0; i < 20000; i += 3) notes.drop({std::to_string(i), i * 7919 % 5000});
          auto read = [&] {
            long seen = notes.first() + notes.size();
            for (int day = 0; day < 5000; day += 50) notes.on(day, [&](const std::string& text) { seen += text[0]; });
            notes.before(900, [&](const Notes::Note& note) { seen += note.day; });
            notes.days([&](int day) { seen += day; });
            if (count > 1) notes.add("late", static_cast<int>(seen));
          };
          std::thread one(read), other(read);
          one.join(), other.join();
        }"#,
    );
    scratch
        .ok("passmill notes.ds --c++ notes.h && g++ -std=c++17 -O1 -fsanitize=thread client.cpp -o client");
    // ThreadSanitizer needs addresses that newer kernels would shuffle.
    scratch.ok("setarch -R ./client");
    assert!(scratch.sh("setarch -R ./client with-an-op").stderr.contains("data race"));
}
