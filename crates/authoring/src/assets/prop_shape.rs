//! A prop's mesh as the runtime's closest-point query.

use std::sync::Arc;

use gripwright_fit::CollisionMesh;
use gripwright_runtime::{Shape, SurfacePoint};

use crate::PropModel;

struct MeshShape(Arc<PropModel>);

impl PropModel {
    /// The mesh is prepared at the first query.
    pub fn shape(self: &Arc<Self>) -> impl Shape + use<> {
        MeshShape(self.clone())
    }

    pub fn collision_mesh(&self) -> Option<&CollisionMesh> {
        self.collision_mesh.get_or_init(|| CollisionMesh::new(&self.soup).ok()).as_ref()
    }
}

impl Shape for MeshShape {
    fn closest_point(&self, point: [f32; 3]) -> SurfacePoint {
        let centre = SurfacePoint { position: self.0.centre().into(), is_inside: false };
        self.0.collision_mesh().map_or(centre, |mesh| mesh.closest_point(point))
    }

    fn bounds(&self) -> [[f32; 3]; 2] {
        [self.0.min.into(), self.0.max.into()]
    }
}
