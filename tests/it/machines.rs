//! C++ and LLVM IR give the same answers whatever the compiler, its flags and the machine.

use crate::support::Scratch;

const BEAMS: &str = r#"Beams:
    handletype Beam = { width : Float, height : Float, extra : Float }
    extern moment(w : Float, h : Float) : Float =
        cxx : "static_cast<float>({w}) * {w} - {h} * {h}", ll : "fadd float {w}, {h}"
    state beams : Set<Beam>
    query load(b : Beam) b.val.width * b.val.height + b.val.extra
    query twist(b : Beam) moment(b.val.width * b.val.extra, b.val.height)
    query third(x : Float, y : Float) (x + y) / 3f - x
    query lighter(most : Float) len [b | b <- beams, load(b) < most]
    query straighter(most : Float) len [b | b <- beams, twist(b) < most]
    op put(b : Beam) beams.add(b);
    op take(b : Beam) beams.remove(b);
    op widen(b : Beam, width : Float) b.val.width = width;"#;

/// The client's own product meets the class's sum, once that is inlined. `stored` rounds as a Float does.
const BEAMS_CLIENT: &str = r#"
    #include <cstdio>
    #include "beams.h"
    static float stored(float x) { volatile float kept = x; return kept; }
    int main() {
      static BEAM all[300];
      unsigned seed = 7;
      auto any = [&] { return stored(static_cast<float>((seed = seed * 69069 + 1) >> 16) * 0.0137f); };
      MAKE;
      int wrong = 0;
      for (auto& b : all) b.val = {any(), any(), any()}, CALL(put, &b);
      for (auto& b : all) {
        CALL(widen, &b, any());
        float w = b.val.width, h = b.val.height, x = b.val.extra, wx = stored(w * x), wh = stored(w * h);
        wrong += CALL(load, &b) != stored(wh + x);
        wrong += CALL(twist, &b) != stored(MOMENT(wx, h));
        wrong += CALL(third, w * h, x) != stored(stored(stored(wh + x) / stored(3)) - wh);
      }
      for (auto& b : all) CALL(take, &b);
      std::printf("%d %d %d", wrong, CALL(lighter, 1e30f), CALL(straighter, 1e30f));
    }"#;

#[test]
fn cxx_rounds_each_operation_on_floats() {
    let scratch = Scratch::new();
    scratch.write("beams.ds", BEAMS);
    let api = "#define BEAM Beams::Beam\n#define MAKE Beams beams\n#define CALL(f, ...) beams.f(__VA_ARGS__)
        #define MOMENT(w, h) stored(w * w) - stored(h * h)";
    scratch.write("main.cpp", format!("{api}{BEAMS_CLIENT}"));
    scratch.ok("passmill beams.ds --c++ beams.h");
    for compiler in ["g++ -O3 -flto", "clang++ -O2"] {
        let flags = "-std=c++17 -Wall -Wextra -Werror -march=native";
        assert_eq!(scratch.ok(&format!("{compiler} {flags} main.cpp && ./a.out")), "0 0 0", "{compiler}");
    }
    // These fuse an extern's own text, and no macro tells of them. They must do so in one way.
    let flags = "-O2 -ffp-contract=fast -freciprocal-math -fassociative-math -fno-signed-zeros -march=native";
    scratch.write("main.cpp", format!("{api}{}", BEAMS_CLIENT.replace("wrong += CALL(twist", "// ")));
    let outcome = scratch.sh(&format!("clang++ -std=c++17 {flags} main.cpp && ./a.out"));
    assert_eq!(outcome.stdout, "0 0 0", "{outcome:?}");
}

#[test]
fn llvm_rounds_each_operation_on_floats() {
    let scratch = Scratch::new();
    scratch.write("beams.ds", BEAMS);
    let api = "#define BEAM Beams_Beam\n#define MAKE Beams *beams = Beams_new()
        #define CALL(f, ...) Beams_##f(beams, __VA_ARGS__)\n#define MOMENT(w, h) w + h";
    scratch.write("main.cpp", format!("{api}{BEAMS_CLIENT}"));
    scratch.ok("passmill beams.ds --output-ll beams.ll");
    let flags = "-O2 -march=native -ffp-contract=fast -Wno-override-module";
    assert_eq!(scratch.ok(&format!("clang++ {flags} main.cpp beams.ll && ./a.out")), "0 0 0");
    for machine in ["aarch64-linux-gnu", "x86_64-linux-gnu -mattr=+fma"] {
        let code = scratch.ok(&format!("llc -O2 -fp-contract=fast -mtriple={machine} beams.ll -o -"));
        assert!(!code.contains("fmadd") && (code.contains("fmul") || code.contains("vmulss")), "{machine}");
    }
}

#[test]
fn fast_math_stops_only_a_header_that_computes_with_floats() {
    let scratch = Scratch::new();
    let prices = "Prices: state prices : List<Float>  op add(p : Float) prices.add(p);  query each() prices";
    scratch.write("kept.ds", prices);
    scratch.write("ordered.ds", format!("{prices}  query below(p : Float) len [q | q <- prices, q < p]"));
    scratch.write("kept.cpp", "#include \"kept.h\"");
    scratch.write("ordered.cpp", "#include \"ordered.h\"");
    scratch.ok("passmill kept.ds --c++ kept.h && passmill ordered.ds --simple --c++ ordered.h");
    scratch.ok("g++ -std=c++17 -Ofast -fsyntax-only kept.cpp");
    for compiler in ["g++ -Ofast", "g++ -ffinite-math-only", "g++ -freciprocal-math", "clang++ -ffast-math"] {
        scratch.fails(&format!("{compiler} -std=c++17 -E ordered.cpp"), 1, "-fno-fast-math");
        scratch.ok(&format!("{compiler} -fno-fast-math -std=c++17 -E ordered.cpp"));
    }
}

/// `opt` runs before anything has named the machine, and writes the size of a record into the code.
#[test]
fn opt_lays_out_a_record_as_c_does() {
    let scratch = Scratch::new();
    scratch.write(
        "meters.ds",
        "Meters: type Reading = { meter : Int, total : Long }  state readings : List<Reading>
        query history() readings  query last() (readings[len readings - 1], readings)
        op note(r : Reading) readings.add(r);",
    );
    scratch.write(
        "main.c",
        r#"#include <stdio.h>
        #include "meters.h"
        static void show(void *out, const Meters_Reading *r) { fprintf(out, "%d:%lld ", r->meter, (long long)r->total); }
        int main(void) {
          Meters_Reading first[] = {{1, 5000000000}, {2, 6000000000}, {3, 7000000000}};
          Meters *meters = Meters_from_state(&(Meters_list_of_Reading){first, 3, 0});
          for (int i = 4; i < 7; i++) Meters_note(meters, &(Meters_Reading){i, i * 3000000000LL});
          Meters_history(meters, show, stdout);
          Meters_free(meters);
        }"#,
    );
    scratch.ok("passmill meters.ds --output-ll meters.ll && opt -O2 meters.ll -o meters.bc");
    scratch.ok("llc -relocation-model=pic -filetype=obj meters.bc && clang main.c meters.o");
    assert_eq!(
        scratch.ok("valgrind -q --error-exitcode=1 ./a.out"),
        "1:5000000000 2:6000000000 3:7000000000 4:12000000000 5:15000000000 6:18000000000 "
    );
}
