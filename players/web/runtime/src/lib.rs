//! Ossein for JavaScript. `../src/core/runtime.ts` is the other half.
//!
//! What a frame needs has an export of its own. All else goes through [`call`], by name.

mod arguments;
mod documents;
mod frame;
mod notices;
mod players;
#[cfg(feature = "scripts")]
mod quickjs;
mod reply;
mod shelf;
#[cfg(feature = "tools")]
mod tools;

use std::cell::RefCell;

use ossein::{Document, Placement, Transform};

use frame::Frame;
use players::Seat;
use reply::Reply;
use shelf::Shelf;

#[global_allocator]
static HEAP: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Without them, the calls that need one are refused before they can link anything in.
const HAS_MACHINES: bool = !cfg!(feature = "only-exports");

/// Only an export needs other files in order to load.
const HAS_SPINE: bool = cfg!(feature = "spine");

/// Why a call failed, for people.
struct Refusal(String);

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

#[derive(Default)]
struct Host {
    documents: Shelf<Document>,
    players: Shelf<Seat>,
    frame: Frame,
}

thread_local! {
    static HOST: RefCell<Host> = RefCell::default();
}

/// Carries out the call that the first argument names, on a document or a player. If it fails, it replies with why.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
extern "C" fn call(handle: usize) -> bool {
    let name = arguments::text();
    let result = HOST.with_borrow_mut(|host| {
        match name.as_str() {
            "load" => documents::load(&mut host.documents),
            "unload" => host.documents.remove(handle),
            "start" => host.players.add(Seat::start(host.documents.get(handle)?)?).send(),
            "drop" => host.players.remove(handle),
            #[cfg(feature = "tools")]
            "check" | "trace" | "rehearse" | "run" | "heard" => tools::call(host, handle, &name)?,
            _ => host.players.get(handle)?.call(&name)?,
        }
        Ok(())
    });
    result.map_err(|Refusal(message)| message.send()).is_ok()
}

/// Plays a frame, and replies with each of its notices. Returns the seconds for which it is asleep, or NaN.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
extern "C" fn advance(player: usize, seconds: f64) -> f64 {
    let asleep_for = HOST.with_borrow_mut(|host| {
        let player = host.players.get(player).ok()?.player_mut();
        player.advance(seconds);
        player.notices().for_each(|notice| notice.send());
        player.asleep_for()
    });
    asleep_for.unwrap_or(f64::NAN)
}

/// Draws a player with y down and its origin at (`x`, `y`). Returns [the frame's table](Frame), and replies with texts.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
extern "C" fn draw(player: usize, zoom: f64, x: f64, y: f64) -> *const usize {
    let placement = Placement::new(Transform::from_array([zoom, 0.0, 0.0, -zoom, x, y]));
    HOST.with_borrow_mut(|host| host.frame.draw(host.players.get(player).ok().map(|seat| seat.player()), placement))
}

/// The `%` of floats. JavaScript's is exact too, and is there already.
// SAFETY: it takes the place of the C library's, and has its type.
#[unsafe(no_mangle)]
extern "C" fn fmod(dividend: f64, divisor: f64) -> f64 {
    // SAFETY: `players/web/src/core` defines it with the same types.
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn float_remainder(dividend: f64, divisor: f64) -> f64;
    }
    float_remainder(dividend, divisor)
}
