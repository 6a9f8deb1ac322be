//! The page that `explore` writes, in a real browser.

use crate::browser::{Browser, DOWN, SPACE, TAB};
use crate::support::Scratch;

#[test]
fn the_page_works_by_keyboard_in_light_and_dark() {
    let scratch = Scratch::new();
    scratch.ok("passmill explore examples/library.ds --output page.html");
    let browser = Browser::open(&scratch.path("page.html"));
    assert_eq!(browser.visible("main h2"), "indexes");
    assert!(browser.visible("main .item").contains("acquire: O(1)"));

    // Turn the filter on, and go down to the body of `onShelf`.
    browser.press(TAB, 1);
    browser.press(SPACE, 1);
    browser.press(TAB, 1);
    browser.press(DOWN, 8);
    assert_eq!(browser.visible("aside label:has(:checked) b"), "9");
    let marked = browser.visible("main .item");
    assert!(
        marked.contains("onShelf: O(1)")
            && marked.contains("books_by_shelf")
            && !marked.contains("acquire: O("),
        "{marked}"
    );

    browser.press(TAB, 1);
    browser.press(DOWN, 1);
    assert_eq!(browser.visible("main h2"), "cxx");

    browser.click("nav label:has([value=infer-types])");
    assert_eq!(browser.visible("main h2"), "infer-types");
    assert_eq!(browser.visible("main h4"), "onShelf");
    assert!(
        browser.visible("main del").contains("GetField") && browser.visible("main ins").contains("Deref")
    );

    for (backend, definition) in [("cxx", "void onShelf("), ("rpython", "def onShelf(")] {
        browser.click(&format!("nav label:has([value={backend}])"));
        let marked = browser.visible("main .item");
        assert!(marked.contains(definition) && !marked.contains("acquire("), "{marked}");
    }

    let colours = ["light", "dark"].map(|scheme| {
        browser.prefer(scheme);
        browser.background("body")
    });
    assert_eq!(colours, ["rgb(255, 255, 255)", "rgb(20, 23, 28)"]);
}

#[test]
fn a_line_marks_just_what_it_became() {
    let spec = "Tally:
        state hits : Int
        state misses : Int
        state scores : Bag<Int>
        invariant hits <= 1000;
        query middling()
            [s | s <- scores,
                 s > 111,
                 s < 222]
        query rate() hits - misses
        op record(hit : Bool)
            // The invariant needs the test below.
            if hit and hits < 1000 {
                hits = hits + 1;
            }
            let step = misses * 33;
            misses = step + 44;";
    let scratch = Scratch::new();
    scratch.write("tally.ds", spec);
    scratch.ok("passmill explore tally.ds --simple --output page.html");
    let browser = Browser::open(&scratch.path("page.html"));
    let select = |line: usize, view: &str| {
        browser.click(&format!("aside label:has(#line-{line})"));
        browser.click(&format!("nav label:has([value={view}])"));
    };
    for (line, view, marked, unmarked) in [
        (8, "infer-types", "111", "222"),
        (9, "infer-types", "222", "111"),
        (13, "java", "1000", "44"),
        (14, "cxx", "hits_ = ", "misses_ = "),
        (16, "ruby", "33", "1000"),
        (17, "cxx", "44", "hits_ = "),
        (17, "strip-spans", "44", "1000"),
    ] {
        select(line, view);
        let tinted = browser.tinted("main .item, main mark");
        assert!(tinted.contains(marked) && !tinted.contains(unmarked), "line {line} in {view}: {tinted}");
    }
    select(13, "cxx");
    assert_eq!(browser.tinted("aside label").lines().count(), 3, "the whole `if` is left out");
    for head_or_comment in [11, 12] {
        select(head_or_comment, "cxx");
        let tinted = browser.tinted("main .item");
        assert!(tinted.contains("1000") && tinted.contains("44") && !tinted.contains("111"), "{tinted}");
    }
    browser.click("#only");
    select(14, "infer-types");
    assert_eq!(browser.visible("main h4"), "record");
}

#[test]
fn a_shared_helper_does_not_join_what_uses_it() {
    let collection = |name| {
        format!(
            "state {name} : Bag<(Int, Long)>
            query {name}At(key : Int) [row | row <- {name}, row.0 == key]
            op {name}Add(row : (Int, Long)) {name}.add(row);
            op {name}Drop(row : (Int, Long)) {name}.remove(row);\n"
        )
    };
    let scratch = Scratch::new();
    scratch.write("pets.ds", format!("Pets:\n{}{}", collection("cats"), collection("dogs")));
    scratch.ok("passmill explore pets.ds --output page.html");
    let browser = Browser::open(&scratch.path("page.html"));
    for control in ["#only", "aside label:has(#line-3)", "nav label:has([value=instantiate-containers])"] {
        browser.click(control);
    }
    let marked = browser.visible("main h4");
    assert!(marked.contains("cats_") && !marked.contains("dogs"), "{marked}");
}

#[test]
fn a_spec_stays_text() {
    let markup = "</pre></style><img src=x onerror=alert(1)><script>alert(2)</script>&amp;";
    let scratch = Scratch::new();
    scratch.write("<u>.ds", format!("/** {markup} */\nPage:\n    query markup() \"{markup}\"\n"));
    scratch.ok("passmill explore '<u>.ds' --output page.html");
    assert!(!["<img", "<script", "<u>"].iter().any(|tag| scratch.read("page.html").contains(tag)));

    let browser = Browser::open(&scratch.path("page.html"));
    assert_eq!(browser.visible("h1"), "<u>.ds");
    assert_eq!(browser.visible("aside").matches(markup).count(), 2);
    browser.click("nav label:has([value=cxx])");
    assert!(browser.visible("main .item").contains(markup));
}

#[test]
fn a_refused_spec_gets_its_error_and_no_page() {
    let scratch = Scratch::new();
    scratch.fails("echo 'A: query q() nothing' | passmill explore - --output page.html", 1, "`nothing`");
    assert!(!scratch.path("page.html").exists());
}
