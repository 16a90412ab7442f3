import gc
import logging
import os
import sys

import pytest

from seekcat.bot.knowledge.embeddings import LOCAL_MODEL, MODELS
from tests import children, economies
from tests.household import Household
from tests.services import lacking, postgres_server
from tests.standins.mail import MailServer
from tests.standins.model import HAIKU, Model
from tests.standins.shelter import Site
from tests.standins.telegram import Telegram

# No test may find a developer's own accounts, or anything but loopback.
for name in list(os.environ):
    foreign = name.startswith(("AWS_", "TELEGRAM_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_", "AIRFLOW", "SEEKCAT_"))
    if foreign and not name.startswith("SEEKCAT_TEST_"):
        del os.environ[name]
os.environ |= {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


def pytest_collection():
    gc.set_threshold(50_000)


def pytest_collection_finish():
    """Or the collector goes through every test and every imported module, again and again."""
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def prepare_once():
    with economies.preparing_once():
        yield


@pytest.fixture(autouse=True, scope="session")
def guard_children():
    with children.guarding_all():
        yield


@pytest.fixture(autouse=True)
def own_environment():
    before = dict(os.environ)
    yield
    os.environ.clear()
    os.environ.update(before)


@pytest.fixture(autouse=True)
def whole_journal(caplog):
    caplog.set_level(logging.INFO, "seekcat")


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def telegram():
    with Telegram() as telegram:
        yield telegram


@pytest.fixture
def home(tmp_path, site, telegram):
    return Household(tmp_path, site, telegram)


@pytest.fixture(scope="session")
def new_database():
    with postgres_server() as new_database:
        yield new_database


@pytest.fixture(params=["sqlite", "postgresql"])
def new_store(request):
    return request.getfixturevalue("new_database") if request.param == "postgresql" else lambda: None


@pytest.fixture
def any_home(tmp_path, site, telegram, new_store):
    """A household on each kind of database."""
    return Household(tmp_path, site, telegram, new_store())


@pytest.fixture
def mail(tmp_path, home):
    with MailServer(tmp_path) as mail:
        home.environment |= {"SEEKCAT_SMTP_URL": mail.url, "SSL_CERT_FILE": str(mail.authority_file)}
        yield mail


@pytest.fixture
def model(home):
    import boto3

    boto3.DEFAULT_SESSION = None  # It would remember an earlier test's keys.
    with Model() as model:
        home.environment |= model.environment
        home.configure(model=f"bedrock:{HAIKU}")
        yield model


@pytest.fixture
def embedding_model():
    """Tests reach only loopback, so the model must be there already. `.ci/run` downloads it."""
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(LOCAL_MODEL, "onnx/model.onnx", MODELS), str):
        lacking(f"{LOCAL_MODEL}, which `make embedding-model` downloads")
