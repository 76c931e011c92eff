//! The simple rule: fall, or else slide. It computes no pressure.

use super::grid::{BLOCKED, DRAIN, Grid, WALL, WATER};
use super::options::Options;
use super::particles::Particles;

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

#[derive(Clone, Copy)]
struct Rule {
    stride: usize,
    /// The chance of spreading, out of 2³¹.
    spread: u32,
    try_other_side: bool,
}

impl Rule {
    /// A particle's next place and state. The top bit of `chance` picks a side, and the rest whether to spread.
    #[inline(always)]
    fn apply(self, is_free: impl Fn(usize) -> bool, place: usize, state: u8, chance: u32) -> (usize, u8) {
        let (falling, kept) = (state & FALLING, state & !MOVED);
        let (picked_right, below) = (chance >> 31 == 1, place + self.stride);
        if is_free(below) {
            let falling = falling + u8::from(falling < FREE_FALL);
            if chance & (u32::MAX >> 1) < self.spread && falling == FREE_FALL {
                let (beside, way) = if picked_right { (below + 1, RIGHTWARD) } else { (below - 1, LEFTWARD) };
                if is_free(beside) {
                    return (beside, kept | FREE_FALL | way | FLASH);
                }
            }
            return (below, kept | falling);
        }
        let landed = if falling == FREE_FALL { FLASH } else { 0 };
        // No branch here: the processor cannot guess a coin toss.
        let (left_free, right_free) = (is_free(place - 1), is_free(place + 1));
        let right = right_free & (picked_right | (self.try_other_side & !left_free));
        let left = left_free & (!picked_right | (self.try_other_side & !right_free));
        let way = (u8::from(right) * RIGHTWARD) | (u8::from(left) * LEFTWARD);
        (place + usize::from(right) - usize::from(left), kept | way | landed)
    }
}

/// Visits the particles from the index `first` on, in list order and in place. Says whether any of them fell.
#[inline(never)]
pub(super) fn tick(particles: &mut Particles, first: usize, options: &Options) -> bool {
    let spread = (f64::from(options.spread) * f64::from(1_u32 << 31)) as u32;
    let rule = Rule { stride: particles.grid.stride, spread, try_other_side: options.try_other_side };
    let (pixels, count) = (&mut particles.grid.pixels[..], particles.places.len());
    let (places, states) = (&mut particles.places[..count], &mut particles.states[..count]);
    let mut chance = particles.random.rand_u32();
    let (mut index, mut all_states) = (first, 0);
    while index < count {
        // The inner loop calls nothing, so that its variables stay in registers.
        while index < count {
            // A short generator, seeded afresh each tick, costs a fraction of the main one.
            chance = chance.wrapping_mul(0x2c92_77b5).wrapping_add(0xac56_4b05);
            let from = places[index] as usize;
            let (to, state) = rule.apply(|place| pixels[place] & BLOCKED == 0, from, states[index], chance);
            (places[index], states[index]) = (to as u32, state);
            all_states |= state;
            pixels[from] &= !WATER;
            pixels[to] |= WATER;
            if pixels[to] & DRAIN != 0 {
                break;
            }
            index += 1;
        }
        if index < count {
            particles.draining.push(index as u32);
            index += 1;
        }
    }
    all_states & FALLING != 0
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
