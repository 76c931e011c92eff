//! Collisions and friction, by sequential impulses (Catto, 2005).
//!
//! A contact is a point of one outline that is near another. It is found a step before it touches, and then forbids only
//! the speed that would cross the gap, so nothing tunnels.

use super::Bodies;
use super::active_set::Constraint;
use super::body::{Body, lever};
use super::distance::OutlinePoint;
use super::static_colliders::StaticColliders;
use crate::math::clamp;
use glam::{Vec2, Vec3};

const FRICTION: f32 = 0.5;
/// The share of its speed that a blow gives back, from this many heights per second.
const RESTITUTION: f32 = 0.2;
const LEAST_BOUNCE: f32 = 0.6;
/// The sweeps go on until they have visited this many contacts, within these numbers of sweeps.
const MOST_VISITS: usize = 12_000;
const SWEEPS: [usize; 2] = [12, 150];
/// They stop early once one changes the energy by this share of what the impulses do.
const TOLERANCE: f32 = 1e-13;
/// In cells: an overlap that is left alone, so that a resting contact does not come and go.
const SLOP: f32 = 0.04;
/// A loaded contact is at rest under this share of the speed that gravity gives in a step, and else lands, rolls or tips.
const RESTING: f32 = 0.05;
/// In cells: contacts that are nearer than this are one pivot, and cannot keep a body from turning.
const PIVOT: f32 = 0.6;

/// What a contact keeps for the next step to start from.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct WarmStart {
    /// The two bodies, and the point. Contacts are found in the order of these.
    name: [u32; 2],
    /// Along the normal and across it.
    pub force: Vec2,
}

struct Contact {
    name: [u32; 2],
    /// The one that the normal pushes, and the other. The static colliders count as a body after the last.
    bodies: [usize; 2],
    /// For the normal and the tangent, and for each body.
    levers: [[Vec3; 2]; 2],
    masses: [f32; 2],
    impulses: [f32; 2],
    /// What the last sweep added to the impulses, and the conjugate direction.
    changes: Vec2,
    direction: Vec2,
    at: Vec2,
    is_resting: bool,
    gap: f32,
    approach: f32,
}

#[derive(Default)]
pub(super) struct Contacts {
    pub warm_starts: Vec<WarmStart>,
    list: Vec<Contact>,
    /// For each body, and then the static colliders.
    motions: Vec<Vec3>,
    mobilities: Vec<Vec3>,
}

/// A point, the normal along which `body` is pushed there, and the gap.
pub(super) type Touch<'a> = &'a mut dyn FnMut(usize, Vec2, Vec2, f32);

impl Body {
    fn placed(&self, point: &OutlinePoint) -> OutlinePoint {
        OutlinePoint { at: self.state.centre + self.turn.rotate(point.at), normal: self.turn.rotate(point.normal) }
    }

    /// Reports a point of something else if it is within `margin`.
    fn hit_test(&self, number: usize, point: OutlinePoint, sign: f32, margin: f32, touch: Touch) {
        let gap = self.distance(point.at);
        if gap < margin {
            report(number, point, self.normal(point.at), sign, gap, touch);
        }
    }

    pub(super) fn is_near(&self, other: &Self, margin: f32) -> bool {
        let ([low, high], [other_low, other_high]) = (self.bounds(margin), other.bounds(0.0));
        low.cmplt(other_high).all() && other_low.cmplt(high).all()
    }

    /// Reports where it is within `margin` of another body, in rising order of the points' numbers.
    #[inline(never)]
    pub(super) fn touch_body(&self, other: &Self, margin: f32, touch: Touch) {
        for (first, from, to, sign) in [(0, self, other, 1.0), (self.outline.len(), other, self, -1.0)] {
            let [low, high] = to.bounds(margin);
            for (number, point) in (first..).zip(&from.outline).map(|(number, point)| (number, from.placed(point))) {
                if low.cmplt(point.at).all() && point.at.cmplt(high).all() {
                    to.hit_test(number, point, sign, margin, touch);
                }
            }
        }
    }

    /// The same, for the walls and the edges.
    #[inline(never)]
    pub(super) fn touch_statics(&self, statics: &StaticColliders, margin: f32, touch: Touch) {
        for (number, point) in self.outline.iter().map(|point| self.placed(point)).enumerate() {
            for (side, &(normal, edge)) in statics.edges.iter().enumerate() {
                let gap = normal.dot(point.at) - edge;
                if gap < margin {
                    report(5 * number + side, point, normal, 1.0, gap, touch);
                }
            }
            let gap = statics.wall_distance(point.at);
            if gap < margin {
                report(5 * number + 4, point, statics.wall_normal(point.at), 1.0, gap, touch);
            }
        }
        for (number, point) in statics.points_within(self.bounds(margin)) {
            self.hit_test(1 << 30 | number, point, -1.0, margin, touch);
        }
    }
}

/// Two outlines can only press on each other where they face each other. That keeps corners from catching.
fn report(number: usize, point: OutlinePoint, normal: Vec2, sign: f32, gap: f32, touch: Touch) {
    if normal.dot(point.normal) < -0.1 || gap < -0.5 {
        touch(number, point.at, normal * sign, gap);
    }
}

impl Contact {
    #[inline(always)]
    fn speed(&self, row: usize, motions: &[Vec3]) -> f32 {
        self.levers[row][0].dot(motions[self.bodies[0]]) - self.levers[row][1].dot(motions[self.bodies[1]])
    }

    /// Brings an impulse to `total`.
    #[inline(always)]
    fn push(&mut self, row: usize, total: f32, motions: &mut [Vec3], mobilities: &[Vec3]) {
        let (change, [first, second]) = (total - std::mem::replace(&mut self.impulses[row], total), self.bodies);
        if change != 0.0 {
            motions[first] += self.levers[row][0] * mobilities[first] * change;
            motions[second] -= self.levers[row][1] * mobilities[second] * change;
        }
    }
}

impl Contacts {
    /// Pushes until each contact parts at the speed that `least` gives, or faster. Plain sweeps would take thousands to
    /// pass a load down a stack, so conjugate gradients speed them up (Silcowitz-Hansen, Niebe and Erleben, 2010).
    #[inline(never)]
    fn solve(&mut self, iterations: usize, friction: f32, least: &dyn Fn(&Contact) -> f32) {
        let Self { list, motions, mobilities, .. } = self;
        let mut last = 0.0;
        for left in (0..iterations).rev() {
            let (mut change, mut whole) = (0.0, 0.0);
            for contact in list.iter_mut() {
                let before = Vec2::from(contact.impulses);
                let wanted = contact.impulses[0] + (least(contact) - contact.speed(0, motions)) * contact.masses[0];
                contact.push(0, clamp(wanted, 0.0, 1e12), motions, mobilities);
                let grip = friction * contact.impulses[0];
                if grip > 0.0 || contact.impulses[1] != 0.0 {
                    let wanted = contact.impulses[1] - contact.speed(1, motions) * contact.masses[1];
                    contact.push(1, clamp(wanted, -grip, grip), motions, mobilities);
                }
                contact.changes = Vec2::from(contact.impulses) - before;
                change += contact.changes.length_squared() / contact.masses[0];
                whole += before.length_squared() / contact.masses[0];
            }
            if left == 0 || change <= TOLERANCE * whole {
                break;
            }
            let kept = if change < last { change / last } else { 0.0 };
            for contact in list.iter_mut() {
                let step = contact.direction * kept;
                (0..2).for_each(|row| contact.push(row, contact.impulses[row] + step[row], motions, mobilities));
                contact.direction = step + contact.changes;
            }
            last = change;
        }
    }

    #[inline(never)]
    fn find(&mut self, bodies: &[Body], statics: &StaticColliders, dt: f32) {
        let Self { list, motions, mobilities, warm_starts } = self;
        motions.clear();
        motions.extend(bodies.iter().map(|body| body.state.motion).chain([Vec3::ZERO]));
        mobilities.clear();
        mobilities.extend(bodies.iter().map(Body::mobility).chain([Vec3::ZERO]));
        list.clear();
        for (first, body) in bodies.iter().enumerate().filter(|(_, body)| !body.is_trapped()) {
            for second in first + 1..=bodies.len() {
                let other = bodies.get(second);
                let margin = (0.3 + (body.speed() + other.map_or(0.0, Body::speed)) * dt).min(3.3);
                let touch = &mut |point: usize, at: Vec2, normal: Vec2, gap: f32| {
                    let arms = [at - body.state.centre, at - other.map_or(at, |other| other.state.centre)];
                    let levers = [normal, normal.perp()].map(|direction| arms.map(|arm| lever(arm, direction)));
                    let masses = levers.map(|[own, other]| {
                        1.0 / (own.dot(own * mobilities[first]) + other.dot(other * mobilities[second]) + 1e-12)
                    });
                    let (name, bodies) = ([(first << 16 | second) as u32, point as u32], [first, second]);
                    let mut contact = Contact {
                        name,
                        bodies,
                        levers,
                        masses,
                        impulses: [0.0; 2],
                        changes: Vec2::ZERO,
                        direction: Vec2::ZERO,
                        at,
                        is_resting: false,
                        gap,
                        approach: 0.0,
                    };
                    contact.approach = -contact.speed(0, motions);
                    list.extend((normal != Vec2::ZERO).then_some(contact));
                };
                match other {
                    None => body.touch_statics(statics, margin, touch),
                    Some(other) if !other.is_trapped() && body.is_near(other, margin) => {
                        body.touch_body(other, margin, touch)
                    }
                    Some(_) => {}
                }
            }
        }
        // Only now, since a load that a contact bears is no blow.
        motions.iter_mut().zip(bodies).for_each(|(motion, body)| *motion += body.withheld);
        let mut warm_starts = warm_starts.iter().peekable();
        for contact in list {
            while warm_starts.next_if(|start| start.name < contact.name).is_some() {}
            if let Some(start) = warm_starts.peek().filter(|start| start.name == contact.name) {
                (0..2).for_each(|row| contact.push(row, start.force[row] * dt, motions, mobilities));
            }
        }
    }

    /// Pushes until no contact closes by more than its gap in `dt`, or as fast as `bounce` of its approach opens it.
    fn separate(&mut self, iterations: usize, friction: f32, bounce: f32, dt: f32) {
        self.solve(iterations, friction, &|contact| {
            if bounce * contact.approach > 0.0 { bounce * contact.approach } else { -contact.gap.max(0.0) / dt }
        });
    }

    /// Whether something touches a body on the side that lies in a direction.
    pub fn blocks(&self, body: usize, direction: Vec2) -> bool {
        self.list.iter().filter(|contact| contact.gap < 2.0 * SLOP).any(|Contact { bodies, levers, .. }| {
            let along = levers[0][0].truncate().dot(direction);
            bodies[0] == body && along < -0.5 || bodies[1] == body && along > 0.5
        })
    }

    fn forget_impulses(&mut self) {
        self.list.iter_mut().for_each(|contact| contact.impulses = [0.0; 2]);
    }

    /// Lists the directions in which the loaded contacts move at less than `resting`.
    #[inline(never)]
    fn find_active(&mut self, constraints: &mut Vec<Constraint>, resting: f32) {
        constraints.clear();
        for index in 0..self.list.len() {
            let Some((contact, earlier)) = self.list[..=index].split_last_mut() else { continue };
            let is_still = |row: usize| contact.speed(row, &self.motions).abs() < resting;
            let mut others = earlier.iter().rev().take_while(|other| other.bodies == contact.bodies);
            let [normal, friction] = contact.impulses;
            if normal > 0.0
                && contact.approach == 0.0
                && is_still(0)
                && !others.any(|other| other.is_resting && other.at.distance_squared(contact.at) < PIVOT * PIVOT)
            {
                let rows = if friction.abs() < FRICTION * normal && is_still(1) { 2 } else { 1 };
                let bodies = contact.bodies.map(|body| body as u32);
                contact.levers[..rows].iter().for_each(|&levers| constraints.push(Constraint { bodies, levers }));
                contact.is_resting = true;
            }
        }
    }

    /// The pressure took the active set to hold. A body that breaks from it would fly off with a push that was meant for the
    /// fluid around it too, so it waits for the next pressure. `fall` is the speed that gravity gives in a step.
    fn hold_back(&mut self, bodies: &[Body], fall: f32, dt: f32) {
        let has_broken = |(body, motion): (&Body, &Vec3)| {
            body.withheld != Vec3::ZERO
                && body.mean_speed(*motion) > body.mean_speed(body.state.motion) + RESTING * fall
        };
        if bodies.iter().zip(&self.motions).any(has_broken) {
            for (body, motion) in bodies.iter().zip(&mut self.motions) {
                if has_broken((body, motion)) || body.mean_speed(*motion - body.state.motion) > fall {
                    *motion = body.state.motion;
                }
            }
            self.forget_impulses();
            self.separate(SWEEPS[0], FRICTION, 0.0, dt);
        }
    }
}

impl Bodies {
    /// Moves the bodies as far as their contacts let them. `weight` is gravity's strength.
    #[inline(never)]
    pub(super) fn collide_and_move(&mut self, dt: f32, weight: f32, scale: f32) {
        let Self { list, contacts, statics, active_set, .. } = self;
        contacts.find(list, statics, dt);
        contacts.separate((MOST_VISITS / (contacts.list.len() + 1)).clamp(SWEEPS[0], SWEEPS[1]), FRICTION, 0.0, dt);
        for (body, motion) in list.iter_mut().zip(&contacts.motions) {
            body.state.support = (*motion - body.state.motion - body.withheld) * body.inertia / dt;
        }
        contacts.warm_starts.clear();
        let mut has_bounce = false;
        for contact in &mut contacts.list {
            let Contact { name, impulses, .. } = *contact;
            contact.approach *= f32::from(impulses[0] > 0.0 && contact.approach > LEAST_BOUNCE * scale);
            has_bounce |= contact.approach > 0.0;
            // A blow lasts one step, and is no guide to the next.
            if impulses[0] > 0.0 && contact.approach == 0.0 {
                contacts.warm_starts.push(WarmStart { name, force: Vec2::from(impulses) / dt });
            }
        }
        contacts.find_active(&mut active_set.constraints, RESTING * weight * dt);
        contacts.hold_back(list, weight * dt, dt);
        take_motions(list, &contacts.motions, scale);

        // An overlap is undone by a motion that is then forgotten, so it adds no energy.
        contacts.forget_impulses();
        contacts.motions.fill(Vec3::ZERO);
        if contacts.list.iter().any(|contact| contact.gap < -2.0 * SLOP) {
            contacts.solve(4, 0.0, &|contact| (-contact.gap - SLOP) * if contact.gap < -SLOP { 0.3 } else { 1.0 });
        }
        for (body, nudge) in list.iter_mut().zip(&mut contacts.motions) {
            let size = nudge.truncate().length() + nudge.z.abs() * body.radius;
            let step = body.state.motion * dt + *nudge * (0.3 / size).min(1.0);
            body.state.centre += step.truncate();
            body.state.angle += step.z.to_degrees();
            body.orient();
            *nudge = body.state.motion;
        }
        if has_bounce {
            contacts.forget_impulses();
            contacts.separate(4, 0.0, RESTITUTION, dt);
            take_motions(list, &contacts.motions, scale);
        }
    }
}

#[inline(never)]
fn take_motions(bodies: &mut [Body], motions: &[Vec3], scale: f32) {
    for (body, motion) in bodies.iter_mut().zip(motions) {
        body.state.motion = *motion;
        body.limit_speed(scale);
    }
}
