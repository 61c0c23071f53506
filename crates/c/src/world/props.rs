//! The props of a world, each by the game's own key.

use alloc::vec::Vec;

use gripwright_runtime::{Collider, Id, Mass, Prop, Shape, SurfacePoint};

use crate::{axes::Conversion, *};

/// A game's query, which works in the engine's axes.
struct Converted<S>(S, Conversion);

impl<S: Shape> Shape for Converted<S> {
    fn closest_point(&self, point: [f32; 3]) -> SurfacePoint {
        let found = self.0.closest_point(self.1.point(point));
        SurfacePoint { position: self.1.inverse().point(found.position), ..found }
    }

    fn bounds(&self) -> [[f32; 3]; 2] {
        let [a, b] = self.0.bounds().map(|corner| glam::Vec3::from(self.1.inverse().point(corner)));
        [a.min(b).into(), a.max(b).into()]
    }
}

impl GwWorld {
    fn prop_index(&self, key: u32) -> Result<usize> {
        self.props
            .iter()
            .position(|prop| prop.key() == key.into())
            .ok_or_else(|| Error::not_found(format_args!("prop with the key {key}")))
    }

    pub(super) fn prop(&self, key: u32) -> Result<&Prop> {
        Ok(&self.props[self.prop_index(key)?])
    }

    fn prop_mut(&mut self, key: u32) -> Result<&mut Prop> {
        let index = self.prop_index(key)?;
        Ok(&mut self.props[index])
    }

    /// By its id if that is not 0, else by its name. With neither it is a thing that the pack does not list.
    pub fn add_prop(&mut self, key: u32, name: &str, id: u32) -> Result<()> {
        if key == 0 || self.props.iter().any(|prop| prop.key() == key.into()) {
            return Err(Error::new(
                GW_BAD_ARGUMENT,
                format_args!("the key {key} is 0 or is in use"),
            ));
        }
        let pack = self.pack()?;
        let prop = match (id, name) {
            (0, "") => Prop::unlisted(pack, key.into()),
            (0, _) => Prop::named(pack, name, key.into())
                .map_err(|cause| Error::new(GW_NOT_FOUND, cause))?,
            _ => Prop::by_id(pack, Id(id), key.into()).ok_or_else(|| {
                Error::not_found(format_args!("prop with the id {} in the pack", Id(id)))
            })?,
        };
        self.placed.push(prop.world_from_prop());
        self.props.push(prop);
        Ok(())
    }

    pub fn remove_prop(&mut self, key: u32) -> Result<()> {
        let index = self.prop_index(key)?;
        self.props.swap_remove(index);
        self.placed.swap_remove(index);
        Ok(())
    }

    pub fn place_prop(&mut self, key: u32, world_from_prop: GwMatrix) -> Result<()> {
        let index = self.prop_index(key)?;
        self.props[index].set_world_from_prop(self.inwards.matrix(world_from_prop.m).m);
        self.placed[index] = self.props[index].world_from_prop();
        Ok(())
    }

    pub fn set_prop_option(&mut self, key: u32, option: u32, is_on: bool) -> Result<()> {
        let prop = self.prop_mut(key)?;
        match option {
            GW_FIXED => prop.set_fixed(is_on),
            GW_PHYSICAL => prop.set_physical(is_on),
            GW_GRABS_ANYWHERE => prop.set_grabs_anywhere(is_on),
            GW_FOLLOWS_AIM => prop.set_follows_aim(is_on),
            _ => return Err(Error::bad("the option")),
        }
        Ok(())
    }

    pub fn set_mass(
        &mut self,
        key: u32,
        GwMass { kilograms, centre, radius }: GwMass,
    ) -> Result<()> {
        let mass = Mass {
            kilograms,
            centre: self.inwards.point(centre),
            radius: radius * self.inwards.units,
        };
        self.prop_mut(key)?.set_mass(mass).then_some(()).ok_or_else(|| Error::bad("the mass"))
    }

    /// With none, the prop has no shape.
    pub fn set_colliders(
        &mut self,
        key: u32,
        colliders: &[GwCollider],
        points: &[[f32; 3]],
    ) -> Result<()> {
        let inwards = self.inwards;
        let prop = self.prop_mut(key)?;
        if colliders.is_empty() {
            prop.clear_shape();
            return Ok(());
        }
        let points: Vec<_> = points.iter().map(|&point| inwards.point(point)).collect();
        let mut rest = &points[..];
        let converted = |collider: &GwCollider| {
            let own = rest.split_off(..collider.point_count as usize)?;
            let radius = collider.radius * inwards.units;
            Some(match collider.kind {
                GW_SPHERE => {
                    Collider::Sphere { centre: inwards.point(collider.pose.position), radius }
                }
                GW_CAPSULE => Collider::Capsule { ends: own.try_into().ok()?, radius },
                GW_BOX => Collider::Box {
                    prop_from_box: inwards.transform(collider.pose),
                    half_size: inwards.scale(collider.half_size).map(|size| size * inwards.units),
                },
                GW_CONVEX_HULL => Collider::ConvexHull(own),
                _ => return None,
            })
        };
        let colliders: Vec<_> = colliders
            .iter()
            .map(converted)
            .collect::<Option<_>>()
            .ok_or_else(|| Error::bad("a collider's kind or number of points"))?;
        prop.set_colliders(&colliders).map_err(|cause| Error::new(GW_BAD_ARGUMENT, cause))
    }

    pub fn set_shape(&mut self, key: u32, shape: impl Shape + 'static) -> Result<()> {
        let shape = Converted(shape, self.outwards);
        self.prop_mut(key)?.set_shape(shape);
        Ok(())
    }

    pub fn prop_state(&self, key: u32) -> Result<GwPropState> {
        let index = self.prop_index(key)?;
        let prop = &self.props[index];
        let flags = [
            (GW_FIXED, prop.is_fixed()),
            (GW_PHYSICAL, prop.is_physical()),
            (GW_MOVED, prop.world_from_prop() != self.placed[index]),
            (GW_DRIVEN, prop.target().is_some()),
        ];
        let mut holders = self.players.iter().zip(0..).filter_map(|(player, number)| {
            Some(2 * number + player.as_ref()?.hands.holders(key.into()).next()? as i32)
        });
        let mass = |mass: Mass| GwMass {
            kilograms: mass.kilograms,
            centre: self.outwards.point(mass.centre),
            radius: mass.radius * self.outwards.units,
        };
        Ok(GwPropState {
            flags: flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0).sum(),
            holder: holders.next().unwrap_or(-1),
            part_count: prop.parts().count() as u32,
            scale: prop.scale(),
            mass: prop.mass().map(mass).unwrap_or_default(),
            world_from_prop: self.outwards.matrix(prop.world_from_prop()),
            target: self.outwards.matrix(prop.target().unwrap_or(prop.world_from_prop())),
        })
    }

    pub fn parts(&self, key: u32) -> Result<impl Iterator<Item = GwPart>> {
        let prop = self.prop(key)?;
        Ok(prop.parts().map(move |part| GwPart {
            value: part.value,
            lean: part.lean,
            detent: part.detent.unwrap_or(0),
            parent: part
                .parent
                .and_then(|parent| prop.parts().position(|other| other.node == parent))
                .map_or(-1, |index| index as i32),
            prop_from_rest: self.outwards.matrix(part.prop_from_rest),
        }))
    }

    pub fn set_part(&mut self, key: u32, node: &str, values: [f32; 2]) -> Result<()> {
        self.prop_mut(key)?
            .set_lean(node, values)
            .then_some(())
            .ok_or_else(|| Error::not_found(format_args!("part called {node:?}")))
    }

    pub fn drive_prop(
        &self,
        key: u32,
        now: GwVelocity,
        seconds: f32,
    ) -> Result<Option<GwVelocity>> {
        Ok(self
            .prop(key)?
            .drive(self.inwards.runtime_velocity(now), seconds)
            .map(|velocity| self.outwards.velocity(velocity)))
    }

    /// Says whether a hand held it.
    pub fn take_away(&mut self, key: u32) -> bool {
        self.players
            .iter_mut()
            .flatten()
            .fold(false, |held, player| player.hands.take_away(key.into()) | held)
    }
}
