//! A steady frame allocates nothing. This is a program of its own because it replaces the allocator.

use plash::{Simulation, Splat, Value};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: the system allocator does all the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_frame_allocates_nothing() {
    let others =
        ["ink", "fire", "smoke", "wind-tunnel", "cavity", "textbook", "cascade", "cascade-3d", "pool", "double-slit"];
    // A tap, a level, bodies, several materials, heat, grains, joints and three dimensions.
    let liquids = ["siphon", "gauge", "harbour", "oil", "lava-lamp", "beach", "waterwheel", "tank-3d"];
    let mut allocating = Vec::new();
    for name in others.into_iter().chain(liquids) {
        let text = std::fs::read_to_string(format!("{}/www/scenes/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut simulation = Simulation::new(&text.parse::<Value>().unwrap()).unwrap();
        let mut allocations_in = |frames: usize| {
            let before = ALLOCATIONS.get();
            for _ in 0..frames {
                simulation.inject(&Splat::at(0.5, 0.5).amount(0.0).velocity([1.0, 0.0])).unwrap();
                simulation.step(1.0 / 60.0).unwrap();
                simulation.render();
            }
            ALLOCATIONS.get() - before
        };
        allocations_in(60);
        allocating.extend(Some((name, allocations_in(20))).filter(|&(_, count)| count > 0));
    }
    assert_eq!(allocating, []);
}
