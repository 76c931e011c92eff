//! The engines that there are, and those of them that this build has.

use crate::engine::EngineKind;
use crate::error::{Error, ErrorKind, Result};
use crate::value::Value;
use crate::world::World;

/// Whatever the features, so that every build words its errors alike.
pub(crate) const NAMES: &[&str] = &["ink", "textbook", "water", "water3d", "liquid"];

pub(crate) const KINDS: &[&EngineKind] = &[
    #[cfg(feature = "ink")]
    &crate::ink::KIND,
    #[cfg(feature = "textbook")]
    &crate::textbook::KIND,
    #[cfg(feature = "water")]
    &crate::water::KIND,
    #[cfg(feature = "water3d")]
    &crate::water3d::KIND,
    #[cfg(feature = "liquid")]
    &crate::liquid::KIND,
];

pub(crate) fn find(name: &str) -> Result<&'static EngineKind> {
    KINDS.iter().copied().find(|kind| kind.format.name == name).ok_or_else(|| {
        if NAMES.contains(&name) {
            Error::of_range(&["the engine \"", name, "\" is left out of this build of Plash"])
        } else {
            Error::unknown(ErrorKind::Range, "engine", name, NAMES)
        }
    })
}

/// Checks a scene by the format of the engine that it names.
pub(crate) fn read_world(scene: &Value) -> Result<World> {
    World::read(scene, NAMES, |name| find(name).map(|kind| &kind.format))
}
