//! The files of `--save` and `--resume`.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::Context;
use ossein::{Limits, Player, Snapshot};

use crate::tell;
use crate::whole_file::WholeFile;

pub(crate) fn read(path: &Path) -> anyhow::Result<Snapshot> {
    let (mut bytes, most) = (Vec::new(), Limits::default().file_bytes as u64);
    let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.with_context(|| format!("{}: cannot be read", path.display()))?;
    Snapshot::from_bytes(bytes).with_context(|| path.display().to_string())
}

pub(crate) fn write(player: &mut Player, mut file: WholeFile) -> anyhow::Result<()> {
    let snapshot = player.save();
    file.write_all(snapshot.as_bytes())?;
    file.finish()?;
    warn_of_unsaved_scripts(&snapshot);
    Ok(())
}

pub(crate) fn warn_of_unsaved_scripts(snapshot: &Snapshot) {
    for script in snapshot.unsaved_scripts() {
        let advice = "give it `onSave` and `onRestore` to keep them";
        tell(
            "warning",
            format_args!("the snapshot lacks the variables of script {script:?}, which starts afresh; {advice}"),
        );
    }
}
