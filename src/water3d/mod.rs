//! The `water3d` engine's entry. It refuses every scene: the engine is not written yet.

use crate::engine::EngineKind;
use crate::error::Error;
use crate::geometry::Size;

pub(crate) const KIND: EngineKind = EngineKind {
    name: "water3d",
    default_size: Size { width: 1024, height: 576 },
    read_options: |_| {},
    restart_options: &[],
    fields: &[],
    create: |_| Err(Error::of_range(&["the engine water3d is not written yet"])),
};
