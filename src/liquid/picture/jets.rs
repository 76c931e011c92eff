//! Draws the streams that a gauge is poured by, as round jets that merge with the liquid.

use super::Subject;
use super::bodies::Immersion;
use super::look::{ALPHA, Look, RGB, Tones};
use crate::geometry::{Segment, Size};
use crate::liquid::strata::Strata;
use crate::math::{clamp, lerp, sine};
use crate::paint::over;
use crate::simd::mix;
use glam::Vec2;
use wide::f32x4;

/// In radii: how much wider it is where it meets the surface, and how far above that it begins to widen.
const FLARE: [f32; 2] = [0.55, 2.0];
/// Seconds in which one from a spout in the open comes into sight, since no tap is drawn.
const APPEARING: f32 = 0.05;
/// The share by which it swells and narrows, once Rayleigh's instability has grown, and the radians of that in a second.
const VARICOSE: [f32; 2] = [0.07, 47.0];

#[inline(never)]
pub(super) fn draw(
    frame: &mut [u32],
    size: Size,
    subject: Subject,
    (immersion, walls): (&Immersion, &[u8]),
    look: Look,
) {
    let Subject { tank, options, slugs, .. } = subject;
    let scale = Vec2::from(size.to_pixels([1.0; 2])) / tank.domain.extent();
    let is_joined = |index: Option<usize>| index.is_some_and(|index| slugs[index].is_joined == 1.0);
    for (index, pair) in slugs.windows(2).enumerate().filter(|(index, _)| is_joined(Some(*index))) {
        let [ahead, behind] = [pair[0], pair[1]];
        let (is_head, is_tail) = (!is_joined(index.checked_sub(1)), !is_joined(Some(index + 1)));
        let (material, color) = Strata::of(options).kind(
            behind.rank as usize,
            tank.domain.region_at(behind.mouth),
            options,
            &tank.materials,
        );
        let (tones, time) = (Tones::of(look.color(color, material.into())), (tank.time % 60.0) as f32);
        // One that has landed is drawn on into the liquid. A tail that has left the spout draws out to a point.
        let sunk = ahead.velocity.normalize_or_zero() * (1.5 * ahead.has_landed);
        let (from, to) = (behind.position * scale, (ahead.position + sunk) * scale);
        let is_cut = is_tail && behind.age > 0.0;
        let radii = [behind.present_radius() * if is_cut { 0.3 } else { 1.0 }, ahead.present_radius()]
            .map(|cells| cells * scale.y);
        let (along, length) = ((to - from).normalize_or(options.upright()), from.distance(to));
        let (segment, reach) =
            (Segment { from: from.into(), to: to.into() }, radii[1].max(radii[0]) * (1.2 + FLARE[0]) + 1.0);
        let rect = size.rect().around(segment.from, segment.to, reach);
        // The light is above and to the left.
        let side = along.perp() * along.perp().dot(Vec2::new(1.0, 1.0)).signum();
        let section_at = |share: f32| {
            let (age, radius) = (lerp(behind.age, ahead.age, share), lerp(radii[0], radii[1], share));
            let point = from.lerp(to, share) / scale;
            let under = immersion.at((2.0 * point.x).into(), 2.0 * point.y).to_array()[0] / 2.0;
            // It plunges through a head, and does not wet it.
            let near =
                clamp(1.0 + under / (FLARE[1] * radius / scale.y).min(1.8), 0.0, 1.0) * f32::from(options.head == 0.0);
            let swell = VARICOSE[0] * (age * 5.0).min(1.0) * sine((time - age) * VARICOSE[1]);
            let is_outside = options.spout.is_some() && (point - ahead.mouth).dot(options.upright()) < 1.0;
            Section {
                radius: radius * (1.0 + swell + FLARE[0] * near * near * near),
                opacity: clamp(1.0 - under, 0.0, 1.0) * if is_outside { (age / APPEARING).min(1.0) } else { 1.0 },
                shading: look.shading * (1.0 - 0.7 * near * near),
                is_outside,
            }
        };
        // Where it falls straight down, one serves a whole row.
        let mut section = (f32::NAN, Section::default());
        for y in rect.rows() {
            for x in segment.columns_near(y, reach, rect) {
                let point = Vec2::new(x as f32, y as f32) + 0.5;
                let (past, aside) = ((point - from).dot(along), (point - from).dot(side));
                let beyond = past - clamp(past, 0.0, length);
                if beyond < 0.0 && !is_tail || past >= length && !is_head {
                    continue;
                }
                let share = clamp(past / (length + 1e-6), 0.0, 1.0);
                if section.0 != share {
                    section = (share, section_at(share));
                }
                let Section { radius, opacity, shading, is_outside } = section.1;
                let distance = (aside * aside + beyond * beyond).sqrt();
                let wall = if is_outside { 0.0 } else { f32::from(walls[y * size.width + x]) / 255.0 };
                let cover = clamp(radius + 0.5 - distance, 0.0, 1.0) * opacity * (1.0 - wall);
                if cover > 0.0 {
                    let pixel = &mut frame[y * size.width + x];
                    *pixel = over(*pixel, cylinder(tones, aside / radius, distance / radius, shading), cover);
                }
            }
        }
    }
}

/// A stream at one place along it.
#[derive(Clone, Copy, Default)]
struct Section {
    /// In pixels.
    radius: f32,
    opacity: f32,
    shading: f32,
    /// On the way from a spout outside its vessel, it passes in front of the walls.
    is_outside: bool,
}

/// `aside` is from −1 on the side of the light to 1, and `out` from 0 on the axis to 1.
#[inline(always)]
fn cylinder(Tones { own, pale, deep }: Tones, aside: f32, out: f32, shading: f32) -> f32x4 {
    let (gloss, rim) = (clamp(1.0 - (aside + 0.42).abs() * 3.6, 0.0, 1.0), clamp(out * 3.0 - 2.0, 0.0, 1.0));
    let lit = mix(mix(mix(own, pale, clamp(0.4 + 0.4 * aside, 0.0, 1.0)), deep * 0.9, rim), f32x4::ONE, 0.6 * gloss);
    mix(own, lit * RGB + own * ALPHA * 0.96, shading)
}
