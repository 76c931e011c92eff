//! The `water` engine.
