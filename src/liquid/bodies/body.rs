//! One rigid body, in cells and seconds. A motion or an impulse is a `Vec3` whose z is the clockwise turn.

use super::distance::{Distances, OutlinePoint};
use crate::error::ErrorKind;
use crate::geometry::{Rect, Size};
use crate::liquid::domain::{PIXELS_PER_CELL, SIDE};
use crate::liquid::forces::TOP_SPEED;
use crate::liquid::mixture::AIR;
use crate::math::{clamp, sine_and_cosine};
use crate::scene::{ContactMaterial, Limits, Reader, Shape};
use crate::simd::LANES;
use crate::world::{Key, Object};
use glam::{Vec2, Vec3};
use wide::f32x4;

/// In pixels of the lattice: how far from an outline its distance is known. A body goes less far in a step.
pub(super) const NARROW_BAND: f32 = 14.0;
/// In cells: the thinnest hull that shuts the faces of the grid at any angle.
const WATERTIGHT: f32 = 2.1;

/// The keys of a `body`, beside its shape and colour.
pub(in crate::liquid) struct Stated {
    density: f32,
    angle: f32,
    velocity: [f32; 2],
    spin: f32,
    surface: ContactMaterial,
}

impl Stated {
    pub fn read(reader: &mut Reader, object: &mut Object) {
        object.read_shape(reader).read_color(reader).set_detail(Self {
            density: reader.about("Water's is 1.").number("density", 0.5, Limits(0.001, 1000.0)),
            angle: reader.about("Degrees clockwise, about its centre of mass.").number("angle", 0.0, Limits(-1e4, 1e4)),
            velocity: reader.velocity().unwrap_or_default(),
            spin: reader.about("Degrees clockwise per second.").number("spin", 0.0, Limits(-1e5, 1e5)),
            surface: ContactMaterial::read(reader),
        });
        let [low, high] = object.shape.span(Size { width: 1000, height: 1000 });
        if let Some((key, allowed)) = object.shape.emptiness().filter(|_| reader.is_sound()) {
            reader.reject(ErrorKind::Range, key, &[allowed, ", so that the body's shape is not empty"].concat());
        } else if (high[0] - low[0]).max(high[1] - low[1]) > 4010.0 {
            reader.reject(ErrorKind::Range, "type", "\"wall\" for a shape more than 4 times as large as the picture");
        }
    }
}

/// What changes as it moves, and is saved.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(in crate::liquid) struct State {
    /// Of mass.
    pub centre: Vec2,
    /// In degrees, from −180 to 180.
    pub angle: f32,
    pub motion: Vec3,
    /// The force of its contacts in the last step.
    pub support: Vec3,
    /// The dot product of this with a point and 1 is how deep that lies under the surface of the liquid beside it.
    pub waterline: Vec3,
    /// 1 while it overlaps something, and else 0.
    pub trapped: f32,
    /// The rest of the way out of that.
    pub exit: Vec2,
    /// How far the walls that have pushed it have moved since the last step.
    pub shove: Vec2,
}

/// What the last step found of the forces on it. This is saved too.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(in crate::liquid) struct Load {
    /// The force and the torque of the fluids.
    pub fluid: Vec3,
    /// The inertia that it has beyond its own, to keep it steady between joints under a heavy load.
    pub ballast: Vec3,
}

pub(in crate::liquid) struct Body {
    pub key: Key,
    pub state: State,
    pub load: Load,
    pub(super) surface: ContactMaterial,
    /// Whether any joint holds it, and whether a hinge or a slider does.
    pub is_tied: bool,
    pub(super) is_pinned: bool,
    /// The force of springs, damping, motors and mouse joints in this step.
    pub(super) pulled: Vec3,
    /// The area of its padding.
    padded_area: f32,
    /// Where the scene has its centre of mass, in fractions of the picture.
    pub home: Vec2,
    /// The cosine and the sine of its angle.
    pub turn: Vec2,
    /// From the centre, unturned.
    pub(super) outline: Vec<OutlinePoint>,
    /// The same, for the point that is deepest inside it.
    core: Vec2,
    /// From the centre, as it is turned now: the corners of a box around it.
    pub(super) extent: [Vec2; 2],
    pub radius: f32,
    /// How much thicker the liquid finds it on each side, if it is too thin to be watertight.
    pub padding: f32,
    pub(super) area: f32,
    /// Against the air's too, as the liquid's is.
    pub(super) density: f32,
    /// Its mass twice, and its moment of inertia.
    pub inertia: Vec3,
    /// Its motion as the step began, and the change since then that the active set has kept from it.
    pub(super) before: Vec3,
    pub(super) withheld: Vec3,
    /// The least and the greatest density of the fluid that touches it.
    pub(super) ambient: [f32; 2],
    pub(super) is_on_grains: bool,
    distances: Distances,
    /// The centre among the distances.
    origin: Vec2,
}

/// What a push along `direction`, at `arm` from the centre, gives a body. Its dot product with a motion is the speed there.
#[inline(always)]
pub(super) fn lever(arm: Vec2, direction: Vec2) -> Vec3 {
    direction.extend(arm.perp_dot(direction))
}

impl Body {
    /// As the scene places it.
    #[inline(never)]
    pub fn new(object: &Object, lattice: Size) -> Self {
        let stated: &Stated = object.detail();
        let (distances, coverage, corner) = Distances::of_shape(&object.shape, lattice, NARROW_BAND, Shape::coverage);
        let width = distances.size.width;
        let moments = |share: &dyn Fn(usize, Vec2) -> f32| {
            (0..coverage.len()).fold([0.0; 4], |[area, x, y, squares], pixel| {
                let at = Vec2::new((pixel % width) as f32, (pixel / width) as f32) + 0.5;
                let (share, [across, down]) = (f64::from(share(pixel, at)), [at.x, at.y].map(f64::from));
                [
                    area + share,
                    x + share * across,
                    y + share * down,
                    squares + share * (across * across + down * down + 0.17),
                ]
            })
        };
        let within = |padding: f32| moments(&|_, at| clamp(0.5 + padding - distances.at(at), 0.0, 1.0));
        let [area, x, y, squares] = within(0.0);
        let origin = Vec2::new((x / area) as f32, (y / area) as f32);
        let gyration = (squares / area - (x * x + y * y) / (area * area)) as f32 / (PIXELS_PER_CELL * PIXELS_PER_CELL);
        let perimeter = (within(1.0)[0] - area).max(1.0);
        let padding = ((WATERTIGHT - (2.0 * area / perimeter) as f32 / PIXELS_PER_CELL) / 2.0).max(0.0);
        let [area, padded] = [area, within(padding * PIXELS_PER_CELL)[0]]
            .map(|pixels| pixels as f32 / (PIXELS_PER_CELL * PIXELS_PER_CELL));
        // The padding weighs what makes it float as the shape itself would, or nothing under water.
        let heaviness = (1.0 - AIR) * (stated.density * area + stated.density.min(1.0) * (padded - area));
        // The air is far too dense, so a body has the inertia of that only where it has little of its own.
        let mass = Vec2::new(heaviness, AIR * padded).length();

        let points = distances.outline(&coverage, distances.size.rect(), SIDE).into_iter();
        let mut outline: Vec<_> =
            points.map(|(_, point)| OutlinePoint { at: (point.at - origin) / PIXELS_PER_CELL, ..point }).collect();
        if outline.is_empty() {
            outline
                .extend([Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|normal| OutlinePoint { at: normal / 8.0, normal }));
        }
        let (centre, scale) = ((corner + origin) / PIXELS_PER_CELL, lattice.height as f32 / PIXELS_PER_CELL);
        let motion = (Vec2::from(stated.velocity) * scale).extend(stated.spin.to_radians());
        let mut body = Self {
            key: object.key,
            state: State { centre, angle: stated.angle, motion, waterline: Vec3::Z * -1e4, ..State::default() },
            load: Load::default(),
            surface: stated.surface,
            is_tied: false,
            is_pinned: false,
            pulled: Vec3::ZERO,
            padded_area: padded - area,
            home: (corner + origin) / Vec2::from(lattice.to_pixels([1.0; 2])),
            turn: Vec2::X,
            radius: outline.iter().fold(0.1, |most, point| point.at.length().max(most)),
            outline,
            core: (distances.deepest() - origin) / PIXELS_PER_CELL,
            extent: [Vec2::ZERO; 2],
            padding,
            area: padded,
            density: AIR + heaviness / padded,
            inertia: Vec3::new(1.0, 1.0, gyration + padding * padding + 0.05) * mass,
            before: Vec3::ZERO,
            withheld: Vec3::ZERO,
            ambient: [AIR; 2],
            is_on_grains: false,
            distances,
            origin,
        };
        body.orient();
        body.limit_speed(scale);
        body
    }

    /// Takes up a change of its angle.
    #[inline(never)]
    pub fn orient(&mut self) {
        self.state.angle -= (self.state.angle / 360.0).round_ties_even() * 360.0;
        let (sine, cosine) = sine_and_cosine(self.state.angle);
        self.turn = Vec2::new(cosine, sine);
        self.extent = self.outline.iter().fold([Vec2::ZERO; 2], |[low, high], point| {
            let at = self.turn.rotate(point.at);
            [low.min(at), high.max(at)]
        });
    }

    /// Moves and turns it.
    pub(super) fn displace(&mut self, step: Vec3) {
        self.state.centre += step.truncate();
        self.state.angle += step.z.to_degrees();
        self.orient();
    }

    /// Where it overlaps something, it now has to stay.
    pub(super) fn pin(&mut self) {
        (self.is_pinned, self.state.trapped, self.state.exit) = (true, 0.0, Vec2::ZERO);
    }

    /// For each body, and then the static colliders.
    pub(super) fn list_motions(bodies: &[Self], motions: &mut Vec<Vec3>) {
        motions.clear();
        motions.extend(bodies.iter().map(|body| body.state.motion).chain([Vec3::ZERO]));
    }

    /// Beyond that of the air that it displaces.
    pub(super) fn weight(&self, gravity: Vec2) -> Vec3 {
        (gravity * (self.area * (self.density - AIR))).extend(0.0)
    }

    /// Notes what the fluids have done to it in a step of `dt`, which is all that nothing else has.
    pub(super) fn measure_fluid_force(&mut self, gravity: Vec2, dt: f32) {
        let total = (self.state.motion + self.withheld - self.before) * self.mass() / dt;
        let mut fluid = total - self.weight(gravity) - self.pulled;
        if self.padded_area > 0.0 && self.ambient[0] <= self.ambient[1] {
            let wet = |point: &OutlinePoint| {
                clamp(self.depth(self.state.centre + self.turn.rotate(point.at)) + 0.5, 0.0, 1.0)
            };
            let share = self.outline.iter().map(wet).sum::<f32>() / self.outline.len() as f32;
            fluid += (gravity * (share * self.padded_area * (self.ambient[1] - AIR))).extend(0.0);
        }
        self.load.fluid =
            if fluid.abs().cmplt(Vec3::splat(1e18)).all() && !self.is_trapped() { fluid } else { Vec3::ZERO };
    }

    /// Its inertia with any ballast.
    pub(super) fn mass(&self) -> Vec3 {
        self.inertia + self.load.ballast
    }

    pub(super) fn limit_speed(&mut self, scale: f32) {
        let (top, speed) = (TOP_SPEED * scale, self.speed());
        self.state.motion = if speed.is_finite() { self.state.motion * (top / speed).min(1.0) } else { Vec3::ZERO };
    }

    /// No point of it is faster.
    pub fn speed(&self) -> f32 {
        self.state.motion.truncate().length() + self.state.motion.z.abs() * self.radius
    }

    /// The root of the mean square of its points' speeds, if it had that motion.
    #[inline(never)]
    pub(super) fn mean_speed(&self, motion: Vec3) -> f32 {
        (motion.dot(motion * self.inertia) / self.inertia.x).sqrt()
    }

    pub(super) fn is_trapped(&self) -> bool {
        self.state.trapped != 0.0
    }

    /// The change of its motion for an impulse of 1. Nothing moves a trapped body but its way out.
    pub(super) fn mobility(&self) -> Vec3 {
        if self.is_trapped() { Vec3::ZERO } else { self.mass().recip() }
    }

    pub(super) fn velocity_at(&self, point: Vec2) -> Vec2 {
        self.state.motion.truncate() + (point - self.state.centre).perp() * self.state.motion.z
    }

    /// From the centre, unturned.
    #[inline(always)]
    pub fn local(&self, point: Vec2) -> Vec2 {
        Vec2::new(self.turn.x, -self.turn.y).rotate(point - self.state.centre)
    }

    /// From its outline, and negative inside.
    #[inline(always)]
    pub fn distance(&self, point: Vec2) -> f32 {
        self.distances.at(self.local(point) * PIXELS_PER_CELL + self.origin) / PIXELS_PER_CELL
    }

    /// The same, as the liquid finds it.
    #[inline(never)]
    pub fn padded_distance(&self, point: Vec2) -> f32 {
        self.distance(point) - self.padding
    }

    /// The same at points that are `spacing` apart in a row from `first`.
    #[inline(never)]
    pub fn padded_distances(&self, first: Vec2, spacing: f32, out: &mut [f32x4]) {
        let (start, step) = (
            self.local(first) * PIXELS_PER_CELL + self.origin,
            Vec2::new(self.turn.x, -self.turn.y) * (spacing * PIXELS_PER_CELL),
        );
        let mut steps = LANES;
        for out in out {
            *out = self.distances.at_four(steps * step.x + start.x, steps * step.y + start.y) * (1.0 / PIXELS_PER_CELL)
                - self.padding;
            steps += 4.0;
        }
    }

    pub fn normal(&self, point: Vec2) -> Vec2 {
        self.turn.rotate(self.distances.normal(self.local(point) * PIXELS_PER_CELL + self.origin))
    }

    /// Whether something, by its `distance`, has swallowed its core by `depth`, or as far as it is thick.
    pub(super) fn is_swallowed(&self, distance: &dyn Fn(Vec2) -> f32, depth: f32) -> bool {
        let core = self.state.centre + self.turn.rotate(self.core);
        distance(core) < (0.5 * self.distance(core)).max(-depth)
    }

    /// The corners of a box around it, with a margin.
    pub fn bounds(&self, margin: f32) -> [Vec2; 2] {
        [self.state.centre + self.extent[0] - margin, self.state.centre + self.extent[1] + margin]
    }

    /// Those of a grid with `per_cell` of them to a cell that lie within `margin` of its padding.
    pub fn samples_near(&self, all: Size, per_cell: f32, margin: f32) -> Rect {
        let [low, high] = self.bounds(self.padding + margin).map(|corner| (corner * per_cell).into());
        all.rect().around(low, high, 0.0)
    }

    /// How far a point lies under the surface of the liquid beside it.
    #[inline(always)]
    pub fn depth(&self, point: Vec2) -> f32 {
        self.state.waterline.dot(point.extend(1.0))
    }
}
