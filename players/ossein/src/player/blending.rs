//! One-shots over a state machine, and cutting fades short.

use super::recording::playing;
use super::tracks::check_numbers;
use crate::{Error, PlayOptions, Player};

/// # One-shots and reduced motion
impl Player {
    /// Plays an animation once over the running state machine, which goes on underneath.
    ///
    /// It fades in, plays through, and fades out from its last pose, both over the options' fade. It fires its keys, and
    /// reports its start and its completion as on a track. Another on the same [`track`](PlayOptions::track) replaces
    /// it, and [`clear_track`](Self::clear_track) ends it at once. It never loops or waits, whatever the options say.
    ///
    /// ```
    /// use ossein::{Document, PlayOptions, Player};
    /// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
    ///
    /// let mut knight = Player::builder(&Document::open("examples/knight.obone")?).input("speed", 1.0).build()?;
    /// knight.play_over("attack", PlayOptions::new().fade(0.1))?;
    /// knight.advance(0.25);
    /// assert_eq!(knight.state("body")?, Some("move"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play_over(&mut self, animation: &str, options: PlayOptions) -> Result<(), Error> {
        let id = self.find_animation(animation)?;
        check_numbers(options)?;
        if let Some(&(_, speed)) = options.numbers().iter().find(|&&(what, number)| what == "speed" && number <= 0.0) {
            let wanted = "a speed above 0, or it would never end";
            return Err(Error::BadValue { what: "a one-shot's speed".into(), value: speed.to_string(), wanted });
        }
        let one_shots = self.machine.as_mut().ok_or(Error::NoMachine)?.one_shots_mut();
        one_shots.play(&self.document.model, &self.tracks, id, options, &mut self.outlet);
        self.record(|_| format!("play-over {}", playing(animation, options)));
        Ok(())
    }

    /// Brings every cross-fade to its end, on layers, tracks and one-shots, and every smoothed input to its value.
    ///
    /// Animations play on, and sounds fade as they would. For reduced motion, call this and then
    /// [`refresh`](Self::refresh) after each step, so that no frame shows a fade.
    pub fn finish_fades(&mut self) {
        self.record(|_| "finish-fades".into());
        self.tracks.finish_fades();
        if let Ok((machine, stage)) = self.staged_machine() {
            machine.finish_fades(stage);
        }
    }
}
