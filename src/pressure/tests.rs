use super::*;
use oorandom::Rand32;

/// A system in the plainest form, to check the solver's answers against.
struct System {
    size: Size,
    east: Vec<f32>,
    south: Vec<f32>,
    anchor: Vec<f32>,
}

impl System {
    fn among(size: Size, is_wall: impl Fn(usize, usize) -> bool) -> Self {
        let free = |x, y| x < size.width && y < size.height && !is_wall(x, y);
        let faces = |dx, dy| {
            let cells = (0..size.area()).map(|cell| (cell % size.width, cell / size.width));
            cells.map(|(x, y)| f32::from(free(x, y) && free(x + dx, y + dy))).collect()
        };
        Self { size, east: faces(1, 0), south: faces(0, 1), anchor: vec![0.0; size.area()] }
    }

    fn faces(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        let both = |cell| [(cell, cell + 1, self.east[cell]), (cell, cell + self.size.width, self.south[cell])];
        (0..self.size.area()).flat_map(both).filter(|face| face.2 > 0.0)
    }

    /// The divergence of a smooth flow with noise on it.
    fn source(&self, random: &mut Rand32) -> Vec<f32> {
        let mut source = vec![0.0; self.size.area()];
        for (from, to, weight) in self.faces() {
            let flow = weight * (f32::from(to == from + 1) + 0.2 * random.rand_float());
            source[from] -= flow;
            source[to] += flow;
        }
        source
    }

    fn residual(&self, source: &[f32], pressure: &[f32]) -> f64 {
        let mut left: Vec<f64> =
            (0..source.len()).map(|at| f64::from(source[at] - self.anchor[at] * pressure[at])).collect();
        for (from, to, weight) in self.faces() {
            let flow = f64::from(weight) * (f64::from(pressure[from]) - f64::from(pressure[to]));
            left[from] -= flow;
            left[to] += flow;
        }
        let whole: f64 = source.iter().map(|&value| f64::from(value).powi(2)).sum();
        (left.iter().map(|value| value * value).sum::<f64>() / whole.max(1e-30)).sqrt()
    }

    fn solver(&self) -> Poisson {
        let mut solver = Poisson::new(self.size, self.size.width);
        solver.set_system(&self.east, &self.south, &self.anchor);
        solver
    }

    fn assert_solves_cold(&self, name: &str) {
        let source = self.source(&mut Rand32::new(1));
        let mut pressure = vec![0.0; source.len()];
        let outcome = self.solver().solve(&source, &mut pressure, 9e-4, 10);
        let residual = self.residual(&source, &pressure);
        assert!(residual <= 1e-3, "{name}: {residual} after {outcome:?}");
    }
}

const SIZE: Size = Size { width: 256, height: 144 };

#[test]
fn open_boxes_of_any_shape_converge() {
    for (width, height) in [(256, 144), (1, 1), (2, 1), (1, 77), (300, 3), (129, 65), (31, 250)] {
        System::among(Size { width, height }, |_, _| false).assert_solves_cold(&format!("{width}×{height}"));
    }
}

#[test]
fn baffles_pockets_and_diagonals_converge() {
    let gap = |x: usize, y: usize| if (x / 16).is_multiple_of(2) { y < 3 } else { y > 140 };
    System::among(SIZE, |x, y| x % 16 == 7 && !gap(x, y)).assert_solves_cold("baffles");
    System::among(SIZE, |x, y| x % 13 == 0 || y % 11 == 0).assert_solves_cold("pockets");
    System::among(SIZE, |x, y| (x + y) % 23 == 0 && y > 4).assert_solves_cold("diagonals");
}

#[test]
fn lettering_converges() {
    let word = [
        "XXX.X...XXX.XXX.X.X.",
        "X.X.X...X.X.X...X.X.",
        "XXX.X...XXX.XXX.XXX.",
        "X...X...X.X...X.X.X.",
        "X...XXX.X.X.XXX.X.X.",
        "....................",
    ];
    for stroke in [1, 3, 11] {
        System::among(SIZE, |x, y| word[y / stroke % 6].as_bytes()[x / stroke % 20] == b'X')
            .assert_solves_cold(&format!("strokes of {stroke}"));
    }
}

#[test]
fn mazes_converge() {
    for (seed, pitch) in [(1, 5), (2, 8), (3, 11), (4, 17)] {
        // A binary-tree maze: each room opens to the west or to the north.
        let opens_west = |column: usize, row: usize| {
            row == 0 || (column > 0 && Rand32::new(seed + (column * 977 + row * 131_071) as u64).rand_float() < 0.5)
        };
        let is_wall = |x: usize, y: usize| match (x.is_multiple_of(pitch), y.is_multiple_of(pitch)) {
            (true, true) => true,
            (true, false) => !opens_west(x / pitch, y / pitch),
            (false, true) => opens_west(x / pitch, y / pitch),
            (false, false) => false,
        };
        System::among(SIZE, is_wall).assert_solves_cold(&format!("maze of pitch {pitch}"));
    }
}

#[test]
fn random_thin_walls_with_fractional_faces_and_anchors_converge() {
    for seed in 0..40 {
        let mut random = Rand32::new(seed);
        let mut walls = vec![false; SIZE.area()];
        for _ in 0..random.rand_range(1..40) {
            let [x, y, dx, dy] = [256.0, 144.0, 2.0, 2.0].map(|scale| random.rand_float() * scale);
            for step in (0..random.rand_range(10..200)).map(|step| step as f32) {
                walls
                    [((y + (dy - 1.0) * step) as usize).min(143) * 256 + ((x + (dx - 1.0) * step) as usize).min(255)] =
                    true;
            }
        }
        let mut system = System::among(SIZE, |x, y| walls[y * 256 + x]);
        for weight in system.east.iter_mut().chain(&mut system.south) {
            *weight *= (random.rand_range(1..40) as f32 / 4.0).min(1.0);
        }
        for cell in (0..256).filter(|&cell| seed % 2 == 0 && !walls[cell]) {
            system.anchor[cell] = 1.0;
        }
        system.assert_solves_cold(&format!("seed {seed}"));
    }
}

#[test]
fn a_net_source_in_a_sealed_pocket_is_left_out() {
    let system = System::among(SIZE, |x, _| x == 100);
    let mut source = system.source(&mut Rand32::new(2));
    let balanced = source.clone();
    source.iter_mut().enumerate().filter(|(cell, _)| cell % 256 <= 100).for_each(|(_, value)| *value += 0.5);
    let mut pressure = vec![0.0; source.len()];
    system.solver().solve(&source, &mut pressure, 9e-4, 10);
    assert!(system.residual(&balanced, &pressure) <= 1e-3);
}

#[test]
fn a_solved_system_needs_no_iteration_and_an_impossible_tolerance_ends_well() {
    let system = System::among(SIZE, |x, y| x == 100 && y > 9);
    let source = system.source(&mut Rand32::new(3));
    let (mut solver, mut pressure) = (system.solver(), vec![0.0; source.len()]);
    solver.solve(&source, &mut pressure, 0.0, 20);
    assert!(system.residual(&source, &pressure) <= 1e-3);
    assert_eq!(solver.solve(&source, &mut pressure, 1e-3, 10).iterations, 0);
}

#[test]
fn a_solver_that_changes_height_solves_as_a_new_one_does() {
    let mut solver = System::among(SIZE, |_, _| false).solver();
    for height in [37, 1, 144, 2, 90] {
        let system = System::among(Size { height, ..SIZE }, |x, y| x % 40 == 9 && y > height / 3);
        let (source, mut pressure) = (system.source(&mut Rand32::new(4)), vec![0.0; system.size.area()]);
        solver.set_height(height);
        solver.set_system(&system.east, &system.south, &system.anchor);
        solver.solve(&source, &mut pressure, 9e-4, 10);
        assert!(system.residual(&source, &pressure) <= 1e-3, "{height} rows");
    }
}

/// The scalar reference of the vector sweeps, which work on each colour in an array of its own.
#[test]
fn a_half_sweep_and_its_residual_are_plain_gauss_seidel() {
    for (width, height, wall_pitch) in [(37, 11, 1000), (37, 11, 7), (16, 9, 5), (3, 20, 1000)] {
        let size = Size { width, height };
        let mut system = System::among(size, |x, y| (x + 3 * y) % wall_pitch == wall_pitch - 1);
        system.anchor[width + 1] = 0.7;
        let (source, mut plain) = (system.source(&mut Rand32::new(5)), system.source(&mut Rand32::new(6)));
        // For each cell: source + Σ weight · neighbour, and the sum of its weights.
        let balance = |values: &[f32]| {
            let (mut totals, mut diagonal) = (source.clone(), system.anchor.clone());
            for (own, other, weight) in system.faces().flat_map(|(a, b, weight)| [(a, b, weight), (b, a, weight)]) {
                totals[own] += weight * values[other];
                diagonal[own] += weight;
            }
            (totals, diagonal)
        };
        let mut level = system.solver().levels.remove(0);
        let as_nodes = |level: &Level, rows: &[f32]| {
            let mut nodes = vec![0.0; level.source.len()];
            level.split(rows, width, &mut nodes);
            nodes
        };
        (level.source, level.solution) = (as_nodes(&level, &source), as_nodes(&level, &plain));
        for color in [level::RED, level::BLACK, level::RED] {
            let (totals, diagonal) = balance(&plain);
            let (mut residual, mut solution) = (vec![0.0; size.area()], vec![0.0; size.area()]);
            level.find_residual(color);
            level.join(&level.residual, &mut residual, width);
            level.relax(color);
            level.join(&level.solution, &mut solution, width);
            for cell in (0..size.area()).filter(|&cell| diagonal[cell] > 0.0) {
                if level.number(cell % width, cell / width) % 2 == color {
                    assert!((residual[cell] - (totals[cell] - diagonal[cell] * plain[cell])).abs() < 1e-5, "{cell}");
                    plain[cell] = totals[cell] / diagonal[cell];
                }
                assert!((solution[cell] - plain[cell]).abs() < 1e-5, "{cell} of {width}×{height}");
            }
        }
    }
}

/// The scalar reference of the dot products and sums of conjugate gradients.
#[test]
fn the_residual_that_a_solve_reports_is_the_plain_one() {
    let system = System::among(Size { width: 61, height: 45 }, |x, y| x % 9 == 4 && y > 2);
    let source = system.source(&mut Rand32::new(7));
    for iterations in 0..3 {
        let mut pressure = vec![0.0; source.len()];
        let reported = system.solver().solve(&source, &mut pressure, 0.0, iterations).residual;
        assert!((f64::from(reported) / system.residual(&source, &pressure) - 1.0).abs() < 0.01, "{iterations}");
    }
}

#[test]
fn whole_blocks_are_merged_as_their_pieces_would_be() {
    let (mut random, mut outcomes) = (Rand32::new(7), [0; 2]);
    for _ in 0..300 {
        let size = Size { width: random.rand_range(1..24) as usize, height: random.rand_range(1..12) as usize };
        let walls: Vec<bool> = (0..size.area()).map(|_| random.rand_float() < 0.15).collect();
        let mut system = System::among(size, |x, y| walls[y * size.width + x]);
        for weight in system.east.iter_mut().chain(&mut system.south) {
            *weight *= 0.1 + random.rand_float();
        }
        system.anchor.fill_with(|| (random.rand_float() - 0.9).max(0.0));
        let mut solver = system.solver();
        let [fine, coarse, ..] = &mut solver.levels[..] else { unreachable!() };
        let outcome = |fine: &Level, coarse: &Level| {
            (fine.parent.clone(), [&coarse.east, &coarse.south, &coarse.anchor].map(Vec::clone))
        };
        coarse.clear();
        Coarsener::default().merge_pieces(fine, coarse);
        let (expected, is_whole) = (outcome(fine, coarse), coarse.extras.is_empty());
        coarse.clear();
        assert_eq!(coarsen::merge_whole_blocks(fine, coarse, false), is_whole);
        if is_whole {
            assert_eq!(outcome(fine, coarse), expected);
        }
        outcomes[usize::from(is_whole)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}
