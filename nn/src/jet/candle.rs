//! Jets as a differentiable operation on Candle's tensors.

use candle_core::{CpuStorage, CustomOp2, DType, Device, Layout, Result, Shape, Tensor, bail};

use super::{Jet, Order};
use crate::{Architecture, Mlp, Network};

impl Mlp {
    /// The outputs' jets, shaped (points, outputs, 4), from the inputs', shaped (points, inputs, 4).
    ///
    /// One `backward()` through the result gives a physics loss's gradient by the weights.
    pub fn jets(&self, inputs: &Tensor) -> Result<Tensor> {
        let tensors = self.tensors().map(|(_, tensor)| tensor.flatten_all());
        let parameters = Tensor::cat(&tensors.collect::<Result<Vec<_>>>()?, 0)?;
        let operation = FusedJets(self.architecture().clone());
        (inputs.to_dtype(DType::F64)?.contiguous()?)
            .apply_op2(&parameters.to_dtype(DType::F64)?, operation)?
            .to_dtype(inputs.dtype())
    }
}

impl Jet {
    /// Rows of `width` jets as an `f64` tensor shaped (rows, width, 4).
    pub fn to_tensor(jets: &[Self], width: usize) -> Result<Tensor> {
        Tensor::from_vec(flatten(jets), (jets.len() / width, width, 4), &Device::Cpu)
    }

    /// The jets in an `f64` tensor whose last dimension is 4.
    pub fn from_tensor(tensor: &Tensor) -> Result<Vec<Self>> {
        Ok(unflatten(&tensor.flatten_all()?.to_vec1()?))
    }
}

fn flatten(jets: &[Jet]) -> Vec<f64> {
    jets.iter().flat_map(|jet| jet.parts()).collect()
}

fn unflatten(values: &[f64]) -> Vec<Jet> {
    values
        .as_chunks::<4>()
        .0
        .iter()
        .map(|parts| Jet::from_parts(|part| parts[part]))
        .collect()
}

struct FusedJets(Architecture);

impl CustomOp2 for FusedJets {
    fn name(&self) -> &'static str {
        "fused-jets"
    }

    fn cpu_fwd(
        &self,
        inputs: &CpuStorage,
        input_layout: &Layout,
        parameters: &CpuStorage,
        parameter_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (points, width, parts) = input_layout.shape().dims3()?;
        if (width, parts) != (self.0.inputs(), 4) {
            bail!(
                "the network {} was given jets shaped {:?}",
                self.0,
                input_layout.shape()
            )
        }
        let inputs = &inputs.as_slice()?[input_layout.start_offset()..][..points * width * parts];
        let parameters = &parameters.as_slice()?[parameter_layout.start_offset()..];
        let network = Network::<f64>::new(self.0.clone(), parameters);
        let outputs = network.jets(&unflatten(inputs), Order::Laplacian);
        Ok((
            CpuStorage::F64(flatten(&outputs)),
            (points, self.0.outputs(), 4).into(),
        ))
    }

    fn bwd(
        &self,
        inputs: &Tensor,
        parameters: &Tensor,
        _outputs: &Tensor,
        by_outputs: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let network = Network::<f64>::new(self.0.clone(), &parameters.to_vec1()?);
        let seeds = Jet::from_tensor(by_outputs)?;
        let mut gradient = vec![0.0; self.0.parameter_count()];
        let by_inputs = network.add_jet_gradient(
            &Jet::from_tensor(inputs)?,
            Order::Laplacian,
            |index, _| seeds[index],
            &mut gradient,
        );
        let by_inputs = Jet::to_tensor(&by_inputs, self.0.inputs())?;
        Ok((Some(by_inputs), Some(Tensor::new(gradient, &Device::Cpu)?)))
    }
}
