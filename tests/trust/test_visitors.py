"""Ten visitors to one server at once."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.browser.harness import saved_file, serve
from tests.trust.study import SPEC, Study, shares_in, studies_in
from tests.trust.visitor import arriving
from tests.trust.watched_server import COMMAND, reported

STUDIES = [Study(number, rows=500, padding=10_000) for number in range(10)]
SAVED = saved_file(SPEC)


def test_ten_at_once_see_only_their_own_and_memory_comes_back_when_they_leave():
    with serve(COMMAND, env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "3"}) as server:
        with ExitStack() as visits, ThreadPoolExecutor(len(STUDIES)) as threads:
            visitors = [visits.enter_context(arriving(server.url)) for _ in STUDIES]

            def everyone(step):
                list(threads.map(step, visitors, STUDIES))

            everyone(lambda visitor, study: visitor.upload("Survey file", study.file))
            everyone(lambda visitor, _: visitor.upload("saved analysis", SAVED))
            for visitor, study in zip(visitors, STUDIES, strict=True):
                assert shares_in(visitor.first_chart()) == study.shares()
            everyone(lambda visitor, _: visitor.open("compare"))
            assert [studies_in(v.received) for v in visitors] == [{s.number} for s in STUDIES]
            assert len(reported(server, "READ")) >= len(STUDIES)
            with arriving(server.url) as newcomer:
                newcomer.open("compare")
                assert studies_in(newcomer.received) == set()
            in_use = server.process.memory_info().rss

        def left_behind():
            surveys = len(reported(server, "READ")) - len(reported(server, "FREED"))
            uploaded = sum(study.rows * study.padding for study in STUDIES)
            owed = uploaded - (in_use - server.process.memory_info().rss)
            # Other systems count freed pages as the process's until they are needed elsewhere.
            return surveys, max(owed, 0) if sys.platform == "linux" else 0

        deadline = time.monotonic() + 20
        while left_behind() != (0, 0) and time.monotonic() < deadline:
            time.sleep(0.2)
        assert left_behind() == (0, 0)
