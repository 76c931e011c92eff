//! Mouse joints, by which pointers hold bodies. Each gives its body the velocity that takes it to the pointer.

use super::Bodies;
use super::body::{Body, Motion};
use crate::world::Key;
use glam::Vec3;

const MOST_JOINTS: usize = 16;
/// The share of the way to its target that a body goes in a second, and its top speed then, in heights per second.
const FOLLOWING: [f32; 2] = [22.0, 5.0];
/// A joint is as hard to push aside as so many times the water that its body could displace.
pub(super) const JOINT_MASS: f32 = 6.0;

pub(super) struct MouseJoint {
    number: u32,
    pub body: Key,
    /// Where it took the body: how far ahead of the camera, and from there to the centre.
    depth: f32,
    grip: Vec3,
    target: Vec3,
}

impl MouseJoint {
    /// `extent` is the tank's.
    pub fn motion_for(&self, body: &Body, extent: Vec3, dt: f32) -> Motion {
        let way = self.target.clamp(Vec3::ZERO, extent) - body.solid.centre;
        let linear = (way * FOLLOWING[0].min(1.0 / dt)).clamp_length_max(FOLLOWING[1]);
        Motion { linear, angular: body.motion.angular * (1.0 - 6.0 * dt) }
    }
}

impl Bodies {
    pub fn is_held(&self) -> bool {
        !self.mouse_joints.is_empty()
    }

    /// Moves a joint onto a ray from the eye, if it holds a body.
    pub fn move_joint(&mut self, number: u32, eye: Vec3, way: Vec3) -> bool {
        let joint = self.mouse_joints.iter_mut().find(|joint| joint.number == number);
        joint.map(|joint| joint.target = eye + way * joint.depth + joint.grip).is_some()
    }

    /// Takes the body with that number in the list, at a depth along a ray.
    pub fn take(&mut self, number: u32, body: usize, depth: f32, point: Vec3) -> bool {
        let (Body { key, solid, .. }, has_room) = (&self.list[body], self.mouse_joints.len() < MOST_JOINTS);
        let joint = MouseJoint { number, body: *key, depth, grip: solid.centre - point, target: solid.centre };
        self.mouse_joints.extend(has_room.then_some(joint));
        has_room
    }

    pub fn release(&mut self, number: u32) {
        self.mouse_joints.retain(|joint| joint.number != number);
    }
}
