//! The page's markup. All that came from the family `N` has the class `from-N`, and a line of the source
//! has `pick-N` if its declaration is in that family. The lines of declaration `D` are `part-D`, and their
//! buttons `own-D`. A line that line `L` became has `of-L`.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Range;

use itertools::{Itertools, izip};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::changes::{Change, Side};
use super::definitions::Families;
use super::lineage::{Family, Lineage, Origins};
use super::omissions::{LineNumbers, Marks};
use crate::Source;

pub struct Page<'a> {
    pub source: &'a Source,
    /// For each line, the declarations that it is part of.
    pub owners: &'a [Origins],
    pub lineage: &'a Lineage<'a>,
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
    Changes(Vec<Change<'a>>),
    /// A text, and where each line came from.
    Text(&'a str, &'a [Families]),
}

/// The bytes of a line of some text, and the source's lines that made it.
type Line<'a> = (Range<usize>, Option<&'a LineNumbers>);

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
                            label class=(classes("from", view.families())) title=(view.about) {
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

    /// The rules that tie the radio buttons to what they show. Each tests the column that holds its button:
    /// with `body:has(…)`, a browser searches the whole page for every rule.
    fn rules(&self) -> String {
        let families =
            self.lineage.families().map(|(n, _)| format!("aside:has(.pick-{n}:checked) ~ * .from-{n}"));
        let declarations =
            self.owners.iter().flatten().unique().map(|n| format!("aside:has(.own-{n}:checked) .part-{n}"));
        let traced: LineNumbers =
            self.lines(&self.source.text).flat_map(|(_, marks)| marks).flatten().copied().collect();
        let lines = traced.iter().flat_map(|n| {
            ["", " ~ main"].map(|column| format!("aside:has(#line-{n}:checked){column} .of-{n}"))
        });
        let holders =
            traced.iter().map(|n| format!("aside:has(#line-{n}:checked) ~ main .item:has(.of-{n})"));
        let views = (0..self.views.len()).map(|n| format!("nav:has(#view-{n}:checked) ~ main #panel-{n}"));
        let rules = [
            (
                families.chain(declarations).collect_vec(),
                "--mark: var(--accent); --tint: var(--whole-tint); --shown: var(--whole-shown)",
            ),
            (lines.collect(), "--line: var(--wash)"),
            (holders.collect(), "--shown: block"),
            (views.collect(), "display: block"),
        ];
        let rules = rules.iter().filter(|(selectors, _)| !selectors.is_empty());
        rules.map(|(selectors, style)| format!("{} {{ {style} }}\n", selectors.join(",\n"))).collect()
    }

    fn lines(&self, text: &str) -> impl Iterator<Item = Line<'_>> {
        let marks = self.marks.get(text);
        let ends = text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some(*end)
        });
        let lines = [0].into_iter().chain(ends).tuple_windows().enumerate();
        lines.map(move |(at, (start, end))| (start..end, marks.and_then(|marks| marks.get(&at))))
    }

    fn listing(&self) -> Markup {
        let members =
            self.lineage.families().flat_map(|(family, origins)| origins.iter().map(move |at| (at, family)));
        let families = members.into_group_map();
        let lines = izip!(1.., self.source.text.lines(), self.owners, self.lines(&self.source.text));
        html! {
            aside role="radiogroup" aria-label="Source" {
                label { input type="radio" name="line" value="0" checked; b {} em { "no line" } }
                @for (number, line, owners, (_, marks)) in lines {
                    @let is_blank = line.trim().is_empty();
                    @let reach = if marks.is_some_and(|marks| marks.contains(&number)) { "pick " } else { "pick whole " };
                    @let picks = owners.iter().filter_map(|owner| families.get(owner)).flatten().unique();
                    label class=[(!is_blank).then(|| [classes("part", owners), classes("of", marks.into_iter().flatten())].join(" "))] {
                        input id={ "line-" (number) } class={ (reach) (classes("own", owners)) " " (classes("pick", picks)) }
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
                Content::Text(text, families) => {
                    @for (families, run) in &families.iter().zip(self.lines(text)).chunk_by(|(families, _)| *families) {
                        // The parser would drop a newline that came straight after `<pre>`.
                        pre class={ "item " (classes("from", families)) } {
                            code { (marked(run.map(|(_, line)| line), |bytes| html!((text[bytes])))) }
                        }
                    }
                },
                Content::Changes(changes) => {
                    div.sides { h3 { "before" } h3 { "after" } }
                    @for Change { name, family, sides: [before, after] } in changes {
                        article class={ "item " (classes("from", family)) } {
                            h4 { (name) }
                            div.sides { (self.side(before, |text| html!(del { (text) }))) (self.side(after, |text| html!(ins { (text) }))) }
                        }
                    }
                }
            }
        }
    }

    fn side(&self, Side { text, differences }: &Side, stress: fn(&str) -> Markup) -> Markup {
        let stressed = |Range { start, end }| {
            let first = differences.partition_point(|run| run.end <= start);
            let runs = differences[first..].iter().take_while(|run| run.start < end);
            let bounds = runs.flat_map(|run| [run.start.max(start), run.end.min(end)]);
            let parts = [start]
                .into_iter()
                .chain(bounds)
                .chain([end])
                .tuple_windows()
                .map(|(from, to)| &text[from..to]);
            html! {
                @for (part, differs) in parts.zip([false, true].into_iter().cycle()) {
                    @if differs {
                        @for line in part.split_inclusive('\n') {
                            @let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
                            @let (words, space) = rest.split_at(rest.trim_end().len());
                            (indent) (stress(words)) (space)
                        }
                    } @else { (part) }
                }
            }
        };
        html! { pre { (marked(self.lines(text), stressed)) } }
    }
}

impl View<'_> {
    fn is_empty(&self) -> bool {
        matches!(&self.content, Content::Changes(changes) if changes.is_empty())
    }

    fn families(&self) -> BTreeSet<Family> {
        match &self.content {
            Content::Changes(changes) => changes.iter().filter_map(|change| change.family).collect(),
            Content::Text(_, families) => families.iter().dedup().flatten().copied().collect(),
        }
    }
}

fn classes(prefix: &str, numbers: impl IntoIterator<Item = impl Display>) -> String {
    numbers
        .into_iter()
        .format_with(" ", |number, write| write(&format_args!("{prefix}-{number}")))
        .to_string()
}

/// Lines, each run of them with the source's lines that made it.
fn marked<'a>(lines: impl Iterator<Item = Line<'a>>, markup: impl Fn(Range<usize>) -> Markup) -> Markup {
    let runs = lines.coalesce(|a, b| if a.1 == b.1 { Ok((a.0.start..b.0.end, a.1)) } else { Err((a, b)) });
    html! {
        @for (bytes, marks) in runs {
            @if let Some(marks) = marks { mark class=(classes("of", marks)) { (markup(bytes)) } } @else { (markup(bytes)) }
        }
    }
}
