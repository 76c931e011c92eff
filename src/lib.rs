//! Live smoke, ink and water, simulated on the CPU into an RGBA buffer.
//!
//! A [`Simulation`] is made from a scene, which is plain JSON. [`Simulation::inject`] disturbs it,
//! [`Simulation::step`] advances it and [`Simulation::render`] draws it. Positions are fractions of the picture
//! with the origin at the top left, lengths are in picture heights, and times are in seconds.
//!
//! ```
//! use plash::{Simulation, Splat};
//!
//! let mut simulation = Simulation::new(&r#"{ "engine": "ink", "width": 160, "height": 90 }"#.parse()?)?;
//! simulation.inject(&Splat::at(0.5, 0.5).velocity([1.0, 0.0]))?;
//! simulation.step(1.0 / 60.0)?;
//! assert_eq!(simulation.render().len(), 160 * 90 * 4);
//! # Ok::<(), plash::Error>(())
//! ```

#![warn(missing_docs)]
// What the engines share is all used only if they are all there.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports, unused_macros))]

mod arguments;
mod backdrop;
#[cfg(any(plash_exports, test))]
mod checker;
mod color;
#[cfg(not(plash_exports))]
mod describe;
mod digits;
mod dye;
mod engine;
mod engines;
mod error;
mod field;
mod geometry;
mod grid;
#[cfg(feature = "ink")]
mod ink;
mod instruments;
mod json;
mod legend;
#[cfg(feature = "liquid")]
mod liquid;
#[cfg(feature = "liquid3d")]
mod liquid3d;
mod math;
mod paint;
mod pressure;
mod random;
mod readings;
#[cfg(feature = "ripples")]
mod ripples;
mod save;
mod scene;
mod simd;
mod simulation;
mod splat;
#[cfg(feature = "textbook")]
mod textbook;
mod transition;
mod value;
mod view;
mod view3d;
#[cfg(plash_exports)]
mod wasm;
#[cfg(feature = "water")]
mod water;
#[cfg(feature = "water3d")]
mod water3d;
mod world;

pub use color::Color;
// For the build alone, and no part of the API.
#[cfg(not(plash_exports))]
#[doc(hidden)]
pub use describe::describe_format;
pub use error::{Error, ErrorKind};
pub use field::{Field, FieldData};
pub use readings::{BodyState, Force, Sample, SensorReading, Stats};
pub use simulation::Simulation;
pub use splat::Splat;
pub use value::Value;
