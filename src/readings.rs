//! What a simulation reports of itself.

use crate::world::MaterialName;

/// The fluid at a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// 1 is full strength, or water.
    pub density: f32,
    /// To the right, in heights per second.
    pub vx: f32,
    /// Downward, in heights per second.
    pub vy: f32,
    /// In `ink` and `liquid`, in heights² per second². In `liquid`, that is above the air's.
    pub pressure: Option<f32>,
    /// In `ink` and `liquid`, where the room's is 0.
    pub temperature: Option<f32>,
    pub(crate) material: Option<MaterialName>,
}

impl Sample {
    /// In `liquid`, the name of the liquid that is there, if any is.
    pub fn material(&self) -> Option<&str> {
        self.material.as_ref().map(MaterialName::text)
    }
}

/// What is in a sensor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SensorReading {
    /// The object's, if it has one.
    pub id: Option<String>,
    /// From 0 to 1: how full the part of it is that walls leave.
    pub share: f32,
    /// In heights².
    pub volume: f32,
    /// The mean, in heights² per second².
    pub pressure: f32,
    /// The mean.
    pub temperature: f32,
    /// The ids of the bodies whose centre is in it.
    pub bodies: Vec<String>,
}

/// What the fluid exerts on a wall or a body, for each unit of depth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Force {
    /// To the right, in heights³ per second².
    pub fx: f32,
    /// Downward.
    pub fy: f32,
    /// Clockwise about its centre, in heights⁴ per second².
    pub torque: f32,
}

/// Where a body is, and how it moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// The object's, if it has one.
    pub id: Option<String>,
    /// Of its centre of mass, as a fraction of the picture's width.
    pub x: f32,
    /// The same, of the height.
    pub y: f32,
    /// In degrees clockwise, from −180 to 180.
    pub angle: f32,
    /// To the right, in heights per second.
    pub vx: f32,
    /// Downward, in heights per second.
    pub vy: f32,
    /// In degrees clockwise per second.
    pub spin: f32,
    /// In `liquid3d`, as a fraction of the tank's depth. There `x` and `y` are fractions of the tank too.
    pub z: Option<f32>,
    /// In `liquid3d`: away from the front, in heights per second.
    pub vz: Option<f32>,
}

/// How a simulation is doing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Simulated seconds.
    pub time: f64,
    /// Engine steps or ticks run.
    pub steps: u64,
    /// Whether nothing will change until something disturbs it.
    pub asleep: bool,
    pub(crate) figures: Vec<(&'static str, f64)>,
}

impl Stats {
    /// One of the engine's own figures, such as water's `particles` and `lost`.
    pub fn figure(&self, name: &str) -> Option<f64> {
        self.figures.iter().find(|(key, _)| *key == name).map(|&(_, value)| value)
    }
}
