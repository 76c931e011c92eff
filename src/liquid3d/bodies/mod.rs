//! Spheres and boxes that float, sink, collide and are carried.

mod body;
mod contacts;
mod coupling;
mod mouse_joints;
mod touch;

use super::advection::Passage;
use super::boundary::Boundary;
use super::flow::Flow;
use super::layout::Layout;
use super::solid::Solid;
use super::surface::HALF_FULL;
use crate::error::ErrorKind;
use crate::readings::BodyState;
use crate::scene::Reader;
use crate::value::Value;
use crate::world::{Objects, Role};
pub(super) use body::Body;
use body::{Motion, State};
use contacts::Contacts;
use glam::{Mat3, Vec3};
use mouse_joints::{JOINT_MASS, MouseJoint};

#[derive(Default)]
pub(super) struct Bodies {
    /// In the scene's order.
    pub list: Vec<Body>,
    /// How each went in the last step.
    pub passages: Vec<Passage>,
    mouse_joints: Vec<MouseJoint>,
    contacts: Contacts,
    slots: Vec<u32>,
}

impl Bodies {
    /// Takes up the scene's bodies. Gives those that have been put in their places.
    pub fn update(&mut self, objects: &mut Objects, layout: &Layout) -> Vec<Solid> {
        let (old, mut placed) = (std::mem::take(&mut self.list), Vec::new());
        objects.each_mut(Role::Body, &mut |object| {
            let mut body = Body::new(object, layout);
            let is_pending = std::mem::take(&mut object.progress.pending);
            match old.iter().find(|old| old.key == body.key && !is_pending) {
                Some(old) => body.set_state(old.state()),
                None => placed.push(body.solid),
            }
            self.list.push(body);
        });
        self.mouse_joints.retain(|joint| self.list.iter().any(|body| body.key == joint.body));
        self.slots.resize(layout.length, 0);
        placed
    }

    pub fn solids(&self) -> impl Iterator<Item = &Solid> {
        self.list.iter().map(|body| &body.solid)
    }

    pub fn fastest(&self) -> f32 {
        self.list.iter().fold(0.0, |fastest, body| body.speed().max(fastest))
    }

    pub fn cut_grid(&mut self, layout: &Layout, boundary: &mut Boundary) {
        boundary.clear_bodies();
        self.list.iter_mut().for_each(|body| boundary.add_body(layout, &body.solid, &mut body.covers));
    }

    /// Lets gravity, the mouse joints and the contacts act. The contacts allow for the last step's pressure, so
    /// that a body that rests on the floor does not seem to the liquid to be falling.
    #[inline(never)]
    pub fn accelerate(
        &mut self,
        flow: &Flow,
        walls: &[Solid],
        (kept, gravity): (f32, Vec3),
        diffusion: f32,
        [kick, dt]: [f32; 2],
    ) {
        for body in &mut self.list {
            // Shear acts from the velocity before it, which is stable only for a body that is as sluggish as this.
            let ballast = 2.0 * diffusion * body.touch_liquid(flow, &mut self.slots) * flow.layout.scale.y;
            let joint = self.mouse_joints.iter().find(|joint| joint.body == body.key);
            body.is_held = joint.is_some();
            body.set_ballast(ballast + joint.map_or(0.0, |_| JOINT_MASS * body.solid.volume()));
            if let Some(joint) = joint {
                body.motion = joint.motion_for(body, flow.layout.extent, dt);
            } else {
                let drag = (body.motion.linear * (kept - 1.0) + gravity * kick) * body.mass;
                body.motion.angular *= kept;
                body.push(Motion { linear: drag, angular: Vec3::ZERO });
            }
            body.push(body.lift * kick);
        }
        self.contacts.find(&self.list, walls, flow.layout.extent, dt);
        self.contacts.solve(&mut self.list);
    }

    /// Diffuses the liquid's velocity along an axis, and lets it drag the bodies.
    pub fn shear(&mut self, flow: &mut Flow, boundary: &Boundary, axis: usize, diffusion: f32, scratch: &mut Vec<f32>) {
        flow.stop_shut_faces(boundary, axis);
        for body in &self.list {
            body.each_shut_face(boundary, axis, &mut |face, lever| flow.velocity[axis][face] = lever.dot(body.motion));
        }
        flow.diffuse(boundary, axis, diffusion, scratch);
        self.list.iter_mut().for_each(|body| body.push(body.shear(flow, boundary, axis, diffusion)));
    }

    /// Solves for the pressure, and lets it push them.
    #[inline(never)]
    pub fn solve_pressure(&mut self, flow: &mut Flow, dt: f32) {
        let volume = flow.layout.cell_volume();
        for body in &mut self.list {
            body.push(body.lift * -dt);
            body.add_to_system(flow, dt);
        }
        flow.solve_pressure(&|pressure, outflows| {
            self.list.iter().fold(0.0, |sum, body| sum + body.yield_to(pressure, outflows, volume))
        });
        for body in &mut self.list {
            body.lift = body.force_of(&flow.pressure, volume);
            body.push(body.lift * dt);
        }
        self.contacts.solve(&mut self.list);
    }

    /// Gives their velocity to the faces with which they shut the liquid in, and moves them.
    #[inline(never)]
    pub fn advance(&mut self, flow: &mut Flow, boundary: &Boundary, dt: f32) {
        self.passages.clear();
        for body in &mut self.list {
            for (axis, stride) in flow.layout.strides.into_iter().enumerate() {
                body.each_shut_face(boundary, axis, &mut |face, lever| {
                    if flow.surface.level[face].max(flow.surface.level[face - stride]) > HALF_FULL {
                        flow.results[axis][face].iter_mut().for_each(|result| *result += lever.dot(body.motion));
                    }
                });
            }
            let before = body.solid;
            body.advance(flow.layout.extent, dt);
            self.passages.push([before, body.solid]);
        }
    }

    pub fn readings(&self, objects: &Objects, extent: Vec3) -> Vec<BodyState> {
        let reading = |Body { key, solid, motion, .. }: &Body| {
            let (Vec3 { x, y, z }, Vec3 { x: vx, y: vy, z: vz }) = (solid.centre / extent, motion.linear);
            let (id, spin) = (objects[*key].id.clone(), motion.angular.z.to_degrees());
            let angle = libm::atan2f(solid.axes.x_axis.y, solid.axes.x_axis.x).to_degrees();
            BodyState { id, x, y, angle, vx, vy, spin, z: Some(z), vz: Some(vz) }
        };
        self.list.iter().map(reading).collect()
    }

    pub fn save(&self, state: &mut Value) {
        state.set_array("bodies", &self.list.iter().map(Body::state).collect::<Vec<_>>());
    }

    pub fn restore(&mut self, state: &mut Reader) {
        let mut states: Vec<State> = self.list.iter().map(Body::state).collect();
        state.floats_into("bodies", bytemuck::cast_slice_mut(&mut states), 1e9);
        let is_possible = |State { centre, axes, motion, .. }: &State| {
            (axes.transpose() * *axes).abs_diff_eq(Mat3::IDENTITY, 1e-3) && centre.length() + motion.dot(*motion) < 1e4
        };
        if !states.iter().all(is_possible) {
            return state.reject(ErrorKind::Range, "bodies", "places and motions that bodies could have");
        }
        self.list.iter_mut().zip(states).for_each(|(body, state)| body.set_state(state));
    }
}
