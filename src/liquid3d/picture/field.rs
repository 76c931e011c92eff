//! The particles as a smooth density, on a grid finer than the liquid's own. The surface is drawn where it passes `ISO`.

use crate::liquid3d::boundary::take_room;
use crate::liquid3d::layout::{Layout, Run, cells_for};
use crate::liquid3d::particles::Particles;
use crate::liquid3d::tank::Tank;
use crate::simd::{each_lane, load};
use wide::{f32x4, u32x4};

/// Voxels to a cell, along each axis.
const FINENESS: f32 = 1.5;
/// Well under a half, so that thin sheets are drawn. The mesh is then drawn in by as much as that has swollen it.
pub(super) const ISO: f32 = 0.27;
/// In voxels: how far outside a flat surface the density is `ISO`, and the reach of a bell as wide as the blur.
pub(super) const SWELLING: f32 = 0.68;
const BLUR_REACH: f32 = 2.42;
/// The density goes on into a solid as far as the blur has this much room.
const LEAST_ROOM: f32 = 0.15;

#[derive(Default)]
pub(super) struct Field {
    pub layout: Layout,
    pub values: Vec<f32>,
    /// The first layer that is not all zeros.
    pub top: usize,
    scratch: Vec<f32>,
}

impl Field {
    #[inline(never)]
    pub fn build(&mut self, tank: &Tank) {
        let coarse = &tank.flow.layout;
        let layout = Layout::new(coarse.extent, cells_for(coarse.extent, FINENESS * coarse.scale.y), 2);
        if std::mem::replace(&mut self.layout, layout) != layout {
            (self.values, self.scratch) = (layout.zeros(), layout.zeros());
        }
        self.values.fill(0.0);
        let highest = splat(&layout, &tank.particles, tank.particle_volume() / layout.cell_volume(), &mut self.values);
        self.top = ((highest * layout.scale.y) as usize).saturating_sub(4).min(layout.cells[1] - 1);
        let (layer, whole) = (layout.strides[1], layout.whole());
        let run = Run { start: whole.start + self.top * layer, count: whole.count - (self.top + 1) * layer / 4 };
        self.scratch[..run.start].fill(0.0);
        for axis in 0..3 {
            self.blur(axis, run);
        }
        if tank.solids().next().is_none() {
            return;
        }
        // Without this the liquid would shrink from each solid, as if that were air.
        self.scratch.fill(1.0);
        tank.solids().for_each(|solid| take_room(&layout, solid, BLUR_REACH * layout.spacing(), &mut self.scratch));
        for (value, room) in run.of_mut(&mut self.values).iter_mut().zip(run.of(&self.scratch)) {
            *value = (load(*value) / load(*room).fast_max(LEAST_ROOM.into())).to_array();
        }
    }

    /// By the weights 1, 4, 6, 4, 1, mirrored in the panes.
    #[inline(never)]
    fn blur(&mut self, axis: usize, run: Run) {
        let (stride, values) = (self.layout.strides[axis], &mut self.values);
        let across = (self.layout.cells[axis] - 1) * stride;
        self.layout.each_on_pane(axis, |first| {
            let last = first + across;
            (values[first - stride], values[first - 2 * stride]) = (values[first], values[first + stride]);
            (values[last + stride], values[last + 2 * stride]) = (values[last], values[last - stride]);
        });
        let [near, far] = [stride, 2 * stride].map(|reach| [run.before(values, reach), run.after(values, reach)]);
        let (own, blurred) = (run.of(values), run.of_mut(&mut self.scratch));
        let weights = std::hint::black_box([6.0, 4.0, 1.0].map(|weight| f32x4::splat(weight / 16.0)));
        for index in 0..run.count {
            let (near, far) = (load(near[0][index]) + load(near[1][index]), load(far[0][index]) + load(far[1][index]));
            blurred[index] = (load(own[index]) * weights[0] + near * weights[1] + far * weights[2]).to_array();
        }
        std::mem::swap(&mut self.values, &mut self.scratch);
    }
}

/// Gives the height of the highest particle, down from the lid.
#[inline(never)]
fn splat(layout: &Layout, particles: &Particles, weight: f32, values: &mut [f32]) -> f32 {
    let (locator, [_, layer, row], mut highest) = (layout.locator(None), layout.strides, f32x4::ZERO);
    let last = u32x4::splat(values[layer + row + 2..].len() as u32);
    for (number, group) in particles.groups.iter().enumerate() {
        let ((voxels, share), present) = (locator.locate(group.position), particles.present(number));
        let (weight, voxels) = (f32x4::splat(weight) & present, voxels.min(last).to_array());
        highest = highest.fast_max((f32x4::ONE - group.position.y) & present);
        let (right, lower) = (weight * share.x, share.y.to_array());
        let (far_left, far_right) = ((weight - right) * share.z, right * share.z);
        let squares = f32x4::transpose([weight - right - far_left, right - far_right, far_left, far_right]);
        each_lane!(lane => {
            let below = squares[lane] * lower[lane];
            add_square(values, voxels[lane] as usize, row, squares[lane] - below);
            add_square(values, voxels[lane] as usize + layer, row, below);
        });
    }
    1.0 - crate::simd::greatest_lane(highest)
}

#[inline(always)]
fn add_square(values: &mut [f32], voxel: usize, row: usize, shares: f32x4) {
    debug_assert!(voxel + row + 1 < values.len());
    // SAFETY: `splat` has clamped the voxel so as to leave room for a layer, a row and one more beyond it.
    unsafe {
        let [near, far] = [voxel, voxel + row].map(|voxel| values.as_mut_ptr().add(voxel).cast::<u64>());
        let old: f32x4 = bytemuck::cast(wide::u64x2::new([near.read_unaligned(), far.read_unaligned()]));
        let [new_near, new_far] = bytemuck::cast::<_, wide::u64x2>(old + shares).to_array();
        near.write_unaligned(new_near);
        far.write_unaligned(new_far);
    }
}
