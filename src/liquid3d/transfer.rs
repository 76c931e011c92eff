//! From the particles to the faces of the grid and back, with trilinear weights.

use super::layout::{Layout, Locator};
use super::particles::{PER_CELL, Particles};
use super::vector::Vec3x4;
use crate::simd::{Gather, each_lane, shifted};
use wide::{f32x4, u32x4};

/// Writes how full each face across `axis` is, and the mean velocity of the particles there. `sums` is left as zeros.
#[inline(never)]
pub(super) fn particles_to_grid(
    layout: &Layout,
    particles: &Particles,
    axis: usize,
    sums: &mut [f32x4],
    [mass, velocity]: [&mut [f32]; 2],
) {
    splat(layout, particles, axis, sums);
    let (run, nothing) = (layout.whole(), std::hint::black_box(f32x4::ZERO));
    let sums = &mut sums[run.start..].as_chunks_mut::<4>().0[..run.count];
    let (masses, velocities, mut carried) = (run.of_mut(mass), run.of_mut(velocity), [f32x4::ZERO; 2]);
    for index in 0..run.count {
        let [own_mass, own_momentum, next_mass, next_momentum] = f32x4::transpose(sums[index]);
        sums[index] = [nothing, nothing, nothing, nothing];
        let total = own_mass + shifted(carried[0], next_mass);
        velocities[index] = ((own_momentum + shifted(carried[1], next_momentum)) / (total + 1e-9)).to_array();
        masses[index] = (total * (1.0 / PER_CELL)).to_array();
        carried = [next_mass, next_momentum];
    }
    // Half of what a pane's face weighs lies beyond the pane.
    let across = layout.cells[axis] * layout.strides[axis];
    layout.each_on_pane(axis, |face| (mass[face], mass[face + across]) = (2.0 * mass[face], 2.0 * mass[face + across]));
}

/// Each of `sums` holds the mass and the momentum for its own face and for the next along x, so a particle is four additions.
#[inline(never)]
fn splat(layout: &Layout, particles: &Particles, axis: usize, sums: &mut [f32x4]) {
    let (locator, [_, layer, row]) = (layout.locator(Some(axis)), layout.strides);
    let last = u32x4::splat(sums[layer + row + 1..].len() as u32);
    for (number, group) in particles.groups.iter().enumerate() {
        let (nodes, share) = locator.locate(group.position);
        let (present, speed) = (particles.present(number), group.velocity[axis]);
        let (own, next) = ((f32x4::ONE - share.x) & present, share.x & present);
        let pairs = f32x4::transpose([own, own * speed, next, next * speed]);
        let (nodes, down, away) = (nodes.min(last).to_array(), share.y.to_array(), share.z.to_array());
        each_lane!(lane => {
            let (lower, away) = (pairs[lane] * down[lane], f32x4::splat(away[lane]));
            let (upper, node) = (pairs[lane] - lower, nodes[lane] as usize);
            let (upper_far, lower_far) = (upper * away, lower * away);
            // SAFETY: a node is at most `last`, which leaves room for a layer and a row beyond it.
            unsafe {
                *sums.get_unchecked_mut(node) += upper - upper_far;
                *sums.get_unchecked_mut(node + row) += upper_far;
                *sums.get_unchecked_mut(node + layer) += lower - lower_far;
                *sums.get_unchecked_mut(node + layer + row) += lower_far;
            }
        });
    }
}

/// Reads the faces across one axis, each of which holds two values side by side.
pub(super) struct FaceReader<'a> {
    locator: Locator,
    faces: Gather<'a, [f32; 2]>,
    layer: u32x4,
}

impl<'a> FaceReader<'a> {
    #[inline(always)]
    pub fn new(layout: &Layout, axis: usize, faces: &'a [[f32; 2]]) -> Self {
        let (locator, layer) = (layout.locator(Some(axis)), u32x4::splat(layout.strides[1] as u32));
        Self { locator, faces: Gather::new(faces, layout.strides[2]), layer }
    }

    #[inline(always)]
    pub fn at(&self, point: Vec3x4) -> [f32x4; 2] {
        let (nodes, share) = self.locator.locate(point);
        let (uppers, lowers) = (self.faces.clamp(nodes), self.faces.clamp(nodes + self.layer));
        let (down, away, mut pairs) = (share.y.to_array(), share.z.to_array(), [f32x4::ZERO; 4]);
        each_lane!(lane => {
            let (faces, upper, lower) = (&self.faces, uppers[lane], lowers[lane]);
            // SAFETY: the places are from this gather.
            let [near, far, low_near, low_far]: [f32x4; 4] = unsafe {
                [faces.read::<0, _>(upper), faces.read::<1, _>(upper), faces.read::<0, _>(lower), faces.read::<1, _>(lower)]
            };
            let down = f32x4::splat(down[lane]);
            let (near, far) = (near + (low_near - near) * down, far + (low_far - far) * down);
            pairs[lane] = near + (far - near) * away[lane];
        });
        let [first, second, next_first, next_second] = f32x4::transpose(pairs);
        [first + (next_first - first) * share.x, second + (next_second - second) * share.x]
    }
}
