//! The search for the shortest wall.

use std::ops::ControlFlow;

use analysis::checks::Measure;
use analysis::design::{Check, Design, DesignError, FINER, STEP, Trial};
use analysis::{AnalysisError, Options, Solver};
use progress::Progress;
use scenarios::dam::Dam;
use scenarios::{Criterion, LoadCase, ModelFile};

use super::{parse, stored_file};

/// Coarse meshes keep these tests quick.
const REFINE: f64 = 0.5;

/// The starter dam with other criteria.
fn file(criteria: &str) -> ModelFile {
    let text = Dam::STARTER.replace("gradient_reduction = 0.6", criteria);
    parse(&text).unwrap()
}

fn find(file: &ModelFile, refine: f64, proposed: Option<f64>) -> Result<Design, DesignError> {
    Design::find(&file.load_cases, &Options::refined(refine), proposed)
}

fn design(criteria: &str) -> Design {
    find(&file(criteria), REFINE, None).unwrap()
}

/// The file's first limit, with a wraparound of `length`.
fn check(file: &ModelFile, length: f64, refine: f64) -> Check {
    let case = &file.load_cases[0];
    let [coarse, fine] = [refine, FINER * refine].map(|refine| trial(case, length, refine));
    Check::new(0, case.limits[0], [&coarse, &fine], refine)
}

fn trial(case: &LoadCase, length: f64, refine: f64) -> Trial {
    let mut solver = Solver::new(&case.model, &Options::refined(refine)).unwrap();
    Trial::of(&solver.solve(length).unwrap())
}

#[test]
fn the_answer_passes_with_its_error_and_a_step_less_does_not() {
    let file = file("gradient_reduction = 0.6");
    let design = find(&file, REFINE, None).unwrap();
    let [at_answer, shorter] = [0.0, STEP].map(|less| {
        let check = check(&file, design.length - less, REFINE);
        check.value.unwrap() - check.error
    });
    assert!(design.is_enough && at_answer >= 0.6 && shorter < 0.6);
    for proposed in [3.0, 1e9] {
        assert_eq!(
            find(&file, REFINE, Some(proposed)).unwrap().length,
            design.length
        );
    }
}

#[test]
fn the_worst_load_case_governs() {
    let design = design("creep_ratio = 5\n[[load_case]]\nname = \"flood\"\nreservoir_level = 29");
    // (120 - 2.5 × 29 + 2 La) / 29 is 5 at La = 48.75; the base case needs only 37.5.
    assert_eq!(
        (design.length, design.unconfirmed_length()),
        (49.0, Some(49.0))
    );
    let governing = design.governing();
    assert_eq!(design.cases[governing.case].case.name, "flood");
    assert_eq!(governing.limit.criterion, Criterion::CreepRatio);
}

#[test]
fn a_dam_that_passes_as_it_is_needs_no_wall() {
    let design = design("creep_ratio = 2\ntip_gradient = 1e-6");
    assert!(design.is_enough && design.length == 0.0);
    let (longer, check) = design.longer_that_fails().unwrap();
    assert_eq!(
        (longer, check.limit.criterion),
        (STEP, Criterion::TipGradient)
    );
}

#[test]
fn a_limit_out_of_reach_gives_the_best_margin() {
    let design = design("creep_ratio = 20");
    assert!(!design.is_enough && design.length == 180.0);
    let expected = (55.0 + 360.0) / 26.0 / 20.0 - 1.0;
    assert!((design.governing().margin().unwrap() - expected).abs() < 1e-9);
}

#[test]
fn no_limit_is_assumed() {
    assert!(matches!(
        find(&file(""), REFINE, None),
        Err(DesignError::NoCriteria)
    ));
}

#[test]
fn meshes_that_pass_but_disagree_prove_nothing() {
    let file = file("exit_gradient = 0.73");
    let (case, limit) = (&file.load_cases[0], file.load_cases[0].limits[0]);
    let solved = trial(case, 0.0, REFINE);
    let margin = |values: [f64; 2]| {
        let mut meshes = [solved.clone(), solved.clone()];
        for (mesh, value) in meshes.iter_mut().zip(values) {
            mesh.measures[limit.criterion as usize] = Measure::Value(value);
        }
        Check::new(0, limit, meshes.each_ref(), 1.0)
            .margin()
            .unwrap()
    };
    assert!(margin([0.526, 0.728]) < -0.25);
    // Nor do two that agree, at the very limit.
    assert!(margin([0.729, 0.729]) < 0.0 && margin([0.71, 0.71]) > 0.0);
}

/// Asserts that the default design meets its first limit on the mesh of `refine`, by less than 4%.
fn assert_holds(file: &ModelFile, refine: f64) {
    let (case, design) = (&file.load_cases[0], find(file, 1.0, None).unwrap());
    let limit = case.limits[0];
    let value = trial(case, design.length, refine).value(limit.criterion);
    let margin = limit.margin(value.unwrap());
    assert!(
        design.is_enough && (0.0..0.04).contains(&margin),
        "{margin} at {} m",
        design.length
    );
}

#[test]
fn a_wall_for_a_gradient_at_either_toe_holds_on_a_mesh_four_times_as_fine() {
    for name in ["short-gauge", "default-gauge"] {
        assert_holds(&stored_file(name, &[]), 4.0);
    }
}

#[test]
fn a_finer_mesh_past_the_limit_is_refused_with_a_refinement_that_fits() {
    let refusal = find(&file("creep_ratio = 2"), 3.0, None).unwrap_err();
    let DesignError::TooLarge { fitting, .. } = refusal else {
        panic!("{refusal}")
    };
    assert_eq!(fitting, Some(2.5));
}

/// Cases past the first few keep no mesh between lengths.
#[test]
fn a_late_load_case_governs_as_an_early_one_does() {
    let flood = "[[load_case]]\nname = 'flood'\nset.dam.reservoir_level = 29\n";
    let low = |level| format!("[[load_case]]\nname = 'at {level}'\nreservoir_level = {level}\n");
    let lows: String = (20..25).map(low).collect();
    let [early, late] = [format!("{flood}{lows}"), format!("{lows}{flood}")]
        .map(|cases| design(&format!("contact_gradient = 0.5\n{cases}")));
    assert_eq!(early.length, late.length);
    assert_eq!(late.case_name(late.governing()), "flood");
    let contact = late.solution.contact().unwrap().measures.contact_gradient;
    super::assert_close(contact.unwrap(), early.governing().value.unwrap(), 1e-4);
}

#[test]
fn a_watcher_can_cancel_the_search() {
    let progress = Progress::new(|step| match (step.task, step.done) {
        ("Lengths", 3) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    let options = Options {
        accuracy: Default::default(),
        refine: REFINE,
        progress,
    };
    let stopped = Design::find(&file("creep_ratio = 12").load_cases, &options, None).unwrap_err();
    assert!(matches!(
        stopped,
        DesignError::Solve {
            cause: AnalysisError::Cancelled(_),
            ..
        }
    ));
}
