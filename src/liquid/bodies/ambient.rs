//! The fluid that each body lies in, and whether Archimedes would leave it there.

use super::Bodies;
use crate::liquid::domain::Domain;
use crate::liquid::mixture::AIR;
use crate::math::clamp;
use glam::Vec2;

/// A body whose density is within this share of the fluid's is neutral.
const NEUTRAL: f32 = 0.005;
/// A body is wholly in liquid if the lightest fluid that touches it has this share of the density of the heaviest.
const UNIFORM: f32 = 0.5;

impl Bodies {
    /// From the `density` of the faces that each shares with the fluids. `grains` is their share of each cell's liquid.
    #[inline(never)]
    pub fn find_ambient(&mut self, domain: &Domain, density: &[Vec<f32>; 2], grains: &[f32]) {
        self.list.iter_mut().for_each(|body| (body.ambient, body.is_on_grains) = ([f32::MAX, AIR], false));
        for face in self.footprint.faces.iter().filter(|face| domain.boundary.open[face.axis][face.index] > 0.0) {
            let (body, density) = (&mut self.list[face.body], density[face.axis][face.index]);
            body.ambient = [body.ambient[0].min(density), body.ambient[1].max(density)];
            body.is_on_grains |= grains.get(face.index).is_some_and(|&grains| grains > 0.25);
        }
    }

    /// If any is heavier or lighter than all the fluid around it, and nothing bears the difference: the greatest speed at which
    /// such a body sinks or rises.
    #[inline(never)]
    pub fn unbalanced_speed(&self, gravity: Vec2) -> Option<f32> {
        let mut fastest = None;
        for (index, body) in
            self.list.iter().enumerate().filter(|(_, body)| !body.is_on_grains && body.ambient[0] <= body.ambient[1])
        {
            let [least, most] = body.ambient;
            // At the surface, even a heavy one may float, as a boat does.
            let excess =
                body.density - clamp(body.density, least, if least < UNIFORM * most { f32::MAX } else { most });
            let weight = gravity * (excess * body.area);
            let is_borne = -2.0 * body.state.support.truncate().dot(weight) >= weight.length_squared();
            if excess.abs() > NEUTRAL * body.density
                && !is_borne
                && !self.contacts.blocks(index, weight.normalize_or_zero())
            {
                fastest =
                    Some(body.state.motion.truncate().dot(weight.normalize_or_zero()).max(fastest.unwrap_or(0.0)));
            }
        }
        fastest
    }
}
