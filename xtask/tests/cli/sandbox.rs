//! An empty folder to run the binary in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn make_read_only(&self, name: &str) {
        let mut permissions = self.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(self.path(name), permissions).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with these arguments, not yet started.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_seepwrap"));
        command.args(args).current_dir(self.0.path());
        command
    }

    /// Runs the binary, which must exit with `status`.
    #[track_caller]
    pub fn exits(&self, status: i32, args: &[&str]) -> Printed {
        Printed::by(self.command(args), status)
    }

    /// What a successful run prints.
    #[track_caller]
    pub fn text(&self, args: &[&str]) -> String {
        self.exits(0, args).stdout
    }

    /// What a successful run prints with `--json`.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.exits(0, &[&["--json"], args].concat()).json()
    }

    /// Checks that the run is refused as bad input, with a message that holds all of `words`.
    #[track_caller]
    pub fn refuses(&self, args: &[&str], words: &[&str]) {
        let Printed { stdout, stderr } = self.exits(2, args);
        assert_eq!(stdout, "");
        for word in words {
            assert!(stderr.contains(word), "no {word:?} in: {stderr}");
        }
    }
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    /// Runs a command, which must exit with `status`.
    #[track_caller]
    pub fn by(mut command: Command, status: i32) -> Self {
        let output = command.output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(status), "{command:?}: {stderr}");
        let stdout = String::from_utf8(output.stdout).unwrap();
        Self { stdout, stderr }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
