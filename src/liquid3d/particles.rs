//! The liquid's particles, in groups of four.

use super::layout::Layout;
use super::vector::Vec3x4;
use crate::simd::LANES;
use glam::Vec3;
use wide::f32x4;

/// In a full cell.
pub(super) const PER_CELL: f32 = 4.0;
/// In heights per second, along any axis. It bounds the steps that a second can take.
pub(super) const TOP_SPEED: f32 = 16.0;

/// The point with that number in a sequence that fills a cube from −0.5 to 0.5 evenly (Roberts's R3).
pub(super) fn quasirandom_offset(number: u32) -> Vec3 {
    Vec3::from([0xd1b5_4a33_u32, 0xabc9_8389, 0x8cb9_2ba7].map(|step| number.wrapping_mul(step) as i32 as f32))
        / 4_294_967_296.0
}

/// In heights and seconds.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Particle {
    pub position: Vec3,
    pub velocity: Vec3,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    pub position: Vec3x4,
    pub velocity: Vec3x4,
}

#[derive(Default)]
pub(super) struct Particles {
    /// The spare lanes of the last hold anything finite.
    pub groups: Vec<Group>,
    count: usize,
    /// For sorting.
    spare: Vec<Group>,
    starts: Vec<u32>,
}

impl Particles {
    pub fn count(&self) -> usize {
        self.count
    }

    /// A mask of the lanes of a group that hold particles.
    #[inline(always)]
    pub fn present(&self, group: usize) -> f32x4 {
        LANES.simd_lt(f32x4::splat((self.count as i32 - 4 * group as i32) as f32))
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Particle {
        let group = &self.groups[index / 4];
        Particle { position: group.position.get(index % 4), velocity: group.velocity.get(index % 4) }
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, particle: Particle) {
        put(&mut self.groups, index, particle);
    }

    pub fn iter(&self) -> impl Iterator<Item = Particle> {
        (0..self.count).map(|index| self.get(index))
    }

    #[inline(never)]
    pub fn push(&mut self, position: Vec3, velocity: Vec3) {
        self.count += 1;
        self.groups.resize(self.count.div_ceil(4), Group::default());
        self.set(self.count - 1, Particle { position, velocity: velocity.clamp_length_max(TOP_SPEED) });
    }

    pub fn truncate(&mut self, count: usize) {
        self.count = self.count.min(count);
        self.groups.truncate(self.count.div_ceil(4));
    }

    /// Lets `keep` change or remove each particle within a box. Gives how many went.
    #[inline(never)]
    pub fn revise(&mut self, [low, high]: [Vec3; 2], keep: &mut dyn FnMut(&mut Particle) -> bool) -> usize {
        let (before, low, high) = (self.count, Vec3x4::splat(low), Vec3x4::splat(high));
        for group in (0..self.groups.len()).rev() {
            let position = self.groups[group].position;
            let within = (position - low).min(high - position).least().simd_ge(f32x4::ZERO);
            let mut lanes = (within & self.present(group)).to_bitmask();
            while lanes != 0 {
                let index = 4 * group + lanes.ilog2() as usize;
                lanes ^= 1 << lanes.ilog2();
                let mut particle = self.get(index);
                if !keep(&mut particle) {
                    self.count -= 1;
                    particle = self.get(self.count);
                }
                self.set(index, particle);
            }
        }
        self.truncate(self.count);
        before - self.count
    }

    /// Puts them in the order of their cells, so that neighbours share the cache.
    #[inline(never)]
    pub fn sort(&mut self, layout: &Layout) {
        self.starts.clear();
        self.starts.resize(layout.length, 0);
        self.spare.resize(self.groups.len(), Group::default());
        let (locator, last) = (layout.locator(None), layout.length as u32 - 1);
        for is_moving in [false, true] {
            for (number, group) in self.groups.iter().enumerate() {
                let cells = locator.locate(group.position).0.to_array();
                for (lane, cell) in cells.into_iter().enumerate().take(self.count - 4 * number) {
                    let start = &mut self.starts[cell.min(last) as usize];
                    if is_moving {
                        let particle =
                            Particle { position: group.position.get(lane), velocity: group.velocity.get(lane) };
                        put(&mut self.spare, *start as usize, particle);
                    }
                    *start += 1;
                }
            }
            if !is_moving {
                self.starts.iter_mut().fold(0, |total, start| total + std::mem::replace(start, total));
            }
        }
        std::mem::swap(&mut self.groups, &mut self.spare);
    }
}

#[inline(always)]
fn put(groups: &mut [Group], index: usize, Particle { position, velocity }: Particle) {
    let group = &mut groups[index / 4];
    group.position.set(index % 4, position);
    group.velocity.set(index % 4, velocity);
}
