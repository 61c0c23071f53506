//! A copy of all that a script has stored: tables, closures and the locals that they share.

use std::collections::HashMap;

use mlua::{Error, Function, IntoLua, MultiValue, Result, Table, Value, chunk::ChunkMode};

use super::{
    host::Rng,
    limits::MAX_BYTES,
    maths::{Quaternion, Transform, Vector, read},
    sandbox::Sandbox,
};

pub struct Snapshot {
    /// The first is the table of globals.
    objects: Vec<Object>,
    /// Whether it holds every global, or only what an edited script takes over.
    is_whole: bool,
    code_bytes: usize,
    rng: Rng,
}

#[derive(Clone, Copy)]
enum Item {
    Nil,
    Boolean(bool),
    Integer(i64),
    Number(f64),
    Builtin(usize),
    Object(usize),
}

enum Object {
    Text(Vec<u8>),
    Vector(Vector),
    Quaternion(Quaternion),
    Transform(Transform),
    Table { entries: Vec<(Item, Item)>, metatable: Item },
    Closure { code: Vec<u8>, upvalues: Vec<Upvalue> },
}

enum Upvalue {
    Own(Item),
    /// An earlier closure, and the number of its upvalue.
    Shared(usize, usize),
}

/// It goes breadth first, so that no chain of tables can overflow the stack.
struct Reader<'a> {
    sandbox: &'a Sandbox,
    /// By their addresses.
    seen: HashMap<usize, Item>,
    upvalues: HashMap<usize, (usize, usize)>,
    found: Vec<Value>,
    code_bytes: usize,
}

impl Reader<'_> {
    fn item(&mut self, value: Value) -> Item {
        match value {
            Value::Nil => Item::Nil,
            Value::Boolean(inner) => Item::Boolean(inner),
            Value::Integer(inner) => Item::Integer(inner),
            Value::Number(inner) => Item::Number(inner),
            _ => *self.seen.entry(value.to_pointer().addr()).or_insert_with(|| {
                self.found.push(value);
                Item::Object(self.found.len() - 1)
            }),
        }
    }

    fn object(&mut self, index: usize) -> Result<Object> {
        let object = match self.found[index].clone() {
            Value::String(text) => Some(Object::Text(text.as_bytes().to_vec())),
            Value::Table(table) => Some(self.table(&table)?),
            Value::Function(function) => Some(self.closure(&function, index)?),
            Value::UserData(inner) => (read(&inner).map(Object::Vector))
                .or_else(|| read(&inner).map(Object::Quaternion))
                .or_else(|| read(&inner).map(Object::Transform)),
            _ => None,
        };
        object.ok_or_else(|| Error::runtime("it holds a value of an unknown kind"))
    }

    fn table(&mut self, table: &Table) -> Result<Object> {
        let mut entries = Vec::new();
        table.for_each(|key, value| {
            entries.push((self.item(key), self.item(value)));
            Ok(())
        })?;
        let metatable = self.item(table.metatable().map_or(Value::Nil, Value::Table));
        Ok(Object::Table { entries, metatable })
    }

    fn closure(&mut self, function: &Function, index: usize) -> Result<Object> {
        let code = function.dump(false);
        self.code_bytes += code.len();
        if code.is_empty() || self.code_bytes > MAX_BYTES {
            return Err(Error::runtime("it holds too many functions"));
        }
        let get = self.sandbox.debug_function("getupvalue")?;
        let identify = self.sandbox.debug_function("upvalueid")?;
        let mut upvalues = Vec::new();
        for number in 1.. {
            let Some(value) = get.call::<MultiValue>((function, number))?.remove(1) else { break };
            let address = identify.call::<Value>((function, number))?.to_pointer().addr();
            let (owner, own_number) = *self.upvalues.entry(address).or_insert((index, number));
            upvalues.push(if owner == index {
                Upvalue::Own(self.item(value))
            } else {
                Upvalue::Shared(owner, own_number)
            });
        }
        Ok(Object::Closure { code, upvalues })
    }
}

impl Snapshot {
    pub fn of_all(sandbox: &Sandbox) -> Result<Self> {
        Self::take(sandbox, None)
    }

    /// Of the entries of `kept` in place of the globals.
    pub fn of_some(sandbox: &Sandbox, kept: &Table) -> Result<Self> {
        Self::take(sandbox, Some(kept))
    }

    fn take(sandbox: &Sandbox, kept: Option<&Table>) -> Result<Self> {
        let builtins = sandbox.builtins.iter().enumerate();
        let mut reader = Reader {
            sandbox,
            seen: builtins
                .map(|(at, object)| (object.to_pointer().addr(), Item::Builtin(at)))
                .collect(),
            upvalues: HashMap::new(),
            found: Vec::new(),
            code_bytes: 0,
        };
        reader.item(Value::Table(sandbox.globals.clone()));
        let mut objects = Vec::new();
        if let Some(kept) = kept {
            objects.push(reader.table(kept)?);
        }
        while objects.len() < reader.found.len() {
            objects.push(reader.object(objects.len())?);
        }
        let rng = sandbox.lua.app_data_ref::<Rng>().map(|random| *random).unwrap_or_default();
        Ok(Self { objects, is_whole: kept.is_none(), code_bytes: reader.code_bytes, rng })
    }

    /// Fills a new sandbox.
    pub fn restore(&self, sandbox: &Sandbox) -> Result<()> {
        let lua = &sandbox.lua;
        lua.set_memory_limit(0)?;
        lua.set_app_data(self.rng);
        if self.is_whole {
            sandbox.globals.clear()?;
        }
        let mut values = vec![Value::Table(sandbox.globals.clone())];
        for object in &self.objects[1..] {
            values.push(match object {
                Object::Text(bytes) => Value::String(lua.create_string(bytes)?),
                Object::Vector(inner) => inner.into_lua(lua)?,
                Object::Quaternion(inner) => inner.into_lua(lua)?,
                Object::Transform(inner) => inner.into_lua(lua)?,
                Object::Table { .. } => Value::Table(lua.create_table()?),
                Object::Closure { code, .. } => {
                    Value::Function(lua.load(code).set_mode(ChunkMode::Binary).into_function()?)
                }
            });
        }
        self.link(sandbox, &values)?;
        // Closures that shared their code each have their own from now on.
        lua.set_memory_limit(MAX_BYTES + 2 * self.code_bytes).map(drop)
    }

    fn link(&self, sandbox: &Sandbox, values: &[Value]) -> Result<()> {
        let value = |item: Item| match item {
            Item::Nil => Value::Nil,
            Item::Boolean(inner) => Value::Boolean(inner),
            Item::Integer(inner) => Value::Integer(inner),
            Item::Number(inner) => Value::Number(inner),
            Item::Builtin(index) => Value::Function(sandbox.builtins[index].clone()),
            Item::Object(index) => values[index].clone(),
        };
        let set = sandbox.debug_function("setupvalue")?;
        let join = sandbox.debug_function("upvaluejoin")?;
        for (object, inner) in self.objects.iter().zip(values) {
            match (object, inner) {
                (Object::Table { entries, metatable }, Value::Table(table)) => {
                    for &(key, item) in entries {
                        table.raw_set(value(key), value(item))?;
                    }
                    table.set_metatable(value(*metatable).as_table().cloned())?;
                }
                (Object::Closure { upvalues, .. }, _) => {
                    for (number, upvalue) in (1..).zip(upvalues) {
                        match *upvalue {
                            Upvalue::Own(item) => set.call::<()>((inner, number, value(item)))?,
                            Upvalue::Shared(owner, theirs) => {
                                join.call::<()>((inner, number, &values[owner], theirs))?;
                            }
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
