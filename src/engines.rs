//! The engines that there are, and those of them that this build has.

use crate::engine::EngineKind;
use crate::error::{Error, ErrorKind, Result};
use crate::value::Value;
use crate::world::World;

/// Whatever the features, so that every build words its errors alike.
pub(crate) const NAMES: &[&str] = &["ink", "textbook", "water", "water3d", "liquid", "ripples", "liquid3d"];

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
    #[cfg(feature = "ripples")]
    &crate::ripples::KIND,
    #[cfg(feature = "liquid3d")]
    &crate::liquid3d::KIND,
];

pub(crate) fn find(name: &str) -> Result<&'static EngineKind> {
    find_among(KINDS, name)
}

fn find_among(kinds: &[&'static EngineKind], name: &str) -> Result<&'static EngineKind> {
    kinds.iter().copied().find(|kind| kind.format.name == name).ok_or_else(|| {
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

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// The one engine whose scenes have a key that the others' lack.
    fn read_with_liquid_alone(scene: &Value) -> Result<World> {
        World::read(scene, NAMES, |name| find_among(&[&crate::liquid::KIND], name).map(|kind| &kind.format))
    }

    #[test]
    fn the_names_are_those_of_the_engines() {
        assert_eq!(KINDS.iter().map(|kind| kind.format.name).collect::<Vec<_>>(), NAMES);
    }

    #[test]
    fn a_build_with_one_engine_refuses_a_bad_name_as_the_whole_does() {
        for scene in [json!({}), json!({ "engine": 3 }), json!({ "engine": "inc" }), json!({ "engin": "liquid" })] {
            let [alone, whole] =
                [read_with_liquid_alone, read_world].map(|read| read(&scene.clone().into()).err().unwrap());
            assert_eq!(alone, whole);
        }
    }

    #[test]
    fn an_engine_that_is_left_out_is_named() {
        let error = read_with_liquid_alone(&json!({ "engine": "ink" }).into()).err().unwrap();
        assert_eq!(error.message(), "the engine \"ink\" is left out of this build of Plash");
        assert_eq!(error.path(), ["engine".into()]);
    }
}
