//! Which grid the engine runs on, after a resize, a change of resolution or a load.

use super::Liquid;
use super::layout::{is_same_shape, layout, with_rows};
use super::tank::Tank;
use super::taps::Tap;
use crate::geometry::Size;
use crate::grid::Grid;
use crate::scene::{Reader, SIDE};
use crate::world::{Role, World};

impl Liquid {
    /// Moves the liquid to the grid that the picture's shape and the options now call for.
    pub(super) fn regrid(&mut self, world: &mut World) {
        if !is_same_shape(self.shape, world.size) {
            self.shape = world.size;
        }
        let grid = layout(self.shape, self.options.resolution);
        if grid != self.tank.domain.grid {
            self.resample(world, grid);
        } else if world.size != self.picture.size {
            self.picture = self.picture.resized(world.size, grid);
            self.picture.apply_changes(&world.objects, &world.objects.all_as_changes(), grid.picture.rect());
        }
    }

    fn resample(&mut self, world: &mut World, grid: Grid) {
        self.picture = self.picture.resized(world.size, grid);
        self.refresh(&mut world.objects);
        let tank = Tank::new(grid, self.tank.random, self.tank.materials.clone());
        let old = std::mem::replace(&mut self.tank, tank);
        self.readings = Default::default();
        self.gauge = self.gauge.for_another_grid();
        self.drink.fizz.forget_flaws();
        world.objects.each_mut(Role::Source, &mut |source| source.detail_mut::<Tap>().nozzle = None);
        let everything = world.objects.all_as_changes();
        self.lay_out(&mut world.objects, &everything);
        self.refresh(&mut world.objects);
        self.tank.resample(&old);
        self.tank.smoke.resample(&self.tank.domain, &old.smoke);
        self.tank.bodies.resample(&old.bodies, old.domain.grid.cells, grid.cells);
    }

    /// Readies the tank for the arrays of a save.
    pub(super) fn take_saved_grid(&mut self, world: &mut World, state: &mut Reader) {
        if state.has_bytes("shape") {
            let mut sides = [0_u32; 2];
            state.array_into("shape", &mut sides);
            if sides.iter().all(|&side| SIDE.allow(side.into(), true)) {
                self.shape = Size { width: sides[0] as usize, height: sides[1] as usize };
            }
            return self.regrid(world);
        }
        // Without a shape, it is from a release that gave even a strip all its rows. That tank is only there to be resampled.
        let grid = with_rows(world.size, self.options.resolution);
        if grid != self.tank.domain.grid {
            let bodies = std::mem::take(&mut self.tank.bodies);
            self.tank = Tank::new(grid, self.tank.random, self.tank.materials.clone());
            self.tank.bodies = bodies;
            let dirty = self.tank.domain.walls.apply_changes(&world.objects, &world.objects.all_as_changes());
            self.tank.evict(dirty);
        }
    }
}
