//! An array that is worked out when it is first asked for, so that an instrument that nobody reads costs nothing.

use std::cell::{Cell, Ref, RefCell};

#[derive(Default)]
pub(crate) struct Cached<Item> {
    items: RefCell<Vec<Item>>,
    is_current: Cell<bool>,
}

impl<Item> Cached<Item> {
    pub fn outdate(&mut self) {
        self.is_current.set(false);
    }

    /// `fill` is given an empty array, which keeps its memory.
    pub fn get(&self, fill: impl FnOnce(&mut Vec<Item>)) -> Ref<'_, Vec<Item>> {
        // The plain borrows would link the formatting of their panics.
        if !self.is_current.replace(true) {
            let items = &mut self.items.try_borrow_mut().ok().unwrap();
            items.clear();
            fill(items);
        }
        self.items.try_borrow().ok().unwrap()
    }
}
