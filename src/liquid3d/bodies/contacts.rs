//! Contacts with friction, solved by sequential impulses.

use super::body::{Body, Motion};
use super::touch;
use crate::liquid3d::solid::Solid;
use glam::Vec3;

/// The sweeps end once none changes a speed by more than this, in heights per second, or after so many visits in all.
const TOLERANCE: f32 = 2e-5;
const MOST_VISITS: usize = 6000;
/// In heights: an overlap that is left alone.
const SLOP: f32 = 1e-3;
/// The share of a deeper one that a step undoes, at no more than this many heights per second.
const RECOVERY: [f32; 2] = [0.2, 0.4];
/// In heights per second: a slower blow does not bounce.
const SOFTEST_BLOW: f32 = 0.4;

/// One direction of a contact.
#[derive(Clone, Copy, Default)]
struct Row {
    /// For each of the two bodies: a unit of the impulse, and what that adds to its motion.
    levers: [Motion; 2],
    responses: [Motion; 2],
    mass: f32,
    impulse: f32,
}

struct Contact {
    /// A pane or a wall has the first body's number again, and no lever.
    bodies: [usize; 2],
    /// The normal, then two tangents.
    rows: [Row; 3],
    least_speed: f32,
    friction: f32,
}

#[derive(Default)]
pub(super) struct Contacts(Vec<Contact>);

impl Row {
    #[inline(always)]
    fn speed(&self, bodies: &[Body], [first, second]: [usize; 2]) -> f32 {
        self.levers[0].dot(bodies[first].motion) + self.levers[1].dot(bodies[second].motion)
    }

    /// Gives how much that changes its speed.
    #[inline(never)]
    fn set_impulse(&mut self, bodies: &mut [Body], pair: [usize; 2], impulse: f32) -> f32 {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        for (body, response) in pair.into_iter().zip(self.responses) {
            bodies[body].motion = bodies[body].motion + response * change;
        }
        change.abs() / self.mass
    }
}

impl Contacts {
    /// Also finds those that may close during the step.
    #[inline(never)]
    pub fn find(&mut self, bodies: &[Body], walls: &[Solid], extent: Vec3, dt: f32) {
        self.0.clear();
        let reach = |body: &Body| 0.01 + 1.5 * body.speed() * dt;
        for (first, body) in bodies.iter().enumerate() {
            let mut add = |second, point, normal, gap| self.add(bodies, [first, second], (point, normal, gap), dt);
            touch::against_panes(&body.solid, extent, reach(body), &mut |point, normal, gap| {
                add(first, point, normal, gap)
            });
            let others = bodies[..first].iter().enumerate().map(|(second, other)| (second, &other.solid, reach(other)));
            for (second, other, margin) in others.chain(walls.iter().map(|wall| (first, wall, 0.0))) {
                touch::between(&body.solid, other, reach(body) + margin, &mut |point, normal, gap| {
                    add(second, point, normal, gap)
                });
            }
        }
    }

    #[inline(never)]
    fn add(&mut self, bodies: &[Body], pair: [usize; 2], (point, normal, gap): (Vec3, Vec3, f32), dt: f32) {
        let ([first, second], (across, along)) = (pair.map(|number| &bodies[number]), normal.any_orthonormal_pair());
        let rows = [normal, across, along].map(|direction| {
            let opposite = if pair[0] == pair[1] { Vec3::ZERO } else { -direction };
            let levers = [
                Motion::lever(point - first.solid.centre, direction),
                Motion::lever(point - second.solid.centre, opposite),
            ];
            let responses = [first.response(levers[0]), second.response(levers[1])];
            Row {
                levers,
                responses,
                mass: 1.0 / (levers[0].dot(responses[0]) + levers[1].dot(responses[1])),
                impulse: 0.0,
            }
        });
        let approach = -rows[0].speed(bodies, pair);
        let mut least_speed =
            if gap > 0.0 { -gap / dt } else { ((-gap - SLOP).max(0.0) * RECOVERY[0] / dt).min(RECOVERY[1]) };
        if approach > SOFTEST_BLOW && approach * dt > 2.0 * gap && !(first.is_held || second.is_held) {
            least_speed = least_speed.max(approach * first.surface.bounce.max(second.surface.bounce));
        }
        let friction = (first.surface.friction * second.surface.friction).sqrt();
        self.0.push(Contact { bodies: pair, rows, least_speed, friction });
    }

    /// Goes on from the impulses so far, so it may take some back.
    #[inline(never)]
    pub fn solve(&mut self, bodies: &mut [Body]) {
        for _ in 0..(MOST_VISITS / self.0.len().max(1)).max(8) {
            let mut change = 0.0_f32;
            for Contact { bodies: pair, rows: [normal, across, along], least_speed, friction } in &mut self.0 {
                let impulse = (normal.impulse + (*least_speed - normal.speed(bodies, *pair)) * normal.mass).max(0.0);
                if impulse + normal.impulse == 0.0 {
                    continue;
                }
                change = change.max(normal.set_impulse(bodies, *pair, impulse));
                let stopping = |row: &Row| row.impulse - row.speed(bodies, *pair) * row.mass;
                let grip = glam::Vec2::new(stopping(across), stopping(along));
                let grip = grip * (*friction * impulse / (grip.length() + 1e-20)).min(1.0);
                change =
                    change.max(across.set_impulse(bodies, *pair, grip.x)).max(along.set_impulse(bodies, *pair, grip.y));
            }
            if change < TOLERANCE {
                break;
            }
        }
    }
}
