import pytest

from engine.files import draft_of, read_small_file


def test_a_file_may_reach_its_limit_but_not_pass_it(tmp_path):
    (path := tmp_path / "a").write_bytes(b"123")
    assert (read_small_file(path, 3), read_small_file(path, 2)) == (b"123", None)


def test_a_draft_replaces_a_file_only_once_it_is_whole(tmp_path):
    (path := tmp_path / "a").write_text("old")
    with draft_of(path) as draft:
        draft.write_text("new")
        assert path.read_text() == "old"
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new"]


def test_a_failed_draft_leaves_nothing(tmp_path):
    def write():
        with draft_of(tmp_path / "a") as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write()
    assert not list(tmp_path.iterdir())


def test_a_folder_that_was_filled_meanwhile_is_not_replaced(tmp_path):
    folder = tmp_path / "report"

    def write():
        with draft_of(folder) as draft:
            for each, text in ((draft, "ours"), (folder, "theirs")):
                each.mkdir()
                (each / "a").write_text(text)

    with pytest.raises(OSError, match="report"):
        write()
    assert (folder / "a").read_text() == "theirs"
