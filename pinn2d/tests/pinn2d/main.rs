//! The crate through its public interface.

mod default_recipe;
mod exact;
mod paper_recipe;

fn dam(reservoir: f64, width: f64, tailwater: f64) -> pinn2d::RectangularDam {
    pinn2d::RectangularDam::new(reservoir, width, tailwater).unwrap()
}

fn relative_l2(solution: &pinn2d::Pinn) -> f64 {
    let (exact, xs) = (
        pinn2d::ExactSolution::new(solution.dam()),
        solution.dam().stations(),
    );
    let reference: Vec<_> = xs.iter().map(|&x| exact.surface(x)).collect();
    pinn2d::Score::new(&solution.surface(&xs), &reference).relative_l2
}
