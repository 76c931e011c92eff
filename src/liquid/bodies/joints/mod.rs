//! Hinges, sliders, ropes and springs.
//!
//! What a hinge or a slider forbids leads the active set, so it is met exactly, by the pressure and by the contacts alike.
//! Springs and damping are forces before the pressure (`forces.rs`). Limits, ropes and motors are solved as contacts are.

mod forces;
mod joint;
mod keys;

pub(in crate::liquid) use joint::{Joint, JointState, TRAVEL};
pub(super) use joint::{LOWER, MOTOR, UPPER};
pub(in crate::liquid) use keys::{JointKeys, Kind};

use super::active_set::{ActiveSet, Constraint};
use super::body::Body;
use crate::math::clamp;
use crate::world::{Change, Objects, Role};
use glam::{Vec2, Vec3};

/// In heights: this near to its pin, a body passes through walls, or a flap could not turn on the end of one.
const PIN_CLEARANCE: f32 = 0.04;
/// Newton's steps, to put a machine together on another grid.
const ASSEMBLY_STEPS: usize = 12;

#[derive(Default)]
pub(in crate::liquid) struct Joints {
    /// In the scene's order.
    pub list: Vec<Joint>,
    /// The joint and the coordinate of each constraint that hinges and sliders make.
    locked: Vec<[usize; 2]>,
    /// For each of those: the speed that it is to have, and the move that would take it back to 0.
    pub(super) targets: Vec<f32>,
    pub(super) errors: Vec<f32>,
    /// For each body, and then the picture.
    scratch: [Vec<Vec3>; 2],
}

impl Joints {
    /// Takes up changes that `bodies` has already.
    #[inline(never)]
    pub fn apply_changes(&mut self, objects: &Objects, changes: &[Change], bodies: &mut [Body], extent: Vec2) {
        self.list.retain(|joint| objects.get(joint.key).is_some_and(|object| object.role == Role::Joint));
        let change_of = |key| changes.iter().find(|change| change.key == key);
        for (place, object) in objects.of(Role::Joint).enumerate() {
            let is_new = self.list.get(place).is_none_or(|joint| joint.key != object.key);
            if is_new {
                self.list.insert(place, Joint::new(object));
            }
            let joint = &mut self.list[place];
            joint.bodies =
                object.links.map(|link| bodies.partition_point(|body| link.is_none_or(|key| body.key < key)));
            joint.is_fixed = object.links[1].is_none();
            let is_placed = |key| change_of(key).is_some() && objects[key].progress.pending;
            let mut ends = object.links.map(|link| link.is_some_and(is_placed));
            if let Some(change) = change_of(object.key) {
                let old = std::mem::replace(&mut joint.keys, *object.detail());
                let is_retied = change.old.as_ref().is_none_or(|old| old.links != object.links)
                    || old.kind != joint.keys.kind
                    || old.points[0] != joint.keys.points[0];
                ends = if is_retied { [true; 2] } else { [ends[0], ends[1] || old.points[1] != joint.keys.points[1]] };
                (joint.color, joint.state.holding[MOTOR]) = (object.color, 0.0);
            }
            if ends == [true; 2] {
                joint.state = JointState::default();
            }
            joint.tie(ends, bodies, extent);
            joint.geometry = joint.measure(bodies, 0.0);
        }
        for (index, body) in bodies.iter_mut().enumerate() {
            (body.is_pinned, body.is_tied) = (false, self.list.iter().any(|joint| joint.bodies.contains(&index)));
        }
        self.locked.clear();
        // Every other joint comes first, and so on. That is nested dissection for a chain, whose rows then stay short.
        for level in 0..usize::BITS - self.list.len().leading_zeros() {
            for (index, joint) in self.list.iter().enumerate() {
                if (index + 1).trailing_zeros() == level && joint.keys.kind.is_rigid() {
                    self.locked.extend([[index, 0], [index, 1]]);
                    joint.bodies.iter().for_each(|&body| bodies.get_mut(body).into_iter().for_each(Body::pin));
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Whether two bodies pass through each other, as those on one hinge or slider do.
    pub fn disable_contact(&self, first: usize, second: usize) -> bool {
        self.between(first, second).next().is_some()
    }

    /// Whether they do, and are not welded together by limits that leave no travel.
    pub fn can_sweep_through(&self, first: usize, second: usize) -> bool {
        self.between(first, second).any(|joint| joint.keys.limits.is_none_or(|[least, most]| least < most))
    }

    /// Whether a point is so near to a pin of a body that walls do not touch it there.
    pub fn is_at_pin(&self, body: usize, point: Vec2, scale: f32) -> bool {
        let mut hinges =
            self.list.iter().filter(|joint| joint.keys.kind == Kind::Hinge && joint.bodies.contains(&body));
        hinges.any(|joint| joint.is_fixed && joint.geometry.ends[1].distance(point) < PIN_CLEARANCE * scale)
    }

    fn between(&self, first: usize, second: usize) -> impl Iterator<Item = &Joint> {
        let ties = move |joint: &&Joint| joint.bodies == [first, second] || joint.bodies == [second, first];
        self.list.iter().filter(ties).filter(|joint| joint.keys.kind.is_rigid())
    }

    /// Takes up where the bodies have got to.
    pub(super) fn update_geometry(&mut self, bodies: &[Body]) {
        self.list.iter_mut().for_each(|joint| joint.update_geometry(bodies));
    }

    /// Starts the active set with what the joints hold as the bodies lie now.
    #[inline(never)]
    pub(super) fn lock(&mut self, bodies: &[Body], active_set: &mut ActiveSet) {
        self.update_geometry(bodies);
        active_set.begin(bodies);
        self.errors.clear();
        for &[joint, coordinate] in &self.locked {
            self.errors.push(-self.list[joint].geometry.coordinates[coordinate].value);
            active_set.lock(self.list[joint].constraint(coordinate, 1.0));
        }
        for joint in self.list.iter().filter(|joint| joint.state.holding != [0.0; 3]) {
            active_set.hold(joint.constraint(TRAVEL, 1.0));
        }
    }

    /// Turns the bodies' motions so that they end the step on their joints, as SHAKE does (Ryckaert and others, 1977).
    /// Motion along the tangent would leave them, and lose energy in being put back. No more energy goes into that turn
    /// than the last one left.
    #[inline(never)]
    pub(super) fn steer(&mut self, bodies: &mut [Body], active_set: &mut ActiveSet, dt: f32) {
        self.targets.clear();
        self.targets.resize(self.locked.len(), 0.0);
        let [motions, turns] = &mut self.scratch;
        Body::list_motions(bodies, motions);
        let allowed = active_set.meet(motions, &self.targets);
        for (pair, rows) in self.targets.chunks_mut(2).zip(self.locked.chunks(2)) {
            let [first, second, _] = self.list[rows[0][0]].curvature(bodies, dt);
            pair.copy_from_slice(&[-first, -second]);
        }
        turns.clear();
        turns.resize(motions.len(), Vec3::ZERO);
        let wanted = active_set.meet(turns, &self.targets);
        let share = if wanted > allowed { (allowed / wanted).sqrt() } else { 1.0 };
        self.targets.iter_mut().for_each(|target| *target *= share);
        for (index, body) in bodies.iter_mut().enumerate() {
            let steered = motions[index] + turns[index] * share;
            active_set.reactions[index] = (steered - std::mem::replace(&mut body.state.motion, steered)) * body.mass();
        }
    }

    /// Takes over the same joints from another grid, which is `scale` times as large, and puts their bodies back on them.
    pub(super) fn resample(&mut self, old: &[Joint], before: &[Body], bodies: &mut [Body], scale: Vec2) {
        for (joint, old) in self.list.iter_mut().zip(old) {
            let was = old.measure(before, 0.0).direction;
            let JointState { anchors, angles, turned, length, .. } = old.state;
            let (anchors, length) = (anchors.map(|anchor| anchor * scale), length * (was * scale).length());
            joint.state = JointState { anchors, angles, turned, length, ..JointState::default() };
        }
        let active_set = &mut ActiveSet::default();
        for _ in 0..if self.locked.is_empty() { 0 } else { ASSEMBLY_STEPS } {
            self.lock(bodies, active_set);
            let [moves, _] = &mut self.scratch;
            moves.clear();
            moves.resize(bodies.len() + 1, Vec3::ZERO);
            active_set.meet(moves, &self.errors);
            // Newton's method is good only for small turns.
            let share = 0.5 / moves.iter().fold(0.5, |most, step| step.z.abs().max(step.length() / 100.0).max(most));
            bodies.iter_mut().zip(&*moves).for_each(|(body, step)| body.displace(*step * share));
        }
        self.update_geometry(bodies);
    }

    /// Whether a motor keeps something moving.
    pub fn is_driving(&self, bodies: &[Body], scale: f32) -> bool {
        self.list.iter().any(|joint| {
            let speed = joint.keys.motor.unwrap_or(0.0) * joint.unit(bodies, scale);
            joint.speed(TRAVEL, bodies) * speed > 0.01 * speed * clamp(speed, -scale, scale)
        })
    }
}

/// A row of a joint that is solved as a contact is.
pub(super) struct Stop {
    pub constraint: Constraint,
    /// How far it may close, and the least speed at which it must open once it has.
    pub gap: f32,
    pub bias: f32,
    /// Of its impulse: what it starts from, the least and the most.
    pub impulse: f32,
    pub bounds: [f32; 2],
}
