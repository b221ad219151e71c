//! `ossein new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail, ensure};
use ossein::{Document, Encoding};
use serde_json::{Value as Json, json};

use crate::{Loading, Status, tell};

const STARTER: &str = include_str!("../starter.obone");
const SCHEMA: &str = ossein::Document::SCHEMA;
const SCHEMA_FILE: &str = "obone.schema.json";
const FADE_SECONDS: f64 = 0.2;
const LINE_WIDTH: usize = 120;

/// Write a starter document, or a state machine over the animations of a Spine export
///
/// It also writes obone.schema.json beside the document, which gives completion in editors. No file is overwritten.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ossein new ball.obone\n  ossein new hero.obone --from export/hero.skel")]
pub(crate) struct Arguments {
    /// The .obone file to write
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The Spine export (.json, .skel) to take the skeleton and animations from
    #[arg(long, value_name = "EXPORT")]
    from: Option<PathBuf>,
    #[command(flatten)]
    loading: Loading,
}

impl Arguments {
    pub(crate) fn run(self, out: &mut impl Write) -> anyhow::Result<Status> {
        let output = self.output.display();
        let is_obone = self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obone"));
        ensure!(is_obone, "{output}: end the name in .obone");
        ensure!(self.output.symlink_metadata().is_err(), "{output}: is there already; choose another name");
        ensure!(self.from.is_some() || self.loading.atlas.is_none(), "--atlas is that of an export; add --from EXPORT");
        let export = self.from.as_deref().map(|path| Export::open(path, &self.loading)).transpose()?;

        let folder = folder_of(&self.output);
        fs::create_dir_all(folder).with_context(|| format!("{}: cannot be made", folder.display()))?;
        let name = json!(self.output.file_stem().unwrap_or_default().to_string_lossy());
        let text = match &export {
            Some(export) => lay_out(&export.document(name, folder)?, 0, 0) + "\n",
            None => STARTER.replacen("\"Starter\"", &name.to_string(), 1),
        };
        create(&self.output, &text).with_context(|| format!("{output}: cannot be written"))?;
        writeln!(out, "wrote {output}")?;

        let schema = self.output.with_file_name(SCHEMA_FILE);
        match create(&schema, SCHEMA) {
            Ok(()) => writeln!(out, "wrote {}", schema.display())?,
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => tell("warning", format_args!("{}: cannot be written: {error}", schema.display())),
        }
        let options = export.map(|export| export.options_to_load(folder)).transpose()?.unwrap_or_default();
        if !options.is_empty() {
            let command = format!("ossein play {}{options}", shell_word(&self.output));
            let advice =
                "a program allows it with `Loader::allow`. A document beside the export or above it needs neither";
            tell("warning", format_args!("the rig is outside the document's folder, so run `{command}`; {advice}"));
        }
        Ok(Status::Success)
    }
}

struct Export<'a> {
    path: &'a Path,
    rig: Document,
}

impl<'a> Export<'a> {
    fn open(path: &'a Path, loading: &Loading) -> anyhow::Result<Self> {
        let rig = loading.open(path)?;
        // Only an OpenBone document can be converted.
        let is_openbone = loading.loader().convert(&fs::read(path)?, Encoding::Binary).is_ok();
        ensure!(!is_openbone, "{}: is not a Spine export; to start from an OpenBone document, copy it", path.display());
        Ok(Self { path, rig })
    }

    fn atlas(&self) -> Option<PathBuf> {
        self.rig.atlas().map(|atlas| self.path.with_file_name("").join(atlas))
    }

    /// The options without which a document in this folder may not read the export and its atlas.
    fn options_to_load(&self, folder: &Path) -> io::Result<String> {
        let (mut allowed, mut options) = (vec![folder.canonicalize()?], String::new());
        for file in [Some(self.path.into()), self.atlas()].into_iter().flatten() {
            // A link needs both its own folder and that of its target.
            for needed in [folder_of(&file), folder_of(&file.canonicalize()?)] {
                let real = needed.canonicalize()?;
                if !allowed.iter().any(|each| real.starts_with(each)) {
                    options += &format!(" --assets {}", shell_word(needed));
                    allowed.push(real);
                }
            }
        }
        Ok(options)
    }

    /// A document for this folder, with a looping state and a trigger for each animation.
    fn document(&self, name: Json, folder: &Path) -> anyhow::Result<Json> {
        let mut rig = json!({"spine": relative_path(self.path, folder)?});
        if let Some(atlas) = self.atlas() {
            rig["atlas"] = relative_path(&atlas, folder)?.into();
        }
        let each = |write: fn(&str) -> Json| Vec::from_iter(self.rig.animations().map(|each| write(each.name)));
        Ok(json!({
            "$schema": SCHEMA_FILE,
            "format": "openbone",
            "version": 1,
            "name": name,
            "rig": rig,
            "stateMachines": [{
                "name": "main",
                "inputs": each(|name| json!({"name": name, "type": "trigger"})),
                "layers": [{
                    "name": "body",
                    "entry": self.resting_animation(),
                    "states": each(|name| json!({"name": name, "animation": name, "loop": true})),
                    "transitions": each(|name| {
                        json!({"from": "@any", "to": name, "duration": FADE_SECONDS, "conditions": [{"input": name}]})
                    }),
                }],
            }],
        }))
    }

    /// The one with the shortest name that has `idle` in it, else the first that moves.
    fn resting_animation(&self) -> Option<&str> {
        let idle = self.rig.animations().filter(|each| each.name.to_lowercase().contains("idle"));
        let moving = || self.rig.animations().min_by_key(|each| each.duration == 0.0);
        Some(idle.min_by_key(|each| each.name.len()).or_else(moving)?.name)
    }
}

fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_plain = text.chars().all(|character| character.is_alphanumeric() || "-_./\\:".contains(character));
    if is_plain { text.into() } else { format!("\"{text}\"") }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The way from a folder to a file. Links to folders are resolved first, because `..` follows them.
fn relative_path(file: &Path, folder: &Path) -> anyhow::Result<String> {
    let (from, to) =
        (folder.canonicalize()?, folder_of(file).canonicalize()?.join(file.file_name().unwrap_or_default()));
    let shared = from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
    let steps = from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared));
    match steps.map(|step| step.as_os_str().to_str()).collect::<Option<Vec<_>>>().map(|steps| steps.join("/")) {
        Some(path) if !path.contains(':') => Ok(path),
        _ => bail!(
            "{}: a document cannot name this; move it to the same drive, under a path in UTF-8 with no colon",
            file.display()
        ),
    }
}

/// Writes a file that must not exist yet, and leaves nothing behind if the disk fills up.
fn create(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| _ = fs::remove_file(path))
}

/// JSON for a person to edit: what fits in the rest of its line stays on it.
fn lay_out(json: &Json, indent: usize, column: usize) -> String {
    let (members, [open, close]): (Vec<_>, _) = match json {
        Json::Array(entries) => (entries.iter().map(|entry| (String::new(), entry)).collect(), ['[', ']']),
        Json::Object(fields) => {
            (fields.iter().map(|(key, value)| (format!("{}: ", json!(key)), value)).collect(), ['{', '}'])
        }
        _ => return json.to_string(),
    };
    let inner = indent + 2;
    let members =
        Vec::from_iter(members.iter().map(|(key, value)| key.clone() + &lay_out(value, inner, inner + key.len())));
    let line = format!("{open}{}{close}", members.join(", "));
    if column + line.len() < LINE_WIDTH && !line.contains('\n') {
        return line;
    }
    format!("{open}\n{:inner$}{}\n{:indent$}{close}", "", members.join(&format!(",\n{:inner$}", "")), "")
}
