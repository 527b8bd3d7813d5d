//! What a command may replace. Every command asks here before its work, and so before any write.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{self, Path, PathBuf};

/// Refuses outputs that would lose a user's file.
#[derive(Clone, Debug)]
pub struct Guard {
    pub(super) force: bool,
    inputs: Vec<PathBuf>,
}

/// Why a result may not be written where it was asked for. Another place always mends it.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Refusal {
    #[error("{} is an input of this command", .0.display())]
    Input(PathBuf),
    #[error("{} would become part of the input {}", path.display(), folder.display())]
    WithinInput { path: PathBuf, folder: PathBuf },
    #[error("{} is read-only", .0.display())]
    ReadOnly(PathBuf),
    #[error("{} exists, and is not an earlier result of this command", .0.display())]
    OtherKind(PathBuf),
    #[error("{} is a result of `{command}`, and a folder holds one run", path.display())]
    OtherRun {
        path: PathBuf,
        command: &'static str,
    },
    #[error("{} is a folder, where a file is to be written", .0.display())]
    Folder(PathBuf),
    #[error("cannot use {} as a folder: {cause}", path.display())]
    NoFolder { path: PathBuf, cause: io::Error },
    #[error("another run is writing to {}", .0.display())]
    Busy(PathBuf),
}

impl Guard {
    /// The guard of a run that reads these files or folders. With `force`, it may replace any file.
    pub fn new(inputs: impl IntoIterator<Item: AsRef<Path>>, force: bool) -> Self {
        let inputs = inputs.into_iter().map(|input| input.as_ref().to_owned());
        Self {
            force,
            inputs: inputs.collect(),
        }
    }

    /// Checks that a file may be written at `path`. `is_own` says whether a file that is already
    /// there is an earlier result of the same command.
    pub fn file(&self, path: &Path, is_own: impl FnOnce(&Path) -> bool) -> Result<(), Refusal> {
        let found = fs::metadata(path).ok();
        let refusal = match found {
            Some(found) if found.is_dir() => Refusal::Folder(path.into()),
            _ if self.force => return Ok(()),
            // A pipe or a device holds nothing to lose.
            Some(found) if !found.is_file() => return Ok(()),
            Some(_) if self.reads(path) => Refusal::Input(path.into()),
            _ if let Some(folder) = self.folder_that_would_read(path) => Refusal::WithinInput {
                path: path.into(),
                folder: folder.into(),
            },
            Some(found) if is_read_only(path, &found) => Refusal::ReadOnly(path.into()),
            Some(found) if found.len() > 0 && !is_own(path) => Refusal::OtherKind(path.into()),
            _ => return Ok(()),
        };
        Err(refusal)
    }

    /// Only plain files are compared: opening a pipe would wait for its writer.
    fn reads(&self, path: &Path) -> bool {
        let mut files = self.inputs.iter().filter(|input| input.is_file());
        files.any(|input| same_file::is_same_file(input, path).unwrap_or(false))
    }

    /// An input folder stands for every Parquet file in it.
    fn folder_that_would_read(&self, path: &Path) -> Option<&Path> {
        let path = path::absolute(path).ok()?;
        let real = path
            .ancestors()
            .find_map(|place| place.canonicalize().ok())?;
        let holds = |input: &&PathBuf| {
            input.is_dir() && (input.canonicalize()).is_ok_and(|input| real.starts_with(input))
        };
        let folder = self.inputs.iter().find(holds)?;
        (tables::is_parquet(&path) || tables::is_parquet(&real)).then_some(folder)
    }
}

/// A rename would replace it all the same: it asks only whether the folder may be written.
fn is_read_only(path: &Path, found: &Metadata) -> bool {
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    found.permissions().readonly()
        || File::options()
            .append(true)
            .open(path)
            .is_err_and(is_denied)
}
