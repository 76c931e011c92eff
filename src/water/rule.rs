//! The simple rule: fall, or else slide. It computes no pressure.

use super::grid::{BLOCKED, DRAIN, Grid, WALL, WATER};
use super::options::Options;
use super::particles::Particles;
use oorandom::Rand32;
use wide::{i16x8, u8x16, u16x8, u32x4};

/// The bits of a state that count the ticks for which a particle has been falling, up to [`FREE_FALL`].
pub(super) const FALLING: u8 = 0b11;
pub(super) const FREE_FALL: u8 = 3;
pub(super) const LEFTWARD: u8 = 1 << 2;
pub(super) const RIGHTWARD: u8 = 1 << 3;
/// Stays set until the next frame, so that a flash in any of a frame's ticks is seen.
pub(super) const FLASH: u8 = 1 << 4;
/// The bits that count down the trail of a particle that has stopped, in steps of [`TRAIL_STEP`].
pub(super) const TRAIL: u8 = 0b111 << 5;
const TRAIL_STEP: u8 = 1 << 5;
const MOVED: u8 = FALLING | LEFTWARD | RIGHTWARD;

/// While a tick runs, the two sideways bits hold the particle's luck instead.
const PICKS_RIGHT: u8 = LEFTWARD;
const MAY_SPREAD: u8 = RIGHTWARD;

/// The rule: the bits of a particle's next state, which also say where it goes.
/// `free` is for the pixels below, to the left and to the right. A spread is still to be checked for room.
fn decide([below, left, right]: [bool; 3], state: u8, try_other_side: bool) -> u8 {
    let (falling, picks_right) = (state & FALLING, state & PICKS_RIGHT != 0);
    if below {
        let falling = (falling + 1).min(FREE_FALL);
        let spreads = falling == FREE_FALL && state & MAY_SPREAD != 0;
        return if spreads { falling | FLASH | if picks_right { RIGHTWARD } else { LEFTWARD } } else { falling };
    }
    let way = match (picks_right, left, right) {
        (true, _, true) => RIGHTWARD,
        (false, true, _) => LEFTWARD,
        (true, true, _) if try_other_side => LEFTWARD,
        (false, _, true) if try_other_side => RIGHTWARD,
        _ => 0,
    };
    if falling == FREE_FALL { way | FLASH } else { way }
}

/// A case has four bits of a state, then three each of the pixels below, to the left and to the right.
const CASES: usize = 1 << 13;
/// Particles are moved in batches of this many, and a batch is searched only if one of them met a drain.
const BATCH: usize = 256;

/// [`decide`], worked out for one grid. A processor cannot guess a coin toss, so a table is quicker than branches.
pub(super) struct Rule {
    /// For each case: the step to the next place times 256, plus the next state.
    decisions: Vec<i32>,
    stride: usize,
    /// The chance of spreading, out of 2¹⁵, less one.
    spread: i16,
}

impl Rule {
    #[inline(never)]
    pub fn new(stride: usize, options: &Options) -> Self {
        let decision = |case: usize| {
            let is_free = |shift: usize| (case >> shift) as u8 & BLOCKED == 0;
            let state = decide([is_free(6), is_free(3), is_free(0)], (case >> 9) as u8, options.try_other_side);
            let has = |bits: u8| i32::from(state & bits != 0);
            let step = has(FALLING) * stride as i32 + has(RIGHTWARD) - has(LEFTWARD);
            step << 8 | i32::from(state)
        };
        let spread = ((options.spread * 32_768.0 + 0.5) as i32 - 1) as i16;
        Self { decisions: (0..CASES).map(decision).collect(), stride, spread }
    }

    /// Visits the particles from the index `first` on, in list order and in place. Says whether any of them fell.
    #[inline(never)]
    pub fn tick(&self, particles: &mut Particles, first: usize) -> bool {
        let Particles { grid, places, states, random, draining, .. } = particles;
        assert!(grid.stride == self.stride);
        self.draw_lots(&mut states[first..], random);
        let batches = places[first..].chunks_mut(BATCH).zip(states[first..].chunks_mut(BATCH));
        for (start, (places, states)) in (first as u32..).step_by(BATCH).zip(batches) {
            if self.move_batch(&mut grid.pixels, places, states) {
                let drained = (start..).zip(&*places).filter(|&(_, &place)| grid.pixels[place as usize] & DRAIN != 0);
                draining.extend(drained.map(|(index, _)| index));
            }
        }
        let (words, rest) = states[first..].as_chunks();
        words.iter().any(|word| u64::from_le_bytes(*word) & u64::from_le_bytes([FALLING; 8]) != 0)
            || rest.iter().any(|state| state & FALLING != 0)
    }

    /// Sets each particle's luck from 16 bits of one of four xorshift generators, which are seeded afresh each tick.
    #[inline(never)]
    fn draw_lots(&self, states: &mut [u8], random: &mut Rand32) {
        let mut noise = u32x4::new([(); 4].map(|()| random.rand_u32() | 1 << 31));
        let (spread, right) = (i16x8::splat(self.spread), i16x8::splat(PICKS_RIGHT.into()));
        let may_spread = i16x8::splat(MAY_SPREAD.into());
        let (whole, rest) = states.as_chunks_mut::<16>();
        let mut last = [0; 16];
        last[..rest.len()].copy_from_slice(rest);
        for sixteen in whole.iter_mut().chain([&mut last]) {
            let (low, high) = (xorshift(noise), xorshift(xorshift(noise)));
            noise = high;
            let luck = |noise: u32x4| {
                let chance: i16x8 = bytemuck::cast(bytemuck::cast::<_, u16x8>(noise) >> 1_u32);
                bytemuck::cast::<_, i16x8>(noise) << 2_u32 & right | !chance.simd_gt(spread) & may_spread
            };
            let luck = u8x16::narrow_i16x8(luck(low), luck(high));
            *sixteen = (u8x16::new(*sixteen) & const { u8x16::splat(!(PICKS_RIGHT | MAY_SPREAD)) } | luck).to_array();
        }
        let count = rest.len();
        rest.copy_from_slice(&last[..count]);
    }

    /// Says whether any particle ended in a drain. It calls nothing, so that its variables stay in registers.
    #[inline(never)]
    fn move_batch(&self, pixels: &mut [u8], places: &mut [u32], states: &mut [u8]) -> bool {
        let mut mover = Mover { decisions: &self.decisions[..CASES], stride: self.stride, pixels, met: 0 };
        let (state_fours, last_states) = states[..places.len()].as_chunks_mut::<4>();
        let (place_fours, last_places) = places.as_chunks_mut::<4>();
        for (places, states) in place_fours.iter_mut().zip(state_fours) {
            mover.visit(&mut places[0], &mut states[0]);
            mover.visit(&mut places[1], &mut states[1]);
            mover.visit(&mut places[2], &mut states[2]);
            mover.visit(&mut places[3], &mut states[3]);
        }
        for (place, state) in last_places.iter_mut().zip(last_states) {
            mover.visit(place, state);
        }
        mover.met & DRAIN != 0
    }
}

struct Mover<'a> {
    decisions: &'a [i32],
    stride: usize,
    pixels: &'a mut [u8],
    /// What was in the pixels that particles went to, or-ed.
    met: u8,
}

impl Mover<'_> {
    #[inline(always)]
    fn visit(&mut self, place: &mut u32, state: &mut u8) {
        let (from, before) = (*place, *state);
        // SAFETY: a particle starts a tick inside the grid's ring, so its pixel and the eight around it exist, and a
        // step leads to one of those.
        unsafe {
            let own = self.pixels.as_mut_ptr().add(from as usize);
            let below = usize::from(before) * 8 + usize::from(*own.add(self.stride));
            let case = (below * 8 + usize::from(*own.sub(1))) * 8 + usize::from(*own.add(1));
            let decision = self.decisions[case % CASES];
            *own &= !WATER;
            *state = before & !MOVED | decision as u8;
            *place = from.wrapping_add_signed(decision >> 8);
            let mut to = own.offset(decision as isize >> 8);
            if *to == 0 {
                *to = WATER;
                return;
            }
            if *to & BLOCKED != 0 {
                // There is no room to spread, so it only falls.
                (to, *place, *state) = (own.add(self.stride), from + self.stride as u32, before & !MOVED | FREE_FALL);
            }
            self.met |= *to;
            *to |= WATER;
        }
    }
}

#[inline(always)]
fn xorshift(mut noise: u32x4) -> u32x4 {
    noise ^= noise << 13_u32;
    noise ^= noise >> 17_u32;
    noise ^ noise << 5_u32
}

/// Lights the trail of each particle that has just moved, and dims the others' by `steps`.
pub(super) fn leave_trails(states: &mut [u8], steps: u8) {
    for state in states {
        let dimmed = (*state & TRAIL).saturating_sub(steps.saturating_mul(TRAIL_STEP)) & TRAIL;
        *state = *state & !TRAIL | if *state & MOVED != 0 { TRAIL } else { dimmed };
    }
}

/// A row in which a particle can reach a lower pixel or a drain by sliding. Water with none has relaxed.
/// The search starts at the row `hint`, since the last answer is nearly always the next one too.
pub(super) fn restless_row(grid: &Grid, hint: usize) -> Option<usize> {
    let height = grid.size.height;
    (0..height).map(|offset| (hint + offset) % height).find(|&y| {
        let (row, below) = grid.pixels[(y + 1) * grid.stride..].split_at(grid.stride);
        let (mut has_water, mut has_exit) = (false, false);
        row.iter().zip(below).any(|(&pixel, &under)| {
            let is_open = pixel & WALL == 0;
            has_water = is_open && (has_water || pixel & WATER != 0);
            has_exit = is_open && (has_exit || under & BLOCKED == 0 || pixel == DRAIN);
            has_water && has_exit
        })
    })
}
