import pytest

from tests.executor.scripted import ScriptedEngine
from tests.support.applications import variant_of


@pytest.fixture
def app_with(own_laws, tmp_path):
    def make(**script):
        app = variant_of(own_laws, home=tmp_path)
        app.library = own_laws.library
        if script:
            app.engine = ScriptedEngine(**script)
        return app

    return make
