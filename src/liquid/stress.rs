//! Viscosity and friction, both implicit, as one shear stress: τ = 2μD + Y·D/|D|.
//!
//! The stress is the unknown, and each iteration lets it follow the rate of strain D as far as the material can bear
//! (accelerated projected gradients on the dual problem). That keeps momentum after any number of iterations, and is stable
//! at any viscosity. Each step goes on from the last, so a heap that can bear its weight does not creep.

use super::bodies::{Bodies, Face};
use super::domain::Domain;
use super::mixture::Mixture;
use crate::grid::{Grid, sweep};
use crate::simd::{clamp_lanes, saturate};
use crate::world::Edge;
use wide::f32x4;

const MOST_ITERATIONS: usize = 16;
/// The step of the iteration, times the mobility of a site's four faces. Above a half it is unstable.
const STEP: f32 = 0.45;

type Pair = [Vec<f32>; 2];

/// What the cells' material bears, in cells, and times the step's length as the pressure is.
#[derive(Default)]
pub(super) struct Rheology {
    pub viscosity: Vec<f32>,
    pub yield_stress: Vec<f32>,
}

/// The pairs of sites are the cell centres, for τxx = −τyy, and the nodes, for τxy.
#[derive(Default)]
pub(super) struct Stress {
    /// Empty while nothing is viscous.
    pub stress: Pair,
    pub rheology: Rheology,
    // For each site.
    ahead: Pair,
    trial: Pair,
    step: Pair,
    /// The share of a stress beyond the yield that viscosity keeps.
    kept: Pair,
    limit: Pair,
    // For each face.
    mobility: Pair,
    before: Pair,
    after: Pair,
    /// The speed that a wall's friction can stop, and the share of the rest that its viscous grip leaves.
    stopped: Pair,
    left: Pair,
    /// For each node: 1 on a wall that grips viscous liquid, and on one that rubs on grains.
    walls: Pair,
}

/// For each kind of site: the faces whose differences make its strain, two of x and two of y.
fn faces_of(site: usize, grid: Grid) -> [isize; 4] {
    let below = grid.stride as isize;
    [[1, 0, 0, below], [0, -below, 0, -1]][site]
}

/// The four sites of the other kind around it.
fn partners_of(site: usize, grid: Grid) -> [isize; 4] {
    let below = grid.stride as isize;
    [0, 1, below, below + 1].map(|offset| if site == 0 { offset } else { -offset })
}

impl Stress {
    pub fn forget(&mut self) {
        self.stress.iter_mut().for_each(Vec::clear);
    }

    /// Acts on the fluids' `velocity` and on the bodies, which count as infinitely viscous.
    #[inline(never)]
    pub fn act(&mut self, domain: &Domain, mixture: &Mixture, bodies: &mut Bodies, velocity: &mut Pair) {
        let (grid, Rheology { viscosity, yield_stress }) = (domain.grid, &self.rheology);
        let bears = |row: &usize| {
            [viscosity, yield_stress]
                .iter()
                .any(|values| values[grid.index(0, *row)..][..grid.cells.width].iter().any(|&value| value > 0.0))
        };
        let (Some(first), Some(last)) = ((0..grid.cells.height).find(bears), (0..grid.cells.height).rfind(bears))
        else {
            return self.forget();
        };
        let rows = first.saturating_sub(1)..(last + 3).min(grid.cells.height + 1);
        let span = (grid.index(0, rows.start), rows.len() * grid.stride / 4);
        let within = span.0..span.0 + 4 * span.1;
        let (thickest, has_yield) = (
            viscosity[within.clone()].iter().fold(0.0_f32, |most, &value| if value > most { value } else { most }),
            yield_stress[within.clone()].iter().any(|&value| value > 0.0),
        );
        let Self { stress, ahead, trial, step, kept, limit, mobility, before, after, stopped, left, walls, .. } = self;
        for values in [stress, ahead, trial, step, kept, limit, mobility, before, after, stopped, left, walls]
            .into_iter()
            .flatten()
        {
            values.resize(velocity[0].len(), 0.0);
            values[..within.start].fill(0.0);
            values[within.end..].fill(0.0);
        }
        self.set_faces(domain, mixture, bodies, velocity, span);
        self.set_sites(domain, bodies, span);

        let stiffness = if has_yield { f32::MAX } else { (1.0 + 9.0 * thickest).sqrt() };
        self.project(grid, span, 0.0);
        for iteration in 0..((1.0 + 2.0 * stiffness) as usize).min(MOST_ITERATIONS) {
            self.accelerate(grid, span, false);
            self.strain(grid, span);
            self.project(grid, span, (iteration as f32 / (iteration as f32 + 3.0)).min(1.0 - 2.0 / (stiffness + 1.0)));
        }
        self.accelerate(grid, span, true);

        for (axis, velocity) in velocity.iter_mut().enumerate() {
            sweep!(span; [velocity = velocity]; [after = &self.after[axis], 0; before = &self.before[axis], 0] { [velocity + (after - before)] });
        }
        for face in bodies.footprint.faces.iter().filter(|face| within.contains(&face.index)) {
            bodies.list[face.body]
                .take_part(face, self.after[face.axis][face.index] - self.before[face.axis][face.index]);
        }
    }

    /// Gives each face the mass and the mean velocity of the fluid and any body on it, and the hold of a wall beside it.
    #[inline(never)]
    fn set_faces(
        &mut self,
        domain: &Domain,
        mixture: &Mixture,
        bodies: &Bodies,
        velocity: &Pair,
        span: (usize, usize),
    ) {
        let (grid, [u_open, v_open, u_links, v_links]) = (domain.grid, bodies.uncut(domain));
        let [grips, rubs] = &mut self.walls;
        sweep!(grid.span(); [grips = grips, rubs = rubs]; [below = u_links, 0; above = u_links, -(grid.stride as isize); right = v_links, 0; left = v_links, -1] {
            [1.0 - below * above * right * left; 2]
        });
        for (axis, side) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let edge: Edge = domain.edges.0[axis][side];
            for node in (0..=grid.count(1 - axis)).map(|across| grid.index_on(axis, side * grid.count(axis), across)) {
                (grips[node], rubs[node]) = (edge.grips().into(), (!edge.lets_through()).into());
            }
        }
        for axis in 0..2 {
            sweep!(span; [mass = &mut self.mobility[axis], momentum = &mut self.before[axis]]; [
                open = &domain.boundary.open[axis], 0; density = &mixture.density[axis], 0; velocity = &velocity[axis], 0
            ] {
                [open * density, open * density * velocity]
            });
        }
        for face @ &Face { axis, index, .. } in
            bodies.footprint.faces.iter().filter(|face| (span.0..span.0 + 4 * span.1).contains(&face.index))
        {
            let (mass, velocity) = bodies.list[face.body].part(face);
            self.mobility[axis][index] += mass;
            self.before[axis][index] += mass * velocity;
        }
        let Rheology { viscosity, yield_stress } = &self.rheology;
        for (axis, open) in [u_open, v_open].into_iter().enumerate() {
            let (back, aside) = (-(grid.step(axis) as isize), grid.step(1 - axis) as isize);
            sweep!(span; [mass = &mut self.mobility[axis], momentum = &mut self.before[axis], stopped = &mut self.stopped[axis], left = &mut self.left[axis]]; [
                open = open, 0; pushed = &domain.boundary.pushed[axis], 0; viscosity_ahead = viscosity, 0; viscosity_behind = viscosity, back;
                yield_ahead = yield_stress, 0; yield_behind = yield_stress, back;
                near_grip = grips, 0; far_grip = grips, aside; near_rub = rubs, 0; far_rub = rubs, aside
            ] {
                let is_open = mass.simd_gt(f32x4::ZERO);
                let mobility = (open / mass) & is_open;
                // A wall alongside is half of the face's open part away.
                let grip = (viscosity_ahead + viscosity_behind) * (near_grip + far_grip) / open.fast_max(f32x4::splat(0.25));
                let rub = (yield_ahead + yield_behind) * (near_rub + far_rub);
                [mobility, is_open.select(momentum / mass, pushed), rub * mobility, 1.0 / (1.0 + grip * mobility)]
            });
        }
    }

    #[inline(never)]
    fn set_sites(&mut self, domain: &Domain, bodies: &Bodies, span: (usize, usize)) {
        let (grid, Rheology { viscosity: fluidity, yield_stress }) = (domain.grid, &mut self.rheology);
        sweep!(grid.span(); [own = fluidity]; [] { [1.0 / (own + 1e-12)] });
        bodies.inner_cells().for_each(|cell| fluidity[cell] = 0.0);
        let [u_mobility, v_mobility] = &self.mobility;
        let [.., u_links, v_links] = bodies.uncut(domain);
        for site in 0..2 {
            let ([first, second, third, fourth], cells) =
                (faces_of(site, grid), if site == 0 { [0; 4] } else { partners_of(site, grid) });
            sweep!(span; [step = &mut self.step[site], kept = &mut self.kept[site], limit = &mut self.limit[site], trial = &mut self.trial[site]]; [
                first = u_mobility, first; second = u_mobility, second; third = v_mobility, third; fourth = v_mobility, fourth;
                fluidity_0 = fluidity, cells[0]; fluidity_1 = fluidity, cells[1]; fluidity_2 = fluidity, cells[2]; fluidity_3 = fluidity, cells[3];
                yield_0 = yield_stress, cells[0]; yield_1 = yield_stress, cells[1]; yield_2 = yield_stress, cells[2]; yield_3 = yield_stress, cells[3];
                below = u_links, 0; above = u_links, -(grid.stride as isize); right = v_links, 0; left = v_links, -1;
                stress = &self.stress[site], 0
            ] {
                // Shear passes through the four cells in turn, so the thinnest decides, and a free surface bears none.
                let (fluidity, step) = (((fluidity_0 + fluidity_1) + (fluidity_2 + fluidity_3)) * 0.25, STEP / ((first + second) + (third + fourth) + 1e-2));
                let (is_site, kept) = (if site == 0 { f32x4::ONE } else { below * above * right * left }, 1.0 / (1.0 + step * fluidity));
                let limit = ((yield_0 + yield_1) + (yield_2 + yield_3)) * 0.25;
                [step * is_site, saturate(kept - 1e-6) * is_site, limit * is_site, stress * is_site]
            });
        }
    }

    /// u = u* + ∇·τ/ρ, less what the walls take.
    #[inline(never)]
    fn accelerate(&mut self, grid: Grid, span: (usize, usize), is_last: bool) {
        let ([normal, shear], below) = (if is_last { &self.stress } else { &self.ahead }, grid.stride as isize);
        for (axis, [first, second, third, fourth]) in [[0, -1, below, 0], [-below, 0, 1, 0]].into_iter().enumerate() {
            sweep!(span; [after = &mut self.after[axis]]; [
                first = normal, first; second = normal, second; third = shear, third; fourth = shear, fourth;
                before = &self.before[axis], 0; mobility = &self.mobility[axis], 0; stopped = &self.stopped[axis], 0; left = &self.left[axis], 0
            ] {
                let free = before + ((first - second) + (third - fourth)) * mobility;
                [(free - clamp_lanes(free, -stopped, stopped)) * left]
            });
        }
    }

    #[inline(never)]
    fn strain(&mut self, grid: Grid, span: (usize, usize)) {
        let [u, v] = &self.after;
        for site in 0..2 {
            let [first, second, third, fourth] = faces_of(site, grid);
            sweep!(span; [trial = &mut self.trial[site]]; [
                first = u, first; second = u, second; third = v, third; fourth = v, fourth; ahead = &self.ahead[site], 0; step = &self.step[site], 0
            ] {
                [ahead + ((first - second) + (third - fourth)) * step]
            });
        }
    }

    /// Cuts the trial stress back to what the material bears, and looks ahead by `momentum` of its change.
    #[inline(never)]
    fn project(&mut self, grid: Grid, span: (usize, usize), momentum: f32) {
        for site in 0..2 {
            let ([first, second, third, fourth], other) = (partners_of(site, grid), &self.trial[1 - site]);
            sweep!(span; [stress = &mut self.stress[site], ahead = &mut self.ahead[site]]; [
                trial = &self.trial[site], 0; kept = &self.kept[site], 0; limit = &self.limit[site], 0;
                first = other, first; second = other, second; third = other, third; fourth = other, fourth
            ] {
                let partner = ((first + second) + (third + fourth)) * 0.25;
                let borne = (limit / (trial * trial + partner * partner + 1e-12).sqrt()).fast_min(f32x4::ONE);
                let new = trial * (kept + borne - kept * borne);
                let new = new & new.abs().simd_gt(f32x4::splat(1e-9));
                [new, new + (new - stress) * momentum]
            });
        }
    }
}
