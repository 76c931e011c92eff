//! What a simulation reports of itself.

/// The fluid at a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// 1 is full strength, or water.
    pub density: f32,
    /// To the right, in heights per second.
    pub vx: f32,
    /// Downward, in heights per second.
    pub vy: f32,
}

/// Where a body is, and how it moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// The object's, if it has one.
    pub id: Option<String>,
    /// Of its centre of mass, as a fraction of the picture's width.
    pub x: f32,
    /// The same, of the height.
    pub y: f32,
    /// In degrees clockwise, from −180 to 180.
    pub angle: f32,
    /// To the right, in heights per second.
    pub vx: f32,
    /// Downward, in heights per second.
    pub vy: f32,
    /// In degrees clockwise per second.
    pub spin: f32,
}

/// How a simulation is doing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Simulated seconds.
    pub time: f64,
    /// Engine steps or ticks run.
    pub steps: u64,
    /// Whether nothing will change until something disturbs it.
    pub asleep: bool,
    pub(crate) figures: Vec<(&'static str, f64)>,
}

impl Stats {
    /// One of the engine's own figures, such as water's `particles` and `lost`.
    pub fn figure(&self, name: &str) -> Option<f64> {
        self.figures.iter().find(|(key, _)| *key == name).map(|&(_, value)| value)
    }
}
