//! Copies and moves of a C++ object, and of the Natives in it.

use crate::support::Scratch;

/// What the client prints, under each compiler.
fn run(scratch: &Scratch, client: &str) -> String {
    scratch.write("main.cpp", client);
    let flags = "-std=c++17 -Wall -Wextra -Wshadow -Wconversion -Werror main.cpp";
    scratch.ok(&format!("clang++ -fsyntax-only {flags} && g++ -fsanitize=address {flags} && ./a.out"))
}

#[test]
fn only_a_class_whose_ops_write_what_its_indexes_read_has_no_copies() {
    let scratch = Scratch::new();
    let classes = [
        ("Field", "", "v.val.seats = n;", false),
        ("Whole", "", "v.val = { seats : n, trips : 0, depot : v.val.depot };", false),
        ("Chain", "", "v.val.depot.val.zone = n;", false),
        ("Unread", "", "v.val.trips = v.val.trips + v.val.seats; v.val.depot.val.visits = n;", true),
        ("Simple", "--simple", "v.val.seats = v.val.seats + n;", true),
    ];
    let mut client = String::from("#include <type_traits>\n");
    for (class, flags, change, copies) in classes {
        scratch.write(
            "fleet.ds",
            format!(
                "{class}: handletype Depot = {{ zone : Int, visits : Int }}
                handletype Van = {{ seats : Int, trips : Int, depot : Depot }}  state vans : Set<Van>
                query seatsIn(zone : Int) sum [v.val.seats | v <- vans, v.val.depot.val.zone == zone]
                op buy(v : Van) vans.add(v);  op change(v : Van, n : Int) {change}"
            ),
        );
        scratch.ok(&format!("passmill fleet.ds {flags} --c++ {class}.h"));
        client += &format!(
            "#include \"{class}.h\"
            static_assert(std::is_copy_constructible_v<{class}> == {copies});
            static_assert(std::is_copy_assignable_v<{class}> == {copies});
            static_assert(std::is_nothrow_move_constructible_v<{class}> && std::is_nothrow_move_assignable_v<{class}>);\n"
        );
    }
    client += r#"#include <cstdio>
        int main() {
          Field::Depot depot{{1, 0}};
          Field::Van van{{8, 0, &depot}};
          Field first({&van}), second({&van}), &same = second;
          second = std::move(first);
          second = std::move(same);
          second.change(&van, 9);
          std::printf("%d %d", first.seatsIn(1), second.seatsIn(1));
        }"#;
    assert_eq!(run(&scratch, &client), "0 9");
}

#[test]
fn an_assignment_that_throws_changes_nothing() {
    let scratch = Scratch::new();
    scratch.write(
        "crates.ds",
        r#"{{
        inline bool breaks = false;
        struct Vase { Vase() {} Vase(const Vase&) { if (breaks) throw 1; } Vase& operator=(const Vase&) = default; };
        }}
        Crates: state labels : List<Int>  state vases : List<Native "Vase">
        query firstLabel() labels[0]  query packed() vases
        op pack(label : Int, vase : Native "Vase") labels.add(label); vases.add(vase);"#,
    );
    scratch.ok("passmill crates.ds --c++ crates.h");
    let client = r#"#include <cstdio>
        #include "crates.h"
        int main() {
          Crates few({1}, {Vase()}), more({2, 3}, {Vase(), Vase()});
          breaks = true;
          try { few = more; } catch (int) { std::printf("%d", few.firstLabel()); }
        }"#;
    assert_eq!(run(&scratch, client), "1");
}

#[test]
fn a_native_needs_no_copy_or_default_that_the_spec_does_not_use() {
    let scratch = Scratch::new();
    scratch.write(
        "ports.ds",
        r#"{{
        #include <memory>
        struct Badge { const int number; explicit Badge(int given) : number(given) {} };
        struct Seal { const int mark = 6; };
        }}
        Ports: type Buffer = Native "std::unique_ptr<int>"
        type Packet = { from : String, body : Buffer }
        handletype Port = { number : Int, buffer : Buffer }
        handletype Guard = { shift : Int, badge : Native "Badge" }
        handletype Letter = Native "Seal"
        query seal(l : Letter) l.val
        extern contents(b : Buffer) : Int = "{b} ? *{b} : 0"
        state ports : Set<Port>  state guards : Set<Guard>  state spare : Buffer  state log : List<Packet>
        query numbered(n : Int) [p | p <- ports, p.val.number == n]
        query buffers() [p.val.buffer | p <- ports]
        query onDuty(shift : Int) len [g | g <- guards, g.val.shift == shift]
        query held(p : Port) contents(p.val.buffer) + contents(spare)
        query logged() log
        op open(p : Port) ports.add(p);
        op hire(g : Guard) guards.add(g);
        op fill(p : Port, b : Buffer) p.val.buffer = b;
        op keep(b : Buffer) spare = b;
        op receive(packet : Packet) log.add(packet);
        op send(b : Buffer) log.add({ from : "me", body : b });"#,
    );
    let client = r#"#include <cstdio>
        #include "ports.h"
        int main() {
          auto buffer = [](int n) { return std::make_unique<int>(n); };
          Ports::Port port{{80, buffer(1)}}, blank;
          Ports::Guard guard{{2, Badge(7)}};
          std::vector<Ports::Packet> log;
          log.emplace_back("us", buffer(9));
          Ports first({}, {}, nullptr, std::move(log));
          first.open(&port), first.hire(&guard), first.fill(&port, buffer(20)), first.keep(buffer(3));
          first.receive({"you", buffer(4)}), first.send(buffer(5));
          Ports ports = std::move(first);
          ports.buffers([](const auto& b) { std::printf("%d ", *b); });
          ports.logged([](const auto& packet) { std::printf("%s%d ", packet.from.c_str(), *packet.body); });
          std::printf("%d %d %d %d", ports.held(&port), ports.onDuty(2), blank.val.number, ports.seal(nullptr).mark);
        }"#;
    for flags in ["", "--simple"] {
        scratch.ok(&format!("passmill ports.ds {flags} --c++ ports.h"));
        assert_eq!(run(&scratch, client), "20 us9 you4 me5 23 1 0 6");
    }
}
