//! The checks of a call's numbers, which a simulation and a checker share. The world checks all the rest.

use crate::error::Result;
use crate::geometry::Size;
use crate::scene::{Limits, POSITION, SIDE};

const ACCELERATION: Limits = Limits(-100.0, 100.0);
const STEP_SECONDS: Limits = Limits(0.0, 10.0);

pub(crate) fn step(dt: f64) -> Result<f64> {
    STEP_SECONDS.check("dt", dt).map(|()| dt)
}

/// One step of a scene's `warmup`.
pub(crate) fn warm_up(seconds: f64) -> Result<f64> {
    Limits::UNIT.check("seconds", seconds).map(|()| seconds)
}

pub(crate) fn point(x: f32, y: f32) -> Result<[f32; 2]> {
    Limits::check_each("", &[("x", x, POSITION), ("y", y, POSITION)]).map(|()| [x, y])
}

pub(crate) fn acceleration(ax: f32, ay: f32) -> Result<[f32; 2]> {
    Limits::check_each("", &[("ax", ax, ACCELERATION), ("ay", ay, ACCELERATION)]).map(|()| [ax, ay])
}

pub(crate) fn size(width: f64, height: f64) -> Result<Size> {
    SIDE.check_whole("width", width)?;
    SIDE.check_whole("height", height)?;
    Ok(Size { width: width as usize, height: height as usize })
}
