import json
import subprocess
import sys

import pytest

from tests.children import DEAD_END

PROXIES_FOR = """
import json, sys
from requests.utils import get_environ_proxies, select_proxy
print(json.dumps([select_proxy(url, get_environ_proxies(url)) for url in sys.argv[1:]]))
"""


@pytest.mark.parametrize("options", [{}, {"env": {"https_proxy": "http://127.0.0.1:1", "no_proxy": "*"}}])
def test_any_child_would_send_all_but_loopback_to_the_dead_end(options):
    urls = ["https://cats.example", "http://cats.example", "http://127.0.0.1:8080", "https://127.0.0.4"]
    output = subprocess.check_output([sys.executable, "-c", PROXIES_FOR, *urls], **options)
    dead_end = f"http://127.0.0.1:{DEAD_END.getsockname()[1]}"
    assert json.loads(output) == [dead_end, dead_end, None, None]
