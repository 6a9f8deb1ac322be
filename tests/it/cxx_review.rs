//! What a reviewer of the C++ would ask for: no warnings, and no way for a client to break in.

use itertools::Itertools;
use passmill::backends::cxx;
use passmill::framework::emit::words;
use passmill::passes::front::keywords;

use crate::support::{Scratch, files_in};

const WARNINGS: &str = "-std=c++17 -Wall -Wextra -Wshadow -Wconversion -Werror -fsyntax-only";

/// The toolchain's own steps have shown as much for g++, whose `-Wconversion` leaves out signs.
#[test]
fn clang_has_no_warning_for_any_example() {
    let scratch = Scratch::new();
    let mut includes = String::new();
    for (at, spec) in files_in("examples", "ds").iter().enumerate() {
        scratch.ok(&format!("passmill {} --no-checks --c++ {at}.h", spec.display()));
        let header = scratch.read(&format!("{at}.h"));
        let mut silenced = header.lines().filter(|line| line.contains("diagnostic ignored"));
        assert!(silenced.all(|line| line.contains("-Wmaybe-uninitialized")), "only GCC has that warning");
        includes += &format!("#include \"{at}.h\"\n");
    }
    scratch.write("all.cpp", includes);
    scratch.ok(&format!("clang++ {WARNINGS} all.cpp"));
}

#[test]
fn no_variable_hides_a_case_or_a_field_of_the_spec() {
    let is_plain = |word: &&str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    let code = cxx::SYNTAX.runtime.text.lines().filter(|line| !line.starts_with('/')).flat_map(words);
    let cases = code.chain(["other", "newest", "version"]).filter(is_plain).unique();
    let cases =
        cases.filter(|word| !keywords().chain(["memcpy", "scanf", "fwrite"]).contains(word)).join(", ");
    let scratch = Scratch::new();
    scratch.write(
        "hiding.ds",
        format!(
            "Hiding: type Word = enum {{ {cases} }}  type Row = {{ a : Int, a_ : Float, rows : String, kind : Word }}
            state rows : Set<Row>
            query named(s : String) [r | r <- rows, r.rows == s]
            query under(n : Int) sum [r.a_ / 3f | r <- rows, r.a < n]
            op put(r : Row) rows.add(r);"
        ),
    );
    scratch.write("main.cpp", "#include \"hiding.h\"\n");
    scratch.ok(&format!(
        "passmill hiding.ds --c++ hiding.h && g++ {WARNINGS} main.cpp && clang++ {WARNINGS} main.cpp"
    ));
}

#[test]
fn every_callback_gets_a_reference_to_const() {
    let scratch = Scratch::new();
    scratch.write(
        "lent.ds",
        r#"Lent: handletype Cell = { n : Int }  state cells : Bag<Cell>  state texts : List<String>  state flags : List<Bool>
        query held() cells  query stored() texts  query bits() flags
        query computed() [c.val.n + 1 | c <- cells]  query made() [(t, 1) | t <- texts]
        op add(c : Cell, t : String) cells.add(c); texts.add(t); flags.add(true);"#,
    );
    scratch.write(
        "main.cpp",
        r#"#include <type_traits>
        #include "lent.h"
        void read(const Lent& lent) {
          auto check = [](auto&& item) {
            static_assert(std::is_same_v<decltype(item), const std::decay_t<decltype(item)>&>);
          };
          lent.held(check), lent.stored(check), lent.bits(check), lent.computed(check), lent.made(check);
        }"#,
    );
    scratch.ok(&format!("passmill lent.ds --c++ lent.h && clang++ {WARNINGS} main.cpp"));
}

#[test]
fn containers_that_differ_only_in_their_types_share_a_template() {
    let scratch = Scratch::new();
    scratch.write(
        "club.ds",
        "Club: handletype Key = { n : Int }  handletype Slot = { n : Int }
        state pairs : Set<(Key, Slot)>  state notes : Bag<(Slot, Key)>
        query slotsOf(k : Key) [p.1 | p <- pairs, p.0 == k]  query has(k : Key, s : Slot) (k, s) in pairs
        query keysOf(s : Slot) [p.1 | p <- notes, p.0 == s]  query isNoted(k : Key, s : Slot) (s, k) in notes
        op add(k : Key, s : Slot) pairs.add((k, s)); notes.add((s, k));
        op remove(k : Key, s : Slot) pairs.remove((k, s)); notes.remove((s, k));",
    );
    scratch.write(
        "main.cpp",
        r#"#include <cassert>
        #include "club.h"
        int main() {
          Club club;
          Club::Key keys[50];
          Club::Slot slots[50];
          for (auto& key : keys) for (auto& slot : slots) club.add(&key, &slot);
          for (auto& slot : slots) club.remove(&keys[0], &slot);
          int count = 0;
          club.keysOf(&slots[1], [&](auto) { ++count; });
          club.slotsOf(&keys[1], [&](auto) { ++count; });
          assert(count == 99 && club.has(&keys[1], &slots[0]) && !club.isNoted(&keys[0], &slots[0]));
        }"#,
    );
    scratch.ok(&format!(
        "passmill club.ds --c++ club.h && g++ {WARNINGS} main.cpp && clang++ {WARNINGS} main.cpp \
         && g++ -std=c++17 main.cpp -o club && ./club"
    ));
    let header = scratch.read("club.h");
    for once in ["int mark = handle_mark(key);", "int enlarge(", "Many groups, each known by a number"] {
        assert_eq!(header.matches(once).count(), 1, "`{once}` in {header}");
    }
    assert!(header.contains("template <class Pages> class BasicPool {"), "{header}");
}
