//! The JSON and Lua examples are given to the program.

use serde_json::Value;

use super::{blocks, files_under};
use crate::{
    behaviors::{with_hero, write_script},
    support::{Folder, LIBRARY, repository, shapes::resized},
};

#[test]
fn every_json_block_is_a_library_that_exports_or_events_that_the_program_prints() {
    let sources = files_under(&repository("crates/cli")).into_iter();
    let program: String = sources.map(|file| std::fs::read_to_string(file).unwrap()).collect();
    let mut libraries = 0;
    for block in blocks("json") {
        let values = serde_json::Deserializer::from_str(&block.text).into_iter::<Value>();
        for value in
            values.map(|parsed| parsed.unwrap_or_else(|why| panic!("{}: {why}", block.place)))
        {
            if let Some(event) = value["event"].as_str() {
                for word in value.as_object().unwrap().keys().map(String::as_str).chain([event]) {
                    assert!(program.contains(&format!("{word:?}")), "{}: {word}", block.place);
                }
            } else if block.needs.is_none() {
                let folder = Folder::empty();
                folder.write(LIBRARY, &block.text);
                folder.write("hands/glove.glb", resized("hand-right", 1.0));
                folder.ok("export LIB --format pack -o out.gripack");
                libraries += 1;
            }
        }
    }
    assert!(libraries > 0);
}

#[test]
fn every_lua_block_loads_as_a_behaviours_script() {
    let folder = with_hero(2.0);
    for block in blocks("lua") {
        write_script(&folder, &block.text);
        folder.ok("check LIB");
    }
    write_script(&folder, "function unfinished(");
    assert_eq!(folder.run("check LIB").code, Some(1));
}
