//! The `water` engine. What holds for both of its methods is tested under both.

mod carried;
mod invariants;
mod objects;
mod pressure;
mod resize;
mod rule;
mod saves;
mod scenes;
mod sleep;
mod tools;
mod unfitted;
