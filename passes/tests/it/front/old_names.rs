//! Only the manual's reserved words are reserved: every other word of the language can be a name too.

use passmill_passes::front::soft_keywords;

use super::{evaluates, leaves, replay};

fn words() -> impl Iterator<Item = &'static str> {
    soft_keywords().chain(["abs", "avg", "get", "contains", "Double", "O"])
}

#[test]
fn a_word_can_name_a_variable_or_a_field() {
    for word in words() {
        evaluates(
            &format!("[({word}, {word} - 1, {{ {word} : {word} }}.{word}) | {word} <- [3]]"),
            "[[3, 2, 3]]",
        );
        evaluates(&format!("argmin {{{word} -> {word}}} [2, 1]"), "1");
        evaluates(&format!("argmin {{{word} -> ({word} - 1, {word})}} [2, 1]"), "1");
        evaluates(&format!("argmin {{{word} -> {word}[0]}} [[2], [1]]"), "[1]");
        evaluates(&format!("let {{{word} = false}} in (sorted {word} [1, 2])"), "[2, 1]");
        leaves("Int", &format!("let {word} = 1; {word} = {word} + 1; if {word} > 1 {{ s = {word}; }}"), "2");
        leaves(
            "List<Int>",
            &format!("let {word} = [1]; {word}.add(2); {word}[0] = 3; s = {word};"),
            "[3, 2]",
        );
        leaves("Int", &format!("let {word} = true; if {word} {{ s = 1; }}"), "1");
    }
}

#[test]
fn a_word_can_name_a_declaration() {
    for word in words() {
        let call = r#"{"call": "q", "expect": 7}"#;
        replay(
            &format!(
                "S: query q() argmin {{x -> {word}(x)}} [{word}(-6), 9] query {word}(n : Int) n * n / 5"
            ),
            call,
        );
        replay(&format!("S: type E = enum {{ Other, {word} }} query q() {word} > Other ? 7 : 0"), call);
        replay(&format!("S: type {word} = Int state n : {word} query q() n + 7"), call);
        let ops = format!(
            "S: state {word} : Int op set() assume {word} == 0; {word} = 7; query q() {word} query r() 1"
        );
        replay(&ops, &format!("{{\"call\": \"set\"}}\n{call}"));
    }
}

#[test]
fn digits_after_a_dot_are_fields() {
    evaluates("let {t = ((1, 2), 3)} in (t.0.1, t.1)", "[2, 3]");
}
