//! Frames from a GPU, against the CPU renderer's.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CompositingSpace, Hdr, RenderTarget, Viewport};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use ossein::{DrawBuffer, Fit, Placement};
use ossein_bevy::{Files, OsseinTint};
use ossein_raster::{Antialiasing, Artwork, Canvas, Renderer};
use ossein_tests::Draft;
use serde_json::json;

use crate::game::{Extra, Game, examples};

const SIDE: u32 = 256;
const BACKGROUND: [u8; 4] = [0x50, 0x60, 0x70, 0xff];

#[derive(Deref, DerefMut)]
struct Studio {
    #[deref]
    game: Game,
    camera: Entity,
}

#[derive(Resource)]
struct Target(RenderTarget);

#[derive(Component)]
struct Photo(Vec<[u8; 4]>);

impl Studio {
    /// Its time stands still. One unit is a pixel, and the origin is in the middle.
    fn new() -> Self {
        let mut game = Game::new(Extra::Gpu);
        game.world_mut().resource_mut::<Time<Virtual>>().pause();
        game.insert_resource(ClearColor(Srgba::from_u8_array(BACKGROUND).into()));
        let target =
            game.world_mut().add_asset(Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None));
        let camera =
            game.world_mut().spawn((Camera2d, CompositingSpace::Srgb, RenderTarget::from(target.clone()))).id();
        game.insert_resource(Target(target.into()));
        let mut studio = Self { game, camera };

        // Shaders load in the background.
        let white = studio.swatch("#ffffff", 0.0, 0.0);
        studio.until(|game| photograph(game).contains(&[255; 4]));
        studio.world_mut().despawn(white);
        studio
    }

    fn swatch(&mut self, fill: &str, x: f32, z: f32) -> Entity {
        let shape = json!({"type": "shape", "width": 40, "height": 40, "fill": fill});
        let swatch = self.load_draft(&Draft::default().slot("swatch", shape));
        self.start((swatch, Transform::from_xyz(x, 0.0, z)))
    }

    /// The colours along the middle row.
    fn colors_at<const N: usize>(&mut self, xs: [i32; N]) -> [[u8; 3]; N] {
        let pixels = photograph(self);
        xs.map(|x| *pixels[(SIDE * SIDE / 2 + SIDE / 2).wrapping_add_signed(x) as usize].first_chunk().unwrap())
    }

    /// Fits the entity's artboard to the picture. For each pixel, by how many levels the renderers differ at most.
    fn differences(&mut self, entity: Entity) -> Vec<u8> {
        let document = self.player(entity).document().clone();
        let view = document.artboard().fit([SIDE.into(); 2], Fit::Contain);
        let ([x, y], middle) = (view.to_screen([0.0; 2]).map(|number| number as f32), SIDE as f32 / 2.0);
        self.insert(
            entity,
            Transform::from_xyz(x - middle, middle - y, 0.0).with_scale(Vec3::splat(view.zoom() as f32)),
        );
        let pixels = photograph(self);

        let (mut renderer, mut buffer) = (Renderer::new(), DrawBuffer::new());
        renderer.add(&Artwork::load(&document, &Files::beside(examples().join("any.obone"))));
        self.player(entity).draw_into(&mut buffer, Placement::new(view.transform()));
        let mut canvas = Canvas::new(SIDE, SIDE).unwrap().with_antialiasing(Antialiasing::Four);
        canvas.clear(ossein::Color::from_hex("#506070"));
        renderer.draw(&buffer, &mut canvas);
        assert!(
            canvas.pixels().iter().filter(|pixel| **pixel != BACKGROUND).count() > 5000,
            "next to nothing is drawn"
        );
        let difference =
            |(one, other): (&[u8; 4], [u8; 4])| (0..3).map(|it| one[it].abs_diff(other[it])).fold(0, u8::max);
        canvas.pixels().iter().zip(pixels).map(difference).collect()
    }

    /// Compares each example in mid-action, and then the sampler.
    fn compare_all(&mut self, check: impl Fn(&str, &[u8])) {
        self.write("sampler.obone", sampler().text());
        for (name, trigger) in [
            ("button", Some("press")),
            ("knight", Some("attack")),
            ("portal", Some("surge")),
            ("robot", Some("wave")),
            ("sampler", None),
        ] {
            let document = self.load(&format!("{name}.obone"));
            let entity = self.start(document);
            let mut player = self.player_mut(entity);
            ossein_tests::steps(&mut player, 30, 1.0 / 30.0);
            trigger.into_iter().for_each(|trigger| player.fire(trigger).unwrap());
            ossein_tests::steps(&mut player, 9, 1.0 / 30.0);
            check(name, &self.differences(entity));
            self.world_mut().despawn(entity);
        }
    }
}

/// The next frame.
fn photograph(game: &mut Game) -> Vec<[u8; 4]> {
    let target = game.world().resource::<Target>().0.clone();
    let album = game.world_mut().spawn_empty().id();
    game.world_mut().spawn(Screenshot(target)).observe(move |shot: On<ScreenshotCaptured>, mut commands: Commands| {
        commands.entity(album).insert(Photo(shot.image.data.as_ref().unwrap().as_chunks().0.into()));
    });
    game.until(|game| game.has::<Photo>(album));
    game.world_mut().entity_mut(album).take::<Photo>().unwrap().0
}

/// A two-colour image in each blend mode over a dark and a light stripe, and a text that a concave mask cuts.
fn sampler() -> Draft {
    let stripe = |y, fill| json!({"type": "shape", "y": y, "width": 256, "height": 30, "fill": fill});
    let mut draft = Draft::default()
        .set("width", 256)
        .set("height", 256)
        .set("originX", 128)
        .set("originY", 128)
        .set("images", json!([{"name": "star", "src": "assets/star.png", "width": 96, "height": 96}]))
        .slot("dark", stripe(75, "#302010"))
        .slot("light", stripe(45, "#c0d0e0"));
    for (index, blend) in ["normal", "additive", "multiply", "screen"].into_iter().enumerate() {
        let star = json!({"type": "region", "image": "star", "x": 64 * index as i32 - 96, "y": 60, "width": 80, "height": 110});
        let fields = json!({"blend": blend, "color": "#e08040c0", "dark": "#2040ff"});
        draft = draft.slot(blend, star).merge(&format!("skeleton.slots.{}", index + 2), fields);
    }
    draft
        .slot("mask", json!({"type": "clipping", "vertices": [-120, -110, 120, -110, 120, -10, 0, -70, -120, -10]}))
        .slot("under", json!({"type": "shape", "y": -60, "width": 256, "height": 90, "fill": "#204020"}))
        .slot("text", json!({"type": "text", "text": "Ossein", "y": -55, "size": 64, "color": "#ffe080"}))
}

/// As for the wgpu renderer: a few levels of rounding, and now and then a sample that lies on an edge.
#[test]
fn in_gamma_space_all_but_one_pixel_in_ten_thousand_are_within_four_levels_of_the_cpus() {
    Studio::new().compare_all(|name, differences| {
        let beyond = differences.iter().filter(|levels| **levels > 4).count();
        assert!(beyond <= differences.len() / 10_000, "{name}: {beyond} pixels differ");
    });
}

#[test]
fn in_linear_light_pixels_are_within_twelve_levels_on_average_and_sixty_four_at_most() {
    let mut studio = Studio::new();
    let camera = studio.camera;
    studio.world_mut().entity_mut(camera).remove::<CompositingSpace>();
    studio.compare_all(|name, differences| {
        let mean = differences.iter().copied().map(f64::from).sum::<f64>() / differences.len() as f64;
        let most = differences.iter().copied().fold(0, u8::max);
        assert!(mean <= 12.0 && most <= 64, "{name}: {mean} levels on average, and up to {most}");
    });
}

#[test]
fn in_linear_light_black_and_white_veils_over_two_greys_are_the_editors() {
    let mut studio = Studio::new();
    let camera = studio.camera;
    studio.insert(camera, CompositingSpace::Linear);
    studio.swatch("#00000099", -50.0, 0.0);
    studio.swatch("#ffffff99", 50.0, 0.0);
    // 0.4 of the grey shows through, and white adds 153.
    for (grey, wanted) in [(38, [15, 168]), (179, [72, 225])] {
        studio.insert_resource(ClearColor(Color::srgb_u8(grey, grey, grey)));
        ossein_tests::assert_within(1.0, studio.colors_at([-50, 50]).map(|[red, ..]| f64::from(red)), wanted);
    }
}

#[test]
fn an_opaque_colour_is_the_same_for_every_kind_of_camera() {
    let mut studio = Studio::new();
    studio.swatch("#c86432", 0.0, 0.0);
    let camera = studio.camera;
    let check = |studio: &mut Studio, kind| {
        let [found] = studio.colors_at([0]);
        assert!(
            found.iter().zip([0xc8, 0x64, 0x32]).all(|(found, wanted)| found.abs_diff(wanted) <= 1),
            "{kind}: {found:?}"
        );
    };
    studio.insert(camera, (CompositingSpace::Linear, Msaa::Off));
    check(&mut studio, "linear");
    studio.insert(camera, Hdr);
    check(&mut studio, "HDR");
    studio.insert(camera, CompositingSpace::Oklab);
    check(&mut studio, "Oklab");
}

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const NOTHING: [u8; 3] = [BACKGROUND[0], BACKGROUND[1], BACKGROUND[2]];

#[test]
fn players_sprites_and_meshes_are_sorted_by_z() {
    let mut studio = Studio::new();
    // Each overlaps the next by a quarter.
    let red = studio.swatch("#ff0000", -60.0, 1.0);
    studio
        .world_mut()
        .spawn((Sprite::from_color(Color::WHITE, Vec2::splat(40.0)), Transform::from_xyz(-30.0, 0.0, 2.0)));
    studio.swatch("#0000ff", 30.0, 4.0);
    studio.swatch("#00ff00", 0.0, 3.0);
    let world = studio.world_mut();
    let opaque = (
        Mesh2d(world.add_asset(Rectangle::new(40.0, 40.0))),
        MeshMaterial2d(world.add_asset::<ColorMaterial>(Color::WHITE)),
    );
    let opaque = world.spawn((opaque, Transform::from_xyz(60.0, 0.0, 5.0))).id();
    studio.until(|game| photograph(game)[(SIDE * SIDE / 2 + SIDE / 2 + 70) as usize] == [255; 4]);
    assert_eq!(studio.colors_at([-70, -45, -15, 15, 45]), [RED, WHITE, GREEN, BLUE, WHITE]);

    studio.insert(red, Transform::from_xyz(-60.0, 0.0, 2.5));
    studio.insert(opaque, Transform::from_xyz(60.0, 0.0, 3.5));
    assert_eq!(studio.colors_at([-45, 45]), [RED, BLUE]);
}

#[test]
fn a_sleeping_player_shows_each_change() {
    let mut studio = Studio::new();
    let swatch = studio.swatch("#ffffff", 0.0, 0.0);
    studio.until(|game| game.player(swatch).asleep_for().is_some());
    assert_eq!(studio.colors_at([0, 50]), [WHITE, NOTHING]);
    studio.insert(swatch, OsseinTint(Color::srgb(1.0, 1.0, 0.0)));
    assert_eq!(studio.colors_at([0]), [[255, 255, 0]]);
    studio.player_mut(swatch).set_slot_color("swatch", ossein::Color::new(0.0, 1.0, 1.0, 1.0)).unwrap();
    assert_eq!(studio.colors_at([0]), [GREEN]);
    for (x, wanted) in [(5000.0, [NOTHING, NOTHING]), (50.0, [NOTHING, GREEN])] {
        studio.insert(swatch, Transform::from_xyz(x, 0.0, 0.0));
        assert_eq!(studio.colors_at([0, 50]), wanted);
    }
    studio.insert(swatch, Visibility::Hidden);
    assert_eq!(studio.colors_at([50]), [NOTHING]);
}

#[test]
fn players_that_are_awake_keep_their_own_pictures_and_places() {
    let mut studio = Studio::new();
    let fills = ["#ff0000", "#00ff00", "#0000ff"].into_iter().cycle();
    // Each overlaps the next by half, and every other one is in front.
    for (index, fill) in (0..9_u8).zip(fills) {
        let shape = json!({"type": "shape", "width": 40, "height": 40, "fill": fill});
        let draft = Draft::default().slot("swatch", shape).script("restless", "function onUpdate() {}");
        let place = Transform::from_xyz(20.0 * f32::from(index) - 80.0, 0.0, f32::from(index % 2));
        let swatch = studio.load_draft(&draft);
        let swatch = studio.start((swatch, place));
        assert_eq!(studio.player(swatch).asleep_for(), None);
    }
    assert_eq!(studio.colors_at([-90, -60, -20, 20, 60, 90]), [RED, GREEN, RED, BLUE, GREEN, BLUE]);
}

#[test]
fn a_text_is_painted_for_the_cameras_that_see_it() {
    let mut studio = Studio::new();
    let elsewhere = studio.world_mut().add_asset(Image::new_target_texture(8, 8, TextureFormat::Rgba8UnormSrgb, None));
    let close_up = Transform::from_scale(Vec3::splat(0.1));
    studio.world_mut().spawn((Camera2d, RenderTarget::from(elsewhere), close_up, RenderLayers::layer(1)));
    let sampler = studio.load_draft(&sampler());
    let sampler = studio.start(sampler);
    assert!(studio.differences(sampler).iter().all(|levels| *levels <= 4));
}

#[test]
fn each_camera_draws_its_own_layers() {
    let mut studio = Studio::new();
    let half = |x| {
        Some(Viewport { physical_position: UVec2::new(x, 0), physical_size: UVec2::new(SIDE / 2, SIDE), ..default() })
    };
    let (camera, target) = (studio.camera, studio.world().resource::<Target>().0.clone());
    studio.insert(camera, Camera { viewport: half(0), ..default() });
    let second = Camera { viewport: half(SIDE / 2), order: 1, clear_color: ClearColorConfig::None, ..default() };
    studio.world_mut().spawn((Camera2d, CompositingSpace::Srgb, second, target, RenderLayers::layer(1)));
    let both = RenderLayers::from_layers(&[0, 1]);
    for (fill, x, layers) in
        [("#ff0000", -40.0, both.clone()), ("#00ff00", 0.0, RenderLayers::layer(1)), ("#0000ff", 40.0, both)]
    {
        let swatch = studio.swatch(fill, x, 0.0);
        studio.insert(swatch, layers);
    }
    assert_eq!(studio.colors_at([-104, -64, -24, 24, 64, 104]), [RED, NOTHING, BLUE, RED, GREEN, BLUE]);
}
