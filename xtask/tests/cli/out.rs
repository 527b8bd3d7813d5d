//! What `--out` may replace, and that a folder holds one run.

use std::collections::BTreeMap;
use std::fs;

use walkdir::WalkDir;

use crate::sandbox::Sandbox;
use crate::solve::{BLOCK, DAM};

const TRANSIENT: &str = "transient = { end = 10, outputs = 3 }";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("block.toml", BLOCK);
    sandbox.write("dam.toml", DAM);
    let storing = BLOCK.replace("{ ks = 1e-4 }", "\"sand\"");
    sandbox.write("transient.toml", format!("{storing}{TRANSIENT}"));
    sandbox
}

fn solve<'a>(file: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&["solve", file, "--refine", "0.25", "--out", "out"], more].concat()
}

/// Everything in a folder, by name. Subfolders hold no bytes.
fn contents(sandbox: &Sandbox, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let root = sandbox.path(folder);
    let entries = WalkDir::new(&root).min_depth(1).into_iter().map(|entry| {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        (name, fs::read(path).unwrap_or_default())
    });
    entries.collect()
}

#[test]
fn a_second_run_removes_all_of_the_first_and_none_of_the_users_files() {
    let (reused, fresh) = (sandbox(), sandbox());
    for sandbox in [&reused, &fresh] {
        fs::create_dir_all(sandbox.path("out/steps")).unwrap();
        for name in ["notes.txt", "surface.csv", "steps/0009.vtu"] {
            sandbox.write(&format!("out/{name}"), "my own");
        }
    }
    for file in ["dam.toml", "transient.toml", "transient.toml", "block.toml"] {
        reused.text(&solve(file, &[]));
    }
    fresh.text(&solve("block.toml", &[]));
    assert!(contents(&reused, "out") == contents(&fresh, "out"));
    assert_eq!(reused.read("out/steps/0009.vtu"), "my own");
}

#[test]
fn a_run_that_fails_leaves_the_earlier_one_whole() {
    let sandbox = sandbox();
    sandbox.text(&solve("transient.toml", &[]));
    let before = contents(&sandbox, "out");
    sandbox.write("outside.toml", BLOCK.replace("[1, 0.5]", "[9, 9]"));
    sandbox.refuses(&solve("outside.toml", &[]), &["outside"]);
    assert!(contents(&sandbox, "out") == before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_fails_at_its_end_leaves_the_earlier_one_whole_or_else_its_steps() {
    let sandbox = sandbox();
    sandbox.text(&solve("transient.toml", &[]));
    let before = contents(&sandbox, "out");
    let changed = sandbox
        .read("transient.toml")
        .replace("head = 5", "head = 6");
    sandbox.write(
        "changed.toml",
        changed.replace("outputs = 3", "outputs = 1"),
    );
    let fail_to_print = || {
        let mut command = sandbox.command(&solve("changed.toml", &[]));
        command.stdout(fs::File::options().write(true).open("/dev/full").unwrap());
        crate::sandbox::Printed::by(command, 1);
    };
    fail_to_print();
    assert!(contents(&sandbox, "out") == before);

    fs::remove_dir_all(sandbox.path("out")).unwrap();
    fail_to_print();
    let mut left: Vec<_> = contents(&sandbox, "out").into_keys().collect();
    let pore_pressures = left.extract_if(.., |name| name.starts_with("pore_pressure/"));
    assert_eq!(pore_pressures.count(), 2);
    assert_eq!(
        left,
        [
            "pore_pressure",
            "result.pvd",
            "steps",
            "steps/0000.vtu",
            "steps/0001.vtu"
        ]
    );
}

#[test]
fn a_file_in_the_way_is_kept_unless_forced() {
    let sandbox = sandbox();
    sandbox.refuses(&["solve", "block.toml", "--out", "dam.toml"], &["folder"]);
    fs::create_dir(sandbox.path("out")).unwrap();
    let refuses = |file, words: &str| {
        let before = contents(&sandbox, "out");
        sandbox.refuses(&solve(file, &[]), &[words, "--force"]);
        assert!(contents(&sandbox, "out") == before);
        sandbox.text(&solve(file, &["--force"]));
        assert!(sandbox.read("out/probes.csv").starts_with("name,x"));
    };

    sandbox.write("out/probes.csv", "name,reading\nP1,12.5\n");
    refuses("block.toml", "probes.csv exists");

    sandbox.make_read_only("out/report.html");
    refuses("block.toml", "report.html is read-only");

    fs::remove_file(sandbox.path("out/probes.csv")).unwrap();
    fs::hard_link(sandbox.path("block.toml"), sandbox.path("out/probes.csv")).unwrap();
    refuses("block.toml", "probes.csv is an input");
    assert_eq!(sandbox.read("block.toml"), BLOCK);
}

#[test]
fn each_command_reruns_in_its_own_folder_and_keeps_out_of_anothers() {
    let sandbox = sandbox();
    sandbox.write("easy.toml", format!("{DAM}[criteria]\ncreep_ratio = 1"));
    let design = ["design", "easy.toml", "--refine", "0.5"];
    let pinn = ["pinn", "--case", "1", "--recipe", "paper", "--steps", "1"];
    let runs: [&[&str]; 4] = [
        &["solve", "block.toml"],
        &design,
        &pinn,
        &["solve", "block.toml"],
    ];
    let mut earlier = None;
    for run in runs {
        let args = [run, &["--out", "out"]].concat();
        // One step does not converge, but its files are still written.
        let status = i32::from(run == pinn);
        if let Some(command) = earlier.replace(run[0]) {
            sandbox.refuses(&args, &[&format!("result of `{command}`"), "--force"]);
            sandbox.exits(status, &[&args[..], &["--force"]].concat());
        }
        sandbox.exits(status, &args);
    }
    sandbox.text(&["solve", "block.toml", "--out", "fresh"]);
    assert!(contents(&sandbox, "out") == contents(&sandbox, "fresh"));
}
