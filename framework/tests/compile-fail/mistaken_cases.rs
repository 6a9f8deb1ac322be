#[path = "../it/arithmetic.rs"]
mod arithmetic;

use arithmetic::{plain, sugar};
use passmill_framework::{pass, rewrite};

pass! {
    fn undocumented: plain { Num(n) => plain::num(n) }
}

fn main() {
    let tree = sugar::num(1);
    rewrite!(tree, sugar { Nmu(n) => sugar::num(n) });
    rewrite!(tree, sugar { Add(a) => a });
    rewrite!(tree, sugar { after Neg(e) => e });
    rewrite!(tree, sugar { Num(n) => sugar::neg(n) });
    rewrite!(tree, sugar -> plain { Neg(_) => sugar::num(0) });
}
