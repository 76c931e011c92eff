//! What the engines need beyond a seeded generator.

use crate::scene::Reader;
use crate::value::Value;
use oorandom::Rand32;

/// A whole number below `count`.
#[inline(never)]
pub(crate) fn pick(random: &mut Rand32, count: usize) -> usize {
    ((u64::from(random.rand_u32()) * count as u64) >> 32) as usize
}

#[inline(never)]
pub(crate) fn shuffle(items: &mut [u32], random: &mut Rand32) {
    for index in 1..items.len() {
        items.swap(index, pick(random, index + 1));
    }
}

pub(crate) fn save(random: &Rand32, state: &mut Value) {
    state.set_array("random", &[random.state().0]);
}

#[inline(never)]
pub(crate) fn restore(random: &mut Rand32, state: &mut Reader) {
    let mut position = [0];
    state.array_into("random", &mut position);
    *random = Rand32::from_state((position[0], random.state().1));
}
