//! The functions that a script defines.

use std::sync::Arc;

use gripwright_behavior::internal::{Script, functions};

/// The last script whose functions were listed, and those.
#[derive(Default)]
pub struct ScriptFunctions(Option<(Arc<str>, Option<Vec<String>>)>);

impl ScriptFunctions {
    pub fn of(&mut self, text: Arc<str>) -> Option<Vec<String>> {
        self.0.take_if(|known| !Arc::ptr_eq(&known.0, &text));
        let list =
            || (text.clone(), functions(&Script { file: String::new(), text: text.clone() }).ok());
        self.0.get_or_insert_with(list).1.clone()
    }
}
