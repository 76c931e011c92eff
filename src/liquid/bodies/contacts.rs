//! Collisions and friction, by sequential impulses (Catto, 2005).
//!
//! A contact is a point of one outline that is near another. It is found a step before it touches, and then forbids only
//! the speed that would cross the gap, so nothing tunnels. A joint's limit, a rope and a motor are solved as contacts too.

use super::Bodies;
use super::active_set::{ActiveSet, Constraint};
use super::body::{Body, lever};
use super::joints::{Joints, LOWER, MOTOR, Stop, UPPER};
use super::static_colliders::StaticColliders;
use crate::math::clamp;
use glam::{Vec2, Vec3};

/// In heights per second: a slower blow does not bounce.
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
/// A body only grazes a wall if its joints leave it less than this share of its mobility toward that. They would bear any
/// load there, so it would be wedged by a friction without limit.
const GRAZING: f32 = 0.003;
/// In cells: the most that an overlap or a joint's error is undone by in a step.
const MOST_NUDGE: f32 = 0.3;

/// What a contact keeps for the next step to start from.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct WarmStart {
    /// The two bodies, and the point. Contacts are found in the order of these.
    name: [u32; 2],
    /// Along the normal and across it.
    pub force: Vec2,
}

#[derive(Default)]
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
    friction: f32,
    bounce: f32,
    /// The least speed at which it may part, and the least and the most impulse along the normal.
    bias: f32,
    bounds: [f32; 2],
    /// If it is a row of a joint: which joint, and which row.
    stop: Option<[usize; 2]>,
}

/// What a pass of the solver is for.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// No contact closes by more than its gap.
    Separate,
    /// Overlaps are undone.
    Nudge,
    /// Blows open their contacts again.
    Bounce,
}

/// The hinges and the sliders, and the speeds that what they lock is to have.
type Linkage<'a> = (&'a mut ActiveSet, &'a [f32]);

#[derive(Default)]
pub(super) struct Contacts {
    pub warm_starts: Vec<WarmStart>,
    list: Vec<Contact>,
    /// For each body, and then the static colliders.
    motions: Vec<Vec3>,
    mobilities: Vec<Vec3>,
    response: Vec<Vec3>,
}

impl Contact {
    fn new(bodies: [usize; 2], levers: [[Vec3; 2]; 2], mobilities: &[Vec3]) -> Self {
        let masses = levers.map(|[own, other]| {
            1.0 / (own.dot(own * mobilities[bodies[0]]) + other.dot(other * mobilities[bodies[1]]) + 1e-12)
        });
        Self { bodies, levers, masses, ..Self::default() }
    }

    /// The least speed at which it may part.
    #[inline(always)]
    fn least(&self, pass: Pass) -> f32 {
        match pass {
            Pass::Nudge => (-self.gap - SLOP) * if self.gap < -SLOP { 0.3 } else { 1.0 },
            Pass::Bounce if self.bounce * self.approach > 0.0 => self.bounce * self.approach,
            Pass::Bounce | Pass::Separate => self.bias,
        }
    }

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
    /// Pushes until each contact parts at its least speed, or faster. Plain sweeps would take thousands to
    /// pass a load down a stack, so conjugate gradients speed them up (Silcowitz-Hansen, Niebe and Erleben, 2010).
    #[inline(never)]
    fn solve(&mut self, iterations: usize, pass: Pass, (active_set, targets): Linkage) {
        let Self { list, motions, mobilities, .. } = self;
        let (mut last, rubs) = (0.0, f32::from(pass == Pass::Separate));
        for left in (0..iterations).rev() {
            let (mut change, mut whole) = (0.0, 0.0);
            active_set.meet(motions, targets);
            for contact in list.iter_mut() {
                let before = Vec2::from(contact.impulses);
                let wanted =
                    contact.impulses[0] + (contact.least(pass) - contact.speed(0, motions)) * contact.masses[0];
                contact.push(0, clamp(wanted, contact.bounds[0], contact.bounds[1]), motions, mobilities);
                let grip = rubs * contact.friction * contact.impulses[0];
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
        active_set.meet(motions, targets);
    }

    #[inline(never)]
    fn find(
        &mut self,
        bodies: &[Body],
        statics: &StaticColliders,
        (joints, active_set): (&Joints, &ActiveSet),
        dt: f32,
        scale: f32,
    ) {
        let Self { list, motions, mobilities, warm_starts, response } = self;
        Body::list_motions(bodies, motions);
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
                    let [own, met] = [body, other.unwrap_or(body)].map(|body| body.surface);
                    let mut contact = Contact {
                        name: [(first << 16 | second) as u32, point as u32],
                        at,
                        gap,
                        friction: (own.friction * met.friction).sqrt(),
                        bounce: own.bounce.max(met.bounce),
                        bias: -gap.max(0.0) / dt,
                        bounds: [0.0, 1e12],
                        ..Contact::new([first, second], levers, mobilities)
                    };
                    contact.approach = -contact.speed(0, motions);
                    let is_excused = other.is_none() && body.is_pinned && {
                        // A corner's own normal would catch on a wall that it slides along.
                        let of_wall = (statics.wall_distance(at) < PIVOT / 2.0).then(|| statics.wall_normal(at));
                        let push = lever(arms[0], of_wall.filter(|normal| *normal != Vec2::ZERO).unwrap_or(normal));
                        let constraint =
                            Constraint { bodies: [first as u32, second as u32], levers: [push, Vec3::ZERO] };
                        joints.is_at_pin(first, at, scale)
                            || active_set.respond(constraint, false, response)
                                < GRAZING * push.dot(push * mobilities[first])
                    };
                    list.extend((normal != Vec2::ZERO && !is_excused).then_some(contact));
                };
                match other {
                    None => body.touch_statics(statics, margin, touch),
                    Some(other)
                        if !other.is_trapped()
                            && body.is_near(other, margin)
                            && !joints.disable_contact(first, second) =>
                    {
                        body.touch_body(other, margin, touch)
                    }
                    Some(_) => {}
                }
            }
        }
        // Only now, since a load that a contact bears is no blow.
        motions.iter_mut().zip(bodies).for_each(|(motion, body)| *motion += body.withheld);
        let mut warm_starts = warm_starts.iter().peekable();
        for contact in list.iter_mut() {
            while warm_starts.next_if(|start| start.name < contact.name).is_some() {}
            if let Some(start) = warm_starts.peek().filter(|start| start.name == contact.name) {
                (0..2).for_each(|row| contact.push(row, start.force[row] * dt, motions, mobilities));
            }
        }
        for sort in [LOWER, UPPER, MOTOR].into_iter().filter(|_| !joints.is_empty()) {
            joints.each_stop(
                sort,
                bodies,
                (dt, scale),
                &mut |joint, Stop { constraint, gap, bias, impulse, bounds }| {
                    let (pair, levers) =
                        (constraint.bodies.map(|body| body as usize), [constraint.levers, [Vec3::ZERO; 2]]);
                    // It has no outline to catch on, so it is put back exactly.
                    let mut row = Contact {
                        gap: gap - SLOP,
                        bias,
                        bounds,
                        stop: Some([joint, sort]),
                        ..Contact::new(pair, levers, mobilities)
                    };
                    row.push(0, clamp(impulse, bounds[0], bounds[1]), motions, mobilities);
                    list.push(row);
                },
            );
        }
    }

    /// Tells the joints what their rows have done. One holds if it bears a load that it has the strength for.
    fn report_stops(&mut self, joints: &mut Joints, dt: f32) {
        joints.list.iter_mut().for_each(|joint| joint.state.holding = [0.0; 3]);
        for contact in &mut self.list {
            let Some([joint, sort]) = contact.stop else { continue };
            let (joint, impulse) = (&mut joints.list[joint], contact.impulses[0]);
            let is_within = contact.bounds[0] < impulse && impulse < contact.bounds[1];
            let is_steady = sort == MOTOR || contact.gap < 0.0;
            joint.state.forces[sort] = (impulse + if sort == MOTOR { joint.driven } else { 0.0 }) / dt;
            joint.state.holding[sort] = f32::from(is_within && is_steady);
            if sort == MOTOR && !is_within {
                contact.bounds = [0.0; 2];
            }
        }
    }

    /// Whether something touches a body on the side that lies in a direction.
    pub fn blocks(&self, body: usize, direction: Vec2) -> bool {
        self.list.iter().filter(|contact| contact.gap < 2.0 * SLOP && contact.stop.is_none()).any(
            |Contact { bodies, levers, .. }| {
                let along = levers[0][0].truncate().dot(direction);
                bodies[0] == body && along < -0.5 || bodies[1] == body && along > 0.5
            },
        )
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
                && contact.stop.is_none()
                && contact.approach == 0.0
                && is_still(0)
                && !others.any(|other| other.is_resting && other.at.distance_squared(contact.at) < PIVOT * PIVOT)
            {
                let rows = if friction.abs() < contact.friction * normal && is_still(1) { 2 } else { 1 };
                let bodies = contact.bodies.map(|body| body as u32);
                contact.levers[..rows].iter().for_each(|&levers| constraints.push(Constraint { bodies, levers }));
                contact.is_resting = true;
            }
        }
    }

    /// The pressure took the active set to hold. A body that breaks from it would fly off with a push that was meant for the
    /// fluid around it too, so it waits for the next pressure. `fall` is the speed that gravity gives in a step.
    fn hold_back(&mut self, bodies: &[Body], fall: f32, linkage: Linkage) {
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
            self.solve(if linkage.1.is_empty() { SWEEPS[0] } else { SWEEPS[1] / 3 }, Pass::Separate, linkage);
        }
    }
}

impl Bodies {
    /// Moves the bodies as far as their contacts and their joints let them. `weight` is gravity's strength.
    #[inline(never)]
    pub(super) fn collide_and_move(&mut self, dt: f32, weight: f32, scale: f32) {
        let Self { list, contacts, statics, active_set, joints, .. } = self;
        list.iter_mut().for_each(|body| body.state.support = -body.state.motion - body.withheld);
        joints.steer(list, active_set, dt);
        contacts.find(list, statics, (joints, active_set), dt, scale);
        let sweeps = MOST_VISITS / (contacts.list.len() + active_set.locked_entries() / 4 + 1);
        contacts.solve(sweeps.clamp(SWEEPS[0], SWEEPS[1]), Pass::Separate, (active_set, &joints.targets));
        for (body, motion) in list.iter_mut().zip(&contacts.motions) {
            body.state.support = (body.state.support + *motion) * body.mass() / dt + body.pulled;
        }
        contacts.warm_starts.clear();
        let mut has_bounce = false;
        for contact in contacts.list.iter_mut().filter(|contact| contact.stop.is_none()) {
            let Contact { name, impulses, .. } = *contact;
            contact.approach *= f32::from(impulses[0] > 0.0 && contact.approach > LEAST_BOUNCE * scale);
            has_bounce |= contact.approach > 0.0;
            // A blow lasts one step, and is no guide to the next.
            if impulses[0] > 0.0 && contact.approach == 0.0 {
                contacts.warm_starts.push(WarmStart { name, force: Vec2::from(impulses) / dt });
            }
        }
        contacts.find_active(&mut active_set.constraints, RESTING * weight * dt);
        contacts.report_stops(joints, dt);
        joints.find_ballast(list, active_set.locked_impulses(), dt);
        contacts.hold_back(list, weight * dt, (active_set, &joints.targets));
        take_motions(list, &contacts.motions, scale);
        contacts.list.retain(|contact| contact.stop.is_none_or(|[_, sort]| sort != MOTOR));

        // An overlap or a joint's error is undone by a motion that is then forgotten, so it adds no energy.
        contacts.forget_impulses();
        contacts.motions.fill(Vec3::ZERO);
        let sweeps = if joints.is_empty() { 4 } else { 2 * SWEEPS[0] };
        let has_overlap = contacts.list.iter().any(|contact| contact.gap < -2.0 * SLOP);
        contacts.solve(if has_overlap { sweeps } else { 0 }, Pass::Nudge, (active_set, &joints.errors));
        let size = |(body, nudge): (&Body, &Vec3)| nudge.truncate().length() + nudge.z.abs() * body.radius;
        let tied = list.iter().zip(&contacts.motions).filter(|(body, _)| body.is_tied).map(size).fold(0.0, f32::max);
        self.is_assembling = tied > SLOP;
        for (body, nudge) in list.iter_mut().zip(&mut contacts.motions) {
            // Tied bodies are slowed alike, or they would come apart.
            let size = if body.is_tied { tied } else { size((body, nudge)) };
            body.displace(body.state.motion * dt + *nudge * (MOST_NUDGE / size).min(1.0));
            *nudge = body.state.motion;
        }
        if has_bounce {
            contacts.forget_impulses();
            contacts.solve(sweeps, Pass::Bounce, (active_set, &joints.targets));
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
