//! The network as a Candle module.

use candle_core::{
    CpuStorage, CustomOp3, DType, Device, Layout, Module, Result, Shape, Tensor, bail,
};
use candle_nn::VarBuilder;

use crate::dense::Dense;
use crate::{Activation, Architecture, Network, Real};

/// A dense network of Candle tensors, whose layers are each one fused, differentiable operation.
///
/// The tensors are named `layers.N.weight` and `layers.N.bias`, and shaped as those of
/// [`candle_nn::Linear`]. It takes a matrix of `f32` or `f64` on the CPU, one sample to a row.
#[derive(Clone, Debug)]
pub struct Mlp {
    architecture: Architecture,
    /// Each layer's weights and biases.
    layers: Vec<[Tensor; 2]>,
}

impl Mlp {
    /// Takes the tensors from a safetensors file, a [`candle_nn::VarMap`] or any other source.
    pub fn load(architecture: Architecture, source: &VarBuilder<'_>) -> Result<Self> {
        let layers = architecture
            .layers()
            .iter()
            .enumerate()
            .map(|(index, layer)| {
                let [weight, bias] = names(index);
                Ok([
                    source.get((layer.outputs, layer.inputs), &weight)?,
                    source.get(layer.outputs, &bias)?,
                ])
            });
        Ok(Self {
            layers: layers.collect::<Result<_>>()?,
            architecture,
        })
    }

    /// Copies a network's parameters into tensors.
    pub fn from_network<T: Real>(network: &Network<T>) -> Result<Self> {
        let architecture = network.architecture().clone();
        let layers = architecture.layers().iter().map(|layer| {
            let weights = &network.parameters()[layer.weights.clone()];
            let biases = &network.parameters()[layer.biases.clone()];
            Ok([
                Tensor::from_slice(weights, (layer.outputs, layer.inputs), &Device::Cpu)?,
                Tensor::from_slice(biases, layer.outputs, &Device::Cpu)?,
            ])
        });
        Ok(Self {
            layers: layers.collect::<Result<_>>()?,
            architecture,
        })
    }

    /// Copies the tensors into a flat network.
    pub fn to_network<T: Real>(&self) -> Result<Network<T>> {
        let mut parameters = Vec::new();
        for tensor in self.layers.iter().flatten() {
            parameters.extend(
                tensor
                    .flatten_all()?
                    .to_dtype(DType::F64)?
                    .to_vec1::<f64>()?,
            );
        }
        Ok(Network::new(self.architecture.clone(), &parameters))
    }

    /// The tensors by name, ready for a safetensors file.
    pub fn tensors(&self) -> impl Iterator<Item = (String, &Tensor)> {
        let layers = self.layers.iter().enumerate();
        layers.flat_map(|(index, tensors)| names(index).into_iter().zip(tensors))
    }

    /// Its shape.
    pub fn architecture(&self) -> &Architecture {
        &self.architecture
    }
}

impl Module for Mlp {
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        let mut layers = self.architecture.layers().iter().zip(&self.layers);
        layers.try_fold(input.contiguous()?, |input, (layer, [weights, biases])| {
            input.apply_op3(weights, biases, FusedLayer(layer.activation))
        })
    }
}

fn names(layer: usize) -> [String; 2] {
    ["weight", "bias"].map(|name| format!("layers.{layer}.{name}"))
}

/// Product, bias and activation in one pass.
struct FusedLayer(Activation);

type Gradients = (Option<Tensor>, Option<Tensor>, Option<Tensor>);

impl FusedLayer {
    fn forward<T: Real>(&self, arguments: [(&CpuStorage, &Layout); 3]) -> Result<CpuStorage> {
        let [input, weights, biases] = arguments.map(|(storage, layout)| {
            let Some((start, end)) = layout.contiguous_offsets() else {
                bail!("a fused layer needs contiguous tensors")
            };
            Ok(&storage.as_slice::<T>()?[start..end])
        });
        let mut output = Vec::new();
        Dense {
            weights: weights?,
            biases: biases?,
            activation: self.0,
        }
        .forward(input?, &mut output);
        Ok(T::to_cpu_storage_owned(output))
    }

    fn backward<T: Real>(&self, tensors: [&Tensor; 5]) -> Result<Gradients> {
        let [x, w, b, y, dy] = tensors.map(|tensor| tensor.flatten_all()?.to_vec1::<T>());
        let (weights, biases, mut delta) = (w?, b?, dy?);
        let layer = Dense {
            weights: &weights,
            biases: &biases,
            activation: self.0,
        };
        self.0.scale_by_slope(&mut delta, &y?);
        let mut of_input = Vec::new();
        layer.input_gradient(&delta, &mut of_input);
        let mut of_parameters = vec![T::zero(); weights.len() + biases.len()];
        layer.add_parameter_gradient(&x?, &delta, &mut of_parameters);
        let (of_weights, of_biases) = of_parameters.split_at(weights.len());
        let like = |values, argument: usize| {
            Tensor::from_slice(values, tensors[argument].shape(), &Device::Cpu).map(Some)
        };
        Ok((
            like(&of_input, 0)?,
            like(of_weights, 1)?,
            like(of_biases, 2)?,
        ))
    }
}

impl CustomOp3 for FusedLayer {
    fn name(&self) -> &'static str {
        "fused-layer"
    }

    fn cpu_fwd(
        &self,
        input: &CpuStorage,
        input_layout: &Layout,
        weights: &CpuStorage,
        weights_layout: &Layout,
        biases: &CpuStorage,
        biases_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (rows, width) = input_layout.shape().dims2()?;
        let (outputs, inputs) = weights_layout.shape().dims2()?;
        if width != inputs {
            bail!("a layer with {inputs} inputs was given rows of {width}")
        }
        let arguments = [
            (input, input_layout),
            (weights, weights_layout),
            (biases, biases_layout),
        ];
        let output = match input {
            CpuStorage::F32(_) => self.forward::<f32>(arguments)?,
            _ => self.forward::<f64>(arguments)?,
        };
        Ok((output, (rows, outputs).into()))
    }

    fn bwd(
        &self,
        input: &Tensor,
        weights: &Tensor,
        biases: &Tensor,
        output: &Tensor,
        output_gradient: &Tensor,
    ) -> Result<Gradients> {
        let tensors = [input, weights, biases, output, output_gradient];
        match input.dtype() {
            DType::F32 => self.backward::<f32>(tensors),
            _ => self.backward::<f64>(tensors),
        }
    }
}
