/// How to play an animation. By default it loops on track 0, at full speed and weight, after the default fade.
///
/// ```
/// # use ossein_core::PlayOptions;
/// let wave = PlayOptions::new().track(1).looping(false).fade(0.1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct PlayOptions {
    pub(super) track: usize,
    pub(super) looping: bool,
    pub(super) fade: Option<f64>,
    pub(super) delay: f64,
    pub(super) speed: f64,
    pub(super) alpha: f64,
    pub(super) additive: bool,
    pub(super) reverse: bool,
}

impl PlayOptions {
    /// The defaults.
    pub const fn new() -> Self {
        Self {
            track: 0,
            looping: true,
            fade: None,
            delay: 0.0,
            speed: 1.0,
            alpha: 1.0,
            additive: false,
            reverse: false,
        }
    }

    /// Plays on this track. Higher tracks are laid over lower ones.
    pub const fn track(self, track: usize) -> Self {
        Self { track, ..self }
    }

    /// Whether to repeat. If not, the animation holds its last pose.
    pub const fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// Fades from what the track was playing over these seconds. On an empty track nothing fades.
    pub const fn fade(self, seconds: f64) -> Self {
        Self { fade: Some(seconds), ..self }
    }

    /// When queued, starts once the animation before it has played these seconds, in place of one full length.
    ///
    /// On a Spine rig, a delay of 0 or less times the fade to end that long after the animation before it next completes.
    pub const fn delay(self, seconds: f64) -> Self {
        Self { delay: seconds, ..self }
    }

    /// Multiplies the passing of time. To play backwards, use [`reverse`](Self::reverse).
    pub const fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// The weight with which it is laid over the lower tracks.
    pub const fn alpha(self, alpha: f64) -> Self {
        Self { alpha, ..self }
    }

    /// Adds its difference from the setup pose to the lower tracks, in place of replacing them.
    pub const fn additive(self, additive: bool) -> Self {
        Self { additive, ..self }
    }

    /// Plays from its end to its start. Events then fire only on a Spine 4.3 rig.
    pub const fn reverse(self, reverse: bool) -> Self {
        Self { reverse, ..self }
    }

    #[doc(hidden)]
    pub fn track_number(&self) -> usize {
        self.track
    }

    #[doc(hidden)]
    pub fn numbers(&self) -> [(&'static str, f64); 4] {
        [("fade", self.fade.unwrap_or(0.0)), ("delay", self.delay), ("speed", self.speed), ("alpha", self.alpha)]
    }
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self::new()
    }
}
