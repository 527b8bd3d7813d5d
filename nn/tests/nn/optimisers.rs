use faer::Mat;
use nn::{Adam, DenseJacobian, Iterate, Lbfgs, LeastSquares, LevenbergMarquardt, Stop, unobserved};

const START: [f64; 2] = [-1.2, 1.0];

/// Rosenbrock's valley, least at (1, 1) and undefined below `floor`.
struct Valley {
    floor: f64,
}

impl LeastSquares for Valley {
    type Jacobian = DenseJacobian;

    fn residuals(&mut self, p: &[f64]) -> Option<Vec<f64>> {
        (p[1] >= self.floor).then(|| vec![10.0 * (p[1] - p[0] * p[0]), 1.0 - p[0]])
    }

    fn jacobian(&mut self, p: &[f64]) -> DenseJacobian {
        DenseJacobian::new(2, vec![-20.0 * p[0], 10.0, -1.0, 0.0])
    }
}

fn valley(p: &[f64]) -> (f64, Vec<f64>) {
    let (across, along) = (p[1] - p[0] * p[0], 1.0 - p[0]);
    let gradient = vec![-400.0 * p[0] * across - 2.0 * along, 200.0 * across];
    (100.0 * across * across + along * along, gradient)
}

fn distance_to_minimum(p: &[f64]) -> f64 {
    (p[0] - 1.0).hypot(p[1] - 1.0)
}

#[test]
fn lbfgs_descends_the_valley_in_few_evaluations() {
    let mut values = Vec::new();
    let end = Lbfgs::default()
        .minimise(valley, START.to_vec(), recording(&mut values))
        .unwrap();
    assert_eq!(end.stop, Stop::Converged);
    assert!(distance_to_minimum(&end.parameters) < 1e-7);
    assert!(end.evaluations <= 60, "{end:?}");
    assert_eq!(values.len(), end.iterations);
    assert!(values.is_sorted_by(|earlier, later| later < earlier));
}

#[test]
fn lbfgs_says_why_it_stopped() {
    let short = Lbfgs {
        max_iterations: 3,
        ..Lbfgs::default()
    };
    let stop = |objective: fn(&[f64]) -> _| {
        short
            .minimise(objective, START.to_vec(), unobserved)
            .unwrap()
            .stop
    };
    assert_eq!(stop(valley), Stop::IterationLimit);
    assert_eq!(stop(|_| (f64::NAN, vec![1.0, 1.0])), Stop::InvalidStart);
    assert_eq!(stop(|_| (1.0, vec![1.0, 1.0])), Stop::Stalled);
}

#[test]
fn lbfgs_stops_at_the_first_step_that_gains_too_little() {
    let optimiser = Lbfgs {
        gain_tolerance: 1e-3,
        ..Lbfgs::default()
    };
    let mut values = Vec::new();
    let end = optimiser
        .minimise(valley, START.to_vec(), recording(&mut values))
        .unwrap();
    let is_small = |&[before, after]: &[f64; 2]| before - after < 1e-3 * before.max(1.0);
    assert_eq!(end.stop, Stop::Converged);
    assert_eq!(
        values.array_windows().position(is_small),
        Some(values.len() - 2)
    );
}

#[test]
fn geodesic_acceleration_shortens_levenberg_marquardt() {
    let [plain, bent] = [false, true].map(|geodesic| {
        let optimiser = LevenbergMarquardt {
            geodesic,
            target: 1e-20,
            ..Default::default()
        };
        optimiser
            .minimise(&mut Valley { floor: -10.0 }, START.to_vec(), unobserved)
            .unwrap()
    });
    for end in [&plain, &bent] {
        assert_eq!(end.stop, Stop::Converged);
        assert!(distance_to_minimum(&end.parameters) < 1e-9);
    }
    assert!(
        bent.iterations < plain.iterations && plain.iterations <= 30,
        "{bent:?} {plain:?}"
    );
}

#[test]
fn levenberg_marquardt_keeps_out_of_rejected_ground() {
    let optimiser = LevenbergMarquardt {
        max_iterations: 1000,
        ..Default::default()
    };
    let end = optimiser
        .minimise(&mut Valley { floor: 0.5 }, START.to_vec(), |step| {
            assert!(step.parameters[1] >= 0.5);
            unobserved(step)
        })
        .unwrap();
    assert_eq!(end.stop, Stop::Stalled);
    let end = optimiser
        .minimise(&mut Valley { floor: 2.0 }, START.to_vec(), unobserved)
        .unwrap();
    assert_eq!((end.stop, end.iterations), (Stop::InvalidStart, 0));
}

#[test]
fn adam_first_moves_by_its_rate_and_then_finds_the_minimum() {
    let (mut adam, mut parameters) = (Adam::new(2, 0.02), START);
    adam.step(&mut parameters, &valley(&START).1);
    assert!((parameters[0] + 1.18).abs() < 1e-9 && (parameters[1] - 1.02).abs() < 1e-9);
    for _ in 0..10_000 {
        let gradient = valley(&parameters).1;
        adam.step(&mut parameters, &gradient);
        adam.rate *= 0.9998;
    }
    assert!(distance_to_minimum(&parameters) < 1e-3, "{parameters:?}");
}

#[test]
fn a_preconditioner_saves_lbfgs_from_bad_scaling() {
    let stiffness = |index: usize| 1.5f64.powi(index as i32);
    let bowl = |p: &[f64]| {
        let gradient: Vec<f64> = p
            .iter()
            .enumerate()
            .map(|(i, x)| stiffness(i) * x)
            .collect();
        (
            0.5 * p
                .iter()
                .zip(&gradient)
                .map(|(x, slope)| x * slope)
                .sum::<f64>(),
            gradient,
        )
    };
    let rough_hessian = Mat::from_fn(40, 40, |i, j| {
        if i == j {
            stiffness(i) * (1 + i % 3) as f64
        } else {
            0.0
        }
    });
    let optimiser = Lbfgs {
        max_iterations: 40,
        ..Lbfgs::default()
    };
    let once = |step: Iterate<'_>| (step.iteration == 0).then(|| rough_hessian.clone());
    let end = optimiser
        .minimise_preconditioned(bowl, once, vec![1.0; 40], unobserved)
        .unwrap();
    assert!(end.value < 1e-12, "{end:?}");
    assert!(
        optimiser
            .minimise(bowl, vec![1.0; 40], unobserved)
            .unwrap()
            .value
            > 1.0
    );
}

fn recording(values: &mut Vec<f64>) -> impl FnMut(Iterate<'_>) -> Result<(), ()> {
    |step| {
        values.push(step.value);
        Ok(())
    }
}

#[test]
fn an_observers_error_ends_the_work_at_that_step() {
    let refuse = |step: Iterate<'_>| match step.iteration {
        ..3 => Ok(()),
        late => Err(late),
    };
    assert_eq!(
        Lbfgs::default().minimise(valley, START.to_vec(), refuse),
        Err(3)
    );
    let problem = &mut Valley { floor: -10.0 };
    let end = LevenbergMarquardt::default().minimise(problem, START.to_vec(), refuse);
    assert_eq!(end, Err(3));
}
