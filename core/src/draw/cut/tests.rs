use std::f64::consts::TAU;
use std::sync::Arc;

use ossein_particles::Mulberry32;
use serde_json::{Value as Json, json};

use super::*;
use crate::geometry::{contains, edges};
use crate::math::direction;
use crate::model::{Content, Handover, Keeps, Model};
use crate::{BatchContent, Limits, Placement, Skeleton, Transform, Triangles};

const INSIDE_POLYGON: Keeps = Keeps { convex: false, inverse: false };
const INSIDE_HULL: Keeps = Keeps { convex: true, inverse: false };
const OUTSIDE_HULL: Keeps = Keeps { convex: false, inverse: true };
const ALL_KEEPS: [Keeps; 3] = [INSIDE_POLYGON, INSIDE_HULL, OUTSIDE_HULL];

/// Its area is 12, and that of its hull is 14.
const L: [[f64; 2]; 6] = [[0.0, 0.0], [4.0, 0.0], [4.0, 2.0], [2.0, 2.0], [2.0, 4.0], [0.0, 4.0]];

fn mask(polygon: &[[f64; 2]]) -> Json {
    json!({"type": "clipping", "vertices": polygon.as_flattened()})
}

/// A square mesh from `low` to `high`, with this many cells along a side. Its uvs are its positions over 16.
fn grid(low: f64, high: f64, cells: u32) -> Json {
    let along = |step: u32| low + (high - low) * f64::from(step) / f64::from(cells);
    let points: Vec<_> = (0..=cells).flat_map(|y| (0..=cells).flat_map(move |x| [along(x), along(y)])).collect();
    let uvs: Vec<_> = points.iter().map(|coordinate| coordinate / 16.0).collect();
    let firsts = (0..cells).flat_map(|y| (0..cells).map(move |x| y * (cells + 1) + x));
    let triangles: Vec<_> =
        firsts.flat_map(|first| [0, 1, cells + 2, 0, cells + 2, cells + 1].map(|step| first + step)).collect();
    json!({"type": "mesh", "vertices": points, "uvs": uvs, "triangles": triangles})
}

/// One slot for each attachment, on one bone. The last slot has a dark colour.
fn model(keeps: Keeps, attachments: &[Json]) -> Model {
    let names = || (0..attachments.len()).map(|index| index.to_string());
    let mut slots: Vec<_> = names().map(|name| json!({"name": name, "bone": "root", "attachment": "it"})).collect();
    slots.last_mut().unwrap()["dark"] = "#204060".into();
    let shown: Json = names().zip(attachments).map(|(name, attachment)| (name, json!({"it": attachment}))).collect();
    let skeleton =
        json!({"bones": [{"name": "root"}], "slots": slots, "skins": [{"name": "default", "attachments": shown}]});
    let document = json!({"format": "openbone", "version": 1, "skeleton": skeleton});
    let mut model =
        crate::format::load(document.to_string().as_bytes(), &Default::default(), &Limits::default()).unwrap();
    for attachment in &mut model.attachments {
        if let Content::Clipping(clip) = &mut attachment.content {
            clip.keeps = keeps;
        }
    }
    model
}

fn scene(keeps: Keeps, attachments: &[Json]) -> Skeleton {
    Skeleton::new(Arc::new(model(keeps, attachments)), 0)
}

fn cut_into(mut buffer: DrawBuffer, skeleton: &Skeleton, placement: Placement) -> DrawBuffer {
    buffer.set_cut_to_masks(true);
    buffer.clear();
    skeleton.draw_into(&mut buffer, placement);
    buffer
}

fn cut(skeleton: &Skeleton) -> DrawBuffer {
    cut_into(DrawBuffer::new(), skeleton, Placement::IDENTITY)
}

fn uncut(skeleton: &Skeleton) -> DrawBuffer {
    let mut buffer = DrawBuffer::new();
    skeleton.draw_into(&mut buffer, Placement::IDENTITY);
    buffer
}

/// Checks on the way that the items and the tint runs agree with the batches.
fn triangle_batches(buffer: &DrawBuffer) -> Vec<Triangles<'_>> {
    assert!(buffer.items().all(|item| item.indices().all(|index| usize::from(index) < item.vertices.len())));
    let batches = buffer.batches().filter_map(|batch| match batch.content {
        BatchContent::Triangles(triangles) => Some(triangles),
        BatchContent::Text(_) => None,
    });
    let has_sound_runs = |batch: &Triangles<'_>| {
        assert!(batch.tint_runs().flat_map(|run| run.indices).eq(0..batch.indices.len()));
    };
    batches.inspect(has_sound_runs).collect()
}

fn triangles(buffer: &DrawBuffer) -> Vec<[Vertex; 3]> {
    let corners = |batch: &Triangles<'_>| {
        batch.indices.iter().map(|&index| batch.vertices[usize::from(index)]).collect::<Vec<_>>()
    };
    triangle_batches(buffer).iter().flat_map(corners).collect::<Vec<_>>().as_chunks().0.to_vec()
}

fn area_of(triangle: &[Vertex; 3]) -> f64 {
    turn(triangle.each_ref().map(position_of)).abs() / 2.0
}

fn area(buffer: &DrawBuffer) -> f64 {
    triangles(buffer).iter().map(area_of).sum()
}

fn covered_area(mask: Mask<'_>) -> f64 {
    let corner = |index: u16| Vec2::from(mask.polygon[usize::from(index)]).as_dvec2();
    mask.indices.as_chunks().0.iter().map(|triangle| turn(triangle.map(corner)).abs() / 2.0).sum()
}

/// Positions are rounded to 32 bits.
#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-4, "{actual} against {expected}");
}

/// Corners at even angles and random distances, so that it never crosses itself.
fn star(random: &mut Mulberry32, corner_count: u32) -> Vec<[f64; 2]> {
    let corner = |step| direction(TAU * f64::from(step) / f64::from(corner_count)) * (1.0 + 6.0 * random.unit());
    (0..corner_count).map(corner).map(Into::into).collect()
}

#[test]
fn each_kind_of_mask_keeps_its_area_in_either_winding() {
    let mirror = Placement::new(Transform::from_scale(-1.0, 1.0) * Transform::from_degrees(20.0));
    let mut polygon = L;
    for (keeps, expected) in ALL_KEEPS.into_iter().zip([12.0, 14.0, 64.0 - 14.0]) {
        // With 4 and 8 cells, the mask runs exactly along the sides of triangles.
        for cells in [1, 1, 3, 3, 4, 4, 8, 8] {
            polygon.reverse();
            let skeleton = scene(keeps, &[mask(&polygon), grid(-2.0, 6.0, cells)]);
            assert_near(area(&cut(&skeleton)), expected);
            assert_near(area(&cut_into(DrawBuffer::new(), &skeleton, mirror)), expected);
        }
    }
}

#[test]
fn uvs_are_interpolated_and_colours_kept() {
    for keeps in ALL_KEEPS {
        let buffer = cut(&scene(keeps, &[mask(&L), grid(-1.5, 5.0, 2)]));
        assert!(buffer.vertices().len() > 9);
        for vertex in buffer.vertices() {
            assert_eq!(vertex.uv.map(|coordinate| coordinate * 16.0), vertex.position);
            assert_eq!((vertex.color, vertex.dark), ([255; 4], [0x20, 0x40, 0x60, 0]));
        }
    }
}

#[test]
fn a_point_is_covered_once_if_the_mask_keeps_it_and_otherwise_never() {
    let mut random = Mulberry32::new(11);
    for round in 0..90 {
        let (keeps, mut polygon) = (ALL_KEEPS[round as usize % 3], star(&mut random, 3 + round / 4));
        if round % 2 == 0 {
            polygon.reverse();
        }
        let (low, high) = (-8.0 * random.unit(), 8.0 * random.unit());
        let triangles = triangles(&cut(&scene(keeps, &[mask(&polygon), grid(low, high, 1 + round % 7)])));
        let corners = || polygon.iter().copied().map(DVec2::from);
        for _ in 0..100 {
            let point = DVec2::new(random.unit(), random.unit()) * (high - low) + low;
            // From outside a hull, some corner is seen with all the others to one side of it.
            let is_outside_hull = corners().any(|one| corners().all(|other| turn([point, one, other]) >= 0.0));
            let is_kept = match keeps {
                INSIDE_POLYGON => contains(corners(), point),
                INSIDE_HULL => !is_outside_hull,
                _ => is_outside_hull,
            };
            let cover = triangles.iter().filter(|triangle| contains(triangle.iter().map(position_of), point));
            assert_eq!(cover.count(), usize::from(is_kept), "round {round}, {point}");
        }
    }
}

#[test]
fn what_the_outline_does_not_enter_is_kept_whole_or_dropped() {
    // It lies across the diagonal that parts the L into convex pieces.
    let inside = [mask(&L), grid(0.5, 1.5, 3)];
    let (whole, kept) = (uncut(&scene(INSIDE_POLYGON, &inside)), cut(&scene(INSIDE_POLYGON, &inside)));
    assert_eq!((kept.vertices(), kept.indices()), (whole.vertices(), whole.indices()));
    assert_eq!(cut(&scene(OUTSIDE_HULL, &inside)).items().count(), 0);
    assert_eq!(cut(&scene(INSIDE_POLYGON, &[mask(&L), grid(2.5, 3.5, 3)])).items().count(), 0);

    // The L has 12 cells, on 21 points of the grid. Away from 0, the error in a bone's right angle is rounded away.
    let skeleton = scene(INSIDE_POLYGON, &[mask(&L), grid(-2.0, 6.0, 8)]);
    let buffer = cut_into(DrawBuffer::new(), &skeleton, Placement::at(10.0, 10.0));
    assert_eq!((buffer.vertices().len(), buffer.indices().len()), (21, 12 * 6));
}

#[test]
fn cut_triangles_join_their_neighbours_and_a_text_keeps_its_mask() {
    let text = json!({"type": "text", "text": "hi", "width": 9, "height": 9});
    let attachments = [grid(10.0, 11.0, 1), mask(&L), grid(-2.0, 6.0, 1), grid(7.0, 8.0, 1), grid(1.0, 3.0, 1), text];
    let buffer = cut(&scene(INSIDE_POLYGON, &attachments));
    assert_eq!(buffer.batches().map(|batch| batch.mask.is_some()).collect::<Vec<_>>(), [false, true]);
    assert_eq!(buffer.items().count(), 4);
    assert_near(area(&buffer), 1.0 + 12.0 + 3.0);
}

#[test]
fn a_stroke_is_cut_with_its_fill_and_stays_out_of_the_item() {
    let shape = json!({"type": "shape", "width": 2, "height": 2, "fill": "#f00", "stroke": "#00f", "strokeWidth": 1});
    let skeleton = scene(INSIDE_POLYGON, &[mask(&L), shape]);
    for buffer in [DrawBuffer::new(), DrawBuffer::with_batch_limits(0, 0)] {
        let buffer = cut_into(buffer, &skeleton, Placement::IDENTITY);
        let area_in = |color| triangles(&buffer).iter().filter(|[first, ..]| first.color == color).map(area_of).sum();
        assert_near(area_in([255, 0, 0, 255]), 1.0);
        assert_near(area_in([0, 0, 255, 255]), 1.5 * 1.5 - 0.5 * 0.5);
        assert!(buffer.items().flat_map(|item| item.vertices).all(|vertex| vertex.color == [255, 0, 0, 255]));
    }
}

#[test]
fn particles_are_cut_and_then_have_no_colours_by_quad() {
    let emitter = json!({
        "type": "particles", "rate": 60, "lifetime": [5, 5], "speed": [0, 0], "startSize": [2, 2], "endSize": [2, 2],
    });
    let mut skeleton = scene(INSIDE_POLYGON, &[mask(&L), emitter]);
    skeleton.solve(0.1);
    let (whole, kept) = (uncut(&skeleton), cut(&skeleton));
    assert!(area(&whole) > 0.0);
    assert_near(area(&kept), area(&whole) / 4.0);
    assert_eq!(kept.items().map(|item| item.particle_colors).collect::<Vec<_>>(), [None]);
}

#[test]
fn an_item_is_split_at_the_limits_of_a_batch() {
    let skeleton = scene(OUTSIDE_HULL, &[grid(10.0, 11.0, 1), mask(&L), grid(-2.0, 6.0, 5)]);
    for (max_vertices, max_indices) in [(10, 1000), (1000, 20)] {
        let buffer = cut_into(DrawBuffer::with_batch_limits(max_vertices, max_indices), &skeleton, Placement::IDENTITY);
        let batches = triangle_batches(&buffer);
        assert!(batches.iter().all(|batch| batch.vertices.len() <= max_vertices && batch.indices.len() <= max_indices));
        assert_eq!(triangles(&buffer), triangles(&cut(&skeleton)));
    }
}

#[test]
fn an_item_is_split_before_its_indices_overflow() {
    // 200 teeth, half as wide as their spacing, across 100 long strips.
    let tooth = |x: f64| [[x, -1.0], [x, 101.0], [x + 0.5, 101.0], [x + 0.5, -1.0]];
    let comb: Vec<_> = (0..200).flat_map(|x| tooth(x.into())).chain([[200.0, -2.0], [-1.0, -2.0]]).collect();
    let points: Vec<_> = (0..=100).flat_map(|y| [0, y, 200, y]).collect();
    let indices: Vec<_> = (0..100).flat_map(|y| [0, 1, 3, 0, 3, 2].map(|step| 2 * y + step)).collect();
    let strips = json!({"type": "mesh", "vertices": points, "uvs": points, "triangles": indices});
    let skeleton = scene(INSIDE_POLYGON, &[mask(&comb), strips]);
    let buffer = cut_into(DrawBuffer::with_batch_limits(usize::MAX, usize::MAX), &skeleton, Placement::IDENTITY);
    assert!(buffer.vertices().len() > 1 << 16);
    assert!(triangle_batches(&buffer).iter().all(|batch| batch.vertices.len() <= 1 << 16));
    assert!((area(&buffer) - 100.0 * 100.0).abs() < 0.01);
}

/// A mask whose coordinates are moved by `offsets`, over a grid. It takes over the deform of a bounding box, since no
/// OpenBone document can deform one.
fn deformed(keeps: Keeps, polygon: &[[f64; 2]], cells: u32, offsets: &[f32]) -> Skeleton {
    let lender = json!({"type": "boundingBox", "vertices": polygon.as_flattened()});
    let mut model = model(keeps, &[mask(polygon), grid(-2.0, 6.0, cells), lender]);
    let deforms = model.attachments[2].outline.deforms;
    model.attachments[0].outline.deforms = deforms;
    let run = model.add_run(0, offsets.iter().copied());
    let mut skeleton = Skeleton::new(Arc::new(model), 0);
    skeleton.pose.deforms.add(deforms[0].unwrap(), run, 1.0);
    skeleton
}

#[test]
fn a_deformed_mask_is_triangulated_anew() {
    // The dent moves from the last corner to the first.
    let dart = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [3.0, 1.0]];
    let skeleton = deformed(INSIDE_POLYGON, &dart, 1, &[3.0, 1.0, 0.0, 0.0, 0.0, 0.0, -3.0, 0.0]);

    let buffer = uncut(&skeleton);
    let mask = buffer.batches().next().unwrap().mask.unwrap();
    let corner = |index: u16| Vec2::from(mask.polygon[usize::from(index)]).as_dvec2();
    let enclosed: f64 = edges((0..4).map(corner)).map(|[from, to]| from.perp_dot(to) / 2.0).sum();
    assert_eq!([covered_area(mask), enclosed], [6.5; 2]);
    assert_near(area(&cut(&skeleton)), 6.5);
}

#[test]
fn a_stencil_gets_the_whole_polygon_and_the_triangles_of_what_it_covers() {
    let expected = [(false, false, 12.0), (true, false, 14.0), (false, true, 14.0)];
    for (keeps, expected) in ALL_KEEPS.into_iter().zip(expected) {
        let buffer = uncut(&scene(keeps, &[mask(&L), grid(-2.0, 6.0, 1)]));
        let mask = buffer.batches().next().unwrap().mask.unwrap();
        assert_eq!(mask.polygon.len(), L.len());
        mask.polygon.as_flattened().iter().zip(L.as_flattened()).for_each(|(&is, &was)| assert_near(is.into(), was));
        assert_eq!((mask.convex, mask.inverse, covered_area(mask)), expected);
    }
}

#[test]
fn the_handover_decides_what_follows_a_mask_that_ends_at_a_mask() {
    let area_after = |handover, end: &str| {
        let mut first = mask(&L);
        first["end"] = end.into();
        let second = mask(&[[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]]);
        let mut model = model(INSIDE_POLYGON, &[first, second, grid(-2.0, 6.0, 1)]);
        for attachment in &mut model.attachments {
            if let Content::Clipping(clip) = &mut attachment.content {
                clip.handover = handover;
            }
        }
        area(&cut(&Skeleton::new(Arc::new(model), 0)))
    };
    let cases = [(Handover::Late, 64.0, 1.0), (Handover::Early, 1.0, 12.0), (Handover::Never, 12.0, 12.0)];
    for (handover, ending_at_the_second, ending_at_itself) in cases {
        assert_near(area_after(handover, "1"), ending_at_the_second);
        assert_near(area_after(handover, "0"), ending_at_itself);
    }
}

#[test]
fn a_mask_with_no_area_keeps_nothing_and_its_inverse_everything() {
    let huge = [[0.0, 0.0], [1e39, 0.0], [0.0, 1e39]];
    for polygon in [[[1.0, 1.0]; 3], [[0.0, 0.0], [2.0, 2.0], [1.0, 1.0]], huge] {
        let areas = ALL_KEEPS.map(|keeps| area(&cut(&scene(keeps, &[mask(&polygon), grid(-2.0, 6.0, 2)]))));
        assert_eq!(areas, [0.0, 0.0, 64.0], "{polygon:?}");
    }
}

#[test]
fn tangled_masks_and_wild_placements_give_sound_batches() {
    let mut random = Mulberry32::new(3);
    for round in 0..150 {
        // So few places make corners repeat and edges overlap.
        let tangle: Vec<_> = (0..3 + round).map(|_| [(); 2].map(|()| (random.unit() * 5.0).floor())).collect();
        let skeleton = match round % 2 {
            0 => deformed(ALL_KEEPS[round % 3], &tangle, 2, &[0.5]),
            _ => scene(ALL_KEEPS[round % 3], &[mask(&tangle), grid(-2.0, 6.0, 2)]),
        };
        for scale in [1.0, 0.0, 1e-44, 7e37, f64::INFINITY, f64::NAN] {
            triangles(&cut_into(DrawBuffer::new(), &skeleton, Placement::new(Transform::from_scale(scale, 1.0))));
        }
    }
}

#[test]
fn the_first_frame_makes_room_for_cuts_that_come_later() {
    let capacities = |DrawBuffer { vertices, indices, items, batches, cutter, .. }: &DrawBuffer| {
        let scratch = [cutter.vertices.capacity(), cutter.triangles.capacity(), cutter.places.capacity()];
        ([vertices.capacity(), indices.capacity(), items.capacity(), batches.0.capacity()], scratch)
    };
    let polygon = star(&mut Mulberry32::new(1), 12);
    for keeps in ALL_KEEPS {
        let at = |low: f64| scene(keeps, &[mask(&polygon), grid(low, low + 12.0, 4)]);
        let mut buffer = cut(&at(-30.0));
        let first = capacities(&buffer);
        for low in -30..30 {
            buffer = cut_into(buffer, &at(low.into()), Placement::IDENTITY);
            assert_eq!(capacities(&buffer), first);
        }
    }
}
