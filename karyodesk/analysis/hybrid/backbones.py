"""Where the learned features come from: our classifier, or an ImageNet model."""

from typing import Protocol

import cv2
import numpy as np
import torch

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import UNKNOWN_STAIN, ClassifierNetwork
from karyodesk.analysis.hybrid.texture import DARKEST
from karyodesk.analysis.layers import beside

_SIDE, _AT_ONCE = 224, 16


class BackboneError(Exception):
    """The message says why the model cannot be used."""


class Backbone(Protocol):
    def __call__(self, strips: Array, sizes: Array) -> Array:
        """A row of about a thousand numbers for each strip, as `Strips.cut` gives them."""


class OwnBackbone:
    """The 768 numbers that enter the classifier's last hidden layer, and the 256 that leave it."""

    def __init__(self, network: ClassifierNetwork) -> None:
        self._network = network

    def __call__(self, strips: Array, sizes: Array) -> Array:
        heard = []
        listening = self._network.summary.register_forward_hook(
            lambda _, inputs, output: heard.append(torch.cat([inputs[0], output], dim=1))
        )
        with listening, torch.inference_mode():
            stain = np.full(len(strips), UNKNOWN_STAIN)
            self._network(*(beside(self._network, part) for part in (strips, sizes, stain)))
        return np.asarray(heard[0].cpu())


class ImageNetBackbone:
    """The 1,000 class scores of a model in Transformers' format. `name` is a hub's, or a folder."""

    def __init__(self, name: str) -> None:
        try:
            from transformers import AutoImageProcessor, AutoModelForImageClassification

            # Neither a pickle nor the model's own code is ever run.
            self._network = AutoModelForImageClassification.from_pretrained(
                name, use_safetensors=True, trust_remote_code=False
            )
            self._prepare = AutoImageProcessor.from_pretrained(name, trust_remote_code=False)
        except ImportError as error:
            raise BackboneError(f"{name} needs the extra karyodesk[imagenet] ({error})") from error
        except (OSError, ValueError) as error:
            raise BackboneError(f"{name} cannot be loaded as an image classifier ({error})") from error

    def __call__(self, strips: Array, sizes: Array) -> Array:
        pictures = [picture(strip, size) for strip, size in zip(strips, sizes, strict=True)]
        batches = self._prepare(pictures, return_tensors="pt")["pixel_values"].split(_AT_ONCE)
        with torch.inference_mode():
            return np.concatenate([self._network(batch).logits for batch in batches])


def picture(strip: Array, sizes: Array) -> Array:
    """The chromosome upright on a black square, its length in proportion to the cell's."""
    rows = int(np.clip(0.5 * _SIDE * np.exp(sizes[0]), 8, _SIDE))
    body = cv2.resize(strip[0] * strip[1], (_SIDE // 4, rows))
    square = np.zeros((_SIDE, _SIDE, 3), np.uint8)
    top, left = (_SIDE - rows) // 2, _SIDE * 3 // 8
    square[top : top + rows, left : left + _SIDE // 4] = 255 * (body[..., None] / DARKEST).clip(0, 1)
    return square
