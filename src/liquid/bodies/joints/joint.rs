//! The geometry of one joint, in cells and seconds.

use super::keys::{JointKeys, Kind};
use crate::color::Color;
use crate::liquid::bodies::active_set::Constraint;
use crate::liquid::bodies::body::{Body, lever};
use crate::math::sine_and_cosine;
use crate::world::{Key, Object};
use glam::{Vec2, Vec3};

/// In heights per second²: what a motor with no stated strength can give all the tied bodies, and the water that they displace.
const USUAL_STRENGTH: f32 = 100.0;

/// The rows of a joint that push only so hard, or only one way. A rope is an upper limit on its length.
pub(in crate::liquid::bodies) const LOWER: usize = 0;
pub(in crate::liquid::bodies) const UPPER: usize = 1;
pub(in crate::liquid::bodies) const MOTOR: usize = 2;

/// What the scene does not say of it, and is saved.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(in crate::liquid) struct JointState {
    /// Each from its body's centre and unturned, or else in the picture.
    pub anchors: [Vec2; 2],
    /// In degrees: each body's angle when it was tied, and how far a hinge has turned since, whole turns included.
    pub angles: [f32; 2],
    pub turned: f32,
    /// Between its ends, when it was tied.
    pub length: f32,
    /// For `LOWER`, `UPPER` and `MOTOR` in the last step: the force, and 1 if that held the joint to a steady speed. A spring
    /// has its tension in the first place.
    pub forces: [f32; 3],
    pub holding: [f32; 3],
}

/// Where a body is. The picture lies at the origin.
#[derive(Clone, Copy, Default)]
struct Pose {
    centre: Vec2,
    angle: f32,
}

impl Pose {
    fn of(body: Option<&Body>, ahead: f32) -> Self {
        body.map_or_else(Self::default, |Body { state, .. }| Self {
            centre: state.centre + state.motion.truncate() * ahead,
            angle: state.angle + (state.motion.z * ahead).to_degrees(),
        })
    }
}

#[inline(never)]
fn turned(vector: Vec2, degrees: f32) -> Vec2 {
    let (sine, cosine) = sine_and_cosine(degrees);
    Vec2::new(cosine, sine).rotate(vector)
}

/// One measure of how its bodies lie to each other, and the levers that give its speed.
#[derive(Clone, Copy, Default)]
pub(in crate::liquid) struct Coordinate {
    pub value: f32,
    levers: [Vec3; 2],
}

/// How a joint lies. A turn is measured along the arc at `Joint::radius`, so that all is in cells.
#[derive(Clone, Copy, Default)]
pub(in crate::liquid) struct Geometry {
    pub ends: [Vec2; 2],
    /// Of a slider, a rope or a spring, toward its body.
    pub direction: Vec2,
    /// Two that a hinge or a slider keeps at 0, and the travel. The first of a rope or a spring is its swing.
    pub coordinates: [Coordinate; 3],
}

pub(in crate::liquid) const TRAVEL: usize = 2;

pub(in crate::liquid) struct Joint {
    pub key: Key,
    pub keys: JointKeys,
    pub color: Option<Color>,
    pub state: JointState,
    /// The picture counts as a body after the last.
    pub bodies: [usize; 2],
    /// Whether it is tied to the picture.
    pub is_fixed: bool,
    /// As the step began.
    pub(in crate::liquid::bodies) geometry: Geometry,
    /// The impulse that its motor has given in this step, before the pressure.
    pub(in crate::liquid::bodies) driven: f32,
}

impl Joint {
    pub fn new(object: &Object) -> Self {
        let (state, bodies, is_fixed, geometry, driven) = Default::default();
        Self { key: object.key, keys: *object.detail(), color: object.color, state, bodies, is_fixed, geometry, driven }
    }

    /// Fixes some of its `ends` to the bodies as they lie now. `extent` is the grid's.
    #[inline(never)]
    pub fn tie(&mut self, ends: [bool; 2], bodies: &[Body], extent: Vec2) {
        for end in (0..2).filter(|&end| ends[end]) {
            let stated = if self.keys.kind.is_rigid() { 0 } else { end };
            let [own, home] = [end, stated].map(|end| Pose::of(bodies.get(self.bodies[end]), 0.0));
            let at = |axis: usize| self.keys.points[stated][axis].map_or(home.centre[axis], |at| at * extent[axis]);
            self.state.anchors[end] = turned(Vec2::new(at(0), at(1)) - own.centre, -own.angle);
            self.state.angles[end] = own.angle;
        }
        if ends[0] {
            self.state.turned = 0.0;
        }
        if ends == [true; 2] {
            self.state.length = self.measure(bodies, 0.0).coordinates[TRAVEL].value;
        }
    }

    /// In degrees: how far its body has turned against the other.
    fn turn(&self, [own, other]: [Pose; 2]) -> f32 {
        let JointState { angles, turned, .. } = self.state;
        let turn = (own.angle - angles[0]) - (other.angle - angles[1]);
        turn + ((turned - turn) / 360.0).round_ties_even() * 360.0
    }

    /// Takes up where its bodies have got to.
    pub fn update_geometry(&mut self, bodies: &[Body]) {
        let turn = self.turn(self.bodies.map(|body| Pose::of(bodies.get(body), 0.0)));
        // Whole turns matter only to limits, and would cost a wheel its precision.
        self.state.turned = if self.keys.limits.is_some() { turn } else { turn % 360.0 };
        self.geometry = self.measure(bodies, 0.0);
    }

    /// No point of its body is further from the pin.
    pub fn radius(&self, bodies: &[Body]) -> f32 {
        self.state.anchors[0].length() + bodies[self.bodies[0]].radius
    }

    /// As it will lie once the bodies have gone on for `ahead` seconds.
    #[inline(never)]
    pub fn measure(&self, bodies: &[Body], ahead: f32) -> Geometry {
        let poses = self.bodies.map(|body| Pose::of(bodies.get(body), ahead));
        let ends = [0, 1].map(|end| poses[end].centre + turned(self.state.anchors[end], poses[end].angle));
        let (kind, span, radius) = (self.keys.kind, ends[0] - ends[1], self.radius(bodies));
        // A slider pushes on its rail wherever it has got to.
        let far = if kind == Kind::Slider { ends[0] } else { ends[1] };
        let along = |direction: Vec2| Coordinate {
            value: span.dot(direction),
            levers: [lever(ends[0] - poses[0].centre, direction), lever(far - poses[1].centre, direction)],
        };
        let turn = Coordinate { value: self.turn(poses).to_radians() * radius, levers: [Vec3::Z * radius; 2] };
        let direction = match kind {
            Kind::Hinge => Vec2::X,
            Kind::Slider => turned(Vec2::X, self.keys.angle + poses[1].angle - self.state.angles[1]),
            Kind::Rope | Kind::Spring => span.normalize_or(Vec2::Y),
        };
        let [across, along] = [direction.perp(), direction].map(along);
        let coordinates = if kind == Kind::Hinge { [across, along, turn] } else { [across, turn, along] };
        Geometry { ends, direction, coordinates }
    }

    /// Of a coordinate as the step began. With a `sign` of −1, its speed is that of the way back.
    pub(in crate::liquid::bodies) fn constraint(&self, coordinate: usize, sign: f32) -> Constraint {
        let levers = self.geometry.coordinates[coordinate].levers.map(|lever| lever * sign);
        Constraint { bodies: self.bodies.map(|body| body as u32), levers }
    }

    /// For each coordinate: the speed that the turning of the bodies adds to it over a step, beyond what the levers say.
    pub(in crate::liquid::bodies) fn curvature(&self, bodies: &[Body], dt: f32) -> [f32; 3] {
        let next = self.measure(bodies, dt);
        [0, 1, 2].map(|index| {
            let change = next.coordinates[index].value - self.geometry.coordinates[index].value;
            change / dt - self.speed(index, bodies)
        })
    }

    pub(in crate::liquid::bodies) fn speed(&self, coordinate: usize, bodies: &[Body]) -> f32 {
        let [own, other] = self.bodies.map(|body| bodies.get(body).map_or(Vec3::ZERO, |body| body.state.motion));
        let levers = self.geometry.coordinates[coordinate].levers;
        levers[0].dot(own) - levers[1].dot(other)
    }

    /// The cells of travel to a degree of a hinge, or to a height of the others.
    pub fn unit(&self, bodies: &[Body], scale: f32) -> f32 {
        if self.keys.kind == Kind::Hinge { self.radius(bodies).to_radians() } else { scale }
    }

    /// Of a rope, or of a spring at rest.
    pub fn length(&self, scale: f32) -> f32 {
        self.keys.length.map_or(self.state.length, |length| length * scale)
    }

    /// The greatest force of its motor along the travel.
    pub(in crate::liquid::bodies) fn strength(&self, bodies: &[Body], scale: f32) -> f32 {
        let cubed = scale * scale * scale;
        let mass = bodies.iter().filter(|body| body.is_tied).fold(0.0, |sum, body| sum + body.inertia.x + body.area);
        let arm = if self.keys.kind == Kind::Hinge { self.radius(bodies) / scale } else { 1.0 };
        self.keys.strength.map_or(USUAL_STRENGTH * scale * mass, |stated| stated * cubed / arm)
    }
}
