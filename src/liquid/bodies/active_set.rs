//! The joints, and the contacts that bore a load in the last step, as constraints that the pressure solve respects.
//!
//! So the liquid finds a box on the floor as firm as the floor, however light the box is. The last step's forces would not do
//! in their stead: they lag behind the liquid that the box has to move, and pump energy into it.

use super::body::Body;
use glam::Vec3;

/// Bounds the work in a large pile. The contacts beyond it act only after the pressure.
const MOST_ENTRIES: usize = 2048;
/// A contact adds nothing if the others leave less than this share of it, squared.
const REDUNDANT: f32 = 1e-4;
/// The same for a joint, where that share may only be the mass of a link over that of its load.
const REDUNDANT_JOINT: f32 = 1e-6;

/// The dot products of the levers with the two bodies' changes of motion must be equal.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Constraint {
    /// The static colliders count as a body after the last.
    pub bodies: [u32; 2],
    pub levers: [Vec3; 2],
}

impl Constraint {
    #[inline(always)]
    pub fn speed(&self, motions: &[Vec3]) -> f32 {
        self.levers[0].dot(motions[self.bodies[0] as usize]) - self.levers[1].dot(motions[self.bodies[1] as usize])
    }

    #[inline(never)]
    pub fn push(&self, impulse: f32, motions: &mut [Vec3], mobilities: &[Vec3]) {
        for (end, body) in self.bodies.map(|body| body as usize).into_iter().enumerate() {
            motions[body] += self.levers[end] * mobilities[body] * [impulse, -impulse][end];
        }
    }
}

struct Entry {
    body: usize,
    lever: Vec3,
    /// The lever times the body's mobility.
    response: Vec3,
}

#[derive(Default)]
pub(super) struct ActiveSet {
    /// Of the contacts.
    pub constraints: Vec<Constraint>,
    /// What hinges and sliders lock, each with the speed that its row gives it, or 0 if it has no row of its own.
    locked: Vec<(Constraint, f32)>,
    /// Sparse rows that span the constraints, orthonormal by the bodies' mobilities. Those of `locked` come first.
    entries: Vec<Entry>,
    /// Where each row ends.
    ends: Vec<usize>,
    /// Each of these is for each body, and then the static colliders.
    row: Vec<Vec3>,
    pub mobilities: Vec<Vec3>,
    /// The impulses that `meet` has given in this step.
    pub reactions: Vec<Vec3>,
    /// The same, for each of `locked`.
    impulses: Vec<f32>,
}

fn rows<'a>(entries: &'a [Entry], ends: &'a [usize]) -> impl Iterator<Item = &'a [Entry]> {
    ends.iter().scan(0, |start, &end| Some(&entries[std::mem::replace(start, end)..end]))
}

/// Squared.
#[inline(never)]
fn norm(row: &[Vec3], mobilities: &[Vec3]) -> f32 {
    row.iter().zip(mobilities).fold(0.0, |sum, (lever, mobility)| sum + lever.dot(lever * mobility))
}

#[inline(never)]
fn project_out(row: &[Entry], changes: &mut [Vec3], share: f32) {
    let along = row.iter().fold(0.0, |sum, entry| sum + entry.lever.dot(changes[entry.body]));
    row.iter().for_each(|entry| changes[entry.body] -= entry.response * (along * share));
}

impl ActiveSet {
    /// Starts a step with no rows.
    pub fn begin(&mut self, bodies: &[Body]) {
        self.entries.clear();
        self.ends.clear();
        self.locked.clear();
        self.mobilities.clear();
        self.mobilities.extend(bodies.iter().map(Body::mobility).chain([Vec3::ZERO]));
        self.reactions.clear();
        self.reactions.resize(self.mobilities.len(), Vec3::ZERO);
    }

    /// Adds a row by Gram and Schmidt's method. Gives the speed that it adds to its constraint, or 0 if it is redundant.
    #[inline(never)]
    fn add(&mut self, Constraint { bodies, levers: [own, other] }: Constraint, redundant: f32) -> f32 {
        let Self { entries, ends, row, mobilities, .. } = self;
        row.clear();
        row.resize(mobilities.len(), Vec3::ZERO);
        (row[bodies[0] as usize], row[bodies[1] as usize]) = (own, -other);
        // In single precision, one pass leaves a row that is nearly redundant far from orthogonal.
        let least = redundant * norm(row, mobilities);
        let is_new = (0..2).all(|_| {
            for known in rows(entries, ends) {
                let along = known.iter().fold(0.0, |sum, entry| sum + entry.response.dot(row[entry.body]));
                known.iter().filter(|_| along != 0.0).for_each(|entry| row[entry.body] -= entry.lever * along);
            }
            norm(row, mobilities) > least
        });
        if !is_new {
            return 0.0;
        }
        let length = norm(row, mobilities).sqrt();
        for (body, lever) in row.iter().map(|lever| *lever * (1.0 / length)).enumerate() {
            let response = lever * mobilities[body];
            entries.extend((lever.dot(response) > 1e-12).then_some(Entry { body, lever, response }));
        }
        ends.push(entries.len());
        length
    }

    /// Adds what a joint forbids at all times. Of two that cannot both be met, the first counts.
    pub fn lock(&mut self, constraint: Constraint) {
        let speed = self.add(constraint, REDUNDANT_JOINT);
        self.locked.push((constraint, speed));
    }

    /// Adds a limit, a rope or a motor that held in the last step.
    pub fn hold(&mut self, constraint: Constraint) {
        self.add(constraint, REDUNDANT);
    }

    /// Adds the contacts. What rests on the static colliders comes first, which keeps the other rows short.
    pub fn hold_contacts(&mut self) {
        let most = self.entries.len() + MOST_ENTRIES;
        for is_static in [true, false] {
            for index in 0..self.constraints.len() {
                let constraint = self.constraints[index];
                if (constraint.bodies[1] as usize + 1 == self.mobilities.len()) == is_static
                    && self.entries.len() <= most
                {
                    self.hold(constraint);
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Takes from the bodies' changes of motion a `share` of what the constraints forbid.
    pub fn project(&self, changes: &mut [Vec3], share: f32) {
        rows(&self.entries, &self.ends).for_each(|row| project_out(row, changes, share));
    }

    /// How many entries a call of `meet` visits.
    pub fn locked_entries(&self) -> usize {
        self.locked_rows().last().map_or(0, |row| self.ends[row])
    }

    fn locked_rows(&self) -> std::ops::Range<usize> {
        0..self.locked.iter().filter(|(_, speed)| *speed > 0.0).count()
    }

    /// Brings each locked constraint to its target speed. No row disturbs an earlier constraint, so one pass is exact.
    /// Gives twice the energy of the change.
    #[inline(never)]
    pub fn meet(&mut self, motions: &mut [Vec3], targets: &[f32]) -> f32 {
        let (mut rows, mut energy) = (rows(&self.entries, &self.ends), 0.0);
        for ((constraint, speed), target) in self.locked.iter().zip(targets).filter(|((_, speed), _)| *speed > 0.0) {
            let along = (target - constraint.speed(motions)) / speed;
            for entry in rows.next().unwrap_or_default() {
                motions[entry.body] += entry.response * along;
                self.reactions[entry.body] += entry.lever * along;
            }
            energy += along * along;
        }
        energy
    }

    /// Sets `changes` to what an impulse of 1 along a constraint does to bodies that stay on their hinges and sliders,
    /// and on all else that holds them if that `counts_too`. Gives the speed that this adds to it, or 0 if it cannot move.
    #[inline(never)]
    pub fn respond(&self, constraint: Constraint, counts_too: bool, changes: &mut Vec<Vec3>) -> f32 {
        changes.clear();
        changes.resize(self.mobilities.len(), Vec3::ZERO);
        constraint.push(1.0, changes, &self.mobilities);
        let least = REDUNDANT_JOINT * constraint.speed(changes);
        let ends = if counts_too { &self.ends } else { &self.ends[self.locked_rows()] };
        rows(&self.entries, ends).for_each(|row| project_out(row, changes, 1.0));
        Some(constraint.speed(changes)).filter(|speed| *speed > least).unwrap_or(0.0)
    }

    /// Shares the reactions out among the locked constraints, from the last to the first.
    #[inline(never)]
    pub fn locked_impulses(&mut self) -> &[f32] {
        let mut row = self.locked_rows().end;
        self.impulses.clear();
        self.impulses.resize(self.locked.len(), 0.0);
        for (impulse, (constraint, speed)) in self.impulses.iter_mut().zip(&self.locked).rev() {
            if *speed > 0.0 {
                row -= 1;
                let entries = &self.entries[row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]];
                *impulse =
                    entries.iter().fold(0.0, |sum, entry| sum + entry.response.dot(self.reactions[entry.body])) / speed;
                self.reactions[constraint.bodies[0] as usize] -= constraint.levers[0] * *impulse;
                self.reactions[constraint.bodies[1] as usize] += constraint.levers[1] * *impulse;
            }
        }
        &self.impulses
    }
}
