//! The coarse, incompressible velocity field that carries the ink, and the heat that drives it.

mod advect;
mod cubic;
mod forces;
mod project;
#[cfg(test)]
mod scalar_reference;
mod state;

pub(super) use state::resample;

use super::options::Options;
use crate::dye::Current;
use crate::geometry::Rect;
use crate::grid::{Boundary, CENTRES, Grid, Sample};
use crate::instruments::Cached;
use crate::math::clamp;
use crate::pressure::{Convergence, Poisson};
use crate::world::{Edges, Walls};

/// In heights per second. Fading flow that is nowhere faster than this stops altogether.
const RESTING_SPEED: f32 = 5e-4;

/// In cells. Up to this length of trace, the last pressure is fully trusted.
const TRUSTED_TRACE: f32 = 8.0;

const CALMING_SECONDS: f32 = 6.0;

pub(super) struct Flow {
    pub grid: Grid,
    pub boundary: Boundary,
    /// On the faces, for each axis.
    velocity: [Vec<f32>; 2],
    /// Times the step's length, so that its gradient is a change of velocity.
    pressure: Vec<f32>,
    /// The same, as instruments give it.
    pressures: Cached<f32>,
    heat: Vec<f32>,
    /// For each axis and node: the mean velocity along the last step's trace.
    pub drift: [Vec<f32>; 2],
    /// The same, a step earlier. It is empty unless the flow is viscous.
    last_drift: [Vec<f32>; 2],
    /// The greatest component of `drift`.
    pub peak: f32,
    last_dt: f32,
    /// Seconds since anything stirred the fluid, up to `CALMING_SECONDS`.
    undisturbed: f32,
    /// False only while every velocity is 0.
    pub is_moving: bool,
    /// False only while there is no heat.
    pub is_warm: bool,
    pub convergence: Convergence,
    has_moving_wall: bool,

    /// 1 at the nodes that are not on an edge.
    inner: Vec<f32>,
    solver: Poisson,
    solver_is_stale: bool,

    scratch: Vec<f32>,
    curl: Vec<f32>,
    force: [Vec<f32>; 2],
    node_velocity: Vec<f32>,
    /// For each axis, the backward traces of one row.
    back: [Vec<f32>; 2],
    stencils: Vec<cubic::Stencils>,
    line: Vec<Sample>,
}

impl Flow {
    pub fn current(&self) -> Current<'_> {
        Current { grid: self.grid, edges: self.boundary.edges, drift: &self.drift, peak: self.peak }
    }

    pub fn new(grid: Grid, edges: Edges) -> Self {
        let pair = || [grid.zeros(), grid.zeros()];
        let mut flow = Self {
            grid,
            boundary: Boundary::new(grid, edges),
            velocity: pair(),
            pressure: grid.zeros(),
            pressures: Cached::default(),
            heat: grid.zeros(),
            drift: pair(),
            peak: 0.0,
            last_dt: 0.0,
            undisturbed: 0.0,
            is_moving: false,
            is_warm: false,
            convergence: Convergence::default(),
            has_moving_wall: false,
            last_drift: Default::default(),
            inner: grid.zeros(),
            solver: Poisson::new(grid.cells, grid.stride),
            solver_is_stale: true,
            scratch: grid.zeros(),
            curl: grid.zeros(),
            force: pair(),
            node_velocity: vec![0.0; 2 * (grid.padded().area() + grid.stride)],
            back: [vec![0.0; grid.stride], vec![0.0; grid.stride]],
            stencils: vec![Default::default(); grid.stride.div_ceil(4)],
            line: Vec::new(),
        };
        for y in 1..grid.cells.height {
            flow.inner[grid.index(1, y)..grid.index(grid.cells.width, y)].fill(1.0);
        }
        flow
    }

    /// Applies a change of the edges, and of the walls within the pixels `dirty`.
    pub fn set_bounds(&mut self, edges: Edges, walls: &Walls, dirty: Rect) {
        self.pressures.outdate();
        self.solver_is_stale |= self.boundary.apply_changes(edges, walls, dirty);
    }

    /// Whether a step would change anything.
    pub fn is_lively(&self) -> bool {
        self.is_moving || self.is_warm || self.boundary.edges.drive()
    }

    pub fn has_ever_moved(&self) -> bool {
        self.last_dt > 0.0
    }

    pub fn step(&mut self, options: &Options, dt: f32) {
        if !self.is_lively() {
            return;
        }
        // Confinement can feed eddies for ever, so in fading flow that nothing stirs it dies away.
        self.undisturbed = if options.velocity_fade == 0.0 || self.boundary.edges.drive() {
            0.0
        } else {
            (self.undisturbed + dt).min(CALMING_SECONDS)
        };
        let confinement = options.vorticity * (1.5 * (1.0 - self.undisturbed / CALMING_SECONDS)).min(1.0);
        let is_lifted = self.is_warm && options.buoyancy != 0.0;
        let is_forced = confinement > 0.0 || is_lifted || self.has_moving_wall || self.boundary.edges.drive();
        let kept = libm::expf(-options.velocity_fade * dt);
        let most_energy = (!is_forced).then(|| self.energy() * kept * kept);

        // Half of the last pressure acts before the fluid moves and half after. With all of it after, as is usual,
        // every turn of an eddy would lose energy in proportion to the step.
        // In violent flow the last pressure is a poor guide, and the loss is welcome.
        let trust = clamp(2.0 - self.peak * dt / TRUSTED_TRACE, 0.0, 1.0);
        let half = 0.49 * trust * (dt / self.last_dt).min(1.0);
        // A viscous flow has a right answer, and is worth the second order.
        if options.viscosity > 0.0 {
            self.anticipate(0.5 * trust * (dt / self.last_dt).min(1.0));
        } else {
            self.last_drift.iter_mut().for_each(Vec::clear);
        }
        self.apply_pressure(half);
        self.advect(0, dt);
        self.advect(1, dt);
        if options.viscosity > 0.0 {
            self.apply_pressure(half);
            self.boundary.diffuse(&mut self.velocity, options.viscosity * dt, &mut self.line);
        }
        if self.is_warm {
            self.advect(CENTRES, dt);
            self.lift(options.buoyancy, libm::expf(-options.cooling * dt), dt);
        }
        if confinement > 0.0 {
            self.confine(confinement, dt);
        }
        // The projection finds the whole pressure afresh, so what has been applied so far is taken back.
        self.damp(if options.viscosity > 0.0 { 2.0 * half } else { half }, kept);
        self.project();
        if let Some(most) = most_energy {
            self.limit_energy(most);
        }
        self.trace(dt);
        self.last_dt = dt;
        self.pressures.outdate();

        let fades = options.velocity_fade > 0.0 || options.viscosity > 0.0;
        let resting = if fades && !self.is_warm && !self.boundary.edges.drive() { RESTING_SPEED } else { 0.0 };
        self.is_moving = self.peak > resting * self.grid.scale(1);
        if !self.is_moving {
            self.stop();
        }
    }

    pub fn stop(&mut self) {
        (self.peak, self.is_moving) = (0.0, false);
        self.pressures.outdate();
        self.last_drift.iter_mut().for_each(Vec::clear);
        self.velocity.iter_mut().chain(&mut self.drift).chain([&mut self.pressure]).for_each(|values| values.fill(0.0));
    }

    /// Advects values at the cell centres along the last trace, as it does heat.
    pub fn advect_scalar(&mut self, values: &mut Vec<f32>, dt: f32) {
        std::mem::swap(&mut self.heat, values);
        self.advect(CENTRES, dt);
        std::mem::swap(&mut self.heat, values);
    }

    fn fill_velocity_ghosts(&mut self) {
        for (axis, values) in self.velocity.iter_mut().enumerate() {
            self.boundary.edges.fill_ghosts(self.grid, axis, values);
        }
    }
}
