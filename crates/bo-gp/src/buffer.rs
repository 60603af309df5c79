//! Scratch memory that is used again. A fit asks for the same megabytes at every evaluation, and the system takes longer
//! to hand out fresh pages than the arithmetic takes to fill them.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

/// The most buffers that a thread keeps, and the longest: 32 MB in all.
const MOST_KEPT: usize = 128;
const LONGEST_KEPT: usize = 1 << 15;

thread_local! {
    static SPARE: RefCell<Vec<Vec<f64>>> = const { RefCell::new(Vec::new()) };
}

/// Numbers that hold anything at first, and must be written before they are read.
pub(crate) struct Buffer(Vec<f64>);

impl Buffer {
    pub fn new(len: usize) -> Self {
        let mut values = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        values.resize(len, 0.0);
        Self(values)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| {
            if spare.len() < MOST_KEPT && self.0.capacity() <= LONGEST_KEPT {
                spare.push(std::mem::take(&mut self.0));
            }
        });
    }
}

impl Deref for Buffer {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.0
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.0
    }
}
