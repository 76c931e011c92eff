//! The `water3d` engine.
