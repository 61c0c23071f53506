//! The records of a binary FBX file.

use std::io::{self, Cursor};

use fbxcel::{
    low::FbxVersion,
    writer::v7400::binary::{Error, FbxFooter, Writer},
};

/// Autodesk's reader checks that a file's id, its time and its footer's id belong together. These do.
const FILE_ID: [u8; 16] = 0x28b3_2aeb_b624_ccc2_bfc8_b02a_a92b_fcf1_u128.to_be_bytes();
const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
const FOOTER_ID: [u8; 16] = 0xfabc_ab09_d0c8_d466_b176_fb83_1cf7_267e_u128.to_be_bytes();

#[derive(Clone)]
pub enum Value {
    Int(i32),
    Long(i64),
    Double(f64),
    Text(String),
    Bytes(&'static [u8]),
    Ints(Vec<i32>),
    Longs(Vec<i64>),
    Floats(Vec<f32>),
}

pub struct Record {
    pub name: &'static str,
    pub values: Vec<Value>,
    pub children: Vec<Record>,
}

pub fn text(text: &str) -> Value {
    Value::Text(text.into())
}

pub fn leaf(name: &'static str, values: impl Into<Vec<Value>>) -> Record {
    Record { name, values: values.into(), children: Vec::new() }
}

pub fn branch(name: &'static str, children: impl Into<Vec<Record>>) -> Record {
    Record { name, values: Vec::new(), children: children.into() }
}

/// `kind` is the type, its label and its flags.
pub fn property(name: &str, kind: [&str; 3], values: impl IntoIterator<Item = Value>) -> Record {
    leaf("P", [name].into_iter().chain(kind).map(text).chain(values).collect::<Vec<_>>())
}

/// `sections` are those after the header.
pub fn file(sections: Vec<Record>) -> io::Result<Vec<u8>> {
    let creator = || leaf("Creator", [text("Gripwright")]);
    let header = [
        branch(
            "FBXHeaderExtension",
            [
                leaf("FBXHeaderVersion", [Value::Int(1003)]),
                leaf("FBXVersion", [Value::Int(7400)]),
                creator(),
            ],
        ),
        leaf("FileId", [Value::Bytes(&FILE_ID)]),
        leaf("CreationTime", [text(CREATION_TIME)]),
        creator(),
    ];
    let written = || {
        let mut writer = Writer::new(Cursor::new(Vec::new()), FbxVersion::V7_4)?;
        header.iter().chain(&sections).try_for_each(|record| write(&mut writer, record))?;
        writer.finalize(&FbxFooter { unknown1: Some(&FOOTER_ID), ..FbxFooter::default() })
    };
    written().map(Cursor::into_inner).map_err(|cause| io::Error::other(cause.to_string()))
}

fn write(writer: &mut Writer<Cursor<Vec<u8>>>, record: &Record) -> Result<(), Error> {
    let mut values = writer.new_node(record.name)?;
    for value in &record.values {
        match value {
            Value::Int(number) => values.append_i32(*number),
            Value::Long(number) => values.append_i64(*number),
            Value::Double(number) => values.append_f64(*number),
            Value::Text(text) => values.append_string_direct(text),
            Value::Bytes(bytes) => values.append_binary_direct(bytes),
            Value::Ints(numbers) => values.append_arr_i32_from_iter(None, numbers.iter().copied()),
            Value::Longs(numbers) => values.append_arr_i64_from_iter(None, numbers.iter().copied()),
            Value::Floats(numbers) => {
                values.append_arr_f32_from_iter(None, numbers.iter().copied())
            }
        }?;
    }
    record.children.iter().try_for_each(|child| write(writer, child))?;
    writer.close_node()
}
