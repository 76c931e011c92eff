//! Reads a map key by key. The code that reads a key is the one place that states its default and its range.

use super::limits::{Limits, list_of};
use super::{POSITION, VELOCITY};
use crate::color::{COLOR_FORMS, Color};
use crate::digits::count_text;
use crate::error::{Error, ErrorKind, Result, listed, nearest};
use crate::value::Value;

const MAX_COLORS: usize = 64;
const MAX_POINTS: usize = 4096;

/// Every getter answers, with a default if it must, and [`Reader::finish`] reports the first fault.
/// A key whose value is `null` counts as absent.
pub(crate) struct Reader<'a> {
    /// The map's name and a dot.
    prefix: String,
    map: &'a Value,
    known: Vec<&'static str>,
    fault: Option<Error>,
    /// The key whose absence is the first fault.
    missing: Option<&'static str>,
    descriptions: Option<Value>,
    /// What the next key means.
    about: &'static str,
}

impl<'a> Reader<'a> {
    #[inline(never)]
    pub fn new(name: &str, map: &'a Value) -> Self {
        let fault = (!matches!(map, Value::Map(_))).then(|| Error::must_be(ErrorKind::Type, name, "an object", map));
        Self {
            prefix: [name, "."].concat(),
            map,
            known: Vec::new(),
            fault,
            missing: None,
            descriptions: None,
            about: "",
        }
    }

    /// Maps each key that `read` asks of the map `stated` to its type, default and range.
    pub fn describe(stated: &Value, read: &dyn Fn(&mut Reader)) -> Value {
        let mut reader = Reader::new("", stated);
        reader.descriptions = Some(Value::EMPTY_MAP);
        read(&mut reader);
        reader.descriptions.unwrap_or_default()
    }

    /// Says what the next key means, for the schema and the types. The wasm has no use for that.
    #[inline(always)]
    pub fn about(&mut self, meaning: &'static str) -> &mut Self {
        if cfg!(not(plash_exports)) {
            self.about = meaning;
        }
        self
    }

    /// Adds to a key's description what only the schema needs.
    #[inline(always)]
    fn annotate(&mut self, key: &str, name: &str, value: impl FnOnce() -> Value) {
        if cfg!(not(plash_exports))
            && let Some(Value::Map(descriptions)) = &mut self.descriptions
            && let Some((_, description)) = descriptions.iter_mut().find(|(known, _)| known == key)
        {
            description.set(name, value());
        }
    }

    fn note_length(&mut self, key: &str, fewest: usize, most: usize) {
        self.annotate(key, "minItems", || Value::Number(fewest as f64));
        self.annotate(key, "maxItems", || Value::Number(most as f64));
    }

    /// Reports the first fault, or else a key that nothing asked for.
    #[inline(never)]
    pub fn finish(self) -> Result<()> {
        let mut unknown =
            self.map.entries().iter().map(|(key, _)| key.as_str()).filter(|key| !self.known.contains(key));
        // A misspelt key explains a missing one.
        let stray = match (&self.fault, self.missing) {
            (None, _) => unknown.next(),
            (_, Some(missing)) => unknown.find(|key| missing.len() > 1 && nearest(key, &[missing]).is_some()),
            _ => None,
        };
        let Some(key) = stray else { return self.fault.map_or(Ok(()), Err) };
        let what = ["key in ", self.prefix.strip_suffix('.').unwrap_or_default(), ":"].concat();
        Err(Error::unknown(ErrorKind::Type, &what, key, &self.known).within(key))
    }

    /// Whether there has been no fault so far.
    pub fn is_sound(&self) -> bool {
        self.fault.is_none()
    }

    #[inline(never)]
    fn fail(&mut self, key: &str, fault: Error) {
        self.fault.get_or_insert(fault.within(list_of(key)));
    }

    /// The full name of a key, for messages.
    fn name_of(&self, key: &str) -> String {
        [&self.prefix, key].concat()
    }

    /// Fails with "`key` must be `allowed`, but is" whatever it is.
    #[inline(never)]
    pub fn reject(&mut self, kind: ErrorKind, key: &'static str, allowed: &str) {
        let (name, found) = (self.name_of(key), self.value(key));
        self.annotate(key, "required", || Value::Bool(found.is_none()));
        if self.fault.is_none() && found.is_none() {
            self.missing = Some(key);
        }
        let missing = || Error::of_type(&[&name, " is missing: it must be ", allowed]);
        self.fail(key, found.map_or_else(missing, |found| Error::must_be(kind, &name, allowed, found)));
    }

    /// A value of a sort that has no default and no range.
    pub fn noted(&mut self, key: &'static str, sort: &str) -> Option<&'a Value> {
        self.note(key, sort, Value::Null, None, &[]);
        self.value(key)
    }

    #[inline(never)]
    pub fn value(&mut self, key: &'static str) -> Option<&'a Value> {
        if !self.known.contains(&key) {
            self.known.push(key);
        }
        self.map.get(key).filter(|value| !matches!(value, Value::Null))
    }

    #[inline(never)]
    fn note(&mut self, key: &str, sort: &str, default: Value, limits: Option<Limits>, choices: &[&str]) {
        let Some(descriptions) = &mut self.descriptions else { return };
        let mut description = Value::EMPTY_MAP;
        description.set("type", sort.into());
        description.set("default", default);
        if let Some(Limits(min, max)) = limits {
            description.set_number("min", min);
            description.set_number("max", max);
        }
        if !choices.is_empty() {
            description.set("choices", Value::List(choices.iter().map(|&choice| choice.into()).collect()));
        }
        descriptions.set(key, description);
        let about = std::mem::take(&mut self.about);
        self.annotate(key, "about", || if about.is_empty() { Value::Null } else { about.into() });
    }

    fn accept(&mut self, key: &str, value: &Value, limits: Limits, whole: bool) -> f64 {
        limits.accept(value, whole, &self.prefix, key).unwrap_or_else(|fault| {
            self.fault.get_or_insert(fault);
            limits.0
        })
    }

    #[inline(never)]
    fn any_number(&mut self, key: &'static str, default: Option<f64>, limits: Limits, whole: bool) -> Option<f64> {
        let sort = if whole { "integer" } else { "number" };
        self.note(key, sort, default.map_or(Value::Null, Value::Number), Some(limits), &[]);
        self.value(key).map(|value| self.accept(key, value, limits, whole)).or(default)
    }

    #[inline(never)]
    pub fn number(&mut self, key: &'static str, default: f32, limits: Limits) -> f32 {
        // Lists 0.1 as 0.1 and not as the nearest f32.
        let listed = (f64::from(default) * 1e6).round_ties_even() / 1e6;
        let listed = if listed as f32 == default { listed } else { default.into() };
        self.any_number(key, Some(listed), limits, false).unwrap_or_default() as f32
    }

    #[inline(never)]
    pub fn optional_number(&mut self, key: &'static str, limits: Limits) -> Option<f32> {
        self.any_number(key, None, limits, false).map(|number| number as f32)
    }

    pub fn optional_double(&mut self, key: &'static str, limits: Limits) -> Option<f64> {
        self.any_number(key, None, limits, false)
    }

    /// In full precision, as saved state needs.
    #[inline(never)]
    pub fn required_double(&mut self, key: &'static str, limits: Limits) -> f64 {
        self.any_number(key, None, limits, false).unwrap_or_else(|| {
            self.reject(ErrorKind::Type, key, "a number");
            limits.0
        })
    }

    pub fn required_number(&mut self, key: &'static str, limits: Limits) -> f32 {
        self.required_double(key, limits) as f32
    }

    #[inline(never)]
    pub fn integer(&mut self, key: &'static str, default: u32, limits: Limits) -> u32 {
        self.any_number(key, Some(default.into()), limits, true).unwrap_or_default() as u32
    }

    #[inline(never)]
    pub fn optional_integer(&mut self, key: &'static str, limits: Limits) -> Option<u32> {
        self.any_number(key, None, limits, true).map(|number| number as u32)
    }

    /// The keys `vx` and `vy`. With one of them, the other is 0.
    #[inline(never)]
    pub fn velocity(&mut self) -> Option<[f32; 2]> {
        let [vx, vy] = ["vx", "vy"].map(|key| self.about("In heights per second.").optional_number(key, VELOCITY));
        vx.or(vy).map(|_| [vx.unwrap_or(0.0), vy.unwrap_or(0.0)])
    }

    /// The key `duration` of a source.
    pub fn duration(&mut self) -> Option<f32> {
        self.about("Seconds for which it pours, from when it was added.").optional_number("duration", Limits(0.0, 1e6))
    }

    /// A list of as many numbers as `default` has.
    #[inline(never)]
    pub fn numbers(&mut self, key: &'static str, default: &[f32], limits: Limits, whole: bool) -> Vec<f32> {
        let listed = Value::List(default.iter().map(|&number| Value::Number(number.into())).collect());
        self.note(key, if whole { "integers" } else { "numbers" }, listed, Some(limits), &[]);
        self.note_length(key, default.len(), default.len());
        match self.value(key) {
            Some(value) => self.numbers_in(key, value, default.len(), limits, whole),
            None => default.to_vec(),
        }
    }

    /// A list of two numbers, which has no default.
    pub fn pair(&mut self, key: &'static str, limits: Limits) -> Option<[f32; 2]> {
        self.note(key, "numbers", Value::Null, Some(limits), &[]);
        self.note_length(key, 2, 2);
        self.value(key).map(|value| self.numbers_in(key, value, 2, limits, false)).map(|pair| [pair[0], pair[1]])
    }

    /// One share of a whole, or a list of up to `most` that add up to no more than it. Empty when absent.
    pub fn shares(&mut self, key: &'static str, most: usize) -> Vec<f32> {
        self.note(key, "shares", Value::Null, Some(Limits::UNIT), &[]);
        self.note_length(key, 1, most);
        let items = match self.value(key) {
            Some(Value::List(items)) => items,
            other => other.map_or(&[][..], std::slice::from_ref),
        };
        let shares: Vec<_> = items.iter().map(|item| self.accept(key, item, Limits::UNIT, false) as f32).collect();
        if self.value(key).is_some() && !(1..=most).contains(&shares.len()) {
            self.reject(ErrorKind::Range, key, &["a number, or a list of 1 to ", &count_text(most)].concat());
        } else if shares.iter().sum::<f32>() > 1.0 + 1e-4 {
            self.reject(ErrorKind::Range, key, "numbers that add up to 1 or less");
        }
        shares
    }

    /// The key `points`: a list of [x, y].
    pub fn points(&mut self, fewest: usize) -> Vec<[f32; 2]> {
        self.about("Each is [x, y].").note("points", "points", Value::Null, Some(POSITION), &[]);
        self.note_length("points", fewest, MAX_POINTS);
        let items = self.list("points", MAX_POINTS);
        if items.len() < fewest {
            self.reject(ErrorKind::Range, "points", &["a list of ", &count_text(fewest), " or more [x, y]"].concat());
            return vec![[0.0; 2]; fewest];
        }
        let points = items.iter().map(|item| self.numbers_in("points[]", item, 2, POSITION, false));
        points.map(|pair| [pair[0], pair[1]]).collect()
    }

    /// `count` numbers from `value`, which lies at or under `key`.
    #[inline(never)]
    fn numbers_in(&mut self, key: &str, value: &Value, count: usize, limits: Limits, whole: bool) -> Vec<f32> {
        match value {
            Value::List(items) if items.len() == count => {
                items.iter().map(|item| self.accept(key, item, limits, whole) as f32).collect()
            }
            _ => {
                let allowed = ["a list of ", &count_text(count), " numbers"].concat();
                self.fail(key, Error::must_be(ErrorKind::Type, &self.name_of(key), &allowed, value));
                vec![limits.0 as f32; count]
            }
        }
    }

    #[inline(never)]
    pub fn flag(&mut self, key: &'static str, default: bool) -> bool {
        self.note(key, "boolean", Value::Bool(default), None, &[]);
        match self.value(key) {
            Some(Value::Bool(flag)) => return *flag,
            Some(_) => self.reject(ErrorKind::Type, key, "true or false"),
            None => {}
        }
        default
    }

    #[inline(never)]
    pub fn text(&mut self, key: &'static str) -> Option<&'a str> {
        let text = self.noted(key, "text")?.text();
        if text.is_none() {
            self.reject(ErrorKind::Type, key, "text");
        }
        text
    }

    /// An index into `choices`. The first is the default.
    #[inline(never)]
    pub fn choice(&mut self, key: &'static str, choices: &[&str]) -> usize {
        self.note(key, "choice", choices[0].into(), None, choices);
        if self.value(key).is_none() { 0 } else { self.chosen(key, choices) }
    }

    pub fn required_choice(&mut self, key: &'static str, choices: &[&str]) -> usize {
        self.note(key, "choice", Value::Null, None, choices);
        self.chosen(key, choices)
    }

    #[inline(never)]
    fn chosen(&mut self, key: &'static str, choices: &[&str]) -> usize {
        let text = self.value(key).and_then(Value::text);
        choices.iter().position(|&choice| Some(choice) == text).unwrap_or_else(|| {
            match text {
                Some(text) => self.fail(key, Error::unknown(ErrorKind::Range, &self.name_of(key), text, choices)),
                None => self.reject(ErrorKind::Type, key, &["one of ", &listed(choices)].concat()),
            }
            0
        })
    }

    fn color_in(&mut self, key: &str, value: &Value) -> Color {
        value.text().and_then(Color::parse).unwrap_or_else(|| {
            let kind = if value.text().is_some() { ErrorKind::Range } else { ErrorKind::Type };
            self.fail(key, Error::must_be(kind, &self.name_of(key), COLOR_FORMS, value));
            Color::TRANSPARENT
        })
    }

    #[inline(never)]
    pub fn optional_color(&mut self, key: &'static str) -> Option<Color> {
        self.noted(key, "color").map(|value| self.color_in(key, value))
    }

    #[inline(never)]
    pub fn color(&mut self, key: &'static str, default: Color) -> Color {
        self.note(key, "color", default.to_value(), None, &[]);
        self.value(key).map_or(default, |value| self.color_in(key, value))
    }

    #[inline(never)]
    pub fn colors(&mut self, key: &'static str, default: &[Color]) -> Vec<Color> {
        self.note(key, "colors", Value::List(default.iter().map(|color| color.to_value()).collect()), None, &[]);
        self.note_length(key, 1, MAX_COLORS);
        match self.value(key) {
            Some(Value::List(items)) if (1..=MAX_COLORS).contains(&items.len()) => {
                return items.iter().map(|item| self.color_in(key, item)).collect();
            }
            Some(other) => {
                let kind = if matches!(other, Value::List(_)) { ErrorKind::Range } else { ErrorKind::Type };
                self.reject(kind, key, "a list of 1 to 64 colours");
            }
            None => {}
        }
        default.to_vec()
    }

    /// Empty when absent.
    #[inline(never)]
    pub fn list(&mut self, key: &'static str, longest: usize) -> &'a [Value] {
        let kind = match self.value(key) {
            Some(Value::List(items)) if items.len() <= longest => return items,
            Some(Value::List(_)) => ErrorKind::Range,
            Some(_) => ErrorKind::Type,
            None => return &[],
        };
        self.reject(kind, key, &["a list of at most ", &count_text(longest)].concat());
        &[]
    }
}
