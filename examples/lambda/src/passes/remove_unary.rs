//! `-a` becomes `0 - a`.

use passmill_framework::pass;
use passmill_ir::BinOp;

use crate::languages::binary;
use crate::languages::curried;

pass! {
    /// Writes `not` and `-` with other forms.
    pub fn remove_unary: curried -> binary {
        Not(a) => if_(a, truth(false), truth(true)),
        Neg(a) => prim(BinOp::Sub, num(0), a),
    }
}
