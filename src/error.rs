//! Refusals of bad input.

use crate::value::Value;
use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// What was wrong with an input. JavaScript sees a `TypeError` or a `RangeError`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value of the wrong sort, or a key that is unknown or missing.
    Type,
    /// A value of the right sort that is not allowed.
    Range,
}

/// A refused input. The call that returned it changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Refusal>);

/// Boxed, so that a result is one word, which takes far less wasm to pass on.
#[derive(Clone, Debug, PartialEq)]
struct Refusal {
    kind: ErrorKind,
    message: String,
    path: Vec<Value>,
}

/// A path holds only keys and indices, and so no NaN.
impl Eq for Refusal {}

/// With commas between them. `join` would add 700 bytes to each download.
pub(crate) fn listed(names: &[&str]) -> String {
    names
        .iter()
        .fold(String::new(), |list, name| [list.as_str(), if list.is_empty() { "" } else { ", " }, name].concat())
}

impl Error {
    /// Takes the message in pieces, which costs far less wasm at each call than `format!` does.
    #[inline(never)]
    pub(crate) fn new(kind: ErrorKind, pieces: &[&str]) -> Self {
        Self(Box::new(Refusal { kind, message: pieces.concat(), path: Vec::new() }))
    }

    pub(crate) fn of_type(pieces: &[&str]) -> Self {
        Self::new(ErrorKind::Type, pieces)
    }

    pub(crate) fn of_range(pieces: &[&str]) -> Self {
        Self::new(ErrorKind::Range, pieces)
    }

    /// "`name` must be `allowed`, but is `found`".
    #[inline(never)]
    pub(crate) fn must_be(kind: ErrorKind, name: &str, allowed: &str, found: &Value) -> Self {
        Self::new(kind, &[name, " must be ", allowed, ", but is ", &found.summary()])
    }

    /// Refuses a name that is not among `known`, and suggests the nearest.
    #[inline(never)]
    pub(crate) fn unknown(kind: ErrorKind, what: &str, name: &str, known: &[&str]) -> Self {
        let hint = nearest(name, known).map_or(String::new(), |near| [" Did you mean \"", near, "\"?"].concat());
        let name = Value::from(name).summary();
        Self::new(kind, &["unknown ", what, " ", &name, ".", &hint, " Allowed: ", &listed(known)])
    }

    /// Notes that the fault lies under a key.
    #[inline(never)]
    pub(crate) fn within(mut self, key: &str) -> Self {
        self.0.path.insert(0, key.into());
        self
    }

    pub(crate) fn within_item(mut self, index: usize) -> Self {
        self.0.path.insert(0, Value::Number(index as f64));
        self
    }

    /// The keys and indices that lead to the fault, from the top of the scene or of the splat.
    pub fn path(&self) -> &[Value] {
        &self.0.path
    }

    /// Which sort of mistake it was.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Names the key, the value and what is allowed.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

/// The known name that `name` is most likely a slip for, if any is close.
pub(crate) fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = &name.as_bytes()[..name.len().min(64)];
    let scored = known.iter().map(|&candidate| (edit_distance(name, candidate.as_bytes()), candidate));
    let (distance, candidate) = scored.min_by_key(|&(distance, _)| distance)?;
    (distance <= candidate.len().div_ceil(2)).then_some(candidate)
}

fn edit_distance(first: &[u8], second: &[u8]) -> usize {
    let mut row: Vec<usize> = (0..=second.len()).collect();
    for letter in first {
        let mut diagonal = row[0];
        row[0] += 1;
        for (column, other) in second.iter().enumerate() {
            let replaced = diagonal + usize::from(!letter.eq_ignore_ascii_case(other));
            diagonal = row[column + 1];
            row[column + 1] = replaced.min(diagonal + 1).min(row[column] + 1);
        }
    }
    row[second.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_close_name_is_suggested() {
        let known = ["vorticity", "viscosity", "x"];
        assert_eq!(nearest("vorticty", &known), Some("vorticity"));
        assert_eq!(nearest("VISCOSITY", &known), Some("viscosity"));
        assert_eq!(nearest("banana", &known), None);
    }
}
