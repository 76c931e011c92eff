//! Surface tension, as Brackbill's continuum force.

use super::blend::{Blend, members};
use super::domain::Domain;
use super::mixture::{Mixture, smooth};
use crate::grid::{Grid, sweep};
use crate::simd::{clamp_lanes, saturate};
use wide::f32x4;

pub(super) struct Tension {
    smoothed: Vec<f32>,
    slope: [Vec<f32>; 2],
    normal: [Vec<f32>; 2],
    curvature: Vec<f32>,
    /// For each cell, the share of the tension that acts there.
    strength: Vec<f32>,
}

impl Tension {
    pub fn new(grid: Grid) -> Self {
        let pair = || [grid.zeros(), grid.zeros()];
        Self { smoothed: grid.zeros(), slope: pair(), normal: pair(), curvature: grid.zeros(), strength: grid.zeros() }
    }

    /// κ = −∇·(∇φ / |∇φ|), of the smoothed share φ. No slope crosses a wall, so the surface meets one at a right angle.
    #[inline(never)]
    fn find_curvature(&mut self, domain: &Domain, share: &[f32]) {
        let grid = domain.grid;
        self.smoothed.copy_from_slice(share);
        (0..2).for_each(|_| smooth(domain, &mut self.smoothed, &mut self.curvature));
        for (axis, slope) in self.slope.iter_mut().enumerate() {
            let back = -(grid.step(axis) as isize);
            sweep!(grid.span(); [slope = slope]; [own = &self.smoothed, 0; before = &self.smoothed, back; link = &domain.links[axis], 0] {
                [(own - before) * link]
            });
        }
        for (axis, normal) in self.normal.iter_mut().enumerate() {
            let (other, back, aside) =
                (&self.slope[1 - axis], -(grid.step(axis) as isize), grid.step(1 - axis) as isize);
            let (own, links) = (&self.slope[axis], &domain.links[1 - axis]);
            sweep!(grid.span(); [normal = normal]; [
                slope = own, 0; before = own, -aside; after = own, aside; near = links, 0; far = links, aside;
                link = &domain.links[axis], 0;
                first = other, 0; second = other, back; third = other, aside; fourth = other, back + aside
            ] {
                let sideways = ((first + second) + (third + fourth)) * 0.25;
                // That mean spans two cells. Unless the slope is smoothed as much, κ comes out a tenth too high.
                let slope = slope + ((before - slope) * near + (after - slope) * far) * (1.0 / 6.0);
                [slope * link / (slope * slope + sideways * sideways + 1e-6).sqrt()]
            });
        }
        let [across, down] = &self.normal;
        sweep!(grid.span(); [curvature = &mut self.curvature]; [left = across, 0; right = across, 1; top = down, 0; bottom = down, grid.stride as isize] {
            // A drop under a cell across is beyond the grid.
            [clamp_lanes((left - right) + (top - bottom), -f32x4::ONE, f32x4::ONE)]
        });
    }

    /// Adds the pull of the free surface and of the lines between the `materials`, with `impulse` σ times the step in cells.
    pub fn pull(
        &mut self,
        domain: &Domain,
        mixture: &Mixture,
        blend: Option<(&Blend, u64)>,
        impulse: f32,
        velocity: &mut [Vec<f32>; 2],
    ) {
        let span = domain.grid.span();
        self.strength.fill(1.0);
        if let Some((blend, _)) = blend {
            sweep!(span; [strength = &mut self.strength]; [grains = &blend.grains, 0] { [saturate(1.0 - grains * 2.0)] });
        }
        self.pull_at(domain, mixture, &mixture.share, 1.0, impulse, velocity);
        let Some((blend, materials)) = blend.filter(|(_, materials)| materials.count_ones() > 1) else { return };
        sweep!(span; [strength = &mut self.strength]; [share = &mixture.share, 0] { [strength * saturate(share * 2.0 - 1.0)] });
        // Each line is the outline of two materials. Of only two, one outline is enough.
        let (count, impulse) = if materials.count_ones() == 2 { (1, impulse) } else { (usize::MAX, impulse / 2.0) };
        for material in members(materials).take(count) {
            self.pull_at(domain, mixture, &blend.fractions[material], 0.0, impulse, velocity);
        }
    }

    /// Adds σκ∇φ/ρ, or with a `skew` of 1, σκ∇(φ²)/ρ. The square puts the force on the heavy side, where it starts no
    /// wind. With even curvature either is a gradient, which the pressure balances exactly.
    #[inline(never)]
    fn pull_at(
        &mut self,
        domain: &Domain,
        mixture: &Mixture,
        share: &[f32],
        skew: f32,
        impulse: f32,
        velocity: &mut [Vec<f32>; 2],
    ) {
        self.find_curvature(domain, share);
        for (axis, velocity) in velocity.iter_mut().enumerate() {
            let back = -(domain.grid.step(axis) as isize);
            sweep!(domain.grid.span(); [velocity = velocity]; [
                own = share, 0; before = share, back; density = &mixture.density[axis], 0;
                curvature = &self.curvature, 0; curvature_before = &self.curvature, back;
                strength = &self.strength, 0; strength_before = &self.strength, back
            ] {
                let jump = (own - before) * ((own + before) * skew + (1.0 - skew)) * strength.fast_min(strength_before);
                [velocity + (curvature + curvature_before) * jump * (impulse / 2.0) / density]
            });
        }
    }
}
