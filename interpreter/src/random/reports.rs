//! Specs in the manner of a database's reports: grouped joins, pages, running sums and updates by comprehension.
//! The optimizer's rules for those need several clauses to agree, which a free choice of each seldom brings about.

use super::grammar::{Grammar, Rules};

const SCHEMA: &str = "Reports:
    type A = { k : Int, j : Int, n : #number, t : #label }
    type B = { k : Int, m : Int, n : #number }
    state xs : $kind<A>
    state ys : $kind<B>
    state zs : $kind<(Int, Int)>
    handletype Job = { k : Int, n : #number }
    state jobs : Set<Job>
    op addJob(job : Job) jobs.add(job);
    op dropJob(job : Job) jobs.remove(job);
    op resize(job : Job, v : #number) assume job in jobs; job.val.n = v;
    state queue : List<Int>
    state cells : List<(Int, Int)>
    state tagged : $kind<(Int, Set<Int>)>
    op addCell(p : Int, q : Int) cells.add((p, q));
    op tag(p : Int, ws : Set<Int>) tagged.add((p, ws));
    op untag(p : Int) tagged = [d | d <- tagged, d.0 != p];
    state grid : Map<Int, Map<Int, Int>>
    state lanes : Map<Int, List<Int>>
    state clubs : Map<Int, #holder<Int>>
    state users : Map<Int, A>
    op setUser(p : Int, r : A) users[p] = r;
    op dropUser(p : Int) users.remove(p);
    state tags : Map<Int, Set<Int>>
    op setTags(p : Int, ws : Set<Int>) if p > 0 { tags[p] = ws; } else { tags.remove(len ws); }
    op addX(r : A) xs.add(r);
    op addY(r : B) ys.add(r);
    op addZ(p : Int, q : Int) zs.add((p, q));
    op addAll(p : Int, q : Int, r : A, v : #number) xs.add(r); ys.add({ k : r.k, m : p, n : v }); zs.add((p, q));
    op dropX(r : A) xs.remove(r);
    op dropY(r : B) ys.remove(r);
    op dropZ(p : Int, q : Int) zs.remove((p, q));
";

const RULES: Rules = &[
    ("number", &["Int", "Long"]),
    ("label", &["String", "String", "Int", "Double", "Bool"]),
    ("kind", &["Bag", "Set"]),
    ("holder", &["Bag", "Set", "List"]),
    ("less", &["<", "<="]),
    ("more", &[">", ">="]),
    ("bound", &["$less", "$more"]),
    ("relation", &["$bound", "==", "!="]),
    ("changed", &["q", "x.j + 1", "x.k", "1 - x.j"]),
    ("other", &["p", "q"]),
    ("small", &["0", "1", "2"]),
    ("best", &["min", "max"]),
    ("way", &["true", "false", "p > q"]),
    ("field", &["x.k", "x.j"]),
    ("some", &["", "", ", x.j != 1", ", x.n > 0"]),
    ("keyed", &["$some", "$some", ", x.j == q", ", x.t == r.t"]),
    (
        "rows",
        &[
            "x <- xs$keyed",
            "x <- xs$keyed, x.k $bound p",
            "x <- xs$some, x.k $bound p, x.k $bound q",
            "x <- xs$keyed, x.k $bound p, x.n $bound v",
            "x <- xs$some, x.k $more p, x.k $less q, x.t $bound r.t",
            "x <- xs$some, x.j $more p, x.j $less q",
            "x <- xs$some, x.t $bound r.t, x.k $bound p",
            "x <- xs$some, x.k > p or (x.k == p and x.n $more v)",
            "x <- xs$some, x.k < p or (x.k == p and (x.j < q or (x.j == q and x.n $less v)))",
            "x <- xs$some, x.k $less p, x.k < p or x.j $bound q",
            "x <- xs$some, x.k < p or (x.k == p and x.j $more q)",
            "x <- xs$some, x.k == p ? x.n $bound v : x.k $bound p",
            "x <- xs$some, x.k $bound p, not (x.k == p and x.j $bound q)",
            "x <- xs$keyed, $shifted $bound q",
            "x <- xs$some, x.n - v > 1 or v - x.n > 1",
            "x <- xs$some, $shifted == q",
            "x <- xs$some, x.k * p > q",
            "x <- xs$keyed, abs($shifted) $bound q",
            "x <- xs$some, $best(x.k, p) $bound $best(x.j, q)",
            "x <- xs$some, p > q ? x.k == p : x.n $bound v",
            "x <- xs$some, x.j == 1 ? x.k $bound p : x.n == v",
            "x <- xs$some, p > 0 or x.k == q, q > 0 or x.n $bound v",
            "x <- xs$some, x.k == p or x.j == q",
            "x <- xs$some, x.k in [p, q, 1]",
            "x <- xs$some, (p, x.k) in zs",
            "x <- xs$keyed, x.k $less p, x.j $more p",
            "x <- xs$some, p $bound q, x.k $bound q",
            "x <- xs$keyed, $shifted $bound x.j",
            "x <- xs$some, x.j $bound p - x.k - q",
            "x <- xs$some, $shifted - x.j $bound 1",
            "x <- xs$some, x.j == $shifted",
            "x <- xs$some, s.$affix(text(x.t))",
            "x <- xs$some, x.k not in [p, q]",
            "x <- xs$keyed, users[x.k].j $relation $small",
            "x <- xs, users[x.k].n $bound x.n, users[users[x.j].k].t == r.t",
            "x <- xs, x.j $relation $small, x.k == p, x.j $relation $small or x.n $bound v",
            "x <- xs, (x.j $relation $small and x.k == p) or (x.j $relation $small and not (x.k == q))",
            "x <- xs$some, $negated exists [y | y <- ys, y.k == x.k, y.n $bound v]",
            "x <- xs$some, exists [y | y <- ys, y.k == x.k, y.m == p]",
            "x <- xs$keyed, $quantifier [y.n $bound x.n | y <- ys, y.m == p]",
            "x <- xs$some, $quantifier [len g $bound x.k | (k, g) <- group {y -> y.m} ys]",
            "x <- xs$some, $quantifier [(x.k, n) in zs | n <- ws]",
            "x <- xs$some, any [exists [y | y <- ys, y.k == x.k, y.m == n] | n <- ws]",
        ],
    ),
    ("bounded", &["n $bound x.n", "t $bound x.t", "j $bound x.k"]),
    ("shifted", &["x.k - p", "p - x.k", "x.k + p"]),
    ("distance", &["$shifted", "abs($shifted)", "abs($shifted)", "abs(x.n - v)"]),
    ("affix", &["starts_with", "ends_with"]),
    ("negated", &["", "not"]),
    ("quantifier", &["any", "all"]),
    ("span", &["[p:q]", "[p:]", "[:q]", "[len cells - p:]", "[p:p + 2]", ""]),
    (
        "order",
        &["x.k", "x.n", "x.t", "(x.k, x.n)", "(x.k, x.t)", "(x.k, x.j, x.n)", "(x.t, x.k)", "(x.n, x.j)"],
    ),
    ("whole", &["(x.k, x.n, x.j, x.t)", "(x.t, x.k, x.j, x.n)", "(desc x.k, x.j, x.n, x.t)"]),
    ("part", &["", "[0:2]", "[:q]", "[p:q]", "[p:p + 2]", "[q:]", "[p]", "[0]"]),
    (
        "join",
        &[
            "x <- xs$some, y <- ys, y.k == x.k",
            "x <- xs$some, y <- ys, y.k == x.k, z <- zs, z.0 == y.m",
            "x <- xs, y <- ys, y.k == x.k, z <- zs, z.0 == x.j, z.1 != 0",
            "x <- xs, y <- ys, y.k == x.k, z <- zs, z.0 == y.m, w <- zs, w.0 == x.j, u <- zs, u.0 == z.1",
            "x <- xs, y <- ys, (y.k == x.k and x.j == 0 and y.m > 0) or (y.k == x.k and x.j > 0 and y.m < 2)",
            "x <- xs, y <- ys, y.k == x.k, x.n - y.n > 1 or y.n - x.n > 1",
            "x <- xs, y <- ys, y.k == x.k, z <- zs, z.0 == y.m, y.n == $best [o.n | o <- ys, o.k == x.k]",
            "x <- xs, y <- ys, y.k == x.k, sum [o.n | o <- ys, o.k == x.k] > 0",
            "x <- xs, y <- ys, y.n > v",
            "x <- xs, $running, y <- ys",
        ],
    ),
    ("group", &["x.j", "y.m", "(x.t, y.m)", "(x.k, x.j)", "(y.m, x.j, x.j)"]),
    ("amount", &["x.n", "y.n", "x.n * y.n", "x.n - y.n", "1"]),
    (
        "running",
        &[
            "$scale sum [o.n | o <- xs, o.k $bound x.k] $bound v",
            "sum [o.n | o <- xs] $bound $scale sum [o.n | o <- xs, o.k $bound x.k]",
            "len [o | o <- ys, o.m == q, o.k $bound x.k] $bound p",
        ],
    ),
    ("scale", &["", "2 *", "4 *"]),
    (
        "query",
        &[
            "[x.n | $rows]",
            "sum [x.n | $rows]",
            "sum [$best(x.n, v) | x <- xs$keyed] + sum [x.k $bound p ? x.n : 1 | x <- xs]",
            "(len [x | x <- xs, x.k $less p, p $less x.j], sum [x.n | x <- xs$some, q $less x.j, x.k $less q])",
            "(sorted true [p > q ? x.k : x.j | $rows])$part",
            "(sorted {x -> $whole} [x | x <- xs$some, x.k == p or x.j == q])[$page]",
            "[(g, sum [x.n * o.n | x <- xs, o <- xs, o.k == x.k, x.k == g]) | g <- distinct [x.k | x <- xs, o <- xs, o.k == x.k$some]]",
            "distinct [x | x <- xs, o <- xs, o.j == x.j]",
            "((group {x -> $field} xs)[p], (distinct (sorted ($way) [x.n | $rows]))$part)",
            "(sorted {x -> $whole} [x | x <- xs$keyed, x.n $more v, x.n $less v + 9])[$page]",
            "(sorted {g -> g} [(sum [$real(x.n) | x <- g], k) | (k, g) <- group {x -> $field} xs])[$page]",
            "sum [Double(y.m) * sum [Double(x.n) | x <- xs, x.k == y.k] | y <- ys]",
            "[y.m | y <- ys, (avg([x.n | x <- xs, x.k == y.k]) ?? 0.0) $bound 1.0, sum [$real(x.j) | x <- xs, x.k == y.k] != 0f]",
            "([n | n <- queue, n % 2 == p], (reversed [n + 1 | n <- queue, n % 3 == q])$part)",
            "(arg$best? {n -> n % 2} queue, (sorted {n -> n % 3} queue)$part, sorted {n -> desc n % 2} queue)",
            "distinct [$field | $rows]",
            "$best? [$distance | $rows]",
            "(sorted ($way) [$distance | x <- xs$keyed])[$page]",
            "arg$best? {x -> ($distance, x.j, x.n, x.k, x.t)} [x | x <- xs$keyed]",
            "(sorted {x -> ($distance, x.j, x.n, x.k, x.t)} [x | $rows])[$page]",
            "[(k, len g) | (k, g) <- sorted {e -> (desc len e.1, e.0)} (group {x -> $field} xs)]$part",
            "[d.0 | d <- tagged, p in d.1, q in d.1]",
            "[d.0 | d <- tagged, $quantifier [n in d.1 | n <- ws]]",
            "(len [d | d <- tagged, any [n in ws | n <- d.1]], [d.0 | d <- tagged, empty (ws - d.1)])",
            "(sum [c.0 | c <- cells$span], $best? cells$span, (p, q) in cells$span, cells)",
            "(arg$best? {c -> c.1} cells$span, len [c | c <- cells$span, c.0 > q], sum queue[p:q])",
            "$best? [$order | $rows]",
            "arg$best? {x -> $whole} [x | $rows]",
            "(sorted ($way) [$order | $rows])$part",
            "(sorted {x -> $whole} [x | $rows])$part",
            "[x.k | x <- sorted {x -> x.k} [x | $rows], x.j != p]$part",
            "len (sorted true [x.n | $rows])",
            "[(n, len ns) | (n, ns) <- group {n -> n} [len g | (k, g) <- group {x -> $field} xs]]",
            "(grid[p][q], len grid[q], grid)",
            "(lanes[p]$part, lanes.get(q) != none, [(k, ns[0]) | (k, ns) <- lanes])",
            "[g.1 | g <- distinct [(x.j, y.m) | $join], g.0 == p]",
            "[x.j | x <- xs$keyed, x.n $bound $best [o.n | o <- xs, o.k == x.k]]",
            "sum [y.n | y <- ys, y.n $bound ($best? [o.n | o <- xs, o.k == y.k]) ?? 0]",
            "sum [job.val.n | job <- jobs, job.val.k == p]",
            "[job.val.n | job <- sorted {job -> job.val.n} jobs, job.val.k $bound p]$part",
            "sum [$best [job.val.n | job <- jobs, job.val.k == g] | g <- distinct [job.val.k | job <- jobs]]",
            "[job | job <- jobs, job.val.n == $best [o.val.n | o <- jobs, o.val.k == job.val.k]]",
            "distinct [$group | $join]",
            "[(x.t, y.n) | $join]",
            "[(g, sum [#amount | #join, #group == g], len [x | #join, #group == g]) | g <- distinct [#group | #join]]",
            "[(g, sum [h.1 | h <- hs]) | (g, hs) <- group {h -> h.0} [($group, $amount) | $join]]",
            "[(g, sum [x.n | #join, #group == g], sum [y.n * x.n | #join, #group == g]) | g <- distinct [#group | #join]]",
            "sum [x.n | x <- xs, x.n * 2 $bound sum [o.n | o <- xs, o.k == x.k], x.j < len [o | o <- xs, o.k == x.k]]",
            "(arg$best? {x -> $whole} [x | x <- xs$keyed, x.k == $small], arg$best? {z -> desc z.0} [z | z <- zs, z.1 == p])",
            "[(g, len distinct [y.n | #join, #group == g]) | g <- distinct [#group | #join]]",
            "sum [$amount | $join]",
            "[x.j | x <- xs, exists [y | y <- ys, y.k == x.k, y.n $bound v]]",
            "[(x.k, x.n) | x <- (sorted {x -> (desc x.k, x.n)} [x | $rows])[$page]]",
            "([k | (k, ns) <- tags, p in ns, q in ns], q in tags[p], tags[q], [(k, n) | (k, ns) <- tags, n <- ns, n > len ns])",
            "(arg$best? {e -> (e.1.n, e.0)} [e | e <- users, e.1.j != p], exists users ? (arg$best {e -> (e.1.k, e.0)} users).1.t : r.t)",
            "sum [x.n * users[x.k].n | x <- xs$keyed]",
            "sum [x.n | x <- xs$some, $running]",
            "[x.k | x <- xs, $running]",
            "[x.j | x <- xs, x.n == $best [o.n | o <- xs, o.k == x.k]]",
            "sum [$best [x.n | x <- xs, x.k == g] | g <- distinct [x.k | x <- xs]]",
            "$best? [sum [x.n | x <- xs, x.k == g] | g <- distinct [x.k | x <- xs]]",
            "[x.j | x <- xs, not exists [o | o <- xs, o.k == x.k, o.$bounded]]",
            "[x.k | x <- xs, x.j == p, (x.k, q) in zs, (x.k, p) in zs]",
            "(reversed sorted {x -> $whole} [x | $rows])$part",
            "[(x.t, y.n, z.1) | x <- xs$some, y <- ys, y.k == x.k, z <- zs, z.0 == y.m]",
            "arg$best? {x -> (x.n, x.k, x.j, x.t)} [x | x <- xs$keyed, x.k $more p, x.k $less q]",
            "[x.k | x <- xs, x.j == p, y <- ys, y.m == q, y.k == x.k]",
            "(sorted true [text(x.t) | x <- xs$some, text(x.t).starts_with(s)])$part",
            "len [x | x <- xs$keyed, text(x.t).starts_with(s)]",
            "([p, q, p] - [x.k | x <- xs], distinct [(p, q), (q, p)] - zs)",
            "(zs == [(p, q)], distinct [x.k | x <- xs] == distinct [p, q])",
            "(queue$part, len queue, p in queue, reversed queue)",
            "([n | n <- queue, n $bound p], sum queue)",
            "(clubs[p], len clubs[q], q in clubs[p], p in clubs, len clubs, clubs.get(q))",
            "[(club, n) | (club, ns) <- clubs, n <- ns, n == p]",
        ],
    ),
    (
        "op",
        &[
            "xs = [x | x <- xs, $field != p];",
            "xs = [x.k == p ? { k : q, j : x.j, n : v, t : x.t } : x | x <- xs];",
            "xs = [{ k : x.k, j : x.k == p ? q : x.j, n : x.n, t : x.t } | x <- xs, x.n != v] + [r];",
            "for x in xs { if x.k $bound p and x.j != q { xs.remove(x); ys.add({ k : x.k, m : 1, n : x.n }); } }",
            "for x in xs { if x.k != p { continue; } xs.remove(x); xs.add({ x with k : p + 1, j : 1 }); }",
            "for n in queue { let half = n / 2; if half == p and len zs < 3 { zs.add((n, q)); p += 0; } }",
            "for n in queue { if n % 2 == p { queue.add(n + q); break; } }",
            "xs.remove(r); xs.add({ r with n : v });",
            "for job in [job | job <- jobs, job.val.k == p] { job.val.n += v; job.val.k = q; job.val.n *= 2; }",
            "users[p].k += q; users[p].j = users[p].k + 1; users[p].n = users[$other].n + v;",
            "users[p] = r; users[p].j += 1; users.remove((arg$best {e -> (e.1.j, e.0)} users).0 + q);",
            "xs = [x.k == p ? { x with j : $changed } : x | x <- xs]; users[p].j = q;",
            "users = [e.1.k == p ? (e.0, { e.1 with j : e.1.j + 1 }) : e | e <- users];",
            "let old = [x | $rows]; if p > 1 { xs.remove(r); } xs.remove_all(old); xs.remove_all(old);",
            "for x in (sorted {x -> $whole} xs)[:2] { xs.remove(x); if p > q { xs.remove(r); } }",
            "if let x = p > q ? argmin? {x -> $whole} xs : argmax? {x -> $whole} xs { xs.remove(x); xs.remove(x); }",
            "if r in xs { xs.remove(r); r.k = p; xs.remove(r); }",
            "xs.remove(r); if p > q { xs.add({ r with j : len [x | x <- xs, x.k == r.k] }); }",
            "if let x = argmin? {x -> $whole} xs { xs.remove(x); xs.add({ x with j : q }); }",
            "queue.add(p); queue.add_front(q); queue.add(q);",
            "queue.remove(p); queue.add_back(p);",
            "queue = [q, len queue] + [n | n <- queue, n != p] + [p];",
            "queue = queue - [q] + [p, q]; queue = queue[$trim];",
            "xs = [{ x with n : x.n + (x.k == p ? 1 : 0) } | x <- xs];",
            "let kept = [{ x with j : q } | x <- xs, x.k == p] + [x | x <- xs, x.k != p]; xs = kept;",
            "clubs[p] = [n | n <- clubs[p], n $bound q] + [p]; lanes[q] = [len lanes[q], p] + lanes[q];",
            "grid[p][q] += 1; grid[q].remove(p);",
            "if let ns = clubs.get(p) { clubs[p] = ns + [q]; clubs[p] = ns - [p]; } else { clubs[p] = [q]; }",
            "lanes[p].add(q); lanes[p].add_front(p); lanes[q].$end();",
            "queue.remove(q); queue.$end();",
            "queue.add(q); queue = [n | n <- queue, n $bound p];",
            "cells[p] = (q, sum [c.0 | c <- cells$span]); cells[q].1 += 1;",
            "cells.$end(); cells.add_front((q, len cells));",
            "cells = cells$span; if p > 2 { cells = [(p, q), (q, len ws)]; }",
            "queue = [n | n <- queue, n != p];",
            "clubs[p].add(q); clubs[q].add_all([p, q]);",
            "clubs[p].remove(q); clubs[p].add(len clubs[q]);",
            "clubs[p].add(p); if p > q { clubs.remove(q); } else { clubs[q] = clubs[p]; }",
        ],
    ),
    ("real", &["Float", "Double"]),
    ("page", &[":2", ":q", "p:q", "1:3"]),
    ("trim", &["1:", ":len queue - 1", "p:", "p:q", "len queue - 2:"]),
    ("end", &["remove_front", "remove_back"]),
];

const PARAMETERS: &str = "(p : Int, q : Int, v : #number, r : A, s : String, ws : Set<Int>)";

pub fn spec(seed: u64) -> String {
    let mut grammar = Grammar::new(RULES, seed);
    let schema = grammar.expand(SCHEMA);
    let as_text = if grammar.choice_of("label") == "String" { "t" } else { r#"(t == t ? "ab" : "b")"# };
    schema
        + &grammar.expand(&format!("    private query text(t : #label) {as_text}\n"))
        + &grammar.methods(PARAMETERS)
}
