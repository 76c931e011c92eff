//! The contacts that bore a load in the last step, as constraints that the pressure solve respects.
//!
//! So the liquid finds a box on the floor as firm as the floor, however light the box is. The last step's forces would not do
//! in their stead: they lag behind the liquid that the box has to move, and pump energy into it.

use super::body::Body;
use glam::Vec3;

/// Bounds the work in a large pile. The contacts beyond it act only after the pressure.
const MOST_ENTRIES: usize = 2048;
/// A constraint adds nothing if the others leave less than this share of it, squared.
const REDUNDANT: f32 = 1e-4;

/// The dot products of the levers with the two bodies' changes of motion must be equal.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Constraint {
    /// The static colliders count as a body after the last.
    pub bodies: [u32; 2],
    pub levers: [Vec3; 2],
}

struct Entry {
    body: usize,
    lever: Vec3,
    /// The lever times the body's mobility.
    response: Vec3,
}

#[derive(Default)]
pub(super) struct ActiveSet {
    pub constraints: Vec<Constraint>,
    /// Sparse rows that span the constraints, orthonormal by the bodies' mobilities.
    entries: Vec<Entry>,
    /// Where each row ends.
    ends: Vec<usize>,
    /// For each body, and then the static colliders.
    row: Vec<Vec3>,
    /// For each body.
    mobilities: Vec<Vec3>,
}

fn rows<'a>(entries: &'a [Entry], ends: &'a [usize]) -> impl Iterator<Item = &'a [Entry]> {
    ends.iter().scan(0, |start, &end| Some(&entries[std::mem::replace(start, end)..end]))
}

/// Squared.
#[inline(never)]
fn norm(row: &[Vec3], mobilities: &[Vec3]) -> f32 {
    row.iter().zip(mobilities).fold(0.0, |sum, (lever, mobility)| sum + lever.dot(lever * mobility))
}

impl ActiveSet {
    /// By Gram and Schmidt's method. What rests on the static colliders comes first, which keeps the other rows short.
    #[inline(never)]
    pub fn orthonormalize(&mut self, bodies: &[Body]) {
        let Self { constraints, entries, ends, row, mobilities } = self;
        entries.clear();
        ends.clear();
        mobilities.clear();
        mobilities.extend(bodies.iter().map(Body::mobility));
        for is_static in [true, false] {
            for constraint in constraints.iter() {
                let ([first, second], [own, other]) = (constraint.bodies.map(|body| body as usize), constraint.levers);
                if (second == bodies.len()) != is_static || entries.len() > MOST_ENTRIES {
                    continue;
                }
                row.clear();
                row.resize(bodies.len() + 1, Vec3::ZERO);
                (row[first], row[second]) = (own, -other);
                // In single precision, one pass leaves a row that is nearly redundant far from orthogonal.
                let least = REDUNDANT * norm(row, mobilities);
                let is_new = (0..2).all(|_| {
                    for known in rows(entries, ends) {
                        let along = known.iter().fold(0.0, |sum, entry| sum + entry.response.dot(row[entry.body]));
                        known.iter().filter(|_| along != 0.0).for_each(|entry| row[entry.body] -= entry.lever * along);
                    }
                    norm(row, mobilities) > least
                });
                if is_new {
                    let scale = 1.0 / norm(row, mobilities).sqrt();
                    for (body, lever) in row[..bodies.len()].iter().map(|lever| *lever * scale).enumerate() {
                        let response = lever * mobilities[body];
                        entries.extend((lever.dot(response) > 1e-12).then_some(Entry { body, lever, response }));
                    }
                    ends.push(entries.len());
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Takes from the bodies' changes of motion a `share` of what the constraints forbid.
    #[inline(never)]
    pub fn project(&self, changes: &mut [Vec3], share: f32) {
        for row in rows(&self.entries, &self.ends) {
            let along = row.iter().fold(0.0, |sum, entry| sum + entry.lever.dot(changes[entry.body]));
            row.iter().for_each(|entry| changes[entry.body] -= entry.response * (along * share));
        }
    }
}
