//! What the manual and the grammar say of the language is true.

use itertools::Itertools;
use passmill_passes::front::{keywords, limits, soft_keywords};

use super::{accepted, evaluates, replay};

const LANGUAGE: &str = include_str!("../../../../docs/language.md");
const FROM_COZY: &str = include_str!("../../../../docs/from-cozy.md");
const GRAMMAR: &str = include_str!("../../../../editors/passmill/passmill.tmLanguage.json");

fn blocks<'a>(page: &'a str, fence: &'a str) -> impl Iterator<Item = &'a str> {
    page.split(fence).skip(1).filter_map(|rest| rest.split("```").next())
}

#[test]
fn its_specs_are_accepted() {
    let specs = [LANGUAGE, FROM_COZY].into_iter().flat_map(|page| blocks(page, "```passmill"));
    assert_eq!(specs.map(accepted).count(), 4);
}

#[test]
fn its_expressions_have_the_values_shown() {
    let tables = LANGUAGE.split("| expression | value | |\n|---|---|---|\n").skip(1);
    let rows = tables.flat_map(|rest| rest.lines().take_while(|line| !line.is_empty())).collect_vec();
    assert!(rows.len() > 20);
    for row in rows {
        let (expression, value) = row.split('`').skip(1).step_by(2).next_tuple().unwrap();
        evaluates(&expression.replace("\\|", "|"), value);
    }
}

#[test]
fn its_example_of_maps_gives_its_answers() {
    replay(
        include_str!("../../../../examples/postings.ds"),
        include_str!("../../../../examples/postings.jsonl"),
    );
}

#[test]
fn it_lists_the_limits() {
    use limits::*;
    let rows = LANGUAGE.split("## Limits").nth(1).unwrap().lines();
    let listed = rows.filter_map(|row| row.rsplit('|').nth(1)?.trim().replace(',', "").parse::<usize>().ok());
    assert_eq!(
        listed.collect_vec(),
        [
            SPEC_BYTES,
            DECLARATIONS,
            DECLARATION_TOKENS,
            NESTING,
            TYPE_PARTS,
            TYPE_DEPTH,
            METHOD_PARTS,
            SPEC_PARTS
        ]
    );
}

#[test]
fn it_and_the_grammar_list_the_keywords() {
    let keywords = keywords().sorted().collect_vec();
    assert_eq!(blocks(LANGUAGE, "```text").flat_map(str::split_whitespace).sorted().collect_vec(), keywords);

    let grammar: serde_json::Value = serde_json::from_str(GRAMMAR).unwrap();
    let patterns = grammar["patterns"].as_array().unwrap().iter().filter_map(|rule| rule["match"].as_str());
    let groups = patterns.filter_map(|pattern| pattern.strip_prefix(r"\b(")?.split(')').next());
    let words = groups.filter(|group| !group.starts_with('?')).flat_map(|group| group.split('|'));
    assert_eq!(words.sorted().collect_vec(), keywords);
}

#[test]
fn the_grammar_has_the_words_that_are_not_reserved() {
    let grammar: serde_json::Value = serde_json::from_str(GRAMMAR).unwrap();
    let rules = grammar["patterns"].as_array().unwrap().iter().filter_map(|rule| rule["patterns"].as_array());
    let patterns = rules.flatten().filter_map(|rule| rule["match"].as_str()).join(" ");
    for word in soft_keywords() {
        assert!(patterns.split(['(', '|', ')']).contains(&word), "{word}");
    }
}
