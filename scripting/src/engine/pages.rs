//! Keeps room in the engine's pages of small blocks.

use std::ffi::c_void;

use rquickjs::{Ctx, qjs};

use super::runtime;

/// The engine has a kind of page for each multiple of this.
const GRAIN_BYTES: usize = 8;

/// About as many blocks of one size as a call has at once.
const ROOM_BLOCKS: usize = 16;

/// One block of each of the smallest sizes, with room beside it. The engine frees a page with its last block, so a
/// script whose pages happened to be full would set one up and free it again for each `for…of` or `ob.setBone`.
pub(crate) struct KeptPages {
    runtime: *mut qjs::JSRuntime,
    blocks: [*mut c_void; 12],
}

impl KeptPages {
    /// It must be dropped before the engine, as what the engine keeps for its host is.
    pub(crate) fn new(ctx: &Ctx<'_>) -> Self {
        let runtime = runtime(ctx);
        // SAFETY: the runtime is locked, and each block is null or came from it.
        let blocks = std::array::from_fn(|size| unsafe {
            let take = |_| qjs::js_malloc_rt(runtime, ((size + 1) * GRAIN_BYTES) as _);
            let [room @ .., last]: [_; ROOM_BLOCKS] = std::array::from_fn(take);
            room.into_iter().for_each(|block| qjs::js_free_rt(runtime, block));
            last
        });
        Self { runtime, blocks }
    }
}

impl Drop for KeptPages {
    fn drop(&mut self) {
        for block in self.blocks {
            // SAFETY: the runtime is alive, and the block is null or came from it.
            unsafe { qjs::js_free_rt(self.runtime, block) }
        }
    }
}
