//! What light does to the colour of liquid: in its depths, at its rim and in its bubbles.

use crate::liquid::still_line::StillLine;
use crate::math::clamp;
use crate::paint::unpack;
use crate::simd::{clamp_lanes, greatest_lane, lane, mix, saturate};
use crate::world::Material;
use wide::f32x4;

/// In nodes: how far inside the outline the rim reaches.
pub(super) const RIM: f32 = 4.5;
/// In heights: the depth at which the liquid shows its own colour. Above that it is paler, and below it deeper.
pub(super) const TRUE_DEPTH: f32 = 0.11;
/// In true depths past the first.
pub(super) const HALF_DARK: f32 = 2.2;
/// In heights² per second: the viscosities from which liquid makes no foam, and looks like a syrup.
const VISCOUS: [f32; 2] = [0.001, 0.02];
pub(super) const ALPHA: f32x4 = f32x4::new([0.0, 0.0, 0.0, 1.0]);
pub(super) const RGB: f32x4 = f32x4::new([1.0, 1.0, 1.0, 0.0]);

/// What the options ask for, each 0 for none.
#[derive(Clone, Copy, Default)]
pub(super) struct Look<'a> {
    pub shading: f32,
    pub foam: f32,
    pub refraction: f32,
    pub glass: f32,
    pub materials: &'a [Material],
    /// For a field: the set of materials that are drawn white, while the rest are not drawn.
    pub mask: Option<u64>,
    pub still_line: StillLine,
}

impl Look<'_> {
    #[inline(always)]
    pub fn color(&self, color: u32, material: usize) -> f32x4 {
        match self.mask {
            Some(mask) => RGB + ALPHA * (mask >> material & 1) as f32,
            None => unpack(color) * (RGB + ALPHA * self.materials[material].opacity),
        }
    }

    /// Grains have no gloss, and only thin liquid foams.
    #[inline(always)]
    pub fn finish(&self, material: usize) -> Finish {
        let &Material { friction, viscosity, glow, .. } = &self.materials[material];
        let is_grainy = friction > 0.0;
        let foam = if is_grainy || viscosity > VISCOUS[0] { 0.0 } else { self.foam };
        Finish { is_grainy, is_thick: !is_grainy && viscosity > VISCOUS[1], foam, glow }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Finish {
    pub is_grainy: bool,
    pub is_thick: bool,
    pub foam: f32,
    pub glow: f32,
}

/// The colour of liquid of the colour `own` where it is thinnest. By Beer and Lambert's law, that is a root of it.
#[inline(always)]
pub(super) fn pale(own: f32x4) -> f32x4 {
    mix(own, own.sqrt(), 0.9) * 0.98 + 0.02
}

/// One liquid's colours, from where it is thinnest to where it is deepest.
#[derive(Clone, Copy, Default)]
pub(super) struct Tones {
    pub own: f32x4,
    pub pale: f32x4,
    pub deep: f32x4,
}

impl Tones {
    /// Depth makes a colour purer, and hardly darker: a dark blue is still blue, but a dark orange is brown.
    #[inline(always)]
    pub fn of(own: f32x4) -> Self {
        let hue = own / (greatest_lane(own * RGB) + 1e-3);
        Self { own, pale: pale(own), deep: own * (hue * 0.3 + 0.7) * (0.97 - lane::<2>(hue) * 0.1) }
    }
}

/// What depth and waves do to the liquid's colour. The lanes are four nodes, or else all the same one.
#[derive(Clone, Copy)]
pub(super) struct Light {
    thickness: f32x4,
    paleness: f32x4,
    darkness: f32x4,
    caustic: f32x4,
}

impl Light {
    /// `deep` is in true depths, and at `half_dark` more of them the liquid is half as dark as it gets.
    #[inline(always)]
    pub fn at(deep: f32x4, bulk: f32x4, caustic: f32x4, half_dark: f32) -> Self {
        let (thickness, shallow) = (saturate(bulk * 1.6 - 0.5), saturate(1.0 - deep));
        let beyond = clamp_lanes(deep - 1.0, f32x4::ZERO, f32x4::splat(99.0));
        Self {
            thickness,
            paleness: shallow * shallow * (0.3 + 0.2 * thickness) + (1.0 - thickness) * 0.1,
            darkness: beyond / (beyond + half_dark),
            caustic: clamp_lanes(caustic * 3.0, f32x4::splat(-0.1), f32x4::splat(0.3)),
        }
    }

    #[inline(always)]
    pub fn on(self, Tones { own, pale, deep }: Tones) -> f32x4 {
        let lit = own + (pale - own) * self.paleness;
        let lit = lit + (deep - lit) * self.darkness;
        saturate(lit + (pale - lit * 0.6) * self.caustic)
    }

    #[inline(always)]
    pub fn opacity(self) -> f32x4 {
        0.9 + 0.08 * self.thickness
    }
}

/// Wet foam takes the liquid's colour, and the liquid under it is cloudy. `nearness` is about a third at their seam.
#[inline(always)]
pub(super) fn creamed(color: f32x4, [liquid, foam]: [f32x4; 2], is_foam: bool, nearness: f32) -> f32x4 {
    let (other, strength) = if is_foam { (pale(liquid) * foam, 1.2) } else { (foam, 0.75) };
    mix(color, other * RGB + color * ALPHA, (nearness * strength).min(0.5))
}

/// A round glass is a lens, which is bright in its middle and dark at its sides, and mirrors one upright light.
/// `across` is from −1 at its left to 1.
#[inline(always)]
pub(super) fn in_glass(color: f32x4, across: f32, strength: f32) -> f32x4 {
    let (side, lamp) = (across * across, clamp(1.0 - (across - 0.12) * (across - 0.12) * 1.9, 0.0, 1.0));
    let lit = mix(color, color + color * (1.0 - color) * 0.62, lamp * lamp);
    let shaded = mix(lit, color * (color * 0.48 + 0.42), side * side.sqrt());
    let gloss = clamp(1.25 - (across + 0.66).abs() * 11.0, 0.0, 1.0);
    mix(color, mix(shaded, f32x4::ONE, 0.2 * gloss) * RGB + color * ALPHA, strength)
}

/// Lights four pixels' colours as a rounded edge. Each comes by channel, with their distances and normals as the nodes have
/// those. `pixel` is the nodes to a pixel.
#[inline(always)]
pub(super) fn rim_of_four(body: [f32x4; 4], [inside, x, y]: [f32x4; 3], pixel: f32, strength: f32) -> [f32x4; 4] {
    // Toward the light, which is above and a little to the left.
    let (facing, tilt) = (x * -0.42 - y * 0.9, saturate(1.0 - inside * (1.0 / RIM)));
    let share = |band: f32x4, side: f32x4| saturate(saturate(band) * side * strength);
    // The very edge reflects most, and is darker than what it lets through.
    let dark = share(1.0 - inside * (1.0 / (0.45 + 0.5 * pixel)), 0.55 - facing * 0.25);
    // A highlight lies just inside the side that faces the light.
    let glint = saturate(facing) * 0.55 + saturate(x * -0.72 - y * 0.69 - 0.72) * 2.04;
    let white = share(1.0 - (inside - 0.62).abs() * (1.0 / (0.42 + 0.4 * pixel)), glint);
    // Light that has crossed the liquid gathers inside the far side.
    let light = share(1.0 - (inside - 1.1).abs() * 0.7, facing * -0.45) + share(tilt * tilt, 0.1 + facing * 0.14);
    let finished = |color: f32x4, darker: f32x4| {
        let color = color + (darker - color) * dark;
        color + (1.0 - color) * white
    };
    let channel = |own: f32x4| finished(own + (pale(own) - own) * light, own * (own * 0.4 + 0.42));
    [channel(body[0]), channel(body[1]), channel(body[2]), finished(body[3], f32x4::splat(0.95))]
}

/// The same for one pixel.
#[inline(always)]
pub(super) fn rim(body: f32x4, edge: f32x4, pixel: f32, strength: f32) -> f32x4 {
    // Its channels go side by side in place of four pixels' red.
    let edge = [lane::<0>(edge), lane::<1>(edge), lane::<2>(edge)];
    let [color, .., alpha] = rim_of_four([body, f32x4::ZERO, f32x4::ZERO, body], edge, pixel, strength);
    color * RGB + alpha * ALPHA
}

/// The liquid before and behind a bubble, which is thicker toward its edge. As its `tint` fades, it takes a deeper
/// colour, since a pale one would turn grey over black.
#[inline(always)]
pub(super) fn bubble(body: f32x4, inside: f32, tint: f32) -> f32x4 {
    let faded = body * (body * 0.7 + 0.3);
    mix(faded, mix(body, pale(body), 0.25 - 0.07 * inside), tint * tint) * RGB + body * ALPHA
}
