//! The targets in which each value has one owner: Rust under Clippy, and LLVM IR under Valgrind.

use crate::support::Scratch;

const OWNERS: &str = include_str!("../specs/owners.ds");

#[test]
fn clippy_has_no_complaint_and_valgrind_finds_no_leak() {
    let scratch = Scratch::new();
    for spec in ["tests/specs/owners", "tests/specs/awkward", "examples/postings"] {
        let spec = std::path::absolute(spec).unwrap();
        for backend in ["rust", "ll"] {
            scratch.ok(&format!(
                "passmill run '{0}.ds' '{0}.jsonl' --backend {backend} --thorough",
                spec.display()
            ));
        }
    }
}

#[test]
fn rust_clones_a_string_only_to_keep_it() {
    let scratch = Scratch::new();
    scratch.write(
        "names.ds",
        "Names: handletype Person = { name : String, visits : Int }  state names : Bag<String>
        query count(p : Person) len [n | n <- names, n == p.val.name]
        query after(s : String) [n | n <- names, n > s]
        op visit(p : Person) let name = p.val.name; p.val.visits = 1; names.add(name);",
    );
    let module = scratch.ok("passmill names.ds --simple --backend rust --output -");
    let (_, methods) = module.split_once("pub fn count").unwrap();
    let (methods, _) = methods.split_once("pub struct Handles").unwrap();
    let clones = |code: &str| code.matches(".clone()").count() + code.matches(".to_owned()").count();
    let (queries, rest) = methods.split_once("pub fn visit").unwrap();
    let (op, cursor) = rest.split_once("fn start_after").unwrap();
    // The op has one for the null handle, and one for any other. A walk keeps its argument.
    assert_eq!([queries, op, cursor].map(clones), [0, 2, 1], "{methods}");
    assert!(methods.contains("after(&self, _handles: &Handles, s: &str,") && methods.contains("FnMut(&str)"));
}

#[test]
fn rust_takes_native_types_and_externs() {
    let scratch = Scratch::new();
    scratch.write(
        "paths.ds",
        r#"{{ use std::path::PathBuf; }}
        Paths: type Path = Native "PathBuf"
        extern depth(p : Path) : Int = "{p}.iter().count() as i32"
        state paths : Set<Path>
        query has(p : Path) p in paths
        query shallow(most : Int) [p | p <- paths, depth(p) < most]
        op add(p : Path) paths.add(p);"#,
    );
    scratch.write(
        "main.rs",
        r#"include!("paths.rs");
        fn main() {
            let mut paths = Paths::from_state(&["a".into(), "a/b".into()]);
            paths.add(&"a".into());
            paths.shallow(2, |path| println!("{}", path.display()));
            assert!(paths.has(&"a/b".into()) && !paths.has(&"b".into()));
        }"#,
    );
    scratch
        .ok("passmill paths.ds --backend rust --output paths.rs && rustc --edition 2021 -D warnings main.rs");
    assert_eq!(scratch.ok("./main"), "a\n");
}

#[test]
fn a_c_client_frees_its_results_and_the_vals_that_ops_wrote() {
    let scratch = Scratch::new();
    let extern_ = r#"extern size(n : Int) : Int = "call i32 @abs(i32 {n})"  query distance(n : Int) size(n)"#;
    scratch.write("owners.ds", format!("{{{{ declare i32 @abs(i32) }}}} {OWNERS} {extern_}"));
    scratch.write(
        "main.c",
        r#"#include <stdio.h>
        #include "owners.h"
        static void show(void *out, const Owners_string *text) { fprintf(out, "%.*s ", text->length, text->data); }
        int main(void) {
          Owners_string tag = {"x", 1, 0};
          Owners_Node bee = {{{"bee", 3, 0}, {&tag, 1, 0}, 0, NULL}}, ant = {{{"ant", 3, 0}, {NULL, 0, 0}, 0, &bee}};
          Owners *owners = Owners_new();
          Owners_relabel(owners, &ant);
          Owners_keep(owners, &bee);
          Owners_tags(owners, &bee, show, stdout);
          Owners_Pair first;
          Owners_first(owners, &first);
          printf("%d %d", Owners_distance(owners, -7), Owners_hasTwin(owners, &ant.val.name));
          Owners_free(owners);
          show(stdout, &first._1.data[1]);
          Owners_free_Pair(&first);
          Owners_free_NodeVal(&ant.val);
          Owners_free_NodeVal(&bee.val);
        }"#,
    );
    scratch.ok(
        "passmill owners.ds --output-ll owners.ll && clang -Werror -Wno-override-module main.c owners.ll",
    );
    let printed =
        scratch.ok("valgrind -q --leak-check=full --errors-for-leak-kinds=all --error-exitcode=1 ./a.out");
    assert_eq!(printed, "x ant 7 1ant ");
}

#[test]
fn a_native_that_c_knows_keeps_its_type_in_the_header() {
    let scratch = Scratch::new();
    scratch.write(
        "natives.ds",
        r#"Natives: type Entry = { code : Native "short", size : Native "size_t", weight : Native "double", image : Native "Image *" }
        state entries : Bag<Entry>
        query coded(code : Native "short") [e.image | e <- entries, e.code == code]
        query weighing(weight : Native "double") len [e | e <- entries, e.weight == weight]
        query lightest() assume exists entries; min [e.weight | e <- entries]
        query largest() assume exists entries; max [e.size | e <- entries]
        query showing(image : Native "Image *") len [e | e <- entries, e.image == image]
        op add(e : Entry) entries.add(e);"#,
    );
    scratch.write(
        "main.c",
        r#"#include <stdio.h>
        #include "natives.h"
        static void show(void *out, void *image) { fputs(image, out); }
        int main(void) {
          char cat[] = "cat ", dog[] = "dog ";
          Natives *natives = Natives_new();
          Natives_add(natives, &(Natives_Entry){-2, 1, -0.0, cat});
          Natives_add(natives, &(Natives_Entry){3, (size_t)-1, -0.25, dog});
          Natives_coded(natives, -2, show, stdout);
          printf("%d %d ", Natives_weighing(natives, 0.0), Natives_showing(natives, dog));
          printf("%g %d", Natives_lightest(natives), Natives_largest(natives) == (size_t)-1);
        }"#,
    );
    scratch.ok("passmill natives.ds --output-ll natives.ll && llvm-as natives.ll");
    assert_eq!(
        scratch.ok("clang -Wall -Werror main.c natives.bc -Wno-override-module && ./a.out"),
        "cat 1 1 -0.25 1"
    );
}

#[test]
fn what_is_known_before_it_runs_is_folded_and_not_left_to_clippy() {
    let scratch = Scratch::new();
    scratch.write(
        "known.ds",
        r#"Known: query texts(s : String) (s < "", s >= "", s > "", s <= "", "" < s, "" >= s, "" > s, "" <= s)
        query numbers(n : Int) (n % 1, 0 / n, 0 % n, 3 % 8, (0 - 7) / 2, (0 - 7) % 2)"#,
    );
    scratch.write(
        "known.jsonl",
        r#"{"call": "texts", "args": [""], "expect": [false, true, false, true, false, true, false, true]}
{"call": "texts", "args": ["a"], "expect": [false, true, true, false, true, false, false, true]}
{"call": "numbers", "args": [5], "expect": [0, 0, 0, 3, -3, -1]}"#,
    );
    scratch.ok("passmill run known.ds known.jsonl --backend rust --thorough");
}
