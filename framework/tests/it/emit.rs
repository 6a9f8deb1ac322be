//! Names, comments and line breaks.

use passmill_framework::emit::*;

fn written(write: impl FnOnce(&mut Page)) -> String {
    let mut page = Page::new(Layout::FILLED);
    write(&mut page);
    page.take()
}

#[test]
fn a_name_is_legal_and_hides_none_in_an_open_block() {
    let mut globals = Names::new(["if"], |name| name == "EOF");
    let claimed = ["if", "if_", "EOF", "x", "x", "x2", "9 lives"].map(|wanted| globals.claim(wanted));
    assert_eq!(claimed, ["if_", "if_2", "EOF_", "x", "x2", "x22", "x9_lives"]);
    let mut locals = Scopes::new(&globals);
    assert_eq!([locals.claim("x"), locals.claim("y")], ["x3", "y"]);
    let opened = locals.open();
    assert_eq!(locals.claim("y"), "y2");
    locals.close(opened);
    assert_eq!(locals.claim("y"), "y2");
}

#[test]
fn text_cannot_end_its_comment() {
    assert_eq!(written(|page| Comments::STARRED.write(page, "a */*/ b *")), "/** a * / * / b * */\n");
    assert_eq!(written(|page| Comments::HASHED.write(page, "a\rb\u{2028}c\n\nd")), "# a b c\n#\n# d\n");
}

/// `x = first(a, b) && (g(second(a, b)) || c) && d`, in so many columns.
fn laid_out(layout: Layout, width: usize) -> String {
    let [a, b, c, d] = ["alpha", "beta", "gamma", "delta"].map(Code::atom);
    let (and, or) = (Pattern::left(2, "$0 && $1"), Pattern::left(1, "$0 || $1"));
    let call = |text| Pattern::atom(text).apply([a.clone(), b.clone()]);
    let either = or.apply([Pattern::atom("g($0)").apply([call("second($0, $1)")]), c]);
    let all = and.apply([and.apply([call("first($0, $1)"), either]), d]);
    let mut page = Page::new(Layout { width, ..layout });
    page.line(Pattern::statement("$0 = $1;").apply([Code::atom("result"), all]));
    page.take()
}

#[test]
fn a_long_line_breaks_from_the_outside_in_and_shows_its_nesting() {
    insta::assert_snapshot!([80, 72, 50, 28].map(|width| laid_out(Layout::FILLED, width)).concat(), @r"
    result = first(alpha, beta) && (g(second(alpha, beta)) || gamma) && delta;
    result =
        first(alpha, beta) && (g(second(alpha, beta)) || gamma) && delta;
    result = first(alpha, beta)
        && (g(second(alpha, beta)) || gamma)
        && delta;
    result = first(alpha, beta)
        && (g(second(
                alpha, beta))
            || gamma)
        && delta;
    ");
}

#[test]
fn each_style_breaks_where_its_targets_can() {
    let layouts = [
        Layout { style: Style::OperatorsLast, ..Layout::FILLED },
        Layout { continuation: " \\", ..Layout::FILLED },
        Layout { style: Style::Own(|line, _| Some(line.replace(" = ", " =\n  "))), ..Layout::FILLED },
    ];
    insta::assert_snapshot!(layouts.map(|layout| laid_out(layout, 28)).concat(), @r"
    result = first(
            alpha, beta) &&
        (g(second(
                alpha, beta)) ||
            gamma) &&
        delta;
    result = first(
            alpha, beta) \
        && (g(second(
                alpha, beta))
            || gamma) \
        && delta;
    result =
      first(alpha, beta) && (g(second(alpha, beta)) || gamma) && delta;
    ");
}

#[test]
fn branches_break_together() {
    let mut page = Page::new(Layout { width: 24, ..Layout::FILLED });
    let choice = Pattern::operator(0, "if $0 { $1 } else { $2 }");
    page.line(choice.apply(["test", "first", "second"].map(Code::atom)));
    insta::assert_snapshot!(page.take(), @r"
    if test {
        first
    } else {
        second
    }
    ");
}

#[test]
fn a_section_is_needed_wherever_its_word_stands() {
    let runtime = Runtime { marker: "#:", text: "#: f\nshort\n#: helper\neven\n#: helpers\nodd\n" };
    for (word, section) in [("f", "short\n"), ("helper", "even\n"), ("helpers", "odd\n")] {
        for place in ["_", "(_", "_)", "(_)", "é(_);", "a ((_);"] {
            assert_eq!(runtime.needed_by(["other", &place.replace('_', word)]), [section]);
        }
        assert!(runtime.needed_by([&*format!("{word}_ _{word}"), &word[1..]]).is_empty());
    }
}
