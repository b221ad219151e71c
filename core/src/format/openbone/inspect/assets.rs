//! Images, atlas regions, fonts and sounds, and whether their files are there.

use glam::DVec2;
use hashbrown::{HashMap, HashSet};

use crate::format::Files;
use crate::format::folders::is_url;
use crate::format::json::quoted;
use crate::format::node::Node;
use crate::format::openbone::id_of;

pub(super) fn check(root: Node<'_>, files: &Files<'_>) {
    let atlas = root.section("atlas");
    let packed = check_regions(atlas);
    let loose = root.objects("images").filter(|&image| !packed.contains(id_of(image)));
    let sounds = root.section("audio").objects("assets");
    for asset in loose.chain(atlas.objects("pages")).chain(root.objects("fonts")).chain(sounds) {
        let source = asset.required("src").and_then(Node::as_text);
        if let Some(path) = source.filter(|source| asset.may_search(look_up_steps(source)) && files.lacks_asset(source))
        {
            let message = format!(
                "there is no file {} inside the document's folder; put it there, or correct its path",
                quoted(path)
            );
            asset.at("src").warn("missing-asset", message);
        }
    }
    for font in root.objects("fonts") {
        if font.text("family").or_else(|| font.text("name")).is_none_or(str::is_empty) {
            font.breach("missing-field", "no text can ask for this font; add `family`");
        }
    }
}

/// Each part of a path takes calls to the system.
fn look_up_steps(source: &str) -> usize {
    if is_url(source) { 0 } else { 1024 + 16 * source.len() }
}

/// Returns the ids of the images that have a region.
fn check_regions(atlas: Node<'_>) -> HashSet<&str> {
    let page_sizes: HashMap<_, _> =
        atlas.objects("pages").map(|page| (id_of(page), page.point("width", "height"))).collect();
    let mut packed = HashSet::new();
    for region in atlas.objects("regions") {
        if let Some(image) = region.word("image").filter(|image| !packed.insert(*image)) {
            let message = format!("an earlier region holds {} too; remove one of them", quoted(image));
            region.at("image").breach("duplicate-id", message);
        }
    }
    for region in atlas.objects("regions").chain(atlas.object("white")) {
        let Some(page) = region.text("page").and_then(|page| page_sizes.get(page)) else { continue };
        let (start, size) = (region.point("x", "y"), region.point("width", "height"));
        let end = start + if region.flag("rotated") { DVec2::new(size.y, size.x) } else { size };
        if start.min(end).min_element() < 0.0 || start.max(end).cmpgt(*page).any() {
            let message = format!(
                "this runs from ({}, {}) to ({}, {}), off its page of {} × {}; pack the atlas again",
                start.x, start.y, end.x, end.y, page.x, page.y
            );
            region.breach("out-of-range", message);
        }
    }
    packed
}
