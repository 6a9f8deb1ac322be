//! The pipeline, from what the parser reads to the loops that passmill's own lowering takes.

mod a_normal_form;
mod convert_closures;
mod curry;
mod defunctionalize;
mod drop_unused;
mod infer;
mod inline_calls;
mod lift_lambdas;
mod remove_logic;
mod remove_unary;
mod remove_unpack;
mod rename;
mod resolve;
mod specialize_definitions;
mod specialize_lets;

use passmill_framework::Pipeline;
use passmill_ir::loops;

use crate::languages::sugar;

pub fn to_loops() -> Pipeline<sugar::Item, loops::Item> {
    resolve::resolve()
        .then(curry::curry())
        .then(remove_logic::remove_logic())
        .then(remove_unary::remove_unary())
        .then(remove_unpack::remove_unpack())
        .then(rename::rename())
        .then(infer::infer())
        .then(specialize_lets::specialize_lets())
        .then(specialize_definitions::specialize_definitions())
        .then(inline_calls::inline_calls().optional())
        .then(drop_unused::drop_unused().optional())
        .then(a_normal_form::a_normal_form())
        .then(convert_closures::convert_closures())
        .then(lift_lambdas::lift_lambdas())
        .then(defunctionalize::defunctionalize())
}
