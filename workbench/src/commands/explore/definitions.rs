//! Where indented text, such as a target's code, defines each item: where its name is least indented,
//! down to the end of that block.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::lineage::{Family, Lineage, spelling};

/// Those of the definitions that a line is in.
pub type Families = SmallVec<[Family; 4]>;

/// The indentation of a blank line, which ends no block.
const BLANK: usize = usize::MAX;

pub fn families_of_lines(text: &str, lineage: &Lineage) -> Vec<Families> {
    let lines = text.lines().collect_vec();
    let indents =
        lines.iter().map(|line| line.find(|c: char| !c.is_whitespace()).unwrap_or(BLANK)).collect_vec();
    let (mut heads, mut spelled) =
        (IndexMap::<usize, (Family, Vec<usize>), FxBuildHasher>::default(), String::new());
    for (at, line) in lines.iter().enumerate() {
        for word in line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()) {
            spelled.clear();
            spelled.extend(spelling(word));
            let Some((number, family)) = lineage.of_word(&spelled) else { continue };
            let (_, heads) = heads.entry(number).or_insert((family, Vec::new()));
            match heads.last().map(|&known| indents[known]) {
                Some(least) if least < indents[at] => {}
                Some(least) if least == indents[at] => heads.push(at),
                _ => *heads = vec![at],
            }
        }
    }
    let mut families = vec![Families::new(); lines.len()];
    for (family, heads) in heads.into_values() {
        for head in heads.into_iter().dedup() {
            let is_inside = |&at: &usize| {
                indents[at] > indents[head] || indents[at] == indents[head] && is_closer(lines[at])
            };
            let last =
                (head + 1..lines.len()).take_while(is_inside).filter(|&at| indents[at] != BLANK).last();
            for line in
                families[head..=last.unwrap_or(head)].iter_mut().filter(|line| !line.contains(&family))
            {
                line.push(family);
            }
        }
    }
    families
}

fn is_closer(line: &str) -> bool {
    matches!(line.trim(), "}" | "};" | "end")
}
