//! Takes optionals that are records, whose values are read only under tests, and leaves the target's own.
//!
//! ```text
//! o.present ? o.value : 0       =>   is_some(o) ? o! : 0
//! { present : true, value : 3 } =>   some(3)
//! ```

use passmill_framework::pass;
use passmill_ir::lowering::scalar_ops::{self, *};
use passmill_ir::{is_optional_flag, type_of};

pass! {
    /// Makes each optional the target's own.
    pub fn native_optionals: scalar_ops {
        RecordType([FieldType(flag, _), FieldType(_, held)]) if is_optional_flag(flag) => option_type(held),
        MakeRecord([FieldValue(flag, test), FieldValue(_, value)]) if is_optional_flag(flag) => made(test, value),
        GetField(optional, field) if let OptionType(_) = type_of(optional).view() => {
            if is_optional_flag(field) { is_present(optional) } else { contents(optional) }
        }
    }
}

fn made(test: Expr, value: Expr) -> Expr {
    match (test.view(), value.view()) {
        (_, Cond(same, value, _)) if same == test => made(test, value),
        (IsPresent(optional), Contents(same)) if same == optional => optional,
        _ => cond(test, filled(value), zero(option_type(type_of(value)))),
    }
}
