//! `seepwrap sweep --slurm`, on mocks of `sbatch` and `scontrol`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Printed, Sandbox};
use crate::sweep::{assert_undisturbed, sweep};

/// Logs each call's options on a line, and reads them. A test's own lines follow, and `answer` prints as `sbatch` does.
const SBATCH: &str = r#"#!/bin/sh
printf '<%s>' "$@" >> sbatch.log; echo >> sbatch.log
id=42
for word; do case $word in
  --wrap=*) job=${word#--wrap=} ;;
  --array=*) id=41 ;;
  -Q*|--quiet) is_quiet=1 ;;
esac; done
answer() { [ "$is_quiet" ] || printf "$1\n" "$id"; }
"#;

const USUAL_CONFIG: &str = "echo 'MaxArraySize            = 1001'";

struct Cluster(Sandbox);

impl Cluster {
    fn new(sbatch: &str, scontrol: &str) -> Self {
        let sandbox = Sandbox::new();
        for (name, script) in [
            ("sbatch", format!("{SBATCH}{sbatch}\n")),
            ("scontrol", format!("#!/bin/sh\n{scontrol}\n")),
        ] {
            sandbox.write(name, script);
            fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        }
        Self(sandbox)
    }

    /// Submits a sweep of four dams, which must exit with `status`.
    #[track_caller]
    fn submit(&self, status: i32, options: &[&str]) -> Printed {
        let mut command = self.0.command(&sweep(&[&["--json"], options].concat()));
        let path = format!("{}:/usr/bin:/bin", self.0.path("").display());
        command.env("PATH", path).env_remove("SBATCH_CLUSTERS");
        Printed::by(command, status)
    }

    /// The options of the array, and those of the finishing job.
    #[track_caller]
    fn calls(&self) -> [String; 2] {
        let log = self.0.read("sbatch.log");
        let calls: Vec<_> = log.lines().map(str::to_owned).collect();
        calls.try_into().unwrap()
    }
}

#[test]
fn jobs_keep_odd_paths_and_finish_what_a_task_left() {
    // Each job runs at once, and task 1 dies before it starts.
    let run_task_0 = r#"cd /; SLURM_ARRAY_TASK_ID=0 sh -c "$job" >&2; answer %s"#;
    let cluster = Cluster::new(run_task_0, USUAL_CONFIG);
    let out = "it's \"here\" $HOME `pwd` 100%/a b.parquet";
    let printed = cluster.submit(0, &["--out", out, "--slurm", "2", "--", "--comment=a 'b'"]);
    let [array, finish] = cluster.calls();
    assert!(array.contains("<--array=0-1>") && finish.contains("<--dependency=afterany:41>"));
    for call in [array, finish] {
        assert!(call.contains("<--comment=a 'b'>"), "{call}");
        assert!(call.contains("100%%/a b.parquet.work"), "{call}");
    }
    assert!(
        printed
            .stderr
            .contains("Solving 14 scenarios, with 14 already saved")
    );
    assert_undisturbed(&cluster.0, out);
}

#[test]
fn the_id_and_its_cluster_come_from_the_last_line_that_has_them() {
    for (answer, name) in [
        (r"Welcome\n2027\nQuota: 80 of 100\n%s", None),
        (r"%s\nDown on 12 May; sorry\n", None),
        (r"Caf\351 closed\r\n%s\r", None),
        (r"7 days left\n%s;big-iron\nBye", Some("big-iron")),
        ("Submitted batch job %s on cluster gpu2", Some("gpu2")),
    ] {
        let cluster = Cluster::new(&format!("answer '{answer}'"), USUAL_CONFIG);
        let jobs = cluster.submit(0, &["--slurm", "2"]).json();
        assert_eq!([&jobs["array_job"], &jobs["finishing_job"]], ["41", "42"]);
        assert_eq!(jobs["cluster"].as_str(), name);
        let [_, finish] = cluster.calls();
        let after = name.map_or(String::new(), |name| format!("<--clusters={name}>"));
        let wanted = format!("<--parsable>{after}<--dependency=afterany:41>");
        assert!(finish.contains(&wanted), "{finish}");
    }
}

#[test]
fn quiet_hides_no_id_and_only_the_finishing_job_is_waited_for() {
    for (options, wait) in [(&["-Q", "--wait"][..], "<--wait>"), (&["-QW"], "<-W>")] {
        let cluster = Cluster::new("answer %s", USUAL_CONFIG);
        let jobs = cluster.submit(0, &[&["--slurm", "2", "--"], options].concat());
        assert_eq!(jobs.json()["finishing_job"], "42");
        assert_eq!(
            cluster.calls().map(|call| call.contains(wait)),
            [false, true]
        );
    }
}

#[test]
fn a_failure_says_what_was_submitted() {
    for (sbatch, message) in [
        ("exit 1", "submitted nothing"),
        ("exit 0", "gave no job id for the array"),
        (
            "[ $id = 41 ] && answer %s",
            "job 41, but not the finishing job",
        ),
        (
            "[ $id = 42 ] || answer %s",
            "no job id for the finishing job",
        ),
        // As when each job is waited for, and fails.
        ("answer %s; exit 1", "the finishing job, 42, failed"),
    ] {
        let printed = Cluster::new(sbatch, USUAL_CONFIG).submit(1, &["--slurm", "2"]);
        assert!(printed.stderr.contains(message), "{}", printed.stderr);
    }
}

#[test]
fn an_array_fits_the_clusters_limit_and_its_tasks_share_every_dam() {
    let by_cluster =
        "case $1 in *=small) echo MaxArraySize = 2 ;; *) echo MaxArraySize = 9 ;; esac";
    for (scontrol, options, tasks) in [
        ("echo 'MaxArraySize            = 3'", &[][..], 3),
        (
            "echo MaxArraySize = 9; echo SchedulerParameters = a,max_array_tasks=2,b",
            &[],
            2,
        ),
        (by_cluster, &["-M", "big,small"], 2),
        (by_cluster, &["--clusters=big"], 4),
        ("exit 1", &[], 4),
    ] {
        let cluster = Cluster::new("answer %s", scontrol);
        let jobs = cluster.submit(0, &[&["--slurm", "5000", "--"], options].concat());
        assert_eq!(jobs.json()["tasks"], tasks);
        let [array, _] = cluster.calls();
        assert!(
            array.contains(&format!("<--array=0-{}>", tasks - 1)),
            "{array}"
        );
        assert!(array.ends_with(&format!("_TASK_ID/{tasks}>")), "{array}");
    }
    let printed = Cluster::new("answer %s", "echo MaxArraySize = 0").submit(1, &["--slurm", "2"]);
    assert!(printed.stderr.contains("allows no job arrays"));
}
