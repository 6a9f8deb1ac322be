//! A sum of Floats or Doubles that has no rounding error.

use num_bigint::{BigInt, BigUint, Sign};

/// The least positive Double is two to this power.
const UNIT: i32 = -1074;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Exact {
    units: BigInt,
    infinities: i64,
    negative_infinities: i64,
    nans: i64,
}

impl Exact {
    pub fn add(&mut self, term: f64, times: i64) {
        match term {
            f64::INFINITY => self.infinities += times,
            f64::NEG_INFINITY => self.negative_infinities += times,
            _ if term.is_nan() => self.nans += times,
            _ => {
                let (exponent, fraction) =
                    (term.to_bits() >> 52 & 0x7ff, (term.to_bits() & ((1 << 52) - 1)) as i64);
                let mantissa = if exponent == 0 { fraction } else { fraction | 1 << 52 };
                self.units +=
                    BigInt::from(mantissa * term.signum() as i64 * times) << exponent.saturating_sub(1);
            }
        }
    }

    pub fn merge(&mut self, other: &Exact) {
        self.units += &other.units;
        self.infinities += other.infinities;
        self.negative_infinities += other.negative_infinities;
        self.nans += other.nans;
    }

    /// The nearest number with so many binary digits. A tie goes to the even one.
    pub fn rounded(&self, digits: u32) -> f64 {
        match (self.nans > 0, self.infinities > 0, self.negative_infinities > 0) {
            (true, ..) | (_, true, true) => return f64::NAN,
            (_, true, _) => return f64::INFINITY,
            (.., true) => return f64::NEG_INFINITY,
            _ => {}
        }
        let (magnitude, dropped) = (self.units.magnitude(), self.units.bits().saturating_sub(digits.into()));
        let kept = magnitude >> dropped;
        let (rest, unit) = ((magnitude - (&kept << dropped)) << 1_u8, BigUint::from(1_u8) << dropped);
        let rounds_up = rest > unit || rest == unit && kept.bit(0);
        let kept = kept.iter_u64_digits().next().unwrap_or(0) + u64::from(rounds_up);
        // In two steps, since the power alone may be out of range.
        let power = dropped as i32 + UNIT;
        let magnitude = kept as f64 * 2f64.powi(power / 2) * 2f64.powi(power - power / 2);
        if self.units.sign() == Sign::Minus { -magnitude } else { magnitude }
    }
}
