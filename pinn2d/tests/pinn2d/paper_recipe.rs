use candle_core::{DType, Device, Module, Tensor};
use candle_nn::VarBuilder;
use pinn2d::{ExactSolution, PaperRecipe, Pinn, RectangularDam, Score, Strategy};
use progress::Progress;

fn small(dam: &RectangularDam, strategy: Strategy, steps: usize) -> Pinn {
    let recipe = PaperRecipe {
        layers: 2,
        units: 16,
        ..PaperRecipe::for_dam(dam)
    };
    recipe
        .with_steps(steps)
        .train(dam, strategy, 0, &Progress::NONE)
        .unwrap()
}

fn relative_l2(solution: &Pinn) -> f64 {
    let (exact, xs) = (
        ExactSolution::new(solution.dam()),
        solution.dam().stations(),
    );
    let heights: Vec<_> = xs.iter().map(|&x| exact.surface(x)).collect();
    Score::new(&solution.surface(&xs), &heights).relative_l2
}

#[test]
fn the_explicit_strategy_converges_with_a_narrow_network() {
    let dam = RectangularDam::CASES[1];
    let recipe = PaperRecipe {
        units: 16,
        steps: 20_000,
        fast_steps: 14_000,
        ..PaperRecipe::for_dam(&dam)
    };
    let solution = (recipe.train(&dam, Strategy::Explicit, 0, &Progress::NONE)).unwrap();
    assert!(solution.check().is_converged(), "{}", solution.check());
    // The paper's error on this case.
    assert!(relative_l2(&solution) < 0.039, "{}", relative_l2(&solution));
}

#[test]
#[ignore = "a quarter of an hour"]
fn the_explicit_strategy_is_as_good_as_the_papers_on_its_cases() {
    for (dam, published) in RectangularDam::CASES.iter().zip([0.011, 0.039, 0.019]) {
        let recipe = PaperRecipe::for_dam(dam);
        let solution = (recipe.train(dam, Strategy::Explicit, 0, &Progress::NONE)).unwrap();
        let (error, check) = (relative_l2(&solution), solution.check());
        assert!(
            check.is_converged() && error < published,
            "{dam:?}: {error}, {check}"
        );
    }
}

#[test]
fn each_case_has_the_papers_settings() {
    let settings = RectangularDam::CASES.map(|dam| {
        let recipe = PaperRecipe::for_dam(&dam);
        (
            recipe.layers,
            recipe.adaptive,
            recipe.upstream_weight,
            recipe.steps,
        )
    });
    assert_eq!(
        settings,
        [
            (4, false, 1.0, 40_000),
            (4, false, 100.0, 50_000),
            (8, true, 100.0, 50_000)
        ]
    );
    assert_eq!(
        PaperRecipe::for_dam(&RectangularDam::CASES[1])
            .with_steps(500)
            .fast_steps,
        200
    );
}

#[test]
fn a_short_run_lowers_the_loss_and_knows_that_it_has_not_converged() {
    for strategy in Strategy::ALL {
        let solution = small(&RectangularDam::CASES[2], strategy, 400);
        let losses = &solution.training().losses;
        let least = losses.iter().copied().fold(f64::INFINITY, f64::min);
        assert!(
            least < 0.02 * losses[0],
            "{strategy}: from {} to {least}",
            losses[0]
        );
        assert!(solution.check().head_mismatch > 1e-2 && !solution.check().is_converged());
    }
}

#[test]
fn results_do_not_depend_on_the_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            small(&RectangularDam::CASES[0], Strategy::Implicit, 20)
                .to_safetensors()
                .unwrap()
        })
    });
    assert_eq!(one, three);
}

#[test]
fn saved_weights_give_the_same_head_in_plain_candle() -> candle_core::Result<()> {
    let solution = small(&RectangularDam::CASES[2], Strategy::Implicit, 20);
    let weights = VarBuilder::from_buffered_safetensors(
        solution.to_safetensors()?,
        DType::F64,
        &Device::Cpu,
    )?;
    let layer = |index, inputs, outputs| {
        candle_nn::linear(inputs, outputs, weights.pp(format!("field.layers.{index}")))
    };
    let hidden = layer(0, 2, 16)?
        .forward(&Tensor::new(&[[0.2, 0.7]], &Device::Cpu)?)?
        .tanh()?;
    let head = layer(2, 16, 1)?.forward(&layer(1, 16, 16)?.forward(&hidden)?.tanh()?)?;
    assert!((head.to_vec2::<f64>()?[0][0] - solution.heads(&[[0.2, 0.7]])[0]).abs() < 1e-13);
    Ok(())
}
