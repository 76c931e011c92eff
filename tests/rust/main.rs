//! The tests of the crate's public interface, as one program because each would link for seconds.

mod calls;
mod gates;
mod ink;
mod instruments;
mod liquid;
mod liquid3d;
mod objects;
mod resize;
mod ripples;
mod support;
mod textbook;
mod water;
mod water3d;
