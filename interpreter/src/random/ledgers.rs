//! Specs in the manner of an application's state: Maps of records, whose fields ops change one by one, and rows that
//! refer to them by key.

use super::grammar::{Grammar, Rules};

const SCHEMA: &str = "Ledgers:
    type User = { team : Int, score : #number, name : #label, tags : #holder<Int>, log : List<Int> }
    type Plan = { price : #number, name : #label, seat : (Int, Bool) }
    handletype Crate = { k : Int, items : #holder<Int> }
    state users : Map<Int, User>
    state plans : Map<Int, Plan>
    state counts : Map<Int, #number>
    state sales : $kind<(Int, Int)>
    state crates : $kind<Crate>
    op join(p : Int, u : User) users[p] = u;
    op leave(p : Int) users.remove(p);
    op offer(p : Int, plan : Plan) plans[p] = plan;
    op retire(p : Int) plans.remove(p); counts.remove(p);
    op count(p : Int, v : #number) counts[p] += v;
    op sell(p : Int, q : Int) sales.add((p, q));
    op refund(p : Int, q : Int) sales.remove((p, q));
    op store(c : Crate) crates.add(c);
    op ship(c : Crate) crates.remove(c);
    op pack(c : Crate, p : Int) assume c in crates; c.val.items.add(p);
    op unpack(c : Crate, p : Int) assume c in crates; c.val.items.remove(p);
";

const RULES: Rules = &[
    ("number", &["Int", "Long"]),
    ("label", &["String", "String", "Int?", "Double", "Bool"]),
    ("kind", &["Bag", "Set"]),
    ("holder", &["Bag", "Set", "List"]),
    ("bound", &["<", "<=", ">", ">=", "==", "=="]),
    ("best", &["min", "max"]),
    ("key", &["p", "q", "p + 1", "users[p].team", "len plans"]),
    (
        "lookup",
        &["users[s.0].team", "plans[s.0].seat.0", "Int(counts[s.1])", "Int(plans[users[s.0].team].price)"],
    ),
    (
        "query",
        &[
            "(users[$key], plans[$key], counts[$key])",
            "(users[p].score, users[q].name, q in users[p].tags, len users[p].log, users.get(q))",
            "(plans[p].seat, plans[q].price, plans[p].seat.1, plans.get(p), p in plans, len counts)",
            "(users, plans)",
            "[k | (k, u) <- users, p in u.tags]",
            "sum [u.score | (_, u) <- users, u.team $bound p]",
            "[(k, plan.name) | (k, plan) <- plans, plan.seat.0 $bound p]",
            "($best? [plan.price | (_, plan) <- plans, plan.seat.1], sum [plan.price | (_, plan) <- plans])",
            "(sorted {(k, n) -> (desc n, k)} counts)[:2]",
            "sum [n | (_, u) <- users, n <- u.log]",
            "[s | s <- sales, $lookup $bound p]",
            "sum [$lookup | s <- sales]",
            "len [s | s <- sales, $lookup == p or $lookup == q]",
            "distinct [$lookup | s <- sales]",
            "arg$best? {s -> ($lookup, s)} sales",
            "[(s.1, plan.price) | s <- sales, plan <- plans.get(s.0), plan.name == name]",
            "[k | (k, _) <- plans, plans[k].price $bound v]",
            "[c | c <- crates, p in c.val.items]",
            "sum [n | c <- crates, c.val.k $bound p, n <- c.val.items]",
            "len [n | c <- crates, n <- c.val.items, (n, p) in sales]",
        ],
    ),
    (
        "op",
        &[
            "users[$key].tags.add(q); users[q].score += v;",
            "users[p].tags.remove(q); users[$key].log.add(q);",
            "users[p].log.add_front(len users[p].tags); users[q].log.remove_back();",
            "users[p] = { users[p] with team : len users[p].log, log : users[p].log + [q] };",
            "users[p] = { users[p] with tags : users[p].log, log : sorted true users[p].tags };",
            "if let u = users.get(p) { users[p] = { u with score : u.score + v }; users[p] = { u with team : q }; }",
            "let plan = plans[p]; plan.price = v; if q > 0 { plans[q].name = name; p = q; } plans[p] = plan;",
            "let plan = plans[q]; for s in sorted true sales { plans[q] = { plan with price : s.0 }; plan.seat.0 = s.1; }",
            "let plan = plans[p]; plans[p] = { plan with name };",
            "if let u = users.get(p) { users[p] = { u with log : u.log + [u.team], tags : u.tags - [q] }; }",
            "plans = [(k, k == p ? { plan with price : v } : plan) | (k, plan) <- plans, plan.seat.0 != q];",
            "users[p].tags = users[q].tags; users[q].name = name;",
            "if let u = users.get(p) { users[q] = u; users.remove(p); }",
            "plans[$key].price += v; plans[q].seat.1 = not plans[p].seat.1;",
            "plans[p].name = name; plans[p].seat.0 = plans[q].seat.0 + 1;",
            "plans[p] = { plans[p] with price : sum [plan.price | (_, plan) <- plans] % 5 };",
            "plans[p] = plans[q]; plans.remove(len plans);",
            "plans = [(k, plan) | (k, plan) <- plans, plan.price != v];",
            "for (k, plan) in plans { if plan.seat.0 == p { plans[k].seat.0 = q; } }",
            "counts[$key] = counts[p] - v; if counts[p] == 0 { counts.remove(p); }",
            "for s in sales { if s.0 == p { counts[s.1] += 1; } }",
        ],
    ),
];

pub fn spec(seed: u64) -> String {
    let mut grammar = Grammar::new(RULES, seed);
    grammar.expand(SCHEMA) + &grammar.methods("(p : Int, q : Int, v : #number, name : #label)")
}
