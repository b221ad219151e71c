//! The scripts of `runaways.js`.

use crate::Draft;

const SPACES: &str = "const spaces = ' '.repeat(32000);";
const DEEP: &str =
    "function deep() { let C = Array; for (let i = 0; i < 14; i++) C = class extends C {}; return new C }";

/// A script that tries to go too far.
#[derive(Clone, Copy, Debug)]
pub struct Runaway {
    /// As it is written.
    pub code: &'static str,
    /// A part of its error, unless it is to be suspended.
    pub error: Option<&'static str>,
}

/// All of them.
pub fn runaways() -> impl Iterator<Item = Runaway> {
    let lines = include_str!("../runaways.js").lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.map(|line| {
        line.split_once(" // ")
            .map_or(Runaway { code: line, error: None }, |(code, error)| Runaway { code, error: Some(error) })
    })
}

impl Runaway {
    /// A document with this script, and then one that counts the frames in the input `frames`.
    pub fn draft(self) -> Draft {
        let (setup, body) = self.code.split_once('§').unwrap_or(("", self.code));
        let spaces = if self.code.contains("spaces") { SPACES } else { "" };
        Draft::default()
            .input("frames", 0)
            .script("wild", &format!("{spaces} {DEEP} {setup}\nfunction onUpdate(dt) {{ if (dt) {{ {body} }} }}"))
            .script("tame", "function onUpdate(dt) { if (dt) ob.setInput('frames', ob.input('frames') + 1) }")
    }
}
