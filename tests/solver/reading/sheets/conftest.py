import pytest

import rollwise


@pytest.fixture
def read(tmp_path):
    def read(content, player=None, game="yahtzee"):
        path = tmp_path / "sheet"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(rollwise.game(game).card(path, player=player))

    return read
