//! The forces in joints: of springs, damping and motors before the pressure, and of limits, ropes and motors after it.

use super::{Joint, Joints, Kind, LOWER, MOTOR, Stop, TRAVEL, UPPER};
use crate::liquid::bodies::active_set::ActiveSet;
use crate::liquid::bodies::body::Body;
use crate::liquid::forces::TOP_SPEED;
use crate::math::clamp;
use glam::Vec3;

/// In radians: how much of its swing a spring should take in a step, and the most that it may.
const SWING: f32 = 0.4;
const MOST_SWING: f32 = 1.4;
/// In seconds. A spring that would need shorter steps is made softer instead.
const SHORTEST_STEP: f32 = 1.0 / 240.0;
/// In heights per second²: a rope or a limit gives way rather than do more than this to all the bodies together.
const MOST_PULL: f32 = 2000.0;
/// The share of its ballast that a body keeps in a step, and the most that it has, over its own inertia.
const BALLAST_KEPT: f32 = 0.98;
const MOST_BALLAST: f32 = 1e5;

impl Joint {
    /// The most speed that an impulse of 1 gives its ends, however the bodies are turned.
    fn mobility(&self, bodies: &[Body]) -> f32 {
        let own = |end: usize| {
            let lever = Vec3::new(0.0, 1.0, self.state.anchors[end].length());
            bodies.get(self.bodies[end]).map_or(0.0, |body| lever.dot(lever * body.mobility()))
        };
        own(0) + own(1)
    }

    fn stiffness(&self, scale: f32) -> f32 {
        if self.keys.kind == Kind::Spring { self.keys.stiffness * scale * scale } else { 0.0 }
    }
}

impl Joints {
    /// A bound on the square of the angular frequency of a spring, among those that share a body with it.
    fn springiness(&self, spring: &Joint, bodies: &[Body], scale: f32) -> f32 {
        let is_linked =
            |other: &&Joint| other.bodies.iter().any(|end| *end < bodies.len() && spring.bodies.contains(end));
        self.list.iter().filter(is_linked).fold(0.0, |sum, other| sum + other.stiffness(scale) * other.mobility(bodies))
    }

    fn springs(&self) -> impl Iterator<Item = &Joint> {
        self.list.iter().filter(|joint| joint.keys.kind == Kind::Spring)
    }

    pub fn longest_step(&self, bodies: &[Body], scale: f32) -> f32 {
        let fastest = self.springs().fold(0.0, |most, spring| self.springiness(spring, bodies, scale).max(most));
        (SWING / fastest.sqrt()).max(SHORTEST_STEP)
    }

    /// Lets the springs, the damping and the motors act for `kick` seconds of a step of `dt`. All go by the motions that the
    /// step began with, so that none of them feels a load that something else is about to bear.
    #[inline(never)]
    pub(in crate::liquid::bodies) fn pull(
        &mut self,
        bodies: &mut [Body],
        active_set: &ActiveSet,
        [kick, dt]: [f32; 2],
        scale: f32,
    ) {
        let [mut motions, mut response] = std::mem::take(&mut self.scratch);
        motions.clear();
        motions.extend(bodies.iter().map(|body| body.before).chain([Vec3::ZERO]));
        for index in 0..self.list.len() {
            let joint = &self.list[index];
            let (keys, is_taut) = (joint.keys, joint.state.forces[UPPER] > 0.0);
            let mut push = |coordinate: usize, impulse: &dyn Fn(f32, f32) -> f32| {
                let constraint = joint.constraint(coordinate, 1.0);
                let mobility = active_set.respond(constraint, true, &mut response);
                let impulse = if mobility > 0.0 { impulse(constraint.speed(&motions), 1.0 / mobility) } else { 0.0 };
                motions.iter_mut().zip(&response).for_each(|(motion, response)| *motion += *response * impulse);
                impulse
            };
            let loss = 1.0 - libm::expf(-keys.damping * dt);
            let damped: &[usize] = match keys.kind {
                Kind::Spring => &[0, TRAVEL],
                Kind::Rope => &[0][..usize::from(is_taut)],
                Kind::Hinge | Kind::Slider => &[TRAVEL],
            };
            for &coordinate in damped.iter().filter(|_| loss > 0.0) {
                push(coordinate, &|speed, mass| -speed * mass * loss);
            }
            // A motor that could not keep its speed pushes before the pressure, which shares that with the liquid.
            let driven = keys.motor.filter(|_| joint.state.holding[MOTOR] == 0.0).map_or(0.0, |motor| {
                let (target, most) = (joint.motor_speed(motor, bodies, scale), joint.strength(bodies, scale) * dt);
                push(TRAVEL, &|speed, mass| {
                    clamp(joint.state.forces[MOTOR] * dt + (target - speed) * mass, -most, most)
                })
            });
            self.list[index].driven = driven;
        }
        for index in 0..self.list.len() {
            let spring = &self.list[index];
            if spring.keys.kind == Kind::Spring {
                let softening =
                    (MOST_SWING * MOST_SWING / (self.springiness(spring, bodies, scale) * dt * dt)).min(1.0);
                let stretch = spring.geometry.coordinates[TRAVEL].value - spring.length(scale);
                let tension = spring.stiffness(scale) * softening * stretch;
                spring.constraint(TRAVEL, -1.0).push(tension * dt, &mut motions, &active_set.mobilities);
                self.list[index].state.forces[LOWER] = tension;
            }
        }
        for (body, motion) in bodies.iter_mut().zip(&motions) {
            body.state.motion += (*motion - body.before) * (kick / dt);
            body.pulled = (*motion - body.before) * body.mass() / dt;
        }
        self.scratch = [motions, response];
    }

    /// Visits each row of one `sort` that may act in this step, with its joint's index.
    #[inline(never)]
    pub(in crate::liquid::bodies) fn each_stop(
        &self,
        sort: usize,
        bodies: &[Body],
        (dt, scale): (f32, f32),
        visit: &mut dyn FnMut(usize, Stop),
    ) {
        let most = MOST_PULL * scale * dt * bodies.iter().fold(0.0, |sum, body| sum + body.inertia.x + body.area);
        for (index, joint) in self.list.iter().enumerate() {
            let (keys, impulse) = (joint.keys, joint.state.forces[sort] * dt);
            let sign = if sort == UPPER { -1.0 } else { 1.0 };
            let (constraint, travel) = (joint.constraint(TRAVEL, sign), joint.geometry.coordinates[TRAVEL].value);
            let end = match (sort, keys.limits) {
                (UPPER, _) if keys.kind == Kind::Rope => Some(joint.length(scale)),
                (LOWER | UPPER, Some(limits)) => Some(limits[sort] * joint.unit(bodies, scale)),
                _ => None,
            };
            if let Some(end) = end {
                let (gap, curvature) = (sign * (travel - end), sign * joint.curvature(bodies, dt)[TRAVEL]);
                let bias = (-curvature - gap.max(0.0) / dt).min(joint.speed(0, bodies).abs());
                visit(index, Stop { constraint, gap, bias, impulse, bounds: [0.0, most] });
            } else if let Some(motor) = keys.motor.filter(|_| sort == MOTOR) {
                let (strength, bias) = (joint.strength(bodies, scale) * dt, joint.motor_speed(motor, bodies, scale));
                let bounds = [-strength, strength].map(|bound| bound - joint.driven);
                visit(
                    index,
                    Stop { constraint, gap: 0.0, bias, impulse: impulse * joint.state.holding[MOTOR], bounds },
                );
            }
        }
    }

    /// A light link under a heavy load would swing across it faster than a step can follow. So it is given just the inertia
    /// to slow that (after Andrews, Teichmann and Kry, 2017). `impulses` are those of the locked coordinates.
    #[inline(never)]
    pub(in crate::liquid::bodies) fn find_ballast(&mut self, bodies: &mut [Body], impulses: &[f32], dt: f32) {
        let [needed, _] = &mut self.scratch;
        needed.clear();
        needed.resize(bodies.len() + 1, Vec3::ZERO);
        let mut load = |joint: &Joint, impulse: f32, per_length: f32| {
            for (&body, anchor) in joint.bodies.iter().zip(joint.state.anchors) {
                needed[body] += Vec3::new(per_length, per_length, anchor.length()) * (impulse.abs() * dt / 2.0);
            }
        };
        for (pair, rows) in impulses.chunks(2).zip(self.locked.chunks(2)) {
            let joint = &self.list[rows[0][0]];
            let second = if joint.keys.kind == Kind::Hinge { pair[1] } else { 0.0 };
            load(joint, (pair[0] * pair[0] + second * second).sqrt(), 0.0);
        }
        for joint in self.list.iter().filter(|joint| !joint.keys.kind.is_rigid()) {
            let (forces, length) = (joint.state.forces, joint.geometry.coordinates[TRAVEL].value);
            load(joint, (forces[LOWER] + forces[UPPER]) * dt, 2.0 / length.max(1.0));
        }
        for (body, needed) in bodies.iter_mut().zip(&*needed) {
            let kept = body.load.ballast * BALLAST_KEPT;
            let ballast = (*needed - body.inertia).max(kept).min(body.inertia * MOST_BALLAST);
            body.load.ballast = Vec3::select(ballast.cmpgt(body.inertia * 1e-3), ballast, Vec3::ZERO);
        }
    }
}

impl Joint {
    fn motor_speed(&self, stated: f32, bodies: &[Body], scale: f32) -> f32 {
        clamp(stated * self.unit(bodies, scale), -TOP_SPEED * scale, TOP_SPEED * scale)
    }
}
