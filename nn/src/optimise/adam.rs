const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;

/// Adam (Kingma & Ba 2015), a step at a time, so that the caller chooses each batch.
#[derive(Clone, Debug)]
pub struct Adam {
    /// The learning rate, which may change between steps.
    pub rate: f64,
    /// The running means of each gradient and of its square.
    moments: Vec<[f64; 2]>,
    /// The weight that the moments' zero start still has.
    bias: [f64; 2],
}

impl Adam {
    /// An optimiser for `parameter_count` parameters.
    pub fn new(parameter_count: usize, rate: f64) -> Self {
        Self {
            rate,
            moments: vec![[0.0; 2]; parameter_count],
            bias: [1.0; 2],
        }
    }

    /// Moves `parameters` one step against `gradient`.
    pub fn step(&mut self, parameters: &mut [f64], gradient: &[f64]) {
        assert!(parameters.len() == self.moments.len() && gradient.len() == self.moments.len());
        self.bias = [self.bias[0] * MEAN_DECAY, self.bias[1] * SQUARE_DECAY];
        let rate = self.rate / (1.0 - self.bias[0]);
        let square_scale = 1.0 / (1.0 - self.bias[1]);
        let entries = parameters.iter_mut().zip(gradient).zip(&mut self.moments);
        for ((parameter, slope), [mean, square]) in entries {
            *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope;
            *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope;
            *parameter -= rate * *mean / ((*square * square_scale).sqrt() + EPSILON);
        }
    }
}
