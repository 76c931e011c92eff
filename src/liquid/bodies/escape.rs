//! Gets bodies out of what they overlap: a wall that has landed on one or moved into it, or another body.

use super::{Bodies, Body};
use crate::liquid::domain::Domain;
use crate::liquid::particles::STEPS_BETWEEN_SORTS;
use crate::math::sine_and_cosine;
use glam::{Vec2, Vec3};

/// In cells: the overlap from which contacts can no longer tell the way out, and that which counts as none.
const TRAPPED: f32 = 0.75;
const FREE: f32 = 0.2;
/// In heights per second.
const GLIDING_SPEED: f32 = 0.5;

impl Bodies {
    /// Whether a body, at `centre`, would overlap a static collider or a free body by `depth`. Of those,
    /// only the first `others` count, and any that cannot give way.
    #[inline(never)]
    fn overlaps(&mut self, index: usize, centre: Vec2, others: usize, depth: f32) -> bool {
        let actual = std::mem::replace(&mut self.list[index].state.centre, centre);
        let body = &self.list[index];
        let mut is_found = body.is_swallowed(&|point| self.statics.distance(point), depth);
        let counts = |number: usize, other: &Body| (number < others || other.is_pinned) && !other.is_trapped();
        for (_, other) in
            self.list.iter().enumerate().filter(|&(number, other)| number != index && counts(number, other))
        {
            if !is_found && body.is_near(other, 0.0) {
                is_found = body.is_swallowed(&|point| other.distance(point), depth);
                body.touch_body(other, -depth, &mut |_, _, _, _| is_found = true);
            }
        }
        if !is_found {
            body.touch_statics(&self.statics, -depth, &mut |_, _, _, _| is_found = true);
        }
        self.list[index].state.centre = actual;
        is_found
    }

    /// The shortest way to a free place, or zero if there is none. Upward wins a tie.
    fn find_exit(&mut self, index: usize, domain: &Domain) -> Vec2 {
        let (body, count) = (&self.list[index], self.list.len());
        let (actual, mut start) = (body.state.centre, body.state.centre);
        for &(normal, edge) in &self.statics.edges {
            let nearest = body.extent.map(|corner| normal.dot(start + corner) - edge);
            start -= normal * nearest[0].min(nearest[1]).min(0.0);
        }
        let (mut distance, farthest) = (0.0, domain.grid.cells.width.max(domain.grid.cells.height) as f32);
        while distance < farthest {
            for turn in (0..if distance == 0.0 { 1 } else { 12 })
                .map(|step: i32| (step + 1) / 2 * if step % 2 == 0 { 30 } else { -30 })
            {
                let (sine, cosine) = sine_and_cosine(turn as f32);
                let centre = start + Vec2::new(sine, -cosine) * distance;
                if !self.overlaps(index, centre, count, FREE / 2.0) {
                    return centre - actual;
                }
            }
            distance += 0.5 + 0.12 * distance;
        }
        Vec2::ZERO
    }

    /// Lets each trapped body glide out, through whatever is in its way. The bodies take turns by `phase` to be looked at,
    /// unless something has just been `changed`.
    #[inline(never)]
    pub(super) fn escape(&mut self, domain: &Domain, phase: u32, is_changed: bool, dt: f32) {
        for index in 0..self.list.len() {
            let (state, has_turn) = (self.list[index].state, index as u32 % STEPS_BETWEEN_SORTS == phase);
            let was_trapped = self.list[index].is_trapped();
            if !self.list[index].is_pinned && (is_changed || has_turn || was_trapped && state.exit != Vec2::ZERO) {
                let (others, depth) = if was_trapped { (self.list.len(), FREE) } else { (index, TRAPPED) };
                self.list[index].state.trapped = self.overlaps(index, state.centre, others, depth).into();
            }
            let is_trapped = self.list[index].is_trapped();
            if is_trapped || was_trapped {
                let exit = match state.exit {
                    Vec2::ZERO if is_trapped && has_turn => self.find_exit(index, domain),
                    exit => exit * f32::from(is_trapped),
                };
                let longest = GLIDING_SPEED * domain.grid.cells.height as f32 * dt;
                let (step, state) = (exit * (longest / exit.length()).min(1.0), &mut self.list[index].state);
                (state.motion, state.exit, state.support) = ((step / dt).extend(0.0), exit - step, Vec3::ZERO);
            }
        }
    }

    /// Pushes the bodies ahead of a wall that has moved by `shift` cells, and now lies within `bounds`.
    #[inline(never)]
    pub fn shove(&mut self, domain: &Domain, [low, high]: [Vec2; 2], shift: Vec2) {
        let steps = (shift.length() * 4.0).ceil();
        for index in 0..self.list.len() {
            let (centre, [own_low, own_high]) = (self.list[index].state.centre, self.list[index].bounds(0.0));
            if own_low.cmplt(high).all() && low.cmplt(own_high).all() && !self.list[index].is_pinned {
                self.statics.refresh(domain);
                let mut ways = (0..=steps as usize).map(|step| shift * (step as f32 / steps));
                if let Some(way) = ways.find(|&way| !self.overlaps(index, centre + way, 0, FREE)) {
                    self.active_set.constraints.clear();
                    self.list[index].state.centre += way;
                    self.list[index].state.shove += shift * f32::from(way != Vec2::ZERO);
                }
            }
        }
    }

    /// Gives the bodies that walls have pushed the speed of that push, which took `seconds`.
    pub fn take_shoves(&mut self, seconds: f32, fastest: f32) {
        for state in self.list.iter_mut().map(|body| &mut body.state) {
            let shove = std::mem::take(&mut state.shove);
            let (along, speed) = (shove.normalize_or_zero(), (shove.length() / seconds).min(fastest));
            state.motion += (along * (speed - state.motion.truncate().dot(along)).max(0.0)).extend(0.0);
        }
    }
}
