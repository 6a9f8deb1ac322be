//! Flow graphs, against what their definitions say.

use std::cell::Cell;
use std::collections::HashSet;

use passmill_framework::flow::{BitSet, Graph, Lattice, Step};
use passmill_framework::*;

use self::code::{Block, Item, Stmt, assign, goto, jump_if, mark, return_};

mod code {
    use passmill_framework::{Name, language};

    language! { Code {
        Item { Function(bind [Name], rec [Block]) }
        Block { Block(def Label, bind [Name], in [Stmt]), Closed(def Label, [Stmt]) -> !, Odd(def Label, use Label) }
        Stmt {
            Assign(set Name, use [Name]), Mark(def Label),
            JumpIf(use Name, use Label), Goto(use [Label]) -> !, Return(use Name) -> !,
        }
    } }
}

fn names(text: &str) -> HashSet<Name> {
    text.split_whitespace().map(Name::new).collect()
}

fn blocks(text: &str) -> Graph<Block> {
    let program = crate::patterns::read::<Item>(&format!("(Function [] [{text}])"));
    cases!(program.get(0).unwrap(), code { Function(_, blocks) => Graph::new(blocks) })
}

const LOOP: &str = "(Block start [] [(Assign i [n])])
    (Block top [] [(JumpIf i end) (Assign i [i k]) (Goto [top])])
    (Block dead [] [(Assign z [u])])
    (Block end [r] [(Assign s [r s]) (Return s)])";

#[test]
fn blocks_fall_through_and_jump_from_their_middle() {
    let graph = blocks(LOOP);
    let successors = Vec::from_iter((0..graph.steps().len()).map(|step| graph.successors(step)));
    assert_eq!(format!("{successors:?}"), "[[1], [2], [3], [4, 8], [5], [2], [7], [8], [9], [10], []]");
    assert_eq!((graph.step_of("end".into()), graph.predecessors(8)), (Some(8), vec![3, 7]));
    assert_eq!(Vec::from_iter(graph.reachable().zeroes()), [6, 7]);
    assert_eq!(graph.dominators().immediate(8), Some(3));
    assert!(graph.steps()[2].get::<Block>().is_some() && graph.steps()[2].get::<Stmt>().is_none());

    let graph = blocks("(Closed a [(JumpIf x elsewhere) (Assign x [])]) (Block b [] [])");
    assert_eq!(Vec::from_iter((0..4).filter(|&step| graph.is_exit(step))), [1, 2, 3]);
    assert_eq!(graph.successors(2), [0; 0]);
}

#[test]
fn liveness_is_a_few_lines() {
    let graph = blocks(LOOP);
    let live = graph.backward(HashSet::new(), |step, live| {
        step.assigns().iter().for_each(|name| _ = live.remove(name));
        live.extend(step.reads());
    });
    assert_eq!(live.before(0), Some(names("n k s")));
    assert_eq!(live.after(4), Some(names("i k s")));
    assert_eq!(live.before(6), Some(names("u s")));

    let ranges = graph.live_ranges(|step| [step.reads(), step.assigns()]);
    let of = |name: &str| format!("{:?}", ranges[&Name::new(name)]);
    assert_eq!(["i", "n", "z", "r", "s"].map(of), ["[1..6]", "[0..1]", "[7..8]", "[8..9]", "[0..10]"]);
}

#[derive(Clone, Debug, PartialEq)]
struct Assigned(HashSet<Name>);

impl Lattice for Assigned {
    fn join(&mut self, other: &Self) -> bool {
        self.0.extract_if(|name| !other.0.contains(name)).count() > 0
    }
}

#[test]
fn what_cannot_be_reached_weakens_no_fact() {
    let graph = blocks(LOOP);
    let assigned = graph.forward(Assigned(names("n")), |step, fact| fact.0.extend(step.assigns()));
    assert_eq!(assigned.before(9), Some(Assigned(names("n i r"))));
    assert_eq!(assigned.after(7), None);
}

#[test]
#[should_panic(expected = "the label `a` is declared twice")]
fn a_label_has_one_step() {
    blocks("(Block a [] []) (Block a [] [])");
}

#[test]
#[should_panic(expected = "the block `Odd` must jump and read in its steps")]
fn no_jump_is_missed() {
    blocks("(Odd a a)");
}

fn label(number: usize) -> Name {
    Name::numbered("l", number as u32)
}

/// The steps on paths from `from` that avoid one.
fn search(edges: &[Vec<usize>], from: usize, avoided: Option<usize>) -> BitSet {
    let (mut seen, mut pending) = (BitSet::with_capacity(edges.len()), vec![from]);
    while let Some(step) = pending.pop() {
        if Some(step) != avoided && !seen.put(step) {
            pending.extend(&edges[step]);
        }
    }
    seen
}

#[test]
fn random_graphs_agree_with_a_search_of_their_paths() {
    let (mut random, x) = (fastrand::Rng::with_seed(1), Name::new("x"));
    for count in (0..600).map(|round| round % 20) {
        let marks = Vec::from_iter((0..count).filter(|_| random.u8(..3) == 0));
        let (code, mut edges): (Vec<Stmt>, Vec<Vec<usize>>) = (0..count)
            .map(|at| match (random.u8(..8), random.choice(marks.clone()), random.choice(marks.clone())) {
                _ if marks.contains(&at) => (mark(label(at)), vec![at + 1]),
                (0..3, Some(a), _) => (jump_if(x, label(a)), vec![a, at + 1]),
                (3..5, Some(a), Some(b)) => (goto([label(a), label(b)]), vec![a, b]),
                (5, ..) => (return_(x), vec![]),
                _ => (assign(x, []), vec![at + 1]),
            })
            .unzip();
        edges
            .iter_mut()
            .for_each(|targets| *targets = (0..count).filter(|at| targets.contains(at)).collect());
        let graph = Graph::new(List::from_iter(code));
        let note = |step: Step<Stmt>, seen: &mut HashSet<usize>| _ = seen.insert(step.index);
        let (behind, ahead) = (graph.forward(HashSet::new(), note), graph.backward(HashSet::new(), note));
        let dominators = graph.dominators();
        for a in 0..count {
            let reached = search(&edges, 0, None);
            assert_eq!((graph.successors(a), graph.reachable()), (edges[a].clone(), reached.clone()));
            assert_eq!(graph.predecessors(a), Vec::from_iter((0..count).filter(|&b| edges[b].contains(&a))));
            assert_eq!(ahead.before(a), Some(search(&edges, a, None).ones().collect()));
            let sources = reached.ones().filter(|&b| search(&edges, b, None)[a]);
            assert_eq!(behind.after(a), reached[a].then(|| sources.collect()));
            for b in 0..count {
                assert_eq!(dominators.dominates(a, b), reached[b] && !search(&edges, 0, Some(a))[b]);
            }
        }
        ahead.each(|step, fact| assert_eq!(ahead.after(step.index).as_ref(), Some(fact)));
        behind.each(|step, fact| assert_eq!(behind.before(step.index).as_ref(), Some(fact)));
    }
}

#[test]
fn each_step_is_visited_a_few_times_however_many_loops_there_are() {
    let x = Name::new("x");
    let loops = (0..2000).flat_map(|at| {
        let (top, end) = (label(2 * at + 1), label(2 * at + 2));
        [mark(top), jump_if(x, end), assign(x, []), goto([top]), mark(end)]
    });
    let in_a_loop = [mark(label(0))].into_iter().chain(loops.clone()).chain([jump_if(x, label(0))]);
    for graph in [List::from_iter(loops), List::from_iter(in_a_loop)].map(Graph::new) {
        let visits = Cell::new(0);
        let note = |step: Step<Stmt>, seen: &mut BitSet| {
            visits.set(visits.get() + 1);
            seen.grow_and_insert(step.index);
        };
        let last = graph.steps().len() - 1;
        assert_eq!(graph.forward(BitSet::new(), note).after(last).unwrap().count_ones(..), last + 1);
        assert_eq!(graph.backward(BitSet::new(), note).before(0).unwrap().count_ones(..), last + 1);
        assert!(visits.get() < 2 * 5 * last, "{} visits", visits.get());
    }
}

mod ssa {
    use passmill_framework::{Name, language};

    language! { Ssa {
        Block { Block(def Label, def [Name], def [Instr], Jump), Scoped(def Label, bind [Name], rec [Instr]) }
        Instr { Define(def Name, Value) }
        Value { Zero, Copy(use Name), Neg(use Name) }
        Jump { Jump(use Label, use [Name]) -> ! }
    } }
}

#[test]
fn a_head_assigns_its_parameters_and_not_what_its_steps_define() {
    let [top, end, p, q] = ["top", "end", "p", "q"].map(Name::new);
    let body = [ssa::define(q, ssa::neg(p))];
    let graph =
        Graph::new([ssa::block(top, [p], body, ssa::jump(end, [q])), ssa::scoped(end, [p], body)].into());
    let assigned = Vec::from_iter(graph.steps().iter().map(|step| step.assigns()));
    assert_eq!(assigned, [vec![p], vec![q], vec![], vec![p], vec![q]]);
}

#[test]
fn an_operator_on_one_name_is_no_variable() {
    let [p, q] = ["p", "q"].map(Name::new);
    assert_eq!(try_substitute(ssa::neg(p), p, ssa::zero()), None);
    assert_eq!(try_substitute(ssa::copy(p), p, ssa::neg(q)), None);
}
