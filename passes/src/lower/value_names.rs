//! What to call a variable that holds a value, after what the value is made from.

use heck::ToSnakeCase;
use passmill_ir::low::*;
use passmill_ir::{BinOp, BitOp, packed_type, type_of};

/// A longer name says less than the expression does.
const LONGEST: usize = 24;

pub fn name_for(value: Expr) -> String {
    let general = match value.view() {
        _ if type_of(value) == bool_type() => "holds",
        Length(_) => "length",
        Binary(BinOp::Add, ..) | Unwrapped(BinOp::Add, ..) => "sum",
        Binary(BinOp::Mul, ..) | Unwrapped(BinOp::Mul, ..) => "product",
        _ => "value",
    };
    described(value).filter(|name| name.len() <= LONGEST).unwrap_or_else(|| general.into())
}

fn described(value: Expr) -> Option<String> {
    Some(match value.view() {
        Convert(_, ty) if ty == packed_type() => "key".into(),
        GetField(_, field) => field.as_str().into(),
        GetPart(whole, at) => format!("{}{at}", noun(whole)?),
        HashOf(_) => "hash".into(),
        Length(whole) => format!("{}_length", noun(whole)?),
        Element(whole, _) => {
            noun(whole)?.strip_suffix('s').filter(|one| one.len() > 2).unwrap_or("element").into()
        }
        // `slot_of` gives a slot, and `count_at` a count.
        Invoke(name, ..) | CallExtern(name, ..) => {
            let name = name.as_str().to_snake_case();
            let gives = name.split("_of").next().and_then(|head| head.split("_at").next());
            gives.filter(|noun| *noun != "find").unwrap_or("found").to_owned()
        }
        Cond(_, yes, no) => described(no).or_else(|| described(yes))?,
        Widen(a) | Convert(a, _) | Contents(a) => described(a)?,
        Binary(op, a, b) | Unwrapped(op, a, b) => match (op, b.view()) {
            (BinOp::Sub, Int(1)) => "last".into(),
            (BinOp::Add, Int(1)) => format!("next_{}", noun(a)?),
            (BinOp::Add, _) => format!("{}_plus_{}", noun(a)?, noun(b)?),
            (BinOp::Sub, _) => format!("{}_minus_{}", noun(a)?, noun(b)?),
            (BinOp::Mul, _) => format!("scaled_{}", noun(a)?),
            _ => return None,
        },
        Bits(BitOp::And, a, _) => format!("masked_{}", noun(a)?),
        Bits(BitOp::ShiftLeft | BitOp::ShiftRight, a, _) => format!("shifted_{}", noun(a)?),
        _ => return None,
    })
}

/// An operand in one word or a few.
fn noun(operand: Expr) -> Option<String> {
    match operand.view() {
        Var(name, _) | StateVar(name, _) | FieldOf(_, name, _) => Some(name.as_str().into()),
        Widen(a) => noun(a),
        GetField(..) | Length(_) | Invoke(..) => described(operand),
        _ => None,
    }
}
