//! The recipe of `docs/embedding.md` on macroquad: textures, blending, masks, text, the pointer and sound.
//!
//! `cargo run -p ossein-macroquad -- examples/portal.obone`

#![allow(clippy::print_stdout, clippy::print_stderr)]

use std::collections::HashMap;
use std::error::Error;

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;
use ossein::audio::Mixer;
use ossein::draw::{BatchContent, BlendMode, Filter};
use ossein::{Document, DrawBuffer, Fit, Notice, Placement, Player};
use ossein_assets::{Artwork, Cutter, Files, TextQuad, Typesetter, load_sounds};

// macroquad leaves `normal` to us, so it carries the dark colour.
const VERTEX_SHADER: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0; attribute vec4 normal;
uniform mat4 Model; uniform mat4 Projection;
varying vec2 uv; varying vec4 color; varying vec4 dark;
void main() {
    gl_Position = Projection * Model * vec4(position, 1);
    uv = texcoord; color = color0 / 255.0; dark = normal / 255.0;
}";

const FRAGMENT_SHADER: &str = "#version 100
precision highp float;
uniform sampler2D Texture;
varying vec2 uv; varying vec4 color; varying vec4 dark;
void main() {
    vec4 texel = texture2D(Texture, uv);
    gl_FragColor = vec4(color.rgb * texel.rgb + dark.rgb * (texel.a - texel.rgb), texel.a) * color.a;
}";

/// The most vertices, and the most indices, that macroquad is to take in one draw call.
const DRAW_CALL_CAPACITY: usize = 65_535;

fn material(blend: BlendMode) -> Result<Material, macroquad::Error> {
    use BlendFactor::{One, OneMinusValue, Value};
    let (source, destination) = match blend {
        BlendMode::Normal => (One, OneMinusValue(BlendValue::SourceAlpha)),
        BlendMode::Additive => (One, One),
        BlendMode::Multiply => (Value(BlendValue::DestinationColor), OneMinusValue(BlendValue::SourceAlpha)),
        BlendMode::Screen => (One, OneMinusValue(BlendValue::SourceColor)),
    };
    let color_blend = Some(BlendState::new(Equation::Add, source, destination));
    let parameters =
        MaterialParams { pipeline_params: PipelineParams { color_blend, ..Default::default() }, ..Default::default() };
    load_material(ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER }, parameters)
}

/// The pixels are premultiplied already. This leaves out mipmaps and wrapping, which macroquad has no safe call for.
fn upload(image: &ossein_assets::Image, filter: Filter) -> Texture2D {
    let [width, height] = image.size().map(|side| side as u16);
    let texture = Texture2D::from_rgba8(width, height, image.pixels().as_flattened());
    texture.set_filter(if filter == Filter::Nearest { FilterMode::Nearest } else { FilterMode::Linear });
    texture
}

fn convert(&ossein::draw::Vertex { position: [x, y], uv, color, dark }: &ossein::draw::Vertex) -> Vertex {
    Vertex { position: vec3(x, y, 0.0), uv: uv.into(), color, normal: dark.map(f32::from).into() }
}

fn window() -> macroquad::conf::Conf {
    macroquad::conf::Conf {
        miniquad_conf: Conf { window_title: "Ossein on macroquad".into(), sample_count: 4, ..Default::default() },
        draw_call_vertex_capacity: DRAW_CALL_CAPACITY,
        draw_call_index_capacity: DRAW_CALL_CAPACITY,
        ..Default::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    if let Err(error) = play(&std::env::args().nth(1).unwrap_or("examples/button.obone".into())).await {
        eprintln!("{error}");
        std::process::exit(2);
    }
}

async fn play(path: &str) -> Result<(), Box<dyn Error>> {
    // Once for each document.
    let (document, files) = (Document::open(path)?, Files::beside(path));
    let artwork = Artwork::load(&document, &files);
    let (sounds, unheard) = load_sounds(&document, &files);
    artwork.warnings().iter().chain(&unheard).for_each(|warning| eprintln!("{warning}"));
    let textures = artwork.textures().iter().map(|each| (each.id(), upload(each.image(), each.sampling().mag)));
    let textures: HashMap<_, _> = textures.collect();

    // Once for the game.
    let mut materials = HashMap::new();
    for blend in [BlendMode::Normal, BlendMode::Additive, BlendMode::Multiply, BlendMode::Screen] {
        materials.insert(blend, material(blend)?);
    }
    let mut mixer = Mixer::open_device().inspect_err(|error| eprintln!("no sound: {error}")).ok();
    let (mut typesetter, mut texts, mut cutter) = (Typesetter::new(), HashMap::new(), Cutter::default());
    typesetter.add(&artwork);
    let mut buffer = DrawBuffer::with_batch_limits(DRAW_CALL_CAPACITY - 1, DRAW_CALL_CAPACITY - 1);
    buffer.set_cut_to_masks(true);
    let (mut mesh, mut text_triangles) =
        (Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None }, Vec::new());

    // Once for each character.
    let mut player = Player::new(&document)?;
    let mut channel = mixer.as_mut().map(|mixer| mixer.channel(&sounds));

    loop {
        let view = document.artboard().fit([screen_width().into(), screen_height().into()], Fit::Contain);
        let [x, y] = view.to_skeleton(<[f32; 2]>::from(mouse_position()).map(f64::from));
        if mouse_delta_position() != Vec2::ZERO {
            player.pointer_move(x, y);
        }
        if is_mouse_button_pressed(MouseButton::Left) && !player.pointer_down(x, y) {
            println!("a miss, which is the game's to handle");
        }
        if is_mouse_button_released(MouseButton::Left) {
            player.pointer_up(x, y);
        }

        player.advance(get_frame_time().into());
        if let Some(channel) = &mut channel {
            player.sound_into(channel);
        }
        for notice in player.notices() {
            match notice {
                Notice::Event(event) => println!("event {}", event.name()),
                Notice::StateChanged { layer, to, .. } => println!("{layer} is now in {to}"),
                Notice::ScriptError(error) => eprintln!("{error}"),
                _ => {}
            }
        }

        clear_background(document.artboard().background.map_or(GRAY, |color| color.to_bytes().into()));
        buffer.clear();
        player.draw_into(&mut buffer, Placement::new(view.transform()));
        for batch in buffer.batches() {
            mesh.vertices.clear();
            mesh.indices.clear();
            match batch.content {
                BatchContent::Triangles(triangles) => {
                    // With no texture, macroquad binds white.
                    mesh.texture = triangles.texture.and_then(|id| textures.get(&id)).cloned();
                    mesh.vertices.extend(triangles.vertices.iter().map(convert));
                    mesh.indices.extend(triangles.indices);
                }
                BatchContent::Text(text) => {
                    let Some(quad) = typesetter.set(&text, screen_dpi_scale().into()) else { continue };
                    mesh.texture =
                        Some(texts.entry(quad.id).or_insert_with(|| upload(quad.image, Filter::Linear)).clone());
                    text_triangles.clear();
                    cutter.cut(&quad.vertices, &TextQuad::INDICES, batch.mask, &mut text_triangles);
                    mesh.vertices.extend(text_triangles.iter().map(convert));
                    mesh.indices.extend(0..text_triangles.len() as u16);
                }
            }
            gl_use_material(&materials[&batch.blend]);
            draw_mesh(&mesh);
        }
        gl_use_default_material();

        next_frame().await;
        typesetter.end_frame();
        texts.retain(|id, _| typesetter.keeps(*id));
    }
}
