//! A sum of Floats that has no rounding error.

use num_bigint::{BigInt, Sign};

/// The least positive Float is two to this power.
const UNIT: i32 = -149;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Exact {
    units: BigInt,
    infinities: i64,
    negative_infinities: i64,
    nans: i64,
}

impl Exact {
    pub fn add(&mut self, term: f32, times: i64) {
        match term {
            f32::INFINITY => self.infinities += times,
            f32::NEG_INFINITY => self.negative_infinities += times,
            _ if term.is_nan() => self.nans += times,
            _ => {
                let (exponent, fraction) =
                    (term.to_bits() >> 23 & 0xff, i64::from(term.to_bits() & 0x7f_ffff));
                let mantissa = if exponent == 0 { fraction } else { fraction | 1 << 23 };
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

    /// The nearest Float.
    pub fn rounded(&self) -> f32 {
        match (self.nans > 0, self.infinities > 0, self.negative_infinities > 0) {
            (true, ..) | (_, true, true) => return f32::NAN,
            (_, true, _) => return f32::INFINITY,
            (.., true) => return f32::NEG_INFINITY,
            _ => {}
        }
        // The bits that a double lacks leave a mark in its last, so that rounding twice does no harm.
        let dropped = self.units.bits().saturating_sub(f64::MANTISSA_DIGITS.into());
        let inexact = self.units.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        let kept =
            (self.units.magnitude() >> dropped).iter_u64_digits().next().unwrap_or(0) | u64::from(inexact);
        let magnitude = (kept as f64 * 2f64.powi(dropped as i32 + UNIT)) as f32;
        if self.units.sign() == Sign::Minus { -magnitude } else { magnitude }
    }
}
