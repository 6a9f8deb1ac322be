//! Clients that walk a query's answer with their own loops. Traces check the answers; these check the rest.

use crate::support::Scratch;

const NOTICED: &str = "an op was called during a query";

const NOTES: &str = "Notes:
    type Note = { text : String, day : Int }
    state notes : Set<Note>
    query days() sorted {day -> day} [n.day | n <- notes]
    query texts(day : Int, but : String) [n.text | n <- notes, n.day == day, n.text != but]
    query days_next() len notes
    op add(text : String, day : Int) notes.add({ text : text, day : day });
";

fn notes(flags: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("notes.ds", NOTES);
    scratch.ok(&format!("passmill notes.ds {flags}"));
    scratch
}

#[test]
fn a_range_keeps_its_arguments_suits_the_algorithms_and_notices_an_op() {
    let scratch = notes("--c++ notes.h");
    scratch.write(
        "client.cpp",
        r#"#include <algorithm>
        #include <iostream>
        #include "notes.h"
        #if __cplusplus >= 202002L
        #include <ranges>
        static_assert(std::ranges::input_range<decltype(std::declval<Notes&>().days())>);
        #endif
        int main() {
          Notes notes;
          for (int day = 9; day > 0; day--) notes.add(std::string(40, 'a'), day), notes.add("b", day);
          for (const auto& text : notes.texts(3, std::string(40, 'a'))) std::cout << text;
          auto days = notes.days(), others = notes.days();
          std::cout << *std::find_if(days.begin(), days.end(), [](int day) { return day > 7; }) << *others.begin();
          for (int day : days) std::cout << day;
          std::cout << (days.begin() == days.end());
          try {
            for (const auto& text : notes.texts(1, "b")) notes.add("c", 1), std::cout << text.size();
          } catch (const std::logic_error& error) {
            std::cout << error.what();
          }
        }"#,
    );
    let flags = "-Wall -Wextra -Wshadow -Wconversion -Werror client.cpp";
    let printed = scratch.ok(&format!(
        "g++ -std=c++20 -fsyntax-only {flags} && clang++ -std=c++17 -fsyntax-only {flags} \
         && g++ -std=c++17 -fsanitize=address {flags} && ./a.out"
    ));
    assert!(printed.starts_with(&format!("b818899140{NOTICED}")), "{printed}");
    scratch.write(
        "dangling.cpp",
        "#include \"notes.h\"\nint main() { for (int day : Notes().days()) return day; }",
    );
    scratch.fails("g++ -std=c++17 -fsyntax-only dangling.cpp", 1, "deleted");
}

#[test]
fn an_iterator_borrows_only_its_structure() {
    let scratch = notes("--backend rust --output notes.rs");
    let client = |last: &str| {
        let text = r#"mod notes;
        fn main() {
            let mut notes = notes::Notes::new();
            (1..10).for_each(|day| ["a", "b"].into_iter().for_each(|text| notes.add(text, day)));
            let texts = notes.texts_iter(3, &String::from("a"));
            let mut days = notes.days_iter();
            print!("{:?} {:?}", texts.collect::<Vec<_>>(), days.find(|&day| day > 8));
            LAST
            print!(" {:?}", [days.next(), days.next(), days.next()]);
        }"#;
        scratch.write("client.rs", text.replace("LAST", last));
    };
    client("");
    assert_eq!(
        scratch.ok("rustc --edition 2021 client.rs && ./client"),
        r#"["b"] Some(9) [Some(9), None, None]"#
    );
    client(r#"notes.add("c", 1);"#);
    scratch.fails("rustc --edition 2021 --emit metadata client.rs", 1, "cannot borrow `notes` as mutable");
}

#[test]
fn a_cursor_in_c_can_end_early_and_notices_an_op() {
    let scratch = notes("--output-ll notes.ll");
    scratch.write(
        "client.c",
        r#"#include <stdio.h>
        #include "notes.h"
        int main(int count, char **arguments) {
          Notes *notes = Notes_new();
          char but[] = "a";
          Notes_string a = {"a", 1, 0}, b = {"b", 1, 0}, text;
          for (int32_t day = 1; day < 4; day++) Notes_add(notes, &a, day), Notes_add(notes, &b, day);
          Notes_texts_cursor *texts = Notes_texts_begin(notes, 2, &(Notes_string){but, 1, 0});
          but[0] = 'b';
          if (Notes_texts_next(texts, &text)) printf("%.*s", text.length, text.data);
          Notes_texts_end(texts);
          Notes_days_cursor *days = Notes_days_begin(notes);
          for (int32_t day, at = 0; at < Notes_days_next(notes) + 2; at++) {
            printf("%d", Notes_days_next_(days, &day) ? day : 0);
            if (count > 1) Notes_add(notes, &(Notes_string){arguments[1], 1, 0}, 9);
          }
          Notes_days_end(days);
          Notes_free(notes);
        }"#,
    );
    scratch.ok("clang -O2 -Wall -Wextra -Werror -Wno-override-module client.c notes.ll -o client");
    assert_eq!(scratch.ok("valgrind --quiet --leak-check=full --error-exitcode=1 ./client"), "b11223300");
    assert!(scratch.sh("./client c").stderr.contains(NOTICED));
}
