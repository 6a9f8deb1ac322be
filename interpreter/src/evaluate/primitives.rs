//! Functions of Strings and numbers.

use passmill_ir::any::double_type;
use passmill_ir::{Kind, NumberFunction, Primitive};

use super::Value::{self, *};
use super::fault::undefined;
use super::operators::negate;
use super::{Outcome, Rules};

pub(super) fn primitive(primitive: Primitive, operands: &[Value], rules: Rules) -> Outcome<Value> {
    let text = |text: String| Str(text.into());
    Ok(match (primitive, operands) {
        (Primitive::Concat, [Str(a), Str(b)])
            if rules == Rules::Checked && a.len() + b.len() > LONGEST_CHECKED =>
        {
            return Err(super::Cause::OutOfFuel.into());
        }
        (Primitive::Concat, [Str(a), Str(b)]) => text(format!("{a}{b}")),
        (Primitive::Length, [Str(a)]) => Int(a.chars().count() as i32),
        (Primitive::Substring, [_, Int(from), Int(to)]) if rules.is_target() && (*from < 0 || from > to) => {
            return undefined("slices a String between bounds that cross");
        }
        (Primitive::Substring, [Str(a), Int(from), Int(to)]) => {
            text(a.chars().take(*to.max(&0) as usize).skip(*from.max(&0) as usize).collect())
        }
        (Primitive::StartsWith, [Str(a), Str(b)]) => Bool(a.starts_with(&**b)),
        (Primitive::EndsWith, [Str(a), Str(b)]) => Bool(a.ends_with(&**b)),
        (Primitive::Contains, [Str(a), Str(b)]) => Bool(a.contains(&**b)),
        (Primitive::AsciiLower, [Str(a)]) => text(a.to_ascii_lowercase()),
        (Primitive::CodePoints, [Str(a)]) => {
            Value::collection(Kind::List, a.chars().map(|c| Int(c as i32)).collect())
        }
        (Primitive::Character, [Int(code)]) => match char::from_u32(code.cast_unsigned()) {
            Some(character) => text(character.into()),
            None => return undefined("makes a String of no code point"),
        },
        (Primitive::AfterPrefix, [Str(a)]) => {
            let mut kept = a.trim_end_matches(char::MAX).to_owned();
            let next = kept.pop().and_then(|last| (last..=char::MAX).nth(1));
            kept.extend(next);
            text(kept)
        }
        (Primitive::DoubleOfLong, [Long(n)]) => Double(*n as f64),
        (Primitive::DoubleOfFloat, [Float(x)]) => Value::of_double((*x).into()),
        (Primitive::FloatOfDouble, [Double(x)]) => Value::of_float(*x as f32),
        (Primitive::FloatOfLong, [Long(n)]) => Float(*n as f32),
        (Primitive::LongOfDouble, [Double(x)])
            if rules.is_target() && !(i64::MIN as f64..i64::MAX as f64).contains(x) =>
        {
            return undefined("converts a Double that is out of range");
        }
        (Primitive::LongOfDouble, [Double(x)]) => Long(*x as i64),
        (Primitive::IntOfDouble, [Double(x)]) => Int(*x as i32),
        (Primitive::IntOfLong, [Long(n)]) => Int(*n as i32),
        _ => Value::tuple(operands.to_vec()).is_not(&format!("what {primitive:?} takes")),
    })
}

/// The checks run code that nobody asked to run, and a few doublings would fill the memory.
const LONGEST_CHECKED: usize = 10_000;

pub(super) fn on_numbers(function: NumberFunction, operands: &[Value]) -> Value {
    match (function, operands) {
        (NumberFunction::Abs, [x]) => x.clone().max(negate(x.clone())),
        (NumberFunction::Min, [a, b]) => if b < a { b } else { a }.clone(),
        (NumberFunction::Max, [a, b]) => if b > a { b } else { a }.clone(),
        _ => Value::optional(average(operands[0].elements()).map(Value::of_double), double_type()),
    }
}

fn average(numbers: &[Value]) -> Option<f64> {
    let (mut whole, mut floating) = (0_i64, 0.0);
    for number in numbers {
        match *number {
            Int(n) => whole = whole.wrapping_add(n.into()),
            Long(n) => whole = whole.wrapping_add(n),
            Float(x) => floating += f64::from(x),
            Double(x) => floating += x,
            _ => number.is_not("a number"),
        }
    }
    (!numbers.is_empty()).then(|| (whole as f64 + floating) / numbers.len() as f64)
}
