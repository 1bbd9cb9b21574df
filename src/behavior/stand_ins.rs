//! Lets a test put other facts in the place of a type's own, on its own thread.

use std::cell::RefCell;

use foldhash::HashMap;

use super::Behavior;

thread_local! {
    static STAND_INS: RefCell<HashMap<String, &'static Behavior>> = RefCell::default();
}

pub fn set(kind: &str, schema: String, overlay: &str) {
    let overlay = serde_json::from_str(overlay).expect("the build reads every row");
    let behavior = Box::leak(Box::new(Behavior::new(kind, schema.leak(), overlay)));
    STAND_INS.with_borrow_mut(|all| all.insert(kind.to_owned(), behavior));
}

pub(super) fn get(kind: &str) -> Option<&'static Behavior> {
    STAND_INS.with_borrow(|all| all.get(kind).copied())
}
