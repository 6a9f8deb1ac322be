//! For each pass from the optimizer on, what it does to one item of a real spec. The passes before that
//! have their snapshots in `passes/tests`.

use std::collections::HashSet;

use itertools::Itertools;
use passmill::framework::text::print_any;
use passmill::framework::{AnyPass, Branch, List, Raw};
use passmill::ir::any::Item;
use passmill::workbench::Workbench;
use passmill::{Compiler, Source};

use crate::support::{TALLY, examples, files_in};

const LINES_SHOWN: usize = 50;

/// For the passes that no other spec gives work to.
const RARE: &str = "Rare:
    state pair : { xs : Bag<Int>, n : Int }
    state ys : List<Int>
    query above(k : Int) [x | x <- pair.xs, x * k > sum [y * k | y <- ys, y % k == 1]]
    query early(k : Int) exists [y | y <- [z | z <- ys, z * k > 1][0:k]]
    op add(x : Int) pair.xs.add(x); ys.add(x);";

/// For those that only foreign code gives work to.
const FOREIGN: &str = r#"Foreign:
    state font : Native "Font"
    extern root(x : Float) : Float = "std::sqrt({x})"
    query side(area : Float) root(area)
    query current() font
    op choose(new : Native "Font") font = new;"#;

/// The difference in the item that differs least, in number of characters of the two versions.
fn least_change(pass: &AnyPass, before: Raw, after: Raw) -> Option<String> {
    let [old, new] =
        [before, after].map(|program| List::<Item>::from_raw(program).iter().collect::<HashSet<_>>());
    let changed = old.symmetric_difference(&new).filter_map(|item| {
        Some((pass.source.item_name(item.raw()).or(pass.target.item_name(item.raw()))?, item))
    });
    let sizes = changed.map(|(name, item)| (name.as_str(), format!("{item:?}").len())).into_group_map();
    // An item that is there both before and after says more than one that comes or goes.
    let (name, _) = sizes
        .into_iter()
        .min_by_key(|(name, sizes)| (sizes.len() < 2, sizes.iter().sum::<usize>(), *name))?;
    let [old, new] = [(pass.source, before), (pass.target, after)]
        .map(|(language, program)| print_any(language, program, Some(name)));
    let diff = similar::TextDiff::from_lines(&old, &new).unified_diff().context_radius(8).to_string();
    Some(diff.lines().take(LINES_SHOWN).join("\n"))
}

#[test]
fn each_pass_changes_a_spec_as_recorded() {
    let others = ["tests/traps", "tests/specs"].into_iter().flat_map(|folder| files_in(folder, "ds"));
    let specs = [Source::new("tally.ds", TALLY), Source::new("rare.ds", RARE)].into_iter().chain(examples());
    let specs = specs.chain(others.map(|path| Source::read(&path).unwrap()));
    let specs = specs.chain([Source::new("foreign.ds", FOREIGN)]).collect_vec();
    let mut settings = passmill::Settings::default();
    settings.options.no_checks = true;
    let mut compiler = Compiler::new(settings);
    let pipelines =
        compiler.backends().into_iter().map(|name| compiler.passes(Some(name)).unwrap()).collect_vec();
    let first = pipelines[0]
        .iter()
        .position(|pass| pass.source.name == "Kernel" && pass.target != pass.source)
        .unwrap();
    let mut waiting: HashSet<&str> =
        pipelines.iter().flat_map(|passes| &passes[first..]).map(|pass| pass.name).collect();
    waiting.retain(|name| !name.contains('.'));
    let mut owned = HashSet::new();
    for passes in &pipelines {
        let own = passes.iter().map(|pass| pass.name).filter(|name| owned.insert(*name)).collect_vec();
        for spec in &specs {
            let is_wanted = |pass: &AnyPass| waiting.contains(pass.name) && own.contains(&pass.name);
            let Some(last) = passes.iter().rposition(is_wanted) else { break };
            let stages = compiler.stages(spec, &passes[..=last]).unwrap();
            for (pass, programs) in passes.iter().zip(stages.windows(2)) {
                if waiting.contains(pass.name)
                    && let Some(change) = least_change(pass, programs[0], programs[1])
                {
                    insta::assert_snapshot!(pass.name, change, &spec.name);
                    waiting.remove(pass.name);
                }
            }
        }
    }
    assert!(waiting.is_empty(), "no spec is changed by {waiting:?}; add to `RARE`");
}
