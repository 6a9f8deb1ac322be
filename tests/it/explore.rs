//! The page that `explore` writes, in a real browser.

use serde_json::json;

use crate::browser::{Browser, DOWN, ESCAPE, TAB};
use crate::support::Scratch;

const MARKED: &str = "#code .marked";

fn explored(scratch: &Scratch, spec: &str) -> Browser {
    scratch.ok(&format!("passmill explore {spec} --output page.html"));
    Browser::open(&scratch.path("page.html"))
}

impl Browser {
    fn select(&self, line: usize) {
        self.click(&format!("#source-{line}"));
    }

    fn show(&self, view: &str) {
        self.click(&format!("[data-view={view}]"));
    }

    /// The title of the view, and the number of the selected line.
    fn selection(&self) -> (String, u64) {
        let line = self.run(
            "return +document.querySelector(arguments[0])?.dataset.line || 0",
            "#source [aria-selected=true]",
        );
        (self.visible("#title"), line.as_u64().unwrap())
    }

    fn scrolled(&self) -> f64 {
        self.run("return document.querySelector(arguments[0]).scrollTop", "#code").as_f64().unwrap()
    }
}

#[test]
fn the_page_is_easy_to_get_around() {
    let scratch = Scratch::new();
    let browser = explored(&scratch, "examples/scheduler.ds");
    let page = scratch.path("page.html");
    an_address_names_a_view_and_back_returns(&browser, &page);
    for check in [
        the_first_mark_is_in_sight_and_a_key_goes_to_the_next,
        a_blank_line_does_not_split_a_mark,
        a_view_opens_at_its_top,
        clearing_the_marks_keeps_the_place,
        only_what_is_marked_is_shown_or_else_a_sentence,
        a_click_on_code_selects_its_line,
        a_name_can_be_searched_for,
        the_keyboard_reaches_lines_and_views,
        a_legend_and_each_passes_figures_are_shown,
        every_methods_body_is_marked_in_every_target,
        a_diff_can_be_read_in_a_narrow_window,
    ] {
        browser.visit(&page, "");
        check(&browser);
    }

    browser.show("ruby");
    browser.click("#copy");
    assert_eq!(browser.clipboard(), scratch.ok("passmill examples/scheduler.ds --backend ruby --output -"));

    let colours = ["light", "dark"].map(|scheme| {
        browser.prefer(scheme);
        browser.background("body")
    });
    assert_eq!(colours, ["rgb(255, 255, 255)", "rgb(20, 23, 28)"]);
}

fn an_address_names_a_view_and_back_returns(browser: &Browser, page: &std::path::Path) {
    browser.select(36);
    browser.show("step-mutations");
    let (address, marked) = (browser.address(), browser.visible(MARKED));
    assert!(marked.contains("done"), "{marked}");
    browser.back();
    assert_eq!(browser.selection(), ("cxx".into(), 36));
    browser.back();
    assert_eq!(browser.selection(), ("cxx".into(), 0));

    browser.visit(page, &address);
    assert_eq!((browser.selection(), browser.visible(MARKED)), (("step-mutations".into(), 36), marked));
    browser.visit(page, "#line=1e9&view=%3Cb%3E");
    assert_eq!(browser.selection(), ("cxx".into(), 0));
}

fn the_first_mark_is_in_sight_and_a_key_goes_to_the_next(browser: &Browser) {
    browser.select(18);
    let (count, first) = (browser.visible("#count"), browser.scrolled());
    assert!(count.starts_with("1 of ") && first > 0.0 && browser.is_in_sight(".marked.current"), "{count}");
    assert!(browser.visible(".marked.current").contains("60"));
    browser.press("n", 3);
    assert_eq!(browser.visible("#count"), count.replacen('1', "4", 1));
    assert!(browser.scrolled() != first && browser.is_in_sight(".marked.current"));
    browser.press("N", 1);
    assert!(browser.visible("#count").starts_with("3 of "));
}

fn a_blank_line_does_not_split_a_mark(browser: &Browser) {
    browser.select(18);
    let script = "const one = (it) => document.querySelector(it), split = [];
        for (let left = Number(one('#count').textContent.split(' of ')[1]); left > 0; left--) {
            const above = one(arguments[0]).parentElement.previousElementSibling;
            const follows = above?.textContent === '' && above.previousElementSibling?.querySelector('.marked');
            if (follows) split.push(one(arguments[0]).textContent);
            one('#next').click();
        }
        return split";
    assert_eq!(browser.run(script, ".marked.current"), json!([]));
}

fn clearing_the_marks_keeps_the_place(browser: &Browser) {
    browser.select(36);
    browser.press(ESCAPE, 1);
    assert_eq!(browser.selection(), ("cxx".into(), 0));
    assert!(browser.scrolled() > 0.0 && browser.is_in_sight("#code [data-line='36']"));
}

fn a_view_opens_at_its_top(browser: &Browser) {
    browser.run("document.querySelector(arguments[0]).scrollTop = 3000", "#code");
    assert!(browser.scrolled() > 2000.0);
    browser.show("java");
    assert_eq!(browser.scrolled(), 0.0);
}

fn only_what_is_marked_is_shown_or_else_a_sentence(browser: &Browser) {
    browser.click("#only");
    browser.select(34);
    let shown = browser.visible("#code");
    assert!(
        shown.contains("void finish(") && !shown.contains("submit") && !shown.contains("#include"),
        "{shown}"
    );
    assert!(browser.visible(MARKED).contains("assumption failed: t in waiting"));
    browser.show("infer-types");
    assert_eq!(browser.visible("#code h3"), "finish");
    browser.show("add-constructor");
    assert_eq!(browser.visible("#none, #code h3"), "add-constructor changes no code of line 34.");
    browser.show("java");
    browser.select(39);
    assert_eq!(browser.visible("#none, #code .row"), "java has no code for line 39.");
}

fn a_click_on_code_selects_its_line(browser: &Browser) {
    browser.select(38);
    let top = || {
        browser.run(
            "return document.querySelector(arguments[0]).getBoundingClientRect().top",
            "#code [data-line='36']",
        )
    };
    let before = top();
    browser.click("#code [data-line='36']");
    assert_eq!((browser.selection(), top()), (("cxx".into(), 36), before));
    assert!(browser.visible(MARKED).contains("done_"));
}

fn a_name_can_be_searched_for(browser: &Browser) {
    "/postpone".chars().for_each(|letter| browser.press(&letter.to_string(), 1));
    assert!(
        browser.visible(".marked.current").contains("postpone") && browser.is_in_sight(".marked.current")
    );
    let views = browser.visible("#views .label");
    assert!(views.contains("infer-types") && !views.contains("add-constructor"), "{views}");
    browser.back();
    assert_eq!(browser.address(), "");
}

fn the_keyboard_reaches_lines_and_views(browser: &Browser) {
    browser.press(TAB, 2);
    browser.press(DOWN, 3);
    browser.press(TAB, 1);
    browser.press(DOWN, 1);
    assert_eq!(browser.selection(), ("java".into(), 3));
    assert!(browser.visible(MARKED).contains("class Worker"));
}

fn a_legend_and_each_passes_figures_are_shown(browser: &Browser) {
    assert!(browser.is_in_sight("#legend li") && browser.visible("#legend").contains("marked"));
    let size = |pass: &str| {
        let figures = browser.visible(&format!("[data-view={pass}] small"));
        let (time, size) = figures.split_once(" ms\n").unwrap();
        time.parse::<f64>().and(size.parse::<f64>()).unwrap()
    };
    assert!(size("strip-spans") < size("infer-types"));
}

fn every_methods_body_is_marked_in_every_target(browser: &Browser) {
    // It goes from mark to mark, until one is in a paragraph whose heading names the method.
    let script = "const { targets, methods } = arguments[0], missing = [], one = (it) => document.querySelector(it);
        const spelled = (text) => text.toLowerCase().replaceAll('_', '');
        for (const [name, head, body] of methods) {
            one(`#source-${body}`).click();
            for (const target of targets) {
                one(`[data-view=${target}]`).click();
                const heads = () => one('.marked.current')?.closest('section').querySelectorAll(`[data-line='${head}']`);
                const isFound = () => [...heads() ?? []].some((row) => spelled(row.textContent).includes(spelled(name)));
                let left = Number(one('#count').textContent.split(' of ')[1] ?? 0);
                for (; left > 0 && !isFound(); left--) one('#next').click();
                if (left === 0) missing.push(`${name} in ${target}`);
            }
        }
        return missing";
    let spec = std::fs::read_to_string("examples/scheduler.ds").unwrap();
    let lines = Vec::from_iter(spec.lines().map(str::trim));
    let method = |(at, line): (usize, &&str)| {
        let (name, _) = line.strip_prefix("query ").or(line.strip_prefix("op "))?.split_once('(')?;
        let body = (at + 1..).find(|&next| !lines[next].starts_with("assume"))?;
        Some(json!([name, at + 1, body + 1]))
    };
    let methods = Vec::from_iter(lines.iter().enumerate().filter_map(method));
    let targets = Vec::from_iter(passmill::backends::registry().iter().map(|backend| backend.name));
    assert_eq!(methods.len(), 8);
    assert_eq!(browser.run(script, json!({"targets": targets, "methods": methods})), json!([]));
}

fn a_diff_can_be_read_in_a_narrow_window(browser: &Browser) {
    browser.resize(980);
    browser.show("maintain-views");
    browser.select(27);
    let script = "const code = document.querySelector(arguments[0]), ruler = document.createElement('span');
        code.prepend(ruler);
        ruler.style = 'display: inline-block; width: 1ch';
        return code.getBoundingClientRect().width / ruler.getBoundingClientRect().width";
    assert!(browser.run(script, "#code .added .marked code").as_f64().unwrap() > 70.0);
}

#[test]
fn a_line_marks_its_code_wherever_that_goes_and_no_other() {
    let spec = "Club:
        handletype Member = { roster : Int, age : Int }
        state members : Bag<Member>
        query peers(m : Member)
            [p | p <- members, p.val.age % m.val.age == 111]
        query hasPeers(m : Member)
            exists peers(m)
        query roster(m : Member)
            m.val.roster > 222 and
            hasPeers(m)
        op join(m : Member)
            members.add(m);";
    let scratch = Scratch::new();
    scratch.write("club.ds", spec);
    let browser = explored(&scratch, "club.ds");
    browser.click("#only");
    browser.select(7);
    let (marked, passes) = (browser.visible(MARKED), browser.visible(".has-marks .label"));
    assert!(marked.contains("111") && !browser.visible("#code").contains("void peers("), "{marked}");
    assert!(passes.contains("inline-queries") && !passes.contains("step-mutations"), "{passes}");
    browser.select(9);
    assert!(browser.visible(MARKED).contains("222") && !browser.visible("#code").contains("void join("));
    browser.select(8);
    assert!(["bool roster(", "222", "111"].iter().all(|part| browser.visible(MARKED).contains(part)));
}

#[test]
fn a_shared_body_is_marked_from_its_own_method() {
    let large = Vec::from_iter((101..125).map(|divisor| format!("n % {divisor} == 1"))).join(" or ");
    let spec = format!(
        "Large:\nquery both(a : Int) (odd(a), odd(a + 1))\nquery odd(n : Int)\nassume n > 0;\n{large}\n"
    );
    let scratch = Scratch::new();
    scratch.write("large.ds", spec);
    let browser = explored(&scratch, "--no-checks large.ds");
    browser.select(5);
    assert!(browser.visible(".marked.current").contains("return compute_odd(n)"));
    assert!(browser.visible("#code [data-line='3']").contains("bool compute_odd("));
}

#[test]
fn a_control_character_is_not_taken_for_an_origin() {
    let scratch = Scratch::new();
    scratch.write("a.ds", "A:\nquery q(t : String)\nassume t != \"a\x1bb\x12\";\nt\n");
    assert!(scratch.ok("passmill explain a.ds").contains("Assumes `t != \"a b \"`, and checks it.\n"));
}

#[test]
fn a_spec_stays_text() {
    let markup =
        "</pre></style></script><!--<img src=x onerror=alert(1)><script>alert(2)</script>&amp; $SCRIPT";
    let scratch = Scratch::new();
    scratch.write("<u>.ds", format!("/** {markup} */\nPage:\n    query markup() \"{markup}\"\n"));
    let browser = explored(&scratch, "'<u>.ds'");
    assert!(!["<img", "<!--", "<u>"].iter().any(|tag| scratch.read("page.html").contains(tag)));
    assert_eq!(browser.visible("h1"), "<u>.ds");
    assert_eq!(browser.visible("#source").matches(markup).count(), 2);
    browser.select(3);
    assert!(browser.visible(MARKED).contains(markup));
}

#[test]
fn a_refused_spec_gets_its_error_and_no_page() {
    let scratch = Scratch::new();
    scratch.fails("echo 'A: query q() nothing' | passmill explore - --output page.html", 1, "`nothing`");
    assert!(!scratch.path("page.html").exists());
}
