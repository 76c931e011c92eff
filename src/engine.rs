//! What the facade asks of every engine, and the narrow traits for what only some can do.
//!
//! The facade has checked whatever it hands over, so an engine refuses nothing.

use crate::color::Color;
use crate::field::FieldsByText;
use crate::geometry::Size;
use crate::instruments::Instruments;
use crate::readings::{BodyState, Sample};
use crate::scene::Reader;
use crate::splat::Stroke;
use crate::transition::TransitionFrame;
use crate::value::Value;
use crate::world::{Change, Format, Key, World};

/// An engine as a scene names it.
pub(crate) struct EngineKind {
    pub format: Format,
    /// The memory that it takes for each pixel of the picture, before there is any fluid.
    pub bytes_per_pixel: fn(&World) -> usize,
    /// Makes an engine that has yet to be told of any object.
    pub create: fn(&World) -> Box<dyn Engine>,
}

/// What one slice of a step did.
pub(crate) struct Slice {
    /// The engine steps or ticks that it completed.
    pub steps: u32,
    pub is_last: bool,
}

/// A running simulation.
pub(crate) trait Engine: FieldsByText + Send {
    /// Takes up the world's options.
    fn configure(&mut self, world: &mut World);

    /// Takes up objects that have been added, changed or removed.
    fn apply_changes(&mut self, world: &mut World, changes: &[Change]);

    /// Takes up the world's size.
    fn resize(&mut self, world: &mut World);

    /// Plans a step of `seconds`, which `speed` has scaled already. Only `step_slice` is called until that is over.
    fn begin_step(&mut self, world: &mut World, seconds: f64);

    /// Does the next part of the step, whose work does not grow with the step's length. The first may have none to do.
    fn step_slice(&mut self, world: &mut World) -> Slice;

    fn inject(&mut self, world: &World, stroke: &Stroke);

    /// One straight-alpha RGBA pixel for each pixel of the picture.
    fn render(&mut self, world: &World) -> &[u32];

    fn sample(&self, world: &World, point: [f32; 2]) -> Sample;

    /// Whether stepping would leave the picture as it is until something disturbs it.
    fn asleep(&self, world: &World) -> bool;

    /// In heights per second: how fast the fastest thing in sight moved in the last step. It tells a page how often to draw.
    fn pace(&self) -> f32 {
        f32::INFINITY
    }

    /// Figures for `stats()`, beyond the ones that every engine has.
    fn figures(&self, _world: &World) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// Writes into the map `state` everything that the scene does not say.
    fn save(&self, world: &World, state: &mut Value);

    /// Reads back what `save` wrote, into an engine fresh from the same scene. The state is untrusted.
    fn restore(&mut self, world: &mut World, state: &mut Reader);

    /// An engine that has one of the narrow traits answers `Some(self)` for it.
    fn as_bodies(&self) -> Option<&dyn RigidBodies> {
        None
    }

    fn as_instruments(&self) -> Option<&dyn Instruments> {
        None
    }

    fn as_mouse_joints(&mut self) -> Option<&mut dyn MouseJoints> {
        None
    }

    fn as_container(&mut self) -> Option<&mut dyn MovingContainer> {
        None
    }

    fn as_gauge(&mut self) -> Option<&mut dyn LevelGauge> {
        None
    }

    fn as_effects(&mut self) -> Option<&mut dyn Effects> {
        None
    }

    fn as_perspective(&self) -> Option<&dyn Perspective> {
        None
    }
}

/// It moves the scene's bodies.
pub(crate) trait RigidBodies {
    /// In the scene's order.
    fn bodies(&self, world: &World) -> Vec<BodyState>;
}

/// Its bodies can be dragged.
pub(crate) trait MouseJoints {
    /// Moves a joint's target to a point. One that holds nothing takes the body there. Says whether it holds one.
    fn grab(&mut self, joint: u32, point: [f32; 2]) -> bool;

    fn release(&mut self, joint: u32);
}

/// Its fluid lags behind a picture that accelerates.
pub(crate) trait MovingContainer {
    /// In heights per second².
    fn accelerate(&mut self, acceleration: [f32; 2]);
}

/// It can be kept at a level.
pub(crate) trait LevelGauge {
    /// Puts the fluid at its level at once, if it has one. Says whether it did, and is now asleep.
    fn settle(&mut self, world: &mut World) -> bool;

    /// Samples a box of the last picture, for what is laid over it. Each is the liquid's own colour, with an alpha that
    /// passes 128 at its outline.
    fn cover(&self, corners: [[f32; 2]; 2], samples: Size) -> Vec<u32>;
}

/// It does what a page asks of its colours.
pub(crate) trait Effects {
    fn play_effect(&mut self, world: &World, frame: TransitionFrame);

    /// Shows at once the colours that it is fading to.
    fn finish_fade(&mut self);

    /// The option `colors` stood for the `old` ones, of which there is at least one, until the page's theme changed.
    fn recolor(&mut self, old: &[Color]);
}

/// It is seen through a camera, so only it can tell what lies under a point of the picture.
pub(crate) trait Perspective {
    fn gate_at(&self, world: &World, point: [f32; 2]) -> Option<Key>;
}
