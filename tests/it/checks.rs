//! The search for counterexamples, and `check --prove`. Each judges the same specs.

use crate::support::Scratch;

const BREAKS: &str = "can break an invariant";

/// Specs that are right, but wrong without the part in «», and what is then said.
const GUARDED: &[(&str, &str)] = &[
    ("state xs : Bag<Int> query least() «assume exists xs;» min xs", "add `assume exists xs;` to `least`"),
    ("state xs : List<Int> query best(n : Int) «(empty xs) ? 0 :» argmax {x -> x * n} xs", "`argmax` can meet no"),
    ("state xs : Set<Int> query any3() «exists xs and» max xs > 3", "`max` can meet no"),
    ("state xs : Bag<Int> «invariant unique xs;» query find(n : Int) the [x | x <- xs, x == n]", "`the` can meet more"),
    ("state xs : Bag<Int> query q() «assume exists xs;» assume min xs > 0; 1", "`min` can meet no"),
    ("state xs : Bag<Int> «invariant exists xs;» invariant min xs > 0; invariant max xs < 9;", "put `invariant exists xs;`"),
    (
        "private query half(n : Int) assume n % 2 == 0; n / 2 query q(m : Int) «assume m % 2 == 1;» half(m + 1)",
        "add `assume (m + 1) % 2 == 0;` to `q`",
    ),
    // The callee is right, but is called while the invariant that it relies on is false.
    (
        "state xs : Bag<Int> state n : Int invariant exists xs; query least() min xs
         op reset() xs = []; «xs.add(0);» n = least(); xs.add(1);",
        "`min` can meet no",
    ),
    (
        "handletype Seat = { row : Int, taken : Bool } state free : Set<Seat>
         invariant all [not s.val.taken | s <- free];
         op take(s : Seat) «free.remove(s);» s.val.taken = true;",
        "add `assume not (s in free);` to `take`",
    ),
    (
        "handletype Cell = Int state gap : Int invariant gap >= 0;
         op spread(a : Cell, b : Cell) «assume a != b;» a.val = 5; b.val = 1; gap = a.val - 2;",
        "spread(h1, h1)",
    ),
    (
        "handletype Owner = { age : Int } handletype Car = { owner : Owner } state cars : Bag<Car>
         invariant all [c.val.owner.val.age >= 18 | c <- cars];
         op correct(o : Owner, age : Int) «assume age > 17;» o.val.age = age;",
        BREAKS,
    ),
    (
        "state used : Long invariant used <= 65536L;
         op grow(n : Long) assume 0L < n and n <= 512L; assume used <= 65025L «- 1L»; used = used + n;",
        "used = 65025L",
    ),
    ("state names : Set<String> invariant not (\"root\" in names); op add(s : String) «assume s < \"m\";» names.add(s);", "add(\"root\")"),
    ("state load : Float invariant load <= 2.5f; op set(x : Float) assume x < 3.5f «- 1f»; load = x;", BREAKS),
    (
        "type Mode = enum { Off, Idle, Busy } state mode : Mode state jobs : List<Int>
         invariant exists jobs => mode == Busy; op rest() «assume empty jobs;» mode = Idle;",
        "mode = Busy",
    ),
    (
        "state xs : Set<Int> state count : Int invariant count == len xs;
         op drop(x : Int) «assume x in xs;» xs.remove(x); count = count - 1;",
        BREAKS,
    ),
    (
        "state xs : List<Int> invariant xs == sorted true xs;
         op push(x : Int) «assume empty xs or xs[len xs - 1] <= x;» xs.add_back(x);
         op pop() xs.remove_front(); op cut(a : Int, b : Int) xs = xs[a:b]; op trim() xs.remove_back();",
        BREAKS,
    ),
    (
        "state stock : Map<String, Int> invariant all [p.1 > 0 | p <- stock];
         op sell(item : String) if stock[item] > 1 { stock[item] = stock[item] - 1; }
             else { stock[item] = 0; «stock.remove(item);» }",
        BREAKS,
    ),
    (
        "state nodes : Set<Int> state edges : Bag<(Int, Int)> invariant all [e.0 in nodes and e.1 in nodes | e <- edges];
         op drop(n : Int) edges.remove_all([e | e <- edges, e.0 == n «or e.1 == n»]); nodes.remove(n);",
        BREAKS,
    ),
    (
        "state xs : Bag<Int> state n : Int invariant all [x > 0 | x <- xs + [y | y <- xs, n != n]];
         op add(x : Int) «assume x > 0;» xs.add(x);",
        BREAKS,
    ),
    (
        "state groups : Set<Bag<Int>> invariant all [len g < 3 | g <- groups];
         op merge(a : Bag<Int>, b : Bag<Int>) assume a in groups and b in groups; «assume len a < 2 and len b < 2;» groups.add(a + b);",
        BREAKS,
    ),
    (
        "state left : Int invariant left >= 0;
         op ship(orders : List<Int>) assume all [0 <= n and n <= left | n <- orders];
             for n in orders { «if n > left { break; }» left -= n; }",
        BREAKS,
    ),
    (
        "state xs : Bag<Int> invariant all [x > 0 | x <- xs];
         op put(x : Int) xs.add(x); while let least = min? xs { if least > «1» - 1 { break; } xs.remove(least); }",
        BREAKS,
    ),
    (
        "state n : Int invariant n >= 0; op take(k : Int) : Bool assume 0 <= k and k < 9; n -= k;
             if n < 0 { «n += k;» return false; } return true;",
        BREAKS,
    ),
    // Only the op that the client called must leave the invariants true.
    (
        "state a : Int state b : Int invariant a + b == 0; private op debit(n : Int) : Int a -= n; return n;
         op pay(n : Int) let taken = debit(n); «b += taken;»",
        "`pay` can break",
    ),
    (
        "state xs : Set<Int> private op drop(x : Int) assume x in xs; xs.remove(x);
         op both(x : Int, y : Int) assume x in xs and y in xs «and x != y»; drop(x); drop(y);",
        "assum",
    ),
    ("state xs : Bag<Int> op pop() : Int «if empty xs { return 0; }» let x = min xs; xs.remove(x); return x;", "`min?`"),
    ("state xs : Bag<Int> query find(n : Int) the («distinct» [x | x <- xs, x == n])", "can meet more"),
    ("state top : Double? invariant (top ?? 0) >= 0; op set(x : Double?) «assume x >= 0;» top = x;", BREAKS),
    (
        "state m : Map<Int, Int> invariant m.get(1) != 0; op load(ps : List<(Int, Int)>) m = ps «+ [(1, 1)]»;",
        BREAKS,
    ),
];

/// Likewise, but these go wrong only with many rows, or in a state that is hard to come by.
const DEEP: &[&str] = &[
    "state ring : List<Int> invariant len ring == 300; op turn(x : Int) ring.remove_front(); «ring.add(x);»",
    "state slots : Set<Long> invariant len slots <= 4096; op take(s : Long) assume len slots < 4097 «- 1»; slots.add(s);",
    "state q : List<String> state limit : Int invariant limit > 20; invariant len q <= limit;
     op push(s : String) «assume len q < limit;» q.add_front(s);",
    "handletype Job = { id : Int } state jobs : Set<Job> invariant unique [j.val.id | j <- jobs]; invariant len jobs <= 500;
     op add(j : Job) assume all [k.val.id != j.val.id | k <- jobs]; «assume len jobs < 500;» jobs.add(j);",
    "state xs : Bag<Int> state n : Int invariant n == len xs; invariant n <= 2 * 32;
     op add(x : Int) «assume n < 64;» xs.add(x); n = n + 1;",
    "state crew : Set<String> invariant len crew >= 12; op leave(s : String) «assume len crew > 12;» crew.remove(s);",
    "type Seat = { course : String, pupil : Int } state seats : Set<Seat>
     invariant all [len [t | t <- seats, t.course == s.course] <= 30 | s <- seats];
     op enrol(s : Seat) «assume len [t | t <- seats, t.course == s.course] < 30;» seats.add(s);",
    "state tabs : Map<String, List<Int>> invariant all [len p.1 <= 10 | p <- tabs];
     op open(who : String, page : Int) «assume len tabs[who] < 10;» tabs[who].add(page);",
    "handletype Team = { players : Set<Int> } state teams : Set<Team> invariant all [len t.val.players <= 11 | t <- teams];
     op sign(t : Team, p : Int) «assume len t.val.players < 11;» t.val.players.add(p);",
    "state parcels : Bag<Int> invariant all [0 < w and w <= 20 | w <- parcels]; invariant sum parcels <= 900;
     op load(w : Int) assume 0 < w and w <= 20; assume sum parcels < 900 «- 19»; parcels.add(w);",
    "state edges : Set<(Int, Int)> state nodes : Set<Int> invariant all [e.0 in nodes and e.1 in nodes and e.0 != e.1 | e <- edges];
     invariant all [sum [1 | e <- edges, e.0 == n] <= 6 | n <- nodes];
     op link(a : Int, b : Int) assume a in nodes and b in nodes and a != b;
         «assume sum [1 | e <- edges, e.0 == a] < 6;» edges.add((a, b));",
    "type Shop = { id : Int, boss : Int } type Clerk = { id : Int, shop : Int } type Sale = { id : Int, clerk : Int, shop : Int }
     type Line = { id : Int, sale : Int } type Refund = { id : Int, line : Int, clerk : Int }
     state shops : Set<Shop> state clerks : Set<Clerk> state sales : Set<Sale> state lines : Set<Line> state refunds : Set<Refund>
     invariant unique [s.id | s <- shops] and unique [c.id | c <- clerks] and unique [s.id | s <- sales];
     invariant unique [l.id | l <- lines] and unique [r.line | r <- refunds];
     invariant all [exists [c | c <- clerks, c.id == s.boss, c.shop == s.id] | s <- shops];
     invariant all [c.shop in [s.id | s <- shops] | c <- clerks];
     invariant all [(s.clerk, s.shop) in [(c.id, c.shop) | c <- clerks] | s <- sales];
     invariant all [l.sale in [s.id | s <- sales] | l <- lines];
     invariant all [r.line in [l.id | l <- lines] and r.clerk in [s.boss | s <- shops] | r <- refunds];
     op void(id : Int) «refunds.remove_all([r | r <- refunds, r.line == id]);» lines.remove_all([l | l <- lines, l.id == id]);",
    "handletype Org = { on : Bool } handletype User = { org : Org, name : String } handletype Repo = { owner : User }
     handletype Fork = { of : Repo, by : User } state orgs : Set<Org> state users : Set<User> state repos : Set<Repo> state forks : Set<Fork>
     invariant all [o.val.on | o <- orgs]; invariant all [u.val.org in orgs and u.val.name != \"\" | u <- users];
     invariant unique [u.val.name | u <- users]; invariant all [r.val.owner in users | r <- repos];
     invariant all [f.val.of in repos and f.val.by in users and f.val.by != f.val.of.val.owner | f <- forks];
     op give(r : Repo, u : User) assume u in users; «assume empty [f | f <- forks, f.val.of == r, f.val.by == u];» r.val.owner = u;",
    "type Box = { x0 : Int, x1 : Int, y0 : Int, y1 : Int } state boxes : Set<Box>
     private query meets(a : Box, b : Box) a.x0 < b.x1 and b.x0 < a.x1 and a.y0 < b.y1 and b.y0 < a.y1
     private query holds(a : Box, x : Int, y : Int) a.x0 <= x and x <= a.x1 and a.y0 <= y and y <= a.y1
     private query cornered(a : Box, b : Box) holds(a, b.x0, b.y0) or holds(a, b.x0, b.y1) or holds(a, b.x1, b.y0) or holds(a, b.x1, b.y1)
     invariant all [b.x0 < b.x1 and b.y0 < b.y1 | b <- boxes]; invariant all [a == b or not meets(a, b) | a <- boxes, b <- boxes];
     op place(n : Box) assume n.x0 < n.x1 and n.y0 < n.y1;
         assume empty [b | b <- boxes, cornered(b, n) or cornered(n, b) «or meets(b, n)»]; boxes.add(n);",
    "type Block = { at : Long, size : Long } state blocks : Set<Block>
     invariant all [b.size >= 64L and b.at >= 4096L and b.at + b.size <= 1000000L | b <- blocks];
     invariant all [a == b or a.at + a.size <= b.at or b.at + b.size <= a.at | a <- blocks, b <- blocks];
     op claim(n : Block) assume n.size >= 64L and n.at >= 4096L and n.at + n.size <= 1000000L;
         assume empty [b | b <- blocks, b.at <= n.at «+ n.size», n.at < b.at + b.size]; blocks.add(n);",
    "state posts : Set<Float> invariant all [a == b or a - b >= 40f or b - a >= 40f | a <- posts, b <- posts];
     op put(x : Float) assume all [x - p >= 40f or p - x >= 39f «+ 1f» | p <- posts]; posts.add(x);",
    "state a : Int state b : Int state c : Int state d : Int
     invariant a > 1000 and b == a + 77 and c == 2 * b and d > c + 13 and d < 9000;
     op lower() assume d > c + 13 «+ 1»; d = d - 1;",
    "state cents : Int invariant cents % 25 == 0 and cents >= 700 and cents <= 5000;
     op pay(n : Int) assume n > 0 and n % 25 == 0; assume n <= cents - 675 «- 25»; cents = cents - n;",
    "state hits : List<Int> state alarm : Bool invariant not alarm;
     op hit(t : Int) hits.add(t); if len [h | h <- hits, h > t - 60] > 100 «and false» { alarm = true; }",
    "state up : Set<(Int, Int)> invariant unique [e.0 | e <- up];
     invariant empty [a | a <- up, b <- up, a.1 == b.0, c <- up, b.1 == c.0, c.1 == a.0];
     op attach(x : Int, y : Int) assume x != y and not (x in [e.0 | e <- up]);
         «assume empty [b | b <- up, b.0 == y, c <- up, b.1 == c.0, c.1 == x];» up.add((x, y));",
    "state top : List<Int> invariant len top == 10; invariant top == sorted false top;
     op beat(n : Int) assume n > top[9]; «assume n <= top[8];» top[9] = n;",
    "state ids : Set<Int> invariant len ids >= 50; query odd(n : Int) «empty [i | i <- ids, i > n] ? 0 :» min [i | i <- ids, i > n]",
];

fn right_and_wrong(marked: &str) -> (String, String) {
    let (before, rest) = marked.split_once('«').unwrap();
    let (guard, after) = rest.split_once('»').unwrap();
    (format!("Spec: {before}{guard}{after}\n"), format!("Spec: {before}{after}\n"))
}

fn judge_guarded(command: &str, words: impl Fn(&str) -> &str) {
    let scratch = Scratch::new();
    for (at, (marked, said)) in GUARDED.iter().enumerate() {
        let (right, wrong) = right_and_wrong(marked);
        scratch.write(&format!("right{at}.ds"), right);
        scratch.write(&format!("wrong{at}.ds"), wrong);
        scratch.ok(&format!("{command} right{at}.ds"));
        scratch.fails(&format!("{command} wrong{at}.ds"), 1, words(said));
    }
}

#[test]
fn the_search_refuses_a_spec_just_when_its_guard_is_missing() {
    judge_guarded("passmill check", |said| said);
}

#[test]
fn the_search_builds_large_and_interlocking_states() {
    let scratch = Scratch::new();
    let is_misjudged = |marked: &&&str| {
        let (right, wrong) = right_and_wrong(marked);
        scratch.write("right.ds", right);
        scratch.write("wrong.ds", wrong);
        scratch.ok("passmill check right.ds");
        !scratch.sh("passmill check wrong.ds").stderr.contains("= note: call: ")
    };
    assert_eq!(Vec::from_iter(DEEP.iter().filter(is_misjudged)), [] as [&&str; 0]);
}

#[test]
fn a_private_query_is_judged_where_it_is_called() {
    let scratch = Scratch::new();
    let callers = [
        "query q() «(empty xs) ? 0 :» top()",
        "private query twice() top() + top() query q() «assume len xs > 0;» twice()",
        "query q(ys : Bag<Int>) [y | y <- ys, «y in xs,» y < top()]",
        "op cap(x : Int) «xs.add(x);» n = top();",
        "invariant «empty xs or» top() < 9;",
        "private query at(k : Int) the [x | x <- xs, x == k] query q() «assume unique xs;» at(n)",
        "private query half() assume n > 0; n / 2 private query quarter() half() / 2 query q() «n > 4 and» quarter() > 1",
    ];
    for caller in callers {
        let (right, wrong) = right_and_wrong(&format!(
            "state xs : Bag<Int> state n : Int private query top() max xs {caller}"
        ));
        scratch.write("right.ds", right);
        scratch.write("wrong.ds", wrong);
        for command in ["passmill check", "passmill check --no-checks --prove --size 2 --timeout 120"] {
            scratch.ok(&format!("{command} right.ds"));
            scratch.fails(&format!("{command} wrong.ds"), 1, "= note: state: ");
        }
    }
}

#[test]
fn what_the_language_leaves_open_is_not_proved() {
    let claims = [
        ("(argmin {p -> p.0} pairs).0 == min [p.0 | p <- pairs]", true),
        ("argmax {p -> p.0} pairs == argmax {p -> p.0} (pairs + pairs)", false),
        ("argmax {x -> x / 2} xs == argmax {x -> x / 2} (xs + xs)", true),
        ("(xs + set)[0] == xs[0]", true),
        ("xs + set == xs + set", false),
        ("first(set) == first(set)", false),
        ("empty set or first(set) in set", true),
        ("len fs > 2 or sum fs == sum fs", true),
        ("sum fs == sum fs", false),
        ("all [f >= 0f | f <- fs] => sum fs >= 0f", true),
    ];
    let scratch = Scratch::new();
    for (claim, holds) in claims {
        let spec = format!(
            "S: state holds : Bool invariant holds; private query first(l : List<Int>) l[0]
             op o(pairs : Bag<(Int, Int)>, xs : List<Int>, set : Set<Int>, fs : List<Float>)
             assume exists pairs and exists xs; holds = {claim};"
        );
        scratch.write("claim.ds", spec);
        let said = scratch.sh("passmill check --prove --size 3 --timeout 120 claim.ds");
        let verdict = if holds { "proved, for collections" } else { "not proved: it depends on a tie" };
        assert!(said.stdout.contains(verdict) && said.code == Some((!holds).into()), "{claim}\n{said:#?}");
        assert!(said.stderr.contains("the default state breaks an invariant"));
    }
}

#[test]
fn a_method_that_cannot_be_called_within_the_bound_is_not_proved() {
    let scratch = Scratch::new();
    scratch.write(
        "big.ds",
        "S: state xs : Bag<Int> invariant all [x > 0 | x <- xs];
         op add() xs.add(1); op flush() assume len xs > 5; xs = [];",
    );
    let said = scratch.fails("passmill check --prove big.ds", 1, "1 of the checks").stdout;
    assert!(
        said.contains("flush       not proved: with collections of size up to 4, nothing meets"),
        "{said}"
    );
    scratch.ok("passmill check --prove --size 6 big.ds");
}

#[test]
fn a_proof_reckons_with_the_nulls_that_ops_store() {
    let (right, wrong) = right_and_wrong(
        "handletype Cell = Int state cells : List<Cell> state spare : Cell state n : Int invariant n != 7;
         op keep(c : Cell) cells.add(«c); op copy() spare = (»spare);
         op mark() assume exists cells; cells[0].val = 1; n = 7 + cells[0].val;",
    );
    let scratch = Scratch::new();
    scratch.write("right.ds", right);
    scratch.write("wrong.ds", wrong);
    assert!(scratch.ok("passmill check --prove right.ds").contains("no null handle"));
    scratch.fails("passmill check --prove wrong.ds", 1, "cells = [null]");
}

#[test]
fn so_does_the_solver_alone() {
    judge_guarded("passmill check --no-checks --prove --size 3 --timeout 120", |_| "= note: ");
}

#[test]
fn the_solver_knows_the_laws_of_the_language() {
    let laws = [
        "len (xs + ys) == len xs + len ys",
        "reversed (reversed xs) == xs and (reversed xs)[0] == xs[len xs - 1]",
        "xs[:n] + xs[n:] == xs",
        "empty xs or ((sorted true xs)[0] == min xs and (sorted false xs)[0] == max xs)",
        "(xs < ys) != (ys <= xs) and xs < xs + [n]",
        "([n] + xs) - [n] == xs",
        "(unique xs) == (distinct xs == xs)",
        "(bag + [n]) - [n] == bag and bag + [n] != bag",
        "len (set + set) == len set",
        "empty xs or argmin {x -> 0} xs == xs[0]",
        "n / 0 == 0 and n % 0 == n and -7 / 2 == -3 and -7 % 2 == -1",
        "f == f and (f < 0f) != (f >= 0f) and f / 0f == 0f",
        "(\"\" <= s) and (s < \"a\" => s < \"b\")",
        "(min? xs == none) == (empty xs) and (max? xs ?? n) in (xs + [n]) and none < the? [n]",
        "empty xs or (sorted {x -> desc x} xs)[0] == max xs",
        "sum [len own | (_, own) <- group {x -> x > n} bag] == len bag",
        "min(n, 3) <= max(n, 3) and (abs(n) >= 0 or n == -2147483648) and Int(Long(n) + 4294967296L) == n",
        "Int(1e10) == 2147483647 and Long(-2.9) == -2 and avg([1, 2]) == 1.5",
        "{ { a : n, b : 1 } with b : n } == { a : n, b : n }",
    ];
    let inputs =
        "xs : List<Int>, ys : List<Int>, bag : Bag<Int>, set : Set<Int>, n : Int, f : Float, s : String";
    let spec = |negation: &str| {
        let ops = laws
            .iter()
            .enumerate()
            .map(|(at, law)| format!("op law{at}({inputs}) holds = {negation}({law});\n"));
        format!("Laws: state holds : Bool invariant holds;\n{}", String::from_iter(ops))
    };
    let scratch = Scratch::new();
    scratch.write("laws.ds", spec(""));
    scratch.write("lies.ds", spec("not "));
    let command = "passmill check --prove --size 2 --timeout 120";
    assert_eq!(scratch.ok(&format!("{command} laws.ds")).matches("size up to 2").count(), laws.len());
    let lies = scratch.fails(&format!("{command} --no-checks lies.ds"), 1, BREAKS);
    assert_eq!(lies.stdout.matches("refuted").count(), laws.len());
}

#[test]
fn a_refusal_shows_the_state_the_call_and_the_cure() {
    let scratch = Scratch::new();
    scratch.write(
        "desks.ds",
        "Desks:
    handletype Desk = { floor : Int, number : Int }
    state desks : Set<Desk>
    invariant unique [d.val.number | d <- desks];
    op install(desk : Desk)
        desks.add(desk);
    query lowest()
        argmin {d -> d.val.floor} desks
",
    );
    insta::assert_snapshot!(scratch.fails("passmill check desks.ds", 1, BREAKS).stderr);
}

#[test]
fn the_search_fills_a_collection_to_the_capacity_that_the_spec_names() {
    let (right, wrong) = right_and_wrong(
        "handletype Job = Int state jobs : Set<Job> invariant len jobs <= 100;
         op add(j : Job) «assume len jobs < 100;» jobs.add(j);",
    );
    let scratch = Scratch::new();
    scratch.write("right.ds", right);
    scratch.write("wrong.ds", wrong);
    scratch.ok("passmill check right.ds");
    scratch.fails("passmill check wrong.ds", 1, "and 92 more");
}

#[test]
fn an_extern_gives_equal_results_for_equal_arguments() {
    let (right, wrong) = right_and_wrong(
        "extern hash(x : Int) : Int = \"std::hash<int>()({x})\" state xs : Bag<Int> invariant unique [hash(x) | x <- xs];
         op add(y : Int) «assume not (hash(y) in [hash(x) | x <- xs]);» xs.add(y);",
    );
    let scratch = Scratch::new();
    scratch.write("right.ds", right);
    scratch.write("wrong.ds", wrong);
    scratch.ok("passmill check --prove --timeout 120 right.ds");
    scratch.fails("passmill check wrong.ds", 1, BREAKS);
}

#[test]
fn a_spec_is_not_refused_for_what_an_extern_might_give() {
    let scratch = Scratch::new();
    scratch.write(
        "abs.ds",
        "A: extern size(n : Int) : Int = \"std::abs({n})\" state x : Int invariant x >= 0; op set(n : Int) x = size(n);",
    );
    scratch.ok("passmill check abs.ds");
    assert!(scratch.fails("passmill check --prove abs.ds", 1, "neither").stdout.contains("an extern"));
}

#[test]
fn the_solver_finds_what_the_search_does_not_try() {
    let scratch = Scratch::new();
    scratch.write("count.ds", "A: state n : Int invariant n >= 0; op tick() n = n + 1;");
    scratch.ok("passmill check count.ds");
    scratch.fails("passmill check --prove count.ds", 1, "n = 2147483647");
}

#[test]
fn only_proving_needs_the_solver() {
    let scratch = Scratch::new();
    scratch.ok("PASSMILL_Z3=./absent passmill check examples/leaderboard.ds");
    scratch.fails("PASSMILL_Z3=./absent passmill check --prove examples/leaderboard.ds", 3, "install z3");
    scratch.fails("PASSMILL_Z3=echo passmill check --prove examples/leaderboard.ds", 1, "Z3 gave no answer");
}

#[test]
fn the_search_gives_up_on_calls_that_would_never_end() {
    let ops = ["xs = xs + xs;", "xs.add_all(xs);", "xs = [a + b | a <- xs, b <- xs];"];
    let ops = ops.iter().enumerate().map(|(at, step)| format!("op grow{at}() {}\n", step.repeat(60)));
    let scratch = Scratch::new();
    let start = "A: state xs : Bag<Int> invariant exists xs;";
    scratch.write("grow.ds", format!("{start}\n{}", String::from_iter(ops)));
    scratch.ok("passmill check grow.ds");
}

#[test]
fn a_loop_is_followed_only_so_far() {
    let scratch = Scratch::new();
    let spec = |body: &str| format!("A: state n : Int invariant n < 40; op run(k : Int) {body}");
    scratch.write("endless.ds", spec("while k != 0 { n = 50; }"));
    scratch.ok("passmill check endless.ds");
    scratch.write("late.ds", spec("n = 0; while n < k { n += 1; }"));
    scratch.fails("passmill check late.ds", 1, BREAKS);
    let said = scratch.ok("passmill check --no-checks --prove --size 2 --timeout 120 late.ds");
    assert!(said.contains("and a `while` of up to 3 rounds"), "{said}");
    scratch.write("long.ds", spec("n = 0; while n < 50 { n += 1; }"));
    let said = scratch.fails("passmill check --no-checks --prove --timeout 120 long.ds", 1, "neither").stdout;
    assert!(said.contains("not proved: "), "{said}");
}

#[test]
fn the_solver_names_what_it_does_not_know() {
    let scratch = Scratch::new();
    for (claim, part) in
        [("len (s + s) >= len s", "a function of Strings"), ("len reach {x -> [x]} [k] == 1", "`reach`")]
    {
        let spec =
            format!("A: state holds : Bool invariant holds; op o(s : String, k : Int) holds = {claim};");
        scratch.write("claim.ds", spec);
        let said = scratch.fails("passmill check --prove --timeout 120 claim.ds", 1, "neither").stdout;
        assert!(said.contains(&format!("not proved: it depends on what {part} gives")), "{said}");
    }
}

#[test]
fn the_search_varies_an_optional_whose_record_holds_a_handle() {
    let spec = "handletype H = { id : Int } state hs : Set<H> invariant unique [h.val.id | h <- hs];
        op f(a : (Int, H)?, b : H) if let r = a { «hs.remove(r.1);» r.1.val.id = b.val.id; }";
    let (scratch, (right, wrong)) = (Scratch::new(), right_and_wrong(spec));
    scratch.write("right.ds", right);
    scratch.write("wrong.ds", wrong);
    scratch.ok("passmill check right.ds");
    scratch.fails("passmill check wrong.ds", 1, BREAKS);
}
