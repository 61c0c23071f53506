//! One WebAssembly function as a C# method.
//!
//! The operand stack holds expressions. All are stored in variables before any statement, so they are
//! worked out in WebAssembly's order.

use std::collections::BTreeSet;

use wasmparser::{BlockType, FuncType, FunctionBody, MemArg, Operator, ValType};

use super::{
    csharp::Module,
    operators::{load, numeric, store},
};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The longest expression, in bytes, that is not stored first.
const LONGEST: usize = 400;

fn type_name(kind: ValType) -> Result<&'static str> {
    Ok(match kind {
        ValType::I32 => "int",
        ValType::I64 => "long",
        ValType::F32 => "float",
        ValType::F64 => "double",
        other => return Err(format!("the type {other}").into()),
    })
}

pub fn result_type(kind: &FuncType) -> Result<&'static str> {
    match kind.results() {
        [] => Ok("void"),
        [one] => type_name(*one),
        _ => Err("several results".into()),
    }
}

pub fn parameters(kinds: &[ValType]) -> Result<String> {
    let named =
        kinds.iter().enumerate().map(|(index, &kind)| Ok(format!("{} v{index}", type_name(kind)?)));
    Ok(named.collect::<Result<Vec<_>>>()?.join(","))
}

struct Operand {
    kind: &'static str,
    text: String,
    is_constant: bool,
}

struct Block {
    label: usize,
    is_loop: bool,
    height: usize,
    result: Option<&'static str>,
}

#[derive(Default)]
struct Method {
    code: String,
    stack: Vec<Operand>,
    blocks: Vec<Block>,
    /// The type and the name of each variable that stands for a place of the stack.
    slots: BTreeSet<(&'static str, String)>,
    targets: BTreeSet<usize>,
    labels: usize,
}

impl Method {
    fn slot(&mut self, kind: &'static str, height: usize) -> String {
        let name = format!("{}{height}", &kind[..1]);
        self.slots.insert((kind, name.clone()));
        name
    }

    fn push(&mut self, kind: &'static str, text: String) {
        let is_long = text.len() > LONGEST;
        self.stack.push(Operand { kind, text, is_constant: false });
        if is_long {
            self.store_stack();
        }
    }

    fn pop(&mut self) -> Result<String> {
        Ok(self.stack.pop().ok_or("an empty stack")?.text)
    }

    /// C# would work out an expression of constants itself, and refuse one that overflows or divides by zero.
    fn operands(&mut self, count: usize) -> Result<Vec<String>> {
        let first = self.stack.len().checked_sub(count).ok_or("an empty stack")?;
        if self.stack[first..].iter().all(|operand| operand.is_constant) {
            self.stack[first..].iter_mut().for_each(|operand| operand.is_constant = false);
            self.store_stack();
        }
        Ok(self.stack.drain(first..).map(|operand| operand.text).collect())
    }

    fn store_stack(&mut self) {
        // An expression reads only the slots from its own place up, so they are stored from the bottom.
        for place in 0..self.stack.len() {
            let Operand { kind, is_constant: false, .. } = self.stack[place] else { continue };
            let name = self.slot(kind, place);
            let text = std::mem::replace(&mut self.stack[place].text, name.clone());
            if text != name {
                self.code += &format!("{name}={text};\n");
            }
        }
    }

    fn statement(&mut self, text: &str) {
        self.store_stack();
        self.code += text;
        self.code.push('\n');
    }

    /// The stack must have been stored.
    fn jump(&mut self, depth: u32) -> Result<String> {
        let block =
            self.blocks.iter().rev().nth(depth as usize).ok_or("a jump out of the function")?;
        let Block { label, height, .. } = *block;
        let result = block.result.filter(|_| !block.is_loop);
        self.targets.insert(label);
        let Some(kind) = result else { return Ok(format!("goto L{label};")) };
        let slot = self.slot(kind, height);
        Ok(format!("{{{slot}={};goto L{label};}}", self.stack.last().ok_or("an empty stack")?.text))
    }

    fn open(&mut self, kind: BlockType, is_loop: bool) -> Result<()> {
        let result = match kind {
            BlockType::Empty => None,
            BlockType::Type(kind) => Some(type_name(kind)?),
            BlockType::FuncType(_) => return Err("a block with parameters".into()),
        };
        self.labels += 1;
        self.store_stack();
        self.blocks.push(Block { label: self.labels, is_loop, height: self.stack.len(), result });
        if is_loop {
            self.code += &format!("L{}:;\n", self.labels);
        }
        Ok(())
    }

    fn close(&mut self, is_reached: bool) -> Result<()> {
        let Block { label, is_loop, height, result } =
            self.blocks.pop().ok_or("an end with no block")?;
        let slot = result.map(|kind| (kind, self.slot(kind, height)));
        if let Some((_, slot)) = slot.as_ref().filter(|_| is_reached) {
            let value = self.pop()?;
            self.code += &format!("{slot}={value};\n");
        }
        self.stack.truncate(height);
        if !is_loop && self.targets.contains(&label) {
            self.code += &format!("L{label}:;\n");
        }
        self.stack.extend(slot.map(|(kind, text)| Operand { kind, text, is_constant: false }));
        Ok(())
    }

    /// The callee may have made the memory grow, and so move.
    fn call(&mut self, name: &str, kind: &FuncType, further: usize) -> Result<()> {
        let first =
            self.stack.len().checked_sub(kind.params().len() + further).ok_or("an empty stack")?;
        let arguments: Vec<_> = self.stack.drain(first..).map(|operand| operand.text).collect();
        let call = format!("{name}({})", arguments.join(","));
        self.store_stack();
        if let [result] = kind.results() {
            self.push(type_name(*result)?, call);
            self.statement("m=Memory;");
        } else {
            self.statement(&format!("{call};m=Memory;"));
        }
        Ok(())
    }

    fn constant(&mut self, kind: &'static str, text: String) {
        self.stack.push(Operand { kind, text, is_constant: true });
    }
}

fn address(kind: &str, base: &str, MemArg { offset, .. }: MemArg) -> String {
    match offset {
        0 => format!("*({kind}*)(m+(uint){base})"),
        _ => format!("*({kind}*)(m+(uint){base}+{offset})"),
    }
}

/// Notes the types that it calls through the table in `indirect`.
pub fn translate(
    module: &Module,
    index: usize,
    body: &FunctionBody,
    indirect: &mut BTreeSet<u32>,
) -> Result<String> {
    let type_of = |function: usize| &module.types[module.functions[function] as usize];
    let own = type_of(index);
    let mut locals =
        own.params().iter().map(|&kind| type_name(kind)).collect::<Result<Vec<_>>>()?;
    for group in body.get_locals_reader()? {
        let (count, kind) = group?;
        locals.extend(std::iter::repeat_n(type_name(kind)?, count as usize));
    }
    let mut method = Method::default();
    method.open(
        own.results().first().map_or(BlockType::Empty, |&kind| BlockType::Type(kind)),
        false,
    )?;
    // One more than the blocks that have been opened in code that cannot be reached.
    let mut unreached = 0;
    for operator in body.get_operators_reader()? {
        let operator = operator?;
        if unreached > 0 {
            match operator {
                Operator::Block { .. } | Operator::Loop { .. } => unreached += 1,
                Operator::End => unreached -= 1,
                _ => {}
            }
            if unreached == 0 {
                method.close(false)?;
            }
            continue;
        }
        unreached = usize::from(matches!(
            operator,
            Operator::Unreachable
                | Operator::Br { .. }
                | Operator::BrTable { .. }
                | Operator::Return
        ));
        match operator {
            Operator::Nop => {}
            Operator::Unreachable => method.statement("throw Trap();"),
            Operator::Block { blockty } => method.open(blockty, false)?,
            Operator::Loop { blockty } => method.open(blockty, true)?,
            Operator::End => method.close(true)?,
            Operator::Br { .. } | Operator::Return => {
                method.store_stack();
                let depth = if let Operator::Br { relative_depth } = operator {
                    relative_depth
                } else {
                    method.blocks.len() as u32 - 1
                };
                let jump = method.jump(depth)?;
                method.statement(&jump);
            }
            Operator::BrIf { relative_depth } => {
                let condition = condition(&method.pop()?);
                method.store_stack();
                let jump = method.jump(relative_depth)?;
                method.statement(&format!("if({condition}){jump}"));
            }
            Operator::BrTable { targets } => {
                let mut text = format!("switch({}){{", method.operands(1)?[0]);
                method.store_stack();
                for (case, depth) in targets.targets().enumerate() {
                    text += &format!("case {case}:{}", method.jump(depth?)?);
                }
                text += &format!("default:{}}}", method.jump(targets.default())?);
                method.statement(&text);
            }
            Operator::Call { function_index } => {
                method.call(&format!("F{function_index}"), type_of(function_index as usize), 0)?
            }
            Operator::CallIndirect { type_index, .. } => {
                indirect.insert(type_index);
                method.call(&format!("T{type_index}"), &module.types[type_index as usize], 1)?;
            }
            Operator::Drop => _ = method.pop()?,
            Operator::Select => {
                let kind = method.stack.iter().rev().nth(1).ok_or("an empty stack")?.kind;
                let operands = method.operands(3)?;
                method.push(
                    kind,
                    format!("({}?{}:{})", condition(&operands[2]), operands[0], operands[1]),
                );
            }
            Operator::LocalGet { local_index } => {
                method.push(locals[local_index as usize], format!("v{local_index}"))
            }
            Operator::LocalSet { local_index } | Operator::LocalTee { local_index } => {
                let value = method.pop()?;
                method.statement(&format!("v{local_index}={value};"));
                if matches!(operator, Operator::LocalTee { .. }) {
                    method.push(locals[local_index as usize], format!("v{local_index}"));
                }
            }
            Operator::GlobalGet { global_index } => method.push("int", format!("g{global_index}")),
            Operator::GlobalSet { global_index } => {
                let value = method.pop()?;
                method.statement(&format!("g{global_index}={value};"));
            }
            Operator::MemorySize { .. } => method.push("int", "pages".into()),
            Operator::MemoryGrow { .. } => {
                method.call("Grow", &FuncType::new([ValType::I32], [ValType::I32]), 0)?
            }
            Operator::MemoryCopy { .. } | Operator::MemoryFill { .. } => {
                let name =
                    if matches!(operator, Operator::MemoryCopy { .. }) { "Copy" } else { "Fill" };
                let operands = method.operands(3)?.join(",");
                method.statement(&format!("{name}({operands});"));
            }
            Operator::I32Const { value } => method.constant("int", format!("({value})")),
            Operator::I64Const { value } => method.constant("long", format!("({value}L)")),
            Operator::F32Const { value } => match f32::from_bits(value.bits()) {
                number if number.is_normal() || value.bits() == 0 => {
                    method.constant("float", format!("({number:e}f)"))
                }
                _ => method.push("float", format!("Real({})", value.bits() as i32)),
            },
            Operator::F64Const { value } => {
                method.push("double", format!("Real({}L)", value.bits() as i64))
            }
            other => {
                if let Some((kind, stored, place)) = load(&other) {
                    let base = method.pop()?;
                    method.push(kind, format!("(({kind}){})", address(stored, &base, place)));
                } else if let Some((stored, place)) = store(&other) {
                    let value = method.pop()?;
                    let base = method.pop()?;
                    method.statement(&format!(
                        "{}=({stored})({value});",
                        address(stored, &base, place)
                    ));
                } else {
                    let (kind, form) =
                        numeric(&other).ok_or_else(|| format!("the instruction {other:?}"))?;
                    let operands = method.operands(1 + usize::from(form.contains('#')))?;
                    // An operand that is written twice is worked out twice, which changes nothing.
                    let text: String = form
                        .chars()
                        .map(|letter| match letter {
                            '@' => operands[0].clone(),
                            '#' => operands[1].clone(),
                            _ => letter.into(),
                        })
                        .collect();
                    method.push(kind, format!("({text})"));
                }
            }
        }
    }
    let variables = locals
        .iter()
        .enumerate()
        .skip(own.params().len())
        .map(|(index, kind)| format!("{kind} v{index}=0;"));
    let variables: String = variables
        .chain(method.slots.iter().map(|(kind, name)| format!("{kind} {name}=0;")))
        .collect();
    let result = method.stack.last().map_or("", |operand| &operand.text);
    Ok(format!(
        "{} F{index}({}){{unchecked{{byte* m=Memory;{variables}\n{}return {result};}}}}\n",
        result_type(own)?,
        parameters(own.params())?,
        method.code
    ))
}

/// A comparison need not become a number and be compared again.
fn condition(operand: &str) -> String {
    match operand.strip_suffix("?1:0)") {
        Some(comparison) => format!("{comparison})"),
        None => format!("{operand}!=0"),
    }
}
