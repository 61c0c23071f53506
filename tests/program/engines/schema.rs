//! The JSON export in a JSON Schema validator.

use std::process::Command;

use serde_json::Value;

use crate::{
    export_features::with_every_feature,
    support::{Ran, read_json, shapes::resized},
};

const VALIDATE: &str = "\
import json, sys, jsonschema
schema, document = (json.load(open(name, 'rb')) for name in ['gripwright-pack.schema.json', sys.argv[1]])
jsonschema.Draft202012Validator.check_schema(schema)
jsonschema.Draft202012Validator(schema).validate(document)
";

fn keys(value: &Value, found: &mut std::collections::BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| keys(item, found)),
        Value::Object(members) => members.iter().for_each(|(key, member)| {
            found.insert(key.clone());
            // A node's layers are keyed by the author's own names.
            if !(key == "layers" && member.is_object()) {
                keys(member, found);
            }
        }),
        _ => {}
    }
}

#[test]
#[ignore = "needs Python's jsonschema"]
fn the_schema_describes_every_json_export() {
    let folder = with_every_feature();
    folder.write("large.glb", resized("hand-right", 1.2));
    let validate = |file: &str| {
        let mut python = Command::new("/usr/bin/python3");
        Ran::of(python.args(["-c", VALIDATE, file]).current_dir(folder.path("")))
    };
    for options in ["--hand large.glb", "--webxr"] {
        folder.ok(&format!("export LIB --format json --with-schema {options} -o out.json"));
        let ran = validate("out.json");
        assert_eq!(ran.code, Some(0), "{}", &ran.stderr[..ran.stderr.len().min(3000)]);

        // The schema lets a later export add members, so it would pass over one that it has not heard of.
        let mut found = Default::default();
        let mut json = read_json(&folder.path("out.json"));
        keys(&json, &mut found);
        let schema = String::from_utf8(folder.read("gripwright-pack.schema.json")).unwrap();
        found.retain(|key| !schema.contains(&format!("\"{key}\"")));
        assert!(found.is_empty(), "the schema lacks {found:?}");

        json["props"][3]["grips"][0]["surfaces"]["left"]["form"] = "sphere".into();
        folder.write("wrong.json", json.to_string());
        assert!(validate("wrong.json").stderr.contains("ValidationError"));
    }
}
