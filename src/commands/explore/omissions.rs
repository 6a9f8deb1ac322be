//! What each line of the source became. Passes do not record that, so the source is compiled again
//! without the line, and what goes missing is the line's.

use std::ops::Range;

use itertools::{Itertools, izip};
use passmill_framework::Raw;
use passmill_framework::text::print_any;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lineage::{Lineage, Origins};
use super::missing::missing_lines;
use super::{Compilation, Item};
use crate::Source;
use crate::workbench::Workbench;

/// The most lines to try, times the bytes of the last program. Each try is a compile.
const MOST_WORK: usize = 20_000_000;
/// The most ways to leave out one line.
const MOST_RUNS: usize = 8;

/// For a text, and each line of it that has any: the numbers of the source's lines that made it.
pub type Marks<'a> = FxHashMap<&'a str, FxHashMap<usize, Origins>>;

pub struct Omissions<'a> {
    pub source: &'a Source,
    pub backend: Option<&'a str>,
    /// For each line, the declarations that it is part of.
    pub owners: &'a [Origins],
    pub whole: &'a Compilation,
    pub stages: &'a [Vec<Item>],
    pub lineage: &'a Lineage,
    /// For each line of each output, the declarations that it came from.
    pub output_origins: &'a [Vec<Origins>],
}

impl<'a> Omissions<'a> {
    /// Tries the lines below the head of each declaration, which starts at one of those bytes.
    pub fn marks(&self, compiler: &mut impl Workbench, starts: &[usize]) -> Marks<'a> {
        compiler.stop_checking();
        let lines = self.source.text.split_inclusive('\n').collect_vec();
        let offset = |at: usize| lines[at].as_ptr().addr() - self.source.text.as_ptr().addr();
        let is_in_body = |at: &usize| {
            lines[*at].contains(char::is_alphanumeric)
                && self.owners[*at]
                    .iter()
                    .map(|item| starts[*item])
                    .max()
                    .is_some_and(|head| head < offset(*at))
        };
        let size: usize = self.stages.last().into_iter().flatten().map(|item| item.text.len()).sum();
        let mut marks = Marks::default();
        for first in (0..lines.len()).filter(is_in_body).take(MOST_WORK / size.max(1)) {
            let Some((run, lesser)) = self.compile_without(compiler, &lines, first) else { continue };
            let left_out = (&*self.source.text, run.collect());
            for (text, missing) in self.missing(&self.owners[first], &lesser).into_iter().chain([left_out]) {
                for at in missing {
                    marks.entry(text).or_default().entry(at).or_default().insert(first + 1);
                }
            }
        }
        marks
    }

    /// Leaves out the shortest run of lines from `first` that the declaration can do without: a
    /// statement, a clause, a whole `if`, or a `let` and its uses.
    fn compile_without(
        &self,
        compiler: &mut impl Workbench,
        lines: &[&str],
        first: usize,
    ) -> Option<(Range<usize>, Compilation)> {
        let lasts = (first..lines.len()).take_while(|last| self.owners[*last] == self.owners[first]);
        let runs = unmatched_closers(lasts.map(|last| (last, lines[last])));
        let (run, lesser) = runs.take(MOST_RUNS).find_map(|(last, closers)| {
            let text = [&lines[..first], &[&closers, "\n"], &lines[last + 1..]].concat().concat();
            let lesser = Compilation::of(compiler, &Source::new(&self.source.name, &text), self.backend);
            Some((first..last + 1, lesser.ok()?))
        })?;
        let was_comment = lesser.programs[0] == self.whole.programs[0];
        (!was_comment).then_some((run, lesser))
    }

    /// The lines that the lesser compile lacks, but for those of other declarations.
    fn missing(&self, declarations: &Origins, lesser: &Compilation) -> Vec<(&'a str, Vec<usize>)> {
        let mut found = Vec::new();
        for (whole, origins, lesser) in izip!(&self.whole.outputs, self.output_origins, &lesser.outputs) {
            let mut missing = missing_lines(&whole.text, &lesser.text);
            missing.retain(|at| origins[*at].is_empty() || !origins[*at].is_disjoint(declarations));
            found.push((&*whole.text, missing));
        }
        let mut compared = FxHashSet::default();
        for ((language, whole), &lesser, printed) in izip!(self.whole.stages(), &lesser.programs, self.stages)
        {
            let name = |item: Raw| language.item_name(item).map(|name| name.as_str());
            let namesakes = language.items(lesser).into_group_map_by(|item| name(*item));
            for (item, printed) in language.items(whole).zip(&printed[1..]) {
                let namesakes = namesakes.get(&name(item)).cloned().unwrap_or_default();
                if self.lineage.of(&printed.name).is_disjoint(declarations)
                    || namesakes.contains(&item)
                    || !compared.insert((&printed.text, namesakes))
                {
                    continue;
                }
                let other = print_any(language, lesser, name(item));
                found.push((&printed.text, missing_lines(&printed.text, &other)));
            }
        }
        found
    }
}

/// Each line at which no bracket is open that was opened since the first, with the brackets so far that
/// close an earlier one. Those must stay.
fn unmatched_closers<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
) -> impl Iterator<Item = (usize, String)> {
    let (mut open, mut closers) = (0, String::new());
    lines.filter_map(move |(at, line)| {
        for letter in line.chars() {
            match letter {
                '(' | '[' | '{' => open += 1,
                ')' | ']' | '}' if open > 0 => open -= 1,
                ')' | ']' | '}' => closers.push(letter),
                _ => {}
            }
        }
        (open == 0).then(|| (at, closers.clone()))
    })
}
