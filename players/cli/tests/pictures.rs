//! `ossein play --png` and `--gif`.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

/// A red square of 10 units that slides from x = 5 to x = 105 in a second, on a blue artboard of 40 × 20.
const SLIDER: &str = r##"{
    "format": "openbone", "width": 40, "height": 20, "originX": 0, "originY": 10, "background": "#0000ff",
    "skeleton": {
        "bones": [{"name": "root"}],
        "slots": [{"name": "square", "bone": "root", "attachment": "square"}],
        "skins": [{"name": "default", "attachments": {"square": {
            "square": {"type": "shape", "shape": "rect", "x": 5, "width": 10, "height": 10, "fill": "#ff0000"}
        }}}]
    },
    "animations": [{"name": "slide", "timelines": [
        {"target": "bone", "id": "root", "property": "x", "keys": [{"time": 0, "value": 0}, {"time": 1, "value": 100}]}
    ]}]
}"##;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

struct Folder(TempDir);

struct Png {
    size: [u32; 2],
    bytes: Vec<u8>,
}

impl Png {
    fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.bytes.as_chunks().0[(y * self.size[0] + x) as usize]
    }
}

impl Folder {
    fn with(document: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("home")).unwrap();
        fs::write(folder.path().join("home/it.obone"), document).unwrap();
        Self(folder)
    }

    fn run(&self, line: &str) -> Output {
        Command::new(env!("CARGO_BIN_EXE_ossein")).args(line.split(' ')).current_dir(&self.0).output().unwrap()
    }

    /// The picture, and what went to standard error.
    #[track_caller]
    fn png(&self, options: &str) -> (Png, String) {
        let output = self.run(&format!("play --png out.png {options}"));
        assert!(output.status.success(), "{output:?}");
        let file = BufReader::new(File::open(self.0.path().join("out.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        (Png { size: [frame.width, frame.height], bytes }, String::from_utf8(output.stderr).unwrap())
    }

    fn gif_delays(&self, options: &str) -> Vec<u16> {
        assert!(self.run(&format!("play home/it.obone --gif out.gif {options}")).status.success());
        let frames = gif::Decoder::new(File::open(self.0.path().join("out.gif")).unwrap()).unwrap();
        frames.into_iter().map(|frame| frame.unwrap().delay).collect()
    }
}

#[test]
fn a_png_is_the_last_frame_on_the_artboard() {
    let (png, errors) = Folder::with(SLIDER).png("home/it.obone --for 0.2");
    assert_eq!((png.size, &*errors), ([40, 20], ""));
    assert_eq!([19, 20, 29, 30].map(|x| png.at(x, 10)), [BLUE, RED, RED, BLUE]);
}

#[test]
fn size_background_frame_and_overlay_each_show() {
    let folder = Folder::with(SLIDER);
    let png = |options: &str| folder.png(&format!("home/it.obone {options}")).0;
    assert_eq!(png("--for 0 --size 80").size, [80, 40]);
    let tall = png("--for 0 --size 80x100 --background #00000000");
    assert_eq!([39, 40, 59, 60].map(|y| tall.at(10, y)), [[0; 4], RED, RED, [0; 4]]);
    // From x = 0 to 100, with a margin of 2.
    let motion = png("--for 0.9 --frame motion");
    assert_eq!((motion.size, [91, 92, 101, 102].map(|x| motion.at(x, 7))), ([104, 14], [BLUE, RED, RED, BLUE]));
    assert_eq!(png("--for 0.2 --overlay").at(20, 10), [255, 170, 30, 255]);
}

#[test]
fn a_gif_lasts_as_long_as_the_run_at_no_more_than_fifty_frames_a_second() {
    let folder = Folder::with(SLIDER);
    assert_eq!(folder.gif_delays("--for 0.2"), [3, 4, 3, 3, 4, 3]);
    assert_eq!(folder.gif_delays("--for 0.1 --fps 50"), [2; 5]);
    assert_eq!(folder.gif_delays("--for 0").len(), 1);
}

#[test]
fn an_image_outside_the_folder_is_one_warning_and_white_until_its_folder_is_allowed() {
    let images = r#""images": [{"name": "paint", "src": "../paint.png"}], "skeleton""#;
    let document =
        SLIDER.replace(r#""skeleton""#, images).replace(r#""type": "shape""#, r#""type": "region", "image": "paint""#);
    let folder = Folder::with(&document);
    let blue = Folder::with(SLIDER);
    blue.png("home/it.obone --for 0.9");
    fs::copy(blue.0.path().join("out.png"), folder.0.path().join("paint.png")).unwrap();

    let (png, errors) = folder.png("home/it.obone --for 0.1 --gif out.gif --background #000000");
    assert!(
        errors.lines().count() == 1 && errors.contains("\"../paint.png\"") && errors.contains("--assets"),
        "{errors}"
    );
    assert_eq!(png.at(15, 10), [255; 4]);
    let (png, errors) = folder.png("home/it.obone --for 0.1 --assets . --background #000000");
    assert_eq!((png.at(15, 10), &*errors), (BLUE, ""));
}

#[cfg(feature = "spine")]
#[test]
fn a_chosen_atlas_brings_its_pages_from_any_folder() {
    let (folder, robot) = (Folder::with(""), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/robot"));
    for (from, to) in [("robot.json", "home/robot.json"), ("robot.atlas", "sheet.txt"), ("robot.png", "robot.png")] {
        fs::copy(robot.join(from), folder.0.path().join(to)).unwrap();
    }
    assert_eq!(folder.png("home/robot.json --atlas sheet.txt --for 0 --size 16").1, "");
}

#[test]
fn a_run_that_fails_leaves_the_old_files_and_no_others() {
    let folder = Folder::with(&SLIDER.replace(r#", "attachment": "square""#, ""));
    let path = |name: &str| folder.0.path().join(name);
    ["a.png", "a.gif"].iter().for_each(|name| fs::write(path(name), "old").unwrap());
    let play = |options: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ossein"));
        command.args(["play", "home/it.obone", "--png", "a.png", "--gif", "a.gif"]).args(options).current_dir(path(""));
        command.output().unwrap()
    };
    for (options, complaint) in [
        (["--at", "0.5 click square"], "hit area"),
        (["--size", "0x5"], "from 1 to 8192"),
        (["--size", "wide"], "640x480"),
        (["--wav", "absent/a.wav"], "cannot be written"),
    ] {
        let output = play(&options);
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(complaint),
            "{output:?}"
        );
        assert!(["a.png", "a.gif"].iter().all(|name| fs::read(path(name)).unwrap() == b"old"));
        assert_eq!(Path::read_dir(&path("")).unwrap().count(), 3);
    }
}
