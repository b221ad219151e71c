//! Gathers the Rust examples of the README and of `docs/` into doctests.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The manual's paths start at the root of the repository.
const GO_TO_ROOT: &str = r#"std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).unwrap();"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rustc-check-cfg=cfg(packaged)");
    // A packaged copy of this crate has neither the manual nor the examples beside it.
    if Path::new("Cargo.toml.orig").exists() {
        println!("cargo::rustc-cfg=packaged");
        return Ok(());
    }
    println!("cargo::rerun-if-changed=../README.md\ncargo::rerun-if-changed=../docs");
    let mut pages = vec![PathBuf::from("../README.md")];
    for entry in fs::read_dir("../docs")? {
        pages.extend(Some(entry?.path()).filter(|path| path.extension().is_some_and(|extension| extension == "md")));
    }
    // Its examples need Bevy, so the plugin's crate tests them.
    pages.retain(|page| !page.ends_with("bevy.md"));
    pages.sort();

    let mut modules = String::new();
    for page in pages {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let text = fs::read_to_string(&page)?;
        let mut lines = text.lines().map(str::trim_start).zip(1..);
        while let Some((fence, number)) = lines.find(|(line, _)| line.starts_with("```rust")) {
            let code: Vec<_> =
                lines.by_ref().map(|(line, _)| line).take_while(|line| !line.starts_with("```")).collect();
            let doctest = format!("{fence}\n{}\n```", run_from_root(&code.join("\n")));
            writeln!(modules, "#[doc = {doctest:?}]\nmod {name}_line_{number} {{}}")?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("manual.rs"), modules)?)
}

fn run_from_root(code: &str) -> String {
    match code.find("fn main(").and_then(|start| Some(start + code[start..].find('{')? + 1)) {
        Some(body) => format!("{}{GO_TO_ROOT}{}", &code[..body], &code[body..]),
        None if code.ends_with("(())") => format!("{GO_TO_ROOT}\n{code}"),
        None => format!("{GO_TO_ROOT}\n{code}\nOk::<(), Box<dyn std::error::Error>>(())"),
    }
}
