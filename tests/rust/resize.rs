//! In an engine whose grid is not its picture, a resize leaves the fluid alone.

use crate::support::{built_in, run, start};
use plash::Splat;

#[test]
fn turning_the_picture_changes_no_cell_of_a_fixed_grid() {
    for (scene, field) in [("textbook", "density"), ("cuboids", "water")] {
        let mut simulation = start(built_in(scene));
        simulation.inject(&Splat::at(0.5, 0.4).radius(0.2)).unwrap();
        run(&mut simulation, 5);
        let (fluid, stats) = (simulation.field(field).unwrap(), simulation.stats());
        assert!(fluid.data.bytes().contains(&1) || fluid.data.floats().iter().any(|&density| density > 0.0));
        for (width, height) in [(390, 844), (844, 390), (1, 1), (360, 203)] {
            simulation.resize(width, height).unwrap();
            assert!(simulation.field(field).unwrap() == fluid && simulation.stats() == stats, "{scene}");
        }
    }
}
