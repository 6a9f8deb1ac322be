//! Each shape of query costs what the manual says, however it is spelled.

use passmill::framework::collect;
use passmill::ir::{Distribution, indexed};
use passmill::workbench::Workbench;
use passmill::{Compiler, Options, Settings, Source};
use passmill_passes::optimize;

const DECLARATIONS: &str = "
Shop:
    handletype Depot = { open : Bool, zone : Int }
    handletype Van = { depot : Depot, load : Int }
    type Sale = { item : Int, day : Int, price : Int, weight : Float }
    extern opaque(v : Van) : Bool = \"check({v})\"
    state sales : Bag<Sale>
    state banned : Set<Int>
    state vans : Set<Van>
    state orders : Set<Set<Int>>
    state queue : List<Int>

    private query salesOf(i : Int) [s | s <- sales, s.item == i]
    op sell(s : Sale) sales.add(s);
    op refund(s : Sale) sales.remove(s);
    op ban(i : Int) banned.add(i);
    op allow(i : Int) banned.remove(i);
    op buy(v : Van) vans.add(v);
    op scrap(v : Van) vans.remove(v);
    op fill(v : Van, n : Int) v.val.load = n;
    op shut(d : Depot) d.val.open = false;
    op push(i : Int) queue.add_front(i);
    op pop() queue.remove_back();
";

/// The costs of `query q(a, b) BODY`, and of those ops that are not O(1).
fn costs(body: &str) -> (String, String) {
    let text = format!("{DECLARATIONS}    query q(a : Int, b : Int) {body}\n");
    let options = Options { no_checks: true, ..Options::default() };
    let program =
        Compiler::new(Settings { options, ..Settings::default() }).optimize(&Source::new("shop.ds", &text));
    let mut costs = optimize::costs(program.unwrap_or_else(|error| panic!("{error}")));
    let (_, query) = costs.pop().unwrap();
    let why = query.scans.first().map(|scan| format!("; {}", scan.describe(None))).unwrap_or_default();
    let ops =
        costs.iter().map(|(name, cost)| format!("{name} {cost}")).filter(|line| !line.ends_with("O(1)"));
    (format!("{query}{why}"), ops.collect::<Vec<_>>().join(", "))
}

#[track_caller]
fn all_cost(query: &str, ops: &str, spellings: &[&str]) {
    for body in spellings {
        assert_eq!(costs(body), (query.to_owned(), ops.to_owned()), "{body}");
    }
}

const SORTED: &str = "sell O(log n), refund O(log n)";

#[test]
fn membership_and_lookups() {
    let tests =
        ["a in banned", "exists [i | i <- banned, a == i]", "not empty salesOf(a)", "len salesOf(a) > 0"];
    all_cost("O(1)", "", &tests);
    all_cost(
        "O(1) plus its output",
        "",
        &[
            "salesOf(a)",
            "[s.price | s <- sales, b == s.day and s.item == a]",
            "[s | s <- salesOf(a), (s.day, s.price) == (b, 7)]",
            "let {k = a + 1} in [s | s <- sales, s.item == k]",
        ],
    );
}

#[test]
fn counts_and_sums() {
    all_cost(
        "O(1)",
        "",
        &[
            "len sales",
            "sum [1 | s <- sales, s.price > 10, s.item == a]",
            "sum [s.weight | s <- salesOf(a)]",
            "sum [s.price * b - a | s <- sales]",
            "sum [s.item == a ? s.price : 0 | s <- sales]",
            "len [s | s <- sales, s.item != a]",
            "let {mine = salesOf(a)} in (len mine + sum [s.price | s <- mine])",
        ],
    );
}

#[test]
fn extremes() {
    all_cost(
        "O(1)",
        SORTED,
        &["min [s.price | s <- sales]", "max [s.price | s <- salesOf(a)]", "argmin {s -> s.day} salesOf(a)"],
    );
    all_cost("O(1)", "buy O(log n), scrap O(log n), fill O(log n)", &["argmax {v -> v.val.load} vans"]);
}

#[test]
fn ranges() {
    all_cost(
        "O(log n)",
        SORTED,
        &[
            "len [s | s <- sales, s.day >= a, b > s.day]",
            "sum [s.weight | s <- salesOf(a), not (s.day > b)]",
            "exists [s | s <- sales, s.day > a, s.day > b]",
            "min [s.day | s <- sales, s.day > a]",
        ],
    );
    all_cost("O(log n) plus its output", SORTED, &["[s | s <- sales, a <= s.day and s.day < b]"]);
}

#[test]
fn sorted_lists() {
    all_cost(
        "O(log n)",
        SORTED,
        &["(sorted true [s.price | s <- sales])[a]", "(reversed sorted true [s.day | s <- salesOf(a)])[b]"],
    );
    all_cost(
        "O(log n) plus its output",
        SORTED,
        &[
            "sorted (a > 0) [s.price | s <- sales]",
            "(sorted false [s.price | s <- sales])[a:b]",
            "[s.item | s <- sorted {s -> desc s.day} sales, s.price == a]",
        ],
    );
    all_cost(
        "O(log n)",
        "buy O(log n), scrap O(log n), fill O(log n)",
        &["(sorted {v -> v.val.load} vans)[:9]"],
    );
}

#[test]
fn pages_after_a_row() {
    all_cost(
        "O(log n)",
        SORTED,
        &[
            "(sorted true [(s.day, s.item) | s <- sales, s.day > a])[0:9]",
            "(sorted true [(s.day, s.weight) | s <- sales, s.day > a])[0:9]",
            "(sorted true [(s.day, s.item) | s <- sales, s.day > a or (s.day == a and s.item > b)])[0:9]",
            "(sorted {s -> (s.day, s.item)} [s | s <- sales, s.day >= a, s.day > a or s.item > b])[0:9]",
            "(sorted {s -> (desc s.day, s.item)} [s | s <- sales, s.day < a or (s.day == a and s.item > b)])[0:9]",
            "(reversed sorted {s -> s.price} [s | s <- sales, s.day > a])[:9]",
        ],
    );
}

#[test]
fn two_orders() {
    all_cost(
        "O(log n)",
        SORTED,
        &[
            "min? [s.weight | s <- sales, a <= s.day, s.day < b]",
            "argmin? {s -> (s.price, s.item)} [s | s <- sales, s.price >= a, s.day >= b]",
            "exists [s | s <- sales, s.day < a, b < s.day + s.price]",
            "len [s | s <- sales, s.price - a > b]",
        ],
    );
}

#[test]
fn views_of_views() {
    all_cost(
        "O(1) plus its output",
        "",
        &["[(i, len ss, sum [s.price | s <- ss]) | (i, ss) <- group {s -> s.item} sales]"],
    );
    all_cost(
        "O(1)",
        SORTED,
        &[
            "max? [sum [s.price | s <- salesOf(i)] | i <- distinct [s.item | s <- sales]]",
            "sum [max [s.price | s <- salesOf(i)] | i <- distinct [s.item | s <- sales]]",
        ],
    );
    all_cost(
        "O(1) plus its output",
        "sell O(n), refund O(n)",
        &[
            "[s | s <- sales, s.price == max [t.price | t <- salesOf(s.item)]]",
            "[s | s <- sales, all [t.price <= s.price | t <- salesOf(s.item)]]",
        ],
    );
    all_cost(
        "O(1) plus its output",
        "ban O(n), allow O(n)",
        &["[(d, len ss) | (d, ss) <- group {s -> s.day} [s | s <- sales, i <- banned, i == s.item]]"],
    );
}

/// The cost of each method of a spec.
fn method_costs(members: &str) -> String {
    let program = Compiler::default().optimize(&Source::new("spec.ds", &format!("Spec: {members}")));
    let costs = optimize::costs(program.unwrap_or_else(|error| panic!("{error}")));
    costs.iter().map(|(_, cost)| cost.to_string()).collect::<Vec<_>>().join("; ")
}

#[test]
fn a_delta_follows_the_keys_of_a_join_that_a_disjunction_closes() {
    let spec = "Trade: state ships : Bag<(Int, Int)>  state ports : Bag<(Int, Int)>  state lands : Bag<(Int, Int)>
        op ship(r : (Int, Int)) ships.add(r);  op port(r : (Int, Int)) ports.add(r);  op land(r : (Int, Int)) lands.add(r);
        query routes() distinct [(a.1, b.1) | s <- ships, p <- ports, p.0 == s.0, q <- ports, q.0 == s.1,
            a <- lands, a.0 == p.1, b <- lands, b.0 == q.1, (a.1 == 1 and b.1 == 2) or (a.1 == 2 and b.1 == 1)]";
    let program = Compiler::default().optimize(&Source::new("trade.ds", spec)).unwrap();
    let keys = collect!(program, indexed { ForEach(_, Members(Cell(_, _, keys), _), _) => keys.len() });
    assert!(keys.len() > 4 && !keys.contains(&0), "{keys:?}");
}

#[test]
fn distinct_over_a_range_has_two_plans_and_no_more() {
    let spec = "Visits: state visits : Bag<(Int, Int)>  op add(r : (Int, Int)) visits.add(r);
        query since(t : Int) distinct [v.0 | v <- visits, v.1 > t]";
    let program = Compiler::default().optimize(&Source::new("visits.ds", spec)).unwrap();
    let reads = collect!(program, indexed { stop Op(..), Distinct(..) => "walk", Exists(For(_, Walk(Cell(_, _, [_]), ..), _)) => "try" });
    assert_eq!(reads, ["try", "walk"]);
}

#[test]
fn updates_in_other_spellings() {
    for (members, expected) in [
        ("state m : Map<Int, Set<Int>> op f(k : Int) m[k].add(k); query q(k : Int) k in m[k]", "O(1); O(1)"),
        (
            "state m : Map<Int, List<Int>> op f(k : Int) m[k].add(k); query q(k : Int) m[k][0]",
            "O(log n); O(1)",
        ),
        ("state l : List<Int> op f(k : Int) l.remove(k); l.add(k); query q() l[0]", "O(log n); O(1)"),
        ("state s : Set<Int> op f(k : Int) s = [x | x <- s, x != k]; query q() len s", "O(1); O(1)"),
        ("state s : Set<Int> query q(w : Set<Int>) w - s", "O(1) for each element of `w`"),
        ("state s : Set<Int> query q(w : Set<Int>) w == s", "O(1) for each element of `w`"),
        ("state s : Bag<String> query q(p : String) len [x | x <- s, x.starts_with(p)]", "O(log n)"),
    ] {
        assert_eq!(method_costs(members), expected, "{members}");
    }
}

#[test]
fn choices_are_taken_apart() {
    all_cost(
        "O(log n)",
        SORTED,
        &[
            "sum [min(s.price, a) | s <- sales]",
            "len [s | s <- sales, b > 0 ? s.day > a : s.day < a]",
            "(sorted {s -> b > 0 ? s.day : s.price} sales)[:9]",
            "(sorted {s -> s.day} [s | s <- sales, b == 0 or s.item == a])[:9]",
            "(sorted {s -> desc s.day} [s | s <- sales, s.item == a or s.item == b])[:9]",
            "exists [s | s <- sales, max(s.day, a) < min(s.day + s.price, b)]",
            "len [s | s <- sales, abs(s.day - a) <= b]",
            "len [s | s <- sales, s.day <= a, a < s.day + s.price]",
        ],
    );
}

#[test]
fn keys_and_bounds_that_mix_the_row_with_an_argument() {
    all_cost(
        "O(log n)",
        SORTED,
        &[
            "argmin? {s -> abs(s.day - a)} sales",
            "max? [a - s.day | s <- salesOf(b)]",
            "min? [s.day - a | s <- sales, s.day > a]",
            "(sorted {s -> (abs(a - s.price), s.day)} sales)[:9]",
            "len [s | s <- sales, a - s.day > s.price]",
            "len [s | s <- sales, a - s.day - s.price > b]",
            "[len ss | (i, ss) <- sorted {g -> desc len g.1} (group {s -> s.item} sales)][:9]",
        ],
    );
    all_cost("O(log n) plus its output", SORTED, &["[s | s <- sales, s.price <= a - s.day]"]);
    all_cost("O(1) plus its output", "", &["[s | s <- sales, s.day + a == s.price]"]);
}

#[test]
fn searches_by_both_the_row_and_an_argument() {
    all_cost(
        "O(log n) plus its output",
        "sell O(log n), refund O(log n), ban O(log n), allow O(log n)",
        &[
            "[i | i <- banned, exists [s | s <- salesOf(i), s.day >= a]]",
            "[i | i <- banned, all [s.day < a | s <- salesOf(i)]]",
        ],
    );
}

#[test]
fn a_search_that_leads_meets_each_key_once() {
    let spec = "state xs : Bag<(Int, Int)> state ys : Bag<(Int, Int, Int)> query q(ts : List<Int>)
        [x | x <- xs, any [exists [y | y <- ys, y.0 == x.0, y.1 == t] | t <- ts]]";
    assert!(!method_costs(spec).contains("n^2"), "{}", method_costs(spec));
}

#[test]
fn the_rows_that_none_beats() {
    let best = [
        "[s | s <- sales, all [t.price <= s.price | t <- sales]]",
        "[s | s <- sales, empty [t | t <- salesOf(a), t.day < s.day]]",
        "[s | s <- salesOf(a), all [t.day < s.day | t <- salesOf(a)]]",
    ];
    all_cost("O(log n) plus its output", SORTED, &best);
}

#[test]
fn a_rank_within_an_inequality_join_is_not_kept_for_each_row() {
    assert_eq!(costs("len [t | s <- salesOf(a), t <- sales, t.price > s.price]").1, SORTED);
}

#[test]
fn lists_by_position() {
    let list = "state l : List<Int> op push(x : Int) l.add(x);";
    let edited = format!("{list} op set(i : Int) l[i] += 1;");
    for (members, expected) in [
        (format!("{edited} query q() sum l"), "O(1); O(1); O(1)"),
        (format!("{edited} query q(a : Int, b : Int) min? l[a:b]"), "O(log n); O(log n); O(log n)"),
        (format!("{list} query q(k : Int) sum l[len l - k:] + l[k]"), "O(log n); O(log n)"),
        (format!("{list} query q(k : Int) sum l[:3]"), "O(1); O(1)"),
        (
            format!("{list} op trim() l = l[len l - 9:]; query q() sum l"),
            "O(1); O(1) for each row that it removes, so O(1) amortized; O(1)",
        ),
        (format!("{list} op turn() l = reversed l; query q(k : Int) sum l[k:]"), "O(1); O(n); O(n)"),
    ] {
        assert_eq!(method_costs(&members), expected, "{members}");
    }
}

#[test]
fn maps_lists_and_loops() {
    let users = "type U = { team : Int, tags : Set<Int> } state m : Map<Int, U> op f(k : Int)";
    let log = "state l : List<(Int, Int)> op f(k : Int) l.add((k, k)); query q(k : Int)";
    for (members, expected) in [
        (format!("{users} m[k].tags.add(k); query q(k : Int) k in m[k].tags"), "O(1); O(1)"),
        (format!("{users} m[k].team += 1; query q(k : Int) len m[k].tags + m[k].team"), "O(1); O(1)"),
        (format!("state s : Set<Int> {users} s.add(k); m[k].team = 1; query q(t : Int) len [k | k <- s, m[k].team == t]"), "O(1); O(1)"),
        (format!("{log} [x.1 | x <- l, x.0 == k]"), "O(log n); O(log n) plus its output"),
        (format!("{log} (reversed [x.1 | x <- l, x.0 == k])[:9]"), "O(log n); O(log n)"),
        (format!("{log} ([x | x <- l, x.0 == k], l[k])"), "O(1); O(n)"),
        (
            "state m : Map<Int, Int> state s : Set<(Int, Int)> op f(k : Int) m[k] = k; query q(k : Int) sum [m[x.1] | x <- s, x.0 == k]".into(),
            "O(1); O(n)",
        ),
        (format!("{log} argmin? {{x -> x.1}} l"), "O(log n); O(1)"),
        ("state s : Set<Int> op f(k : Int) for x in s { if x == k + 1 { s.remove(x); } } query q() len s".into(), "O(1); O(1)"),
        (
            "handletype H = { l : List<Int> } state s : Set<H> op f(h : H) h.val.l.add(1); query q() len [x | h <- s, x <- h.val.l]".into(),
            "O(1); O(1)",
        ),
    ] {
        assert_eq!(method_costs(&members), expected, "{members}");
    }
}

/// The tables of a spec, and the columns that its last op changes where its first test holds.
fn tables_and_changes(members: &str) -> (usize, usize) {
    let program = Compiler::default().optimize(&Source::new("spec.ds", &format!("Spec: {members}"))).unwrap();
    let branches = collect!(program, indexed { Op { body, .. } => collect!(body, indexed { stop If(_, yes, _) => yes }) });
    let changes = collect!(branches[branches.len() - 1][0], indexed { Change(_) => () });
    (collect!(program, indexed { Table(..) => () }).len(), changes.len())
}

#[test]
fn a_write_to_one_field_of_an_entry_leaves_the_views_of_the_others_alone() {
    let spec =
        "state m : Map<Int, { n : Int, s : String }> query named(s : String) [k | (k, v) <- m, v.s == s]
        query at(k : Int) m[k] op f(k : Int) m[k].n += 1;";
    assert_eq!(tables_and_changes(spec), (2, 2));
}

#[test]
fn only_the_key_of_a_map_is_trusted_to_be_unique() {
    let distributions = |members: &str| {
        let program = Compiler::default().optimize(&Source::new("spec.ds", &format!("Spec: {members}")));
        collect!(program.unwrap(), indexed { Group(_, _, distribution) => distribution })
    };
    let map = "state m : Map<Int, Int> invariant unique [v | (k, v) <- m]; query f(a : Int)";
    assert_eq!(distributions(&format!("{map} m[a]")), [Distribution::Sole]);
    assert_eq!(distributions(&format!("{map} [k | (k, v) <- m, v == a]")), [Distribution::Unique]);
    let pairs = "state m : Set<(Int, Int)> invariant unique [p.0 | p <- m]; query f(a : Int)";
    assert_eq!(distributions(&format!("{pairs} [p.1 | p <- m, p.0 == a]")), [Distribution::Unique]);
}

#[test]
fn a_row_with_constant_fields_is_sought_like_any_other() {
    let spec = "state s : Set<(Int, Int, Bool)> query has(r : (Int, Int, Bool)) r in s op f(k : Int) s.add((k, 0, true));";
    assert_eq!(tables_and_changes(spec), (1, 1));
}

#[test]
fn disjunctions_and_distinct() {
    all_cost(
        "O(1)",
        "",
        &["len [s | s <- sales, s.item == a or s.day == b]", "len distinct [s.item | s <- sales]"],
    );
    all_cost(
        "O(1) plus its output",
        "",
        &[
            "[s | s <- sales, s.item == a or s.day == b]",
            "[s | s <- sales, a == 0 or s.item == a]",
            "distinct [s.day | s <- salesOf(a)]",
        ],
    );
}

#[test]
fn joins() {
    all_cost(
        "O(1)",
        "",
        &[
            "sum [s.price * i | s <- sales, i <- banned]",
            "sum [s.price | s <- sales, i <- banned, s.item == i]",
            "len [1 | s <- sales, t <- sales, s.day == t.day]",
        ],
    );
    all_cost(
        "O(n) plus its output; scans `sales`: a row may have no partner in `sales`",
        "",
        &["[t | t <- sales, s <- sales, s.item == a, t.day == s.price]"],
    );
}

#[test]
fn nested_filters() {
    let ops = "ban O(n), allow O(n)";
    all_cost(
        "O(1) plus its output",
        ops,
        &[
            "[s | s <- sales, not (s.item in banned)]",
            "[s | s <- sales, all [i != s.item | i <- banned]]",
            "[s | s <- sales, len [i | i <- banned, i == s.item] == 1]",
        ],
    );
    all_cost("O(1)", ops, &["len [o | o <- orders, exists [i | i <- o, i in banned]]"]);
}

#[test]
fn chains_of_handles() {
    let body = "[v | v <- vans, v.val.depot.val.open, v.val.depot.val.zone == a]";
    all_cost("O(1) plus its output", "shut O(n)", &[body]);
}

#[test]
fn a_scan_says_why() {
    for (body, why) in [
        ("[s | s <- sales, s.price * a > b]", "mixes the row with `a`"),
        ("[s | s <- sales, s.price > a, s.day * s.item > b, s.weight > Float(b)]", "an index has one order"),
        ("[s | s <- sales, s.item != a]", "not those that do not"),
        ("[v | v <- vans, opaque(v)]", "an extern's text"),
        ("[i | i <- queue, i % 2 != 0]", "a List's order"),
    ] {
        let (cost, _) = costs(body);
        assert!(cost.starts_with("O(n)") && cost.contains(why), "{body}: {cost}");
    }
}

#[test]
fn a_scan_is_told_in_words_that_the_spec_has() {
    let (cost, _) = costs("[v | v <- vans, v.val.load > a, v.val.depot.val.zone * a > b]");
    assert_eq!(cost, "O(n); scans `vans`: the condition mixes the row with `a`");
}

#[test]
fn a_count_beside_an_order_takes_no_search() {
    all_cost("O(1)", SORTED, &["(exists salesOf(a)) ? max [s.price | s <- salesOf(a)] : len salesOf(b)"]);
}

#[test]
fn giving_rows_new_numbers_is_paid_for_by_their_removals() {
    let spec = "Carts: state carts : Set<Set<Int>>  query with(item : Int) len [c | c <- carts, item in c]
        op add(c : Set<Int>) carts.add(c);  op drop(c : Set<Int>) carts.remove(c);";
    let costs = optimize::costs(Compiler::default().optimize(&Source::new("carts.ds", spec)).unwrap());
    // All that is scanned is the one cart that comes or goes.
    let mut scans = costs.iter().flat_map(|(_, cost)| &cost.scans).map(|scan| scan.describe(None));
    assert!(scans.all(|scan| scan.starts_with("scans a collection: a collection inside a row")));
    assert!(costs.iter().all(|(_, cost)| !cost.to_string().contains("n^")));
}

/// The lines of `explain` that say what each column holds.
fn columns(spec: &str) -> Vec<String> {
    let text = Compiler::default().explain(&Source::new("s.ds", spec)).unwrap().unwrap();
    text.lines().filter(|line| line.starts_with("    A")).map(|line| line.trim().to_owned()).collect()
}

#[test]
fn the_aggregates_of_one_join_share_a_copy_of_its_rows() {
    let held = columns(
        "S: state xs : Bag<{ k : Int, g : Int, a : Int, b : Int, c : Int }> state ys : Bag<(Int, Int)>
        op add(k : Int, n : Int) xs.add({ k, g : n, a : n, b : n, c : n }); op link(y : (Int, Int)) ys.add(y);
        private query rows() [((x.g, y.1), x.a * y.0, x.b * y.0) | x <- xs, y <- ys, y.0 == x.k]
        query q() [(g, sum [r.1 | r <- rows(), r.0 == g], sum [r.2 | r <- rows(), r.0 == g]) | g <- distinct [r.0 | r <- rows()]]",
    );
    let of_xs = Vec::from_iter(
        held.iter().filter(|line| line.starts_with("A group") && line.contains("x <- xs, by")),
    );
    assert_eq!(of_xs, ["A group. For updates: each (x.g, x.a, x.b) for x <- xs, by x.k."]);
}

#[test]
fn a_disjunction_whose_sides_exclude_each_other_has_a_view_for_each() {
    let held = columns(
        "S: state xs : Bag<(String, Int, Int)> op add(x : (String, Int, Int)) xs.add(x);
        query q(p : Int) len [x | x <- xs, (x.0 == \"a\" and x.1 == p) or (x.0 == \"b\" and x.2 == p)]",
    );
    assert_eq!(held.len(), 2, "{held:#?}");
}

#[test]
fn a_lookup_in_a_map_by_a_row_needs_no_order() {
    for value in ["users[o.0].0 ? 1 : 0", "users[o.0].1 == \"eu\" ? o.1 : 0", "o.1 * users[o.0].2"] {
        let held = columns(&format!(
            "S: state users : Map<Int, (Bool, String, Int)> state orders : Bag<(Int, Int)>
            op set(k : Int, u : (Bool, String, Int)) users[k] = u; op add(o : (Int, Int)) orders.add(o);
            query q() sum [{value} | o <- orders]"
        ));
        assert!(held.iter().any(|line| line.starts_with("A total. For q")), "{held:#?}");
        assert!(!held.iter().any(|line| line.contains("ordered")), "{held:#?}");
    }
}

#[test]
fn an_order_holds_only_what_its_keys_do_not_give() {
    let order = |spec: &str| {
        let held = columns(spec).into_iter().find(|line| line.contains("ordered")).unwrap();
        held.split_once("in order of ").unwrap().1.to_owned()
    };
    let jobs = "S: type Job = { id : Int, queue : Int, due : Int } state jobs : Bag<Job> op add(j : Job) jobs.add(j);
        query next(q : Int) argmin? {j -> j.due} [j | j <- jobs, j.queue == q]";
    assert_eq!(order(jobs), "(x.due, x.id).");
    let cache = "S: state m : Map<Int, (Long, String)> op put(k : Int, e : (Long, String)) m[k] = e;
        query oldest() argmin? {e -> e.1.0} m";
    assert_eq!(order(cache), "(x.1.0, x.0).");
    let board = columns(
        "S: state m : Map<Int, (Int, Int, String)> op put(k : Int, e : (Int, Int, String)) m[k] = e;
        query top() [e.1 | e <- (sorted {e -> (desc e.0, e.1)} [e | (_, e) <- m])[:9]]",
    );
    assert!(board.iter().any(|line| line.starts_with("An ordered index. For top")), "{board:#?}");
}

#[test]
fn replacing_the_row_at_a_unique_key_takes_constant_time() {
    let spec =
        "S: type Row = { id : Int, seen : Int } state rows : Set<Row> invariant unique [r.id | r <- rows];
        query at(id : Int) the [r | r <- rows, r.id == id]
        op see(id : Int, now : Int) rows = [r.id == id ? { r with seen : now } : r | r <- rows];";
    let text = Compiler::default().explain(&Source::new("s.ds", spec)).unwrap().unwrap();
    assert!(text.contains("see: O(1)"), "{text}");
}

#[test]
fn a_search_of_a_maps_sets_has_an_index() {
    let docs =
        "state m : Map<Int, Set<Int>> op f(k : Int, ws : Set<Int>) m[k] = ws; query q(a : Int, b : Int)";
    for (body, expected) in [("b in m[a]", "O(1)"), ("[k | (k, ws) <- m, a in ws]", "O(1) plus its output")] {
        let costs = method_costs(&format!("{docs} {body}"));
        assert_eq!(costs.rsplit_once("; ").unwrap().1, expected, "{body}");
    }
    let held = columns(&format!("S: {docs} [k | (k, ws) <- m, a in ws, b in ws]"));
    assert!(
        held.iter().any(|line| line.starts_with("A total. For q: the count of x <- m, by x.1")),
        "{held:#?}"
    );
}

#[test]
fn a_quicker_query_breaks_no_cost_line() {
    let list = "type X = { k : Int, o : Int, v : Int } state xs : List<X>";
    let sets = "state m : Map<Int, Set<Int>> query has(k : Int, x : Int) x in m[k]";
    for members in [
        format!(
            "{list} op add(x : X) xs.add(x); op drop(x : X) xs.remove(x);
            query q(k : Int) cost O(log n); [x.o | x <- sorted {{x -> x.o}} [x | x <- xs, x.k == k]]"
        ),
        format!("{list} op add(x : X) cost O(1); xs.add(x); query q() [x.o | x <- sorted {{x -> x.o}} xs]"),
        format!("{sets} query q(k : Int) min? m[k] op add(k : Int, s : Set<Int>) cost O(1); assume k not in m; m[k] = s;"),
        "state xs : Bag<(Int, Int)> state m : Map<Int, Int> op add(x : (Int, Int)) cost O(1); xs.add(x);
        op put(k : Int, v : Int) m[k] = v; query q() len [x | x <- xs, the [v | (k, v) <- m, k == x.0, v > x.1] == 2]"
            .to_owned(),
    ] {
        Compiler::default().optimize(&Source::new("s.ds", &format!("S: {members}"))).unwrap();
    }
}

#[test]
fn a_lookup_under_an_or_is_still_held() {
    let members = "state xs : Bag<(Int, Int, Int)> state ys : Bag<(Int, Int, Int)> state m : Map<Int, Int>
        op f(r : (Int, Int, Int)) xs.add(r); ys.add(r); m[r.0] = r.1;
        query q(p : Int) sum [m[z.1] | y <- ys, x <- xs, z <- ys, x.0 == y.1, z.2 == x.1, y.2 < z.0 or (m[x.0] != 0 and y.2 == 1), x.2 == p]";
    assert!(method_costs(members).ends_with("; O(1)"), "{}", method_costs(members));
}

const RIDES: &str = "handletype Driver = { zone : Int, since : Int } handletype Trip = { driver : Driver, fare : Int, done : Bool }
    state drivers : Set<Driver> state trips : Set<Trip>";

#[test]
fn a_row_moves_once_for_several_writes_through_its_handle() {
    let spec = format!(
        "S: {RIDES} query q(zone : Int) min? [d.val.since | d <- drivers, d.val.zone == zone]
        op f(d : Driver, n : Int) d.val.zone += n; d.val.since += 1;"
    );
    let program = Compiler::default().optimize(&Source::new("s.ds", &spec)).unwrap();
    let last = program.iter().rfind(|item| matches!(item.view(), indexed::Op(..))).unwrap();
    assert_eq!(collect!(last, indexed { Shift(..) => () }).len(), 2);
}

#[test]
fn a_sum_through_a_handle_follows_it_though_ops_write_the_filter() {
    let members = format!(
        "{RIDES} op end(t : Trip) t.val.done = true; op go(d : Driver, zone : Int) d.val.zone = zone;
        query q(zone : Int) sum [t.val.fare | t <- trips, t.val.done, t.val.driver.val.zone == zone]"
    );
    assert_eq!(method_costs(&members), "O(1); O(1); O(1)");
}

#[test]
fn of_two_searches_of_other_state_the_smaller_leads() {
    let held = columns(
        "S: state users : Set<Int> state joined : Bag<(Int, Int)> op add(club : Int, user : Int) users.add(user); joined.add((club, user));
        query q(a : Int, b : Int) [u | u <- users, (a, u) in joined, (b, u) in joined]",
    );
    assert!(held.iter().any(|line| line == "A total. For q: the count of x <- joined, by x.0."), "{held:#?}");
}

#[test]
fn tables_whose_keys_come_from_different_loops_stay_apart() {
    let text = "Two:
        handletype R = { b : Bag<Int> }
        state c : Bag<R>
        state d : Bag<R>
        query inC(k : Int) len [y | x <- c, y <- x.val.b, y == k]
        query inD(k : Int) len [y | x <- d, y <- x.val.b, y == k]
        op add(r : R, s : R) c.add(r); d.add(s);";
    let program = Compiler::default().optimize(&Source::new("two.ds", text)).unwrap();
    assert_eq!(collect!(program, indexed { Table(.., columns) => columns.len() }), [1, 1]);
}
