//! Vectors, quaternions and transforms for scripts. None of them changes once it is made.

use glam::{Quat, Vec3};
use gripwright_runtime::internal::Rigid;
use mlua::{
    AnyUserData, BorrowedStr, Either, Error, FromLua, FromLuaMulti, IntoLua, IntoLuaMulti, Lua,
    MetaMethod, Result, Table, UserData, UserDataMethods, Value,
};

#[derive(Clone, Copy, PartialEq)]
pub struct Vector(pub Vec3);

/// These two hold arrays, since Lua's memory is not aligned for SIMD.
#[derive(Clone, Copy, PartialEq)]
pub struct Quaternion([f32; 4]);

#[derive(Clone, Copy, PartialEq)]
pub struct Transform(pub gripwright_runtime::Transform);

impl From<Quat> for Quaternion {
    fn from(rotation: Quat) -> Self {
        Self(rotation.into())
    }
}

impl From<Rigid> for Transform {
    fn from(rigid: Rigid) -> Self {
        Self(rigid.transform())
    }
}

impl Quaternion {
    fn quat(self) -> Quat {
        Quat::from_array(self.0)
    }
}

impl Transform {
    fn rigid(self) -> Rigid {
        Rigid::new(self.0.position.into(), Quat::from_array(self.0.rotation))
    }
}

/// A copy of a script's value, if it is a `T`.
pub fn read<T: Copy + 'static>(value: &AnyUserData) -> Option<T> {
    value.borrow_scoped(|value: &T| *value).ok()
}

macro_rules! from_lua {
    ($($name:ident),*) => {$(
        impl FromLua for $name {
            fn from_lua(value: Value, _: &Lua) -> Result<Self> {
                value.as_userdata().and_then(read).ok_or_else(|| Error::FromLuaConversionError {
                    from: value.type_name(),
                    to: stringify!($name).into(),
                    message: None,
                })
            }
        }
    )*};
}

from_lua!(Vector, Quaternion, Transform);

/// Each type's functions, which are its methods too. The script has copies of these tables.
struct Methods([Table; 3]);

fn method(lua: &Lua, kind: usize, name: &str) -> Result<Value> {
    lua.app_data_ref::<Methods>().map_or(Ok(Value::Nil), |all| all.0[kind].raw_get(name))
}

fn operator<T, A: FromLuaMulti, R: IntoLuaMulti>(
    methods: &mut impl UserDataMethods<T>,
    name: MetaMethod,
    body: impl Fn(A) -> R + Send + 'static,
) {
    methods.add_meta_function(name, move |_, arguments| Ok(body(arguments)));
}

fn add_equality<T: FromLua + PartialEq + Copy + 'static>(methods: &mut impl UserDataMethods<T>) {
    operator(methods, MetaMethod::Eq, |(this, other): (AnyUserData, AnyUserData)| {
        read::<T>(&this) == read(&other)
    });
}

impl UserData for Vector {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_function(MetaMethod::Index, |lua, (this, name): (Self, BorrowedStr)| {
            match ["x", "y", "z"].iter().position(|axis| **axis == *name) {
                Some(axis) => this.0[axis].into_lua(lua),
                None => method(lua, 0, &name),
            }
        });
        operator(methods, MetaMethod::Add, |(a, b): (Self, Self)| Self(a.0 + b.0));
        operator(methods, MetaMethod::Sub, |(a, b): (Self, Self)| Self(a.0 - b.0));
        operator(methods, MetaMethod::Unm, |a: Self| Self(-a.0));
        operator(methods, MetaMethod::Mul, |(a, b): (Either<Self, f32>, Either<Self, f32>)| {
            let [a, b] = [a, b].map(|operand| operand.either(|vector| vector.0, Vec3::splat));
            Self(a * b)
        });
        operator(methods, MetaMethod::Div, |(a, b): (Self, f32)| Self(a.0 / b));
        operator(methods, MetaMethod::ToString, |a: Self| format!("Vector{}", a.0));
        add_equality(methods);
    }
}

impl UserData for Quaternion {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_function(
            MetaMethod::Index,
            |lua, (rotation, name): (Self, BorrowedStr)| match ["x", "y", "z", "w"]
                .iter()
                .position(|axis| **axis == *name)
            {
                Some(axis) => rotation.0[axis].into_lua(lua),
                None => method(lua, 1, &name),
            },
        );
        operator(methods, MetaMethod::Mul, |(a, b): (Self, Either<Self, Vector>)| {
            b.map_either(
                |b| Self::from((a.quat() * b.quat()).normalize()),
                |b| Vector(a.quat() * b.0),
            )
        });
        operator(methods, MetaMethod::ToString, |a: Self| format!("Quaternion{}", a.quat()));
        add_equality(methods);
    }
}

impl UserData for Transform {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_function(
            MetaMethod::Index,
            |lua, (transform, name): (Self, BorrowedStr)| match &*name {
                "position" => Vector(transform.0.position.into()).into_lua(lua),
                "rotation" => Quaternion(transform.0.rotation).into_lua(lua),
                name => method(lua, 2, name),
            },
        );
        operator(methods, MetaMethod::Mul, |(a, b): (Self, Either<Self, Vector>)| {
            b.map_either(|b| Self::from(a.rigid() * b.rigid()), |b| Vector(a.rigid() * b.0))
        });
        operator(methods, MetaMethod::ToString, |a: Self| {
            format!("Transform[{}, {}]", a.rigid().position, a.rigid().rotation)
        });
        add_equality(methods);
    }
}

fn add<A: FromLuaMulti, R: IntoLuaMulti>(
    (lua, table): (&Lua, &Table),
    name: &str,
    body: impl Fn(A) -> R + Send + 'static,
) -> Result<()> {
    table.raw_set(name, lua.create_function(move |_, arguments| Ok(body(arguments)))?)
}

pub fn define(lua: &Lua, globals: &Table) -> Result<()> {
    let tables = [lua.create_table()?, lua.create_table()?, lua.create_table()?];
    define_vector((lua, &tables[0]))?;
    define_quaternion((lua, &tables[1]))?;
    define_transform((lua, &tables[2]))?;
    for (name, table) in ["Vector", "Quaternion", "Transform"].into_iter().zip(&tables) {
        let entries = table.pairs::<Value, Value>().collect::<Result<Vec<_>>>()?;
        globals.raw_set(name, lua.create_table_from(entries)?)?;
    }
    lua.set_app_data(Methods(tables));
    Ok(())
}

fn define_vector(to: (&Lua, &Table)) -> Result<()> {
    type Pair = (Vector, Vector);
    add(to, "new", |(x, y, z)| Vector(Vec3::new(x, y, z)))?;
    add(to, "length", |a: Vector| a.0.length())?;
    add(to, "normalized", |a: Vector| Vector(a.0.normalize_or_zero()))?;
    add(to, "dot", |(a, b): Pair| a.0.dot(b.0))?;
    add(to, "cross", |(a, b): Pair| Vector(a.0.cross(b.0)))?;
    add(to, "distance", |(a, b): Pair| a.0.distance(b.0))?;
    add(to, "lerp", |(a, b, weight): (Vector, Vector, f32)| Vector(a.0.lerp(b.0, weight)))?;
    add(to, "angle_to", |(a, b, axis): (Vector, Vector, Option<Vector>)| {
        let Some(axis) = axis.map(|axis| axis.0.normalize_or_zero()) else {
            return a.0.cross(b.0).length().atan2(a.0.dot(b.0));
        };
        let [a, b] = [a, b].map(|vector| vector.0 - axis * vector.0.dot(axis));
        a.cross(b).dot(axis).atan2(a.dot(b))
    })
}

fn define_quaternion(to: (&Lua, &Table)) -> Result<()> {
    let unit = |rotation: Quat| {
        Quaternion::from(
            glam::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4),
        )
    };
    add(to, "new", move |(x, y, z, w)| unit(Quat::from_xyzw(x, y, z, w)))?;
    add(to, "identity", |()| Quaternion::from(Quat::IDENTITY))?;
    add(to, "from_axis_angle", |(axis, angle): (Vector, f32)| {
        Quaternion::from(Quat::from_scaled_axis(axis.0.normalize_or_zero() * angle))
    })?;
    add(to, "from_arc", |(from, to): (Vector, Vector)| {
        let ends = from.0.try_normalize().zip(to.0.try_normalize());
        Quaternion::from(
            ends.map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to)),
        )
    })?;
    add(to, "inverse", |a: Quaternion| Quaternion::from(a.quat().conjugate()))?;
    add(to, "angle", |a: Quaternion| 2.0 * a.quat().xyz().length().atan2(a.0[3].abs()))?;
    add(to, "slerp", move |(a, b, weight): (Quaternion, Quaternion, f32)| {
        unit(a.quat().slerp(b.quat(), weight))
    })
}

fn define_transform(to: (&Lua, &Table)) -> Result<()> {
    add(to, "new", |(position, rotation): (Option<Vector>, Option<Quaternion>)| {
        let position = position.map_or(Vec3::ZERO, |vector| vector.0);
        Transform::from(Rigid::new(position, rotation.map_or(Quat::IDENTITY, Quaternion::quat)))
    })?;
    add(to, "inverse", |a: Transform| Transform::from(a.rigid().inverse()))
}
