//! `ossein view`, on a display of its own. It needs Xvfb, xdotool and a Vulkan driver, such as Mesa's software one.
#![cfg(all(target_os = "linux", feature = "scripts"))]

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// The part of the window that is not the panel.
const STAGE: [usize; 2] = [800, 640];

const LABEL_COLOR: [u8; 3] = [0xff, 0xfa, 0xf0];

/// Ends its process, also when the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Asked politely, Xvfb removes its socket.
        let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
        let _ = self.0.wait();
    }
}

struct Desktop {
    _server: Running,
    display: String,
    folder: TempDir,
}

impl Desktop {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        command
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1080x640x24", "-fbdir"])
            .arg(folder.path());
        let mut server = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("install Xvfb"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { _server: server, display: format!(":{}", number.trim()), folder }
    }

    fn ossein(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ossein"));
        // With this empty configuration, ALSA has no device.
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env("ALSA_CONFIG_PATH", "/dev/null");
        command.env("WINIT_X11_SCALE_FACTOR", "1").current_dir(&self.folder).args(arguments);
        command
    }

    fn pointer(&self, actions: &str) {
        let status = Command::new("xdotool").env("DISPLAY", &self.display).args(actions.split(' ')).status();
        assert!(status.expect("install xdotool").success());
    }

    /// The stage's rows, from the file in which Xvfb keeps its screen: a header, and then blue, green, red and a gap.
    fn stage(&self) -> Vec<[u8; 3]> {
        let file = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - 4 * 1080 * 640..].as_chunks::<4>().0;
        pixels.chunks(1080).flat_map(|row| &row[..STAGE[0]]).map(|&[blue, green, red, _]| [red, green, blue]).collect()
    }

    /// The width of the button's label in a picture that the CPU renderer makes.
    fn width_of(&self, label: &str) -> usize {
        let (size, step) = (format!("{}x{}", STAGE[0], STAGE[1]), format!("0 text label {label}"));
        let mut play =
            self.ossein(&["play", "button.obone", "--for", "0.1", "--png", "a.png", "--size", &size, "--at", &step]);
        assert!(play.output().unwrap().status.success());
        let file = BufReader::new(File::open(self.folder.path().join("a.png")).unwrap());
        let mut bytes = vec![0; 4 * STAGE[0] * STAGE[1]];
        png::Decoder::new(file).read_info().unwrap().next_frame(&mut bytes).unwrap();
        label_width(&bytes.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>())
    }

    /// The button breathes, which changes its width by a few hundredths. The labels differ by much more.
    #[track_caller]
    fn wait_for_label(&self, label: &str) {
        let (wanted, start) = (self.width_of(label), Instant::now());
        assert!(wanted > 100);
        while label_width(&self.stage()).abs_diff(wanted) > wanted / 25 {
            let errors = || fs::read_to_string(self.folder.path().join("errors")).unwrap();
            assert!(start.elapsed() < Duration::from_secs(120), "{label:?} never showed: {}", errors());
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

fn label_width(stage: &[[u8; 3]]) -> usize {
    let columns = (0..stage.len()).filter(|&at| stage[at] == LABEL_COLOR).map(|at| at % STAGE[0]);
    columns.clone().max().zip(columns.min()).map_or(0, |(right, left)| right - left)
}

#[test]
fn a_click_raises_the_counter_and_a_reload_keeps_it() {
    let desktop = Desktop::start();
    let (examples, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples"), desktop.folder.path());
    let button = fs::read_to_string(examples.join("button.obone")).unwrap();
    fs::write(folder.join("button.obone"), &button).unwrap();
    let mut view = desktop.ossein(&["view", "button.obone", "--assets", examples.to_str().unwrap()]);
    std::os::unix::fs::symlink(examples.join("assets"), folder.join("assets")).unwrap();
    let [output, errors] = ["output", "errors"].map(|name| File::create(folder.join(name)).unwrap());

    desktop.pointer("mousemove 20 20");
    let _viewer = Running(view.stdout(output).stderr(errors).spawn().unwrap());
    desktop.wait_for_label("0 clicks");
    desktop.pointer("mousemove 400 370 click 1 mousemove 20 20");
    desktop.wait_for_label("1 click");

    fs::write(folder.join("button.obone"), button.replace("{clicks} {noun}", "{clicks:000000000}")).unwrap();
    desktop.wait_for_label("000000001");

    let [output, errors] = ["output", "errors"].map(|name| fs::read_to_string(folder.join(name)).unwrap());
    assert!(output.contains("input  clicks = 1\n") && output.contains("audio  play click"), "{output}");
    let warnings: Vec<_> = errors.lines().filter(|line| line.starts_with("warning: ")).collect();
    assert!(matches!(warnings[..], [only] if only.contains("without sound")), "{errors}");
}

#[test]
fn a_drag_goes_on_outside_the_window_and_ends_there() {
    let desktop = Desktop::start();
    let output = desktop.folder.path().join("output");
    let mut view = desktop.ossein(&["view", concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/slider.obone")]);
    let _viewer = Running(view.stdout(File::create(&output).unwrap()).stderr(Stdio::null()).spawn().unwrap());
    let repeat_until = |actions: &str, line: &str| {
        let (start, printed) = (Instant::now(), || fs::read_to_string(&output).unwrap());
        while !printed().contains(line) {
            assert!(start.elapsed() < Duration::from_secs(120), "{line:?} never came: {}", printed());
            desktop.pointer(actions);
            std::thread::sleep(Duration::from_millis(100));
        }
    };

    repeat_until("mousemove 20 20 mousemove 486 390", "hover = true");
    repeat_until("mousedown 1", "held = true");
    // That leaves the screen's bottom rows bare.
    desktop.pointer("search --name slider.obone windowmove --sync 0 -200");
    repeat_until("mousemove 1000 590 mousemove 1000 600", "volume = 100");
    repeat_until("mouseup 1", "event  changed");
}

#[test]
fn with_no_display_it_says_what_to_use() {
    let mut view = Command::new(env!("CARGO_BIN_EXE_ossein"));
    view.args(["view", "../../examples/button.obone"]).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let output = view.output().unwrap();
    assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("--png"), "{output:?}");
}
