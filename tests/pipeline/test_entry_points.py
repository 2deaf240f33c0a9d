import pickle
import subprocess
import sys
from importlib.metadata import distribution

IN_A_NEW_PROCESS = """
import pickle, sys
import spacy
from spacy.tokens import Doc, Token

nlp = spacy.blank("en")
assert all(map(nlp.has_factory, ["entity_replacer", "similarity_masker", "infiller", "smerti"]))
assert not Doc.has_extension("replaced")
costly = ["spacy_smerti.models.masked_lm", "lemminflect", "wordfreq", "nltk", "gensim", "ray"]
assert not [name for name in costly if name in sys.modules]

# lemminflect would claim it.
Token.set_extension("inflect", default="another package's")
nlp = pickle.load(sys.stdin.buffer)
print(nlp("The pizza.", component_cfg={"smerti": {"entity": "soup"}})._.replaced)
assert nlp.make_doc("pizza")[0]._.inflect == "another package's"
"""


def test_a_new_process_finds_the_factories_cheaply_and_runs_a_pickled_pipeline(tiny_nlp):
    result = subprocess.run([sys.executable, "-c", IN_A_NEW_PROCESS], input=pickle.dumps(tiny_nlp), capture_output=True)
    assert (result.stdout.decode().strip(), result.returncode) == ("The soup.", 0), result.stderr.decode()


def test_every_entry_point_loads():
    points = distribution("spacy-smerti").entry_points
    assert "smerti" in points.select(group="console_scripts").names
    assert all(callable(point.load()) for point in points)
