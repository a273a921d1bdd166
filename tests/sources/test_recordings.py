"""Sound files as people have them, cut into pieces."""

import io
import os
import tracemalloc

import numpy as np
import pytest

from syllabot.domain.source_faults import Fault, Unusable
from syllabot.sound import unpacked
from syllabot.sources.readers import recordings
from syllabot.sources.readers.detection import sound_format
from syllabot.sources.sandbox import Sandbox
from tests.fakes.providers_speech import babble, sound_file

# Half a minute of silence, a long stretch of speech, and silence again.
TALK = np.concatenate(
    [np.zeros(30 * 44_100, np.float32), babble(40, 44_100), np.zeros(5 * 44_100, np.float32)]
)


@pytest.fixture
def cut(tmp_path):
    def cut_bytes(data, most_seconds=3600):
        (tmp_path / "sound").write_bytes(data)
        return recordings.cut(tmp_path / "sound", most_seconds, lambda done, total: None, to_store=True)

    return cut_bytes


def encoded(container, codec, samples=TALK):
    av = pytest.importorskip("av")
    with av.open(file := io.BytesIO(), "w", format=container) as output:
        stream = output.add_stream(
            codec, 48_000, layout="stereo", options={"compression_level": "0", "aac_coder": "fast"}
        )
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.sample_rate, frame.pts = 44_100, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def assert_is_the_talk(sound):
    assert sound.seconds == pytest.approx(75, abs=0.2)
    assert sound.pieces[0].start == pytest.approx(29.7, abs=0.3)
    assert sum(piece.seconds for piece in sound.pieces) == pytest.approx(40.5, abs=0.6)
    assert all(piece.seconds <= 30 for piece in sound.pieces)
    samples = unpacked(sound.pieces[0].data)
    assert np.abs(np.fft.rfft(samples)).argmax() * 16_000 / len(samples) == pytest.approx(440, abs=3)
    assert np.abs(samples[-160:]).max() < 0.1  # it is cut between syllables


@pytest.mark.parametrize("has_pyav", [True, False])
@pytest.mark.parametrize("kind", ["WAV", "FLAC", "OGG", "MP3"])
def test_the_common_formats_need_no_extra(cut, monkeypatch, kind, has_pyav):
    if not has_pyav:
        monkeypatch.setattr(recordings, "find_spec", lambda name: None)
    assert_is_the_talk(cut(sound_file(TALK, kind, rate=44_100)))


@pytest.mark.parametrize(("container", "codec"), [("ipod", "aac"), ("mp4", "aac"), ("webm", "libopus")])
def test_the_others_need_pyav(cut, monkeypatch, container, codec):
    assert_is_the_talk(cut(data := encoded(container, codec)))
    monkeypatch.setattr(recordings, "find_spec", lambda name: None)
    with pytest.raises(Unusable, match="extra `voice`"):
        cut(data)


def test_a_file_that_is_cut_short_or_too_long_is_refused(cut):
    data = sound_file(babble(60), "FLAC")
    for sent, most_seconds, fault in (
        (data[: len(data) // 2], 90, Fault.DAMAGED),
        (data, 50, Fault.RECORDING_TOO_LONG),
    ):
        with pytest.raises(Unusable) as refused:
            cut(sent, most_seconds)
        assert refused.value.fault is fault


def test_memory_does_not_grow_with_the_samples(cut):
    data = sound_file(babble(600), "WAV")
    tracemalloc.start()
    cut(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 600 * 16_000 * 4 * 0.6


@pytest.mark.parametrize(
    "start", [b"ID3 builds decision trees", "Notes".encode("utf-16"), b"OggS is", b"\0\0\0\x18ftypheic"]
)
def test_text_and_photos_are_not_taken_for_sound(start):
    assert sound_format(start) is None


async def test_a_long_run_of_voice_notes_does_not_wear_the_reader_out(catalog):
    note = sound_file(babble(1, 48_000), "OGG", rate=48_000)
    for _ in range(120):
        assert (await catalog.intake.recordings.note(note, 600)).seconds == pytest.approx(1, abs=0.1)


def _process_id(_progress):
    return os.getpid()


def _out_of_memory(_progress):
    raise MemoryError


async def test_a_reader_that_ran_out_of_memory_is_not_used_again():
    first = await Sandbox().run(_process_id)
    assert await Sandbox().run(_process_id) == first
    with pytest.raises(Unusable, match="too much time or memory"):
        await Sandbox().run(_out_of_memory)
    assert await Sandbox().run(_process_id) != first
