//! How a gauge keeps the seams between its strata at their lines. Their weights part them, and this only moves the seams.

use super::{Gauge, THINNEST_LAYER, Task};
use crate::liquid::tank::Tank;
use glam::Vec2;

impl Gauge {
    #[inline(never)]
    pub(super) fn keep_seams(&mut self, tank: &mut Tank, task: Task) {
        if task.dt.is_some() {
            for (seam, sign) in (0..task.last).flat_map(|seam| [(seam, 1.0), (seam, -1.0)]) {
                if self.is_any_due(seam, sign) {
                    self.move_seam(tank, task, seam, sign);
                }
            }
        }
        if task.dt.is_none() || tank.is_upright(task.options) {
            self.sort_strays(tank, task);
        }
    }

    /// Raises a seam, or with a `sign` of −1 lowers it, by giving the particles beside it to the other side.
    fn move_seam(&mut self, tank: &mut Tank, Task { strata, kinds, .. }: Task, seam: usize, sign: f32) {
        let Tank { domain, particles, random, .. } = tank;
        let (lines, new) = (&self.survey.lines, if sign > 0.0 { seam } else { seam + 1 });
        // A layer with no thickness gets nothing, even for a moment.
        let new = (new..strata.count()).find(|&rank| sign > 0.0 || lines[rank] < lines[rank - 1]).unwrap_or(new);
        for (index, particle) in particles.iter().enumerate() {
            if strata.rank(particle.material).is_some_and(|rank| (rank > seam) == (sign > 0.0)) {
                let point = Vec2::from(particle.position());
                self.order.push(-sign * point.dot(self.survey.down), point, index);
            }
        }
        self.order.drain(random, &mut |point, index| {
            let (particle, marks) = (&mut particles[index], &mut self.survey.vessels[domain.region_at(point)].marks);
            if marks[seam].due * sign > 0.0 {
                let old = strata.rank(particle.material).unwrap_or(new);
                marks[old.min(new)..old.max(new)].iter_mut().for_each(|mark| mark.due -= sign);
                (particle.material, particle.color) = kinds[new];
            }
        });
    }

    /// What is still caught far from its own stratum after a while becomes a part of the one that it lies in.
    fn sort_strays(&self, tank: &mut Tank, Task { strata, kinds, last, slack, dt, .. }: Task) {
        let (seams, slack) = (&self.survey.lines[..last], dt.map_or(0.0, |_| slack + THINNEST_LAYER));
        let rank_at = |depth: f32| seams.iter().filter(|&&seam| depth < seam).count();
        for particle in &mut tank.particles {
            let (depth, Some(rank)) =
                (Vec2::from(particle.position()).dot(self.survey.down), strata.rank(particle.material))
            else {
                continue;
            };
            let is_stray = rank > 0 && depth - slack > seams[rank - 1] || rank < last && depth + slack < seams[rank];
            if is_stray || dt.is_none() {
                (particle.material, particle.color) = kinds[rank_at(depth)];
            }
        }
    }
}
