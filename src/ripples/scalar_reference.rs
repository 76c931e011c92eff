//! The Laplacian, one cell at a time and from its definition.

use super::basin::Basin;
use super::dispersion::LARGEST;
use super::laplacian::Laplacian;
use super::layout::Layout;
use crate::geometry::Size;
use crate::world::{Edges, Mode, Walls};
use oorandom::Rand32;

/// Of random size, with random edges, and with a share of its cells solid.
fn basin(random: &mut Rand32, solid: f32) -> Basin {
    let [width, height] = [0; 2].map(|_| random.rand_range(2..23) as usize);
    let (mut walls, mut edges) = (Walls::new(Size { width, height }), Edges::default());
    walls.coverage.iter_mut().for_each(|cover| *cover = 255 * u8::from(random.rand_float() < solid));
    for edge in edges.0.as_flattened_mut() {
        edge.mode = if random.rand_float() < 0.3 { Mode::Open } else { Mode::Closed };
    }
    Basin::new(Layout::new(walls.size, edges), &walls)
}

fn noise(basin: &Basin, random: &mut Rand32) -> Vec<f32> {
    basin.labels.iter().map(|&label| if label > 0 { random.rand_float() - 0.5 } else { 0.0 }).collect()
}

/// The differences along each open link, less a sixth of the cross difference of each whole block.
fn laplacian(basin: &Basin, values: &[f32], x: usize, y: usize) -> f32 {
    let (layout, index) = (basin.layout, basin.layout.index(x, y));
    let links = |axis: usize, cell: usize, step: usize| {
        let [before, after] = layout.axes[axis].weights(cell);
        [(index - step, before), (index + step, after)].into_iter().filter(|&(other, _)| basin.labels[other] > 0)
    };
    let mut sum = links(0, x, 1)
        .chain(links(1, y, layout.stride))
        .map(|(other, weight)| weight * (values[index] - values[other]))
        .sum();
    for (beside, across) in links(0, x, 1) {
        for (over, down) in links(1, y, layout.stride).filter(|(over, _)| basin.labels[over + beside - index] > 0) {
            sum -=
                across * down / 6.0 * (values[index] - values[beside] - values[over] + values[over + beside - index]);
        }
    }
    if basin.labels[index] > 0 { sum } else { 0.0 }
}

#[test]
fn a_stage_agrees_with_its_definition_among_any_walls_and_margins() {
    let mut random = Rand32::new(1);
    for solid in [0.0, 0.02, 0.3].repeat(20) {
        let basin = basin(&mut random, solid);
        let [heights, last, older] = [0; 3].map(|_| noise(&basin, &mut random));
        let mut next = older.clone();
        Laplacian::default().apply(&basin, [0.3, 0.7, -1.1, -0.9], &heights, &last, &mut next);
        for y in 0..basin.layout.axes[1].count {
            for (x, index) in (0..basin.layout.axes[0].count).zip(basin.layout.index(0, y)..) {
                let expected = 0.3 * heights[index] + 0.7 * laplacian(&basin, &last, x, y)
                    - 1.1 * last[index]
                    - 0.9 * older[index];
                assert!((next[index] - expected).abs() < 1e-5, "{x}, {y}");
            }
        }
        assert!(next.iter().zip(&basin.labels).all(|(&value, &label)| label > 0 || value == 0.0));
    }
}

#[test]
fn no_walls_give_it_an_eigenvalue_that_the_polynomial_was_not_fitted_for() {
    let mut random = Rand32::new(2);
    for solid in [0.0, 0.01, 0.1, 0.2, 0.3].repeat(10) {
        let (basin, mut growth) = (basin(&mut random, solid), 0.0);
        let mut values = noise(&basin, &mut random);
        for _ in 0..300 {
            let mut next = vec![0.0; values.len()];
            Laplacian::default().apply(&basin, [0.0, 1.0, 0.0, 0.0], &values, &values, &mut next);
            growth = next.iter().map(|value| value * value).sum::<f32>().sqrt();
            values = next.iter().map(|value| value / (growth + 1e-9)).collect();
        }
        assert!(growth < LARGEST, "{growth}");
    }
}
