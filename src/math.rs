//! Small numeric helpers.

/// `f32::clamp` without its panic. NaN becomes `low`.
#[inline(always)]
pub(crate) fn clamp(value: f32, low: f32, high: f32) -> f32 {
    let raised = if value > low { value } else { low };
    if raised < high { raised } else { high }
}

#[inline(always)]
pub(crate) fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Of a share from 0 to 1.
#[inline(always)]
pub(crate) fn smoothstep(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}

/// The sine of an angle of a few turns at most, to about 1e-6. libm's would add its exact range reduction to the wasm.
#[inline(never)]
pub(crate) fn sine(radians: f32) -> f32 {
    use std::f32::consts::{PI, TAU};
    let angle = radians - (radians / TAU).round_ties_even() * TAU;
    let folded = angle.abs().min(PI - angle.abs()).copysign(angle);
    // Taylor's series, from its last term inward.
    folded * [110.0, 72.0, 42.0, 20.0, 6.0].iter().fold(1.0, |rest, divisor| 1.0 - folded * folded / divisor * rest)
}

/// Of an angle in degrees. Each is exactly 0 where it should be.
pub(crate) fn sine_and_cosine(degrees: f32) -> (f32, f32) {
    let degrees = degrees - (degrees / 360.0).round_ties_even() * 360.0;
    (sine(degrees.to_radians()), sine((90.0 - degrees.abs()).to_radians()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn sine_agrees_with_libm() {
        for angle in (-1300..1300).map(|step| step as f32 / 100.0) {
            assert!((super::sine(angle) - libm::sinf(angle)).abs() < 2e-6, "{angle}");
        }
    }

    #[test]
    fn right_angles_lean_to_neither_side() {
        for quarter in -4..=4 {
            let (sine, cosine) = super::sine_and_cosine(90.0 * quarter as f32);
            assert_eq!(if quarter % 2 == 0 { sine } else { cosine }, 0.0, "{quarter}");
        }
    }
}
