import numpy as np
import pytest
import segno
import zxingcpp
from hypothesis import given
from hypothesis import strategies as st

from harness.errors import InputError
from harness.qr import Role, block_sizes, choose_version, data_positions, encode, reshuffle, roles
from harness.qr.encoding import message_bits, smallest_version

levels = st.sampled_from("LMQH")
payloads = st.one_of(
    st.binary(min_size=1, max_size=60),
    st.text("0123456789", min_size=1, max_size=90).map(str.encode),
    st.text("ABC 19:/", min_size=1, max_size=70).map(str.encode),
)


def read(matrix):
    image = np.pad(~matrix, 4, constant_values=True).astype(np.uint8) * 255
    return zxingcpp.read_barcode(image.repeat(2, 0).repeat(2, 1), is_pure=True)


@pytest.mark.parametrize("version", [1, 2, 6, 7, 21, 40])
def test_data_modules_are_segnos_and_hold_all_codewords(version):
    kinds = np.array(list(segno.make_qr("1", version=version).matrix_iter(border=0, verbose=True)))
    is_data = np.isin(kinds, [segno.consts.TYPE_DATA_DARK, segno.consts.TYPE_DATA_LIGHT])
    is_data[8, -9] = True  # segno mislabels this one
    assert (is_data == (roles(version) == Role.DATA)).all()
    assert len(data_positions(version)[0]) // 8 == sum(map(sum, block_sizes(version, "M")))


@given(payloads, levels, st.integers(0, 12), st.integers(0, 99))
def test_reshuffling_keeps_the_payload_and_all_error_correction(payload, level, extra_versions, seed):
    version = smallest_version(payload, level) + extra_versions
    rng = np.random.default_rng(seed)
    shape = roles(version).shape
    barcode = read(reshuffle(payload, version, level, rng.random(shape) < 0.5, rng.random(shape)))
    assert (barcode.bytes, barcode.extra["UEC"], barcode.extra["ECLevel"]) == (payload, 1.0, level)


@pytest.mark.parametrize(("version", "level"), [(5, "L"), (5, "H"), (40, "L")])
def test_every_padding_bit_steers_a_module(version, level):
    payload = b"https://example.org/abc"
    rng = np.random.default_rng(1)
    wanted = rng.random(roles(version).shape) < 0.5
    matrix = reshuffle(payload, version, level, wanted, rng.random(wanted.shape))
    positions = data_positions(version)
    free = 8 * sum(data for data, _ in block_sizes(version, level)) - message_bits(payload, version) - 4
    by_chance = (len(positions[0]) - free) / 2
    assert (matrix == wanted)[positions].sum() >= free + by_chance - 3 * by_chance**0.5
    assert read(matrix).bytes == payload


def test_check_modules_are_steered_when_they_matter_most():
    check_modules = tuple(axis[8 * 108 : 8 * 134] for axis in data_positions(5))
    priority = np.zeros((37, 37))
    priority[check_modules] = 1
    assert reshuffle(b"hello", 5, "L", np.ones((37, 37), bool), priority)[check_modules].all()


@given(payloads, levels)
def test_smallest_version_is_the_least_that_encodes(payload, level):
    version = smallest_version(payload, level)
    assert read(encode(payload, version, level)).bytes == payload
    if payload.isascii():
        assert version == segno.make_qr(payload, error=level, boost_error=False).version


def test_version_rises_only_when_left_open():
    assert choose_version(b"a", "L", None) == 5
    assert choose_version(b"a" * 107, "L", None) == 6
    with pytest.raises(InputError, match="needs version 6"):
        choose_version(b"a" * 107, "L", 5)
    with pytest.raises(InputError, match="any QR code"):
        choose_version(b"a" * 2954, "L", None)
