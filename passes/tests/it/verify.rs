//! The verifier refuses each kind of ill-formed program. That it accepts the rest, random specs show.

use passmill_framework::{Branch, Lang as _, List, Name, without_smart_constructors};
use passmill_ir::loops::*;
use passmill_ir::verify::verify;
use passmill_ir::{Access, BinOp, Distribution, Effect, Kind, Sign};

#[test]
fn each_fault_is_named() {
    let [f, x, y, t, n] = ["f", "x", "y", "t", "n"].map(Name::new);
    let (given, give) = (var(x, int_type()), |value| return_(Some(value)));
    let verdict = |body: Stmt| {
        let method = function(
            f,
            "".into(),
            Access::Public,
            Effect::Writes,
            [param(x, int_type())],
            returns(int_type()),
            body,
        );
        let counts = table(t, "".into(), [int_type()], Distribution::Unknown, [total(n, long_type())]);
        verify(Lang::LANGUAGE, List::from([counts, state(y, bool_type()), method]).raw())
    };
    assert_eq!(verdict(declare(y, given, block([assign(var(y, int_type()), int(1)), give(given)]))), Ok(()));
    let faults = without_smart_constructors(|| {
        [
            (block([bind(y, given, block([])), give(var(y, int_type()))]), "not in scope: (Var y"),
            (bind(y, long(1), give(var(y, int_type()))), "LongType was expected, but IntType found"),
            (give(state_var(y, int_type())), "BoolType was expected"),
            (give(state_var(x, int_type())), "`x` is not declared"),
            (give(binary(BinOp::Add, long(1), given)), "IntType was expected, but LongType found: (Binary"),
            (give(negate(get_field(given, y))), "there is no such field"),
            (give(invoke(f, [], int_type())), "the number of operands is wrong"),
            (give(long(1)), "IntType was expected, but LongType found: (Return"),
            (yield_(given), "the function's output is (Returns IntType)"),
            (for_each(y, given, give(var(y, int_type()))), "a collection was expected"),
            (assign(given, int(1)), "this cannot be assigned"),
            (if_(state_var(y, bool_type()), break_(), block([])), "a `Break` is in no loop"),
            (labelled(x, exit(y)), "an `Exit` is outside its label"),
            (update(t, [given], [adjust(n, Sign::Plus, given)]), "LongType was expected"),
            (
                give(length(members(cell(t, n, [given]), collection_type(Kind::Bag, int_type())))),
                "cannot be read in this way",
            ),
        ]
    });
    for (body, fault) in faults {
        let found = verdict(body).unwrap_err();
        assert!(found.starts_with("in `f`, ") && found.contains(fault), "{found}");
    }
}
