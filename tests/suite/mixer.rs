//! The mixer, judged by its samples.

use std::f64::consts::{SQRT_2, TAU};

use ossein::audio::kira::effect::volume_control::VolumeControlBuilder;
use ossein::audio::kira::track::TrackBuilder;
use ossein::audio::kira::{AudioManager, AudioManagerSettings, backend::mock::MockBackend};
use ossein::audio::{AudioCommand, Channel, Clip, Mixer, MixerError, Offline, Sounds, VoiceId};
use ossein::{Document, Notice, Player};
use ossein_tests::*;
use serde_json::{Value as Json, json};

const RATE: u32 = 8000;
/// The seconds over which a change of level is spread.
const SMOOTHING: f64 = 0.005;
/// A few roundings of an `f32`.
const EXACT: f64 = 1e-6;
/// A cubic through samples of a sine is within a fiftieth of the cube of the phase step, 0.16 at most here.
const RESAMPLED: f64 = 1e-4;

fn sine(hertz: f64, seconds: f64) -> f64 {
    libm::sin(TAU * hertz * seconds)
}

fn tone(sample_rate: u32, frames: u32) -> Vec<f32> {
    (0..frames).map(|frame| sine(100.0, f64::from(frame) / f64::from(sample_rate)) as f32).collect()
}

/// Goes from 0 to 1 over some seconds, and stays there.
fn rise(t: f64, seconds: f64) -> f64 {
    (t / seconds).min(1.0)
}

fn clips(document: &Document) -> Sounds {
    Sounds::new(document.audio(), |asset| match &*asset.id {
        // One second of full scale, so that the output is the gain.
        "one" => Some(Clip::mono(RATE, vec![1.0; RATE as usize])),
        "tone" => Some(Clip::mono(RATE, tone(RATE, RATE))),
        "cycle" => Some(Clip::mono(RATE / 2, tone(RATE / 2, 40))),
        "stereo" => Some(Clip::stereo(RATE, [0.5, -0.25].repeat(RATE as usize))),
        "speck" => Some(Clip::mono(u32::MAX, vec![f32::MAX])),
        "empty" => Some(Clip::stereo(0, vec![1.0])),
        _ => None,
    })
}

/// A document with these fields in its sound `it`, and an animation of one second.
fn draft(sound: Json) -> Draft {
    let assets = ["one", "tone", "cycle", "stereo", "speck", "empty", "lost"];
    let audio = json!({
        "assets": assets.map(|name| json!({"name": name, "src": name})),
        "buses": [{"name": "sfx"}, {"name": "music"}],
        "sounds": [{"name": "it", "asset": "one", "bus": "music"}]
    });
    Draft::default().set("audio", audio).merge("audio.sounds.0", sound).animation("main", [])
}

/// The same, with `it` keyed at time 0.
fn keyed(sound: Json) -> Draft {
    draft(sound).push("animations.0.audio", json!({"sound": "it"}))
}

struct Source {
    player: Player,
    channel: Channel,
    voices: Vec<VoiceId>,
}

impl Source {
    /// Passes the commands on one by one, to learn the voices' ids.
    fn advance(&mut self, seconds: f64) {
        self.player.advance(seconds);
        for notice in self.player.notices() {
            if let Notice::Audio(command) = notice {
                if let AudioCommand::Play(play) = &command {
                    self.voices.push(play.voice);
                }
                self.channel.apply(command);
            }
        }
    }

    fn act(&mut self, act: impl FnOnce(&mut Player, VoiceId) -> Result<(), ossein::Error>) {
        act(&mut self.player, self.voices[0]).unwrap();
        self.player.sound_into(&mut self.channel);
    }
}

struct Studio {
    mixer: Mixer,
    offline: Offline,
}

impl Studio {
    fn new() -> Self {
        let (mixer, offline) = Mixer::offline(RATE).unwrap();
        Self { mixer, offline }
    }

    fn add(&mut self, draft: &Draft) -> Source {
        let player = draft.play();
        Source { channel: self.mixer.channel(&clips(player.document())), player, voices: Vec::new() }
    }

    /// Adds a player, and fires its keys at time 0.
    fn start(&mut self, draft: &Draft) -> Source {
        let mut source = self.add(draft);
        source.advance(0.01);
        source
    }

    fn render(&mut self, seconds: f64) -> Vec<[f32; 2]> {
        let mut frames = vec![[9.0; 2]; (seconds * f64::from(RATE)).round() as usize];
        self.offline.render(&mut frames);
        frames
    }

    /// The next seconds must follow a function of the time from now, on both sides.
    #[track_caller]
    fn expect(&mut self, seconds: f64, tolerance: f64, wave: impl Fn(f64) -> f64) {
        assert_wave(&self.render(seconds), tolerance, |t| [wave(t); 2]);
    }
}

#[track_caller]
fn assert_wave(frames: &[[f32; 2]], tolerance: f64, wave: impl Fn(f64) -> [f64; 2]) {
    for (index, frame) in frames.iter().enumerate() {
        let expected = wave(index as f64 / f64::from(RATE));
        let is_near = |side: usize| (f64::from(frame[side]) - expected[side]).abs() <= tolerance;
        assert!(is_near(0) && is_near(1), "frame {index} is {frame:?}, not {expected:?}");
    }
}

fn start(sound: Json) -> (Studio, Source) {
    let mut studio = Studio::new();
    let source = studio.start(&keyed(sound));
    (studio, source)
}

#[test]
fn a_tone_starts_when_its_key_says_at_volume_times_bus_times_master() {
    let draft = draft(json!({"asset": "tone", "volume": 0.8}))
        .set("audio.master", 1.5)
        .set("audio.buses.1.volume", 0.25)
        .set("animations.0.duration", 4)
        .push("animations.0.audio", json!({"time": 0.25, "sound": "it", "volume": 0.5}));
    let (mut studio, mut frames) = (Studio::new(), Vec::new());
    let mut source = studio.add(&draft);
    for _ in 0..24 {
        frames.extend(studio.render(0.0625));
        source.player.advance(0.0625);
        source.player.sound_into(&mut source.channel);
    }
    let gain = 0.8 * 0.5 * 0.25 * 1.5;
    assert_wave(&frames, EXACT, |t| [if (0.25..1.25).contains(&t) { gain * sine(100.0, t - 0.25) } else { 0.0 }; 2]);
    assert_eq!(studio.mixer.voices(), 0);
}

#[test]
fn handing_over_the_commands_leaves_the_other_notices_in_order() {
    let draft = keyed(json!({})).event_key(0, 0.0, "first").event_key(0, 0.1, "second");
    let (mut source, mut twin) = (Studio::new().add(&draft), draft.play());
    source.player.advance(0.25);
    twin.advance(0.25);
    source.player.sound_into(&mut source.channel);
    let others = heard(&mut twin, &["event"]);
    assert_eq!((source.channel.voices(), others.len()), (1, 2));
    assert_eq!(heard(&mut source.player, &["event", "audio"]), others);
}

#[test]
fn fades_are_linear_and_each_sets_off_from_the_present_gain() {
    let (mut studio, mut source) = start(json!({"volume": 0.8, "fadeIn": 0.2, "loop": true}));
    studio.expect(0.1, EXACT, |t| 0.8 * t / 0.2);
    source.act(|player, voice| player.fade_voice(voice, 0.9, 0.25));
    studio.expect(0.3, EXACT, |t| 0.4 + 0.5 * rise(t, 0.25));
    source.act(|player, voice| player.stop_voice(voice, Some(0.5)));
    studio.expect(0.6, EXACT, |t| 0.9 * (1.0 - rise(t, 0.5)));
    assert_eq!(source.channel.voices(), 0);
}

#[test]
fn commands_between_two_blocks_act_in_order() {
    let (mut studio, mut source) = start(json!({"fadeIn": 0.5}));
    source.act(|player, voice| player.fade_voice(voice, 0.5, 0.0));
    source.act(|player, voice| player.fade_voice(voice, 1.0, 0.1));
    source.act(|player, voice| player.stop_voice(voice, Some(0.25)));
    studio.expect(0.3, EXACT, |t| 0.5 * (1.0 - rise(t, 0.25)));
}

#[test]
fn a_stop_with_no_fade_ends_the_voice_now() {
    for seconds_played in [0.0, 0.1] {
        let (mut studio, mut source) = start(json!({}));
        studio.expect(seconds_played, 0.0, |_| 1.0);
        source.act(|player, voice| player.stop_voice(voice, None));
        studio.expect(0.1, 0.0, |_| 0.0);
    }
}

#[test]
fn a_muted_voice_runs_on() {
    for switch in ["music", "master"] {
        let (mut studio, mut source) = start(json!({"asset": "tone"}));
        studio.expect(0.102, EXACT, |t| sine(100.0, t));
        source.act(|player, _| player.set_muted(switch, true));
        studio.expect(0.101, EXACT, |t| sine(100.0, 0.102 + t) * (1.0 - rise(t, SMOOTHING)));
        source.act(|player, _| player.set_muted(switch, false).and(player.set_muted("sfx", true)));
        studio.expect(0.1, EXACT, |t| sine(100.0, 0.203 + t) * rise(t, SMOOTHING));
    }
}

#[test]
fn a_command_undoes_the_documents_mute_but_not_the_hosts() {
    for (path, switch) in [("audio.muted", "master"), ("audio.buses.1.muted", "music")] {
        let mut studio = Studio::new();
        let mut source = studio.start(&keyed(json!({})).set(path, true));
        studio.expect(0.1, 0.0, |_| 0.0);
        source.channel.set_muted(true);
        source.act(|player, _| player.set_muted(switch, false));
        studio.expect(0.1, 0.0, |_| 0.0);
        source.channel.set_muted(false);
        studio.expect(0.1, EXACT, |t| rise(t, SMOOTHING));
    }
}

#[test]
fn a_rate_changes_pitch_and_length_together() {
    let (mut studio, _source) = start(json!({"asset": "tone", "rate": 2}));
    studio.expect(0.6, EXACT, |t| if t < 0.5 { sine(200.0, t) } else { 0.0 });
}

#[test]
fn a_loop_has_no_gap_at_any_rate() {
    for rate in [1.0, 0.3, SQRT_2, 47.5] {
        let (mut studio, _source) = start(json!({"asset": "cycle", "loop": true, "rate": rate}));
        studio.expect(0.5, RESAMPLED, |t| sine(100.0 * rate, t));
    }
}

#[test]
fn speed_multiplies_the_rate_with_no_jump_and_leaves_fades_alone() {
    for (speed, channel_speed, heard) in [(1.5, 1.0, 1.5), (0.001, 1.0, 0.05), (3.0, 0.5, 1.5)] {
        let (mut studio, mut source) = start(json!({"asset": "tone", "fadeIn": 0.5}));
        studio.render(0.103);
        source.channel.set_speed(channel_speed);
        source.act(|player, _| player.set_speed(speed));
        studio.expect(0.5, RESAMPLED, |t| sine(100.0, 0.103 + heard * t) * rise(0.103 + t, 0.5));
    }
}

#[test]
fn a_pause_holds_the_position_and_the_fade() {
    let by_channel = |source: &mut Source, paused: bool| source.channel.set_paused(paused);
    let by_speed = |source: &mut Source, paused: bool| source.act(|player, _| player.set_speed(f64::from(!paused)));
    for set_paused in [by_channel, by_speed] {
        let wave = |t| sine(100.0, t) * rise(t, 0.25);
        let (mut studio, mut source) = start(json!({"asset": "tone", "fadeIn": 0.25}));
        studio.render(0.102);
        set_paused(&mut source, true);
        studio.expect(2.001, EXACT, |t| wave(0.102) * (1.0 - rise(t, SMOOTHING)));
        set_paused(&mut source, false);
        studio.expect(0.3, EXACT, |t| wave(0.102 + t) * rise(t, SMOOTHING));
    }
}

#[test]
fn a_voice_started_in_a_pause_waits_and_one_that_is_all_but_over_is_not_resumed() {
    let (mut studio, mut source) = start(json!({}));
    source.channel.set_paused(true);
    studio.expect(0.5, 0.0, |_| 0.0);
    source.channel.set_paused(false);
    studio.expect(0.996, 0.0, |_| 1.0);
    source.channel.set_paused(true);
    studio.render(0.1);
    source.channel.set_paused(false);
    studio.expect(0.1, 0.0, |_| 0.0);
}

#[test]
fn a_channels_gain_and_pan_scale_the_sides_of_a_stereo_clip() {
    let (mut studio, mut source) = start(json!({"asset": "stereo"}));
    source.channel.set_gain(0.5);
    source.channel.set_pan(0.75);
    assert_wave(&studio.render(0.1), EXACT, |_| [0.5 * 0.5 * 0.25, -0.25 * 0.5]);
    source.channel.set_pan(-1.0);
    assert_wave(&studio.render(0.1), EXACT, |t| {
        [0.25 * (0.25 + 0.75 * rise(t, SMOOTHING)), -0.125 * (1.0 - rise(t, SMOOTHING))]
    });
}

#[cfg(feature = "spine")]
#[test]
fn a_spine_events_balance_adds_to_the_channels_pan() {
    let export = json!({
        "skeleton": {"spine": "4.2.00"},
        "bones": [{"name": "root"}],
        "events": {"step": {"audio": "one"}},
        "animations": {"walk": {"events": [{"time": 0.5, "name": "step", "volume": 0.5, "balance": -0.75}]}}
    });
    for (pan, expected) in [(0.0, [0.5, 0.125]), (1.0, [0.375, 0.5]), (-1.0, [0.5, 0.0])] {
        let (mut studio, mut player) = (Studio::new(), Player::new(&load(export.to_string())).unwrap());
        let mut channel = studio.mixer.channel(&clips(player.document()));
        channel.set_pan(pan);
        (0..3).for_each(|_| player.advance(0.25));
        player.sound_into(&mut channel);
        assert_wave(&studio.render(0.1), EXACT, |_| expected);
    }
}

#[test]
fn a_players_mute_and_the_dropping_of_its_channel_touch_only_its_own_voice() {
    let mut studio = Studio::new();
    let draft = keyed(json!({"loop": true, "volume": 0.5}));
    let (mut first, mut second) = (studio.start(&draft), studio.start(&draft));
    second.channel.set_gain(0.5);
    studio.expect(0.1, EXACT, |_| 0.75);
    first.act(|player, _| player.set_muted("music", true));
    studio.expect(0.1, EXACT, |t| 0.75 - 0.5 * rise(t, SMOOTHING));
    first.act(|player, _| player.set_muted("music", false));
    studio.expect(0.1, EXACT, |t| 0.25 + 0.5 * rise(t, SMOOTHING));
    drop(first);
    studio.expect(1.5, EXACT, |t| 0.75 - 0.5 * rise(t, SMOOTHING));
    assert_eq!((studio.mixer.voices(), second.channel.voices()), (1, 1));
}

#[test]
fn of_five_hundred_sounds_in_a_frame_the_newest_play_and_so_do_later_ones() {
    let volume = |index: u32| f64::from(index) * 1e-5;
    let sum_from = |first: u32| (first..500).map(volume).sum::<f64>();
    for looping in [false, true] {
        let keys = (0..500).map(|index| json!({"sound": "it", "volume": volume(index)}));
        let mut studio = Studio::new();
        let _crowd = studio.start(&draft(json!({"loop": looping})).set("animations.0.audio", Vec::from_iter(keys)));
        assert_eq!(studio.mixer.voices(), 128);
        // The rounding of 128 terms.
        studio.expect(0.02, 1e-5, |_| sum_from(500 - 128));
        let _later = studio.start(&keyed(json!({"asset": "tone", "volume": 0.25})));
        studio.expect(0.02, 1e-5, |t| sum_from(372) - volume(372) * rise(t, SMOOTHING) + 0.25 * sine(100.0, t));
    }
}

#[test]
fn at_the_cap_a_fading_voice_goes_first_then_a_one_shot_then_a_loop() {
    let mut studio = Studio::new();
    studio.mixer.set_max_voices(4);
    let mut sources = [true, true, false, true].map(|looping| studio.start(&keyed(json!({"loop": looping}))));
    sources[3].act(|player, voice| player.stop_voice(voice, Some(9.0)));
    let mut newcomers = Vec::new();
    for expected in [[1, 1, 1, 0], [1, 1, 0, 0], [0, 1, 0, 0]] {
        newcomers.push(studio.start(&keyed(json!({"loop": true}))));
        assert_eq!(sources.each_ref().map(|source| source.channel.voices()), expected);
    }
}

#[test]
fn the_samples_do_not_depend_on_the_run_or_the_size_of_the_blocks() {
    let render = |block: usize| {
        let mut studio = Studio::new();
        let sounds = [("sfx", 0.77), ("music", 1.3), ("music", 9.1)];
        let mut sources = sounds.map(|(bus, rate)| {
            studio.start(&keyed(json!({"asset": "tone", "bus": bus, "rate": rate, "volume": 0.3, "fadeIn": 0.07})))
        });
        let mut frames = vec![[0.0; 2]; 2000];
        for half in frames.chunks_mut(1000) {
            half.chunks_mut(block).for_each(|block| studio.offline.render(block));
            sources[0].act(|player, voice| player.stop_voice(voice, Some(0.03)));
            sources[1].channel.set_pan(0.3);
        }
        frames
    };
    let whole = render(1000);
    assert!(whole.iter().any(|[left, _]| *left > 0.3));
    [1000, 1, 7, 128].into_iter().for_each(|block| assert!(render(block) == whole, "in blocks of {block}"));
}

#[test]
fn a_rate_that_is_not_positive_counts_as_a_hundredth() {
    for rate in [0, -3] {
        let (mut studio, _source) = start(json!({"asset": "cycle", "loop": true, "rate": rate}));
        studio.expect(0.5, RESAMPLED, |t| sine(1.0, t));
    }
}

#[test]
fn no_number_hangs_the_mixer_or_spoils_the_mix() {
    let mut studio = Studio::new();
    for number in [0.0, -1.0, 5e-324, 1e12, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN] {
        for asset in ["one", "speck", "empty", "lost"] {
            let mut source = studio.add(&keyed(json!({"asset": asset, "loop": true})));
            source.player.advance(0.1);
            let Some(Notice::Audio(AudioCommand::Play(mut play))) = source.player.next_notice() else { panic!() };
            (play.volume, play.rate, play.pan) = (number, number, number);
            std::sync::Arc::make_mut(&mut play.sound).fade_in = number;
            source.channel.apply(AudioCommand::Play(play));
            for set in [Channel::set_pan, Channel::set_gain, Channel::set_speed] {
                set(&mut source.channel, number);
                assert!(studio.render(0.01).as_flattened().iter().all(|sample| sample.abs() <= 1.0), "{number}");
            }
        }
    }
    studio.render(SMOOTHING);
    let _sound = studio.start(&keyed(json!({"asset": "tone"})));
    studio.expect(0.1, EXACT, |t| sine(100.0, t));
}

#[test]
fn a_games_effect_on_a_bus_reaches_that_bus_of_every_document() {
    let mut studio = Studio::new();
    let a_tenth = || TrackBuilder::new().with_effect(VolumeControlBuilder::new(-20.0));
    studio.mixer.add_bus("music", a_tenth()).unwrap();
    let _sources = [("music", 0.5), ("music", 0.2), ("sfx", 0.4)]
        .map(|(bus, volume)| studio.start(&keyed(json!({"bus": bus, "volume": volume}))));
    studio.expect(0.1, EXACT, |_| 0.07 + 0.4);
    assert_eq!(studio.mixer.add_bus("sfx", a_tenth()), Err(MixerError::BusExists("sfx".into())));
    assert!(studio.mixer.bus_track("sfx").is_some() && studio.mixer.bus_track("ui").is_none());
}

#[test]
fn a_bus_beyond_those_with_tracks_sounds_the_same() {
    let buses = (0..200).map(|index| json!({"name": format!("bus{index}"), "volume": 0.5}));
    let mut studio = Studio::new();
    let _source = studio.start(&keyed(json!({"bus": "bus199"})).set("audio.buses", Vec::from_iter(buses)));
    studio.expect(0.1, 0.0, |_| 0.5);
}

#[test]
fn a_mixer_takes_one_track_of_a_games_manager_and_gives_it_back() {
    let mut settings = AudioManagerSettings::<MockBackend>::default();
    settings.capacities.sub_track_capacity = 1;
    let mut manager = AudioManager::new(settings).unwrap();
    let mixer = Mixer::new(&mut manager).unwrap();
    assert_eq!(Mixer::new(&mut manager).unwrap_err(), MixerError::NoRoom);
    manager.backend_mut().on_start_processing();
    drop(mixer);
    manager.backend_mut().on_start_processing();
    assert!(Mixer::new(&mut manager).is_ok());
}

#[test]
fn a_channel_may_outlive_its_mixer() {
    let (Studio { mixer, mut offline }, mut source) = start(json!({"loop": true}));
    let mut frames = [[0.0; 2]; 8];
    offline.render(&mut frames);
    drop(mixer);
    source.advance(1.0);
    offline.render(&mut frames);
    assert_eq!(frames, [[0.0; 2]; 8]);
}

#[test]
fn all_of_it_can_cross_threads() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Mixer, Channel, Sounds, Clip)>();
    let (Studio { mixer: _mixer, mut offline }, _source) = start(json!({}));
    let rendering = std::thread::spawn(move || {
        let mut frames = [[0.0; 2]];
        offline.render(&mut frames);
        frames
    });
    assert_eq!(rendering.join().unwrap(), [[1.0; 2]]);
}
