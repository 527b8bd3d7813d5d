//! A sweep's outcome, and its jobs on a cluster.

use dataset::SweepOutcome;
use pipeline::sweep::slurm::Submitted;

use crate::page::Facts;
use crate::page::number::count;

/// What was solved, and where it is.
pub fn facts(outcome: &SweepOutcome) -> Facts {
    let mut facts = Facts::new();
    facts
        .add("Scenarios", count(outcome.scenarios))
        .add("Solved by this run", count(outcome.solved))
        .add("Failed", count(outcome.failed))
        .add("Rows", count(outcome.rows));
    match outcome.shard {
        Some(shard) => facts.add(
            "Shard",
            format!("{shard}, saved in {}", outcome.work.display()),
        ),
        None => facts.add("Dataset", outcome.out.to_string_lossy()),
    };
    facts
}

/// The jobs' ids, and where their logs go.
pub fn job_facts(jobs: &Submitted) -> Facts {
    let mut facts = Facts::new();
    if let Some(cluster) = &jobs.cluster {
        facts.add("Cluster", cluster);
    }
    facts
        .add(
            "Job array",
            format!("{}, of {} tasks", jobs.array_job, jobs.tasks),
        )
        .add("Finishing job", &jobs.finishing_job)
        .add("Logs", &jobs.logs);
    facts
}
