//! Rigid bodies in the liquid. `Tank::step` calls the stages, and `coupling.rs` is where they meet the pressure.

mod active_set;
mod ambient;
mod body;
mod contacts;
mod coupling;
mod distance;
mod escape;
mod expel;
mod footprint;
mod joints;
mod mouse_joints;
mod static_colliders;
mod touch;
mod waterline;

pub(super) use body::{Body, Stated};
pub(super) use coupling::System;
pub(super) use distance::Distances;
pub(super) use footprint::Face;
pub(super) use joints::{Joint, JointKeys, Kind, TRAVEL};

use super::domain::Domain;
use super::forces::{AHEAD, Forces, TOP_SPEED};
use super::mixture::AIR;
use super::particles::Particle;
use crate::error::ErrorKind;
use crate::geometry::{Rect, Size};
use crate::readings::BodyState;
use crate::scene::Reader;
use crate::value::Value;
use crate::world::{Change, Objects, Role};
use active_set::{ActiveSet, Constraint};
use body::{Load, State};
use contacts::{Contacts, WarmStart};
use glam::{Vec2, Vec3};
use joints::{JointState, Joints};

#[derive(Default)]
pub(super) struct Bodies {
    /// In the scene's order.
    pub list: Vec<Body>,
    pub joints: Joints,
    pub footprint: footprint::Footprint,
    statics: static_colliders::StaticColliders,
    coupling: coupling::Coupling,
    contacts: Contacts,
    active_set: ActiveSet,
    mouse_joints: Vec<mouse_joints::MouseJoint>,
    /// Whether a body or a wall has been edited since the last step.
    is_changed: bool,
    /// Whether the last step had to pull a body back to its joint.
    pub is_assembling: bool,
    /// Kept for its buffer: a change of motion for each body.
    changes: Vec<Vec3>,
}

fn extent_of(cells: Size) -> Vec2 {
    cells.to_pixels([1.0; 2]).into()
}

impl Bodies {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// `dirty` is what the same changes have touched of the walls.
    #[inline(never)]
    pub fn apply_changes(&mut self, objects: &Objects, changes: &[Change], domain: &Domain, dirty: Rect) {
        self.statics.stale = self.statics.stale.union(dirty);
        self.is_changed |= dirty.area() > 0;
        for change in changes.iter().filter(|change| change.concerns(Role::Body, objects)) {
            let place = self.list.partition_point(|body| body.key < change.key);
            let old = self.list.get(place).is_some_and(|body| body.key == change.key).then(|| self.list.remove(place));
            let object = objects.get(change.key).filter(|object| object.role == Role::Body);
            let kept = old.filter(|_| object.is_some_and(|object| !object.progress.pending));
            if kept.is_none() {
                self.mouse_joints.retain(|joint| joint.body != change.key);
                self.contacts.warm_starts.clear();
                self.active_set.constraints.clear();
            }
            if let Some(object) = object {
                let mut body = Body::new(object, domain.grid.picture);
                (body.state, body.load) = kept.map_or((body.state, body.load), |old| (old.state, old.load));
                body.orient();
                self.list.insert(place, body);
            }
            self.is_changed = true;
        }
        if changes.iter().any(|change| [Role::Body, Role::Joint].iter().any(|&role| change.concerns(role, objects))) {
            self.joints.apply_changes(objects, changes, &mut self.list, domain.extent());
            self.is_changed = true;
        }
        if self.list.is_empty() {
            (self.footprint, self.active_set, self.is_assembling) = Default::default();
        }
    }

    /// Takes over the places and the motions of the same bodies on another grid.
    pub fn resample(&mut self, old: &Self, from: Size, to: Size) {
        let scale = extent_of(to) / extent_of(from);
        for (body, Body { state: old, .. }) in self.list.iter_mut().zip(&old.list) {
            (body.state.centre, body.state.angle) = (old.centre * scale, old.angle);
            body.state.motion = old.motion * Vec3::new(scale.y, scale.y, 1.0);
            body.state.waterline = old.waterline * Vec3::new(scale.y / scale.x, 1.0, scale.y);
            body.orient();
            body.limit_speed(to.height as f32);
        }
        self.joints.resample(&old.joints.list, &old.list, &mut self.list, scale);
        self.mouse_joints.extend(old.mouse_joints.iter().map(|joint| joint.stretched(scale)));
    }

    pub fn greatest_speed(&self) -> f32 {
        self.list.iter().fold(0.0, |most, body| body.speed().max(most))
    }

    /// Whether any is on its way out of something.
    pub fn is_escaping(&self) -> bool {
        self.list.iter().any(|body| body.state.exit != Vec2::ZERO)
    }

    /// Readies the bodies and the domain for a step.
    pub fn begin_step(&mut self, domain: &mut Domain, phase: u32, dt: f32) {
        if self.is_empty() {
            return;
        }
        self.statics.refresh(domain);
        let is_changed = std::mem::take(&mut self.is_changed);
        self.escape(domain, phase, is_changed, dt);
        self.stamp(domain, dt);
        self.find_pushes(&domain.boundary);
        self.joints.lock(&self.list, &mut self.active_set);
        self.active_set.hold_contacts();
        self.list.iter_mut().for_each(|body| (body.before, body.withheld) = (body.state.motion, Vec3::ZERO));
    }

    /// Lets gravity, the joints and the mouse joints act.
    pub fn accelerate(&mut self, forces: &Forces, scale: f32) {
        let (gravity, kick) = (Vec2::from(forces.gravity), forces.kick());
        for (body, [across, down]) in self.list.iter_mut().zip(&self.footprint.shortfalls) {
            // The pressure buoys only what the faces see of it, and so less of a body that touches something.
            let buoyancy = (across * gravity.x + down * gravity.y) * (body.ambient[1] - AIR);
            body.state.motion += (body.weight(gravity) - buoyancy) * body.mobility() * kick;
            body.pulled = Vec3::ZERO;
        }
        if !self.joints.is_empty() {
            self.joints.pull(&mut self.list, &self.active_set, [kick, forces.dt], scale);
        }
        self.pull(kick, scale);
        self.constrain();
    }

    /// Withholds as much of the step's change of motion as the active set forbids.
    #[inline(never)]
    fn constrain(&mut self) {
        if self.active_set.is_empty() {
            return;
        }
        self.changes.clear();
        self.changes.extend(self.list.iter().map(|body| body.state.motion - body.before));
        self.active_set.project(&mut self.changes, 1.0);
        for (body, change) in self.list.iter_mut().zip(&self.changes) {
            let allowed = body.before + *change;
            body.withheld += std::mem::replace(&mut body.state.motion, allowed) - allowed;
        }
    }

    /// Takes the step's change of motion ahead, as the particles do.
    pub fn set_off(&mut self, scale: f32) {
        for body in &mut self.list {
            body.state.motion += (body.state.motion - body.before) * AHEAD;
            body.withheld *= 1.0 + AHEAD;
            body.limit_speed(scale);
        }
    }

    /// Moves the bodies, and keeps the particles out of them.
    pub fn end_step(&mut self, domain: &mut Domain, particles: &mut [Particle], forces: &Forces) {
        if self.is_empty() {
            return;
        }
        let (dt, size, gravity) = (forces.dt, extent_of(domain.grid.cells), Vec2::from(forces.gravity));
        self.lift(domain);
        for body in &mut self.list {
            body.measure_fluid_force(gravity, dt);
            if let Some([most, share]) = forces.drag.filter(|_| !body.is_trapped()) {
                body.state.motion *= 1.0 - (most / (body.speed() + 1e-9)).min(share);
            }
            // One that has left by an open edge, and that gravity will not bring back, waits out of sight.
            let [low, high] = body.bounds(0.1 * size.y);
            let outward = (low - size).max(Vec2::ZERO) + high.min(Vec2::ZERO);
            if outward != Vec2::ZERO && (outward * gravity).min_element() >= 0.0 && !body.is_trapped() && !body.is_tied
            {
                body.state.motion = Vec3::ZERO;
            }
            body.limit_speed(size.y);
        }
        self.collide_and_move(dt, gravity.length(), size.y);
        self.expel(particles, domain, dt);
    }

    pub fn halt(&mut self) {
        self.list.iter_mut().for_each(|body| body.state.motion = Vec3::ZERO);
    }

    pub fn report(&self, objects: &Objects, cells: Size) -> Vec<BodyState> {
        let size = extent_of(cells);
        let report = |Body { key, state: State { centre, angle, motion, .. }, .. }: &Body| BodyState {
            id: objects[*key].id.clone(),
            x: centre.x / size.x,
            y: centre.y / size.y,
            angle: *angle,
            vx: motion.x / size.y,
            vy: motion.y / size.y,
            spin: motion.z.to_degrees(),
            z: None,
            vz: None,
        };
        self.list.iter().map(report).collect()
    }

    pub fn save(&self, state: &mut Value) {
        state.set_array("bodies", &self.list.iter().map(|body| body.state).collect::<Vec<_>>());
        state.set_array("loads", &self.list.iter().map(|body| body.load).collect::<Vec<_>>());
        state.set_array("joints", &self.joints.list.iter().map(|joint| joint.state).collect::<Vec<_>>());
        state.set_array("contacts", &self.contacts.warm_starts);
        state.set_array("activeSet", &self.active_set.constraints);
        state.set("bodiesChanged", Value::Bool(self.is_changed));
    }

    pub fn restore(&mut self, state: &mut Reader, scale: f32) {
        let mut states = vec![State::default(); self.list.len()];
        state.floats_into("bodies", bytemuck::cast_slice_mut(&mut states), 1e15);
        for (body, saved) in self.list.iter_mut().zip(states) {
            body.state = saved;
            body.orient();
            let lengths = saved.centre.abs().max(saved.exit.abs()).max_element().max(saved.angle.abs());
            if lengths > 1e7 || body.speed() > 2.0 * TOP_SPEED * scale {
                return state.reject(ErrorKind::Range, "bodies", "near the picture, at possible speeds");
            }
        }
        for (body, load) in self.list.iter_mut().zip(state.float_records::<Load>("loads", 1e19)) {
            body.load = Load { ballast: load.ballast.max(Vec3::ZERO), ..load };
        }
        for (joint, saved) in self.joints.list.iter_mut().zip(state.float_records::<JointState>("joints", 1e19)) {
            let JointState { anchors: [own, other], angles: [first, second], turned, length, .. } = saved;
            if own.length() + other.length() + first.abs() + second.abs() + turned.abs() + length.abs() > 1e8 {
                return state.reject(ErrorKind::Range, "joints", "near the picture");
            }
            joint.state = saved;
        }
        let saved = state.bytes("contacts").chunks_exact(size_of::<WarmStart>());
        self.contacts.warm_starts = saved.map(bytemuck::pod_read_unaligned).collect();
        if !self.contacts.warm_starts.iter().all(|start| start.force.abs().cmplt(Vec2::splat(1e19)).all()) {
            state.reject(ErrorKind::Range, "contacts", "finite forces");
        }
        let saved = if state.has_bytes("activeSet") { state.bytes("activeSet") } else { &[] };
        self.active_set.constraints =
            saved.chunks_exact(size_of::<Constraint>()).map(bytemuck::pod_read_unaligned).collect();
        let is_sound = |&Constraint { bodies: [first, second], levers: [own, other] }: &Constraint| {
            first < second && second as usize <= self.list.len() && (own.abs() + other.abs()).element_sum() < 1e8
        };
        if !self.active_set.constraints.iter().all(is_sound) {
            state.reject(ErrorKind::Range, "activeSet", "contacts between the scene's bodies");
        }
        self.is_changed = state.flag("bodiesChanged", false);
    }
}
