//! An app with an asset folder of its own, stepped by hand.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant};
use std::{fs, io};

use bevy::log::{Level, LogPlugin, tracing_subscriber};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use ossein_bevy::{Ossein, OsseinError, OsseinEvent, OsseinPlayer, OsseinPlugin, OsseinStateChanged};
use ossein_tests::Draft;
use tempfile::TempDir;

/// A power of two, so that sums of frames are exact.
pub(crate) const FRAME_SECONDS: f64 = 1.0 / 64.0;

/// Everything that any test's app has logged.
static LOG: Mutex<String> = Mutex::new(String::new());

/// Each game holds it for reading.
static GAMES: RwLock<()> = RwLock::new(());

#[derive(Deref, DerefMut)]
pub(crate) struct Game {
    #[deref]
    app: App,
    pub folder: TempDir,
    running: Option<RwLockReadGuard<'static, ()>>,
}

/// What observers of every player have heard.
#[derive(Resource, Default)]
struct Heard(Vec<(Entity, String)>);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extra {
    Nothing,
    Watcher,
    Gpu,
}

pub(crate) fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")
}

impl Game {
    /// Its asset folder starts as a copy of the examples.
    pub(crate) fn new(with: Extra) -> Self {
        static LOGGING: Once = Once::new();
        LOGGING.call_once(|| {
            tracing_subscriber::fmt().with_max_level(Level::WARN).with_ansi(false).with_writer(|| Log).init()
        });
        let running = GAMES.read().ok();
        let folder = TempDir::new().unwrap();
        copy_folder(&examples(), &folder.path().join("assets"));

        let assets = AssetPlugin {
            file_path: folder.path().join("assets").to_str().unwrap().into(),
            watch_for_changes_override: Some(with == Extra::Watcher),
            ..default()
        };
        let backends = WgpuSettings::default().backends.filter(|_| with == Extra::Gpu);
        let render_creation = WgpuSettings { backends, ..default() }.into();
        let render = RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() };
        let plugins = DefaultPlugins.set(assets).set(render).disable::<LogPlugin>().disable::<WinitPlugin>();

        let mut app = App::new();
        app.add_plugins(plugins.disable::<PipelinedRenderingPlugin>())
            .add_plugins(OsseinPlugin::default().without_sound_device().limits(ossein_tests::untimed()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(FRAME_SECONDS)))
            .init_resource::<Heard>()
            .add_observer(|event: On<OsseinEvent>, mut heard: ResMut<Heard>| {
                heard.0.push((event.entity, event.name().into()));
            })
            .add_observer(|change: On<OsseinStateChanged>, mut heard: ResMut<Heard>| {
                heard.0.push((change.entity, format!("{} -> {}", change.layer, change.to)));
            });
        app.finish();
        app.cleanup();
        // The first frame takes no time.
        app.update();
        Self { app, folder, running }
    }

    /// Waits until no other test has a game, and keeps it so.
    pub(crate) fn be_alone(&mut self) -> Option<RwLockWriteGuard<'static, ()>> {
        self.running = None;
        GAMES.write().ok()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("assets").join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn load(&self, name: &str) -> Ossein {
        Ossein::new(self.world().resource::<AssetServer>().load(name.to_owned()))
    }

    pub(crate) fn load_draft(&self, draft: &Draft) -> Ossein {
        let name = format!("draft-{}.obone", self.path("").read_dir().unwrap().count());
        self.write(&name, draft.text());
        self.load(&name)
    }

    /// Spawns, and plays until the frame in which the entity gets its player or its error.
    pub(crate) fn start(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.world_mut().spawn(bundle).id();
        self.until(|game| game.has::<OsseinPlayer>(entity) || game.has::<OsseinError>(entity));
        entity
    }

    #[track_caller]
    pub(crate) fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let give_up = Instant::now() + Duration::from_secs(120);
        while !is_done(self) {
            assert!(Instant::now() < give_up, "it never happened");
            std::thread::sleep(Duration::from_millis(5));
            self.update();
        }
    }

    pub(crate) fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    pub(crate) fn has<C: Component>(&self, entity: Entity) -> bool {
        self.world().entity(entity).contains::<C>()
    }

    #[track_caller]
    pub(crate) fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub(crate) fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    #[track_caller]
    pub(crate) fn player(&self, entity: Entity) -> &OsseinPlayer {
        self.get(entity)
    }

    #[track_caller]
    pub(crate) fn player_mut(&mut self, entity: Entity) -> Mut<'_, OsseinPlayer> {
        self.world_mut().get_mut(entity).unwrap()
    }

    /// The entity's events and state changes since this was last asked.
    pub(crate) fn heard(&mut self, entity: Entity) -> Vec<String> {
        let mut heard = self.world_mut().resource_mut::<Heard>();
        heard.0.extract_if(.., |(speaker, _)| *speaker == entity).map(|(_, what)| what).collect()
    }

    /// Takes those of the last frame or two.
    pub(crate) fn messages<M: Message>(&mut self) -> Vec<M> {
        self.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }
}

/// How many lines of the log have all these parts.
pub(crate) fn logged(parts: &[&str]) -> usize {
    LOG.lock().unwrap().lines().filter(|line| parts.iter().all(|part| line.contains(part))).count()
}

struct Log;

impl io::Write for Log {
    #[allow(clippy::print_stderr)]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        eprint!("{text}");
        LOG.lock().unwrap().push_str(&text);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}
