//! The page's markup. A line of the source has the class `pick-N` for each declaration that it is part
//! of, and all that came from that declaration has `from-N`. A line that line `L` became has `of-L`.

use itertools::{Itertools, izip};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::changes::{Change, Side};
use super::lineage::Origins;
use super::omissions::Marks;
use crate::Source;

pub struct Page<'a> {
    pub source: &'a Source,
    /// For each line, the declarations that it is part of.
    pub owners: &'a [Origins],
    pub declarations: usize,
    pub marks: Marks<'a>,
    pub views: Vec<View<'a>>,
}

/// What one entry of the menu shows.
pub struct View<'a> {
    pub group: &'static str,
    pub name: &'static str,
    pub about: &'static str,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    Changes(Vec<Change>),
    /// A text, and the declarations that each line came from.
    Text(&'a str, &'a [Origins]),
}

impl Page<'_> {
    pub fn render(&self) -> String {
        let Page { source, views, .. } = self;
        let first = views.iter().position(|view| !view.is_empty());
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    title { (source.name) }
                    style { (PreEscaped(include_str!("page.css"))) (PreEscaped(self.rules())) }
                }
                body {
                    header {
                        h1 { (source.name) }
                        p { "Select a line to mark what it became. Tab moves between the columns, and the arrow keys within one." }
                        label { input #only type="checkbox"; " Show only what is marked" }
                    }
                    (self.listing())
                    nav role="radiogroup" aria-label="Passes and outputs" {
                        @for (at, view) in views.iter().enumerate() {
                            @if at == 0 || views[at - 1].group != view.group { h2 { (view.group) } }
                            label class=(classes("from", &view.origins())) title=(view.about) {
                                input id={ "view-" (at) } type="radio" name="view" value=(view.name)
                                    checked[first == Some(at)] disabled[view.is_empty()];
                                (view.name)
                            }
                        }
                    }
                    main tabindex="0" {
                        @for (at, view) in views.iter().enumerate().filter(|(_, view)| !view.is_empty()) {
                            section id={ "panel-" (at) } { h2 { (view.name) } p { (view.about) } (self.content(&view.content)) }
                        }
                    }
                }
            }
        };
        page.into_string()
    }

    /// The rules that tie the radio buttons to what they show.
    fn rules(&self) -> String {
        let declarations = (0..self.declarations).map(|n| format!("body:has(.pick-{n}:checked) .from-{n}"));
        let traced: Origins = self.marks_of(&self.source.text).into_iter().flatten().collect();
        let lines = traced.iter().map(|n| format!("body:has(#line-{n}:checked) .of-{n}"));
        let holders = traced.iter().map(|n| format!("body:has(#line-{n}:checked) .item:has(.of-{n})"));
        let views = (0..self.views.len()).map(|n| format!("body:has(#view-{n}:checked) #panel-{n}"));
        let rules = [
            (
                declarations.collect_vec(),
                "--mark: var(--accent); --tint: var(--whole-tint); --shown: var(--whole-shown)",
            ),
            (lines.collect(), "--line: var(--wash)"),
            (holders.collect(), "--shown: block"),
            (views.collect(), "display: block"),
        ];
        let rules = rules.iter().filter(|(selectors, _)| !selectors.is_empty());
        rules.map(|(selectors, style)| format!("{} {{ {style} }}\n", selectors.join(",\n"))).collect()
    }

    /// For each line of a text, the source's lines that made it.
    fn marks_of(&self, text: &str) -> Vec<Origins> {
        let marks = self.marks.get(text);
        (0..text.lines().count())
            .map(|at| marks.and_then(|marks| marks.get(&at)).cloned().unwrap_or_default())
            .collect()
    }

    fn listing(&self) -> Markup {
        let lines = izip!(1.., self.source.text.lines(), self.owners, self.marks_of(&self.source.text));
        html! {
            aside role="radiogroup" aria-label="Source" {
                label { input type="radio" name="line" value="0" checked; b {} em { "no line" } }
                @for (number, line, owners, marks) in lines {
                    @let is_blank = line.trim().is_empty();
                    @let reach = if marks.contains(&number) { "pick " } else { "pick whole " };
                    label class=[(!is_blank).then(|| [classes("from", owners), classes("of", &marks)].join(" "))] {
                        input id={ "line-" (number) } class={ (reach) (classes("pick", owners)) }
                            type="radio" name="line" value=(number) disabled[is_blank];
                        b { (number) }
                        code { (line) }
                    }
                }
            }
        }
    }

    fn content(&self, content: &Content<'_>) -> Markup {
        html! {
            @match content {
                Content::Text(text, origins) => {
                    @let lines = izip!(*origins, text.split_inclusive('\n'), self.marks_of(text));
                    @for (origins, run) in &lines.chunk_by(|(origins, ..)| *origins) {
                        // The parser would drop a newline that came straight after `<pre>`.
                        pre class={ "item " (classes("from", origins)) } {
                            code { (marked(run.map(|(_, line, marks)| (html!((line)), marks)))) }
                        }
                    }
                },
                Content::Changes(changes) => {
                    div.sides { h3 { "before" } h3 { "after" } }
                    @for Change { name, origins, sides: [before, after] } in changes {
                        article class={ "item " (classes("from", origins)) } {
                            h4 { (name) }
                            div.sides { (self.side(before, |text| html!(del { (text) }))) (self.side(after, |text| html!(ins { (text) }))) }
                        }
                    }
                }
            }
        }
    }

    fn side(&self, runs: &Side, stress: fn(&str) -> Markup) -> Markup {
        let mut lines = vec![html!()];
        for (differs, part) in
            runs.iter().flat_map(|(differs, run)| run.split_inclusive('\n').map(move |part| (differs, part)))
        {
            let (indent, rest) = part.split_at(part.len() - part.trim_start().len());
            let (words, space) = rest.split_at(rest.trim_end().len());
            let markup = html! { @if *differs { (indent) (stress(words)) (space) } @else { (part) } };
            lines.last_mut().expect("there is a first line").0.push_str(&markup.0);
            lines.extend(part.ends_with('\n').then(|| html!()));
        }
        let text: String = runs.iter().map(|(_, run)| &**run).collect();
        html! { pre { (marked(lines.into_iter().zip(self.marks_of(&text)))) } }
    }
}

impl View<'_> {
    fn is_empty(&self) -> bool {
        matches!(&self.content, Content::Changes(changes) if changes.is_empty())
    }

    fn origins(&self) -> Origins {
        match &self.content {
            Content::Changes(changes) => changes.iter().flat_map(|change| &change.origins).copied().collect(),
            Content::Text(_, origins) => origins.iter().flatten().copied().collect(),
        }
    }
}

fn classes(prefix: &str, origins: &Origins) -> String {
    origins.iter().map(|item| format!("{prefix}-{item}")).join(" ")
}

/// Lines, each run of them with the source's lines that made it.
fn marked(lines: impl Iterator<Item = (Markup, Origins)>) -> Markup {
    let runs = lines.chunk_by(|(_, marks)| marks.clone());
    html! {
        @for (marks, run) in &runs {
            @let run = html! { @for (line, _) in run { (line) } };
            @if marks.is_empty() { (run) } @else { mark class=(classes("of", &marks)) { (run) } }
        }
    }
}
