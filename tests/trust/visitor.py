"""A visitor who speaks Streamlit's protocol with no browser, so that ten of them cost little."""

import json
from contextlib import contextmanager
from uuid import uuid4

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


@contextmanager
def arriving(url):
    with (
        requests.Session() as http,
        connect(f"ws{url[4:]}/_stcore/stream", proxy=None, open_timeout=120) as socket,
    ):
        http.trust_env = False
        http.get(f"{url}/_stcore/health")  # Sets the cookie that an upload needs.
        yield Visitor(url, http, socket)


class Visitor:
    def __init__(self, url, http, socket):
        self.url, self.http, self.socket = url, http, socket
        self.received, self.elements = [], []

    def open(self, screen, widgets=()):
        """Run a screen, and keep the elements that it ends with."""
        asked = BackMsg(rerun_script={"page_name": screen, "widget_states": {"widgets": widgets}})
        self.socket.send(asked.SerializeToString())
        while True:
            self.received.append(self.socket.recv(timeout=120))
            message = ForwardMsg.FromString(self.received[-1])
            match message.WhichOneof("type"):
                case "new_session":
                    self.session, self.elements = message.new_session.initialize.session_id, []
                case "delta":
                    self.elements.append(message.delta.new_element)
                case "script_finished" if message.script_finished == message.FINISHED_SUCCESSFULLY:
                    return

    def upload(self, label, file):
        """On the Data screen, give a file to the drop zone with these words in its label."""
        self.open("")
        zone = next(e.file_uploader for e in self.elements if label in e.file_uploader.label)
        about = {"file_id": uuid4().hex, "name": file[0]}
        self.http.put(
            f"{self.url}/_stcore/upload_file/{self.session}/{about['file_id']}",
            files={"file": file},
            headers={"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]},
        ).raise_for_status()
        self.open(
            "", [{"id": zone.id, "file_uploader_state_value": {"uploaded_file_info": [about]}}]
        )

    def first_chart(self):
        spec = next(e.plotly_chart.spec for e in self.elements if e.plotly_chart.spec)
        return json.loads(spec)["data"]
