//! What each back end writes for a small spec that has a keyed table.

use passmill::{Compiler, Source};

const STOCK: &str = "Stock:
    state items : Bag<(Int, Int)>
    /** How much there is of one kind. */
    query total(kind : Int) sum [item.1 | item <- items, item.0 == kind]
    op add(kind : Int, amount : Int) items.add((kind, amount));";

#[test]
fn each_back_end_writes_what_is_recorded() {
    let (mut compiler, spec) = (Compiler::default(), Source::new("stock.ds", STOCK));
    for backend in passmill::backends::registry().iter() {
        insta::assert_snapshot!(backend.name, compiler.compile(&spec, backend.name).unwrap().text, STOCK);
    }
}
