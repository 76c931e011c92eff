//! Rasterises the faces that look at the camera, as numbers, and keeps for each triangle what its pixels need.

use super::mesh::Mesh;
use super::vertices::Shaded;
use crate::simd::lane;
use crate::view3d::canvas::Canvas;
use wide::f32x4;

/// A triangle's `shape` and `inside`, each at the picture's corner and for a pixel across and down.
#[derive(Clone, Copy, Default)]
pub(super) struct Facet {
    pub shape: [f32x4; 3],
    pub inside: [f32x4; 3],
    pub props: u64,
}

#[derive(Default)]
pub(super) struct Facets {
    pub list: Vec<Facet>,
    /// The faces of the free surface that were drawn.
    pub drawn: Vec<[u32; 4]>,
}

impl Facet {
    #[inline(always)]
    fn new([first, second, third]: [&Shaded; 3], props: u64) -> Self {
        let (one, other) = (second.place - first.place, third.place - first.place);
        let area = lane::<0>(one) * lane::<1>(other) - lane::<1>(one) * lane::<0>(other);
        // A sliver's slopes would be wild, so it gets less of them.
        let inverse = area / (area * area + 1e-3);
        let (one, other, origin) = (one * inverse, other * inverse, first.place - 0.5);
        let plane = |at_first: f32x4, at_second: f32x4, at_third: f32x4| {
            let (change, other_change) = (at_second - at_first, at_third - at_first);
            let across = change * lane::<1>(other) - other_change * lane::<1>(one);
            let down = other_change * lane::<0>(one) - change * lane::<0>(other);
            [at_first - across * lane::<0>(origin) - down * lane::<1>(origin), across, down]
        };
        Self {
            shape: plane(first.shape, second.shape, third.shape),
            inside: plane(first.inside, second.inside, third.inside),
            props,
        }
    }
}

impl Facets {
    #[inline(never)]
    pub fn rasterise(&mut self, canvas: &mut Canvas, mesh: &Mesh, shaded: &[Shaded]) {
        self.list.clear();
        self.list.reserve(mesh.quads.capacity());
        self.drawn.clear();
        self.drawn.reserve(mesh.quads.capacity());
        for (number, quad) in mesh.quads.iter().enumerate() {
            let at = |corner: usize| &shaded[quad[corner] as usize];
            let (first, second, third, fourth) = (at(0), at(1), at(2), at(3));
            let ([run, rise, ..], [other_run, other_rise, ..]) =
                ((third.place - first.place).to_array(), (fourth.place - second.place).to_array());
            if run * other_rise >= other_run * rise {
                continue;
            }
            canvas.mark([first.place, second.place, third.place, fourth.place], self.list.len() as u32);
            let props = first.props | second.props | third.props | fourth.props;
            self.list.push(Facet::new([first, second, third], props));
            self.list.push(Facet::new([first, third, fourth], props));
            if number < mesh.free_quads {
                self.drawn.push(*quad);
            }
        }
    }
}
