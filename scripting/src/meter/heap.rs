//! The engine's memory: its limit, and the price of taking it.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::rc::Rc;

use rquickjs::allocator::Allocator;

use super::{Limit, Meter, Payment, Stop};
use crate::prices::BYTES_IN_A_STEP;

/// The engine carves small objects out of blocks of up to this size. When it needs another depends on what earlier
/// calls left behind, so those are not charged one by one.
const PAGE_BYTES: usize = 4096;

/// How far a task may grow the heap for nothing. Growth is what brings on a collection of cycles.
const FREE_GROWTH_BYTES: usize = 32 << 10;

/// Room beyond the limit for pages, so that a script which is stopped can be unwound and told why.
const SPARE_BYTES: usize = 256 << 10;

pub(super) const LEAST_WIDEST_BLOCK: u32 = 16 << 10;

/// Before each block is its size.
const HEADER_BYTES: usize = 8;

impl Meter {
    /// Books a block's change of size, unless it is refused.
    fn resize(&self, old_bytes: usize, new_bytes: usize) -> Payment {
        let heap_bytes = (self.heap_bytes.get() - old_bytes).saturating_add(new_bytes);
        if new_bytes > old_bytes {
            let payment = self.pay_for_block(old_bytes, new_bytes, heap_bytes);
            let is_spare =
                new_bytes <= PAGE_BYTES && heap_bytes <= self.limits.script_heap_bytes.saturating_add(SPARE_BYTES);
            if payment.is_err() && !is_spare {
                return Err(Stop);
            }
            // Many small objects are slow to go through too, as the deleted entries of a `Map` are.
            let widest = u32::try_from(new_bytes.max(heap_bytes / 16)).ok().and_then(u32::checked_next_power_of_two);
            self.raise_prices([0, widest.unwrap_or(u32::MAX)]);
        }
        self.heap_bytes.set(heap_bytes);
        self.heap_base.update(|base| base.min(heap_bytes));
        Ok(())
    }

    fn pay_for_block(&self, old_bytes: usize, new_bytes: usize, heap_bytes: usize) -> Payment {
        // The engine cannot fail cleanly while it is being made.
        if self.task.get().is_none() {
            return Ok(());
        }
        if heap_bytes > self.limits.script_heap_bytes {
            return Err(self.stop(Limit::Heap));
        }
        let growth = heap_bytes.saturating_sub(self.heap_base.get() + FREE_GROWTH_BYTES);
        self.heap_base.update(|base| base + growth);
        match (old_bytes, new_bytes as u64 / BYTES_IN_A_STEP) {
            _ if new_bytes <= PAGE_BYTES => self.pay_flat(growth as u64 / BYTES_IN_A_STEP),
            (0, steps) => self.pay_flat(steps),
            // A block grows when a loop is filling it, and each turn of that loop may read a string.
            (_, steps) => self.pay(steps),
        }
    }
}

/// It goes straight to the system's allocator, so a host's own sees nothing of a script's comings and goings.
pub(crate) struct MeteredHeap(pub(crate) Rc<Meter>);

impl MeteredHeap {
    /// Gives a block a new size, by way of `allocate`, which gets the layout with the header.
    fn resize(&self, old_bytes: usize, new_bytes: usize, allocate: impl FnOnce(Layout) -> *mut u8) -> *mut u8 {
        let Some(layout) = layout(new_bytes).filter(|_| self.0.resize(old_bytes, new_bytes).is_ok()) else {
            self.0.collector.pause();
            return ptr::null_mut();
        };
        let start = allocate(layout);
        if start.is_null() {
            self.0.collector.pause();
            self.0.heap_bytes.update(|bytes| bytes - new_bytes + old_bytes);
            return start;
        }
        // SAFETY: the allocation is aligned for the header, and at least as long.
        unsafe {
            start.cast::<usize>().write(new_bytes);
            start.add(HEADER_BYTES)
        }
    }
}

fn layout(bytes: usize) -> Option<Layout> {
    Layout::from_size_align(bytes.checked_add(HEADER_BYTES)?, HEADER_BYTES).ok()
}

/// The start and the layout of the allocation that holds a block.
///
/// # Safety
///
/// `block` must be alive, and from [`MeteredHeap`].
unsafe fn allocation(block: *mut u8) -> (*mut u8, Layout) {
    // SAFETY: the header is before the block, and the layout was valid when it was allocated.
    unsafe {
        let start = block.sub(HEADER_BYTES);
        (start, Layout::from_size_align_unchecked(start.cast::<usize>().read() + HEADER_BYTES, HEADER_BYTES))
    }
}

// SAFETY: each block is null, or is aligned to 8 and has exactly the size that was asked for and that its header says.
unsafe impl Allocator for MeteredHeap {
    fn alloc(&mut self, bytes: usize) -> *mut u8 {
        // SAFETY: with its header, no layout is empty.
        self.resize(0, bytes, |layout| unsafe { System.alloc(layout) })
    }

    fn calloc(&mut self, count: usize, bytes: usize) -> *mut u8 {
        // SAFETY: with its header, no layout is empty.
        self.resize(0, count.saturating_mul(bytes), |layout| unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        // SAFETY: the caller gives up a block of ours.
        unsafe {
            _ = self.0.resize(Self::usable_size(block), 0);
            let (start, layout) = allocation(block);
            System.dealloc(start, layout);
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, bytes: usize) -> *mut u8 {
        if block.is_null() {
            return self.alloc(bytes);
        }
        // SAFETY: the caller passes a block of ours, and the new size is that of a valid layout.
        unsafe {
            let (start, old) = allocation(block);
            self.resize(Self::usable_size(block), bytes, |new| System.realloc(start, old, new.size()))
        }
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        // SAFETY: the caller passes a block of ours.
        unsafe { allocation(block) }.1.size() - HEADER_BYTES
    }
}
