//! Files as people save them.

use passmill_passes::front::{Parsed, parse, parse_edited};

const CLEAN: &str =
    "{{\n#include <x>\n}}\n/**\n * Naïve 名前.\n *\n * More.\n */\nS:\n    // é\n    state s : String
    /** Größe */\n    query q(n : Int)\n        assume n > 0;\n        s == \"é名\" // end\n";

#[test]
fn layout_does_not_change_the_tree() {
    let clean = parse(CLEAN);
    assert_eq!(clean.errors, []);
    assert!(format!("{:?}", clean.items).contains(r#""Naïve 名前.\n\nMore.""#));
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace("    ", "\u{a0}"),
        CLEAN.replace("n > 0", "n\n>/* */0"),
        CLEAN.trim_end().to_owned(),
    ];
    for text in variants {
        let parsed = parse(&text);
        assert_eq!((parsed.errors, parsed.items), (vec![], clean.items), "{text:?}");
    }
}

#[test]
fn a_spec_cut_short_anywhere_is_read_or_refused_with_a_place() {
    let text = include_str!("../../../../examples/postings.ds");
    for end in 0..text.len() {
        if let Err(errors) = super::infer(&text[..end]) {
            assert!(errors.contains("spec.ds:"), "{errors}");
        }
    }
}

#[test]
fn an_edited_spec_is_read_as_if_it_were_new() {
    let text = "S:
    state xs : List<Int>
    /** Some. */
    query some(n : Int) cost O(1); n + 1
    private query ranked() sorted {x -> desc (x)} xs
    op add(n : Int) assume n > 0; xs.add_back(n);
    invariant true;
    query last() xs[0] + 1";
    let summary =
        |parsed: Parsed| (parsed.items, format!("{:?}", parsed.errors), parsed.spans.tokens().to_vec());
    let old = parse(text);
    assert_eq!(old.errors, []);
    for at in 0..=text.len() {
        let (before, after) = text.split_at(at);
        let added = [
            " ",
            "1",
            ".5",
            " - 2 ",
            " xs.add_back(2); ",
            "/** New. */",
            " private ",
            " query desc(x : Int) x ",
        ];
        let cut = [before.to_owned(), [before, after.get(1..).unwrap_or("")].concat()];
        for edited in added.map(|added| [before, added, after].concat()).into_iter().chain(cut) {
            let new = parse_edited(&edited, Some((text, &old)));
            assert_eq!(
                summary(parse_edited(text, Some((&edited, &new)))),
                summary(old.clone()),
                "from {edited}"
            );
            assert_eq!(summary(new), summary(parse(&edited)), "{edited}");
        }
    }
}
