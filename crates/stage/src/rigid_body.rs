//! One body among the furniture, moved by Rapier.
//!
//! Rapier's world is built anew for each frame, from a pose and a velocity. A stage is therefore plain data,
//! and a replay can go on from any copy of it.

use glam::Vec3;
use gripwright_model::Soup;
use gripwright_runtime::{Capsule, Hand, Mass, Velocity, internal::Rigid};
use rapier3d::{
    parry::query::intersection_test,
    prelude::{ColliderBuilder, MassProperties, PhysicsWorld, Pose, RigidBodyBuilder, SharedShape},
};

use crate::furniture::Block;

/// In seconds.
const LONGEST_STEP: f32 = 1.0 / 120.0;
const MAX_STEPS: f32 = 8.0;
/// A mesh collides as this many convex hulls, in a row along its longest side.
const HULLS: usize = 8;
/// Each is grown by this many metres, so that none is flat.
const MARGIN: f32 = 0.0005;

#[derive(Clone)]
pub(crate) struct RigidBody {
    pub shape: SharedShape,
    pub mass: Mass,
    pub world_from_body: Rigid,
    pub velocity: Velocity,
}

fn pose(rigid: Rigid) -> Pose {
    Pose::from_parts(rigid.position, rigid.rotation)
}

fn cuboid(block: &Block) -> SharedShape {
    SharedShape::cuboid(block.half_size.x, block.half_size.y, block.half_size.z)
}

impl RigidBody {
    pub fn overlaps(&self, blocks: &[Block]) -> bool {
        blocks.iter().any(|block| {
            intersection_test(
                &pose(self.world_from_body),
                &*self.shape,
                &pose(block.world_from_block),
                &*cuboid(block),
            )
            .is_ok_and(|found| found.intersecting)
        })
    }

    /// `drive` is given the body's place and velocity before each step of some seconds, and gives its new velocity.
    pub fn advance(
        &mut self,
        seconds: f32,
        blocks: &[Block],
        mut drive: impl FnMut(Rigid, Velocity, f32) -> Option<Velocity>,
    ) {
        let steps = (seconds / LONGEST_STEP).ceil().min(MAX_STEPS);
        let step = (seconds / steps).min(4.0 * LONGEST_STEP);
        let mut world = PhysicsWorld::new();
        // With gravity, a body that is pressed to a wall creeps down it.
        world.gravity = Vec3::ZERO;
        world.integration_parameters.dt = step;
        // The first step of each frame starts with no impulses from the last.
        world.integration_parameters.num_internal_pgs_iterations = 8;

        world.integration_parameters.normalized_allowed_linear_error = MARGIN;
        world.integration_parameters.contact_recycling = false;
        for block in blocks {
            world.insert_collider(
                ColliderBuilder::new(cuboid(block)).position(pose(block.world_from_block)),
                None,
            );
        }
        let Mass { kilograms, centre, radius } = self.mass;
        let inertia = Vec3::splat(kilograms * radius.max(0.01).powi(2));
        let (handle, _) = world.insert(
            RigidBodyBuilder::dynamic()
                .pose(pose(self.world_from_body))
                .soft_ccd_prediction(0.3)
                .can_sleep(false),
            ColliderBuilder::new(self.shape.clone())
                .friction(0.1)
                .mass_properties(MassProperties::new(centre.into(), kilograms, inertia)),
        );
        for _ in 0..steps as usize {
            let Some(wanted) = drive(self.world_from_body, self.velocity, step) else { return };
            let body = &mut world.bodies[handle];
            let angular = Vec3::from(wanted.angular);
            body.set_angvel(angular, true);
            // Rapier's velocity is that of the centre of mass, and the runtime's that of the origin.
            body.set_linvel(
                wanted
                    .at((self.world_from_body.rotation * Vec3::from(centre)).into())
                    .linear
                    .into(),
                true,
            );
            world.step();
            let body = &world.bodies[handle];
            self.world_from_body = Rigid::new(body.translation(), body.rotation().normalize());
            self.velocity = Velocity::new(
                body.velocity_at_point(body.translation()).into(),
                body.angvel().into(),
            );
        }
    }
}

/// Convex shapes, each with its place in a body.
pub(crate) type Parts = Vec<(Pose, SharedShape)>;

pub(crate) fn hand_parts(hand: &Hand, body_from_palm: Rigid, scale: f32) -> Parts {
    let part = |Capsule { ends, radius, .. }| {
        let [from, to] = ends.map(|end| Vec3::from(end) * scale);
        (pose(body_from_palm), SharedShape::capsule(from, to, radius * scale))
    };
    hand.capsules().map(part).collect()
}

/// `None` if the mesh has no usable triangle.
pub(crate) fn mesh_parts(soup: &Soup) -> Option<Parts> {
    let (min, max) = soup.bounds()?;
    let axis = (max - min).max_position();
    let steps = [-2.0, -1.0, 0.0, 1.0, 2.0];
    let grid = steps
        .into_iter()
        .flat_map(|x| steps.into_iter().flat_map(move |y| steps.map(|z| Vec3::new(x, y, z))));
    let directions: Vec<Vec3> =
        grid.filter(|point| point.abs().max_element() == 2.0).map(Vec3::normalize).collect();
    let mut members = vec![0u8; soup.positions.len()];
    for corners in &soup.triangles {
        let middle =
            corners.iter().map(|&corner| soup.positions[corner as usize][axis]).sum::<f32>() / 3.0;
        let hull =
            (((middle - min[axis]) / (max - min)[axis] * HULLS as f32) as usize).min(HULLS - 1);
        for &corner in corners {
            members[corner as usize] |= 1 << hull;
        }
    }
    let hull = |hull: usize| {
        let points: Vec<Vec3> = soup
            .positions
            .iter()
            .zip(&members)
            .filter(|(_, member)| *member >> hull & 1 == 1)
            .map(|(&point, _)| point)
            .collect();
        // With its box made a cube, so that a blade's edges count as much as its ends.
        let size = points.iter().copied().reduce(Vec3::max)?
            - points.iter().copied().reduce(Vec3::min)?
            + MARGIN;
        let farthest = |&direction: &Vec3| {
            let across = direction / size;
            Some(
                *points.iter().max_by(|a, b| a.dot(across).total_cmp(&b.dot(across)))?
                    + direction * MARGIN,
            )
        };
        let corners: Vec<Vec3> = directions.iter().map(farthest).collect::<Option<_>>()?;
        Some((Pose::IDENTITY, SharedShape::convex_hull(&corners)?))
    };
    let hulls: Vec<_> = (0..HULLS).filter_map(hull).collect();
    (!hulls.is_empty()).then_some(hulls)
}
