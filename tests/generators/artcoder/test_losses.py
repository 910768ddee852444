import numpy as np
import pytest
import torch
from safetensors.numpy import save_file
from torch import nn

from generators.artcoder.int8 import has_int8, quantised
from generators.artcoder.losses import VisualLoss, peaks
from generators.artcoder.network import Vgg
from generators.artcoder.scoring import vgg_losses
from generators.artcoder.weights import load_blocks
from generators.plain import Plain
from harness.types import Design

CPU = torch.device("cpu")
# The configurations of Simonyan and Zisserman's table 1, and the places of relu1_2, 2_2, 3_3 and 4_3.
PUBLISHED = {
    "vgg16": ([64, 64, "M", 128, 128, "M", 256, 256, 256, "M", 512, 512, 512], [3, 8, 15, 22]),
    "vgg19": ([64, 64, "M", 128, 128, "M", 256, 256, 256, 256, "M", 512, 512, 512], [3, 8, 15, 24]),
}


def textbook_losses(network, arrays, picture, content, style):
    layers, inputs = [], 3
    for width in PUBLISHED[network][0]:
        layers += [nn.MaxPool2d(2)] if width == "M" else [nn.Conv2d(inputs, width, 3, padding=1), nn.ReLU()]
        inputs = inputs if width == "M" else width
    model = nn.Sequential(*layers).requires_grad_(False)
    model.load_state_dict({k.removeprefix("features."): torch.from_numpy(v) for k, v in arrays.items()})
    ours, of_content, of_style = (
        [model[: end + 1](image).flatten(1) for end in PUBLISHED[network][1]]
        for image in (picture, content, style)
    )
    errors = [(a @ a.T - b @ b.T) / a.numel() for a, b in zip(ours, of_style, strict=True)]
    return sum(error.square().mean() for error in errors), (ours[2] - of_content[2]).square().mean()


@pytest.mark.parametrize("network", ["vgg16", "vgg19"])
def test_losses_and_gradient_equal_autograd_at_an_odd_size(network, random_weights, design, tmp_path):
    arrays = random_weights(network)
    save_file(arrays, tmp_path / "w.safetensors")
    vgg = Vgg.of(load_blocks(network, tmp_path / "w.safetensors"), CPU, torch.float32)
    loss = VisualLoss(vgg, design.content, design.style, 27)
    picture = torch.rand(3, 27, 27, generator=torch.Generator().manual_seed(0))
    leaf = picture.clone().requires_grad_()
    style, content = textbook_losses(network, arrays, leaf, loss.content, loss.style)
    (1e5 * style + 2 * content).backward()

    measured = loss.measure(picture)
    assert measured["style_loss"] == pytest.approx(1e15 * style.item(), rel=1e-3)
    assert measured["content_loss"] == pytest.approx(1e8 * content.item(), rel=1e-3)
    assert (loss.gradient(vgg, vgg.forward(picture), 1e5, 2) - leaf.grad).norm() < 0.01 * leaf.grad.norm()


@pytest.mark.skipif(not has_int8(CPU), reason="the processor has no 8-bit multiplication")
def test_the_8_bit_gradient_points_the_same_way(weights, design):
    vgg = Vgg.of(load_blocks("vgg16", weights), CPU, torch.float32)
    loss = VisualLoss(vgg, design.content, design.style, 48)
    picture = (loss.content + loss.style) / 2
    eight_bit = quantised(vgg, peaks(vgg.forward(picture)))
    exact, rounded = (loss.gradient(net, net.forward(picture), 1e5, 1) for net in (vgg, eight_bit))
    assert 0 < (rounded - exact).norm() < 0.3 * exact.norm()


def test_any_code_is_scored_on_its_symbol_alone(weights, design):
    code = Plain(version=1, module_px=2).generate(design)
    symbol = np.ascontiguousarray(code.image[8:-8, 8:-8])
    losses = vgg_losses(code, Design(b"", content=symbol, style=design.style), 42, weights)
    assert losses["content_loss"] == 0 < losses["style_loss"]
