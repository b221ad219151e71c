//! Stepping a player, and reading what it shows and says.

use ossein::audio::{AudioCommand, Play};
use ossein::draw::Vertex;
use ossein::{DrawBuffer, Notice, Placement, Player};

/// Advances by equal steps.
pub fn steps(player: &mut Player, count: usize, seconds: f64) {
    (0..count).for_each(|_| player.advance(seconds));
}

/// A bone's world transform, as `[a, b, c, d, x, y]`.
pub fn world(player: &Player, bone: &str) -> [f64; 6] {
    player.bone(bone).unwrap().world().to_array()
}

/// A bone's world origin.
pub fn position(player: &Player, bone: &str) -> [f64; 2] {
    player.bone(bone).unwrap().world().position()
}

/// The local x of `root`, which most test animations key.
pub fn local_x(player: &Player) -> f64 {
    player.bone("root").unwrap().local().x
}

/// The state of each layer, with `-` for none.
pub fn states(player: &Player) -> Vec<&str> {
    player.states().map(|each| each.state.unwrap_or("-")).collect()
}

/// What a player shows, in skeleton space.
pub fn drawn(player: &Player) -> DrawBuffer {
    let mut buffer = DrawBuffer::new();
    player.draw_into(&mut buffer, Placement::IDENTITY);
    buffer
}

/// The x and y of each vertex in turn.
pub fn positions(vertices: &[Vertex]) -> Vec<f64> {
    vertices.iter().flat_map(|vertex| vertex.position).map(f64::from).collect()
}

/// Takes all the notices, and returns as lines of text those that start with one of these words.
pub fn heard(player: &mut Player, kinds: &[&str]) -> Vec<String> {
    let lines = player.notices().map(describe);
    lines.filter(|line| kinds.iter().any(|kind| line.starts_with(kind))).collect()
}

fn describe(notice: Notice) -> String {
    match notice {
        Notice::Event(event) => format!("event {}", event.name()),
        Notice::StateChanged { from, to, .. } => format!("state {} > {to}", from.as_deref().unwrap_or("-")),
        Notice::InputChanged { name, value, .. } => format!("input {name} = {value}"),
        Notice::AnimationStarted { animation, .. } => format!("start {animation}"),
        Notice::AnimationCompleted { animation, .. } => format!("complete {animation}"),
        Notice::Log { message, .. } => format!("log {message}"),
        Notice::ScriptError(error) => format!("error {error}"),
        Notice::Audio(AudioCommand::Play(Play { voice, sound, source, .. })) => {
            format!("audio play {} as {} from {source}", sound.name, voice.number())
        }
        Notice::Audio(AudioCommand::Stop { voice, fade, .. }) => format!("audio stop {} over {fade}", voice.number()),
        Notice::Audio(AudioCommand::Fade { voice, volume, duration, .. }) => {
            format!("audio fade {} to {volume} over {duration}", voice.number())
        }
        Notice::Audio(AudioCommand::Mix { bus, muted, .. }) => {
            format!("audio {} {}", if muted { "mute" } else { "unmute" }, bus.as_deref().unwrap_or("master"))
        }
        other => format!("{other:?}"),
    }
}

/// Compares numbers to within 10⁻⁵, which covers the rounding of a 32-bit vertex below 100.
#[track_caller]
pub fn assert_near(found: impl AsRef<[f64]>, expected: impl IntoIterator<Item: Into<f64>>) {
    assert_within(1e-5, found, expected);
}

/// Compares numbers to within a tolerance.
#[track_caller]
pub fn assert_within(tolerance: f64, found: impl AsRef<[f64]>, expected: impl IntoIterator<Item: Into<f64>>) {
    let (found, expected) = (found.as_ref(), Vec::from_iter(expected.into_iter().map(Into::into)));
    let are_close = found.iter().zip(&expected).all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(are_close && found.len() == expected.len(), "found {found:?}, expected {expected:?}");
}
