"""A server that came with a loaded pipeline gets nothing until the person who loads it says so."""

import pickle
import shutil

import pytest
import spacy

from spacy_smerti import SmertiError

pytestmark = pytest.mark.filterwarnings("ignore:.*no tagger")
TEXT = "The pizza was hot and the crust was perfect."


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    monkeypatch.setenv("THEIR_CHOICE", "sk-private")
    monkeypatch.setenv("MY_CHOICE", "sk-mine")
    monkeypatch.delenv("SMERTI_ALLOW", raising=False)


@pytest.fixture(scope="module")
def saved(open_config, standing_server, tmp_path_factory):
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("saved")
    writer = standing_server.block(key_variable="THEIR_CHOICE")
    nlp.add_pipe("smerti", config={**open_config, "entity": "sushi", "writer": writer})
    nlp.to_disk(folder)
    return folder


def assert_refused(nlp, *servers):
    with pytest.raises(SmertiError, match=r"Nothing was sent.*SMERTI_ALLOW=127"):
        nlp(TEXT)
    assert not any(server.asked for server in servers)


@pytest.mark.parametrize("allowed", ["", "HOST", "HOST=MY_CHOICE", "localhost=THEIR_CHOICE", "HOST0=THEIR_CHOICE"])
def test_both_the_host_and_the_variable_must_be_listed(saved, server, monkeypatch, allowed):
    monkeypatch.setenv("SMERTI_ALLOW", allowed.replace("HOST", server.host))
    assert_refused(spacy.load(saved), server)


@pytest.mark.parametrize("allowed", ["HOST=THEIR_CHOICE", "localhost, 127.0.0.1=THEIR_CHOICE"])
def test_a_listed_server_is_used(saved, server, monkeypatch, allowed):
    monkeypatch.setenv("SMERTI_ALLOW", allowed.replace("HOST", server.host))
    spacy.load(saved)(TEXT)
    assert [asked.headers["Authorization"] for asked in server.asked] == ["Bearer sk-private"]


def test_no_way_of_passing_the_component_on_allows_its_server(saved, server):
    loaded, sourced = spacy.load(saved), spacy.blank("en")
    sourced.add_pipe("smerti", source=loaded)
    assert_refused(sourced, server)
    assert_refused(spacy.util.load_model_from_config(loaded.config).from_bytes(loaded.to_bytes()), server)
    pipe = loaded.get_pipe("smerti")
    pipe.models["writer"] = pickle.loads(pickle.dumps(pipe.models["writer"]))
    assert_refused(loaded, server)


def test_a_server_that_replaces_the_saved_one_in_code_needs_no_listing(saved, server, other_server):
    url, variable = "components.smerti.writer.url", "components.smerti.writer.key_variable"
    assert_refused(spacy.load(saved, config={url: other_server.url}), server, other_server)
    assert_refused(spacy.load(saved, config={variable: "MY_CHOICE"}), server)
    spacy.load(saved, config={url: other_server.url, variable: "MY_CHOICE"})(TEXT)
    assert [asked.headers["Authorization"] for asked in other_server.asked] == ["Bearer sk-mine"]


def test_a_server_that_the_config_names_by_reference_came_with_it(saved, server, tmp_path):
    config = shutil.copytree(saved, tmp_path / "copy") / "config.cfg"
    config.write_text(config.read_text().replace(f'"{server.url}"', "${paths.train}").replace('"THEIR_CHOICE"', "null"))
    assert_refused(spacy.load(config.parent, config={"paths.train": server.url}), server)


def test_the_name_under_which_spacy_would_not_load_a_component_is_refused(open_config):
    with pytest.raises(SmertiError, match="Give the component another"):
        spacy.blank("en").add_pipe("smerti", name="vocab", config=open_config)


def test_a_preset_with_no_writer_needs_no_listing(saved, server):
    assert spacy.load(saved, config={"components.smerti.preset": "fast"})(TEXT)._.exchange.status == "ok"
    assert not server.asked
