//! Which of a source's lines belong to which of its items.

use itertools::Itertools;

use super::lineage::Origins;

/// For each line of a source, the items that it is part of, given the byte at which each starts.
/// What stands between a blank line and an item, such as its comment, is the item's.
pub fn owners(text: &str, starts: &[usize]) -> Vec<Origins> {
    let lines = text.lines().collect_vec();
    let breaks = text.match_indices('\n').map(|(at, _)| at).collect_vec();
    let heads = starts.iter().map(|start| breaks.partition_point(|at| at < start)).enumerate();
    let mut owners = vec![Origins::new(); lines.len()];
    let mut end = lines.len();
    let heads = heads.filter(|(_, head)| *head < lines.len()).sorted_by_key(|(_, head)| *head).collect_vec();
    for (at, &(item, head)) in heads.iter().enumerate().rev() {
        let earliest = at.checked_sub(1).map(|previous| heads[previous].1);
        let blank = (earliest.unwrap_or(0)..head).rfind(|line| lines[*line].trim().is_empty());
        let first = blank.map_or(earliest.map_or(0, |_| head), |blank| blank + 1);
        owners[first..end.max(head + 1)].iter_mut().for_each(|line| _ = line.insert(item));
        end = first;
    }
    owners
}
