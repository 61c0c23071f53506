//! The functions by which a script reads and changes its behaviour.

use glam::{Mat3, Mat4};
use gripwright_runtime::internal::{Rigid, rotation_of};
use mlua::{BorrowedStr, Error, FromLuaMulti, IntoLuaMulti, Lua, Result, Table, Value, Variadic};

use super::{
    limits::{describe_thrown, one_line},
    maths::{Transform, Vector},
};
use crate::player::Blackboard;

const LONGEST_EVENT: usize = 200;

/// During a callback, the blackboard here is the player's own.
#[derive(Default)]
struct HostState {
    blackboard: Blackboard,
    is_in_callback: bool,
}

/// The state of `math.random`, which starts the same in every run.
#[derive(Clone, Copy, Default)]
pub struct Rng(u64);

impl Rng {
    /// From 0 to below 1, by SplitMix64.
    fn roll(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// Lets the script use the blackboard during `call`.
pub fn lend<T>(lua: &Lua, blackboard: &mut Blackboard, call: impl FnOnce() -> T) -> T {
    let mut swap = |is_in_callback| {
        if let Some(mut host_state) = lua.app_data_mut::<HostState>() {
            std::mem::swap(&mut host_state.blackboard, blackboard);
            host_state.is_in_callback = is_in_callback;
        }
    };
    swap(true);
    let result = call();
    swap(false);
    result
}

/// What was printed outside a callback.
pub fn take_printed(lua: &Lua) -> Option<String> {
    lua.app_data_mut::<HostState>()?.blackboard.printed.take()
}

fn add<A: FromLuaMulti, R: IntoLuaMulti>(
    (lua, globals): (&Lua, &Table),
    name: &'static str,
    body: impl Fn(&mut Blackboard, A) -> Result<R> + Send + 'static,
) -> Result<()> {
    let function =
        lua.create_function(move |lua, arguments| match lua.app_data_mut::<HostState>() {
            Some(mut host_state) if host_state.is_in_callback => {
                body(&mut host_state.blackboard, arguments)
            }
            _ => Err(Error::runtime(format!("{name} works only in a callback"))),
        })?;
    globals.raw_set(name, function)
}

fn missing(kind: &str, name: &str) -> Error {
    Error::runtime(format!("there is no {kind} called {:?}", one_line(name)))
}

pub fn define(lua: &Lua, globals: &Table) -> Result<()> {
    lua.set_app_data(HostState::default());
    define_graph((lua, globals))?;
    define_spaces((lua, globals))?;
    define_random(lua, &globals.raw_get("math")?)?;
    let print = lua.create_function(|lua, values: Variadic<Value>| {
        let words: Vec<_> = values.iter().take(16).map(|value| one_line(&word(value))).collect();
        if let Some(mut host_state) = lua.app_data_mut::<HostState>() {
            host_state.blackboard.printed = Some(words.join(" "));
        }
        Ok(())
    })?;
    globals.raw_set("print", print)
}

fn word(value: &Value) -> String {
    match value {
        Value::Table(_) | Value::Function(_) => value.type_name().into(),
        Value::String(_) => describe_thrown(value),
        _ => value.to_string().unwrap_or_default(),
    }
}

fn define_graph(to: (&Lua, &Table)) -> Result<()> {
    let variable = |blackboard: &Blackboard, name: &str| {
        blackboard.program.variable(name).ok_or_else(|| missing("variable", name))
    };
    add(to, "get_variable", move |blackboard, name: BorrowedStr| {
        Ok(blackboard.values[variable(blackboard, &name)?])
    })?;
    add(to, "set_variable", move |blackboard, (name, value): (BorrowedStr, Value)| {
        let number = match value {
            Value::Boolean(value) => value.into(),
            Value::Integer(value) => value as f32,
            Value::Number(value) if !value.is_nan() => value as f32,
            _ => {
                return Err(Error::runtime(
                    "a variable's value must be a boolean or a number, and not NaN",
                ));
            }
        };
        blackboard.set(variable(blackboard, &name)?, number);
        Ok(())
    })?;
    add(to, "fire_event", |blackboard, name: BorrowedStr| {
        let event = blackboard.program.event(&name);
        match event.or_else(|| (name.len() <= LONGEST_EVENT).then(|| (*name).into())) {
            Some(event) => Ok(blackboard.fire(event)),
            None => Err(Error::runtime("the event's name is too long")),
        }
    })?;
    add(to, "is_node_active", |blackboard, name: BorrowedStr| {
        let is_active = blackboard.is_active(&name);
        let exists = is_active || blackboard.program.node(&name).is_some();
        exists.then_some(is_active).ok_or_else(|| missing("node", &name))
    })?;
    add(to, "time_step", |blackboard, ()| Ok(blackboard.seconds))
}

fn define_spaces(to: (&Lua, &Table)) -> Result<()> {
    add(to, "find_bone", |blackboard, name: BorrowedStr| Ok(blackboard.skeleton.find_bone(&name)))?;
    add(to, "model_from_bone", |blackboard, bone: Value| {
        let index = match &bone {
            Value::String(name) => {
                let name = name.to_str()?;
                Some(blackboard.skeleton.find_bone(&name).ok_or_else(|| missing("bone", &name))?)
            }
            other => other.as_usize(),
        };
        let matrix =
            index.and_then(|index| blackboard.skeleton.model_from_bone(&blackboard.bones, index));
        let matrix =
            matrix.ok_or_else(|| Error::runtime(format!("{} is not a bone", word(&bone))))?;
        let matrix = Mat4::from_cols_array(&matrix);
        let rotation = rotation_of(Mat3::from_mat4(matrix));
        Ok(Transform::from(Rigid::new(matrix.w_axis.truncate(), rotation)))
    })?;
    add(to, "world_from_model", |blackboard, ()| Ok(Transform::from(blackboard.world_from_model)))?;
    add(to, "set_world_from_model", |blackboard, place: Transform| {
        let place = Rigid::checked(place.0);
        blackboard.world_from_model =
            place.ok_or_else(|| Error::runtime("the transform is not finite"))?;
        Ok(())
    })?;
    add(to, "camera_forward", |blackboard, ()| Ok(Vector(blackboard.camera_forward)))
}

fn define_random(lua: &Lua, math: &Table) -> Result<()> {
    lua.set_app_data(Rng::default());
    let random = lua.create_function(|lua, bounds: (Option<i64>, Option<i64>)| {
        let share = lua.app_data_mut::<Rng>().map_or(0.0, |mut rng| rng.roll());
        let (low, high) = match bounds {
            (None, _) => return Ok(Value::Number(share)),
            (Some(high), None) => (1, high),
            (Some(low), Some(high)) => (low, high),
        };
        let offset = (share * (high as f64 - low as f64 + 1.0)) as i64;
        let number = (low <= high).then(|| Value::Integer(low.saturating_add(offset).min(high)));
        number.ok_or_else(|| Error::runtime("bad argument to 'random' (interval is empty)"))
    })?;
    let seed = lua.create_function(|lua, seed: Option<f64>| {
        lua.set_app_data(Rng(seed.unwrap_or_default().to_bits()));
        Ok(())
    })?;
    math.raw_set("random", random)?;
    math.raw_set("randomseed", seed)
}
