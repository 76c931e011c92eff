//! Draws a mask with a clean edge at any size. That may open a hole in a thin wall, so it is only for show.

use super::{Bitmap, Coverage, Shape};
use crate::geometry::{Rect, Size};
use crate::math::clamp;

/// A mask whose pixels are each over this share of the picture's height is meant to be seen as squares.
const COARSEST: f32 = 1.0 / 30.0;

/// For each pixel along an axis: the first of the mask's that count for it, and their weights.
struct Filter {
    firsts: Vec<isize>,
    weights: Vec<f32>,
    taps: usize,
}

impl Filter {
    /// `scale` is the mask's pixels to one of the picture's. A B-spline enlarges with no corners, and a tent shrinks.
    fn new(pixels: std::ops::Range<usize>, start: f32, scale: f32) -> Self {
        let reach = if scale < 0.75 { 2.0 } else { scale.max(1.0) };
        let weight = |distance: f32| match scale < 0.75 {
            true => (2.0 - distance).max(0.0).powi(3) - 4.0 * (1.0 - distance).max(0.0).powi(3),
            false => (reach - distance).max(0.0),
        };
        let (mut firsts, mut weights, taps) = (Vec::new(), Vec::new(), (2.0 * reach).ceil() as usize);
        for centre in pixels.map(|pixel| (pixel as f32 + 0.5 - start) * scale - 0.5) {
            let first = (centre - reach).floor() + 1.0;
            let own = (0..taps).map(|tap| weight((first + tap as f32 - centre).abs()));
            let total: f32 = own.clone().sum();
            firsts.push(first as isize);
            weights.extend(own.map(|weight| weight / total));
        }
        Self { firsts, weights, taps }
    }

    /// The mask goes on past its border as it is there.
    #[inline(always)]
    fn taps_of(&self, pixel: usize, count: usize) -> impl Iterator<Item = (usize, f32)> {
        let weights = self.weights[pixel * self.taps..][..self.taps].iter().zip(self.firsts[pixel]..);
        weights.map(move |(&weight, index)| (index.clamp(0, count as isize - 1) as usize, weight))
    }
}

/// A mask with no greys has a staircase for an edge. A blur evens that out, but is kept from wiping out a thin stroke or gap.
fn without_stairs(data: &[u8], Size { width, height }: Size) -> Vec<u8> {
    const BINOMIAL: [u32; 5] = [1, 4, 6, 4, 1];
    let near = |at: usize, tap: usize, count: usize| (at + tap).saturating_sub(2).min(count - 1);
    let evened = |(index, &own): (usize, &u8)| {
        let at = |tap: usize| data[near(index / width, tap / 5, height) * width + near(index % width, tap % 5, width)];
        let blurred =
            ((0..25).map(|tap| BINOMIAL[tap / 5] * BINOMIAL[tap % 5] * u32::from(at(tap))).sum::<u32>() / 256) as u8;
        if blurred.abs_diff(own) > 150 { own } else { blurred }
    };
    data.iter().enumerate().map(evened).collect()
}

impl Shape {
    /// As `coverage`.
    #[inline(never)]
    pub fn smooth_coverage(&self, size: Size, clip: Rect) -> Coverage {
        let (Self::Mask { corners, bitmap: Bitmap { size: own, data } }, rect) = (self, self.bounds(size, clip)) else {
            return self.coverage(size, clip);
        };
        let [low, high] = corners.map(|corner| size.to_pixels(corner));
        let scale = [0, 1].map(|axis| [own.width, own.height][axis] as f32 / (high[axis] - low[axis]).max(1e-3));
        let (least, most) = (scale[0].min(scale[1]), scale[0].max(scale[1]));
        if rect.area() == 0 || [least, most] == [1.0; 2] || most > 64.0 || least * COARSEST * (size.height as f32) < 1.0
        {
            return self.coverage(size, clip);
        }
        let [across, down] =
            [0, 1].map(|axis| Filter::new([rect.columns(), rect.rows()][axis].clone(), low[axis], scale[axis]));
        let (mut coverage, mut blend) = (Coverage { rect, data: vec![0; rect.area()] }, vec![0.0; own.width]);
        // An enlarged edge is brought back to the width of one pixel.
        let is_stepped = least < 0.75 && data.iter().all(|&value| value == 0 || value == 255);
        let evened = is_stepped.then(|| without_stairs(data, *own));
        let steepening = if is_stepped { 2.7 } else { 1.45 };
        let (data, gain) =
            (evened.as_ref().unwrap_or(data), (if least < 0.75 { steepening / least } else { 1.0 }) / 255.0);
        let within = |axis: usize, pixel: usize| {
            clamp((pixel as f32 + 1.0 - low[axis]).min(high[axis] - pixel as f32), 0.0, 1.0)
        };
        for (row, y) in coverage.data.chunks_exact_mut(rect.width()).zip(rect.rows()) {
            blend.fill(0.0);
            for (source, weight) in down.taps_of(y - rect.top, own.height) {
                blend
                    .iter_mut()
                    .zip(&data[source * own.width..])
                    .for_each(|(sum, &value)| *sum += weight * f32::from(value));
            }
            for (index, cover) in row.iter_mut().enumerate() {
                let value: f32 = across.taps_of(index, own.width).map(|(source, weight)| weight * blend[source]).sum();
                let share = clamp((value - 127.5) * gain + 0.5, 0.0, 1.0) * within(0, rect.left + index) * within(1, y);
                *cover = (share * 255.0 + 0.5) as u8;
            }
        }
        coverage
    }
}
