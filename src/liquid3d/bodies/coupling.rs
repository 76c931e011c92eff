//! The bodies and the liquid share one pressure solve, so even a light body is stable.

use super::body::{Body, Motion};
use crate::liquid3d::boundary::Boundary;
use crate::liquid3d::flow::Flow;
use crate::liquid3d::surface::HALF_FULL;

impl Body {
    /// Finds `outflows`, and gives its wetted area. `slots` has a 0 for each cell, and is left so.
    #[inline(never)]
    pub(super) fn touch_liquid(&mut self, flow: &Flow, slots: &mut [u32]) -> f32 {
        self.outflows.clear();
        for cover in &self.covers {
            let (mut lever, area) = (self.lever(cover), cover.share * flow.layout.scale[cover.axis]);
            // No pressure can turn a sphere, though one on its steps in the grid would.
            lever.angular *= f32::from(!self.solid.is_sphere);
            for (cell, sign) in [(cover.face - flow.layout.strides[cover.axis], 1.0), (cover.face, -1.0)] {
                if flow.surface.level[cell] > HALF_FULL {
                    if slots[cell] == 0 {
                        self.outflows.push((cell, Motion::default()));
                        slots[cell] = self.outflows.len() as u32;
                    }
                    let outflow = &mut self.outflows[slots[cell] as usize - 1].1;
                    *outflow = *outflow + lever * (area * sign);
                }
            }
        }
        self.outflows.iter().fold(0.0, |area, &(cell, outflow)| {
            slots[cell] = 0;
            area + outflow.linear.length() * flow.layout.cell_volume()
        })
    }

    /// Adds its own motion to the pressure's equation.
    #[inline(never)]
    pub(super) fn add_to_system(&self, flow: &mut Flow, dt: f32) {
        let (system, volume) = (&mut flow.system, flow.layout.cell_volume());
        for &(cell, outflow) in &self.outflows {
            system.residual[cell] -= outflow.dot(self.motion) / dt;
            let inverse = &mut system.preconditioner[cell];
            *inverse /= 1.0 + *inverse * volume * outflow.dot(self.response(outflow));
        }
    }

    #[inline(never)]
    pub(super) fn force_of(&self, pressure: &[f32], cell_volume: f32) -> Motion {
        self.outflows.iter().fold(Motion::default(), |sum, &(cell, outflow)| sum + outflow * pressure[cell])
            * cell_volume
    }

    /// Adds how a pressure would move it to the outflow of each cell. Gives the pressure times that.
    #[inline(never)]
    pub(super) fn yield_to(&self, pressure: &[f32], outflows: &mut [f32], cell_volume: f32) -> f32 {
        let force = self.force_of(pressure, cell_volume);
        let acceleration = self.response(force);
        self.outflows.iter().for_each(|&(cell, outflow)| outflows[cell] += outflow.dot(acceleration));
        force.dot(acceleration) / cell_volume
    }

    /// Visits the faces across an axis that it shuts, with its lever at each.
    #[inline(never)]
    pub(super) fn each_shut_face(&self, boundary: &Boundary, axis: usize, visit: &mut dyn FnMut(usize, Motion)) {
        for cover in self.covers.iter().filter(|cover| cover.axis == axis && boundary.open[axis][cover.face] == 0.0) {
            visit(cover.face, self.lever(cover));
        }
    }

    /// What the liquid that has just been diffused has lost to it.
    #[inline(never)]
    pub(super) fn shear(&self, flow: &Flow, boundary: &Boundary, axis: usize, diffusion: f32) -> Motion {
        let (mut impulse, mass, velocity) = (Motion::default(), &flow.mass[axis], &flow.velocity[axis]);
        self.each_shut_face(boundary, axis, &mut |face, lever| {
            for (along, stride) in flow.layout.strides.into_iter().enumerate() {
                let slip = |other: usize| mass[other] * (velocity[other] - velocity[face]);
                impulse =
                    impulse + lever * ((slip(face - stride) + slip(face + stride)) * flow.grip(axis, along, diffusion));
            }
        });
        impulse * flow.layout.cell_volume()
    }
}
