use std::{fmt, str::FromStr};

use bigdecimal::{BigDecimal, ToPrimitive};

use crate::ValueError;

/// Bounds both digits and exponent, so that `1e999999999` cannot exhaust memory when printed.
const MAX_DIGITS: usize = 4096;

/// An exact decimal of any size, or an infinity.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(Magnitude);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Magnitude {
    NegativeInfinity,
    Finite(Box<BigDecimal>),
    Infinity,
}

impl Number {
    /// Takes a float for the shortest decimal that names it, as Terraform's state files do.
    pub fn from_f64(float: f64) -> Result<Self, ValueError> {
        match float {
            f64::INFINITY => Ok(Self(Magnitude::Infinity)),
            f64::NEG_INFINITY => Ok(Self(Magnitude::NegativeInfinity)),
            _ => float.to_string().parse(),
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        match &self.0 {
            Magnitude::Finite(decimal) if decimal.is_integer() => decimal.to_i64(),
            _ => None,
        }
    }

    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        self.to_string().parse().unwrap_or(f64::NAN)
    }

    pub fn is_finite(&self) -> bool {
        matches!(self.0, Magnitude::Finite(_))
    }

    fn finite(decimal: BigDecimal) -> Self {
        Self(Magnitude::Finite(Box::new(decimal.normalized())))
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self::finite(integer.into())
    }
}

impl From<u64> for Number {
    fn from(integer: u64) -> Self {
        Self::finite(integer.into())
    }
}

impl FromStr for Number {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let too_long = || ValueError::new(format!("a number may have at most {MAX_DIGITS} digits"));
        if text.len() > 2 * MAX_DIGITS {
            return Err(too_long());
        }
        let decimal =
            BigDecimal::from_str(text).map_err(|_| ValueError::new("expected a number"))?;
        if decimal.digits().saturating_add(decimal.fractional_digit_count().unsigned_abs())
            > MAX_DIGITS as u64
        {
            return Err(too_long());
        }
        Ok(Self::finite(decimal))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Magnitude::NegativeInfinity => f.write_str("-inf"),
            Magnitude::Finite(decimal) => decimal.write_plain_string(f),
            Magnitude::Infinity => f.write_str("inf"),
        }
    }
}
