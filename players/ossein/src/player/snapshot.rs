//! Saving and restoring.

use std::mem::swap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use ossein_core::model::Model;
use ossein_core::{Outlet, Skeleton, Tracks};
use ossein_snapshot::{Reader, Restored, Writer, envelope};
use ossein_state_machine::{Machine, SavedScripts, Stage};

use super::probe::reached_by;
use super::sleep::Sleep;
use crate::{Error, Player, Snapshot, SnapshotError};

/// A second set of a player's parts. A snapshot is read into it, and it changes places with the first only if all went
/// well, so one that is refused changes nothing.
pub(super) struct Understudy {
    skeleton: Skeleton,
    tracks: Tracks,
    machine: Option<Box<Machine>>,
    outlet: Outlet,
}

/// # Saving and restoring
///
/// ```
/// use ossein::{Document, Player};
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
///
/// let document = Document::open("examples/knight.obone")?;
/// let mut knight = Player::new(&document)?;
/// knight.fire("attack")?;
/// knight.advance(0.05);
/// let bytes = knight.save().into_bytes(); // In the middle of a fade.
///
/// let mut twin = Player::new(&document)?;
/// twin.restore(&bytes)?;
/// knight.advance(0.1);
/// twin.advance(0.1);
/// assert_eq!(twin.bone("hand")?.world(), knight.bone("hand")?.world());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Player {
    /// Takes a snapshot of all that decides what it shows now and does next. Unread notices are no part of that.
    ///
    /// It calls the scripts' `onSave`. [`Snapshot::unsaved_scripts`] names those that have none.
    #[must_use]
    pub fn save(&mut self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.save_into(&mut snapshot);
        snapshot
    }

    /// The same, in the memory of an earlier snapshot.
    pub fn save_into(&mut self, snapshot: &mut Snapshot) {
        self.record_only(|_| "save".into());
        envelope::write(&mut snapshot.bytes, self.document.model.fingerprint, |out| {
            match self.staged_machine() {
                Ok((machine, stage)) => machine.save_scripts(stage, out),
                Err(_) => SavedScripts::write_none(out),
            }
            self.write_state(out);
        });
    }

    fn write_state(&self, out: &mut Writer) {
        let Self {
            document,
            skeleton,
            tracks,
            machine,
            outlet: Outlet { ledger, notices: _ },
            speed,
            sleep,
            seed,
            scripts: _,
            recording: _,
            reached: _,
            understudy: _,
            has_been_restored: _,
        } = self;
        let model = &*document.model;
        out.put(speed);
        out.put(seed);
        sleep.save(out);
        out.optional(machine.as_deref(), |out, machine| machine.save(model, out));
        tracks.save(model, out);
        skeleton.save(out);
        ledger.save(&model.audio, out);
    }

    /// Becomes the player that a [`Snapshot`] was taken of. It draws the same at once, and goes on bit for bit like it.
    ///
    /// Audio commands take the mixer from what it is playing to what the snapshot has. Unread events, and unread
    /// notices of states, inputs and animations, are dropped, and the restore gives none of its own.
    ///
    /// A snapshot that is cut, corrupt, newer or of another document is an [`Error::BadSnapshot`], and changes nothing.
    pub fn restore(&mut self, snapshot: impl AsRef<[u8]>) -> Result<(), Error> {
        self.restore_bytes(snapshot.as_ref()).map_err(Error::BadSnapshot)
    }

    fn restore_bytes(&mut self, bytes: &[u8]) -> Restored {
        let (fingerprint, mut from) = envelope::open(bytes)?;
        if fingerprint != self.document.model.fingerprint {
            return Err(SnapshotError::OtherDocument);
        }
        let scripts = SavedScripts::read(&mut from)?;
        let settings = (from.seconds()?, from.get()?, Sleep::restore(&mut from)?);
        let mut understudy = self.understudy.take().unwrap_or_else(|| Understudy::new(&self.document.model));
        understudy.read(self, &mut from)?;
        from.require(scripts.suit(&self.document.model, understudy.machine.as_deref()))?;
        from.finish()?;

        (self.speed, self.seed, self.sleep) = settings;
        self.change_places(&mut understudy, &scripts);
        // A saved game is loaded once, and a rollback comes again and again. Only that is worth the memory.
        if std::mem::replace(&mut self.has_been_restored, true) {
            self.understudy = Some(understudy);
        }
        self.record_only(|_| format!("restore {}", BASE64_STANDARD.encode(bytes)));
        Ok(())
    }

    fn change_places(&mut self, understudy: &mut Understudy, scripts: &SavedScripts<'_>) {
        let model = &*self.document.model;
        swap(&mut self.skeleton, &mut understudy.skeleton);
        swap(&mut self.tracks, &mut understudy.tracks);
        swap(&mut self.machine, &mut understudy.machine);
        self.outlet.go_back_to(&mut understudy.outlet.ledger, &model.audio);

        if let Some((reached, earlier)) = self.reached.as_mut().zip(understudy.machine.as_deref()) {
            reached.extend(reached_by(earlier));
        }
        if let Some(machine) = &mut self.machine {
            let id = machine.id();
            let earlier = understudy.machine.as_deref_mut().filter(|earlier| earlier.id() == id);
            let host = earlier.as_ref().and_then(|earlier| earlier.script_host());
            let host = host.or_else(|| self.scripts.host(model, id, &mut self.outlet));
            let stage = Stage { model, skeleton: &mut self.skeleton, outlet: &mut self.outlet };
            machine.resume_scripts(scripts, host, earlier, stage);
            if self.reached.is_some() {
                machine.attach_probe(model);
            }
        }
        understudy.machine.iter_mut().for_each(|earlier| earlier.drop_scripts());
    }
}

impl Understudy {
    fn new(model: &Arc<Model>) -> Box<Self> {
        let skeleton = Skeleton::new(model.clone(), 0);
        Box::new(Self { skeleton, tracks: Tracks::new(model), machine: None, outlet: Outlet::new(&model.limits) })
    }

    fn read(&mut self, player: &Player, from: &mut Reader<'_>) -> Restored {
        let (Self { skeleton, tracks, machine, outlet }, model) = (self, &*player.document.model);
        *machine = from.optional(|from| Machine::restore(machine.take(), Stage { model, skeleton, outlet }, from))?;
        tracks.restore(model, from)?;
        from.require(machine.is_none() || tracks.entries().next().is_none())?;
        skeleton.restore(from)?;
        outlet.ledger.restore(&model.audio, &player.outlet.ledger, from)
    }
}
