//! Where results go: what a run may replace, and the folder that holds its files beside whatever
//! the user keeps there.

mod guard;
mod results;

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use tables::WriteError;
use walkdir::WalkDir;

pub use guard::{Guard, Refusal};
pub use results::Writer;

/// A finished run could not be put in its folder.
#[derive(Debug, thiserror::Error)]
pub enum PublishError {
    /// Something has come in its way since the folder was claimed.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// A file could not be moved or removed.
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// A run's results could not be drawn up.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    /// A file could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The watcher stopped the solving of the load cases.
    #[error(transparent)]
    Cancelled(#[from] progress::Cancelled),
}

const DRAFT: &str = ".seepwrap-draft";

/// A folder that a run has claimed. The run writes into [`draft`](Self::draft) and then calls
/// [`publish`](Self::publish). Until then, an earlier run's results stay as they are.
pub struct Folder {
    path: PathBuf,
    draft: PathBuf,
    guard: Guard,
    writer: Writer,
    names: Vec<PathBuf>,
    /// How many folders, from this one up, the run had to make.
    new_levels: usize,
    holds_earlier_run: bool,
    _lock: Option<File>,
}

impl Guard {
    /// Claims a folder for a run that will write the files of these `names`.
    pub fn folder(
        &self,
        path: &Path,
        writer: Writer,
        names: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Folder, Refusal> {
        let unusable = |cause| Refusal::NoFolder {
            path: path.into(),
            cause,
        };
        let new_levels = path.ancestors().take_while(|up| !up.exists()).count();
        fs::create_dir_all(path).map_err(unusable)?;
        // Some systems cannot lock a folder.
        let lock = File::open(path).ok();
        if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
            return Err(Refusal::Busy(path.into()));
        }
        let mut folder = Folder {
            path: path.into(),
            draft: path.join(DRAFT),
            guard: self.clone(),
            writer,
            names: names.into_iter().map(|name| path.join(name)).collect(),
            new_levels,
            holds_earlier_run: false,
            _lock: lock,
        };
        folder.holds_earlier_run = !folder.replaceable()?.is_empty();
        // A run that was killed leaves its draft.
        let _ = fs::remove_dir_all(&folder.draft);
        fs::create_dir(&folder.draft).map_err(unusable)?;
        Ok(folder)
    }
}

impl Folder {
    /// Where the results will be.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder to write in.
    pub fn draft(&self) -> &Path {
        &self.draft
    }

    /// Shows what has been written so far, unless that would cost an earlier run its place.
    pub fn preview(&self) -> Result<(), WriteError> {
        match self.holds_earlier_run {
            true => Ok(()),
            false => self.move_in(),
        }
    }

    /// Puts the finished run in the place of the earlier one.
    pub fn publish(self) -> Result<(), PublishError> {
        if self.holds_earlier_run {
            for old in self.replaceable()? {
                fs::remove_file(&old).map_err(|cause| fault(&old, cause))?;
                // This fails unless a subfolder is left empty.
                let _ = old.parent().map(fs::remove_dir);
            }
        }
        Ok(self.move_in()?)
    }

    fn move_in(&self) -> Result<(), WriteError> {
        let entries = WalkDir::new(&self.draft).into_iter();
        let entries = entries.collect::<Result<Vec<_>, _>>();
        let mut files = entries.map_err(|cause| fault(&self.draft, cause.into()))?;
        files.retain(|entry| entry.file_type().is_file());
        // A series must not name a step that has yet to arrive.
        files.sort_by_key(|file| Reverse(file.depth()));
        for file in files {
            let target = self.path.join(file.relative_path());
            fs::create_dir_all(target.parent().unwrap_or(&self.path))
                .and_then(|()| relocate(file.path(), &target))
                .map_err(|cause| fault(&target, cause))?;
        }
        Ok(())
    }

    /// An earlier run's files, if they and all else that is in this run's way may go.
    fn replaceable(&self) -> Result<Vec<PathBuf>, Refusal> {
        let mut earlier = Vec::new();
        for (path, writer) in results::find(&self.path, self.writer) {
            if writer != self.writer && !self.guard.force {
                let command = writer.name();
                return Err(Refusal::OtherRun { path, command });
            }
            self.guard.file(&path, |_| true)?;
            earlier.push(path);
        }
        earlier.sort_unstable();
        for path in &self.names {
            if let Some(file) = path.parent().filter(|parent| parent.is_file()) {
                let (path, cause) = (file.into(), io::ErrorKind::NotADirectory.into());
                return Err(Refusal::NoFolder { path, cause });
            }
            (self.guard).file(path, |_| earlier.binary_search(path).is_ok())?;
        }
        Ok(earlier)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // What cannot be removed costs only space.
        let _ = fs::remove_dir_all(&self.draft);
        for made in self.path.ancestors().take(self.new_levels) {
            let _ = fs::remove_dir(made);
        }
    }
}

/// A subfolder may be a link to another disk.
fn relocate(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            fs::copy(from, to).and_then(|_| fs::remove_file(from))
        }
        outcome => outcome,
    }
}

fn fault(path: &Path, cause: io::Error) -> WriteError {
    let path = path.to_owned();
    WriteError { path, cause }
}
