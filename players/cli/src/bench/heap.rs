//! The command's allocator: the system's, with a count of bytes for each thread, so that threads share nothing.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

// It wraps, because a thread may free what another allocated. Only differences mean anything.
thread_local!(static HELD_BYTES: Cell<usize> = const { Cell::new(0) });

/// What `make` returns, and the bytes that it holds: its own, and those that were allocated and not freed.
pub(super) fn weigh<T, E>(make: impl FnOnce() -> Result<T, E>) -> Result<(T, usize), E> {
    let before = HELD_BYTES.get();
    let made = make()?;
    Ok((made, HELD_BYTES.get().wrapping_sub(before).wrapping_add(size_of::<T>())))
}

fn count(allocated: usize, freed: usize) {
    HELD_BYTES.set(HELD_BYTES.get().wrapping_add(allocated).wrapping_sub(freed));
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system's allocator does all the work, and counting neither allocates nor panics.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(new_size, layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { System.realloc(block, layout, new_size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(0, layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_still_held_is_weighed() {
        let make = || {
            drop(std::hint::black_box(vec![1_u8; 5000]));
            let mut grown = vec![0_u8; 100];
            grown.reserve_exact(900);
            Ok::<_, ()>(grown)
        };
        assert_eq!(weigh(make).unwrap().1, 1000 + size_of::<Vec<u8>>());
    }
}
