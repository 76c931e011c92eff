//! The `ink` engine.
