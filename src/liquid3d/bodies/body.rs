//! One rigid body, in heights and seconds.

use crate::liquid3d::boundary::Cover;
use crate::liquid3d::layout::Layout;
use crate::liquid3d::objects::Stated;
use crate::liquid3d::particles::TOP_SPEED;
use crate::liquid3d::solid::Solid;
use crate::math::sine_and_cosine;
use crate::scene::ContactMaterial;
use crate::world::{Key, Object};
use glam::{Mat3, Vec3};
use std::ops::{Add, Mul};

/// A velocity with a spin, or an impulse with its moment.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Motion {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Motion {
    /// Of a unit push along `direction`, at `arm` from the centre.
    #[inline(always)]
    pub fn lever(arm: Vec3, direction: Vec3) -> Self {
        Self { linear: direction, angular: arm.cross(direction) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }
}

impl Add for Motion {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Mul<f32> for Motion {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

/// What is saved of a body.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct State {
    pub centre: Vec3,
    pub axes: Mat3,
    pub motion: Motion,
    pub lift: Motion,
}

pub(in crate::liquid3d) struct Body {
    pub key: Key,
    pub solid: Solid,
    pub(super) motion: Motion,
    /// The pressure's force in the last step.
    pub(super) lift: Motion,
    pub(super) mass: f32,
    pub(super) surface: ContactMaterial,
    pub(super) is_held: bool,
    inverse_mass: f32,
    inverse_inertia: Mat3,
    pub(super) covers: Vec<Cover>,
    /// The wet cells that it touches, each with what flows out of it for a unit of each of the body's motions.
    pub(super) outflows: Vec<(usize, Motion)>,
}

impl Body {
    pub(super) fn new(object: &Object, layout: &Layout) -> Self {
        let stated = Stated::of(object);
        let solid = stated.thickened(layout);
        Self {
            key: object.key,
            solid,
            motion: Motion { linear: stated.velocity.clamp_length_max(TOP_SPEED), angular: Vec3::ZERO },
            lift: Motion::default(),
            mass: stated.density * solid.volume(),
            surface: stated.surface,
            is_held: false,
            inverse_mass: 0.0,
            inverse_inertia: Mat3::ZERO,
            covers: Vec::new(),
            outflows: Vec::new(),
        }
    }

    pub(super) fn state(&self) -> State {
        State { centre: self.solid.centre, axes: self.solid.axes, motion: self.motion, lift: self.lift }
    }

    pub(super) fn set_state(&mut self, State { centre, axes, motion, lift }: State) {
        (self.solid.centre, self.solid.axes, self.motion, self.lift) = (centre, axes, motion, lift);
    }

    /// Finds its inertia for this step, with `ballast` more mass than it weighs.
    pub(super) fn set_ballast(&mut self, ballast: f32) {
        let (squares, Solid { axes, is_sphere, .. }) = (self.solid.half * self.solid.half, self.solid);
        let moments =
            (squares.element_sum() - squares) * (self.mass / if is_sphere { 5.0 } else { 3.0 } + ballast / 2.0);
        self.inverse_mass = 1.0 / (self.mass + ballast);
        self.inverse_inertia = axes * Mat3::from_diagonal(moments.recip()) * axes.transpose();
    }

    /// What an impulse adds to its motion.
    #[inline(always)]
    pub(super) fn response(&self, impulse: Motion) -> Motion {
        Motion { linear: impulse.linear * self.inverse_mass, angular: self.inverse_inertia * impulse.angular }
    }

    #[inline(never)]
    pub(super) fn push(&mut self, impulse: Motion) {
        self.motion = self.motion + self.response(impulse);
    }

    #[inline(always)]
    pub(super) fn lever(&self, cover: &Cover) -> Motion {
        Motion::lever(cover.centre - self.solid.centre, Vec3::AXES[cover.axis])
    }

    /// Of its fastest point, or a little more.
    pub fn speed(&self) -> f32 {
        self.motion.linear.length() + self.motion.angular.length() * self.solid.radius()
    }

    #[inline(never)]
    pub(super) fn advance(&mut self, extent: Vec3, dt: f32) {
        let Self { solid, motion, .. } = self;
        motion.linear = motion.linear.clamp_length_max(TOP_SPEED);
        motion.angular = motion.angular.clamp_length_max(TOP_SPEED / solid.radius().max(0.2));
        solid.centre = (solid.centre + motion.linear * dt).clamp(Vec3::ZERO, extent);
        let (pivot, (sine, cosine)) =
            (motion.angular.normalize_or_zero(), sine_and_cosine((motion.angular.length() * dt).to_degrees()));
        let turned = |axis: Vec3| axis * cosine + pivot.cross(axis) * sine + pivot * (pivot.dot(axis) * (1.0 - cosine));
        let first = turned(solid.axes.x_axis).normalize_or(Vec3::X);
        let third = first.cross(turned(solid.axes.y_axis)).normalize_or(first.any_orthonormal_vector());
        solid.axes = Mat3::from_cols(first, third.cross(first), third);
    }
}
