//! The `textbook` engine.
