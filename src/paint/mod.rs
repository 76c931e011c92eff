//! Pixels as vectors of floats, and what the engines draw with them.

mod behind;
mod dab;
pub(crate) mod photons;
mod pixel;

pub(crate) use behind::{Behind, draw_walls};
pub(crate) use dab::{dab, over};
pub(crate) use pixel::{from_planes, pack, premultiplied, repaint, straight, to_planes, unpack};
