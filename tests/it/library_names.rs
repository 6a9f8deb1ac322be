//! A spec may use a name that the standard library of C, C++ or Rust has.

use itertools::Itertools;

use crate::support::Scratch;

const C_HEADERS: &str = "assert ctype errno fenv float inttypes limits locale math setjmp signal stdarg stddef stdint \
    stdio stdlib string time wchar wctype";

fn includes() -> String {
    C_HEADERS.split(' ').map(|header| format!("#include <{header}.h>\n")).collect()
}

#[test]
fn any_macro_of_the_c_library_can_name_a_case_a_field_or_a_method() {
    let scratch = Scratch::new();
    scratch.write("all.cpp", includes());
    let defined = scratch.ok("g++ -dM -E all.cpp");
    let macros = defined.lines().filter_map(|line| line.split([' ', '(']).nth(1));
    let macros = macros.filter(|name| !name.starts_with('_') && !name.ends_with('_')).collect_vec();
    assert!(macros.len() > 500);
    let records = macros.chunks(100).enumerate().map(|(at, names)| {
        format!("type Record{at} = {{ {} }}", names.iter().map(|name| format!("{name} : Int")).join(", "))
    });
    let queries = macros.iter().step_by(20).map(|name| format!("query {name}() 1"));
    let members = records.chain(queries).join("\n");
    scratch.write("cases.ds", format!("Cases: type Macro = enum {{ {} }}", macros.join(", ")));
    scratch.write("members.ds", format!("Members: {members}"));
    scratch.write("main.cpp", includes() + "#include \"cases.h\"\n#include \"members.h\"\n");
    scratch.ok("for s in cases members; do passmill $s.ds --c++ $s.h || exit 1; done");
    scratch.ok("g++ -std=gnu++17 -Werror -fsyntax-only main.cpp");
    scratch.ok("for s in cases members; do passmill $s.ds --output-ll $s.ll || exit 1; done");
    scratch.ok("g++ -Werror -fsyntax-only main.cpp && gcc -Werror -fsyntax-only -x c main.cpp");
}

#[test]
fn a_class_may_be_named_as_a_global_of_the_c_library_is() {
    let scratch = Scratch::new();
    let classes = ["FILE", "tm", "time", "size_t", "index", "main", "timer", "SEEK", "grow", "Files"];
    let members = "type Whence = enum { SET, CUR }  type FILE = { I : Int, complex : Bool }
        state xs : List<Int>  query list() xs  op create(x : Int) xs.add(x);";
    let headers: String = classes.iter().map(|class| format!("#include \"{class}.h\"\n")).collect();
    classes.iter().for_each(|class| scratch.write(&format!("{class}.ds"), format!("{class}: {members}")));
    let each =
        |command: &str| scratch.ok(&format!("for s in {}; do {command} || exit 1; done", classes.join(" ")));

    each("passmill $s.ds --c++ $s.h");
    let client = "int main() { FILE_ a; time_ b; timer c; Files d; a.create(1), b.create(1), c.create(1), d.create(1); }";
    scratch.write("client.cpp", includes() + &headers + client);
    scratch.ok("g++ -std=c++17 -Werror -fsyntax-only client.cpp");

    each("rm $s.h && passmill $s.ds --output-ll $s.ll && llvm-as $s.ll");
    let client =
        "int main(void) { timer_create_(timer_new(), SEEK_SET_); Files_create(Files_new(), Files_SET); }";
    scratch.write("client.c", includes() + "#include <complex.h>\n" + &headers + client);
    scratch.ok("gcc -Werror -fsyntax-only client.c && g++ -Werror -fsyntax-only -x c++ client.c");
}

#[test]
fn a_rust_type_or_method_may_be_named_as_one_in_the_prelude_is() {
    let scratch = Scratch::new();
    let types = "AsMut AsRef Box Clone Copy Debug Default Drop Eq Extend Fn FnMut FnOnce From FromIterator Future Hash \
        Hasher Index Into IntoIterator Iterator Option Ord Ordering PartialEq PartialOrd Result Send Sized Sync T H \
        ToOwned ToString TryFrom TryInto Unpin Vec Arena Sealed SlotKey";
    let types = types.split(' ').map(|name| format!("type {name} = {{ of{name} : Int }}")).join("\n");
    let names = [
        "as_ref",
        "borrow",
        "clone_into",
        "drop",
        "eq",
        "fmt",
        "from",
        "into",
        "to_owned",
        "try_into",
        "type_id",
    ];
    let trace = names.map(|name| format!(r#"{{"call": "{name}", "args": []}}"#)).join("\n");
    let ops = names.map(|name| format!("op {name}() xs.add(len xs);")).join("\n");
    scratch.write(
        "prelude.ds",
        format!(
            "Prelude: {types}  handletype Ok = Int  state xs : Bag<Int>  state oks : Set<Ok>  {ops}
            query below(n : Int) len [x | x <- xs, x < n] + len [ok | ok <- oks, ok.val < n]
            op put(ok : Ok) oks.add(ok);"
        ),
    );
    scratch.write("prelude.jsonl", trace + "\n" + r#"{"call": "below", "args": [20], "expect": 11}"#);
    scratch.ok("passmill run prelude.ds prelude.jsonl --backend rust");
}
