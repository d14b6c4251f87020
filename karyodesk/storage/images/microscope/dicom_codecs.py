"""A plugin for pydicom, which by itself reads neither lossless JPEG nor JPEG-LS."""

import imagecodecs
from pydicom import uid
from pydicom.pixels.decoders.base import DecodeRunner, get_decoder

LOSSLESS_JPEG, JPEG_LS = (uid.JPEGLossless, uid.JPEGLosslessSV1), (uid.JPEGLSLossless, uid.JPEGLSNearLossless)
DECODER_DEPENDENCIES = dict.fromkeys(LOSSLESS_JPEG + JPEG_LS, ("imagecodecs",))


def register() -> None:
    for syntax in DECODER_DEPENDENCIES:
        get_decoder(syntax).add_plugin("karyodesk", (__name__, "decode"))


def is_available(syntax: str) -> bool:
    return syntax in DECODER_DEPENDENCIES


def decode(frame: bytes, runner: DecodeRunner) -> bytes:
    if b"\xff\xd9" not in frame[-8:]:
        raise EOFError  # the decoder would fill in the missing rows
    decoder = imagecodecs.jpegls_decode if runner.transfer_syntax in JPEG_LS else imagecodecs.jpeg8_decode
    runner.set_option("planar_configuration", 0)
    return decoder(frame).astype(f"<u{runner.bits_allocated // 8}").tobytes()
