//! The keys of a `joint`, as a scene states them.

use crate::error::ErrorKind;
use crate::scene::{Limits, POSITION, Reader};
use crate::world::{Object, Role};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::liquid) enum Kind {
    Hinge,
    Slider,
    Rope,
    Spring,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Hinge, Self::Slider, Self::Rope, Self::Spring];
    const NAMES: [&str; 4] = ["hinge", "slider", "rope", "spring"];

    /// Whether it leaves its bodies only one way to move.
    pub fn is_rigid(self) -> bool {
        matches!(self, Self::Hinge | Self::Slider)
    }

    fn lacks(self) -> &'static [&'static str] {
        match self {
            Self::Hinge => &["angle", "toX", "toY", "length", "stiffness"],
            Self::Slider => &["toX", "toY", "length", "stiffness"],
            Self::Rope => &["angle", "limits", "motor", "strength", "stiffness"],
            Self::Spring => &["angle", "limits", "motor", "strength"],
        }
    }
}

/// A hinge's travel is in degrees, and a slider's in heights.
#[derive(Clone, Copy)]
pub(in crate::liquid) struct JointKeys {
    pub kind: Kind,
    /// Of its two ends. What is absent is at the body's centre.
    pub points: [[Option<f32>; 2]; 2],
    pub angle: f32,
    pub length: Option<f32>,
    pub stiffness: f32,
    pub damping: f32,
    pub limits: Option<[f32; 2]>,
    pub motor: Option<f32>,
    pub strength: Option<f32>,
}

impl JointKeys {
    pub fn read(reader: &mut Reader, joint: &mut Object) {
        let kind = Kind::ALL[reader.choice("kind", &Kind::NAMES)];
        joint.read_link(reader.about("The id of the body that it ties."), "body", Role::Body);
        let (body, to) = (reader.text("body"), reader.value("to"));
        if body.is_none() {
            reader.reject(ErrorKind::Type, "body", "the id of a body");
        } else if body == to.and_then(|to| to.text()) {
            reader.reject(ErrorKind::Range, "to", "another body than the one that it ties");
        }
        joint.read_link(reader.about("The id of a body to tie it to, in place of the picture."), "to", Role::Body);
        let mut number = |about, key, limits| reader.about(about).optional_number(key, limits);
        let near = ["x", "y"].map(|key| number("Where it holds the body. The default is its centre.", key, POSITION));
        let far = ["toX", "toY"].map(|key| number("The other end of a rope or a spring.", key, POSITION));
        let keys = Self {
            kind,
            points: [near, far],
            length: number("In heights. The default is the distance between its ends.", "length", Limits(0.0, 100.0)),
            motor: number("A hinge's degrees or a slider's heights per second.", "motor", Limits(-1e4, 1e4)),
            strength: number("The most torque or force that the motor has.", "strength", Limits(0.0, 1e6)),
            angle: reader.about("A slider's line, in degrees clockwise from the right.").number(
                "angle",
                0.0,
                Limits(-1e4, 1e4),
            ),
            stiffness: reader.about("A spring's force for each height that it is stretched by.").number(
                "stiffness",
                1.0,
                Limits(0.0, 1e6),
            ),
            damping: reader.about("The rate per second at which its motion dies away.").number(
                "damping",
                0.0,
                Limits(0.0, 1000.0),
            ),
            limits: reader
                .about("The least and the most travel from where it was tied.")
                .pair("limits", Limits(-1e4, 1e4)),
        };
        joint.read_color(reader).set_detail(keys);
        if keys.limits.is_some_and(|[least, most]| least > most) {
            reader.reject(ErrorKind::Range, "limits", "the least travel and then the most");
        }
        for key in ["toX", "toY"].into_iter().filter(|_| !kind.is_rigid() && to.is_none()) {
            if reader.value(key).is_none() {
                reader.reject(ErrorKind::Type, key, "a number, unless it is tied to a second body");
            }
        }
        for &key in kind.lacks() {
            if reader.value(key).is_some() {
                reader.reject(ErrorKind::Type, key, &["left out of a ", Kind::NAMES[kind as usize]].concat());
            }
        }
    }
}
