//! Mouse joints, by which pointers hold bodies. Each is a critically damped spring on the point that it took.

use super::Bodies;
use super::body::lever;
use crate::math::clamp;
use crate::world::Key;
use glam::Vec2;

const MOST_JOINTS: usize = 16;
/// In heights: how far from a body a press still takes it, since a finger is blunt.
const HIT_RADIUS: f32 = 0.02;
/// The spring's angular frequency, and the share per second that a held body loses of its spin.
const STIFFNESS: f32 = 30.0;
const STEADYING: f32 = 6.0;
/// In heights: pulled further than this, the spring pulls no harder.
const LONGEST_STRETCH: f32 = 0.25;

pub(super) struct MouseJoint {
    number: u32,
    pub body: Key,
    /// From the body's centre, unturned.
    grip: Vec2,
    target: Vec2,
}

impl MouseJoint {
    pub fn stretched(&self, scale: Vec2) -> Self {
        Self { grip: self.grip * scale, target: self.target * scale, ..*self }
    }
}

impl Bodies {
    /// Moves a joint to a point. One that holds nothing takes the body there. Says whether it holds one.
    pub fn grab(&mut self, number: u32, target: Vec2, scale: f32) -> bool {
        if let Some(joint) = self.mouse_joints.iter_mut().find(|joint| joint.number == number) {
            joint.target = target;
            return true;
        }
        let radii = [0.0, (HIT_RADIUS * scale).min(3.0)];
        let body = radii.into_iter().find_map(|radius| self.list.iter().rfind(|body| body.distance(target) <= radius));
        let joint = body.filter(|_| self.mouse_joints.len() < MOST_JOINTS);
        self.mouse_joints.extend(joint.map(|body| MouseJoint {
            number,
            body: body.key,
            grip: body.local(target),
            target,
        }));
        joint.is_some()
    }

    pub fn release(&mut self, number: u32) {
        self.mouse_joints.retain(|joint| joint.number != number);
    }

    pub fn is_held(&self) -> bool {
        !self.mouse_joints.is_empty()
    }

    pub(super) fn pull(&mut self, seconds: f32, scale: f32) {
        for joint in &self.mouse_joints {
            let Some(body) = self.list.iter_mut().find(|body| body.key == joint.body) else { continue };
            let (arm, before) = (body.turn.rotate(joint.grip), body.state.motion);
            let stretch = (joint.target - body.state.centre - arm).clamp_length_max(LONGEST_STRETCH * scale);
            let pull = (stretch * STIFFNESS - body.velocity_at(body.state.centre + arm) * 2.0) * (STIFFNESS * seconds);
            // The pressure will share the pull with the liquid that the body has to move.
            let wetness = clamp(body.depth(body.state.centre) / (2.0 * body.radius) + 0.5, 0.0, 1.0);
            let burden = 1.0 + 0.5 * wetness * wetness / body.density;
            let (mobility, ahead) = (body.mobility(), arm.normalize_or(Vec2::X));
            // Along the arm and across it, a pull changes the grip's speed only in its own direction.
            for direction in [ahead, ahead.perp()] {
                let lever = lever(arm, direction);
                body.state.motion +=
                    lever * mobility * (burden * pull.dot(direction) / (lever.dot(lever * mobility) + 1e-12));
            }
            body.state.motion.z *= 1.0 - STEADYING * seconds;
            body.pulled += (body.state.motion - before) * body.mass() / seconds;
        }
    }
}
