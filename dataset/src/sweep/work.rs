//! The folder in which solved dams or samples wait for the table.
//!
//! `study.parquet.work/FINGERPRINT/` holds one file for each: a checksum, then its record as JSON.
//! Every run computes the same bytes for one, so writers need not agree on who saves it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use progress::Progress;
use sha2::{Digest, Sha256};
use tables::{WriteError, write_file};

use super::SweepError;
use super::plan::Record;

/// A wait inside the system could not be cancelled, so the lock is tried this often.
const LOCK_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct WorkFolder {
    path: PathBuf,
    /// One for the output, whatever the study.
    lock: PathBuf,
}

/// Shards work side by side; a run that writes the table works alone.
#[derive(Clone, Copy)]
pub(super) enum Access {
    Shared,
    Alone,
}

impl WorkFolder {
    pub fn beside(out: &Path, fingerprint: &str) -> Self {
        let root = out.with_added_extension("work");
        Self {
            path: root.join(fingerprint),
            lock: root.join("lock"),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Waits until the output is free. The turn ends when the file is dropped, or the process dies.
    pub fn take_turn(
        &self,
        access: Access,
        progress: &Progress,
        before_waiting: impl FnOnce(),
    ) -> Result<File, SweepError> {
        let file = fs::create_dir_all(&self.path)
            .and_then(|()| {
                File::options()
                    .read(true)
                    .append(true)
                    .create(true)
                    .open(&self.lock)
            })
            .map_err(|cause| {
                SweepError::Write(WriteError {
                    path: self.path.clone(),
                    cause,
                })
            })?;
        let is_busy = || {
            let attempt = match access {
                Access::Shared => file.try_lock_shared(),
                Access::Alone => file.try_lock(),
            };
            // Some cluster file systems have no locks. Runs may then repeat each other's work, but cannot spoil it.
            matches!(attempt, Err(TryLockError::WouldBlock))
        };
        if is_busy() {
            before_waiting();
            while is_busy() {
                progress.report("Waiting for another sweep", 0, None)?;
                std::thread::sleep(LOCK_INTERVAL);
            }
        }
        Ok(file)
    }

    pub fn save(&self, id: u64, record: &Record) -> Result<(), WriteError> {
        let json = serde_json::to_string(record).expect("a record is plain data");
        write_file(
            &self.file(id),
            format!("{}\n{json}", self.checksum(id, &json)),
        )
    }

    /// The task's record, unless it is missing or damaged.
    pub fn load(&self, id: u64) -> Option<Record> {
        let text = fs::read_to_string(self.file(id)).ok()?;
        let (checksum, json) = text.split_once('\n')?;
        serde_json::from_str(json)
            .ok()
            .filter(|_| checksum == self.checksum(id, json))
    }

    fn file(&self, id: u64) -> PathBuf {
        self.path.join(format!("{id}.dam"))
    }

    /// Covers the file's place too, so that a file copied from another sweep or task is not taken in.
    fn checksum(&self, id: u64, json: &str) -> String {
        let fingerprint = self.path.file_name().unwrap_or_default();
        digest(format!("{} {id} {json}", fingerprint.display()))
    }
}

/// The first 64 bits of the SHA-256, in hexadecimal.
pub(super) fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(&Sha256::digest(bytes)[..8])
}
