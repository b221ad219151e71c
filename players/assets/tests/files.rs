//! Which sources are read, and which are refused.

use std::{fs, io};

use ossein_assets::{AssetError, AssetKind, Files, Warning};
use tempfile::TempDir;

/// `home/art/inside.txt` and `elsewhere/outside.txt`, with the files of a document in `home`.
fn folders() -> (TempDir, Files) {
    let root = tempfile::tempdir().unwrap();
    for (folder, file) in [("home/art", "inside.txt"), ("elsewhere", "outside.txt")] {
        fs::create_dir_all(root.path().join(folder)).unwrap();
        fs::write(root.path().join(folder).join(file), file).unwrap();
    }
    let files = Files::beside(root.path().join("home/document.obone"));
    (root, files)
}

#[test]
fn paths_stay_inside_the_documents_folder_until_another_is_allowed() {
    let (root, files) = folders();
    assert_eq!(files.read("art/../art/inside.txt").unwrap(), b"inside.txt");
    let absolute = root.path().join("elsewhere/outside.txt");
    for source in ["../elsewhere/outside.txt", absolute.to_str().unwrap()] {
        assert!(matches!(files.read(source), Err(AssetError::Outside(_))), "{source}");
        assert_eq!(files.clone().allow(root.path().join("elsewhere")).read(source).unwrap(), b"outside.txt");
    }
}

#[cfg(unix)]
#[test]
fn a_link_counts_as_where_it_leads() {
    let (root, files) = folders();
    std::os::unix::fs::symlink("../elsewhere", root.path().join("home/out")).unwrap();
    std::os::unix::fs::symlink("art/inside.txt", root.path().join("home/in.txt")).unwrap();
    assert!(matches!(files.read("out/outside.txt"), Err(AssetError::Outside(_))));
    assert_eq!(files.read("in.txt").unwrap(), b"inside.txt");
}

#[test]
fn what_is_not_a_small_plain_file_is_refused() {
    let (root, files) = folders();
    assert!(matches!(files.read(""), Err(AssetError::NoSource)));
    assert!(matches!(files.read("art"), Err(AssetError::Unreadable(_))));
    assert!(matches!(files.read("absent.png"), Err(AssetError::Unreadable(_))));
    assert!(matches!(files.read("https://example.invalid/a.png"), Err(AssetError::Url)));
    assert!(matches!(files.read("\\\\machine\\share\\a.png"), Err(AssetError::Url)));
    fs::File::create(root.path().join("home/huge")).unwrap().set_len((256 << 20) + 1).unwrap();
    assert!(matches!(files.read("huge"), Err(AssetError::TooLarge(text)) if text.contains("Limits::file_bytes")));
}

/// Opening it would wait for a writer for ever.
#[cfg(unix)]
#[test]
fn a_pipe_is_not_opened() {
    let (root, files) = folders();
    assert!(std::process::Command::new("mkfifo").arg(root.path().join("home/pipe")).status().unwrap().success());
    assert!(files.read("pipe").unwrap_err().to_string().contains("not a plain file"));
}

#[test]
fn a_path_outside_does_not_tell_whether_a_file_is_there() {
    let (_root, files) = folders();
    let assert_outside = |source| assert!(matches!(files.read(source), Err(AssetError::Outside(_))), "{source}");
    _ = ["../elsewhere/absent.txt", "../absent/absent.txt", "..\\elsewhere\\outside.txt"].map(assert_outside);
    _ = ["../elsewhere/../home/art/inside.txt", "../absent/../home/art/inside.txt"].map(assert_outside);
    assert_eq!(files.read("../home/art/../art/inside.txt").unwrap(), b"inside.txt");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../elsewhere/absent", _root.path().join("home/link")).unwrap();
        _ = ["link", "link/absent.txt"].map(assert_outside);
    }
}

#[test]
fn a_path_may_have_backslashes_spaces_and_accents() {
    let (root, files) = folders();
    fs::write(root.path().join("home/art/héros 1.PNG"), "it").unwrap();
    assert_eq!(files.read(".\\art\\héros 1.PNG").unwrap(), b"it");
}

#[test]
fn data_uris_need_no_folder() {
    let files = Files::embedded();
    assert_eq!(files.read("data:image/png;base64,AAEC").unwrap(), [0, 1, 2]);
    assert_eq!(files.read("DATA:,a%20b").unwrap(), b"a b");
    assert!(matches!(files.read("data:;base64,A"), Err(AssetError::Undecodable(_))));
    assert!(matches!(files.read("a.png"), Err(AssetError::NotEmbedded)));
}

#[test]
fn a_hosts_loader_gets_all_but_data_uris() {
    let files = Files::from_loader(|source| match source {
        "absent" => Err(io::Error::other("not in the pack")),
        _ => Ok(source.into()),
    });
    assert_eq!(files.read("pack://../a.png").unwrap(), b"pack://../a.png");
    assert_eq!(files.read("data:,x").unwrap(), b"x");
    let warning = Warning::new(AssetKind::Image, "cape", "absent", files.read("absent").unwrap_err());
    assert_eq!(warning.to_string(), r#"image "cape" ("absent"): it cannot be read: not in the pack"#);
}
