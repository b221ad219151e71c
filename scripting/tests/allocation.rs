//! A warm call leaves Rust's allocator alone.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

mod support;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use ossein_core::Event;
use ossein_state_machine::{Call, PointerKind, PointerSample};
use support::Script;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const BUSY_SCRIPT: &str = r"
    function onUpdate(dt) {
        ob.setBone('arm', { x: ob.bone('arm').worldX + dt, y: Math.hypot(Math.sin(ob.time()), Math.random()) });
        ob.slot('arm', { color: '#ff0000', attachment: 'hat' });
        ob.setInput('title', ob.input('title') + '😀\ud800');
        ob.setInput('speed', [Date.now()]);
        ob.emit('step', { int: '1', string: dt });
        ob.log('at', ob.pointer(), 1.5);
        try { ob.fire('nope') } catch { ob.fire('jump') }
        [1, 2].map(String).concat('3').join().replace(/,/g, '');
    }
    const onEvent = (event) => ob.emit(event.name, event), onPointer = ob.log, press = () => ob.log();";

#[test]
fn a_warm_call_does_not_allocate() {
    let mut script = Script::new(BUSY_SCRIPT);
    script.world.is_deaf = true;
    let event = Event::default();
    let sample = PointerSample { kind: PointerKind::Move, position: [1.0, 2.0] };
    let calls = [Call::Start, Call::Update(0.25), Call::Pointer(sample), Call::Event(&event), Call::Named("press")];
    let mut allocations_in = |frames| {
        let before = ALLOCATIONS.get();
        for call in std::iter::repeat_n(calls, frames).flatten() {
            script.call(call);
        }
        ALLOCATIONS.get() - before
    };
    assert_ne!(allocations_in(1), 0);
    assert_eq!(allocations_in(1000), 0);
}
