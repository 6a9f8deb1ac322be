//! A short spec gives a short class, however its queries nest.

use passmill::framework::Raw;
use passmill::workbench::Workbench;
use passmill::{Compiler, Options, Settings, Source};

const DECLARATIONS: &str = "Parts:
    handletype Part = { id : Int, within : Int, spare : Int, next : Part }
    state parts : Set<Part>
    op add(p : Part) parts.add(p);
    op remove(p : Part) parts.remove(p);
    op refit(p : Part, n : Int) p.val.within = n;
    op swap(p : Part, n : Int) p.val.spare = n;
    op link(p : Part, to : Part) p.val.next = to;
    query q0(n : Int) len [p | p <- parts, p.val.within == n]
";

/// Queries that each call the one before, where `step` says `Q`.
fn levels(count: usize, step: &str) -> String {
    (0..count)
        .map(|at| format!("query q{}(n : Int) {}\n", at + 1, step.replace('Q', &format!("q{at}"))))
        .collect()
}

#[test]
fn nesting_costs_neither_much_code_nor_much_work() {
    let several = |each: &dyn Fn(usize) -> String| (0..10).map(each).collect::<Vec<_>>().join(", ");
    for queries in [
        levels(5, "sum [Q(p.val.id) + Q(p.val.spare) | p <- parts, p.val.within == n]"),
        levels(5, "Q(n) + sum [Q(p.val.id) | p <- parts, p.val.within == n]"),
        levels(5, "len [p | p <- parts, p.val.within == n, Q(p.val.id) > 0 or Q(p.val.spare) == 0]"),
        levels(5, "Q(n) + sum [Q(p.val.id) * q0(p.val.id) | p <- parts, p.val.within == n]"),
        levels(5, "len distinct [p.val.spare | p <- parts, p.val.id == n, Q(p.val.within) > 0]"),
        levels(5, "len [p | p <- parts, p.val.within == n, Q(p.val.next.val.spare) > 1]"),
        format!("query q() sum [p{}.val.spare | p <- parts]", ".val.next".repeat(20)),
        format!(
            "query q() len [p | p <- parts, {}]",
            several(&|at| format!("p{}.val.id > 0", ".val.next".repeat(at)))
        ),
        format!("query q() len [p | p <- parts, {}]", several(&|at| format!("q0(p.val.id + {at}) > 0"))),
    ] {
        let options = Options { no_checks: true, ..Options::default() };
        let mut compiler = Compiler::new(Settings { options, ..Settings::default() });
        let before = Raw::allocated();
        let class =
            compiler.compile(&Source::new("parts.ds", &format!("{DECLARATIONS}{queries}")), "java").unwrap();
        let (bytes, nodes) = (class.text.len(), Raw::allocated() - before);
        assert!(bytes < 300_000 && nodes < 1_500_000, "{bytes} bytes and {nodes} nodes for\n{queries}");
    }
}

#[test]
fn a_long_op_is_not_rebuilt_for_each_pair_of_its_updates() {
    let steps: String = (0..200).map(|n| format!("if x > {n} {{ xs.add(x + {n}); }}\n")).collect();
    let spec = format!("Steps: state xs : Bag<Int> query has(x : Int) x in xs op go(x : Int) {steps}");
    let mut compiler = Compiler::default();
    compiler.optimize(&Source::new("steps.ds", &spec)).unwrap();
    let passes = compiler.runner().session().statistics();
    let largest = passes.iter().map(|pass| pass.nodes()).max().unwrap();
    for pass in passes {
        assert!(
            pass.built < 4 * largest,
            "{} built {} nodes, for a program of {largest}",
            pass.name,
            pass.built
        );
    }
}
