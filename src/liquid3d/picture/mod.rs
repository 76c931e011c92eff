//! Draws the tank in software.
//!
//! The particles become a mesh, which is rasterised as numbers. Each pixel of liquid is then shaded once, by a ray that is
//! refracted there and traced to the floor, the panes and the props.

mod direct;
mod facets;
mod field;
mod glass;
mod light;
mod look;
mod map;
mod mesh;
mod outline;
mod props;
mod relief;
#[cfg(test)]
mod scalar_reference;
mod shade;
mod spray;
mod vertices;

use super::options::Options;
use super::solid::Solid;
use super::tank::Tank;
use super::vector::point_of;
use crate::geometry::Size;
use crate::math::clamp;
use crate::view3d::camera::Camera;
use crate::view3d::canvas::Canvas;
use crate::world::Objects;
use facets::Facets;
use field::Field;
use glam::Vec3;
use glass::{Backdrop, Glass};
use light::Light;
use look::Look;
use mesh::Mesh;
use outline::Outline;
use props::Prop;
use relief::Relief;
use shade::Shader;
use spray::Sprayer;
use vertices::{Shaded, Surroundings};

/// Texels of the floor's light to a pixel, and the most of them in all.
const LIGHT_FINENESS: f32 = 0.33;
const MOST_TEXELS: f32 = 90_000.0;

/// What a picture shows beside the tank's contents.
#[derive(Clone, Copy)]
pub(super) struct Conditions {
    pub time: f64,
    pub agitation: f32,
    /// Of gravity, or zero.
    pub down: Vec3,
}

/// Buffers only: nothing in them but the backdrop outlives a frame.
#[derive(Default)]
pub(super) struct Picture {
    canvas: Canvas,
    backdrop: Backdrop,
    props: Vec<Prop>,
    field: Field,
    mesh: Mesh,
    relief: Relief,
    light: Light,
    shaded: Vec<Shaded>,
    facets: Facets,
    outline: Outline,
}

impl Picture {
    pub fn draw(
        &mut self,
        tank: &Tank,
        objects: &Objects,
        options: &Options,
        size: Size,
        conditions: Conditions,
    ) -> &[u32] {
        let (camera, extent, calm) =
            (&options.camera(size), options.layout.extent, clamp(1.0 - 1.5 * conditions.agitation, 0.0, 1.0));
        let look = &Look::new(options, camera);
        props::list(&mut self.props, tank, objects, options);
        self.field.build(tank);
        self.mesh.build(&self.field, point_of(camera.eye), calm);
        self.light_floor(tank, options, camera, conditions);

        let Self { canvas, backdrop, props, field, mesh, relief, light, shaded, facets, outline } = self;
        Surroundings { field, relief, props, look, camera, down: conditions.down, calm, foam: options.foam }
            .shade(mesh, shaded);
        backdrop.lay(canvas, camera, look, options, size);
        facets.rasterise(canvas, mesh, shaded);
        direct::draw_floor(canvas, camera, look, &light.map.reader());
        let bounds = direct::bounds_of(&Solid::between([Vec3::ZERO, extent]), camera, canvas);
        Shader { facets: &facets.list, props, light: light.map.reader(), look, distance: camera.distance }
            .shade(canvas, bounds);
        draw_props(canvas, camera, look, props);
        outline.smooth(canvas, mesh, &facets.drawn, shaded);
        let paints = [0.62, 0.3].map(|opacity| glass::paint(look.sky.get(0), opacity * options.shading));
        outline::draw_waterline(
            canvas,
            mesh,
            shaded,
            paints,
            glass::near_panes(camera, extent),
            glass::line_width(camera),
        );

        let mut sprayer = Sprayer { canvas, camera, look };
        sprayer.drops(&tank.particles, field, options.layout.spacing());
        if options.foam > 0.0 {
            sprayer.whitewater(&tank.whitewater.particles, options.foam);
        }
        Glass { canvas, camera, extent }.edges(true);
        canvas.finish(options.common.background)
    }

    fn light_floor(
        &mut self,
        tank: &Tank,
        options: &Options,
        camera: &Camera,
        Conditions { time, agitation, .. }: Conditions,
    ) {
        let extent = options.layout.extent;
        let fineness = (LIGHT_FINENESS * camera.scale).min((MOST_TEXELS / (extent.x * extent.z)).sqrt());
        self.relief.measure(&self.field, &tank.whitewater.particles);
        self.relief.ripple(extent, fineness, time, agitation);
        self.light.cast(&self.relief, extent, fineness, [options.caustics, agitation]);
        self.props.iter().for_each(|prop| self.light.add_shadow(prop, options.shading));
    }
}

/// From the farthest, so that each outline blends with what is behind it.
fn draw_props(canvas: &mut Canvas, camera: &Camera, look: &Look, props: &mut Vec<Prop>) {
    let distance = |prop: &Prop| prop.solid.centre.distance_squared(point_of(camera.eye));
    while let Some(farthest) =
        (0..props.len()).reduce(|far, next| if distance(&props[next]) > distance(&props[far]) { next } else { far })
    {
        direct::draw_prop(canvas, camera, look, &props.swap_remove(farthest));
    }
}
