//! `seepwrap sweep`: the dataset, and that nothing is lost on the way to it.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::Duration;

use serde_json::Value;
use tables::Table;

use crate::sandbox::Sandbox;

/// Four dams of seven lengths, on a coarse mesh.
const SWEEP: [&str; 7] = [
    "sweep",
    "--heights",
    "12,41",
    "--dams",
    "2",
    "--refine",
    "0.5",
];
const DATASET: &str = "data/paper-heights-12-41-dams-2-refine-0.5.parquet";

pub fn sweep<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [&SWEEP, more].concat()
}

/// The file of a run on one thread that nothing disturbed.
static UNDISTURBED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    let summary = sandbox.json(&sweep(&["--threads", "1"]));
    let counts =
        ["scenarios", "failed", "rows", "solved"].map(|key| summary[key].as_u64().unwrap());
    assert_eq!(counts, [28, 0, 336, 28]);
    fs::read(sandbox.path(DATASET)).unwrap()
});

#[track_caller]
pub fn assert_undisturbed(sandbox: &Sandbox, dataset: &str) {
    assert!(
        fs::read(sandbox.path(dataset)).unwrap() == *UNDISTURBED,
        "the datasets differ"
    );
}

fn saved_dams(sandbox: &Sandbox) -> Vec<PathBuf> {
    let inside = |folder| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
    };
    let files = inside(sandbox.path(DATASET).with_added_extension("work")).flat_map(inside);
    files
        .filter(|file| file.extension().is_some_and(|ending| ending == "dam"))
        .collect()
}

#[test]
fn the_dataset_is_sorted_and_its_columns_agree() {
    let sandbox = Sandbox::new();
    sandbox.write("d.parquet", &*UNDISTURBED);
    let table = Table::read(sandbox.path("d.parquet")).unwrap();
    let (ids, probes) = (
        table.numbers("scenario_id").unwrap(),
        table.texts("probe").unwrap(),
    );
    assert!(std::iter::zip(ids, probes).is_sorted_by(|a, b| a < b));

    let wet = table
        .complete_rows(&["Rg", "gradient", "baseline_gradient"])
        .unwrap();
    for row in wet.values.chunks(3) {
        assert!((row[0] - (1.0 - row[1] / row[2])).abs() < 1e-12);
    }
    let (status, reasons) = (
        table.texts("status").unwrap(),
        table.texts("reason").unwrap(),
    );
    for row in 0..table.row_count() {
        let is_ok = wet.rows.contains(&row);
        assert_eq!(
            status[row].as_deref(),
            Some(if is_ok { "ok" } else { "dry" })
        );
        assert_eq!(reasons[row].is_none(), is_ok);
    }

    let all = table
        .complete_rows(&[
            "head",
            "zs",
            "mass_balance",
            "discharge",
            "baseline_discharge",
        ])
        .unwrap();
    assert_eq!(all.dropped, 0);
    assert!(
        all.values
            .chunks(5)
            .all(|row| row[0] <= row[1] && row[2] < 1e-4 && row[3] < row[4])
    );
    let units: Value = serde_json::from_str(table.metadata("seepwrap.units").unwrap()).unwrap();
    assert!(
        units
            .as_object()
            .unwrap()
            .keys()
            .all(|column| table.has(column))
    );
}

#[test]
fn shards_and_damaged_work_lead_to_the_same_file() {
    let sandbox = Sandbox::new();
    let solved = |more| sandbox.json(&sweep(more))["solved"].as_u64().unwrap();
    assert_eq!(
        [solved(&["--shard", "0/3"]), solved(&["--shard", "2/3"])],
        [14, 7]
    );
    assert!(!sandbox.path(DATASET).exists());
    assert_eq!([solved(&[]), solved(&[])], [7, 0]);
    assert_undisturbed(&sandbox, DATASET);

    let dams = saved_dams(&sandbox);
    for file in [&dams[0], &sandbox.path(DATASET)] {
        let bytes = fs::read(file).unwrap();
        fs::write(file, &bytes[..bytes.len() / 2]).unwrap();
    }
    fs::copy(&dams[2], &dams[1]).unwrap();
    assert_eq!(solved(&[]), 14);
    assert_undisturbed(&sandbox, DATASET);
}

#[test]
fn after_a_kill_only_unsaved_dams_are_solved_and_only_once() {
    let sandbox = Sandbox::new();
    let start = |threads| {
        let mut command = sandbox.command(&sweep(&["--json", "--threads", threads]));
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let mut doomed = start("1");
    while saved_dams(&sandbox).is_empty() && doomed.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(2));
    }
    doomed.kill().unwrap();
    doomed.wait().unwrap();
    let saved = saved_dams(&sandbox).len() as u64;

    let solved = [start("3"), start("2")].map(|rival| {
        let summary: Value =
            serde_json::from_slice(&rival.wait_with_output().unwrap().stdout).unwrap();
        summary["solved"].as_u64().unwrap()
    });
    assert_eq!(solved[0] + solved[1], 7 * (4 - saved));
    assert_undisturbed(&sandbox, DATASET);
}

#[test]
fn another_sweeps_dataset_is_kept_unless_forced_and_its_work_is_never_used() {
    let sandbox = Sandbox::new();
    let one_dam = |refine| {
        vec![
            "sweep",
            "--heights",
            "12",
            "--dams",
            "1",
            "--refine",
            refine,
            "--out",
            "d.parquet",
        ]
    };
    sandbox.write("d.parquet", "a user's own file");
    sandbox.refuses(&one_dam("0.5"), &["not a sweep's dataset", "--force"]);
    sandbox.write("d.parquet", &*UNDISTURBED);
    sandbox.refuses(
        &one_dam("0.5"),
        &["different sweep", "heights [12.0, 41.0]", "--force"],
    );
    assert_undisturbed(&sandbox, "d.parquet");
    for refine in ["0.5", "0.55"] {
        sandbox.refuses(&one_dam(refine), &["different sweep"]);
        assert_eq!(
            sandbox.json(&[one_dam(refine), vec!["--force"]].concat())["solved"],
            7
        );
    }
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_stops_the_sweep_and_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.json(&sweep(&["--shard", "0/4"]));
    let program = sandbox.command(&[]).get_program().to_owned();
    let mut cramped = std::process::Command::new("sh");
    cramped
        .args(["-c", r#"trap '' XFSZ; ulimit -f 2; exec "$0" "$@""#])
        .arg(program)
        .args(SWEEP);
    let run = cramped.current_dir(sandbox.path("")).output().unwrap();
    assert_eq!(run.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&run.stderr).contains("the work saved so far is kept"));
    assert_eq!(sandbox.json(&sweep(&[]))["solved"], 21);
    assert_undisturbed(&sandbox, DATASET);
}

#[test]
fn wrong_options_are_refused_before_any_work() {
    let sandbox = Sandbox::new();
    let cases = [
        ("--shard", "4/4", "counts from 0"),
        ("--out", "d.csv", ".parquet"),
        ("--study", "papr", "paper"),
        ("--heights", "30,-5", "-5"),
        ("--dams", "0", "dams"),
        ("--refine", "0", "refine"),
        ("--refine", "nan", "refine"),
        ("--slurm", "0", "--slurm"),
    ];
    for (option, value, word) in cases {
        sandbox.refuses(&["sweep", option, value], &[word]);
    }
    sandbox.refuses(
        &[
            "sweep",
            "--slurm",
            "2",
            "--print-script",
            "--",
            "--array=0-9",
        ],
        &["--array"],
    );
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 0);
    sandbox.refuses(
        &["sweep", "--refine", "16", "--dams", "1"],
        &["past the limit"],
    );
}

#[test]
fn a_damaged_dataset_is_written_again_unless_it_is_read_only() {
    let sandbox = Sandbox::new();
    sandbox.json(&sweep(&[]));
    let mut bytes = UNDISTURBED.clone();
    bytes[1000] ^= 1;
    sandbox.write(DATASET, bytes);
    sandbox.make_read_only(DATASET);
    sandbox.refuses(&sweep(&[]), &["read-only", "--force"]);
    assert_eq!(sandbox.json(&sweep(&["--force"]))["solved"], 0);
    assert_undisturbed(&sandbox, DATASET);
}
