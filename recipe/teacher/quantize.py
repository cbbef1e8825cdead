"""Run the encoder's matrix products in 8-bit integers, which labels text sooner."""

import torch

from recipe.teacher.network import Teacher


class Int8Linear(torch.nn.Module):
    """A linear layer with one scale for each output and one for each input position.

    torch's own dynamic quantization shares a scale across the batch, so that one of
    BERT's outlying activations would blur every other sentence.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.scales = weight.abs().amax(1) / 127
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        integers = (weight / self.scales[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(integers, [512, weight.shape[1]])
        self.offset = linear.bias.detach().bfloat16()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        """Apply the layer to bfloat16 inputs."""
        # 126 leaves room for bfloat16 to round up.
        scale = inputs.abs().amax(-1, keepdim=True) / 126
        # oneDNN is only fast on unsigned inputs, so zero is moved to 128.
        integers = (inputs / scale).round_().to(torch.int8).view(torch.uint8).bitwise_xor_(128)
        weights = (self.packed, self.scales, self.zeros, None)
        output_format = (1.0, 0, torch.bfloat16, "none", [], "")
        product = torch.ops.onednn.qlinear_pointwise(integers, 1.0, 128, *weights, *output_format)
        return torch.addcmul(self.offset, product, scale)


def quantized(teacher: Teacher) -> Teacher:
    """Convert the teacher in place, for labelling only."""
    for module in list(teacher.bert.modules()):
        for name, child in module.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(module, name, Int8Linear(child))
    return teacher.bfloat16().eval()
