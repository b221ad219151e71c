//! Playing animations without a state machine.

use ossein_core::model::AnimationId;

use super::recording::playing;
use crate::error::{find, finite};
use crate::handle::the_document;
use crate::{Error, PlayOptions, Player};

/// What one track is playing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track<'a> {
    /// The track's number.
    pub number: usize,
    /// The animation's name, or `None` while the track fades out.
    pub animation: Option<&'a str>,
    /// That name even if it is empty, as traces have it.
    #[doc(hidden)]
    pub written_animation: Option<&'a str>,
    /// The seconds that it has played, neither wrapped nor limited.
    pub time: f64,
    /// Whether it repeats.
    pub looping: bool,
    /// How fast its time passes.
    pub speed: f64,
    /// The weight with which it is laid over the lower tracks.
    pub alpha: f64,
}

pub(super) fn check_numbers(options: PlayOptions) -> Result<(), Error> {
    options.numbers().into_iter().try_for_each(|(what, number)| finite(what, number).map(drop))
}

/// # Animations on tracks
///
/// ```
/// use ossein::{Document, PlayOptions, Player};
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
///
/// let mut knight = Player::new(&Document::open("examples/knight.obone")?)?;
/// knight.play_with("attack", PlayOptions::new().looping(false))?;
/// knight.queue("walk", PlayOptions::new().fade(0.3))?;
/// (0..180).for_each(|_| knight.advance(1.0 / 60.0));
/// assert!(knight.tracks().map(|track| track.animation).eq([Some("walk")]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Player {
    /// Loops an animation on track 0, after the default fade. A running state machine is stopped.
    pub fn play(&mut self, animation: &str) -> Result<(), Error> {
        self.play_with(animation, PlayOptions::new())
    }

    /// Plays an animation now, and drops what was queued for its track. A running state machine is stopped.
    pub fn play_with(&mut self, animation: &str, options: PlayOptions) -> Result<(), Error> {
        let id = self.prepare(Some(animation), options)?;
        self.tracks.set(&self.document.model, id, options, &mut self.outlet);
        self.record(|_| format!("play {}", playing(animation, options)));
        Ok(())
    }

    /// Plays an animation once the one before it on its track has played through, or for the options' delay.
    ///
    /// On an empty track it starts now. A running state machine is stopped.
    pub fn queue(&mut self, animation: &str, options: PlayOptions) -> Result<(), Error> {
        let id = self.prepare(Some(animation), options)?;
        self.tracks.add(&self.document.model, id, options, &mut self.outlet);
        self.record(|_| format!("queue {}", playing(animation, options)));
        Ok(())
    }

    /// Fades a track out to what lies under it, and then empties it. A running state machine is stopped.
    ///
    /// This is Spine's empty animation. To fade an animation *in* over the lower tracks, call this with 0 seconds and
    /// [`queue`](Self::queue) the animation with a fade.
    pub fn fade_out(&mut self, track: usize, seconds: f64) -> Result<(), Error> {
        let options = PlayOptions::new().track(track).fade(seconds);
        self.prepare(None, options)?;
        self.tracks.set(&self.document.model, None, options, &mut self.outlet);
        self.record(|_| format!("fade-out {track} {seconds}"));
        Ok(())
    }

    /// Queues a [`fade_out`](Self::fade_out), with a [`delay`](PlayOptions::delay) as for an animation.
    pub fn queue_fade_out(&mut self, track: usize, seconds: f64, delay: f64) -> Result<(), Error> {
        let options = PlayOptions::new().track(track).fade(seconds).delay(delay);
        self.prepare(None, options)?;
        self.tracks.add(&self.document.model, None, options, &mut self.outlet);
        self.record(|_| format!("queue-fade-out {track} {seconds} {delay}"));
        Ok(())
    }

    fn prepare(&mut self, name: Option<&str>, options: PlayOptions) -> Result<Option<AnimationId>, Error> {
        let animation = name.map(|name| self.find_animation(name)).transpose()?;
        check_numbers(options)?;
        if self.machine.is_some() {
            self.halt();
        }
        Ok(animation)
    }

    pub(super) fn find_animation(&self, name: &str) -> Result<AnimationId, Error> {
        find(&self.document.model.animations, "animation", name, the_document)
    }

    /// What each occupied track is playing, lowest first.
    pub fn tracks(&self) -> impl Iterator<Item = Track<'_>> {
        self.tracks.entries().map(|entry| Track {
            number: entry.track,
            animation: entry.animation.map(|id| self.document.model.animations.name(id).as_str()),
            written_animation: entry.animation.map(|id| self.document.model.animations.label(id).name.as_str()),
            time: entry.playhead.time(),
            looping: entry.looping,
            speed: entry.speed,
            alpha: entry.alpha,
        })
    }

    /// Changes the speed of what a track is playing.
    pub fn set_track_speed(&mut self, track: usize, speed: f64) -> Result<(), Error> {
        self.tracks.entry_mut(track).ok_or(Error::NotPlaying)?.speed = finite("speed", speed)?;
        self.record(|_| format!("track-speed {track} {speed}"));
        Ok(())
    }

    /// Changes the weight of what a track is playing.
    pub fn set_track_alpha(&mut self, track: usize, alpha: f64) -> Result<(), Error> {
        self.tracks.entry_mut(track).ok_or(Error::NotPlaying)?.alpha = finite("alpha", alpha)?;
        self.record(|_| format!("track-alpha {track} {alpha}"));
        Ok(())
    }

    /// Empties a track at once, with no fade. Under a state machine, it ends that track's one-shot.
    ///
    /// On an OpenBone rig, what was queued for it resumes behind the next animation queued there.
    pub fn clear_track(&mut self, track: usize) {
        self.tracks.clear(track, &mut self.outlet);
        self.machine.iter_mut().for_each(|machine| machine.one_shots_mut().clear(track, &mut self.outlet));
        self.record(|_| format!("clear-track {track}"));
    }

    /// Sets the fade of animations whose options give none. It is 0.2 seconds at first.
    pub fn set_default_fade(&mut self, seconds: f64) -> Result<(), Error> {
        self.tracks.default_fade = finite("the default fade", seconds)?;
        self.record(|_| format!("default-fade {seconds}"));
        Ok(())
    }

    /// Moves every track to a time, and poses at once. Playing goes on from there.
    ///
    /// The result does not depend on where the player was: no key fires, fades end, physics is at rest, and particles
    /// are replayed from the start, or for the last minute, in their own fixed steps. Those can differ by one step from
    /// the particles of playing there frame by frame. Looping sounds go on.
    pub fn seek(&mut self, seconds: f64) -> Result<(), Error> {
        let seconds = finite("the time", seconds)?.max(0.0);
        if self.tracks.entries().next().is_none() {
            return Err(Error::NotPlaying);
        }
        let (model, tracks) = (&*self.document.model, &mut self.tracks);
        self.skeleton.seek(seconds, |skeleton, seconds| tracks.seek(model, seconds, skeleton));
        self.record(|_| format!("seek {seconds}"));
        Ok(())
    }
}
