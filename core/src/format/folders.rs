//! Keeping the paths in a document inside the folders that it may read.

use std::borrow::Cow;
use std::io;
use std::path::{Component, Path, PathBuf};

/// A `src` with `/` between its folders, also if it was written on Windows.
pub fn with_slashes(source: &str) -> Cow<'_, str> {
    if is_url(source) || !source.contains('\\') { source.into() } else { source.replace('\\', "/").into() }
}

/// Whether a `src` has a scheme, as `data:` URIs do too, or is a path to another machine.
pub fn is_url(source: &str) -> bool {
    let scheme = source.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
    // One letter before the colon is a drive. On Windows, merely looking at `\\machine\share` contacts that machine.
    (scheme > 1 && source[scheme..].starts_with(':')) || matches!(source.as_bytes(), [b'/' | b'\\', b'/' | b'\\', ..])
}

/// Where a path from `home` leads once its links are followed, or `None` if that is in none of the folders.
///
/// It is `None` also if nothing is there, so that a document cannot find out which files its host has.
pub fn locate(home: &Path, others: &[PathBuf], source: &str) -> io::Result<Option<PathBuf>> {
    let home = or_here(home).canonicalize()?;
    let is_inside = |path: &Path| {
        let mut others = others.iter().filter_map(|other| or_here(other).canonicalize().ok());
        path.starts_with(&home) || others.any(|other| path.starts_with(other))
    };
    // This is the longest path that Linux takes, and it bounds the search below.
    if source.len() > 4096 {
        return Err(io::ErrorKind::InvalidFilename.into());
    }
    let (mut path, mut has_descended) = (home.clone(), false);
    for component in Path::new(&*with_slashes(source)).components() {
        // Coming back out of a folder would tell that it is there.
        if component == Component::ParentDir && has_descended {
            let Some(folder) = follow(&path, &is_inside)? else { return Ok(None) };
            path = folder;
        }
        has_descended = matches!(component, Component::Normal(_));
        path.push(component);
    }
    follow(&path, &is_inside)
}

/// An error only for what is missing inside the folders. A link to nothing may lead anywhere.
fn follow(path: &Path, is_inside: &dyn Fn(&Path) -> bool) -> io::Result<Option<PathBuf>> {
    let error = match path.canonicalize() {
        Ok(found) => return Ok(Some(found).filter(|found| is_inside(found))),
        Err(error) => error,
    };
    let nearest = path.ancestors().take(64).find(|each| each.symlink_metadata().is_ok());
    let is_missing = nearest.and_then(|each| each.canonicalize().ok()).is_some_and(|each| is_inside(&each));
    if is_missing { Err(error) } else { Ok(None) }
}

/// The parent of a bare file name is the empty path, which cannot be opened.
fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}
