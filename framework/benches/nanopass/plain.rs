//! The passes as plain recursive Rust: an enum in a vector, and a new vector for each result.

use crate::tree::Layer::{self, *};
use crate::tree::{generate, mix};
use crate::{Sample, sample};

type Arena = Vec<Layer<u32>>;

fn push(arena: &mut Arena, node: Layer<u32>) -> u32 {
    arena.push(node);
    arena.len() as u32 - 1
}

/// Copies a tree, with `change` applied to each new node. Each use is compiled for its own closure.
fn rebuild(
    from: &Arena,
    id: u32,
    to: &mut Arena,
    change: &impl Fn(Layer<u32>, &mut Arena) -> Layer<u32>,
) -> u32 {
    let mut go = |child| rebuild(from, child, to, change);
    let node = match from[id as usize] {
        leaf @ (Num(_) | Var(_)) => leaf,
        Neg(e) => Neg(go(e)),
        Let(x, value, body) => Let(x, go(value), go(body)),
        Add(a, b) => Add(go(a), go(b)),
        Sub(a, b) => Sub(go(a), go(b)),
        If(condition, a, b) => If(go(condition), go(a), go(b)),
    };
    let node = change(node, to);
    push(to, node)
}

fn count_free(tree: &Arena, id: u32, bound: &mut Vec<u32>) -> u32 {
    let mut go = |child| count_free(tree, child, bound);
    match tree[id as usize] {
        Num(_) => 0,
        Var(x) => u32::from(!bound.contains(&x)),
        Neg(e) => go(e),
        Let(x, value, body) => {
            let outside = go(value);
            bound.push(x);
            let inside = count_free(tree, body, bound);
            bound.pop();
            outside + inside
        }
        Add(a, b) | Sub(a, b) => go(a) + go(b),
        If(condition, a, b) => go(condition) + go(a) + go(b),
    }
}

fn sample_rewrite(
    runs: u32,
    tree: &Arena,
    root: u32,
    change: impl Fn(Layer<u32>, &mut Arena) -> Layer<u32>,
) -> Sample {
    let pass = || {
        let mut result = Arena::new();
        (rebuild(tree, root, &mut result, &change), result)
    };
    sample(runs, pass, |(root, result)| digest(&result, root))
}

pub fn round(size: u32, runs: u32) -> [Sample; 4] {
    let mut tree = Arena::new();
    let root = generate(size, |layer| push(&mut tree, layer));
    [
        sample_rewrite(runs, &tree, root, |node, _| node),
        sample_rewrite(
            runs,
            &tree,
            root,
            |node, to| if let Neg(e) = node { Sub(push(to, Num(0)), e) } else { node },
        ),
        sample(runs, || count_free(&tree, root, &mut Vec::new()), |count| count),
        sample_rewrite(runs, &tree, root, |node, _| if let Num(n) = node { Num(n + 1) } else { node }),
    ]
}

fn digest(tree: &Arena, id: u32) -> u32 {
    let go = |child| digest(tree, child);
    match tree[id as usize] {
        Num(n) => mix(&[1, n as u32]),
        Var(x) => mix(&[2, x]),
        Neg(e) => mix(&[3, go(e)]),
        Let(x, value, body) => mix(&[4, x, go(value), go(body)]),
        Add(a, b) => mix(&[5, go(a), go(b)]),
        Sub(a, b) => mix(&[6, go(a), go(b)]),
        If(condition, a, b) => mix(&[7, go(condition), go(a), go(b)]),
    }
}
