mod by_name;

pub use by_name::LimitError;

use std::time::Duration;

/// How far a document, a step or a script may go.
///
/// ```
/// # use ossein_core::Limits;
/// let mut limits = Limits::default();
/// limits.script_heap_bytes = 2 << 20;
/// limits.script_clock = None; // Only the counted budget stops a script, so every run gives the same result.
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The largest file that is read: a document, a rig, an atlas or an asset. 256 MiB.
    pub file_bytes: usize,
    /// How many lists and objects a value may lie in. Each takes a little of the loading thread's stack. 127.
    pub nesting: usize,
    /// The most values in one file, such as numbers and strings. 16,777,216.
    pub values: usize,
    /// The most objects in one file, such as bones, keys and the lines of an atlas. 2,097,152.
    pub objects: usize,
    /// The most memory for what a file does not spell out, such as linked meshes and shared strings. 256 MiB.
    pub expanded_bytes: usize,
    /// The most steps for triangulating a file's shapes, masks and 2D blends. Each takes the square of its corners.
    /// 134,217,728.
    pub triangulation_work: usize,
    /// The most steps that a document could ask of one frame. A step is about one vertex, bone or timeline. 33,554,432.
    pub frame_work: usize,
    /// The longest text that a slot shows, with its template filled in. The rest is cut off. 64 KiB.
    pub text_bytes: usize,
    /// The most pixels along one side of an image. 16,384, which is the most that GPUs commonly take.
    pub image_side: u32,
    /// The most that a document's images and fonts take once they are decoded. 512 MiB.
    pub picture_bytes: usize,
    /// The same for its sounds, at four bytes a sample. 512 MiB, or about 23 minutes of stereo at 48 kHz.
    pub sound_bytes: usize,
    /// The most particles alive in one emitter, whatever the document asks for. 16,383, which is as many as are drawn.
    pub particles_per_emitter: usize,
    /// The most particles alive in one player. If its emitters ask for more, the largest get less. 131,072.
    pub particles_per_player: usize,
    /// The longest step. A longer one counts as this long. One hour.
    pub step_seconds: f64,
    /// The most notices that wait to be read. Beyond it some are [dropped](crate::Notice::Dropped). 1,024.
    ///
    /// In one long step a loop fires about a quarter as many keys, and never much over 4,096.
    pub queued_notices: usize,
    /// The budget of one call to a script, in steps. A step is about one token of code, run once. 2 million.
    pub script_call_steps: u64,
    /// The budget for compiling a script and running its top-level code, in steps. 2 million.
    pub script_load_steps: u64,
    /// The budget of all a player's scripts in one frame, in steps. A call may use half of what is left. 5 million.
    pub script_frame_steps: u64,
    /// The most events that a player's scripts raise in one frame. More are dropped. 256.
    pub script_frame_events: usize,
    /// The most lines that a player's scripts log in one frame. More are dropped. 256.
    pub script_frame_log_lines: usize,
    /// The most script instances alive in one player. 64.
    pub script_instances: usize,
    /// The longest code of one script. 256 KiB.
    pub script_source_bytes: usize,
    /// The longest string in a script, in UTF-16 units. 32,768.
    pub script_string_characters: usize,
    /// The longest text that a script passes to `ob`. A longer log line or error is cut. 16 KiB.
    pub script_text_bytes: usize,
    /// The most JSON that a script's `onSave` returns. 64 KiB.
    pub script_saved_bytes: usize,
    /// The heap of one script instance. 8 MiB.
    pub script_heap_bytes: usize,
    /// How much of the calling thread's stack a script may use. It gets less if the thread has less left. 512 KiB;
    /// 64 KiB on WebAssembly.
    pub script_stack_bytes: usize,
    /// A monotonic clock, for a backstop behind the counted budgets; `None` turns the backstop off. The system's,
    /// except on WebAssembly.
    pub script_clock: Option<fn() -> Duration>,
    /// The backstop for one call to a script. 16 ms.
    pub script_call_time: Duration,
    /// The backstop for running a script's top-level code. 50 ms.
    pub script_load_time: Duration,
    /// The backstop for all a player's scripts in one frame. No call begins after it. 32 ms.
    pub script_frame_time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        let is_wasm = cfg!(target_family = "wasm");
        Self {
            file_bytes: 256 << 20,
            nesting: 127,
            values: 1 << 24,
            objects: 1 << 21,
            expanded_bytes: 256 << 20,
            triangulation_work: 1 << 27,
            frame_work: 1 << 25,
            text_bytes: 64 << 10,
            image_side: 16_384,
            picture_bytes: 512 << 20,
            sound_bytes: 512 << 20,
            particles_per_emitter: ossein_particles::MAX_QUADS,
            particles_per_player: 1 << 17,
            step_seconds: 3600.0,
            queued_notices: 1024,
            script_call_steps: 2_000_000,
            script_load_steps: 2_000_000,
            script_frame_steps: 5_000_000,
            script_frame_events: 256,
            script_frame_log_lines: 256,
            script_instances: 64,
            script_source_bytes: 256 << 10,
            script_string_characters: 1 << 15,
            script_text_bytes: 16 << 10,
            script_saved_bytes: 64 << 10,
            script_heap_bytes: 8 << 20,
            script_stack_bytes: if is_wasm { 64 << 10 } else { 512 << 10 },
            script_clock: if is_wasm { None } else { Some(system_clock) },
            script_call_time: Duration::from_millis(16),
            script_load_time: Duration::from_millis(50),
            script_frame_time: Duration::from_millis(32),
        }
    }
}

fn system_clock() -> Duration {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}
