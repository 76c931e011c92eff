//! The range that a number must lie in, and the refusal of one that does not.

use crate::digits::number_text;
use crate::error::{Error, ErrorKind, Result};
use crate::value::Value;

/// The least and the greatest number allowed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits(pub f64, pub f64);

impl Limits {
    pub const UNIT: Self = Self(0.0, 1.0);
    /// Every whole number that a double holds exactly.
    pub const COUNT: Self = Self(0.0, 9e15);

    pub fn allow(self, number: f64, whole: bool) -> bool {
        (self.0..=self.1).contains(&number) && !(whole && number.fract() != 0.0)
    }

    pub fn check(self, name: &str, number: f64) -> Result<()> {
        self.accept(&Value::Number(number), false, "", name).map(drop)
    }

    pub fn check_whole(self, name: &str, number: f64) -> Result<()> {
        self.accept(&Value::Number(number), true, "", name).map(drop)
    }

    /// Checks each number against its own limits, under its name after `prefix`.
    #[inline(never)]
    pub fn check_each(prefix: &str, numbers: &[(&str, f32, Self)]) -> Result<()> {
        numbers.iter().try_for_each(|&(name, number, limits)| {
            limits.accept(&Value::Number(number.into()), false, prefix, name).map(drop)
        })
    }

    #[inline(never)]
    pub(super) fn accept(self, value: &Value, whole: bool, prefix: &str, key: &str) -> Result<f64> {
        let kind = match *value {
            Value::Number(number) if self.allow(number, whole) => return Ok(number),
            Value::Number(_) => ErrorKind::Range,
            _ => ErrorKind::Type,
        };
        let sort = if whole { "a whole number from " } else { "a number from " };
        let allowed = [sort, &number_text(self.0), " to ", &number_text(self.1)].concat();
        Err(Error::must_be(kind, &[prefix, key].concat(), &allowed, value).within(list_of(key)))
    }
}

/// The key of the list, if `key` stands for its items.
pub(super) fn list_of(key: &str) -> &str {
    key.strip_suffix("[]").unwrap_or(key)
}
