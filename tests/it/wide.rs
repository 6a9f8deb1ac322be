//! Lowering builds no more than a wide record, or many types, call for.

use itertools::Itertools;
use passmill::workbench::Workbench;
use passmill::{Compiler, Settings, Source};

/// How many times as many nodes a pass builds for a spec that is twice as large.
fn growth(pass: &str, spec: fn(usize) -> String) -> f64 {
    let [small, large] = [24, 48].map(|size| {
        let mut settings = Settings::default();
        settings.options.no_checks = true;
        let mut compiler = Compiler::new(settings);
        let mut passes = compiler.passes(None).unwrap();
        passes.truncate(passes.iter().position(|own| own.name == pass).unwrap() + 1);
        compiler.run(&Source::new("wide.ds", &spec(size)), &passes).unwrap();
        compiler.runner().session().statistics().last().unwrap().built
    });
    large as f64 / small as f64
}

#[test]
fn moves_are_found_in_one_walk() {
    let spec = |size| {
        let fields = (0..size).map(|at| format!("f{at} : Bag<Int>")).join(", ");
        format!(
            "Wide: type Row = {{ {fields} }} state rows : Bag<Row> op add(r : Row) rows.add(r); op drop(r : Row) rows.remove(r);
            query copies(x : Row) len [r | r <- rows, r == x]"
        )
    };
    assert!(growth("move-last-uses", spec) < 2.5);
}

#[test]
fn a_type_is_named_once_however_many_others_hold_it() {
    let spec = |size| {
        let fields = (0..size).map(|at| format!("f{at} : Part{at}")).join(", ");
        let types =
            (0..size).map(|at| format!("type Part{at} = {{ p{at} : Int }} type Pair{at} = (Row, Part{at})"));
        format!("Wide: type Row = {{ {fields} }} {} query one() 1", types.format(" "))
    };
    assert!(growth("name-types", spec) < 2.5);
}
