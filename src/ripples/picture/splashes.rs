//! What rain throws up: a crown that opens and sinks, and spray.

use crate::geometry::{Segment, Size};
use crate::paint::dab;
use crate::ripples::rain::{FLIGHT, Splash};
use wide::f32x4;

/// The seconds that a crown lasts.
const CROWN: f32 = 0.16;
/// In heights.
const DROPLET: f32 = 0.0017;

#[inline(never)]
pub(super) fn draw(frame: &mut [u32], size: Size, splashes: &[Splash], strength: f32) {
    let (scale, white) = (size.height as f32, |alpha: f32| f32x4::new([0.96, 0.98, 1.0, alpha.max(0.0) * strength]));
    for splash in splashes {
        let (centre, opened, flown) = (size.to_pixels(splash.point), splash.age / CROWN, splash.age / FLIGHT);
        if (0.0..1.0).contains(&opened) {
            let radius = splash.radius() * scale * (0.16 + 0.34 * opened.sqrt());
            dab(frame, size, Segment { from: centre, to: centre }, radius, &|x, y| {
                let out = x * x + y * y;
                white((1.0 - opened) * (0.25 * (1.0 - opened) + 0.6 * out * out) * (1.0 - 0.3 * (x + y)))
            });
        }
        for landing in splash.spray().take_while(|_| (0.0..1.0).contains(&flown)) {
            let at = |flown: f32| [0, 1].map(|axis| centre[axis] + landing[axis] * scale * (0.15 + 0.85 * flown));
            // It is nearest to the eye halfway.
            let radius = DROPLET * scale * (0.7 + 2.0 * flown * (1.0 - flown));
            dab(frame, size, Segment { from: at(flown - 0.06), to: at(flown) }, radius, &|_, _| {
                white(0.8 - 0.4 * flown)
            });
        }
    }
}
