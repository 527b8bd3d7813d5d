//! Files that appear whole or not at all.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// A file could not be written. Whatever stood at its path is untouched.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    /// The file that was asked for.
    pub path: PathBuf,
    /// What the system said.
    pub cause: io::Error,
}

/// Writes `contents` to `path`, making its folder if need be.
///
/// Readers see the old file or the whole new one, even after a crash or on a full disk.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), WriteError> {
    write_file_with(path, |file| file.write_all(contents.as_ref()))
}

/// Like [`write_file`], for contents that `fill` streams into a buffered file.
pub fn write_file_with(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), WriteError> {
    replace(path, fill).map_err(|cause| WriteError {
        path: path.to_owned(),
        cause,
    })
}

fn replace(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    let write = |file: &File| {
        let mut buffered = BufWriter::new(file);
        fill(&mut buffered)?;
        buffered.flush()
    };
    // A rename would put a plain file in the place of a pipe or a device.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return write(&File::options().write(true).open(path)?);
    }
    let target = Target::of(path)?;
    fs::create_dir_all(&target.folder)?;
    // `File::create_new` gives the user's usual permissions, where tempfile's own are private.
    let draft = tempfile::Builder::new()
        .prefix(&target.draft_prefix())
        .make_in(&target.folder, |draft| File::create_new(draft))?;
    write(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(target.folder.join(target.name))?;
    Ok(())
}

/// Removes what killed writers of `path` left behind. No other writer may be at work.
pub fn remove_drafts(path: &Path) -> io::Result<()> {
    let target = Target::of(path)?;
    for entry in fs::read_dir(&target.folder)? {
        let entry = entry?;
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with(&target.draft_prefix())
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Where a file really is, so that a link to it still leads to the new contents.
struct Target {
    folder: PathBuf,
    name: OsString,
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let (folder, name) = path
            .parent()
            .zip(path.file_name())
            .ok_or(io::ErrorKind::IsADirectory)?;
        Ok(Self {
            folder: folder.to_owned(),
            name: name.to_owned(),
        })
    }

    fn draft_prefix(&self) -> String {
        format!(".{}.seepwrap-draft-", self.name.display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new folder/table.csv");
        write_file(&path, "old").unwrap();
        let error = write_file_with(&path, |file| {
            file.write_all(&[b'x'; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        })
        .unwrap_err();
        assert!(error.to_string().contains("table.csv"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }

    #[test]
    fn only_a_files_own_drafts_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let names = [
            "a.csv",
            ".a.csv.seepwrap-draft-x1",
            ".b.csv.seepwrap-draft-x1",
        ];
        let paths = names.map(|name| folder.path().join(name));
        paths.iter().for_each(|path| fs::write(path, "").unwrap());
        remove_drafts(&paths[0]).unwrap();
        assert_eq!(paths.map(|path| path.exists()), [true, false, true]);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        write_file(&file, "old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write_file(&link, "new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
    }
}
