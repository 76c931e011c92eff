//! Runs the simple rule over the list, from a table of its decisions.

use super::grid::{BLOCKED, DRAIN, WATER};
use super::options::Options;
use super::particles::Particles;
use super::rule::{FALLING, FREE_FALL, LEFTWARD, MAY_SPREAD, MOVED, PICKS_RIGHT, RIGHTWARD, decide};
use crate::simd::splat_16;
use oorandom::Rand32;
use wide::{i16x8, u8x16, u16x8, u32x4};

/// A case has four bits of a state, then three each of the pixels below, to the left and to the right.
const CASES: usize = 1 << 13;
/// Particles are moved in batches of this many, and a batch is searched only if one of them met a drain.
const BATCH: usize = 256;

/// [`decide`], worked out for one grid. A processor cannot guess a coin toss, so a table is quicker than branches.
pub(super) struct RuleTable {
    /// For each case: the step to the next place times 256, plus the next state.
    decisions: Vec<i32>,
    stride: usize,
    /// The chance of spreading, out of 2¹⁵, less one.
    spread: i16,
}

impl RuleTable {
    #[inline(never)]
    pub fn new(stride: usize, options: &Options) -> Self {
        let decision = |case: usize| {
            let is_free = |shift: usize| (case >> shift) as u8 & BLOCKED == 0;
            let state = decide([is_free(6), is_free(3), is_free(0)], (case >> 9) as u8, options.rule.try_other_side);
            let has = |bits: u8| i32::from(state & bits != 0);
            let step = has(FALLING) * stride as i32 + has(RIGHTWARD) - has(LEFTWARD);
            step << 8 | i32::from(state)
        };
        let spread = ((options.rule.spread * 32_768.0 + 0.5) as i32 - 1) as i16;
        Self { decisions: (0..CASES).map(decision).collect(), stride, spread }
    }

    /// Visits the particles from the index `first` on, in list order and in place. Says whether any of them fell.
    #[inline(never)]
    pub fn tick(&self, particles: &mut Particles, first: usize) -> bool {
        let Particles { grid, places, states, random, draining, .. } = particles;
        assert!(grid.stride == self.stride);
        self.draw_chances(&mut states[first..], random);
        let batches = places[first..].chunks_mut(BATCH).zip(states[first..].chunks_mut(BATCH));
        for (start, (places, states)) in (first as u32..).step_by(BATCH).zip(batches) {
            let mut met = false;
            Mover::move_batch(self, &mut grid.pixels, places, states, &mut met);
            if met {
                let drained = (start..).zip(&*places).filter(|&(_, &place)| grid.pixels[place as usize] & DRAIN != 0);
                draining.extend(drained.map(|(index, _)| index));
            }
        }
        let (words, rest) = states[first..].as_chunks();
        words.iter().any(|word| u64::from_le_bytes(*word) & u64::from_le_bytes([FALLING; 8]) != 0)
            || rest.iter().any(|state| state & FALLING != 0)
    }

    /// Tosses each particle's two coins with 16 bits of one of eight xorshift generators, which are seeded afresh each tick.
    #[inline(never)]
    fn draw_chances(&self, states: &mut [u8], random: &mut Rand32) {
        let [mut low, mut high]: [u32x4; 2] = bytemuck::cast([(); 8].map(|()| random.rand_u32() | 1 << 31));
        let (spread, right) = (splat_16(self.spread), splat_16(PICKS_RIGHT.into()));
        let may_spread = splat_16(MAY_SPREAD.into());
        let (whole, rest) = states.as_chunks_mut::<16>();
        let mut last = [0; 16];
        last[..rest.len()].copy_from_slice(rest);
        for sixteen in whole.iter_mut().chain([&mut last]) {
            (low, high) = (xorshift(low), xorshift(high));
            let tosses = |noise: u32x4| {
                let chance: i16x8 = bytemuck::cast(bytemuck::cast::<_, u16x8>(noise) >> 1_u32);
                bytemuck::cast::<_, i16x8>(noise) << 2_u32 & right | !chance.simd_gt(spread) & may_spread
            };
            let tosses = u8x16::narrow_i16x8(tosses(low), tosses(high));
            *sixteen = (u8x16::new(*sixteen) & const { u8x16::splat(!(PICKS_RIGHT | MAY_SPREAD)) } | tosses).to_array();
        }
        let count = rest.len();
        rest.copy_from_slice(&last[..count]);
    }
}

/// Moves particles with one bounds check each, where a check for each pixel would cost a tenth of the tick.
struct Mover<'a> {
    /// From a [`RuleTable`] of this `stride`, so no step is under −1 or over `stride` + 1.
    decisions: &'a [i32],
    stride: usize,
    pixels: &'a mut [u8],
    /// The places from 1 to this have all those steps inside `pixels`.
    last: usize,
    /// Whether any has met a drain. It is kept in memory, to spare a register.
    met: &'a mut bool,
}

impl Mover<'_> {
    /// Sets `met` if any particle ends in a drain. It calls nothing, so that its variables stay in registers.
    #[inline(never)]
    fn move_batch(table: &RuleTable, pixels: &mut [u8], places: &mut [u32], states: &mut [u8], met: &mut bool) {
        let (decisions, stride) = (&table.decisions[..CASES], table.stride);
        let mut mover = Mover { decisions, stride, last: pixels[stride + 2..].len(), pixels, met };
        let (state_fours, last_states) = states[..places.len()].as_chunks_mut::<4>();
        let (place_fours, last_places) = places.as_chunks_mut::<4>();
        for (places, states) in place_fours.iter_mut().zip(state_fours) {
            mover.visit(&mut places[0], &mut states[0]);
            mover.visit(&mut places[1], &mut states[1]);
            mover.visit(&mut places[2], &mut states[2]);
            mover.visit(&mut places[3], &mut states[3]);
        }
        last_places.iter_mut().zip(last_states).for_each(|(place, state)| mover.visit(place, state));
    }

    #[inline(always)]
    fn visit(&mut self, place: &mut u32, state: &mut u8) {
        let (from, before) = (*place, *state);
        if (from as usize).wrapping_sub(1) >= self.last {
            return;
        }
        // SAFETY: the place is from 1 to `last`.
        unsafe {
            let own = self.pixels.as_mut_ptr().add(from as usize);
            let below = usize::from(before) * 8 + usize::from(*own.add(self.stride));
            let case = (below * 8 + usize::from(*own.sub(1))) * 8 + usize::from(*own.add(1));
            let decision = self.decisions[case % CASES];
            *own &= !WATER;
            *state = before & !MOVED | decision as u8;
            *place = from.wrapping_add_signed(decision >> 8);
            let mut to = own.offset(decision as isize >> 8);
            if *to != 0 {
                if *to & BLOCKED != 0 {
                    // There is no room to spread, so it only falls.
                    (to, *place, *state) =
                        (own.add(self.stride), from + self.stride as u32, before & !MOVED | FREE_FALL);
                }
                if *to != 0 {
                    *self.met = true;
                    *to |= WATER;
                    return;
                }
            }
            *to = WATER;
        }
    }
}

#[inline(always)]
fn xorshift(mut noise: u32x4) -> u32x4 {
    noise ^= noise << 13_u32;
    noise ^= noise >> 17_u32;
    noise ^ noise << 5_u32
}

#[cfg(test)]
mod scalar_reference;
