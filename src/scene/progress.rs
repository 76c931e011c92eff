//! What changes about an object as its scene runs: a gate opens, a tap falls behind, a fill empties.

use super::{Limits, Reader};
use crate::error::ErrorKind;
use crate::value::Value;

const MOST_STACKED: f64 = 16_777_216.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    /// Whether a gate is open, a wall erases, or a source or a drain is turned on.
    pub on: bool,
    /// Whether a gate is yet to open by itself, a fill to relax, or a pool to be poured.
    pub pending: bool,
    /// A gate's age in seconds, the particles that a source owes, or those still stacked on a fill's point.
    pub tally: f64,
    /// What opens a gate by itself.
    opens_after: Option<f32>,
    opens_when_relaxed: bool,
}

impl Progress {
    /// Reads the flag that turns an object on.
    pub fn read_switch(reader: &mut Reader, key: &'static str, default: bool) -> Self {
        Self { on: reader.flag(key, default), ..Self::default() }
    }

    /// `can_relax` in an engine whose fluid comes to rest.
    #[inline(never)]
    pub fn read_gate(reader: &mut Reader, can_relax: bool) -> Self {
        let (on, opens_after) = (reader.flag("open", false), reader.optional_number("opensAfter", Limits(0.0, 1e6)));
        let opens_when_relaxed = can_relax && reader.flag("opensWhenRelaxed", false);
        let pending = !on && (opens_after.is_some() || opens_when_relaxed);
        Self { on, pending, tally: 0.0, opens_after, opens_when_relaxed }
    }

    /// Also gives the ticks that the fill wants run in the place of one.
    #[inline(never)]
    pub fn read_fill(reader: &mut Reader) -> (Self, u32) {
        let tally = reader.integer("count", 10_000, Limits(0.0, MOST_STACKED)).into();
        (Self { pending: true, tally, ..Self::default() }, reader.integer("fastForward", 1, Limits(1.0, 1000.0)))
    }

    /// Goes on from where the same object had got to, but for what `patch` states afresh.
    #[inline(never)]
    pub fn inherit(&mut self, old: Self, patch: &Value) {
        let states = |keys: &[&str]| keys.iter().any(|key| patch.get(key).is_some());
        let is_switched = states(&["open", "on", "erase"]);
        if !is_switched {
            self.on = old.on;
        }
        if states(&["opensAfter", "opensWhenRelaxed"]) {
            self.pending = !self.on && (self.opens_after.is_some() || self.opens_when_relaxed);
        } else if !states(&["count"]) {
            (self.pending, self.tally) = (old.pending && !(is_switched && self.on), old.tally);
        }
    }

    /// Opens or shuts a gate, which then no longer opens by itself.
    pub fn press(&mut self) {
        (self.on, self.pending) = (!self.on, false);
    }

    pub fn has_timer(&self) -> bool {
        self.pending && self.opens_after.is_some()
    }

    /// Ages a gate, and says whether that opened it.
    pub fn run_timer(&mut self, seconds: f64) -> bool {
        let Some(delay) = self.opens_after.filter(|_| self.pending) else { return false };
        self.tally += seconds;
        self.open_if(self.tally as f32 >= delay)
    }

    /// Tells a gate that the water has relaxed, and says whether that opened it.
    pub fn relax(&mut self) -> bool {
        self.open_if(self.pending && self.opens_when_relaxed)
    }

    fn open_if(&mut self, is_due: bool) -> bool {
        if is_due {
            (self.on, self.pending) = (true, false);
        }
        is_due
    }

    #[inline(never)]
    pub fn save_all(state: &mut Value, objects: &mut dyn Iterator<Item = &Self>) {
        let mut numbers = Vec::new();
        for progress in objects {
            numbers.extend_from_slice(&[progress.on.into(), progress.pending.into(), progress.tally]);
        }
        state.set_array::<f64>("progress", &numbers);
    }

    #[inline(never)]
    pub fn restore_all(state: &mut Reader, objects: &mut dyn Iterator<Item = &mut Self>) {
        let mut rest = state.bytes("progress");
        for progress in objects {
            let saved = rest.split_off(..24).map(bytemuck::pod_read_unaligned::<[f64; 3]>);
            let Some([on, pending, tally]) = saved.filter(|[.., tally]| (0.0..=MOST_STACKED).contains(tally)) else {
                return state.reject(ErrorKind::Range, "progress", "what the objects could have reached");
            };
            (progress.on, progress.pending, progress.tally) = (on != 0.0, pending != 0.0, tally);
        }
    }
}
