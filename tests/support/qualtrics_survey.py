"""A stand-in for a Qualtrics survey, on loopback, in the classic and the new layout.

It expands piped text, runs a question's JavaScript unchanged, drops undeclared embedded data,
records a page only on Next or Back, and shows a preview as two copies with one response id.
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ENGINE = Path(__file__).with_suffix(".js").read_text()

PAGE = """<!doctype html><html lang="{language}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>Survey</title>
<link rel="icon" href="data:,">
<body style="max-width:800px;margin:0 auto 900px;padding:0 8px;font-family:sans-serif">
<div id="question"></div><button id="back">Back</button><button id="next">Next</button>
<script>const survey = {survey};</script><script>{engine}</script>"""

PREVIEW = """<!doctype html><title>Preview</title><link rel="icon" href="data:,">
<body style="display:flex;margin:0">
<iframe name="wide" src="/copy" style="width:840px;height:780px"></iframe>
<iframe name="narrow" src="/copy" style="width:390px;height:780px"></iframe>"""


class Survey:
    """One response to a survey whose first page holds the question under test."""

    def __init__(self, layout, response_id, *, javascript="", html="", fields=(), language="EN"):
        self.layout, self.response_id, self.language = layout, response_id, language
        self.javascript, self.html = javascript, html
        self.recorded = dict.fromkeys(fields, "")
        survey = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.reply(PREVIEW if "/jfe/preview/" in self.path else survey.page())

            def do_POST(self):
                survey.recorded = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                self.reply("")

            def reply(self, text):
                self.send_response(200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.end_headers()
                self.wfile.write(text.encode())

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        # Vicinage is at 127.0.0.1, so this is another site as well as another origin.
        self.origin = f"http://localhost:{self.server.server_port}"
        self.url = f"{self.origin}/jfe/form/SV_test"
        self.preview_url = f"{self.origin}/jfe/preview/previewId/1/SV_test"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.server.shutdown()
        self.server.server_close()

    def __getitem__(self, field):
        """A recorded field, by the name that the snippet gives it."""
        return self.recorded[f"__js_{field}" if self.layout == "new" else field]

    def page(self):
        survey = {
            "layout": self.layout,
            "javascript": self.pipe(self.javascript),
            "html": self.pipe(self.html),
            "embedded": self.recorded,
        }
        literal = json.dumps(survey).replace("<", r"\u003c")
        return PAGE.format(language=self.language, survey=literal, engine=ENGINE)

    def pipe(self, text):
        """With no response id, piped text is left unexpanded."""
        if self.response_id is None:
            return text
        values = {"${e://Field/ResponseID}": self.response_id}
        return re.sub(r"\$\{[^}]*\}", lambda match: values.get(match[0], ""), text)
